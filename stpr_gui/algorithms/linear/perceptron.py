"""Rosenblatt's Perceptron. Find v = (w, b) with v·zᵢ > 0 for every zᵢ = yᵢ(xᵢ, 1).

Start at v = 0. While some point has v·zᵢ ≤ 0, add that zᵢ to v. If the zᵢ have length at most R and can be
separated with margin γ, this ends within (R/γ)² updates (Novikoff); otherwise it never does.
"""

from collections.abc import Iterator

import numpy as np

from ..core.learner import NoSolution, Step, step_limit
from ..core.numbers import number, vector
from ..mappings.mappings import MappedData
from .rule import LinearLearner, LinearRule
from .separability import Inequalities, obstacles


class Perceptron(LinearLearner):
    id, title = "perceptron", "Perceptron"
    summary = (
        "Adds a misclassified point to the weights, again and again, until none is left. "
        "With three or more classes, each has its own weights (Fisher's classifier)."
    )
    max_steps = step_limit()
    curves = ("misclassified points",)

    def learn(self, data: MappedData) -> Iterator[Step | NoSolution]:
        system = Inequalities.of(data.X, data.y, len(data.classes))
        yield from obstacles(data)
        Z, v = system.Z, np.zeros(system.Z.shape[1])
        yield Step(
            LinearRule(data, v.reshape(system.shape)),
            "Start with w = 0: there is no line yet.",
            (len(data.X),),
        )

        products = Z @ v
        while products[row := int((products <= 0).argmax())] <= 0:
            if len(data.classes) == 2:
                *w, b = Z[row].tolist()
                update = f"is misclassified: w ← w + {vector(w)}, b ← b {'+' if b > 0 else '−'} {number(abs(b))}."
            else:  # of the first pair of classes in conflict, take the worst point
                own, rival = data.y[system.points[row]], system.rivals[row]
                row += int(products[row : row + np.count_nonzero(data.y[system.points[row] :] == own)].argmin())
                update = f"is added to the weights of {data.name(own)} and subtracted from those of {data.name(rival)}."
            before, v = v, v + Z[row]
            products, point = Z @ v, system.points[row]
            rule = LinearRule(data, v.reshape(system.shape), [point], before)
            wrong = system.misclassified(products)
            yield Step(rule, f"Point {point + 1} {update}{'' if wrong else ' Now all are right.'}", (wrong,))
