"""Tails and fixed budgets, exact and sampled."""

import math
from fractions import Fraction

import cases
import examples
import numpy as np
import pytest
from hypothesis import given

import neurodrift
from neurodrift import InputError, Process, Setting
from neurodrift.model import algorithms
from neurodrift.theory.draws import PathEnumerator

TAILS = {100: 0.455996771, 500: 1.26893642e-4, 2000: 7.66968338e-20}
LOSSES = {10: 0.27586372, 100: 0.0297779447}


def by_time(result):
    return {snapshot.t: snapshot for snapshot in result.rows[0].at}


@pytest.mark.parametrize("algorithm", [Setting(), examples.as_a_mutation], ids=["lengths", "code"])
def test_the_exact_values_keep_their_digits(algorithm):
    exact = by_time(neurodrift.exact(algorithm, 32, at="10,100,500,2000"))
    assert {t: exact[t].tail for t in TAILS} == pytest.approx(TAILS, rel=1e-8, abs=0)
    assert {t: exact[t].loss for t in LOSSES} == pytest.approx(LOSSES, rel=1e-8, abs=0)


def test_the_sampled_intervals_cover_the_exact_values(run):
    (row,) = run("simulate -r 32 --at 10,100 --at 500,2000 --json").json["rows"]
    exact = by_time(neurodrift.exact(Setting(), 32, at="10,100,500,2000"))
    assert [snapshot["t"] for snapshot in row["at"]] == list(exact)
    for snapshot in row["at"]:
        for key in ("tail", "loss"):
            low, high = snapshot[f"{key}_ci"]
            assert low <= getattr(exact[snapshot["t"]], key) <= high < low + 0.12


@given(cases.small_instances(40, bias=cases.st.just(0), rate=cases.st.sampled_from([None, 1])))
def test_the_law_at_each_time_equals_the_reference_in_fractions(instance):
    chain, reference = instance.chain(), instance.rational_chain(PathEnumerator())
    law = dict(reference.start)
    for found in chain.laws(range(4)):
        expected = [float(law.get(tuple(state), 0)) for state in chain.states.tolist()]
        assert found.tolist() == pytest.approx(expected, rel=1e-12, abs=0)
        after = dict.fromkeys(map(tuple, chain.states.tolist()), Fraction(0))
        for state, mass in law.items():
            is_done = chain.on_target[chain.index[state]]
            for other, chance in ({state: 1} if is_done else reference.laws[state]).items():
                after[other] += mass * chance
        law = after


def waiting(chance, stages=1):
    return Process(
        lambda draw, n: 0,
        lambda stage, draw, n: stage + draw.chance(chance),
        lambda stage, n: stage == stages,
        {"stage": lambda stage, n: stage},
    )


def test_a_very_long_time_is_reached_by_squaring():
    (snapshot,) = neurodrift.exact(waiting(1e-12), 2, at=10**14).rows[0].at
    assert snapshot.tail == pytest.approx(math.exp(10**14 * math.log1p(-1e-12)), rel=1e-9, abs=0)


def test_rounding_does_not_push_a_bound_below_the_truth():
    (row,) = neurodrift.drift(waiting(5e-13), 2, "1", at=2 * 10**14).rows
    assert row.bounds[0].bound == pytest.approx(2e12, rel=1e-12)
    assert row.tails[0].bound == pytest.approx(row.tails[0].tail, rel=1e-9, abs=0)


def test_a_variable_that_never_changed_has_no_interval():
    (snapshot,) = neurodrift.simulate(waiting(1e-12), 2, runs=30, cap=5, at=5).rows[0].at
    assert snapshot.variables_ci == {"stage": (-math.inf, math.inf)}


