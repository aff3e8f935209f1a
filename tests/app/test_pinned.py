"""Seeded numbers as the first release gave them.

Stored runs are filed under the version of the random stream. A change that moves any number here
needs a new version, or a store would mix the runs of two simulators.
"""

import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import examples
import numpy as np
import pytest

import neurodrift
from neurodrift import AdaptiveOperator, Operator, Setting
from neurodrift.model import algorithms

PINNED = json.loads(Path(__file__).with_name("pinned.json").read_text())
STORED = Path(__file__).with_name("format-1") / "used-store"
WEIGHT = Operator(lambda step, r: step**-0.5, name="weight")
SAMPLER = Operator(lambda step, r: 1.0, lambda rng, r: rng.integers(1, r + 1), name="sampler")
WITH_STATE = AdaptiveOperator(
    lambda r: r / 4,
    lambda size, u, r: 1 + u * size,
    lambda size, outcome, r: min(max(size * (3.0 if outcome >= 0 else 0.7), 2.0), r / 2),
    name="state",
)
CASES = {
    "default": ({}, 64),
    "largest": ({}, 2**60),
    "odd": ({"problem": "fraction:1/3"}, 1001),
    "na": ({"algorithm": "na", "problem": "half"}, 2**20),
    "arcs": ({"problem": "arcs:0-60,120-180,240-330"}, 100),
    "fixed bias": ({"bias": "1/2"}, 2**20),
    "free bias": ({"bias": "free", "tolerance": "2/r"}, 2**10),
    "fixed angle": ({"angle": "optimal"}, 256),
    "rate": ({"rate": "3/4"}, 64),
    "neurons": ({"problem": "two-quarters", "neurons": 2, "tolerance": "4/r"}, 120),
    "sphere": ({"problem": "half", "dimension": 3, "tolerance": "2/r"}, 32),
    "cloud": ({"problem": "half", "dimension": 3, "neurons": 2, "tolerance": "1/5"}, 32),
    "online": ({"evaluation": "online", "batch": 2}, 64),
    "rounds": ({"evaluation": "rounds", "errors": 2}, 400),
    "local": ({"operator": "local"}, 32),
    "uniform": ({"operator": "uniform"}, 64),
    "power law": ({"operator": "power-law:1.5"}, 256),
    "self-adjusting": ({"operator": "self-adjusting"}, 2**30),
    "weight": ({"operator": WEIGHT}, 64),
    "sampler": ({"operator": SAMPLER}, 64),
    "state": ({"operator": WITH_STATE}, 64),
}


def times(name):
    options, r = CASES[name]
    (row,) = neurodrift.simulate(Setting(**options), r, runs=6, cap=20_000, seed=7).rows
    return row.times.tolist()


def others():
    started = neurodrift.simulate(Setting(), 64, runs=6, start="40,2").rows[0]
    moves = neurodrift.trace(Setting(), 16, run=2).moves
    (sampled,) = neurodrift.drift(Setting(), 16, "2X + Y", samples=200).rows
    checked = neurodrift.check_operator("self-adjusting", r=16).rows[0]
    return {
        "start": started.times.tolist(),
        "trace": [[move.time, *move.genes[0].values()] for move in moves],
        "drift": [round(estimate.drift, 9) for estimate in sampled.estimates],
        "operator check": [checked.runs, round(checked.mean, 9)],
    }


@pytest.mark.parametrize("name", CASES)
def test_seeded_runtimes_are_those_of_the_first_release(name):
    assert times(name) == PINNED["times"][name]


def test_the_other_commands_give_the_first_releases_numbers():
    assert others() == PINNED["others"]


@pytest.fixture
def released_store(tmp_path):
    """The first release's runs of every built-in case above, and of `my.py:root`."""
    with closing(sqlite3.connect(tmp_path / "runs.sqlite")) as connection:
        connection.executescript((STORED / "runs.sql").read_text())
    return tmp_path


def test_the_released_runs_of_built_in_operators_are_used(released_store, monkeypatch):
    monkeypatch.setattr("neurodrift.output.save", lambda *_: None)  # drawing reports is slow
    for name, (options, r) in CASES.items():
        if isinstance(options.get("operator", ""), str):
            setting = Setting(**options)
            result = neurodrift.simulate(setting, r, runs=6, cap=20_000, seed=7, out=released_store)
            assert result.rows[0].times.tolist() == PINNED["times"][name]
            assert any("6 runs came from the run store" in note for note in result.notes), name
    started = neurodrift.simulate(Setting(), 64, runs=8, start="40,2", out=released_store)
    assert "6 runs came from the run store" in started.notes[0]


def test_runs_of_users_code_from_0_2_are_used_only_where_it_compiled_that_right(
    tmp_path, monkeypatch
):
    def sound(k, draw, n):
        return k + draw.chance(1 / n)

    def unsound(k, draw, n):
        return k + draw.chance(1 / min(n, int(1.1**n)))

    def unsound_result(k, draw, n):
        chances = np.array([1 / (n + i) for i in range(2)])  # its guard is on the result
        return k + draw.chance(chances[0])

    def notes(step, runs):
        process = neurodrift.Process(lambda draw, n: 0, step, lambda k, n: k == n)
        return " ".join(neurodrift.simulate(process, 9, runs=runs, out=tmp_path).notes)

    monkeypatch.setattr("neurodrift.output.save", lambda *_: None)  # drawing reports is slow
    with monkeypatch.context() as as_released:
        as_released.setattr("neurodrift.impl.usercode.migration.KEY_PREFIX", "")
        notes(sound, 30)
        notes(unsound, 30)
        notes(unsound_result, 30)
    assert "30 runs came from the run store" in notes(sound, 40)
    assert "40 runs came from the run store" in notes(sound, 40)
    assert "release 0.2.0, which may have compiled its code wrongly" in notes(unsound, 40)
    assert "may have compiled its code wrongly" in notes(unsound_result, 40)
    assert notes(unsound, 40).startswith("40 runs came from the run store")


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="the digest is one of bytecode")
def test_the_digest_of_users_code_is_that_of_0_2():
    job = algorithms.parse_instance(examples.onemax, 16).job(seed=0, cap=100)
    assert job.experiment_digest().startswith("dde33c8a")


def test_the_released_runs_of_users_code_are_kept_and_computed_again(released_store):
    def stored():
        with closing(sqlite3.connect(released_store / "runs.sqlite")) as connection:
            return set(connection.execute("SELECT * FROM runs"))

    before, setting = stored(), Setting(operator=f"{STORED / 'my.py'}:root")
    first, second = (neurodrift.simulate(setting, 16, runs=6, out=released_store) for _ in "12")
    assert not any("run store" in note for note in first.notes)
    assert sum("6 runs came from the run store" in note for note in second.notes) == 1
    assert before < stored()
