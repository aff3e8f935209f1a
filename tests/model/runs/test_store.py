"""The same seed gives the same numbers, however the work is split, stopped or resumed."""

import json
import random
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import numpy as np
import pytest

from neurodrift import InputError, Setting, simulate
from neurodrift.checks.growth.question import GrowthQuestion
from neurodrift.checks.simulate import simulate as simulate_with
from neurodrift.impl import runs
from neurodrift.model import sweeps
from neurodrift.model.runs.runner import STORE_NAME, Runner

SIZES, RUNS = "2^40,2^50,2^60", 20_000
COMMAND = [
    sys.executable,
    "-m",
    "neurodrift",
    "simulate",
    "-r",
    SIZES,
    "--runs",
    str(RUNS),
    "--json",
]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def stored_run(out, setting=None, r=16, seed=0, runs=300, cap=None, start=None):
    """(times, how many were reused), without drawing a report."""
    with Runner(seed, out=out) as own:
        result = simulate_with(
            own, sweeps.groups(setting or Setting(), r), runs, cap, start, GrowthQuestion()
        )
    times = np.concatenate([row.times for row in result.rows]).tolist()
    return times, sum(done.reused for _, done in result.batches)


def stored_count(out):
    try:
        with closing(sqlite3.connect(f"file:{out / STORE_NAME}?mode=rw", uri=True)) as connection:
            return connection.execute("SELECT total(count) FROM runs").fetchone()[0]
    except sqlite3.OperationalError:
        return 0


def start(out, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, "--out", out], **pipes, **options)


def wait_for_more_runs(out, process):
    before = stored_count(out)
    while stored_count(out) == before and process.poll() is None:
        time.sleep(0.01)


def figures(rows):
    return [(row["mean"], row["sd"], row["median"]) for row in rows]


@pytest.fixture(scope="module")
def undisturbed():
    return figures(simulate(Setting(), SIZES, runs=RUNS).to_dict()["rows"])


def assert_ends_undisturbed(process, undisturbed):
    out, err = process.communicate()
    assert process.returncode == 0, err
    assert figures(json.loads(out)["rows"]) == undisturbed


def test_workers_do_not_matter_and_seeds_do():
    one, three, other = (
        simulate(Setting(), 64, workers=n, seed=s).rows[0].times.tolist()
        for n, s in ((1, 0), (3, 0), (1, 1))
    )
    assert one == three != other


def test_only_new_runs_and_sizes_are_computed(tmp_path):
    assert stored_run(tmp_path, runs=50)[1] == 0
    assert stored_run(tmp_path, r="8,16", runs=80) == (stored_run(None, r="8,16", runs=80)[0], 50)
    assert stored_run(tmp_path, runs=30) == (stored_run(None, runs=30)[0], 30)


def test_other_experiments_are_never_mixed_in(tmp_path, monkeypatch):
    stored_run(tmp_path)
    for options in ({"seed": 1}, {"setting": Setting(rate="1/2")}, {"cap": 9}, {"start": "1,1"}):
        assert stored_run(tmp_path, **options)[1] == 0
    monkeypatch.setattr(runs, "STREAM_VERSION", "another simulator")
    assert stored_run(tmp_path)[1] == 0


def test_an_edited_operator_is_another_experiment(tmp_path):
    (tmp_path / "my.py").write_text("from helper import BETA\ndef w(step, r): return step**-BETA\n")
    reused = []
    for beta in (1, 2, 1):
        (tmp_path / "helper.py").write_text(f"BETA = {beta}\n")
        reused.append(stored_run(tmp_path, Setting(operator=f"{tmp_path}/my.py:w"), runs=9)[1])
    assert reused == [0, 0, 9]


@posix_only
def test_killed_at_random_moments_and_resumed(tmp_path, undisturbed):
    rng = random.Random(0)
    for _ in range(4):
        process = start(tmp_path)
        wait_for_more_runs(tmp_path, process)
        time.sleep(rng.uniform(0, 0.3))
        process.kill()
        process.communicate()
    assert stored_count(tmp_path) > 0
    assert_ends_undisturbed(start(tmp_path), undisturbed)


@posix_only
def test_ctrl_c_leaves_no_traceback(tmp_path, undisturbed):
    process = start(tmp_path, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_for_more_runs(tmp_path, process)
    process.send_signal(signal.SIGINT)
    _, err = process.communicate()
    assert (process.returncode, "Traceback" in err, "Interrupted" in err) == (130, False, True)
    assert_ends_undisturbed(start(tmp_path), undisturbed)


@posix_only
def test_a_full_disk_loses_nothing(tmp_path, undisturbed):
    import resource

    process = start(
        tmp_path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2**21,) * 2)
    )
    _, err = process.communicate()
    assert (process.returncode, "Traceback" in err) == (2, False)
    assert "stored so far are safe" in err
    assert stored_count(tmp_path) > 0
    assert_ends_undisturbed(start(tmp_path), undisturbed)


def test_two_commands_share_a_folder(tmp_path, undisturbed):
    for process in [start(tmp_path), start(tmp_path)]:
        assert_ends_undisturbed(process, undisturbed)
    assert stored_run(tmp_path, r=SIZES, runs=RUNS)[1] == 3 * RUNS


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda data: b"not a database" * 99, "damaged"),
        (lambda data: b"x", "damaged"),
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:-9000] + bytes([data[-9000] ^ 1]) + data[-8999:], "checksum"),
        (lambda data: data[:63] + b"\x02" + data[64:], "format 2"),
        (lambda data: data[:68] + bytes(4) + data[72:], "another program"),
    ],
)
def test_a_bad_store_is_left_as_it_is(tmp_path, damage, words):
    with Runner(workers=1, out=tmp_path) as own:
        job = simulate(Setting(), 16, runs=1).batches[0][0]
        own.open()
        own._store.save(job.experiment(), 0, job.run(0, 3000), seconds=1)
    path = tmp_path / STORE_NAME
    path.write_bytes(damaged := damage(path.read_bytes()))
    with pytest.raises(InputError, match=words):
        stored_run(tmp_path, runs=3000)
    assert path.read_bytes() == damaged
