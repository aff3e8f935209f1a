"""Data that we know and do not read: what they are, and how to pass them from Python."""

import re
from pathlib import Path

from neurodrift.checks.data import names
from neurodrift.checks.data.table import Table
from neurodrift.impl.errors import InputError

_COCO = (
    "pandas.DataFrame([dict(algorithm=s.algId, function=s.funcId, n=s.dim, success=t > 0, "
    "time=t if t > 0 else stop) for s in cocopp.load({path!r}) "
    "for t, stop in zip(s.detEvals([1e-8])[0], s.maxevals)])"
)
_MELTED = "melt(var_name='n', value_name='time').dropna()"


def refuse_binary(content: bytes, path: str) -> None:
    is_zip, is_gzip = content.startswith(b"PK\x03\x04"), content.startswith(b"\x1f\x8b")
    if content.startswith(b"\xd0\xcf") or (is_zip and b"xl/workbook" in content):
        raise _advice(
            path, "a workbook, not text", f"pandas.read_excel({path!r})", "Save it as CSV"
        )
    if is_zip or path.endswith((".tar", ".tar.gz", ".tgz")):
        raise InputError(
            f"{path} is an archive, not text. Unpack it, in Python with "
            f"shutil.unpack_archive({path!r}, 'unpacked'), and give the tables or the IOH folder "
            "that it holds."
        )
    if is_gzip:
        code = f"pandas.read_csv({path!r}, compression='gzip')"
        raise _advice(path, "compressed, not text", code, "Unpack it")
    if content.startswith(b"PAR1"):
        raise _advice(path, "a Parquet file, not text", f"pandas.read_parquet({path!r})")


def refuse_text(text: str, path: str) -> None:
    start = text[:100_000].lstrip()
    if "\0" in start[:1000]:
        raise InputError(f"The data file {path} is not text. Save it as CSV.")
    if re.match(r"% f(unction)? evaluation|(suite = .*)?funcId = ", start):
        raise _coco(path, Path(path).parents[start.startswith("%") and len(Path(path).parts) > 1])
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


def refuse_wide(table: Table) -> None:
    """For a table that lacks a column of sizes or of times."""
    header = list(table.columns)
    matches = [re.fullmatch(r"(\D*)(\d{1,19})(\.0)?", name) for name in header]
    prefix = next((match[1] for match in reversed(matches) if match), "")
    numbered = {
        place - len(header): int(match[2])
        for place, match in enumerate(matches)
        if match and match[1] == prefix
    }
    numbers = list(numbered.values())
    is_a_run = header[0] in table.columns[header[0]][:1]  # as in a table without a header
    if len(numbers) < 2 or numbers != sorted(set(numbers)) or is_a_run:
        return
    frame = "frame"
    if table.header_line:
        delimiter = r"\s+" if table.delimiter == " " else table.delimiter
        frame = (
            f"pandas.read_csv({table.source!r}, sep={delimiter!r}, "
            f"skiprows={table.header_line - 1})"
        )
    if size := next((name for name in header if names.role(name) == "size"), None):
        code = f"{frame}.set_index({size!r}).iloc[:, {list(numbered)}].T.{_MELTED}"
        raise _advice(table.source, "a table with one column for each run", code)
    if len(numbers) > 2 or not header[-1].isdigit():
        code = f"{frame}.iloc[:, {list(numbered)}].set_axis({numbers}, axis=1).{_MELTED}"
        raise _advice(table.source, "a table with one column for each size", code)


def _coco(path: str, folder: Path) -> InputError:
    remedy = "Choose the precision that counts as success, here 1e-8"
    return _advice(path, "COCO's data", _COCO.format(path=str(folder)), remedy, "and")


def _advice(
    path: str,
    shape: str,
    code: str,
    remedy: str = "Save it as CSV with one run in each row",
    link: str = "or",
) -> InputError:
    return InputError(
        f"The data in {path} cannot be read as they are: this is {shape}. "
        f"{remedy}, {link} pass this as the data in Python: {code}"
    )
