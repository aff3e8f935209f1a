"""Refuses runtimes in a shape that is recognised but not read, such as JSON or a column per size.

What is read is a table with a column of sizes and a column of times. Each message says what the
data are, and where it can, gives the Python that loads them. IOHexperimenter and COCO are
benchmarking tools. A table's `header_line` is 0 unless it comes from a file.
"""

import re
from pathlib import Path

from neurodrift.checks.data import names, numbers
from neurodrift.checks.data.table import Table
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values

# The first bytes of some formats.
_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf"
_GZIP = b"\x1f\x8b"
_PARQUET = b"PAR1"

_CODE_FOR_COCO = (
    "pandas.DataFrame([dict(algorithm=s.algId, function=s.funcId, n=s.dim, success=t > 0, "
    "time=t if t > 0 else stop) for s in cocopp.load({path!r}) "
    "for t, stop in zip(s.detEvals([1e-8])[0], s.maxevals)])"
)
_CODE_TO_MELT = "melt(var_name='n', value_name='time').dropna()"
_NAMES_OF_TOTALS = {
    "total", "totals", "grandtotal", "subtotal", "sum", "summe", "mean", "average", "avg", "median",
    "sd", "std",
}  # fmt: skip
_NUMBERED_NAME = re.compile(r"(?P<prefix>\D*)(?P<number>\d{1,19})(\.0)?")  # as in 16, n=16 or run3


def refuse_binary_formats(content: bytes, path: str) -> None:
    """Raise `InputError` if the file is a workbook, an archive, compressed, or in Parquet."""
    is_zip = content.startswith(_ZIP)
    if content.startswith(_OLD_EXCEL) or (is_zip and b"xl/workbook" in content):
        raise _shape_error(path, "a workbook, not text", f"pandas.read_excel({path!r})")
    if is_zip or path.endswith((".tar", ".tar.gz", ".tgz")):
        raise InputError(
            f"{path} is an archive, not text. Unpack it, in Python with "
            f"shutil.unpack_archive({path!r}, 'unpacked'), and give the tables or the IOH folder "
            "that it holds."
        )
    if content.startswith(_GZIP):
        code = f"pandas.read_csv({path!r}, compression='gzip')"
        raise _shape_error(path, "compressed, not text", code)
    if content.startswith(_PARQUET):
        raise _shape_error(path, "a Parquet file, not text", f"pandas.read_parquet({path!r})")


def refuse_text_formats(text: str, path: str) -> None:
    """Raise `InputError` if the text is garbled, JSON, or a log of IOHexperimenter or of COCO."""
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
        # COCO has its indices in the folder, and its logs, which start with %, in subfolders.
        is_in_subfolder = start.startswith("%") and len(Path(path).parts) > 1
        folder = Path(path).parent.parent if is_in_subfolder else Path(path).parent
        raise _coco_error(path, folder)
    if re.match(r'\{\s*"\d+"\s*:\s*\[', start):  # a mapping from each size to its runtimes
        raise _shape_error(path, "JSON", f"json.loads(pathlib.Path({path!r}).read_text())")
    if re.match(r"\{.*\}\s*\n\s*\{", start):
        raise _shape_error(path, "in JSON lines", f"pandas.read_json({path!r}, lines=True)")
    if re.match(r'(\[\s*)?\{\s*"', start):
        raise _shape_error(path, "JSON", f"pandas.read_json({path!r})")


def folder_error(path: Path) -> InputError:
    """Return the error for a folder that holds none of IOHexperimenter's indices."""
    if any(path.rglob("*.info")) and not any(path.rglob("IOHprofiler*.info")):
        return _coco_error(str(path), path)
    tables = sorted(path.glob("*.csv"))
    example = f", such as {tables[0]}" if tables else ""
    return InputError(
        f"The folder {path} holds no IOHprofiler_*.json. "
        f"Give a folder that IOHexperimenter 0.3.3 or later wrote, or CSV files{example}."
    )


def refuse_totals(table: Table) -> None:
    """Raise `InputError` if a row is called `Total`, `mean` or the like, and so sums up others."""
    for name, cells in table.columns.items():
        if name in table.roles or not cells:  # a column that the format defines has no totals
            continue
        total = _find_total(name, cells)
        if total is not None:
            raise InputError(
                f"Row {table.lines[cells.index(total)]} of {table.source} is called "
                f"{values.quote(total)}, so it looks like a summary of others. Remove it."
            )


