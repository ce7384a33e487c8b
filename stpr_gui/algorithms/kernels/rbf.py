"""The Gaussian radial basis function kernel."""

import numpy as np

from ..core.data import Data
from ..core.numbers import Array, round_number
from ..core.parameters import BadSetting, Real
from .chebyshev import Interpolant, Interval, nodes_needed
from .kernel import ProductKernel

#: Beyond this many σ, the kernel is below rounding error.
REACH = 8.6


def _typical_distance(kernel: object, data: Data) -> float:
    return round_number(float(np.linalg.norm(data.scaling.spread)))


def _bell(squares: Array) -> Array:
    """exp(−squares), in place. The cap avoids subnormal numbers, on which processors crawl."""
    np.negative(squares, out=squares)
    return np.exp(np.maximum(squares, -150, out=squares), out=squares)


class RBFKernel(ProductKernel):
    """k(u, v) = exp(−‖u − v‖² / 2σ²). scikit-learn's gamma is 1 / 2σ²."""

    id, title = "rbf", "RBF (Gaussian)"
    sigma = Real(
        "Width σ",
        None,
        "How far one point's influence reaches. Automatic: the points' typical distance from their mean.",
        limits=(1e-100, 1e100),
        slider=(0.03, 10),
        log=True,
        relative=True,
        auto=_typical_distance,
    )

    @property
    def _unit(self) -> float:
        if self.sigma is None:
            raise BadSetting("Give sigma to use the RBF kernel by itself; only a learner derives it from data.")
        return self.sigma * 2**0.5

    def factor(self, s: Array, t: Array, axis: int) -> Array:
        return _bell(np.square((s - t) / self._unit))

    def __call__(self, U: Array, V: Array) -> Array:
        if U.shape[1] <= 4:
            squares = np.zeros((len(U), len(V)))
            for s, t in zip(U.T, V.T, strict=True):
                difference = s[:, None] - t
                squares += np.square(difference, out=difference)
        else:
            from scipy.spatial.distance import cdist

            squares = cdist(U, V, "sqeuclidean")
        squares /= self._unit**2
        return _bell(squares)

    def diagonal(self, X: Array) -> Array:
        return np.ones(len(X))

    def _interpolant(
        self, xs: Array, ys: Array, centres: Array, weights: Array, most_nodes: float
    ) -> Interpolant | None:
        """Of the sum, over the box around `xs` and `ys`; None if its two sides need more than `most_nodes`."""
        sides = []
        for targets, sources in zip((xs, ys), centres.T, strict=True):
            reach = sources.min() - REACH * self.sigma, sources.max() + REACH * self.sigma
            low, high = max(targets.min(), reach[0]), min(targets.max(), reach[1])
            sides.append((low, high, nodes_needed(min(high - low, 1e6 * self.sigma) / self.sigma)))
        if sides[0][2] + sides[1][2] > min(most_nodes, 1500) or any(high <= low for low, high, _ in sides):
            return None
        across, up = (Interval(*side) for side in sides)
        return Interpolant(across, up, super().grid_sums(across.nodes, up.nodes, centres, weights))

    def sums(self, X: Array, centres: Array, weights: Array) -> Array:
        n, m = len(X), len(centres)
        if X.shape[1] == 2 and n * m > 50_000:
            xs, ys = X[:, 0] - centres[0, 0], X[:, 1] - centres[0, 1]
            # What a node costs in exponentials, for each centre and each point; the matrix products come on top.
            nodes, products = n * m / (m + 0.2 * n), (600 * n * m / (n + m) / weights.shape[1]) ** 0.5
            if interpolant := self._interpolant(xs, ys, centres - centres[0], weights, min(nodes, products)):
                return interpolant.at(xs, ys)
        return super().sums(X, centres, weights)

    def grid_sums(self, xs: Array, ys: Array, centres: Array, weights: Array) -> Array:
        if len(centres) > 150:
            across, up = xs - centres[0, 0], ys - centres[0, 1]
            if interpolant := self._interpolant(across, up, centres - centres[0], weights, 0.6 * (len(xs) + len(ys))):
                return interpolant.on_grid(across, up)
        return super().grid_sums(xs, ys, centres, weights)
