"""Compiled code against CPython, at length."""

import random

import entry_samples
import pytest
import random_steps

from neurodrift.impl.usercode.allowed import ENTRIES

PROGRAMS, BATCH = 2000, 50


@pytest.mark.parametrize("first", range(0, PROGRAMS, BATCH))
def test_random_steps_agree_with_python(first):
    comparisons = {seed: random_steps.comparison(seed) for seed in range(first, first + BATCH)}
    differences = {
        seed: found.difference for seed, found in comparisons.items() if found.difference
    }
    assert not differences
    compiled = [found for found in comparisons.values() if not found.refusal]
    late = [found.late for found in compiled if found.late]
    print(f"{len(compiled)} compiled, of which {len(late)} took {sum(late)} steps on edge values")
    assert len(late) >= BATCH // 3


@pytest.mark.parametrize("entry", ENTRIES, ids=entry_samples.name_of)
def test_every_function_of_an_entry_agrees_with_python(entry):
    for function in entry.functions:
        entry_samples.assert_agrees(entry, function, random.Random(0), samples=3)