def _find_total(name: str, cells: list[str]) -> str | None:
    """Return the first cell of this column that marks its row as a summary, if there is one."""
    starts_with_digits = any(map(str.isdigit, cells[0]))  # as a column of run numbers does
    if starts_with_digits or names.usual_role(name) == "label":  # such as `algorithm`
        return next(filter(_is_name_of_total, numbers.distinct_words(cells)), None)
    # Among other words, one such as `sum` may be a setting, unless it comes last and only there.
    last = cells[-1]
    return last if _is_name_of_total(last) and cells.count(last) == 1 else None


def _is_name_of_total(cell: str) -> bool:
    return names.normalise(cell) in _NAMES_OF_TOTALS


def header_error(table: Table) -> InputError | None:
    """Return why a table lacks a column of sizes or of times, if its header shows the cause."""
    titles = [name.partition(" (column")[0] for name in table.columns]  # as the file has them
    numeric_titles = [numbers.is_number(title) for title in titles]
    numeric_first_cells = [numbers.is_number(cells[0]) for cells in table.columns.values() if cells]
    is_header_like_a_row = any(numeric_titles) and numeric_titles == numeric_first_cells
    wide_error = _wide_table_error(table)
    if not (is_header_like_a_row and table.header_line):
        return wide_error
    message = (
        f"The data file {table.source} has no header: its first row has numbers where the next "
        "one has. Add a first row such as n,time, as numpy.savetxt does with header='n time'."
    )
    if wide_error:
        message += f" Unless that row is the header: {wide_error}"
    return InputError(message)


def _wide_table_error(table: Table) -> InputError | None:
    """Return the error for a table with a column for each size or for each run, if this is one."""
    header = list(table.columns)
    number_by_place = _numbered_columns(header)
    places = list(number_by_place)
    column_numbers = list(number_by_place.values())
    # A header that starts with the same cell as the row below it is really a row of data.
    is_header_a_run = header[0] in table.columns[header[0]][:1]
    are_rising = column_numbers == sorted(set(column_numbers))
    if len(column_numbers) < 2 or not are_rising or is_header_a_run:
        return None
    frame = _code_for_frame(table)
    if sizes := names.find_size_columns(header, None):
        code = f"{frame}.set_index({sizes[0]!r}).iloc[:, {places}].T.{_CODE_TO_MELT}"
        return _shape_error(table.source, "a table with one column for each run", code)
    if len(column_numbers) > 2 or not header[-1].isdigit():  # two numbers may be a size and a time
        code = f"{frame}.iloc[:, {places}].set_axis({column_numbers}, axis=1).{_CODE_TO_MELT}"
        return _shape_error(table.source, "a table with one column for each size", code)
    return None


def _numbered_columns(header: list[str]) -> dict[int, int]:
    """Return the number in each column name such as `n=16` or `run3`, by the column's place.

    A name is left out unless it has the same prefix as the last such name. Places are counted
    from the end, which is −1, so that they hold with or without an index column.
    """
    matches = {}
    for place, name in enumerate(header, start=-len(header)):
        match = _NUMBERED_NAME.fullmatch(name)
        if match and not names.is_blank(name):
            matches[place] = match
    if not matches:
        return {}
    last_prefix = matches[max(matches)]["prefix"]
    return {
        place: int(match["number"])
        for place, match in matches.items()
        if match["prefix"] == last_prefix
    }


def _code_for_frame(table: Table) -> str:
    """Return Python that gives the table as a DataFrame."""
    if not table.header_line:  # the user has passed one
        return "frame"
    delimiter = r"\s+" if table.delimiter == " " else table.delimiter
    return f"pandas.read_csv({table.source!r}, sep={delimiter!r}, skiprows={table.header_line - 1})"


def _coco_error(path: str, folder: Path) -> InputError:
    code = _CODE_FOR_COCO.format(path=str(folder))
    return _shape_error(path, "COCO's data, where you choose a precision such as 1e-8", code)


def _shape_error(path: str, shape: str, code: str) -> InputError:
    return InputError(
        f"The data in {path} cannot be read as they are: this is {shape}. Save it as CSV with one "
        f"run in each row, or pass this as the data in Python: {code}"
    )
