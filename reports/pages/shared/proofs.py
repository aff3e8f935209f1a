"""Sets out a formal statement, and its proof as numbered steps, to be read from top to bottom.

The *kernel* is the trusted program that checks the steps of the kind "lemma", with an SMT solver.
The *grounds* of a proof are what a reader must accept or check elsewhere: other *claims*, which are
statements with an id, textbook theorems, and steps that are argued in prose. Readers see a step of
any kind as "Lemma n". A *case* is a choice of numbers on which a statement was tested.

A `Line` is a paragraph of inline parts, a `Mark` is highlighted text, and a `Box` groups blocks.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote

from neurodrift.reports.charts import Graph, GraphNode
from neurodrift.reports.document import (
    Box,
    Document,
    Figure,
    Formula,
    Heading,
    Inline,
    Line,
    Link,
    Mark,
    Text,
    slug,
)
from neurodrift.reports.phrases import count_with_noun, join_inline
from neurodrift.reports.schema.claims import OutcomeJson
from neurodrift.reports.schema.proofs import (
    ClaimStatementJson,
    DerivationJson,
    OrderJson,
    StatementJson,
    StepJson,
    StepKind,
    SymbolJson,
)

OutcomesById = Mapping[str, OutcomeJson]  # the checked claims that have a section in the report

_FEWEST_STEPS_FOR_A_GRAPH = 6
_STYLE_OF_STEP: dict[StepKind, str] = {
    "lemma": "proved",
    "prose": "argued",
    "textbook": "textbook",
    "claim": "claim",
}
_WORDS_FOR_STYLE = {
    "proved": "checked by the kernel",
    "argued": "argued in prose",
    "textbook": "textbook theorem",
    "claim": "another claim",
}


class Subject(NamedTuple):
    """What a proof is of, with its own grounds and those of the claims that it uses."""

    id: str  # a claim's id, or "drift"
    uses: Sequence[str]  # the ids of other claims
    assumes: Sequence[str]  # the titles of textbook theorems
    argued: Sequence[str]  # the titles of steps in prose


def statement_box(statement: StatementJson) -> Box:
    """Return a formal statement, followed by the explanation of its symbols."""
    return Box([*_if_then_blocks(statement), *_symbol_blocks(statement["symbols"])], style="formal")


def scope_blocks(statement: ClaimStatementJson) -> Document:
    """Return a line on the range that the statement covers, and one on each order of growth."""
    lines: Document = []
    if covered := statement.get("covers"):
        lines.append(
            _list_line("The hypotheses cover", [[Formula(formula)] for formula in covered])
        )
    return lines + [_order_line(order) for order in statement.get("orders", ())]


def _order_line(order: OrderJson) -> Line:
    """Return a line such as "Order: E[T] is O(log² r), for fixed c and p."."""
    words: list[Inline] = [Formula(order["of"]), f" is {order['order']}"]
    if order["fixed"]:
        words += [", for fixed ", *join_inline([[Formula(name)] for name in order["fixed"]])]
    return _list_line("Order", [words])


def proof_blocks(subject: Subject, proof: DerivationJson, outcomes_by_id: OutcomesById) -> Document:
    """Return a whole proof: its size, its grounds, a graph if it is long, and then each step."""
    steps = proof["steps"]
    blocks: Document = [
        Heading("Proof", level=4),
        _size_and_tests(proof),
        Box(ground_lines(subject, steps, outcomes_by_id), style="grounds"),
    ]
    if len(steps) >= _FEWEST_STEPS_FOR_A_GRAPH:
        blocks.append(Figure(f"{slug(subject.id)}-proof", _graph_of_steps(subject, steps)))
    for step in steps:
        title = _step_title(step, outcomes_by_id, is_last=step is steps[-1])
        blocks.append(_step_box(subject, step, title))
    return blocks


def ground_lines(
    subject: Subject, steps: Sequence[StepJson], outcomes_by_id: OutcomesById
) -> Document:
    """Return a line for each kind of ground: claims, textbook theorems and steps in prose.

    For a proof, the lines on theorems and on prose appear even if they only say "none". For a claim
    without a proof, `steps` is empty, and such lines are left out.
    """
    lines: Document = []
    if subject.uses:
        claims = [_claim_reference(claim_id, outcomes_by_id) for claim_id in subject.uses]
        lines.append(_list_line("Claims used", claims))
    theorems = _ground_items(subject, steps, kind="textbook", all_titles=subject.assumes)
    if theorems or steps:
        lines.append(_list_line("Textbook theorems", theorems))
    prose_steps = _ground_items(subject, steps, kind="prose", all_titles=subject.argued)
    if prose_steps or steps:
        lines.append(_list_line("Steps in prose", prose_steps))
    return lines


def _list_line(title: str, items: Sequence[list[Inline]]) -> Line:
    """Return a line with the title in bold, followed by the items or by "none"."""
    listing = join_inline(items, separator="; ") if items else ["none"]
    return Line([Mark(f"{title}:"), " ", *listing, "."], style="item")


def _ground_items(
    subject: Subject, steps: Sequence[StepJson], kind: StepKind, all_titles: Sequence[str]
) -> list[list[Inline]]:
    """Return a list item for each ground of one kind.

    The grounds that occur in these steps come first, with links to the steps. The rest of
    `all_titles` follow, which come from the claims that are used.
    """
    step_numbers_by_title: dict[str, list[int]] = {}
    for step in steps:
        for title in _titles_of_grounds(step, kind):
            step_numbers_by_title.setdefault(title, []).append(step["number"])

    items: list[list[Inline]] = [
        [title, " (", *_lemma_links(subject, numbers), ")"]
        for title, numbers in step_numbers_by_title.items()
    ]
    origin = " (in a claim that is used)" if steps and subject.uses else ""
    items += [[title + origin] for title in all_titles if title not in step_numbers_by_title]
    return items


def _titles_of_grounds(step: StepJson, kind: StepKind) -> list[str]:
    """Return the titles of the grounds of this kind that the step is, or that it calls on."""
    if step["kind"] == kind:
        return [step["title"]]
    # A step in prose lists the textbook theorems that it calls on under "assumes".
    return step["assumes"] if kind == "textbook" else []


def _claim_reference(claim_id: str, outcomes_by_id: OutcomesById) -> list[Inline]:
    """Return a claim's id, as a link and with its verdict if the report has a section on it."""
    if claim_id not in outcomes_by_id:
        return [claim_id]
    verdict = outcomes_by_id[claim_id]["verdict"]
    return [Link(claim_id, f"#{slug(claim_id)}"), " ", Mark(verdict, style=verdict)]


