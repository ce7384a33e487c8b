"""Tick marks at round numbers, with labels that stay short at any position and zoom."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from os.path import commonprefix

import numpy as np

from .legend import Measure
from .primitives import Axis, Picture

MAX_LABEL_LENGTH = 6


def _short(value: float) -> str:
    return f"{value + 0.0:.12g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


def numeric_axis(label: str, low: float, high: float, room_for: float, whole: bool = False) -> Axis:
    """About `room_for` ticks. A large offset or a power of ten moves into the label."""
    rough = (high - low) / max(room_for, 2)
    exponent = math.floor(math.log10(rough))
    multiple = next(m for m in (1, 2, 5, 10) if m * 10.0**exponent >= rough * 0.8)
    if multiple == 10:
        multiple, exponent = 1, exponent + 1
    if whole and exponent < 0:
        multiple, exponent = 1, 0
    unit = 10.0**exponent
    counts = [k * multiple for k in range(math.ceil(low / unit / multiple), math.floor(high / unit / multiple) + 1)]
    if len(counts) < 2 and room_for < 6:  # a single tick gives no scale
        return numeric_axis(label, low, high, 1.3 * max(room_for, 2), whole)

    offset, power = 0, 0
    if max(map(abs, counts), default=0) >= 10 ** (MAX_LABEL_LENGTH - 2):
        offset = round(counts[len(counts) // 2], -2)
        label = f"{label} {'−' if offset > 0 else '+'} {_short(abs(offset) * unit)}"
    if exponent < -3 or max((len(str(c - offset)) for c in counts), default=0) + exponent > MAX_LABEL_LENGTH:
        power = exponent
        label = f"{f'({label})' if offset else label} / 1e{_short(power)}"
    decimals = max(power - exponent, 0)
    texts = (f"{(c - offset) * 10.0 ** (exponent - power):.{decimals}f}".replace("-", "−") for c in counts)
    return Axis(label, tuple(zip((c * unit for c in counts), texts, strict=True)))


def shortened(names: tuple[str, ...], width: int) -> list[str]:
    """Within `width` characters, and still different from each other: what they all begin with goes first."""
    if max(map(len, names)) <= width:
        return list(names)
    start = commonprefix(names) if len(names) > 1 else ""  # noqa: RUF071 (these are no paths)
    shared = re.sub(r"[^\W_]*$", "", start)  # its whole words
    for skipped in len(shared), len(start):
        rests = [name[skipped:] or name for name in names]
        for tail in range(width - 1):  # so many characters are kept from the end
            cut = [r if len(r) <= width else f"{r[: width - 1 - tail]}.{r[len(r) - tail :]}" for r in rests]
            if len(set(cut)) == len(set(names)):
                return cut
    return [f"{name[: max(width - 3, 1)]}.{number}" for number, name in enumerate(names, 1)]


def named_axis(label: str, names: tuple[str, ...], room: float, downwards: bool = False) -> Axis:
    """One unit-wide slot per name. `room` is how many characters fit along the axis, or lines if `downwards`."""
    longest = 1 if downwards else min(max(map(len, names)), 3) + 1
    every = max(1, math.ceil(len(names) * longest / room))
    width = MAX_LABEL_LENGTH + 1 if downwards else max(int(room * every / len(names)) - 1, longest - 1)
    places = [len(names) - i - 0.5 if downwards else i + 0.5 for i in range(len(names))]
    return Axis(label, tuple(zip(places, shortened(names, width), strict=True))[::every])


def _thinned(axis: Axis, pixels_per_unit: float, extent: Callable[[str], float]) -> Axis:
    """With only as many ticks as keep their labels apart. `extent` is a label's length along the axis, in pixels."""
    nearest_zero = min(range(len(axis.ticks)), key=lambda i: abs(axis.ticks[i][0]), default=0)
    for every in range(1, len(axis.ticks)):
        ticks = axis.ticks[nearest_zero % every :: every]
        if all(abs(b - a) * pixels_per_unit >= (extent(s) + extent(t)) / 2 for (a, s), (b, t) in pairwise(ticks)):
            return replace(axis, ticks=ticks)
    return replace(axis, ticks=axis.ticks[nearest_zero : nearest_zero + 1])


def legible_axes(picture: Picture, size: float, measure: Measure) -> tuple[Axis, Axis]:
    """The picture's axes, for tick labels of this size. Only a renderer knows how wide they come out."""
    across, up = np.abs(picture.viewport.scale)
    x = _thinned(picture.x, across, lambda text: measure(text, size) + 0.3 * size)
    return x, _thinned(picture.y, up, lambda text: 1.05 * size)
