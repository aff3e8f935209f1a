"""The (1+1) loop: the paper's Algorithms 1 and 2, under every evaluation and with every operator.

The genes are integers from 0 to about r, which describe a network that classifies the points of a
circle. Its loss is the share of the circle that it gets wrong, as a pair (whole units, part of
one). `is_at_most` compares two losses, and lets them tie if they are within `grid.slack` units.

An iteration mutates the parent's genes, and keeps the offspring if it is no worse. Iterations that
mutate nothing, or take a step too long to be accepted, are only counted (`skipping.py`). Everything
here is compiled, and nearly all of a simulation's time is spent in it.

`rarely(x)` is x, with a hint that it is seldom true. `stack_words(1)` is a pointer to one uint64 on
the stack. `record` and `view` read the memory at an address as a record and as an array.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import int64

from neurodrift.impl import runs, streams
from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.insides.instructions import is_flag_set, rarely, record, stack_words, view
from neurodrift.impl.jit import ONE, ZERO, compiled_helper, entry_point, inlined
from neurodrift.impl.runs import BETTER, LOG_OUTCOME, LOG_POINTS, LOG_STATE, LOG_TIME, WORSE
from neurodrift.impl.simulator import seen
from neurodrift.impl.simulator.mutations import BLOCK_ROWS, Block, fill_block
from neurodrift.impl.simulator.seen import SeenPoints
from neurodrift.impl.simulator.skipping import Levels
from neurodrift.impl.simulator.steps import (
    BY_STATE,
    Steps,
    reset_operator,
    resolve_tickets,
    update_operator,
)
from neurodrift.impl.space.grid import Grid
from neurodrift.impl.space.loss import Loss, Scratch, is_at_most, loss
from neurodrift.impl.usercode.draws.tape import TAPE_HEADER, Kernel, run_kernel, wrap_genes


class Evaluation(NamedTuple):
    """On which points parent and offspring are compared. By default, on the whole circle.

    Otherwise they are compared on all random points so far. Online, each iteration first draws
    `batch` more. In rounds, each round draws one more, and iterates until the network fits them
    with at most `errors` mistakes.
    """

    batch: int = 0
    rounds: int = 0  # how many rounds a run has
    errors: int = 0  # a round lasts while more points than this are misclassified
    round_limit: int = 0  # a round that has taken this many iterations ends as stalled


class Rules(NamedTuple):
    """How the runs begin and end, and what is recorded of them."""

    key: int  # the seed of the random numbers
    cap: int  # the most iterations that a run may take
    target: Loss  # a run ends at a loss of at most this
    start: Ints  # the first genes, or empty for a uniform start
    record_times: Ints  # rising times, at which the genes are written into the run's row
    # How many values each gene has. For a tuple, numba unrolls the loops over the genes.
    moduli: Ints | tuple[int, ...]
    evaluation: Evaluation
    log_from: int  # the worst outcome that is logged


class Mutator(NamedTuple):
    """A user's function that makes the whole offspring. With one, no iteration is skipped."""

    kernel: Kernel  # the address of the code that mutates
    tape: int  # the address of the record in which it finds the genes and its random stream


class Memory(NamedTuple):
    """The arrays that one thread's loop works in, since compiled code allocates nothing."""

    genes: Ints
    offspring: Ints
    block: Block  # the mutations that are drawn ahead
    operator_states: Floats  # a row for each gene, which is empty unless the operator has state
    log: Ints  # no rows, unless a run is being replayed
    log_count: Ints  # one counter of the log's rows, which goes on when `log` is full
    stop: Ints  # one flag, by which another thread ends the work


