"""A model as the plot shows it. The learner saw the prepared features; the plot is a plane through the data's own."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..algorithms import Function, Model
from ..algorithms.core import marks as m
from ..algorithms.core.functions import Flat, Scaled
from ..algorithms.core.numbers import Array
from .plane import WHOLE_PLANE, Plane, lane_of
from .preparation import IDENTITY, Transform

_PLACES = {"points", "starts", "ends", "start", "end", "at", "centre"}
#: On a line, each class's or component's marks stand so much higher than the last one's.
RISE = 0.028


class AlongLine(Function):
    """A function of one feature, on a plot whose second coordinate is only a height."""

    has_exact_grid = True

    def __init__(self, function: Function, prepare: Callable[[Array], Array] = np.asarray) -> None:
        self.function, self.prepare = function, prepare

    def __call__(self, X: Array) -> Array:
        return self.function(self.prepare(X[:, :1]))

    def on_grid(self, xs: Array, ys: Array) -> Array:
        return np.repeat(self(xs[:, None]).T[:, None], len(ys), axis=1)

    def jumps(self, axis: int) -> list[float]:
        """Only a learner that ignores units has any, so its feature is the data's."""
        return [] if axis else self.function.jumps(0)


class Slice:
    """Its functions and marks are in the plot's coordinates."""

    def __init__(self, model: Model, transform: Transform, plane: Plane, slots: Array) -> None:
        self.model, self.transform, self.plane, self.slots = model, transform, plane, slots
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

    def on_plane(self, function: Function) -> Function:
        if self._is_as_learned:
            return function
        if function not in self._functions:  # the boundary and the margins share one function, and so one grid
            self._functions[function] = self._restricted(function)
        return self._functions[function]

    def _restricted(self, function: Function) -> Function:
        scaling = self.transform.scaling
        if self.plane.is_line:
            return AlongLine(function, scaling or np.asarray)
        if not self.hidden_features:
            return Scaled(function, scaling) if scaling else function
        directions = self.plane.directions[:, self.transform.columns or slice(None)]
        origin = self.transform(self.plane.origin)
        return function.restricted(Flat(origin, directions / scaling.spread if scaling else directions))

    @property
    def function(self) -> Function:
        return self.on_plane(self.model.function)

    @property
    def scores(self) -> Function:
        return self.on_plane(self.model.scores)

    def _in_plane(self, marks: Iterable[m.Mark]) -> Iterator[m.Mark]:
        """Places are projected, an ellipse becomes its shadow, and a function is restricted."""
        if self._is_as_learned:
            yield from marks
            return
        scaling, projection = self.transform.scaling, self.plane.projection[self.transform.columns or slice(None)]
        stretch = scaling.spread[:, None] * projection if scaling else projection
        for mark in marks:
            if isinstance(mark, m.Box):
                yield from self._box(mark, projection)
                continue
            changes: dict[str, Any] = {}
            for field in fields(mark):
                value = getattr(mark, field.name)
                if field.name in _PLACES:
                    changes[field.name] = self.plane.place_of(self.transform.inverse(value))
                elif field.name == "covariance" and value is not None:
                    changes[field.name] = stretch.T @ value @ stretch
                elif field.name == "function":
                    changes[field.name] = self.on_plane(value)
            if isinstance(mark, m.Bumps) and scaling:
                changes = {"centres": scaling.inverse(mark.centres), "sigma": mark.sigma * scaling.spread[0]}
            placed = replace(mark, **changes)
            yield from self._on_line(placed, mark) if self.plane.is_line else [placed]

    def _box(self, box: m.Box, projection: Array) -> Iterator[m.Mark]:
        """Its shadow, if the axes are features. Only a learner that ignores units has any."""
        features = [np.flatnonzero(axis) for axis in projection.T]
        if max(map(len, features)) == 1:
            low = [box.low[own[0]] if len(own) else -np.inf for own in features]
            high = [box.high[own[0]] if len(own) else np.inf for own in features]
            yield replace(box, low=np.array(low), high=np.array(high))

    def _on_line(self, mark: m.Mark, original: m.Mark) -> Iterator[m.Mark]:
        """Rings go to their points' lanes. The rest stand just above the line, and an ellipse is an interval."""
        owner = mark.of_component if mark.of_class is None else mark.of_class
        height = np.array([0, RISE * (1 + (owner or 0) % 4)])
        match mark:
            case m.Rings(points, labels):
                assert isinstance(original, m.Rings)
                if labels is None:  # all the points at those places
                    rows = np.isin(self.model.X[:, 0], original.points)
                    points, labels = self.plane.place_of(self.transform.inverse(self.model.X[rows])), self.model.y[rows]
                yield replace(mark, points=np.column_stack([points[:, 0], lane_of(self.slots[labels])]))
            case m.Ellipse(centre, covariance, radius):
                reach, tick = np.array([radius * covariance[0, 0] ** 0.5, 0]), np.array([0, RISE / 3])
                ends = [-reach + tick, -reach - tick, -reach, reach, reach + tick, reach - tick]
                yield m.Path(
                    centre + height + np.array(ends),
                    role=mark.role,
                    name=mark.name.replace("ellipse", "interval"),
                    of_class=mark.of_class,
                    of_component=mark.of_component,
                )
            case m.Dots() | m.Path():
                yield replace(mark, points=mark.points + height)
            case m.Arrow(start, end):
                yield replace(mark, start=start + 4 * height, end=end + 4 * height)
            case m.Label(at):
                yield replace(mark, at=at + height, covariance=None)
            case m.Segments():
                pass
            case _:
                yield mark

    def placed(self, marks: Iterable[m.Mark]) -> tuple[m.Mark, ...]:
        return tuple(self._in_plane(marks))

    @cached_property
    def marks(self) -> list[m.Mark]:
        return list(self._in_plane(self.model.marks()))

    def marks_at(self, xy: Array) -> list[m.Mark]:
        return list(self._in_plane(self.model.marks_at(self.prepared(xy))))

    def reading(self, xy: Array) -> str:
        return self.model.reading(self.prepared(xy))
