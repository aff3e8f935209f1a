"""Recognises the files of the first release, which kept no ledger of what it wrote."""

import re
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from neurodrift.checks.results import FORMAT
from neurodrift.impl.errors import InputError
from neurodrift.model.papers import paper_folder
from neurodrift.model.text import files
from neurodrift.reports import names

# Unlike most of matplotlib's pictures, these had no date, or else one of a few sizes.
_VECTOR_PICTURES = {
    ".svg": rb"(?!.*<dc:date>).*<dc:title>Matplotlib",
    ".pdf": rb"(?!.*/CreationDate).*/Creator \(Matplotlib",
}
_PNG_SIZES = [struct.pack(">II", *size) for size in [(690, 660), (810, 570), (1260, 570)]]


def files_in(folder: Path, claims: Iterable[str]) -> list[str]:
    """`claims` are ids that the folder's own results may lack."""
    paths = *_results(folder, claims), *_export(folder)
    return [path.relative_to(folder).as_posix() for path in paths]


def is_picture(content: bytes, suffix: str) -> bool:
    if suffix == ".png":
        return content[16:24] in _PNG_SIZES and b"Software\0Matplotlib" in content
    return bool(re.match(_VECTOR_PICTURES[suffix], content, re.DOTALL))


def _results(folder: Path, claims: Iterable[str]) -> Iterator[Path]:
    try:
        results = files.read_json(folder / "results.json", "results file", FORMAT)
    except InputError:
        return
    if "command" not in results:
        return
    yield folder / "results.json"
    stamp = f"neurodrift {results.get('version')}"
    signs = {
        "report.html": f'"note">{stamp}',
        "report.md": f"\n\n{stamp}",
        "runs.csv": "operator,r,run,time,censored,",
    }
    yield from (folder / name for name in signs if signs[name].encode() in _start(folder / name))
    if drawn := [*folder.glob("tables/*"), *folder.glob("figures/*")]:
        from neurodrift.checks.claims import registry  # which needs sympy and z3

        # It removed nothing, so there may be figures of claims that an earlier command checked.
        ids = [*claims, *(claim.id for claim in registry.claims_in(paper_folder()))]
        with suppress(LookupError, TypeError):
            ids += [str(claim["id"]) for claim in results["claims"]]
        pattern = re.compile(names.of_the_first_release(ids))
        named = (path for path in drawn if pattern.fullmatch(f"{path.parent.name}/{path.name}"))
        yield from filter(_is_table_or_figure, named)


def _is_table_or_figure(path: Path) -> bool:
    if path.suffix in _VECTOR_PICTURES:
        return is_picture(_start(path), path.suffix)
    # Each table was written in both forms.
    return path.with_suffix(".csv").exists() and b"\\toprule" in _start(path.with_suffix(".tex"))


def _start(path: Path) -> bytes:
    """Enough for any picture, and not all of a large `runs.csv`."""
    with suppress(OSError), path.open("rb") as stream:
        return stream.read(1 << 25)
    return b""


def _export(folder: Path) -> Iterator[Path]:
    for index in (*folder.glob("IOHprofiler_f1_*.json"), *folder.glob("*/IOHprofiler_f1_*.json")):
        with suppress(InputError):
            if files.read_json(index, "index").get("suite") == "neurodrift":
                yield index
                data = index.with_name(index.stem.replace("IOHprofiler", "data", 1))
                yield from data.glob("IOHprofiler_f1_DIM*.dat")
