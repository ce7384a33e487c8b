"""A model as the plot shows it. The learner saw the prepared features; the plot is a plane through the data's own."""

from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..algorithms import Function, Model
from ..algorithms.core import marks as m
from ..algorithms.core.functions import Scaled, SparseGridFunction
from ..algorithms.core.numbers import Array
from ..algorithms.core.scaling import Scaling
from .plane import WHOLE_PLANE, Plane
from .preparation import IDENTITY, Transform

_PLACES = {"points", "starts", "ends", "start", "end", "at", "centre"}


class Restricted(SparseGridFunction):
    """A function of the prepared features, on the plane."""

    def __init__(self, function: Function, owner: "Slice") -> None:
        self.function, self.owner = function, owner
        self.points = np.empty((0, 2))

    def __call__(self, X: Array) -> Array:
        return self.function(self.owner.prepared(X))

    def jumps(self, axis: int) -> list[float]:
        """Only a learner that ignores units has any, so its features are the data's."""
        features = np.flatnonzero(self.owner.plane.directions[axis])
        return self.function.jumps(int(features[0])) if len(features) == 1 else []


class Slice:
    """Its functions and marks are in the plot's coordinates."""

    def __init__(self, model: Model, transform: Transform, plane: Plane) -> None:
        self.model, self.transform, self.plane = model, transform, plane
        self._functions: dict[Function, Function] = {}

    def prepared(self, xy: Array) -> Array:
        return self.transform(self.plane.point_at(xy))

    @property
    def hidden_features(self) -> int:
        """How many of the learner's features the plot holds fixed."""
        return max(self.model.X.shape[1] - 2, 0)

    @property
    def _is_as_learned(self) -> bool:
        """Whether the plot's coordinates are the learner's."""
        return self.transform.axes is not None or (self.transform is IDENTITY and self.plane is WHOLE_PLANE)

    def _on_plane(self, function: Function) -> Function:
        if self._is_as_learned:
            return function
        if function not in self._functions:  # the boundary and the margins share one function, and so one grid
            scaling = self.transform.scaling if self.plane is WHOLE_PLANE else None
            self._functions[function] = Scaled(function, scaling) if scaling else Restricted(function, self)
        return self._functions[function]

    @property
    def function(self) -> Function:
        return self._on_plane(self.model.function)

    @property
    def scores(self) -> Function:
        return self._on_plane(self.model.scores)

    def _in_plane(self, marks: Iterable[m.Mark]) -> Iterator[m.Mark]:
        """Places are projected, an ellipse becomes its shadow, and a function is restricted."""
        if self._is_as_learned:
            yield from marks
            return
        scaling = self.transform.scaling or Scaling.none(self.model.X.shape[1])
        stretch = scaling.spread[:, None] * self.plane.projection
        for mark in marks:
            if self.hidden_features and isinstance(mark, m.Segments | m.Arrow):  # their ends are not in the slice
                continue
            changes: dict[str, Any] = {}
            for field in fields(mark):
                value = getattr(mark, field.name)
                if field.name in _PLACES:
                    changes[field.name] = self.plane.place_of(scaling.inverse(value))
                elif field.name == "covariance" and value is not None:
                    changes[field.name] = stretch.T @ value @ stretch
                elif field.name == "function":
                    changes[field.name] = self._on_plane(value)
            yield replace(mark, **changes)

    @cached_property
    def marks(self) -> list[m.Mark]:
        return list(self._in_plane(self.model.marks()))

    def marks_at(self, xy: Array) -> list[m.Mark]:
        return list(self._in_plane(self.model.marks_at(self.prepared(xy))))

    def reading(self, xy: Array) -> str:
        return self.model.reading(self.prepared(xy))
