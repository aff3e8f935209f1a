"""A claim's verdict says no more than its proof, its cases and the claims that it uses allow.

`CLAIMS` is a user's file with one claim for each way in which that can go right or wrong.
`EXPECTED` has each claim's verdict, and some words of its summary.
"""

from pathlib import Path

import pytest

import neurodrift

CLAIMS = """
from dataclasses import replace
from fractions import Fraction

from neurodrift import Finding, claim
from neurodrift.theory import *

n = integer("n")
x = real("x")
NUMBERS = {n: range(-3, 9)}
WHOLE = Statement(given=[n > 0], then=n >= 1, cases=NUMBERS)
DOUBLE = Statement(given=[n > 0], then=2 * n >= 2, cases=NUMBERS)
SQUARE = Statement(then=n * n >= n, cases=NUMBERS)
FALSE = Statement(given=[n >= 0], then=n >= 1, cases=NUMBERS)
FALSE_FAR_OUT = Statement(then=n <= 100, cases=NUMBERS)
EMPTY = Statement(given=[n > 0, n < 1], then=n == 7, cases=NUMBERS)

@lemma("A slip")
def slip():
    return have(x > 0, x >= 1)

def add(id, statement, check):
    globals()[id] = claim(id, formula=statement)(check)

def prove_from(*facts):
    return lambda effort: effort.prove(*facts)

def answer(*args, **kwargs):
    return lambda effort: Finding(*args, **kwargs)

# Plain proofs, and those that the kernel refuses.
add("base", WHOLE, prove_from())
add("false", FALSE, prove_from())
add("false-far-out", FALSE_FAR_OUT, prove_from())
add("slipped", WHOLE, lambda effort: effort.prove(slip()))
add("malformed", WHOLE, lambda effort: effort.prove(cite("base", Statement(then=x, cases={}))))
add("only-shown", "1 = 2", prove_from())
hypotheses = [n >= 0]
add("changed-later", Statement(given=hypotheses, then=n <= 100, cases=NUMBERS), prove_from())
hypotheses.append(n <= 5)

# Steps in prose.
leap = argue("Leap", "", SQUARE)
add("prose", SQUARE, prove_from(argue("Leap", "Trust me.", SQUARE, assumes=["Euclid"])))
add("false-prose", WHOLE, prove_from(argue("Leap", "", FALSE)))
add("vacuous-prose", WHOLE, prove_from(argue("Leap", "", EMPTY)))

# Verdicts without a proof.
add("said-so", FALSE_FAR_OUT, answer("proved", "I say so."))
add("on-paper", "1 = 2", answer("proved", "See my draft."))
add("tried", SQUARE, answer("verified", "I tried some."))
add("measured", None, answer("consistent", "It fits.", uses=("false",)))

# Proofs with another finding beside them.
contradiction = Finding("contradicted", "The data say no.")
side_check = Finding("refuted", "My helper is wrong.")
add("backed", WHOLE, lambda effort: effort.prove().backed_by(contradiction))
add("side-check", WHOLE, lambda effort: effort.prove().backed_by(side_check))
add("side-check-first", WHOLE, lambda effort: side_check.backed_by(effort.prove()))
add("dropped", SQUARE, lambda effort: Finding("proved", "").backed_by(effort.prove(leap)))

# Proofs that cite other claims.
add("on-base", DOUBLE, prove_from(cite("base", WHOLE)))
add("on-prose", SQUARE, prove_from(cite("prose", SQUARE)))
add("on-false", WHOLE, prove_from(cite("false", FALSE)))
add("on-error", WHOLE, prove_from(cite("false-far-out", FALSE_FAR_OUT)))
add("on-on-error", WHOLE, prove_from(cite("on-error", WHOLE)))
add("on-nothing", WHOLE, prove_from(cite("no-such-claim", WHOLE)))
add("on-said-so", FALSE_FAR_OUT, prove_from(cite("said-so", FALSE_FAR_OUT)))
add("on-tried", SQUARE, prove_from(cite("tried", SQUARE)))
add("on-backed", WHOLE, prove_from(cite("backed", WHOLE)))
add("misquote", FALSE_FAR_OUT, prove_from(cite("base", FALSE_FAR_OUT)))
add("circle", FALSE_FAR_OUT, prove_from(cite("circle", FALSE_FAR_OUT)))

# Statements that say nothing, or that cannot be tested.
never_met = implies([n > 0, n < 1], n == 7)
twin = real("n")
add("vacuous", EMPTY, prove_from())
add("untested", Statement(then=x == x, cases={}), prove_from())
add("clash", Statement(then=twin <= n, cases={**NUMBERS, twin: [-9]}), prove_from())
add("disordered", Statement(then=x == x, cases={x: [n], **NUMBERS}), prove_from())
for id, then in {
    "hidden": never_met,
    "nested": (n == n) & never_met,
    "nested-twice": (n == n) & implies(n > 0, (n > 0) & implies(n < 1, n == 7)),
    "nested-in-a-name": define("P", "a property", never_met),
    "nested-and-met": implies(n > 0, n >= 1) & implies(n < 0, n <= -1),
}.items():
    add(id, Statement(then=then, cases=NUMBERS), prove_from())

# Statements at the edge of rounding.
TINY = Fraction(1, 10**150)
AMPLIFIED = Statement(given=[x >= 0], then=(sqrt(x) ** 2 - x) / TINY == 0, cases={x: [2]})
exp_is_positive = known("The exponential inverts the logarithm", x)
add("tiny", Statement(then=exp(x) > 0, cases={x: [-1000]}), prove_from(exp_is_positive))
add("close", Statement(then=x < x + TINY, cases={x: [1]}), prove_from())
add("too-close", Statement(then=x + TINY <= x, cases={x: [1]}), prove_from())
add("amplified", AMPLIFIED, prove_from(known("The square root", x)))
add("amplified-tried", AMPLIFIED, answer("verified", "I tried some."))

# Findings that are edited after the proof.
def prove_and_edit(*facts, **changes):
    return lambda effort: replace(effort.prove(*facts), **changes)

add("uncited", FALSE_FAR_OUT, prove_and_edit(cite("false-far-out", FALSE_FAR_OUT), uses=("base",)))
add("unquoted", FALSE_FAR_OUT, prove_and_edit(cite("base", FALSE_FAR_OUT), queries=(), evidence={}))
add("unargued", SQUARE, prove_and_edit(leap, verdict="proved", argued=()))
add("also-uses", WHOLE, prove_and_edit(uses=("tried",)))

# Proofs that are taken from another claim. "keeps" runs before those that take its finding.
proofs = []

def prove_and_keep(effort):
    proofs.append(effort.prove())
    return proofs[0]

def copy_evidence(effort):
    return Finding("proved", "", proofs[0].evidence, queries=proofs[0].queries)

add("keeps", WHOLE, prove_and_keep)
add("takes", FALSE_FAR_OUT, lambda effort: proofs[0])
add("takes-informally", "1 = 2", lambda effort: proofs[0])
add("copied", FALSE_FAR_OUT, copy_evidence)
add("borrowed", FALSE_FAR_OUT, lambda effort: globals()["base"].check(effort))
swapped = replace(globals()["base"], id="swapped", formal=FALSE_FAR_OUT)
"""
EXPECTED = {
    "base": ("proved", "1 step."),
    "on-base": ("proved", "2 steps."),
    "prose": ("argued", "1 of them in prose"),
    "on-prose": ("argued", "It uses prose, which is argued"),
    "false": ("refuted", "It fails at n = 0"),
    "on-false": ("error", "It uses false, which is refuted"),
    "false-far-out": ("error", "refuses the lemma “The statement”"),
    "on-error": ("error", "could not be checked"),
    "on-on-error": ("error", "It uses on-error"),
    "on-nothing": ("error", "no such claim"),
    "misquote": ("error", "that base does not say"),
    "circle": ("error", "in a circle"),
    "borrowed": ("error", "does not follow"),
    "vacuous": ("inconclusive", "may contradict each other"),
    "false-prose": ("error", "“Leap” is at fault. It fails at n = 0"),
    "vacuous-prose": ("error", "“Leap” is at fault"),
    "slipped": ("error", "“A slip”, in line 20 of mine.py"),
    "malformed": ("error", "of mine.py. x is no formula"),
    "only-shown": ("error", "Give the claim a Statement"),
    "untested": ("error", "no values for x"),
    "said-so": ("error", "does not return `effort.prove`"),
    "on-said-so": ("error", "It uses said-so"),
    "dropped": ("error", "does not return `effort.prove`"),
    "hidden": ("inconclusive", "may contradict each other"),
    "clash": ("error", "n stands for two different things"),
    "disordered": ("error", "must come after those of n"),
    "tiny": ("proved", "2 steps"),
    "changed-later": ("error", "does not follow from the facts given: (n <= 100)"),
    "on-tried": ("verified", "It uses tried"),
    "backed": ("contradicted", "The data say no"),
    "on-backed": ("error", "which is contradicted"),
    "measured": ("error", "It uses false"),
    "uncited": ("error", "It uses false-far-out"),
    "unquoted": ("error", "that base does not say"),
    "unargued": ("argued", "1 of them in prose"),
    "also-uses": ("verified", "It uses tried"),
    "swapped": ("error", "does not follow"),
    "keeps": ("proved", "1 step"),
    "takes": ("error", "another statement"),
    "takes-informally": ("error", "another statement"),
    "copied": ("error", "does not return `effort.prove`"),
    "on-paper": ("argued", "Only the kernel"),
    "side-check": ("error", "My helper is wrong. That is a check beside the proof"),
    "side-check-first": ("error", "a check beside the proof"),
    "close": ("proved", "1 step"),
    "too-close": ("refuted", "They differ by 1e-150"),
    "amplified": ("proved", "2 steps"),
    "amplified-tried": ("inconclusive", "rounding could be why"),
    "nested": ("inconclusive", "within its conclusion"),
    "nested-twice": ("inconclusive", "within its conclusion"),
    "nested-in-a-name": ("inconclusive", "within its conclusion"),
    "nested-and-met": ("proved", "1 step"),
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    """Check the claims once, in one process, and return their outcomes by id."""
    path = tmp_path_factory.mktemp("claims") / "mine.py"
    path.write_text(CLAIMS, "utf-8")
    verification = neurodrift.verify(list(EXPECTED), claims=path, workers=1)
    return {outcome.id: outcome for outcome in verification.claims}


@pytest.mark.parametrize("id", EXPECTED)
def test_a_verdict_says_no_more_than_its_grounds(outcomes, id):
    verdict, words = EXPECTED[id]
    assert outcomes[id].verdict == verdict
    assert words in outcomes[id].summary


def test_the_json_says_what_a_claim_rests_on(run):
    Path("mine.py").write_text(CLAIMS, "utf-8")
    answer = run("verify on-prose --claims mine.py --json").json
    (claim,) = answer["claims"]
    (used,) = answer["supporting"]
    assert claim["uses"] == [used["id"]] == ["prose"]
    assert claim["assumes"] == ["Euclid"]
    assert claim["argued"] == ["Leap"]
    assert claim["formula"] == r"n\,n \geq n"
    assert "queries" not in claim
    # Programs for the first release read these two keys.
    assert [step["says"] for step in claim["evidence"]["steps"]] == ["The statement"]
    assert claim["evidence"]["rests_on"] == ["prose"]


def test_the_folder_has_the_queries_of_each_proof(run):
    Path("mine.py").write_text(CLAIMS, "utf-8")
    assert run("verify on-base --claims mine.py").status == 0
    files = sorted(Path("results/proofs").glob("*/*"))
    names = ["base/01-the-statement-1.smt2", "on-base/02-the-statement-1.smt2"]
    assert files == [Path("results/proofs", name) for name in names]
    assert all(file.read_text().endswith("(check-sat)\n") for file in files)


def test_a_paper_uses_its_own_claim_even_if_a_user_replaces_that(run):
    Path("mine.py").write_text(
        "from neurodrift import Finding, claim\n"
        "mine = claim('loss-formula-without-bias')(lambda effort: Finding('verified', 'Mine.'))\n"
    )
    answer = run("verify unique-optimum 'loss-formula-w*' --claims mine.py --profile quick --json")
    assert [claim["verdict"] for claim in answer.json["claims"]] == ["proved", "verified"]