@entry_point
def run_many(
    grid: Grid,
    steps: Steps,
    levels: Levels,
    rules: Rules,
    memory: Memory,
    scratch: Scratch | None,
    seen_points: SeenPoints | None,
    mutator: Mutator | None,
    first: int,
    out: Ints,
) -> int:
    """Fill the rows of `out` with runs first, first + 1, ... and return how many were finished.

    That is fewer than all if the work was stopped, or if the operator failed.

    Args:
        grid: the problem, and what the genes stand for.
        steps: the mutation operator, from which step lengths are drawn.
        levels: by falling loss, the law of the iterations that are not skipped. Each level may be
            used once the loss is below its `loss_limit`.
        scratch: working memory for the loss, or None for one neuron in the plane.
        seen_points: the run's random points, or None if it evaluates on the whole circle.
        mutator: a user's mutation in place of `steps` and `levels`, or None.

    For each None, numba compiles a version without the code that needs that argument. The phases of
    an iteration stay in one function, since they share a dozen local variables that have to remain
    in registers.
    """
    stream = stack_words(1)  # random numbers for the start and the mutations
    point_stream = stack_words(1)  # and for the points
    genes = memory.genes
    offspring = memory.offspring
    block = memory.block
    operator_states = memory.operator_states
    gene_count = np.uint64(len(rules.moduli))
    evaluation = rules.evaluation

    for run in range(first, first + len(out)):
        # Begin the run. A uniform gene is drawn from 0..r, and one of modulus r wraps r to 0.
        stream[0] = streams.initial_state(rules.key, 2 * run)
        point_stream[0] = streams.initial_state(rules.key, 2 * run + 1)
        reset_operator(steps, operator_states)
        for gene in range(gene_count):
            value = (
                rules.start[gene] if len(rules.start) else streams.integer_below(stream, grid.r + 1)
            )
            genes[gene] = value if value < rules.moduli[gene] else 0
        if mutator is not None:
            record(mutator.tape, TAPE_HEADER)["stream"] = stream[0]
        parent_loss = loss(grid, genes, scratch)
        level = ZERO  # the index into `levels`, which rises as the loss falls
        row = np.uint64(BLOCK_ROWS)  # the block's next row. There is none yet.
        time = 0
        mistakes = 0  # of the parent, on the points seen
        stalled_rounds = 0
        recorded: Any = np.int64(0)  # how many of the `record_times` have their genes
        deadline = rules.cap  # the time at which the run, or the round, is cut off
        is_finished = is_at_most(parent_loss, rules.target, grid.slack)
        if len(memory.log):
            _append_to_log(memory, genes, 0, BETTER, 0)  # the start: at time 0, with no points
        if seen_points is not None:
            seen.clear(seen_points)

        while not is_finished:
            # In rounds: once the parent fits or the round has stalled, begin the next round.
            if seen_points is not None and evaluation.rounds:
                if is_flag_set(memory.stop):
                    return run - first
                fits = mistakes <= evaluation.errors
                if fits or time == deadline < rules.cap:
                    stalled_rounds += not fits
                    is_finished = seen.count_points(seen_points) == evaluation.rounds
                    if not is_finished:
                        seen.draw_point(seen_points, grid, point_stream)
                        mistakes = seen.count_mistakes(seen_points, grid, genes)
                        deadline = min(rules.cap, time + evaluation.round_limit)
                    continue

            # Move the time on to the next iteration that can change anything.
            if mutator is not None:
                skipped = 0
                moves = block.moves[ZERO]  # unused, but numba needs a value
            else:
                if row == BLOCK_ROWS:
                    if is_flag_set(memory.stop):
                        return run - first
                    while parent_loss[0] < levels[level + ONE]["loss_limit"]:
                        level += ONE
                    row = ZERO
                    if not fill_block(block, gene_count, levels[level], steps, stream, run):
                        return run - first
                skipped = block.skipped[row]
                moves = block.moves[row]
                row += ONE
            if skipped >= deadline - time:
                time = deadline
                if time == rules.cap:
                    break
                continue
            time += skipped + 1

            # Make the offspring.
            if mutator is not None:
                if is_flag_set(memory.stop):
                    return run - first
                if not _apply_mutator(mutator, genes, offspring, rules.moduli):
                    return run - first
            else:
                # An operator with state cannot draw steps ahead. Its `moves` are tickets, which are
                # signed random numbers, and become steps only here.
                has_tickets = steps.kind == BY_STATE
                if has_tickets and not resolve_tickets(steps, operator_states, moves, gene_count):
                    return run - first
                for gene in range(gene_count):
                    offspring[gene] = _wrapped_sum(genes[gene], moves[gene], rules.moduli[gene])

            # Compare it with the parent: by the true loss, or by the mistakes on the points seen.
            if seen_points is None:
                offspring_loss = loss(grid, offspring, scratch)
                is_accepted = is_at_most(offspring_loss, parent_loss, grid.slack)
                is_tie = is_at_most(parent_loss, offspring_loss, grid.slack)  # if it is accepted
                point_count = 0
            else:
                points_due = time * evaluation.batch  # skipped iterations draw theirs too
                while seen.count_points(seen_points) < points_due and not is_flag_set(memory.stop):
                    seen.draw_point(seen_points, grid, point_stream)
                mistakes = seen.count_mistakes(seen_points, grid, genes)
                offspring_mistakes = seen.count_mistakes(seen_points, grid, offspring)
                is_accepted = offspring_mistakes <= mistakes
                is_tie = offspring_mistakes == mistakes
                mistakes = min(mistakes, offspring_mistakes)
                point_count = seen.count_points(seen_points)
                offspring_loss = loss(grid, offspring, scratch) if is_accepted else parent_loss

            # Report the outcome, and select. BETTER − 1 is EQUAL. `rarely` keeps the choice a
            # branch, which lets the processor start on the next offspring of the same parent.
            outcome = BETTER - is_tie if rarely(is_accepted) else WORSE
            if rarely(len(memory.log) > 0) and outcome >= rules.log_from:
                _append_to_log(memory, offspring, time, outcome, point_count)
            adapts = steps.kind == BY_STATE
            if adapts and not update_operator(steps, operator_states, moves, gene_count, outcome):
                return run - first
            if is_accepted:
                # The parent was the state at all record times before `time` that still lack one.
                if rarely(recorded < len(rules.record_times)):
                    result = out[run - first]
                    recorded = runs.record_state(result, genes, rules.record_times, recorded, time)
                genes, offspring = offspring, genes
                parent_loss = offspring_loss
                is_finished = is_at_most(parent_loss, rules.target, grid.slack)

        # Write the run's row.
        if is_flag_set(memory.stop):
            return run - first
        result = out[run - first]
        result[runs.TIME] = time
        result[runs.CENSORED] = not is_finished
        result[runs.LOSS_WHOLE], result[runs.LOSS_PART] = parent_loss
        result[runs.POINTS] = 0
        result[runs.WRONG] = mistakes
        result[runs.STALLED] = stalled_rounds
        if seen_points is not None:
            result[runs.POINTS] = seen.count_points(seen_points)
        for gene in range(gene_count):
            result[runs.STATE + np.int64(gene)] = genes[gene]
        runs.record_state(result, genes, rules.record_times, recorded, rules.cap + 1)
    return len(out)


