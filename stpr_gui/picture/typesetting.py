"""Formulas, as outlines that both renderers can fill. matplotlib's mathtext sets them, and runs no TeX."""

import re
import threading
import warnings
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..algorithms.core.numbers import Array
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


@lru_cache(maxsize=256)
def typeset(tex: str) -> Typeset | None:
    """None if it has a mistake."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.path import Path
    from matplotlib.textpath import text_to_path

    tex = re.sub(r"\\([a-zA-Z]+)", lambda command: _SYNONYMS.get(command[1], command[0]), tex)
    if not tex.strip() or len(tex) > MAX_LENGTH or "$" in tex:
        return None
    font = FontProperties(family="DejaVu Sans", size=text_to_path.FONT_SCALE, math_fontfamily="stix")
    try:
        with _ONE_AT_A_TIME, warnings.catch_warnings(action="ignore"):
            vertices, codes = text_to_path.get_text_path(font, f"${tex}$", ismath=True)
    except (ValueError, RecursionError, OverflowError, ZeroDivisionError):
        return None
    rings = Path(vertices, codes).to_polygons() if len(vertices) else []
    if not rings:
        return None
    outline = joined([np.asarray(ring) for ring in rings]) * [1, -1] / text_to_path.FONT_SCALE
    (_, top), (right, bottom) = np.nanmin(outline, axis=0), np.nanmax(outline, axis=0)
    return Typeset(outline, float(right), float(-top), float(max(bottom, 0)))
