"""We read what the real IOHexperimenter writes, and the real IOHinspector reads our exports."""

import ioh
import iohinspector
import numpy as np
import pytest

from neurodrift import Setting, check_bound, simulate

SIZES = [16, 32, 64, 128, 256, 512]


def one_plus_one(problem, rng):
    """Run the (1+1) EA with mutation rate 1/n, and return its number of evaluations."""
    n = problem.meta_data.n_variables
    bits = rng.integers(0, 2, n).tolist()
    best = problem(bits)
    while best < n:
        # For speed, 256 mutations are drawn at once. Each flips the first distinct places of 12.
        flip_counts = rng.binomial(n, 1 / n, 256)
        place_lists = rng.integers(0, n, (256, 12)).tolist()
        for count, places in zip(flip_counts, place_lists, strict=True):
            offspring = bits.copy()
            for place in list(dict.fromkeys(places))[:count]:
                offspring[place] ^= 1
            fitness = problem(offspring)
            if fitness >= best:
                bits = offspring
                best = fitness
            if best == n:
                break
    return problem.state.evaluations


@pytest.mark.parametrize(
    ("name", "runs", "true_bound", "false_bound"),
    [("OneMax", 300, "n log n", "n"), ("LeadingOnes", 25, "n^2", "n log n")],
)
def test_logs_of_the_real_ioh_give_the_true_means_and_verdicts(
    tmp_path, name, runs, true_bound, false_bound
):
    rng = np.random.default_rng(0)
    means = []
    logger = ioh.logger.Analyzer(root=str(tmp_path), folder_name="log", algorithm_name="(1+1) EA")
    for n in SIZES:
        problem = ioh.get_problem(name, 1, n, ioh.ProblemClass.PBO)
        times = []
        problem.attach_logger(logger)
        for _ in range(runs):
            times.append(one_plus_one(problem, rng))
            problem.reset()
        means.append(np.mean(times))
    logger.close()
    results = [check_bound(tmp_path, bound, target="n") for bound in (true_bound, false_bound)]
    assert [row.mean for row in results[0].rows] == pytest.approx(means)
    assert [result.growth.verdict for result in results] == ["consistent", "contradicted"]


def test_iohinspector_finds_our_runtimes(tmp_path):
    result = simulate(
        Setting(), "16,64", operator=["harmonic", "power-law:2"], runs=60, ioh=tmp_path
    )
    manager = iohinspector.DataManager()
    manager.add_folder(str(tmp_path))
    for row in result.rows:
        selection = manager.select(dimensions=[row.r], algorithms=[f"bina {row.operator}"])
        frame = selection.load(True, True)  # monotonic, and with the metadata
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
def test_values_that_a_log_cannot_hold_are_taken_from_the_index(tmp_path, values, target, expected):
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


def test_the_target_is_relative_to_a_shifted_optimum(tmp_path):
    problem = ioh.get_problem("Sphere", 3, 2)
    logger = ioh.logger.Analyzer(root=str(tmp_path))
    problem.attach_logger(logger)
    for offset in (1, 0.1, 0, 1):
        problem(problem.optimum.x + offset)
    problem.reset()
    logger.close()
    assert check_bound(tmp_path, "1", target=0.5).rows[0].mean == 2
    assert check_bound(tmp_path, "1", target=0).rows[0].mean == 3
