"""No part of a law, no option and no exception goes missing in silence."""

from pathlib import Path

import pytest

from neurodrift import AdaptiveOperator, InputError, Operator, Setting, conform, simulate


def spiked(step, r):
    return 1 / step + 4.0 * (step == r // 7)


def late_weight(step, r):
    if step % 1000 == 777 and step > 2**20:
        raise ValueError("no such step")
    return 1 / step


def late_sample(rng, r):
    if rng.random() < 1e-5:
        raise ValueError("no such step")
    return 1


def late_update(count, outcome, r):
    if count > 5000:
        raise ValueError("no such step")
    return count + 1


@pytest.mark.parametrize(
    ("operator", "culprit"),
    [
        (late_weight, late_weight),
        (Operator(spiked, late_sample), late_sample),
        (AdaptiveOperator(lambda r: 0.0, lambda count, u, r: 1.0, late_update), late_update),
    ],
    ids=["weight", "sample", "update"],
)
def test_a_late_exception_is_shown_with_its_line(operator, culprit):
    line = culprit.__code__.co_firstlineno + 2
    with pytest.raises(InputError, match=f"ValueError: no such step, in line {line} of test_noth"):
        simulate(Setting(operator=operator), 2**30, runs=10_000)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--rate 1/4 --rate 1/2", "last counts: 1/2. To compare values, give simulate or exact "),
        ("--rate 1/4 --rate 1/2", "--sweep rate=A,B"),
        ("-n 4", "-r 16,32"),
        ("--seed 1 --seed 2", "--seed was given 2 times"),
    ],
)
def test_a_repeated_option_gets_a_note(run, options, words):
    answer = run(f"simulate -r 8 --runs 2 {options} --json")
    assert (answer.status, len(answer.json["rows"])) == (0, 1)
    assert words in answer.err


def test_an_option_that_may_be_repeated_gets_none(run):
    assert run("exact -r 8 --operator local --operator uniform").err == ""


def test_a_parameter_with_two_values_is_refused(run):
    Path("my.py").write_text("def w(step, r, beta=1): return step**-beta")
    assert "gives beta two values" in run("exact -r 8 --operator my.py:w:beta=1,beta=2").err


@pytest.mark.parametrize(
    ("command", "idle"),
    [
        ("drift -r 8 --potential X", "--seed 3"),
        ("drift -r 8 --potential X", "--workers 2"),
        ("fitness -r 8 --genes 1,1", "--rate 1/4"),
    ],
)
def test_an_option_without_effect_gets_a_note(run, command, idle):
    assert "no effect" not in run(command).err
    assert "no effect" in run(f"{command} {idle}").err


def test_a_cap_on_runs_that_were_not_needed_gets_a_note():
    data = {8: simulate(Setting(), 8).rows[0].times}
    notes = [" ".join(conform(data, Setting(), cap=cap).notes) for cap in (None, 99)]
    assert ["`cap` had no effect" in text for text in notes] == [False, True]
