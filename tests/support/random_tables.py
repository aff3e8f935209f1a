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
    """A table of runs, and a bound to hold it against."""

    frame: pandas.DataFrame
    bound: str


def pick(rng, options):
    """Return one of the options as it is, which `rng.choice` would turn into an array."""
    return options[rng.integers(len(options))]


# The first design: times from six families of laws.


def draw_sizes(rng):
    """Return five to eight sizes that double, or six to eleven in equal steps."""
    if rng.random() < 0.6:
        return 2 ** (rng.integers(3, 6) + np.arange(rng.integers(5, 9)))
    return pick(rng, [10, 25, 50]) * np.arange(1, rng.integers(7, 13))


def draw_law(rng):
    """Return a function that draws a time for each of some means."""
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


def draw_runs(rng, sizes, mean, law, fewest, most):
    """Return a table with `fewest` to `most` runs at each size."""
    n = np.repeat(sizes, rng.integers(fewest, most + 1, len(sizes)))
    return pandas.DataFrame({"n": n, "evaluations": law(mean(n.astype(float)))})


def add_usual_columns(rng, frame):
    """Return the table with some harmless columns, and its rows in one of the usual orders."""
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
    """Return a case with nothing suspect. Its bound may be false, tight or loose."""
    power = pick(rng, [1, 1.5, 2, 3])
    fewest = pick(rng, [10, 30, 100])
    most = fewest * pick(rng, [1, 3])
    frame = draw_runs(rng, draw_sizes(rng), lambda n: 3 * n**power, draw_law(rng), fewest, most)
    return Case(add_usual_columns(rng, frame), f"n^{power + pick(rng, [-0.5, 0, 0.5])}")


def _draw_cut_off_runs(rng, scatter):
    """Return runs that a budget of a lower order stops, which ones finished, and a false bound.

    Each run's budget is larger by a random share of up to `scatter`.
    """
    sizes = draw_sizes(rng)
    power = pick(rng, [2, 3])
    frame = draw_runs(rng, sizes, lambda n: 3 * n**power, draw_law(rng), 15, 60)
    meeting = pick(rng, sizes[1:-2])  # the size at which the budget is the mean
    power_gap = pick(rng, [1, 1.5, power])
    budgets = 3 * frame.n**power * (meeting / frame.n) ** power_gap
    budgets = np.ceil(budgets * rng.uniform(1, 1 + scatter, len(frame))).astype(int)
    finished = frame.evaluations < budgets
    frame["evaluations"] = frame.evaluations.where(finished, budgets)
    return frame, finished, f"n^{power - 0.5}"


def flagged(rng):
    """Return a case whose runs give up at scattered times, which only a yes/no column says."""
    frame, finished, bound = _draw_cut_off_runs(rng, pick(rng, [0.5, 3]))
    yes, no = pick(rng, YES_AND_NO)
    yes_means_finished = rng.random() < 0.5
    frame[pick(rng, FLAG_NAMES)] = np.where(finished == yes_means_finished, yes, no)
    return Case(add_usual_columns(rng, frame), bound)


def budgeted(rng):
    """Return a case where a budget cuts runs off, exactly or up to 3% late, unmarked."""
    frame, _, bound = _draw_cut_off_runs(rng, pick(rng, [0, 0.03]))
    return Case(add_usual_columns(rng, frame), bound)


