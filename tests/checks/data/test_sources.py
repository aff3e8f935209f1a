"""Tables of means, Python objects and several sources are read. The advice on others works."""

import gzip
import io
import json
import pathlib
import re
import shutil
import zipfile

import numpy as np
import pandas
import pytest

from neurodrift import InputError, Setting, check_bound, exact, simulate

TIMES = {16: [90, 70, 110, 84], 32: [250, 190, 300, 205], 64: [610, 480, 777, 501]}
RUNS = pandas.DataFrame([(n, t) for n in TIMES for t in TIMES[n]], columns=["n", "time"])
SUMMARY = RUNS.groupby("n").time.agg(["mean", "std", "count"])
WITH_FITNESS = RUNS.assign(fitness=range(12), algorithm="EA")
# The size, the number of runs, the mean and the deviation, which every form of the data must give.
MOMENTS = np.array([(n, 4, np.mean(times), np.std(times, ddof=1)) for n, times in TIMES.items()])


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(text, name="data.csv"):
    """Write a file, and return its name."""
    pathlib.Path(name).write_text(text)
    return name


def moments(data, **options):
    """Return what is read from the data, in a form that can be compared with `MOMENTS`."""
    rows = check_bound(data, "n", **options).rows
    return pytest.approx(np.array([(row.r, row.runs, row.mean, row.sd) for row in rows]))


@pytest.mark.parametrize(
    "frame",
    [
        RUNS,
        RUNS.sample(frac=1, random_state=0),
        RUNS.set_index("n"),
        RUNS.set_index("n", drop=False),
        RUNS.set_index("n").time,
        SUMMARY,
        SUMMARY.reset_index(),
        SUMMARY.set_axis(["MeanEvals", "std(evals)", "number of runs"], axis=1),
        SUMMARY.set_axis(["avg time (ms)", "sd", "N"], axis=1),
        SUMMARY.set_axis(["runtime", "stdev", "trials"], axis=1),
        RUNS.groupby("n").time.agg(["mean", "sem", "size"]),
        RUNS.groupby("n").time.agg(["count", "var", "mean"]),
        RUNS.groupby("n").time.describe(),
        RUNS.groupby("n").describe(),
        RUNS.groupby("n").agg(["mean", "std", "count"]).reset_index(),
        WITH_FITNESS.groupby(["algorithm", "n"])[["fitness", "time"]].agg(["mean", "std", "count"]),
        WITH_FITNESS.groupby(["n", WITH_FITNESS.fitness % 4 > 0]).time.describe().droplevel(1),
    ],
)
def test_pandas_objects_are_read_and_so_are_the_files_that_they_write(frame):
    assert moments(frame) == MOMENTS
    assert moments(save(frame.to_csv())) == MOMENTS


def test_a_header_of_two_rows_is_read_without_an_index():
    frame = WITH_FITNESS.groupby("n")[["fitness", "time"]].agg(["mean", "std", "count"])
    name = save(frame.reset_index().to_csv(index=False))
    assert moments(name) == MOMENTS
    assert check_bound(name, "n", time="fitness").rows[0].mean == 1.5


def test_a_summary_has_no_runs_but_keeps_its_quartiles():
    row = check_bound(RUNS.groupby("n").time.describe(), "n").rows[0]
    assert (row.times, row.median, row.quartiles) == (None, 87, (80.5, 95))
    assert row.ci[0] < row.mean < row.ci[1]
    assert moments(SUMMARY, time="mean") == MOMENTS


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("censored", [0, 1, 4]),
        ("solved", [4, 3, 0]),
        ("success_rate", [1, 0.75, 0]),
        ("success (%)", [100, 75, 0]),
        ("failures", [0, 1, 4]),
    ],
)
def test_a_summary_says_how_many_runs_are_censored(name, cells):
    rows = check_bound(SUMMARY.assign(**{name: cells}), "n").rows
    assert [row.censored for row in rows] == [0, 1, 4]


def test_our_own_summary_is_read_back():
    result = simulate(Setting(), "8,16", operator=["harmonic", "local"], runs=9, cap=60, out="out")
    rows = check_bound("out/tables/runtimes.csv", "r").rows
    for row, original in zip(rows, result.rows, strict=True):
        assert (row.operator, row.r) == (original.operator, original.r)
        assert (row.runs, row.censored) == (original.runs, original.censored)
        assert pytest.approx(row.mean) == original.mean


