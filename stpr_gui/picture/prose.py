"""Lays a caption out in lines, as primitives in pixels. Only a renderer can measure its words."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..scene.captions import paragraphs, pieces
from .primitives import Colour, Primitive, Text
from .typesetting import Typeset, typeset

#: In ems: the room above and below a line's baseline, and the height of a Text's middle above it.
ASCENT, DESCENT, MIDDLE = 1.02, 0.38, 0.36
#: The formulas' font is smaller than that of the words.
FORMULA_SCALE = 1.12

Measure = Callable[[str, float], float]
Piece = str | Typeset


class Prose(NamedTuple):
    primitives: list[Primitive]
    width: float
    height: float


def runs_of(line: str) -> Iterator[Piece]:
    """A formula with a mistake shows as it was typed."""
    for part, is_formula in pieces(line):
        yield typeset(part) or f"${part}$" if is_formula else part


def _words(line: str) -> list[list[Piece]]:
    """Each starts with its space. “12 %” and “C = 1” hold together, as a formula does with its punctuation."""
    words: list[list[Piece]] = [[]]
    for run in runs_of(line):
        for piece in re.findall(r" *[^ ]+(?: %[^ ]*| = [^ ]+)*| +", run) if isinstance(run, str) else [run]:
            if isinstance(piece, str) and piece.startswith(" "):
                words.append([])
            words[-1].append(piece)
    return [word for word in words if word]


def _joined(line: list[Piece], word: list[Piece]) -> list[Piece]:
    first = word[0]
    if not isinstance(first, str):
        return line + word
    if not line:
        return [first.lstrip(), *word[1:]]
    return [*line[:-1], line[-1] + first, *word[1:]] if isinstance(line[-1], str) else line + word


def lay_out(text: str, size: float, width: float, colour: Colour, measure: Measure, is_centred: bool = False) -> Prose:
    """A line that is one formula is centred. A word wider than the line, as a Chinese sentence is, breaks anywhere."""

    def scale_of(formula: Typeset) -> float:
        return min(FORMULA_SCALE * size, 0.95 * width / formula.width)

    def width_of(line: list[Piece]) -> float:
        """Neither renderer is sure to measure spaces at the ends."""
        words = [piece for piece in line if isinstance(piece, str)]
        spaces = sum(len(word) - len(word.strip(" ")) for word in words)
        formulas = sum(scale_of(piece) * piece.width + 0.06 * size for piece in line if isinstance(piece, Typeset))
        return formulas + 0.32 * size * spaces + sum(measure(word.strip(" "), size) for word in words if word.strip())

    def lines_of(paragraph: str, room: float) -> Iterator[list[Piece]]:
        line: list[Piece] = []
        for word in _words(paragraph):
            letters = [[part] for piece in word for part in (piece if isinstance(piece, str) else [piece])]
            for part in letters if width_of(word) > room else [word]:
                if line and width_of(_joined(line, part)) > room:
                    yield line
                    line = []
                line = _joined(line, part)
        yield line

    primitives: list[Primitive] = []
    y = widest = 0.0
    for bullet, paragraph in paragraphs(text):
        indent = 1.7 * size if bullet else 0
        for i, line in enumerate(lines_of(paragraph, width - indent)):
            formulas = [(scale_of(piece), piece) for piece in line if isinstance(piece, Typeset)]
            y += max([ASCENT * size, *(scale * piece.ascent + 0.15 * size for scale, piece in formulas)])
            is_display = len(formulas) == len(pieces(paragraph)) == 1 and not bullet
            x = (width - width_of(line)) / 2 if is_centred or is_display else indent
            if bullet and not i:
                primitives.append(Text(np.array([1.3 * size, y - MIDDLE * size]), bullet, colour, size, anchor="right"))
            for piece in line:
                if isinstance(piece, Typeset):
                    primitives.append(piece.at(np.array([x, y]), scale_of(piece), colour))
                elif piece.strip():
                    start = x + 0.32 * size * (len(piece) - len(piece.lstrip(" ")))
                    primitives.append(
                        Text(np.array([start, y - MIDDLE * size]), piece.strip(), colour, size, anchor="left")
                    )
                x += width_of([piece])
            widest = max(widest, x)
            y += max([DESCENT * size, *(scale * piece.descent + 0.15 * size for scale, piece in formulas)]) * bool(line)
    return Prose(primitives, widest, y)
