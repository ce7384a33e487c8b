"""Regions, boundaries and level curves, traced from a function's values on a grid that follows the view."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from contourpy import FillType, LineType, contour_generator

from ..algorithms.core.functions import Function, chosen_class, two_class_score
from ..algorithms.core.numbers import Array
from ..algorithms.core.progress import checkpoint
from .polylines import TOLERANCE, joined, simplified, where_positive
from .primitives import Viewport

#: The grid's spacing in pixels. Lines are interpolated within it; it is halved where they would look angular.
CELL = 5.0
#: The data always get at least this many grid lines across them, however far the view is zoomed out.
LINES_ACROSS_DATA = 48
OVERHANG = 0.02
#: Limits on the work of putting every point in its own region.
MAX_EXTRA_NODES, MAX_ROUNDS = 400_000, 30


def _grid_lines(low: float, high: float, count: int, data: Array) -> Array:
    margin = OVERHANG * (high - low)
    lines = np.linspace(low - margin, high + margin, count)
    if len(data):
        first, last = data.min(), data.max()
        first, last = first - (last - first) / 2, last + (last - first) / 2
        if 0 < last - first < 2 * LINES_ACROSS_DATA * (lines[1] - lines[0]) and first < high and last > low:
            lines = np.union1d(lines[(lines < first) | (lines > last)], np.linspace(first, last, 2 * LINES_ACROSS_DATA))
    return lines


def _finite(on_grid: Callable[[Array, Array], Array], xs: Array, ys: Array) -> Array:
    with np.errstate(over="ignore", invalid="ignore"):
        values = on_grid(xs, ys)
        return values if np.isfinite(values.sum()) else np.nan_to_num(values).clip(-1e300, 1e300)


class Tracer:
    def __init__(
        self, viewport: Viewport, cell: float | Array, data: Array, functions: Iterable[Function] = ()
    ) -> None:
        """The grid has lines on both sides of the `functions`' jumps."""
        view, self.viewport = viewport.view, viewport
        axes = []
        for axis, (low, high, pixels) in enumerate(
            ((view.left, view.right, viewport.width), (view.bottom, view.top, viewport.height))
        ):
            count = int(pixels / np.broadcast_to(cell, 2)[axis])  # none for an axis along which nothing varies
            lines = _grid_lines(low, high, count + 8, data[: None if count else 0, axis])
            jumps = np.array([jump for function in functions for jump in function.jumps(axis)])
            extra = np.concatenate([jumps, jumps + 0.02 * (high - low) / pixels])
            axes.append(np.union1d(lines, extra[(extra > low) & (extra < high)]) if len(extra) else lines)
        self.xs, self.ys = axes
        self._values: dict[Function, Array] = {}
        self._tolerance = TOLERANCE
        self._last: tuple[Array, Any] | None = None

    @classmethod
    def over(cls, viewport: Viewport, xs: Array, ys: Array) -> "Tracer":
        """For heights that are known on this grid."""
        tracer = cls(viewport, np.inf, np.empty((0, 2)))
        tracer.xs, tracer.ys = xs, ys
        return tracer

    def values(self, function: Function) -> Array:
        if function not in self._values:
            self._values[function] = _finite(function.on_grid, self.xs, self.ys)
        return self._values[function]

    def _generator(self, heights: Array) -> Any:
        """The last one is kept, as a region, its boundary and the margins are all traced from the same heights."""
        checkpoint()
        if self._last is None or not np.array_equal(self._last[0], heights):
            kinds: dict[str, Any] = {"line_type": LineType.ChunkCombinedNan, "fill_type": FillType.ChunkCombinedOffset}
            self._last = heights, contour_generator(self.xs, self.ys, heights, **kinds)
        return self._last[1]

    def _traced(self, heights: Array, levels: tuple[float, ...]) -> Array:
        generator = self._generator(heights)
        lines = (generator.lines(level)[0][0] for level in levels)
        return joined([line for line in lines if line is not None])

    def level(self, heights: Array, levels: tuple[float, ...]) -> Array:
        return simplified(self._traced(heights, levels), self.viewport)

    def above(self, heights: Array, levels: Iterable[float] = (0.0,)) -> Iterator[Array]:
        """For each level, the outline of the area that is higher."""
        generator = self._generator(heights)
        for level in levels:
            (points,), (offsets,) = generator.filled(level, np.inf)
            rings = np.empty((0, 2)) if points is None else np.insert(points, offsets[1:].astype(int), np.nan, axis=0)
            yield simplified(rings, self.viewport, self._tolerance)

    @property
    def everything(self) -> Array:
        return np.column_stack([self.xs[[0, -1, -1, 0, 0]], self.ys[[0, 0, -1, -1, 0]]])

    def regions(self, scores: Array) -> list[Array]:
        """Each class's area, to be painted in order. Each covers the earlier ones where it beats them all.

        Since they overlap, no gap can open where three regions meet.
        """
        if len(scores) == 1:
            return [self.everything, *self.above(scores[0])]
        outlines, best = [self.everything], scores[0]
        for heights in scores[1:]:
            outlines += self.above(heights - best)
            best = np.maximum(best, heights)
        return outlines

    def boundary(self, scores: Array) -> Array:
        """Where the best two classes tie. Not simplified."""
        if len(scores) <= 2:
            return self._traced(two_class_score(scores), (0.0,))
        pieces = []
        for i, j in self._neighbours(scores):
            line = self._traced(scores[i] - scores[j], (0.0,))
            on_line, _ = self._interpolated(scores, line)
            lead = on_line[i] - np.delete(on_line, [i, j], axis=0).max(axis=0)
            pieces.append(where_positive(line, lead))
        return joined(pieces)

    @staticmethod
    def _neighbours(scores: Array) -> list[tuple[int, int]]:
        if len(scores) == 3:
            return list(combinations(range(3), 2))
        winners = np.zeros(scores.shape[1:], dtype=np.uint8)
        best = scores.max(axis=0)
        for k in reversed(range(len(scores))):
            winners[scores[k] == best] = k
        touching = np.zeros((len(scores), len(scores)), dtype=bool)
        for a, b in (
            (winners[1:], winners[:-1]),
            (winners[:, 1:], winners[:, :-1]),
            (winners[1:, 1:], winners[:-1, :-1]),
        ):
            differ = a != b
            touching[a[differ], b[differ]] = True
        return [(i, j) for i, j in np.argwhere(np.triu(touching | touching.T)).tolist()]

    def pass_through(self, function: Function, xy: Array, winners: Array) -> bool:
        """Add lines through the points that lie in another region than their `winners`. Tells whether any did.

        Where the axes differ in scale, regions are thin stripes across the one with fewer pixels to a unit.
        So that axis gets its lines first.
        """
        in_view = self.viewport.view.contains(xy)
        xy, winners, size = xy[in_view], winners[in_view], len(self.xs) * len(self.ys)
        for _ in range(MAX_ROUNDS):
            scores, leeway = self._interpolated(self.values(function), xy)
            strays = xy[(chosen_class(scores - leeway) != winners) | (chosen_class(scores + leeway) != winners)]
            for axis in np.argsort(self.viewport.pixels_per_distance).tolist():
                lines = np.setdiff1d(strays[:, axis], (self.xs, self.ys)[axis])
                if len(lines):
                    break
            new_nodes = len(lines) * len(self.xs if axis else self.ys)
            if not 0 < new_nodes < size + MAX_EXTRA_NODES - len(self.xs) * len(self.ys):
                break
            self._add_lines(function, axis, lines)
        return len(self.xs) * len(self.ys) > size

    def _add_lines(self, function: Function, axis: int, lines: Array) -> None:
        axes = [self.xs, self.ys]
        exact = function.on_grid if function.has_exact_grid else partial(Function.on_grid, function)
        added = _finite(exact, *(lines if i == axis else own for i, own in enumerate(axes)))
        places = np.searchsorted(axes[axis], lines)
        self._values = {function: np.insert(self.values(function), places, added, axis=2 - axis)}
        axes[axis] = np.insert(axes[axis], places, lines)
        (self.xs, self.ys), self._last = axes, None
        self._tolerance = TOLERANCE / 1000  # regions may now be far thinner than a pixel

    def _interpolated(self, scores: Array, line: Array) -> tuple[Array, Array]:
        """The scores at these places; and how far from those a cell's straight contour lines may take them to be."""
        x = np.interp(line[:, 0], self.xs, np.arange(len(self.xs)))
        y = np.interp(line[:, 1], self.ys, np.arange(len(self.ys)))
        column = np.nan_to_num(x).astype(int).clip(max=len(self.xs) - 2)
        row = np.nan_to_num(y).astype(int).clip(max=len(self.ys) - 2)
        x, y = x - column, y - row
        a, b, c, d = (scores[:, row + up, column + across] for up in (0, 1) for across in (0, 1))
        leeway = (a - b - c + d) * np.minimum(np.minimum(x, 1 - x), np.minimum(y, 1 - y))
        return (a * (1 - x) + b * x) * (1 - y) + (c * (1 - x) + d * x) * y, leeway
