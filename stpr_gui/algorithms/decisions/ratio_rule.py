"""What a decision task returns: thresholds on the likelihood ratio, with their errors and their risk."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.data import Data
from ..core.functions import Function, chosen_class
from ..core.marks import Chart, Dots, Mark, Path, Role
from ..core.model import Model
from ..core.numbers import Array, number, percent
from ..gaussians.mixture import ClassDensities, Mixture

_PRIORS = np.linspace(0, 1, 101)


@dataclass(frozen=True, eq=False)
class Thresholded(Function):
    """f − low. With two thresholds: how far f is below the first, how far above the second, and zero."""

    function: Function
    low: float
    high: float

    def _scores(self, f: Array) -> Array:
        return f - self.low if self.low == self.high else np.concatenate([self.low - f, f - self.high, 0 * f])

    def __call__(self, X: Array) -> Array:
        return self._scores(self.function(X).T).T

    def on_grid(self, xs: Array, ys: Array) -> Array:
        return self._scores(self.function.on_grid(xs, ys))


class RatioRule(Model):
    """The first class where log L is below `low`, the second where it is above `high`, and none between."""

    def __init__(
        self,
        data: Data,
        mixtures: list[Mixture],
        curve: tuple[Array, Array, Array],
        low: float,
        high: float,
        prior: float | None,
        loss: float,
    ) -> None:
        """`curve` holds thresholds, with ω(1) and ω(2) at each. `prior` is None for a task that has none."""
        super().__init__(data)
        self.mixtures, self.curve, self.low, self.high, self.prior, self.loss = mixtures, curve, low, high, prior, loss
        self.log_ratio = ClassDensities(mixtures)
        self.function = Thresholded(self.log_ratio, low, high)
        self.can_abstain, self.ignores_priors = low < high, prior is None

        thresholds, first, second = curve
        first, second = np.interp([low, high], thresholds, first), np.interp([low, high], thresholds, second)
        self.errors = np.array([first[1], second[0]])
        self.undecided = np.array([first[0] - first[1], second[1] - second[0]])

    @property
    def scores(self) -> Function:
        middle = (self.low + self.high) / 2
        return Thresholded(self.log_ratio, middle, middle)

    def winners(self, X: ArrayLike) -> Array:
        return chosen_class(self.function(self.checked(X)).T)

    @property
    def priors(self) -> Array:
        return np.array([self.prior, 1 - self.prior] if self.prior else [0.5, 0.5])

    def log_joint(self, X: Array) -> Array:
        return self.log_ratio.log_joint(X) + np.log(self.priors)[:, None]

    def risk(self, prior: Array) -> Array:
        """This rule's, for any probability of the first class."""
        return prior * self.errors[0] + (1 - prior) * self.loss * self.errors[1]

    def bayes_risk(self, prior: Array) -> Array:
        """The least that any rule has."""
        thresholds, first, second = self.curve
        tame = prior.clip(1e-12, 1 - 1e-12)
        best = np.log(tame / (self.loss * (1 - tame)))
        first, second = np.interp(best, thresholds, first), np.interp(best, thresholds, second)
        return prior * first + (1 - prior) * self.loss * second

    @property
    def tangent_prior(self) -> float:
        """The prior for which this rule, with one threshold, is the Bayes rule."""
        return float(1 + np.tanh((self.low + np.log(self.loss)) / 2)) / 2

    @property
    def values(self) -> dict[str, Any]:
        own = {"errors": self.errors, "undecided": self.undecided, "log_thresholds": np.array([self.low, self.high])}
        return self.describe(self.log_ratio) | own | {"priors": self.priors}

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Each class's error", " and ".join(map(percent, self.errors))
        if self.can_abstain:
            yield "Undecided χ by class", " and ".join(map(percent, self.undecided))
            yield "Thresholds on log L", f"{number(self.low)} and {number(self.high)}"
            return
        yield "Threshold on log L", number(self.low)
        if self.prior:
            yield "Risk", number(float(self.risk(np.array(self.prior))))
        else:
            yield "Bayes rule for prior", number(self.tangent_prior)

    def marks(self) -> Iterator[Mark]:
        for k, mixture in enumerate(self.mixtures):
            for component in range(len(mixture)):
                yield from mixture.ellipses(component, of_class=k)

    def charts(self) -> Iterator[Chart]:
        marks: list[Mark] = [
            Path(np.column_stack([_PRIORS, self.bayes_risk(_PRIORS)]), name="the Bayes rule's"),
            Path(np.column_stack([_PRIORS, self.risk(_PRIORS)]), role=Role.FOCUS, name="this rule's"),
        ]
        if not self.can_abstain:
            prior = np.array([self.tangent_prior])
            marks.append(Dots(np.column_stack([prior, self.risk(prior)]), role=Role.FOCUS))
        what = "Errors" if self.can_abstain else "Risk"
        yield Chart(f"{what} against the prior of class {self.classes[0]}", tuple(marks))

    def reading(self, point: Array) -> str:
        (label,) = self.predict([point])
        decision = "undecided" if label is None else f"class {label}"
        return f"log L = {number(self.log_ratio(point[None])[0, 0])} → {decision}"
