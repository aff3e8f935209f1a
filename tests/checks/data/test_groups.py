"""Runs are pooled only if they belong to one experiment, and `by` keeps them apart."""

from pathlib import Path

import numpy as np
import pandas
import pytest

from neurodrift import InputError, check_bound

SIZES = [10, 20, 40, 80, 160]


def runs(factor=1, seed=0, count=20, sizes=SIZES, **columns):
    """Return a table of runs with the mean time 4 · factor · n², and these further columns."""
    n = np.repeat(sizes, count)
    time = np.ceil(np.random.default_rng(seed).gamma(4, factor * n**2))
    return pandas.DataFrame({"n": n, "time": time}).assign(**columns)


def fast_and_slow(**columns):
    """Return a fast experiment and one three times as slow. Each column has a value for either."""
    fast = runs(**{name: first for name, (first, _) in columns.items()})
    slow = runs(factor=3, seed=1, **{name: second for name, (_, second) in columns.items()})
    return pandas.concat([fast, slow], ignore_index=True)


def groups(data, bound="n", **options):
    """Return the number of runs at each size, by the name of the experiment."""
    run_counts = {}
    for row in check_bound(data, bound, **options).rows:
        run_counts.setdefault(row.operator, []).append(row.runs)
    return run_counts


def notes(data, **options):
    return " ".join(check_bound(data, "n", **options).notes)


@pytest.mark.parametrize(
    "data",
    [
        fast_and_slow(x=["easy", "hard"]),
        fast_and_slow(x=[2, 8]).sample(frac=0.7, random_state=0),
        fast_and_slow(x=[1, 2]).sample(frac=0.9, random_state=0).sort_index(),
        fast_and_slow(x=[1, 2]).sort_values("time"),
        pandas.concat([runs(count=40, x="a"), runs(factor=9, count=2, x="b")]).sample(
            frac=1, random_state=0
        ),
        pandas.concat([runs(x="a"), runs(x="b", seed=1).eval("time = time * n // 40")]),
        pandas.concat([runs(sizes=[10, 20], x="a"), runs(sizes=[40, 80], x="b")]),
        pandas.concat([runs(sizes=[10, 40], x=2), runs(sizes=[20, 80], x=3)]),
        fast_and_slow(x=[lambda d: 1 / d.n, lambda d: 3 / d.n]).sample(frac=1, random_state=0),
        fast_and_slow(x=[2, 8]).groupby(["x", "n"]).time.describe(),
        pandas.concat(runs(factor=4**x, seed=x, count=1, x=x * x) for x in range(6)),
    ],
)
def test_a_setting_that_changes_the_times_is_never_pooled_unasked(data):
    with pytest.raises(InputError, match=r"different experiments.*`by='x'`.*`by='not x'`"):
        groups(data)
    assert len(groups(data, by="x")) > 1
    assert list(groups(data, by="not x")) == [None]


def test_a_column_that_the_bound_names_cannot_be_pooled():
    with pytest.raises(InputError, match="bound names 'x', so the runs cannot be pooled"):
        groups(fast_and_slow(x=[2, 3]), "n^x", by="not x")


def test_each_column_that_splits_is_named_and_by_gives_a_growth_for_each(run):
    parts = [
        runs(kind="a", k=0),
        runs(factor=3, seed=1, kind="b", k=2),
        runs(factor=9, seed=2, kind="b", k=5),
    ]
    pandas.concat(parts).to_csv("all.csv")
    answer = run("bound all.csv --bound n^2")
    assert answer.status == 2
    assert "--by 'kind' and --by 'k'." in answer.err
    assert run("bound all.csv --bound n^2 --by kind").status == 2
    growths = run("bound all.csv --bound n^2 --by KIND --by k --json").json["growths"]
    names = [growth["operator"] for growth in growths]
    assert names == ["kind=a, k=0", "kind=b, k=2", "kind=b, k=5"]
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
    data = (
        fast_and_slow(x=[1, 2])
        .groupby(["x", "n"])
        .time.agg(["mean", "std", "count"])
        .droplevel("x")
    )
    with pytest.raises(InputError, match="Several rows sum up runs of one size, such as 10"):
        groups(data)


def test_names_tell_outcomes_from_settings():
    assert groups(runs(rank=lambda d: d.groupby("n").time.rank())) == {None: [20] * 5}
    assert groups(fast_and_slow(rng_seed=[11, 42])) == {None: [40] * 5}
    assert groups(runs(count=50, restarts=lambda d: 2 + (d.time > 4 * d.n**2))) == {None: [50] * 5}
    for name in ("fitness", "run"):
        with pytest.raises(InputError, match=f"`by='{name}'`"):
            groups(fast_and_slow(**{name: ["OneMax", "Jump"]}))


@pytest.mark.parametrize(
    ("name", "cells"), [("restarts", [0, 5]), ("best_of", [1, 5]), ("run", ["mu1", "mu5"])]
)
def test_a_runs_usual_name_does_not_hide_a_grid_of_settings(name, cells):
    with pytest.raises(InputError, match=f"`by='{name}'`"):
        groups(fast_and_slow(**{name: cells}))


