"""Where the exact solver starts. A poor guess costs time, never accuracy."""

from typing import NamedTuple

import numpy as np

from ...core.distances import MANY_FEATURES
from ...core.numbers import Array
from ...kernels import Kernel, RBFKernel
from ...kernels.low_rank import pivoted_cholesky
from .interior_point import FeatureSystem, System, follow
from .lattice import OVERHANG, LatticeSystem, spacing_for
from .sparse import neighbours_per_point, sparse_solution

#: A kernel is narrow if a point has fewer neighbours than the first of these times √n; and all at most the second.
MAX_NEIGHBOURS, MAX_PAIRS = 3.0, 4e6
MIN_SPARSE_POINTS, MAX_SPARSE_C = 600, 1e4
#: From this many points on, those of one class in one small cell of the plane are merged.
MIN_MERGED_POINTS = 4_000
#: The cells along each axis number `CELLS` × n ** `CELLS_GROWTH`, for n up to `LARGE`: 137 at most.
CELLS, CELLS_GROWTH = 7, 0.3
LARGE = 20_000
#: Cells are numbered up to so far from the bulk of the points, which keeps their numbers exact.
MAX_CELL = 1e6

#: Single precision is twice as quick. Its seven digits suffice while the scores' bound C n k(x, x), and C, lie here.
SINGLE_SCORES, SINGLE_C = (1e-10, 3e6), (1e-15, 1e15)


class Accuracy(NamedTuple):
    """How closely a kernel is approximated. More points put more near the margin, and a larger C magnifies errors."""

    per_C: float  #: the error is at most this over C n^1.5
    points: float  #: and at most (this over n)², relative to k(x, x)
    least: float  #: but need not be below this


#: The RBF kernel in the plane is put on a lattice from this many points on.
MIN_LATTICE_POINTS = 600
LATTICE = Accuracy(3e3, 45, 1e-7)
#: The lattice has at most this many nodes times √n, for n up to `MAX_LATTICE_POINTS`.
NODES, MAX_LATTICE_POINTS = 28, 50_000
#: To stay within that, σ may be widened up to so many times.
MAX_WIDENING = 2

LOW_RANK = Accuracy(1e4, 250, 1e-14)
MAX_LOW_RANK_ERROR = 0.1
#: The rank is at most `RANK` × √n, and `MAX_RANK`; and the factor holds at most `MAX_NUMBERS`, which is 240 MB.
RANK, MAX_RANK, MAX_NUMBERS = 6, 600, 3e7

#: The guess is solved to a duality gap of (`GAP_POINTS` / n)², within `GAP_RANGE`; past `LARGE` the least shrinks too.
GAP_POINTS, GAP_RANGE = 100, (1e-3, 1e-2)
#: An α in doubt is so many times more readily put on its bound, where most belong.
SNAP = 10


class Guess(NamedTuple):
    alpha: Array
    distance: Array  #: of each point from its margin
    sharp: bool  #: whether the α between their bounds are likely to be just the free support vectors'
    scores: Array | None = None  #: Σαⱼyⱼk(x, xⱼ) at each point, if that is known


def first_guess(kernel: Kernel, X: Array, y: Array, C: float) -> Guess:
    """A rough solution for an approximate kernel. Crowded points are merged, and add up their C."""
    n = len(X)
    if X.shape[1] >= MANY_FEATURES:  # no simple kernel is near the true one
        return Guess(np.zeros(n), np.random.default_rng(0).random(n), sharp=False)  # the first block is a sample
    if isinstance(kernel, RBFKernel) and n >= MIN_SPARSE_POINTS and C < MAX_SPARSE_C:
        neighbours = neighbours_per_point(X, kernel.sigma)
        if neighbours < MAX_NEIGHBOURS * n**0.5 and neighbours * n < MAX_PAIRS:
            return Guess(*sparse_solution(X, y, kernel.sigma, C), sharp=True)
    cells = _cells(X, y)
    sizes = np.bincount(cells)
    *centres, signs = (np.bincount(cells, column) / sizes for column in (*X.T, y))
    system = _approximation(kernel, np.column_stack(centres), signs, C, n)
    gap = np.clip((GAP_POINTS / n) ** 2, GAP_RANGE[0] * min(LARGE / n, 1), GAP_RANGE[1])
    _, shares, unknowns = follow(system, signs, C * sizes, gap, SNAP)
    return Guess(C * shares[cells], np.abs(system.margins(unknowns) - 1)[cells], sharp=False)


def _cells(X: Array, y: Array) -> Array:
    """Numbers the points so that those of one class in one small cell of the plane share a number."""
    if X.shape[1] != 2 or len(X) < MIN_MERGED_POINTS:
        return np.arange(len(X))
    sample = X[:: 2 * len(X) // MIN_MERGED_POINTS]
    low, high = np.quantile(sample, [0.005, 0.995], axis=0)  # no outlier may widen the cells
    width = np.where(high > low, high - low, 1e-60) / (CELLS * min(len(X), LARGE) ** CELLS_GROWTH)
    across, up = np.floor((X - low) / width).clip(-MAX_CELL, MAX_CELL).T
    place = 3 * MAX_CELL * across + up
    return np.unique(2 * place + (y > 0), return_inverse=True)[1]


def _approximation(kernel: Kernel, X: Array, y: Array, C: float, n: int) -> System:
    """`X` stands for `n` points."""
    scale = float(kernel.diagonal(X).max())
    is_single = SINGLE_SCORES[0] < C * scale * n < SINGLE_SCORES[1] and SINGLE_C[0] < C < SINGLE_C[1]
    precision = np.float32 if is_single else np.float64
    if isinstance(kernel, RBFKernel) and X.shape[1] == 2 and n > MIN_LATTICE_POINTS:
        points = (X - X[0]) / kernel.sigma
        error = min(LATTICE.per_C / (C * n**1.5), (LATTICE.points / n) ** 2)
        wanted = spacing_for(max(error, LATTICE.least))
        area = (np.ptp(points, axis=0) + 2 * OVERHANG).prod()
        affordable = np.sqrt(area / (NODES * min(n, MAX_LATTICE_POINTS) ** 0.5))
        if affordable < MAX_WIDENING:  # a spacing above σ would leave gaps, so from there on the kernel is widened
            return LatticeSystem(points / max(affordable, 1), y, min(max(wanted, affordable), 1), precision)
    largest = min(MAX_LOW_RANK_ERROR, (LOW_RANK.points / n) ** 2)
    error = np.clip(LOW_RANK.per_C / (C * n**1.5), LOW_RANK.least * scale, largest * scale)
    rank = int(min(RANK * n**0.5, MAX_RANK, MAX_NUMBERS / len(X)))
    G = pivoted_cholesky(kernel, X, error, rank).G
    return FeatureSystem(G - G.mean(axis=0), y, None, precision)
