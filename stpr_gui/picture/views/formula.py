"""The method's formula with its numbers, and its own Python with this step's lines lit."""

import textwrap
from collections.abc import Iterator

import numpy as np

from ...algorithms.core.numbers import Array
from ...algorithms.core.tracing import KEY_LINE, Trace
from ...scene.outcome import Outcome
from ...scene.structure import Working
from ..images import box, outline
from ..primitives import Fill, Picture, Primitive, Text
from ..themes import Theme, faded
from ..typesetting import typeset
from ..words import elided, fitted

#: A letter of code is so many ems wide. The text shrinks to fit lines of so many letters, and longer ones are cut.
LETTER, USUAL_LINE = 0.605, 66
PITCH = 1.3


def _mathematics(working: Working, corner: Array, width: float, theme: Theme) -> tuple[list[Primitive], float]:
    """With the height at which it ends."""
    primitives: list[Primitive] = []
    em, (left, y) = theme.text_size, corner
    for tex in working.formula.splitlines():
        line = typeset(tex)
        if line is None:
            primitives.append(
                Text(np.array([left, y + 0.7 * em]), tex, theme.ink, fitted(tex, em, width), anchor="left")
            )
            y += 1.6 * em
            continue
        size = min(1.55 * em, width / line.width)
        primitives.append(line.at(np.array([left, y + size * line.ascent]), size, theme.ink))
        y += size * (line.ascent + line.descent) + 0.5 * em
    for part in textwrap.wrap(working.substituted, max(int(width / (0.54 * em)), 8))[:3]:
        primitives.append(
            Text(np.array([left, y + 0.6 * em]), part, theme.accent, fitted(part, 1.05 * em, width), anchor="left")
        )
        y += 1.4 * em
    return primitives, y + 0.3 * em


def _variables(trace: Trace, corners: Array, theme: Theme) -> Iterator[Primitive]:
    """Numbers first, and then as many of the arrays' sizes as there is room for."""
    size = 0.92 * theme.text_size
    texts = [
        f"{name} = {value}"
        for name, value in sorted(trace.variables.items(), key=lambda item: item[1].endswith("numbers"))
    ]
    (left, y), (right, bottom), x = *corners, corners[0, 0]
    for text in texts:
        width = LETTER * size * len(text)
        if x > left and x + width > right:
            x, y = left, y + PITCH * size
        if y + PITCH * size > bottom:
            return
        own = min(size, size * (right - left) / width)
        yield Text(
            np.array([x, y + size / 2]),
            text,
            theme.muted if text.endswith("numbers") else theme.ink,
            own,
            anchor="left",
            face="code",
        )
        x += width + 1.5 * size


def _code(trace: Trace, corners: Array, theme: Theme) -> Iterator[Primitive]:
    """Around the lit line, if there is no room for all."""
    width, height = corners[1] - corners[0]
    longest = min(max(len(line.partition("  #")[0]) for line in list(trace.lines.values())[1:] or [""]), USUAL_LINE)
    size = min(theme.text_size, (width - 0.8 * theme.text_size) / (LETTER * max(longest, 30)))
    size = np.floor(max(min(size, height / (PITCH * len(trace.lines))), min(size, 0.8 * theme.text_size)))
    numbers, room, letters = list(trace.lines), max(int(height / (PITCH * size)), 1), int(width / (LETTER * size)) - 1
    lit = numbers.index(max(trace.lit)) if trace.lit & set(numbers) else 0
    first = max(min(lit - room // 2, len(numbers) - room), 0)
    yield Fill(outline(box(corners[0], [width, PITCH * size * min(room, len(numbers)) + 0.3 * size])), theme.surface)
    for row, number in enumerate(numbers[first : first + room]):
        line, top = trace.lines[number].partition(KEY_LINE)[0].rstrip(), corners[0] + [0, (PITCH * row + 0.15) * size]
        if number in trace.lit:
            yield Fill(outline(box(top, [width, PITCH * size])), theme.blended(faded(theme.palette[4], 0.42)))
        if number in trace.executed:
            yield Fill(outline(box(top, [0.25 * size, PITCH * size])), theme.accent)
        text = elided(line, letters)
        indent = len(text) - len(text.lstrip())
        colour = theme.ink if number in trace.executed or not trace.executed else theme.muted
        yield Text(
            top + size * np.array([0.6 + LETTER * indent, PITCH / 2]),
            text.lstrip(),
            colour,
            size,
            anchor="left",
            face="code",
        )


def formula_picture(working: Working, outcome: Outcome, theme: Theme, width: float, height: float) -> Picture:
    """In a wide pane the code stands to the right of the rest; in a tall one, between formula and variables."""
    em, trace = theme.text_size, working.trace
    is_wide, margin = width > 1.6 * height and trace is not None, 0.8 * em
    column = 0.36 * width if is_wide else width - 2 * margin
    primitives, y = _mathematics(working, np.array([margin, 0.4 * em]), column - is_wide * margin, theme)
    if trace:
        top = y if is_wide else max(min(y + (PITCH * len(trace.lines) + 1) * em, height - 5 * em), y + 4 * em)
        code = (
            [[column + margin, 0.2 * em], [width - margin, height]]
            if is_wide
            else [[margin, y], [width - margin, top - em / 2]]
        )
        primitives += _code(trace, np.array(code), theme)
        primitives += _variables(trace, np.array([[margin, top], [margin + column, height]]), theme)
        if not trace.executed:
            note = (
                "No line of it runs in this step."
                if outcome.active.learner.curves
                else "A quicker routine does its work here."
            )
            primitives.append(
                Text(np.array([margin, top + em / 2]), note, theme.muted, fitted(note, em, column), anchor="left")
            )
    return Picture.bare(width, height, primitives)