def _if_then_blocks(statement: StatementJson) -> Document:
    """Return a line with the hypotheses, if there are any, and each conclusion displayed."""
    blocks: Document = []
    if statement["given"]:
        hypotheses = join_inline([Formula(latex)] for latex in statement["given"])
        blocks.append(Line(["If ", *hypotheses, ", then"], style="given"))
    blocks += [Formula(latex) for latex in statement["then"]]
    return blocks


def _symbol_blocks(symbols: Sequence[SymbolJson]) -> Document:
    """Return a box that gives each symbol's meaning and definition, if there are symbols."""
    lines = []
    for symbol in symbols:
        parts: list[Inline] = [Formula(symbol["symbol"]), f" {symbol['meaning']}"]
        if symbol["definition"]:
            if symbol["meaning"]:
                parts.append(": ")
            parts.append(Formula(f"{symbol['symbol']} := {symbol['definition']}"))
        lines.append(Line(parts, style="item"))
    return [Box(lines, style="symbols")] if lines else []


def _size_and_tests(proof: DerivationJson) -> Line:
    """Return a line on how long the proof is, and on how its statement was tested on numbers."""
    size = f"It has {count_with_noun(len(proof['steps']), 'step')}"
    if proof["queries"]:
        queries = count_with_noun(proof["queries"], "query", "queries")
        size += f", for which the solver answered {queries}"
    parts: list[Inline] = [f"{size}."]
    if proof["witness"]:  # values of the variables, such as "r = 8"
        values = join_inline([Formula(latex)] for latex in proof["witness"])
        parts += [" The hypotheses can be met: take ", *values, "."]
    if proof["cases"]:
        parts.append(
            f" The statement was also tested on {count_with_noun(proof['cases'], 'case')}."
        )
    return Line(parts)


