"""Sets out a claim's witness: the counterexample, as a dictionary of any facts by name.

The witnesses that we write may have the algorithm with its options (`setting`), a command to
`replay` the case, and the two sides of the statement that fails: `left` and `right` of a
`relation`, or a `drift` and its claimed bound `at_least`. A user's witness may have anything.
"""

from collections.abc import Mapping

from neurodrift.reports.cells import format_cell, one_line
from neurodrift.reports.document import Code, Document, Table

Witness = Mapping[str, object]

_SIGNS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}


def witness_blocks(name: str, witness: Witness) -> Document:
    """Return the witness as a table of one row, with its command to replay if it has one."""
    blocks: Document = [Table(f"{name}-witness", title="Witness", rows=[_facts(witness)])]
    if "replay" in witness:
        blocks.append(Code(str(witness["replay"])))
    return blocks


def describe_failure(witness: Witness) -> str:
    """Return aligned lines that say where the statement fails, and what its two sides are there."""
    facts = {
        name: format_cell(value, column=name)
        for name, value in _facts(witness).items()
        if value is not None
    }
    sides = {}
    if {"left", "relation", "right"} <= facts.keys():
        sides = {
            "left side": facts.pop("left"),
            "right side": facts.pop("right"),
            "claimed": f"left {facts.pop('relation')} right",
        }
    elif {"drift", "at_least"} <= facts.keys():
        sides = {"drift": facts.pop("drift"), "claimed": f"at least {facts.pop('at_least')}"}

    text_by_label = {name.replace("_", " "): text for name, text in facts.items()} | sides
    width = max(map(len, text_by_label), default=0)
    return "\n".join(f"{one_line(label):{width}}  {text}" for label, text in text_by_label.items())


def _facts(witness: Witness) -> dict[str, object]:
    """Return the facts to show, which leave out the command to replay.

    The setting is cut down to its `problem`, or for a user's own algorithm to its name, `process`.
    """
    facts = dict(witness)
    facts.pop("replay", None)
    if "relation" in facts:
        facts["relation"] = _SIGNS.get(format_cell(facts["relation"]), facts["relation"])

    setting = facts.get("setting")
    if not isinstance(setting, Mapping):
        return facts
    del facts["setting"]
    return {"problem": setting.get("problem"), "process": setting.get("process")} | facts
