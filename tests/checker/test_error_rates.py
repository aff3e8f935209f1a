"""How often the statistical checks are wrong."""

from collections import Counter

import pytest
import synthetic

from neurodrift import Operator, Setting, simulate
from neurodrift.checks.growth.bound import Bound
from neurodrift.checks.operators.examination import Examination
from neurodrift.model.runs.runner import Runner


def report(figure, name, verdicts):
    true, false = (Counter(column) for column in zip(*verdicts, strict=True))
    figure(
        f"{name}, {len(verdicts)} seeds", f"true bound {dict(true)}, lacking log r {dict(false)}"
    )
    assert true["contradicted"] <= 0.01 * len(verdicts)
    assert false["contradicted"] >= 0.95 * len(verdicts)


@pytest.mark.parametrize("name", synthetic.CASES)
def test_growth_of_chosen_means(figure, name):
    report(figure, name, [synthetic.verdicts(name, seed) for seed in range(1000)])


@pytest.mark.parametrize("sizes", ["2^8..2^60:4", "2^6..2^14"])
def test_growth_of_bina(figure, sizes):
    samples = (simulate(Setting(), sizes, runs=300, seed=seed).rows for seed in range(200))
    verdicts = [[Bound(b).check(rows).verdict for b in ("log^2 r", "log r")] for rows in samples]
    report(figure, f"BINA over {sizes}", verdicts)


@pytest.mark.parametrize(
    "operator",
    [
        "self-adjusting",
        Operator(lambda step, r: step**-0.5, name="weight"),
        Operator(lambda step, r: 1.0, lambda rng, r: rng.integers(1, r + 1), name="sampler"),
    ],
    ids=["state", "weight", "sampler"],
)
def test_sound_operators_pass_on_100_seeds(operator):
    failures = []
    for seed in range(100):
        with Runner(seed) as runner:
            examination = Examination(runner, Setting(operator=operator), "16,1024", None, None)
            failures += [c for c in map(examination.check, examination.names) if not c.passed]
    assert failures == []
