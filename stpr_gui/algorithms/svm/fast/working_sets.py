"""The exact finish, which never builds the whole Gram matrix.

From a guess, the points that matter, those on or near the margin, are solved exactly while the rest stay fixed,
until the optimality conditions hold at every point for the true kernel.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...core.numbers import Array
from ...core.spots import may_coincide
from ..dual import TOLERANCE, Solution, balanced, bounds_on_b
from .active_set import solve_block
from .gram import Gram
from .guesses import Guess

#: A block's Gram matrix then takes 72 MB.
MAX_BLOCK = 3_000
#: A block has so many points for each free support vector, after a sharp guess or a rough one, and some to spare.
SHARP_POINTS, ROUGH_POINTS, SPARE_POINTS = 3, 5, 200
WIDE_POINTS = 800
#: A point's priority is its distance from a margin, or else one of these, which come first.
WORST_PAIR, VIOLATOR, FREE = -3, -2, -1
#: The points of the last block count as so much nearer, so that blocks do not alternate.
STICKINESS = 0.1
#: So many working sets may fail to raise the objective.
MAX_SETBACKS = 6


def rounding_error(alpha: Array, diagonal: Array) -> float:
    """Roughly how far floating point can put Σαⱼyⱼk(x, xⱼ) from its true value."""
    return 4e-16 * float(alpha @ np.sqrt(diagonal)) * float(np.sqrt(diagonal.max()))


def _by_neighbourhood(X: Array) -> Array:
    """An order of the points that runs up and down a few strips."""
    strips = X[:, 0].argsort().argsort() * int(len(X) ** 0.5 / 4 + 2) // len(X)
    return np.lexsort((X[:, -1] * (1 - 2 * (strips % 2)), strips))


def _shared_among_twins(solution: Solution, X: Array, y: Array, tolerance: float) -> Solution:
    """Copies of a point on the margin may split their α in any way. Equal shares make it the same from any start."""
    near = np.flatnonzero(np.abs(solution.margins - 1) <= 2 * tolerance)
    if not may_coincide(X[near]):
        return solution
    near = near[np.lexsort((y[near], *X[near].T))]
    is_twin = ~np.diff(X[near], axis=0).any(axis=1) & (np.diff(y[near]) == 0)
    if not is_twin.any():
        return solution
    groups, alpha = np.cumsum(np.append(0, ~is_twin)), solution.alpha.copy()
    alpha[near] = (np.bincount(groups, alpha[near] / solution.C) / np.bincount(groups))[groups] * solution.C
    return replace(solution, alpha=alpha)


def refine(gram: Gram, y: Array, C: float, guess: Guess) -> Iterator[Solution]:
    """Yield the solution after each working set; the last is optimal, unless rounding error prevents that."""
    X, diagonal = gram.X, gram.diagonal

    alpha = balanced(guess.alpha, y, C)
    scores = gram.times(alpha * y) if guess.scores is None else guess.scores + gram.times((alpha - guess.alpha) * y)
    F, priority = y - scores, np.where(alpha != guess.alpha, 0.0, guess.distance)
    block, spare = np.empty(0, dtype=int), WIDE_POINTS if gram.is_wide else SPARE_POINTS
    best, setbacks = -np.inf, 0
    while setbacks < MAX_SETBACKS:
        lower, upper = bounds_on_b(alpha, F, y, C)
        tolerance = TOLERANCE + rounding_error(alpha, diagonal)
        solution = Solution.from_dual(alpha, F, y, C, converged=lower.max() - upper.min() <= tolerance)
        if solution.converged:
            yield _shared_among_twins(solution, X, y, tolerance)
            return
        yield solution
        if solution.dual_objective <= best:
            setbacks += 1
        best = max(best, solution.dual_objective)
        # The block takes the worst violators, the free support vectors, and then the points nearest to a margin.
        free = np.flatnonzero(solution.free)
        size = min((SHARP_POINTS if guess.sharp else ROUGH_POINTS) * len(free) + spare, MAX_BLOCK, len(y))
        if len(block):
            violation, priority = np.maximum(lower - solution.b, solution.b - upper), np.abs(solution.margins - 1)
            priority[block] *= STICKINESS
            violators = np.flatnonzero(violation > tolerance / 2)
            room = max(size - len(free), size // 2) * 2 // 3  # a third is left to their neighbours
            priority[violators[np.argsort(-violation[violators])[:room]]] = VIOLATOR
        priority[free] = np.minimum(priority[free], FREE)
        priority[[lower.argmax(), upper.argmin()]] = WORST_PAIR
        trusted = solution.free & bool(guess.sharp or len(block))
        block, spare = np.argpartition(priority, size - 1)[:size], min(spare * 3 // 2, MAX_BLOCK)
        block = block[_by_neighbourhood(X[block])]

        improved, start = alpha.copy(), np.flatnonzero(trusted[block])
        improved[block] = solve_block(gram.among(block), y[block], C, alpha[block], F[block], start, tolerance / 4)
        improved = balanced(improved, y, C)
        alpha, F = improved, F - gram.times((improved - alpha) * y)
