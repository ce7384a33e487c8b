"""Sums of Gaussian windows, and their logarithms where the sums themselves would underflow."""

import numpy as np

from ..core.functions import Flat, Function, SparseGridFunction
from ..core.numbers import Array, log_sum_exp
from ..core.progress import chunks
from ..gaussians.centres import squared_distances
from ..kernels import RBFKernel
from ..kernels.rbf import GaussianExpansion

#: Sums are accurate down to e to this power.
MIN_LOG_SUM = -120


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
        return logs[1:] - logs[:1] if len(logs) == 2 else logs + self.constant

    def __call__(self, X: Array) -> Array:
        return self.scores_of(self.log_sums(X)).T

    def log_sums(self, X: Array) -> Array:
        """Classes × points."""
        logs = np.log(np.maximum([total(X)[:, 0] for total in self.sums], 1e-300))
        for own, centres in zip(logs, self.groups, strict=True):
            far = np.flatnonzero(own < MIN_LOG_SUM)
            for rows in chunks(len(far), centres.size):
                own[far[rows]] = log_sum_exp(squared_distances(X[far[rows]].T, centres) / (-2 * self.sigma**2))
        return logs

    def restricted(self, flat: Flat) -> Function:
        return SlicedDensities(self, flat)

    def on_grid(self, xs: Array, ys: Array) -> Array:
        logs = np.log(np.maximum([total.on_grid(xs, ys)[0] for total in self.sums], 1e-300))
        rows, columns = np.nonzero(logs.max(axis=0) < MIN_LOG_SUM)
        if len(rows):  # so far out, only the nearest few points count
            from scipy.spatial import cKDTree

            for own, centres in zip(logs, self.groups, strict=True):
                distances = cKDTree(centres).query(
                    np.column_stack([xs[columns], ys[rows]]), range(1, min(len(centres), 4) + 1)
                )[0]
                own[rows, columns] = log_sum_exp(distances.T**2 / (-2 * self.sigma**2))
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
