"""Bayes decisions when the distribution is known: the best that any learner could do.

Decide d to minimise the risk  R(d | x) = Σₖ loss[k][d] P(k | x),  or reject at a fixed cost if that is less.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ..core.data import Gaussian
from ..core.functions import Function
from ..core.numbers import Array, log_sum_exp, softmax
from .mixture import Mixture


class Performance(NamedTuple):
    error: float  #: the probability of a wrong decision
    rejected: float  #: the probability of no decision
    risk: float  #: the expected loss


@cache
def _standard_nodes() -> Array:
    """Equally weighted nodes for a standard Gaussian in the plane: a sunflower spiral, far more even than a sample."""
    n = 17_711
    radii, angles = np.sqrt(-2 * np.log((np.arange(n) + 0.5) / n)), np.arange(n) * np.pi * (3 - 5**0.5)
    return radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


@dataclass(frozen=True, eq=False)
class BayesDecision(Function):
    """One output per class, and one more for rejection if that has a cost: −log of the decision's risk times p(x)."""

    groups: Sequence[Sequence[Gaussian]]  #: each class's Gaussians, equally weighted
    priors: Array
    losses: Array  #: true class × decision
    reject_cost: float | None = None

    @cached_property
    def _mixtures(self) -> list[Mixture]:
        return [Mixture.of(group, prior) for group, prior in zip(self.groups, self.priors, strict=True)]

    @cached_property
    def _costs(self) -> Array:
        rejection = [] if self.reject_cost is None else [np.full(len(self.losses), self.reject_cost)]
        return np.column_stack([self.losses, *rejection])

    def _scores(self, log_joint: Array) -> Array:
        scores = np.full((self._costs.shape[1], *log_joint.shape[1:]), 1e30)  # a decision that never costs wins
        for score, costs in zip(scores, self._costs.T, strict=True):
            if costs.any():
                score[...] = -log_sum_exp(
                    np.array([terms + np.log(c) for terms, c in zip(log_joint, costs, strict=True) if c])
                )
        return scores

    def _log_joint(self, X: Array) -> Array:
        return np.array([log_sum_exp(mixture(X).T) for mixture in self._mixtures])

    def __call__(self, X: Array) -> Array:
        return self._scores(self._log_joint(X)).T

    def on_grid(self, xs: Array, ys: Array) -> Array:
        return self._scores(np.array([log_sum_exp(mixture.on_grid(xs, ys)) for mixture in self._mixtures]))

    def performance(self) -> Performance:
        """Averages over the whole distribution, in the plane."""
        total, classes = np.zeros(3), len(self.groups)
        for mixture in self._mixtures:
            for weight, mean, covariance in zip(mixture.weights, mixture.means, mixture.covariances, strict=True):
                log_joint = self._log_joint(mean + _standard_nodes() @ np.linalg.cholesky(covariance).T)
                posteriors = softmax(log_joint)[0]
                risks = self._costs.T @ posteriors
                decisions = risks.argmin(axis=0)
                right = np.take_along_axis(posteriors, np.minimum(decisions, classes - 1)[None], 0)[0]
                rejected = decisions == classes
                total += weight * np.array(
                    [np.mean((1 - right) * ~rejected), rejected.mean(), risks.min(axis=0).mean()]
                )
        return Performance(*total.tolist())
