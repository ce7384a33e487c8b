"""Where the exact solver starts. A poor guess costs time, never accuracy."""

from typing import NamedTuple

import numpy as np

from ..core.numbers import Array
from ..kernels import Kernel, RBFKernel
from ..kernels.low_rank import pivoted_cholesky
from .interior_point import FeatureSystem, System, follow
from .lattice import OVERHANG, LatticeSystem, spacing_for
from .machine import Machine

MAX_EDITED_POINTS = 40
#: From this many points on, the first guess merges those that nearly coincide.
CROWD = 4_000


class Guess(NamedTuple):
    alpha: Array
    distance: Array  #: of each point from its margin
    sharp: bool  #: whether the α between their bounds are likely to be just the free support vectors'


def _cells(X: Array, y: Array) -> Array:
    """Numbers the points so that those of one class in one small cell of the plane share a number."""
    if X.shape[1] != 2 or len(X) < CROWD:
        return np.arange(len(X))
    low, high = np.quantile(X[:: len(X) // 2_000], [0.005, 0.995], axis=0)  # no outlier may widen the cells
    across, up = (
        np.floor((X - low) / np.where(high > low, high - low, 1e-60) * 7 * min(len(X), 20_000) ** 0.3).clip(-1e6, 1e6).T
    )
    return np.unique(2 * (3e6 * across + up) + (y > 0), return_inverse=True)[1]


def _approximation(kernel: Kernel, X: Array, y: Array, C: float, n: int) -> System:
    """`X` stands for `n` points. The more there are, the more lie near the margin, and the closer it must be."""
    scale = float(kernel.diagonal(X).max())
    precision = np.float32 if 1e-10 < C * scale * n < 3e6 and 1e-15 < C < 1e15 else np.float64  # twice as quick
    if isinstance(kernel, RBFKernel) and X.shape[1] == 2 and n > 600:
        points = (X - X[0]) / kernel.sigma
        wanted = spacing_for(max(min(3e3 / (C * n**1.5), (45 / n) ** 2), 1e-7))
        affordable = np.sqrt((np.ptp(points, axis=0) + 2 * OVERHANG).prod() / (28 * min(n, 50_000) ** 0.5))
        if affordable < 2:  # a spacing above σ would leave gaps, so from there on the kernel is widened
            return LatticeSystem(points / max(affordable, 1), y, min(max(wanted, affordable), 1), precision)
    error = np.clip(1e4 / (C * n**1.5), 1e-14 * scale, min(0.1, (250 / n) ** 2) * scale)
    G = pivoted_cholesky(kernel, X, error, int(min(6 * n**0.5, 600, 3e7 / len(X)))).G
    return FeatureSystem(G - G.mean(axis=0), y, None, precision)


def first_guess(kernel: Kernel, X: Array, y: Array, C: float) -> Guess:
    """A rough solution for an approximate kernel. Crowded points are merged, and add up their C."""
    cells = _cells(X, y)
    sizes = np.bincount(cells)
    *centres, signs = (np.bincount(cells, column) / sizes for column in (*X.T, y))
    system = _approximation(kernel, np.column_stack(centres), signs, C, len(X))
    accuracy = np.clip((100 / len(X)) ** 2, 1e-3 * min(20_000 / len(X), 1), 1e-2)
    _, shares, unknowns = follow(system, signs, C * sizes, accuracy, snap=10)  # an α in doubt is likely on its bound
    return Guess(C * shares[cells], np.abs(system.margins(unknowns) - 1)[cells], sharp=False)


def _is_small_change(old_kernel: Kernel, old_C: float, kernel: Kernel, C: float, n: int) -> bool:
    """Whether the old solution is a better start than `first_guess`, as it is while a slider moves."""
    if isinstance(old_kernel, RBFKernel) and isinstance(kernel, RBFKernel):
        widening = np.log(kernel.sigma / old_kernel.sigma)
    else:
        widening = 0 if kernel == old_kernel else np.inf
    return abs(widening) + abs(np.log(C / old_C)) / 6 < 8 / n**0.5


def carried_over(previous: Machine, k: int, kernel: Kernel, X: Array, y: Array, C: float) -> Guess | None:
    """The `k`-th solution from before an edit; None if the edit was too large for that to help."""
    if k >= len(previous.solutions) or previous.X.shape[1] != X.shape[1]:
        return None
    solution, task = previous.solutions[k], previous.dichotomies[k]
    if not _is_small_change(previous.kernel, solution.C, kernel, C, len(y)):
        return None
    old_X, old_y = previous.X[task.members], task.y
    if len(X) == len(old_X):
        source = np.arange(len(X))
    else:  # find each point among the old ones, by a projection that tells them apart
        direction = np.sqrt(np.arange(2, X.shape[1] + 2))
        old_keys = (old_X * direction).sum(axis=1)
        order = np.argsort(old_keys)
        source = order[np.searchsorted(old_keys[order], (X * direction).sum(axis=1)).clip(max=len(order) - 1)]
    same = (old_X[source] == X).all(axis=1) & (old_y[source] == y)
    if max(len(X), len(old_X)) - same.sum() > MAX_EDITED_POINTS:
        return None
    kept = old_y == y if len(X) == len(old_X) else same  # a point that has only moved keeps its weight
    alpha = np.minimum(solution.alpha, C)
    if solution.C != C and (solution.alpha == solution.C).any():
        alpha = solution.alpha / solution.C * C
    return Guess(np.where(kept, alpha[source], 0.0), np.where(same, np.abs(solution.margins[source] - 1), 0.0), True)
