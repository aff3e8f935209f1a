"""The first page of `verify`'s report: what is established and how, and then what is not.

An *outcome* is a claim with its verdict. The *theorems* are the claims marked as `headline`, and
*our results* are the claims that hold and that no paper has. A verdict is *surprising* if it is the
opposite of what was expected, or an error. A *caveat* is a reservation with which a claim holds.

`HOLDING` is the verdicts of `_HOW_IT_HOLDS`, and `FAILING` is "contradicted" and "refuted". A
verdict's *backing* is a proof by the *kernel*, the trusted proof checker, or for a measurement a
*control*: a false statement that the same check rejects. `missing_backing` names what is lacking.
A claim's `fault` is what is to blame if it fails, and its `effect` is what that changes.
A *common ground* is a claim that very many others use.
"""

from collections import Counter
from collections.abc import Sequence

from neurodrift.reports.document import Document, Inline, Line, Mark, Table, TableRow, Text
from neurodrift.reports.pages.shared.proofs import OutcomesById
from neurodrift.reports.pages.verify import bounds, dependencies, verdicts
from neurodrift.reports.pages.verify.navigation import link_to_claim, part_heading
from neurodrift.reports.pages.verify.verdicts import FAILING, HOLDING
from neurodrift.reports.phrases import count_with_noun, join_inline, join_words
from neurodrift.reports.schema.claims import OutcomeJson, VerifyJson
from neurodrift.reports.schema.verdict import Verdict

_HOW_IT_HOLDS = {
    Verdict.PROVED: "proved",
    Verdict.ARGUED: "argued with steps in prose",
    Verdict.VERIFIED: "checked on a finite range",
    Verdict.CONSISTENT: "only measured",
}


def first_page(result: VerifyJson, outcomes_by_id: OutcomesById) -> Document:
    """Return the page on the claims that were asked for.

    The `supporting` claims, on which they rest, only add their surprises, caveats and bounds.
    """
    outcomes = result["claims"]
    supporting = result["supporting"]
    theorems = [outcome for outcome in outcomes if outcome["headline"]]
    answer = _answer_on_all_claims(outcomes)
    if theorems:
        answer = f"{_answer_on_theorems(theorems)} {answer}"

    blocks: Document = [Text(answer, style="lead")]
    blocks += _alerts(outcomes + supporting, outcomes_by_id)

    # The table of bounds has the verdict and the statement of each theorem in it.
    all_series = bounds.leading_series(result["bounds"], outcomes_by_id)
    ids_with_bounds = {series["claim"] for series in all_series}
    other_theorems = [theorem for theorem in theorems if theorem["id"] not in ids_with_bounds]
    if other_theorems:
        blocks.append(_statement_table("theorems", other_theorems))
    blocks += bounds.overview_blocks(all_series, outcomes_by_id)

    standing: Document = []
    for verdict in (*HOLDING, Verdict.INCONCLUSIVE):
        standing += _lines_on_verdict(verdict, outcomes)
    if standing:
        blocks += [part_heading("What holds, and how surely", "What holds"), *standing]
    blocks += _our_result_blocks(outcomes)
    blocks += _caveat_blocks(outcomes + supporting)
    blocks += _failure_blocks(outcomes)
    return blocks


def _answer_on_theorems(theorems: Sequence[OutcomeJson]) -> str:
    """Return a sentence that names the theorems in doubt, or else counts how they all hold."""
    doubtful_ids = [theorem["id"] for theorem in theorems if theorem["verdict"] not in HOLDING]
    if doubtful_ids:
        return f"This run does not support {', '.join(doubtful_ids)}."

    counts: Counter[str] = Counter()
    for theorem in _strongest_first(theorems):
        how = _HOW_IT_HOLDS[theorem["verdict"]]
        if verdicts.missing_backing(theorem) == verdicts.NO_KERNEL_PROOF:
            how += " outside the kernel"
        counts[how] += 1
    phrases = [f"{count} {how}" for how, count in counts.items()]
    return f"The theorems stand: of the {len(theorems)} checked, {join_words(phrases)}."


