"""Any chain, from the list of its moves. It is solved by strongly connected components."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from neurodrift.impl.arrays import Bools, Floats, Ints
from neurodrift.impl.chain import chain, levels
from neurodrift.impl.chain.blocks import Band, Block, DenseBlock
from neurodrift.impl.space.grid import Space
from neurodrift.impl.space.loss import Loss
from neurodrift.impl.usercode.explorer import Graph
from neurodrift.impl.usercode.tape import TINY

_WIDEST_DENSE = 1000  # a larger component may be a narrow band


class SparseChain(chain.Chain):
    def __init__(self, states: Ints, on_target: Bools, start: Floats, moves: Any, rounding: float):
        self.states, self.on_target, self.start = states, on_target, start
        self.moves, self.rounding, self.step_work = moves, rounding, 1.5 * moves.nnz
        self.least_chance = 1e30 * TINY  # what a rarer path is counted as, and there can be many
        self.stays = on_target.astype(float)
        # scipy numbers a component only after all those that it leads to.
        self.rank = self._component = csgraph.connected_components(moves, connection="strong")[1]

    @staticmethod
    def of_process(graph: Graph) -> "SparseChain":
        first = slice(graph.ends[0])
        start = np.bincount(graph.targets[first], graph.chances[first], len(graph.states))
        return SparseChain(
            graph.states, graph.is_done, start.astype(float), _matrix(graph), graph.rounding
        )

    @staticmethod
    def of_mutation(graph: Graph, space: Space, target: Loss) -> "SparseChain":
        """The graph's moves are the offspring, of which selection keeps those that are no worse."""
        moves, (level, on_target) = _matrix(graph), levels.ranked(space, graph.states, target)
        worst_kept = np.where(on_target, -1, level).astype(np.int32)
        offspring = level.astype(np.int32)[moves.indices]
        is_rejected = offspring > np.repeat(worst_kept, np.diff(moves.indptr))
        rejected = np.add.reduceat(moves.data * is_rejected, moves.indptr[:-1])
        moves.data[is_rejected] = 0
        moves.eliminate_zeros()
        start = levels.uniform_start(space)
        result = SparseChain(graph.states, on_target, start, moves, graph.rounding)
        result.rank, result.stays = level, np.where(on_target, 1, rejected)
        return result

    def moved_sums(self, *channels: Floats | Bools) -> Floats:
        return np.array([self.moves @ channel.astype(float) for channel in channels])

    def reached_from(self, states: Bools) -> Bools:
        return np.asarray(states.astype(float) @ self.moves > 0)

    def stepped(self, law: Floats) -> Floats:
        return np.asarray(self.stays * law + self._inward @ law)

    @cached_property
    def _inward(self) -> Any:
        return self.moves.T

    def _blocks(self, values: Floats) -> Iterator[tuple[Ints, Floats, Block]]:
        order = np.lexsort((self._component, ~self.on_target))
        ends = np.append(np.flatnonzero(np.diff(self._component[order])) + 1, len(order))
        places = np.argsort(order).astype(np.int32)
        for first, end in chain.grouped(ends, int(self.on_target.sum())):
            rows = self.moves[order[first:end]]
            inflow = rows @ values
            # Moves out of the block go into one last column, which is then cut off.
            columns = places[rows.indices] - np.int32(first)
            columns[columns < 0] = size = end - first
            within = sparse.csr_array((rows.data, columns, rows.indptr), (size, size + 1))
            if size > _WIDEST_DENSE:
                yield order[first:end], inflow, Band(within[:, :size])
            else:
                yield order[first:end], inflow, DenseBlock(within.toarray()[:, :size])


def _matrix(graph: Graph) -> Any:
    rest, size = slice(graph.ends[0], None), len(graph.states)
    arrays = graph.chances[rest], graph.targets[rest], graph.ends - graph.ends[0]
    return sparse.csr_array(arrays, (size, size))