def _step_anchor(subject: Subject, number: int) -> str:
    return f"{slug(subject.id)}_{slug(str(number))}"  # no claim's own anchor has an underscore


def _lemma_links(subject: Subject, numbers: Sequence[int]) -> list[Inline]:
    """Return words such as "Lemmas 2, 8 and 9", in which each number links to its step."""
    links = [[Link(str(number), f"#{_step_anchor(subject, number)}")] for number in sorted(numbers)]
    return ["Lemmas " if len(numbers) > 1 else "Lemma ", *join_inline(links)]


def _step_title(step: StepJson, outcomes_by_id: OutcomesById, *, is_last: bool) -> Line:
    """Return a step's first line: its number, its title, and its kind unless it is checked.

    If the kernel checked the last step, its line says only "Conclusion".
    """
    label = Mark(f"Lemma {step['number']}")
    parts: list[Inline]
    if step["kind"] == "claim":
        reference = _claim_reference(step["claim"] or step["title"], outcomes_by_id)
        parts = [label, ". This is the claim ", *reference]
    elif step["kind"] != "lemma":  # a textbook theorem, or a step in prose
        style = _STYLE_OF_STEP[step["kind"]]
        parts = [label, f" ({step['title']}).", " ", Mark(_WORDS_FOR_STYLE[style], style)]
    elif is_last:
        parts = [Mark("Conclusion"), "."]
    else:
        parts = [label, f" ({step['title']})."]
    return Line(parts, style="title")


def _step_box(subject: Subject, step: StepJson, title: Line) -> Box:
    """Return one step: its new symbols, its statement, its argument, and why it is believed."""
    blocks = [title, *_symbol_blocks(step["symbols"]), *_if_then_blocks(step)]
    if step["words"]:
        blocks.append(Text(step["words"]))
    if justification := _justification(subject, step):
        blocks.append(Line(justification, style="note"))
    anchor = _step_anchor(subject, step["number"])
    return Box(blocks, style=f"step by-{step['kind']}", anchor=anchor)


def _justification(subject: Subject, step: StepJson) -> list[Inline]:
    """Return sentences on what the step follows from, and on how it was checked."""
    sentences: list[list[Inline]] = []
    if step["from"]:
        sentences.append(["By ", *_lemma_links(subject, step["from"]), "."])
    if step["kind"] == "prose":
        sentences.append(["The kernel did not check this step."])
    if step["cases"]:
        sentences.append([f"Tested on {count_with_noun(step['cases'], 'case')}."])
    if step["queries"]:
        links = [
            [Link(f"q{number}", f"proofs/{slug(subject.id)}/{quote(file_name, safe='')}")]
            for number, file_name in enumerate(step["queries"], start=1)
        ]
        noun = "queries" if len(links) > 1 else "query"
        sentences.append([f"Solver {noun}: ", *join_inline(links, separator=" "), "."])
    return join_inline(sentences, separator=" ")


def _graph_of_steps(subject: Subject, steps: Sequence[StepJson]) -> Graph:
    """Return the graph that shows which steps follow from which."""
    index_by_number = {step["number"]: index for index, step in enumerate(steps)}
    nodes = [
        GraphNode(
            label=f"{step['number']}. {step['title']}",
            kind=_STYLE_OF_STEP[step["kind"]],
            anchor=_step_anchor(subject, step["number"]),
            grounds=[
                index_by_number[number] for number in step["from"] if number in index_by_number
            ],
        )
        for step in steps
    ]
    title = f"The lemmas of {subject.id}. Arrows that follow from others are left out."
    return Graph(kind="graph", title=title, nodes=nodes, legend=_WORDS_FOR_STYLE)
