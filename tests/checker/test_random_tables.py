"""How often a clean table is held up, and how often a trap gets a wrong verdict."""

import pytest
import random_tables
from random_tables import outcomes

SEEDS = range(12_000, 12_200)


def test_clean_tables(figure):
    found = outcomes(random_tables.clean, SEEDS)
    figure("clean", dict(found))
    assert found["refused"] + found["withheld"] <= 2


def test_small_clean_tables_with_labels_that_could_be_settings(figure):
    """About 1% have too few runs to tell them from `mixed_lab`, and are withheld as those are."""
    found = outcomes(random_tables.clean_lab, SEEDS)
    figure("clean_lab", dict(found))
    assert found["refused"] + found["withheld"] <= 6  # at a rate of 1%, more have a chance of 0.004


@pytest.mark.parametrize("kind", random_tables.TRAPS, ids=lambda kind: kind.__name__)
def test_traps(figure, kind):
    found = outcomes(kind, SEEDS)
    figure(kind.__name__, dict(found))
    assert found["consistent"] == 0
    if kind in (random_tables.mixed, random_tables.mixed_lab):  # there the bound is true for some
        assert found["contradicted"] == 0
