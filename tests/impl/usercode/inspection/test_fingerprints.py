"""A fingerprint changes with anything that a function refers to, and with nothing else."""

import numpy as np

from neurodrift import Setting
from neurodrift.impl.usercode.inspection.fingerprints import fingerprint


def make_function(gain, table):
    """Return a function that reaches `gain` through an object's method, and `table` directly."""

    class Rule:
        def apply(self, k):
            return k + gain

    rule = Rule()
    return lambda k: rule.apply(k) + table[0]


def test_a_fingerprint_tells_our_own_closures_apart():
    first, second = (Setting(rate=rate)._parts.mutate for rate in ("1/2", "1/3"))
    assert fingerprint(first) != fingerprint(second)


def test_a_fingerprint_sees_what_code_refers_to():
    original = fingerprint(make_function(1, np.zeros(2)))
    other_gain = fingerprint(make_function(2, np.zeros(2)))
    other_table = fingerprint(make_function(1, np.ones(2)))
    assert len({original, other_gain, other_table}) == 3
    assert fingerprint(make_function(1, np.zeros(2))) == original


def test_a_fingerprint_goes_on_past_an_object_that_cannot_be_pickled():
    generator = (letter for letter in "ab")
    fingerprints = {fingerprint(make_function(gain, generator)) for gain in (1, 2, 1)}
    assert len(fingerprints) == 2
