"""The page of `claims`: a list of the claims, or an explanation of each if they are few.

A *claim* is a statement of a paper, or of a user, that `verify` can check.
"""

from neurodrift.reports.document import Document, Formula, Heading, Table, Text, slug
from neurodrift.reports.pages.shared.proofs import scope_blocks, statement_box
from neurodrift.reports.schema.claims import ClaimJson, ClaimsJson
from neurodrift.reports.schema.proofs import ClaimStatementJson

_MOST_CLAIMS_EXPLAINED = 4


def page(result: ClaimsJson) -> Document:
    """Return a table of the claims if they are many, and otherwise a section on each."""
    claims = result["claims"]
    if len(claims) > _MOST_CLAIMS_EXPLAINED:
        rows = [{"id": claim["id"], "statement": claim["statement"]} for claim in claims]
        return [Table(name="", title="", rows=rows)]

    blocks: Document = []
    for claim in claims:
        blocks += explanation(claim)
        blocks += fault_blocks(claim, lead="If it fails, that is")
    return blocks


def explanation(claim: ClaimJson, formal_statement: ClaimStatementJson | None = None) -> Document:
    """Return a claim's heading, and what the claim says in words and as a formula.

    A formal statement, which only a checked claim has, takes the place of the one-line formula.
    """
    blocks: Document = [Heading(claim["id"], level=3, anchor=slug(claim["id"]))]
    if origin := _origin(claim):
        blocks.append(Text(origin, style="note"))
    blocks.append(Text(claim["statement"]))
    if formal_statement:
        blocks.append(statement_box(formal_statement))
        blocks += scope_blocks(formal_statement)
    elif claim["formula"]:
        blocks.append(Formula(claim["formula"]))
    if claim["remarks"]:
        blocks.append(Text(claim["remarks"]))
    return blocks


def fault_blocks(claim: ClaimJson, lead: str) -> Document:
    """Return a paragraph on what is to blame if the claim fails, and on what that changes.

    `lead` begins the sentence, as in "This is a misprint." Without a `fault`, return no block.
    """
    if not claim["fault"]:
        return []
    return [Text(f"{lead} {claim['fault']}. {claim['effect'] or ''}".strip())]


def _origin(claim: ClaimJson) -> str:
    """Return sentences on where the claim comes from."""
    sentences = []
    if claim["source"]:
        sentences.append(f"Source: {claim['source']}.")
    if claim["ours"]:
        sentences.append("This statement is ours: not in the paper, and not peer-reviewed.")
    if claim["expected"] == "open":
        sentences.append("An open question.")
    return " ".join(sentences)
