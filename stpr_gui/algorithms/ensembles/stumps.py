"""Stumps, which are thresholds on one coordinate: the best for weighted points, and a committee of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.data import CannotFit
from ..core.functions import Function, single_if_two
from ..core.numbers import Array

#: Weighted errors this close are equal.
ROUNDING = 1e-12


class Stump(NamedTuple):
    axis: int
    threshold: float
    below: int  #: the class that it votes for at or below the threshold
    above: int
    vote: float = 0.0

    def classify(self, X: Array) -> Array:
        return np.where(X[:, self.axis] > self.threshold, self.above, self.below)


class StumpSearch:
    """Sorts the points along each coordinate once. Running totals then judge every threshold."""

    def __init__(self, X: Array, y: Array, classes: int) -> None:
        self.orders = np.argsort(X.T, axis=1, kind="stable")
        self.values = np.take_along_axis(X.T, self.orders, axis=1)
        self.is_tie = self.values[:, 1:] == self.values[:, :-1]
        if self.is_tie.all():
            raise CannotFit("All the points coincide, so no threshold can part them.")
        self.is_class = y[self.orders] == np.arange(classes)[:, None, None]  # class × axis × rank

    def best(self, weights: Array) -> Stump:
        """The first of those with the least weighted error."""
        totals = np.cumsum(self.is_class * weights[self.orders], axis=2)
        below = totals[:, :, :-1]
        above = totals[:, :, -1:] - below
        right = np.where(self.is_tie, -1, below.max(axis=0) + above.max(axis=0))
        axis, i = divmod(int((right >= right.max() - ROUNDING).argmax()), right.shape[1])
        low, high = self.values[axis, i : i + 2]
        threshold = min((low + high) / 2, np.nextafter(high, -np.inf))
        return Stump(axis, float(threshold), int(below[:, axis, i].argmax()), int(above[:, axis, i].argmax()))


class Committee(Function):
    """Each class's votes. They are a sum of staircases, one along each coordinate."""

    def __init__(self, stumps: Sequence[Stump], classes: int) -> None:
        self.stumps, self.classes = stumps, classes

    def _staircase(self, axis: int, values: Array) -> Array:
        own = sorted((stump for stump in self.stumps if stump.axis == axis), key=lambda stump: stump.threshold)
        rises = np.zeros((self.classes, len(own) + 1))
        for i, stump in enumerate(own, 1):
            rises[stump.below, 0] += stump.vote
            rises[stump.below, i] -= stump.vote
            rises[stump.above, i] += stump.vote
        heights = np.cumsum(single_if_two(rises), axis=1)
        return heights[:, np.searchsorted([stump.threshold for stump in own], values)]

    def __call__(self, X: Array) -> Array:
        axes = {0, *(stump.axis for stump in self.stumps)}
        return sum(self._staircase(axis, X[:, axis]) for axis in axes).T  # type: ignore[union-attr]

    def on_grid(self, xs: Array, ys: Array) -> Array:
        return self._staircase(0, xs)[:, None, :] + self._staircase(1, ys)[:, :, None]

    def jumps(self, axis: int) -> list[float]:
        return [stump.threshold for stump in self.stumps if stump.axis == axis]
