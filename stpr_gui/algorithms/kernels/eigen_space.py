"""Kernel PCA (Schölkopf, Smola and Müller, 1998): explicit features for any kernel.

With (λₐ, eₐ) the largest eigenpairs of the centred Gram matrix, the training points' coordinates are √λₐ eₐ.
Any other point is projected through its kernel values, centred by the training means.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..core.data import CannotFit
from ..core.distances import FEW_FEATURES, MANY_FEATURES
from ..core.functions import Function
from ..core.numbers import Array
from .kernel import Kernel
from .low_rank import pivoted_cholesky
from .spaces import NEGLIGIBLE, FeatureSpace

#: The whole Gram matrix then takes 200 MB.
MAX_FULL_MATRIX_POINTS = 5_000
#: For more points, only so many of its eigenvectors can be found in a few seconds.
MAX_SPECTRUM_POINTS, MAX_LEADING = 2_000, 200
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
    size = len(K) * max(K.max(), -K.min())
    eigenvalues, eigenvectors = _spectrum(centre(K), count)
    kept = _significant(eigenvalues, size)
    return eigenvalues[kept], eigenvectors[:, kept] * np.sqrt(eigenvalues[kept])


def centre(K: Array) -> Array:
    """Makes K, in place, the Gram matrix of the features less their mean."""
    means = K.mean(axis=0)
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
        scale, most = float(kernel.diagonal(X).max()), int(min(8 * len(X) ** 0.5, 3e7 / len(X), 800))
        attempts = (max(negligible, 1e-9), min(most, 200 + 5 * count)), (negligible, most)
        promising, acceptable = kernel.definite, 30 * negligible * scale
        if X.shape[1] > MANY_FEATURES and len(X) <= MAX_FULL_MATRIX_POINTS and count <= MAX_LEADING:
            promising = False
        elif promising and count > most and len(X) > 8 * most:  # a sample soon shows if the rank is too high
            sample = X[:: len(X) // (4 * most)]
            promising = pivoted_cholesky(kernel, sample, negligible * scale, most).error <= acceptable
        elif promising and X.shape[1] > FEW_FEATURES and len(X) > 8 * most:
            promising = pivoted_cholesky(kernel, X[:: len(X) // (4 * most)], 0, most).error < HOPELESS * scale
        for tolerance, rank in attempts if promising else ():
            G, pivots, error = pivoted_cholesky(kernel, X, tolerance * scale, rank)
            means = G.mean(axis=0)
            centred = G - means
            eigenvalues, rotation = np.linalg.eigh(centred.T @ centred)
            kept = _significant(eigenvalues, len(X) * scale)[:count]
            # n × error bounds the eigenvalues' error, and overstates it about as many times as there are pivots.
            slack = 1e-2 if len(pivots) == rank and len(X) > 500 else 1e-6
            if error <= acceptable or (len(kept) == count and error * len(X) < slack * eigenvalues[kept[-1]]):
                axes = rotation[:, kept]
                if len(X) > MAX_SPECTRUM_POINTS:
                    on_pivots = np.linalg.solve(G[pivots].T, axes)
                    return cls(kernel, eigenvalues[kept], centred @ axes, X[pivots], on_pivots, means @ axes)
                return cls._over_all_points(kernel, X, eigenvalues[kept], centred @ axes, G @ means)
            if len(pivots) == most:
                break
        return cls.of(kernel, X, count if kernel.definite or len(X) > MAX_SPECTRUM_POINTS else None)

    @classmethod
    def of(cls, kernel: Kernel, X: Array, count: int | None = None) -> EigenSpace:
        """All of them, or at least the first `count`, from the whole matrix."""
        limit = MAX_FULL_MATRIX_POINTS if count and count <= MAX_LEADING else MAX_SPECTRUM_POINTS
        if len(X) > limit:
            raise NeedsWholeMatrix(limit, len(X))
        K = kernel.gram_matrix(X)
        means = K.mean(axis=0)
        return cls._over_all_points(kernel, X, *kernel_pca(K, count), means)

    def function(self, w: Array, b: Array) -> Function:
        return self.kernel.expansion(self.centres, self.weights @ w.T, b - w @ self.offsets)


def _significant(eigenvalues: Array, size_of_K: float) -> Array:
    """The indices of the ascending `eigenvalues` that stand above rounding error, largest first."""
    return np.flatnonzero(eigenvalues > max(NEGLIGIBLE * np.abs(eigenvalues).max(initial=0), 1e-14 * size_of_K))[::-1]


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
