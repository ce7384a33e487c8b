"""Expectation–maximisation for a mixture of Gaussians (Schlesinger, 1968; Dempster, Laird and Rubin, 1977).

    maximise  ℓ = Σᵢ log Σₖ πₖ N(xᵢ; μₖ, Σₖ)

E step: γᵢₖ ∝ πₖ N(xᵢ; μₖ, Σₖ), each component's share of each point.
M step: πₖ, μₖ and Σₖ become the weight, mean and covariance of the points, weighted by γᵢₖ.
ℓ never falls, but it has local maxima, and no bound at all if a component shrinks onto a point.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..core.data import CannotFit, Data, Gaussian
from ..core.distances import as_columns
from ..core.learner import Step, in_lockstep, step_limit
from ..core.model import Model
from ..core.numbers import Array, count, number, softmax
from ..core.parameters import Choice, Integer, Real
from ..core.scaling import Scaling
from .centres import (
    StartedLearner,
    centroids,
    memberships,
    stable_order,
    start_choice,
    start_seed,
    starting_centres,
)
from .em_models import MixtureClassifier, MixtureModel
from .kmeans import lloyd
from .mixture import (
    MAX_FEATURES,
    Mixture,
    constrained,
    floored,
    has_only_variances,
    units_for,
    weighted_moments,
    weighted_variances,
)

#: No variance may fall below this share of the data's. Clipping eigenvalues keeps ℓ from falling.
VARIANCE_FLOOR = 1e-8
#: The default start takes so many steps of k-means.
KMEANS_STEPS = 8


def em(columns: Array, mixture: Mixture, form: str, scaling: Scaling, tolerance: float) -> Iterator["Estimate"]:
    """The start, and then the estimate after each E and M step. The points are columns."""
    previous = -np.inf
    while True:
        shares, log_likelihood = e_step(columns, mixture)  # ← E step
        yield Estimate(mixture, log_likelihood)
        if log_likelihood - previous < tolerance * columns.shape[1]:
            return
        previous = log_likelihood
        mixture = m_step(columns, shares, form, scaling)  # ← M step


def e_step(columns: Array, mixture: Mixture) -> tuple[Array, float]:
    """γ as components × points, and ℓ."""
    shares, log_densities = softmax(mixture.log_joint(columns))
    return shares, float(log_densities.sum())


def m_step(columns: Array, shares: Array, form: str, scaling: Scaling) -> Mixture:
    """With nₖ = Σᵢ γᵢₖ:  πₖ = nₖ/n,  μₖ = Σᵢ γᵢₖxᵢ/nₖ,  Σₖ = Σᵢ γᵢₖ(xᵢ − μₖ)(xᵢ − μₖ)ᵀ/nₖ."""
    sizes = shares.sum(axis=1)
    moments = weighted_variances if has_only_variances(form, len(columns)) else weighted_moments
    means, covariances = moments(columns, shares * (1 / sizes[:, None]))
    covariances = constrained(covariances, form)
    covariances, collapsed = floored(covariances, units_for(form, scaling), VARIANCE_FLOOR, VARIANCE_FLOOR)
    return Mixture(sizes / sizes.sum(), means, covariances, collapsed)


class Estimate(NamedTuple):
    mixture: Mixture
    log_likelihood: float


class EM(StartedLearner):
    """Maximise Σᵢ log Σₖ πₖ N(xᵢ; μₖ, Σₖ) by E and M steps (Schlesinger, 1968; Dempster, Laird and Rubin, 1977)."""

    id, title, family = "em", "EM: Gaussian mixture", "Densities"
    short_title = "EM"
    gives_probabilities = True
    summary = (
        "Alternates two steps: E shares each point among the components, and M refits each component "
        "to its share. The likelihood never falls, but may end at a local maximum."
    )
    formula = r"\max\ \ell = \sum_i \log \sum_k \pi_k\, N(x_i;\, \mu_k, \Sigma_k)"
    algorithm = staticmethod(em)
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
        phrases={"per-class": "each class"},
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

    @property
    def classifies(self) -> bool:
        return self.scope == "per-class"

    def check(self, data: Data) -> None:
        super().check(data)
        data.require_features(MAX_FEATURES, "EM")
        if self.scope == "per-class":
            data.require_classes()
            for k in range(len(data.classes)):
                if k not in data.y:
                    raise CannotFit(f"Add points of {data.name(k)}, or erase its Gaussians.")

    def run(self, data: Data) -> Iterator[Step]:
        states = in_lockstep(self._runs(data))
        estimates = next(states)
        start = estimates[0].mixture.means
        trouble = self._trouble(data, estimates)

        def step(phase: str, sentence: str, estimates: list[Estimate], shared_by: Mixture | None) -> Step:
            total = sum(estimate.log_likelihood for estimate in estimates)
            if data.units:
                total -= len(data.X) * data.units.log_volume
            mixtures = [estimate.mixture for estimate in estimates]
            model: Model
            if self.scope == "per-class":
                model = MixtureClassifier(data, mixtures, total)
            else:
                model = MixtureModel(data, mixtures[0], total, shared_by, start)
            model.message = trouble
            return Step(model, sentence.format(number(total, 6)), (total,), phase)

        yield step("start", "The starting components have log-likelihood {}.", estimates, None)
        for new in states:
            old = estimates[0].mixture
            shared = "E step: each point is shared among the components by their densities there."
            yield step("E", shared, estimates, old)
            estimates, trouble = new, self._trouble(data, new)
            yield step("M", "M step: each component is refitted to its share; the log-likelihood is now {}.", new, old)

    def _runs(self, data: Data) -> list[Iterator[Estimate]]:
        if self.scope == "all":
            before = data.previous.start if isinstance(data.previous, MixtureModel) else None
            return [self.iterate(data.X, data.scaling, list(data.gaussians), before)]
        return [
            self.iterate(data.points_of(k), data.scaling, [g for g in data.gaussians if g.label == k])
            for k in range(len(data.classes))
        ]

    def iterate(
        self, X: Array, scaling: Scaling, drawn: list[Gaussian], before: Array | None = None
    ) -> Iterator[Estimate]:
        """`em` on one set of points, from the start that the settings ask for."""
        columns = as_columns(X)
        if drawn:
            start = Mixture.of(drawn)
            start = Mixture(start.weights, start.means, constrained(start.covariances, self.covariance))
        else:
            start = m_step(columns, self._first_shares(X, scaling, before), self.covariance, scaling)
        return em(columns, start, self.covariance, scaling, self.tolerance)

    def _first_shares(self, X: Array, scaling: Scaling, before: Array | None) -> Array:
        """Each point goes to its nearest centre, with every coordinate in units of its spread."""
        columns = as_columns(scaling(X))
        by_kmeans = self.start == "k-means"
        centres = starting_centres(columns, 1 if self.start == "drawn" else self.components, self.seed, by_kmeans)
        steps = KMEANS_STEPS if by_kmeans else 0
        *_, (centres, nearest, _) = islice(lloyd(columns, centres), steps + 1)
        earlier = scaling(before) if before is not None and before.shape == centres.shape else None
        order = stable_order(centroids(columns, nearest, centres), earlier)
        shares = memberships(nearest, len(centres))[order]
        return shares[shares.any(axis=1)]

    @staticmethod
    def _has_constant_features(data: Data) -> bool:
        return data.X.shape[1] > 2 and not np.ptp(data.X[:1000], axis=0).all()

    def _trouble(self, data: Data, estimates: list[Estimate]) -> str:
        for k, (mixture, _) in enumerate(estimates):
            owner = f" of {data.name(k)}" if self.scope == "per-class" else ""
            if self.start != "drawn" and len(mixture) < self.components:
                return f"The points{owner} support only {count(len(mixture), 'component')}; add more of them."
            if mixture.collapsed is not None and mixture.collapsed.all() and self._has_constant_features(data):
                return "Some features are constant, so their variances are held at a floor."
            if mixture.collapsed is not None and mixture.collapsed.any():
                return (
                    f"Component {mixture.collapsed.argmax() + 1}{owner} has collapsed onto a point or a line, "
                    "where the likelihood grows without bound; its variance is held at a floor."
                )
            if mixture.weights.min() < 1e-9:
                return f"Component {mixture.weights.argmin() + 1}{owner} has no share of any point."
        return ""
