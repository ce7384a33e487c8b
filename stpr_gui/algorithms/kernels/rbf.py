"""The Gaussian radial basis function kernel."""

import numpy as np

from ..core.data import Data
from ..core.numbers import Array, round_number
from ..core.parameters import BadSetting, Real
from ..core.progress import chunks
from .kernel import ProductKernel

# In units of σ: at this spacing, and with this overhang, the lattice sum below is exact to rounding error.
LATTICE_SPACING, LATTICE_OVERHANG = 0.37, 4.3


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

    def sums(self, X: Array, centres: Array, weights: Array) -> Array:
        """In the plane, large sums go through a lattice, in time n + m in place of n·m.

        A Gaussian is the convolution of two narrower ones, and the trapezoid rule gives that integral to
        full precision. So the weights are spread onto a lattice, and each point gathers from it.
        """
        if X.shape[1] != 2 or min(len(X), len(centres)) < 100:
            return super().sums(X, centres, weights)
        origin = centres.min(axis=0)
        sources, targets = (centres - origin) / self.sigma, (X - origin) / self.sigma
        low = np.maximum(targets.min(axis=0), -2 * LATTICE_OVERHANG).clip(max=0) - LATTICE_OVERHANG
        high = np.minimum(targets.max(axis=0), sources.max(axis=0) + 2 * LATTICE_OVERHANG)
        sizes = (np.maximum(high, sources.max(axis=0)) + LATTICE_OVERHANG - low) / LATTICE_SPACING + 1
        cost_per_point = sizes.sum() + weights.shape[1] * sizes.prod() / 100
        if cost_per_point * (len(X) + len(centres)) > len(X) * len(centres) or sizes.prod() > 4e6:
            return super().sums(X, centres, weights)
        nodes = [start + LATTICE_SPACING * np.arange(int(size)) for start, size in zip(low, sizes, strict=True)]

        def bells(points: Array) -> list[Array]:
            return [_bell(np.square(points[:, axis, None] - nodes[axis])) for axis in (0, 1)]

        lattice = np.zeros((weights.shape[1], len(nodes[0]), len(nodes[1])))
        for part in chunks(len(sources), int(sizes.sum())):
            across, up = bells(sources[part])
            for plane, column in zip(lattice, weights[part].T, strict=True):
                plane += (across * column[:, None]).T @ up
        result = np.empty((len(X), weights.shape[1]))
        for part in chunks(len(targets), int(sizes.sum())):
            across, up = bells(targets[part])
            for output, plane in enumerate(lattice):
                result[part, output] = np.einsum("ij,ij->i", across @ plane, up)
        return result * (2 / np.pi * LATTICE_SPACING**2)
