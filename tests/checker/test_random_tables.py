"""How often a clean table is held up, and how often a trap gets a wrong verdict."""

import pytest
import random_tables
from random_tables import outcomes

SEEDS = range(12_000, 12_200)


@pytest.mark.parametrize(
    "kind", [random_tables.clean, random_tables.clean_lab], ids=lambda kind: kind.__name__
)
def test_clean_tables(figure, kind):
    found = outcomes(kind, SEEDS)
    figure(kind.__name__, dict(found))
    assert found["refused"] + found["withheld"] <= 2


@pytest.mark.parametrize("kind", random_tables.TRAPS, ids=lambda kind: kind.__name__)
def test_traps(figure, kind):
    found = outcomes(kind, SEEDS)
    figure(kind.__name__, dict(found))
    assert found["consistent"] == 0
    if kind in (random_tables.mixed, random_tables.mixed_lab):  # there the bound is true for some
        assert found["contradicted"] == 0
