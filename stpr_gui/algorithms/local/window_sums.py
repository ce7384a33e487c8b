"""Sums of Gaussian windows, and their logarithms where the sums themselves would underflow."""

import numpy as np

from ..core.distances import squared_distances
from ..core.functions import Flat, Function, SparseGridFunction, single_if_two
from ..core.numbers import Array, log_sum_exp
from ..core.progress import chunks
from ..kernels import RBFKernel
from ..kernels.rbf import GaussianExpansion
from .search import nearest_search

#: Sums are accurate down to e to this power.
MIN_LOG_SUM = -120
#: Below that, so many distances are still summed one by one.
MAX_PAIRS = 10_000_000


class WindowSum(GaussianExpansion):
    """x → Σᵢ exp(−‖x − xᵢ‖²/2σ²)"""

    reach = 11.0  # far from all points even the tiniest sum decides

    def __init__(self, X: Array, sigma: float, heights: Array | float = 1.0) -> None:
        super().__init__(RBFKernel(sigma=sigma), X, (heights * np.ones(len(X)))[:, None])


class LogDensities(Function):
    """log P(k) p(x | k) for each class, or the log odds of two. Far from the points, plain sums underflow."""

    def __init__(self, sums: list[WindowSum], constant: float) -> None:
        """`constant` turns the logarithm of a sum into that of a density."""
        self.sums, self.constant = sums, constant
        self.sigma, self.groups = sums[0].kernel.sigma, [total.centres for total in sums]

    def scores_of(self, logs: Array) -> Array:
        return single_if_two(logs + self.constant)

    def __call__(self, X: Array) -> Array:
        return self.scores_of(self.log_sums(X)).T

    def log_sums(self, X: Array) -> Array:
        """Classes × points."""
        logs = np.log(np.maximum([total(X)[:, 0] for total in self.sums], 1e-300))
        for own, centres in zip(logs, self.groups, strict=True):
            far = np.flatnonzero(own < MIN_LOG_SUM)
            if len(far) * len(centres) > MAX_PAIRS and X.shape[1] <= 2:
                own[far] = self._of_the_nearest(X[far], centres, 16)
                continue
            for rows in chunks(len(far), len(centres)):
                own[far[rows]] = log_sum_exp(squared_distances(centres, X[far[rows]], self.sigma) / -2)
        return logs

    def _of_the_nearest(self, X: Array, centres: Array, count: int) -> Array:
        """So far out, only the nearest few points count."""
        distances, _ = nearest_search(centres)(X, min(len(centres), count))
        return log_sum_exp(distances.T**2 / (-2 * self.sigma**2))

    def restricted(self, flat: Flat) -> Function:
        return SlicedDensities(self, flat)

    def on_grid(self, xs: Array, ys: Array) -> Array:
        logs = np.log(np.maximum([total.on_grid(xs, ys)[0] for total in self.sums], 1e-300))
        rows, columns = np.nonzero(logs.max(axis=0) < MIN_LOG_SUM)
        for own, centres in zip(logs, self.groups, strict=True) if len(rows) else ():
            own[rows, columns] = self._of_the_nearest(np.column_stack([xs[columns], ys[rows]]), centres, 4)
        return self.scores_of(logs)


class SlicedDensities(SparseGridFunction):
    """On a plane through many features, a window off the plane acts as a lower one within it."""

    def __init__(self, whole: LogDensities, flat: Flat) -> None:
        self.whole, self.flat, self.points = whole, flat, np.empty((0, 2))
        self.sums, self.log_peaks = [], np.empty((len(whole.groups), 1))
        for log_peak, X in zip(self.log_peaks, whole.groups, strict=True):
            self.to_plane, centres, distances = flat.frame(X)
            log_heights = np.square(distances / whole.sigma) / -2
            log_peak[:] = log_heights.max()
            self.sums.append(WindowSum(centres, whole.sigma, np.exp(np.maximum(log_heights - log_peak, -200))))

    def __call__(self, X: Array) -> Array:
        logs = np.log(np.maximum([total(X @ self.to_plane)[:, 0] for total in self.sums], 1e-300)) + self.log_peaks
        far = logs.max(axis=0) < self.log_peaks.max() + MIN_LOG_SUM
        logs[:, far] = self.whole.log_sums(self.flat.origin + X[far] @ self.flat.directions)
        return self.whole.scores_of(logs).T
