"""A program that is wrong gets one message, and one that only numba dislikes still runs."""

import operator
import random
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

from neurodrift import InputError, Process, exact, simulate

TEMPLATE = """import math, random
import numpy as np
import neurodrift
from random import randint
GENERATOR, MEMORY = np.random.default_rng(), []
def step(k, draw, n):
    {}
p = neurodrift.Process(lambda draw, n: {}, step, lambda k, n: {})
"""


def write(step, start="0", done="k == n"):
    Path("my.py").write_text(TEMPLATE.format(step.replace("\n", "\n    "), start, done))


def refusal(run, command):
    answer = run(f"{command} --process my.py:p --out out")
    assert (answer.status, answer.out, answer.err.count("\n")) == (2, "", 1)
    assert not Path("out/results.json").exists()
    return answer.err


@pytest.mark.parametrize("command", ["simulate -n 5000 --runs 2", "exact -n 5000"])
@pytest.mark.parametrize(
    ("program", "words"),
    [
        (["return k + (random.random() < 0.5)"], "random.random in line 7 of my.py"),
        (["return k + randint(0, 1)"], "randint in line 7"),
        (["return k + (k > 999 and np.random.randint(2))"], "np.random.randint in line 7"),
        (["return k + GENERATOR.integers(2)"], "GENERATOR in line 7"),
        (["return k + __import__('random').randint(0, 9)"], "two results"),
        (["return k + 1 + (__import__('random').random() > 1)"], "uses a global generator"),
        (["MEMORY.append(k)\nreturn len(MEMORY)"], "keep all memory in the state"),
        (["global n0\nn0 = k\nreturn k + 1"], "sets the global n0 in line 8"),
        (["MEMORY[:] += [k] * (k == 4000)\nreturn k + 1"], "outside its state"),
        (["return k + 1 + (math.log(4000 - k) > 99)"], "from the state 4000"),
        (["return k + 1 + (math.sqrt(4000 - k) > 99)"], "from the state 4001"),
        (["import absent\nreturn k"], "Import at the top"),
        (
            ["return k + (draw.normal() > 0)"],
            "there is no draw.normal. The draws are",
        ),
        (["return k + draw.chance(1.5)"], "line 7 of my.py: draw.chance(1.5) needs a probability"),
        (["return k + draw.chance(1 - k / 999.5) + (k == 999)"], "from the state 1000"),
        (["return k + draw.chance(math.nan)"], "draw.chance(nan)"),
        (["return k + draw.below(n / 2)"], "draw.below(2500.0) needs an integer"),
        (["return k + draw.choice([1, -1])"], "none of them negative"),
        (
            ["return k + 1 + 0 // (k - 3000)"],
            "state 3000 at r = 5000, in line 7 of my.py: it raised Zero",
        ),
        (["return k + 0.5"], "returned 0.5, which is no state"),
        (["k + 1"], "returned None"),
        (["return k, k"], "which is not an integer"),
        (["return np.append(k, 1)", "np.zeros(2, int)", "False"], "not an array of length 2"),
        (["return k", "np.zeros(n)", "False"], "dtype=int"),
        (["k[k[0] // 900] += 1\nreturn k", "np.zeros(1, int)", "False"], "IndexError"),
        (["return k + 1 if k < 999 else k**9", "0", "False"], "overflows"),
        (["return 2 * k", "np.ones(2, int)", "False"], "overflows"),
        (["return k + 1", "0", "None"], "Return True or False"),
    ],
)
def test_a_bad_program_gets_one_message(run, command, program, words):
    write(*program)
    assert words in refusal(run, command)


@pytest.mark.parametrize(
    ("program", "words"),
    [
        (["while draw.chance(0.5):\n    k += 0\nreturn k + 1"], "can draw without end"),
        (["return k - 1"], "more than 1000000 states"),
        (["return k + draw.below(2**40) % 2"], "over 2^22 outcomes, in line 7"),
        (["for _ in range(n):\n    k += 0 * draw.sign()\nreturn k + 1"], "too many paths"),
        (
            ["return (k + draw.below(9999) * draw.below(999)) % 9999", "1", "k < 0"],
            "too many paths",
        ),
    ],
)
def test_a_chain_that_is_too_large_is_refused(run, program, words):
    write(*program)
    message = refusal(run, "exact -n 100")
    assert words in message
    assert "simulate" in message


def test_a_step_that_never_stops_drawing_is_refused(run):
    write("while draw.below(2) < 2:\n    pass\nreturn k")
    assert "Make sure that it ends" in refusal(run, "simulate -n 8")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("simulate -n 8 --process my.py:p --rate 1/2", "--rate does not apply with --process"),
        ("simulate -n 8 --process my.py:p:beta=2", "no parameter 'beta'"),
        ("simulate -n 8 --process my.py:step", "not a process"),
        ("simulate -n 8 --process my.py", "Write my.py:p"),
        ("simulate -n 8 --process onemax", "FILE.py:NAME"),
        ("simulate -n 8 --operator my.py:p", "--process"),
        ("simulate -n 8 --operator my.py:step", "@neurodrift.mutation"),
        ("simulate -n 8 --process my.py:p --start 1,2", "one integer"),
        ("simulate -n 8 --process my.py:p --ioh logs", "--ioh"),
        ("drift -n 8 --process my.py:p --potential X", "Unknown name 'X'"),
        ("trace -n 8 --process my.py:p --process my.py:p", "Give one"),
        ("operator check my.py:p --neurons 2", "--neurons does not apply"),
    ],
)
def test_misuse_is_named(run, command, words):
    write("return k + 1")
    answer = run(command)
    assert (answer.status, words in answer.err) == (2, True)


