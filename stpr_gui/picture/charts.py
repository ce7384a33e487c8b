"""The small plots that a model asks for, and the curve of a run."""

from collections.abc import Iterator

import numpy as np

from ..algorithms.core import marks as m
from ..algorithms.core.numbers import Array
from ..scene.outcome import Fit
from ..scene.scene import Scene
from ..scene.view import View
from .axes import named_axis, numeric_axis
from .legend import inset_legend
from .marks import MarkPainter
from .polylines import rectangles, segments
from .primitives import Axis, Fill, Markers, Picture, Stroke, Symbol, Text, Viewport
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


def _view_of(chart: m.Chart, bars: list[m.Bars]) -> View:
    if bars:
        return _view_of_bars(bars, len(chart.columns))
    if chart.rows and chart.columns:
        return View(0, len(chart.columns), 0, len(chart.rows), equal=False)
    return View.around(np.vstack([np.empty((0, 2)), *map(_extent, chart.marks)]), equal=False)


def _bars(bars: list[m.Bars], painter: MarkPainter, theme: Theme) -> Iterator[Fill]:
    places = sorted({bar.of_component or 0 for bar in bars})
    for bar in bars:
        shown, thickness = np.flatnonzero(np.isfinite(bar.heights)), 0.8 / len(places)
        left = shown + 0.1 + thickness * places.index(bar.of_component or 0)
        colour = theme.accent if bar.role is m.Role.FOCUS else theme.line(bar.role, painter.colour(bar))[0]
        yield Fill(rectangles(left, left + thickness, 0 * left, bar.heights[shown]), colour)


def chart_picture(chart: m.Chart, fit: Fit, scene: Scene, theme: Theme, width: float, height: float) -> Picture:
    bars = [mark for mark in chart.marks if isinstance(mark, m.Bars)]
    paths = [mark for mark in chart.marks if isinstance(mark, m.Path)]
    viewport = Viewport.of(_view_of(chart, bars), width, height)
    painter = MarkPainter(viewport, theme.for_classes(scene.classes, scene.colours), fit.slots, scene.plotted)
    legend = {path.name: painter.sample(path) for path in paths if path.name}
    primitives = (
        *(primitive for mark in chart.marks for primitive in painter.paint(mark)),
        *_bars(bars, painter, theme),
        *inset_legend(legend, viewport, theme, [path.points for path in paths]),
    )
    view, em = viewport.view, theme.text_size
    x = numeric_axis("", view.left, view.right, width / (6 * em))
    y = numeric_axis("", view.bottom, view.top, height / (3 * em))
    if chart.columns:
        x = named_axis("", chart.columns, width / (0.55 * em))
    if chart.rows:
        y = named_axis("", chart.rows, height / (1.2 * em), downwards=True)
    return Picture(viewport, primitives, x, y, {}, chart.title)


def _envelope(values: Array, columns: int) -> Array:
    """The curve, thinned to its highest and lowest point in each of so many columns."""
    steps = np.arange(len(values))
    if len(values) > 2 * columns:
        starts = np.linspace(0, len(values), columns, endpoint=False).astype(int)
        extremes = np.column_stack([np.maximum.reduceat(values, starts), np.minimum.reduceat(values, starts)])
        steps, values = np.append(np.repeat(starts, 2), len(values) - 1), np.append(extremes, values[-1])
    return np.column_stack([steps, values])


def _view_of_run(curves: Array, errors: dict[str, Array]) -> View:
    last, low, high = max(len(curves) - 1, 1), curves.min(), curves.max()
    if errors:
        low, high = 0, max(high, *(curve[:, 1].max() for curve in errors.values()))
    margin = 0.14 * (high - low) or 0.1 * abs(high) or 1
    view = View.around(np.array([[0, low], [last, high]]), equal=False)
    return View(-0.015 * last, 1.015 * last, min(view.bottom, low - margin), max(view.top, high + margin), equal=False)


def _names(fit: Fit) -> str:
    """The curves' names, with their colours in words."""
    first, *others = fit.learner.curves
    names = ", ".join([first, *(f"{name} (grey)" for name in others)])
    errors = ", ".join(f"{name} ({colour})" for name, colour in zip(fit.errors, ("grey", "orange"), strict=False))
    return f"{names}; {errors}" if errors else names


def _inset_names(fit: Fit, strokes: dict[str, Stroke], viewport: Viewport, theme: Theme) -> Iterator[Text]:
    """Where the curves are least likely to be."""
    assert fit.run
    em = theme.text_size
    if fit.errors:
        for row, (name, stroke) in enumerate(strokes.items()):
            at = viewport.to_data(np.array([viewport.width - 0.6 * em, (0.65 + 0.95 * row) * em]))
            yield Text(at, name, stroke.colour, 0.8 * em, anchor="right")
    else:
        falls = fit.run.curves[-1, 0] < fit.run.curves[0, 0]
        at = viewport.to_data(np.array([0.6 * viewport.width, 0.8 * em if falls else viewport.height - 0.8 * em]))
        yield Text(at, _names(fit), theme.muted, 0.85 * em, faded(theme.paper, 0.75))


def run_curve(fit: Fit, theme: Theme, width: float, height: float, bare: bool = False) -> Picture:
    """The run's numbers against the step, with the present step marked. A `bare` one has no axes."""
    assert fit.run
    curves = np.nan_to_num(fit.run.curves, posinf=0, neginf=0)
    view = _view_of_run(curves, fit.errors)
    viewport, strokes, dots = Viewport.of(view, width, height), {}, []
    for k, (name, values) in enumerate(zip(fit.learner.curves, curves.T, strict=True)):
        colour, line = theme.muted if k else theme.accent, _envelope(values, int(width / 2))
        is_short = len(line) < 120
        strokes[name] = Stroke(line, colour, theme.scale * (1.6 if is_short else 1), DASHED if k and is_short else ())
        dot = Symbol("circle", 8 * theme.scale, colour, theme.paper, theme.scale)
        dots.append(Markers(np.array([[fit.index, values[fit.index]]]), dot))
    for (name, curve), colour in zip(fit.errors.items(), (theme.muted, theme.palette[1]), strict=False):
        strokes[name] = Stroke(curve, colour, 1.4 * theme.scale)
    cursor = segments(np.array([[fit.index, view.bottom]]), np.array([[fit.index, view.top]]))
    lines = Stroke(cursor, faded(theme.ink, 0.45), theme.scale), *reversed(strokes.values())
    if bare:
        return Picture(
            viewport, (*lines, *_inset_names(fit, strokes, viewport, theme), *dots), Axis(), Axis(), {**strokes}
        )
    x = numeric_axis("step", view.left, view.right, width / (7 * theme.text_size), whole=True)
    y = numeric_axis("", view.bottom, view.top, height / (3 * theme.text_size))
    return Picture(viewport, (*lines, *dots), x, y, {**strokes}, _names(fit))
