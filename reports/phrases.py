"""Small pieces of English: counts with their nouns, and lists with commas and "and"."""

from collections.abc import Iterable, Sequence

from neurodrift.reports.document import Inline


def count_with_noun(count: int, noun: str, plural: str = "") -> str:
    """Return the count with its noun, as in "2 steps". Give the `plural` if it is irregular."""
    if count == 1:
        return f"1 {noun}"
    return f"{count} {plural or noun + 's'}"


def join_words(phrases: Sequence[str]) -> str:
    """Return the phrases as a list in a sentence: "a, b and c"."""
    if len(phrases) <= 1:
        return "".join(phrases)
    return f"{', '.join(phrases[:-1])} and {phrases[-1]}"


def join_inline(items: Iterable[Sequence[Inline]], separator: str | None = None) -> list[Inline]:
    """Return the parts of all items in one line, with the separator between two items.

    An item is a list of parts, which are text, formulas, links or highlighted words. Without a
    separator, the items are joined as in a sentence: "a, b and c".
    """
    items = list(items)
    parts: list[Inline] = []
    for index, item in enumerate(items):
        if index > 0:
            in_a_sentence = " and " if index == len(items) - 1 else ", "
            parts.append(separator or in_a_sentence)
        parts += item
    return parts
