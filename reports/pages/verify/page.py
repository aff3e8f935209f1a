"""The whole report of `verify`, and its summary for a terminal.

An *outcome* is a claim with its verdict. The *supporting* claims were not asked for, but were
checked because the others use them. A verdict is *surprising* if it is the opposite of what was
expected, or an error. A *caveat* is a reservation with which a claim holds, and a *witness* is a
counterexample. `HOLDING` is the verdicts in a claim's favour, and `FAILING` those against it.
"""

from collections.abc import Sequence

from neurodrift.reports.document import Code, Document, Table, Text
from neurodrift.reports.pages.verify import bounds, dependencies, evidence, navigation, verdicts
from neurodrift.reports.pages.verify.first_page import first_page
from neurodrift.reports.pages.verify.section import claim_section
from neurodrift.reports.pages.verify.witness import describe_failure
from neurodrift.reports.phrases import count_with_noun
from neurodrift.reports.schema.claims import OutcomeJson, VerifyJson
from neurodrift.reports.schema.verdict import Verdict

EVIDENCE_HEADING = navigation.part_heading("The evidence", "Evidence")

_MOST_SUMMARIES = 8  # with more claims, a terminal shows only the summaries of the surprises


def title(result: VerifyJson) -> str:
    """Return the report's title, which speaks of a paper only if a main theorem was checked."""
    has_theorems = any(outcome["headline"] for outcome in result["claims"])
    return "Does the paper hold?" if has_theorems else "Claims checked"


def page(result: VerifyJson) -> Document:
    """Return the report below its title: contents, answer, verdicts, and each claim's section."""
    outcomes = result["claims"]
    supporting = result["supporting"]
    outcomes_by_id = _outcomes_by_id(result)

    blocks = first_page(result, outcomes_by_id)
    blocks += dependencies.graph_blocks(outcomes_by_id)
    blocks.append(navigation.part_heading("All verdicts", navigation.INDEX))
    blocks += [_tally(outcomes), _verdict_table("verdicts", outcomes)]
    citations = dict.fromkeys(outcome["citation"] for outcome in outcomes_by_id.values())
    blocks += [Text(citation, style="note") for citation in citations if citation]

    blocks.append(EVIDENCE_HEADING)
    for outcome in outcomes:
        blocks += claim_section(outcome, outcomes_by_id, result["bounds"])
    if supporting:
        blocks.append(navigation.part_heading("Other claims that these use", "Other claims"))
        blocks.append(_verdict_table("supporting", supporting))
    for outcome in supporting:
        blocks += claim_section(outcome, outcomes_by_id, result["bounds"])
    return navigation.contents(blocks) + blocks


def summary(result: VerifyJson) -> Document:
    """Return all verdicts, the findings that deserve a closer look, and the table of bounds."""
    outcomes = result["claims"]
    blocks: Document = [_verdict_table(name="", outcomes=outcomes), _tally(outcomes)]
    for outcome in outcomes:
        if len(outcomes) <= _MOST_SUMMARIES or outcome["surprising"]:
            blocks += _short_finding(outcome, shows_witness=len(outcomes) == 1)
    for outcome in result["supporting"]:
        if outcome["verdict"] not in verdicts.HOLDING:
            lead = f"{outcome['id']}, which is used here, has the verdict “{outcome['verdict']}”"
            blocks.append(Text(f"{lead}. {outcome['summary']}"))
    outcomes_by_id = _outcomes_by_id(result)
    all_series = bounds.leading_series(result["bounds"], outcomes_by_id)
    return blocks + bounds.summary_blocks(all_series, outcomes_by_id)


def _outcomes_by_id(result: VerifyJson) -> dict[str, OutcomeJson]:
    """Return all checked claims by id, whether they were asked for or are supporting."""
    return {outcome["id"]: outcome for outcome in result["claims"] + result["supporting"]}


def _short_finding(outcome: OutcomeJson, *, shows_witness: bool) -> Document:
    """Return a claim's summary and caveat, and any command that replays its counterexample.

    With `shows_witness`, the counterexample itself is set out too.
    """
    words = f"{outcome['id']}: {outcome['summary']} {verdicts.caveat(outcome)}"
    blocks: Document = [Text(words.strip())]
    if witness := outcome["witness"]:
        if shows_witness:
            blocks.append(Code(describe_failure(witness)))
        if replay := witness.get("replay"):
            blocks.append(Code(str(replay)))
    return blocks


def _verdict_table(name: str, outcomes: Sequence[OutcomeJson]) -> Table:
    """Return a table with each claim's verdict and remarks, under this name for its files."""
    rows = [
        {"claim": outcome["id"], "verdict": outcome["verdict"], "remark": _remarks(outcome)}
        for outcome in outcomes
    ]
    return Table(name, title="", rows=rows)


def _remarks(outcome: OutcomeJson) -> str:
    """Return, in a few words, all that a reader should know beside the verdict."""
    is_failing = outcome["verdict"] in verdicts.FAILING
    remarks = []
    if outcome["surprising"]:
        remarks.append(f"LOOK INTO THIS: {verdicts.surprise(outcome)}")
    if outcome["ours"]:  # no paper has the claim
        remarks.append("ours")
    if is_failing and not outcome["surprising"] and outcome["fault"]:
        remarks.append(outcome["fault"])  # such as "a misprint"
    if verdicts.is_answered_by_no(outcome):
        remarks.append("an open question whose answer is no")
    if missing := verdicts.missing_backing(outcome):  # such as "no kernel proof"
        remarks.append(missing)
    if verdicts.caveat(outcome):
        remarks.append("with a caveat")
    if not is_failing and evidence.is_bound_loose(outcome):
        remarks.append("the bound is loose")
    return "; ".join(remarks)


def _tally(outcomes: Sequence[OutcomeJson]) -> Text:
    """Return how many claims have each verdict, and which of them are surprises."""
    counts = verdicts.count_verdicts(outcomes)
    phrases = [f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict]]
    if denied := sum(map(verdicts.is_answered_by_no, outcomes)):
        phrases.append(f"{count_with_noun(denied, 'open question')} answered by no")
    words = ", ".join(phrases)
    surprising_ids = [outcome["id"] for outcome in outcomes if outcome["surprising"]]
    if surprising_ids:
        return Text(f"{words}. Look into {', '.join(surprising_ids)}.")
    return Text(f"{words}.")
