"""IOHexperimenter's folders are read right, also where a log's ten decimals leave a doubt."""

import json

import numpy as np
import pytest

from neurodrift import InputError, check_bound


def write_folder(folder, rows, best, info="", size=2, columns="evaluations raw_y"):
    """Write an index and a log for one run of nine evaluations. `best` is (evaluation, value)."""
    folder.mkdir()
    (folder / "runs.dat").write_text(f"{columns}\n{rows}\n")
    best_evaluation, best_value = best
    run = {"instance": 1, "evals": 9, "best": {"evals": best_evaluation, "y": best_value}}
    index = {
        "function_name": "f",
        "maximization": False,
        "algorithm": {"name": "EA", "info": info},
        "attributes": columns.split(),
        "scenarios": [{"dimension": size, "path": "runs.dat", "runs": [run]}],
    }
    (folder / "IOHprofiler_f1.json").write_text(json.dumps(index).replace("Infinity", "inf"))
    return folder


@pytest.mark.parametrize(
    ("rows", "best", "target", "expected"),
    [
        ("1 1.0\n4 0.0000000000", (4, 2e-11), 1e-12, (9, 1)),
        ("1 1.0\n4 0.0000000000", (7, 0), 0, (7, 0)),
        ("1 5.0\n4 3.0000000000\n6 0.0", (6, 0), 3, (4, 0)),
        ("1 None\n5 0.0000000000", (5, 0), 0, (5, 0)),
        ("1 1.0\n2 None", (2, -np.inf), 0, (2, 0)),
    ],
)
def test_the_index_decides_what_an_ioh_log_leaves_open(tmp_path, rows, best, target, expected):
    (row,) = check_bound(write_folder(tmp_path / "log", rows, best), "1", target=target).rows
    assert (row.mean, row.censored) == expected


def test_a_hit_that_the_logs_decimals_hide_is_refused(tmp_path):
    folder = write_folder(tmp_path / "log", "1 1.0\n4 0.0000000000", (7, 1e-13))
    with pytest.raises(InputError, match="ten decimals, too few"):
        check_bound(folder, "1", target=1e-12)
    with pytest.raises(InputError, match="does not record which runs finished"):
        check_bound(folder, "1", target="recorded")


def test_ioh_algorithms_differ_by_their_info(tmp_path):
    def names_and_runs(data, **options):
        rows = check_bound(data, "n", target=0, **options).rows
        return [(row.operator, row.runs) for row in rows]

    for info in ("mu=1", "mu=5"):
        write_folder(tmp_path / info, "1 0.0", (1, 0), info)
    assert names_and_runs(tmp_path) == [("EA on f, mu=1", 1), ("EA on f, mu=5", 1)]
    assert names_and_runs(sorted(tmp_path.iterdir()), by="not info") == [("EA on f", 2)]
    one_info_per_size = [
        write_folder(tmp_path / str(n), "1 0.0", (1, 0), f"n={n}", n) for n in (2, 4)
    ]
    assert names_and_runs(one_info_per_size) == [("EA on f", 1), ("EA on f", 1)]


def test_a_second_objective_is_not_passed_over_in_silence(tmp_path):
    folder = write_folder(tmp_path / "log", "1 0.0 7.0", (1, 0), columns="evaluations raw_y F2")
    assert "also hold 'F2'" in " ".join(check_bound(folder, "n", target=0).notes)
