import os
import re
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import examples
import psutil
import pytest
from distributed import Client

from neurodrift import InputError, Operator, Process, Setting, simulate

MANUAL = (Path(__file__).parents[2] / "docs" / "long-runs.md").read_text("utf-8")
SCHEDULER, WORKER = re.findall(r"^(dask .*--host 127.0.0.1 .*) &$", MANUAL, re.MULTILINE)


@contextmanager
def started(place, workers, *options):
    """The manual's recipe, on a free port: its address, a client, and its processes."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = str(free.getsockname()[1])
    lines = [SCHEDULER, *[" ".join([WORKER, *options])] * workers]
    processes = [
        psutil.Popen(
            [sys.executable, "-m", *line.replace("8786", port).split()],
            cwd=place,
            stderr=subprocess.DEVNULL,
        )
        for line in lines
    ]
    try:
        with Client(f"tcp://127.0.0.1:{port}", timeout=60, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=60)
            yield client.scheduler.address, client, processes
    finally:
        for process in with_children(processes):
            process.kill()
        for process in processes:
            process.wait()


def with_children(processes):
    alive = [process for process in processes if process.poll() is None]
    return [*alive, *(child for process in alive for child in process.children(recursive=True))]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with started(tmp_path_factory.mktemp("cluster"), 1) as parts:
        yield parts


@pytest.fixture
def mortal_cluster(tmp_path, monkeypatch):
    """Two workers that nothing restarts. Runs are given up once both have died on them."""
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "1")
    with started(tmp_path, 2, "--no-nanny", "--nthreads", "1") as parts:
        yield parts


def wait_until(condition, seconds=120):
    end = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.1)


def times(*arguments, **options):
    return [row.times.tolist() for row in simulate(*arguments, **options).rows]


def flat(step, r):
    return 1.0


def test_the_same_numbers_with_operators_that_the_workers_do_not_have(cluster, tmp_path):
    (tmp_path / "helper.py").write_text("def power(x): return x**-0.5\n")
    (tmp_path / "my.py").write_text(
        "from helper import power\ndef root(step, r): return power(step)\n"
    )
    sampler = Operator(flat, lambda rng, r: rng.integers(1, r + 1))
    operators = ["harmonic", "self-adjusting", f"{tmp_path}/my.py:root", sampler]
    remote = times(Setting(), "16,64", operator=operators, cluster=cluster[0])
    assert remote == times(Setting(), "16,64", operator=operators)
    faulty = Operator(flat, lambda rng, r: int(rng.random() > 1e-4))
    with pytest.raises(InputError, match="sample returned 0"):
        simulate(Setting(operator=faulty), 64, cluster=cluster[0])


def test_the_same_numbers_for_mutations_and_processes(cluster, tmp_path):
    (tmp_path / "helper.py").write_text("def gain(draw, n): return draw.chance(1 / n)\n")
    (tmp_path / "my.py").write_text(
        "import helper, neurodrift\n"
        "def step(k, draw, n, by=1): return k + by * helper.gain(draw, n)\n"
        "count = neurodrift.Process(lambda draw, n: 0, step, lambda k, n: k >= n)\n"
    )
    mutated = Setting(operator=examples.one_gene)
    for algorithm in (f"{tmp_path}/my.py:count:by=2", examples.strict, mutated):
        assert times(algorithm, "16,24", cluster=cluster[0]) == times(algorithm, "16,24")
    late = Process(lambda draw, n: 0, lambda k, draw, n: k + 1 + 0 // (k - 500), lambda k, n: k < 0)
    with pytest.raises(InputError, match="from the state 500"):
        simulate(late, 8, cluster=cluster[0])


def test_a_worker_dies_in_mid_run(mortal_cluster, tmp_path):
    address, client, (_, *workers) = mortal_cluster
    with ThreadPoolExecutor() as pool:
        remote = pool.submit(
            times, Setting(), 2**60, runs=100_000, cluster=address, out=tmp_path / "out"
        )
        finished = {0}
        while min(finished) < 4 and not remote.done():
            time.sleep(0.05)
            finished = set(
                client.run(lambda dask_worker: dask_worker.state.executed_count).values()
            )
        assert not remote.done()
        workers[0].kill()
        assert remote.result(timeout=300) == times(Setting(), 2**60, runs=100_000)


def test_the_recipe_listens_only_on_the_address_that_it_names(cluster):
    sockets = [each for process in with_children(cluster[2]) for each in process.net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def test_threads_of_a_worker_share_an_interpreted_weight(cluster):
    def weight(step, r):
        return {"weight": 1 / step}["weight"]  # a dictionary is not compiled

    sizes, setting = "2^23..2^30", Setting(operator=weight)
    assert times(setting, sizes, runs=8, cluster=cluster[0]) == times(setting, sizes, runs=8)


def test_ctrl_c_frees_the_workers(cluster):
    address, client, _ = cluster

    def busy_threads():
        return sum(client.run(lambda dask_worker: len(dask_worker.active_threads)).values())

    endless = f"simulate -r 2^60 --operator local --cap 2^60 --cluster {address}"
    command = subprocess.Popen(
        [sys.executable, "-m", "neurodrift", *endless.split()],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        wait_until(lambda: busy_threads() == 2)
        command.send_signal(signal.SIGINT)
        assert command.wait(60) == 130
    finally:
        command.kill()
    wait_until(lambda: busy_threads() == 0)


def test_another_python_is_named(cluster, monkeypatch):
    monkeypatch.setattr("neurodrift.model.runs.cluster._PYTHON", "3.9")
    with pytest.raises(InputError, match=r"A worker runs Python 3.1\d, and this command .* 3.9"):
        simulate(Setting(operator=flat), 8, cluster=cluster[0])


def test_workers_that_keep_dying_get_a_message(mortal_cluster):
    here = os.getpid()

    def deadly(rng, r):
        return 1 if os.getpid() == here else os._exit(1)

    with pytest.raises(InputError, match="2 workers died on the same runs"):
        simulate(Setting(operator=Operator(flat, deadly)), 8, runs=1, cluster=mortal_cluster[0])


def test_no_scheduler_is_bad_input():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="No Dask scheduler"):
            simulate(Setting(), 8, cluster=f"127.0.0.1:{unused.getsockname()[1]}")


def test_without_a_cluster_no_socket_is_made():
    code = """
import sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and print(event))
import neurodrift
print(neurodrift.simulate(neurodrift.Setting(), 64, workers=2).rows[0].runs)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["300"]
