"""What each command's result looks like as a document."""

from collections.abc import Callable, Sequence

from neurodrift.reports import findings
from neurodrift.reports.document import Code, Data, Document, Figure, Heading, Table, Text, cell
from neurodrift.reports.parts import growth_blocks, picked

_RUN_KEYS = ("r", "runs", "censored", "mean", "ci", "sd", "median", "ratio", "ratio_ci")


def summary(result: Data) -> Document:
    """What a terminal or a notebook shows."""
    if result["command"] == "verify":
        return findings.summary(result) + _notes(result)
    blocks = _PAGES[result["command"]](result) + _notes(result)
    return [block for block in blocks if not isinstance(block, Figure)]


def report(result: Data) -> Document:
    stamps = [f"{key} {result[key]}" for key in ("profile", "seed") if result.get(key) is not None]
    stamp = Text(", ".join([f"neurodrift {result['version']}", *stamps]), "note")
    if result["command"] == "verify":
        title, *body = findings.report(result)
    else:
        title = Heading(f"neurodrift {result['command']}", 1)
        body = _PAGES[result["command"]](result)
    return [title, stamp, *body, *_notes(result)]


def _notes(result: Data) -> Document:
    return [Text(f"Note: {note}", "note") for note in result.get("notes", ())]


def _setting(result: Data) -> str:
    setting = dict(result["setting"])
    if "process" in setting:
        is_one = len(_operators(result.get("rows", ()))) < 2
        return f"The process {setting['process']}" if is_one else "Processes"
    name = f"{setting.pop('algorithm').upper()} on {setting.pop('problem')}"
    usual = {"neurons": 1, "dimension": 2, "angle": "free", "evaluation": "standard"}
    if len(_operators(result.get("rows", ()))) > 1:
        del setting["operator"]
    options = {k: v for k, v in setting.items() if v is not None and v != usual.get(k)}
    return f"{name}: {cell(options)}"


def _operators(rows: Sequence[Data]) -> set[str]:
    return {row["operator"] for row in rows if row.get("operator")}


def _runtimes(result: Data, title: str, keys: Sequence[str], digits: int = 6) -> Document:
    rows = result["rows"]
    shown = ["operator"] * (len(_operators(rows)) > 1) + list(keys)
    table = [
        picked(row, shown) | ({"mean": "∞"} if row["mean"] is None else {})
        for row in rows
    ]  # fmt: skip
    picture = {"kind": "growth", "title": title, "rows": rows, "growths": result["growths"]}
    picture |= {key: result[key] for key in ("fits", "quantile", "quantiles") if key in result}
    return [Table("runtimes", title, table, digits), *growth_blocks("growth", picture)]


def _simulate(result: Data) -> Document:
    keys = (*_RUN_KEYS, "correct", "true_fitness", "seconds")
    rows = [row | {"seconds": round(row["seconds"], 3)} for row in result["rows"]]
    return _runtimes({**result, "rows": rows}, _setting(result), keys)


def _exact(result: Data) -> Document:
    keys = ("r", "states", "success", "mean", "sd", "ratio")
    blocks = _runtimes(result, _setting(result), keys, digits=10)
    fractions = [
        Code(f"{row['operator']}, r = {row['r']}: E[T] = {row['exact']}")
        for row in result["rows"]
        if row["exact"]
    ]
    return [blocks[0], *fractions, *blocks[1:]]


def _bound(result: Data) -> Document:
    names = _operators(result["rows"])
    title = f"Runtimes in {result['data']}" + (f": {min(names)}" if len(names) == 1 else "")
    return _runtimes(result, title, _RUN_KEYS)


def _operator_check(result: Data) -> Document:
    verdict = "passes" if result["passed"] else "is rejected"
    checks = [
        {"check": c["name"], "result": "passed" if c["passed"] else "FAILED", "detail": c["detail"]}
        for c in result["checks"]
    ]
    operator, title = result["setting"].get("operator"), _setting({"setting": result["setting"]})
    blocks: Document = [
        Text(f"{f'The operator {operator}' if operator else title} {verdict}.", "lead"),
        Table("checks", title if operator else "", checks),
    ]
    if result["rows"]:
        title = "Beside the built-in operators" if operator else "Its times"
        blocks += _runtimes(result, f"{title} (exact where no runs)", _RUN_KEYS)
    return blocks


