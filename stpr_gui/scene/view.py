"""The part of the plane on show."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..algorithms.core.numbers import Array

#: Columns whose ranges differ by more than this factor get axes of their own scale.
UNLIKE_RANGES = 6


def _narrowest_at(centre: Array) -> Array:
    return np.maximum(1e-11 * np.abs(centre), 1e-60)


@dataclass(frozen=True)
class View:
    """This rectangle is always visible. With `equal` scales, one side grows to fill the plot."""

    left: float = -1.5
    right: float = 1.5
    bottom: float = -1.0
    top: float = 1.0
    equal: bool = True
    ratio: float = 1.0  #: with `equal` scales: so many vertical units count as one horizontal unit

    @classmethod
    def around(cls, xy: Array, equal: bool | None = None, ratio: float = 1.0) -> View:
        if not len(xy):
            return cls(equal=equal is not False)
        low, high = np.array([(column.min(), column.max()) for column in xy.T]).T  # ten times as quick as by axis
        sizes = (high - low) / [1, ratio]
        if equal is None:
            equal = bool(sizes.max() <= UNLIKE_RANGES * sizes.min() or not sizes.all())
        sizes = np.where(sizes > 0, sizes, sizes.max() or max(np.abs(high).max(), 2.0))
        return cls(equal=equal, ratio=ratio)._centred((low + high) / 2, 1.16 * sizes * [1, ratio])

    @property
    def centre(self) -> Array:
        return np.array([self.left + self.right, self.bottom + self.top]) / 2

    @property
    def size(self) -> Array:
        return np.array([self.right - self.left, self.top - self.bottom])

    @property
    def narrowest(self) -> Array:
        """Below this size, floating point could not tell neighbouring pixels apart."""
        return _narrowest_at(self.centre)

    def _centred(self, centre: Array, size: Array) -> View:
        half = np.maximum(size, _narrowest_at(centre)) / 2
        (left, bottom), (right, top) = (centre - half).tolist(), (centre + half).tolist()
        return replace(self, left=left, right=right, bottom=bottom, top=top)

    def filling(self, width: float, height: float) -> View:
        """What a plot of this shape shows."""
        shape = np.array([width, height * self.ratio])
        return self._centred(self.centre, shape * (self.size / shape).max()) if self.equal else self

    def contains(self, xy: Array) -> Array:
        return (np.abs(xy - self.centre) < self.size / 2).all(axis=1)

    def taking_in(self, xy: Array, within: View) -> View:
        """Grown to show, with a margin, those of the points that a larger view shows."""
        seen, margin = xy[within.contains(xy)], 0.04 * self.size
        corners = np.vstack([seen - margin, seen + margin, self.centre - self.size / 2, self.centre + self.size / 2])
        low, high = corners.min(axis=0), corners.max(axis=0)
        return self._centred((low + high) / 2, high - low)

    def zoomed(self, factor: float, about: Array) -> View:
        size = self.size / factor
        if (size < self.narrowest).any() if factor > 1 else size.max() > 1e25:
            return self
        return self._centred(about + (self.centre - about) / factor, size)

    def moved(self, offset: Array) -> View:
        return self._centred(self.centre + offset, self.size)
