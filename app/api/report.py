"""`report`: render stored results again.

It reads the results.json that an earlier command saved in a folder, and writes the report beside
it. `@command` turns the fields of the options into the function's parameters.
"""

from functools import cache
from pathlib import Path

from neurodrift import output, writing
from neurodrift.api.command import command
from neurodrift.checks.options.claims import ReportOptions
from neurodrift.model.text import files, values
from neurodrift.reports.reading import upgrade, validation


@command(ReportOptions)
def report(options: ReportOptions) -> Path:
    """Render stored results again, and return the path of the HTML report.

    >>> import neurodrift
    >>> _ = neurodrift.exact(neurodrift.Setting(), 8, out="times")
    >>> report("times").name
    'report.html'
    """
    path = values.parse_path(options.folder, "The results folder")
    folder = path.parent if path.name == output.RESULTS_NAME else path
    content = output.read_results(folder)
    writing.writable_folder(folder)  # raises if it is not

    # An earlier release may have written the file.
    upgrade.add_missing_keys(content, citation_of=_citation_of_built_in_claim)
    try:
        result = validation.check_result(content)
    except validation.SchemaError as error:
        raise files.damaged_file_error(
            folder / output.RESULTS_NAME, kind="results file", cause=str(error)
        ) from None

    output.save_report(folder, output.render_report(result))
    return folder / "report.html"


def _citation_of_built_in_claim(claim_id: str) -> str | None:
    """Return the built-in paper's citation if it has a claim with this id, and otherwise None."""
    return _built_in_citations().get(claim_id)


@cache
def _built_in_citations() -> dict[str, str | None]:
    from neurodrift.api.claims import claims  # sympy and z3 are slow to import

    return {claim.id: claim.citation for claim in claims().claims}
