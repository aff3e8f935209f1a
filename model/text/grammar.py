"""Reads an expression as a theorist types it, into a tree. Nothing here is ever executed.

A product needs no sign, and a function no brackets, as in `2n log n`. An expression has one
reading, or is refused with the two ways to write it. From the loosest binding to the tightest:

    disjunction = conjunction {"or" conjunction}
    conjunction = comparison {"and" comparison}
    comparison  = "not" comparison | sum {("<" | "<=" | ">" | ">=" | "==" | "!=") sum}
    sum         = product {("+" | "-") product}
    product     = power {["*" | "/"] power}
    power       = ("+" | "-") power | atom ["^" power]
    atom        = number | name | "(" disjunction ")" | application
    application = function ["^" power] ("(" sum {"," sum} ")" | power)

A name is built in, or defined by the user's code or data. The user's names are variables,
parameters with fixed values, or unusable, with a reason. `HARMONIC` is the name H: `H(x)` is the
harmonic number of x, and a bare `H` is a variable. A token `is_attached` if no space precedes it.
"""

from fractions import Fraction
from typing import NamedTuple

from neurodrift.impl.errors import InputError
from neurodrift.model.text import values
from neurodrift.model.text.names import CONSTANTS, FUNCTIONS, HARMONIC, LOGIC, Vocabulary
from neurodrift.model.text.tokens import END, Token, tokenize, unreadable_error

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_FUNCTIONS_OF_SEVERAL = ("min", "max")
_MOST_CHARACTERS = 400
_DEEPEST_NESTING = 40


class Node(NamedTuple):
    """An expression's tree: an operation, and the trees of its arguments."""

    operation: str  # a sign, a function, a logical word, "pi", "e", "number" or "variable"
    arguments: tuple["Node", ...] = ()
    value: Fraction | None = None  # of a number
    name: str | None = None  # of a variable

    @property
    def is_condition(self) -> bool:
        """Whether its value is true or false, and not a number."""
        return self.operation in (*COMPARISONS, *LOGIC)


def parse(text: str, what: str, vocabulary: Vocabulary) -> Node:
    """Return the expression's tree, in which each of the user's parameters is its value.

    `what` names the expression in the message of an `InputError`.
    """
    subject = f"{what} {values.quote(text)}"
    if len(text) > _MOST_CHARACTERS:
        cause = f"it is longer than {_MOST_CHARACTERS} characters"
        raise unreadable_error(subject, cause, "Shorten it")
    if text.startswith("'"):
        raise unreadable_error(subject, "it starts with a quote", "In cmd.exe, use double quotes")
    return _Parser(tokenize(text, subject, vocabulary), subject, vocabulary).parse_all()


