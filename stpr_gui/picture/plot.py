"""The whole plot: the learners' overlay, the data, and the axes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..algorithms.core.numbers import Array
from ..scene.outcome import Outcome
from ..scene.points import Points
from ..scene.scene import Scene
from .annotations import drawings
from .axes import named_axis, numeric_axis
from .overlay import Overlay, overlay_of, viewport_of
from .points import drawn_gaussian, test_markers, test_symbol, training_markers
from .primitives import Axis, Legend, Markers, Picture, Primitive, Text, Viewport
from .spots import pie, spot_markers, spot_numbers
from .themes import Theme, faded

_NOWHERE = np.empty((0, 2))


def numeric_axes(viewport: Viewport, labels: tuple[str, str], theme: Theme) -> tuple[Axis, Axis]:
    """With equal scales, both axes have the same tick spacing."""
    view, em = viewport.view, theme.text_size
    spacing = min(6.5 * em, viewport.height / 3, max(viewport.width / 3, 3.5 * em))
    rise = spacing if view.equal and view.ratio == 1 else min(spacing, max(viewport.height / 5, 2 * em))
    return (
        numeric_axis(labels[0], view.left, view.right, viewport.width / spacing),
        numeric_axis(labels[1], view.bottom, view.top, viewport.height / rise),
    )


def class_legend(scene: Scene, theme: Theme, tinted: bool) -> Legend:
    """The classes that have data, if there are several."""
    present = sorted(
        {*np.flatnonzero(np.bincount(scene.points.labels)).tolist(), *(gaussian.label for gaussian in scene.gaussians)}
    )
    if len(present) < 2 or scene.shows_table:
        return {}
    titles, theme = class_titles(scene.classes), theme.for_classes(scene.classes, scene.colours)
    return {
        titles[k]: Markers(_NOWHERE, theme.class_symbol(k, 9 * theme.scale, theme.muted if tinted else None))
        for k in present
    }


def class_titles(classes: tuple[str, ...]) -> list[str]:
    """Bare letters or numbers need the word; but it goes before all the names, or none."""
    is_bare = all(len(name) <= 2 or name.lstrip("+-−").replace(".", "").isdecimal() for name in classes)
    return [f"Class {name}" if is_bare else name for name in classes]


@lru_cache(maxsize=2)
def _test_markers(points: Points, viewport: Viewport, theme: Theme) -> list[Markers]:
    return test_markers(points, viewport, theme)


@lru_cache(maxsize=2)
def _untinted_markers(points: Points, viewport: Viewport, theme: Theme) -> list[Markers]:
    if points.spots is None:
        return training_markers(points, viewport, theme)
    return list(spot_markers(points.spots, viewport, theme, theme.marker_size(len(points))))


@lru_cache(maxsize=2)
def _numbers(points: Points, viewport: Viewport, theme: Theme, names: tuple[str, ...]) -> list[Text]:
    size = theme.marker_size(len(points))
    return list(spot_numbers(points.spots, viewport, theme, size, names)) if points.spots else []


def _data(scene: Scene, overlay: Overlay, viewport: Viewport, theme: Theme, legend: Legend) -> Iterator[Primitive]:
    """Adds to the `legend` what needs an entry."""
    points = scene.plotted
    for gaussian in scene.plotted_gaussians if scene.shows("gaussians") and not scene.is_line else ():
        yield from drawn_gaussian(gaussian, viewport, theme)
    if scene.shows("test") and len(scene.plotted_test):
        yield from _test_markers(scene.plotted_test, viewport, theme)
        legend["test point"] = Markers(_NOWHERE, test_symbol(0, 6 * theme.scale, theme, theme.ink))
    if scene.shows("points") and overlay.styles_points:
        yield from training_markers(points, viewport, theme, overlay.shares, overlay.weights)
    elif scene.shows("points"):
        yield from _untinted_markers(points, viewport, theme)
        if points.spots:
            legend["coinciding points"] = Markers(_NOWHERE, pie(0, 17, theme.text_size, theme, theme.muted))


def _axes(scene: Scene, overlay: Overlay, viewport: Viewport, theme: Theme) -> tuple[Axis, Axis]:
    x, y = numeric_axes(viewport, scene.axis_names, theme)
    if scene.is_line:
        y = overlay.curves.axis if overlay.curves else Axis()
    if scene.table is not None and scene.shows_table:
        x = named_axis(scene.axis_names[0], scene.table.columns, viewport.width / (0.6 * theme.text_size))
        y = named_axis(scene.axis_names[1], scene.table.rows, viewport.height / (1.4 * theme.text_size), downwards=True)
    if scene.has_formulas:  # but what came from a data file stays plain
        x, y = (replace(axis, has_formulas=axis.label not in scene.columns) for axis in (x, y))
    return x, y


def plot(scene: Scene, overlay: Overlay, viewport: Viewport, theme: Theme) -> Picture:
    """`overlay` may lag behind `scene` by an edit; the data never do."""
    theme = theme.within(viewport).for_classes(scene.classes, scene.colours)
    legend, numbers = dict(overlay.legend), []
    data = _counts(scene, viewport, theme) if scene.shows_table else _data(scene, overlay, viewport, theme, legend)
    if scene.shows("points") and not (scene.is_line or scene.shows_table):
        needs_names = overlay.styles_points and len(scene.classes) > 1
        numbers = _numbers(scene.plotted, viewport, theme, scene.classes if needs_names else ())
    primitives = (*overlay.under, *data, *overlay.over, *numbers, *drawings(scene, viewport, theme))
    x, y = _axes(scene, overlay, viewport, theme)
    depth = _emptiest_band(scene.plotted.X[:2000], viewport) if overlay.notice else 0
    return Picture(viewport, primitives, x, y, legend, overlay.title, overlay.notice, overlay.alarming, depth)


def _emptiest_band(xy: Array, viewport: Viewport) -> float:
    """Where a notice hides the fewest points: at the top (0) or the foot (1); or in the middle, if that is free."""
    depths = viewport.to_pixels(xy)[:, 1] / viewport.height
    top, foot, middle = (np.count_nonzero(np.abs(depths - centre) < 0.1) for centre in (0.1, 0.9, 0.5))
    return 0.5 if top and foot and not middle else float(foot < top)


def _counts(scene: Scene, viewport: Viewport, theme: Theme) -> list[Text]:
    assert scene.table is not None
    counts, (cell_width, cell_height) = scene.table.counts, np.abs(viewport.scale)
    size = min(1.3 * theme.text_size, cell_height / 1.5, cell_width / (0.7 * len(f"{counts.max():g}")))
    if size < 0.6 * theme.text_size:
        return []
    return [
        Text(np.array([column + 0.5, len(counts) - row - 0.5]), f"{count:g}", faded(theme.ink, 0.9), size)
        for (row, column), count in np.ndenumerate(counts)
    ]


def full_plot(outcome: Outcome, panel: int, theme: Theme, width: float, height: float) -> Picture:
    """For a figure: traced more finely than for the screen, with the classes in its legend, and no notice over it."""
    scene = outcome.scene
    viewport = viewport_of(scene, width, height)
    overlay = overlay_of(outcome, panel, viewport, theme, cell=2.5)
    picture = plot(scene, overlay, viewport, theme)
    return replace(picture, legend=class_legend(scene, theme, overlay.shares is not None) | picture.legend, notice="")
