"""The default solver for a kernel without explicit features. It never builds the whole Gram matrix.

A first guess comes from a low-rank factor of K, or from the solution before the last edit. Then the points
that matter, those on or near the margin, are solved exactly while the rest stay fixed, until the optimality
conditions hold at every point for the true kernel.
"""

from collections.abc import Iterator

import numpy as np

from ..core.numbers import Array
from ..kernels.kernel import Kernel
from ..kernels.low_rank import rough_factor
from .dual import TOLERANCE, Solution, balanced, bounds_on_b
from .interior_point import improve_block, solve_roughly
from .pivoting import exchange_block, pivot_block

LARGEST_BLOCK = 2_500
#: A kernel is narrow if its mean is below this share of its peak.
NARROW = 0.01
SPARE_POINTS = 96
MOST_EDITED_POINTS = 40


def rounding_error(alpha: Array, diagonal: Array) -> float:
    """Roughly how far floating point can put Σαⱼyⱼk(x, xⱼ) from its true value."""
    return 4e-16 * float(alpha @ np.sqrt(diagonal)) * float(np.sqrt(diagonal.max()))


def first_guess(kernel: Kernel, X: Array, y: Array, C: float) -> tuple[Array, Array]:
    """α, and each point's distance from its margin, for a low-rank approximation of the kernel."""
    # The more points, the more lie near the margin, and the better the guess must be to leave few of them wrong.
    n, scale = len(X), float(kernel.diagonal(X).max())
    tolerance = np.clip(1e4 / (C * n**1.5), 1e-14 * scale, min(0.1, (250 / n) ** 2) * scale)
    G = rough_factor(kernel, X, tolerance, int(min(6 * n**0.5, 600, 3e7 / n)))
    alpha, margins = solve_roughly(G - G.mean(axis=0), y, C, accuracy=np.clip((50 / n) ** 2, 1e-7, 1e-2))
    return alpha, np.abs(margins - 1)


def carried_over(solution: Solution, old_X: Array, old_y: Array, X: Array, y: Array) -> tuple[Array, Array] | None:
    """The same, from the solution before an edit; None if the edit was too large for that to help."""
    if len(X) == len(old_X):
        source = np.arange(len(X))
    else:  # find each point among the old ones, by a projection that tells them apart
        direction = np.sqrt(np.arange(2, X.shape[1] + 2))
        old_keys = (old_X * direction).sum(axis=1)
        order = np.argsort(old_keys)
        source = order[np.searchsorted(old_keys[order], (X * direction).sum(axis=1)).clip(max=len(order) - 1)]
    same = (old_X[source] == X).all(axis=1) & (old_y[source] == y)
    if max(len(X), len(old_X)) - same.sum() > MOST_EDITED_POINTS:
        return None
    kept = old_y == y if len(X) == len(old_X) else same  # a point that has only moved keeps its weight
    return np.where(kept, solution.alpha[source], 0.0), np.where(same, np.abs(solution.margins[source] - 1), 0.0)


def _solve_block(K: Array, y: Array, C: float, alpha: Array, F: Array, b: float, accuracy: float) -> Array:
    """Each way is surer than the one before, and slower."""
    improved = exchange_block(K, y, C, alpha, F, accuracy) if K.mean() < NARROW * K.max() else None
    if improved is None:
        improved = pivot_block(K, y, C, alpha, F, accuracy, most_pivots=4 * len(y))
    return improve_block(K, y, C, alpha, y * (y - F + b), accuracy / 10) if improved is None else improved


def refine(kernel: Kernel, X: Array, y: Array, C: float, guess: Array, distance: Array) -> Iterator[Solution]:
    """Yield the solution after each working set; the last is optimal. `distance` ranks the first set."""
    diagonal = kernel.diagonal(X)

    def scores(alpha: Array) -> Array:
        used = np.flatnonzero(alpha)
        return kernel.sums(X, X[used], (alpha * y)[used, None])[:, 0]

    alpha = balanced(guess, y, C)
    F, priority = y - scores(alpha), np.where(alpha != guess, 0.0, distance)
    block, spare = np.empty(0, dtype=int), SPARE_POINTS
    while True:
        lower, upper = bounds_on_b(alpha, F, y, C)
        tolerance = TOLERANCE + rounding_error(alpha, diagonal)
        yield (solution := Solution.from_dual(alpha, F, y, C, converged=lower.max() - upper.min() <= tolerance))
        if solution.converged:
            return
        # The block takes the worst violators, the free support vectors, and then the points nearest to a margin.
        free = np.flatnonzero(solution.free)
        size = min(int(1.25 * len(free)) + spare, LARGEST_BLOCK, len(y))
        if len(block):
            violation, priority = np.maximum(lower - solution.b, solution.b - upper), np.abs(solution.margins - 1)
            priority[block] *= 0.1
            violators = np.flatnonzero(violation > tolerance / 2)
            priority[violators[np.argsort(-violation[violators])[: max(size - len(free), size // 2) * 2 // 3]]] = -2
        priority[free] = np.minimum(priority[free], -1)
        priority[[lower.argmax(), upper.argmin()]] = -3
        block, spare = np.argpartition(priority, size - 1)[:size], min(spare * 3 // 2, LARGEST_BLOCK)

        improved, K = alpha.copy(), kernel(X[block], X[block])
        improved[block] = _solve_block(K, y[block], C, alpha[block], F[block], solution.b, tolerance / 10)
        improved = balanced(improved, y, C)
        alpha, F = improved, F - scores(improved - alpha)
