"""The polynomial classifier (Schürmann; Angelopoulou's lecture "Polynomial Classifiers").

A has a row per point and a column per monomial; T has 1 in each point's class and 0 elsewhere.

    minimise  ‖AW − T‖²,   so  W = A⁺T,  by the singular value decomposition.

Each class's polynomial approximates its posterior probability, and the largest wins.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core.data import CannotFit, Data
from ..core.functions import Polynomial, equation, monomial_count, monomials
from ..core.learner import Learner, Step
from ..core.marks import Level, Mark, Relief, Role
from ..core.model import Model
from ..core.numbers import Array, number
from ..core.parameters import Integer
from ..core.progress import checkpoint
from ..core.scaling import Scaling

MAX_TERMS = 3_000


class Discriminants(Model):
    def __init__(self, data: Data, outputs: Polynomial, squared_error: float, shown: int) -> None:
        super().__init__(data)
        self.outputs, self.squared_error, self.shown = outputs, squared_error, shown
        W = outputs.coefficients
        self.function: Polynomial = outputs
        if len(W) == 2:
            difference = W[1:] - W[:1]
            is_rounding_error = np.abs(difference).max() < 1e-10  # as for a line through the XOR table
            self.function = Polynomial(
                0 * difference if is_rounding_error else difference, outputs.degree, outputs.scaling
            )

    @property
    def values(self) -> dict[str, Any]:
        return self.function.description() | {
            "coefficients": self.outputs.in_data_units(),
            "squared_error": self.squared_error,
        }

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Terms per class", f"{self.outputs.coefficients.shape[1]:,}"
        yield "Squared error", number(self.squared_error, 4)
        chosen = [self.shown] if 0 <= self.shown < len(self.classes) else range(min(len(self.classes), 3))
        coefficients = self.outputs.in_data_units()
        for k in chosen:
            yield (
                f"Class {self.classes[k]}",
                equation(coefficients[k], self.outputs.degree, self.X.shape[1], 6),
            )

    def marks(self) -> Iterator[Mark]:
        if 0 <= self.shown < len(self.classes):
            centred = self.outputs.coefficients[self.shown : self.shown + 1].copy()
            centred[0, 0] -= 0.5
            relief = Polynomial(centred, self.outputs.degree, self.outputs.scaling)
            yield Relief(relief, 0.5, name=f"discriminant of class {self.classes[self.shown]}, from 0 to 1")
        for k in range(len(self.classes)):
            yield Level(self.outputs, (0.75,), k, role=Role.GUIDE, of_class=k, name="a class's discriminant = 0.75")
            yield Level(self.outputs, (1.0,), k, role=Role.FAINT, of_class=k, name="= 1")

    def reading(self, point: Array) -> str:
        outputs = self.outputs(point[None])[0]
        return ", ".join(f"class {self.classes[k]}: {number(outputs[k])}" for k in np.argsort(-outputs)[:3])


class PolynomialClassifier(Learner):
    id, title, family = "polynomial", "Polynomial classifier", "Sums of simple functions"
    short_title = "Polynomial"
    ignores_units = True
    summary = (
        "Fits one polynomial per class, by least squares, to 1 on that class and 0 elsewhere; the largest wins. "
        "A high degree overfits."
    )
    degree = Integer("Degree", 3, "The highest total power of the coordinates.", limits=(1, 15))
    show = Integer(
        "Shade class",
        0,
        "Shade the plot by the discriminant of the first, second… class; 0 shows the regions.",
        limits=(0, 12),
    )

    def run(self, data: Data) -> Iterator[Step]:
        terms, classes = monomial_count(data.X.shape[1], self.degree), len(data.classes)
        if terms > MAX_TERMS:
            raise CannotFit(
                f"Degree {self.degree} has {terms:,} terms in this dimension, and the limit is {MAX_TERMS:,}; lower it."
            )
        scaling = Scaling(data.scaling.centre, 2 * data.scaling.spread)
        # Reducing [A T] to a triangle, a slice of points at a time, keeps the solution and bounds the memory.
        R: Any = np.empty((0, terms + classes))
        for start in range(0, len(data.X), 4000):
            checkpoint()
            rows = slice(start, start + 4000)
            block = np.hstack([monomials(scaling(data.X[rows]), self.degree), np.eye(classes)[data.y[rows]]])
            R = np.linalg.qr(np.vstack([R, block]), mode="r")
        A, T = R[:, :terms], R[:, terms:]
        sizes = np.maximum(np.linalg.norm(A, axis=0), 1e-3) if len(data.X) > terms else np.ones(terms)
        W = np.linalg.lstsq(A / sizes, T, rcond=1e-13)[0] / sizes[:, None]
        model = Discriminants(
            data, Polynomial(W.T, self.degree, scaling), float(np.square(A @ W - T).sum()), self.show - 1
        )
        yield Step(model, f"Least squares gives {terms:,} coefficients per class.")
