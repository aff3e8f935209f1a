"""The schema describes exactly the JSON that the commands write, and mypy enforces its keys."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import get_args, get_type_hints

import pytest
from sample_results import NAMES, sample_json, sample_result

from neurodrift import reports
from neurodrift.checks.results import to_json_data
from neurodrift.reports.pages.verify import evidence
from neurodrift.reports.reading.validation import convert
from neurodrift.reports.schema.claims import EvidenceJson
from neurodrift.reports.schema.results import ReportJson, ResultJson
from neurodrift.reports.schema.verdict import Verdict


def assert_described_exactly(value, schema):
    """`convert` raises for a key that the value lacks, and drops a key that the schema lacks."""
    assert convert(value, schema) == value


@pytest.mark.parametrize("name", NAMES)
def test_a_result_has_exactly_the_keys_of_the_schema(name):
    assert_described_exactly(sample_json(name), ResultJson)


def test_the_samples_and_verify_cover_every_command():
    commands = {get_args(get_type_hints(result)["command"])[0] for result in get_args(ResultJson)}
    assert {sample_result(name).command for name in NAMES} | {"verify"} == commands


def test_the_samples_have_the_rare_shapes():
    assert None in [row["mean"] for row in sample_json("infinite mean")["rows"]]
    assert sample_json("exact means")["rows"][0]["runs"] is None
    assert sample_json("proved drift")["proof"]["steps"]
    assert sample_json("obstruction")["obstruction"]
    assert sample_json("scaling")["scaling"]


def test_verify_and_its_evidence_have_exactly_the_keys_of_the_schema(quick_results):
    result = json.loads((quick_results / "results.json").read_text("utf-8"))
    assert_described_exactly(result, ResultJson)

    keys_seen = set()
    for outcome in result["claims"]:
        known_keys = outcome["evidence"].keys() & EvidenceJson.__optional_keys__
        assert_described_exactly(
            {key: outcome["evidence"][key] for key in known_keys}, EvidenceJson
        )
        keys_seen |= known_keys
    assert keys_seen == EvidenceJson.__optional_keys__


def test_reports_look_for_just_the_keys_of_evidence_that_the_schema_has():
    assert set(get_args(evidence.EvidenceKey)) == EvidenceJson.__optional_keys__


def test_report_prints_exactly_the_keys_of_the_schema(run, tmp_path):
    (tmp_path / "results.json").write_text(json.dumps(sample_json("fitness")))
    assert_described_exactly(run("report . --json").json, ReportJson)


def test_a_verdict_is_written_as_plain_text():
    assert type(to_json_data(Verdict.PROVED)) is str


def test_mypy_rejects_a_misspelt_key_in_a_renderer(tmp_path):
    """mypy gets a copy of `reports` alone, since the whole package would take it long."""
    pytest.importorskip("mypy")
    package = tmp_path / "neurodrift"
    shutil.copytree(Path(reports.__file__).parent, package / "reports")
    (package / "__init__.py").touch()
    renderer = package / "reports/pages/fitness.py"
    source = renderer.read_text("utf-8")
    renderer.write_text(source.replace('result["loss"]', 'result["los"]'), "utf-8")

    command = [sys.executable, "-m", "mypy", "--no-site-packages", "--no-incremental", renderer]
    environment = os.environ | {"MYPYPATH": str(tmp_path)}
    mypy = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    errors = [line for line in mypy.stdout.splitlines() if ": error: " in line]
    assert len(errors) == 1
    assert 'TypedDict "FitnessJson" has no key "los"' in errors[0]
