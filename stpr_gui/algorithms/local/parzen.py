"""Parzen windows (1962): a class's density is the mean of small Gaussians, one on each of its points.

    P(k) p(x | k) = (1/n) Σᵢ N(x; xᵢ, σ²I)   over the points of class k.

The Bayes rule chooses the largest. As σ shrinks, this becomes the nearest-neighbour rule.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.data import Data
from ..core.functions import Function
from ..core.learner import Learner, Step
from ..core.marks import Level, Mark, Role
from ..core.model import Model
from ..core.numbers import Array, log_sum_exp, round_number
from ..core.parameters import Real
from ..core.progress import chunks
from ..gaussians.bayes import posterior_reading
from ..gaussians.centres import squared_distances
from ..kernels import RBFKernel
from ..kernels.rbf import GaussianExpansion

#: Sums are accurate down to e to this power.
FAINTEST = -120


class WindowSum(GaussianExpansion):
    """One class's windows. Far from all points even the tiniest sum decides, so each is followed a long way."""

    reach = 11.0


class LogDensities(Function):
    """log P(k) p(x | k) for each class, or the log odds of two. Far from the points, plain sums underflow."""

    def __init__(self, data: Data, sigma: float) -> None:
        self.sigma, self.groups = sigma, [data.points_of(k) for k in range(len(data.classes))]
        self.sums = [WindowSum(RBFKernel(sigma=sigma), X, np.ones((len(X), 1))) for X in self.groups]
        self.constant = -np.log(len(data.X)) - data.X.shape[1] * np.log(sigma * (2 * np.pi) ** 0.5)

    def _scores(self, logs: Array) -> Array:
        return logs[1:] - logs[:1] if len(logs) == 2 else logs + self.constant

    def __call__(self, X: Array) -> Array:
        return self._scores(self.log_sums(X)).T

    def log_sums(self, X: Array) -> Array:
        """Classes × points."""
        logs = np.log(np.maximum([total(X)[:, 0] for total in self.sums], 1e-300))
        for own, centres in zip(logs, self.groups, strict=True):
            far = np.flatnonzero(own < FAINTEST)
            for rows in chunks(len(far), centres.size):
                own[far[rows]] = log_sum_exp(squared_distances(X[far[rows]].T, centres) / (-2 * self.sigma**2))
        return logs

    def on_grid(self, xs: Array, ys: Array) -> Array:
        logs = np.log(np.maximum([total.on_grid(xs, ys)[0] for total in self.sums], 1e-300))
        rows, columns = np.nonzero(logs.max(axis=0) < FAINTEST)
        if len(rows):  # so far out, only the nearest few points count
            from scipy.spatial import cKDTree

            for own, centres in zip(logs, self.groups, strict=True):
                distances = cKDTree(centres).query(
                    np.column_stack([xs[columns], ys[rows]]), range(1, min(len(centres), 4) + 1)
                )[0]
                own[rows, columns] = log_sum_exp(distances.T**2 / (-2 * self.sigma**2))
        return self._scores(logs)


class Windows(Model):
    def __init__(self, data: Data, sigma: float) -> None:
        super().__init__(data)
        self.function: LogDensities = LogDensities(data, sigma)

    @property
    def values(self) -> dict[str, Any]:
        return {"sigma": self.function.sigma, "priors": np.bincount(self.y) / len(self.y)}

    def winners(self, X: ArrayLike) -> Array:
        """Only the largest sum matters here, so the others may underflow."""
        points = self.checked(X)
        sums = np.array([total(points)[:, 0] for total in self.function.sums])
        result, far = sums.argmax(axis=0), sums.max(axis=0) < np.exp(FAINTEST)
        result[far] = super().winners(points[far])
        return result

    def log_density(self, X: ArrayLike) -> Array:
        return log_sum_exp(self.function.log_sums(self.checked(X))) + self.function.constant

    def marks(self) -> Iterator[Mark]:
        for k, (total, X) in enumerate(zip(self.function.sums, self.function.groups, strict=True)):
            peak = float(total(X[:: len(X) // 100 + 1]).max())
            yield Level(
                total,
                (0.25 * peak, 0.5 * peak, 0.75 * peak),
                role=Role.FAINT,
                of_class=k,
                name="contours of a class's density",
            )

    def reading(self, point: Array) -> str:
        return posterior_reading(self, point)


def _scotts_width(parzen: object, data: Data) -> float:
    n, d = data.X.shape
    spread = data.without_outliers.scaling.spread
    return round_number(float(np.sqrt(np.square(spread).mean())) * 0.7 * n ** (-1 / (d + 4)))


class Parzen(Learner):
    id, title, family = "parzen", "Parzen windows", "Neighbours"
    short_title = "Parzen"
    summary = (
        "Estimates each class's density by putting a small Gaussian on every point, "
        "and chooses the most probable class."
    )
    sigma = Real(
        "Width σ",
        None,
        "The width of each window. Automatic: narrower as the points grow in number, after Scott's rule.",
        limits=(1e-100, 1e100),
        slider=(0.1, 10),
        log=True,
        relative=True,
        auto=_scotts_width,
    )

    def run(self, data: Data) -> Iterator[Step]:
        yield Step(Windows(data, self.sigma), "Each class's windows add up to its density.")
