"""In few dimensions a Gram matrix is nearly of low rank, so it need never be built."""

from typing import NamedTuple

import numpy as np

from ..core.numbers import Array
from ..core.progress import checkpoint
from .kernel import Kernel


class Factor(NamedTuple):
    G: Array  #: points × rank, with K ≈ GGᵀ
    pivots: Array  #: the points whose columns of K are reproduced exactly
    error: float  #: no entry of K − GGᵀ is larger


def pivoted_cholesky(kernel: Kernel, X: Array, tolerance: float, max_rank: int) -> Factor:
    """Take the worst-represented point's column of K, again and again, until the error is below `tolerance`."""
    X = np.asfortranarray(X)
    residual = kernel.diagonal(X).copy()
    rows = np.empty((min(max_rank, len(X)), len(X)))
    pivots: list[int] = []
    for rank in range(len(rows)):
        pivot = int(residual.argmax())
        if residual[pivot] <= (tolerance if rank else 0):
            break
        checkpoint()
        column = kernel(X[pivot : pivot + 1], X)[0] - rows[:rank, pivot] @ rows[:rank]
        rows[rank] = column / np.sqrt(residual[pivot])
        residual -= rows[rank] ** 2
        pivots.append(pivot)
    return Factor(rows[: len(pivots)].T, np.array(pivots, dtype=int), max(float(residual.max()), 0.0))


def rough_factor(kernel: Kernel, X: Array, tolerance: float, max_rank: int) -> Array:
    """G alone, with no bound on its error: the pivots come from one point in each cell of a coarse grid."""
    if len(X) <= 4 * max_rank:
        return pivoted_cholesky(kernel, X, tolerance, max_rank).G
    plane, side = X[:, :2] - X[:, :2].min(axis=0), int(2.4 * max_rank**0.5)
    cells = (plane / (plane.max(axis=0) + 1e-200) * (side - 1)).astype(int) @ [1, side][: plane.shape[1]]
    owners = np.full(side * side, -1)
    owners[cells] = np.arange(len(X))
    sample = X[owners[owners >= 0]]
    G, pivots, _ = pivoted_cholesky(kernel, sample, tolerance, max_rank)
    return Kernel.sums(kernel, X, sample[pivots], np.linalg.inv(G[pivots]).T)
