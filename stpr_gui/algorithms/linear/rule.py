"""What the linear learners share: the mapping in front of them, and the model that they return."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ..core.data import Data
from ..core.functions import Function, Linear, Polynomial, equation
from ..core.learner import Learner, NoSolution, Step
from ..core.marks import Arrow, Boundary, Gallery, Lift, Mark, Rings, Role
from ..core.model import Model
from ..core.numbers import Array, vector
from ..core.parameters import Part
from ..kernels.lifts import lift_of
from ..mappings.mappings import MAPPINGS, InputSpace, KernelPCAMapping, MappedData

NO_LINE_HELPS = "No line helps on these points: the best has w = 0, and gives every point the same class."


def weight_galleries(function: Function, classes: Array) -> Iterator[Gallery]:
    """Each class's weights, if the function is linear in the pixels."""
    is_linear = isinstance(function, Linear) or (isinstance(function, Polynomial) and function.degree == 1)
    if is_linear:
        w = function.terms()["w"]
        yield Gallery("Weights", w, [str(label) for label in classes[-len(w) :]], are_directions=True)


class LinearRule(Model):
    """f = w·φ(x) + b, where `v` is (w, b): a vector for two classes, or one row per class.

    `focus` lists the points that the step is about, and `before` is the `v` that it replaced.
    """

    #: True if the last step is too small to see, so that there is no other line to draw as `before`.
    converges_smoothly: ClassVar[bool] = False

    def __init__(self, data: MappedData, v: Array, focus: Sequence[int] = (), before: Array | None = None) -> None:
        if not isinstance(data, MappedData):
            raise TypeError("a LinearRule needs the data that a LinearLearner's learn(self, data) is given")
        super().__init__(data.original)
        self.data, self.space, self.message = data, data.space, data.space.note
        self.v, self.focus = np.array(v, dtype=float), focus
        self.before = None if before is None else np.array(before, dtype=float)

    def _function_of(self, v: Array) -> Function:
        rows = v.reshape(-1, self.data.X.shape[1] + 1)
        return self.space.function(rows[:, :-1], rows[:, -1])

    @cached_property
    def function(self) -> Function:  # type: ignore[override]
        return self._function_of(self.v)

    @property
    def values(self) -> dict[str, Any]:
        description = self.describe(self.function)
        return description if "w" in description else description | {"w": self.v[..., :-1]}

    def facts(self) -> Iterator[tuple[str, str]]:
        values, dimension = self.describe(self.function), self.X.shape[1]
        if "w" in values and values["w"].ndim == 1:
            degree = 1 if len(values["w"]) == dimension else 2
            yield "f(x) =", equation(np.append(values["b"], values["w"]), degree, dimension)

    def substituted(self) -> str:
        return super().substituted() or f"v = {vector(self.v.ravel())}"

    def lift(self) -> Lift | None:
        return lift_of(self.function, self.X, getattr(self.space, "kernel", None))

    def galleries(self) -> Iterator[Gallery]:
        return weight_galleries(self.function, self.classes)

    def marks(self) -> Iterator[Mark]:
        if self.before is not None and not (self.converges_smoothly and self.status == "converged"):
            yield Boundary(self._function_of(self.before), role=Role.BEFORE, name="before this step")
        if isinstance(self.space, InputSpace) and self.X.shape[1] <= 2:
            yield from self.geometry()
        if len(self.focus):
            yield Rings(self.X[list(self.focus)], self.y[list(self.focus)], role=Role.FOCUS, name="this step's point")

    def geometry(self) -> Iterator[Mark]:
        """Marks for the plane or the line, without a mapping. By default, the normal w, standing on the line."""
        w = self.v[:-1]
        if self.v.ndim == 1 and w.any():
            centre, spread = self.data.scaling.centre, self.data.scaling.spread
            foot = centre - (w @ centre + self.v[-1]) / (w @ w) * w
            yield Arrow(foot, foot + 0.7 * w / np.linalg.norm(w / spread), name="normal w")


class LinearLearner(Learner):
    """Write `learn`, which sees the mapped points and yields `LinearRule`s."""

    family = "Linear, from points"
    #: True if shifting or rescaling the features leaves the answer as it is.
    invariant: ClassVar[bool] = False

    mapping = Part("Mapping", MAPPINGS, "none", "The learner is linear in these features, so its boundary can curve.")

    @property
    def ignores_units(self) -> bool:
        return self.invariant and not isinstance(self.mapping, KernelPCAMapping)

    def learn(self, data: MappedData) -> Iterator[Step | NoSolution]:
        raise NotImplementedError("a LinearLearner must define learn(self, data)")

    def run(self, data: Data) -> Iterator[Step | NoSolution]:
        return self.learn(self.mapping.apply(data, self.invariant))
