"""Recognises the files of the first release, which kept no ledger of what it wrote."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from neurodrift.checks.results import FORMAT
from neurodrift.impl.errors import InputError
from neurodrift.model.papers import paper_folder
from neurodrift.model.text import files
from neurodrift.reports import names

_SIGNS = {
    "report.html": b"neurodrift",
    "report.md": b"neurodrift",
    "runs.csv": b"operator,r,run,time,censored,",
}


def files_in(folder: Path) -> list[str]:
    return [path.relative_to(folder).as_posix() for path in (*_results(folder), *_export(folder))]


def _results(folder: Path) -> Iterator[Path]:
    try:
        results = files.read_json(folder / "results.json", "results file", FORMAT)
    except InputError:
        return
    if "command" not in results:
        return
    yield folder / "results.json"
    for name, sign in _SIGNS.items():
        with suppress(OSError):
            if sign in (folder / name).read_bytes():
                yield folder / name
    if drawn := [*folder.glob("tables/*"), *folder.glob("figures/*")]:
        from neurodrift.checks.claims import registry  # which needs sympy and z3

        # It removed nothing, so there may be figures of claims that an earlier command checked.
        ids = [claim.id for claim in registry.claims_in(paper_folder())]
        with suppress(LookupError, TypeError):
            ids += [str(claim["id"]) for claim in results["claims"]]
        pattern = re.compile(names.of_the_first_release(ids))
        yield from (path for path in drawn if pattern.fullmatch(f"{path.parent.name}/{path.name}"))


def _export(folder: Path) -> Iterator[Path]:
    for index in (*folder.glob("IOHprofiler_f1_*.json"), *folder.glob("*/IOHprofiler_f1_*.json")):
        with suppress(InputError):
            if files.read_json(index, "index").get("suite") == "neurodrift":
                yield index
                data = index.with_name(index.stem.replace("IOHprofiler", "data", 1))
                yield from data.glob("IOHprofiler_f1_DIM*.dat")
