"""What k-means returns."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..core.data import Data
from ..core.distances import as_columns, squares_from_centres
from ..core.functions import Function
from ..core.marks import Boundary, Dots, Gallery, Label, Mark, Path, Role, Tint
from ..core.model import Model
from ..core.numbers import Array, number
from .centres import memberships, nearest_centres


class Closeness(Function):
    """Minus the squared distance from each centre."""

    def __init__(self, centres: Array) -> None:
        self.centres = centres

    def __call__(self, X: Array) -> Array:
        return -squares_from_centres(self.centres, as_columns(X)).T

    def on_grid(self, xs: Array, ys: Array) -> Array:
        return -np.square(xs - self.centres[:, :1])[:, None, :] - np.square(ys - self.centres[:, 1:])[:, :, None]


class Clustering(Model):
    """`path` holds the centres so far. The points are coloured by `assigned_by`, the centres of the last assignment."""

    is_classifier = False

    def __init__(self, data: Data, path: Sequence[Array], assigned_by: Array | None, inertia: float) -> None:
        super().__init__(data)
        self.path, self.assigned_by, self.inertia, self.function = path, assigned_by, inertia, Closeness(path[-1])

    @property
    def values(self) -> dict[str, Any]:
        means = self.units.inverse(self.path[-1]) if self.units else self.path[-1]
        return {"means": means, "inertia": self.inertia}

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Sum of squares", number(self.inertia, 5)

    def galleries(self) -> Iterator[Gallery]:
        yield Gallery("Centres", self.path[-1], [str(k + 1) for k in range(len(self.path[-1]))])

    def marks(self) -> Iterator[Mark]:
        path = np.array(self.path)
        if self.assigned_by is not None:
            yield Tint(memberships(nearest_centres(self.X.T, self.assigned_by)[0], path.shape[1]))
        if self.assigned_by is not None and path.shape[1] > 1:
            yield Boundary(Closeness(self.assigned_by), name="cell")
        for k, centre in enumerate(path[-1]):
            yield Path(path[:, k], of_component=k, name="path of a centre")
            yield Dots(path[:-1, k], role=Role.FAINT, of_component=k)
            yield Dots(centre[None], of_component=k, name="centre")
            yield Label(centre, str(k + 1), of_component=k)

    def reading(self, point: Array) -> str:
        closeness = self.function(point[None])[0]
        return f"centre {closeness.argmax() + 1} is nearest, at {number(abs(closeness.max()) ** 0.5)}"
