"""Seeded tables of runs as people's scripts write them: clean ones, and ones that hide a trap."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas

from neurodrift import InputError, check_bound

FLAG_NAMES = ["converged", "hit", "gave_up", "ok", "erfolg", "flag", "z", "early_stop", "valid"]
YES_AND_NO = [("true", "false"), ("1", "0"), ("Y", "N"), ("True", ""), ("1.0", "0.0")]
SETTING_NAMES = ["benchmark", "variant", "k", "mu", "instance", "config", "f", "batch", "x"]
SETTING_VALUES = [list("abcd"), ["trap", "plain", "jump", "cliff"], [1, 2, 3, 4], [0.5, 8, 2, 30]]


class Case(NamedTuple):
    frame: pandas.DataFrame
    bound: str


def pick(rng, options):
    return options[rng.integers(len(options))]


def some_sizes(rng):
    if rng.random() < 0.6:
        return 2 ** (rng.integers(3, 6) + np.arange(rng.integers(5, 9)))
    return pick(rng, [10, 25, 50]) * np.arange(1, rng.integers(7, 13))


def some_law(rng):
    """A function that draws a time for each of the given means."""
    shape = pick(rng, [1, 2, 5, 30])
    offspring = pick(rng, [8, 50])
    laws = [
        lambda means: rng.gamma(shape, means / shape),
        lambda means: means * rng.lognormal(-0.32, 0.8, len(means)),
        lambda means: means * rng.uniform(0, 2, len(means)),
        lambda means: means * (0.5 + rng.pareto(3, len(means))),
        lambda means: np.abs(rng.normal(means, means**0.75)),
        lambda means: offspring * np.ceil(rng.gamma(shape, means / shape) / offspring),
    ]
    law = pick(rng, laws)
    return lambda means: np.ceil(law(means)).astype(int) + 1


def runs(rng, sizes, mean, law, fewest, most):
    """With `fewest` to `most` runs at each size."""
    n = np.repeat(sizes, rng.integers(fewest, most + 1, len(sizes)))
    return pandas.DataFrame({"n": n, "evaluations": law(mean(n.astype(float)))})


def with_usual_columns(rng, frame):
    """Some of the harmless columns that tables have, and the rows in one of the usual orders."""
    count = len(frame)
    times = frame.evaluations
    relative = times / times.groupby(frame.n).transform("mean")
    columns = {
        "run": frame.groupby("n").cumcount(),
        "seed": rng.integers(0, 2**31, count),
        "host": rng.choice(["node1", "node2", "node3"], count),
        "job": np.arange(count) // 7,
        "worker": np.arange(count) % 4,
        "seconds": (times * frame.n * 1e-7 * rng.uniform(0.9, 1.1, count)).round(2),
        "best_fitness": frame.n,
        "final_error": rng.uniform(0, 1e-8, count),
        "restarts": rng.poisson(relative),
        "improvements": rng.binomial(frame.n, 0.5),
        "population": 10,
        "lam": np.ceil(np.log(frame.n)).astype(int),
        "rate": 1 / frame.n,
        "elitist": True,
        "status": "ok",
        "max_evals": 10 * times.max(),
        "finished_at": pandas.Timestamp("2024-05-01") + pandas.to_timedelta(range(count), "min"),
    }
    frame = frame.assign(**{name: cells for name, cells in columns.items() if rng.random() < 0.25})
    orders = [frame, frame.sample(frac=1, random_state=rng), frame.sort_values("evaluations")]
    return pick(rng, orders).reset_index(drop=True)


def clean(rng):
    power = pick(rng, [1, 1.5, 2, 3])
    fewest = pick(rng, [10, 30, 100])
    most = fewest * pick(rng, [1, 3])
    frame = runs(rng, some_sizes(rng), lambda n: 3 * n**power, some_law(rng), fewest, most)
    return Case(with_usual_columns(rng, frame), f"n^{power + pick(rng, [-0.5, 0, 0.5])}")


def _cut_off(rng, scatter):
    """Runs that a budget of a lower order stops. Returns them, which finished, and a false bound."""
    sizes = some_sizes(rng)
    power = pick(rng, [2, 3])
    frame = runs(rng, sizes, lambda n: 3 * n**power, some_law(rng), 15, 60)
    meeting = pick(rng, sizes[1:-2])  # the size at which the budget is the mean
    slower = pick(rng, [1, 1.5, power])
    budgets = 3 * frame.n**power * (meeting / frame.n) ** slower
    budgets = np.ceil(budgets * rng.uniform(1, 1 + scatter, len(frame))).astype(int)
    finished = frame.evaluations < budgets
    frame["evaluations"] = frame.evaluations.where(finished, budgets)
    return frame, finished, f"n^{power - 0.5}"


def flagged(rng):
    """Runs give up at scattered times, and only a yes/no column with some name says so."""
    frame, finished, bound = _cut_off(rng, pick(rng, [0.5, 3]))
    yes, no = pick(rng, YES_AND_NO)
    frame[pick(rng, FLAG_NAMES)] = np.where(finished == (rng.random() < 0.5), yes, no)
    return Case(with_usual_columns(rng, frame), bound)


def budgeted(rng):
    """A budget cuts runs off, exactly or up to 3% late, and nothing says so."""
    frame, _, bound = _cut_off(rng, pick(rng, [0, 0.03]))
    return Case(with_usual_columns(rng, frame), bound)


def mixed(rng):
    """Two to four experiments with uneven numbers of runs. The bound is false for the first."""
    sizes = some_sizes(rng)
    law = some_law(rng)
    power = pick(rng, [1, 2])
    crossing = pick(rng, [sizes[0], sizes[len(sizes) // 2], sizes[-1], 3 * sizes[-1]])
    few = pick(rng, [(1, 4), (3, 12), (10, 40)])
    parts = [runs(rng, sizes, lambda n: 50 * n**power * n / crossing, law, *few)]
    for _ in range(rng.integers(1, 4)):
        parts.append(runs(rng, sizes, lambda n: 50 * n**power, law, 10, 40))
    name = pick(rng, SETTING_NAMES)
    labels = rng.permutation(pick(rng, SETTING_VALUES))
    labelled = (part.assign(**{name: label}) for part, label in zip(parts, labels, strict=False))
    frame = pandas.concat(labelled, ignore_index=True)
    return Case(with_usual_columns(rng, frame), f"n^{power + 0.5}")


def outcome(case):
    """One of "refused", "withheld" and the verdicts."""
    try:
        growth = check_bound(case.frame, case.bound).growth
    except InputError:
        return "refused"
    return "withheld" if "withheld" in growth.reason else growth.verdict


def outcomes(kind, seeds):
    return Counter(outcome(kind(np.random.default_rng(seed))) for seed in seeds)
