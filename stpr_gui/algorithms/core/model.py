"""What a learner returns."""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from .data import CannotFit, Data, as_points
from .functions import Function, chosen_class
from .marks import Chart, Mark
from .numbers import Array, number

Status = Literal["running", "converged", "limit", "no-solution"]


class Model:
    """A function of the input, and what there is to tell and draw about it.

    `function` has one output per class, and the largest wins; or, for two classes, a single output
    that is positive for the second. Subclasses work out `values` and `marks` only when asked,
    which keeps the steps of a long run cheap.
    """

    function: Function
    is_classifier = True
    status: Status = "running"
    message = ""  #: why the status is not `converged`, or what the user should know about the fit
    params: dict[str, Any]  #: the learner's settings, with automatic values resolved

    def __init__(self, data: Data) -> None:
        self.X, self.y, self.classes = data.X, data.y, data.classes

    def checked(self, X: ArrayLike) -> Array:
        points = as_points(X)
        if points.shape[1] != self.X.shape[1]:
            raise CannotFit(f"The model takes points of {self.X.shape[1]} coordinates, not {points.shape[1]}.")
        return points

    def decision_function(self, X: ArrayLike) -> Array:
        scores = self.function(self.checked(X))
        return scores[:, 0] if self.is_classifier and scores.shape[1] == 1 else scores

    def winners(self, X: ArrayLike) -> Array:
        """The index of each point's class, or of its component if the model is no classifier."""
        scores = self.function(self.checked(X)).T
        return chosen_class(scores) if self.is_classifier else scores.argmax(axis=0)

    def predict(self, X: ArrayLike) -> Array:
        return self.classes[self.winners(X)] if self.is_classifier else self.winners(X)

    def log_density(self, X: Array) -> Array | None:
        """log p(x) for each point, if the model is a density."""
        return None

    @property
    def values(self) -> dict[str, Any]:
        """The method's own numbers, in the data's units."""
        return {}

    def facts(self) -> Iterable[tuple[str, str]]:
        """The few numbers worth showing in the window, each with its name."""
        return ()

    def marks(self) -> Iterable[Mark]:
        """Asked for only when the data are in the plane."""
        return ()

    def marks_at(self, point: Array) -> Iterable[Mark]:
        """What to draw while the cursor is at `point`."""
        return ()

    def charts(self) -> Iterable[Chart]:
        return ()

    def reading(self, point: Array) -> str:
        """The model's value at one point, in words."""
        scores = np.atleast_1d(self.decision_function([point])[0])
        return f"f = {number(scores.max())} → class {self.predict([point])[0]}"