@inlined
def _wrapped_sum(value: int, move: int, modulus: int) -> int:
    """Return (value + move) % modulus for |move| ≤ modulus, with no division and no branch.

    The value must be in 0..modulus − 1. `x >> 63` is all ones if x is negative, and 0 otherwise.
    The first line takes the modulus off a move that is 0 or more. The second adds the modulus to a
    negative sum.
    """
    value += move - (modulus & ~(move >> 63))
    return value + (modulus & (value >> 63))


@inlined
def _apply_mutator(mutator: Mutator, genes: Ints, offspring: Ints, moduli: Any) -> bool:
    """Let a user's mutation make `offspring` from `genes`. Returns False if it failed."""
    state = view(record(mutator.tape, TAPE_HEADER)["current"], int64, len(moduli))
    for gene in range(len(moduli)):
        state[gene] = genes[gene]
    # Run the mutation once. It changes `state` in place, and the status is NaN if it fails.
    status = run_kernel(mutator.kernel, mutator.tape, 1.0)
    wrap_genes(state, moduli)  # each modulo its modulus
    for gene in range(len(moduli)):
        offspring[gene] = state[gene]
    return not math.isnan(status)


@compiled_helper
def _append_to_log(memory: Memory, genes: Ints, time: int, outcome: int, point_count: int) -> None:
    """Add a row to the log. If the log is full, the row is only counted."""
    if memory.log_count[0] < len(memory.log):
        row = memory.log[memory.log_count[0]]
        row[LOG_TIME] = time
        row[LOG_OUTCOME] = outcome
        row[LOG_POINTS] = point_count
        for gene in range(len(genes)):
            row[LOG_STATE + gene] = genes[gene]
    memory.log_count[0] += 1
