"""A sheet is what one figure holds: plots side by side, and a row of charts beneath them."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..scene.captions import as_plain_text
from ..scene.outcome import Outcome
from ..scene.reports import result_in_words, truth_in_words
from ..scene.scene import Scene
from ..scene.views import finding_of
from .charts import chart_picture, chart_width, run_curve
from .plot import full_plot
from .primitives import Picture
from .themes import Theme
from .views import pane_picture
from .words import notice_of

#: Draws a picture in a theme, for a plot of the given width and height.
Panel = Callable[[Theme, float, float], Picture]


@dataclass(frozen=True)
class Sheet:
    plots: list[Panel]
    aspect: float  #: the height that suits each plot, over its width
    charts: tuple[tuple[Panel, float], ...] = ()  #: each with its share of the row
    title: str = ""  #: this and the caption are written as `scene/captions.py` tells
    caption: str = ""
    tall_charts: bool = False  #: a study is among them, and its legend joins the plots'
    notes: tuple[str, ...] = ()  #: on the fits; on paper they could not be panned out of the data's way
    beside: Panel | None = None  #: a view inside the model
    page: str = ""  #: its number, in a handout

    def with_axis_labels(self, x: str | None, y: str | None, formulas: bool = False) -> Sheet:
        """None leaves a label as it is."""

        def relabelled(plot: Panel, theme: Theme, width: float, height: float) -> Picture:
            picture = plot(theme, width, height)
            across = picture.x if x is None else replace(picture.x, label=x, has_formulas=formulas)
            return replace(
                picture, x=across, y=picture.y if y is None else replace(picture.y, label=y, has_formulas=formulas)
            )

        return replace(self, plots=[partial(relabelled, plot) for plot in self.plots])

    @property
    def footer(self) -> str:
        return "\n".join(filter(None, [self.caption, *map(as_plain_text, self.notes)]))


def columns_for(plots: int, width: float, height: float, aspect: float, margins: tuple[float, float]) -> int:
    """The number of columns in which so many plots come out largest. Each loses `margins` across and up to its axes."""

    def size_in(columns: int) -> float:
        return min(width / columns - margins[0], (height / math.ceil(plots / columns) - margins[1]) / aspect)

    return max(range(1, plots + 1), key=size_in)


def plot_aspect(scene: Scene) -> float:
    if scene.shows_table or not scene.view.equal:
        return 0.65
    width, height = scene.view.size
    return float(np.clip(height / scene.view.ratio / width, 0.35, 1.2))


def chart_panels(outcome: Outcome) -> list[tuple[Panel, float]]:
    fit, scene = outcome.active, outcome.scene
    charts = fit.charts if scene.shows("charts") and not scene.has_view else []
    return [(partial(chart_picture, chart, fit, scene), chart_width(chart)) for chart in charts]


def _results(outcome: Outcome) -> list[str]:
    notes = [result_in_words(fit) for fit in outcome.fits]
    if outcome.scene.preparation.standardise:
        notes.append("The features are standardised.")
    if outcome.truth:
        notes.append(f"The true rule: {truth_in_words(outcome.truth)}.")
    return notes


def sheet_of(
    outcome: Outcome, with_curve: bool = False, with_results: bool = False, title: str = "", caption: str = ""
) -> Sheet:
    scene, fit = outcome.scene, outcome.active
    if scene.is_text_only:
        return Sheet([], 0, title=title, caption=caption)
    charts = chart_panels(outcome)
    if with_curve and fit.run and fit.learner.curves:
        charts.append((partial(run_curve, fit), 1.5))
    pane = partial(pane_picture, finding_of(outcome), outcome) if scene.study and scene.shows("charts") else None
    if pane and not scene.has_view:
        charts.append((pane, 2.0))
    plots: list[Panel] = [partial(full_plot, outcome, panel) for panel in range(len(scene.panels))]
    notes = _results(outcome) if with_results else []
    notes += [notice_of(outcome, members, named=len(scene.shown) > 1)[0] for members in scene.panels]
    if pane and scene.has_view:
        return Sheet(plots, 1.05, tuple(charts), title, caption, notes=tuple(notes), beside=pane)
    return Sheet(plots, plot_aspect(scene), tuple(charts), title, caption, scene.study is not None, tuple(notes))
