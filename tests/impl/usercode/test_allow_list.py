"""Each entry of the allow-list means what CPython means, or gives up.

This tries one function of each entry, and `tox -e generated` tries them all on more kinds.
"""

import random
import re

import against_python
import entry_samples
import numpy as np
import pytest
import random_steps

from neurodrift.impl.usercode.allowed import ENTRIES


@pytest.mark.parametrize("entry", ENTRIES, ids=entry_samples.name_of)
def test_an_entry_agrees_with_python(entry):
    rng = random.Random(entry_samples.name_of(entry))
    entry_samples.assert_agrees(entry, rng.choice(entry.functions), rng, samples=1)


@pytest.mark.parametrize("statement", ["a = a * 77", "a *= 77", "a = 77 - a"])
def test_llvm_is_not_told_that_an_array_never_overflows(statement):
    function = against_python.function_of(f"def tried(a):\n    {statement}\n    return a")
    compiled = against_python.compiled_for(function, [np.arange(3)])
    (assembly,) = compiled.code.inspect_llvm().values()
    instructions = re.findall(r"= (?:mul|sub) .*(?<![%.\w])77\b", assembly)
    assert instructions
    assert not [instruction for instruction in instructions if "nsw" in instruction]


def test_a_share_of_the_random_steps_agrees_with_python():
    comparisons = [random_steps.comparison(seed) for seed in range(6)]
    assert [comparison.difference for comparison in comparisons] == [None] * 6
    assert sum(comparison.late > 0 for comparison in comparisons) >= 2
