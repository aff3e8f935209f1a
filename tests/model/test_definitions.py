"""What users define in files is loaded afresh, and gets its parameters."""

import examples
import pytest

from neurodrift import InputError, Setting, exact, simulate

FILE = examples.__file__


@pytest.mark.parametrize("name", ["weight", "factory", "whole"])
def test_a_parameter_reaches_a_weight_a_factory_and_an_operator(tmp_path, name):
    (tmp_path / "my.py").write_text(
        "import neurodrift\n"
        "def weight(step, r, beta=1): return step**-beta\n"
        "def factory(beta): return neurodrift.Operator(lambda step, r: step**-beta)\n"
        "whole = neurodrift.Operator(weight)\n"
    )
    setting = Setting(operator=f"{tmp_path}/my.py:{name}:beta=2")
    expected = exact(Setting(operator="power-law:2"), 16).rows[0].mean
    assert exact(setting, 16).rows[0].mean == pytest.approx(expected)
    assert simulate(setting, 16, runs=30).notes == ()


@pytest.mark.parametrize(("word", "mean"), [("false", 8), ("False", 8), ("true", 4)])
def test_a_parameter_can_be_a_truth_value(tmp_path, word, mean):
    (tmp_path / "my.py").write_text(
        "import neurodrift\n"
        "step = lambda k, draw, n, fast=False: k + (2 if fast else 1)\n"
        "p = neurodrift.Process(lambda draw, n: 0, step, lambda k, n: k >= n)"
    )
    assert exact(f"{tmp_path}/my.py:p:fast={word}", 8).rows[0].mean == mean


def test_a_mutation_has_no_rate():
    assert exact(Setting(operator=f"{FILE}:one_gene"), 4).to_dict()["setting"]["rate"] is None
    with pytest.raises(InputError, match="does not apply to a mutation"):
        exact(Setting(operator=f"{FILE}:one_gene", rate="1/2"), 4)


def test_an_edit_takes_effect_at_once_even_in_a_helper(tmp_path):
    (tmp_path / "my.py").write_text("from helper import BETA\ndef w(step, r): return step**-BETA\n")
    setting = Setting(operator=f"{tmp_path}/my.py:w")
    for beta in (1, 2):
        (tmp_path / "helper.py").write_text(f"BETA = {beta}\n")
        expected = exact(Setting(operator=f"power-law:{beta}"), 16).rows[0].mean
        assert exact(setting, 16).rows[0].mean == pytest.approx(expected)


def test_an_edit_to_a_helper_is_another_experiment(tmp_path):
    (tmp_path / "my.py").write_text(
        "import helper, neurodrift\n"
        "step = lambda k, draw, n: helper.up(k)\n"
        "count = neurodrift.Process(lambda draw, n: 0, step, lambda k, n: k >= n)"
    )
    means_and_note_counts = []
    for gain in (1, 2, 1):
        (tmp_path / "helper.py").write_text(f"GAIN = {gain}\ndef up(k): return k + GAIN\n")
        result = simulate(f"{tmp_path}/my.py:count", 8, runs=30, out=tmp_path / "out")
        means_and_note_counts.append((result.rows[0].mean, len(result.notes)))
    # Only the last result has a note, which says that its runs came from the store.
    assert means_and_note_counts == [(8, 0), (4, 0), (8, 1)]
