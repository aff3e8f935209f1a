"""`report`: render stored results again."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from neurodrift import output, writing
from neurodrift.api.command import command
from neurodrift.checks.options.claims import ReportOptions
from neurodrift.model.text import files, values


@command(ReportOptions)
def report(options: ReportOptions) -> Path:
    """Render stored results again, and return the path of the HTML report.

    >>> import neurodrift
    >>> _ = neurodrift.exact(neurodrift.Setting(), 8, out="times")
    >>> report("times").name
    'report.html'
    """
    path = values.path(options.folder, "The results folder")
    path = path.parent if path.name == output.RESULTS_NAME else path
    data = output.read_results(path)
    writing.writable_folder(path)
    try:
        _add_citations(data.get("claims", ()))
        contents = output.rendered(data)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        cause = f"its content is not as neurodrift writes it ({type(error).__name__}: {error})"
        raise files.damaged(path / output.RESULTS_NAME, "results file", cause) from error
    output.save_report(path, contents)
    return path / "report.html"


def _add_citations(outcomes: Iterable[dict[str, Any]]) -> None:
    """Results of the first release do not say which paper a claim belongs to."""
    if lacking := [outcome for outcome in outcomes if "citation" not in outcome]:
        from neurodrift.api.claims import claims  # sympy and z3 are slow to import

        citations = {claim.id: claim.citation for claim in claims().claims}
        for outcome in lacking:
            outcome["citation"] = citations.get(outcome["id"])
