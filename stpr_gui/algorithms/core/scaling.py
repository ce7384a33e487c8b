"""Standardising, and telling wild values from the rest."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .distances import as_columns
from .numbers import Array

#: An outlier lies so many interquartile ranges beyond the quartiles: for a Gaussian, 9 standard deviations out.
OUTLIER_REACH = 6
#: Fewer values than this do not show what is usual.
MIN_SAMPLE = 10
#: Outliers are left out of a standard deviation that they would multiply by more than this. A long tail does less.
MAX_INFLATION = 3


def is_outlier(X: Array) -> Array:
    """For each value: whether it is wildly off the others of its column, as by a slip in typing."""
    sample = np.sort(X[:: len(X) // 500 + 1], axis=0)
    if len(sample) < MIN_SAMPLE:
        return np.zeros(X.shape, dtype=bool)
    quarter = len(sample) // 4
    low, high = sample[quarter], sample[-1 - quarter]
    reach = np.where(high > low, OUTLIER_REACH * (high - low), np.inf)
    return (low - reach > X) | (high + reach < X)


@dataclass(frozen=True, eq=False)
class Scaling:
    """x → (x − centre) / spread, coordinate by coordinate."""

    centre: Array
    spread: Array

    @classmethod
    def of(cls, X: Array) -> Scaling:
        """Standardises `X`. A constant coordinate borrows the spread of the widest one."""
        columns = as_columns(X)
        centre = columns.mean(axis=1)
        deviations = columns - centre[:, None]
        spread = np.sqrt(np.einsum("dn,dn->d", deviations, deviations) / len(X))
        varies = spread > np.maximum(1e-14 * np.abs(centre), 1e-100)
        return cls(centre, np.where(varies, spread, spread[varies].max() if varies.any() else 1.0))

    @classmethod
    def robust(cls, X: Array) -> Scaling:
        """The same, except in a column that a few wild values would squash."""
        scaling, is_wild = cls.of(X), is_outlier(X)
        for j in np.flatnonzero(is_wild.any(axis=0)):
            rest = X[~is_wild[:, j], j]
            if scaling.spread[j] > MAX_INFLATION * rest.std() > 1e-100:
                scaling.centre[j], scaling.spread[j] = rest.mean(), rest.std()
        return scaling

    @classmethod
    def none(cls, dimension: int) -> Scaling:
        return cls(np.zeros(dimension), np.ones(dimension))

    def __call__(self, X: Array) -> Array:
        return (X - self.centre) / self.spread

    def inverse(self, Z: Array) -> Array:
        return self.centre + self.spread * Z

    def then(self, other: Scaling) -> Scaling:
        return Scaling(self.inverse(other.centre), self.spread * other.spread)

    @property
    def middling_spread(self) -> float:
        """The lower median."""
        return float(np.sort(self.spread)[(len(self.spread) - 1) // 2])

    @property
    def log_volume(self) -> float:
        """What a log density of the scaled points exceeds that of the points themselves by."""
        return float(np.log(self.spread).sum())