def _answer_on_all_claims(outcomes: Sequence[OutcomeJson]) -> str:
    """Return a sentence that counts the claims by verdict.

    Measured claims are counted apart, and so are open questions whose answer is no.
    """
    counts = verdicts.count_verdicts(outcomes)
    holding = counts[Verdict.PROVED] + counts[Verdict.ARGUED] + counts[Verdict.VERIFIED]
    undecided = counts[Verdict.INCONCLUSIVE] + counts[Verdict.ERROR]

    phrases = []
    if holding:
        phrases.append(count_with_noun(holding, "holds", plural="hold"))
    if refuted := counts[Verdict.REFUTED]:
        phrases.append(f"{count_with_noun(refuted, 'has', 'have')} a counterexample")
    if agreeing := counts[Verdict.CONSISTENT]:
        phrases.append(f"{count_with_noun(agreeing, 'agrees', 'agree')} with our measurements")
    if disagreeing := counts[Verdict.CONTRADICTED]:
        phrases.append(
            f"{count_with_noun(disagreeing, 'disagrees', 'disagree')} with our measurements"
        )
    if denied := sum(map(verdicts.is_answered_by_no, outcomes)):
        questions = count_with_noun(denied, "is an open question", "are open questions")
        phrases.append(f"{questions} whose answer is no")
    if undecided:
        phrases.append(f"{count_with_noun(undecided, 'is', 'are')} undecided")
    return f"Of {count_with_noun(len(outcomes), 'statement')} checked, {join_words(phrases)}."


def _alerts(outcomes: Sequence[OutcomeJson], outcomes_by_id: OutcomesById) -> Document:
    """Return a line on each surprise. The errors on a common ground that fails share one line."""
    shared_lines: Document = []
    counted_ids: set[str] = set()
    for ground_id in dependencies.common_grounds(outcomes_by_id):
        if outcomes_by_id[ground_id]["verdict"] in (*FAILING, Verdict.ERROR):
            users = dependencies.users_of(ground_id, outcomes_by_id)
            broken_ids = {user["id"] for user in users if user["verdict"] == Verdict.ERROR}
            counted_ids |= broken_ids
            words = f"{len(broken_ids)} claims that use it have the verdict “error”."
            parts: list[Inline] = [Mark("Look into"), " ", link_to_claim(ground_id), f". {words}"]
            shared_lines.append(Line(parts, style=Verdict.ERROR))

    surprises = [outcome for outcome in outcomes if outcome["surprising"]]
    single_lines = [_alert(outcome) for outcome in surprises if outcome["id"] not in counted_ids]
    return [*single_lines, *shared_lines]


def _alert(outcome: OutcomeJson) -> Line:
    """Return a conspicuous line on a claim whose verdict is a surprise."""
    joint = ":" if outcome["verdict"] == Verdict.ERROR else ", although"
    words = f"The verdict is “{outcome['verdict']}”{joint} {verdicts.surprise(outcome)}."
    parts: list[Inline] = [
        Mark("Look into"),
        " ",
        link_to_claim(outcome["id"]),
        f". {words} {outcome['summary']}",
    ]
    return Line(parts, style=Verdict.ERROR)


def _lines_on_verdict(verdict: Verdict, outcomes: Sequence[OutcomeJson]) -> Document:
    """Return a line on what the verdict means and which claims have it, or [] if none has.

    Claims that lack the proof or the control that should back the verdict get a second line.
    """
    with_verdict = [outcome for outcome in outcomes if outcome["verdict"] == verdict]
    by_meaning: dict[str, list[OutcomeJson]] = {}
    for outcome in sorted(with_verdict, key=verdicts.missing_backing):
        by_meaning.setdefault(verdicts.meaning(outcome), []).append(outcome)

    lines: Document = []
    for meaning, group in by_meaning.items():
        lead = Mark(f"{len(group)} {verdict}", style=verdict)
        lines.append(
            Line([lead, f" {meaning.capitalize()}: ", *_name_claims(group), "."], style="standing")
        )
    return lines


