"""The fonts of a figure, and how much room text takes in them."""

import re
from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import cache

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font, get_font_names
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

#: The first two come with matplotlib. The rest lend the scripts that those lack, on Windows, macOS and Linux.
_WISHED = (
    *("DejaVu Sans", "STIXGeneral"),
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI", "Leelawadee UI"),
    "Arial Unicode MS",
    *("Noto Sans CJK JP", "Droid Sans Fallback", "Noto Sans Devanagari", "Noto Sans Thai"),
)
FONTS = [name for name in _WISHED if name in get_font_names()]


def embedding_fonts_of(figures: Iterable[Figure]) -> AbstractContextManager[None]:
    """Publishers ask for Type 42, though EPS is slow with it. Only Type 3 can hold every lent font."""
    letters = {letter for figure in figures for text in figure.findobj(Text) for letter in text.get_text()}
    own = get_font(findfont(FONTS[0]))
    kind = 42 if all(own.get_char_index(ord(letter)) for letter in letters - {"\n"}) else 3
    return rc_context({"pdf.fonttype": kind, "ps.fonttype": kind})


@cache
def text_width(text: str, size: float) -> float:
    return text_to_path.get_text_width_height_descent(text, FontProperties(family=FONTS, size=size), ismath=False)[0]


def wrapped(text: str, size: float, width: float) -> list[str]:
    """Lines break at spaces; a word wider than the line, such as a Chinese sentence, breaks anywhere."""
    lines = []
    for paragraph in text.split("\n") if text else ():
        line = ""
        for word in re.findall(r" ?[^ ]+(?: %[^ ]*| = [^ ]+)*", paragraph):  # “12 %” and “C = 1” hold together
            for piece in word if text_width(word, size) > width else [word]:
                if line and text_width(line + piece, size) > width:
                    lines.append(line)
                    line = ""
                line = (line + piece) if line else piece.lstrip()
        lines.append(line)
    return lines
