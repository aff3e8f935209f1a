"""All the files of a report."""

from collections.abc import Iterator

from neurodrift.reports import figures, html, manuscript, markdown, pages
from neurodrift.reports.document import Data, Figure, Table


def files(result: Data) -> Iterator[tuple[str, str | bytes]]:
    """(relative path, content)"""
    document, svgs = pages.report(result), {}
    for block in document:
        if isinstance(block, Table) and block.name and block.rows:
            yield f"tables/{block.name}.tex", manuscript.latex(block)
            yield f"tables/{block.name}.csv", manuscript.csv_of(block)
        elif isinstance(block, Figure):
            images = figures.render(block.picture, ("svg", "pdf"))
            svgs[block.name] = images["svg"]
            yield from ((f"figures/{block.name}.{kind}", image) for kind, image in images.items())
    yield "report.md", markdown.render(document)
    yield "report.html", html.render(document, svgs)
