"""Parzen windows (1962): a class's density is the mean of small Gaussians, one on each of its points.

    P(k) p(x | k) = (1/n) Σᵢ N(x; xᵢ, σ²I)   over the points of class k.

The Bayes rule chooses the largest. As σ shrinks, this becomes the nearest-neighbour rule.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.data import Data
from ..core.learner import Learner, Step
from ..core.marks import Bumps, Level, Mark, Role
from ..core.numbers import Array, round_number
from ..core.parameters import Real
from .density import LocalDensity
from .window_sums import MIN_LOG_SUM, LogDensities, WindowSum


def parzen(groups: list[Array], sigma: float) -> LogDensities:
    """x → log P(k) p(x | k), from the points of each class."""
    n = sum(len(X) for X in groups)
    d = groups[0].shape[1]
    sums = [WindowSum(X, sigma) for X in groups]  # x → Σᵢ exp(−‖x − xᵢ‖²/2σ²)
    log_volume = d * math.log(sigma * math.sqrt(2 * math.pi))  # of one window
    return LogDensities(sums, constant=-math.log(n) - log_volume)


def _scotts_width(parzen: object, data: Data) -> float:
    n, d = data.X.shape
    spread = data.without_outliers.scaling.spread
    return round_number(float(np.sqrt(np.square(spread).mean())) * 0.7 * n ** (-1 / (d + 4)))


class Parzen(Learner):
    """p(x | k) is the mean of N(x; xᵢ, σ²I) over the points of class k (Parzen, 1962)."""

    id, title, family = "parzen", "Parzen windows", "Neighbours"
    short_title = "Parzen"
    gives_probabilities = True
    summary = (
        "Estimates each class's density by putting a small Gaussian on every point, "
        "and chooses the most probable class."
    )
    formula = r"p(x \mid k) = \frac{1}{n_k} \sum_i N(x;\, x_i, \sigma^2 I)"
    algorithm = staticmethod(parzen)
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

    def check(self, data: Data) -> None:
        data.require_points()

    def run(self, data: Data) -> Iterator[Step]:
        groups = [data.points_of(k) for k in range(len(data.classes))]
        yield Step(Windows(data, parzen(groups, self.sigma)), "Each class's windows add up to its density.")


class Windows(LocalDensity):
    def __init__(self, data: Data, densities: LogDensities) -> None:
        super().__init__(data)
        self.function: LogDensities = densities

    @property
    def values(self) -> dict[str, Any]:
        return {"sigma": self.function.sigma, "priors": np.bincount(self.y) / len(self.y)}

    def winners(self, X: ArrayLike) -> Array:
        """Only the largest sum matters here, so the others may underflow."""
        points = self.checked(X)
        sums = np.array([total(points)[:, 0] for total in self.function.sums])
        result, far = sums.argmax(axis=0), sums.max(axis=0) < np.exp(MIN_LOG_SUM)
        result[far] = super().winners(points[far])
        return result

    def log_joint(self, X: Array) -> Array:
        return self.function.log_sums(X) + self.function.constant

    def marks(self) -> Iterator[Mark]:
        for k, (total, X) in enumerate(zip(self.function.sums, self.function.groups, strict=True)):
            if X.shape[1] == 1:
                yield Bumps(X[:, 0], self.function.sigma, 1 / len(self.X), role=Role.FAINT, of_class=k, name="window")
            if X.shape[1] != 2:
                continue
            peak = float(total(X[:: len(X) // 100 + 1]).max())
            yield Level(
                total,
                (0.25 * peak, 0.5 * peak, 0.75 * peak),
                role=Role.FAINT,
                of_class=k,
                name="contours of a class's density",
            )
