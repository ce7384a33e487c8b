"""Fisher's linear discriminant. With Δ the difference of the class means and S the sum of both scatter matrices,

    maximise  J(w) = (w·Δ)² / wᵀSw,   which gives  w = S⁻¹Δ.

As a quadratic programme: minimise wᵀSw subject to w·Δ = 2. That is the same line, scaled so that f = ∓1 at
the means. The threshold lies midway between the projected means, whatever the classes' sizes.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import quadprog

from ..core.data import CannotFit
from ..core.learner import Step
from ..core.marks import Arrow, Dots, Gallery, Mark, Role
from ..core.numbers import Array, number
from ..core.parameters import Choice
from ..gaussians.bayes import class_gaussians
from ..mappings.mappings import InputSpace, MappedData
from .rule import LinearLearner, LinearRule


def fisher(S: Array, delta: Array) -> Array:
    """w = S⁻¹Δ"""
    return np.linalg.solve(S, delta)


def fisher_by_qp(S: Array, delta: Array) -> Array:
    """Minimise wᵀSw subject to w·Δ = 2. quadprog is given a Δ of length 1, for precision."""
    length = np.linalg.norm(delta)
    w, *_ = quadprog.solve_qp(S, np.zeros(len(S)), delta[:, None] / length, np.array([2.0]), meq=1)
    return w / length


def criterion(w: Array, S: Array, delta: Array) -> float:
    """J(w)"""
    return (w @ delta) ** 2 / (w @ S @ w)


class Fisher(LinearLearner):
    """w = S⁻¹(μ₂ − μ₁), for the scatter S within the classes (Fisher, 1936)."""

    id, title = "fisher", "Fisher's discriminant"
    short_title = "Fisher"
    two_classes_only = True
    summary = (
        "Finds the direction along which the two means are farthest apart, relative to the scatter within the classes."
    )
    formula = r"\max\ J(w) = \frac{(w \cdot \Delta)^2}{w^T S w},\quad w = S^{-1} \Delta"
    invariant = True
    solver = Choice(
        "Solver",
        {"classic": "Classic: w = S⁻¹Δ", "quadprog": "Quadratic programme"},
        "Both give the same line; w differs by a factor.",
    )

    @property
    def algorithm(self) -> Callable[..., Any]:
        return fisher if self.solver == "classic" else fisher_by_qp

    def learn(self, data: MappedData) -> Iterator[Step]:
        ((first,), (second,)), note = class_gaussians(data, "shared")
        spread = data.scaling.spread  # work in these units, for precision
        covariance = first.covariance / np.outer(spread, spread)
        S = len(data.X) * covariance
        delta = (second.mean - first.mean) / spread
        if np.abs(delta).max() < 1e-12:
            raise CannotFit("The two classes have the same mean, so no direction separates them; move some points.")
        w = fisher(S, delta) if self.solver == "classic" else fisher_by_qp(covariance, delta)
        rule = Discriminant(data, w / spread, np.array([first.mean, second.mean]), criterion(w, S, delta))
        rule.message = rule.message or note
        yield Step(rule, "The boundary crosses the best direction midway between the means.")


class Discriminant(LinearRule):
    def __init__(self, data: MappedData, w: Array, means: Array, criterion: float) -> None:
        b = -w @ means.mean(axis=0)
        super().__init__(data, np.append(w, b))
        self.means, self.criterion = means, criterion

    @property
    def values(self) -> dict[str, Any]:
        return super().values | {"criterion": self.criterion}

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Criterion J", number(self.criterion, 4)
        yield from super().facts()

    def galleries(self) -> Iterator[Gallery]:
        if isinstance(self.space, InputSpace):
            yield Gallery("Means", self.means, [str(label) for label in self.classes])
        yield from super().galleries()

    def geometry(self) -> Iterator[Mark]:
        for k in 0, 1:
            yield Dots(self.means[k : k + 1], of_class=k, name="mean")
        if self.X.shape[1] == 1:
            return
        middle, direction = self.means.mean(axis=0), self.v[:-1] / np.linalg.norm(self.v[:-1])
        along = (self.X - middle) @ direction
        yield Arrow(middle + 1.1 * along.min() * direction, middle + 1.2 * along.max() * direction, name="direction w")
        # Each class's projections stand just to one side of the axis, so that neither hides the other.
        aside = np.array([-direction[1], direction[0]])
        aside *= 0.04 / np.linalg.norm(aside / self.data.scaling.spread)
        for k, side in enumerate((-aside, aside)):
            yield Dots(
                middle + side + np.outer(along[self.y == k], direction),
                role=Role.FAINT,
                of_class=k,
                name="projection",
            )
