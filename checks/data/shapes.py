"""Data that we know and do not read: what they are, and how to pass them from Python."""

import re
from pathlib import Path

from neurodrift.checks.data import names, numbers
from neurodrift.checks.data.table import Table
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values

_COCO = (
    "pandas.DataFrame([dict(algorithm=s.algId, function=s.funcId, n=s.dim, success=t > 0, "
    "time=t if t > 0 else stop) for s in cocopp.load({path!r}) "
    "for t, stop in zip(s.detEvals([1e-8])[0], s.maxevals)])"
)
_TOTALS = {
    "total", "totals", "grandtotal", "subtotal", "sum", "summe", "mean", "average", "avg", "median",
    "sd", "std",
}  # fmt: skip
_MELTED = "melt(var_name='n', value_name='time').dropna()"


def refuse_binary(content: bytes, path: str) -> None:
    is_zip = content.startswith(b"PK\x03\x04")
    if content.startswith(b"\xd0\xcf") or (is_zip and b"xl/workbook" in content):
        raise _advice(path, "a workbook, not text", f"pandas.read_excel({path!r})")
    if is_zip or path.endswith((".tar", ".tar.gz", ".tgz")):
        raise InputError(
            f"{path} is an archive, not text. Unpack it, in Python with "
            f"shutil.unpack_archive({path!r}, 'unpacked'), and give the tables or the IOH folder "
            "that it holds."
        )
    if content.startswith(b"\x1f\x8b"):
        code = f"pandas.read_csv({path!r}, compression='gzip')"
        raise _advice(path, "compressed, not text", code)
    if content.startswith(b"PAR1"):
        raise _advice(path, "a Parquet file, not text", f"pandas.read_parquet({path!r})")


def refuse_text(text: str, path: str) -> None:
    start = text[:100_000].lstrip()
    if "\0" in start[:1000]:
        raise InputError(
            f"The data file {path} is not text, or is UTF-16 without a byte order mark. "
            "Save it as CSV, in UTF-8."
        )
    if re.match(r"evaluations raw_y\b", start):
        raise InputError(
            f"{path} is one of IOHexperimenter's logs, which lack the size. Give the folder that "
            "holds its IOHprofiler_*.json."
        )
    if re.match(r"% f(unction)? evaluation|(suite = .*)?funcId = ", start):
        is_in_subfolder = start.startswith("%") and len(Path(path).parts) > 1
        raise _coco(path, Path(path).parents[1 if is_in_subfolder else 0])
    if re.match(r'\{\s*"\d+"\s*:\s*\[', start):
        raise _advice(path, "JSON", f"json.loads(pathlib.Path({path!r}).read_text())")
    if re.match(r"\{.*\}\s*\n\s*\{", start):
        raise _advice(path, "in JSON lines", f"pandas.read_json({path!r}, lines=True)")
    if re.match(r'(\[\s*)?\{\s*"', start):
        raise _advice(path, "JSON", f"pandas.read_json({path!r})")


def folder_error(path: Path) -> InputError:
    """For a folder without IOHexperimenter's indices."""
    if any(path.rglob("*.info")) and not any(path.rglob("IOHprofiler*.info")):
        return _coco(str(path), path)
    example = next((f", such as {table}" for table in sorted(path.glob("*.csv"))), "")
    return InputError(
        f"The folder {path} holds no IOHprofiler_*.json. "
        f"Give a folder that IOHexperimenter 0.3.3 or later wrote, or CSV files{example}."
    )


def refuse_totals(table: Table) -> None:
    """Among other words, such a word may be a setting, unless it comes last alone."""
    for name, cells in table.columns.items():
        if name in table.roles:
            continue
        has_digits = any(map(str.isdigit, "".join(cells[:1])))  # as the numbers of runs have
        is_no_setting = has_digits or names.role(name) == "label"
        for cell in dict.fromkeys(cells) if is_no_setting else cells[-1:]:
            is_total = not cell[-1:].isdigit() and names.plain(cell) in _TOTALS
            if is_total and (is_no_setting or cells.count(cell) == 1):
                raise InputError(
                    f"Row {table.lines[cells.index(cell)]} of {table.source} is called "
                    f"{values.shown(cell)}, so it looks like a summary of others. Remove it."
                )


def header_error(table: Table) -> InputError | None:
    """Why a table lacks a column of sizes or of times, if its header shows it."""
    is_number = [numbers.is_number(name.partition(" (column")[0]) for name in table.columns]
    first_row = [numbers.is_number(cells[0]) for cells in table.columns.values() if cells]
    wide = _wide_error(table)
    if not (any(is_number) and is_number == first_row and table.header_line):
        return wide
    message = (
        f"The data file {table.source} has no header: its first row has numbers where the next "
        "one has. Add a first row such as n,time, as numpy.savetxt does with header='n time'."
    )
    return InputError(f"{message} Unless that row is the header: {wide}" if wide else message)


def _wide_error(table: Table) -> InputError | None:
    """For a table with a column for each size, or for each run."""
    header = list(table.columns)
    matches = {
        place - len(header): match
        for place, name in enumerate(header)
        if (match := re.fullmatch(r"(\D*)(\d{1,19})(\.0)?", name)) and not names.is_blank(name)
    }
    prefixes = [match[1] for match in matches.values()]
    places = [place for place, match in matches.items() if match[1] == prefixes[-1]]
    numbered = [int(matches[place][2]) for place in places]
    is_a_run = header[0] in table.columns[header[0]][:1]  # as in a table without a header
    if len(numbered) < 2 or numbered != sorted(set(numbered)) or is_a_run:
        return None
    frame = "frame"
    if table.header_line:
        delimiter = r"\s+" if table.delimiter == " " else table.delimiter
        frame = (
            f"pandas.read_csv({table.source!r}, sep={delimiter!r}, "
            f"skiprows={table.header_line - 1})"
        )
    if sizes := names.sizes_among(header, None):
        code = f"{frame}.set_index({sizes[0]!r}).iloc[:, {places}].T.{_MELTED}"
        return _advice(table.source, "a table with one column for each run", code)
    if len(numbered) > 2 or not header[-1].isdigit():
        code = f"{frame}.iloc[:, {places}].set_axis({numbered}, axis=1).{_MELTED}"
        return _advice(table.source, "a table with one column for each size", code)
    return None


def _coco(path: str, folder: Path) -> InputError:
    code = _COCO.format(path=str(folder))
    return _advice(path, "COCO's data, where you choose a precision such as 1e-8", code)


def _advice(path: str, shape: str, code: str) -> InputError:
    return InputError(
        f"The data in {path} cannot be read as they are: this is {shape}. Save it as CSV with one "
        f"run in each row, or pass this as the data in Python: {code}"
    )
