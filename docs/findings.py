"""Writes findings.md and its figures, an abridged report of `verify`, from a results folder.

Usage: python docs/findings.py results
"""

import json
import shutil
import sys
from pathlib import Path

from neurodrift.reports.document import Block, Document, Figure, Heading, Table, Text
from neurodrift.reports.formats import markdown
from neurodrift.reports.pages import assembly
from neurodrift.reports.pages.verify.page import EVIDENCE_HEADING
from neurodrift.reports.schema.claims import VerifyJson

DOCS = Path(__file__).parent
# The figures that the page keeps from the sections on single claims. It also has those of the
# overview, of which the README shows bound-beside-measurement.
KEPT_FIGURES = {
    "lemma-3.2-1",
    "lemma-3.2-2",
    "theorem-3.4-1",
    "theorem-3.4-potential",
    "theorem-4.1",
    "figure-6-na-fastest",
    "table-1-runtime",
    "self-adjusting-runtime",
}


def main(results_folder: Path) -> None:
    """Write the page beside this script, and copy the figures that it shows."""
    result = json.loads((results_folder / "results.json").read_text("utf-8"))
    page = abridged_report(result)
    (DOCS / "findings.md").write_text(markdown.render(page), "utf-8")

    (DOCS / "figures").mkdir(exist_ok=True)
    for block in page:
        if isinstance(block, Figure):
            shutil.copy(results_folder / "figures" / f"{block.name}.svg", DOCS / "figures")


def abridged_report(result: VerifyJson) -> Document:
    """Return the report's overview without its table of all verdicts, and each claim in short."""
    _title, *report = assembly.full_report(result)
    start_of_evidence = report.index(EVIDENCE_HEADING)
    overview = [block for block in report[:start_of_evidence] if not is_table_of_verdicts(block)]
    claims_in_short = [block for block in report[start_of_evidence:] if is_essential(block, result)]
    origin = Text(
        f"This page is an abridged report, made by tox -e report -- --profile {result['profile']}. "
        "The full one, in results/, has the readings, witnesses, proofs and tables."
    )
    return [Heading("Findings: does the paper hold?", level=1), origin, *overview, *claims_in_short]


def is_table_of_verdicts(block: Block) -> bool:
    return isinstance(block, Table) and block.name == "verdicts"


def is_essential(block: Block, result: VerifyJson) -> bool:
    """Return whether the block is a link's target, a statement, a verdict or a kept figure."""
    match block:
        case Heading(anchor=anchor):
            return bool(anchor)
        case Text(text=text, style=style):
            return any(
                text == claim["statement"] or style == claim["verdict"]
                for claim in result["claims"]
            )
        case Figure(name=name):
            return name in KEPT_FIGURES
    return False


if __name__ == "__main__":
    main(Path(sys.argv[1]))
