"""Colours and sizes: the only place that has any."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import zip_longest

from ..algorithms.core.marks import Role
from .primitives import Colour, Symbol, Viewport
from .shapes import CLASS_SHAPES

DASHED, DOTTED = (3.5, 2.4), (1.0, 1.8)
#: Tells overlaid boundaries apart, also in black and white.
LINE_STYLES: tuple[tuple[float, ...], ...] = ((), DASHED, DOTTED, (5, 1.6, 1, 1.6), (8, 2.4), (5, 1.4, 1, 1.4, 1, 1.4))


def rgb(code: str) -> Colour:
    red, green, blue = (part / 255 for part in bytes.fromhex(code))
    return red, green, blue, 1.0


def mixed(base: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (a + share * (b - a) for a, b in zip(base[:3], other[:3], strict=True))
    return red, green, blue, 1.0


def faded(colour: Colour, opacity: float) -> Colour:
    return *colour[:3], opacity


def _palette(codes: str) -> tuple[Colour, ...]:
    return tuple(rgb(code) for code in codes.split())


#: The colours that a class's name may mention: each one's place in a palette, or a colour of its own.
_NAMED: dict[str, int | str] = {
    "blue": 0, "orange": 1, "green": 2, "pink": 3, "yellow": 4, "gold": 4, "cyan": 5, "grey": 10, "gray": 10,
    "brown": 11, "red": "d7301f", "purple": "8452c7", "violet": "8452c7", "white": "b3ab96", "black": "ink",
}  # fmt: skip


@lru_cache(maxsize=16)
def _colours_by_name(names: tuple[str, ...], palette: tuple[Colour, ...], ink: Colour) -> tuple[Colour, ...]:
    """Empty if no name mentions a colour. “Red oak” and “red maple” must still differ, so only the first is red."""
    named: dict[int, Colour] = {}
    for label, name in enumerate(names):
        for own in [_NAMED[word] for word in re.findall(r"[a-z]+", name.lower()) if word in _NAMED][:1]:
            colour = palette[own] if isinstance(own, int) else ink if own == "ink" else rgb(own)
            if colour not in named.values():
                named[label] = colour
    if not named:
        return ()
    others = iter(sorted(palette, key=lambda colour: any(math.dist(colour, own) < 0.3 for own in named.values())))
    distinct = (colour for colour in others if colour not in named.values())
    return tuple(named.get(label) or next(distinct) for label in range(len(palette)))


@dataclass(frozen=True)
class Theme:
    name: str
    paper: Colour  #: behind the plot
    surface: Colour  #: behind the controls
    ink: Colour
    muted: Colour
    accent: Colour
    alarm: Colour
    palette: tuple[Colour, ...]
    wash: float = 0.13  #: how much of a class's colour its region takes
    scale: float = 1.0  #: of text, markers and lines
    weight: float = 1.0  #: of lines only
    marker_scale: float = 1.0
    class_palette: tuple[Colour, ...] = ()  #: in place of `palette`, if some class is named after a colour

    def within(self, viewport: Viewport) -> Theme:
        """Markers shrink in a small plot."""
        room = min(viewport.width, viewport.height / 0.6) / (560 * self.scale)
        return replace(self, marker_scale=round(min(max(room, 0.3), 1) ** 0.75, 1))

    def for_classes(self, names: tuple[str, ...], chosen: tuple[str, ...] = ()) -> Theme:
        """A class named “red” is drawn red, unless another colour has been `chosen` for it."""
        colours = () if self.is_grey else _colours_by_name(names, self.palette, self.ink)
        if chosen and not self.is_grey:
            pairs = zip_longest(chosen, colours or self.palette)
            colours = tuple(rgb(code[1:]) if code else colour for code, colour in pairs)
        return self if colours == self.class_palette else replace(self, class_palette=colours)

    def scaled(self, scale: float) -> Theme:
        return replace(self, scale=scale)

    @property
    def text_size(self) -> float:
        return 13 * self.scale

    @property
    def hairline(self) -> Colour:
        return mixed(self.paper, self.muted, 0.4)

    @property
    def is_grey(self) -> bool:
        return len(set(self.accent[:3])) == 1

    def class_colour(self, label: int) -> Colour:
        return (self.class_palette or self.palette)[label]

    def component_colour(self, k: int) -> Colour:
        """Starts past the first two classes' colours, as a component is no class."""
        return self.palette[(k + 2) % len(self.palette)]

    def blended(self, colour: Colour) -> Colour:
        """As it looks on the paper."""
        return mixed(self.paper, colour, colour[3])

    @property
    def undecided_colour(self) -> Colour:
        return mixed(self.paper, self.ink, 0.16)

    def region_colour(self, label: int) -> Colour:
        return mixed(self.paper, self.class_colour(label), self.wash)

    def marker_size(self, points: int) -> float:
        """Markers shrink as they crowd."""
        size = self.marker_scale * min(9.5 * (300 / max(points, 1)) ** 0.25, 10.5)
        return self.scale * round(2 * max(size, 3)) / 2

    def class_symbol(self, label: int, size: float, colour: Colour | None = None) -> Symbol:
        shape, edge = list(CLASS_SHAPES)[label], self.paper if size > 5 * self.scale else None
        return Symbol(shape, size, colour or self.class_colour(label), edge, 0.7 * self.scale)

    def line(self, role: Role, colour: Colour | None) -> tuple[Colour, float, tuple[float, ...]]:
        """The colour, width and dashes of a mark. `colour` is that of its class or component, if it has one."""
        own, width, dashes = {
            Role.MAIN: (colour or self.ink, 2.0, ()),
            Role.GUIDE: (colour or mixed(self.paper, self.ink, 0.7), 1.0, (6.0, 4.0)),
            Role.FAINT: (faded(colour or self.ink, 0.55 if colour else 0.35), 1.0, ()),
            Role.BEFORE: (colour or self.muted, 1.8, DOTTED),
            Role.FOCUS: (self.alarm, 2.4, ()),
        }[role]
        return own, width * self.scale * self.weight, dashes


