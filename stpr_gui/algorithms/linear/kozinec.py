"""Kozinec's algorithm. Keep p in the convex hull of one class and q in that of the other; the rule is their bisector.

The best margin lies between L, the present rule's margin, and U = ‖q − p‖/2. Each step takes the point that
attains L, and moves its class's hull point towards it, as near to the other hull point as that line allows.
Plain Kozinec stops once L > 0. ε-Kozinec goes on until U − L < ε, and so approaches the SVM's widest margin.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core.learner import NoSolution, Step, step_limit
from ..core.marks import Dots, Label, Level, Mark, Path, Role
from ..core.numbers import Array, number
from ..core.parameters import Real
from ..mappings.mappings import MappedData
from .rule import LinearLearner, LinearRule
from .separability import Inequalities, obstacles


def moved_towards(p: Array, x: Array, target: Array | float) -> Array:
    """The point of the segment from `p` to `x` that is nearest to `target`."""
    direction = x - p
    length_squared = direction @ direction
    return p + min(max((target - p) @ direction / length_squared, 0), 1) * direction if length_squared else p


def bisector(p: Array, q: Array) -> Array:
    """(w, b), positive on the side of `q`."""
    return np.append(q - p, -(q - p) @ (p + q) / 2)


def convex_hull(points: Array) -> Array:
    """The closed outline of points in the plane."""
    from scipy.spatial import ConvexHull, QhullError

    try:
        corners = ConvexHull(points - points[0]).vertices
    except QhullError:  # they lie on a line
        corners = np.lexsort(points.T)[[0, -1]]
    return points[np.append(corners, corners[0])]


class HullRule(LinearRule):
    lower: float
    upper: float
    ends: tuple[Array, Array] | None = None  #: p and q, if there are two classes

    @property
    def values(self) -> dict[str, Any]:
        return super().values | {"margin": self.lower, "margin_lower": self.lower, "margin_upper": self.upper}

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "This rule's margin L", number(self.lower, 4)
        yield "Bound on the best, U", number(self.upper, 4)
        yield from super().facts()

    def marks(self) -> Iterator[Mark]:
        if self.ends and self.upper:  # ‖w‖ = 2U, so f is 2U times the distance
            yield Level(self.function, (-2 * self.upper**2, 2 * self.upper**2), role=Role.FAINT, name="bound U")
            if (level := 2 * self.upper * self.lower) > 0:
                yield Level(self.function, (-level, level), role=Role.GUIDE, name="margin L")
        yield from super().marks()

    def geometry(self) -> Iterator[Mark]:
        for k in range(len(self.classes)):
            yield Path(convex_hull(self.data.points_of(k)), role=Role.FAINT, of_class=k, name="hull")
        if self.ends:
            yield Path(np.array(self.ends), role=Role.FOCUS, name="segment pq")
            for k, end in enumerate(self.ends):
                yield Dots(end[None], of_class=k)
                yield Label(end, "pq"[k], of_class=k)


class Kozinec(LinearLearner):
    id, title = "kozinec", "Kozinec's algorithm"
    short_title = "Kozinec"
    summary = (
        "Draws a point in each class's convex hull towards the other, and bisects them. "
        "With ε > 0 it goes on until the margin is within ε of the widest."
    )
    epsilon = Real(
        "Precision ε",
        0.0,
        "0 stops at the first rule that separates the classes.",
        limits=(0, 1e100),
        slider=(1e-4, 1),
        log=True,
    )
    max_steps = step_limit()
    curves = ("margin L", "bound U")

    def learn(self, data: MappedData) -> Iterator[Step | NoSolution]:
        yield from obstacles(data)
        for rule, sentence in self._two_classes(data) if len(data.classes) == 2 else self._more_classes(data):
            yield Step(
                rule, f"{sentence}: L = {number(rule.lower)}, U = {number(rule.upper)}.", (rule.lower, rule.upper)
            )
            if rule.lower > 1e-12 * rule.upper and (not self.epsilon or rule.upper - rule.lower < self.epsilon):
                return

    def _two_classes(self, data: MappedData) -> Iterator[tuple[HullRule, str]]:
        signs, (p, q) = data.signs, (data.points_of(k)[0] for k in (0, 1))
        rule, sentence = HullRule(data, bisector(p, q)), "p and q start at the first point of each class"
        while True:
            distance = float((q - p) @ (q - p)) ** 0.5
            margins = signs * (data.X @ rule.v[:-1] + rule.v[-1])
            worst = int(margins.argmin())
            rule.ends, rule.lower, rule.upper = (p, q), margins[worst] / (distance or 1), distance / 2
            yield rule, sentence
            if distance <= 1e-12 * data.scaling.spread.min():  # the hulls overlap here
                return
            if signs[worst] < 0:
                p, sentence = moved_towards(p, data.X[worst], q), f"p moves towards point {worst + 1}"
            else:
                q, sentence = moved_towards(q, data.X[worst], p), f"q moves towards point {worst + 1}"
            rule = HullRule(data, bisector(p, q), [worst], rule.v)

    def _more_classes(self, data: MappedData) -> Iterator[tuple[HullRule, str]]:
        """The same idea on Kesler's vectors: v stays in their hull, and moves towards the origin."""
        system = Inequalities.of(data.X, data.y, len(data.classes))
        v = system.Z[0]
        rule, sentence = HullRule(data, v.reshape(system.shape)), "The weights start from the first point"
        while True:
            length, products = float(v @ v) ** 0.5, system.Z @ v
            worst = int(products.argmin())
            rule.lower, rule.upper = products[worst] / (length or 1), length
            yield rule, sentence
            if length <= 1e-12:
                return
            v, point = moved_towards(v, system.Z[worst], 0.0), system.points[worst]
            sentence = f"The weights move towards point {point + 1}, against {data.name(system.rivals[worst])}"
            rule = HullRule(data, v.reshape(system.shape), [point], rule.v)
