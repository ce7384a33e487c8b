"""Kernel PCA (Schölkopf, Smola and Müller, 1998): explicit features for any kernel.

With (λₐ, eₐ) the largest eigenpairs of the centred Gram matrix, the training points' coordinates are √λₐ eₐ.
Any other point is projected through its kernel values, centred by the training means.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from ..core.data import CannotFit
from ..core.distances import FEW_FEATURES, MANY_FEATURES
from ..core.functions import Function
from ..core.numbers import Array
from .kernel import Kernel
from .low_rank import Factor, pivoted_cholesky
from .spaces import NEGLIGIBLE, FeatureSpace

#: The whole Gram matrix then takes 200 MB.
MAX_FULL_MATRIX_POINTS = 5_000
#: For a few components, single precision serves, and allows so many. That takes 400 MB.
MAX_SINGLE_POINTS = 10_000
#: For more points, only so many of its eigenvectors can be found in a few seconds.
MAX_SPECTRUM_POINTS, MAX_LEADING = 2_000, 200
#: A factor's rank is at most `RANK` × √n, and `MAX_RANK`; and it holds at most `MAX_NUMBERS`, which is 240 MB.
RANK, MAX_RANK, MAX_NUMBERS = 8, 800, 3e7
#: A factor with this error on a sample of the points is of no use for all of them.
HOPELESS = 0.01


class NeedsWholeMatrix(CannotFit):
    """No factor of low rank stands in for the Gram matrix, and that is too large."""

    def __init__(self, limit: int, points: int) -> None:
        super().__init__(
            f"With these settings the kernel needs its whole matrix, which limits it to {limit:,} points; "
            f"there are {points:,}."
        )


def kernel_pca(K: Array, count: int | None) -> tuple[Array, Array]:
    """The positive λₐ, largest first, and the points' coordinates; at least the first `count`, or else all."""
    size = len(K) * float(max(K.max(), -K.min()))
    eigenvalues, eigenvectors = _spectrum(centre(K), count)
    kept = _significant(eigenvalues, size, K.dtype)
    eigenvalues = eigenvalues[kept].astype(float)
    return eigenvalues, eigenvectors[:, kept] * np.sqrt(eigenvalues)


def centre(K: Array) -> Array:
    """Makes K, in place, the Gram matrix of the features less their mean."""
    means = K.mean(axis=0, dtype=float).astype(K.dtype)
    K -= means
    K -= means[:, None] - means.mean()
    return K


