"""What the lecturer has drawn and written on the plot."""

from collections.abc import Iterator

import numpy as np

from ..algorithms import CannotFit
from ..algorithms.core.numbers import Array
from ..scene.annotations import on_this_plane
from ..scene.outcome import Fit
from ..scene.scene import Scene
from .images import box, outline
from .marks import MarkPainter
from .points import markers
from .polylines import arrowhead, clipped
from .primitives import Fill, Primitive, Stroke, Symbol, Text, Viewport
from .prose import MIDDLE, runs_of
from .themes import Theme, faded
from .typesetting import typeset_line


def label(text: str, at: Array, viewport: Viewport, theme: Theme) -> Iterator[Primitive]:
    """Its lines are centred on that place."""
    size, lines, paper = 1.15 * theme.text_size, text.split("\n"), faded(theme.paper, 0.85)
    for i, line in enumerate(lines if viewport.view.contains(at[None])[0] else ()):
        lift, formula = 1.4 * size * ((len(lines) - 1) / 2 - i), typeset_line(line)
        if formula is None:
            yield Text(at, "".join(map(str, runs_of(line))), theme.alarm, size, paper, lift)
            continue
        start = viewport.to_pixels(at) + np.array([-size * formula.width / 2, MIDDLE * size - lift])
        room = size * np.array([formula.width + 0.4, formula.ascent + formula.descent + 0.4])
        yield Fill(viewport.to_data(outline(box(start - size * np.array([0.2, formula.ascent + 0.2]), room))), paper)
        letters = formula.at(start, size, theme.alarm)
        yield Fill(viewport.to_data(letters.outline), letters.colour)


def drawings(scene: Scene, viewport: Viewport, theme: Theme) -> Iterator[Primitive]:
    width = 2.6 * theme.scale
    for annotation in on_this_plane(scene).values():
        places = np.array(annotation.places)
        if annotation.kind == "label":
            yield from label(annotation.text, places[0], viewport, theme)
        elif annotation.kind == "query":
            yield markers(places, Symbol("diamond", 14 * theme.scale, theme.alarm, theme.paper, theme.scale), viewport)
            yield Text(places[0], "x*", theme.alarm, theme.text_size, faded(theme.paper, 0.85), 1.45 * theme.text_size)
        elif annotation.kind == "arrow" and np.ptp(places, axis=0).any():
            head = arrowhead(places[0], places[1], 16 * theme.scale, viewport)
            yield Stroke(clipped(np.array([places[0], head[1:3].mean(axis=0)]), viewport), theme.alarm, width)
            yield Fill(head, faded(theme.alarm, 0.999))
        else:
            yield Stroke(clipped(places, viewport), theme.alarm, width)


def answers_to_queries(scene: Scene, fit: Fit, viewport: Viewport, theme: Theme) -> Iterator[Primitive]:
    """What the model shows and says under the cursor, pinned."""
    painter = MarkPainter(viewport, theme, fit.slots, scene.plotted)
    for place in (np.array(a.places[0]) for a in on_this_plane(scene).values() if a.kind == "query"):
        if not fit.slice or not viewport.view.contains(place[None])[0]:
            continue
        try:
            marks, reading = fit.slice.marks_at(place), fit.slice.reading(place).rpartition("→ ")[2]
        except CannotFit:
            continue
        yield from (primitive for mark in marks for primitive in painter.paint(mark))
        size = 0.9 * theme.text_size
        half = min(0.3 * size * len(reading), viewport.width / 2) / viewport.scale[0]
        x = np.clip(place[0], viewport.view.left + half, viewport.view.right - half)
        yield Text(np.array([x, place[1]]), reading, theme.ink, size, faded(theme.paper, 0.85), -1.7 * size)
