"""The whole report of `verify`, and its summary for a terminal.

An *outcome* is a claim with its verdict. The *supporting* claims were not asked for, but were
checked because the others use them. A verdict is *surprising* if it is the opposite of what was
expected, or an error. A *caveat* is a reservation with which a claim holds, and a *witness* is a
counterexample. `HOLDING` is the verdicts in a claim's favour, and `FAILING` those against it.
"""

from collections import Counter
from collections.abc import Sequence

from neurodrift.reports.charts import Graph, GraphNode
from neurodrift.reports.document import Code, Document, Figure, Heading, Table, Text, slug
from neurodrift.reports.pages.shared.proofs import OutcomesById
from neurodrift.reports.pages.verify import evidence, verdicts
from neurodrift.reports.pages.verify.first_page import first_page
from neurodrift.reports.pages.verify.section import claim_section
from neurodrift.reports.pages.verify.witness import describe_failure
from neurodrift.reports.schema.claims import OutcomeJson, VerifyJson
from neurodrift.reports.schema.verdict import Verdict

_MOST_SUMMARIES = 8  # with more claims, a terminal shows only the summaries of the surprises


def title(result: VerifyJson) -> str:
    """Return the report's title, which speaks of a paper only if a main theorem was checked."""
    has_theorems = any(outcome["headline"] for outcome in result["claims"])
    return "Does the paper hold?" if has_theorems else "Claims checked"


def page(result: VerifyJson) -> Document:
    """Return the report below its title: the answer, all verdicts, and a section on each claim."""
    outcomes = result["claims"]
    supporting = result["supporting"]
    outcomes_by_id = {outcome["id"]: outcome for outcome in outcomes + supporting}

    blocks = first_page(outcomes, supporting)
    blocks += _dependency_blocks(outcomes_by_id)
    blocks += [Heading("All verdicts"), _tally(outcomes), _verdict_table("verdicts", outcomes)]
    citations = dict.fromkeys(outcome["citation"] for outcome in outcomes_by_id.values())
    blocks += [Text(citation, style="note") for citation in citations if citation]

    blocks.append(Heading("The evidence"))
    for outcome in outcomes:
        blocks += claim_section(outcome, outcomes_by_id)
    if supporting:
        blocks += [Heading("Other claims that these use"), _verdict_table("supporting", supporting)]
    for outcome in supporting:
        blocks += claim_section(outcome, outcomes_by_id)
    return blocks


def summary(result: VerifyJson) -> Document:
    """Return all verdicts, and what was found for those claims that deserve a closer look."""
    outcomes = result["claims"]
    blocks: Document = [_verdict_table(name="", outcomes=outcomes), _tally(outcomes)]
    for outcome in outcomes:
        if len(outcomes) <= _MOST_SUMMARIES or outcome["surprising"]:
            blocks += _short_finding(outcome, shows_witness=len(outcomes) == 1)
    for outcome in result["supporting"]:
        if outcome["verdict"] not in verdicts.HOLDING:
            lead = f"{outcome['id']}, which is used here, has the verdict “{outcome['verdict']}”"
            blocks.append(Text(f"{lead}. {outcome['summary']}"))
    return blocks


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
    if missing := verdicts.missing_backing(outcome):  # such as "no kernel proof"
        remarks.append(missing)
    if verdicts.caveat(outcome):
        remarks.append("with a caveat")
    if not is_failing and evidence.is_bound_loose(outcome):
        remarks.append("the bound is loose")
    return "; ".join(remarks)


def _tally(outcomes: Sequence[OutcomeJson]) -> Text:
    """Return how many claims have each verdict, and which of them are surprises."""
    counts = Counter(outcome["verdict"] for outcome in outcomes)
    words = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    surprising_ids = [outcome["id"] for outcome in outcomes if outcome["surprising"]]
    if surprising_ids:
        return Text(f"{words}. Look into {', '.join(surprising_ids)}.")
    return Text(f"{words}.")


def _dependency_blocks(outcomes_by_id: OutcomesById) -> Document:
    """Return a heading and a graph of which claims use which, or [] if none uses another."""
    linked_ids: list[str] = []
    for claim_id, outcome in outcomes_by_id.items():
        if outcome["uses"]:
            linked_ids += [*outcome["uses"], claim_id]
    if not linked_ids:
        return []

    node_ids = list(dict.fromkeys(linked_ids))
    graph = Graph(
        kind="graph",
        title="An arrow leads from a claim to one that uses it. Arrows that follow from others "
        "are left out, as are claims that stand alone.",
        nodes=[_claim_node(claim_id, node_ids, outcomes_by_id) for claim_id in node_ids],
        legend={"claim": "not checked here"},
    )
    return [Heading("What rests on what"), Figure("what-rests-on-what", graph)]


def _claim_node(claim_id: str, node_ids: list[str], outcomes_by_id: OutcomesById) -> GraphNode:
    """Return the box for one claim, in a graph whose nodes have these ids in order."""
    outcome = outcomes_by_id.get(claim_id)
    if outcome is None:  # it is used, but this run did not check it
        return GraphNode(label=claim_id, kind="claim", anchor="", grounds=[])
    return GraphNode(
        label=f"{claim_id} (ours)" if outcome["ours"] else claim_id,
        kind=outcome["verdict"],
        anchor=slug(claim_id),
        grounds=[node_ids.index(used_id) for used_id in outcome["uses"]],
    )
