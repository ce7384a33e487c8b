"""The geometry that explains a model, in data coordinates.

A mark names a role and a class or component, never a colour or a size: the theme chooses those.
A mark with a `name` is listed in the legend.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from .functions import Function
from .numbers import Array


class Role(Enum):
    """What a mark is for."""

    MAIN = auto()  #: the object being learned
    GUIDE = auto()  #: a construction that belongs to it, such as a margin
    FAINT = auto()  #: context, such as a hull
    BEFORE = auto()  #: what the step replaced, or what the result is compared with
    FOCUS = auto()  #: what this step is about


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    """Something to draw, in the data's coordinates. Its role and owner decide its looks; `name` goes in the legend."""

    role: Role = Role.MAIN
    name: str = ""
    of_class: int | None = None  #: an index into the model's classes
    of_component: int | None = None


@dataclass(frozen=True, eq=False)
class Level(Mark):
    """The curves on which one output of `function` takes the given values."""

    function: Function
    values: tuple[float, ...] = (0.0,)
    output: int = 0


@dataclass(frozen=True, eq=False)
class Boundary(Mark):
    """The decision boundary of another set of scores."""

    function: Function


@dataclass(frozen=True, eq=False)
class Shading(Mark):
    """One output of `function` as shaded bands, which show its sign and its size relative to `extent`."""

    function: Function
    extent: float
    output: int = 0
    between_classes: bool = False  #: in the first class's colour where it is negative, and the second's elsewhere


@dataclass(frozen=True, eq=False)
class Ellipse(Mark):
    """The points at Mahalanobis distance `radius` from `centre`."""

    centre: Array
    covariance: Array
    radius: float = 1.0


@dataclass(frozen=True, eq=False)
class Path(Mark):
    """A line through the points, in their order."""

    points: Array


@dataclass(frozen=True, eq=False)
class Box(Mark):
    """The points between two corners, whose coordinates may be infinite."""

    low: Array
    high: Array


@dataclass(frozen=True, eq=False)
class Segments(Mark):
    """A straight line from each start to its end."""

    starts: Array
    ends: Array


@dataclass(frozen=True, eq=False)
class Arrow(Mark):
    """A vector, such as a normal."""

    start: Array
    end: Array


@dataclass(frozen=True, eq=False)
class Rings(Mark):
    """Rings around data points. Their `labels` tell apart points of different classes at one place."""

    points: Array
    labels: Array | None = None


@dataclass(frozen=True, eq=False)
class Bumps(Mark):
    """For one feature: bell curves of one width, which are terms of a joint density. Each has the area `weight`."""

    centres: Array
    sigma: float
    weight: float


@dataclass(frozen=True, eq=False)
class Dots(Mark):
    """Points that are not data: means, contact points, projections."""

    points: Array


@dataclass(frozen=True, eq=False)
class Label(Mark):
    """With a `covariance`, it stands just outside the 2σ ellipse around `at`, clear of the points within."""

    at: Array
    text: str
    covariance: Array | None = None


@dataclass(frozen=True, eq=False)
class Tint(Mark):
    """Colours each training point by its share in each component (components × points)."""

    shares: Array


@dataclass(frozen=True, eq=False)
class Sizes(Mark):
    """Gives each training point's marker an area in proportion to its weight; 1 is the usual size."""

    weights: Array


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    """A bar for each of a chart's columns. Bars of different components stand side by side."""

    heights: Array


@dataclass(frozen=True, eq=False)
class Cells(Mark):
    """A table as a heat map. `shares` (components × rows × columns) colours it; `values` shades it."""

    xs: Array  #: the edges of the columns
    ys: Array  #: the edges of the rows
    values: Array  #: rows × columns, from 0 to 1
    shares: Array | None = None


@dataclass(frozen=True, eq=False)
class Scatter(Mark):
    """The training points, in their classes' markers, at other coordinates."""

    points: Array


@dataclass(frozen=True, eq=False)
class Chart:
    """A small plot beside the main one. An axis with names has one unit-wide slot for each."""

    title: str
    marks: tuple[Mark, ...]
    columns: tuple[str, ...] = ()
    rows: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Gallery:
    """Points of feature space, to be shown as images if the features are pixels."""

    title: str
    images: Array  #: a row for each
    captions: Sequence[str] = ()
    are_directions: bool = False  #: such as weights, which have signs and no origin


@dataclass(frozen=True, eq=False)
class Node:
    """A part of a `Diagram`: a small picture of one output of `function`, a pie of `counts`, or just its text."""

    across: float  #: from 0 to 1
    layer: int  #: from 0 at the top
    text: str = ""
    function: Function | None = None
    output: int = 0
    counts: Array | None = None  #: by class
    marks: tuple[Mark, ...] = ()  #: drawn on the plot while the pointer is on this node
    note: str = ""  #: shown meanwhile
    role: Role = Role.MAIN


class Edge(NamedTuple):
    """Between two nodes, by their indices. A weight is drawn as its width, and its sign as its colour."""

    start: int
    end: int
    weight: float | None = None


@dataclass(frozen=True, eq=False)
class Diagram:
    """The model's structure. A `chart` stands beside it."""

    nodes: Sequence[Node]
    edges: Sequence[Edge] = ()
    title: str = ""
    chart: Chart | None = None


@dataclass(frozen=True, eq=False)
class Lift:
    """A linear image of a feature space, in three dimensions. `function` takes a point of the plane to it."""

    function: Function
    names: tuple[str, str, str]
    plane: Array | None = None  #: the boundary is where (u₁, u₂, u₃, 1) · plane = 0
