"""The three routes from a program to its law: fractions, the compiled walk, and sampling."""

import math

import cases
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from neurodrift import Process, Setting, exact, simulate
from neurodrift.checks.stats.laws import misfit
from neurodrift.checks.stats.runtimes import Curve, Sample, p_value
from neurodrift.impl.usercode import fingerprints
from neurodrift.model import algorithms
from neurodrift.theory.draws import Walk
from neurodrift.theory.reals import mp

draws = st.sampled_from(
    [
        *(f"draw.chance({p})" for p in ("0", "1", "1 / 3", "{x} / n", "1 - {x} / n")),
        *(f"draw.below({n})" for n in ("1", "3", "{x} + 1")),
        *(f"draw.binomial({law})" for law in ("{x}, 1 / n", "2, {x} / (n - 1)", "3, 0.75")),
        *(f"draw.choice({w})" for w in ("[0, 2, 0, 1]", "({x}, 0.5)", "np.array([1, {x}, 0])")),
        "draw.sign()",
        "draw.harmonic({x} + 1)",
        "draw.power_law(3, 2)",
        "draw.power_law({x} + 2, 0)",
    ]
)
terms = draws | st.sampled_from(["{x}", "{y}", "1", "2"])
formulas = st.recursive(
    terms,
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*"), inner),
        st.builds("{}({} + 0, {} + 0)".format, st.sampled_from(["min", "max"]), inner, inner),
        st.builds("({} + 0 if {} > 0 else {} + 0)".format, inner, inner, inner),
    ),
    max_leaves=3,
)
STATES = {
    "integer": ("{}", "s", "s"),
    "tuple": ("({}, {})", "s[0]", "s[1]"),
    "array": ("np.array([{}, {}])", "s[0]", "s[1]"),
}


@st.composite
def programs(draw):
    shape, x, y = STATES[draw(st.sampled_from(list(STATES)))]

    def state(x, y, more):
        parts = [f"({own} + {draw(more)}) % n" for own in (x, y)]
        return shape.format(*parts).format(x=x, y=y)

    return (
        f"def helper(s, draw, n): return {state(x, y, formulas)}\n"
        f"process = Process(lambda draw, n: {state('1', '0', terms)},\n"
        f"    lambda s, draw, n: helper(s, draw, n), lambda s, n: {x} == {y} == n - 1)"
    )


@settings(max_examples=settings().max_examples // 4)  # each is compiled
@given(programs())
def test_three_routes_agree(source):
    scope = {"np": np, "Process": Process, "__name__": "generated"}
    exec(source, scope)
    for n in (2, 3, 5):
        instance = algorithms.at_size(scope["process"], n)
        plain, fast = instance.reference_chain(Walk()), instance.chain()
        assert set(fast.index) == set(plain.laws)
        for state, law in plain.laws.items():
            expected = [float(law.get(other, 0)) for other in fast.index]
            assert fast.moves[[fast.index[state]]].toarray()[0] == pytest.approx(
                expected, rel=1e-13
            )
        (success, mean), (row,) = plain.runtime(), exact(scope["process"], n).rows
        assert row.success == pytest.approx(float(success), rel=1e-11)
        assert row.mean == pytest.approx(math.inf if mean is None else float(mean), rel=1e-11)
        runs = simulate(scope["process"], n, runs=4000, cap=61)
        sample = Sample(runs.rows[0].times, runs.rows[0].is_censored)
        assert p_value(sample, Curve.of(fast.survival(60))) > cases.ERROR_RATE
        assert not any("interpreted" in note for note in runs.notes)


def sampled(law, n, runs=200_000):
    """One draw for each run, whose size carries the law's parameters."""
    process = Process(law, lambda k, draw, n: k, lambda k, n: True)
    return simulate(process, n, runs=runs).batches[0][1].states[:, 0]


def assert_fits(values, edges, chances):
    counts = np.bincount(np.searchsorted(edges, values, "right") - 1, minlength=len(chances))
    assert misfit(counts, np.array(chances, float)).p_value > cases.ERROR_RATE


@pytest.mark.parametrize("p", [1e-9, 0.01, 0.5, 0.97])
def test_binomials_of_every_size(p):
    for n in (2, 61, 62, 1000, 3001, 10**7, 2**40):
        law = stats.binom(n, p)
        cuts = np.clip(np.round(n * p + law.std() * np.arange(-5, 5, 0.25)), 0, n)
        edges = np.unique([0, *cuts]).astype(np.int64)
        values = sampled(lambda draw, n: draw.binomial(n, p), n)
        assert 0 <= values.min() <= values.max() <= n
        assert_fits(values, edges, np.diff(law.cdf(edges - 1), append=1))


@pytest.mark.parametrize("beta", [None, 0, 0.5, 1, 1.5, 16])
def test_lengths_of_every_size(beta):
    def up_to(last):
        if beta in (None, 1):
            return mp.harmonic(last)
        return last if beta == 0 else -mp.zeta(beta, last + 1)

    law = (lambda d, r: d.harmonic(r)) if beta is None else lambda d, r: d.power_law(r, beta)
    for r in (2, 7, 64, 1000, 2**60):
        edges = sorted({min(r + 1, k << e) for e in range(61) for k in (1, 3, 5, 7)} | {r, r + 1})
        values = sampled(law, r)
        assert 1 <= values.min() <= values.max() <= r
        assert_fits(values, edges[:-1], np.diff([up_to(edge - 1) for edge in edges]))


def test_a_fingerprint_tells_our_own_closures_apart():
    mutations = [Setting(rate=rate)._parts.mutate for rate in ("1/2", "1/3")]
    assert fingerprints.fingerprint(mutations[0]) != fingerprints.fingerprint(mutations[1])


def test_a_fingerprint_sees_what_code_refers_to():
    def make(gain, table):
        class Rule:
            def apply(self, k):
                return k + gain

        rule = Rule()
        return lambda k: rule.apply(k) + table[0]

    variants = [(1, np.zeros(2)), (2, np.zeros(2)), (1, np.ones(2)), (1, np.zeros(2))]
    prints = [fingerprints.fingerprint(make(*variant)) for variant in variants]
    assert (len(set(prints)), prints[0]) == (3, prints[-1])
    unreadable = (k for k in "ab")
    assert len({fingerprints.fingerprint(make(gain, unreadable)) for gain in (1, 2, 1)}) == 2
