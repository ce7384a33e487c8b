"""The pad on which a digit is drawn, with the image that the learner gets and its scores."""

from collections.abc import Iterator

import numpy as np

from ...algorithms.core.numbers import Array, number
from ...scene.handwriting import Reading, draw_on_pad
from ...scene.images import pixel_range
from ...scene.outcome import Outcome
from ...scene.scene import Study
from ..axes import shortened
from ..images import box, framed, grey_pixels, outline
from ..polylines import joined, rectangles
from ..primitives import Fill, Picture, Primitive, Stroke, Target, Text
from ..themes import Theme, faded
from ..words import fitted
from .galleries import lay_out_galleries


def _pad(corners: Array, study: Study, theme: Theme) -> Iterator[Primitive]:
    side = corners[1] - corners[0]
    yield Fill(outline(corners), theme.surface)
    yield Stroke(outline(corners), theme.muted, theme.scale)
    if not study.strokes:
        yield Text(corners.mean(axis=0), "Draw here", theme.muted, 1.2 * theme.text_size)
    lines = [corners[0] + side * np.array([*stroke, np.add(stroke[-1], 1e-3)]) for stroke in study.strokes]
    yield Stroke(joined(lines), theme.ink, side[0] / 24)


def _bars(reading: Reading, outcome: Outcome, corners: Array, theme: Theme) -> Iterator[Primitive]:
    assert reading.scores is not None
    scores, slots, em = reading.scores, outcome.active.slots, theme.text_size
    (left, top), (right, bottom) = corners + np.array([[0, 1.3], [0, -1.4]]) * em
    low, high = (0, 1) if reading.are_probabilities else (min(scores.min(), 0), max(scores.max(), 1e-300))
    *tips, zero = bottom + (top - bottom) * (np.append(scores, 0) - low) / (high - low)
    pitch = (right - left) / len(scores)
    names = shortened(tuple(outcome.scene.classes[k] for k in slots), max(int(pitch / (0.6 * em)), 2))
    for i, (slot, tip, name) in enumerate(zip(slots, tips, names, strict=True)):
        middle, is_best = left + (i + 0.5) * pitch, i == scores.argmax()
        bar = rectangles(*np.array([middle - 0.38 * pitch, middle + 0.38 * pitch, zero, tip]))
        yield Fill(bar, faded(theme.class_colour(slot), 1 if is_best else 0.55))
        yield Text(np.array([middle, bottom + 0.8 * em]), name, theme.ink, em, face="bold" if is_best else "plain")
        if is_best:
            figure = f"{100 * scores[i]:.0f} %" if reading.are_probabilities else f"f = {number(scores[i], 2)}"
            x = np.clip(middle, left + 2 * em, right - 2 * em)
            yield Text(np.array([x, min(tip, zero) - 0.7 * em]), figure, theme.ink, 0.9 * em)
    yield Stroke(np.array([[left, zero], [right, zero]]), theme.muted, theme.scale)


def pad_picture(reading: Reading, outcome: Outcome, theme: Theme, width: float, height: float) -> Picture:
    """The pad, then the answer, then the scores: from left to right, or with the scores beneath in a narrow pane."""
    scene, em = outcome.scene, theme.text_size
    assert scene.study and scene.image_shape
    is_wide, gap = width > 1.5 * height, 0.9 * em
    side = min(height - gap, 0.38 * width) if is_wide else min(0.62 * width, 0.5 * height)
    pad = box([gap, gap / 2], side)
    primitives = list(_pad(pad, scene.study, theme))
    targets = [Target(pad, "Draw a character, of any size.", draw_on_pad, "Draw on the pad", drags=True)]

    column = min(0.42 * side, 0.17 * width if is_wide else width - side - 3 * gap)
    start = np.array([side + 2 * gap, gap / 2])
    rest = np.array(
        [[start[0] + column + 1.5 * gap, gap / 2] if is_wide else [gap, side + 1.5 * gap], [width - gap, height]]
    )
    if reading.image is not None:
        tile = column * np.array(scene.image_shape[::-1]) / max(scene.image_shape)
        pixels = grey_pixels(reading.image, scene.image_shape, pixel_range(scene))
        primitives += framed(box(start, tile), pixels, theme)
        foot = start + tile * [0.5, 1]
        primitives.append(
            Text(
                foot + np.array([0, 0.8 * em]), "as it is seen", theme.muted, fitted("as it is seen", 0.9 * em, column)
            )
        )
        size = min(0.3 * side, 1.6 * column / max(len(reading.answer), 1))
        primitives.append(Text(np.array([foot[0], 0.82 * side]), reading.answer, theme.ink, size, face="bold"))
    if reading.galleries:
        top = rest[0, 1] if reading.scores is None else rest[1, 1] - min(6.6 * em, 0.45 * np.ptp(rest[:, 1]))
        corner = np.array([rest[0, 0], top])
        primitives += lay_out_galleries(reading.galleries, scene, theme, corner, rest[1] - corner)[0]
        rest[1, 1] = top
    if reading.scores is not None:
        primitives += _bars(reading, outcome, rest, theme)
    return Picture.bare(width, height, primitives, targets=targets)
