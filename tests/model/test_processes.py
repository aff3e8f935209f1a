"""Users' own algorithms, asked every question."""

import csv
import math
from fractions import Fraction
from fractions import Fraction as F
from pathlib import Path

import cases
import examples
import numpy as np
import pytest

import neurodrift
from neurodrift import InputError, Process, Setting, drift, exact, simulate, trace
from neurodrift.checks.claims.measuring import as_finding
from neurodrift.impl.chain import sparse

FILE = examples.__file__
test_sound = neurodrift.operator_tests(examples.one_gene, examples.onemax, r="8,16")


def agree(algorithm, r, expected, runs=20_000):
    result = simulate(algorithm, r, runs=runs)
    assert result.notes == ()
    return abs(result.rows[0].mean - expected) <= cases.Z * result.rows[0].error


# From transition matrices that were written out by hand.
@pytest.mark.parametrize(
    ("algorithm", "r", "mean"),
    [
        (Setting(operator=examples.one_gene), 16, 39.4301245),
        (Setting(operator=examples.one_gene), 32, 55.5296637),
        (Setting(operator=examples.clamped), 16, 48.4706869),
        (Setting(operator=examples.coupled), 16, 43.1619632),
        (examples.strict, 16, 140.1670335),
        (examples.strict, 32, 208.4696734),
        (examples.metropolis, 16, 95.3533169),
        (examples.onemax, 50, 443.1887786),
        (examples.onemax, 1000, 16894.68930),
        (examples.jump, 30, 67522.17600),
    ],
)
def test_reference_values(algorithm, r, mean):
    assert exact(algorithm, r).rows[0].mean == pytest.approx(mean, rel=2e-9)
    assert agree(algorithm, r, mean, runs=min(20_000, int(3e7 / mean)))


def test_algorithm_2_has_the_built_in_times_in_every_state():
    (built_in,), (own,) = (exact(each, 16).rows for each in (Setting(), examples.bina))
    assert len(own.times) == built_in.states
    assert own.times == pytest.approx({state: built_in.times[state] for state in own.times})
    assert (own.mean, own.sd) == pytest.approx((built_in.mean, built_in.sd), rel=1e-12)
    np.testing.assert_allclose(own.distribution(50), built_in.distribution(50), atol=1e-14)
    algorithms = (Setting(), examples.bina, examples.as_a_mutation)
    assert len({exact(each, 8, rational=True).rows[0].exact for each in algorithms}) == 1


@pytest.mark.parametrize(
    ("setting", "r"),
    [
        (Setting(algorithm="na", bias="free", operator="power-law:1.5"), 10),
        (Setting(problem="two-quarters", neurons=2, operator=examples.one_gene), 5),
        (Setting(bias="1/2", tolerance="2/r", operator=lambda step, r: 1 + step % 3), 7),
        (Setting(problem="half", dimension=3, operator="local", rate="1/2"), 4),
    ],
)
def test_a_settings_parts_make_its_algorithm(setting, r):
    own, usual = exact(examples.variant(setting), r), exact(setting, r)
    assert own.rows[0].mean == pytest.approx(usual.rows[0].mean, rel=1e-11)
    assert own.rows[0].success == pytest.approx(usual.rows[0].success, rel=1e-11)
    assert own.notes == usual.notes


