"""What a setting's runs move in at one resolution: the grid, its best point, and the target."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from neurodrift.impl.errors import InputError
from neurodrift.impl.simulator.job import NEVER
from neurodrift.impl.space import optimum, sphere
from neurodrift.impl.space.grid import Space
from neurodrift.impl.space.loss import Loss
from neurodrift.model.setting import Setting, parsed_tolerance
from neurodrift.model.text import problems, values


@dataclass(frozen=True)
class Landscape:
    setting: Setting
    r: int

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
        expression = parsed_tolerance(self.setting.tolerance)
        if "best_loss" not in expression.variables:
            return expression.value(self.r)
        if self.best is None:
            raise InputError(
                f"The tolerance {expression.text} needs best_loss, which is too costly to find at "
                f"r = {self.r}. Use a smaller r, or a tolerance in r alone."
            )
        whole, part = self.best.loss  # with the slack, it is not below the true irrational loss
        least = self.space.to_loss(whole + self.space.grid.slack, part)
        return expression.value(self.r, {"best_loss": least})

    def require_size(self) -> None:
        if self.r > 2**32 and (self.space.neurons > 1 or self.space.grid.slack):
            raise InputError(
                f"r = {values.power_of_two(self.r)} is too large for this setting: sizes above "
                "2^32 need one neuron without bias in the plane. Use r ≤ 2^32."
            )

    @cached_property
    def target(self) -> Loss:
        self.require_size()
        space = self.space
        if self.setting.evaluation == "rounds":
            return NEVER
        best = self.best
        if self.tolerance is None:
            if best is None:
                raise InputError(
                    f"The best grid point of this setting is too costly to find at r = {self.r}. "
                    "Use a smaller r, or give a loss that runs can reach with `tolerance`. "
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
                f"{float(space.to_loss(*least)):.6g}. Raise `tolerance`."
            )
        if space.is_sampled and self.tolerance < 2 * sphere.CLOUD_ERROR:
            raise InputError(
                f"{subject} at r = {self.r}, but for several neurons off the plane "
                f"the loss is known to ±{sphere.CLOUD_ERROR:.3f} only. Give at least twice that."
            )
        return target
