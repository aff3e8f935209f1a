"""The claim engines-agree: what rests on it, its power, its test, and its literal algorithm."""

import json
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

import neurodrift
from neurodrift import Setting, theory
from neurodrift.papers.fww2024.engines import laws
from neurodrift.papers.fww2024.engines.literal import sphere, steps
from neurodrift.papers.fww2024.engines.literal.algorithm import Algorithm
from neurodrift.papers.fww2024.engines.literal.chain import Chain
from neurodrift.papers.fww2024.engines.literal.landscape import Landscape
from neurodrift.papers.fww2024.engines.matches import Match

MEASURED = ("consistent", "inconclusive", "contradicted")
COLLECTION = """
import neurodrift as nd

def answer(id, verdict):
    return nd.claim(id, expected="open")(lambda effort: nd.Finding(verdict, "So it is."))

base = answer("mine-base", "contradicted")
fits = answer("mine-fits", "consistent")
unsure = answer("mine-unsure", "inconclusive")
differs = answer("mine-differs", "contradicted")
exact = answer("mine-exact", "verified")
false = answer("mine-false", "refuted")
"""


@pytest.fixture(scope="module")
def findings(quick_results):
    """Each claim's entry in results.json, by id."""
    results = json.loads((quick_results / "results.json").read_text(encoding="utf-8"))
    return {finding["id"]: finding for finding in results["claims"]}


def test_just_the_measured_claims_use_it(findings):
    assert findings["engines-agree"]["verdict"] == "consistent"
    users = {id for id, finding in findings.items() if "engines-agree" in finding["uses"]}
    measured = {id for id, finding in findings.items() if finding["verdict"] in MEASURED}
    assert users == measured - {"engines-agree"}


def test_only_the_trials_for_last_genes_stalls_and_sizes_lack_power(findings):
    rows = findings["engines-agree"]["evidence"]["tables"][0]["rows"]
    weak = [row for row in rows if (row["detectable_error"] or math.inf) > 0.1]
    assert all(row["rejects_10_percent"] for row in rows if row not in weak)
    assert {row["setting"] for row in weak if row["detectable_error"]} == {
        "BINA, three dimensions, near the optimum, r = 2^28",
        "online BINA, r = 2^60",
        "two neurons, near the optimum, r = 2^28",
        "NA in rounds, r = 400",
        "NA in rounds that stall, r = 6",
        "two neurons, r = 32",
    }


def verdicts_of(source, folder):
    path = folder / "mine.py"
    path.write_text(source)
    outcomes = neurodrift.verify("mine-*", claims=path, profile="quick", workers=1).claims
    return [outcome.verdict for outcome in outcomes]


def test_a_failure_of_what_measurements_use_spoils_only_measured_verdicts(tmp_path):
    verdicts = verdicts_of(COLLECTION + 'MEASUREMENTS_USE = "mine-base"', tmp_path)
    assert verdicts == ["contradicted", "error", "error", "error", "verified", "refuted"]


def test_a_users_claims_use_nothing_by_default(tmp_path):
    verdicts = verdicts_of(COLLECTION, tmp_path)
    assert verdicts[1:] == ["consistent", "inconclusive", "contradicted", "verified", "refuted"]


def test_measurements_use_one_id(tmp_path):
    with pytest.raises(neurodrift.InputError, match="Give the id of one claim"):
        verdicts_of(COLLECTION + 'MEASUREMENTS_USE = ["mine-base"]', tmp_path)


@pytest.mark.parametrize("hits", [0, 3, 10, 20, 45, 100])
def test_a_p_value_is_no_less_than_the_exact_one(hits):
    coin = laws.Law.of(np.array([0, 1]), np.array([0.9, 0.1]))
    exact = min(stats.binom.cdf(hits, 100, 0.1), stats.binom.sf(hits - 1, 100, 0.1))
    p_value = laws.p_value_of_mean(coin, coin.values, hits / 100, 100)
    assert min(1, 2 * exact) <= p_value <= exact**0.6 * 4


