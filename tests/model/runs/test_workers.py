"""Claims in worker processes give what they give in this one, and nothing outlives the command."""

import os
import re
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from fractions import Fraction
from pathlib import Path

import pytest

import neurodrift
from neurodrift import output
from neurodrift.checks.claims import workers
from neurodrift.impl.errors import StorageError
from neurodrift.model import progress
from neurodrift.model.runs.pool import Pool, next_index
from neurodrift.model.runs.runner import Runner

HEAD = """
import os, sys, threading, time
from fractions import Fraction
import sympy
from neurodrift import Finding, Setting, claim
print("loading")
"""
ORDINARY = """
@claim("exact")
def exact(effort):
    print("noise")
    return Finding("verified", "", {"half": Fraction(1, 2)}, queries=(("a.smt2", "(check-sat)"),))

@claim("runs")
def runs(effort):
    return effort.simulate(Setting(), "2^8..2^24:4", bound="log^2 r")

@claim("raises")
def raises(effort):
    return 1 / 0

@claim("exits")
def exits(effort):
    sys.exit(3)

class Own:
    def __str__(self):
        return "own"

@claim("unpicklable")
def unpicklable(effort):
    return Finding("verified", "", {"own": Own()}, queries=(("b.smt2", ""),))

@claim("changed-by-pickle")
def changed(effort):
    return Finding("verified", "", {"sum": sympy.Add(1, 1, evaluate=False)})
"""
MORTAL = """
@claim("dies")
def dies(effort):
    os._exit(7)

@claim("first")
def first(effort):
    return Finding("verified", str(os.getpid()))

@claim("last")
def last(effort):
    return Finding("verified", str(os.getpid()))

@claim("full")
def full(effort):
    from neurodrift.impl.errors import StorageError
    raise StorageError("The disk is full.")
"""
DRAWN = """
low = claim("drawn-low")(lambda effort: effort.simulate(Setting(), "2^4..2^8", bound="log r"))
high = claim("drawn-high")(lambda effort: effort.simulate(Setting(), "2^4..2^8", bound="r"))
"""
ENDLESS = """
def endless(effort):
    os.write(2, b"busy\\n")
    while True:
        time.sleep(0.01)

for index in range(16):
    globals()[f"claim_{index}"] = claim(f"endless-{index}")(endless)
"""


@pytest.fixture
def claims_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(workers, "CLAIMS_PER_WORKER", 1)

    def write(text):
        Path("mine.py").write_text(HEAD + text)
        found = neurodrift.claims(claims="mine.py").claims
        return {claim.id: claim for claim in found if claim.origin.name == "mine.py"}

    return write


def untimed(finding):
    return re.sub(r"'seconds': [^,}]+", "", str(finding.to_dict()))


def stored(folder):
    with closing(sqlite3.connect(f"{folder}/runs.sqlite")) as connection:
        return connection.execute("SELECT experiment, SUM(count) FROM runs GROUP BY 1").fetchall()


def test_workers_find_print_report_and_store_what_one_process_does(claims_file, capsys):
    claims, seen = list(claims_file(ORDINARY).values()), {}
    for count in (1, 2):
        capsys.readouterr()
        steps = {}

        @contextmanager
        def listener(description, total, steps=steps):
            advances = []
            yield advances.append
            steps[description] = total, sum(advances)

        token = progress.listener.set(listener)
        with (
            Runner(5, count, out=Path(f"out{count}")) as runner,
            workers.Workers(runner, "quick") as pool,
        ):
            findings = [result.finding for result in pool.check(claims)]
        progress.listener.reset(token)
        assert findings[0].evidence["half"] == Fraction(1, 2)
        data = [(untimed(finding), finding.queries) for finding in findings]
        seen[count] = data, capsys.readouterr().out, steps, stored(f"out{count}")
    assert seen[2] == seen[1]
    assert (seen[2][1], seen[2][2]["Claims"]) == ("noise\n", (6, 6))


def test_a_death_costs_one_claim_and_a_storage_error_all(claims_file):
    claims = claims_file(MORTAL)
    with Runner(workers=2) as runner, workers.Workers(runner, "quick") as pool:
        dead, *others = (each.finding for each in pool.check(list(claims.values())[:3]))
        assert (dead.verdict, "status 7" in dead.summary) == ("error", True)
        ids = {int(finding.summary) for finding in others}
        assert os.getpid() not in ids
        assert int(pool.check([claims["first"]])[0].finding.summary) in ids
        with pytest.raises(StorageError, match="full"):
            pool.check([claims["full"]])
    for id in ids:
        with pytest.raises(ProcessLookupError):
            os.kill(id, 0)


def test_a_file_that_imports_from_a_notebook_is_checked_there(claims_file, monkeypatch):
    monkeypatch.setattr(sys.modules["__main__"], "cell", 1, raising=False)
    claims = claims_file("from __main__ import cell" + MORTAL)
    with Runner(workers=2) as runner, workers.Workers(runner, "quick") as pool:
        results = pool.check([claims["first"], claims["last"]])
    assert [int(each.finding.summary) for each in results] == [os.getpid()] * 2


def test_workers_draw_what_one_process_does(claims_file, monkeypatch):
    monkeypatch.setattr(output, "_FIGURES_PER_WORKER", 1)
    claims_file(DRAWN)
    data = neurodrift.verify("drawn-*", claims="mine.py", profile="quick", workers=1).to_dict()
    files = output.rendered(data, 2)
    assert sum(name.endswith(".pdf") for name in files) > 1
    assert files == output.rendered(data, 1)


@pytest.mark.parametrize("end", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_a_script_without_a_main_guard(tmp_path, end):
    (tmp_path / "mine.py").write_text(HEAD + ENDLESS)
    (tmp_path / "script.py").write_text(
        "import neurodrift\nneurodrift.verify('endless-*', claims='mine.py', workers=2)"
    )
    with subprocess.Popen(
        [sys.executable, "script.py"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert [process.stderr.readline() for _ in range(2)] == [b"busy\n"] * 2
        process.send_signal(end)
        _, rest = process.communicate(timeout=60)  # a worker would keep the pipe open
    assert (b"KeyboardInterrupt" in rest) == (end == signal.SIGINT)


def test_a_pool_gives_every_value_its_index():
    with Pool(3, 3) as pool:
        assert dict(pool.map(abs, range(0, -20, -1))) == {index: index for index in range(20)}
        assert list(pool.map(abs, [])) == []


def test_workers_start_far_apart_and_keep_to_neighbours():
    waiting, last, taken = set(range(11)), [-1] * 3, [[], [], []]
    for turn in range(9):
        last[turn % 3] = index = next_index(waiting, last[turn % 3], 11)
        waiting.remove(index)
        taken[turn % 3].append(index)
    assert taken == [[0, 1, 2], [10, 9, 8], [5, 6, 7]]
