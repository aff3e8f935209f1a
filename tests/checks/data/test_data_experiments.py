"""Which runs belong together."""

import json
from pathlib import Path

import numpy as np
import pandas
import pytest

from neurodrift import InputError, check_bound

SIZES = [10, 20, 40, 80, 160]


def runs(factor=1, seed=0, count=20, sizes=SIZES, **columns):
    n = np.repeat(sizes, count)
    time = np.ceil(np.random.default_rng(seed).gamma(4, factor * n**2))
    return pandas.DataFrame({"n": n, "time": time}).assign(**columns)


def both(**columns):
    """Two experiments, of which the second is three times as slow."""
    parts = (runs(1 + 2 * i, i, **{k: v[i] for k, v in columns.items()}) for i in range(2))
    return pandas.concat(parts, ignore_index=True)


def groups(data, bound=None, **options):
    found = {}
    for row in check_bound(data, bound or "n", **options).rows:
        found.setdefault(row.operator, []).append(row.runs)
    return found


def notes(data, **options):
    return " ".join(check_bound(data, "n", **options).notes)


@pytest.mark.parametrize(
    "data",
    [
        both(x=["easy", "hard"]),
        both(x=[2, 8]).sample(frac=0.7, random_state=0),
        both(x=[1, 2]).sample(frac=0.9, random_state=0).sort_index(),
        both(x=[1, 2]).sort_values("time"),
        pandas.concat([runs(count=40, x="a"), runs(9, count=2, x="b")]).sample(
            frac=1, random_state=0
        ),
        pandas.concat([runs(x="a"), runs(x="b", seed=1).eval("time = time * n // 40")]),
        pandas.concat([runs(sizes=[10, 20], x="a"), runs(sizes=[40, 80], x="b")]),
        pandas.concat([runs(sizes=[10, 40], x=2), runs(sizes=[20, 80], x=3)]),
        both(x=[lambda d: 1 / d.n, lambda d: 3 / d.n]).sample(frac=1, random_state=0),
        both(x=[2, 8]).groupby(["x", "n"]).time.describe(),
        pandas.concat(runs(4**x, x, count=1, x=x * x) for x in range(6)),
    ],
)
def test_a_setting_that_changes_the_times_is_never_pooled_unasked(data):
    with pytest.raises(InputError, match=r"different experiments.*`by='x'`.*`by='not x'`"):
        groups(data)
    assert len(groups(data, by="x")) > 1
    assert list(groups(data, by="not x")) == [None]


def test_a_column_that_the_bound_names_cannot_be_pooled():
    with pytest.raises(InputError, match="bound names 'x', so the runs cannot be pooled"):
        groups(both(x=[2, 3]), "n^x", by="not x")


def test_each_column_that_splits_is_named_and_by_gives_a_growth_for_each(run):
    parts = [runs(1, 0, kind="a", k=0), runs(3, 1, kind="b", k=2), runs(9, 2, kind="b", k=5)]
    pandas.concat(parts).to_csv("all.csv")
    answer = run("bound all.csv --bound n^2")
    assert (answer.status, "--by 'kind' and --by 'k'." in answer.err) == (2, True)
    assert run("bound all.csv --bound n^2 --by kind").status == 2
    growths = run("bound all.csv --bound n^2 --by KIND --by k --json").json["growths"]
    assert [each["operator"] for each in growths] == ["kind=a, k=0", "kind=b, k=2", "kind=b, k=5"]
    assert "Did you mean 'kind'" in run("bound all.csv --bound n --by kid").err


@pytest.mark.parametrize(
    "column",
    [
        lambda d: np.ceil(d.time / d.n**2),
        lambda d: d.time / 1000,
        lambda d: (d.time > 4 * d.n**2).map({False: "2024-05-01", True: "2024-05-02"}),
        lambda d: d.n // 2,
        lambda d: d.index % 2 * 7,
    ],
)
@pytest.mark.parametrize("order", ["n", "time"])
def test_an_outcome_or_a_setting_without_effect_does_not_split(column, order):
    assert groups(runs(count=50, x=column).sort_values(order, kind="stable")) == {None: [50] * 5}


def test_summaries_that_disagree_are_not_pooled_even_without_a_column():
    data = both(x=[1, 2]).groupby(["x", "n"]).time.agg(["mean", "std", "count"]).droplevel("x")
    with pytest.raises(InputError, match="Several rows sum up runs of one size, such as 10"):
        groups(data)


