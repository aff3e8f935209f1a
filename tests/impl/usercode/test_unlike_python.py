"""Constructs that numba alone gets wrong, met only after more steps than a trial takes."""

import functools
import math
import re
from pathlib import Path

import against_python
import numpy as np
import pytest

from neurodrift import AdaptiveOperator, InputError, Operator, Process, exact, simulate
from neurodrift.impl import insides
from neurodrift.impl.insides import lowering
from neurodrift.impl.simulator.lengths import prepare
from neurodrift.impl.usercode import compiler, rules
from neurodrift.model.operators import resolve

LATE = 5000
STEP = """def tried(state, draw, n):
    k, value = state
    if k == 5000:
        {}
    return k + 1, value
"""


def step_with(statements):
    return against_python.function_of(STEP.format(statements.replace("\n", "\n        ")))


def late_value(step):
    process = Process(lambda draw, n: (0, 0), step, lambda state, n: state[0] > n)
    result = simulate(process, LATE, runs=1)
    return result.batches[0][1].states[0, 1], " ".join(result.notes)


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
    step = step_with(statements)
    value, notes = late_value(step)
    assert value == step((LATE, 0), None, LATE)[1]
    if note:
        assert re.search(rf"line \d of generated.py.*{re.escape(note)}", notes)
    else:
        assert "interpreted" not in notes


def test_a_variable_that_is_unset_in_a_late_step_is_an_error():
    with pytest.raises(InputError, match=r"line 6 of generated\.py: it raised UnboundLocalError"):
        late_value(step_with("if k < 99:\n    gain = 1\nvalue = gain"))


def test_a_weight_a_sampler_and_an_update_are_handed_to_python_too():
    def weight(step, r):
        return min(3, int(1e18 * step)) if step == 777 else 1 / step

    def sample(rng, r):
        return min(r, int(2.0 ** (64 * (rng.random() < 1e-4))))

    def update(size, outcome, r):
        return 1.0 + int(1e19 * size) % 7

    assert prepare(resolve(weight), 1000).all_weights()[776] == 3
    sampler = prepare(resolve(Operator(weight, sample)), 1000)
    assert set(sampler.draw(100_000, key=0).tolist()) == {1, 1000}
    adaptive = prepare(resolve(AdaptiveOperator(lambda r: 1.0, lambda s, u, r: s, update)), 1000)
    assert "too large for an integer" in sampler.slow_because
    assert "too large for an integer" in adaptive.slow_because


@functools.cache
def _rate(n):
    return 1 / n


def _usual_ea(x, draw, n, offspring=3, rate=None, selection="plus"):
    """The ways in which people write an EA, all in one step."""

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
    def runs(step):
        process = Process(lambda draw, n: np.zeros(n, int), step, lambda x, n: x.all(), name="ea")
        return simulate(process, 6, runs=30)

    compiled, interpreted = runs(_usual_ea), runs(lambda *given: {0: _usual_ea}[0](*given))
    assert (compiled.notes, "interpreted" in interpreted.notes[0]) == ((), True)
    assert compiled.rows[0].times.tolist() == interpreted.rows[0].times.tolist()


def test_a_cache_of_arrays_is_left_to_python():
    @functools.cache
    def table(n):
        return np.arange(n)

    assert "drop the cache" in late_value(lambda state, draw, n: (state[0] + table(2)[1], 0))[1]


def test_code_that_keeps_giving_up_is_switched_off_and_gives_the_same_runs(monkeypatch):
    def step(k, draw, n):
        scratch = np.full(3, draw.below(3))  # which numba does not free when the step gives up
        return k + scratch[0] + int(1e19) % 2

    def times():
        process = Process(lambda draw, n: 0, step, lambda k, n: k >= n)
        result = simulate(process, 300, runs=3)
        return result.rows[0].times.tolist(), result.batches[0][0].program.compiled["step"].is_off[
            0
        ]

    before, was_off = times()
    monkeypatch.setattr(compiler, "_MOST_LEAKED", 3000)
    assert (was_off, times()) == (0, (before, 1))


def test_code_that_draws_with_another_probability_is_retired_at_every_size(monkeypatch):
    def step(k, draw, n):
        return k + draw.chance(1 - 1e-9 * (n == 5) * (int(1e19) % 7))

    unguarded = rules.AllowList.plans

    def plans(self, operations):
        return [plan._replace(guards=()) for plan in unguarded(self, operations)]

    monkeypatch.setattr(rules.AllowList, "plans", plans)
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

    assert success(1, 220) == pytest.approx(1e-220, rel=1e-12, abs=0)
    assert success(-1, 220) == 0
    with pytest.raises(InputError, match="probability of success is above 0 but below"):
        success(0, 220)


@pytest.mark.parametrize("change", ["a hook is no longer called", "a pass is gone"])
def test_a_change_in_numbas_insides_stops_the_command(monkeypatch, change):
    if change == "a pass is gone":
        monkeypatch.setattr(lowering, "_PASSES", lowering._PASSES[1:])
    else:
        monkeypatch.delattr(lowering._Lowering, "lowering_class")
    compiler._require_working_pipeline.cache_clear()
    with pytest.raises(insides.InsidesChangedError, match="not built as neurodrift expects"):
        late_value(step_with(f"value = {len(change)}"))


def test_a_private_member_that_is_gone_is_noticed():
    with pytest.raises(insides.InsidesChangedError, match="has no lower_everything"):
        insides.require_members(lowering._Lower, "lower_inst", "lower_everything")


def test_one_package_imports_numbas_private_modules():
    private = re.compile(r"(from|import) numba\.(?!extending)")
    top = Path(insides.__file__).parents[2]
    importers = [path for path in top.rglob("*.py") if private.search(path.read_text("utf-8"))]
    assert {path.parent.name for path in importers} == {"insides"}
