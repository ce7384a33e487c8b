"""The curves above the points of one feature, with the errors shaded and the user's own threshold."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from ..algorithms.core import marks as m
from ..algorithms.core.numbers import Array, percent, round_number
from ..scene.line import curves_on_show, error_area, heights, offered_curves, own_rule, takes_a_threshold
from ..scene.outcome import Fit, Outcome
from ..scene.plane import lane_of
from ..scene.scene import Scene
from .axes import numeric_axis
from .polylines import joined, segments, simplified
from .primitives import Axis, Colour, Fill, Legend, Markers, Primitive, Stroke, Swatch, Symbol, Text, Viewport
from .themes import DASHED, LINE_STYLES, Theme, faded
from .words import fitted

#: The plot's height at which a threshold has its handle.
HANDLE = 1.03
MAX_BUMPS, MAX_HANDLES = 150, 3
#: A spike, such as k-NN's density has, may leave the plot if it is so many times as high as most of its curve.
MAX_SPIKE = 4
_LABELS = {"densities": "p(x | k)", "joint": "P(k) p(x | k)", "posteriors": "P(k | x)", "scores": "f(x)"}


@dataclass
class Curves:
    primitives: list[Primitive] = field(default_factory=list)
    legend: Legend = field(default_factory=dict)
    axis: Axis = field(default_factory=Axis)
    bells: list[float] = field(default_factory=list)  #: the plot's height at each drawn Gaussian's peak
    handles: list[float] = field(default_factory=list)  #: where a threshold can be taken hold of


def _bell(xs: Array, mean: Array | float, sigma: float) -> Array:
    return np.exp(-np.square((xs - mean) / sigma).clip(max=200) / 2) / (sigma * np.sqrt(2 * np.pi))


class CurvePainter:
    def __init__(self, outcome: Outcome, members: list[int], viewport: Viewport, theme: Theme, xs: Array) -> None:
        self.outcome, self.scene, self.viewport, self.theme, self.xs = outcome, outcome.scene, viewport, theme, xs
        self.fit, self.members = outcome.fits[self.scene.leader_of(members)], members
        self.kind = curves_on_show(self.scene, self.fit)
        self.is_density = self.kind in ("densities", "joint")
        self.heights = {
            i: heights(outcome.fits[i], self.kind, xs) for i in members if self._has_curves(outcome.fits[i])
        }
        self.drawn = [
            (g.label, self._weight(g.label) * _bell(xs, g.mean[0], g.covariance[0, 0] ** 0.5))
            for g in self.scene.plotted_gaussians
        ]
        self.low, self.high = self._range()
        self.result = Curves()

    def _has_curves(self, fit: Fit) -> bool:
        return self.kind in offered_curves(fit) and (fit.has_rule or not (fit.model and fit.model.is_classifier))

    def _weight(self, slot: int) -> float:
        """What a drawn Gaussian of this class is multiplied by, as a term of the curves on show."""
        model, slots = self.fit.model, self.fit.slots.tolist()
        share = 1 / sum(gaussian.label == slot for gaussian in self.scene.gaussians)
        if self.kind == "joint" and model and model.is_classifier and slot in slots:
            return share * float(model.priors[slots.index(slot)])
        return share

    def _range(self) -> tuple[float, float]:
        """Round values, so that the curves hold still during a drag."""
        if self.kind == "posteriors":
            return 0, 1
        curves = [*self.heights.values()]
        if not self.is_density:
            xs = self.scene.plotted.X[:, 0]
            near = (self.xs >= xs.min()) & (self.xs <= xs.max()) if len(xs) else self.xs < np.inf
            values = np.concatenate([[0], *(own[:, near | ~near.any()].ravel() for own in curves)])
            least = max(np.ptp(values) or 5, 1e-90) / 10
            return -round_number(1.25 * max(-values.min(), least)), round_number(1.25 * max(values.max(), least))
        if self.fit.model and not self.fit.model.is_classifier and self.kind == "joint":
            curves = [own.sum(axis=0) for own in curves]
        peaks = [min(own.max(), MAX_SPIKE * np.quantile(own[own >= 0.02 * own.mean()], 0.9)) for own in curves]
        peaks += [own.max() for _, own in self.drawn]
        return 0, round_number(1.23 * max(*peaks, 0.2 / self.viewport.view.size[0], 1e-90))

    def _line(self, values: Array, xs: Array | None = None) -> Array:
        ys = ((values - self.low) / (self.high - self.low)).clip(0, 3)
        return np.column_stack([self.xs if xs is None else xs, ys])

    def _area(self, values: Array, colour: Colour) -> Fill:
        floor = [[self.xs[-1], 0], [self.xs[0], 0]]
        return Fill(simplified(np.vstack([self._line(values), floor]), self.viewport), colour)

    def _stroke(self, values: Array, colour: Colour, width: float = 2.2, dashes: tuple[float, ...] = ()) -> Stroke:
        line = self._line(values)
        if self.kind == "scores":
            line[values < self.low] = np.nan
        return Stroke(simplified(line, self.viewport), colour, width * self.theme.scale * self.theme.weight, dashes)

    def _colour(self, fit: Fit, row: int, rows: int) -> Colour:
        assert fit.model
        if rows == 1:
            return self.theme.accent
        return self.theme.class_colour(fit.slots[row]) if fit.model.is_classifier else self.theme.component_colour(row)

    def paint(self) -> Curves:
        result, theme = self.result, self.theme
        leader = self.scene.leader_of(self.members)
        shows_errors = self.fit.has_rule and self.scene.shows("errors") and not self.scene.is_asking
        if self.is_density and leader in self.heights and shows_errors:
            result.primitives += self._errors(self.heights[leader])
        result.primitives += self._drawn_gaussians()
        if self.is_density and leader in self.heights and self.scene.shows("geometry"):
            result.primitives += self._bumps()
        if self.is_density and self.outcome.truth:
            result.primitives += self._truth()
        for i, own in self.heights.items():
            result.primitives += self._curves(self.outcome.fits[i], own, LINE_STYLES[self.members.index(i)])
        ends = self.xs[[0, -1]]
        result.primitives.append(Stroke(np.column_stack([ends, [0, 0]]), theme.muted, theme.scale))
        if self.kind == "scores":
            result.primitives.append(Stroke(self._line(np.zeros(2), ends), faded(theme.ink, 0.35), theme.scale))
        if self.heights or self.drawn:
            result.axis = self._axis()
        self._add_threshold()
        return result

    def _add_threshold(self) -> None:
        """The user's own; or else the places at which one can be pulled off the boundary."""
        result = self.result
        if self.scene.threshold is not None and (self.scene.is_asking or takes_a_threshold(self.scene, self.fit)):
            result.primitives += self._threshold(self.scene.threshold)
            result.handles = [self.scene.threshold]
        elif takes_a_threshold(self.scene, self.fit) and self.scene.shows("boundary"):
            changes = np.flatnonzero(np.diff(self._winners()))[:MAX_HANDLES]
            result.handles = ((self.xs[changes] + self.xs[changes + 1]) / 2).tolist()

    def _axis(self) -> Axis:
        model = self.fit.model
        label = "p(x)" if model and len(model.priors) == 1 and self.is_density else _LABELS[self.kind]
        axis = numeric_axis(label, self.low, self.high, self.viewport.height / (5 * self.theme.text_size))
        return replace(
            axis, ticks=tuple(((value - self.low) / (self.high - self.low), text) for value, text in axis.ticks)
        )

    def _curves(self, fit: Fit, curves: Array, dashes: tuple[float, ...]) -> Iterator[Primitive]:
        assert fit.model
        is_mixture = self.kind == "joint" and not fit.model.is_classifier and len(curves) > 1
        if self.is_density and len(curves) == 1 and fit is self.fit:
            yield self._area(curves[0], faded(self.theme.accent, 0.1))
        for row, values in enumerate(curves):
            yield self._stroke(values, self._colour(fit, row, len(curves)), 1.6 if is_mixture else 2.2, dashes)
        if is_mixture:
            self.result.legend["their sum, p(x)"] = total = self._stroke(
                curves.sum(axis=0), self.theme.ink, 2.2, dashes
            )
            yield total

    def _winners(self) -> Array:
        assert self.fit.model and self.fit.slice
        return self.fit.model.winners(self.fit.slice.prepared(np.column_stack([self.xs, 0 * self.xs])))

    def _errors(self, curves: Array) -> Iterator[Primitive]:
        """Beneath each class's curve, where another is chosen."""
        if self.scene.threshold is not None and takes_a_threshold(self.scene, self.fit):
            upper = own_rule(self.scene, self.fit).upper
            chosen = np.where(self.xs > self.scene.threshold, upper, 1 - upper)
        else:
            chosen = self._winners()
        colours = [faded(self.theme.class_colour(slot), 0.42) for slot in self.fit.slots]
        for k, values in enumerate(curves):
            yield self._area(values * ((chosen != k) & (chosen < len(curves))), colours[k])
        is_told = self.kind == "joint" and self.scene.threshold is None and not len(self.scene.points)
        area = error_area(self.scene, self.fit) if is_told else None  # without points, no other figure tells it
        self.result.legend["errors" if area is None else f"errors: {percent(area)}"] = Swatch(
            tuple(self.theme.blended(colour) for colour in colours[:4])
        )

    def _drawn_gaussians(self) -> Iterator[Primitive]:
        """Beside curves of another kind they have a scale of their own."""
        tallest = max((values.max() for _, values in self.drawn), default=1) or 1
        for (label, values), gaussian in zip(self.drawn, self.scene.plotted_gaussians, strict=True):
            peak = self._weight(label) * _bell(np.zeros(1), 0, gaussian.covariance[0, 0] ** 0.5)[0]
            factor = 1 / self.high if self.is_density else 0.4 / tallest
            self.result.bells.append(min(float(factor * peak), 1))
            if self.scene.shows("gaussians"):
                values, colour = self.low + factor * values * (self.high - self.low), self.theme.class_colour(label)
                yield self._area(values, faded(colour, 0.08))
                yield self._stroke(values, colour, 1)

    def _bumps(self) -> Iterator[Primitive]:
        assert self.fit.slice and self.fit.model
        for mark in self.fit.slice.marks:
            if isinstance(mark, m.Bumps) and len(mark.centres) <= MAX_BUMPS and mark.of_class is not None:
                weight = mark.weight / (self.fit.model.priors[mark.of_class] if self.kind == "densities" else 1)
                offsets = mark.sigma * np.linspace(-3.2, 3.2, 17 if len(mark.centres) > 20 else 65)
                values = weight * _bell(offsets, 0, mark.sigma)
                line = joined([self._line(values, centre + offsets) for centre in mark.centres])
                colour = self.theme.class_colour(self.fit.slots[mark.of_class])
                yield Stroke(line, *self.theme.line(mark.role, colour))
                self.result.legend[mark.name] = Stroke(line[:0], *self.theme.line(mark.role, None))

    def _truth(self) -> Iterator[Primitive]:
        truth = self.outcome.truth
        assert truth
        joint = np.exp(truth.rule.log_joint(self.xs[:, None]))
        for slot, prior, values in zip(truth.slots, truth.rule.priors, joint, strict=True):
            stroke = self._stroke(
                values if self.kind == "joint" else values / prior, faded(self.theme.class_colour(slot), 0.3), 6
            )
            self.result.legend["true density"] = replace(stroke, colour=faded(self.theme.ink, 0.25))
            yield stroke

    def _threshold(self, x: float) -> Iterator[Primitive]:
        theme, view = self.theme, self.viewport.view
        line = segments(np.array([[x, view.bottom]]), np.array([[x, HANDLE]]))
        self.result.legend["your threshold"] = stroke = Stroke(line, theme.alarm, 2.2 * theme.scale, DASHED)
        yield stroke
        yield Markers(np.array([[x, HANDLE]]), Symbol("diamond", 13 * theme.scale, theme.alarm, theme.paper))
        if self.scene.is_asking:
            return
        verdict = own_rule(self.scene, self.fit).verdict
        side = -1 if x > view.centre[0] else 1
        room = (view.right - x if side > 0 else x - view.left) * self.viewport.scale[0] - theme.text_size
        at = np.array([x + side * theme.text_size / self.viewport.scale[0], HANDLE])
        size = fitted(verdict, theme.text_size, room)
        yield Text(at, verdict, theme.alarm, size, faded(theme.paper, 0.9), anchor="left" if side > 0 else "right")


def line_extent(scene: Scene) -> tuple[float, float]:
    """The plot's heights: the classes' lanes beneath zero, and the curves above."""
    return float(lane_of(np.array(len(scene.classes) - 0.2))), 1.08
