"""The Gram matrix of some training points. Its rows are worked out as needed, unless that would cost more."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ...core.numbers import Array
from ...kernels.kernel import Kernel

#: From so many features on, the points are all about equally far apart.
WIDE = 24
#: From so many on, the whole matrix is kept for all pairs of classes, if it takes no more than 200 MB.
TABLE_FEATURES, MAX_TABLE_POINTS = 100, 5_000


class Gram:
    def __init__(self, kernel: Kernel, X: Array, members: Array | None = None, table: Array | None = None) -> None:
        self.kernel, self._X, self._table = kernel, X, table
        self._members = np.arange(len(X)) if members is None else members
        self.is_wide = X.shape[1] >= WIDE

    @classmethod
    def of(cls, kernel: Kernel, X: Array) -> Gram:
        is_kept = X.shape[1] >= TABLE_FEATURES and len(X) <= MAX_TABLE_POINTS
        return cls(kernel, X, table=kernel.gram_matrix(X) if is_kept else None)

    def among(self, which: Array) -> Gram:
        return Gram(self.kernel, self._X, self._members[which], self._table)

    @cached_property
    def X(self) -> Array:
        return self._X.take(self._members, axis=0)

    @cached_property
    def diagonal(self) -> Array:
        return self.kernel.diagonal(self.X) if self._table is None else self._table.diagonal()[self._members]

    def rows(self, which: Array) -> Array:
        if self._table is None:
            return self.kernel(self.X[which], self.X)
        return self._table.take(self._members[which], axis=0).take(self._members, axis=1)

    def times(self, weights: Array) -> Array:
        used = np.flatnonzero(weights)
        if self._table is None:
            return self.kernel.expansion(self.X[used], weights[used, None])(self.X)[:, 0]
        return (weights[used] @ self._table.take(self._members[used], axis=0))[self._members]
