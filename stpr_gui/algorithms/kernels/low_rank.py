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
