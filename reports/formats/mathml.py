"""Turns LaTeX into a MathML tree that is safe in a web page, and spaced as TeX would space it.

latex2mathml does the conversion. Since formulas may come from users, only known tags and
attributes are kept. In MathML, `mi` is an identifier, `mn` a number, `mo` an operator or bracket,
`mrow` a group, and `mspace` a gap. The first child of a *script* element is its base, and the
other children are set above, below or beside that base.
"""

import html
import re
from itertools import pairwise
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

ARROWS = set("⇒⇐⇔⟹⟸⟺")
CONNECTIVES = set("∧∨")
RELATIONS = set("=≠<>≤≥≈∼≃≡≔≪≫∈∉⊂⊆⊃⊇∣→↦:")
SUMS = set("+−±∪∩∖")
PRODUCTS = {*"·⋅×∘", "mod"}
INFIX = ARROWS | CONNECTIVES | RELATIONS | SUMS | PRODUCTS
OPENING = set("([{⌊⌈⟨")
CLOSING = set(")]}⌋⌉⟩")
COMMAS = set(",;")
_PRIMES = set("′″‴")
_BIG_OPERATORS = set("∑∏∫")
_NEGATION = {"¬"}

TALL_TAGS = ("mfrac", "munderover", "munder", "mtable")  # their children stand above each other
_SCRIPT_TAGS = ("msub", "msup", "msubsup", "munder", "mover", "munderover")
_ROW_TAGS = ("math", "mrow", "mstyle", "msqrt", "mtd")  # their children stand side by side
_OTHER_TAGS = ("mi", "mn", "mo", "mtext", "mspace", "mfrac", "mroot", "mtable", "mtr")
_ALLOWED_TAGS = {*_SCRIPT_TAGS, *_ROW_TAGS, *_OTHER_TAGS}
# Any other attribute is dropped, so that a formula cannot link, hide or restyle anything.
_ALLOWED_ATTRIBUTES = {
    "accent",
    "columnalign",
    "displaystyle",
    "form",
    "linethickness",
    "mathvariant",
    "maxsize",
    "minsize",
    "stretchy",
    "width",
}
_ALLOWED_VALUE = re.compile(r"[a-z]+|\d(\.\d+)?(em)?")  # a word, or a length below 10
# Macros are refused since they can expand without end. Links and styles are refused since a report
# in Markdown passes on the LaTeX of an accepted formula, and the viewer's typesetter may obey them.
_REFUSED_COMMANDS = re.compile(
    r"\\((re)?new|provide|Declare|[egx]?def(?![a-z])|let(?![a-z])"
    r"|href|url|html|style|class|css|require|include|unicode)"
)
_MOST_CHARACTERS = 4000
_MOST_LEVELS = 40


def parse(latex: str) -> Element | None:
    """Return the formula's outermost row, or None if it is refused or cannot be typeset."""
    if len(latex) > _MOST_CHARACTERS or _REFUSED_COMMANDS.search(latex):
        return None
    latex = re.sub(r"\\mathrm\{(\w)\}", r"{\\text{\1}}", latex)  # the converter would slant it
    try:
        (row,) = convert_to_element(latex.replace(":=", " ≔ "), display="block")
        _sanitize(row, depth=0)
    except Exception:  # the converter's errors have no common base
        return None
    _adjust_spacing(row, is_script=False)
    return row


def to_markup(node: Element) -> str:
    """Return the node as HTML. Its attributes need no escaping, since `parse` vetted them."""
    attributes = "".join(f' {name}="{value}"' for name, value in node.attrib.items())
    content = html.escape(node.text or "", quote=False) + "".join(map(to_markup, node))
    return f"<{node.tag}{attributes}>{content}</{node.tag}>"


def operator_sign(node: Element) -> str:
    """Return the text of an operator or bracket, ignoring its scripts, and "" for other nodes."""
    base = _without_scripts(node)
    if base.tag != "mo":
        return ""
    return base.text or ""


def _without_scripts(node: Element) -> Element:
    """Return the base that carries the node's scripts, or the node itself if it has none."""
    while node.tag in _SCRIPT_TAGS and len(node):
        node = node[0]
    return node


