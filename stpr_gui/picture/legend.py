"""Lays a legend out in rows, in pixels from its top left corner."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .polylines import rectangles
from .primitives import Emblem, Fill, Legend, Markers, Primitive, Remark, Stroke, Swatch, Text
from .themes import Theme

#: The width of a text of the given size.
Measure = Callable[[str, float], float]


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
            if isinstance(sample, Markers):
                symbol = replace(sample.symbol, size=min(max(sample.symbol.size, 0.45 * size), 1.05 * size))
                primitives.append(Markers(np.array([[x + sample_width / 2, y]]), symbol))
            elif isinstance(sample, Stroke):
                line = sample.line if isinstance(sample, Emblem) else np.array([[0, 0], [1, 0]])
                primitives.append(replace(sample, line=line * [sample_width, size] + [x, y]))
            elif isinstance(sample, Swatch):
                edges = np.linspace(x, x + sample_width, len(sample.colours) + 1)
                for left, colour in zip(edges, sample.colours, strict=False):
                    primitives.append(
                        Fill(rectangles(*np.array([left, edges[-1], y - size / 2, y + size / 2])), colour)
                    )
            x += sample_width + 0.4 * size
            primitives.append(
                Text(
                    np.array([x + text_width / 2, y]),
                    name,
                    theme.ink if isinstance(sample, Remark) else theme.muted,
                    size,
                )
            )
            x += text_width + 1.3 * size
        if not (one_row and row):
            break
    return primitives, (row + 1) * pitch if legend else 0
