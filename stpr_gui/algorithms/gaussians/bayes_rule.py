"""The Bayes rule for classes that are Gaussians, or mixtures of them."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..core.data import Data
from ..core.functions import Function
from ..core.marks import Gallery, Mark
from ..core.model import ProbabilisticModel
from ..core.numbers import Array, percent, vector
from .mixture import ClassDensities, Mixture


def class_priors(data: Data) -> Array:
    """The classes' shares of the points; equal if some class is known only from drawn Gaussians."""
    sizes = np.bincount(data.y, minlength=len(data.classes))
    return sizes / sizes.sum() if sizes.all() else np.full(len(sizes), 1 / len(sizes))


class BayesRule(ProbabilisticModel):
    def __init__(self, data: Data, mixtures: Sequence[Mixture]) -> None:
        super().__init__(data)
        self.mixtures, self.is_classifier = mixtures, len(mixtures) > 1
        self.function: Function = ClassDensities(mixtures)

    @property
    def values(self) -> dict[str, Any]:
        return self.describe(self.function)

    @property
    def priors(self) -> Array:
        return np.array([mixture.weights.sum() for mixture in self.mixtures])

    def log_joint(self, X: Array) -> Array:
        return ClassDensities(self.mixtures).log_joint(X)

    def galleries(self) -> Iterator[Gallery]:
        owners = [str(label) for label, own in zip(self.classes, self.mixtures, strict=False) for _ in own.weights]
        means = np.vstack([mixture.means for mixture in self.mixtures])
        yield Gallery("Means", means, owners if self.is_classifier else ())

    def facts(self) -> Iterator[tuple[str, str]]:
        for label, mixture in zip(self.classes[:4], self.mixtures, strict=False):
            prior = mixture.weights.sum()
            yield f"Class {label}", f"{percent(prior)} at {vector(mixture.weights @ mixture.means / prior)}"

    def marks(self) -> Iterator[Mark]:
        for k, mixture in enumerate(self.mixtures):
            for component in range(len(mixture)):
                yield from mixture.ellipses(component, of_class=k)
            if len(mixture) > 1:
                yield from mixture.bumps(of_class=k)
