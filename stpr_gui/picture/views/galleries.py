"""Rows of images, each under its title. All are laid out in pixels."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from ...algorithms.core.marks import Dots, Gallery, Mark, Role
from ...algorithms.core.numbers import Array
from ...scene.feature_edits import through
from ...scene.images import Galleries, pixel_range
from ...scene.outcome import Outcome
from ...scene.scene import Scene
from ..images import framed, grey_pixels, signed_pixels
from ..primitives import Picture, Primitive, Target, Text
from ..themes import Theme
from ..words import elided, fitted

#: An image's width, in ems: from the largest that is worth having to the smallest that takes a caption, and the least.
LARGEST, USUAL, SMALLEST = 7.0, 3.3, 1.2
GAP, TITLE, CAPTION = 0.35, 1.7, 1.25


def _choose(point: Array, scene: Scene, *_: object) -> Scene:
    return through(scene, None if scene.through == tuple(point.tolist()) else point)


def _light(scene: Scene, point: Array, at: Array) -> list[Mark]:
    return [Dots(scene.plane.place_of(point[None]), role=Role.FOCUS)]


def _rows(galleries: Sequence[Gallery], side: float, aspect: float, width: float, height: float) -> list[int] | None:
    """How many rows each gets, for images of this width; None if there is no room for one each. All in ems."""
    across = max(int((width + GAP) / (side + GAP)), 1)
    pitches = [side * aspect + GAP + CAPTION * bool(len(own.captions)) for own in galleries]
    wanted = [math.ceil(len(own.images) / across) for own in galleries]
    rows = [min(count, 1) for count in wanted]
    spare = height - TITLE * len(galleries) - float(np.dot(rows, pitches))
    if spare < 0:
        return None
    for row in range(1, min(max(wanted, default=0), int(height))):  # they take turns at what is left
        for i, pitch in enumerate(pitches):
            if rows[i] == row < wanted[i] and pitch <= spare:
                rows[i] += 1
                spare -= pitch
    return rows


def _layout(galleries: Sequence[Gallery], aspect: float, width: float, height: float) -> tuple[float, list[int]]:
    """The largest images with which all are shown; else the usual size, or what there is room for."""
    for side in np.arange(LARGEST, SMALLEST, -0.1).tolist():
        rows, across = _rows(galleries, side, aspect, width, height), int((width + GAP) / (side + GAP))
        if rows and (
            side <= USUAL or all(n * across >= len(own.images) for n, own in zip(rows, galleries, strict=True))
        ):
            return side, rows
    return SMALLEST, [1] * len(galleries)


def lay_out_galleries(
    galleries: Sequence[Gallery], scene: Scene, theme: Theme, corner: Array, size: Array
) -> tuple[list[Primitive], list[Target]]:
    assert scene.image_shape
    em, shape, levels = theme.text_size, scene.image_shape, pixel_range(scene)
    aspect = shape[0] / shape[1]
    side, rows = _layout(galleries, aspect, *(size / em))
    across, tile = max(int((size[0] / em + GAP) / (side + GAP)), 1), np.floor(side * em * np.array([1, aspect]))

    primitives: list[Primitive] = []
    targets: list[Target] = []
    top = float(corner[1])
    for gallery, count in zip(galleries, rows, strict=True):
        shown = gallery.images[: count * across]
        title = gallery.title + (f" (the first {len(shown)})" if len(shown) < len(gallery.images) else "")
        at = np.array([corner[0], top + 0.45 * TITLE * em])
        primitives.append(Text(at, title, theme.ink, fitted(title, em, size[0]), anchor="left"))
        top += TITLE * em
        pitch = np.array([side + GAP, side * aspect + GAP + CAPTION * bool(len(gallery.captions))]) * em
        for i, image in enumerate(shown):
            start = np.floor([corner[0], top] + pitch * divmod(i, across)[::-1])
            corners = np.array([start, start + tile])
            if gallery.are_directions:
                pixels = signed_pixels((image / (np.abs(image).max() or 1)).reshape(shape), theme)
            else:
                pixels = grey_pixels(image, shape, levels)
                targets.append(
                    Target(
                        corners,
                        "Click to slice through this image.",
                        partial(_choose, image),
                        marks=partial(_light, scene, image),
                    )
                )
            primitives += framed(corners, pixels, theme, scene.through == tuple(image.tolist()))
            if i < len(gallery.captions):
                caption, at = gallery.captions[i], start + tile * [0.5, 1] + [0, 0.65 * em]
                size_of_text = fitted(caption, 0.9 * em, pitch[0])
                room = max(int(pitch[0] / (0.55 * size_of_text)), 2)
                primitives.append(Text(at, elided(caption, room), theme.muted, size_of_text))
        top += count * pitch[1]
    return primitives, targets


def galleries_picture(finding: Galleries, outcome: Outcome, theme: Theme, width: float, height: float) -> Picture:
    margin = np.array([0.9, 0.1]) * theme.text_size
    primitives, targets = lay_out_galleries(
        finding.galleries, outcome.scene, theme, margin, [width, height] - 2 * margin
    )
    return Picture.bare(width, height, primitives, targets=targets)
