"""A collection's `__init__.py` lists every claim that one of its files defines.

`verify` looks only at the top of a collection's folder, so it would miss a claim in a subpackage
that is not listed there.
"""

import importlib
import pkgutil

import pytest

import neurodrift
from neurodrift import papers
from neurodrift.checks.claims.registry import Claim

COLLECTIONS = [collection.name for collection in pkgutil.iter_modules(papers.__path__)]


def defined_ids(collection):
    """Return the id of each claim in any file of the collection, however deep the file lies."""
    package = importlib.import_module(f"{papers.__name__}.{collection}")
    ids_by_identity = {}  # a claim that several files import counts once
    for member in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        for value in vars(importlib.import_module(member.name)).values():
            if isinstance(value, Claim):
                ids_by_identity[id(value)] = value.id
    return list(ids_by_identity.values())


@pytest.mark.parametrize("collection", COLLECTIONS)
def test_every_claim_is_listed_once(collection):
    listed_ids = [claim.id for claim in neurodrift.claims(paper=collection).claims]
    assert sorted(listed_ids) == sorted(defined_ids(collection))
