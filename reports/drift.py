"""The page on a potential: how it was found, its drift, what follows from that, and its proof."""

from neurodrift.reports import proofs
from neurodrift.reports.document import Box, Code, Data, Document, Figure, Table, Text, cell
from neurodrift.reports.parts import picked, setting_title
from neurodrift.reports.verdicts import counted


def page(result: Data) -> Document:
    blocks: Document = [Text(setting_title(result))]
    if result["potential"] is None:
        return blocks + _obstruction(result) + _verdict(result.get("proof"))
    if terms := result.get("terms"):
        lead = (
            f"Among the combinations of {', '.join(terms)}, this one has the best multiplicative "
        )
        lead += (
            "drift, to within 1.5%:" if result["is_best"] else "drift found, but maybe not of all:"
        )
        blocks += [Text(lead, "lead"), Code(result["potential"])]
    blocks += _overview(result)
    for row in result["rows"]:
        blocks += _one_size(row)
    return blocks + _verdict(result.get("proof"))


def _region(result: Data) -> str:
    return f" where {result['where']}" if result["where"] else ""


def _overview(result: Data) -> Document:
    rows, scaling = result["rows"], result.get("scaling")
    wanted = f", against {result['at_least']}" if result["at_least"] else ""
    method = f"Drift from {result['samples']} samples" if result["samples"] else "Exact drift"
    keys = ["r", "points", "states", "negative", "min_drift", "delta"]
    if scaling or result.get("terms"):
        keys += ["delta_H", "delta_r"]
    keys.append("violations")
    if not result["samples"]:
        keys.append("holds")
    if any(row["undecided"] for row in rows):
        keys.append("undecided")
    title = f"{method} of Z = {result['potential']}{_region(result)}{wanted}"
    blocks: Document = [Table("drift", title, [picked(row, keys) for row in rows], 7)]
    if result["samples"] and result["at_least"]:
        blocks.append(_sampled_verdict(rows))
    if scaling:
        small, large = (cell(size, "r") for size in scaling["sizes"])
        words = (
            f"From r = {small} to {large}, δ = least drift/Z goes like r^{scaling['power']:.2f}, "
            f"or like H^{scaling['harmonic_power']:.2f}."
        )
        points = [picked(row, ("r", "delta", "delta_H", "delta_r")) for row in rows]
        picture = {"kind": "scaling", "title": "The multiplicative drift by size", "rows": points}
        blocks += [Text(words), Figure("scaling", picture)]
    return blocks


def _sampled_verdict(rows: list[Data]) -> Text:
    sizes = ", ".join(cell(row["r"], "r") for row in rows if row["violations"])
    if sizes:
        return Text(f"The least drift is violated at r = {sizes}.", "contradicted")
    words = "No violation was found in the states tried. Samples cannot show that there is none."
    return Text(words, "inconclusive")


def _one_size(row: Data) -> Document:
    size, name = f"r = {cell(row['r'], 'r')}", f"drift-{row['r']}"
    labels = {"worst": "least drift", "witness": "least drift/Z", "violation": "furthest short"}
    states = [
        {"state_of": label} | picked(row[key], ("genes", "state", "potential", "drift", "at_least"))
        for key, label in labels.items()
        if row[key] and (key != "witness" or row["delta"] is not None)
    ]
    blocks: Document = []
    picture, tails = row["picture"], row.get("tails", ())
    if estimates := row["estimates"]:
        blocks.append(Table(f"{name}-samples", f"Sampled states at {size}", estimates))
        columns = {"potentials": "potential", "drifts": "drift", "intervals": "ci"}
        picture = {"kind": "drifts", "title": f"Sampled drift at {size}"}
        picture |= {own: [each[key] for each in estimates] for own, key in columns.items()}
    if states:
        blocks.append(Table(f"{name}-worst", f"The worst states at {size}", states, 7))
    if row["bounds"]:
        title = f"Drift theorems at {size}, beside the exact time from the region's worst state"
        blocks.append(Table(f"{name}-bounds", title, row["bounds"]))
    if tails:
        title = "The multiplicative drift theorem's bound on P(T > t), beside the tail from there"
        blocks.append(Table(f"{name}-tails", title, tails))
    if row["no_bound_because"]:
        blocks.append(Text(f"No drift theorem applies at {size}: {row['no_bound_because']}."))
    if picture:
        blocks.append(Figure(name, picture | {"delta": row["delta"]}))
    return blocks


def _obstruction(result: Data) -> Document:
    terms, states = ", ".join(result["terms"]), result["obstruction"]
    if not states:
        words = (
            f"No combination of {terms} was found that drifts{_region(result)}, but rounding keeps "
            "the search from ruling all out. Try terms of more similar size."
        )
        return [Text(words, "lead")]
    sizes = [cell(size, "r") for size in sorted({state["r"] for state in states})]
    place = f"r = {' and '.join(sizes)}" + " at once" * (len(sizes) > 1)

    def columns(by_term: Data) -> dict[str, float]:
        return {f"of {term}": number for term, number in by_term.items()}

    rows = [
        picked(state, ("r", "genes", "state", "weight"))
        | {"": state["of"]}
        | columns(state["terms"])
        for state in states
    ]
    rows.append({"": "weighted sum", **columns(result["obstruction_sums"])})
    needs_values = any(state["of"] == "value" for state in states)
    verdict = (
        f"No combination of {terms} without a negative coefficient "
        f"{'is positive and ' * needs_values}has positive drift in all states{_region(result)}, "
        f"at {place}."
    )
    reason = (
        "No term's weighted sum is positive, in exact arithmetic. So no combination's is, and each "
        "one fails in one of these states. Add a term that does better there."
    )
    title = f"The obstruction: {counted(len(states), 'state')}"
    picture = {"kind": "obstruction", "title": title, "states": states}
    return [
        Text(verdict, "lead"),
        Table("obstruction", title, rows, 7),
        Text(reason),
        Figure("obstruction", picture),
    ]


def _verdict(proof: Data | None) -> Document:
    if not proof:
        return []
    if proof["verdict"] != "proved":
        return [Text(f"The proof for every r is inconclusive. {proof['summary']}", "inconclusive")]
    words = f"The least drift is proved for every r, given that {'; '.join(proof['hypotheses'])}."
    if sizes := ", ".join(cell(size, "r") for size in proof["uncovered"]):
        words += f" That leaves out r = {sizes}."
    return [Text(f"{words} {proof['summary']}", "proved")]


def lemmas(proof: Data | None) -> Document:
    if not (proof and proof["steps"]):
        return []
    statement = proof["statement"]
    formal = Box([*proofs.statement(statement), *proofs.symbols(statement["symbols"])], "formal")
    return [formal, *proofs.blocks({"id": "drift", **proof}, proof, {})]
