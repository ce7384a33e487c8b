"""Expectation–maximisation for a mixture of Gaussians (Schlesinger, 1968; Dempster, Laird and Rubin, 1977).

    maximise  ℓ = Σᵢ log Σₖ πₖ N(xᵢ; μₖ, Σₖ)

E step: γᵢₖ ∝ πₖ N(xᵢ; μₖ, Σₖ), each component's share of each point.
M step: πₖ, μₖ and Σₖ become the weight, mean and covariance of the points, weighted by γᵢₖ.
ℓ never falls, but it has local maxima, and no bound at all if a component shrinks onto a point.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..core.data import CannotFit, Data, Gaussian
from ..core.learner import Step, in_lockstep, step_limit
from ..core.numbers import Array, count, number, softmax
from ..core.parameters import Choice, Integer, Real
from ..core.scaling import Scaling
from .centres import (
    StartedLearner,
    centroids,
    memberships,
    nearest_centres,
    random_points,
    stable_order,
    start_choice,
    start_seed,
)
from .em_models import MixtureClassifier, MixtureModel
from .mixture import MAX_FEATURES, Mixture, constrained, floored, units_for, weighted_moments

#: No variance may fall below this share of the data's. Clipping eigenvalues keeps ℓ from falling.
VARIANCE_FLOOR = 1e-8


class Estimate(NamedTuple):
    mixture: Mixture
    log_likelihood: float
    collapsed: Array  #: which components are held at the variance floor


def e_step(columns: Array, mixture: Mixture) -> tuple[Array, float]:
    """γ as components × points, and ℓ."""
    shares, log_densities = softmax(mixture.log_joint(columns))
    return shares, float(log_densities.sum())


def m_step(columns: Array, shares: Array, form: str, scaling: Scaling) -> tuple[Mixture, Array]:
    sizes = shares.sum(axis=1)
    means, covariances = weighted_moments(columns, shares * (1 / sizes[:, None]))
    covariances, collapsed = floored(
        constrained(covariances, form), units_for(form, scaling), VARIANCE_FLOOR, VARIANCE_FLOOR
    )
    return Mixture(sizes / sizes.sum(), means, covariances), collapsed


class EM(StartedLearner):
    id, title, family = "em", "EM: Gaussian mixture", "Densities"
    short_title = "EM"
    summary = (
        "Alternates two steps: E shares each point among the components, and M refits each component "
        "to its share. The likelihood never falls, but may end at a local maximum."
    )
    default_max_steps = 2_000

    components = Integer(
        "Components",
        2,
        "The number of Gaussians; per class if each class has a mixture.",
        limits=(1, 30),
        slider=(1, 10),
        when=lambda em: em.start != "drawn",
    )
    covariance = Choice(
        "Covariance",
        {"full": "Full", "diagonal": "Diagonal", "spherical": "Spherical"},
        "The ellipses may be tilted, upright, or circles.",
    )
    scope = Choice(
        "Fit to",
        {"all": "All points", "per-class": "Each class (classifier)"},
        "One mixture that ignores the classes, or one per class joined by the Bayes rule.",
    )
    start, seed = start_choice("k-means"), start_seed()
    tolerance = Real(
        "Tolerance",
        1e-6,
        "EM stops when an iteration gains less log-likelihood per point.",
        limits=(1e-15, 1e-2),
        log=True,
        advanced=True,
    )
    max_steps = step_limit()

    curves = ("log-likelihood",)

    @property
    def ignores_units(self) -> bool:
        return self.covariance != "spherical"

    def check(self, data: Data) -> None:
        super().check(data)
        data.require_features(MAX_FEATURES, "EM")
        if self.scope == "per-class":
            data.require_classes()
            for k in range(len(data.classes)):
                if k not in data.y:
                    raise CannotFit(f"Add points of {data.name(k)}, or erase its Gaussians.")

    def run(self, data: Data) -> Iterator[Step]:
        per_class = self.scope == "per-class"
        groups = [data.points_of(k) for k in range(len(data.classes))] if per_class else [data.X]
        before = data.previous.start if isinstance(data.previous, MixtureModel) and not per_class else None
        states = in_lockstep(
            [
                self.iterate(X, data.scaling, [g for g in data.gaussians if g.label == k or not per_class], before)
                for k, X in enumerate(groups)
            ]
        )
        estimates = next(states)
        start, trouble = estimates[0].mixture.means, self._trouble(data, estimates)

        def step(sentence: str, phase: str, shared_by: list[Estimate] | None) -> Step:
            total = sum(estimate.log_likelihood for estimate in estimates)
            if data.units:
                total -= len(data.X) * data.units.log_volume
            mixtures = [estimate.mixture for estimate in estimates]
            model = (
                MixtureClassifier(data, mixtures, total)
                if per_class
                else MixtureModel(data, mixtures[0], total, shared_by[0].mixture if shared_by else None, start)
            )
            model.message = trouble
            return Step(model, sentence.format(number(total, 6)) if phase != "E" else sentence, (total,), phase)

        yield step("The starting components have log-likelihood {}.", "start", None)
        for new in states:
            old = estimates
            yield step("E step: each point is shared among the components by their densities there.", "E", old)
            estimates, trouble = new, self._trouble(data, new)
            yield step("M step: each component is refitted to its share; the log-likelihood is now {}.", "M", old)

    def iterate(
        self, X: Array, scaling: Scaling, drawn: list[Gaussian], before: Array | None = None
    ) -> Iterator[Estimate]:
        """The start, then the estimate after each E and M step, for one set of points."""
        columns = np.ascontiguousarray(X.T)
        if drawn:
            mixture = Mixture.of(drawn)
            mixture = Mixture(mixture.weights, mixture.means, constrained(mixture.covariances, self.covariance))
            collapsed = np.zeros(len(drawn), dtype=bool)
        else:
            mixture, collapsed = m_step(columns, self._first_shares(X, scaling, before), self.covariance, scaling)
        previous = -np.inf
        while True:
            shares, log_likelihood = e_step(columns, mixture)
            yield Estimate(mixture, log_likelihood, collapsed)
            if log_likelihood - previous < self.tolerance * len(X):
                return
            previous = log_likelihood
            mixture, collapsed = m_step(columns, shares, self.covariance, scaling)

    def _first_shares(self, X: Array, scaling: Scaling, before: Array | None) -> Array:
        """Each point goes to its nearest centre, with every coordinate in units of its spread."""
        columns = np.ascontiguousarray(scaling(X).T)
        centres = random_points(
            columns, 1 if self.start == "drawn" else self.components, self.seed, self.start == "k-means"
        )
        nearest = nearest_centres(columns, centres)[0]
        for _ in range(8 if self.start == "k-means" else 0):
            centres = centroids(columns, nearest, centres)[0]
            if (nearest == (nearest := nearest_centres(columns, centres)[0])).all():
                break
        order = stable_order(
            centroids(columns, nearest, centres)[0],
            None if before is None or before.shape != centres.shape else scaling(before),
        )
        shares = memberships(nearest, len(centres))[order]
        return shares[shares.any(axis=1)]

    def _trouble(self, data: Data, estimates: list[Estimate]) -> str:
        for k, (mixture, _, collapsed) in enumerate(estimates):
            owner = f" of {data.name(k)}" if self.scope == "per-class" else ""
            if self.start != "drawn" and len(mixture) < self.components:
                return f"The points{owner} support only {count(len(mixture), 'component')}; add more of them."
            if True in collapsed.tolist():
                return (
                    f"Component {collapsed.argmax() + 1}{owner} has collapsed onto a point or a line, where the "
                    "likelihood grows without bound; its variance is held at a floor."
                )
            if min(mixture.weights.tolist()) < 1e-9:
                return f"Component {mixture.weights.argmin() + 1}{owner} has no share of any point."
        return ""
