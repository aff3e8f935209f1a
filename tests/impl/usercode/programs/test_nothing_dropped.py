"""No exception of a user's operator and no option of a command goes missing in silence.

The fixture `run` runs a command line in an empty folder.
"""

from pathlib import Path

import pytest

from neurodrift import AdaptiveOperator, InputError, Operator, Setting, conform, simulate


def spiked_weight(step, r):
    return 1 / step + 4.0 * (step == r // 7)


# Each of the next three raises in its third line, and only on a call that no early check makes.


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
        (Operator(spiked_weight, late_sample), late_sample),
        (AdaptiveOperator(lambda r: 0.0, lambda count, u, r: 1.0, late_update), late_update),
    ],
    ids=["weight", "sample", "update"],
)
def test_a_late_exception_is_shown_with_its_line(operator, culprit):
    line = culprit.__code__.co_firstlineno + 2
    message = f"ValueError: no such step, in line {line} of test_nothing_dropped.py"
    with pytest.raises(InputError, match=message):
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
    assert answer.status == 0
    assert len(answer.json["rows"]) == 1
    assert words in answer.err


def test_an_option_that_may_be_repeated_gets_no_note(run):
    assert run("exact -r 8 --operator local --operator uniform").err == ""


def test_a_parameter_with_two_values_is_refused(run):
    Path("my.py").write_text("def w(step, r, beta=1): return step**-beta")
    assert "gives beta two values" in run("exact -r 8 --operator my.py:w:beta=1,beta=2").err


@pytest.mark.parametrize(
    ("command", "idle_option"),
    [
        ("drift -r 8 --potential X", "--seed 3"),
        ("drift -r 8 --potential X", "--workers 2"),
        ("fitness -r 8 --genes 1,1", "--rate 1/4"),
    ],
)
def test_an_option_without_effect_gets_a_note(run, command, idle_option):
    assert "no effect" not in run(command).err
    assert "no effect" in run(f"{command} {idle_option}").err


def test_a_cap_on_runs_that_were_not_needed_gets_a_note():
    times_by_size = {8: simulate(Setting(), 8).rows[0].times}

    def notes(cap):
        return " ".join(conform(times_by_size, Setting(), cap=cap).notes)

    assert "`cap` had no effect" not in notes(cap=None)
    assert "`cap` had no effect" in notes(cap=99)