@pytest.mark.parametrize(
    ("step", "mean", "words"),
    [
        (
            "gain = 1\nreturn k + draw.chance(1 / math.comb(4, 2))",
            48,
            "line 8 of my.py uses comb, which is not compiled (multiply in a loop)",
        ),
        (
            "return k + draw.chance(2 ** -(k // 4))",
            12,
            "line 7 of my.py, an integer has a negative",
        ),
        ("return k + draw.chance(2**(60 + k) / 2**(61 + k))", 16, "an integer outgrows 64 bits"),
        ("return k + draw.chance((1 << 9 * k + 1) / (4 << 9 * k))", 16, "outgrows 64 bits"),
    ],
)
def test_python_has_the_last_word(run, step, mean, words):
    write(step)
    solved, sampled = exact("my.py:p", 8), simulate("my.py:p", 8)
    assert solved.rows[0].mean == pytest.approx(mean)
    assert words in solved.notes[0]
    assert sampled.notes == solved.notes


def test_another_threads_random_numbers_are_not_blamed_on_the_process(run):
    write("return k + 1 + 0 * sum(range(9999))")
    finished = threading.Event()

    def gamble():
        while not finished.wait(0.01):
            random.random()

    threading.Thread(target=gamble, daemon=True).start()
    try:
        assert exact("my.py:p", 50).rows[0].mean == 50
    finally:
        finished.set()


class Climber:
    rng = None

    def step(self, k, draw, n):
        return k + 1

    def lucky_step(self, k, draw, n):
        return k + (k < 900 or self.rng.random() < 2)


class Gambler(Climber):
    def unused(self):
        return random.gauss()

    def __call__(self, k, draw, n):
        return k + (k < 900 or random.random() < 0.5)


@pytest.mark.parametrize("question", [exact, simulate])
def test_methods_are_looked_into(question):
    def ask(step):
        return question(Process(lambda draw, n: 0, step, lambda k, n: k == n), 901)

    assert "not the method in line" in ask(Climber().step).notes[0]
    with pytest.raises(InputError, match=r"uses random\.random in line"):
        ask(Gambler())
    (climber := Climber()).rng = np.random.default_rng(0)
    with pytest.raises(InputError, match="outside its state"):
        ask(climber.lucky_step)


def test_memory_is_found_beside_an_object_that_cannot_be_pickled():
    class Tally:
        count: int = 0

        def __init__(self):
            self.lock = threading.Lock()
            self.itself = self

    def step(k, draw, n):
        tally.count += 1
        return k + 1

    tally = Tally()
    with pytest.raises(InputError, match="outside its state"):
        simulate(Process(lambda draw, n: 0, step, lambda k, n: k == n), 5)


def test_a_seed_gives_the_same_runs_compiled_and_interpreted(run):
    times = []
    for limit in ("6", "math.comb(4, 2)"):
        write(f"return k + draw.binomial(2, 0.3) * (draw.harmonic({limit}) > 1)", done="k >= n")
        result = simulate("my.py:p", 20, runs=50)
        times.append((result.rows[0].times.tolist(), len(result.notes)))
    assert times == [(times[0][0], 0), (times[0][0], 1)]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("question", ["simulate(p, 10**6, cap=2**60)", "exact(p, 10**5)"])
@pytest.mark.parametrize("work", ["math.sqrt(k)", "math.comb(4, 2)"], ids=["compiled", "not"])
def test_ctrl_c_ends_a_python_script(run, question, work):
    busy = (
        f"for _ in range(9999):\n    k += math.sin({work} + _) > 2\nreturn k + (draw.below(9) > 7)"
    )
    write(busy)
    warm_up = "from my import p; from neurodrift import *; simulate(p, 2, runs=1)"
    process = subprocess.Popen(
        [sys.executable, "-c", f"{warm_up}; print(flush=True); {question}"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        process.stdout.readline()
        time.sleep(2)
        process.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in process.communicate(timeout=60)[1]
    finally:
        process.kill()


@pytest.mark.parametrize("kind", [list, np.array])
@pytest.mark.parametrize("first_change", [0, 3000])
def test_done_may_not_change_the_state(kind, first_change):
    def step(state, draw, n):
        state[0] += 1
        return state

    def done(state, n):
        if state[0] >= first_change:
            state[1] += 1
        return state[0] + state[1] >= n

    process = Process(lambda draw, n: kind([0, 0]), step, done)
    with pytest.raises(InputError, match=r"in its done .* it changes the state"):
        simulate(process, 4000, runs=1)


def _raise_the_last(bits):
    operator.setitem(bits, -1, True)


@pytest.mark.parametrize("change", [_raise_the_last, lambda bits: bits.fill(True)])
def test_done_may_not_change_truth_values_late(change):
    def step(bits, draw, n):
        bits[np.argmin(bits)] = True
        return bits

    def done(bits, n, change=change):
        if bits[n - 5]:
            change(bits)
        return bits.all()

    with pytest.raises(InputError, match="it changes the state"):
        simulate(Process(lambda draw, n: np.zeros(n, bool), step, done), 900, runs=1)


@pytest.mark.parametrize(
    "start", [lambda draw, n: list(np.zeros(n, bool)), lambda draw, n: np.zeros(n, np.uint8)]
)
def test_a_step_may_not_need_the_classes_that_a_stored_state_loses(start):
    def inverting(bits, draw, n):
        place = draw.below(n)
        bits[place] = ~bits[place]
        return bits

    def setting(bits, draw, n):
        bits[draw.below(n)] = 1
        return bits

    def done(bits, n):
        return min(bits) > 0

    with pytest.raises(InputError, match="treats otherwise than the same integers"):
        exact(Process(start, inverting, done), 3)
    assert exact(Process(start, setting, done), 3).rows[0].mean == pytest.approx(5.5)
