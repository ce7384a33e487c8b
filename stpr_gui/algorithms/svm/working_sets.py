"""The default solver for a kernel without explicit features. It never builds the whole Gram matrix.

A first guess comes from a low-rank factor of K, or from the solution before the last edit. Then the points
that matter, those on or near the margin, are solved exactly while the rest stay fixed, until the optimality
conditions hold at every point for the true kernel.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np

from ..core.numbers import Array
from ..kernels.kernel import Kernel
from ..kernels.low_rank import pivoted_cholesky
from .dual import TOLERANCE, Solution, balanced, bounds_on_b
from .interior_point import improve_block, solve_with_features

LARGEST_BLOCK = 2_500
MOST_EDITED_POINTS = 40


def rounding_error(alpha: Array, diagonal: Array) -> float:
    """Roughly how far floating point can put Σαⱼyⱼk(x, xⱼ) from its true value."""
    return 4e-16 * float(alpha @ np.sqrt(diagonal)) * float(np.sqrt(diagonal.max()))


def first_guess(kernel: Kernel, X: Array, y: Array, C: float) -> tuple[Array, Array]:
    """α, and each point's distance from its margin, for a low-rank approximation of the kernel."""
    scale = float(kernel.diagonal(X).max())
    tolerance = np.clip(0.01 / C, 1e-14 * scale, 1e-3 * scale)
    max_rank = int(min(6 * np.sqrt(len(X)), 500, 3e7 / len(X)))
    G = pivoted_cholesky(kernel, X, tolerance, max_rank).G
    guess = solve_with_features(G - G.mean(axis=0), y, C, accuracy=1e-7)
    return guess.alpha, np.abs(guess.margins - 1)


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
    return np.where(same, solution.alpha[source], 0.0), np.where(same, np.abs(solution.margins[source] - 1), 0.0)


def refine(kernel: Kernel, X: Array, y: Array, C: float, alpha: Array, distance: Array) -> Iterator[Solution]:
    """Yield the solution after each working set; the last is optimal. `distance` ranks the first set."""
    guess, alpha = alpha, balanced(alpha, y, C).copy()
    diagonal = kernel.diagonal(X)

    def scores(weights: Array, of: Array) -> Array:
        return kernel.sums(X, X[of], (weights * y[of])[:, None])[:, 0]

    support = np.flatnonzero(alpha)
    F = y - scores(alpha[support], support)
    priority = np.where(alpha != guess, 0.0, distance)
    spare, last_block = 32, np.zeros(len(y), dtype=bool)
    for round_number in count():
        lower, upper = bounds_on_b(alpha, F, y, C)
        tolerance = TOLERANCE + rounding_error(alpha, diagonal)
        solution = Solution.from_dual(alpha.copy(), F, y, C, converged=lower.max() - upper.min() <= tolerance)
        yield solution
        if solution.converged:
            return
        free = solution.free
        size = min(int(1.25 * free.sum()) + spare, LARGEST_BLOCK, len(y))
        if round_number:
            violation = np.maximum(lower - solution.b, solution.b - upper)
            priority = np.abs(solution.margins - 1)
            priority[last_block] *= 0.1
            worst = np.argsort(-violation)[: max(size - int(free.sum()), size // 2) * 2 // 3]
            priority[worst[violation[worst] > tolerance / 2]] = -2
            spare = int(spare * 1.5) if spare < LARGEST_BLOCK else spare
        priority[free] = np.minimum(priority[free], -1)
        priority[[lower.argmax(), upper.argmin()]] = -3
        block = np.argpartition(priority, size - 1)[:size]
        last_block[:], last_block[block] = False, True
        K = kernel(X[block], X[block])
        improved = improve_block(K, y[block], C, alpha[block], solution.margins[block], tolerance / 100)
        moved = improved != alpha[block]
        F = F - scores((improved - alpha[block])[moved], block[moved])
        alpha[block] = improved
