import math

import cases
import numpy as np
import pytest
from scipy import stats

from neurodrift import InputError, Process, Setting, check_bound, exact, simulate


def order_of(result):
    return result.fit.best.power, result.fit.best.logs


@pytest.mark.parametrize(
    ("operator", "order"), [("harmonic", (0, 2)), ("uniform", (1, 0)), ("local", (2, 0))]
)
def test_the_orders_of_the_operators(operator, order):
    assert order_of(exact(Setting(operator=operator), "8..128", fit=True)) == order


def test_the_constant_of_the_coupon_collector():
    rng, sizes = np.random.default_rng(0), [2**k for k in range(4, 13)]
    data = {n: rng.geometric(np.arange(1, n + 1) / n, (300, n)).sum(axis=1) for n in sizes}
    result = check_bound(data, fit=True)
    low, high = result.fit.best.ci
    assert order_of(result) == (1, 1)
    assert 0.8 < low < 1 < high < 1.2


def test_an_order_with_a_logarithm_below():
    rng = np.random.default_rng(0)
    data = {2**k: 4**k / k * rng.gamma(25, 1, 100) for k in range(4, 21)}
    assert check_bound(data, fit=True).fit.best.text == "r^2/log r"


@pytest.mark.parametrize("mean", [lambda n: n * math.log(math.log(n)), lambda n: n ** (4 / 3)])
def test_the_fit_names_no_order_that_is_contradicted(mean):
    data = {2**k: [mean(2**k)] * 10 for k in range(4, 21)}
    for power, logs in check_bound(data, fit=True).fit.orders:
        assert check_bound(data, f"Θ(n^{power} log(n)^({logs}))").growth.verdict != "contradicted"


def test_an_exponential_has_no_order():
    rng = np.random.default_rng(0)
    fit = check_bound({n: rng.exponential(1.3**n, 50) for n in range(10, 61, 5)}, fit=True).fit
    assert (fit.best, fit.orders) == (None, ())
    assert "exponential" in fit.reason


def test_narrow_sizes_leave_many_orders_and_few_sizes_none():
    assert len(simulate(Setting(), "64,72,80,88", fit=True).fit.orders) > 5
    assert "4 sizes" in simulate(Setting(), "8,16,32", fit=True).fit.reason


def test_a_fit_leaves_censored_sizes_out_but_heeds_them():
    rng = np.random.default_rng(0)
    sizes = np.repeat([2**k for k in range(4, 14)], 300)
    times, is_cut_off = sizes * rng.gamma(9, 1, len(sizes)), sizes == 2**13

    def fit(times):
        return check_bound({"n": sizes, "time": times, "censored": is_cut_off}, fit=True).fit

    flattened, leaping = (fit(np.where(is_cut_off, cap, times)) for cap in (10**4, 10**8))
    assert (1, 0) in flattened.orders
    assert "r = 2^13 on are left out" in flattened.reason
    assert (1, 0) not in leaping.orders


def test_the_fit_in_json_and_in_the_report(run):
    answer = run(
        "simulate -r 2^8..2^32:4 --operator harmonic --operator self-adjusting --fit "
        "--json --out out"
    )
    first, second = answer.json["fits"]
    assert answer.json["fit"] == first
    assert first["orders"] == [{"power": 0, "logs": 2}]
    assert (second["best"]["power"], second["best"]["logs"]) == (0, 1)
    with open("out/report.md", encoding="utf-8") as report:
        assert "For self-adjusting: The order that fits" in report.read()


def _waiting(state, draw, n):
    return 1 if state == 0 and draw.chance(1 / n) else state


WAITING = Process(lambda draw, n: 0, _waiting, lambda state, n: state == 1)


@pytest.mark.parametrize("level", [0.01, 0.5, 0.999])
def test_exact_quantiles_of_a_geometric_law(level):
    found = exact(WAITING, "2,10,300", quantile=level).quantiles
    assert [row.quantile for row in found] == [stats.geom.ppf(level, 1 / n) for n in (2, 10, 300)]


def test_a_quantile_is_finite_where_the_mean_is_not():
    half_stuck = Process(lambda draw, n: 2 * draw.below(2), _waiting, WAITING.done)
    (row,) = exact(half_stuck, 16).rows
    assert math.isinf(row.mean)
    assert (row.quantile(1 / 4), row.quantile(3 / 4)) == (stats.geom.median(1 / 16), math.inf)


def test_intervals_of_a_quantile_cover_it():
    rng, trials = np.random.default_rng(0), 2000
    data = {n: rng.exponential(1, 40) for n in range(2, trials + 2)}
    rows = check_bound(data, "1", quantile="1/4").quantiles
    missed = sum(not row.ci[0] <= math.log(4 / 3) <= row.ci[1] for row in rows)
    assert 0 < missed <= stats.binom.isf(cases.ERROR_RATE, trials, 0.05)


def test_censored_runs_above_a_quantile_do_no_harm():
    """Two runs in five never end, and the others take about n."""
    rng = np.random.default_rng(0)
    sizes = np.repeat([2**k for k in range(4, 14)], 400)
    is_stuck = rng.random(len(sizes)) < 0.4
    times = np.where(is_stuck, 10**6, sizes * rng.gamma(4, 1, len(sizes)))

    def verdict(bound, quantile):
        data = {"n": sizes, "time": times, "censored": is_stuck}
        growth = check_bound(data, bound, quantile=quantile).growth
        assert growth.quantile == quantile
        return growth.verdict

    assert (verdict("Θ(n)", 0.25), verdict("sqrt(n)", 0.25)) == ("consistent", "contradicted")
    assert verdict("n", 0.75) == verdict("n", None) == "inconclusive"


def test_runs_censored_below_a_quantile_make_it_a_lower_bound():
    data = {"n": [8] * 5, "time": [1, 2, 3, 4, 5], "censored": [0, 1, 0, 0, 0]}
    (row,) = check_bound(data, "n", quantile=0.5).quantiles
    assert (row.quantile, row.censored, row.ci[1]) == (3, 1, math.inf)


def test_a_table_of_means_has_no_quantile():
    with pytest.raises(InputError, match="single runs"):
        check_bound({"n": [8], "mean": [3.0], "sd": [1.0], "runs": [50]}, "n", quantile=0.5)


@pytest.mark.parametrize("sizes", [[2**k for k in range(1, 10)], range(10, 101, 10)])
def test_the_interval_has_the_constant_of_onemax(sizes):
    """The means are the expansion by Hwang, Panholzer, Rolin, Tsai and Chen."""
    means = [math.e * (n + 1 / 2) * math.log(n) - 1.8925 * n + 0.5978 for n in sizes]
    table = {"n": sizes, "mean": means, "sd": means, "runs": [10**8] * len(sizes)}
    best = check_bound(table, fit=True).fit.best
    assert best.text == "r log r"
    assert best.ci[0] < math.e < best.ci[1]


def test_slow_growth_without_an_order_is_given_in_logarithms():
    data = {2**k: [k**1.5] * 10 for k in range(8, 61, 4)}
    assert "goes like (log r)^(1.50" in check_bound(data, fit=True).fit.reason
