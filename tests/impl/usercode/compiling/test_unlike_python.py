"""Constructs that numba alone gets wrong still mean what Python means.

Most are met only late in a run. The trial, which compares the first steps with Python, cannot see
them there, so the allow-list and its guards have to.
"""

import functools
import math
import re

import against_python
import numpy as np
import pytest

from neurodrift import AdaptiveOperator, InputError, Operator, Process, exact, simulate
from neurodrift.impl.simulator.lengths import offspring_source
from neurodrift.impl.usercode.compiling import compiler
from neurodrift.impl.usercode.compiling.rules import AllowListRules
from neurodrift.model.operators import resolve

LATE = 5000
STEP = """def tried(state, draw, n):
    k, value = state
    if k == 5000:
        {}
    return k + 1, value
"""


def late_step(statements):
    """Return a step that counts k up, and runs these statements when k is 5000."""
    return against_python.define_function(STEP.format(statements.replace("\n", "\n        ")))


def final_value_and_notes(step):
    """Run the step past k = 5000, and return the state's second entry and the result's notes."""
    process = Process(lambda draw, n: (0, 0), step, lambda state, n: state[0] > n)
    result = simulate(process, LATE, runs=1)
    _, runs = result.batches[0]
    _, value = runs.states[0]
    return value, " ".join(result.notes)


@pytest.mark.parametrize(
    ("statements", "note"),
    [
        ("value = int(10**9 * pow(k, -2))", None),
        ("value = int(10**9 * pow(k, -(k % 3)))", "negative power (write 2.0 ** -k"),
        ("value = min(7, int(1.1**k))", "too large for an integer of 64 bits"),
        ("value = round(1e16 * k) % 1009 + math.ceil(1e17 * k) % 1013", "too large for an integer"),
        ("value = int(100 * round(k / 20000 + 0.1, 1))", "write round(x * 10) / 10"),
        ("value = np.argsort(np.arange(40) * k % 3)[7]", "tie, which numpy settles in its own way"),
        ("a = np.full(4, k)\na[1:] += a[:-1]\nvalue = a[3]", "overlap (copy the right side"),
        ("value = ~np.full(1, k).astype(np.uint8)[0] + 0", "convert with int()"),
        ("value = sum([k * 10**15, k * 10**15]) % 1009", "a sum outgrows 64 bits"),
        ("s = set()\nfor i in (k, 7, 64):\n    s.add(i)\nvalue = list(s)[0]", "use sorted()"),
        ("value = ~(k > 0)", "write not x"),
        ("a = np.full(2, k)\nvalue = ((a[0] > 0) + (a[1] < 0)) + (a[0] > 1)", "with int()"),
        ("x = k**2 if k else 0.5\nvalue = int(x * x * 4001 + 1) % 1009", "may be integers"),
        ("a = np.arange(1, 3) < k\nvalue = int((a / a)[0] / 3 * 10**9)", "not compiled"),
        ("value = np.bincount(np.array([k % 7, 3]))[2] + (3 ** np.arange(40, 42))[1] % 7", None),
        ("value = np.searchsorted(np.array([k, 1, 2, 2 * k]), 3)", "not sorted"),
        ("a = np.arange(4) + k * 800_001\ni, j = (a**2)[:2]\nvalue = i % 1009 + j % 1013", None),
        ("value = int(k * 10**15 + 1 > 5e18)", "beyond 2^53 is compared"),
    ],
)
def test_a_late_step_means_what_python_means(statements, note):
    step = late_step(statements)
    value, notes = final_value_and_notes(step)
    _, value_in_python = step((LATE, 0), None, LATE)
    assert value == value_in_python
    if note:
        assert re.search(rf"line \d of generated.py.*{re.escape(note)}", notes)
    else:
        assert "interpreted" not in notes


def test_a_variable_that_is_unset_in_a_late_step_is_an_error():
    with pytest.raises(InputError, match=r"line 6 of generated\.py: it raised UnboundLocalError"):
        final_value_and_notes(late_step("if k < 99:\n    gain = 1\nvalue = gain"))


def test_a_weight_a_sampler_and_an_update_are_handed_to_python_too():
    """Each of them converts a float beyond 2^63 to an integer, at least now and then."""

    def weight(step, r):
        return min(3, int(1e18 * step)) if step == 777 else 1 / step

    def sample(rng, r):
        return min(r, int(2.0 ** (64 * (rng.random() < 1e-4))))

    def update(size, outcome, r):
        return 1.0 + int(1e19 * size) % 7

    assert offspring_source(resolve(weight), 1000).all_weights()[776] == 3
    sampler = offspring_source(resolve(Operator(weight, sample)), 1000)
    assert set(sampler.draw(100_000, key=0).tolist()) == {1, 1000}
    adaptive = offspring_source(
        resolve(AdaptiveOperator(lambda r: 1.0, lambda s, u, r: s, update)), 1000
    )
    assert "too large for an integer" in sampler.slow_because
    assert "too large for an integer" in adaptive.slow_because


