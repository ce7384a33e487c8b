"""An active-set method for the dual: exact, and quick from a fair start.

If it were known which support vectors are free, their α would follow from one linear system, Fᵢ = b for each.
So each round frees some points that violate the optimality conditions, and heads for that system's solution.
An α that reaches a bound on the way is fixed there. Violators far apart hardly interact, so many are freed at once.

The unknowns here are the signed weights αᵢyᵢ.
"""

from collections.abc import Callable

import numpy as np

from ...core.numbers import Array
from ...core.progress import checkpoint
from ...core.threads import one_thread
from .gram import Gram

MAX_ROUNDS = 150
TINY = 1e-200
#: A smaller matrix does not repay importing SciPy.
MIN_LAPACK_SIZE = 128
#: A whole inverse costs as much as solving for one in so many of its columns.
COLUMNS_PER_INVERSE = 16
#: A round frees up to so many points, and one more for every four that are free.
MIN_FREED = 16
#: Among many features all points are far apart: so many are freed, and one more for every one that is free.
WIDE_FREED = 128


def _inverse(K: Array, columns_needed: int) -> tuple[Callable[[Array], Array], Callable[[int], Array]]:
    """v → K⁻¹v, and i → column i of K⁻¹."""
    if len(K) < MIN_LAPACK_SIZE:
        root = np.linalg.inv(np.linalg.cholesky(K))
        inverse = root.T @ root
        return lambda v: root @ v @ root, inverse.__getitem__
    from scipy.linalg import lapack

    with one_thread:  # SciPy's pool may have been loaded just now
        factor, failed = lapack.dpotrf(K.T, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError

    def solve(v: Array) -> Array:
        return lapack.dpotrs(factor, v)[0]

    if COLUMNS_PER_INVERSE * columns_needed < len(K):
        return solve, lambda i: solve(np.arange(len(K)) == i)
    half = lapack.dpotri(factor)[0]
    half.flat[:: len(K) + 1] /= 2
    return solve, lambda i: half[i] + half[:, i]


def _descend(K: Array, residuals: Array, excess: float, weights: Array, low: Array, high: Array, fresh: int) -> Array:
    """The free points' next weights, which sum to `excess` less. `fresh` of the points have just been freed."""
    solve, column = _inverse(K, fresh)
    step, uniform = solve(residuals), solve(np.ones(len(K)))
    step -= uniform * ((step.sum() + excess) / uniform.sum())
    # Each constraint, first Σαy = 0 and then every bound reached, takes a term ttᵀ off the inverse.
    terms = np.empty_like(K)
    terms[0] = uniform / np.sqrt(abs(uniform.sum()))
    weights, moving, total = weights.copy(), np.ones(len(K)), weights.sum() - excess
    for count in range(1, len(K)):
        overshoots = np.maximum(step / np.maximum(high - weights, TINY), step / np.minimum(low - weights, -TINY))
        i = overshoots.argmax()
        if overshoots[i] <= 1:
            break
        taken = step / overshoots[i]
        weights += taken
        weights[i] = high[i] if step[i] > 0 else low[i]
        term = (column(i) - terms[:count, i] @ terms[:count]) * moving
        if not term[i] > 0:  # rounding error has taken over
            step[:], moving[i] = 0, 0
            break
        step -= taken
        step -= term * (step[i] / term[i])
        terms[count], step[i], moving[i] = term * term[i] ** -0.5, 0, 0
        if not count % 64:
            checkpoint()
    weights += step
    return (weights - moving * (weights.sum() - total) / moving.sum()).clip(low, high)  # the sum's rounding error


def _spread_out(violations: Array, least: float, most: int) -> Array:
    """The worst violator in each of so many runs of neighbours."""
    violators = np.flatnonzero(violations > least)
    if len(violators) <= most:
        return violators
    run = -(-len(violators) // most)
    runs = np.append(violators, np.full(-len(violators) % run, violators[-1])).reshape(-1, run)
    return runs[np.arange(len(runs)), violations[runs].argmax(axis=1)]


def solve_block(gram: Gram, y: Array, C: float, alpha: Array, F: Array, free: Array, accuracy: float) -> Array:
    """The best α for these points, with all others held fixed; or as far as `MAX_ROUNDS` go towards it.

    Neighbours should stand together. `free` are the indices of the points to begin with.
    """
    weights, low, high, F = alpha * y, np.minimum(C * y, 0), np.maximum(C * y, 0), F.copy()
    total, scale = weights.sum(), float(gram.diagonal.max())
    ridge = max(1e-7 / C, 1e-13 * scale)  # it shortens a step, but leaves the optimum as it is
    rows, known = np.empty((len(y), len(y))), 0  # the free points' rows of K
    stuck = False
    for _ in range(MAX_ROUNDS):
        checkpoint()
        can_rise, can_fall = weights < high, weights > low
        pair = np.array([np.where(can_rise, F, -np.inf).argmax(), np.where(can_fall, F, np.inf).argmin()])
        if F[pair[0]] - F[pair[1]] <= accuracy or not (can_rise.any() and can_fall.any()):
            break
        residuals = F - F[free if len(free) else pair].mean()
        violations = np.where(residuals > 0, can_rise, can_fall) * np.abs(residuals)
        violations[free] = 0
        most = WIDE_FREED + len(free) if gram.is_wide else MIN_FREED + len(free) // 4
        # A group of points can block one another; the worst pair alone always makes progress, as in SMO.
        fresh = np.setdiff1d(pair, free) if stuck else _spread_out(violations, accuracy / 4, most)
        free = np.concatenate([free, fresh])
        rows[known : len(free)] = gram.rows(free[known:])
        K = rows[: len(free)].take(free, axis=1)
        K.flat[:: len(K) + 1] += ridge
        try:
            new = _descend(K, residuals[free], weights.sum() - total, weights[free], low[free], high[free], len(fresh))
        except np.linalg.LinAlgError:
            ridge, new = 10 * ridge, weights[free]
        F -= (new - weights[free]) @ rows[: len(free)]
        stuck, weights[free] = (new == weights[free]).all(), new
        stays = (new > low[free]) & (new < high[free])
        known = int(stays.sum())
        gaps, last = np.flatnonzero(~stays[:known]), known + np.flatnonzero(stays[known:])
        rows[gaps], free[gaps] = rows[last], free[last]
        free = free[:known]
    return np.abs(weights)
