"""What stands before the learner: choosing features, standardising, and projecting. The data are never rewritten."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ..algorithms import Gaussian
from ..algorithms.core.numbers import Array
from ..algorithms.core.scaling import Scaling
from ..algorithms.mappings.pca import pca
from .points import Points

#: Features whose spreads differ by more than this factor are standardised by default.
UNLIKE_SPREADS = 3
MIN_PIXELS = 16


@dataclass(frozen=True)
class Preparation:
    standardise: bool = False
    project: bool = False  #: onto the first two principal components
    scaling: Scaling | None = None  #: standardises in place of the training points' own; only old files have one
    off: frozenset[int] = frozenset()  #: the features that the learner does not see

    def used(self, features: int) -> list[int]:
        return [j for j in range(features) if j not in self.off]


@dataclass(frozen=True, eq=False)
class Transform:
    """A preparation, fitted to some training points: x → scaling(x[columns]) @ axes. Any part may be missing."""

    scaling: Scaling | None = None
    axes: Array | None = None  #: orthonormal columns
    columns: list[int] | None = None
    mean: Array | None = None  #: of all the features, if some are left out

    def __call__(self, X: Array) -> Array:
        chosen = X if self.columns is None else X[..., self.columns]
        scaled = self.scaling(chosen) if self.scaling else chosen
        return scaled if self.axes is None else scaled @ self.axes

    def inverse(self, Z: Array) -> Array:
        """Points with all the data's features. What the learner does not see is at its mean."""
        scaled = Z if self.axes is None else Z @ self.axes.T
        return self._widened(self.scaling.inverse(scaled) if self.scaling else scaled, self.mean)

    def directions(self, Z: Array) -> Array:
        """The same for directions, which stay in the learner's units."""
        return self._widened(Z if self.axes is None else Z @ self.axes.T, None if self.mean is None else 0 * self.mean)

    def _widened(self, chosen: Array, others: Array | None) -> Array:
        if others is None:
            return chosen
        X = np.tile(others, (*chosen.shape[:-1], 1))
        X[..., self.columns] = chosen
        return X

    def of_gaussian(self, gaussian: Gaussian) -> Gaussian:
        if self is IDENTITY:
            return gaussian
        mean = self(gaussian.mean)
        arms = self(gaussian.mean + np.linalg.cholesky(gaussian.covariance).T) - mean
        return Gaussian(mean, arms.T @ arms, gaussian.label)

    @property
    def units(self) -> Scaling | None:
        """The way back to the data's units. Principal components are features of their own, and have none."""
        return self.scaling if self.axes is None else None


IDENTITY = Transform()


@lru_cache(maxsize=4)
def fit_transform(preparation: Preparation, points: Points) -> Transform:
    X, scaling, choice = points.X, None, IDENTITY
    used = preparation.used(X.shape[1])
    if preparation.off:
        X, choice = X[:, used], Transform(columns=used, mean=points.mean)
    if preparation.standardise and len(X):
        given = preparation.scaling
        scaling = Scaling(given.centre[used], given.spread[used]) if given else Scaling.robust(X)
    if not preparation.project:
        return replace(choice, scaling=scaling) if scaling else choice
    if len(X) < 3:  # too few to tell any directions
        return replace(choice, scaling=scaling, axes=np.eye(X.shape[1], 2))
    centred = Scaling(X.mean(axis=0), scaling.spread if scaling else np.ones(X.shape[1]))
    return replace(choice, scaling=centred, axes=pca(centred(X))[1][:2].T)


def _are_pixels(X: Array) -> bool:
    """Many features that all start from one value, and mostly reach about as far."""
    ranges = np.ptp(X, axis=0)
    return X.shape[1] >= MIN_PIXELS and not np.ptp(X.min(axis=0)) and np.median(ranges) > ranges.max() / 2


def square_shape(X: Array) -> tuple[int, int] | None:
    """The rows and columns, if the features look like the pixels of square images, of 6 × 6 or more."""
    side = math.isqrt(X.shape[1])
    return (side, side) if side**2 == X.shape[1] and side >= 6 and _are_pixels(X) else None


def has_unlike_spreads(X: Array) -> bool:
    """Whether the widest feature would decide every distance."""
    spread = Scaling.robust(X).spread
    return bool(spread.max() > UNLIKE_SPREADS * spread.min()) and not _are_pixels(X)
