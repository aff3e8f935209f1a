"""Finds the parts of a claim's evidence that reports understand, such as its proof or its tables.

An *outcome* is a claim that was checked, and its *evidence* is a dictionary that the check filled.
A user's check may put anything there, also under the names that we use. So a part counts only if it
has the type that the schema gives it. Anything else is a plain *fact*, which a report lists with
its value. The *kernel* is the trusted program that checks proofs.
"""

from typing import Literal, TypeVar

from neurodrift.reports.schema.claims import ControlJson, OutcomeJson, TableJson
from neurodrift.reports.schema.growth import GrowthJson
from neurodrift.reports.schema.pictures import StoredPicture
from neurodrift.reports.schema.proofs import ClaimProofJson, ClaimStatementJson, ShortStepJson

Part = TypeVar("Part")
EvidenceKey = Literal[  # those of `EvidenceJson`
    "statement",
    "proof",
    "steps",
    "rests_on",
    "also",
    "controls",
    "tables",
    "pictures",
    "growth",
    "fit",
]


def formal_statement(outcome: OutcomeJson) -> ClaimStatementJson | None:
    """Return the hypotheses, conclusions and symbols of a claim that is a formal statement."""
    return _part(outcome, "statement", ClaimStatementJson)


def kernel_proof(outcome: OutcomeJson) -> ClaimProofJson | None:
    """Return the claim's proof, if the kernel gave one."""
    return _part(outcome, "proof", ClaimProofJson)


def short_steps(outcome: OutcomeJson) -> list[ShortStepJson]:
    """Return short records of the steps that z3 or sympy checked, all that release 0.1 stored."""
    return _part(outcome, "steps", list[ShortStepJson]) or []


def further_findings(outcome: OutcomeJson) -> list[str]:
    """Return a line on each further check of the claim, besides the one that decided."""
    return _part(outcome, "also", list[str]) or []


def controls(outcome: OutcomeJson) -> list[ControlJson]:
    """Return the controls: the check's verdicts on false statements, which it should reject."""
    return _part(outcome, "controls", list[ControlJson]) or []


def tables(outcome: OutcomeJson) -> list[TableJson]:
    return _part(outcome, "tables", list[TableJson]) or []


def pictures(outcome: OutcomeJson) -> list[StoredPicture]:
    return _part(outcome, "pictures", list[StoredPicture]) or []


def has_controls(outcome: OutcomeJson) -> bool:
    """Return whether the evidence names any controls, in whatever form."""
    return bool(_entry(outcome, "controls"))


def is_bound_loose(outcome: OutcomeJson) -> bool:
    """Return whether the claim is an asymptotic bound that the data show not to be tight."""
    growth = _part(outcome, "growth", GrowthJson)
    return growth is not None and growth["loose"]


def plain_facts(outcome: OutcomeJson) -> dict[str, object]:
    """Return the entries of the evidence that a report shows in no other way."""
    shown_keys: set[EvidenceKey] = {"growth", "fit"}  # the claim's summary tells of these
    if formal_statement(outcome):
        shown_keys.add("statement")
    if kernel_proof(outcome):
        shown_keys |= {"proof", "steps", "rests_on"}

    lists: dict[EvidenceKey, object] = {
        "steps": short_steps(outcome),
        "also": further_findings(outcome),
        "controls": controls(outcome),
        "tables": tables(outcome),
        "pictures": pictures(outcome),
    }
    for key, understood_items in lists.items():
        # A list is left over as a fact only if it has items, and they are not of our type.
        if understood_items or not _entry(outcome, key):
            shown_keys.add(key)

    return {
        key: value
        for key, value in outcome["evidence"].items()
        if key not in shown_keys and value != []
    }


def _entry(outcome: OutcomeJson, key: EvidenceKey) -> object:
    """Return whatever the evidence has under this key, or None."""
    return outcome["evidence"].get(key)


def _part(outcome: OutcomeJson, key: EvidenceKey, schema: type[Part]) -> Part | None:
    """Return the evidence's entry under this key, if it has one of this type."""
    from neurodrift.reports.reading import validation  # other commands do without msgspec

    entry = _entry(outcome, key)
    if entry is not None and validation.has_type(entry, schema):
        return entry
    return None
