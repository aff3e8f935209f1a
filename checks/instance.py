"""A setting at one resolution. It hands the same plain values to `impl` and to `theory`."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from neurodrift.checks.inputs import operators, problems, values
from neurodrift.checks.inputs.expressions import Expression
from neurodrift.checks.setting import Setting, flags_of, rate_of, required
from neurodrift.impl.errors import InputError
from neurodrift.impl.operators import AnyOperator
from neurodrift.impl.simulator.job import NEVER, Job
from neurodrift.impl.space import optimum, sphere
from neurodrift.impl.space.grid import Space
from neurodrift.impl.space.loss import Loss

if TYPE_CHECKING:
    from neurodrift.theory.geometry import Neuron

Genes = tuple[int, ...]
GenesLike = str | Iterable[int]


@dataclass(frozen=True)
class Instance:
    setting: Setting
    operator: AnyOperator
    r: int

    @staticmethod
    def each(setting: Setting, sizes: values.Sizes) -> list["Instance"]:
        operator = operators.resolve(required(setting).operator)
        return [Instance(setting, operator, r) for r in values.sizes(sizes)]

    @staticmethod
    def for_each_operator(
        settings: Sequence[Setting], sizes: values.Sizes
    ) -> list[list["Instance"]]:
        """Operators of the same name are numbered, so that tables can tell them apart."""
        groups: list[list[Instance]] = []
        listed = values.sizes(sizes)
        for setting in settings:
            operator = Instance.at(setting, 2).operator
            if any(group[0].operator.name == operator.name for group in groups):
                operator = replace(operator, name=f"{operator.name} ({len(groups) + 1})")
            groups.append([Instance(setting, operator, r) for r in listed])
        return groups

    @staticmethod
    def accuracy_notes(space: Space) -> list[str]:
        note = (
            f"In {space.dimension} dimensions, several neurons' loss is counted on "
            f"{sphere.CLOUD_POINTS} fixed points. It is within {sphere.CLOUD_ERROR:.3f} of the "
            "true loss with probability 99.9% for a given network."
        )
        return [note] if space.is_sampled else []

    @staticmethod
    def at(setting: Setting, r: values.Number) -> "Instance":
        return Instance.each(setting, values.size(r))[0]

    @cached_property
    def space(self) -> Space:
        setting, arcs = self.setting, problems.arcs_of(self.setting.problem)
        centres = [(start + end) / 2 for start, end in arcs] * setting.neurons
        return Space(
            r=self.r,
            arcs=arcs,
            neurons=setting.neurons,
            dimension=setting.dimension,
            angles=tuple(centres[: setting.neurons]) if setting.angle == "optimal" else None,
            bias=None if setting.bias == "free" else Fraction(setting.bias),
            free_bend=setting.algorithm == "bina",
        )

    @cached_property
    def best(self) -> optimum.Best | None:
        return optimum.best_point(self.space)

    @cached_property
    def tolerance(self) -> Fraction | None:
        if self.setting.tolerance is None:
            return None
        return Expression(self.setting.tolerance, "The tolerance", ["r"]).value(self.r)

    @cached_property
    def target(self) -> Loss:
        space = self.space
        if self.r > 2**32 and (space.neurons > 1 or space.grid.slack):
            raise InputError(
                f"r = {values.power_of_two(self.r)} is too large for this setting: sizes above "
                "2^32 need one neuron without bias in the plane. Use r ≤ 2^32."
            )
        if self.setting.evaluation == "rounds":
            return NEVER
        best = self.best
        if self.tolerance is None:
            if best is None:
                raise InputError(
                    f"The best grid point of this setting is too costly to find at r = {self.r}. "
                    "Use a smaller r, or give a loss that runs can reach with --tolerance. "
                    "The losses in `trace` at a smaller r show what that is."
                )
            return best.loss
        subject = f"The tolerance {self.setting.tolerance} is {float(self.tolerance):.6g}"
        # The nudge keeps a tolerance such as 1/sqrt(r), known to 80 digits, from falling short.
        target = space.to_units(
            max(min(self.tolerance + Fraction(1, 10**70), Fraction(1)), Fraction(0))
        )
        least = best.loss if best else (0, 0)
        if self.tolerance < 0 or (least[0] - space.grid.slack, least[1]) > target:
            raise InputError(
                f"{subject} at r = {self.r}, but no grid point has a loss below "
                f"{float(space.to_loss(*least)):.6g}. Raise --tolerance."
            )
        if space.is_sampled and self.tolerance < 2 * sphere.CLOUD_ERROR:
            raise InputError(
                f"{subject} at r = {self.r}, but for several neurons off the plane "
                f"the loss is known to ±{sphere.CLOUD_ERROR:.3f} only. Give at least twice that."
            )
        return target

    def job(self, seed: int, cap: int, start: Genes = (), purpose: str = "") -> Job:
        """Its random numbers depend on the seed, the setting, r and `purpose` alone."""
        setting = self.setting.to_dict() | {"operator": self.operator.name}
        identity = json.dumps([seed, setting, self.r, purpose]).encode()
        return Job(
            space=self.space,
            operator=self.operator,
            rate=rate_of(self.setting),
            target=self.target,
            cap=cap,
            key=int.from_bytes(hashlib.blake2b(identity, digest_size=8).digest()) >> 1,
            start=start,
            batch=self.setting.batch or 0,
            errors=self.setting.errors,
        )

    def genes(self, given: GenesLike) -> Genes:
        names = self.space.gene_names * self.space.neurons
        if isinstance(given, Iterable) and not isinstance(given, str):
            # A witness has a dictionary for each neuron.
            parts: list[Any] = [given] if isinstance(given, Mapping) else list(given)
            own = self.space.gene_names
            items: list[Any] = [
                g for p in parts for g in (map(p.get, own) if isinstance(p, Mapping) else [p])
            ]
        else:
            items = str(given).strip("()[] ").split(",")
        if len(items) != len(names):
            raise InputError(
                f"The genes {values.shown(given)} do not fit this setting. "
                f"Give {len(names)}: {','.join(names)}."
            )
        genes = zip(items, names, self.space.moduli, strict=True)
        return tuple(values.whole(g, f"The {name} gene", 0, self.r) % m for g, name, m in genes)

    def named(self, genes: Iterable[int]) -> list[dict[str, int]]:
        flat = iter(genes)
        names = self.space.gene_names
        return [{name: int(next(flat)) for name in names} for _ in range(self.space.neurons)]

    def network(self, genes: Iterable[int]) -> list["Neuron"]:
        """The exact neurons that the genes stand for, by their angle in the problem's plane."""
        from neurodrift.theory.geometry import Neuron  # sympy is slow to import

        r, space = self.r, self.space
        return [
            Neuron(
                space.angles[index] if space.angles else Fraction(2 * own["angle"], r),
                Fraction(2 * own["bias"], r) - 1 if space.bias is None else space.bias,
                Fraction(own["bend"], r) if space.free_bend else Fraction(1, 2),
            )
            for index, own in enumerate(self.named(genes))
        ]

    def command(self, name: str, *options: str) -> str:
        size = f"-r {values.power_of_two(self.r)}"
        return " ".join(filter(None, ["neurodrift", name, flags_of(self.setting), size, *options]))

    def witness(self, genes: Iterable[int], **facts: Any) -> dict[str, Any]:
        flat = [int(gene) for gene in genes]
        replay = self.command("fitness", f"--genes {','.join(map(str, flat))}")
        state = {"setting": self.setting.to_dict(), "r": self.r, "genes": self.named(flat)}
        return state | {"replay": replay} | facts
