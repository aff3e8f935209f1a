"""The same seed gives the same numbers, however the work is split, stopped or resumed."""

import json
import random
import shlex
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from typing import NamedTuple
from unittest import mock

import numpy as np
import pytest

from neurodrift import InputError, Setting, simulate
from neurodrift.impl import runs
from neurodrift.impl.store import Store
from neurodrift.model.runs.runner import STORE_NAME

# A command that takes a few seconds, so that it can be disturbed on its way.
SIZES = "2^40,2^50,2^60"
RUNS = 20_000
ARGUMENTS = f"simulate -r {SIZES} --runs {RUNS} --json"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


class Outcome(NamedTuple):
    times: list[int]
    reused: int  # how many runs came from the store


def stored_run(out, setting=None, r=16, runs=300, **options):
    """Simulate with the run store in the folder `out`, or with none, and draw no report."""
    with mock.patch("neurodrift.output.save"):
        result = simulate(setting or Setting(), r, runs=runs, out=out, **options)
    times = np.concatenate([row.times for row in result.rows]).tolist()
    return Outcome(times, reused=sum(batch.reused for _, batch in result.batches))


def stored_count(out):
    """Return how many runs the folder's store holds, which is 0 while it is missing or busy."""
    try:
        with closing(sqlite3.connect(f"file:{out / STORE_NAME}?mode=rw", uri=True)) as connection:
            return connection.execute("SELECT total(count) FROM runs").fetchone()[0]
    except sqlite3.OperationalError:
        return 0


def start_command(out, **options):
    line = [sys.executable, "-m", "neurodrift", *ARGUMENTS.split(), "--out", out]
    pipe = subprocess.PIPE
    return subprocess.Popen(line, stdout=pipe, stderr=pipe, text=True, **options)


def wait_for_more_runs(out, process):
    before = stored_count(out)
    while stored_count(out) == before and process.poll() is None:
        time.sleep(0.01)


def statistics(result):
    return [(row["mean"], row["sd"], row["median"]) for row in result["rows"]]


@pytest.fixture(scope="module")
def undisturbed():
    """The statistics of the command's runs, without any store."""
    return statistics(simulate(Setting(), SIZES, runs=RUNS).to_dict())


@pytest.fixture
def assert_resumes(run, undisturbed):
    """A function that repeats the command on a folder, in this process, and checks its numbers."""

    def assert_resumes(out):
        answer = run(f"{ARGUMENTS} --out {shlex.quote(str(out))}")
        assert answer.status == 0, answer.err
        assert statistics(answer.json) == undisturbed

    return assert_resumes


def test_workers_do_not_matter_and_seeds_do():
    def times(workers, seed):
        return simulate(Setting(), 64, workers=workers, seed=seed).rows[0].times.tolist()

    assert times(workers=1, seed=0) == times(workers=3, seed=0) != times(workers=1, seed=1)


def test_only_new_runs_and_sizes_are_computed(tmp_path):
    assert stored_run(tmp_path, runs=50).reused == 0
    more = stored_run(tmp_path, r="8,16", runs=80)
    assert more == Outcome(stored_run(out=None, r="8,16", runs=80).times, reused=50)
    fewer = stored_run(tmp_path, runs=30)
    assert fewer == Outcome(stored_run(out=None, runs=30).times, reused=30)


def test_other_experiments_are_never_mixed_in(tmp_path, monkeypatch):
    stored_run(tmp_path)
    for options in ({"seed": 1}, {"setting": Setting(rate="1/2")}, {"cap": 9}, {"start": "1,1"}):
        assert stored_run(tmp_path, **options).reused == 0
    monkeypatch.setattr(runs, "STREAM_VERSION", "another simulator")
    assert stored_run(tmp_path).reused == 0


def test_an_edited_operator_is_another_experiment(tmp_path):
    (tmp_path / "my.py").write_text("from helper import BETA\ndef w(step, r): return step**-BETA\n")
    reused = []
    for beta in (1, 2, 1):
        (tmp_path / "helper.py").write_text(f"BETA = {beta}\n")
        setting = Setting(operator=f"{tmp_path}/my.py:w")
        reused.append(stored_run(tmp_path, setting, runs=9).reused)
    assert reused == [0, 0, 9]


@posix_only
def test_a_command_that_is_killed_at_random_moments_resumes(tmp_path, assert_resumes):
    rng = random.Random(0)
    for _ in range(4):
        process = start_command(tmp_path)
        wait_for_more_runs(tmp_path, process)
        time.sleep(rng.uniform(0, 0.3))
        process.kill()
        process.communicate()
    assert stored_count(tmp_path) > 0
    assert_resumes(tmp_path)


@posix_only
def test_ctrl_c_leaves_no_traceback(tmp_path, assert_resumes):
    def heed_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    process = start_command(tmp_path, preexec_fn=heed_ctrl_c)
    wait_for_more_runs(tmp_path, process)
    process.send_signal(signal.SIGINT)
    _, err = process.communicate()
    assert process.returncode == 130
    assert "Traceback" not in err
    assert "Interrupted" in err
    assert_resumes(tmp_path)


@posix_only
def test_a_full_disk_loses_nothing(tmp_path, assert_resumes):
    import resource

    def limit_files_to_2_mib():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**21, 2**21))

    process = start_command(tmp_path, preexec_fn=limit_files_to_2_mib)
    _, err = process.communicate()
    assert process.returncode == 2
    assert "Traceback" not in err
    assert "stored so far are safe" in err
    assert stored_count(tmp_path) > 0
    assert_resumes(tmp_path)


def test_two_commands_share_a_folder(tmp_path, undisturbed):
    for process in [start_command(tmp_path), start_command(tmp_path)]:
        out, err = process.communicate()
        assert process.returncode == 0, err
        assert statistics(json.loads(out)) == undisturbed
    assert stored_run(tmp_path, r=SIZES, runs=RUNS).reused == 3 * RUNS


def overwrite(content, place, replacement):
    return content[:place] + replacement + content[place + len(replacement) :]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda content: b"not a database" * 99, "damaged"),
        (lambda content: b"x", "damaged"),
        (lambda content: content[: len(content) // 2], "damaged"),
        (lambda content: overwrite(content, -9000, bytes([content[-9000] ^ 1])), "checksum"),
        # SQLite's header has the user's version in bytes 60 to 63, and the application in 68 to 71.
        (lambda content: overwrite(content, 63, b"\x02"), "format 2"),
        (lambda content: overwrite(content, 68, bytes(4)), "another program"),
    ],
)
def test_a_bad_store_is_left_as_it_is(tmp_path, damage, words):
    path = tmp_path / STORE_NAME
    job, _ = simulate(Setting(), 16, runs=1).batches[0]
    Store(path).save(
        job.experiment_digest(), first=0, table=job.run(first=0, count=3000), seconds=1
    )
    damaged = damage(path.read_bytes())
    path.write_bytes(damaged)
    with pytest.raises(InputError, match=words):
        stored_run(tmp_path, runs=3000)
    assert path.read_bytes() == damaged
