"""The small plots that a model asks for, and the curve of a run."""

import numpy as np

from ..algorithms.core import marks as m
from ..algorithms.core.numbers import Array
from ..scene.evaluation import Fit
from ..scene.scene import Scene
from ..scene.view import View
from .axes import named_axis, numeric_axis
from .legend import inset_legend
from .marks import MarkPainter
from .polylines import rectangles, segments
from .primitives import Axis, Fill, Legend, Markers, Picture, Primitive, Stroke, Symbol, Text, Viewport
from .themes import DASHED, Theme, faded


def chart_width(chart: m.Chart) -> float:
    """Its share of the row: a single column of bars needs little."""
    return 0.55 if len(chart.columns) == 1 else 1.0


def _extent(mark: m.Mark) -> Array:
    """Points that a chart must show for this mark. Curves of a function fill whatever view there is."""
    if isinstance(mark, m.Ellipse):
        reach = mark.radius * np.sqrt(np.abs(np.diag(mark.covariance)))
        return np.array([mark.centre - reach, mark.centre + reach])
    if isinstance(mark, m.Cells):
        return np.column_stack([mark.xs[[0, -1]], mark.ys[[0, -1]]])
    places = [getattr(mark, name) for name in ("points", "starts", "ends", "start", "end", "at") if hasattr(mark, name)]
    everything = np.vstack([np.empty((0, 2)), *places])
    return everything[np.isfinite(everything).all(axis=1)]


def _view_of_bars(bars: list[m.Bars], columns: int) -> View:
    heights = np.concatenate([[0, 1e-300], *(bar.heights for bar in bars)])
    columns = max(columns, 1, *(len(bar.heights) for bar in bars))
    return View(0, columns, 1.08 * np.nanmin(heights), 1.08 * np.nanmax(heights), equal=False)


def chart_picture(chart: m.Chart, fit: Fit, scene: Scene, theme: Theme, width: float, height: float) -> Picture:
    bars = [mark for mark in chart.marks if isinstance(mark, m.Bars)]
    if bars:
        view = _view_of_bars(bars, len(chart.columns))
    elif chart.rows and chart.columns:
        view = View(0, len(chart.columns), 0, len(chart.rows), False)
    else:
        view = View.around(np.vstack([np.empty((0, 2)), *map(_extent, chart.marks)]), equal=False)
    viewport = Viewport.of(view, width, height)
    view, size = viewport.view, theme.text_size
    painter = MarkPainter(viewport, theme.for_classes(scene.classes, scene.colours), fit.slots, scene.plotted)
    primitives = [primitive for mark in chart.marks for primitive in painter.paint(mark)]
    places = sorted({bar.of_component or 0 for bar in bars})
    for bar in bars:
        shown, thickness = np.flatnonzero(np.isfinite(bar.heights)), 0.8 / len(places)
        left = shown + 0.1 + thickness * places.index(bar.of_component or 0)
        colour = theme.accent if bar.role is m.Role.FOCUS else theme.line(bar.role, painter.colour(bar))[0]
        primitives.append(Fill(rectangles(left, left + thickness, 0 * left, bar.heights[shown]), colour))
    legend = {mark.name: painter.sample(mark) for mark in chart.marks if mark.name and isinstance(mark, m.Path)}
    primitives += inset_legend(
        legend, viewport, theme, [mark.points for mark in chart.marks if isinstance(mark, m.Path)]
    )
    x = (
        named_axis("", chart.columns, width / (0.55 * size))
        if chart.columns
        else numeric_axis("", view.left, view.right, width / (6 * size))
    )
    y = (
        named_axis("", chart.rows, height / (1.2 * size), True)
        if chart.rows
        else numeric_axis("", view.bottom, view.top, height / (3 * size))
    )
    return Picture(viewport, tuple(primitives), x, y, {}, chart.title)


def _envelope(values: Array, columns: int) -> Array:
    """The curve, thinned to its highest and lowest point in each of so many columns."""
    steps = np.arange(len(values))
    if len(values) > 2 * columns:
        starts = np.linspace(0, len(values), columns, endpoint=False).astype(int)
        extremes = np.column_stack([np.maximum.reduceat(values, starts), np.minimum.reduceat(values, starts)])
        steps, values = np.append(np.repeat(starts, 2), len(values) - 1), np.append(extremes, values[-1])
    return np.column_stack([steps, values])


def run_curve(fit: Fit, theme: Theme, width: float, height: float, bare: bool = False) -> Picture:
    """The run's numbers against the step, with the present step marked. A `bare` one has no axes."""
    assert fit.run
    curves, last = np.nan_to_num(fit.run.curves, posinf=0, neginf=0), max(fit.run.last_index, 1)
    low, high = curves.min(), curves.max()
    if fit.errors:
        low, high = 0, max(high, *(curve[:, 1].max() for curve in fit.errors.values()))
    margin = 0.14 * (high - low) or 0.1 * abs(high) or 1
    view = View.around(np.array([[0, low], [last, high]]), equal=False)
    view = View(-0.015 * last, 1.015 * last, min(view.bottom, low - margin), max(view.top, high + margin), False)
    viewport = Viewport.of(view, width, height)
    cursor = segments(np.array([[fit.index, view.bottom]]), np.array([[fit.index, view.top]]))
    primitives: list[Primitive] = [Stroke(cursor, faded(theme.ink, 0.45), theme.scale)]
    legend: Legend = {}
    for k, (name, values) in enumerate(zip(fit.learner.curves, curves.T, strict=True)):
        colour, line = theme.muted if k else theme.accent, _envelope(values, int(width / 2))
        thickness = theme.scale * (1.6 if len(line) < 120 else 1)
        legend[name] = stroke = Stroke(line, colour, thickness, DASHED if k and len(line) < 120 else ())
        dot = Symbol("circle", 8 * theme.scale, colour, theme.paper, theme.scale)
        primitives += [stroke, Markers(np.array([[fit.index, values[fit.index]]]), dot)]
    for (name, curve), colour in zip(fit.errors.items(), (theme.muted, theme.palette[1]), strict=False):
        legend[name] = stroke = Stroke(curve, colour, 1.4 * theme.scale)
        primitives.insert(1, stroke)
    size = theme.text_size
    names = ", ".join(name + (" (grey)" if k else "") for k, name in enumerate(fit.learner.curves))
    if fit.errors:
        names += "; training error (grey)" + ", test error (orange)" * (len(fit.errors) - 1)
    if bare and fit.errors:
        for row, (name, sample) in enumerate(legend.items()):
            assert isinstance(sample, Stroke)
            at = viewport.to_data(np.array([width - 0.6 * size, (0.65 + 0.95 * row) * size]))
            primitives.append(Text(at, name, sample.colour, 0.8 * size, anchor="right"))
        return Picture(viewport, tuple(primitives), Axis(), Axis(), legend)
    if bare:
        falls = curves[-1, 0] < curves[0, 0]
        at = viewport.to_data(np.array([width * 0.6, 0.8 * size if falls else height - 0.8 * size]))
        primitives.insert(len(primitives) - 1, Text(at, names, theme.muted, 0.85 * size, faded(theme.paper, 0.75)))
        return Picture(viewport, tuple(primitives), Axis(), Axis(), legend)
    x = numeric_axis("step", view.left, view.right, width / (7 * size), whole=True)
    y = numeric_axis("", view.bottom, view.top, height / (3 * size))
    return Picture(viewport, tuple(primitives), x, y, legend, names)
