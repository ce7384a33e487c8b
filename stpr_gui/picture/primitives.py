"""A Picture is a few kinds of shape. Positions are in data coordinates; sizes are in pixels."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from ..algorithms.core.marks import Mark
from ..algorithms.core.numbers import Array
from ..scene.scene import Scene
from ..scene.view import View

#: Red, green, blue and opacity, each from 0 to 1.
Colour = tuple[float, float, float, float]
#: Separates the pieces of a polyline.
GAP = np.full((1, 2), np.nan)


@dataclass(frozen=True, eq=False)
class Fill:
    outline: Array  #: closed rings, separated by gaps; holes run the other way round
    colour: Colour


@dataclass(frozen=True, eq=False)
class Stroke:
    line: Array
    colour: Colour
    width: float
    dashes: tuple[float, ...] = ()  #: on and off, in line widths


@dataclass(frozen=True)
class Symbol:
    shape: str  #: a key of `shapes.SHAPES`
    size: float
    fill: Colour | None
    edge: Colour | None = None
    edge_width: float = 1.0


@dataclass(frozen=True, eq=False)
class Markers:
    xy: Array
    symbol: Symbol


@dataclass(frozen=True, eq=False)
class Text:
    at: Array
    text: str  #: plain text, whatever it looks like
    colour: Colour
    size: float
    backdrop: Colour | None = None
    lift: float = 0.0  #: pixels above `at`
    anchor: Literal["centre", "left", "right"] = "centre"
    face: Literal["plain", "bold", "code"] = "plain"


@dataclass(frozen=True, eq=False)
class Raster:
    corners: Array  #: the top left and the bottom right
    pixels: Array  #: rows × columns × red, green and blue, as bytes
    is_smooth: bool = False


@dataclass(frozen=True, eq=False)
class Mesh:
    """Convex polygons, to be filled in their order."""

    polygons: Array  #: polygons × corners × 2
    colours: Array  #: polygons × red, green, blue and opacity, as bytes


@dataclass(frozen=True, eq=False)
class Swatch:
    """A colour scale, for the legend only."""

    colours: tuple[Colour, ...]


@dataclass(frozen=True, eq=False)
class Emblem(Stroke):
    """A legend's sample that is no plain line. Its `line` lies in a box from 0 to 1 across, and ±0.5 up."""


@dataclass(frozen=True)
class Remark:
    """A legend's entry that is words alone."""


Primitive = Fill | Stroke | Markers | Text | Raster | Mesh
Legend = dict[str, Stroke | Markers | Swatch | Remark]
#: What a view adds to itself while the pointer is at a place of the plot.
Echo = Callable[[Array], Iterable[Primitive]]


def is_drawn(primitive: Primitive) -> bool:
    """Whether there is anything to see of it. A legend lists nothing else."""
    if isinstance(primitive, Text):
        return bool(primitive.text)
    if isinstance(primitive, Raster | Mesh):
        return True
    if isinstance(primitive, Markers):
        return len(primitive.xy) > 0
    return bool(np.isfinite(primitive.line if isinstance(primitive, Stroke) else primitive.outline).any())


@dataclass(frozen=True)
class Viewport:
    """A view, and the pixels that show it."""

    view: View
    width: float
    height: float

    @classmethod
    def of(cls, view: View, width: float, height: float) -> Viewport:
        width, height = max(width, 16), max(height, 16)
        return cls(view.filling(width, height), width, height)

    @cached_property
    def scale(self) -> Array:
        """Pixels per unit; negative upwards, as on a screen."""
        return np.array([self.width, -self.height]) / self.view.size

    @property
    def pixels_per_distance(self) -> Array:
        """Along each axis, per unit of distance as the learner measures it."""
        return np.abs(self.scale) * [1, self.view.ratio]

    @cached_property
    def origin(self) -> Array:
        return np.array([self.view.left, self.view.top])

    def to_pixels(self, xy: Array) -> Array:
        return (xy - self.origin) * self.scale

    def to_data(self, pixels: Array) -> Array:
        return pixels / self.scale + self.origin


@dataclass(frozen=True)
class Axis:
    label: str = ""
    ticks: tuple[tuple[float, str], ...] = ()
    has_formulas: bool = False  #: in its label, between dollar signs


@dataclass(frozen=True, eq=False)
class Target:
    """A part of a picture that answers the pointer.

    `act(scene, at, before)` gives the edited scene. `at` runs from (0, 0) at the first corner to (1, 1) at the second.
    `before` is None at the press; only a target that `drags` is asked again, with the last place.
    """

    corners: Array
    hint: str = ""
    act: Callable[[Scene, Array, Array | None], Scene] | None = None
    name: str = ""  #: of the edit; without one it is only a change of view, which undo passes over
    drags: bool = False
    marks: Callable[[Array], Iterable[Mark]] | None = None  #: at → what to light on the plot, in its coordinates

    def place_of(self, xy: Array) -> Array:
        return (xy - self.corners[0]) / (self.corners[1] - self.corners[0])

    def holds(self, xy: Array) -> bool:
        return bool((np.abs(self.place_of(xy) - 0.5) <= 0.5).all())


@dataclass(frozen=True, eq=False)
class Picture:
    viewport: Viewport
    primitives: tuple[Primitive, ...]
    x: Axis
    y: Axis
    legend: Legend
    title: str = ""
    notice: str = ""  #: why there is no fit, or what is wrong with it
    alarming: bool = False
    notice_depth: float = 0.0  #: from 0 at the top of the plot to 1 at its foot
    targets: tuple[Target, ...] = ()
    echo: Echo | None = None

    @classmethod
    def bare(
        cls,
        width: float,
        height: float,
        primitives: Iterable[Primitive],
        legend: Legend | None = None,
        targets: Iterable[Target] = (),
        echo: Echo | None = None,
    ) -> Picture:
        """One without axes, which is laid out in pixels from its top left corner."""
        viewport = Viewport.of(View(0, max(width, 16), max(height, 16), 0, equal=False), width, height)
        return cls(viewport, tuple(primitives), Axis(), Axis(), legend or {}, targets=tuple(targets), echo=echo)

    @property
    def is_bare(self) -> bool:
        """Without axes or a frame."""
        return self.x == self.y == Axis()
