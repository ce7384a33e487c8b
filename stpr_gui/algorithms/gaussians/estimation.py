"""MAP and Bayesian estimates, told point by point. The mathematics is in `conjugate.py`."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from ..core.data import CannotFit, Data
from ..core.functions import Function
from ..core.learner import Step
from ..core.marks import Chart, Dots, Ellipse, Mark, Path, Rings, Role, Sizes
from ..core.model import ProbabilisticModel
from ..core.numbers import Array, count, feature_name, vector
from .bayes_rule import BayesRule, class_priors
from .conjugate import Belief, Predictive, log_student, most_probable
from .mixture import ClassDensities, Mixture

#: Every step keeps a covariance matrix for each class.
MAX_FEATURES = 100
#: So many points come one at a time; after them, each step adds a tenth.
SINGLE_STEPS = 300


def estimation_steps(data: Data, strength: float, is_predictive: bool) -> Iterator[Step]:
    data.require_features(MAX_FEATURES, "A Bayesian estimate")
    start = tuple(_prior(data, k, strength) for k in range(len(data.classes)))
    beliefs, order, seen = list(start), _in_turn(data.y), 0
    sentence, rows = "Before any point, the estimate is the prior.", order[:0]
    while True:
        model = Estimate(data, start, tuple(beliefs), order[:seen], len(rows), is_predictive)
        width = max(belief.mean_scale.trace() for belief in beliefs) ** 0.5
        yield Step(model, sentence, (width,))
        if seen == len(order):
            return
        rows = order[seen : seen + (1 if seen < SINGLE_STEPS else seen // 10)]
        for k in set(data.y[rows].tolist()):
            beliefs[k] = beliefs[k].after(data.X[rows[data.y[rows] == k]])
        seen += len(rows)
        news = f"Point {rows[0] + 1} moves" if len(rows) == 1 else f"{len(rows):,} more points move"
        owner = f" of {data.name(k)}" if len(beliefs) > 1 else ""
        sentence = f"{news} the mean{owner} to {vector(beliefs[k].mean)}; {count(seen, 'point')} so far."


def _prior(data: Data, k: int, strength: float) -> Belief:
    drawn = [gaussian for gaussian in data.gaussians if gaussian.label == k]
    if len(drawn) > 1:
        raise CannotFit(f"A prior is one Gaussian, and {data.name(k)} has {len(drawn)}; erase the others.")
    if drawn:
        return Belief.around(drawn[0].mean, drawn[0].covariance, strength)
    return Belief.around(data.scaling.centre, np.diag(data.scaling.spread**2), strength)


def _in_turn(y: Array) -> Array:
    """An order in which the classes take turns, each with its points in their own order."""
    ranks = np.empty(len(y))
    for k in range(y.max(initial=0) + 1):
        ranks[y == k] = np.linspace(0, 1, np.count_nonzero(y == k), endpoint=False)
    return np.argsort(ranks, kind="stable")


class Estimate(BayesRule):
    """`seen` lists the points so far, of which the last `fresh` came in this step."""

    def __init__(
        self,
        data: Data,
        start: tuple[Belief, ...],
        beliefs: tuple[Belief, ...],
        seen: Array,
        fresh: int,
        is_predictive: bool,
    ) -> None:
        ProbabilisticModel.__init__(self, data)  # the rest is worked out only for a step that is looked at
        self.start, self.beliefs, self.seen, self.fresh, self.is_predictive = start, beliefs, seen, fresh, is_predictive
        self.is_classifier, self._data = len(beliefs) > 1, data.without_previous

    @cached_property
    def mixtures(self) -> list[Mixture]:  # type: ignore[override]
        return [most_probable(*own) for own in zip(self.beliefs, class_priors(self._data), strict=True)]

    @cached_property
    def function(self) -> Function:  # type: ignore[override]
        return Predictive(self.beliefs, self.priors) if self.is_predictive else ClassDensities(self.mixtures)

    def log_joint(self, X: Array) -> Array:
        return self.function.log_joint(X) if isinstance(self.function, Predictive) else super().log_joint(X)

    @property
    def values(self) -> dict[str, Any]:
        return ClassDensities(self.mixtures).description() | {
            "mean_scales": np.array([belief.mean_scale for belief in self.beliefs]),
            "degrees_of_freedom": np.array([belief.freedom for belief in self.beliefs]),
        }

    def _seen_of(self, k: int) -> Array:
        return self.X[self.seen[self.y[self.seen] == k]]

    def marks(self) -> Iterator[Mark]:
        if len(self.seen) < len(self.X):
            yield Sizes(np.where(np.isin(np.arange(len(self.X)), self.seen), 1, 0.2), name="small: still to come")
        for k, belief in enumerate(self.beliefs):
            yield Ellipse(belief.mean, belief.covariance, name="1σ ellipse", of_class=k)
            yield Ellipse(belief.mean, belief.mean_scale, role=Role.FOCUS, of_class=k, name="the mean's posterior")
            if len(self._seen_of(k)):
                yield Dots(self._seen_of(k).mean(axis=0)[None], of_class=k, name="sample mean")
        if self.fresh == 1 and self.status == "running":
            yield Rings(self.X[self.seen[-1:]], self.y[self.seen[-1:]], role=Role.FOCUS, name="newest point")

    def charts(self) -> Iterator[Chart]:
        """Of the first feature's mean. The likelihood has the variance of the MAP estimate, and is given area 1."""
        for k, (prior, posterior) in enumerate(zip(self.start[:2], self.beliefs, strict=False)):
            reach = 2 * prior.covariance[0, 0] ** 0.5
            ends = np.append(self.X[self.y == k, 0], [prior.mean[0] - reach, prior.mean[0] + reach])
            near = posterior.mean[0] + posterior.mean_scale[0, 0] ** 0.5 * np.linspace(-5, 5, 61)
            mu = np.union1d(np.linspace(ends.min(), ends.max(), 100), near.clip(ends.min(), ends.max()))
            curves: list[Mark] = [Path(_density_of_mean(prior, mu), role=Role.BEFORE, name="prior")]
            points = self._seen_of(k)[:, 0]
            if len(points):
                variance = posterior.covariance[0, 0] / len(points)
                heights = np.exp(-np.square(mu - points.mean()) / (2 * variance)) / np.sqrt(2 * np.pi * variance)
                curves.append(Path(np.column_stack([mu, heights]), role=Role.GUIDE, name="likelihood"))
            curves.append(Path(_density_of_mean(posterior, mu), role=Role.FOCUS, name="posterior"))
            feature = f" {feature_name(0)}" if self.X.shape[1] > 1 else ""
            owner = f" of class {self.classes[k]}" if self.is_classifier else ""
            yield Chart(f"The mean{feature}{owner}", tuple(curves))


def _density_of_mean(belief: Belief, mu: Array) -> Array:
    log_density = log_student(mu[:, None], belief.mean[:1], belief.mean_scale[:1, :1], belief.freedom)
    return np.column_stack([mu, np.exp(log_density)])
