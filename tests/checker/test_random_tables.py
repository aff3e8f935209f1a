"""How often a clean table is held up, and how often a trap gets a wrong verdict."""

import pytest
import random_tables
from random_tables import count_outcomes

SEEDS = range(12_000, 12_200)


def test_clean_tables_are_seldom_held_up(figure):
    outcomes = count_outcomes(random_tables.clean, SEEDS)
    figure("clean", dict(outcomes))
    assert outcomes["refused"] + outcomes["withheld"] <= 2


def test_small_clean_tables_with_labels_are_seldom_held_up(figure):
    """About 1% have too few runs to tell them from `mixed_lab`, and are withheld as those are."""
    outcomes = count_outcomes(random_tables.clean_lab, SEEDS)
    figure("clean_lab", dict(outcomes))
    # At a rate of 1%, more have a chance of 0.004.
    assert outcomes["refused"] + outcomes["withheld"] <= 6


@pytest.mark.parametrize("kind", random_tables.TRAPS, ids=lambda kind: kind.__name__)
def test_no_trap_gets_a_wrong_verdict(figure, kind):
    outcomes = count_outcomes(kind, SEEDS)
    figure(kind.__name__, dict(outcomes))
    assert outcomes["consistent"] == 0
    if kind in (random_tables.mixed, random_tables.mixed_lab):  # there the bound is true for some
        assert outcomes["contradicted"] == 0
