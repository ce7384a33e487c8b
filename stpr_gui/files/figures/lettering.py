"""The fonts of a figure, and how much room text takes in them."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import cache

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font, get_font_names
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from ...picture import primitives
from ...picture.prose import lay_out
from ...scene.captions import as_plain_text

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
    """Plain text, in lines."""
    lines = lay_out(as_plain_text(text), size, width, (0, 0, 0, 1), text_width).primitives
    return [line.text for line in lines if isinstance(line, primitives.Text)]
