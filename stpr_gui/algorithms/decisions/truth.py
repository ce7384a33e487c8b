"""Bayes decisions when the distribution is known: the best that any learner could do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..core.data import Gaussian
from ..core.functions import Function
from ..core.numbers import Array, softmax
from ..gaussians.mixture import ClassDensities, Mixture
from .nodes import nodes_of
from .risk import cost_matrix, decision_scores


class Performance(NamedTuple):
    error: float  #: the probability of a wrong decision
    rejected: float  #: the probability of no decision
    risk: float  #: the expected loss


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
        return cost_matrix(self.losses, self.reject_cost)

    def log_joint(self, X: Array) -> Array:
        return ClassDensities(self._mixtures).log_joint(X)

    def __call__(self, X: Array) -> Array:
        return decision_scores(self.log_joint(X), self._costs).T

    def on_grid(self, xs: Array, ys: Array) -> Array:
        return decision_scores(ClassDensities(self._mixtures).log_joint_on_grid(xs, ys), self._costs)

    def performance(self) -> Performance:
        """Averages over the whole distribution."""
        total, classes = np.zeros(3), len(self.groups)
        for mixture in self._mixtures:
            for weight, mean, covariance in zip(mixture.weights, mixture.means, mixture.covariances, strict=True):
                columns, weights = nodes_of([Mixture(weight[None], mean[None], covariance[None])])
                posteriors = softmax(self.log_joint(columns.T))[0]
                risks = self._costs.T @ posteriors
                decisions = risks.argmin(axis=0)
                right = np.take_along_axis(posteriors, np.minimum(decisions, classes - 1)[None], 0)[0]
                rejected = decisions == classes
                total += np.array([(1 - right) * ~rejected, rejected, risks.min(axis=0)]) @ weights
        return Performance(*total.tolist())
