"""The (1+1) loop: Algorithms 1 and 2, under every evaluation and with every operator."""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import int64

from neurodrift.impl import runs, streams
from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.insides.instructions import is_raised, local_words, rarely, record, view
from neurodrift.impl.jit import ONE, ZERO, entry, helper, inlined  # fmt: skip
from neurodrift.impl.runs import BETTER, LOG_OUTCOME, LOG_POINTS, LOG_STATE, LOG_TIME, WORSE
from neurodrift.impl.simulator import mutations, seen
from neurodrift.impl.simulator.mutations import ROWS, Block
from neurodrift.impl.simulator.seen import SeenPoints
from neurodrift.impl.simulator.skipping import Levels
from neurodrift.impl.simulator.steps import BY_STATE, Steps, begin_run, learn, resolve_tickets
from neurodrift.impl.space.grid import Grid
from neurodrift.impl.space.loss import Loss, Scratch, at_most, loss
from neurodrift.impl.usercode.tape import TAPE, Kernel, take, wrap


class Evaluation(NamedTuple):
    """On which points parent and offspring are compared. By default, on the whole circle."""

    batch: int = 0  # points that each iteration draws first
    rounds: int = 0  # or else: this many rounds of one point each,
    errors: int = 0  # that last while more points than this are wrong,
    round_limit: int = 0  # for at most this many iterations


class Rules(NamedTuple):
    key: int
    cap: int
    target: Loss
    start: Ints  # empty for a uniform start
    at: Ints  # the times at which the genes are kept
    moduli: Ints | tuple[int, ...]  # numba compiles for a tuple's length, and unrolls the loops
    evaluation: Evaluation
    log_from: int  # the worst outcome that is logged


class Mutator(NamedTuple):
    """A user's mutation, which takes the place of `Steps` and `Levels`."""

    kernel: Kernel
    tape: int


class Memory(NamedTuple):
    genes: Ints
    offspring: Ints
    block: Block
    states: Floats
    log: Ints
    logged: Ints  # one counter, which goes on when `log` is full
    stop: Ints  # one flag, by which another thread ends the work


