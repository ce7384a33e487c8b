"""The Bayes classifier for Gaussian classes: choose the class k with the largest P(k) N(x; μₖ, Σₖ)."""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress, cycle
from typing import Any

import numpy as np

from ..core.data import Data, Gaussian
from ..core.distances import FEW_FEATURES, as_columns
from ..core.learner import Learner, Step
from ..core.numbers import Array
from ..core.parameters import Choice, Real
from .bayes_rule import BayesRule, class_priors
from .conjugate import Belief
from .estimation import estimation_steps
from .mixture import (
    MAX_FEATURES,
    SINGULAR,
    WIDENED,
    Mixture,
    SharedCovariance,
    as_matrices,
    constrained,
    floored,
    has_only_variances,
)


def maximum_likelihood(groups: Sequence[Array], form: str) -> tuple[Array, Array]:
    """μₖ and Σₖ, from the points of each class. A `shared` Σ is given once."""
    means, covariances = [], []
    for X in groups:
        columns = as_columns(X)
        mean = columns.mean(axis=1)
        deviations = columns - mean[:, None]
        means.append(mean)
        if has_only_variances(form, len(columns)):
            covariances.append(np.einsum("dn,dn->d", deviations, deviations) / len(X))
        else:
            covariances.append(deviations @ deviations.T / len(X))
    if form == "shared":
        covariances = [np.average(covariances, axis=0, weights=[len(X) for X in groups])]
    return np.array(means), constrained(np.array(covariances), form)


def gaussian_source() -> Choice:
    """The declaration of `source`, for a learner that can work from drawn Gaussians."""
    return Choice(
        "Gaussians",
        {"auto": "Drawn, else estimated", "points": "Always estimated"},
        "Whether a class that has Gaussians drawn for it uses those, or an estimate from its points.",
        advanced=True,
    )


def estimates_a_class(learner: Learner, data: Data) -> bool:
    """Whether some class has no drawn Gaussian."""
    return len({gaussian.label for gaussian in data.gaussians}) < len(data.classes)


class GaussianClassifier(Learner):
    """Choose the k with the largest P(k) N(x; μₖ, Σₖ), by maximum-likelihood estimates (Duda and Hart, 1973)."""

    id, title, family = "gaussian", "Gaussian Bayes classifier", "Densities"
    short_title = "Gaussian Bayes"
    ignores_units = True
    gives_probabilities = True
    summary = (
        "Describes each class by a Gaussian and chooses the most probable class. "
        "The boundary is a conic, or a line if the covariance is shared."
    )
    formula = r"\arg\max_k\ P(k)\ N(x;\, \mu_k, \Sigma_k)"

    covariance = Choice(
        "Covariance",
        {"full": "Full (QDA)", "shared": "Shared (LDA)", "diagonal": "Diagonal (naive Bayes)"},
        "The form of the estimated covariance matrices. Drawn Gaussians keep theirs.",
        phrases={"shared": "shared", "diagonal": "diagonal"},
        in_effect=estimates_a_class,
        when=lambda gaussian: gaussian.estimate == "ml",
    )
    estimate = Choice(
        "Estimate",
        {"ml": "Maximum likelihood", "map": "MAP, point by point", "bayesian": "Bayesian, point by point"},
        "MAP and Bayesian estimates start from a prior: a class's drawn Gaussian, or else that of all the points.",
        phrases={"map": "MAP", "bayesian": "Bayesian estimate"},
    )
    strength = Real(
        "Prior ν",
        2.0,
        "The prior counts as so many points.",
        limits=(1e-3, 1e9),
        slider=(0.1, 300),
        log=True,
        when=lambda gaussian: gaussian.estimate != "ml",
    )
    source = gaussian_source()

    @property
    def algorithm(self) -> Callable[..., Any]:
        return maximum_likelihood if self.estimate == "ml" else Belief.after

    @property
    def reads_gaussians(self) -> bool:
        return self.source == "auto"

    @property
    def curves(self) -> tuple[str, ...]:
        return () if self.estimate == "ml" else ("width of the mean's posterior",)

    @property
    def has_charts(self) -> bool:
        return self.estimate != "ml"

    def check(self, data: Data) -> None:
        if not data.gaussians:
            data.require_points()

    def run(self, data: Data) -> Iterator[Step]:
        if self.estimate != "ml":
            yield from estimation_steps(data, self.strength, is_predictive=self.estimate == "bayesian")
            return
        estimates, note = class_estimates(data, self.covariance)
        mixtures = [
            Mixture(np.array([prior]), *(part[None] for part in estimates[k]))
            if k in estimates
            else Mixture.of(_drawn(data, k), prior)
            for k, prior in enumerate(class_priors(data))
        ]
        model = BayesRule(data, mixtures)
        if self.covariance == "shared" and not data.gaussians and data.X.shape[1] > FEW_FEATURES:
            model.function = SharedCovariance(mixtures)
        model.message = note
        yield Step(model, "Each class has its Gaussian; the boundary is where two are equally probable.")


def _drawn(data: Data, k: int) -> list[Gaussian]:
    return [gaussian for gaussian in data.gaussians if gaussian.label == k]


def class_gaussians(data: Data, form: str = "full") -> tuple[list[list[Gaussian]], str]:
    """Each class's drawn Gaussians or, if it has none, its estimate; and a note if one had to be widened."""
    estimates, note = class_estimates(data, form)
    found = {k: [Gaussian(mean, as_matrices(spread[None])[0], k)] for k, (mean, spread) in estimates.items()}
    return [found.get(k) or _drawn(data, k) for k in range(len(data.classes))], note


def class_estimates(data: Data, form: str) -> tuple[dict[int, tuple[Array, Array]], str]:
    """The mean and the covariance of each class that has no drawn Gaussian."""
    data.require_features(MAX_FEATURES, "A method with covariance matrices")
    estimated = [k for k in range(len(data.classes)) if not _drawn(data, k)]
    if not estimated:
        return {}, ""
    spread = data.scaling.spread
    means, covariances = maximum_likelihood([data.points_of(k) for k in estimated], form)
    covariances, is_flat = floored(covariances, spread, SINGULAR, WIDENED)
    units = spread**2 if covariances.ndim == 2 else np.outer(spread, spread)
    estimates = {}
    for k, mean, covariance in zip(estimated, means, cycle(covariances)):
        # Classes that differ only by rounding error, as in the XOR table, must get no boundary from it.
        is_same = _is_same(mean, means[0], spread) and _is_same(covariance, covariances[0], units)
        estimates[k] = (means[0], covariances[0]) if is_same else (mean, covariance)
    return estimates, _flatness_note([data.name(k) for k in compress(estimated, cycle(is_flat))])


def _is_same(first: Array, second: Array, units: Array) -> bool:
    return bool(np.abs((first - second) / units).max() < 1e-11)


def _flatness_note(classes: list[str]) -> str:
    names = f"{len(classes)} classes" if len(classes) > 2 else " and ".join(classes)
    return f"The points of {names} do not spread in every direction, so a small width stands in." if classes else ""
