"""Parses the options of `drift` into a typed request."""

from dataclasses import dataclass
from typing import Self

from neurodrift.checks.options.algorithms import DriftOptions
from neurodrift.model import algorithms
from neurodrift.model.instance import Instance
from neurodrift.model.text.values import r_or_n


@dataclass(frozen=True)
class DriftRequest:
    instances: list[Instance]
    options: DriftOptions

    @classmethod
    def parse(cls, options: DriftOptions) -> Self:
        return cls(algorithms.at_sizes(options.setting, r_or_n(options.r, options.n)), options)