def mixed(rng):
    """Return two to four experiments of uneven sizes as one. The bound is false for the first."""
    sizes = draw_sizes(rng)
    law = draw_law(rng)
    power = pick(rng, [1, 2])
    crossing = pick(rng, [sizes[0], sizes[len(sizes) // 2], sizes[-1], 3 * sizes[-1]])
    fewest, most = pick(rng, [(1, 4), (3, 12), (10, 40)])
    parts = [draw_runs(rng, sizes, lambda n: 50 * n**power * n / crossing, law, fewest, most)]
    for _ in range(rng.integers(1, 4)):
        parts.append(draw_runs(rng, sizes, lambda n: 50 * n**power, law, 10, 40))
    name = pick(rng, SETTING_NAMES)
    labels = rng.permutation(pick(rng, SETTING_VALUES))
    labelled = (part.assign(**{name: label}) for part, label in zip(parts, labels, strict=False))
    frame = pandas.concat(labelled, ignore_index=True)
    return Case(add_usual_columns(rng, frame), f"n^{power + 0.5}")


# The second design: the times of real algorithms, in tables with other columns.


def one_max(rng, n):
    """Return a time of RLS on OneMax, which is Θ(n log n), and the zeros at its random start."""
    zeros = max(rng.binomial(n, 0.5), 1)
    return rng.geometric(np.arange(1, zeros + 1) / n).sum(), zeros


def leading_ones(rng, n):
    """Return a time of RLS on LeadingOnes, which is Θ(n²), and how many levels it visited."""
    levels = max(rng.binomial(n, 0.5), 1)
    return rng.geometric(1 / n, levels).sum(), levels


def jump(rng, n, gap):
    """Return a time of the (1+1) EA on Jump, which is Θ(n^gap), and the zeros at its start."""
    climb, zeros = one_max(rng, n)
    return climb + rng.geometric(float(n) ** -gap / np.e), zeros


def lab_table(rng, algorithms):
    """Return some of the planned runs of each algorithm. Column 'kind' numbers the algorithms."""
    sizes = pick(rng, [range(20, 201, 20), (25, 50, 100, 200, 400), (30, 45, 70, 100, 150, 230)])
    rows = []
    for kind, algorithm in enumerate(algorithms):
        planned = pick(rng, [12, 25, 50])
        for n in sizes:
            for trial in range(1, rng.integers(planned // 3, planned) + 2):
                rows.append((kind, n, trial, *algorithm(rng, n)))
    frame = pandas.DataFrame(rows, columns=["kind", "Dimension", "trial", "evals", "levels"])
    count = len(frame)
    columns = {
        "random_state": rng.integers(0, 10**6, count),
        "cluster": rng.choice(["north", "south"], count, p=[0.6, 0.4]),
        "shift": np.arange(count) % 3,
        "wall_ms": np.ceil(frame.evals * rng.uniform(0.01, 0.02, count)),
        "memory_mb": rng.normal(50, 2, count).round(1),
        "f_best": frame.Dimension,
        "commit": "3fa9c1",
        "uuid": [f"{number:08x}" for number in rng.integers(0, 2**32, count)],
        "converged": "yes",
        "note": "",
    }
    frame = frame.assign(**{name: cells for name, cells in columns.items() if rng.random() < 0.3})
    if rng.random() < 0.5:
        frame = frame.drop(columns="levels")
    return frame.sample(frac=1, random_state=rng) if rng.random() < 0.5 else frame


ALGORITHMS = {
    "n log n": one_max,
    "n^2": leading_ones,
    "e n^2": lambda rng, n: jump(rng, n, 2),
    "n^3": lambda rng, n: jump(rng, n, 3),
}


def clean_lab(rng):
    """Return one or two series of runs of the same algorithm, with nothing suspect."""
    order = pick(rng, list(ALGORITHMS))
    frame = lab_table(rng, [ALGORITHMS[order]] * rng.integers(1, 3))
    frame["trial"] = frame.groupby("Dimension").cumcount()
    frame["series"] = frame.pop("kind") + 1  # 0 and 1 would make it a yes/no column
    return Case(frame, pick(rng, [order, "n", "n^4"]))


def flagged_lab(rng):
    """Return runs on Jump with a gap of 3, which give up after some n² steps. A column says so."""
    frame = lab_table(rng, [ALGORITHMS["n^3"]]).drop(columns="kind")
    patience = np.ceil(rng.exponential(pick(rng, [20, 200]) * frame.Dimension**2))
    marks = pick(rng, [("TRUE", "FALSE"), ("no", "yes"), (0, 1), ("ja", "nein"), ("", "x")])
    name = pick(rng, ["patience_out", "opt", "Ziel erreicht", "is_final", "q7", "stopped early?"])
    frame[name] = np.where(frame.evals <= patience, *marks)
    frame["evals"] = np.minimum(frame.evals, patience).astype(int)
    return Case(frame, "n^2.5")


def mixed_lab(rng):
    """Return the runs of two algorithms as one table. The bound is false for the slower one."""
    slow, fast, bound = pick(
        rng, [("n^2", "n log n", "n^1.5"), ("n^3", "e n^2", "n^2.5"), ("n^3", "n^2", "n^2.5")]
    )
    frame = lab_table(rng, [ALGORITHMS[slow], ALGORITHMS[fast]])
    # The slow algorithm's evaluations are cheaper, so that the two meet within the sizes.
    is_slow = frame.kind == 0
    meeting = pick(rng, frame.Dimension.unique())
    slow_mean, fast_mean = frame[frame.Dimension == meeting].groupby("kind").evals.mean()
    frame["evals"] = np.where(is_slow, np.ceil(frame.evals * fast_mean / slow_mean), frame.evals)
    frame = frame[~is_slow | (rng.random(len(frame)) < pick(rng, [0.2, 0.5, 1]))]
    labels = pick(rng, [("hard", "easy"), (3, 2), (0.25, 0.5), ("B", "A")])
    name = pick(rng, ["landscape", "gap", "group", "setup", "p_c", "Versuch"])
    frame = frame.assign(**{name: np.where(frame.kind == 0, *labels)})
    return Case(frame.drop(columns="kind"), bound)


TRAPS = [flagged, budgeted, mixed, flagged_lab, mixed_lab]  # the bound of each is false


def outcome(case):
    """Return the verdict on the case's bound, or "refused" or "withheld"."""
    try:
        growth = check_bound(case.frame, case.bound).growth
    except InputError:
        return "refused"
    return "withheld" if "withheld" in growth.reason else str(growth.verdict)


def count_outcomes(kind, seeds):
    """Return how often each outcome occurs, for the cases that `kind` makes from these seeds."""
    return Counter(outcome(kind(np.random.default_rng(seed))) for seed in seeds)