def test_parts_see_a_single_step_at_the_largest_size():
    r, setting = 2**60, Setting()
    assert setting.compare((r // 8, r // 2 + 1), (r // 8, r // 2), r) == 1
    assert agree(examples.from_parts, r, simulate(setting, r, runs=20_000).rows[0].mean, runs=300)


@pytest.mark.parametrize(
    "options",
    [
        {"evaluation": "online"},
        {"evaluation": "rounds"},
        {"problem": "half", "neurons": 2, "tolerance": "4/r", "rate": "1/3"},
    ],
)
def test_a_mutation_runs_wherever_step_lengths_do(options):
    operators = ["harmonic", examples.every_gene]
    usual, own = simulate(Setting(**options), 32, operator=operators, runs=5000, cap=3000).rows
    assert abs(own.mean - usual.mean) <= cases.Z * math.hypot(own.error, usual.error)


def test_whole_bit_strings_have_the_time_of_their_count():
    bits, count = exact([examples.on_bits, examples.onemax], 5, rational=True).rows
    assert (bits.states, bits.exact, bits.ratio, count.ratio) == (
        32,
        count.exact,
        None,
        pytest.approx(1),
    )
    assert agree(examples.on_bits, 50, 443.1887786, runs=1000)


def walk(stop_at_0):
    def step(k, draw, n):
        return k + draw.sign() if k else 1 - stop_at_0

    return Process(lambda draw, n: 1, step, lambda k, n: k == n, {"k": lambda k, n: k})


def test_a_target_that_can_be_missed():
    (row,) = exact(walk(True), 10, rational=True).rows
    assert (row.success, row.mean, row.exact) == (pytest.approx(1 / 10), math.inf, None)
    assert (row.times[10], row.times[0]) == (0, math.inf)


def test_a_start_on_the_target_takes_no_time():
    at_once = Process(lambda draw, n: n, examples.flip_ones, examples.onemax.done)
    assert exact(at_once, 5, rational=True).rows[0].exact == 0
    assert simulate(at_once, 5, runs=2).rows[0].times.tolist() == [0, 0]


def test_a_long_walk_is_one_large_component():
    assert exact(walk(False), 30_000).rows[0].mean == pytest.approx(30_000**2 - 1, rel=1e-11)
    assert exact(walk(True), 30_000).rows[0].success == pytest.approx(1 / 30_000, rel=1e-11)


def test_a_band_is_solved_as_a_dense_block_is(monkeypatch):
    def step(x, draw, n):
        return min(max(x[0] + draw.below(3) - 1, 0), n), (x[1] + draw.binomial(2, 0.3) - 1) % n

    plane = Process(lambda draw, n: (0, 0), step, lambda x, n: x == (n, 0))
    (dense,) = exact(plane, 25).rows
    monkeypatch.setattr(sparse, "_WIDEST_DENSE", 100)
    (band,) = exact(plane, 25).rows
    assert band.times == pytest.approx(dense.times, rel=1e-11)
    assert band.sd == pytest.approx(dense.sd, rel=1e-11)


def test_a_chance_that_underflows_is_not_taken_for_none():
    def step(k, draw, n):
        return int(draw.binomial(n, 1 / n) == n)

    needle = Process(lambda draw, n: 0, step, lambda k, n: k == 1)
    assert exact(needle, 50).rows[0].mean == pytest.approx(50.0**50, rel=1e-12)
    with pytest.raises(InputError, match=r"above 1e\+120"):
        exact(needle, 500)


def test_fractions_need_rational_probabilities():
    def process(p):
        return Process(lambda draw, n: 0, lambda k, draw, n: draw.chance(p), lambda k, n: k == 1)

    assert exact(process(1 - 1 / 3), 2, rational=True).rows[0].exact == F(3, 2)
    assert exact(process(F(1, 10**30 + 1)), 2, rational=True).rows[0].exact == 10**30 + 1
    with pytest.raises(InputError, match=r"not rational.*0\.3678"):
        exact(process(math.exp(-1)), 2, rational=True)


def test_drift_of_a_process_is_the_settings():
    (own,) = drift(examples.bina, 16, "error", where="error < n/4", at_least="Z/(9H)").rows
    (usual,) = drift(Setting(), 16, "r loss", where="loss < 1/4", at_least="Z/(9H)").rows
    for key in ("states", "negative", "holds", "violations", "min_drift", "delta"):
        assert getattr(own, key) == pytest.approx(getattr(usual, key))
    assert [b.to_dict() for b in own.bounds] == [pytest.approx(b.to_dict()) for b in usual.bounds]
    (mutated,) = drift(examples.as_a_mutation, 16, "r loss", where="loss < 1/4").rows
    np.testing.assert_allclose(mutated.drifts, usual.drifts, atol=1e-13)


def test_drift_at_equality_is_decided_in_fractions():
    # A walk has no drift, and k(k + 1) gains 1 in each step, but 2 from k = 0.
    potential = "n(n + 1) - k(k + 1)"
    rows = [drift(walk(False), 9, potential, at_least=b).rows[0] for b in ("1", "1 + 10^-30")]
    assert [(row.holds, row.violations) for row in rows] == [(True, 0), (False, 8)]
    assert rows[0].bounds[1].bound == pytest.approx(90)
    assert rows[0].bounds[1].exact_time == pytest.approx(81)
    one_gene = Setting(operator=examples.one_gene)
    assert drift(one_gene, 12, "0.1", where="loss > 1/2").rows[0].negative == 0


def test_a_python_potential_sees_the_state_and_its_variables():
    text, function = "zeros + n - zeros", lambda state: state.zeros + state.value
    first, second = (drift(examples.onemax, 8, each).rows[0].drifts for each in (text, function))
    assert first == pytest.approx(second, nan_ok=True)


@pytest.mark.parametrize(
    ("algorithm", "potential"),
    [(examples.onemax, "zeros"), (Setting(operator=examples.one_gene), "loss")],
)
def test_sampled_drift_against_exact_drift(algorithm, potential):
    (row,) = drift(algorithm, 32, potential, samples=20_000).rows
    assert len(row.estimates) > 10
    for each in row.estimates:
        assert abs(each.drift - each.exact) <= cases.Z * (each.ci[1] - each.ci[0]) / (2 * 1.96)


def test_a_rare_jump_of_a_process_is_no_violation():
    rare = Process(lambda draw, n: 0, lambda k, draw, n: draw.chance(1e-5), lambda k, n: k == 1)
    (row,) = drift(rare, 2, "10^5", at_least="1", samples=1000).rows
    assert (row.violations, row.estimates[0].exact) == (0, pytest.approx(1))


def test_a_refuted_drift_replays(run):
    result = drift(f"{FILE}:onemax", 12, "zeros", at_least="Z/n")
    finding = as_finding(result)
    assert (finding.verdict, "and the state" in finding.summary) == ("refuted", True)
    answer = run(finding.witness["replay"].removeprefix("neurodrift") + " --json")
    assert answer.json["rows"][0]["violation"] == result.to_dict()["rows"][0]["violation"]


def test_trace_replays_a_run():
    times = simulate(examples.onemax, 20, runs=5, seed=3).rows[0].times
    replay = trace(f"{FILE}:onemax", n=20, run=4, seed=3)
    assert replay.time == replay.moves[-1].time == times[4]
    assert (replay.final.state, replay.final.variables) == (20, {"zeros": 0})
    states = [move.state for move in replay.moves]
    assert states == sorted(set(states))


def test_a_long_trace_is_cut_and_says_so():
    replay = trace(walk(False), 10**6, cap=12_345)
    assert (len(replay.moves), replay.censored) == (10_000, True)
    assert replay.notes == ("These are the first 10000 of 12346 moves.",)


def test_a_start_state_has_its_exact_time():
    expected = exact(examples.onemax, 20).rows[0].times[3]
    (row,) = simulate(examples.onemax, 20, start=3, runs=20_000).rows
    assert abs(row.mean - expected) <= cases.Z * row.error
    assert simulate(examples.onemax, 20, start="20", runs=1).rows[0].mean == 0


def test_the_command_line_compares_parameters_and_writes_a_report(run):
    processes = f"--process {FILE}:onemax --process {FILE}:onemax:chi=2"
    first = run(f"simulate {processes} -n 8..128 --bound 'n log n' --out out --json").json
    assert [row["operator"] for row in first["rows"]][::5] == ["onemax", "onemax:chi=2"]
    assert first["rows"][-1]["ratio_ci"][0] > 1
    assert first["setting"] == {"process": f"{FILE}:onemax"}
    header, row, *_ = csv.reader(Path("out/runs.csv").read_text().splitlines())
    assert (header[-1], float(row[-1])) == ("zeros", 0)
    again = run(f"simulate {processes} -n 8..128 --runs 400 --workers 1 --out out --json").json
    assert "3000 runs came from the run store" in again["notes"][0]
    assert run(f"trace --process {FILE}:onemax -n 8 --plot run.png").status == 0
    assert run(f"drift --process {FILE}:onemax -n 8 --potential zeros --out out").status == 0


def test_a_mutation_has_no_rate():
    assert exact(Setting(operator=f"{FILE}:one_gene"), 4).to_dict()["setting"]["rate"] is None
    with pytest.raises(InputError, match="does not apply to a mutation"):
        exact(Setting(operator=f"{FILE}:one_gene", rate="1/2"), 4)


def test_an_edit_to_a_helper_is_another_experiment(tmp_path):
    (tmp_path / "my.py").write_text(
        "import helper, neurodrift\n"
        "step = lambda k, draw, n: helper.up(k)\n"
        "count = neurodrift.Process(lambda draw, n: 0, step, lambda k, n: k >= n)"
    )
    found = []
    for gain in (1, 2, 1):
        (tmp_path / "helper.py").write_text(f"GAIN = {gain}\ndef up(k): return k + GAIN\n")
        result = simulate(f"{tmp_path}/my.py:count", 8, runs=30, out=tmp_path / "out")
        found.append((result.rows[0].mean, len(result.notes)))
    assert found == [(8, 0), (4, 0), (8, 1)]


def test_a_baseline_sees_a_slower_process(tmp_path):
    path = tmp_path / "baseline.json"
    assert neurodrift.check_operator(f"{FILE}:onemax", n="8,16", baseline=path, update=True).passed
    assert neurodrift.check_operator(examples.onemax, baseline=path).passed
    slower = neurodrift.check_operator(f"{FILE}:onemax:chi=2", baseline=path)
    assert slower.checks[-1].detail.startswith("Slower")


@pytest.mark.parametrize(
    ("subject", "check", "words"),
    [
        (walk(True), "reachability", "such as state"),
        (neurodrift.mutation(lambda x, draw, r: x + 2 * draw.sign()), "reachability", "missed"),
        (neurodrift.mutation(lambda x, draw, r: x[:1]), "steps", "not an array of length 2"),
        (neurodrift.mutation(lambda x, draw, r: np.random.permutation(x)), "randomness", "draw"),  # noqa: NPY002
    ],
)
def test_faulty_programs_are_rejected_for_the_right_reason(subject, check, words):
    (failure,) = [c for c in neurodrift.check_operator(subject, r=8).checks if not c.passed]
    assert (failure.name, words in failure.detail) == (check, True)


def test_without_a_chain_the_checks_that_need_one_are_left_out():
    def step(k, draw, n):
        while draw.chance(1 / 2):
            k += 1
        return k

    result = neurodrift.check_operator(Process(lambda d, n: 0, step, lambda k, n: k >= n), n=8)
    assert [check.name for check in result.checks] == ["randomness", "steps", "reachability"]
    assert (result.passed, "simulation" in result.notes[0]) == (True, True)


def test_a_list_stays_a_list_whose_slice_is_a_copy():
    def step(x, draw, n):
        y = x[:]
        y[draw.below(n)] ^= 1
        return y if sum(y) >= sum(x) else x

    search = Process(lambda draw, n: [0] * n, step, lambda x, n: sum(x) == n)
    solved = exact(search, 4, rational=True)
    assert (solved.rows[0].exact, solved.notes) == (Fraction(25, 3), ())
    assert solved.rows[0].mean == pytest.approx(25 / 3)


@pytest.mark.parametrize(
    ("n", "potential"), [(333, "missing"), (10, "share"), (10, lambda state: state.missing / 10)]
)
def test_a_users_rounding_refutes_no_equality(n, potential):
    process = Process(
        lambda draw, n: 0,
        lambda k, draw, n: k + draw.chance(1 - k / n),
        lambda k, n: k == n,
        {"missing": lambda k, n: n - k, "share": lambda k, n: (n - k) / n},
    )
    (row,) = drift(process, n, potential, at_least="Z/n").rows
    assert (row.holds, row.violations, row.undecided > 0) == (None, 0, True)
    assert drift(process, n, potential, at_least="1.000001 Z/n").rows[0].holds is False


def test_the_exact_drift_overrules_samples_that_miss_a_setback():
    process = Process(
        lambda draw, n: 10,
        lambda d, draw, n: n if draw.chance(1e-6) else d - 1,
        lambda d, n: d == 0,
        {"d": lambda d, n: d},
    )
    (row,) = drift(process, 15, "4^d", where="d <= 2", at_least="1", samples=1000).rows
    assert (row.holds, row.negative) == (False, 2)
    assert row.violation["drift"] < -1000


def test_weights_are_refused_as_a_part_where_each_draw_would_list_them():
    process = examples.variant(Setting(operator=lambda step, r: 1 / step))
    with pytest.raises(InputError, match="needs a mutation"):
        simulate(process, 2**40)


@pytest.mark.parametrize(("word", "mean"), [("false", 8), ("False", 8), ("true", 4)])
def test_a_parameter_can_be_a_truth_value(tmp_path, word, mean):
    (tmp_path / "my.py").write_text(
        "import neurodrift\n"
        "step = lambda k, draw, n, fast=False: k + (2 if fast else 1)\n"
        "p = neurodrift.Process(lambda draw, n: 0, step, lambda k, n: k >= n)"
    )
    assert exact(f"{tmp_path}/my.py:p:fast={word}", 8).rows[0].mean == mean


def _is_even(k):
    return 1 if k == 0 else _is_odd(k - 1)


def _is_odd(k):
    return 0 if k == 0 else _is_even(k - 1)


def test_helpers_that_call_each_other_run_in_python():
    coin = Process(
        lambda draw, n: 0, lambda x, draw, n: x + _is_even(draw.below(4)), lambda x, n: x == n
    )
    result = neurodrift.exact(coin, 5)
    assert result.rows[0].mean == pytest.approx(10)
    assert "is recursive (use a loop)" in result.notes[0]


@pytest.mark.parametrize("option", ["potential", "find"])
def test_an_expression_on_a_process_without_variables_says_how_to_add_them(option):
    bare = neurodrift.Process(lambda draw, n: 0, lambda k, draw, n: k + 1, lambda k, n: k >= n)
    with pytest.raises(neurodrift.InputError, match=r"Unknown name 'k'.*variables=\{"):
        neurodrift.drift(bare, 4, **{option: "n - k"})
