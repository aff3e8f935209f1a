"""A setting at one resolution. It hands the same plain values to `impl` and to `theory`."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from neurodrift.impl.arrays import Bools, Floats, Ints
from neurodrift.impl.chain.chain import Chain
from neurodrift.impl.chain.levels import LevelChain
from neurodrift.impl.errors import InputError, NoChainError
from neurodrift.impl.operators import AnyOperator, Operator, PowerLaw
from neurodrift.impl.runs import Runs
from neurodrift.impl.simulator import lengths
from neurodrift.impl.simulator.job import LoopJob
from neurodrift.impl.simulator.loop import Evaluation
from neurodrift.impl.space import sphere
from neurodrift.impl.space.grid import Space
from neurodrift.impl.space.loss import losses, meets
from neurodrift.impl.usercode import explorer
from neurodrift.impl.usercode.explorer import FULL, Limits
from neurodrift.impl.usercode.faults import called
from neurodrift.impl.usercode.program import Program
from neurodrift.model import instance, progress
from neurodrift.model.instance import ExactMoves, Instance, State, StateLike, Value
from neurodrift.model.landscape import Landscape
from neurodrift.model.setting import Setting, frozen_options, rate_of
from neurodrift.model.text import values

if TYPE_CHECKING:  # these need sympy, which is slow to import
    from neurodrift.model.variables import Variables
    from neurodrift.theory import chain as reference
    from neurodrift.theory.draws import Walk
    from neurodrift.theory.geometry import Arc, Neuron

_LARGEST_R = {1: 2**14, 2: 512, 3: 40}  # for an exact chain, by the number of free genes
_MOST_STATES = 70_000  # with more genes
OF_ONE_NEURON = ("X", "Y", "phi", "b", "theta", "w")


@dataclass(frozen=True)
class SettingInstance(Instance):
    algorithm: Setting
    operator: AnyOperator
    r: int

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.operator.name

    @cached_property
    def landscape(self) -> Landscape:
        return Landscape(self.algorithm, self.r)

    @property
    def space(self) -> Space:
        return self.landscape.space

    @property
    def source(self) -> lengths.Lengths | Program:
        """Where offspring come from."""
        return lengths.prepare(self.operator, self.r, self.space.moduli)

    @property
    def runs_a_program(self) -> bool:
        return isinstance(self.source, Program)

    @property
    def evaluation(self) -> Evaluation:
        setting, r = self.algorithm, self.r
        if setting.errors is None:
            return Evaluation(batch=setting.batch or 0)
        limit = min(int(10 * r * math.log(r)), 2**60)  # which no cap exceeds
        return Evaluation(rounds=r // 2, errors=setting.errors, round_limit=limit)

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.space.is_sampled:
            notes.append(
                f"In {self.space.dimension} dimensions, several neurons' loss is counted on "
                f"{sphere.CLOUD_POINTS} fixed points. It is within {sphere.CLOUD_ERROR:.3f} of the "
                "true loss with probability 99.9% for a given network."
            )
        return notes

    @property
    def slow_because(self) -> str | None:
        return self.source.slow_because

    @property
    def target_loss(self) -> float | None:
        if self.evaluation.rounds:
            return None
        return float(self.space.to_loss(*self.landscape.target))

    def job(self, seed: int, cap: int, start: State = (), purpose: str = "") -> LoopJob:
        setting, r = self.algorithm, self.r
        return LoopJob(
            name=self.name,
            r=r,
            cap=cap,
            key=instance.random_key(seed, frozen_options(setting, self.name), r, purpose),
            start=start,
            space=self.space,
            operator=self.operator,
            rate=rate_of(setting),
            target=self.landscape.target,
            evaluation=self.evaluation,
        )

    def final_columns(self, runs: Runs) -> dict[str, Any]:
        space = self.space
        suffixes = [f"_{n + 1}" for n in range(space.neurons)] if space.neurons > 1 else [""]
        genes = [name + suffix for suffix in suffixes for name in space.gene_names]
        columns = dict(zip(genes, runs.states.T, strict=True), loss=space.to_floats(runs.losses))
        return columns | ({"correct": runs.points - runs.wrong} if self.evaluation.rounds else {})

    def require_no_memory(self) -> None:
        if isinstance(self.source, lengths.ByState):
            raise InputError(
                f"The operator {self.name} has state, so the genes form no Markov chain. "
                "Use `simulate` or `trace` instead."
            )

    def require_chain(self) -> None:
        genes, r, evaluation = len(self.space.moduli), self.r, self.algorithm.evaluation
        self.require_no_memory()
        if evaluation != "standard":
            raise NoChainError(f"Under `evaluation={evaluation}` the points are part of the state")
        if r > _LARGEST_R.get(genes, r):
            limit = f"{_LARGEST_R[genes]} for {genes} free genes"
            raise NoChainError(f"r = {r} is past the exact limit of {limit}")
        if genes not in _LARGEST_R and self.space.states > _MOST_STATES:
            limit = f"{_MOST_STATES} states"
            raise NoChainError(
                f"At r = {r}, {genes} free genes give more than the limit of {limit}"
            )
        if isinstance(self.source, lengths.ByWeight):
            self.source.all_weights()
        _ = self.landscape.target

    def chain(self, limits: Limits = FULL) -> Chain:
        self.require_chain()
        source, space, target = self.source, self.space, self.landscape.target
        if space.states > limits.states:
            raise NoChainError(f"At r = {self.r} there are more than {limits.states} states")
        if isinstance(source, lengths.ByWeight):
            return LevelChain(space, source.all_weights(), float(rate_of(self.algorithm)), target)
        from neurodrift.impl.chain.sparse import SparseChain  # scipy.sparse is slow to import

        assert isinstance(source, Program)
        with progress.task(f"Finding offspring: {self.label}", space.states) as advance:
            graph = explorer.explore(source, limits, advance, space.all_states())
        return SparseChain.of_mutation(graph, space, target)

    def reference_chain(self, walk: "Walk") -> "reference.Chain":
        from neurodrift.theory import algorithm, geometry

        space = self.space
        offspring: Any
        if space.dimension > 2:
            raise InputError("Fractions apply to the plane only. Drop `rational`.")
        if isinstance(self.source, Program):
            offspring = partial(instance.program_law, self.source, walk)
        else:
            weights = self.exact_weights()
            walk.inexact.update(float(w) for w in weights if not isinstance(w, Fraction))
            rational = [w if isinstance(w, Fraction) else Fraction(float(w)) for w in weights]
            offspring = algorithm.independent_steps(space.moduli, rate_of(self.algorithm), rational)
        loss = cache(lambda genes: geometry.loss(space.arcs, self.network(genes)))
        return algorithm.chain(self.r, space.moduli, offspring, loss, self.landscape.tolerance)

    def exact_moves(self, chain: Chain, index: int) -> ExactMoves:
        from neurodrift.theory.draws import Walk

        moduli = self.space.moduli
        if isinstance(self.source, Program):
            law = instance.program_law(self.source, walk := Walk(), tuple(chain.states[index]))
            offspring: Any = np.ravel_multi_index(tuple(np.array(list(law)).T), moduli)
            (kept,) = np.nonzero(chain.rank[offspring] <= chain.rank[index])
            chances, cost = np.array(list(law.values()))[kept], instance.PATH_COST * walk.paths
            return ExactMoves(offspring[kept].tolist(), list(chances), 1, cost, bool(walk.inexact))
        genes = zip(self._shifts, chain.states[index], moduli, strict=True)
        axes = [(gene + np.flatnonzero(counts)) % modulus for counts, gene, modulus in genes]
        offspring = np.ravel_multi_index(np.ix_(*axes), moduli)
        accepted = np.nonzero(chain.rank[offspring] <= chain.rank[index])
        counts = math.prod(c[c != 0][a] for c, a in zip(self._shifts, accepted, strict=True))
        total, cost = math.prod(map(sum, self._shifts)), len(accepted[0]) + offspring.size // 100
        return ExactMoves(offspring[accepted].tolist(), list(np.asarray(counts)), total, cost)

    def exact_weights(self) -> list[Any]:
        """`Fraction`s where the weights are rational. A user's function is tried on `Fraction`s."""
        from neurodrift.theory import steps

        operator, r = self.operator, self.r
        assert isinstance(operator, Operator)
        if isinstance(operator, PowerLaw):
            return steps.power_weights(operator.exponent, r)
        try:
            weights = [
                called("weight", operator.weight, Fraction(j), Fraction(r)) for j in range(1, r + 1)
            ]
        except InputError:
            weights = lengths.ByWeight(operator, r).all_weights().tolist()
        return [
            Fraction(w) if isinstance(w, Fraction) or w == int(w) < 2**40 else w for w in weights
        ]

    @cached_property
    def _shifts(self) -> list[Any]:
        from neurodrift.theory import reals, steps

        weights = [
            Fraction(weight) if isinstance(weight, float) else reals.approximate(weight)
            for weight in self.exact_weights()
        ]
        rate, moduli = rate_of(self.algorithm), self.space.moduli
        return [np.array(steps.shift_counts(weights, rate, modulus), object) for modulus in moduli]

    def by_state(self, chain: Chain, numbers: Floats) -> Any:
        return numbers.reshape(self.space.moduli)

    def state(self, given: StateLike) -> State:
        own, names = self.space.gene_names, self.space.gene_names * self.space.neurons
        # A witness has a dictionary for each neuron.
        parts = [given] if isinstance(given, Mapping) else instance.listed(given)
        items: list[Any] = [
            gene for p in parts for gene in (map(p.get, own) if isinstance(p, Mapping) else [p])
        ]
        if len(items) != len(names):
            raise instance.wrong_length(given, f"{len(names)} genes: {','.join(names)}")
        genes = zip(items, names, self.space.moduli, strict=True)
        return tuple(values.whole(g, f"The {name} gene", 0, self.r) % m for g, name, m in genes)

    def described(self, state: Iterable[int]) -> dict[str, Any]:
        flat, names = iter(state), self.space.gene_names
        neurons = range(self.space.neurons)
        return {"genes": [{name: int(next(flat)) for name in names} for _ in neurons]}

    def shown(self, state: Iterable[int]) -> str:
        return f"genes {','.join(map(str, state))}"

    def network(self, state: Iterable[int]) -> list["Neuron"]:
        """The exact neurons that the genes stand for, by their angle in the problem's plane."""
        from neurodrift.theory.grid import neuron_of

        angles = self.space.angles or [None] * self.space.neurons
        neurons = zip(self.described(state)["genes"], angles, strict=True)
        return [neuron_of(self.r, genes, angle, self.space.bias) for genes, angle in neurons]

    def observed(self, states: Ints) -> dict[str, Floats]:
        return {"loss": self.space.to_floats(losses(self.space, states))}

    @property
    def observed_names(self) -> tuple[str, ...]:
        return ("loss",)

    def user_variables_among(self, observed: dict[str, Value]) -> None:
        return None

    def on_the_circle(self, state: Iterable[int]) -> "tuple[Sequence[Arc], list[Neuron]] | None":
        if self.space.dimension > 2:
            return None
        return self.space.arcs, self.network(state)

    def on_target(self, states: Ints) -> Bools:
        return meets(self.space, losses(self.space, states), self.landscape.target)

    @property
    def variable_names(self) -> tuple[str, ...]:
        return ("r", "n", "H", "c", "best_loss", "f", "loss", *OF_ONE_NEURON)

    def variables(self, states: Ints) -> "Variables":
        from neurodrift.model.variables import SettingVariables

        return SettingVariables(self, states)
