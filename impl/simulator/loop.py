"""The (1+1) loop: Algorithms 1 and 2, under every evaluation and with every operator."""

from typing import NamedTuple

import numpy as np

from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.jit import ONE, ZERO, entry, helper, inlined, is_raised, local_word, rarely
from neurodrift.impl.simulator import draws, mutations, points, streams
from neurodrift.impl.simulator.draws import BY_STATE, Steps
from neurodrift.impl.simulator.mutations import ROWS, Block
from neurodrift.impl.simulator.points import Points
from neurodrift.impl.simulator.skipping import Levels
from neurodrift.impl.space.grid import Grid
from neurodrift.impl.space.loss import Loss, Scratch, at_most, loss

# The columns of a run's result. The final genes follow.
TIME, CENSORED, WHOLE, PART, POINTS, WRONG, STALLED, RESULT_GENES = range(8)
# The columns of a logged proposal, after which come its genes.
LOG_TIME, LOG_OUTCOME, LOG_POINTS, LOG_GENES = range(4)
WORSE, EQUAL, BETTER = -1, 0, 1


class Rules(NamedTuple):
    key: int
    cap: int
    target: Loss
    start: Ints  # empty for a uniform start
    moduli: Ints | tuple[int, ...]  # numba compiles for a tuple's length, and unrolls the loops
    batch: int  # points that each iteration draws first
    rounds: int  # or else: this many rounds of one point each,
    errors: int  # that last while more points than this are wrong,
    round_limit: int  # for at most this many iterations
    log_from: int  # the worst outcome that is logged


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
    sample: Points | None,
    first: int,
    out: Ints,
) -> int:
    """Fill `out` with runs first, first + 1, ... and return how many were finished.

    `scratch` is None for one neuron in the plane, and `sample` under standard evaluation. numba
    then compiles a version without the code that needs them.
    """
    stream, point_stream = local_word(), local_word()
    genes, offspring, block, states = memory.genes, memory.offspring, memory.block, memory.states
    size = np.uint64(len(rules.moduli))
    for run in range(first, first + len(out)):
        stream[0] = streams.seeded(rules.key, 2 * run)
        point_stream[0] = streams.seeded(rules.key, 2 * run + 1)
        draws.begin_run(steps, states)
        for gene in range(size):
            value = rules.start[gene] if len(rules.start) else streams.below(stream, grid.r + 1)
            genes[gene] = value if value < rules.moduli[gene] else 0
        current = loss(grid, genes, scratch)
        rank, row = ZERO, np.uint64(ROWS)
        time = wrong = stalled = 0
        deadline = rules.cap
        finished = at_most(current, rules.target, grid.slack)
        if len(memory.log):
            _log(memory, genes, 0, BETTER, 0)
        if sample is not None:
            points.clear(sample)

        while not finished:
            if sample is not None and rules.rounds:
                if is_raised(memory.stop):
                    return run - first
                fits = wrong <= rules.errors
                if fits or time == deadline < rules.cap:
                    stalled += not fits
                    finished = points.count(sample) == rules.rounds
                    if not finished:
                        points.add(sample, grid, point_stream)
                        wrong = points.mistakes(sample, grid, genes)
                        deadline = min(rules.cap, time + rules.round_limit)
                    continue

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

            if steps.kind == BY_STATE and not draws.redeem(steps, states, moves, size):
                return run - first
            for gene in range(size):
                offspring[gene] = _moved(genes[gene], moves[gene], rules.moduli[gene])

            if sample is None:
                proposed = loss(grid, offspring, scratch)
                accepted = at_most(proposed, current, grid.slack)
                tied = at_most(current, proposed, grid.slack)
                seen = 0
            else:
                while points.count(sample) < time * rules.batch and not is_raised(memory.stop):
                    points.add(sample, grid, point_stream)
                wrong = points.mistakes(sample, grid, genes)
                wrong_after = points.mistakes(sample, grid, offspring)
                accepted, tied = wrong_after <= wrong, wrong_after == wrong
                wrong, seen = min(wrong, wrong_after), points.count(sample)
                proposed = loss(grid, offspring, scratch) if accepted else current

            # As a branch, this lets the processor start on the next offspring of the same parent.
            outcome = BETTER - tied if rarely(accepted) else WORSE
            if rarely(len(memory.log) > 0) and outcome >= rules.log_from:
                _log(memory, offspring, time, outcome, seen)
            if steps.kind == BY_STATE and not draws.learn(steps, states, moves, size, outcome):
                return run - first
            if accepted:
                genes, offspring, current = offspring, genes, proposed
                finished = at_most(current, rules.target, grid.slack)

        if is_raised(memory.stop):
            return run - first
        result = out[run - first]
        result[TIME], result[CENSORED], result[WHOLE], result[PART] = time, not finished, *current
        result[POINTS], result[WRONG], result[STALLED] = 0, wrong, stalled
        if sample is not None:
            result[POINTS] = points.count(sample)
        for gene in range(size):
            result[RESULT_GENES + np.int64(gene)] = genes[gene]
    return len(out)


@inlined
def _moved(value: int, move: int, modulus: int) -> int:
    """(value + move) % modulus, with no division and no branch."""
    value += move - (modulus & ~(move >> 63))
    return value + (modulus & (value >> 63))


@helper
def _log(memory: Memory, genes: Ints, time: int, outcome: int, seen: int) -> None:
    if memory.logged[0] < len(memory.log):
        row = memory.log[memory.logged[0]]
        row[LOG_TIME], row[LOG_OUTCOME], row[LOG_POINTS] = time, outcome, seen
        for gene in range(len(genes)):
            row[LOG_GENES + gene] = genes[gene]
    memory.logged[0] += 1
