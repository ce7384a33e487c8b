"""What all kernels share."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from ..core.functions import Function
from ..core.numbers import Array
from ..core.parameters import Configurable
from ..core.progress import checkpoint, chunks

CACHED_NUMBERS = 5_000_000  # 40 MB


class Kernel(Configurable):
    """k(u, v), a dot product in some feature space. Only `__call__` must be written."""

    #: Whether every Gram matrix is positive semi-definite.
    definite = True

    def __call__(self, U: Array, V: Array) -> Array:
        """The matrix of k(u, v), for the rows u of `U` and v of `V`."""
        raise NotImplementedError

    def fitted(self, X: Array) -> Kernel:
        """The kernel to use with the training set `X`; some scale their inputs to it."""
        return self

    def diagonal(self, X: Array) -> Array:
        """k(x, x) for every row."""
        return np.concatenate([np.diag(self(X[i : i + 64], X[i : i + 64])) for i in range(0, len(X), 64)])

    def gram_matrix(self, X: Array, precision: type = float) -> Array:
        """k(u, v) for all pairs of rows, a block at a time, so that nothing else of its size is held."""
        K: Array = np.empty((len(X), len(X)), precision)
        blocks = list(chunks(len(X), len(X), least=512))
        for rows, columns in combinations_with_replacement(blocks, 2):
            checkpoint()
            K[rows, columns] = block = self(X[rows], X[columns])
            K[columns, rows] = block.T
        return K

    def sums(self, X: Array, centres: Array, weights: Array) -> Array:
        """Σⱼ weights[j] k(x, centres[j]) for every row x, without holding the whole matrix."""
        result = np.zeros((len(X), weights.shape[1]))
        for rows in chunks(len(X) if len(centres) else 0, len(centres), least=max(16, 4 * min(X.shape[1], 250))):
            result[rows] = self(X[rows], centres) @ weights
        return result

    def expansion(self, centres: Array, weights: Array, b: Array | float = 0.0) -> Expansion:
        """A weighted sum of kernels, of the kind that is quickest to evaluate."""
        return Expansion(self, centres, weights, b)


def gram_columns(kernel: Kernel, X: Array) -> Callable[[int], Array]:
    """i → k(xᵢ, x) for every row x of `X`. The latest are remembered."""

    @lru_cache(maxsize=CACHED_NUMBERS // len(X))
    def column(i: int) -> Array:
        return kernel(X[i : i + 1], X)[0]

    return column


class ProductKernel(Kernel):
    """A product over coordinates: k(u, v) = Πₗ factor(uₗ, vₗ)."""

    def factor(self, s: Array, t: Array, axis: int) -> Array:
        """One coordinate's factor, element by element."""
        raise NotImplementedError

    def __call__(self, U: Array, V: Array) -> Array:
        K = self.factor(U[:, 0, None], V[:, 0], 0)
        for axis in range(1, U.shape[1]):
            K *= self.factor(U[:, axis, None], V[:, axis], axis)
        return K

    def diagonal(self, X: Array) -> Array:
        return np.prod([self.factor(column, column, axis) for axis, column in enumerate(X.T)], axis=0)

    def expansion(self, centres: Array, weights: Array, b: Array | float = 0.0) -> Expansion:
        return ProductExpansion(self, centres, weights, b)


class Expansion(Function):
    """f(x) = Σⱼ weights[j] k(x, centres[j]) + b, with one column of `weights` per output."""

    def __init__(self, kernel: Kernel, centres: Array, weights: Array, b: Array | float = 0.0) -> None:
        self.kernel, self.centres, self.weights, self.b = kernel, centres, weights, b + np.zeros(weights.shape[1])

    def __call__(self, X: Array) -> Array:
        return self.kernel.sums(X, self.centres, self.weights) + self.b

    def terms(self) -> dict[str, Array]:
        return {"kernel_weights": self.weights.T, "b": self.b}

    def description(self) -> dict[str, Any]:
        return {"kernel_centres": self.centres} | super().description()


class ProductExpansion(Expansion):
    kernel: ProductKernel

    def on_grid(self, xs: Array, ys: Array) -> Array:
        """The kernel splits into a row's factor and a column's, so the whole grid is one matrix product."""
        values = np.zeros((len(self.b), len(ys), len(xs)))
        for part in chunks(len(self.centres), len(xs)):
            across, up = (self.kernel.factor(self.centres[part, i, None], axis, i) for i, axis in enumerate((xs, ys)))
            for plane, own in zip(values, self.weights[part].T, strict=True):
                used = slice(None) if own.all() else own != 0
                plane += (up[used] * own[used, None]).T @ across[used]
        return values + self.b[:, None, None]