@entry
def run_many(
    grid: Grid,
    steps: Steps,
    levels: Levels,
    rules: Rules,
    memory: Memory,
    scratch: Scratch | None,
    sample: SeenPoints | None,
    mutator: Mutator | None,
    first: int,
    out: Ints,
) -> int:
    """Fill `out` with runs first, first + 1, ... and return how many were finished.

    `scratch` is None for one neuron in the plane, `sample` under standard evaluation, and
    `mutator` for step lengths. numba then compiles a version without the code that needs them.
    """
    stream, point_stream = local_words(1), local_words(1)
    genes, offspring, block, states = memory.genes, memory.offspring, memory.block, memory.states
    size, evaluation = np.uint64(len(rules.moduli)), rules.evaluation
    for run in range(first, first + len(out)):
        stream[0] = streams.seeded(rules.key, 2 * run)
        point_stream[0] = streams.seeded(rules.key, 2 * run + 1)
        begin_run(steps, states)
        for gene in range(size):
            value = rules.start[gene] if len(rules.start) else streams.below(stream, grid.r + 1)
            genes[gene] = value if value < rules.moduli[gene] else 0
        if mutator is not None:
            record(mutator.tape, TAPE)["stream"] = stream[0]
        current = loss(grid, genes, scratch)
        rank, row = ZERO, np.uint64(ROWS)
        time = wrong = stalled = 0
        kept: Any = np.int64(0)
        deadline = rules.cap
        finished = at_most(current, rules.target, grid.slack)
        if len(memory.log):
            _log(memory, genes, 0, BETTER, 0)
        if sample is not None:
            seen.clear(sample)

        while not finished:
            if sample is not None and evaluation.rounds:
                if is_raised(memory.stop):
                    return run - first
                fits = wrong <= evaluation.errors
                if fits or time == deadline < rules.cap:
                    stalled += not fits
                    finished = seen.count(sample) == evaluation.rounds
                    if not finished:
                        seen.add(sample, grid, point_stream)
                        wrong = seen.mistakes(sample, grid, genes)
                        deadline = min(rules.cap, time + evaluation.round_limit)
                    continue

            if mutator is not None:
                skipped, moves = 0, block.moves[ZERO]
            else:
                if row == ROWS:
                    if is_raised(memory.stop):
                        return run - first
                    while current[0] < levels[rank + ONE]["most_loss"]:
                        rank += ONE
                    row = ZERO
                    if not mutations.draw(block, size, levels[rank], steps, stream, run):
                        return run - first
                skipped, moves = block.skipped[row], block.moves[row]
                row += ONE
            if skipped >= deadline - time:
                time = deadline
                if time == rules.cap:
                    break
                continue
            time += skipped + 1

            if mutator is not None:
                if is_raised(memory.stop) or not _mutated(mutator, genes, offspring, rules.moduli):
                    return run - first
            else:
                if steps.kind == BY_STATE and not resolve_tickets(steps, states, moves, size):
                    return run - first
                for gene in range(size):
                    offspring[gene] = _moved(genes[gene], moves[gene], rules.moduli[gene])

            if sample is None:
                proposed = loss(grid, offspring, scratch)
                accepted = at_most(proposed, current, grid.slack)
                tied = at_most(current, proposed, grid.slack)
                points = 0
            else:
                while seen.count(sample) < time * evaluation.batch and not is_raised(memory.stop):
                    seen.add(sample, grid, point_stream)
                wrong = seen.mistakes(sample, grid, genes)
                wrong_after = seen.mistakes(sample, grid, offspring)
                accepted, tied = wrong_after <= wrong, wrong_after == wrong
                wrong, points = min(wrong, wrong_after), seen.count(sample)
                proposed = loss(grid, offspring, scratch) if accepted else current

            # As a branch, this lets the processor start on the next offspring of the same parent.
            outcome = BETTER - tied if rarely(accepted) else WORSE
            if rarely(len(memory.log) > 0) and outcome >= rules.log_from:
                _log(memory, offspring, time, outcome, points)
            if steps.kind == BY_STATE and not learn(steps, states, moves, size, outcome):
                return run - first
            if accepted:
                if rarely(kept < len(rules.at)):
                    kept = runs.keep_state(out[run - first], genes, rules.at, kept, time)
                genes, offspring, current = offspring, genes, proposed
                finished = at_most(current, rules.target, grid.slack)

        if is_raised(memory.stop):
            return run - first
        result = out[run - first]
        result[runs.TIME], result[runs.CENSORED] = time, not finished
        result[runs.WHOLE], result[runs.PART] = current
        result[runs.POINTS], result[runs.WRONG], result[runs.STALLED] = 0, wrong, stalled
        if sample is not None:
            result[runs.POINTS] = seen.count(sample)
        for gene in range(size):
            result[runs.STATE + np.int64(gene)] = genes[gene]
        runs.keep_state(result, genes, rules.at, kept, rules.cap + 1)
    return len(out)


@inlined
def _moved(value: int, move: int, modulus: int) -> int:
    """(value + move) % modulus, with no division and no branch."""
    value += move - (modulus & ~(move >> 63))
    return value + (modulus & (value >> 63))


@inlined
def _mutated(mutator: Mutator, genes: Ints, offspring: Ints, moduli: Any) -> bool:
    """False if the mutation failed."""
    state = view(record(mutator.tape, TAPE)["current"], int64, len(moduli))
    for gene in range(len(moduli)):
        state[gene] = genes[gene]
    status = take(mutator.kernel, mutator.tape, 1.0)
    wrap(state, moduli)
    for gene in range(len(moduli)):
        offspring[gene] = state[gene]
    return not math.isnan(status)


@helper
def _log(memory: Memory, genes: Ints, time: int, outcome: int, points: int) -> None:
    if memory.logged[0] < len(memory.log):
        row = memory.log[memory.logged[0]]
        row[LOG_TIME], row[LOG_OUTCOME], row[LOG_POINTS] = time, outcome, points
        for gene in range(len(genes)):
            row[LOG_STATE + gene] = genes[gene]
    memory.logged[0] += 1
