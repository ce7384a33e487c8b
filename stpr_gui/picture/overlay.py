"""The part of a plot that comes from the learners: regions, boundaries, marks and errors."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..algorithms.core import marks as m
from ..algorithms.core.functions import Function, two_class_score
from ..algorithms.core.numbers import Array, percent
from ..scene.outcome import Fit, Outcome, Truth
from ..scene.scene import Scene
from ..scene.slices import Slice
from ..scene.view import View
from ..scene.weights import own_rule
from .annotations import answers_to_queries
from .contours import CELL, Tracer
from .line import CurvePainter, Curves, line_extent
from .marks import MarkPainter, layer_of
from .points import markers
from .polylines import joined, length_in_pixels, looks_angular, rectangles, simplified
from .primitives import Fill, Legend, Markers, Primitive, Remark, Stroke, Swatch, Symbol, Text, Viewport, is_drawn
from .themes import LINE_STYLES, Theme, faded
from .words import name_in_plot, notice_of, plot_title, slice_in_words

#: A boundary that would cover more of the plot than this share is drawn faintly, beneath the points.
MAX_INK, MAX_INK_ON_A_LINE = 0.08, 0.02

#: So many points in view hide the regions beneath them, and cannot be told apart.
CROWD, CROWD_ON_A_LINE = 50_000, 2_000
#: The grid's spacing along a line, in pixels.
LINE_CELL = 1.5
#: A slice through more is too slow to be traced twice.
MAX_REFINED_FEATURES = 16


@dataclass
class Overlay:
    viewport: Viewport
    under: list[Primitive] = field(default_factory=list)  #: beneath the points
    over: list[Primitive] = field(default_factory=list)
    shares: Array | None = None  #: tints the training points
    weights: Array | None = None  #: sizes them
    legend: Legend = field(default_factory=dict)
    title: str = ""
    notice: str = ""
    alarming: bool = False
    curves: Curves | None = None  #: above a line

    @property
    def styles_points(self) -> bool:
        return self.shares is not None or self.weights is not None


def viewport_of(scene: Scene, width: float, height: float) -> Viewport:
    if scene.table is not None and scene.shows_table:
        rows, columns = scene.table.counts.shape
        return Viewport.of(View(0, columns, 0, rows, equal=False), width, height)
    if scene.is_line:
        return Viewport.of(View(scene.view.left, scene.view.right, *line_extent(scene), equal=False), width, height)
    return Viewport.of(scene.view, width, height)


def veil(viewport: Viewport, theme: Theme) -> Fill:
    """Washes out whatever is beneath it."""
    view = viewport.view
    return Fill(rectangles(*np.array([view.left, view.right, view.bottom, view.top])), faded(theme.paper, 0.7))


def dimmed(overlay: Overlay, viewport: Viewport, theme: Theme) -> Overlay:
    """An outdated overlay: pale, beneath the points, and without its words."""
    return replace(overlay, under=[*overlay.under, *overlay.over, veil(viewport, theme)], over=[], notice="")


def boundary_style(scene: Scene, index: int, theme: Theme) -> Stroke:
    """The line of one of the learners on show."""
    place = next(panel.index(index) for panel in scene.panels if index in panel)
    colour = (theme.ink, theme.alarm, theme.accent, *theme.palette[2:5])[place]
    return Stroke(np.empty((0, 2)), colour, 2.4 * theme.scale * theme.weight, LINE_STYLES[place])


def overlay_of(
    outcome: Outcome, panel: int, viewport: Viewport, theme: Theme, cell: float = CELL, is_draft: bool = False
) -> Overlay:
    """`is_draft` is for the middle of a drag: the grid is not refined."""
    theme = theme.within(viewport).for_classes(outcome.scene.classes, outcome.scene.colours)
    return _Composer(outcome, viewport, theme, cell * theme.scale**0.5).compose(outcome.scene.panels[panel], is_draft)


def _stacked(primitives: list[Primitive], viewport: Viewport) -> list[Primitive]:
    """Pale rings lowest, since in EPS they are opaque; and labels on top, each stepping aside for those before."""
    labels: list[Text] = []
    for text in (primitive for primitive in primitives if isinstance(primitive, Text)):
        for lift in (text.lift * factor for factor in (1, 1.7, 2.4, 3.1, -1, -2.4)):
            offsets = [(other.at - text.at) * viewport.scale + [0, lift - other.lift] for other in labels]
            if all(abs(x) > 0.62 * text.size * len(text.text) or abs(y) > 1.25 * text.size for x, y in offsets):
                break
        labels.append(replace(text, lift=lift))

    def is_solid(primitive: Primitive) -> bool:
        return not (isinstance(primitive, Markers) and primitive.symbol.edge and primitive.symbol.edge[3] < 1)

    return [*sorted((primitive for primitive in primitives if not isinstance(primitive, Text)), key=is_solid), *labels]


class _Composer:
    def __init__(self, outcome: Outcome, viewport: Viewport, theme: Theme, cell: float) -> None:
        self.outcome, self.scene, self.viewport, self.theme, self.cell = outcome, outcome.scene, viewport, theme, cell
        self._functions = [fit.slice.function for fit in outcome.fits if fit.slice]
        spacing = np.array([LINE_CELL, np.inf]) if self.scene.is_line else cell
        self.tracer = Tracer(viewport, spacing, self.scene.plotted.X, self._functions)
        self._curve_xs = self.tracer.xs  #: without the thousands that refining may add
        self.overlay = Overlay(viewport)
        self._traced: dict[Function, Array] = {}

    def compose(self, members: list[int], is_draft: bool) -> Overlay:
        scene, fits, overlay = self.scene, self.outcome.fits, self.overlay
        leader = scene.leader_of(members)
        drawn = fits[leader].slice
        if drawn and fits[leader].has_rule:
            if not is_draft:
                self._refine(fits[leader], drawn)
            self._regions(fits[leader], drawn.function)
        if drawn and drawn.hidden_features:
            self._say_slice(fits[leader], drawn)
        boundaries = self._boundaries(members)
        for i in sorted(members, key=lambda i: i != leader):
            self._marks(fits[i], everything=i == leader)
        if scene.is_line:
            self._curves(members)
        if leader == scene.active and self.outcome.earlier:
            self._earlier()
        if self.outcome.truth:
            self._truth(self.outcome.truth)
        for stroke in reversed(boundaries):
            self._place_boundary(stroke)
        threshold, weights = scene.study.on_the_plot if scene.study and leader == scene.active else (0, None)
        if threshold:
            self._threshold(fits[leader], threshold)
        if weights:
            self._own_weights(fits[leader], weights)
        self._errors(fits[leader])
        overlay.title = plot_title(self.outcome, members)
        overlay.notice, overlay.alarming = notice_of(self.outcome, members, named=len(members) > 1)
        overlay.over = _stacked(overlay.over, self.viewport)
        overlay.over += answers_to_queries(scene, fits[leader], self.viewport, self.theme)
        return overlay

    def _place_boundary(self, stroke: Stroke) -> None:
        ink = stroke.width * length_in_pixels(stroke.line, self.viewport) / (self.viewport.width * self.viewport.height)
        if ink < (MAX_INK_ON_A_LINE if self.scene.is_line else MAX_INK):
            self.overlay.over.insert(0, stroke)  # or dense points would hide it
        else:
            self.overlay.under.append(replace(stroke, colour=faded(stroke.colour, 0.3), width=0.5 * self.theme.scale))

    def _say_slice(self, fit: Fit, drawn: Slice) -> None:
        scene = self.scene
        has_rule = fit.has_rule and (scene.shows("regions") or scene.shows("boundary"))
        if not (has_rule or any(hasattr(mark, "function") and scene.shows(layer_of(mark)) for mark in drawn.marks)):
            return
        self.overlay.legend[slice_in_words(scene)] = Remark()
        if scene.through is not None:
            ring = Symbol("circle", 20 * self.theme.scale, None, self.theme.alarm, 2.4 * self.theme.scale)
            self.overlay.over.append(markers(scene.plane.place_of(np.array([scene.through])), ring, self.viewport))
            self.overlay.legend[slice_in_words(scene)] = Markers(np.empty((0, 2)), ring)

    def _curves(self, members: list[int]) -> None:
        """They stand on plain paper, so the regions are left only along the axis."""
        overlay, view = self.overlay, self.viewport.view
        overlay.curves = CurvePainter(self.outcome, members, self.viewport, self.theme, self._curve_xs).paint()
        regions = sum(isinstance(primitive, Fill) for primitive in overlay.under)
        paper = Fill(rectangles(*np.array([view.left, view.right, 0, view.top])), self.theme.paper)
        overlay.under.insert(regions, paper)
        for primitive in overlay.curves.primitives:
            layer = overlay.over if isinstance(primitive, Text | Markers) else overlay.under
            layer.append(primitive)
        overlay.legend |= overlay.curves.legend

    def _refine(self, fit: Fit, drawn: Slice) -> None:
        """Trace again, more finely, if the boundary looks angular or leaves a point in the wrong region."""
        function, xy, cell = drawn.function, self.scene.plotted.X, np.full(2, self.cell)
        has_corners = function.jumps(0) or function.jumps(1)
        is_rough_enough = has_corners or self.scene.is_line or drawn.hidden_features > MAX_REFINED_FEATURES
        if not is_rough_enough and looks_angular(self._boundary(function), self.viewport):
            # Where axes differ in scale, a method that measures distance draws thin stripes across the longer one.
            stretch = self.viewport.pixels_per_distance.max() / self.viewport.pixels_per_distance
            cell /= 2 * np.clip(stretch / 3, 1, 3)
            self.tracer, self._traced = Tracer(self.viewport, cell, xy, self._functions), {}
        if drawn.hidden_features:  # the points are not in the slice
            return
        crowd = CROWD_ON_A_LINE if self.scene.is_line else CROWD
        if len(xy) > crowd and self.viewport.view.contains(xy).sum() > crowd:
            return
        shown = [
            (xy, fit.train.predicted),
            (self.scene.plotted_test.X, fit.test.predicted if self.scene.shows("test") else None),
        ]
        for places, predicted in shown:
            if predicted is None:
                continue
            winners = np.where(predicted < 0, len(fit.slots), np.searchsorted(fit.slots, predicted))
            if self.tracer.pass_through(function, places, winners):
                self._traced = {}

    def _boundary(self, function: Function) -> Array:
        if function not in self._traced:
            self._traced[function] = self.tracer.boundary(self.tracer.values(function))
        return self._traced[function]

    def _line(self, function: Function) -> Array:
        return simplified(self._boundary(function), self.viewport)

    def _regions(self, fit: Fit, function: Function) -> None:
        if self.scene.shows("regions"):
            colours = [*map(self.theme.region_colour, fit.slots), self.theme.undecided_colour]
            self.overlay.under += map(Fill, self.tracer.regions(self.tracer.values(function)), colours)
            if fit.model and fit.model.can_abstain:
                self.overlay.legend["undecided"] = Swatch((self.theme.undecided_colour,))

    def _boundaries(self, members: list[int]) -> list[Stroke]:
        strokes = []
        for i in members:
            fit = self.outcome.fits[i]
            if fit.slice and fit.has_rule and self.scene.shows("boundary"):
                style = boundary_style(self.scene, i, self.theme)
                strokes.append(replace(style, line=self._line(fit.slice.function)))
                if len(members) > 1 or is_drawn(strokes[-1]):
                    self.overlay.legend[name_in_plot(self.outcome, i) if len(members) > 1 else "boundary"] = style
            elif self.scene.is_line and fit.model and len(members) > 1:
                style = boundary_style(self.scene, i, self.theme)
                self.overlay.legend[name_in_plot(self.outcome, i)] = replace(style, colour=self.theme.accent)
        return strokes

    def _marks(self, fit: Fit, everything: bool) -> None:
        """Of the learners that share a plot, one shows all its marks and the others only their ellipses."""
        overlay = self.overlay
        painter = MarkPainter(self.viewport, self.theme, fit.slots, self.scene.plotted, self.tracer)
        for mark in fit.slice.marks if fit.slice else ():
            is_wanted = everything or (isinstance(mark, m.Ellipse) and mark.role is m.Role.MAIN)
            if not (is_wanted and self.scene.shows(layer_of(mark))):
                continue
            if isinstance(mark, m.Tint):
                overlay.shares = mark.shares
            if isinstance(mark, m.Sizes):
                overlay.weights, overlay.legend[mark.name] = mark.weights, painter.sample(mark)
            primitives = list(painter.paint(mark))
            on_top = isinstance(mark, m.Rings | m.Dots | m.Label | m.Arrow | m.Ellipse) or mark.role is m.Role.FOCUS
            (overlay.over if on_top else overlay.under).extend(primitives)
            if mark.name and any(map(is_drawn, primitives)):
                overlay.legend.setdefault(mark.name, painter.sample(mark))

    def _earlier(self) -> None:
        line = joined([self._line(function) for function in self.outcome.earlier])
        self.overlay.legend["earlier samples"] = stroke = Stroke(line, faded(self.theme.ink, 0.3), self.theme.scale)
        self.overlay.under.append(stroke)

    def _truth(self, truth: Truth) -> None:
        theme, scores = self.theme, self.tracer.values(truth.function)
        if len(scores) > len(truth.slots) and "undecided" not in self.overlay.legend:
            shade = faded(theme.ink, 0.16)
            self.overlay.under.append(Fill(self.tracer.regions(scores)[-1], shade))
            self.overlay.legend["rejected"] = Swatch((shade,))
        stroke = Stroke(self._line(truth.function), faded(theme.palette[2], 0.85), 4 * theme.scale * theme.weight)
        self.overlay.over.insert(0, stroke)
        self.overlay.legend["true Bayes boundary"] = stroke

    def _threshold(self, fit: Fit, threshold: float) -> None:
        if fit.slice and fit.has_rule and len(fit.slots) == 2:
            scores = two_class_score(self.tracer.values(fit.slice.scores))
            stroke = Stroke(self.tracer.level(scores, (threshold,)), *self.theme.line(m.Role.FOCUS, None))
            if is_drawn(stroke):
                self.overlay.legend["your threshold"] = stroke
                self.overlay.over.insert(0, stroke)

    def _own_weights(self, fit: Fit, weights: tuple[float, float]) -> None:
        rule = own_rule(fit, weights)
        if rule and fit.model and fit.slice:
            error = np.mean((rule(fit.model.X)[:, 0] > 0) != fit.model.y)
            stroke = Stroke(self._line(fit.slice.on_plane(rule)), *self.theme.line(m.Role.FOCUS, None))
            self.overlay.legend[f"your weights: {percent(error)} wrong"] = stroke
            self.overlay.over.insert(0, stroke)

    def _errors(self, fit: Fit) -> None:
        scene, theme = self.scene, self.theme
        for layer, points, score, size in (
            ("points", scene.plotted, fit.train, 1.0),
            ("test", scene.plotted_test, fit.test, 0.7),
        ):
            if scene.shows("errors") and scene.shows(layer) and score.wrong is not None and score.wrong.any():
                cross = Symbol("cross", size * 1.15 * theme.marker_size(len(points)), theme.ink)
                self.overlay.over.insert(0, markers(points.X[score.wrong], cross, self.viewport))
                self.overlay.legend.setdefault("misclassified", Markers(np.empty((0, 2)), cross))
