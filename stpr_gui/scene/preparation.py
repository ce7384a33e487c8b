"""What stands before the learner: standardising, and then a projection. The data themselves are never rewritten."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..algorithms import Gaussian
from ..algorithms.core.numbers import Array
from ..algorithms.core.scaling import Scaling
from .points import Points

#: Features whose spreads differ by more than this factor are standardised by default.
UNLIKE_SPREADS = 3
MIN_PIXELS = 16


@dataclass(frozen=True)
class Preparation:
    standardise: bool = False
    project: bool = False  #: onto the first two principal components
    scaling: Scaling | None = None  #: standardises in place of the training points' own; only old files have one


@dataclass(frozen=True, eq=False)
class Transform:
    """A preparation, fitted to some training points: x → scaling(x) @ axes. Either part may be missing."""

    scaling: Scaling | None = None
    axes: Array | None = None  #: orthonormal columns

    def __call__(self, X: Array) -> Array:
        scaled = self.scaling(X) if self.scaling else X
        return scaled if self.axes is None else scaled @ self.axes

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


def _principal_axes(centred: Array) -> Array:
    """The first two, each with its largest entry positive. They come from the smaller of the two Gram matrices."""
    n, d = centred.shape
    if n >= d:
        axes = np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
    else:
        axes = np.linalg.qr(centred.T @ np.linalg.eigh(centred @ centred.T)[1][:, :-3:-1])[0]
    return axes * np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])


@lru_cache(maxsize=2)
def fit_transform(preparation: Preparation, points: Points) -> Transform:
    X, scaling = points.X, None
    if preparation.standardise and len(X):
        scaling = preparation.scaling or Scaling.robust(X)
    if not preparation.project:
        return Transform(scaling) if scaling else IDENTITY
    if len(X) < 3:  # too few to tell any directions
        return Transform(scaling, np.eye(X.shape[1], 2))
    centred = Scaling(X.mean(axis=0), scaling.spread if scaling else np.ones(X.shape[1]))
    return Transform(centred, _principal_axes(centred(X)))


def _are_pixels(X: Array) -> bool:
    """Many features that all start from one value, and mostly reach about as far."""
    ranges = np.ptp(X, axis=0)
    return X.shape[1] >= MIN_PIXELS and not np.ptp(X.min(axis=0)) and np.median(ranges) > ranges.max() / 2


def has_unlike_spreads(X: Array) -> bool:
    """Whether the widest feature would decide every distance."""
    spread = Scaling.robust(X).spread
    return bool(spread.max() > UNLIKE_SPREADS * spread.min()) and not _are_pixels(X)
