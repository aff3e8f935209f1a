"""Solves (leak + row sums − moves) x = right, for the moves within a block of states.

`leak` is each state's chance to leave the block. States that cannot reach a leak are trapped; the
caller finds them with `reaching`, and gives them a leak of their own before it calls `solver`.
"""

from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from neurodrift.impl.arrays import Bools, Floats, Ints
from neurodrift.impl.errors import InputError
from neurodrift.impl.jit import entry, inlined

Solver = Callable[[Floats], Floats]
_PANEL = 96
_RESIDUAL = 1e-8


class DenseBlock:
    """Elimination after Grassmann, Taksar and Heyman, which never subtracts.

    So a plateau that is left with chance 1e-20 still gets its time to nearly full precision.
    """

    def __init__(self, moves: Floats) -> None:
        self.moves = moves

    def reaching(self, goal: Bools) -> Bools:
        reached = frontier = goal
        while frontier.any() and not reached.all():
            frontier = (self.moves[:, frontier] > 0).any(axis=1) & ~reached
            reached = reached | frontier
        return reached

    def solver(self, leak: Floats) -> Solver:
        moves, leak, panels = self.moves, leak.copy(), []
        while len(leak):
            head, rest = slice(_PANEL), slice(_PANEL, None)
            visits = np.eye(len(leak[head]))
            _invert(moves[head, head].copy(), leak[head] + moves[head, rest].sum(axis=1), visits)
            onward, inward = visits @ moves[head, rest], moves[rest, head].copy()
            leak = leak[rest] + inward @ (visits @ leak[head])
            through = inward @ onward
            moves = np.add(through, moves[rest, rest], out=through)
            panels.append((visits, onward, inward))

        def solve(right: Floats) -> Floats:
            heads = []
            for visits, _, inward in panels:
                heads.append(visits @ right[:_PANEL])
                right = right[_PANEL:] + inward @ heads[-1]
            for head, (_, onward, _) in zip(reversed(heads), reversed(panels), strict=True):
                right = np.concatenate([head + onward @ right, right])
            return right

        return solve


class Plateau:
    """One level too large for a matrix. Its moves are a symmetric convolution, applied by FFT."""

    def __init__(self, shifts: Sequence[Floats], states: Ints) -> None:
        self.states = states
        kernel = reduce(np.multiply.outer, shifts).copy()
        kernel.flat[0] = 0
        self.shape = kernel.shape
        self.chances, self.possible = np.fft.rfftn(kernel), np.fft.rfftn(kernel > 0)

    def reaching(self, goal: Bools) -> Bools:
        reached = frontier = goal
        while frontier.any() and not reached.all():
            frontier = (self._convolve(self.possible, frontier.astype(float)) > 0.5) & ~reached
            reached = reached | frontier
        return reached

    def solver(self, leak: Floats) -> Solver:
        from scipy.sparse.linalg import LinearOperator, cg

        diagonal = leak + self._convolve(self.chances, np.ones(len(leak)))
        shape = (len(leak), len(leak))
        system = LinearOperator(shape, lambda x: diagonal * x - self._convolve(self.chances, x))
        scaling = LinearOperator(shape, lambda x: x / diagonal)

        def solve(right: Floats) -> Floats:
            solution, _ = cg(system, right, rtol=1e-13, M=scaling, maxiter=10_000)
            # The inverse has no negative entry, so this residual bounds the relative error.
            scale = right if right.min() > 0 else right.max()
            if not (np.abs(system @ solution - right) <= _RESIDUAL * scale).all():
                raise InputError(
                    f"A plateau of {len(leak)} states is left too rarely for its time to be "
                    "computed to seven digits. Use a smaller r, or `simulate`."
                )
            return np.asarray(np.maximum(solution, 0))

        return solve

    def _convolve(self, spectrum: np.ndarray, values: Floats) -> Floats:
        torus = np.zeros(self.shape)
        torus.flat[self.states] = values
        axes = range(len(self.shape))
        return np.fft.irfftn(np.fft.rfftn(torus) * spectrum, self.shape, axes).ravel()[self.states]


@entry
def _invert(moves: Floats, leak: Floats, out: Floats) -> None:
    """Turn the identity `out` into the inverse. Overwrites `moves` and `leak`."""
    size = len(leak)
    for i in range(size):
        moves[i, i] = leak[i] + moves[i, i + 1 :].sum()
        for row in range(i + 1, size):
            if moves[row, i]:
                factor = moves[row, i] / moves[i, i]
                leak[row] += factor * leak[i]
                _add(moves[row, i + 1 :], factor, moves[i, i + 1 :])
                _add(out[row, : i + 1], factor, out[i, : i + 1])
    for i in range(size - 1, -1, -1):
        for j in range(i + 1, size):
            _add(out[i], moves[i, j], out[j])
        for j in range(size):
            out[i, j] /= moves[i, i]


@inlined
def _add(target: Floats, factor: float, source: Floats) -> None:
    for index in range(len(target)):
        target[index] += factor * source[index]
