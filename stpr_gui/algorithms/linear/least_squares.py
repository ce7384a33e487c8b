"""The polynomial classifier (Schürmann; Angelopoulou's lecture "Polynomial Classifiers").

A has a row per point and a column per monomial; T has 1 in each point's class and 0 elsewhere.

    minimise  ‖AW − T‖²,   so  W = A⁺T,  by the singular value decomposition.

Each class's polynomial approximates its posterior probability, and the largest wins.
"""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from ..core.data import CannotFit, Data
from ..core.functions import Polynomial, equation, monomial_count, monomials
from ..core.learner import Learner, Step
from ..core.marks import Gallery, Level, Lift, Mark, Role, Shading
from ..core.model import Model
from ..core.numbers import Array, number
from ..core.parameters import Integer
from ..core.progress import checkpoint
from ..core.scaling import Scaling
from ..kernels.lifts import lift_of
from .rule import weight_galleries

MAX_TERMS = 3_000
#: Beyond the plane, the automatic degree leaves at least so many points for each term.
POINTS_PER_TERM = 4
POINTS_PER_BLOCK = 4_000


def least_squares(X: Array, y: Array, classes: int, degree: int) -> tuple[Array, float]:
    """W, and the squared error that is left."""
    A, T = equations(X, y, classes, degree)
    W = pseudo_inverse_times(A, T)
    return W, float(np.square(A @ W - T).sum())


def equations(X: Array, y: Array, classes: int, degree: int) -> tuple[Array, Array]:
    """A and T. Reducing [A T] to a triangle, block by block, keeps ‖AW − T‖ and bounds the memory."""
    R: Any = np.empty((0, monomial_count(X.shape[1], degree) + classes))
    for start in range(0, len(X), POINTS_PER_BLOCK):
        checkpoint()
        rows = slice(start, start + POINTS_PER_BLOCK)
        A = monomials(X[rows], degree)
        T = np.eye(classes)[y[rows]]
        R = np.linalg.qr(np.vstack([R, np.hstack([A, T])]), mode="r")
    return R[:, :-classes], R[:, -classes:]


def pseudo_inverse_times(A: Array, T: Array) -> Array:
    """A⁺T. If there are more equations than terms, scaling A's columns leaves the answer and adds precision."""
    is_overdetermined = len(A) > A.shape[1]
    sizes = np.maximum(np.linalg.norm(A, axis=0), 1e-3) if is_overdetermined else np.ones(A.shape[1])
    return np.linalg.lstsq(A / sizes, T, rcond=1e-13)[0] / sizes[:, None]


class PolynomialClassifier(Learner):
    """Minimise ‖AW − T‖², for the monomials A and the classes' indicators T (Schürmann, 1996)."""

    id, title, family = "polynomial", "Polynomial classifier", "Sums of simple functions"
    short_title = "Polynomial"
    ignores_units = True
    summary = (
        "Fits one polynomial per class, by least squares, to 1 on that class and 0 elsewhere; the largest wins. "
        "A high degree overfits."
    )
    formula = r"\min\ \|AW - T\|^2,\quad W = A^+ T"
    algorithm = staticmethod(least_squares)
    degree = Integer(
        "Degree",
        None,
        "The highest total power of the coordinates. Automatic: 3, or less if many features would give too many terms.",
        limits=(1, 15),
    )
    show = Integer(
        "Shade class",
        0,
        "Shade the plot by the discriminant of the first, second… class; 0 shows the regions.",
        limits=(0, 12),
    )

    @property
    def has_weights(self) -> bool:
        return self.degree == 1

    def resolved(self, data: Data) -> Self:
        """Unlike other automatic values, a degree that was chosen stays when the data are replaced."""
        return self.replace(degree=self.degree or _usual_degree(data))

    def run(self, data: Data) -> Iterator[Step]:
        terms, classes = monomial_count(data.X.shape[1], self.degree), len(data.classes)
        if terms > MAX_TERMS:
            raise CannotFit(
                f"Degree {self.degree} has {terms:,} terms in this dimension, and the limit is {MAX_TERMS:,}; lower it."
            )
        scaling = Scaling(data.scaling.centre, 2 * data.scaling.spread)
        W, squared_error = least_squares(scaling(data.X), data.y, classes, self.degree)
        model = Discriminants(data, Polynomial(W.T, self.degree, scaling), squared_error, self.show - 1)
        yield Step(model, f"Least squares gives {terms:,} coefficients per class.")


def _usual_degree(data: Data) -> int:
    n, d = data.X.shape
    affordable = min(n / POINTS_PER_TERM, MAX_TERMS / 10)
    return next((degree for degree in (3, 2) if d <= 2 or monomial_count(d, degree) <= affordable), 1)


class Discriminants(Model):
    surrogate = "squared"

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

    def substituted(self) -> str:
        n, terms = len(self.X), self.outputs.coefficients.shape[1]
        return f"A is {n:,} × {terms:,};  ‖AW − T‖² = {number(self.squared_error, 4)}"

    def lift(self) -> Lift | None:
        return lift_of(self.function, self.X)

    def galleries(self) -> Iterator[Gallery]:
        return weight_galleries(self.function, self.classes)

    def marks(self) -> Iterator[Mark]:
        if 0 <= self.shown < len(self.classes):
            centred = self.outputs.coefficients[self.shown : self.shown + 1].copy()
            centred[0, 0] -= 0.5
            shading = Polynomial(centred, self.outputs.degree, self.outputs.scaling)
            yield Shading(shading, 0.5, name=f"discriminant of class {self.classes[self.shown]}, from 0 to 1")
        for k in range(len(self.classes)):
            yield Level(self.outputs, (0.75,), k, role=Role.GUIDE, of_class=k, name="a class's discriminant = 0.75")
            yield Level(self.outputs, (1.0,), k, role=Role.FAINT, of_class=k, name="= 1")

    def reading(self, point: Array) -> str:
        outputs = self.outputs(point[None])[0]
        return ", ".join(f"class {self.classes[k]}: {number(outputs[k])}" for k in np.argsort(-outputs)[:3])