def test_names_tell_outcomes_from_settings():
    assert groups(runs(rank=lambda d: d.groupby("n").time.rank())) == {None: [20] * 5}
    assert groups(both(rng_seed=[11, 42])) == {None: [40] * 5}
    assert groups(runs(count=50, restarts=lambda d: 2 + (d.time > 4 * d.n**2))) == {None: [50] * 5}
    for name in ("fitness", "run"):
        with pytest.raises(InputError, match=f"`by='{name}'`"):
            groups(both(**{name: ["OneMax", "Jump"]}))


@pytest.mark.parametrize(
    ("name", "cells"), [("restarts", [0, 5]), ("best_of", [1, 5]), ("run", ["mu1", "mu5"])]
)
def test_a_runs_usual_name_does_not_hide_a_grid_of_settings(name, cells):
    with pytest.raises(InputError, match=f"`by='{name}'`"):
        groups(both(**{name: cells}))


def test_row_numbers_get_no_note_but_the_keys_of_a_concatenation_split():
    for data in (
        runs(),
        runs().sample(frac=0.8, random_state=0),
        pandas.concat([runs(), runs(seed=1)]),
    ):
        assert "column 1" not in notes(data)
    with pytest.raises(InputError, match="`by='column 1'`"):
        groups(pandas.concat({1: runs(), 2: runs(3, 1)}))


def test_files_with_the_same_runs_are_not_counted_twice():
    with pytest.raises(InputError, match="same times at size 10"):
        groups([runs(), runs(count=30)])
    assert len(groups([runs(), runs(count=30)], by="file")) == 2


def test_pooling_over_one_column_hides_no_other():
    with pytest.raises(InputError, match="`by='x'`"):
        groups(both(x=["a", "b"]).assign(token=range(200)), by="not token")


def test_labels_that_differ_in_letter_case_are_never_merged():
    assert list(groups(both(algorithm=["cGA", "CGA"]))) == ["cGA", "CGA"]
    assert "'cGA' and 'CGA' in column 'algorithm'" in notes(both(algorithm=["cGA", "CGA"]))
    assert "checked apart" not in notes(both(algorithm=["cGA", "RLS"]))
    with pytest.raises(InputError, match="`by='x'`"):
        groups(both(x=["cGA", "CGA"]))


def test_the_encoding_of_an_accent_splits_no_label():
    data = [runs(algorithm="Lévy"), runs(seed=1, algorithm="Le\u0301vy")]
    assert groups(data) == {"Lévy": [40] * 5}


def test_versions_with_the_same_number_are_told_apart():
    data = both(version=["3.1", "3.10"])
    assert list(groups(data, by="version")) == ["version=3.1", "version=3.10"]
    assert "'3.1' and '3.10'" in notes(data, by="version")


@pytest.mark.parametrize("between", ["\n", "# the other variant\n", "n,time\n"])
def test_blocks_of_a_file_pool_only_if_their_times_agree(tmp_path, between):
    def file_with(second):
        path = tmp_path / "blocks.csv"
        rest = second.to_csv(index=False, header=False)
        path.write_text(runs().to_csv(index=False) + between + rest)
        return path

    assert groups(file_with(runs(seed=1))) == {None: [40] * 5}
    with pytest.raises(InputError, match="`by='block'`"):
        groups(file_with(runs(3, seed=1)))
    assert list(groups(file_with(runs(3, seed=1)), by="block").values()) == [[20] * 5] * 2


def test_a_markdown_table_is_read(tmp_path):
    (tmp_path / "table.md").write_text(runs().to_markdown(index=False))
    assert groups(tmp_path / "table.md") == groups(runs())


def test_a_report_does_not_replace_the_table_that_it_is_about(run):
    assert run("exact -r 8..64 --out results").status == 0
    before = Path("results/tables/runtimes.csv").read_bytes()
    answer = run("bound results/tables/runtimes.csv --fit --out results")
    assert (answer.status, "which holds the data" in answer.err) == (2, True)
    assert Path("results/tables/runtimes.csv").read_bytes() == before


def test_a_value_with_too_few_runs_withholds_only_what_it_could_change():
    sizes = [40, 60, 80, 100, 120, 140, 160]
    rare = runs(count=1, sizes=sizes, x="b", time=lambda d: 4 * d.n**2)
    data = pandas.concat([runs(count=200, sizes=sizes, x="a"), rare])
    withheld = check_bound(data, "n^2.5").growth
    assert (withheld.verdict, "`by='x'`" in withheld.reason) == ("inconclusive", True)
    assert check_bound(data, "n^2.5", by="not x").growth.verdict == "consistent"
    assert check_bound(data.rename(columns={"x": "host"}), "n^2.5").growth.verdict == "consistent"
    bounds = ("n^4", "n", "Omega(n^1.5)", "Omega(n^0.5)")
    verdicts = [check_bound(data, bound).growth.verdict for bound in bounds]
    assert verdicts == ["consistent", "contradicted", "inconclusive", "consistent"]


