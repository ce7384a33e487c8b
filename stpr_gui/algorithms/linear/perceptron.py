"""Rosenblatt's Perceptron. Find v = (w, b) with v·zᵢ > 0 for every zᵢ = yᵢ(xᵢ, 1).

Start at v = 0. While some point has v·zᵢ ≤ 0, add that zᵢ to v. If the zᵢ have length at most R and can be
separated with margin γ, this ends within (R/γ)² updates (Novikoff); otherwise it never does.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ..core.data import Data
from ..core.learner import NoSolution, Step, step_limit
from ..core.numbers import Array, number, vector
from ..mappings.mappings import MappedData
from .rule import LinearLearner, LinearRule
from .separability import Inequalities, Matrix, affordable_steps, obstacles

#: With more classes, settling one pair at a time would keep the last classes waiting for thousands of steps.
MAX_CLASSES_BY_PAIRS = 5


def perceptron(Z: Matrix, choose_wrong: Callable[[Array], int]) -> Iterator[tuple[Array, int, Array]]:
    """After each update: v, the row that was added to it, and every v·z."""
    v = np.zeros(Z.shape[1])
    products = Z @ v
    while products.min() <= 0:
        i = choose_wrong(products)
        v = v + Z[i]  # ← the update
        products = Z @ v
        yield v, i, products


def first_wrong(products: Array) -> int:
    return int((products <= 0).argmax())


def worst_of_first_pair(system: Inequalities, y: Array, products: Array) -> int:
    """With more than two classes: of the first pair of classes in conflict, the worst point's row."""
    first = first_wrong(products)
    point = system.points[first]
    rows_left = np.count_nonzero(y[point:] == y[point])
    return first + int(products[first : first + rows_left].argmin())


def in_turn(system: Inequalities) -> Callable[[Array], int]:
    """With many classes: go round the points, and take the next wrong one's worst row."""
    rows_of = np.argsort(system.points, kind="stable").reshape(system.points.max() + 1, -1)
    point = -1

    def choose_wrong(products: Array) -> int:
        nonlocal point
        wrong = system.points[products <= 0]
        later = wrong[wrong > point]
        point = (later if len(later) else wrong).min()
        return int(rows_of[point, products[rows_of[point]].argmin()])

    return choose_wrong


class Perceptron(LinearLearner):
    """While some point has y(w·x + b) ≤ 0, set w ← w + yx and b ← b + y (Rosenblatt, 1958)."""

    id, title = "perceptron", "Perceptron"
    needs_separable_classes = True
    summary = (
        "Adds a misclassified point to the weights, again and again, until none is left. "
        "With three or more classes, each has its own weights (Fisher's classifier)."
    )
    formula = (
        r"v \cdot z_i \leq 0:\quad v \leftarrow v + z_i"
        "\n"
        r"v = (w, b),\quad z_i = y_i\,(x_i, 1)"
    )
    algorithm = staticmethod(perceptron)
    max_steps = step_limit()
    curves = ("misclassified points",)

    @property
    def has_weights(self) -> bool:
        return self.mapping.id == "none"

    def max_steps_for(self, data: Data) -> int:
        return affordable_steps(data, self.default_max_steps)

    def learn(self, data: MappedData) -> Iterator[Step | NoSolution]:
        system = Inequalities.of(data.X, data.y, len(data.classes))
        yield from obstacles(data)
        rule = Update(data, np.zeros(system.shape))
        yield Step(rule, "Start with w = 0: there is no line yet.", (len(data.X),))

        for v, row, products in perceptron(system.Z, _order(system, data)):
            rule = Update(data, v.reshape(system.shape), [system.points[row]], before=rule.v.ravel())
            wrong = system.misclassified(products)
            ending = "" if wrong else " Now all are right."
            yield Step(rule, _update_in_words(data, system, row) + ending, (wrong,))


def _order(system: Inequalities, data: Data) -> Callable[[Array], int]:
    if len(data.classes) > MAX_CLASSES_BY_PAIRS:
        return in_turn(system)
    return first_wrong if len(data.classes) == 2 else partial(worst_of_first_pair, system, data.y)


def _update_in_words(data: MappedData, system: Inequalities, row: int) -> str:
    point = system.points[row]
    if len(data.classes) > 2:
        own, rival = data.name(data.y[point]), data.name(system.rivals[row])
        return f"Point {point + 1} is added to the weights of {own} and subtracted from those of {rival}."
    *w, b = system.Z[row].tolist()
    sign = "+" if b > 0 else "−"
    return f"Point {point + 1} is misclassified: w ← w + {vector(w)}, b ← b {sign} {number(abs(b))}."


class Update(LinearRule):
    surrogate = "Perceptron"

    def substituted(self) -> str:
        if self.before is None or self.v.ndim > 1:
            return super().substituted()
        return f"v = {vector(self.before)} + {vector(self.v - self.before)} = {vector(self.v)}"