@functools.cache
def _rate(n):
    return 1 / n


def _usual_ea(x, draw, n, offspring=3, rate=None, selection="plus"):
    """Take one step of a (1+λ) EA that is written in all the ways in which people write one."""

    def fitness(bits):
        return sum([(i + 1) * bit for i, bit in enumerate(bits)])

    if rate is None:
        rate = _rate(n)
    best = None
    children = []
    for _ in range(offspring):
        child = x.copy()
        mask = np.zeros(n, dtype=bool)
        chosen = set()
        while len(chosen) < draw.binomial(2, rate):
            chosen.add(draw.below(n))
        for i in sorted(chosen):
            mask[i] = True
        child[mask] ^= 1
        children.append(np.where(np.array([draw.chance(n**-2) for _ in range(n)]), x, child))
        if best is None or fitness(children[-1]) > best:
            best = fitness(children[-1])
            winner = children[-1]
    if best < 0:
        raise ValueError(f"{best} is negative")
    worse_by = fitness(x) - best
    is_kept = selection == "comma" or worse_by <= 0 or draw.chance(np.exp(-worse_by * math.log(n)))
    return winner if is_kept else x


def test_the_usual_ways_to_write_an_ea_compile_to_pythons_runs():
    def simulate_with(step):
        process = Process(lambda draw, n: np.zeros(n, int), step, lambda x, n: x.all(), name="ea")
        return simulate(process, 6, runs=30)

    def behind_a_dictionary(*arguments):  # which does not compile
        return {0: _usual_ea}[0](*arguments)

    compiled = simulate_with(_usual_ea)
    interpreted = simulate_with(behind_a_dictionary)
    assert compiled.notes == ()
    assert "interpreted" in interpreted.notes[0]
    assert compiled.rows[0].times.tolist() == interpreted.rows[0].times.tolist()


def test_a_cache_of_arrays_is_left_to_python():
    @functools.cache
    def table(n):
        return np.arange(n)

    _, notes = final_value_and_notes(lambda state, draw, n: (state[0] + table(2)[1], 0))
    assert "drop the cache" in notes


def test_code_that_keeps_giving_up_is_switched_off_and_gives_the_same_runs(monkeypatch):
    def step(k, draw, n):
        scratch = np.full(3, draw.below(3))  # which numba does not free when the step gives up
        return k + scratch[0] + int(1e19) % 2

    def times_and_is_switched_off():
        process = Process(lambda draw, n: 0, step, lambda k, n: k >= n)
        result = simulate(process, 300, runs=3)
        job, _ = result.batches[0]
        return result.rows[0].times.tolist(), job.program.compilations["step"].is_switched_off

    times, is_switched_off = times_and_is_switched_off()
    assert not is_switched_off
    monkeypatch.setattr(compiler, "_MOST_LEAKED_WORDS", 3000)
    assert times_and_is_switched_off() == (times, True)


def test_code_that_draws_with_another_probability_is_retired_at_every_size(monkeypatch):
    def step(k, draw, n):
        # Without its guard, compiled code gets int(1e19) wrong, which matters only for n = 5.
        return k + draw.chance(1 - 1e-9 * (n == 5) * (int(1e19) % 7))

    guarded_plans = AllowListRules.plans

    def unguarded_plans(self, operations):
        return [plan._replace(guards=()) for plan in guarded_plans(self, operations)]

    monkeypatch.setattr(AllowListRules, "plans", unguarded_plans)
    process = Process(lambda draw, n: 0, step, lambda k, n: k == n)
    assert exact(process, 4).notes == ()
    differing = exact(process, 5)
    assert differing.rows[0].mean == pytest.approx(5 / (1 - 3e-9), rel=1e-12)
    for result in (differing, exact(process, 4)):
        assert "compiling changed the values" in result.notes[0]


def test_a_tiny_probability_of_success_is_right_or_refused():
    def gamble(wins, draw, n):
        return wins + 1 if wins >= 0 and draw.chance(10.0**-n) else -1

    def success(start, n):
        lottery = Process(lambda draw, n: start, gamble, lambda wins, n: wins == 2)
        return exact(lottery, n).rows[0].success

    assert success(start=1, n=220) == pytest.approx(1e-220, rel=1e-12, abs=0)
    assert success(start=-1, n=220) == 0
    with pytest.raises(InputError, match="probability of success is above 0 but below"):
        success(start=0, n=220)