def test_replicates_are_seldom_refused():
    refused = 0
    for seed in range(200):
        try:
            groups(runs(seed=seed, count=12, batch=lambda d: d.index % 3).to_dict("list"))
        except InputError:
            refused += 1
    assert refused <= 1


def test_our_own_final_states_do_not_split():
    ours = both(side=[3, 7]).assign(
        operator="walk", run=lambda d: d.groupby("n").cumcount(), censored=0
    )
    ours = ours.rename(columns={"n": "r"})[["operator", "r", "run", "time", "censored", "side"]]
    assert groups(ours.to_dict("list")) == {"walk": [40] * 5}
    with pytest.raises(InputError, match="'side'"):  # two exports, joined and told apart by hand
        groups(ours.assign(run=ours.run % 20).to_dict("list"))


def test_files_pool_only_if_their_times_agree():
    assert groups([runs(), runs(seed=1)]) == {None: [40] * 5}
    assert "pooled over 'file'" in notes([runs(sizes=[8]), runs(sizes=[16])])
    with pytest.raises(InputError, match="`by='file'`"):
        groups([runs(), runs(2, 1)])
    assert list(groups([runs(), runs(2, 1)], by="file")) == ["DataFrame 1", "DataFrame 2"]
    labelled = [runs(algorithm="EA"), runs(2, Algorithm="RLS"), runs(seed=1, ALGORITHM="EA")]
    assert groups(labelled) == {"EA": [40] * 5, "RLS": [20] * 5}


def test_a_variable_of_the_bound_splits_unless_it_follows_the_size():
    data = both(mu=[1, 3], lam=[lambda d: d.n // 2, lambda d: d.n * 3 // 2], min=[0, 0])
    result = check_bound(data, "mu lam min(n, 20)")
    assert [each.operator for each in result.growths] == ["mu=1", "mu=3"]
    assert result.growths[1].values[:3] == (3 * 15 * 10, 3 * 30 * 20, 3 * 60 * 20)


def test_n_is_the_size_only_if_no_other_column_is_called_so():
    data = both(m=[4, 12]).set_axis(["r", "time", "n"], axis=1)
    growths = check_bound(data, "n r", size="r").growths
    assert [(each.operator, each.values[0]) for each in growths] == [("n=4", 40), ("n=12", 120)]
    assert check_bound(runs().rename(columns={"n": "dim"}), "dim n").growth.values[0] == 100


def test_many_sizes():
    assert groups({n: [n] for n in range(2, 5003)}) == {None: [1] * 5001}
    with pytest.raises(InputError, match="more than 10000 different sizes"):
        groups({n: [1] for n in range(2, 10_003)})


def log(folder, rows, best, info="", size=2, columns="evaluations raw_y"):
    """IOHexperimenter's files for one run of nine evaluations."""
    folder.mkdir()
    (folder / "runs.dat").write_text(f"{columns}\n{rows}\n")
    run = {"instance": 1, "evals": 9, "best": {"evals": best[0], "y": best[1]}}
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
    (row,) = check_bound(log(tmp_path / "log", rows, best), "1", target=target).rows
    assert (row.mean, row.censored) == expected


def test_a_hit_that_the_logs_decimals_hide_is_refused(tmp_path):
    folder = log(tmp_path / "log", "1 1.0\n4 0.0000000000", (7, 1e-13))
    with pytest.raises(InputError, match="ten decimals, too few"):
        check_bound(folder, "1", target=1e-12)
    with pytest.raises(InputError, match="does not record which runs finished"):
        check_bound(folder, "1", target="recorded")


def test_ioh_algorithms_differ_by_their_info(tmp_path):
    for info in ("mu=1", "mu=5"):
        log(tmp_path / info, "1 0.0", (1, 0), info)
    assert list(groups(tmp_path, target=0)) == ["EA on f, mu=1", "EA on f, mu=5"]
    assert groups(sorted(tmp_path.iterdir()), target=0, by="not info") == {"EA on f": [2]}
    sized = [log(tmp_path / str(n), "1 0.0", (1, 0), f"n={n}", n) for n in (2, 4)]
    assert groups(sized, target=0) == {"EA on f": [1, 1]}


def test_a_second_objective_is_not_passed_over_in_silence(tmp_path):
    folder = log(tmp_path / "log", "1 0.0 7.0", (1, 0), columns="evaluations raw_y F2")
    assert "also hold 'F2'" in notes(folder, target=0)
