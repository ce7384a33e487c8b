"""The generalized Anderson's task (Schlesinger and Hlaváč, Ten Lectures, lecture 5).

Each class is a set of Gaussians, with no weights. The rule v = (w, b) misclassifies Gaussian j with
probability Φ(−rⱼ), where rⱼ = yⱼ(w·μⱼ + b)/σⱼ and σⱼ² = wᵀΣⱼw.

    maximise  r = min rⱼ,   and so minimise the worst error Φ(−r).

Geometrically: inflate all the ellipses together until no line fits between the two classes.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..core.data import Gaussian
from ..core.numbers import Array
from ..linear.separability import signed_points


def error_at(r: float) -> float:
    """Φ(−r)"""
    return math.erfc(r / 2**0.5) / 2


@dataclass(frozen=True, eq=False)
class Task:
    means: Array
    covariances: Array
    y: Array  #: ±1

    @classmethod
    def of(cls, gaussians: list[Gaussian]) -> Task:
        means, covariances = np.array([g.mean for g in gaussians]), np.array([g.covariance for g in gaussians])
        return cls(means, covariances, np.array([2.0 * g.label - 1 for g in gaussians]))

    @property
    def Z(self) -> Array:
        return signed_points(self.means, self.y)

    def deviations(self, w: Array) -> Array:
        """Each σⱼ."""
        return np.sqrt(np.maximum(self.covariances @ w @ w, 1e-300))

    def radii(self, v: Array) -> Array:
        """Each rⱼ. Without a line, that is 0: a guess."""
        w = v[:-1]
        return self.y * (self.means @ w + v[-1]) / self.deviations(w) if w.any() else np.zeros(len(self.y))

    def contacts(self, v: Array, r: float) -> Array:
        """The point of each ellipse of radius `r` that lies farthest towards the wrong side."""
        w = v[:-1]
        return self.means - (self.y * r / self.deviations(w))[:, None] * (self.covariances @ w)

    def whitened(self) -> tuple[Task, Array]:
        """The task in coordinates where the data are round and of size 1, and the matrix that takes its v back."""
        centre = self.means.mean(axis=0)
        offsets = self.means - centre
        total = self.covariances.mean(axis=0) + offsets.T @ offsets / len(offsets)
        spread = np.sqrt(np.diag(total))
        variances, axes = np.linalg.eigh(total / np.outer(spread, spread))
        W = (axes / np.sqrt(np.maximum(variances, 1e-15))) @ axes.T / spread
        back = np.block([[W.T, np.zeros((len(W), 1))], [-W @ centre, 1]])
        return Task(offsets @ W.T, W @ self.covariances @ W.T, self.y), back
