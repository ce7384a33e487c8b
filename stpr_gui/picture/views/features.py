"""The scatter matrix, in which the plot's axes are chosen and features are switched off."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...algorithms.core.numbers import Array
from ...scene import feature_edits
from ...scene.outcome import Outcome
from ...scene.plane import DERIVED_AXES, Axes, plane_of
from ...scene.scene import Scene
from ..images import box, outline
from ..primitives import Fill, Legend, Markers, Picture, Primitive, Remark, Stroke, Symbol, Target, Text
from ..themes import Theme, faded
from ..words import elided, fitted

MAX_FEATURES = 13
#: All the small plots together draw at most so many points.
MAX_DOTS = 15_000


def _choose(axes: Axes, scene: Scene, *_: object) -> Scene:
    return feature_edits.with_axes(scene, axes)


def _toggle(feature: int, scene: Scene, *_: object) -> Scene:
    return feature_edits.toggle_feature(scene, feature)


def _inside(corners: Array, xy: Array) -> Array:
    shares = (xy - xy.min(axis=0)) / np.where(np.ptp(xy, axis=0) > 0, np.ptp(xy, axis=0), 1)
    return corners[0] + (corners[1] - corners[0]) * (0.08 + 0.84 * np.abs(shares - [0, 1]))


def _name(corners: Array, name: str, is_on: bool, room: float, theme: Theme) -> Iterator[Primitive]:
    """With a box to tick."""
    size = min(fitted(name, 0.95 * theme.text_size, room), 0.85 * np.ptp(corners[:, 1]))
    tick = box([corners[0, 0] + 0.3 * size, corners[:, 1].mean() - 0.45 * size], 0.9 * size)
    yield Stroke(outline(tick), theme.muted, theme.scale)
    if is_on:
        yield Stroke(tick[0] + size * np.array([[0.2, 0.45], [0.4, 0.7], [0.75, 0.2]]), theme.accent, 1.8 * theme.scale)
    text = elided(name, max(int(room / (0.53 * size)), 3))
    yield Text(tick[1] + [0.4 * size, -0.45 * size], text, theme.ink if is_on else theme.muted, size, anchor="left")


def scatter_matrix(finding: None, outcome: Outcome, theme: Theme, width: float, height: float) -> Picture:
    """Below the diagonal, each pair of features; on it, their names; in the free corner, the derived axes."""
    scene, em = outcome.scene, theme.text_size
    shown = sorted(list(dict.fromkeys([*scene.features_on_show, *range(len(scene.features))]))[:MAX_FEATURES])
    count, corner = len(shown), np.array([0.9 * em, 0.2 * em])
    cell = np.array([(width - 11 * em) / (count - 1), (height - 0.5 * em) / count])
    cell[0] = min(cell[0], 2.2 * cell[1])
    sample = scene.points[:: len(scene.points) * count * (count - 1) // 2 // MAX_DOTS + 1]
    frames: list[Primitive] = []
    targets, places = [], []

    def add_plot(corners: Array, xy: Array, axes: Axes, hint: str, is_chosen: bool) -> None:
        if len(xy):
            places.append(_inside(corners, xy))
        frames.append(Stroke(outline(corners), *((theme.alarm, 2 * theme.scale) if is_chosen else (theme.hairline, 1))))
        targets.append(Target(corners, f"Click to show {hint}.", partial(_choose, axes)))

    for row, up in enumerate(shown):
        start = corner + cell * row
        corners = np.array([start, [min(start[0] + 14 * em, width), start[1] + cell[1]]])
        frames += _name(corners, scene.features[up], up in scene.used, np.ptp(corners[:, 0]) - 1.8 * em, theme)
        targets.append(
            Target(corners, "Click to switch this feature on or off.", partial(_toggle, up), "Switch feature")
        )
        for column, across in enumerate(shown[:row]):
            corners = box(corner + cell * [column, row], cell - 2)
            if {across, up} & scene.preparation.off:
                frames.append(Fill(outline(corners), faded(theme.muted, 0.08)))
                continue
            hint = f"{scene.features[up]} against {scene.features[across]}"
            add_plot(corners, sample.X[:, [across, up]], (across, up), hint, {across, up} == {*scene.features_on_show})

    side = min(0.15 * width, 0.3 * height)
    kinds = ["lda", "pca"] if len(scene.points) and np.ptp(scene.points.labels) else ["pca"]
    for i, kind in enumerate(kinds if scene.is_sliced else ()):
        corners = box([width - (i + 1) * (side + 1.2 * em), 1.5 * em], side)
        xy, title = plane_of(scene.points, scene.preparation, kind, None).place_of(sample.X), DERIVED_AXES[kind]
        add_plot(corners, xy, kind, title.lower(), scene.axes == kind)
        targets.insert(0, targets.pop())
        frames.append(Text(corners[0] + [side / 2, -0.7 * em], title, theme.ink, fitted(title, 0.9 * em, side + em)))

    size = float(np.clip(cell.min() / 18, 1.5, 3.5 * theme.scale))
    dots = [
        Markers(
            np.vstack([xy[sample.labels == k] for xy in places]),
            Symbol("circle", size, faded(theme.class_colour(k), 0.8)),
        )
        for k in np.unique(sample.labels).tolist()
        if places
    ]
    left_out = f"{count} of the {len(scene.features):,} features. Choose another as an axis, and it joins them."
    legend: Legend = {left_out: Remark()} if count < len(scene.features) else {}
    return Picture.bare(width, height, [*dots, *frames], legend, targets)
