"""Reads an expression as a theorist types it. It is data: nothing here is ever executed.

An expression has one reading, or is refused with the two ways to write it.
"""

from fractions import Fraction
from typing import NamedTuple

from neurodrift.impl.errors import InputError
from neurodrift.model.text import values
from neurodrift.model.text.names import CONSTANTS as CONSTANTS
from neurodrift.model.text.names import FUNCTIONS as FUNCTIONS
from neurodrift.model.text.names import HARMONIC, Vocabulary
from neurodrift.model.text.names import LOGIC as LOGIC
from neurodrift.model.text.tokens import END, Token, tokens_of, unreadable

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_OF_SEVERAL = ("min", "max")
_LONGEST = 400
_DEEPEST = 40


class Node(NamedTuple):
    operation: str  # a sign, a function, "pi", "e", "number" or "variable"
    arguments: tuple["Node", ...] = ()
    value: Fraction | None = None  # of a number
    name: str | None = None  # of a variable

    @property
    def is_condition(self) -> bool:
        return self.operation in (*COMPARISONS, *LOGIC)


def parse(text: str, what: str, vocabulary: Vocabulary) -> Node:
    """The expression's tree, in which each parameter is its value."""
    subject = f"{what} {values.shown(text)}"
    if len(text) > _LONGEST:
        raise unreadable(subject, f"it is longer than {_LONGEST} characters", "Shorten it")
    if text.startswith("'"):
        raise unreadable(subject, "it starts with a quote", "In cmd.exe, use double quotes")
    return _Parser(tokens_of(text, subject, vocabulary), subject, vocabulary).whole()


