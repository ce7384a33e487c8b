"""Weight space: the loss with the path of the steps, or the constraints with their solutions."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...algorithms.core.marks import Boundary, Mark, Role
from ...algorithms.core.numbers import Array, number
from ...scene.clipping import clip_polygons
from ...scene.outcome import Outcome
from ...scene.scene import Scene, Study
from ...scene.view import View
from ...scene.views import with_study
from ...scene.weights import WeightSpace, own_rule
from ..contours import Tracer
from ..plot import numeric_axes
from ..polylines import clipped, segments
from ..primitives import Fill, Legend, Markers, Picture, Primitive, Stroke, Swatch, Symbol, Target, Viewport
from ..themes import Theme, faded, mixed

BANDS, MAX_CONSTRAINTS = 10, 120


def _frame(view: View) -> Array:
    return np.array(
        [[view.left, view.top], [view.right, view.top], [view.right, view.bottom], [view.left, view.bottom]]
    )


def _lines(margins: Array, view: View) -> Array:
    """Where each margin is zero, within the view."""
    frames = np.tile(_frame(view), (len(margins), 1, 1))
    cuts = clip_polygons(frames, margins[:, :2] @ _frame(view).T + margins[:, 2:])[1]
    return segments(cuts[:, 0], cuts[:, 1])


def solutions(margins: Array, view: View) -> Array:
    """The outline of the places at which every margin is positive: cut by the worst constraint, again and again."""
    polygon, size = _frame(view), np.abs(margins[:, :2]) @ view.size + 1e-300
    for _ in range(60):
        values = margins[:, :2] @ polygon.T + margins[:, 2:]
        worst = (values.min(axis=1) / size).argmin()
        if values[worst].min() > -1e-9 * size[worst]:
            break
        cut = clip_polygons(polygon[None], values[worst][None])[0]
        if not len(cut):
            return np.empty((0, 2))
        polygon = cut[0]
    return polygon


def cone(space: WeightSpace, is_second: Array) -> Array:
    """The w for which some b solves it: those on which the whole second class lies beyond the whole first."""
    angles = np.linspace(0, 2 * np.pi, 720, endpoint=False)
    directions = np.array([np.cos(angles), np.sin(angles)]) * space.view.size[:, None]
    sample = slice(None, None, len(is_second) // 2_000 + 1)
    along, is_second = space.margins[sample, :2] @ directions, is_second[sample]
    if is_second.all() or not is_second.any():
        return np.empty((0, 2))
    solves = along[is_second].min(axis=0) + along[~is_second].min(axis=0) > 0
    rim = np.roll(directions, -solves.argmin(), axis=1)[:, np.roll(solves, -solves.argmin())]
    return np.vstack([[0, 0], 3 * rim.T]) if solves.any() else np.empty((0, 2))


def _loss_surface(space: WeightSpace, viewport: Viewport, theme: Theme, legend: Legend) -> Iterator[Primitive]:
    assert space.losses is not None
    tracer, losses = Tracer.over(viewport, space.xs, space.ys), space.losses
    levels = np.unique(np.quantile(losses, np.linspace(0.06, 0.95, BANDS) ** 2))
    colours = [mixed(theme.paper, theme.accent, 0.42 * (1 - i / len(levels))) for i in range(len(levels) + 1)]
    yield Fill(tracer.everything, colours[0])
    yield from map(Fill, tracer.above(losses, levels), colours[1:])
    yield Stroke(tracer.level(losses, tuple(levels)), faded(theme.accent, 0.35), theme.scale)
    legend["the loss, from low to high"] = Swatch(tuple(colours))


def _constraints(space: WeightSpace, outcome: Outcome, theme: Theme, legend: Legend) -> Iterator[Primitive]:
    fit, green = outcome.active, theme.palette[2]
    assert fit.model
    labels, stride = fit.model.y, len(space.margins) // MAX_CONSTRAINTS + 1
    areas = {"solution cone": (solutions(space.margins, space.view), 0.5)}
    if space.held is not None:
        areas = {
            "solution cone": (cone(space, labels == 1), 0.18),
            "solutions with this offset": areas["solution cone"],
        }
    for name, (area, depth) in areas.items():
        if len(area):
            legend[name] = Swatch((mixed(theme.paper, green, depth),))
            yield Fill(area, faded(green, depth))
    for k, slot in enumerate(fit.slots):
        yield Stroke(
            _lines(space.margins[labels == k][::stride], space.view), faded(theme.class_colour(slot), 0.45), theme.scale
        )
    legend["a point's constraint"] = Stroke(np.empty((0, 2)), faded(theme.ink, 0.4), theme.scale)
    yield Stroke(_lines(space.margins[list(getattr(fit.model, "focus", ()))], space.view), theme.alarm, 2 * theme.scale)


def _weights_at(view: View, at: Array) -> tuple[float, float]:
    across, down = at.clip(0, 1).tolist()
    return view.left + across * (view.right - view.left), view.top + down * (view.bottom - view.top)


def _try(space: WeightSpace, scene: Scene, at: Array, before: Array | None) -> Scene:
    """Let go on the learner's own weights, the user's are taken away."""
    weights = _weights_at(space.view, at)
    is_home = (np.abs(weights - space.path[-1]) < 0.015 * space.view.size).all()
    return with_study(scene, weights=None if is_home else weights)


def weights_picture(space: WeightSpace, outcome: Outcome, theme: Theme, width: float, height: float) -> Picture:
    fit, study, view = outcome.active, outcome.scene.study or Study(), space.view
    viewport, legend = Viewport.of(view, width, height), Legend()
    primitives = list(
        _constraints(space, outcome, theme, legend)
        if space.losses is None
        else _loss_surface(space, viewport, theme, legend)
    )
    primitives.append(Markers(np.zeros((1, 2)), Symbol("crosshair", 16 * theme.scale, theme.ink)))
    if len(space.path) > 1:
        legend["the steps"] = path = Stroke(clipped(space.path, viewport), theme.ink, 1.5 * theme.scale)
        primitives += [
            path,
            Markers(space.path[view.contains(space.path)][:60], Symbol("circle", 4.5 * theme.scale, theme.ink)),
        ]
    primitives.append(
        Markers(space.path[-1:], Symbol("circle", 11 * theme.scale, theme.paper, theme.ink, 3 * theme.scale))
    )
    if study.weights:
        legend["your weights"] = own = Markers(
            np.array([study.weights]), Symbol("diamond", 13 * theme.scale, theme.alarm, theme.paper)
        )
        primitives.append(own)

    def light(at: Array) -> Iterator[Mark]:
        rule = own_rule(fit, _weights_at(view, at))
        if rule and fit.slice:
            yield Boundary(fit.slice.on_plane(rule), role=Role.BEFORE)

    def echo(xy: Array) -> Iterator[Primitive]:
        """The constraint of the nearest point."""
        distances = np.linalg.norm((outcome.scene.plotted.X - xy) / outcome.scene.view.size, axis=1)
        if distances.min() < 0.03:
            yield Stroke(_lines(space.margins[[distances.argmin()]], view), theme.alarm, 2 * theme.scale)

    x, y = numeric_axes(viewport, ("w", "b") if space.held is None else ("w₁", "w₂"), theme)
    title = (
        "Weight space"
        if space.held is None
        else f"Weight space, with f = {number(round(space.held, 6), 2)} at the points' mean"
    )
    target = Target(_frame(view)[::2], "Drag to try other weights.", partial(_try, space), "Move weights", True, light)
    return Picture(viewport, tuple(primitives), x, y, legend, title, targets=(target,), echo=echo)
