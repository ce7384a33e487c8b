"""Bayesian estimation of a Gaussian, with a normal-inverse-Wishart prior (DeGroot, 1970).

The prior counts as ν points at μ₀. After n real points, the posterior has the same form, and

    the MAP mean is  (νμ₀ + Σxᵢ)/(ν + n).

MAP takes the posterior's most probable Gaussian. Averaging over all of them gives Student's t instead.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.functions import Function, single_if_two
from ..core.numbers import Array
from .mixture import Mixture


class Belief(NamedTuple):
    """Σ is inverse-Wishart with `scatter` Ψ and ν + d + 1 degrees of freedom. Given Σ, μ is N(`mean`, Σ/ν)."""

    strength: float  #: ν
    mean: Array
    scatter: Array

    def after(self, X: Array) -> Belief:
        """The posterior, given these points too."""
        strength = self.strength + len(X)
        deviations = X - self.mean
        total = deviations.sum(axis=0)
        scatter = self.scatter + deviations.T @ deviations - np.outer(total, total / strength)
        return Belief(strength, self.mean + total / strength, scatter)

    @classmethod
    def around(cls, mean: Array, covariance: Array, strength: float) -> Belief:
        """The prior whose most probable Gaussian is this one."""
        return cls(strength, mean, (strength + 2 * len(mean) + 3) * covariance)

    @property
    def covariance(self) -> Array:
        """The MAP estimate of Σ."""
        return self.scatter / (self.strength + 2 * len(self.mean) + 3)

    @property
    def freedom(self) -> float:
        """The degrees of freedom of both t distributions below."""
        return self.strength + 2

    @property
    def mean_scale(self) -> Array:
        """μ has a t distribution with this scale matrix."""
        return self.scatter / (self.strength * self.freedom)

    @property
    def predictive_scale(self) -> Array:
        """The next point has a t distribution with this scale matrix."""
        return (self.strength + 1) * self.mean_scale


def log_student(X: Array, mean: Array, scale: Array, freedom: float) -> Array:
    """The log density of Student's t at each row."""
    d, root = len(mean), np.linalg.cholesky(scale)
    squares = np.square((X - mean) @ np.linalg.inv(root).T).sum(axis=1)
    peak = math.lgamma((freedom + d) / 2) - math.lgamma(freedom / 2) - d / 2 * math.log(freedom * math.pi)
    return peak - np.log(root.diagonal()).sum() - (freedom + d) / 2 * np.log1p(squares / freedom)


@dataclass(frozen=True, eq=False)
class Predictive(Function):
    """log P(k) p(x | the points of class k), or the log odds of two classes."""

    beliefs: tuple[Belief, ...]
    priors: Array

    def log_joint(self, X: Array) -> Array:
        densities = [log_student(X, own.mean, own.predictive_scale, own.freedom) for own in self.beliefs]
        return np.array(densities) + np.log(self.priors)[:, None]

    def __call__(self, X: Array) -> Array:
        return single_if_two(self.log_joint(X)).T


def most_probable(belief: Belief, prior: float) -> Mixture:
    return Mixture(np.array([prior]), belief.mean[None], belief.covariance[None])
