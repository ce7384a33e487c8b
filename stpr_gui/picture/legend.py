"""Lays a legend out in rows, in pixels from its top left corner."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..algorithms.core.numbers import Array
from .polylines import rectangles
from .primitives import Emblem, Fill, Legend, Markers, Primitive, Remark, Stroke, Swatch, Text, Viewport
from .themes import Theme, faded

#: The width of a text of the given size.
Measure = Callable[[str, float], float]


def _sample(sample: object, x: float, y: float, width: float, size: float) -> Iterator[Primitive]:
    if isinstance(sample, Markers):
        symbol = replace(sample.symbol, size=min(max(sample.symbol.size, 0.45 * size), 1.05 * size))
        yield Markers(np.array([[x + width / 2, y]]), symbol)
    elif isinstance(sample, Stroke):
        line = sample.line if isinstance(sample, Emblem) else np.array([[0, 0], [1, 0]])
        yield replace(sample, line=line * [width, size] + [x, y])
    elif isinstance(sample, Swatch):
        lefts = np.linspace(x, x + width, len(sample.colours), endpoint=False)
        for left, colour in zip(lefts, sample.colours, strict=True):
            yield Fill(rectangles(*np.array([left, x + width, y - size / 2, y + size / 2])), colour)


def lay_out_legend(
    legend: Legend, width: float, theme: Theme, measure: Measure, one_row: bool = False
) -> tuple[list[Primitive], float]:
    """Its shapes and its height. To keep to `one_row`, the text shrinks; what still does not fit is left out."""
    for shrink in (1, 0.93, 0.86, 0.8, 0.74):
        size = 0.95 * shrink * theme.text_size
        primitives: list[Primitive] = []
        x, row, pitch = 0.0, 0, 1.6 * theme.text_size
        for name, sample in legend.items():
            sample_width = {Markers: 1.1, Remark: -0.4}.get(type(sample), 2.3) * size
            text_width = measure(name, size)
            if x and x + sample_width + 0.4 * size + text_width > width:
                x, row = 0.0, row + 1
                if one_row:
                    primitives.append(Text(np.array([width, 0.5 * pitch]), "…", theme.muted, size))
                    break
            y = (row + 0.5) * pitch
            primitives += _sample(sample, x, y, sample_width, size)
            x += sample_width + 0.4 * size
            colour = theme.ink if isinstance(sample, Remark) else theme.muted
            primitives.append(Text(np.array([x + text_width / 2, y]), name, colour, size))
            x += text_width + 1.3 * size
        if not (one_row and row):
            break
    return primitives, (row + 1) * pitch if legend else 0


def inset_legend(
    legend: Mapping[str, object], viewport: Viewport, theme: Theme, lines: Sequence[Array]
) -> Iterator[Primitive]:
    """The legend's lines, one over another, in the corner of a chart that its `lines` leave emptiest."""
    strokes = {name: sample for name, sample in legend.items() if isinstance(sample, Stroke)}
    if not strokes:
        return
    size, whole = 0.9 * theme.text_size, np.array([viewport.width, viewport.height])
    box = np.array([0.55 * max(map(len, strokes)) + 3.2, 1.25 * len(strokes) + 0.4]) * size
    pixels = viewport.to_pixels(np.vstack([np.empty((0, 2)), *lines]))
    corners = [(whole - box) * place for place in ((1, 0), (0, 0), (0.5, 1), (1, 1), (0, 1), (0.5, 0))]
    corner = min(
        corners, key=lambda corner: np.count_nonzero((np.abs(pixels - corner - box / 2) < box / 2).all(axis=1))
    )
    for row, (name, stroke) in enumerate(strokes.items()):
        start, end, at = viewport.to_data(corner + size * np.column_stack([[0.5, 2.2, 2.7], [1.25 * row + 0.8] * 3]))
        yield replace(stroke, line=np.array([start, end]))
        yield Text(at, name, theme.muted, size, faded(theme.paper, 0.7), anchor="left")
