"""Turns a model's marks into primitives, by the theme."""

from collections.abc import Iterator
from dataclasses import replace
from functools import singledispatchmethod

import numpy as np

from ..algorithms.core import marks as m
from ..algorithms.core.numbers import Array
from ..scene.points import Points
from . import polylines
from .contours import CELL, Tracer
from .points import CROWD, blends, markers, training_markers
from .primitives import Colour, Emblem, Fill, Markers, Primitive, Stroke, Swatch, Symbol, Text, Viewport
from .themes import Theme, faded, mixed

RELIEF_BANDS = 5
MAX_SEGMENTS = 400
#: More rings than this are drawn faintly, or they would hide the points.
MAX_BOLD_RINGS = 300
_ROUND = np.linspace(0, 2 * np.pi, 33)
_EMBLEMS: dict[type, Array] = {
    m.Ellipse: np.column_stack([0.55 + 0.42 * np.cos(_ROUND), 0.42 * np.sin(_ROUND)]),
    m.Arrow: np.array([[0, 0], [1, 0], [0.75, 0.25], [1, 0], [0.75, -0.25]]),
}


def layer_of(mark: m.Mark) -> str:
    """The layer that shows and hides a mark."""
    if isinstance(mark, m.Rings) and mark.role is not m.Role.FOCUS:
        return "rings"
    return {m.Level: "margins", m.Ellipse: "ellipses", m.Shading: "regions", m.Cells: "regions"}.get(
        type(mark), "geometry"
    )


