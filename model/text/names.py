"""What the words of an expression stand for. A user's names come before ours."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

FUNCTIONS = ("log", "ln", "log2", "sqrt", "abs", "min", "max")
CONSTANTS = ("pi", "e")
LOGIC = ("and", "or", "not")
HARMONIC = "H"  # a function before a bracket, and else the size's harmonic number

_SPELLINGS = {"π": "pi", "φ": "phi", "θ": "theta", "log_2": "log2", "log₂": "log2"}
_LONGEST_PRODUCT = 3  # of names that are run together. A longer one is more likely a typo.


@dataclass(frozen=True)
class UserNames:
    """The names that a user's code or data define."""

    variables: Collection[str] = ()  # their values come with each evaluation
    parameters: Mapping[str, Fraction] = field(default_factory=dict)
    unusable: Mapping[str, str] = field(default_factory=dict)  # with the cause and the remedy

    def __contains__(self, name: str) -> bool:
        if name in self.variables or name in self.parameters:
            return True
        return name in self.unusable and name not in FUNCTIONS


NO_USER_NAMES = UserNames()


class Vocabulary:
    """All names that one expression may use."""

    def __init__(self, variables: Collection[str], user: UserNames) -> None:
        self.user = user
        self.variables = list(dict.fromkeys([*variables, *user.variables]))
        usable = [*self.variables, *user.parameters, *FUNCTIONS, HARMONIC, *CONSTANTS]
        self.usable = list(dict.fromkeys(usable))
        spellings = [spelling for spelling, name in _SPELLINGS.items() if name in self.usable]
        self._words = sorted({*self.usable, *user.unusable, *spellings})

    def readings(self, word: str) -> list[list[str]]:
        """Up to two ways to read a word as names: `nlogn` is `n log n`."""
        if word in self.user:
            return [[word]]
        if word == "pi" and "p" in self.user and "i" in self.user:
            return [["π"], ["p", "i"]]
        if word in self._words:
            return [[word]]
        return [names for names in self._splits(word) if _is_plausible(names)]

    def plain(self, spelling: str) -> str:
        """The name that a spelling such as π stands for."""
        return spelling if spelling in self.user else _SPELLINGS.get(spelling, spelling)

    def _splits(self, word: str) -> list[list[str]]:
        splits_from: dict[int, list[list[str]]] = {len(word): [[]]}
        for start in reversed(range(len(word))):
            splits = [
                [name, *rest]
                for name in self._words
                if word.startswith(name, start)
                for rest in splits_from[start + len(name)]
            ]
            splits_from[start] = sorted(splits, key=len)[:2]
        return splits_from[0]


def _is_plausible(names: list[str]) -> bool:
    """False for `free`, which is no product of f, r, e and e."""
    factors = 0
    for name in names:
        factors = 0 if name in FUNCTIONS else factors + 1
        if factors > _LONGEST_PRODUCT:
            return False
    return True
