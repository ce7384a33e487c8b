"""Tick marks at round numbers, with labels that stay short at any position and zoom."""

import math

from .primitives import Axis

LONGEST_LABEL = 6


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
    if max(map(abs, counts), default=0) >= 10 ** (LONGEST_LABEL - 2):
        offset = round(counts[len(counts) // 2], -2)
        label = f"{label} {'−' if offset > 0 else '+'} {_short(abs(offset) * unit)}"
    if exponent < -3 or max((len(str(c - offset)) for c in counts), default=0) + exponent > LONGEST_LABEL:
        power = exponent
        label = f"{f'({label})' if offset else label} / 1e{_short(power)}"
    decimals = max(power - exponent, 0)
    texts = (f"{(c - offset) * 10.0 ** (exponent - power):.{decimals}f}".replace("-", "−") for c in counts)
    return Axis(label, tuple(zip((c * unit for c in counts), texts, strict=True)))


def named_axis(label: str, names: tuple[str, ...], room: float, downwards: bool = False) -> Axis:
    """One unit-wide slot per name. `room` is how many characters fit along the axis, or lines if `downwards`."""
    longest = 1 if downwards else min(max(map(len, names)), 3) + 1
    every = max(1, math.ceil(len(names) * longest / room))
    width = LONGEST_LABEL + 1 if downwards else max(int(room * every / len(names)) - 1, longest - 1)
    return Axis(
        label,
        tuple(
            (len(names) - i - 0.5 if downwards else i + 0.5, name if len(name) <= width else f"{name[: width - 1]}.")
            for i, name in enumerate(names)
            if i % every == 0
        ),
    )
