"""The report of `verify`: the answer first, then every verdict, then the evidence."""

from neurodrift.reports import overview, proofs, verdicts
from neurodrift.reports.document import (
    Box,
    Code,
    Data,
    Document,
    Figure,
    Formula,
    Heading,
    Table,
    Text,
    cell,
    numbered,
    slug,
)
from neurodrift.reports.parts import growth_blocks, picked
from neurodrift.reports.verdicts import FAILING, Known

_DRAWN = ("tables", "pictures", "steps", "also", "growth", "fit", "controls")
_SIGNS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}
_FEW = 8


def summary(result: Data) -> Document:
    claims = result["claims"]
    blocks: Document = [overview.table(claims, ""), Text(overview.tally(claims))]
    for claim in claims:
        if len(claims) <= _FEW or claim["surprising"]:
            witness = claim["witness"] or {}
            blocks.append(
                Text(f"{claim['id']}: {claim['summary']} {verdicts.caveat(claim)}".strip())
            )
            if len(claims) == 1 and witness:
                blocks.append(Code(_failure(witness)))
            if replay := witness.get("replay"):
                blocks.append(Code(str(replay)))
    for claim in result.get("supporting", ()):
        if claim["verdict"] not in verdicts.HOLDING:
            lead = f"{claim['id']}, which is used here, has the verdict “{claim['verdict']}”"
            blocks.append(Text(f"{lead}. {claim['summary']}"))
    return blocks


def report(result: Data) -> Document:
    claims, supporting = result["claims"], result.get("supporting", ())
    known = {claim["id"]: claim for claim in (*claims, *supporting)}
    blocks = overview.first_page(claims, supporting) + overview.dependencies(known)
    blocks += [Heading("All verdicts"), Text(overview.tally(claims))]
    blocks.append(overview.table(claims, "verdicts"))
    cited = dict.fromkeys(claim["citation"] for claim in known.values())
    blocks += [Text(citation, "note") for citation in cited if citation]
    blocks.append(Heading("The evidence"))
    blocks += [block for claim in claims for block in _section(claim, known)]
    if supporting:
        blocks += [Heading("Other claims that these use"), overview.table(supporting, "supporting")]
    return blocks + [block for claim in supporting for block in _section(claim, known)]


def explanation(claim: Data) -> Document:
    origin = [
        claim["source"] and f"Source: {claim['source']}.",
        claim.get("ours") and f"This statement is ours: {verdicts.OURS}.",
        claim["expected"] == "open" and "An open question.",
    ]
    blocks: Document = [Heading(claim["id"], 3, slug(claim["id"]))]
    blocks += [Text(" ".join(filter(None, origin)), "note")] if any(origin) else []
    blocks.append(Text(claim["statement"]))
    if formal := verdicts.formal_statement(claim):
        blocks.append(
            Box([*proofs.statement(formal), *proofs.symbols(formal["symbols"])], "formal")
        )
    elif claim["formula"]:
        blocks.append(Formula(claim["formula"]))
    blocks += [Text(claim["remarks"])] if claim["remarks"] else []
    if claim["fault"] and claim.get("verdict", "refuted") in FAILING:
        lead = "This is" if "verdict" in claim else "If it fails, that is"
        blocks.append(Text(f"{lead} {claim['fault']}. {claim['effect'] or ''}".strip()))
    return blocks


def _section(claim: Data, known: Known) -> Document:
    name, evidence, verdict = slug(claim["id"]), claim["evidence"], claim["verdict"]
    proof, blocks = verdicts.proof(claim), explanation(claim)
    # The kernel's summary says itself what its verdict means.
    meaning = "" if proof and verdict in ("proved", "argued") else f": {verdicts.meaning(claim)}"
    blocks.append(Text(f"{verdict.capitalize()}{meaning}. {claim['summary']}", verdict))
    if verdicts.surprise(claim):
        blocks.append(Text(f"Look into this: {verdicts.surprise(claim)}.", "error"))
    if verdicts.caveat(claim):
        blocks.append(Text(f"Caveat: {verdicts.caveat(claim)}", "inconclusive"))
    if claim["witness"]:
        blocks += _witness(name, claim["witness"])
    if proof:
        blocks += proofs.blocks(claim, proof, known)
    elif grounds := proofs.grounds(claim, (), known):
        blocks.append(Box(grounds, "grounds"))
    drawn = (
        *_DRAWN,
        *["proof", "rests_on"] * bool(proof),
        *["statement"] * bool(verdicts.formal_statement(claim)),
    )
    further = _evidence(name, evidence, drawn)
    if proof and further:
        blocks.append(Heading("Further evidence", 4))
    return [*blocks, *further, Code(claim["replay"])]


def _evidence(name: str, evidence: Data, drawn: tuple[str, ...]) -> Document:
    facts = [
        f"{key.replace('_', ' ').capitalize()}: {cell(value)}."
        for key, value in evidence.items()
        if key not in drawn and value != []
    ]
    blocks: Document = [Text(" ".join(facts), "note")] if facts else []
    blocks += [Text(line) for line in evidence.get("also", ())]
    if controls := evidence.get("controls"):
        rows = [picked(control, ("control", "verdict", "summary")) for control in controls]
        title = "Controls: what the same check says of something that is meant to be false"
        blocks.append(Table(f"{name}-controls", title, rows))
    for step in () if "proof" in drawn else evidence.get("steps", ()):  # from before the kernel
        query = "\n".join(filter(None, [step["query"].strip(), step["counterexample"]]))
        blocks.append(Code(query, folded_under=f"{step['tool']}: {step['says']}"))
    for own, table in numbered(f"{name}-table", evidence.get("tables", ())):
        blocks.append(Table(own, table["title"], table["rows"]))
    for own, picture in numbered(name, evidence.get("pictures", ())):
        is_growth = picture["kind"] == "growth"
        blocks += growth_blocks(own, picture, False) if is_growth else [Figure(own, picture)]
    return blocks


def _facts(witness: Data) -> dict[str, object]:
    facts = {key: value for key, value in witness.items() if key not in ("setting", "replay")}
    problem = picked(witness["setting"], ["problem", "process"]) if "setting" in witness else {}
    if "relation" in facts:
        facts["relation"] = _SIGNS.get(cell(facts["relation"]), facts["relation"])
    return problem | facts


def _witness(name: str, witness: Data) -> Document:
    table = Table(f"{name}-witness", "Witness", [_facts(witness)])
    return [table, Code(str(witness["replay"]))] if "replay" in witness else [table]


def _failure(witness: Data) -> str:
    """Where the statement fails, and its two sides there."""
    facts = {key: cell(value, key) for key, value in _facts(witness).items() if value is not None}
    sides = {}
    if {"left", "relation", "right"} <= set(facts):
        sides = {"left side": facts.pop("left"), "right side": facts.pop("right")}
        sides["claimed"] = f"left {facts.pop('relation')} right"
    elif {"drift", "at_least"} <= set(facts):
        sides = {"drift": facts.pop("drift"), "claimed": f"at least {facts.pop('at_least')}"}
    lines = {key.replace("_", " "): text for key, text in facts.items()} | sides
    width = max(map(len, lines), default=0)
    return "\n".join(f"{cell(key):{width}}  {text}" for key, text in lines.items())