def _conform(result: Data) -> Document:
    def percent(share: float | None, sign: str) -> str:
        return "–" if share is None else f"{sign}{100 * share:.1f}%"

    are_several = len(result["experiments"]) > 1
    keys = [*["experiment"] * are_several, "r", "runs"]
    keys += ["censored"] * any(row["censored"] for row in result["rows"])
    table = [
        picked(row, (*keys, "mean", "expected"))
        | {
            "law": f"{row['own_runs']} runs" if row["own_runs"] else "exact",
            "would_see": f"{percent(row['sees_shorter'], '-')}, {percent(row['sees_longer'], '+')}",
            "p_value": float(f"{row['p_value']:.2g}"),
            "passed": row["passed"],
        }
        for row in result["rows"]
    ]
    alarms = (
        f"A right implementation fails at most once in {1 / result['false_alarm_rate']:.0f} "
        "times, over all sizes together."
    )
    blocks: Document = [
        Table("conformance", f"Runtimes in {result['data']}. {_setting(result)}", table)
    ]
    for each in result["experiments"]:
        subject = f"For {each['name']}: " * are_several
        blocks += [Text(subject + each["verdict"], "lead"), Text(each["explanation"])]
    picture = {"kind": "survival", "title": "P(T > t)", "rows": result["rows"]}
    return [*blocks, Text(alarms), Figure("survival", picture)]


def _drift(result: Data) -> Document:
    region = f" where {result['where']}" if result["where"] else ""
    wanted = f", against {result['at_least']}" if result["at_least"] else ""
    method = f"Drift from {result['samples']} samples" if result["samples"] else "Exact drift"
    keys = ["r", "points", "states", "negative", "min_drift", "delta", "violations", "holds"]
    keys += ["undecided"] * any(row["undecided"] for row in result["rows"])
    title = f"{method} of Z = {result['potential']}{region}{wanted}"
    blocks: Document = [
        Text(_setting(result)),
        Table("drift", title, [picked(row, keys) for row in result["rows"]], 7),
    ]
    for row in result["rows"]:
        size, name = f"r = {cell(row['r'], 'r')}", f"drift-{row['r']}"
        labels = {"worst": "least drift", "witness": "least drift/Z", "violation": "furthest short"}
        states = [
            {"state_of": label}
            | picked(row[key], ("genes", "state", "potential", "drift", "at_least"))
            for key, label in labels.items()
            if row[key] and (key != "witness" or row["delta"] is not None)
        ]
        if row["estimates"]:
            blocks.append(Table(f"{name}-samples", f"Sampled states at {size}", row["estimates"]))
        if states:
            blocks.append(Table(f"{name}-worst", f"The worst states at {size}", states, 7))
        if row["bounds"]:
            title = f"Drift theorems at {size}, beside the exact time from the region's worst state"
            blocks.append(Table(f"{name}-bounds", title, row["bounds"]))
        if row["no_bound_because"]:
            blocks.append(Text(f"No drift theorem applies at {size}: {row['no_bound_because']}."))
        if row["picture"]:
            blocks.append(Figure(name, row["picture"]))
    return blocks


def _fitness(result: Data) -> Document:
    row = picked(result, ("fitness", "exact", "loss")) | {"error": result["error"] or None}
    return [Table("", f"On {result['problem']}", [row], digits=12)]


def _trace(result: Data) -> Document:
    ending = "reached the cap of" if result["censored"] else "ended after"
    final, moves = result["final"], result["moves"]
    if final["genes"]:
        end = f"{cell(final['genes'])}, with loss {cell(final['loss'])}"
    else:
        end = f"the state {cell(final['state'], 'state')}"
        moves = [picked(move, ("time", "state")) | move["variables"] for move in moves]
    return [
        Table("moves", f"{_setting(result)}, r = {cell(result['r'], 'r')}", moves),
        Text(f"Run {result['run']} {ending} {result['time']} iterations, at {end}."),
    ]


def _claims(result: Data) -> Document:
    if len(result["claims"]) > 4:
        rows = [picked(c, ("id", "statement")) for c in result["claims"]]
        return [Table("", "", rows)]
    return [block for claim in result["claims"] for block in findings.explanation(claim)]


_PAGES: dict[str, Callable[[Data], Document]] = {
    "simulate": _simulate,
    "exact": _exact,
    "bound": _bound,
    "operator check": _operator_check,
    "conform": _conform,
    "drift": _drift,
    "fitness": _fitness,
    "trace": _trace,
    "claims": _claims,
}