class _Parser:
    def __init__(self, tokens: list[Token], subject: str, vocabulary: Vocabulary) -> None:
        self.tokens = tokens
        self.subject = subject
        self.vocabulary = vocabulary
        self.position = 0
        self.depth = 0

    def whole(self) -> Node:
        node = self.logic("or")
        if self.peek() != END:
            raise self.error(f"'{self.peek().text}' is unexpected", "Check the signs and brackets")
        return node

    def logic(self, word: str) -> Node:
        def operand() -> Node:
            return self.logic("and") if word == "or" else self.comparison()

        node = operand()
        while self.take(word):
            node = self.node(word, node, operand())
        return node

    def comparison(self) -> Node:
        """`a < b < c` is `a < b and b < c`."""
        if self.take("not"):
            return self.node("not", self.comparison())
        left = self.sum()
        chain = None
        while sign := self.take(*COMPARISONS):
            right = self.sum()
            link = self.node(sign, left, right)
            chain = self.node("and", chain, link) if chain else link
            left = right
        return chain or left

    def sum(self) -> Node:
        node = self.product()
        while sign := self.take("+", "-"):
            node = self.node(sign, node, self.product())
        return node

    def product(self) -> Node:
        node = self.power()
        operation = "*"
        while (sign := self.take("*", "/")) or self.at_factor() or self.at_function():
            if not sign and operation == "/":
                raise self.ambiguous("a/b c", "(a/b) c", "a/(b c)")
            operation = sign or "*"
            node = self.node(operation, node, self.power())
        return node

    def power(self) -> Node:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise self.error("it is nested too deeply", "Simplify it")
        if sign := self.take("-", "+"):
            node = self.node(sign, Node("number", value=Fraction(0)), self.power())
        else:
            node = self.atom()
            if self.take("^"):
                exponent = self.power()
                self.require_end_of_exponent(node)
                node = self.node("^", node, exponent)
        self.depth -= 1
        return node

    def require_end_of_exponent(self, base: Node) -> None:
        """Refuse `2^2n`, `2^n(n + 1)`, `n^1/2` and `H^2(x)`. `n^2(n + 1)` is a product."""
        last = self.peek(-1)
        following = self.peek()
        if base.name == HARMONIC and following.text == "(":
            raise self.ambiguous("H^a(b)", "H(b)^a", "H^a*(b)")
        if last.text == ")":
            return
        if last.text == "1" and following.text == "/":
            raise self.ambiguous("a^1/b", "a^(1/b)", "a/b")
        if following.is_attached and self.at_factor() and (last.is_name or following.is_name):
            raise self.ambiguous("a^bc", "a^(b c)", "a^b c")

    def atom(self) -> Node:
        token = self.peek()
        if token == END:
            raise self.error("it ends too early", "Complete it")
        is_function = self.at_function()
        self.position += 1
        if token.kind == "number":
            return Node("number", value=token.value)
        if token.text == "(":
            return self.closed(self.logic("or"))
        if is_function:
            return self.application(token.text)
        if token.is_name:
            self.require_no_application(token.text)
            return self.quantity(token)
        raise self.error(
            f"'{token.text}' is unexpected", "Use + - * / ^, brackets, and abs(x) for |x|"
        )

    def quantity(self, token: Token) -> Node:
        name = token.text
        user = self.vocabulary.user
        if token.kind == "name" and name in CONSTANTS:
            return Node(name)
        if name in user.variables:
            return Node("variable", name=name)
        if name in user.parameters:
            return Node("number", value=user.parameters[name])
        if name in user.unusable:
            raise InputError(f"{self.subject} cannot use {name}: {user.unusable[name]}.")
        if name not in self.vocabulary.variables:
            raise self.error(f"{name} lacks its argument", f"Write {name}(n)")
        return Node("variable", name=name)

    def require_no_application(self, name: str) -> None:
        """Refuse a factor that also reads as a function of what follows it."""
        following = self.peek()
        at_bracket = following.text == "("
        at_argument = following.is_name or following.kind == "number" or following.text == "^"
        if name in FUNCTIONS and (at_bracket or at_argument):
            raise self.error(
                f"{name} is a name of yours, and also a function",
                f"Write ({name}) for yours, or rename it to use the function",
            )
        if name == HARMONIC and at_bracket and name in self.vocabulary.user:
            raise self.error(
                "H is a name of yours, and H(x) is also a harmonic number",
                "Write H*(x) for the product, or rename yours",
            )
        if name == HARMONIC and at_bracket:
            raise self.ambiguous("H (x)", "H(x) for the harmonic number of x", "H*(x)")
        if at_bracket and self.peek(1).is_name and self.peek(2).text == ")":
            argument = self.peek(1).text
            raise self.error(
                f"{name}({argument}) looks like a function of {argument}, and {name} is a number",
                f"Write {name} alone, or {name}*{argument} for the product",
            )

    def application(self, name: str) -> Node:
        exponent = self.function_exponent()
        if self.take("("):
            arguments = [self.sum()]
            while self.take(","):
                arguments.append(self.sum())
            self.closed(arguments[0])
        else:
            arguments = [self.bare_argument(name)]
        if (len(arguments) > 1) != (name in _OF_SEVERAL):
            raise self.error(f"{name} has {len(arguments)} arguments", "Write min(a, b) or log(a)")
        node = self.node(name, *arguments[:2])
        for argument in arguments[2:]:
            node = self.node(name, node, argument)
        return self.node("^", node, exponent) if exponent else node

    def function_exponent(self) -> Node | None:
        """The 2 of `log^2 n`, or the k of `log^k(n)`."""
        if not self.take("^"):
            return None
        token = self.peek()
        if token.is_name and not self.at_function():
            self.position += 1
            return self.quantity(token)
        return self.power()

    def bare_argument(self, name: str) -> Node:
        """An argument without brackets. `log 2r log r` is log(2r)·log(r)."""
        argument = self.power()
        has_coefficient = argument.operation == "number" and self.peek(-1).kind == "number"
        is_followed = self.peek().is_name and self.peek().is_attached and self.at_factor()
        if has_coefficient and is_followed and name != "sqrt":
            argument = self.node("*", argument, self.power())
        if self.at_factor():
            raise self.ambiguous(f"{name} a b", f"{name}(a) b", f"{name}(a b)")
        sign = self.peek()
        if sign.text in ("*", "/") and sign.is_attached and not self.at_function(1):
            both = f"a{sign.text}b"
            raise self.ambiguous(f"{name} {both}", f"{name}(a){sign.text}b", f"{name}({both})")
        return argument

    def closed(self, node: Node) -> Node:
        if not self.take(")"):
            raise self.error("a bracket is not closed", "Add the missing )")
        return node

    def at_function(self, ahead: int = 0) -> bool:
        token = self.peek(ahead)
        following = self.peek(ahead + 1)
        if token.kind == "user's name":  # only the function has a comma in its brackets
            return token.text in _OF_SEVERAL and following.text == "("
        if token.text == HARMONIC and following.text == "(":
            return following.is_attached or HARMONIC not in self.vocabulary.variables
        return token.text in FUNCTIONS

    def at_factor(self) -> bool:
        """Whether a bracket comes next, or a name that is no function."""
        token = self.peek()
        return token.text == "(" or (token.is_name and not self.at_function())

    def peek(self, ahead: int = 0) -> Token:
        position = self.position + ahead
        return self.tokens[position] if position < len(self.tokens) else END

    def take(self, *signs: str) -> str | None:
        """The next token, which is passed if it is one of these signs."""
        token = self.peek()
        if token.kind != "sign" or token.text not in signs:
            return None
        self.position += 1
        return token.text

    def node(self, operation: str, *arguments: Node) -> Node:
        if any(argument.is_condition != (operation in LOGIC) for argument in arguments):
            raise self.error(
                f"'{operation}' mixes conditions with numbers", "Join comparisons with and, or"
            )
        return Node(operation, arguments)

    def ambiguous(self, form: str, first: str, second: str) -> InputError:
        return self.error(f"{form} is ambiguous", f"Write {first} or {second}")

    def error(self, cause: str, remedy: str) -> InputError:
        return unreadable(self.subject, cause, remedy)