def test_a_setting_called_sd_does_not_make_a_summary():
    assert moments(RUNS.assign(sd=0.5, runs=4)) == MOMENTS
    assert check_bound(RUNS[::4].assign(runs=1), "n").rows[0].mean == 90


@pytest.mark.parametrize(
    ("data", "time"),
    [
        (RUNS.assign(std=RUNS.time / 3), None),
        (RUNS.rename(columns={"time": "avg_evals"}), "avg_evals"),
        (RUNS.rename(columns={"time": "median"}), "median"),
    ],
)
def test_several_rows_a_size_are_runs_unless_they_are_a_whole_summary(data, time):
    assert moments(data, time=time) == MOMENTS
    assert "Each row is taken as one run" in " ".join(check_bound(data, "n", time=time).notes)


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        (SUMMARY[["mean"]], {}, "holds means.*standard deviation.*number of runs"),
        (SUMMARY[["mean", "count"]], {"time": "mean"}, r"standard deviation \(`sd`\), so"),
        (SUMMARY[["mean", "std"]].rename(columns={"mean": "time"}), {}, "number of runs"),
        (RUNS.groupby("n").time.describe(), {"time": "50%"}, "neither a run's time nor a mean"),
        (RUNS.rename(columns={"time": "mean"}), {}, "holds means.*'mean' another"),
        (SUMMARY.assign(censored=5), {}, "more than all runs"),
        (SUMMARY.rename_axis(None), {}, "rename_axis"),
        ({16: 91.5, 32: 240.0}, {}, "'91.5', which is no list of runtimes"),
        ({16: []}, {}, "no list of runtimes"),
        ({"EA": TIMES}, {}, "no list of runtimes"),
        ({16: [1, None]}, {}, "'None' is not a number.*A run that failed"),
        ({}, {}, "no runs"),
        ([], {}, "empty"),
        (np.ones((3, 2)), {}, "of the type ndarray"),
        (RUNS, {"by": 3}, "no column's name"),
        (RUNS, {"by": [None]}, "no column's name"),
    ],
)
def test_what_is_too_little_is_refused(data, options, words):
    with pytest.raises(InputError, match=words):
        check_bound(data, "n", **options)


@pytest.mark.parametrize("others", [{}, {"sd": [0] * 8}, {"sd": [9] * 8}])
def test_exact_means_can_be_fitted(others):
    sizes = 2 ** np.arange(4, 12)
    result = check_bound(
        {"n": sizes, "mean": 3 * sizes**2 + 5 * sizes, **others}, fit=True, out="o"
    )
    assert (result.fit.best.power, result.fit.best.logs) == (2, 0)
    assert result.fit.best.constant == pytest.approx(3, rel=0.02)
    assert result.to_dict()["rows"][0]["runs"] is None
    assert result.to_frame()["mean"][0] == 848


def test_means_with_a_deviation_of_zero_are_exact():
    sizes = 2 ** np.arange(4, 12)
    table = {"n": sizes, "mean": sizes * np.log(sizes), "sd": [0] * 8}
    verdicts = [check_bound(table, bound).growth.verdict for bound in ("n log n", "n")]
    assert verdicts == ["consistent", "contradicted"]
    with pytest.raises(InputError, match="Several rows sum up runs of one size"):
        check_bound({"n": [8, 8], "mean": [3, 4], "sd": [0, 0]}, "n")


def test_the_table_of_exact_can_be_fitted():
    result = exact(Setting(operator="local"), "8..64", fit=True, out="out")
    assert check_bound("out/tables/runtimes.csv", fit=True).fit.orders == result.fit.orders


def test_a_mapping_may_be_from_sizes_or_from_names():
    assert moments(TIMES) == MOMENTS
    assert moments({str(n): np.array(times, np.float32) for n, times in TIMES.items()}) == MOMENTS
    assert moments(RUNS.to_dict("list")) == MOMENTS


def test_several_sources_of_any_kind_pool():
    run_number = RUNS.index % 4
    frame = RUNS[run_number == 0]
    file = save(RUNS[run_number == 1].set_axis(["Dimension", "evals"], axis=1).to_csv(sep=";"))
    summary = RUNS[run_number > 1].groupby("n").time.describe()
    assert moments([frame, file, summary]) == MOMENTS
    with pytest.raises(InputError, match="given twice"):
        check_bound(["data.csv", "./data.csv"], "n")


def test_a_dash_reads_standard_input(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(RUNS.to_csv().encode("utf-16"))))
    answer = run("bound - --bound n --json").json
    assert (answer["data"], answer["rows"][0]["mean"]) == ("standard input", 88.5)


