"""A damaged results file is refused with the key at fault, and whatever is not refused renders."""

import copy
import json
import math
import random
from pathlib import Path

import pytest
from outcomes import argued_outcome, outcome, verify_result
from sample_results import NAMES, sample_json

import neurodrift
from neurodrift.reports import bundle
from neurodrift.reports.formats import text
from neurodrift.reports.pages import assembly, fitness
from neurodrift.reports.reading.validation import SchemaError, check_result

DROP = object()  # as a new value, it stands for removing the key
DAMAGES_PER_RESULT = 60


def damage(result, path, new_value):
    """Return a copy of the result with a new value at this path of keys and indices."""
    damaged = copy.deepcopy(result)
    *path_to_parent, last_key = path
    parent = damaged
    for key in path_to_parent:
        parent = parent[key]
    if new_value is DROP:
        del parent[last_key]
    else:
        parent[last_key] = new_value
    return damaged


def possible_damages(value, path=()):
    """Yield a path and a new value for each damage within the value. Lists stand by one entry."""
    if isinstance(value, dict):
        children = list(value.items())
    elif isinstance(value, list):
        children = list(enumerate(value))[-1:]
    else:
        return
    for key, child in children:
        for new_value in (DROP, None, 0, "unknown", [], {}):
            yield (*path, key), new_value
        yield from possible_damages(child, (*path, key))


def blank_images(draw, pictures):
    return [{"svg": b"<svg/>"} for _ in pictures]


def render_unless_refused(result):
    """Make the result's pages, without drawing its figures, if it passes the check."""
    try:
        check_result(result)
    except SchemaError:
        return
    text.render(assembly.summary(result))
    bundle.report_files(result, blank_images)


def try_random_damages(result):
    damages = list(possible_damages(result))
    for path, new_value in random.Random(0).sample(damages, min(DAMAGES_PER_RESULT, len(damages))):
        render_unless_refused(damage(result, path, new_value))


@pytest.mark.parametrize("name", [name for name in NAMES if name != "proved drift"])
def test_a_damaged_result_is_refused_or_renders(name):
    try_random_damages(sample_json(name))


def test_a_damaged_result_of_verify_is_refused_or_renders():
    measured = sample_json("bound")
    growth_picture = {"kind": "growth", "title": "Times"}
    growth_picture |= {key: measured[key] for key in ("rows", "growths", "quantile", "quantiles")}
    evidence = {
        "pictures": [growth_picture],
        "tables": [{"title": "A table", "rows": [{"r": 8, "ci": [1, 2]}]}],
        "controls": [{"control": "log r", "verdict": "contradicted", "summary": "Too small."}],
    }
    witness = sample_json("violated drift")["rows"][0]["violation"]
    try_random_damages(verify_result(outcome("a", "refuted", evidence=evidence, witness=witness)))


@pytest.mark.parametrize(
    ("name", "path", "new_value", "message"),
    [
        ("simulate", ("rows", 0, "mean"), "3", "`$.rows[0].mean` should be a number or null"),
        ("simulate", ("rows", 1, "runs"), DROP, "`$.rows[1].runs` is missing"),
        ("simulate", ("rows", 0, "sd"), math.nan, "`$.rows[0].sd` should be a finite number"),
        ("simulate", ("rows",), [], "`$.rows` should not be empty"),
        ("simulate", ("rows", 0, "ci"), [1], "`$.rows[0].ci` should have 2 entries"),
        ("simulate", ("setting", "problem"), DROP, "`$.setting.problem` is missing"),
        ("simulate", ("command",), "dance", "`$.command` has the unknown value 'dance'"),
        ("bound", ("growths", 0, "verdict"), "fine", "verdict` has the unknown value 'fine'"),
        ("bound", ("growths", 0, "values"), [1], "values` should have an entry for each row"),
        ("sweep", ("rows", 1, "sweep"), None, "`$.rows[1].sweep` should have the parameters"),
        ("at", ("rows", 0, "curves", "tail"), [], "`$.rows[0].curves.tail` should have an entry"),
        ("obstruction", ("obstruction", 0, "genes"), DROP, "should have genes or a state"),
        ("violated drift", ("rows", 0, "picture", "cells"), [], "cells` should be a rectangle"),
    ],
)
def test_report_names_the_key_at_fault(run, name, path, new_value, message):
    Path("results.json").write_text(json.dumps(damage(sample_json(name), path, new_value)))
    answer = run("report .")
    assert answer.status == 2
    assert message in answer.err
    assert not Path("report.html").exists()


def test_a_damaged_proof_is_named_too():
    path = ("claims", 0, "evidence", "proof", "steps", 2, "from")
    with pytest.raises(SchemaError, match=r"evidence.proof.steps\[2\].from` should be a list"):
        check_result(damage(verify_result(argued_outcome()), path, 1))


def test_the_check_keeps_unknown_keys_and_whole_numbers():
    result = sample_json("simulate")
    result["rows"][0] |= {"mean": 12345678901234, "of_a_later_release": 1}
    row = check_result(result)["rows"][0]
    assert type(row["mean"]) is int
    assert row["of_a_later_release"] == 1


def test_a_bug_in_a_renderer_is_not_blamed_on_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(fitness, "page", lambda result: result["misspelt"])
    (tmp_path / "results.json").write_text(json.dumps(sample_json("fitness")))
    with pytest.raises(KeyError, match="misspelt"):
        neurodrift.report(tmp_path)