def test_a_run_that_must_have_ended_has_no_tail_left_by_rounding():
    def step(stage, draw, n):
        return stage + 1 + draw.choice((0.1, 0.2, 0.7))

    process = Process(lambda draw, n: 0, step, lambda stage, n: stage >= 3)
    result = neurodrift.exact(process, 2, at="2,3")
    assert [snapshot.tail for snapshot in result.rows[0].at] == [pytest.approx(0.01), 0]
    assert "A tail of 0 stands for anything below 1e-270." in result.notes


@pytest.mark.parametrize(
    "algorithm",
    [Setting(), Setting(evaluation="online"), examples.onemax],
    ids=["standard", "online", "process"],
)
def test_the_kept_states_are_those_of_the_runs(algorithm):
    plain = neurodrift.simulate(algorithm, 16, runs=4, cap=60).rows[0]
    row = neurodrift.simulate(algorithm, 16, runs=4, cap=60, at=range(61)).rows[0]
    assert row.times.tolist() == plain.times.tolist()
    traces = [neurodrift.trace(algorithm, 16, run=run, cap=60) for run in range(4)]
    for snapshot in row.at:
        moves = [[m for m in trace.moves if m.time <= snapshot.t][-1] for trace in traces]
        seen = [move.variables["zeros"] if move.variables else move.loss for move in moves]
        assert (snapshot.variables or {"zeros": snapshot.loss})["zeros"] == pytest.approx(
            np.mean(seen)
        )
        assert snapshot.tail == np.mean(
            [trace.censored or trace.time > snapshot.t for trace in traces]
        )


def test_stored_runs_are_not_taken_for_those_at_other_times(tmp_path, monkeypatch):
    monkeypatch.setattr("neurodrift.output.save", lambda *_: None)  # drawing reports is slow
    for at in (None, 20, 30, 20):
        stored = neurodrift.simulate(Setting(), 16, runs=20, at=at, out=tmp_path)
        assert stored.rows[0].at == neurodrift.simulate(Setting(), 16, runs=20, at=at).rows[0].at
    assert any("20 runs came from the run store" in note for note in stored.notes)


def test_times_may_depend_on_the_size():
    rows = neurodrift.exact(Setting(), "4,8", at="max(r, 5), 0..5:3, r ln r").rows
    assert [[snapshot.t for snapshot in row.at] for row in rows] == [[0, 2, 5], [0, 2, 5, 8, 16]]


def test_the_drift_theorems_tail_stands_beside_the_exact_one():
    (row,) = neurodrift.drift(examples.onemax, 20, "zeros").rows
    assert [tail.bound for tail in row.tails] == pytest.approx([1e-1, 1e-3, 1e-6], rel=0.03)
    assert all(0 < tail.tail < tail.bound for tail in row.tails)
    chain = algorithms.parse_instance(examples.onemax, 20).chain()
    going = np.flatnonzero(~chain.on_target)
    moves = chain.moves.toarray()[np.ix_(going, going)]
    (asked,) = neurodrift.drift(examples.onemax, 20, "zeros", at=300).rows[0].tails
    assert asked.tail == pytest.approx(np.linalg.matrix_power(moves, 300).sum(axis=1).max())
    assert asked.bound == pytest.approx(20 * (1 - row.delta) ** 300)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("exact -r 8 --at 2.5", "whole number"),
        ("exact -r 8 --at=-1", "whole number"),
        ("exact -r 8 --at 1..9", "how many values"),
        ("exact -r 8 --at ''", "ends too early"),
        ("exact -r 8,512 --at 10^6", "would take too long"),
        ("simulate -r 8 --at 101 --cap 100", "Raise --cap"),
        ("drift -r 8 --potential X --samples 10 --at 5", "Drop --samples"),
    ],
)
def test_bad_times_are_refused_with_their_cause(run, line, words):
    answer = run(line)
    assert (answer.status, words in answer.err) == (2, True), answer.err


def test_a_frame_of_times_is_refused_if_none_were_asked_for():
    with pytest.raises(InputError, match="no fixed times"):
        neurodrift.exact(Setting(), 4).to_frame("at")