def _name_claims(outcomes: Sequence[OutcomeJson]) -> list[Inline]:
    """Return a link to each claim. Our results are just counted, as they have their own table."""
    items: list[list[Inline]] = []
    for outcome in outcomes:
        if not _is_our_result(outcome):
            remark = " (with a caveat)" if verdicts.caveat(outcome) else ""
            items.append([link_to_claim(outcome["id"]), remark])
    if our_count := len(outcomes) - len(items):
        items.append([f"{our_count} of our own, below"])
    return join_inline(items)


def _our_result_blocks(outcomes: Sequence[OutcomeJson]) -> Document:
    """Return a heading and a table of the claims that hold and that no paper has, if any do."""
    our_results = [outcome for outcome in outcomes if _is_our_result(outcome)]
    if not our_results:
        return []
    has_paper = any(outcome["citation"] for outcome in outcomes)
    title = "Beyond the paper: our own results" if has_paper else "Our own results"
    return [
        part_heading(f"{title}, not peer-reviewed", "Our results"),
        _statement_table("ours", _strongest_first(our_results)),
    ]


def _caveat_blocks(outcomes: Sequence[OutcomeJson]) -> Document:
    """Return a heading and a table of the claims that hold only with a caveat, if any do."""
    rows = [
        {"claim": outcome["id"], "verdict": outcome["verdict"], "caveat": verdicts.caveat(outcome)}
        for outcome in outcomes
        if verdicts.caveat(outcome)
    ]
    if not rows:
        return []
    heading = part_heading("What holds only with a caveat", "Caveats")
    return [heading, Table("caveats", title="", rows=rows)]


def _failure_blocks(outcomes: Sequence[OutcomeJson]) -> Document:
    """Return a table of the claims that need a correction, and one of questions answered by no."""
    faulty = []
    answered_by_no = []
    for outcome in outcomes:
        if verdicts.is_answered_by_no(outcome):
            answered_by_no.append(outcome)
        elif outcome["verdict"] in FAILING:
            faulty.append(outcome)
    faulty.sort(key=lambda outcome: outcome["expected"] == "open")  # open questions come last

    blocks: Document = []
    if faulty:
        blocks.append(part_heading("What needs a correction, or was not reproduced", "Corrections"))
        rows = [_fault_cells(outcome) for outcome in faulty]
        blocks.append(Table("corrections", title="", rows=rows))
    if answered_by_no:
        blocks.append(part_heading("Open questions whose answer is no", "Open questions"))
        blocks.append(_statement_table("denied", answered_by_no))
    return blocks


def _fault_cells(outcome: OutcomeJson) -> TableRow:
    """Return the cells that say what is to blame for a failing claim, and what that changes."""
    fault = outcome["fault"]
    if outcome["ours"]:
        fault = f"{fault or 'a statement'} (ours, not the paper's)"
    return {
        "claim": outcome["id"],
        "verdict": outcome["verdict"],
        "fault": fault,
        "effect": outcome["effect"],
    }


def _statement_table(name: str, outcomes: Sequence[OutcomeJson]) -> Table:
    """Return a table with each claim's verdict and statement."""
    rows = []
    for outcome in outcomes:
        statement = outcome["statement"]
        if missing := verdicts.missing_backing(outcome):
            statement += f" ({missing.capitalize()} stands behind it.)"
        rows.append({"claim": outcome["id"], "verdict": outcome["verdict"], "statement": statement})
    return Table(name, title="", rows=rows)


def _is_our_result(outcome: OutcomeJson) -> bool:
    return outcome["ours"] and outcome["verdict"] in HOLDING


def _strongest_first(holding_outcomes: Sequence[OutcomeJson]) -> list[OutcomeJson]:
    """Return the outcomes in the order proved, argued, verified, consistent."""

    def rank(outcome: OutcomeJson) -> int:
        return HOLDING.index(outcome["verdict"])

    return sorted(holding_outcomes, key=rank)
