"""What each command's result looks like as a document."""

from collections.abc import Callable, Sequence

from neurodrift.reports import drift, exploring, findings
from neurodrift.reports.document import Code, Data, Document, Figure, Heading, Table, Text, cell
from neurodrift.reports.parts import growth_blocks, operators, picked, series_name, setting_title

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
        body = _PAGES[result["command"]](result) + drift.lemmas(result.get("proof"))
    return [title, stamp, *body, *_notes(result)]


def pictures(result: Data) -> dict[str, Data]:
    """The report's figures by name, the main one first."""
    if result["command"] == "trace":
        return {"trace": {"kind": "trace", **result}}
    if result["command"] == "fitness":
        return {"network": result["picture"]} if result["picture"] else {}
    figures = (block for block in report(result) if isinstance(block, Figure))
    return {each.name: each.picture for each in figures if each.picture["kind"] != "graph"}


def _notes(result: Data) -> Document:
    return [Text(f"Note: {note}", "note") for note in result.get("notes", ())]


def _runtimes(result: Data, title: str, keys: Sequence[str], digits: int = 6) -> Document:
    rows = result["rows"]
    table = [exploring.shown(row, rows, keys) for row in rows]
    picture = {"kind": "growth", "title": title, "rows": rows, "growths": result["growths"]}
    picture |= {key: result[key] for key in ("fits", "quantile", "quantiles") if key in result}
    growth = growth_blocks("growth", picture)
    if result.get("best") and len({row["r"] for row in rows}) == 1:
        growth = [block for block in growth if not isinstance(block, Figure)]
    return [
        Table("runtimes", title, table, digits),
        *exploring.sweep_blocks(result, title, digits),
        *exploring.time_blocks(rows, digits),
        *growth,
    ]


def _simulate(result: Data) -> Document:
    keys = (*_RUN_KEYS, "correct", "true_fitness", "seconds")
    rows = [row | {"seconds": round(row["seconds"], 3)} for row in result["rows"]]
    return _runtimes({**result, "rows": rows}, setting_title(result), keys)


def _exact(result: Data) -> Document:
    keys = ("r", "states", "success", "mean", "sd", "ratio")
    blocks = _runtimes(result, setting_title(result), keys, digits=10)
    fractions = [
        Code(f"{series_name(row)}, r = {row['r']}: E[T] = {row['exact']}")
        for row in result["rows"]
        if row["exact"]
    ]
    return [blocks[0], *fractions, *blocks[1:]]


def _bound(result: Data) -> Document:
    names = operators(result["rows"])
    title = f"Runtimes in {result['data']}" + (f": {min(names)}" if len(names) == 1 else "")
    return _runtimes(result, title, _RUN_KEYS)


def _operator_check(result: Data) -> Document:
    verdict = "passes" if result["passed"] else "is rejected"
    checks = [
        {"check": c["name"], "result": "passed" if c["passed"] else "FAILED", "detail": c["detail"]}
        for c in result["checks"]
    ]
    operator, title = (
        result["setting"].get("operator"),
        setting_title({"setting": result["setting"]}),
    )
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
        Table("conformance", f"Runtimes in {result['data']}. {setting_title(result)}", table)
    ]
    for each in result["experiments"]:
        subject = f"For {each['name']}: " * are_several
        blocks += [Text(subject + each["verdict"], "lead"), Text(each["explanation"])]
    picture = {"kind": "survival", "title": "P(T > t)", "rows": result["rows"]}
    return [*blocks, Text(alarms), Figure("survival", picture)]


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
        Table("moves", f"{setting_title(result)}, r = {cell(result['r'], 'r')}", moves),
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
    "drift": drift.page,
    "fitness": _fitness,
    "trace": _trace,
    "claims": _claims,
}
