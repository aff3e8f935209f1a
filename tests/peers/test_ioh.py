import ioh
import iohinspector
import numpy as np
import pytest

from neurodrift import Setting, check_bound, simulate

SIZES, RUNS = [16, 32, 64, 128, 256, 512], 60


def one_plus_one(problem, rng):
    """The (1+1) EA with rate 1/n. Returns its evaluations."""
    n = problem.meta_data.n_variables
    bits = rng.integers(0, 2, n).tolist()
    best = problem(bits)
    while best < n:
        for count, places in zip(
            rng.binomial(n, 1 / n, 256), rng.integers(0, n, (256, 12)).tolist(), strict=True
        ):
            offspring = bits.copy()
            for place in list(dict.fromkeys(places))[:count]:
                offspring[place] ^= 1
            if (value := problem(offspring)) >= best:
                bits, best = offspring, value
            if best == n:
                break
    return problem.state.evaluations


@pytest.mark.parametrize(
    ("name", "runs", "true", "false"),
    [("OneMax", 300, "n log n", "n"), ("LeadingOnes", 25, "n^2", "n log n")],
)
def test_logs_of_the_real_ioh(tmp_path, name, runs, true, false):
    rng, means = np.random.default_rng(0), []
    logger = ioh.logger.Analyzer(root=str(tmp_path), folder_name="log", algorithm_name="(1+1) EA")
    for n in SIZES:
        problem, times = ioh.get_problem(name, 1, n, ioh.ProblemClass.PBO), []
        problem.attach_logger(logger)
        for _ in range(runs):
            times.append(one_plus_one(problem, rng))
            problem.reset()
        means.append(np.mean(times))
    logger.close()
    results = [check_bound(tmp_path, bound, target="n") for bound in (true, false)]
    assert [row.mean for row in results[0].rows] == pytest.approx(means)
    assert [result.growth.verdict for result in results] == ["consistent", "contradicted"]


def test_iohinspector_finds_our_runtimes(tmp_path):
    result = simulate(
        Setting(), "16,64", operator=["harmonic", "power-law:2"], runs=RUNS, ioh=tmp_path
    )
    manager = iohinspector.DataManager()
    manager.add_folder(str(tmp_path))
    for row in result.rows:
        frame = manager.select(dimensions=[row.r], algorithms=[f"bina {row.operator}"]).load(
            True, True
        )
        hits = frame.filter(frame["raw_y"] <= 0).sort("run_id")
        assert hits["evaluations"].to_list() == (row.times + 1).tolist()


@pytest.mark.parametrize(
    ("values", "target", "expected"),
    [
        ([1, 2e-11, 1, 1], 1e-12, (4, 1)),
        ([1, 2e-11, 1, 1], 1e-10, (2, 0)),
        ([np.inf, 1, 0, 1], 0, (3, 0)),
        ([1, -np.inf, 1, 1], 0, (2, 0)),
    ],
)
def test_values_that_a_log_cannot_hold(tmp_path, values, target, expected):
    name = f"scripted_{tmp_path.name}"
    problem = ioh.wrap_problem(lambda x: values[int(x[0])], name, ioh.ProblemClass.REAL, 2)
    logger = ioh.logger.Analyzer(root=str(tmp_path))
    problem.attach_logger(logger)
    for step in range(len(values)):
        problem([step, 0])
    problem.reset()
    logger.close()
    (row,) = check_bound(tmp_path, "1", target=target).rows
    assert (row.mean, row.censored) == expected


def test_a_shifted_optimum(tmp_path):
    problem, logger = ioh.get_problem("Sphere", 3, 2), ioh.logger.Analyzer(root=str(tmp_path))
    problem.attach_logger(logger)
    for offset in (1, 0.1, 0, 1):
        problem(problem.optimum.x + offset)
    problem.reset()
    logger.close()
    assert [check_bound(tmp_path, "1", target=t).rows[0].mean for t in (0.5, 0)] == [2, 3]