def _sanitize(node: Element, depth: int) -> None:
    """Drop the attributes that are not allowed, and mend the tree, in place.

    Raise ValueError for a tag that is not allowed, an unknown command, or too deep a tree.
    """
    node.text = html.unescape(node.text or "")
    is_unknown_command = node.tag != "mtext" and re.match(r"\\.", node.text)
    if node.tag not in _ALLOWED_TAGS or is_unknown_command or depth > _MOST_LEVELS:
        raise ValueError(node.tag)
    node.attrib = {
        name: value
        for name, value in node.items()
        if name in _ALLOWED_ATTRIBUTES and _ALLOWED_VALUE.fullmatch(value)
    }
    for child in node:
        _sanitize(child, depth + 1)
    _mend(node)


def _mend(node: Element) -> None:
    """Correct the node, in place, where the converter or a browser would differ from TeX."""
    text = node.text or ""
    if node.tag == "mi" and text in INFIX | OPENING | CLOSING | COMMAS | _PRIMES | _NEGATION:
        node.tag = "mo"
        node.attrib = {"stretchy": "false"}
    elif node.tag == "mi" and re.fullmatch("[Α-Ω]", text):  # Greek capitals are upright
        node.set("mathvariant", "normal")
    elif node.tag == "mrow" and len(node) > 1 and all(map(_is_upright_letter, node)):
        node.tag = "mi"  # the letters make up one word
        node.text = "".join(letter.text or "" for letter in node)
        node[:] = []
    elif node.tag == "msub" and len(node) and operator_sign(node[0]) in ("max", "min", "lim"):
        node.tag = "munder"
        node[0].set("movablelimits", "true")
    elif node.tag == "msup" and len(node) and node[-1].text in _PRIMES:
        node.tag = "mrow"  # the font's prime is small and raised already
    elif node.tag == "mo" and text == "*":
        node.text = "∗"
    elif node.tag == "mrow" and not any(inner.tag in TALL_TAGS for inner in node.iter()):
        for bracket in node.findall("mo[@stretchy]"):  # Chromium pads a bracket that may stretch
            bracket.set("stretchy", "false")


def _adjust_spacing(node: Element, *, is_script: bool) -> None:
    """Space the tree as TeX does, in place.

    Left alone, a browser spaces a unary minus like a binary one, pads slashes and the operators in
    scripts, and sets "ln r" without a gap. `is_script` says that the node lies within a script.
    """
    for index, child in enumerate(node):
        is_child_a_script = node.tag in _SCRIPT_TAGS and index > 0
        _adjust_spacing(child, is_script=is_script or is_child_a_script)

    if node.tag == "mo" and node.text not in OPENING | CLOSING | COMMAS | _BIG_OPERATORS:
        if node.text == "mod":
            node.attrib |= {"lspace": ".25em", "rspace": ".25em"}
        elif is_script or node.text not in INFIX:
            node.attrib |= {"lspace": "0", "rspace": "0"}

    if node.tag in _ROW_TAGS:
        children = node[:1]
        for left, right in pairwise(node):
            if right.text in SUMS and not _is_operand(left):
                right.set("form", "prefix")
            if _needs_thin_space(left, right):
                children.append(Element("mspace", width=".17em"))
            children.append(right)
        node[:] = children


def _needs_thin_space(left: Element, right: Element) -> bool:
    """Return whether a function's name meets an operand without a bracket, as in "r ln r"."""
    if _is_operand(left) and _is_function_name(right):
        return True
    first_of_right = right[0] if right.tag == "mrow" and len(right) else right
    is_bracket = operator_sign(first_of_right) in OPENING or operator_sign(right) in CLOSING
    return _is_function_name(left) and _is_operand(right) and not is_bracket


def _is_upright_letter(node: Element) -> bool:
    return node.tag == "mi" and node.get("mathvariant") == "normal"


def _is_function_name(node: Element) -> bool:
    """Return whether the node is a word such as "ln" or "max", with or without scripts."""
    base = _without_scripts(node)
    text = base.text or ""
    return base.tag in ("mi", "mo") and len(text) > 1 and text.isalpha() and text != "mod"


def _is_operand(node: Element) -> bool:
    """Return whether the node is neither a gap nor a sign after which an operand must follow."""
    is_blank_text = node.tag == "mtext" and not (node.text or "").strip()
    if node.tag == "mspace" or is_blank_text:
        return False
    return operator_sign(node) not in INFIX | OPENING | COMMAS | _NEGATION
