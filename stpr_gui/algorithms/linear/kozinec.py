"""Kozinec's algorithm. Keep p in the convex hull of one class and q in that of the other; the rule is their bisector.

The best margin lies between L, the present rule's margin, and U = ‖q − p‖/2. Each step takes the point that
attains L, and moves its class's hull point towards it, as near to the other hull point as that line allows.
Plain Kozinec stops once L > 0. ε-Kozinec goes on until U − L < ε, and so approaches the SVM's widest margin.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..core.data import Data
from ..core.learner import NoSolution, Step, step_limit
from ..core.marks import Dots, Label, Level, Mark, Path, Role
from ..core.numbers import Array, number
from ..core.parameters import Real
from ..mappings.mappings import MappedData
from .rule import LinearLearner, LinearRule
from .separability import Inequalities, Matrix, affordable_steps, obstacles

#: A length below this share of the data's size is rounding error.
ROUNDING = 1e-12


def kozinec(X: Array, y: Array, epsilon: float) -> Iterator["State"]:
    """For two classes, y = ±1."""
    p, q = X[y < 0][0], X[y > 0][0]
    while True:
        v = bisector(p, q)
        distance = math.dist(p, q)
        margins = y * (X @ v[:-1] + v[-1])
        i = int(margins.argmin())
        L = margins[i] / (distance or 1)
        U = distance / 2
        yield State(v, L, U, i, (p, q))
        if is_good_enough(L, U, epsilon):
            return
        if y[i] < 0:
            p = moved_towards(p, X[i], q)  # ← p moves
        else:
            q = moved_towards(q, X[i], p)  # ← q moves


def homogeneous_kozinec(Z: Matrix, epsilon: float) -> Iterator["State"]:
    """For more classes, as v·z > 0 (see `Inequalities`): v stays in the hull of the rows z, and nears 0."""
    v = Z[0]
    while True:
        U = math.sqrt(v @ v)
        products = Z @ v
        i = int(products.argmin())
        L = products[i] / (U or 1)
        yield State(v, L, U, i)
        if is_good_enough(L, U, epsilon):
            return
        v = moved_towards(v, Z[i], 0.0)


def moved_towards(p: Array, x: Array, target: Array | float) -> Array:
    """The point of the segment from `p` to `x` that is nearest to `target`."""
    direction = x - p
    length_squared = direction @ direction
    return p + min(max((target - p) @ direction / length_squared, 0), 1) * direction if length_squared else p


def bisector(p: Array, q: Array) -> Array:
    """(w, b), positive on the side of `q`."""
    return np.append(q - p, -(q - p) @ (p + q) / 2)


def is_good_enough(L: float, U: float, epsilon: float) -> bool:
    separates = L > ROUNDING * U
    return separates and (epsilon == 0 or epsilon > U - L)


class State(NamedTuple):
    v: Array
    lower: float
    upper: float
    worst: int  #: the point, or the row, that attains L
    ends: tuple[Array, Array] | None = None  #: p and q, if there are two classes


class Kozinec(LinearLearner):
    """Bisect p and q, one in each class's convex hull, and shorten ‖q − p‖ step by step (Kozinec, 1973)."""

    id, title = "kozinec", "Kozinec's algorithm"
    short_title = "Kozinec"
    needs_separable_classes = True
    summary = (
        "Draws a point in each class's convex hull towards the other, and bisects them. "
        "With ε > 0 it goes on until the margin is within ε of the widest."
    )
    formula = r"L = \min_i \frac{y_i f(x_i)}{\|w\|} \ \leq\ \mathrm{margin}\ \leq\ \frac{\|q - p\|}{2} = U"
    algorithm = staticmethod(kozinec)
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

    @property
    def has_weights(self) -> bool:
        return self.mapping.id == "none"

    def max_steps_for(self, data: Data) -> int:
        return affordable_steps(data, self.default_max_steps)

    def learn(self, data: MappedData) -> Iterator[Step | NoSolution]:
        yield from obstacles(data)
        before = None
        for state, focus, sentence in self._two_classes(data) if len(data.classes) == 2 else self._more_classes(data):
            rule = HullRule(data, state, focus, before)
            bounds = f"L = {number(state.lower)}, U = {number(state.upper)}"
            yield Step(rule, f"{sentence}: {bounds}.", (state.lower, state.upper))
            before = rule.v

    def _two_classes(self, data: MappedData) -> Iterator[tuple[State, list[int], str]]:
        focus: list[int] = []
        sentence = "p and q start at the first point of each class"
        overlap = ROUNDING * data.scaling.spread.min()
        for state in kozinec(data.X, data.signs, self.epsilon):
            yield state, focus, sentence
            if 2 * state.upper <= overlap:  # p and q have met
                return
            focus = [state.worst]
            sentence = f"{'pq'[data.y[state.worst]]} moves towards point {state.worst + 1}"

    def _more_classes(self, data: MappedData) -> Iterator[tuple[State, list[int], str]]:
        system = Inequalities.of(data.X, data.y, len(data.classes))
        focus: list[int] = []
        sentence = "The weights start from the first point"
        for state in homogeneous_kozinec(system.Z, self.epsilon):
            yield state, focus, sentence
            if state.upper <= ROUNDING:
                return
            focus = [system.points[state.worst]]
            rival = data.name(system.rivals[state.worst])
            sentence = f"The weights move towards point {focus[0] + 1}, against {rival}"


class HullRule(LinearRule):
    def __init__(self, data: MappedData, state: State, focus: list[int], before: Array | None) -> None:
        v = state.v if state.ends else state.v.reshape(len(data.classes), -1)
        super().__init__(data, v, focus, before)
        self.lower, self.upper, self.ends = state.lower, state.upper, state.ends

    @property
    def values(self) -> dict[str, Any]:
        return super().values | {"margin": self.lower, "margin_lower": self.lower, "margin_upper": self.upper}

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "This rule's margin L", number(self.lower, 4)
        yield "Bound on the best, U", number(self.upper, 4)
        yield from super().facts()

    def substituted(self) -> str:
        return f"L = {number(self.lower, 4)}  ≤  margin  ≤  {number(self.upper, 4)} = U"

    def marks(self) -> Iterator[Mark]:
        if self.ends and self.upper:  # ‖w‖ = 2U, so f is 2U times the distance
            yield Level(self.function, (-2 * self.upper**2, 2 * self.upper**2), role=Role.FAINT, name="bound U")
            level = 2 * self.upper * self.lower
            if level > 0:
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


def convex_hull(points: Array) -> Array:
    """The closed outline of points in the plane; or the ends of those on a line."""
    from scipy.spatial import ConvexHull, QhullError

    if points.shape[1] == 1:
        return points[[points.argmin(), points.argmax()]]
    try:
        corners = ConvexHull(points - points[0]).vertices
    except QhullError:  # they lie on a line
        corners = np.lexsort(points.T)[[0, -1]]
    return points[np.append(corners, corners[0])]
