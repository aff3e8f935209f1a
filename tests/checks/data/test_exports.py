"""What `simulate` exports is read back, and gets the verdict that `simulate` gave."""

from dataclasses import replace
from pathlib import Path

import pytest

from neurodrift import InputError, Process, Setting, check_bound, conform, simulate


def test_exports_are_read_back(tmp_path):
    result = simulate(
        Setting(), "8..64", operator=["harmonic", "local"], runs=40, cap=150, bound="r",
        out=tmp_path / "out", ioh=tmp_path / "ioh",
    )  # fmt: skip
    from_csv = check_bound(tmp_path / "out" / "runs.csv", "r")
    from_ioh = check_bound(tmp_path / "ioh", "r", target=0)
    assert from_csv.growths == result.growths
    for row, csv_row, ioh_row in zip(result.rows, from_csv.rows, from_ioh.rows, strict=True):
        assert csv_row.operator == row.operator
        assert csv_row.mean == row.mean
        assert ioh_row.mean == pytest.approx(row.mean + 1)  # it counts the start's evaluation
        assert csv_row.censored == ioh_row.censored == row.censored
    lines = Path(tmp_path, "out", "runs.csv").read_text().splitlines()
    assert lines[0] == "operator,r,run,time,censored,angle,bend,loss"
    assert len(lines) == 1 + 8 * 40


def test_an_ioh_folder_needs_a_target_and_all_its_runs(tmp_path):
    simulate(Setting(), 8, runs=3, ioh=tmp_path)
    with pytest.raises(InputError, match="`target`"):
        check_bound(tmp_path, "n")
    (log,) = tmp_path.rglob("*.dat")
    log.write_text(log.read_text().rpartition("evaluations")[0])
    with pytest.raises(InputError, match="2 runs, and its index lists 3"):
        check_bound(tmp_path, "n", target=0)


def test_an_empty_ioh_log_is_called_empty(tmp_path, caplog):
    simulate(Setting(), 8, runs=3, ioh=tmp_path)
    (log,) = tmp_path.rglob("*.dat")
    log.write_text("")
    with pytest.raises(InputError, match="is empty, and its index lists 3 runs"):
        check_bound(tmp_path, "n", target=0)
    assert not caplog.records


def test_an_ioh_export_gives_the_verdict_of_simulate_at_any_target(tmp_path):
    result = simulate(Setting(), "10,14,22,30,46", runs=60, cap=400, bound="r", ioh=tmp_path)
    (growth,) = check_bound(tmp_path, "r", target="recorded").growths
    assert replace(growth, operator="harmonic") == result.growth
    assert all(row.censored == 60 for row in check_bound(tmp_path, "r", target=0).rows)


def test_an_ioh_export_conforms(tmp_path):
    result = simulate(Setting(), "8,16", runs=300, cap=50, ioh=tmp_path)
    conformance = conform(tmp_path, Setting(), target=0)
    assert conformance.passed
    assert [row.mean for row in conformance.rows] == [row.mean for row in result.rows]


def climb(height, draw, n, speed=1):
    return height + draw.chance(speed * (n - height) / n)


@pytest.mark.parametrize("name", ["Total", "mean", "# 1", "time"])
def test_runs_csv_gives_the_verdict_of_simulate_whatever_things_are_called(tmp_path, name):
    misleading_names = [
        "success",
        "failed",
        "converged",
        "size",
        "evals",
        "algorithm",
        "sd",
        "count",
        "speed",
    ]
    variables = dict.fromkeys(misleading_names, lambda height, n: 0)
    process = Process(lambda draw, n: 0, climb, lambda height, n: height == n, variables, name=name)
    options = {"bound": "n log(n) / speed", "sweep": "speed=1/2,1"}
    result = simulate(process, "8..64", runs=20, out=tmp_path, **options)
    assert check_bound(tmp_path / "runs.csv", options["bound"]).growths == result.growths
