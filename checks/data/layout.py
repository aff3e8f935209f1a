"""Which of a table's columns hold the sizes, the times, and what else is known of the times."""

from typing import NamedTuple

from neurodrift.checks.data import names, numbers, shapes
from neurodrift.checks.data.table import Table
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values

SPREADS, QUARTILES = ("sd", "error", "variance"), ("25%", "median", "75%")


class Layout(NamedTuple):
    size: str
    time: str  # in a summary table, the mean
    flags: dict[str, str]  # the columns that say "censored" or "success"
    statistics: dict[str, str]  # a summary table's other columns, by their kind


def find(table: Table, size: str | None, time: str | None) -> Layout:
    header = list(table.columns)
    sizes = [name for name in header if names.role(name) == "size"]
    sizes = sizes if size is None else names.called(header, size)
    keys = [
        table.columns[name] for name in header if name in sizes[:1] or names.role(name) == "label"
    ]
    rows_a_size = len(table.lines) / max(len(set(zip(*keys, strict=True))), 1)
    if time is None:
        times = [name for name in header if names.role(name) == "time"]
        if rows_a_size == 1 or not times:
            times += [name for name in header if names.is_mean_time(name) and name not in times]
    else:
        times = names.called(header, time) or names.means_of(header, time)
    if not (sizes and times):
        shapes.refuse_wide(table)
    if not sizes:
        raise _not_one(table, "size", size, sizes)
    if len(times) != 1:
        raise _not_one(table, "time", time, times)
    is_meant = time is not None or names.role(times[0]) == "time"
    (time,) = times
    statistics = _statistics(table, time, sizes[0], rows_a_size)
    if flaw := _flaw(table, time, statistics):
        # The scatter among several rows of a size tells the error, whatever each one sums up.
        if rows_a_size == 1 or not is_meant:
            raise InputError(flaw)
        table.notes.append(
            f"Each row is taken as one run. If column {values.shown(time)} sums up several, give "
            "their `mean`, `sd` and `count`."
        )
        statistics = {}
    sizes = [name for name in sizes if name != statistics.get("count")]
    if len(sizes) != 1:
        raise _not_one(table, "size", size, sizes)
    if sizes == times:
        raise InputError("The size and the time are the same column. Check `size` and `time`.")
    return Layout(sizes[0], time, _flags(table, bool(statistics)), statistics)


def _not_one(table: Table, role: str, chosen: str | None, found: list[str]) -> InputError:
    header = list(table.columns)
    if chosen is not None and not found:
        return values.unknown(chosen, f"column of {table.source}:", header)
    if all(numbers.is_number(name.partition(" (column")[0]) for name in header):
        return InputError(
            f"The data file {table.source} has no header. Add a first row: n,time. "
            "numpy.savetxt does so with header='n time'."
        )
    among = ", ".join(map(values.shown, found or header[:20]))
    cause = f"several {role} columns:" if found else f"no {role} column among"
    is_index = role == "size" and not found and not table.header_line and "column 1" in header
    hint = " If the index holds the sizes, name it with rename_axis('n')." * is_index
    return InputError(
        f"The data in {table.source} have {cause} {among}. Name one with `{role}`.{hint}"
    )


def _statistics(table: Table, time: str, size: str, rows_a_size: float) -> dict[str, str]:
    """Empty if each row is a run."""
    kind, subject = names.statistic(time)
    parsed = {name: names.statistic(name) for name in table.columns if name != time}
    # A bare `sd` beside several means could belong to any of them.
    is_alone = not subject or all(other.kind != "mean" for other in parsed.values())
    found: dict[str, str] = {}
    for name, other in sorted(parsed.items(), key=lambda item: item[1].subject != subject):
        is_own = other.subject == subject or (not subject and names.role(other.subject) == "time")
        is_bare = not other.subject and (is_alone or other.kind == "count")
        if other.kind in (*SPREADS, *QUARTILES, "count") and (is_own or is_bare):
            found.setdefault(other.kind, name)
    spreads = [each for each in SPREADS if each in found]
    spread = found[spreads[0]] if spreads else None
    found = {each: name for each, name in found.items() if each not in spreads[1:]}
    if kind not in ("mean", *QUARTILES):
        # Runs, too, may have a column `sd` or `runs`. But they come many to a size.
        varies = spread is not None and 2 * len(set(table.columns[spread])) > len(table.lines)
        is_backed = "count" in found or rows_a_size < 10
        has_many = "count" in found and set(table.columns[found["count"]]) != {"1"}
        if not ((varies and is_backed) or (rows_a_size == 1 and (spread or has_many))):
            return {}
    # R calls the count `n`, and pandas `size`. Both put it after the mean, and the size before.
    header = list(table.columns)
    for name in header[header.index(time) :] if size in header[: header.index(time)] else ():
        if names.plain(name) in ("n", "size", f"{subject}size"):
            found.setdefault("count", name)
    return found


def _flaw(table: Table, time: str, statistics: dict[str, str]) -> str | None:
    """Why a table that looks like a summary cannot serve as one."""
    kind = names.statistic(time).kind
    if not statistics and kind not in ("mean", *QUARTILES):
        return None
    if kind not in (None, "mean"):
        return (
            f"Column {values.shown(time)} of {table.source} is neither a run's time nor a mean. "
            "Name the column of means with `time`, or give one run in each row."
        )
    spread = next((statistics[each] for each in SPREADS if each in statistics), None)
    lacks = ["standard deviation (`sd`)"] * (not spread)
    lacks += ["number of runs (`count`)"] * ("count" not in statistics)
    if not lacks:
        return None
    sign = time if kind else spread or statistics["count"]
    return (
        f"Column {values.shown(time)} of {table.source} holds means, but no column has their "
        f"{' or '.join(lacks)}, so nothing says how far to trust them. "
        f"Add that. If each row is one run, give column {values.shown(sign)} another name."
    )


def _flags(table: Table, is_summary: bool) -> dict[str, str]:
    flags = {}
    for name, cells in table.columns.items():
        kind, subject = names.statistic(name) if is_summary else (None, names.plain(name))
        role = names.role(subject)
        if role not in ("censored", "success") or kind not in (None, "mean", "share", "sum"):
            continue
        if subject in names.DOUBTFUL_FLAGS:
            is_flag = all(numbers.truth(cell) is not None for cell in set(cells))
            is_limit = subject == "timeout" and kind is None and len(set(cells)) == 1
            if not is_flag and (is_limit or not is_summary):
                continue
        flags[name] = role
    return flags