def test_a_question_is_needed():
    with pytest.raises(InputError, match="`bound`, `fit`"):
        check_bound(TIMES)


@pytest.mark.parametrize(
    "options",
    [
        {"header": "n time solved"},
        {"header": "n,time,solved", "delimiter": ",", "fmt": "%d"},
        {"header": "n, time, solved", "footer": "the end"},
        {"header": "size and time\nn time solved\nmade on Monday", "delimiter": "\t"},
    ],
)
def test_what_numpy_saves_is_read(options):
    np.savetxt("runs.dat", RUNS.assign(solved=1), **options)
    assert moments("runs.dat") == MOMENTS


@pytest.mark.parametrize("first", ["# n time", "n time"])
def test_a_later_comment_that_repeats_the_header_drops_no_run(first):
    rows = check_bound(save(f"{first}\n8 1\n8 3\n# n time\n16 2\n"), "n").rows
    assert [(row.r, row.runs) for row in rows] == [(8, 2), (16, 1)]


@pytest.mark.parametrize("comment", ["# n,time", "# time,n", "# time against n", "# runs, n, time"])
def test_a_comment_above_the_header_is_not_the_header(comment):
    name = save(f"{comment}\n" + RUNS.to_csv(index=False, header=["bits1", "t2"]))
    assert moments(name, size="bits1", time="t2") == MOMENTS
    with pytest.raises(InputError, match="no size column among 'bits1', 't2'"):
        check_bound(name, "n")


@pytest.mark.parametrize("cell", ["", "NA", "inf", "-1"])
def test_a_failed_run_needs_the_time_of_its_end(cell):
    with pytest.raises(InputError, match=r"Row 3.*failed needs a time too.*enter the time"):
        check_bound(save(f"n,time,solved\n8,5,true\n8,{cell},false\n"), "n")


def write_gzip(path):
    path.write_bytes(gzip.compress(RUNS.to_csv().encode()))


@pytest.mark.parametrize(
    ("write", "shape"),
    [
        (lambda path: RUNS.to_json(path, orient="records", lines=True), "JSON lines"),
        (lambda path: RUNS.to_json(path, orient="records", indent=2), "JSON"),
        (RUNS.to_json, "JSON"),
        (lambda path: path.write_text(json.dumps(TIMES)), "JSON"),
        (write_gzip, "compressed"),
        (lambda path: pandas.DataFrame(TIMES).to_csv(path, index=False), "for each size"),
        (pandas.DataFrame(TIMES).add_prefix("n=").to_csv, "for each size"),
        (pandas.DataFrame(TIMES).T.add_prefix("run").rename_axis("n").to_csv, "for each run"),
    ],
)
@pytest.mark.parametrize("name", ["data.json", "data.csv"])
def test_the_advice_on_other_shapes_works(write, shape, name):
    write(pathlib.Path(name))
    with pytest.raises(InputError, match=shape) as caught:
        check_bound(name, "n")
    assert moments(eval(str(caught.value).partition("in Python: ")[2])) == MOMENTS


def test_the_advice_on_a_wide_frame_works():
    frame = pandas.DataFrame(TIMES)
    with pytest.raises(InputError, match="for each size") as caught:
        check_bound(frame, "n")
    assert moments(eval(str(caught.value).partition("in Python: ")[2])) == MOMENTS


def test_the_advice_on_an_archive_works():
    with zipfile.ZipFile("data.zip", "w") as archive:
        archive.writestr("runs.csv", RUNS.to_csv())
    with pytest.raises(InputError, match="an archive") as caught:
        check_bound("data.zip", "n")
    eval(re.search(r"shutil\..*\)", str(caught.value))[0], {"shutil": shutil})
    assert moments("unpacked/runs.csv") == MOMENTS


def test_cocos_files_are_recognised():
    save("suite = 'bbob', funcId = 1, DIM = 2, Precision = 1.000e-08\n", "bbobexp_f1.info")
    save("% f evaluations | g evaluations | best noise-free fitness\n1 0 +1e+00\n", "f1.dat")
    for data in (".", "bbobexp_f1.info", "f1.dat"):
        with pytest.raises(InputError, match=r"COCO.*cocopp\.load"):
            check_bound(data, "n")


@pytest.mark.parametrize("text", ["16,230\n16,249\n", "16,230,9000\n16,249,9001\n"])
def test_numbers_alone_lack_a_header(text):
    with pytest.raises(InputError, match="no header"):
        check_bound(save(text), "n")
