"""Fisher's linear discriminant. With Δ the difference of the class means and S the sum of both scatter matrices,

    maximise  J(w) = (w·Δ)² / wᵀSw,   which gives  w = S⁻¹Δ.

As a quadratic programme: minimise wᵀSw subject to w·Δ = 2. That is the same line, scaled so that f = ∓1 at
the means. The threshold lies midway between the projected means, whatever the classes' sizes.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import quadprog

from ..core.data import CannotFit, Data
from ..core.learner import Step
from ..core.marks import Arrow, Dots, Mark, Role
from ..core.numbers import Array, number
from ..core.parameters import Choice
from ..gaussians.mixture import class_gaussians
from ..mappings.mappings import MappedData
from .rule import LinearLearner, LinearRule


class Discriminant(LinearRule):
    means: Array
    criterion: float

    @property
    def values(self) -> dict[str, Any]:
        return super().values | {"criterion": self.criterion}

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Criterion J", number(self.criterion, 4)
        yield from super().facts()

    def geometry(self) -> Iterator[Mark]:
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
            yield Dots(self.means[k : k + 1], of_class=k, name="mean")


class Fisher(LinearLearner):
    id, title = "fisher", "Fisher's discriminant"
    short_title = "Fisher"
    summary = (
        "Finds the direction along which the two means are farthest apart, relative to the scatter within the classes."
    )
    invariant = True
    solver = Choice(
        "Solver",
        {"classic": "Classic: w = S⁻¹Δ", "quadprog": "Quadratic programme"},
        "Both give the same line; w differs by a factor.",
    )

    def check(self, data: Data) -> None:
        data.require_classes(exactly_two="Fisher's discriminant")

    def learn(self, data: MappedData) -> Iterator[Step]:
        ((first,), (second,)), note = class_gaussians(data, "shared")
        spread = data.scaling.spread  # work in these units, for the sake of precision
        S, delta = (
            len(data.X) * first.covariance / np.outer(spread, spread),
            (second.mean - first.mean) / spread,
        )
        if np.abs(delta).max() < 1e-12:
            raise CannotFit("The two classes have the same mean, so no direction separates them; move some points.")
        if self.solver == "classic":
            w = np.linalg.solve(S, delta)
        else:
            size = np.linalg.norm(delta)
            w = (
                quadprog.solve_qp(S / len(data.X), np.zeros(len(S)), delta[:, None] / size, np.array([2.0]), meq=1)[0]
                / size
            )
        means = np.array([first.mean, second.mean])
        rule = Discriminant(data, np.append(w / spread, -(w / spread) @ means.mean(axis=0)))
        rule.means, rule.criterion, rule.message = means, (w @ delta) ** 2 / (w @ S @ w), rule.message or note
        yield Step(rule, "The boundary crosses the best direction midway between the means.")
