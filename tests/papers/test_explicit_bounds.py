"""The bounds that the paper's theorems report lie on either side of their times."""

import json

import neurodrift


def test_a_theorems_row_names_its_setting_and_has_the_time_from_the_uniform_start(quick_results):
    result = json.loads((quick_results / "results.json").read_text("utf-8"))
    row = next(row for row in result["bounds"] if row["claim"] == "theorem-3.3")
    assert row["setting"] == "BINA on Quarter, rate 1/3, optimal angle"
    assert (
        row["time"] == neurodrift.exact(neurodrift.Setting(angle="optimal"), row["r"]).rows[0].mean
    )


def test_each_theorem_has_its_times_between_its_bounds(quick_results):
    result = json.loads((quick_results / "results.json").read_text("utf-8"))
    verdicts = {claim["id"]: claim["verdict"] for claim in result["claims"] if claim["headline"]}
    rows = [row for row in result["bounds"] if row["claim"] in verdicts]
    assert {row["claim"] for row in rows} == set(verdicts)
    assert {row["claim"] for row in rows if row["lower"]} == set(verdicts)
    for row in rows:
        low, high = row["ci"] or (row["time"], row["time"])
        assert (row["lower"] or 0) <= high
        assert low <= row["upper"]
