"""What all results share: they are immutable, print as tables, and turn into strict JSON."""

import dataclasses
import math
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, ClassVar, Never

import numpy as np

from neurodrift.impl.errors import InputError
from neurodrift.model.instance import Algorithm
from neurodrift.model.text import values
from neurodrift.reports.schema.verdict import Verdict

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMAT = 1
HIDDEN = {"hidden": True}  # a field's metadata, which keeps it out of `to_dict`


class FrozenDict(dict[str, Any]):
    def _refuse(self, *args: Any, **kwargs: Any) -> Never:
        raise TypeError("Results are immutable. Use to_dict() for a copy that can be changed.")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)


@dataclasses.dataclass(frozen=True, repr=False)
class Record:
    """A dataclass whose lists, dictionaries and arrays are frozen with it."""

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            object.__setattr__(self, field.name, _frozen(getattr(self, field.name)))

    def to_dict(self) -> dict[str, Any]:
        shown = (field for field in dataclasses.fields(self) if not field.metadata.get("hidden"))
        return {field.name: plain(getattr(self, field.name)) for field in shown}


def envelope(command: str) -> dict[str, Any]:
    """What every command's JSON begins with."""
    return {"format": FORMAT, "command": command, "version": version("neurodrift"), "notes": []}


@dataclasses.dataclass(frozen=True, repr=False)
class Result(Record):
    command: ClassVar[str]
    notes: tuple[str, ...] = dataclasses.field(default=(), kw_only=True)

    @property
    def failed(self) -> bool:
        """Whether a check failed, which makes the command exit with status 1."""
        return False

    def solver_queries(self) -> list[tuple[str, Iterable[tuple[str, str]]]]:
        """Each claim's id, with the file names and texts of what its proof asked."""
        return []

    def to_dict(self) -> dict[str, Any]:
        return envelope(self.command) | super().to_dict()

    def to_frame(self, of: str = "rows") -> Any:
        """A pandas DataFrame of the "rows", of the single "runs", or of the times given as "at"."""
        from neurodrift.checks import frames

        return frames.frame(self, of)

    def plot(self, name: str | None = None) -> "Figure":
        """The report's first figure, or the one of this name, as a matplotlib figure."""
        from neurodrift.reports import figures, pages

        if not (pictures := pages.pictures(self.to_dict())):
            raise InputError("This result has nothing to plot. Print it, or use to_frame().")
        if name is not None and name not in pictures:
            raise values.unknown(name, "figure", pictures)
        return figures.drawn(pictures[name or next(iter(pictures))])

    def __repr__(self) -> str:
        from neurodrift.reports import pages, text

        return text.render(pages.summary(self.to_dict()))

    def _repr_html_(self) -> str:
        from neurodrift.reports import html, pages

        return html.fragment(pages.summary(self.to_dict()))


def plain(value: Any) -> Any:
    """JSON data. Infinity and NaN become None, and exact numbers become text."""
    if isinstance(value, Record | Algorithm):
        return value.to_dict()
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, Verdict):
        return value.value
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return plain(value._asdict())
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Fraction):  # through Decimal, since `str` refuses very long integers
        top, bottom = Decimal(value.numerator), Decimal(value.denominator)
        return f"{top}/{bottom}" if bottom != 1 else str(top)
    return value if value is None or isinstance(value, int | str) else str(value)


def _frozen(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        value = value.view()
        value.flags.writeable = False
    elif isinstance(value, Mapping):
        return FrozenDict({key: _frozen(item) for key, item in value.items()})
    elif type(value) in (list, tuple):
        return tuple(map(_frozen, value))
    return value
