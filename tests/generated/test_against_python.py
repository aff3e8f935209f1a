"""Compiled code against CPython, at length."""

import multiprocessing
import random
from concurrent.futures import ProcessPoolExecutor

import entry_samples
import pytest
import random_steps

from neurodrift.impl.usercode.allowed import ENTRIES

PROGRAMS, BATCH = 2000, 250


@pytest.mark.parametrize("first", range(0, PROGRAMS, BATCH))
def test_random_steps_agree_with_python(first, figure):
    seeds = range(first, first + BATCH)
    # numba never frees compiled code, so each batch has a process of its own.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        comparisons = dict(zip(seeds, pool.map(random_steps.comparison, seeds), strict=True))
    assert not {seed: found.difference for seed, found in comparisons.items() if found.difference}
    compiled = [found for found in comparisons.values() if not found.refusal]
    late = [found.late for found in compiled if found.late]
    figure(
        f"from seed {first}", f"{len(compiled)} compiled; {len(late)} took {sum(late)} late steps"
    )
    assert len(late) >= BATCH // 3


@pytest.mark.parametrize("entry", ENTRIES, ids=entry_samples.name_of)
def test_every_function_of_an_entry_agrees_with_python(entry):
    for function in entry.functions:
        entry_samples.assert_agrees(entry, function, random.Random(0), samples=3)


@pytest.mark.parametrize("entry", ENTRIES, ids=entry_samples.name_of)
def test_every_mix_of_types_agrees_with_python(entry):
    for function in entry.functions:
        entry_samples.assert_each_mix_of_types_agrees(entry, function, random.Random(0), most=12)