@dataclass(eq=False)
class EigenSpace(FeatureSpace):
    """The eigenvectors of the centred Gram matrix that have positive eigenvalues, largest first."""

    kernel: Kernel
    eigenvalues: Array
    features: Array
    centres: Array  #: a point's coordinates are k(x, centres) @ weights − offsets
    weights: Array
    offsets: Array

    @classmethod
    def _over_all_points(
        cls, kernel: Kernel, X: Array, eigenvalues: Array, features: Array, means: Array
    ) -> EigenSpace:
        """`means` are those of K's columns."""
        weights = (features - features.mean(axis=0)) / eigenvalues
        return cls(kernel, eigenvalues, features, X, weights, means @ weights)

    @classmethod
    def leading(cls, kernel: Kernel, X: Array, count: int, negligible: float = 1e-13) -> EigenSpace:
        """The first `count`, if so many exist; from a low-rank factor of K where that is accurate.

        An error of K near `negligible` times its size is accepted, however small the eigenvalues.
        """
        scale = float(kernel.diagonal(X).max())
        most = int(min(RANK * len(X) ** 0.5, MAX_NUMBERS / len(X), MAX_RANK))
        acceptable = 30 * negligible * scale
        rough, fine = (max(negligible, 1e-9), min(most, 200 + 5 * count)), (negligible, most)
        for tolerance, rank in (rough, fine) if _may_have_low_rank(kernel, X, count, most, negligible) else ():
            factor = pivoted_cholesky(kernel, X, tolerance * scale, rank)
            centred = factor.G - factor.G.mean(axis=0)
            eigenvalues, rotation = np.linalg.eigh(centred.T @ centred)
            kept = _significant(eigenvalues, len(X) * scale)[:count]
            # n × error bounds the eigenvalues' error, and overstates it about as many times as there are pivots.
            slack = 1e-2 if len(factor.pivots) == rank and len(X) > 500 else 1e-6
            has_all = len(kept) == count and factor.error * len(X) < slack * eigenvalues[kept[-1]]
            if has_all or factor.error <= acceptable:
                return cls._from_factor(kernel, X, factor, eigenvalues[kept], rotation[:, kept])
            if len(factor.pivots) == most:
                break
        return cls.of(kernel, X, count if kernel.definite or len(X) > MAX_SPECTRUM_POINTS else None)

    @classmethod
    def _from_factor(cls, kernel: Kernel, X: Array, factor: Factor, eigenvalues: Array, axes: Array) -> EigenSpace:
        """Of many points, only the pivots serve as centres."""
        G, pivots, _ = factor
        means = G.mean(axis=0)
        features = (G - means) @ axes
        if len(X) <= MAX_SPECTRUM_POINTS:
            return cls._over_all_points(kernel, X, eigenvalues, features, G @ means)
        return cls(kernel, eigenvalues, features, X[pivots], np.linalg.solve(G[pivots].T, axes), means @ axes)

    @classmethod
    def of(cls, kernel: Kernel, X: Array, count: int | None = None) -> EigenSpace:
        """All of them, or at least the first `count`, from the whole matrix."""
        limit = MAX_SINGLE_POINTS if count and count <= MAX_LEADING else MAX_SPECTRUM_POINTS
        if len(X) > limit:
            raise NeedsWholeMatrix(limit, len(X))
        K = kernel.gram_matrix(X, np.float64 if len(X) <= MAX_FULL_MATRIX_POINTS else np.float32)
        means = K.mean(axis=0, dtype=float)
        return cls._over_all_points(kernel, X, *kernel_pca(K, count), means)

    def function(self, w: Array, b: Array) -> Function:
        return self.kernel.expansion(self.centres, self.weights @ w.T, b - w @ self.offsets)


def _may_have_low_rank(kernel: Kernel, X: Array, count: int, rank: int, negligible: float) -> bool:
    """Whether a factor is worth trying. Of many points, a sample soon tells."""
    n, d = X.shape
    if not kernel.definite or (d > MANY_FEATURES and n <= MAX_FULL_MATRIX_POINTS and count <= MAX_LEADING):
        return False
    if n <= 8 * rank or (count <= rank and d <= FEW_FEATURES):
        return True
    scale = float(kernel.diagonal(X).max())
    error = pivoted_cholesky(kernel, X[:: n // (4 * rank)], negligible * scale, rank).error
    return error <= (30 * negligible if count > rank else HOPELESS) * scale


def _significant(eigenvalues: Array, size_of_K: float, precision: DTypeLike = float) -> Array:
    """The indices of the ascending `eigenvalues` that stand above rounding error, largest first."""
    rounding = 45 * float(np.finfo(precision).eps) * size_of_K
    return np.flatnonzero(eigenvalues > max(NEGLIGIBLE * np.abs(eigenvalues).max(initial=0), rounding))[::-1]


def _spectrum(K: Array, count: int | None) -> tuple[Array, Array]:
    """The eigenpairs of a symmetric matrix, ascending. If its rank is low, only those in its range."""
    if count and len(K) > 500 + 10 * count:  # for a few of many, Lanczos's method is quicker
        from scipy.sparse.linalg import ArpackError, eigsh

        with suppress(ArpackError):
            return eigsh(K, count, which="LA", v0=np.random.default_rng(0).standard_normal(len(K)), maxiter=60)
    rank = 48
    while 3 * rank < len(K):
        basis = np.linalg.qr(K @ np.random.default_rng(0).standard_normal((len(K), rank)))[0]
        eigenvalues, rotation = np.linalg.eigh(basis.T @ K @ basis)
        sizes = np.sort(np.abs(eigenvalues))
        if sizes[8] <= 0.01 * NEGLIGIBLE * sizes[-1]:  # the basis had room to spare
            return eigenvalues, basis @ rotation
        rank *= 2
    return np.linalg.eigh(K)