class MarkPainter:
    def __init__(
        self, viewport: Viewport, theme: Theme, slots: Array, points: Points, tracer: Tracer | None = None
    ) -> None:
        self.viewport, self.theme, self.slots, self.points, self._tracer = viewport, theme, slots, points, tracer

    @property
    def tracer(self) -> Tracer:
        self._tracer = self._tracer or Tracer(self.viewport, CELL, np.empty((0, 2)))
        return self._tracer

    def colour(self, mark: m.Mark) -> Colour | None:
        if mark.of_class is not None:
            return self.theme.class_colour(self.slots[mark.of_class])
        return None if mark.of_component is None else self.theme.component_colour(mark.of_component)

    def stroke(self, mark: m.Mark, line: Array) -> Stroke:
        return Stroke(polylines.clipped(line, self.viewport), *self.theme.line(mark.role, self.colour(mark)))

    def symbol(self, mark: m.Rings | m.Dots) -> Symbol:
        theme, size = self.theme, self.theme.marker_size(len(self.points))
        colour, width, _ = theme.line(mark.role, self.colour(mark))
        if isinstance(mark, m.Rings):
            if mark.role is m.Role.FOCUS:
                return Symbol("circle", size + 14 * theme.scale, None, colour, width)
            if len(mark.points) > MAX_BOLD_RINGS:
                colour, width, _ = theme.line(m.Role.FAINT, self.colour(mark))
            return Symbol(
                "circle", 1.75 * size + theme.scale, None, colour, 0.8 * width if mark.role is m.Role.MAIN else width
            )
        if mark.role is m.Role.FAINT:
            return Symbol("circle", 0.55 * size, colour)
        if mark.role is m.Role.GUIDE:
            return Symbol("circle", 0.6 * size, theme.ink)
        if mark.role is m.Role.FOCUS:
            return Symbol("circle", 11 * theme.scale, colour, theme.paper, 1.5 * theme.scale)
        return Symbol("circle", 11 * theme.scale, theme.paper, colour, 3 * theme.scale)

    def relief_colours(self, mark: m.Shading) -> tuple[Colour, ...]:
        theme = self.theme
        if theme.is_grey:  # with no hues to tell the signs apart, one ramp runs through both
            return tuple(mixed(theme.paper, theme.ink, depth) for depth in np.linspace(0, 0.2, 2 * RELIEF_BANDS))
        low, high = theme.component_colour(0), theme.component_colour(1)
        if mark.between_classes:
            low, high = map(theme.class_colour, self.slots if len(self.slots) == 2 else (0, 1))
        depths = (2.2 if mark.between_classes else 3.4) * theme.wash * (np.arange(RELIEF_BANDS) + 0.3) / RELIEF_BANDS
        return (*(mixed(theme.paper, low, d) for d in depths[::-1]), *(mixed(theme.paper, high, d) for d in depths))

    def sample(self, mark: m.Mark) -> Stroke | Markers | Swatch:
        """What stands for the mark in the legend: the same, in no class's colour."""
        nowhere, mark = np.empty((0, 2)), replace(mark, of_class=None, of_component=None)
        if isinstance(mark, m.Shading):
            return Swatch(self.relief_colours(mark))
        if isinstance(mark, m.Sizes):
            return Markers(nowhere, self.theme.class_symbol(0, self.theme.text_size, self.theme.muted))
        if isinstance(mark, m.Cells) and mark.shares is not None:
            return Swatch(tuple(self.theme.component_colour(k) for k in range(len(mark.shares))))
        emblem = _EMBLEMS.get(type(mark))
        if emblem is not None:
            colour, width, dashes = self.theme.line(mark.role, None)
            return Emblem(emblem, colour, 0.7 * width, dashes)
        return Markers(nowhere, self.symbol(mark)) if isinstance(mark, m.Rings | m.Dots) else self.stroke(mark, nowhere)

    @singledispatchmethod
    def paint(self, mark: m.Mark) -> Iterator[Primitive]:
        yield from ()

    @paint.register
    def _(self, mark: m.Level) -> Iterator[Primitive]:
        yield self.stroke(mark, self.tracer.level(self.tracer.values(mark.function)[mark.output], mark.values))

    @paint.register
    def _(self, mark: m.Boundary) -> Iterator[Primitive]:
        yield self.stroke(
            mark, polylines.simplified(self.tracer.boundary(self.tracer.values(mark.function)), self.viewport)
        )

    @paint.register
    def _(self, mark: m.Shading) -> Iterator[Primitive]:
        heights, (lowest, *colours) = self.tracer.values(mark.function)[mark.output], self.relief_colours(mark)
        yield Fill(self.tracer.everything, lowest)
        levels = mark.extent * np.arange(1 - RELIEF_BANDS, RELIEF_BANDS) / RELIEF_BANDS
        for outline, colour in zip(self.tracer.above(heights, levels), colours, strict=True):
            yield Fill(outline, colour)

    @paint.register
    def _(self, mark: m.Ellipse) -> Iterator[Primitive]:
        yield self.stroke(mark, polylines.ellipse(mark.centre, mark.covariance, mark.radius, self.viewport))

    @paint.register
    def _(self, mark: m.Path) -> Iterator[Primitive]:
        yield self.stroke(mark, mark.points)

    @paint.register
    def _(self, mark: m.Box) -> Iterator[Primitive]:
        view = self.viewport.view
        corners = np.clip([mark.low, mark.high], view.centre - view.size, view.centre + view.size)
        outline = polylines.rectangles(*corners.T.ravel())
        stroke = self.stroke(mark, outline)
        yield Fill(outline, faded(stroke.colour, 0.1))
        yield stroke

    @paint.register
    def _(self, mark: m.Segments) -> Iterator[Primitive]:
        if len(mark.starts) <= MAX_SEGMENTS:
            yield self.stroke(mark, polylines.segments(mark.starts, mark.ends))

    @paint.register
    def _(self, mark: m.Arrow) -> Iterator[Primitive]:
        head = polylines.arrowhead(mark.start, mark.end, 13 * self.theme.scale, self.viewport)
        shaft = self.stroke(mark, np.array([mark.start, head[1:3].mean(axis=0)]))
        yield replace(shaft, width=0.75 * shaft.width)
        yield Fill(head, shaft.colour)

    @paint.register
    def _(self, mark: m.Rings | m.Dots) -> Iterator[Primitive]:
        yield markers(mark.points, self.symbol(mark), self.viewport)

    @paint.register
    def _(self, mark: m.Label) -> Iterator[Primitive]:
        theme = self.theme
        colour = mixed(self.colour(mark) or theme.ink, theme.ink, 0.3)
        label = Text(mark.at, mark.text, colour, 1.05 * theme.text_size, faded(theme.paper, 0.8), 19 * theme.scale)
        yield label if mark.covariance is None else self._at_the_rim(label, mark.covariance)

    def _at_the_rim(self, label: Text, covariance: Array) -> Text:
        """Over or under the 2σ ellipse, where that is in view; best on the side away from the plot's middle."""
        viewport, room = self.viewport, np.array([0.35 * len(label.text), 0.6]) * label.size
        reach = 2 * covariance[1] / np.sqrt(covariance[1, 1] or 1)
        is_a_dot = reach[1] * abs(viewport.scale[1]) < label.size
        outwards = 1 if is_a_dot or label.at[1] >= viewport.view.centre[1] else -1
        for side in outwards, -outwards:
            rim = label.at + side * reach
            place = viewport.to_pixels(rim) - [0, side * label.size]
            if (place > room).all() and (place < [viewport.width, viewport.height] - room).all():
                return replace(label, at=rim, lift=side * label.size)
        return label

    @paint.register
    def _(self, mark: m.Scatter) -> Iterator[Primitive]:
        smaller = self.theme.scaled(0.6 * self.theme.scale)
        points = Points(mark.points, self.points.labels)
        if len(points) > CROWD:  # a small chart could not show more
            points = points[np.random.default_rng(0).choice(len(points), CROWD, replace=False)]
        yield from training_markers(points, self.viewport, smaller)

    @paint.register
    def _(self, mark: m.Cells) -> Iterator[Primitive]:
        theme, depths = self.theme, np.rint(24 * mark.values.ravel()).astype(int)
        if mark.shares is None:
            codes, hues, strength = np.zeros_like(depths), {0: theme.accent}, 1.0
        else:
            (codes, hues), strength = blends(mark.shares.reshape(len(mark.shares), -1), theme), 3.5 * theme.wash
        rows, columns = np.divmod(np.arange(len(depths)), len(mark.xs) - 1)
        groups = codes * 25 + depths
        for group in np.unique(groups).tolist():
            row, column = rows[groups == group], columns[groups == group]
            outline = polylines.rectangles(mark.xs[column], mark.xs[column + 1], mark.ys[row], mark.ys[row + 1])
            yield Fill(outline, mixed(theme.paper, hues[group // 25], strength * (group % 25) / 24))
        starts = [(x, mark.ys[0]) for x in mark.xs] + [(mark.xs[0], y) for y in mark.ys]
        ends = [(x, mark.ys[-1]) for x in mark.xs] + [(mark.xs[-1], y) for y in mark.ys]
        yield Stroke(
            polylines.clipped(polylines.segments(np.array(starts), np.array(ends)), self.viewport),
            theme.paper,
            theme.scale,
        )
