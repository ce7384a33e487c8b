"""What EM returns: a mixture of all the points, or a classifier with a mixture per class."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core.data import Data
from ..core.marks import Gallery, Label, Mark, Tint
from ..core.model import ProbabilisticModel
from ..core.numbers import Array, log_sum_exp, number, percent, softmax, vector
from .bayes_rule import BayesRule, class_priors
from .mixture import Mixture


class MixtureModel(ProbabilisticModel):
    """`predict` gives a point's most probable component, and `decision_function` each log πₖ N(x; μₖ, Σₖ)."""

    is_classifier = False

    def __init__(
        self, data: Data, mixture: Mixture, log_likelihood: float, shared_by: Mixture | None, start: Array
    ) -> None:
        super().__init__(data)
        self.function = self.mixture = mixture
        self.log_likelihood, self.start = log_likelihood, start
        self.shared_by = shared_by  #: the mixture of the last E step, which tints the points

    @property
    def values(self) -> dict[str, Any]:
        return {"log_likelihood": self.log_likelihood} | self.describe(self.mixture)

    @property
    def priors(self) -> Array:
        return self.mixture.weights

    def log_joint(self, X: Array) -> Array:
        return self.mixture(X).T

    def galleries(self) -> Iterator[Gallery]:
        yield Gallery("Means", self.mixture.means, [f"{100 * weight:.0f} %" for weight in self.mixture.weights])

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Log-likelihood", number(self.log_likelihood, 6)
        for k, (weight, mean) in enumerate(zip(self.mixture.weights[:4], self.values["means"], strict=False)):
            yield f"Component {k + 1}", f"{percent(weight)} at {vector(mean)}"

    def marks(self) -> Iterator[Mark]:
        if self.shared_by is not None:
            yield Tint(softmax(self.shared_by(self.X).T)[0])
        mixture = self.mixture
        for k, weight in enumerate(mixture.weights):
            yield from mixture.ellipses(k, of_component=k)
            yield Label(mixture.means[k], f"{k + 1}: {100 * weight:.0f} %", mixture.covariances[k], of_component=k)

    def reading(self, point: Array) -> str:
        terms = self.mixture(point[None])[0]
        total, best = float(log_sum_exp(terms)), terms.argmax()
        density = np.exp(total - self.log_volume)
        return f"p(x) = {number(density)}, {percent(np.exp(terms[best] - total))} from component {best + 1}"


class MixtureClassifier(BayesRule):
    def __init__(self, data: Data, mixtures: list[Mixture], log_likelihood: float) -> None:
        pairs = zip(mixtures, class_priors(data), strict=True)
        super().__init__(data, [Mixture(m.weights * prior, m.means, m.spreads) for m, prior in pairs])
        self.log_likelihood = log_likelihood

    @property
    def values(self) -> dict[str, Any]:
        return {"log_likelihood": self.log_likelihood} | super().values

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Log-likelihood", number(self.log_likelihood, 6)

    def marks(self) -> Iterator[Mark]:
        yield from super().marks()
        for k, mixture in enumerate(self.mixtures):
            for j, weight in enumerate(mixture.weights / mixture.weights.sum()):
                yield Label(mixture.means[j], f"{100 * weight:.0f} %", mixture.covariances[j], of_class=k)
