"""Array types, and numbers as people read them."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float, digits: int = 3) -> str:
    """`value` to so many significant digits, with a true minus sign and no exponent below a billion."""
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    text = f"{value:.0f}" if 10**digits - 1 <= abs(value) < 1e9 else f"{value + 0.0:.{digits}g}"
    return text.replace("-", "−")


def vector(values: Iterable[float], digits: int = 3) -> str:
    parts = [number(value, digits) for value in values]
    return f"({', '.join(parts if len(parts) <= 5 else [*parts[:3], '…'])})"


def abridged(names: Sequence[str]) -> str:
    separator = "; " if any("," in name for name in names) else ", "
    return separator.join(names if len(names) <= 12 else [*names[:8], "…", names[-1]])


def percent(fraction: float) -> str:
    """One decimal, or two digits of a share too small for that: an error is never shown as none."""
    return f"{100 * fraction:.2g} %" if 0 < fraction < 5e-4 else f"{100 * fraction:.1f} %"


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}" + ("" if n == 1 else "s")


def subscript(n: int) -> str:
    return str(n).translate(_SUBSCRIPTS)


def feature_name(axis: int, names: Sequence[str] = ()) -> str:
    """Without `names`, x₁ for axis 0."""
    return names[axis] if names else f"x{subscript(axis + 1)}"


def superscript(n: int) -> str:
    return str(n).translate(_SUPERSCRIPTS)


def round_number(value: float) -> float:
    """The nearest of 1, 1.5, 2, 3, 5, 7, 10, 15… An automatic value made so holds still during a drag."""
    exponent = math.floor(math.log10(value))
    nearest = min((1, 1.5, 2, 3, 5, 7, 10), key=lambda m: abs(math.log10(value / m) - exponent))
    return float(f"{nearest}e{exponent}")


def _scaled_exp(terms: Array) -> tuple[Array, Array]:
    """exp(terms − largest), which cannot overflow; and the largest along the first axis."""
    largest = terms.max(axis=0)
    shifted = terms - largest
    return np.exp(np.maximum(shifted, -200, out=shifted), out=shifted), largest


def log_sum_exp(terms: Array) -> Array:
    """log Σ exp over the first axis."""
    powers, largest = _scaled_exp(terms)
    return largest + np.log(powers.sum(axis=0))


def softmax(terms: Array) -> tuple[Array, Array]:
    """Each exp's share of the sum over the first axis, and `log_sum_exp`."""
    powers, largest = _scaled_exp(terms)
    totals = powers.sum(axis=0)
    powers /= totals
    return powers, largest + np.log(totals)
