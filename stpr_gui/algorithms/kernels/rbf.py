"""The Gaussian radial basis function kernel."""

from functools import cached_property

import numpy as np

from ..core.data import Data
from ..core.distances import squared_distances
from ..core.functions import Flat, Function, Restricted, Scaled
from ..core.numbers import Array, round_number
from ..core.parameters import BadSetting, Real
from ..core.scaling import Scaling
from .gauss_transform import SPACING, TILE, GaussTransform, bell
from .kernel import Expansion, ProductExpansion, ProductKernel

MAX_NODES, MAX_NODES_PER_SIDE = 8_000_000, 8_000


def typical_distance(data: Data) -> float:
    """Of the points from their mean."""
    return float(np.linalg.norm(data.without_outliers.scaling.spread))


class RBFKernel(ProductKernel):
    """k(u, v) = exp(−‖u − v‖² / 2σ²) (Aizerman, Braverman and Rozonoer, 1964). scikit-learn's gamma is 1 / 2σ²."""

    id, title = "rbf", "RBF (Gaussian)"
    short_title = "RBF"
    sigma = Real(
        "Width σ",
        None,
        "How far one point's influence reaches. Automatic: the points' typical distance from their mean.",
        limits=(1e-100, 1e100),
        slider=(0.03, 10),
        log=True,
        relative=True,
        auto=lambda kernel, data: round_number(typical_distance(data)),
    )

    @property
    def _unit(self) -> float:
        if self.sigma is None:
            raise BadSetting("Give sigma to use the RBF kernel by itself; only a learner derives it from data.")
        return self.sigma * 2**0.5

    def factor(self, s: Array, t: Array, axis: int) -> Array:
        return bell(np.square((s - t) / self._unit))

    def __call__(self, U: Array, V: Array) -> Array:
        return bell(squared_distances(U, V, self._unit))

    def diagonal(self, X: Array) -> Array:
        return np.ones(len(X))

    def expansion(self, centres: Array, weights: Array, b: Array | float = 0.0) -> Expansion:
        return GaussianExpansion(self, centres, weights, b)


def _in_plane(X: Array) -> Array:
    return X if X.shape[1] == 2 else np.column_stack([X, np.zeros(len(X))])


class GaussianExpansion(ProductExpansion):
    """Goes through the Gauss transform wherever that is quicker."""

    kernel: RBFKernel
    reach = 6.0  #: in σ; beyond it, φ is below rounding error

    @cached_property
    def _transform(self) -> GaussTransform:
        return GaussTransform(_in_plane(self.centres), self.weights, self.kernel.sigma, self.reach)

    @cached_property
    def _extent(self) -> Array:
        """Of the centres, in σ."""
        return np.array([np.ptp(column) for column in _in_plane(self.centres).T]) / self.kernel.sigma

    def _pays(self, points: int, direct_cost: float) -> bool:
        """Costs are counted in evaluations of the kernel."""
        if direct_cost < 40_000 or self.centres.shape[1] > 2:
            return False
        nodes = (self._extent + 2 * self.reach) / SPACING
        if nodes.max() > MAX_NODES_PER_SIDE or nodes.prod() * len(self.b) > MAX_NODES:
            return False
        points += 0 if "_transform" in vars(self) else len(self.centres)
        shared = np.minimum(nodes, (TILE + 2 * self.reach) / SPACING)
        tiles = (self._extent // TILE + 1).prod()
        return 25_000 * (tiles + 1) + points * (10 + len(self.b) * shared.prod() / 150) < direct_cost

    def __call__(self, X: Array) -> Array:
        if self._pays(len(X), len(X) * len(self.centres)):
            return self._transform.at(_in_plane(X)) + self.b
        return super().__call__(X)

    def restricted(self, flat: Flat) -> Function:
        """A centre off the plane acts as one within it, of less weight."""
        to_plane, centres, heights = flat.frame(self.centres)
        fading = self.kernel.factor(heights, 0 * heights, 0)
        planar = GaussianExpansion(self.kernel, centres, self.weights * fading[:, None], self.b)
        if abs(to_plane[1, 0]) < 1e-9 * abs(to_plane[1, 1]) and to_plane[0, 0]:
            return Scaled(planar, Scaling(np.zeros(2), 1 / np.diag(to_plane)))
        return Restricted(planar, Flat(np.zeros(2), to_plane))

    def on_grid(self, xs: Array, ys: Array) -> Array:
        if self._pays(0, len(self.centres) * (len(xs) + len(ys))) and len(self.centres) > 4 * self._extent.max() + 50:
            return self._transform.on_grid(xs, ys) + self.b[:, None, None]
        return super().on_grid(xs, ys)
