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
from typing import NamedTuple

import pytest

import neurodrift
from neurodrift import output
from neurodrift.checks.claims import workers
from neurodrift.impl.errors import StorageError
from neurodrift.model import progress
from neurodrift.model.runs.pool import Pool, next_index
from neurodrift.model.runs.runner import Runner

# Pieces of files of claims. Each file begins with HEAD.
HEAD = """
import os, sys, threading, time
from fractions import Fraction
from neurodrift import Finding, Setting, claim
print("loading")
"""
ORDINARY = """
import sympy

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
    """A function that writes `mine.py`, and returns its claims by id. Even one gets a worker."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(workers, "CLAIMS_PER_WORKER", 1)

    def write(text):
        Path("mine.py").write_text(HEAD + text)
        all_claims = neurodrift.claims(claims="mine.py").claims
        return {claim.id: claim for claim in all_claims if claim.origin.name == "mine.py"}

    return write


class Effects(NamedTuple):
    """All that checking some claims gives and does, apart from the time that it takes."""

    findings: list
    printed: str
    tasks: dict  # by description: the total that was announced, and the steps that were reported
    stored_runs: list


def without_seconds(finding):
    return re.sub(r"'seconds': [^,}]+", "", str(finding.to_dict()))


def stored_runs(folder):
    with closing(sqlite3.connect(folder / "runs.sqlite")) as connection:
        return connection.execute("SELECT experiment, SUM(count) FROM runs GROUP BY 1").fetchall()


def effects_of_checking(claims, worker_count, capsys):
    tasks = {}

    @contextmanager
    def listener(description, total):
        advances = []
        yield advances.append
        tasks[description] = total, sum(advances)

    folder = Path(f"out{worker_count}")
    capsys.readouterr()
    token = progress.listener.set(listener)
    with (
        Runner(seed=5, workers=worker_count, out=folder) as runner,
        workers.Workers(runner, "quick") as pool,
    ):
        findings = [result.finding for result in pool.check(claims)]
    progress.listener.reset(token)
    assert findings[0].evidence["half"] == Fraction(1, 2)
    return Effects(
        findings=[(without_seconds(finding), finding.queries) for finding in findings],
        printed=capsys.readouterr().out,
        tasks=tasks,
        stored_runs=stored_runs(folder),
    )


def test_workers_find_print_report_and_store_what_one_process_does(claims_file, capsys):
    claims = list(claims_file(ORDINARY).values())
    in_one_process = effects_of_checking(claims, 1, capsys)
    in_workers = effects_of_checking(claims, 2, capsys)
    assert in_workers == in_one_process
    assert in_workers.printed == "noise\n"
    assert in_workers.tasks["Claims"] == (6, 6)


def test_a_death_costs_one_claim_and_a_storage_error_all(claims_file):
    claims = claims_file(MORTAL)
    with Runner(workers=2) as runner, workers.Workers(runner, "quick") as pool:
        dead, *survivors = (result.finding for result in pool.check(list(claims.values())[:3]))
        assert dead.verdict == "error"
        assert "status 7" in dead.summary
        process_ids = {int(finding.summary) for finding in survivors}
        assert os.getpid() not in process_ids
        (again,) = pool.check([claims["first"]])
        assert int(again.finding.summary) in process_ids
        with pytest.raises(StorageError, match="full"):
            pool.check([claims["full"]])
    for process_id in process_ids:
        with pytest.raises(ProcessLookupError):
            os.kill(process_id, 0)  # which only asks whether it exists


def test_a_file_that_imports_from_a_notebook_is_checked_there(claims_file, monkeypatch):
    monkeypatch.setattr(sys.modules["__main__"], "cell", 1, raising=False)
    claims = claims_file("from __main__ import cell" + MORTAL)
    with Runner(workers=2) as runner, workers.Workers(runner, "quick") as pool:
        results = pool.check([claims["first"], claims["last"]])
    assert [int(result.finding.summary) for result in results] == [os.getpid()] * 2


def test_workers_draw_what_one_process_does(claims_file, monkeypatch):
    monkeypatch.setattr(output, "_FIGURES_PER_WORKER", 1)
    claims_file(DRAWN)
    result = neurodrift.verify("drawn-*", claims="mine.py", profile="quick", workers=1).to_dict()
    files = output.render_report(result, 2)
    assert sum(name.endswith(".pdf") for name in files) > 1
    assert files == output.render_report(result, 1)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_a_script_without_a_main_guard(tmp_path, ending):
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
        process.send_signal(ending)
        _, rest = process.communicate(timeout=60)  # a worker would keep the pipe open
    assert (b"KeyboardInterrupt" in rest) == (ending == signal.SIGINT)


def test_a_pool_gives_every_value_its_index():
    with Pool(size=3, cores=3) as pool:
        assert dict(pool.map(abs, range(0, -20, -1))) == {index: index for index in range(20)}
        assert list(pool.map(abs, [])) == []


def test_workers_start_far_apart_and_keep_to_neighbours():
    waiting = set(range(11))
    taken_by_worker = [[], [], []]
    for _ in range(3):
        for taken in taken_by_worker:
            index = next_index(waiting, last=taken[-1] if taken else -1, count=11)
            waiting.remove(index)
            taken.append(index)
    assert taken_by_worker == [[0, 1, 2], [10, 9, 8], [5, 6, 7]]