class _Parser:
    """A recursive descent parser. Each `parse_` method consumes one rule of the grammar above."""

    def __init__(self, tokens: list[Token], subject: str, vocabulary: Vocabulary) -> None:
        self.tokens = tokens
        self.subject = subject  # how messages name the expression
        self.vocabulary = vocabulary
        self.position = 0  # of the next token
        self.depth = 0  # of nesting

    def parse_all(self) -> Node:
        """Return the tree of the whole expression, and refuse any token that is left over."""
        node = self.parse_disjunction()
        if self.peek() != END:
            raise self.error(f"'{self.peek().text}' is unexpected", "Check the signs and brackets")
        return node

    def parse_disjunction(self) -> Node:
        node = self.parse_conjunction()
        while self.take_sign("or"):
            node = self.combine("or", node, self.parse_conjunction())
        return node

    def parse_conjunction(self) -> Node:
        node = self.parse_comparison()
        while self.take_sign("and"):
            node = self.combine("and", node, self.parse_comparison())
        return node

    def parse_comparison(self) -> Node:
        """Read a negation, comparisons or a plain sum. `a < b < c` is `a < b and b < c`."""
        if self.take_sign("not"):
            return self.combine("not", self.parse_comparison())
        left = self.parse_sum()
        chain = None
        while sign := self.take_sign(*COMPARISONS):
            right = self.parse_sum()
            link = self.combine(sign, left, right)
            chain = self.combine("and", chain, link) if chain else link
            left = right
        return chain or left

    def parse_sum(self) -> Node:
        node = self.parse_product()
        while sign := self.take_sign("+", "-"):
            node = self.combine(sign, node, self.parse_product())
        return node

    def parse_product(self) -> Node:
        """Read factors with or without signs between them, and refuse `a/b c`."""
        node = self.parse_power()
        operation = "*"
        while True:
            sign = self.take_sign("*", "/")
            if not (sign or self.is_at_factor() or self.is_at_function()):
                return node
            if not sign and operation == "/":
                raise self.ambiguity_error("a/b c", "(a/b) c", "a/(b c)")
            operation = sign or "*"
            node = self.combine(operation, node, self.parse_power())

    def parse_power(self) -> Node:
        """Read an atom with any sign and exponent. `-a^b` is 0 − a^b, and `a^b^c` is a^(b^c)."""
        self.depth += 1
        if self.depth > _DEEPEST_NESTING:
            raise self.error("it is nested too deeply", "Simplify it")
        if sign := self.take_sign("-", "+"):
            zero = Node("number", value=Fraction(0))
            node = self.combine(sign, zero, self.parse_power())
        else:
            node = self.parse_atom()
            if self.take_sign("^"):
                exponent = self.parse_power()
                self.require_end_of_exponent(base=node)
                node = self.combine("^", node, exponent)
        self.depth -= 1
        return node

    def require_end_of_exponent(self, base: Node) -> None:
        """Raise if it is unclear where the exponent that was just read ends.

        This refuses `2^2n`, `2^n(n + 1)`, `n^1/2` and `H^2(x)`. `n^2(n + 1)` passes, as a product.
        """
        last = self.peek(-1)
        following = self.peek()
        if base.name == HARMONIC and following.text == "(":
            raise self.ambiguity_error("H^a(b)", "H(b)^a", "H^a*(b)")
        if last.text == ")":
            return
        if last.text == "1" and following.text == "/":
            raise self.ambiguity_error("a^1/b", "a^(1/b)", "a/b")
        if following.is_attached and self.is_at_factor() and (last.is_name or following.is_name):
            raise self.ambiguity_error("a^bc", "a^(b c)", "a^b c")

    def parse_atom(self) -> Node:
        token = self.peek()
        if token == END:
            raise self.error("it ends too early", "Complete it")
        is_function = self.is_at_function()
        self.position += 1
        if token.kind == "number":
            return Node("number", value=token.value)
        if token.text == "(":
            node = self.parse_disjunction()
            self.take_closing_bracket()
            return node
        if is_function:
            return self.parse_application(token.text)
        if token.is_name:
            self.require_no_application(token.text)
            return self.resolve_name(token)
        raise self.error(
            f"'{token.text}' is unexpected", "Use + - * / ^, brackets, and abs(x) for |x|"
        )

    def resolve_name(self, token: Token) -> Node:
        """Return the constant, the variable or the parameter's value that a name stands for."""
        name = token.text
        user = self.vocabulary.user
        is_built_in = token.kind == "name"
        if is_built_in and name in CONSTANTS:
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
        """Raise if the name just read, taken for a number, may be a function of what follows."""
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
            raise self.ambiguity_error("H (x)", "H(x) for the harmonic number of x", "H*(x)")
        if at_bracket and self.peek(1).is_name and self.peek(2).text == ")":
            argument = self.peek(1).text
            raise self.error(
                f"{name}({argument}) looks like a function of {argument}, and {name} is a number",
                f"Write {name} alone, or {name}*{argument} for the product",
            )

    def parse_application(self, name: str) -> Node:
        """Read what follows a function's name. `min(a, b, c)` becomes min(min(a, b), c)."""
        exponent = self.parse_function_exponent()
        if self.take_sign("("):
            arguments = [self.parse_sum()]
            while self.take_sign(","):
                arguments.append(self.parse_sum())
            self.take_closing_bracket()
        else:
            arguments = [self.parse_bare_argument(name)]
        if (len(arguments) > 1) != (name in _FUNCTIONS_OF_SEVERAL):
            raise self.error(f"{name} has {len(arguments)} arguments", "Write min(a, b) or log(a)")
        node = self.combine(name, *arguments[:2])
        for argument in arguments[2:]:
            node = self.combine(name, node, argument)
        return self.combine("^", node, exponent) if exponent else node

    def parse_function_exponent(self) -> Node | None:
        """Read the 2 of `log^2 n`, or the k of `log^k(n)`, if there is one."""
        if not self.take_sign("^"):
            return None
        token = self.peek()
        if token.is_name and not self.is_at_function():
            self.position += 1
            return self.resolve_name(token)
        return self.parse_power()

    def parse_bare_argument(self, name: str) -> Node:
        """Read a function's argument without brackets. `log 2r log r` is log(2r)·log(r)."""
        argument = self.parse_power()
        has_coefficient = argument.operation == "number" and self.peek(-1).kind == "number"
        has_attached_name = self.peek().is_name and self.peek().is_attached and self.is_at_factor()
        if has_coefficient and has_attached_name and name != "sqrt":  # √2n may be √2·n
            argument = self.combine("*", argument, self.parse_power())
        if self.is_at_factor():
            raise self.ambiguity_error(f"{name} a b", f"{name}(a) b", f"{name}(a b)")
        sign = self.peek()
        if sign.text in ("*", "/") and sign.is_attached and not self.is_at_function(ahead=1):
            both = f"a{sign.text}b"
            raise self.ambiguity_error(
                f"{name} {both}", f"{name}(a){sign.text}b", f"{name}({both})"
            )
        return argument

    def is_at_function(self, ahead: int = 0) -> bool:
        """Return whether the next token, or the one `ahead` of it, is the name of a function."""
        token = self.peek(ahead)
        following = self.peek(ahead + 1)
        if token.kind == "user's name":
            # Even if the user defines `min`, `min(a, b)` is the function: no product has a comma.
            return token.text in _FUNCTIONS_OF_SEVERAL and following.text == "("
        if token.text == HARMONIC and following.text == "(":
            return following.is_attached or HARMONIC not in self.vocabulary.variables
        return token.text in FUNCTIONS

    def is_at_factor(self) -> bool:
        """Return whether a bracket comes next, or a name that is no function."""
        token = self.peek()
        return token.text == "(" or (token.is_name and not self.is_at_function())

    def peek(self, ahead: int = 0) -> Token:
        """Return the next token, or the one `ahead` of it, without consuming any."""
        position = self.position + ahead
        return self.tokens[position] if position < len(self.tokens) else END

    def take_sign(self, *signs: str) -> str | None:
        """Consume and return the next token if it is one of these signs, and else return None."""
        token = self.peek()
        if token.kind != "sign" or token.text not in signs:
            return None
        self.position += 1
        return token.text

    def take_closing_bracket(self) -> None:
        if not self.take_sign(")"):
            raise self.error("a bracket is not closed", "Add the missing )")

    def combine(self, operation: str, *arguments: Node) -> Node:
        """Return an operation's node. Logical words take conditions, and all else takes numbers."""
        takes_conditions = operation in LOGIC
        if any(argument.is_condition != takes_conditions for argument in arguments):
            raise self.error(
                f"'{operation}' mixes conditions with numbers", "Join comparisons with and, or"
            )
        return Node(operation, arguments)

    def ambiguity_error(self, form: str, first_reading: str, second_reading: str) -> InputError:
        return self.error(f"{form} is ambiguous", f"Write {first_reading} or {second_reading}")

    def error(self, cause: str, remedy: str) -> InputError:
        """Return the error which says that the expression cannot be read, why, and what to do."""
        return unreadable_error(self.subject, cause, remedy)
