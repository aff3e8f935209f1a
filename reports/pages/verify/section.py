"""The section of `verify`'s report on one claim: what it says, its verdict, and the evidence.

An *outcome* is a claim with its verdict, and its *witness* is a counterexample. The *kernel* is the
trusted program that checks proofs. A claim's *grounds* are the other claims, textbook theorems and
prose steps that it rests on. A *control* is a false statement that the claim's check should reject.
A *common ground* is a claim that very many others use.
"""

from collections.abc import Sequence

from neurodrift.reports.cells import format_cell
from neurodrift.reports.document import (
    Box,
    Code,
    Document,
    Figure,
    Heading,
    Inline,
    Line,
    Table,
    Text,
    slug,
    with_file_names,
)
from neurodrift.reports.pages import claims
from neurodrift.reports.pages.shared import proofs
from neurodrift.reports.pages.shared.growth import growth_picture_blocks
from neurodrift.reports.pages.verify import bounds, dependencies, evidence, navigation, verdicts
from neurodrift.reports.pages.verify.witness import witness_blocks
from neurodrift.reports.phrases import join_inline
from neurodrift.reports.schema.claims import BoundsRowJson, ControlJson, OutcomeJson
from neurodrift.reports.schema.pictures import StoredPicture
from neurodrift.reports.schema.proofs import ShortStepJson
from neurodrift.reports.schema.verdict import Verdict


def claim_section(
    outcome: OutcomeJson, outcomes_by_id: proofs.OutcomesById, bounds_rows: Sequence[BoundsRowJson]
) -> Document:
    """Return the section on one checked claim, down to the command that checks it again.

    The claims that it uses get links if they are in `outcomes_by_id`. It has a figure of those
    `bounds_rows` that are about it.
    """
    blocks = claims.explanation(outcome, evidence.formal_statement(outcome))
    if outcome["verdict"] in verdicts.FAILING:
        blocks += claims.fault_blocks(outcome, lead="This is")
    blocks += _verdict_blocks(outcome)
    if outcome["witness"]:
        blocks += witness_blocks(slug(outcome["id"]), outcome["witness"])
    blocks += bounds.section_blocks(outcome["id"], bounds_rows)
    blocks += _user_blocks(outcome["id"], outcomes_by_id)

    subject = proofs.Subject(
        outcome["id"], uses=outcome["uses"], assumes=outcome["assumes"], argued=outcome["argued"]
    )
    other_evidence = _evidence_besides_proof(outcome)
    if proof := evidence.kernel_proof(outcome):
        blocks += proofs.proof_blocks(subject, proof, outcomes_by_id)
        if other_evidence:
            blocks.append(Heading("Further evidence", level=4))
    else:
        blocks += _ground_blocks(subject, outcomes_by_id)
    return [*blocks, *other_evidence, Code(outcome["replay"]), navigation.way_back()]


def _user_blocks(claim_id: str, outcomes_by_id: proofs.OutcomesById) -> Document:
    """Return a note with links to the claims that use this one, or [] if none does."""
    users = dependencies.users_of(claim_id, outcomes_by_id)
    if not users:
        return []
    links = join_inline([navigation.link_to_claim(user["id"])] for user in users)
    return [Line(["Used by ", *links, "."], style="note")]


def _ground_blocks(subject: proofs.Subject, outcomes_by_id: proofs.OutcomesById) -> Document:
    """Return the grounds of a claim that has no kernel proof.

    A common ground gets only a note. Its own section lists what it rests on in turn.
    """
    notes: Document = []
    for ground_id in dependencies.common_grounds(outcomes_by_id):
        if ground_id in subject.uses:
            ground = outcomes_by_id[ground_id]
            subject = _without_ground(subject, ground)
            link = navigation.link_to_claim(ground_id)
            parts: list[Inline] = ["This rests on ", link, f" ({ground['verdict']})."]
            notes.append(Line(parts, style="note"))
    lines = proofs.ground_lines(subject, steps=[], outcomes_by_id=outcomes_by_id)
    return [Box(lines, style="grounds"), *notes] if lines else notes


def _without_ground(subject: proofs.Subject, ground: OutcomeJson) -> proofs.Subject:
    """Return the subject without this used claim, and without what it inherits from that."""
    return subject._replace(
        uses=[claim_id for claim_id in subject.uses if claim_id != ground["id"]],
        assumes=[title for title in subject.assumes if title not in ground["assumes"]],
        argued=[title for title in subject.argued if title not in ground["argued"]],
    )


def _verdict_blocks(outcome: OutcomeJson) -> Document:
    """Return the verdict with its meaning and the summary, and any surprise or caveat."""
    verdict = outcome["verdict"]
    lead = verdict.capitalize()
    # The summary of a kernel proof says itself what its verdict means.
    if not (verdict in verdicts.BY_PROOF and evidence.kernel_proof(outcome)):
        lead += f": {verdicts.meaning(outcome)}"

    blocks: Document = [Text(f"{lead}. {outcome['summary']}", style=verdict)]
    if surprise := verdicts.surprise(outcome):
        blocks.append(Text(f"Look into this: {surprise}.", style=Verdict.ERROR))
    if caveat := verdicts.caveat(outcome):
        blocks.append(Text(f"Caveat: {caveat}", style=Verdict.INCONCLUSIVE))
    return blocks


def _evidence_besides_proof(outcome: OutcomeJson) -> Document:
    """Return the blocks for all of a claim's evidence but its statement and its kernel proof."""
    name = slug(outcome["id"])
    blocks: Document = []
    if facts := evidence.plain_facts(outcome):  # the entries that have no block of their own
        sentences = [
            f"{key.replace('_', ' ').capitalize()}: {format_cell(value)}."
            for key, value in facts.items()
        ]
        blocks.append(Text(" ".join(sentences), style="note"))
    blocks += [Text(line) for line in evidence.further_findings(outcome)]
    if controls := evidence.controls(outcome):
        blocks.append(_table_of_controls(f"{name}-controls", controls))
    if not evidence.kernel_proof(outcome):  # which shows the same steps in full
        blocks += [_folded_query(step) for step in evidence.short_steps(outcome)]
    for table_name, table in with_file_names(f"{name}-table", evidence.tables(outcome)):
        blocks.append(Table(table_name, table["title"], table["rows"]))
    for figure_name, picture in with_file_names(name, evidence.pictures(outcome)):
        blocks += _picture_blocks(figure_name, picture)
    return blocks


def _table_of_controls(name: str, controls: list[ControlJson]) -> Table:
    title = "Controls: what the same check says of something that is meant to be false"
    rows = [
        {"control": row["control"], "verdict": row["verdict"], "summary": row["summary"]}
        for row in controls
    ]
    return Table(name, title, rows)


def _folded_query(step: ShortStepJson) -> Code:
    """Return a step's query to z3 or sympy, and any counterexample, folded under its title."""
    lines = [line for line in (step["query"].strip(), step["counterexample"]) if line]
    return Code("\n".join(lines), folded_under=f"{step['tool']}: {step['says']}")


def _picture_blocks(name: str, picture: StoredPicture) -> Document:
    """Return the figure of a stored picture, which for a picture of growth comes with tables."""
    if picture["kind"] == "growth":
        return growth_picture_blocks(name, picture)
    if picture["kind"] == "drifts":  # draw it without error bars, and without a line of least drift
        return [Figure(name, {**picture, "intervals": [], "delta": None})]
    return [Figure(name, picture)]
