"""Cuts an expression into numbers, names and signs. A word with two readings is refused."""

import re
import unicodedata
from fractions import Fraction
from typing import Literal, NamedTuple

from neurodrift.impl.errors import InputError
from neurodrift.model.text import values
from neurodrift.model.text.names import LOGIC, Vocabulary

_SIGNS = {
    "**": "^", "·": "*", "⋅": "*", "×": "*", "−": "-", "≤": "<=", "≥": ">=", "≠": "!=",
    "{": "(", "}": ")",
}  # fmt: skip
_SUPERSCRIPT = re.compile("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_WORD = re.compile(r"[^\W\d]\w*")
_TOKEN = re.compile(
    r"(?P<number>(?P<digits>[0-9]+\.?[0-9]*|\.[0-9]+)(?P<exponent>[eE][+-]?[0-9]+)?)"
    rf"|(?P<word>{_WORD.pattern})|[<>=!]=|\S"
)


class Token(NamedTuple):
    kind: Literal["number", "name", "user's name", "sign", "end"]
    text: str
    is_attached: bool = False  # whether it follows the token before without a space
    value: Fraction | None = None

    @property
    def is_name(self) -> bool:
        return self.kind in ("name", "user's name")


END = Token("end", "")


def unreadable(subject: str, cause: str, remedy: str) -> InputError:
    return InputError(f"{subject} cannot be read: {cause}. {remedy}.")


def tokens_of(text: str, subject: str, vocabulary: Vocabulary) -> list[Token]:
    """`subject` names the expression in messages."""
    text = _SUPERSCRIPT.sub(lambda power: f"^({unicodedata.normalize('NFKC', power[0])})", text)
    for spelling, sign in _SIGNS.items():
        text = text.replace(spelling, sign)
    if "O" not in vocabulary.user:
        text = re.sub(r"^\s*O\s*(?=\()", "", text)
    tokens = []
    for match in _TOKEN.finditer(text):
        is_attached = not text[match.start() - 1].isspace()
        if match["number"]:
            _require_one_number(match, subject, vocabulary)
            value = values.number(match[0], f"In {subject},")
            tokens.append(Token("number", match[0], is_attached, value))
        elif match[0] == "√":
            tokens.append(Token("name", "sqrt", is_attached))
        elif match["word"] and (match[0] not in LOGIC):
            first, *others = _names_in(match[0], subject, vocabulary)
            tokens += [first._replace(is_attached=is_attached), *others]
        else:
            tokens.append(Token("sign", "==" if match[0] == "=" else match[0], is_attached))
    return tokens


def _require_one_number(match: re.Match[str], subject: str, vocabulary: Vocabulary) -> None:
    """Refuse `2e1` if e1 is a variable, and `2e-1`, which a theorist writes for 2e − 1."""
    digits = match["digits"]
    exponent = match["exponent"]
    word = _WORD.match(match.string, match.end("digits"))
    if not (exponent and word):
        return
    is_users = any(names[0] in vocabulary.user for names in vocabulary.readings(word[0]))
    is_euler = exponent in ("e-1", "e+1") and digits.isdigit() and digits != "1"
    if is_users or is_euler:
        raise unreadable(
            subject,
            f"{match[0]} may be one number, or have the name {word[0]} in it",
            f"Write {digits}*{word[0]}, or {digits}*10^{exponent[1:]}",
        )


def _names_in(word: str, subject: str, vocabulary: Vocabulary) -> list[Token]:
    readings = vocabulary.readings(word)
    if word == "exp" and [word] not in readings:
        raise unreadable(subject, "there is no exp", "Write e^(...)")
    if not readings:
        unknown = values.unknown(word, "name", vocabulary.usable)
        lacks_a_power = re.search(r"\d", word) and vocabulary.readings(re.sub(r"\d", "", word))
        hint = f" {values.LOST_POWER}" if lacks_a_power else ""
        raise InputError(f"{subject}: {unknown}{hint}")
    if len(readings) > 1:
        first, second = (" ".join(names) for names in readings)
        raise unreadable(subject, f"{word} may be {first} or {second}", "Write one of them")
    (spellings,) = readings
    if "log2" in spellings[:-1] and "log2" not in vocabulary.user:
        raise unreadable(subject, f"{word} has two readings", "Write log2(n) or log(2n)")
    return [_name(spelling, vocabulary) for spelling in spellings]


def _name(spelling: str, vocabulary: Vocabulary) -> Token:
    name = vocabulary.plain(spelling)
    is_users = name in vocabulary.user and (spelling == name or spelling != "π")
    return Token("user's name" if is_users else "name", name, is_attached=True)
