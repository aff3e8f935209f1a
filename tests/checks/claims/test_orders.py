"""A statement loses its verdict if its hypotheses miss its range, or its bound its order."""

import pytest

import neurodrift
from neurodrift.theory import Order, Refused, exp, integer, ln, r, real, sqrt
from neurodrift.theory.display.orders import order_text

CLAIMS = """
from dataclasses import replace

from neurodrift import Finding, claim
from neurodrift.checks.claims import proving
from neurodrift.checks.claims.finding import Derivation
from neurodrift.theory import *

n = integer("n")
q = real("q")
SUM = sum_over(length, 1, n, q)
twin = integer("n", "another")
CASES = {n: [1, 5], q: [1, 2]}
GIVEN = [n >= 1, q >= 1]
LINEAR = Order(SUM <= n, factor=2 * q)
QUADRATIC = Order(SUM <= n**2, factor=q)
FROM_BELOW = Order(SUM >= n, factor=1)
OF_N = Order(n >= n, factor=1)
FACTS = [
    term_by_term(GIVEN, SUM <= q * n, partial=lambda k: k * q),
    term_by_term(GIVEN, SUM >= q * n, partial=lambda k: k * q),
    times(q >= 1, n >= 1),
    times(q * n >= 1, n >= 1),
]

def add(id, words="The sum is O(n).", **changes):
    fields = {"given": GIVEN, "then": SUM <= q * n, "orders": [LINEAR], "cases": CASES} | changes
    def check(effort):
        return effort.prove(*FACTS, asymptotics=FACTS)
    check.__doc__ = words
    globals()[id] = claim(id, formula=Statement(**fields))(check)

add("right", covers=[n >= 2, q == 2])
add("weakened", then=SUM <= q * n * n)
add("weakened-honestly", "It is O(n²).", then=SUM <= q * n * n, orders=[QUADRATIC])
add("other-words", "The sum is O(log n).")
add("both-sides", "It is Θ(n).", then=(SUM <= q * n) & (SUM >= n), orders=[LINEAR, FROM_BELOW])
add("two-quantities", "It is Θ(n).", then=(SUM <= q * n) & (n >= n), orders=[LINEAR, OF_N])
add("one-side", "It is Θ(n).")
add("factor-0", "It is Ω(n²).", then=SUM >= n, orders=[Order(SUM >= n**2, factor=0)])
add("other-quantity", orders=[Order(SUM + 1 <= n, factor=2 * q)])
add("narrowed", given=[*GIVEN, q <= 1], covers=GIVEN)
add("narrowed-inside", then=(q > 0) & implies(q <= 1, SUM <= q * n), covers=GIVEN)
add("empty-range", covers=[n >= 1, q >= 1, q < 1], orders=[])
add("bounded-size", given=[*GIVEN, n <= 1000])
add("odd-sizes", given=[*GIVEN, n == 2 * floor(n / 2) + 1])
add("sum-in-range", given=[*GIVEN, SUM >= 0])
add("unlisted", covers=[*GIVEN, integer("m") > n, integer("m") <= n])
add("look-alike", covers=[*GIVEN, twin >= n], cases={**CASES, twin: [n]})
add("growing-constant", given=[*GIVEN, q == n], cases={n: [1, 5], q: [n]})

WEAK = Statement(given=GIVEN, then=SUM <= q * n * n, cases=CASES)

@claim("unproved", formula=replace(WEAK, orders=[LINEAR]))
def unproved(effort):
    return Finding("verified", "I tried some.")

@claim("skipped", formula=replace(WEAK, orders=[LINEAR]))
def skipped(effort):
    return proving.prove_statement(WEAK, FACTS, (), ())
"""
EXPECTED = {
    "right": ("proved", "3 steps"),
    "weakened": ("error", "“The order O(n)”"),
    "weakened-honestly": ("proved", "2 steps"),
    "other-words": ("error", "its words say O(log n), and it declares O(n)"),
    "both-sides": ("proved", "3 steps"),
    "one-side": ("error", "its words say Θ(n)"),
    "factor-0": ("error", "“The order Ω(n²)”"),
    "other-quantity": ("error", "no bound on the quantity"),
    "narrowed": ("error", "“The range”"),
    "narrowed-inside": ("error", "“The range”"),
    "empty-range": ("inconclusive", "the range that it covers"),
    "bounded-size": ("inconclusive", "may say nothing"),
    "growing-constant": ("inconclusive", "may say nothing"),
    "odd-sizes": ("proved", "2 steps"),
    "sum-in-range": ("inconclusive", "may say nothing"),
    "unlisted": ("error", "no values for m"),
    "look-alike": ("error", "n stands for two different things"),
    "two-quantities": ("error", "its words say Θ(n)"),
    "unproved": ("verified", "I tried"),
    "skipped": ("error", "another statement"),
}


@pytest.fixture(scope="module")
def verification(tmp_path_factory):
    folder = tmp_path_factory.mktemp("claims")
    path = folder / "mine.py"
    path.write_text(CLAIMS, "utf-8")
    return neurodrift.verify(list(EXPECTED), claims=path, workers=1)


@pytest.mark.parametrize("id", EXPECTED)
def test_a_verdict_needs_the_range_and_the_order(verification, id):
    (outcome,) = [outcome for outcome in verification.claims if outcome.id == id]
    verdict, words = EXPECTED[id]
    assert outcome.verdict == verdict
    assert words in outcome.summary


def test_an_order_without_a_proof_is_not_shown(verification):
    (outcome,) = [outcome for outcome in verification.claims if outcome.id == "unproved"]
    assert not outcome.evidence["statement"]["orders"]


def test_the_report_prints_the_order_from_its_term(run, tmp_path):
    (tmp_path / "mine.py").write_text(CLAIMS, "utf-8")
    (claim,) = run("verify right --claims mine.py --json").json["claims"]
    statement = claim["evidence"]["statement"]
    assert statement["covers"] == [r"n \geq 2", "q = 2"]
    assert [(order["order"], order["fixed"]) for order in statement["orders"]] == [("O(n)", ["q"])]
    assert " is O(n), for fixed " in (tmp_path / "results/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("term", "text"),
    [
        (ln(r) ** 2, "O(log² r)"),
        (r * ln(r), "O(r log r)"),
        (ln(r) * ln(ln(r)), "O(log r log log r)"),
        (1 / (r * ln(r)), "O(1/(r log r))"),
        ((r / ln(r)) ** 12, "O((r/log r)¹²)"),
        (ln(r) * sqrt(r), "O((log r) √r)"),
    ],
)
def test_an_order_is_written_as_people_write_it(term, text):
    assert order_text(Order(real("T") <= term, factor=1)) == text


@pytest.mark.parametrize(
    "make",
    [
        lambda: Order(real("T") == r, factor=1),
        lambda: Order(real("T") <= r * integer("n"), factor=1),
        lambda: Order(real("T") <= r, factor=r),
        lambda: Order(real("T") <= r, factor=1, start=r),
        lambda: order_text(Order(real("T") <= exp(r), factor=1)),
    ],
)
def test_an_order_that_would_mislead_is_refused(make):
    with pytest.raises(Refused):
        make()
