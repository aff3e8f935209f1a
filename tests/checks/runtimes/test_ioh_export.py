"""The export, held against what IOHanalyzer's reader demands (R/readFiles.R, R/DataSetList.R)."""

import json
from pathlib import Path

import pytest

from neurodrift import InputError, Setting, simulate


def runs_in(path, attributes):
    """A line whose first cell has no digit is a header, and begins a run."""
    runs = []
    for cells in (line.split(" ") for line in path.read_text().splitlines()):
        if any(letter.isdigit() for letter in cells[0]):
            runs[-1].append(dict(zip(attributes, map(float, cells), strict=True)))
        else:
            assert cells == attributes
            runs.append([])
    return runs


def test_an_export_has_what_iohanalyzer_reads(tmp_path):
    options = {"operator": ["harmonic", "local"], "sweep": "rate=1/4,1/2", "runs": 9, "cap": 60}
    result = simulate(Setting(), "8,16", ioh=tmp_path, **options)
    found = {}
    for path in tmp_path.rglob("*.json"):  # it takes every such file for an index
        index = json.loads(path.read_text())
        assert [int(part) for part in index["version"].split(".")] >= [0, 3, 3]
        assert (index["maximization"], index["suite"]) == (False, "neurodrift")
        assert index["function_name"] == "quarter"
        for scenario in index["scenarios"]:
            key = index["function_id"], scenario["dimension"], index["algorithm"]["name"]
            assert key not in found  # it would be dropped as a duplicate
            runs = runs_in(path.parent / scenario["path"], index["attributes"])
            for entry, rows in zip(scenario["runs"], runs, strict=True):
                evaluations = [row["evaluations"] for row in rows]
                assert evaluations == sorted(set(evaluations))
                assert (entry["instance"], entry["evals"]) == (1, evaluations[-1])
                assert entry["best"]["y"] == min(row["raw_y"] for row in rows)
                assert len(entry["best"]["x"]) == 2
            found[key] = [entry["evals"] - 1 for entry in scenario["runs"]]
    assert found == {(1, row.r, f"bina {row.label}"): row.times.tolist() for row in result.rows}


def test_another_json_file_in_the_folder_gets_a_note(tmp_path):
    def notes():
        return " ".join(simulate(Setting(), 8, runs=2, ioh=tmp_path).notes)

    assert "IOHanalyzer" not in notes()
    Path(tmp_path, "mine.json").write_text("{}")
    assert "mine.json is not of this export" in notes()


def test_a_dimension_that_iohanalyzer_cannot_read_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"size 2\^31, since IOHanalyzer"):
        simulate(Setting(), [8, 2**31], runs=2, ioh=tmp_path / "logs")
    assert not (tmp_path / "logs").exists()
    simulate(Setting(), 2**31 - 1, runs=2, ioh=tmp_path / "logs")
    assert len(list(tmp_path.rglob("*DIM2147483647.dat"))) == 1
