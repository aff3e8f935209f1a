"""Reports work in the programs that readers open them with: Chromium, and pdfLaTeX."""

import shutil
import subprocess

import outcomes
import pytest
from playwright.sync_api import sync_playwright

from neurodrift.reports.document import Table
from neurodrift.reports.formats import html, latex
from neurodrift.reports.pages import assembly

AWKWARD_NAMES = ["<b>50%_a&b</b>", "=1+1", r"[1]\input{x} #$^~", "* Größe ≤ 名前", "(μ+λ) EA"]
FLAGS_FOR_NO_NETWORK = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
]

# Scripts that measure a page. Those that take `all` get the elements that a locator found.
FONT_STATUSES = "document.fonts.ready.then(fonts => [...fonts].map(font => font.status))"
IMAGE_WIDTHS = "all => all.map(image => image.naturalWidth)"
SPARE_WIDTHS_OF_LINES = "all => all.map(line => line.clientWidth - line.scrollWidth)"
SPARE_WIDTHS_OF_LABELS = """all => all.map(label =>
    label.parentNode.querySelector('rect').getBBox().width - label.getBBox().width)"""


@pytest.fixture(params=[(1280, 800), (375, 740)], ids=["desktop", "phone"])
def open_page(request):
    """A function that opens a file, and asserts that it needs nothing else and fits the window."""
    width, height = request.param
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=FLAGS_FOR_NO_NETWORK
        )

        def open_file(path):
            problems = []
            requested_urls = []
            page = browser.new_page(viewport={"width": width, "height": height}, offline=True)
            page.on("console", lambda message: problems.append(message.text))
            page.on("pageerror", problems.append)
            page.on("request", lambda request: requested_urls.append(request.url))
            page.goto(path.as_uri())

            assert page.evaluate(FONT_STATUSES) == ["loaded"]
            assert problems == []
            assert [url for url in requested_urls if not url.startswith("data:")] == [path.as_uri()]
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            return page

        yield open_file
        browser.close()


def test_the_report_loads_offline_and_fits(quick_results, open_page):
    page = open_page(quick_results.absolute() / "report.html")
    image_widths = page.locator("img").evaluate_all(IMAGE_WIDTHS)
    assert len(image_widths) > 20
    assert min(image_widths) > 0
    assert page.locator("math").count() > 50
    assert page.locator("code").all_inner_texts() == []  # what could not be typeset

    # The main theorems are on the first screen, and on a desktop our own results are too.
    window = page.viewport_size
    assert page.locator("a[href='#theorem-4.2']").first.bounding_box()["y"] < window["height"]
    if window["width"] > 1000:
        for heading in page.locator("h2", has_text="Beyond the paper").all():
            assert heading.bounding_box()["y"] < window["height"] - 100


def test_a_proof_wraps_and_its_labels_fit_their_boxes(tmp_path, open_page):
    document = assembly.full_report(outcomes.verify_result(outcomes.argued_outcome()))
    (tmp_path / "proof.html").write_text(html.render(document, svg_by_name={}), "utf-8")
    page = open_page(tmp_path / "proof.html")
    assert min(page.locator("p").evaluate_all(SPARE_WIDTHS_OF_LINES)) == 0
    assert min(page.locator("svg a text").evaluate_all(SPARE_WIDTHS_OF_LABELS)) > 0


def table_of_awkward_text():
    """Return a table with names that look like markup, and with every character up to U+2300."""
    names = list(AWKWARD_NAMES)
    for first_code_point in range(32, 0x2300, 16):
        names.append("".join(map(chr, range(first_code_point, first_code_point + 16))))
    rows = [{"name": name, "r": 2**60, "x": 1e-20} for name in names]
    return Table("names", AWKWARD_NAMES[0], rows)


def test_every_table_compiles(quick_results, tmp_path):
    tables = shutil.copytree(quick_results / "tables", tmp_path / "tables")
    (tables / "names.tex").write_text(latex.render_table(table_of_awkward_text()))
    inputs = [f"\\input{{tables/{path.name}}}\\clearpage" for path in tables.glob("*.tex")]
    assert len(inputs) > 50

    preamble = [r"\documentclass{article}", r"\usepackage{booktabs}", r"\begin{document}"]
    (tmp_path / "all.tex").write_text("\n".join([*preamble, *inputs, r"\end{document}"]))
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    pdflatex = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, errors="replace"
    )
    assert pdflatex.returncode == 0, pdflatex.stdout[-2000:]
