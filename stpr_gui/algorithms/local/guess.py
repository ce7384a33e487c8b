"""A boundary drawn by hand, which is scored like any learner.

Each line is closed if it ends near its start, and otherwise goes straight on at both ends. So it has two sides.
The training points only say which class each side gets.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.data import MAX_COORDINATE, CannotFit, Data
from ..core.functions import Function
from ..core.learner import Learner, Step
from ..core.model import Model
from ..core.numbers import Array
from ..core.parameters import Parameter
from ..core.progress import chunks

MAX_LINES, MAX_CORNERS = 8, 60
#: A line is closed if its ends are nearer than this share of its size. An open one goes on for so many times its size.
GAP, FAR = 0.25, 1e4


class Lines(Parameter[str]):
    """As JSON: a list of lines, each a list of places."""

    allowed = f"up to {MAX_LINES} lines of 2 to {MAX_CORNERS} places"

    def convert(self, value: Any) -> str:
        lines = [np.array(line, dtype=float) for line in json.loads(value)]
        is_sound = all(
            line.shape[1:] == (2,) and len(line) <= MAX_CORNERS and np.ptp(line, axis=0).any() for line in lines
        )
        if len(lines) > MAX_LINES or not (is_sound and all((np.abs(line) < MAX_COORDINATE).all() for line in lines)):
            raise ValueError
        return str(value)


def ring_of(line: Array) -> Array:
    """In the complex plane. An open line comes back along a distant circle."""
    size = np.abs(line - line[0]).max()
    if abs(line[-1] - line[0]) < GAP * size:
        return np.append(line, line[0])
    # The hand wobbles at both ends, so their directions are taken from a fifth of the way in.
    start, end = (np.angle(way[0] - way[(np.abs(way - way[0]) > size / 5).argmax()]) for way in (line, line[::-1]))
    angles = np.linspace(end, end + (start - end) % (2 * np.pi), 7)
    arc = line[-1] + FAR * size * np.exp(1j * angles)
    return np.concatenate([line, arc[:-1], [arc[-1] - line[-1] + line[0], line[0]]])


def locate(rings: list[Array], z: Array) -> tuple[Array, Array]:
    """For each place: whether it is within each ring, and its distance from the nearest."""
    within, distances = np.zeros((len(rings), len(z)), dtype=bool), np.full(len(z), np.inf)
    for i, ring in enumerate(rings):
        edges = np.diff(ring)
        starts, edges = ring[:-1][edges != 0], edges[edges != 0]
        for rows in chunks(len(z), 4 * len(edges)):
            offsets = z[rows, None] - starts
            along = offsets / edges
            straddles = (offsets.imag < 0) != (offsets.imag < edges.imag)
            within[i, rows] = (straddles & (along.imag * edges.imag > 0)).sum(axis=1) % 2
            nearest = np.abs(offsets - along.real.clip(0, 1) * edges).min(axis=1)
            distances[rows] = np.minimum(distances[rows], nearest)
    return within, distances


@dataclass(frozen=True, eq=False)
class Sides(Function):
    rings: list[Array]
    unit: Array  #: takes a point to the complex plane
    owners: Array  #: the class of each cell; a cell's number has a bit for each ring
    classes: int

    def __call__(self, X: Array) -> Array:
        within, distances = locate(self.rings, X @ self.unit)
        owners = self.owners[2 ** np.arange(len(within)) @ within]
        scores = np.where(owners[:, None] == np.arange(self.classes), 1, -1) * (distances[:, None] + 1e-12)
        return scores[:, 1:] if self.classes == 2 else scores


class Guess(Learner):
    """With two classes, every line changes the class. With more, each cell gets its most common one."""

    id, title, family = "guess", "Your guess", "Your own"
    summary = "The boundary that you drew. Draw more lines with the Guess tool, or remove it with X."
    ignores_units = True
    has_surface = False

    lines = Lines("Lines", "[]")

    @property
    def line_count(self) -> int:
        return len(json.loads(self.lines))

    def with_line(self, line: Array) -> "Guess":
        return self.replace(lines=json.dumps([*json.loads(self.lines), line.tolist()]))

    def run(self, data: Data) -> Iterator[Step]:
        if data.X.shape[1] != 2 or not self.line_count:
            raise CannotFit("A guess is a line drawn among points of two features.")
        spread, classes = data.X.std(axis=0), len(data.classes)
        unit = [1, 1j] / np.where(spread > 0, spread, 1)
        rings = [ring_of(np.array(line) @ unit) for line in json.loads(self.lines)]
        cells = 2 ** np.arange(len(rings)) @ locate(rings, data.X @ unit)[0]
        if classes == 2:
            parity = np.array([cell.bit_count() % 2 for cell in range(2 ** len(rings))])
            owners = parity ^ (np.mean(parity[cells] == data.y) < 0.5)
        else:
            counts = np.bincount(cells * classes + data.y, minlength=2 ** len(rings) * classes)
            owners = counts.reshape(-1, classes).argmax(axis=1)
        model = Model(data)
        model.function = Sides(rings, unit, owners, classes)
        yield Step(model, "Each side has the class that suits it.")
