"""A document as one HTML file that needs no network, no script and no other file."""

import base64
from collections.abc import Mapping
from importlib.resources import files

import jinja2

from neurodrift.reports.document import Document, Formula, Heading, slug

_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.PackageLoader("neurodrift.reports", "."),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters |= {"slug": slug, "kind": lambda block: type(block).__name__}
_ENVIRONMENT.globals["zip"] = zip


def render(document: Document, svgs: Mapping[str, bytes]) -> str:
    """`svgs` holds the document's figures by name."""
    from neurodrift.reports import figures

    formulas = {b.latex: figures.formula(b.latex) for b in document if isinstance(b, Formula)}
    return _ENVIRONMENT.get_template("page.html.jinja").render(
        blocks=document,
        title=next(block.text for block in document if isinstance(block, Heading)),
        style=files("neurodrift.reports").joinpath("page.css").read_text("utf-8"),
        figures={name: _address(svg) for name, svg in svgs.items()},
        formulas={latex: _address(svg) for latex, svg in formulas.items() if svg},
    )


def fragment(document: Document) -> str:
    """For a notebook."""
    template = _ENVIRONMENT.get_template("blocks.html.jinja")
    return template.render(blocks=document, figures={}, formulas={})


def _address(svg: bytes) -> str:
    """As an image, an SVG can run no script and cannot clash with the page's ids."""
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