# The class colours are Okabe and Ito's, then Paul Tol's: both sets are made for colour-blind readers.
LIGHT = Theme(
    "Light",
    paper=rgb("ffffff"),
    surface=rgb("f4f5f7"),
    ink=rgb("1b2330"),
    muted=rgb("5d6878"),
    accent=rgb("2f5fd0"),
    alarm=rgb("c2185b"),
    palette=_palette("0072b2 e07000 009e73 b5559a c9a000 3ba3dc 332288 88881f 882255 2f9c8b 666666 8c510a"),
)
DARK = Theme(
    "Dark",
    paper=rgb("14181f"),
    surface=rgb("1e242d"),
    ink=rgb("eef1f5"),
    muted=rgb("a0abba"),
    accent=rgb("6d9bff"),
    alarm=rgb("ff6f9f"),
    palette=_palette("56b4e9 ff9a3c 2fcf9f e58fc2 f0e442 a5d8f3 9d8cff c2c24f e0607e 6fdcc8 b5b5b5 d0a060"),
    wash=0.18,
)
CONTRAST = Theme(
    "High contrast",
    paper=rgb("ffffff"),
    surface=rgb("ffffff"),
    ink=rgb("000000"),
    muted=rgb("1a1a1a"),
    accent=rgb("0033cc"),
    alarm=rgb("b0004b"),
    palette=_palette("0047ab cc4a00 006b4d 98237c 8a6d00 007fa8 2a1080 5c5c00 770030 00655a 333333 6b3a00"),
    wash=0.22,
    weight=1.5,
)
GREYSCALE = Theme(
    "Greyscale",
    paper=rgb("ffffff"),
    surface=rgb("ffffff"),
    ink=rgb("000000"),
    muted=rgb("404040"),
    accent=rgb("000000"),
    alarm=rgb("000000"),
    palette=_palette("a8a8a8 303030 707070 0a0a0a 8c8c8c 505050 9a9a9a 202020 7e7e7e 404040 606060 b4b4b4"),
    wash=0.17,
)
THEMES = {"light": LIGHT, "dark": DARK, "contrast": CONTRAST, "greyscale": GREYSCALE}
