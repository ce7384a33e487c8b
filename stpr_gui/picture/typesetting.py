"""Formulas, as outlines that both renderers can fill. matplotlib's mathtext sets them, and runs no TeX."""

import re
import threading
import warnings
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..algorithms.core.numbers import Array
from ..scene.captions import pieces
from .polylines import joined
from .primitives import Colour, Fill
from .themes import faded

MAX_LENGTH = 400
#: Common commands that mathtext knows by another name.
_SYNONYMS = {
    "le": r"\leq",
    "ge": r"\geq",
    "lVert": r"\|",
    "rVert": r"\|",
    "lvert": "|",
    "rvert": "|",
    "tfrac": r"\frac",
}
_ONE_AT_A_TIME = threading.Lock()  # its parser is shared


class Typeset(NamedTuple):
    """In ems from the start of its baseline, with y downwards."""

    outline: Array
    width: float
    ascent: float
    descent: float

    def at(self, place: Array, size: float, colour: Colour) -> Fill:
        return Fill(place + size * self.outline, faded(colour, 0.999))  # only what is translucent is smoothed


def _in_mathtext(tex: str) -> str:
    return "$" + re.sub(r"\\([a-zA-Z]+)", lambda command: _SYNONYMS.get(command[1], command[0]), tex) + "$"


def typeset(tex: str) -> Typeset | None:
    """None if it has a mistake."""
    return _outlines(_in_mathtext(tex)) if tex.strip() and len(tex) <= MAX_LENGTH and "$" not in tex else None


def mathtext(line: str) -> str | None:
    """A line of a caption as matplotlib takes it; None if it has no sound formula."""
    parts = [(part, is_formula, is_formula and typeset(part)) for part, is_formula in pieces(line)]
    if not any(is_sound for _, _, is_sound in parts):
        return None
    return "".join(
        _in_mathtext(part) if is_sound else (f"${part}$" if is_formula else part).replace("$", r"\$")
        for part, is_formula, is_sound in parts
    )


def typeset_line(line: str) -> Typeset | None:
    """Words and formulas together; None if it is only words."""
    text = mathtext(line)
    return _outlines(text) if text else None


@lru_cache(maxsize=256)
def _outlines(text: str) -> Typeset | None:
    from matplotlib.font_manager import FontProperties
    from matplotlib.path import Path
    from matplotlib.textpath import text_to_path

    font = FontProperties(family="DejaVu Sans", size=text_to_path.FONT_SCALE, math_fontfamily="stix")
    try:
        with _ONE_AT_A_TIME, warnings.catch_warnings(action="ignore"):
            vertices, codes = text_to_path.get_text_path(font, text, ismath=True)
    except (ValueError, RecursionError, OverflowError, ZeroDivisionError):
        return None
    rings = Path(vertices, codes).to_polygons() if len(vertices) else []
    if not rings:
        return None
    outline = joined([np.asarray(ring) for ring in rings]) * [1, -1] / text_to_path.FONT_SCALE
    (_, top), (right, bottom) = np.nanmin(outline, axis=0), np.nanmax(outline, axis=0)
    return Typeset(outline, float(right), float(-top), float(max(bottom, 0)))
