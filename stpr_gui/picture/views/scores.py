"""Each class's histogram along the score, beneath the method's loss."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...algorithms.core.losses import LOSSES
from ...algorithms.core.marks import Level, Mark, Role
from ...algorithms.core.numbers import Array
from ...scene.outcome import Outcome
from ...scene.scene import Scene, Study
from ...scene.scores import Scores
from ...scene.view import View
from ...scene.views import with_study
from ..axes import numeric_axis, shortened
from ..polylines import rectangles, segments, where_positive
from ..primitives import Axis, Fill, Legend, Picture, Primitive, Stroke, Target, Viewport
from ..themes import DASHED, LINE_STYLES, Theme, faded

#: The losses are drawn up to the first; the histograms together take the second, beneath zero.
TOP, DEPTH = 3.2, 3.0


def _loss_curves(scores: Scores, everything: bool, theme: Theme) -> Legend:
    """For a point of the second class. Each is scaled to 1 at the boundary, where it can be."""
    low, high = scores.edges[[0, -1]]
    f = np.union1d(np.linspace(low, high, 120), np.clip([0, 1], low, high))
    curves: Legend = {"0–1 loss": Stroke(np.array([[low, 1], [0, 1], [0, 0], [high, 0]]), theme.ink, 1.6 * theme.scale)}
    others = [name for name in LOSSES if everything and name not in (scores.surrogate, "Perceptron")]
    for i, name in enumerate([scores.surrogate, *others]):
        margins = 2 * f if name == "exponential" and i else f
        heights = LOSSES[name](margins) / (LOSSES[name](np.zeros(1))[0] or 1)
        line = where_positive(np.column_stack([f, heights]), TOP - heights)
        colour = theme.component_colour(i - 1) if i else theme.accent
        curves[f"{name} loss"] = Stroke(line, colour, (1.5 if i else 2.6) * theme.scale, LINE_STYLES[i])
    return curves


def _floors(lanes: int) -> Array:
    """The first class is at the top."""
    return -DEPTH * np.arange(1, lanes + 1) / lanes


def _histograms(scores: Scores, slots: Array, theme: Theme) -> Iterator[Primitive]:
    edges, unit = scores.edges, 0.85 * DEPTH / len(slots) / scores.counts.max()
    for slot, counts, floor in zip(slots, scores.counts, _floors(len(slots)), strict=True):
        bars = rectangles(edges[:-1], edges[1:], np.full(len(counts), floor), floor + unit * counts)
        yield Fill(bars, theme.class_colour(slot))
        yield Stroke(np.array([[edges[0], floor], [edges[-1], floor]]), theme.hairline, theme.scale)


def _lanes_axis(names: list[str], has_loss: bool) -> Axis:
    middles = _floors(len(names)) + DEPTH / len(names) / 2
    if not has_loss:
        return Axis("class", tuple(zip(middles, names, strict=True))[::-1])
    lanes = [(middle, f"class {name}" if name.isdigit() else name) for middle, name in zip(middles, names, strict=True)]
    return Axis("loss", (*lanes[::-1], *((float(y), str(y)) for y in range(4))))


def _set_threshold(scores: Scores, scene: Scene, at: Array, before: Array | None) -> Scene:
    """It snaps to the learner's own."""
    share = float(at[0].clip(0, 1))
    threshold = float(np.interp(share, (0, 1), scores.edges[[0, -1]]))
    return with_study(scene, threshold=0.0 if abs(share - 0.5) < 0.012 else float(f"{threshold:.3g}"))


def scores_picture(scores: Scores, outcome: Outcome, theme: Theme, width: float, height: float) -> Picture:
    fit, study, edges, em = outcome.active, outcome.scene.study or Study(), scores.edges, theme.text_size
    top = TOP if scores.surrogate else 0.1
    viewport = Viewport.of(View(edges[0], edges[-1], -DEPTH, top, equal=False), width, height)

    def upright(*xs: float) -> Array:
        places = np.array([x for x in xs if edges[0] <= x <= edges[-1]])
        return segments(*(np.column_stack([places, np.full(len(places), y)]) for y in (-DEPTH, top)))

    primitives = list(_histograms(scores, fit.slots, theme))
    legend: Legend = {"f(x) = 0": Stroke(upright(0), faded(theme.ink, 0.6), 1.6 * theme.scale)}
    if scores.margins:
        legend["levels on the plot"] = Stroke(upright(*scores.margins), *theme.line(Role.GUIDE, None))
    if scores.surrogate:
        legend |= _loss_curves(scores, study.all_losses, theme)
    if study.threshold and scores.score_at:
        legend["your threshold"] = Stroke(upright(study.threshold), theme.alarm, 2.2 * theme.scale, DASHED)
    primitives += [stroke for stroke in legend.values() if isinstance(stroke, Stroke)]

    names = shortened(tuple(outcome.scene.classes[k] for k in fit.slots), 5)
    label = "f(x)" if scores.score_at else "own class's score − best other"
    x, y = numeric_axis(label, edges[0], edges[-1], width / (6 * em)), _lanes_axis(names, bool(scores.surrogate))
    title = "The points' scores"
    if scores.surrogate:
        title = f"The loss of a point of class {names[1]}, and the points' scores"
    if scores.score_at is None:
        return Picture(viewport, tuple(primitives), x, y, legend, title)

    def light(at: Array) -> Iterator[Mark]:
        assert fit.slice
        yield Level(fit.slice.scores, (float(np.interp(at[0], (0, 1), edges[[0, -1]])),), role=Role.FOCUS)

    def echo(xy: Array) -> Iterator[Primitive]:
        assert scores.score_at
        yield Stroke(upright(scores.score_at(xy)), theme.alarm, 1.5 * theme.scale)

    corners = np.array([[edges[0], top], [edges[-1], -DEPTH]])
    target = Target(corners, "Drag to try a threshold.", partial(_set_threshold, scores), "Move threshold", True, light)
    return Picture(viewport, tuple(primitives), x, y, legend, title, targets=(target,), echo=echo)
