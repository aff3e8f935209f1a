"""Results as data frames and as figures."""

import examples
import pytest

import neurodrift
from neurodrift import InputError, Setting

RUNS = {8: [30, 50, 70] * 10, 16: [60, 70, 90] * 10}
RESULTS = {
    "simulate": (lambda: neurodrift.simulate(Setting(), "8,16"), "size r"),
    "sweep": (lambda: neurodrift.exact(Setting(), 4, sweep="rate=0.2,0.5,1"), "rate"),
    "heat map": (lambda: neurodrift.exact(Setting(), 4, sweep=["beta=1,2", "rate=0.5,1"]), "beta"),
    "at": (lambda: neurodrift.simulate(examples.onemax, 8, at=20), "time t"),
    "drift": (lambda: neurodrift.drift(examples.onemax, 8, "zeros"), "potential Z"),
    "sampled": (lambda: neurodrift.drift(Setting(), 8, "loss", samples=20), "potential Z"),
    "scaling": (lambda: neurodrift.drift(examples.onemax, "8,16", find="zeros"), "size r"),
    "obstruction": (lambda: neurodrift.drift(Setting(), 16, find="X, Y"), "term"),
    "bound": (lambda: neurodrift.check_bound(RUNS, "r"), "size r"),
    "conform": (lambda: neurodrift.conform(RUNS, Setting()), "time t"),
    "operator check": (lambda: neurodrift.check_operator("local", r=8), "size r"),
}


@pytest.mark.parametrize("name", RESULTS)
def test_every_result_with_rows_has_a_frame_and_a_figure(name):
    make, label = RESULTS[name]
    result = make()
    assert result.to_frame()["r"].tolist() == [row.r for row in result.rows]
    figure = result.plot()
    assert label in [axes.get_xlabel() for axes in figure.axes]
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_the_frames_of_a_simulation():
    result = neurodrift.simulate(Setting(), 16, runs=7, sweep="rate=0.25,0.5", at="5,50")
    rows, runs, times = (result.to_frame(of) for of in ("rows", "runs", "at"))
    assert runs.groupby("rate")["time"].mean().tolist() == rows["mean"].tolist()
    assert list(runs) == [
        "operator",
        "rate",
        "r",
        "run",
        "time",
        "censored",
        "angle",
        "bend",
        "loss",
    ]
    assert list(zip(rows["ci_low"], rows["ci_high"], strict=True)) == [r.ci for r in result.rows]
    assert times["tail"].tolist() == [moment.tail for row in result.rows for moment in row.at]


def test_a_trace_has_its_moves():
    trace = neurodrift.trace(examples.onemax, 8)
    assert trace.to_frame()["zeros"].tolist() == [move.variables["zeros"] for move in trace.moves]
    assert trace.plot().axes[0].get_xlabel() == "iteration"


def test_what_a_result_lacks_is_named():
    result = neurodrift.exact(Setting(), 4)
    with pytest.raises(InputError, match="no single runs"):
        result.to_frame("runs")
    with pytest.raises(InputError, match="Choose from: growth"):
        result.plot("sweep")
