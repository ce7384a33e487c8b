"""Sums of Gaussian windows, and their logarithms where the sums themselves would underflow."""

import numpy as np

from ..core.functions import Function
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

    def __init__(self, X: Array, sigma: float) -> None:
        super().__init__(RBFKernel(sigma=sigma), X, np.ones((len(X), 1)))


class LogDensities(Function):
    """log P(k) p(x | k) for each class, or the log odds of two. Far from the points, plain sums underflow."""

    def __init__(self, sums: list[WindowSum], constant: float) -> None:
        """`constant` turns the logarithm of a sum into that of a density."""
        self.sums, self.constant = sums, constant
        self.sigma, self.groups = sums[0].kernel.sigma, [total.centres for total in sums]

    def _scores(self, logs: Array) -> Array:
        return logs[1:] - logs[:1] if len(logs) == 2 else logs + self.constant

    def __call__(self, X: Array) -> Array:
        return self._scores(self.log_sums(X)).T

    def log_sums(self, X: Array) -> Array:
        """Classes × points."""
        logs = np.log(np.maximum([total(X)[:, 0] for total in self.sums], 1e-300))
        for own, centres in zip(logs, self.groups, strict=True):
            far = np.flatnonzero(own < MIN_LOG_SUM)
            for rows in chunks(len(far), centres.size):
                own[far[rows]] = log_sum_exp(squared_distances(X[far[rows]].T, centres) / (-2 * self.sigma**2))
        return logs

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
        return self._scores(logs)
