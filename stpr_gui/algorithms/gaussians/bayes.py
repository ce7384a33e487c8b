"""The Bayes classifier for Gaussian classes: choose the class k with the largest P(k) N(x; μₖ, Σₖ)."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.data import Data
from ..core.learner import Learner, Step
from ..core.marks import Mark
from ..core.model import Model
from ..core.numbers import Array, log_sum_exp, percent, vector
from ..core.parameters import Choice
from .mixture import ClassDensities, Mixture, class_gaussians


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


def class_priors(data: Data) -> Array:
    """The classes' shares of the points; equal if some class is known only from drawn Gaussians."""
    sizes = np.bincount(data.y, minlength=len(data.classes))
    return sizes / sizes.sum() if sizes.all() else np.full(len(sizes), 1 / len(sizes))


def posterior_reading(model: Model, point: Array) -> str:
    """For a model whose scores are log probabilities up to a constant, or the log odds of two classes."""
    scores = model.function(point[None])[0]
    scores = np.array([0.0, scores[0]]) if len(scores) == 1 else scores
    best = scores.argmax()
    return f"P(class {model.classes[best]} | x) = {percent(np.exp(scores[best] - log_sum_exp(scores)))}"


class BayesRule(Model):
    def __init__(self, data: Data, mixtures: Sequence[Mixture]) -> None:
        super().__init__(data)
        self.mixtures, self.function = mixtures, ClassDensities(mixtures)

    @property
    def values(self) -> dict[str, Any]:
        return self.describe(self.function)

    def log_density(self, X: ArrayLike) -> Array:
        points = self.checked(X)
        return log_sum_exp(np.vstack([mixture(points).T for mixture in self.mixtures]))

    def facts(self) -> Iterator[tuple[str, str]]:
        for label, mixture in zip(self.classes[:4], self.mixtures, strict=False):
            prior = mixture.weights.sum()
            yield f"Class {label}", f"{percent(prior)} at {vector(mixture.weights @ mixture.means / prior)}"

    def marks(self) -> Iterator[Mark]:
        for k, mixture in enumerate(self.mixtures):
            for component in range(len(mixture)):
                yield from mixture.ellipses(component, of_class=k)

    def reading(self, point: Array) -> str:
        return posterior_reading(self, point)


class GaussianClassifier(Learner):
    id, title, family = "gaussian", "Gaussian Bayes classifier", "Densities"
    short_title = "Gaussian Bayes"
    ignores_units = True
    summary = (
        "Describes each class by a Gaussian and chooses the most probable class. "
        "The boundary is a conic, or a line if the covariance is shared."
    )

    covariance = Choice(
        "Covariance",
        {"full": "Full (QDA)", "shared": "Shared (LDA)", "diagonal": "Diagonal (naive Bayes)"},
        "The form of the estimated covariance matrices. Drawn Gaussians keep theirs.",
        in_effect=estimates_a_class,
    )
    source = gaussian_source()

    @property
    def reads_gaussians(self) -> bool:
        return self.source == "auto"

    def run(self, data: Data) -> Iterator[Step]:
        groups, note = class_gaussians(data, self.covariance)
        model = BayesRule(
            data, [Mixture.of(group, prior) for group, prior in zip(groups, class_priors(data), strict=True)]
        )
        model.message = note
        yield Step(model, "Each class has its Gaussian; the boundary is where two are equally probable.")
