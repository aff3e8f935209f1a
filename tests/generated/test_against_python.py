"""Compiled code against CPython, at length: many random steps, and every allowed function.

This takes half an hour, and runs as `tox -e generated`.
"""

import multiprocessing
import random
from concurrent.futures import ProcessPoolExecutor

import entry_samples
import pytest
import random_steps

from neurodrift.impl.usercode.allowed import ENTRIES

PROGRAMS = 2000
BATCH = 250


@pytest.mark.parametrize("first_seed", range(0, PROGRAMS, BATCH))
def test_random_steps_agree_with_python(first_seed, figure):
    seeds = range(first_seed, first_seed + BATCH)
    # numba never frees compiled code, so each batch has a process of its own.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        comparisons = list(pool.map(random_steps.compare_with_python, seeds))
    differences = {
        seed: comparison.difference
        for seed, comparison in zip(seeds, comparisons, strict=True)
        if comparison.difference
    }
    assert not differences

    compiled = [comparison for comparison in comparisons if not comparison.refusal]
    late_steps = [comparison.late_steps for comparison in compiled if comparison.late_steps]
    figure(
        f"from seed {first_seed}",
        f"{len(compiled)} compiled; {len(late_steps)} took {sum(late_steps)} late steps",
    )
    assert len(late_steps) >= BATCH // 3


@pytest.mark.parametrize("entry", ENTRIES, ids=entry_samples.entry_name)
def test_every_function_of_an_entry_agrees_with_python(entry):
    for function in entry.functions:
        entry_samples.assert_agrees(entry, function, random.Random(0), samples=3)


@pytest.mark.parametrize("entry", ENTRIES, ids=entry_samples.entry_name)
def test_every_mix_of_types_agrees_with_python(entry):
    for function in entry.functions:
        entry_samples.assert_each_mix_of_types_agrees(entry, function, random.Random(0), most=12)