def test_row_numbers_get_no_note_but_the_keys_of_a_concatenation_split():
    for data in (
        runs(),
        runs().sample(frac=0.8, random_state=0),
        pandas.concat([runs(), runs(seed=1)]),
    ):
        assert "column 1" not in notes(data)
    with pytest.raises(InputError, match="`by='column 1'`"):
        groups(pandas.concat({1: runs(), 2: runs(factor=3, seed=1)}))


def test_files_with_the_same_runs_are_not_counted_twice():
    with pytest.raises(InputError, match="same times at size 10"):
        groups([runs(), runs(count=30)])
    assert len(groups([runs(), runs(count=30)], by="file")) == 2


def test_pooling_over_one_column_hides_no_other():
    with pytest.raises(InputError, match="`by='x'`"):
        groups(fast_and_slow(x=["a", "b"]).assign(token=range(200)), by="not token")


def test_labels_that_differ_in_letter_case_are_never_merged():
    assert list(groups(fast_and_slow(algorithm=["cGA", "CGA"]))) == ["cGA", "CGA"]
    assert "'cGA' and 'CGA' in column 'algorithm'" in notes(fast_and_slow(algorithm=["cGA", "CGA"]))
    assert "checked apart" not in notes(fast_and_slow(algorithm=["cGA", "RLS"]))
    with pytest.raises(InputError, match="`by='x'`"):
        groups(fast_and_slow(x=["cGA", "CGA"]))


def test_the_encoding_of_an_accent_splits_no_label():
    data = [runs(algorithm="Lévy"), runs(seed=1, algorithm="Le\u0301vy")]
    assert groups(data) == {"Lévy": [40] * 5}


def test_versions_with_the_same_number_are_told_apart():
    data = fast_and_slow(version=["3.1", "3.10"])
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
        groups(file_with(runs(factor=3, seed=1)))
    assert list(groups(file_with(runs(factor=3, seed=1)), by="block").values()) == [[20] * 5] * 2


def test_a_markdown_table_is_read(tmp_path):
    (tmp_path / "table.md").write_text(runs().to_markdown(index=False))
    assert groups(tmp_path / "table.md") == groups(runs())


def test_a_report_does_not_replace_the_table_that_it_is_about(run):
    assert run("exact -r 8..64 --out results").status == 0
    before = Path("results/tables/runtimes.csv").read_bytes()
    answer = run("bound results/tables/runtimes.csv --fit --out results")
    assert answer.status == 2
    assert "which holds the data" in answer.err
    assert Path("results/tables/runtimes.csv").read_bytes() == before


def test_a_value_with_too_few_runs_withholds_only_what_it_could_change():
    sizes = [40, 60, 80, 100, 120, 140, 160]
    rare = runs(count=1, sizes=sizes, x="b", time=lambda d: 4 * d.n**2)
    data = pandas.concat([runs(count=200, sizes=sizes, x="a"), rare])
    withheld = check_bound(data, "n^2.5").growth
    assert withheld.verdict == "inconclusive"
    assert "`by='x'`" in withheld.reason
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
    export = fast_and_slow(side=[3, 7]).assign(
        operator="walk", run=lambda d: d.groupby("n").cumcount(), censored=0
    )
    export = export.rename(columns={"n": "r"})[["operator", "r", "run", "time", "censored", "side"]]
    assert groups(export.to_dict("list")) == {"walk": [40] * 5}
    with pytest.raises(InputError, match="'side'"):  # two exports, joined and told apart by hand
        groups(export.assign(run=export.run % 20).to_dict("list"))


def test_files_pool_only_if_their_times_agree():
    assert groups([runs(), runs(seed=1)]) == {None: [40] * 5}
    assert "pooled over 'file'" in notes([runs(sizes=[8]), runs(sizes=[16])])
    with pytest.raises(InputError, match="`by='file'`"):
        groups([runs(), runs(factor=2, seed=1)])
    assert list(groups([runs(), runs(factor=2, seed=1)], by="file")) == [
        "DataFrame 1",
        "DataFrame 2",
    ]
    labelled = [runs(algorithm="EA"), runs(factor=2, Algorithm="RLS"), runs(seed=1, ALGORITHM="EA")]
    assert groups(labelled) == {"EA": [40] * 5, "RLS": [20] * 5}


def test_a_variable_of_the_bound_splits_unless_it_follows_the_size():
    data = fast_and_slow(mu=[1, 3], lam=[lambda d: d.n // 2, lambda d: d.n * 3 // 2], min=[0, 0])
    result = check_bound(data, "mu lam min(n, 20)")
    assert [growth.operator for growth in result.growths] == ["mu=1", "mu=3"]
    assert result.growths[1].values[:3] == (3 * 15 * 10, 3 * 30 * 20, 3 * 60 * 20)


def test_n_is_the_size_only_if_no_other_column_is_called_so():
    data = fast_and_slow(m=[4, 12]).set_axis(["r", "time", "n"], axis=1)
    growths = check_bound(data, "n r", size="r").growths
    first_values = [(growth.operator, growth.values[0]) for growth in growths]
    assert first_values == [("n=4", 40), ("n=12", 120)]
    assert check_bound(runs().rename(columns={"n": "dim"}), "dim n").growth.values[0] == 100


def test_up_to_10000_sizes_are_read():
    assert groups({n: [n] for n in range(2, 5003)}) == {None: [1] * 5001}
    with pytest.raises(InputError, match="more than 10000 different sizes"):
        groups({n: [1] for n in range(2, 10_003)})