def test_pooled_samples_of_a_long_tailed_law_are_seldom_told_apart():
    rng = np.random.default_rng(0)
    rejections = 0
    for _ in range(300):
        pool = rng.lognormal(2, 1.5, 150).astype(np.int64)
        law = laws.Law.of(pool)
        sample = pool[:30]
        p_value = min(laws.p_value_of_location(law, sample), laws.p_value_of_shape(law, sample))
        rejections += p_value < 0.05
    assert rejections <= 0.1 * 300


def test_the_shape_shows_a_wrong_deviation_at_the_right_mean():
    law = laws.Law.of(np.arange(101), stats.binom.pmf(np.arange(101), 100, 0.5))
    sample = np.random.default_rng(0).normal(50, 6, 5000).round().astype(np.int64)
    assert laws.p_value_of_location(law, sample) > 0.01
    assert laws.p_value_of_shape(law, sample) < 1e-9


@pytest.mark.parametrize("found", [math.nan, [1, math.nan], [1, 2, 3], [1, 2.001]])
def test_a_match_fails_on_a_nan_a_shape_or_a_number(found):
    assert not Match("here", "it", found, [1, 2]).holds


@pytest.mark.parametrize(
    ("setting", "r", "mean"),
    [
        (Setting(), 16, 73.40635076),
        (Setting(angle="optimal"), 64, 51.97699313),
        (Setting(algorithm="na", problem="half", operator="local"), 64, 63.96923077),
    ],
)
def test_the_literal_chain_and_runs_give_the_known_mean(setting, r, mean):
    landscape = Landscape(setting, r)
    chain = Chain(landscape)
    assert chain.start_law() @ chain.time_moments()[0] == pytest.approx(mean)
    times = Algorithm(landscape, np.random.default_rng(0), 4000).run(cap=10_000).times
    assert abs(times.mean() - mean) < 4 * times.std() / math.sqrt(4000)


@pytest.mark.parametrize(("neurons", "bias"), [(1, "0"), (2, "0"), (4, "0"), (2, "1/2")])
def test_the_literal_loss_is_that_of_the_definition(neurons, bias):
    r = 10
    landscape = Landscape(Setting(problem="two-quarters", neurons=neurons, bias=bias), r)
    genes = landscape.uniform_genes(np.random.default_rng(0), 40 if bias == "0" else 4)
    problem = [(Fraction(0), Fraction(1, 2)), (Fraction(1), Fraction(3, 2))]
    for column, loss in zip(genes.T, landscape.loss(genes), strict=True):
        network = [
            theory.Neuron(Fraction(2 * angle, r), Fraction(bias), Fraction(bend, r))
            for angle, bend in column.reshape(-1, 2).tolist()
        ]
        fitness = float(theory.fitness(problem, network))
        assert 1 - loss / landscape.circle == pytest.approx(fitness, abs=1e-12)


def test_the_literal_loss_on_the_sphere_is_the_share_of_wrong_points():
    rng = np.random.default_rng(0)
    points = rng.standard_normal((3, 40_000))
    points /= np.linalg.norm(points, axis=0)
    for tilt, angle, bend in rng.random((12, 3)) * [math.pi, 2 * math.pi, math.pi]:
        axis = [np.cos(tilt), np.sin(tilt) * np.cos(angle), np.sin(tilt) * np.sin(angle)]
        is_wrong = (axis @ points >= np.cos(bend)) != (points[2] > 0)
        assert sphere.loss_on_half(tilt, angle, bend) == pytest.approx(is_wrong.mean(), abs=0.01)


@pytest.mark.parametrize("exponent", [1, 1.5])
def test_literal_lengths_follow_the_power_law(exponent):
    lengths = steps.draw_lengths(np.random.default_rng(0), 11, exponent, 50_000)
    weights = np.arange(1, 12) ** -float(exponent)
    expected = 50_000 * weights / weights.sum()
    assert stats.chisquare(np.bincount(lengths)[1:], expected).pvalue > 0.001
