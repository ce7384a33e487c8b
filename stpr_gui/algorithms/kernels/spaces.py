"""A kernel's feature space, as seen from one training set.

A method works on coordinates in this space, and `function` turns its linear rule back into a function of x.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..core.data import CannotFit
from ..core.functions import Function, Linear, Polynomial, monomial_count, monomials
from ..core.numbers import Array
from ..core.numbers import count as counted
from ..core.scaling import Scaling
from .kernel import Kernel
from .low_rank import pivoted_cholesky
from .polynomial import PowerKernel

MAX_MONOMIALS = 500
MAX_FULL_MATRIX_POINTS = 2_000
#: Eigenvalues below this share of the largest are rounding error.
NEGLIGIBLE = 1e-10


def indefinite_note(components: int) -> str:
    return f"This kernel can be indefinite; the fit is on {counted(components, 'positive component')} of it."


class FeatureSpace:
    features: Array  #: the training points' coordinates
    note = ""  #: what the user should know about the space

    def function(self, w: Array, b: Array) -> Function:
        """x → w·φ(x) + b, with one row of `w` per output."""
        raise NotImplementedError

    def transform(self, X: Array) -> Array:
        """The coordinates of any points."""
        size = self.features.shape[1]
        return self.function(np.eye(size), np.zeros(size))(X)


class MonomialSpace(FeatureSpace):
    """The exact features of a polynomial kernel, centred on their mean."""

    def __init__(self, kernel: PowerKernel, X: Array) -> None:
        self.degree, self.dimension = kernel.shape[0], X.shape[1]
        self.weights = np.ones(self.dimension) if self.degree == 1 else kernel.monomial_weights(self.dimension)[1:]
        features = X if self.degree == 1 else monomials(X, self.degree)[:, 1:] * self.weights
        self.mean = features.mean(axis=0)
        self.features = features - self.mean

    @classmethod
    def of(cls, kernel: Kernel, X: Array) -> MonomialSpace | None:
        """None if the kernel is of another kind, or has too many features in this dimension."""
        if isinstance(kernel, PowerKernel) and monomial_count(X.shape[1], kernel.shape[0]) <= MAX_MONOMIALS:
            return cls(kernel, X)
        return None

    def function(self, w: Array, b: Array) -> Function:
        b = b - w @ self.mean
        if self.degree == 1:
            return Linear(w, b)
        return Polynomial(np.column_stack([b, w * self.weights]), self.degree, Scaling.none(self.dimension))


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
        if promising and count > most and len(X) > 8 * most:  # a sample soon shows if the rank is too high
            sample = X[:: len(X) // (4 * most)]
            promising = pivoted_cholesky(kernel, sample, negligible * scale, most).error <= acceptable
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
                if len(X) > MAX_FULL_MATRIX_POINTS:
                    on_pivots = np.linalg.solve(G[pivots].T, axes)
                    return cls(kernel, eigenvalues[kept], centred @ axes, X[pivots], on_pivots, means @ axes)
                return cls._over_all_points(kernel, X, eigenvalues[kept], centred @ axes, G @ means)
            if len(pivots) == most:
                break
        return cls.of(kernel, X, count if kernel.definite else None)

    @classmethod
    def of(cls, kernel: Kernel, X: Array, count: int | None = None) -> EigenSpace:
        """All of them, or at least the first `count`, from the whole matrix."""
        if len(X) > MAX_FULL_MATRIX_POINTS:
            raise CannotFit(
                f"With these settings the kernel needs its whole matrix, which limits it to "
                f"{MAX_FULL_MATRIX_POINTS:,} points; there are {len(X):,}."
            )
        K = kernel(X, X)
        means = K.mean(axis=0)
        eigenvalues, eigenvectors = _spectrum(K - means - means[:, None] + means.mean(), count)
        kept = _significant(eigenvalues, len(X) * np.abs(K).max())
        return cls._over_all_points(
            kernel, X, eigenvalues[kept], eigenvectors[:, kept] * eigenvalues[kept] ** 0.5, means
        )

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
