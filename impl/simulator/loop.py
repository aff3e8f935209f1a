"""The (1+1) loop: Algorithms 1 and 2, under every evaluation and with every operator."""

import math
from typing import Any, NamedTuple

import numpy as np

from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.jit import entry, helper, inlined, is_raised, local_word
from neurodrift.impl.simulator import draws, points, streams
from neurodrift.impl.simulator.draws import BY_STATE, Steps
from neurodrift.impl.simulator.points import Points
from neurodrift.impl.simulator.skipping import TABLE_BITS, Levels
from neurodrift.impl.space.grid import Grid
from neurodrift.impl.space.loss import Loss, Scratch, at_most, loss

# The columns of a run's result. The final genes follow.
TIME, CENSORED, WHOLE, PART, POINTS, WRONG, STALLED, RESULT_GENES = range(8)
# The columns of a logged proposal, after which come its genes.
LOG_TIME, LOG_OUTCOME, LOG_POINTS, LOG_GENES = range(4)
WORSE, EQUAL, BETTER = -1, 0, 1
# Indices on the hot path are unsigned, which spares numba its test for negative ones.
_ZERO, _ONE = np.uint64(0), np.uint64(1)


class Rules(NamedTuple):
    key: int
    cap: int
    target: Loss
    start: Ints  # empty for a uniform start
    moduli: Ints
    batch: int  # points that each iteration draws first
    rounds: int  # or else: this many rounds of one point each,
    errors: int  # that last while more points than this are wrong,
    round_limit: int  # for at most this many iterations
    log_from: int  # the worst outcome that is logged


class Memory(NamedTuple):
    genes: Ints
    offspring: Ints
    order: Ints  # begins with the genes that mutate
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

    `sample` is None under standard evaluation, for which numba compiles a version without it.
    """
    stream, point_stream = local_word(), local_word()
    genes, offspring, order = memory.genes, memory.offspring, memory.order
    size = np.uint64(len(memory.genes))
    for run in range(first, first + len(out)):
        stream[0] = streams.seeded(rules.key, 2 * run)
        point_stream[0] = streams.seeded(rules.key, 2 * run + 1)
        draws.begin_run(steps, memory.states)
        for gene in range(size):
            value = rules.start[gene] if len(rules.start) else streams.below(stream, grid.r + 1)
            genes[gene] = offspring[gene] = value if value < rules.moduli[gene] else 0
        current = loss(grid, genes, scratch)
        rank = _lowered(levels, _ZERO, current)
        time = wrong = stalled = 0
        deadline = rules.cap
        finished = at_most(current, rules.target, grid.slack)
        if len(memory.log):
            _log(memory, 0, BETTER, 0)
        if sample is not None:
            points.clear(sample)

        while not finished:
            if is_raised(memory.stop):
                return run - first
            if sample is not None and rules.rounds:
                out_of_time = wrong > rules.errors and time == deadline and time < rules.cap
                if wrong <= rules.errors or out_of_time:
                    stalled += out_of_time
                    finished = points.count(sample) == rules.rounds
                    if not finished:
                        points.add(sample, grid, point_stream)
                        wrong = points.mistakes(sample, grid, genes)
                        deadline = min(rules.cap, time + rules.round_limit)
                    continue
            if time == deadline:
                break

            level: Any = levels[rank]
            skipped = _skipped(level, streams.word(stream))
            if skipped >= deadline - time:
                time = deadline
                continue
            time += skipped + 1

            mutated, u = _ONE, streams.uniform(stream)
            while u >= level["mutated"][mutated - _ONE]:
                mutated += _ONE
            for slot in range(mutated):
                choice = streams.among_few(stream, size + size)  # a gene, and a sign
                while mutated < size and _is_among(order, slot, choice >> _ONE):
                    choice = streams.among_few(stream, size + size)
                moved = order[slot] = choice >> _ONE if mutated < size else slot
                step = draws.length(steps, stream, level["share"], run, memory.states, moved)
                if not step:
                    return run - first
                offspring[moved] = _wrapped(genes[moved], step, choice & _ONE, rules.moduli[moved])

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

            outcome = _chosen(accepted, BETTER - tied, WORSE)
            if len(memory.log) and outcome >= rules.log_from:
                _log(memory, time, outcome, seen)
            for slot in range(mutated):
                moved = np.uint64(order[slot])
                genes[moved] = offspring[moved] = _chosen(accepted, offspring[moved], genes[moved])
                if steps.kind == BY_STATE and not draws.learn(steps, memory.states, moved, outcome):
                    return run - first
            current = (
                _chosen(accepted, proposed[0], current[0]),
                _chosen(accepted, proposed[1], current[1]),
            )
            rank = _lowered(levels, rank, current)
            finished = at_most(current, rules.target, grid.slack)

        if is_raised(memory.stop):
            return run - first
        row = out[run - first]
        row[TIME], row[CENSORED], row[WHOLE], row[PART] = time, not finished, *current
        row[POINTS], row[WRONG], row[STALLED] = 0, wrong, stalled
        if sample is not None:
            row[POINTS] = points.count(sample)
        for gene in range(size):
            row[RESULT_GENES + np.int64(gene)] = genes[gene]
    return len(out)


@inlined
def _lowered(levels: Levels, rank: streams.Word, current: Loss) -> streams.Word:
    while current[0] < levels[rank + _ONE]["most_loss"]:
        rank += _ONE
    return rank


@inlined
def _skipped(level: np.void, bits: streams.Word) -> int:
    tabulated = level["skips"][bits >> np.uint64(64 - TABLE_BITS)]
    if tabulated >= 0:
        return int(np.int64(tabulated))
    return int(min(level["wait"] * math.log(1 - streams.fraction(bits)), 2.0**62))


@inlined
def _is_among(order: Ints, count: streams.Word, gene: streams.Word) -> bool:
    for slot in range(count):  # noqa: SIM110
        if np.uint64(order[slot]) == gene:
            return True
    return False


@inlined
def _chosen(condition: bool, then: int, otherwise: int) -> int:
    """Without a branch: whether an offspring is accepted is close to a coin toss."""
    return otherwise ^ ((then ^ otherwise) & -int(condition))


@inlined
def _wrapped(value: int, step: int, downwards: int, modulus: int) -> int:
    """value ± step, without branches: the sign is a coin toss, which no processor predicts."""
    sign = -int(np.int64(downwards))
    value += ((step ^ sign) - sign) - (modulus & ~sign)
    return value + (modulus & (value >> 63))


@helper
def _log(memory: Memory, time: int, outcome: int, seen: int) -> None:
    if memory.logged[0] < len(memory.log):
        row = memory.log[memory.logged[0]]
        row[LOG_TIME], row[LOG_OUTCOME], row[LOG_POINTS] = time, outcome, seen
        for gene in range(len(memory.offspring)):
            row[LOG_GENES + gene] = memory.offspring[gene]
    memory.logged[0] += 1
