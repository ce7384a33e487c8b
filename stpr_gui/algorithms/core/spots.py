"""Points that coincide, as ratings and rounded measurements do."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .numbers import Array


def may_coincide(X: Array) -> bool:
    """A quick test, since most data have no repeats: equal points have equal sums."""
    sums = np.sort(sum(column * (axis + 2) ** 0.5 for axis, column in enumerate(X.T)))
    return bool((sums[1:] == sums[:-1]).any())


class Spots(NamedTuple):
    places: Array  #: the distinct points
    counts: Array  #: classes × spots
    of_point: Array  #: each point's spot

    @classmethod
    def of(cls, X: Array, y: Array, classes: int) -> Spots:
        places, of_point = X, np.arange(len(X))
        if may_coincide(X):
            order = np.lexsort(X.T)
            is_new = np.append(True, np.diff(X[order], axis=0).any(axis=1))
            places, of_point[order] = X[order[is_new]], np.cumsum(is_new) - 1
        counts = np.bincount(y * len(places) + of_point, minlength=classes * len(places))
        return cls(places, counts.reshape(classes, -1).astype(np.int32), of_point)
