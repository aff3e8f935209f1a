"""Proofs of users' own, and what a claim's verdict owes to the claims that it uses."""

from pathlib import Path

import pytest

import neurodrift

CLAIMS = """
from neurodrift import Finding, claim
from neurodrift.theory import *

n, x = integer("n"), real("x")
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

add("base", WHOLE, lambda effort: effort.prove())
add("on-base", DOUBLE, lambda effort: effort.prove(cite("base", WHOLE)))
add("prose", SQUARE, lambda e: e.prove(argue("Leap", "Trust me.", SQUARE, assumes=["Euclid"])))
add("on-prose", SQUARE, lambda effort: effort.prove(cite("prose", SQUARE)))
add("false", FALSE, lambda effort: effort.prove())
add("on-false", WHOLE, lambda effort: effort.prove(cite("false", FALSE)))
add("false-far-out", FALSE_FAR_OUT, lambda effort: effort.prove())
add("on-error", WHOLE, lambda effort: effort.prove(cite("false-far-out", FALSE_FAR_OUT)))
add("on-on-error", WHOLE, lambda effort: effort.prove(cite("on-error", WHOLE)))
add("on-nothing", WHOLE, lambda effort: effort.prove(cite("no-such-claim", WHOLE)))
add("misquote", FALSE_FAR_OUT, lambda effort: effort.prove(cite("base", FALSE_FAR_OUT)))
add("circle", FALSE_FAR_OUT, lambda effort: effort.prove(cite("circle", FALSE_FAR_OUT)))
add("borrowed", FALSE_FAR_OUT, lambda effort: globals()["base"].check(effort))
add("vacuous", EMPTY, lambda effort: effort.prove())
add("false-prose", WHOLE, lambda effort: effort.prove(argue("Leap", "", FALSE)))
add("vacuous-prose", WHOLE, lambda effort: effort.prove(argue("Leap", "", EMPTY)))
add("slipped", WHOLE, lambda effort: effort.prove(slip()))
add("only-shown", "1 = 2", lambda effort: effort.prove())
add("untested", Statement(then=x == x, cases={}), lambda effort: effort.prove())
add("said-so", FALSE_FAR_OUT, lambda effort: Finding("proved", "I say so."))
add("on-said-so", FALSE_FAR_OUT, lambda effort: effort.prove(cite("said-so", FALSE_FAR_OUT)))
leap = argue("Leap", "", SQUARE)
add("dropped", SQUARE, lambda effort: Finding("proved", "").backed_by(effort.prove(leap)))
add("tried", SQUARE, lambda effort: Finding("verified", "I tried some."))
add("on-tried", SQUARE, lambda effort: effort.prove(cite("tried", SQUARE)))
add("backed", WHOLE, lambda e: e.prove().backed_by(Finding("contradicted", "The data say no.")))
add("on-backed", WHOLE, lambda effort: effort.prove(cite("backed", WHOLE)))
add("hidden", Statement(then=implies([n > 0, n < 1], n == 7), cases=NUMBERS), lambda e: e.prove())
twin = real("n")
add("clash", Statement(then=twin <= n, cases={**NUMBERS, twin: [-9]}), lambda e: e.prove())
add("disordered", Statement(then=x == x, cases={x: [n], **NUMBERS}), lambda effort: effort.prove())
positive = known("The exponential inverts the logarithm", x)
add("tiny", Statement(then=exp(x) > 0, cases={x: [-1000]}), lambda e: e.prove(positive))
later = [n >= 0]
add("changed-later", Statement(given=later, then=n <= 100, cases=NUMBERS), lambda e: e.prove())
later.append(n <= 5)
add("measured", None, lambda effort: Finding("consistent", "It fits.", uses=("false",)))

from dataclasses import replace
from fractions import Fraction

def edited(*facts, **changes):
    return lambda effort: replace(effort.prove(*facts), **changes)

hearsay = cite("false-far-out", FALSE_FAR_OUT)
add("uncited", FALSE_FAR_OUT, edited(hearsay, uses=("base",)))
add("unquoted", FALSE_FAR_OUT, edited(cite("base", FALSE_FAR_OUT), queries=(), evidence={}))
add("unargued", SQUARE, edited(leap, verdict="proved", argued=()))
add("also-uses", WHOLE, edited(uses=("tried",)))
swapped = replace(globals()["base"], id="swapped", formal=FALSE_FAR_OUT)
kept = []
add("keeps", WHOLE, lambda effort: kept.append(effort.prove()) or kept[0])
add("takes", FALSE_FAR_OUT, lambda effort: kept[0])
add("takes-informally", "1 = 2", lambda effort: kept[0])
copy = lambda effort: Finding("proved", "", kept[0].evidence, queries=kept[0].queries)
add("copied", FALSE_FAR_OUT, copy)
add("on-paper", "1 = 2", lambda effort: Finding("proved", "See my draft."))
aside = Finding("refuted", "My helper is wrong.")
add("side-check", WHOLE, lambda effort: effort.prove().backed_by(aside))
add("side-check-first", WHOLE, lambda effort: aside.backed_by(effort.prove()))
TINY = Fraction(1, 10**150)
add("close", Statement(then=x < x + TINY, cases={x: [1]}), lambda effort: effort.prove())
add("too-close", Statement(then=x + TINY <= x, cases={x: [1]}), lambda effort: effort.prove())
AMPLIFIED = Statement(given=[x >= 0], then=(sqrt(x) ** 2 - x) / TINY == 0, cases={x: [2]})
add("amplified", AMPLIFIED, lambda effort: effort.prove(known("The square root", x)))
add("amplified-tried", AMPLIFIED, lambda effort: Finding("verified", "I tried some."))
never = implies([n > 0, n < 1], n == 7)
for id, then in {
    "nested": (n == n) & never,
    "nested-twice": (n == n) & implies(n > 0, (n > 0) & implies(n < 1, n == 7)),
    "nested-in-a-name": define("P", "a property", never),
    "nested-and-met": implies(n > 0, n >= 1) & implies(n < 0, n <= -1),
}.items():
    add(id, Statement(then=then, cases=NUMBERS), lambda effort: effort.prove())
"""
VERDICTS = {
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
    "slipped": ("error", "“A slip”, in line 16 of mine.py"),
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
    path = tmp_path_factory.mktemp("claims") / "mine.py"
    path.write_text(CLAIMS, "utf-8")
    found = neurodrift.verify(list(VERDICTS), claims=path, workers=1)
    return {outcome.id: outcome for outcome in found.claims}


@pytest.mark.parametrize("id", VERDICTS)
def test_a_verdict_says_no_more_than_its_grounds(outcomes, id):
    verdict, words = VERDICTS[id]
    assert outcomes[id].verdict == verdict
    assert words in outcomes[id].summary


def test_the_json_says_what_a_claim_rests_on(run):
    Path("mine.py").write_text(CLAIMS, "utf-8")
    answer = run("verify on-prose --claims mine.py --json").json
    (claim,), (used,) = answer["claims"], answer["supporting"]
    assert (claim["uses"], claim["assumes"], claim["argued"]) == (["prose"], ["Euclid"], ["Leap"])
    assert (claim["formula"], used["id"]) == (r"n\,n \geq n", "prose")
    assert "queries" not in claim
    released = [step["says"] for step in claim["evidence"]["steps"]], claim["evidence"]["rests_on"]
    assert released == (["The statement"], ["prose"])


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
