"""k-means by Lloyd's algorithm.

    minimise  Σᵢ minₖ ‖xᵢ − μₖ‖²

Assign each point to its nearest centre; move each centre to the mean of its points. Neither step raises
the sum, so the run ends, at a local minimum. It is EM with equal, vanishingly small, spherical Gaussians.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..core.data import CannotFit, Data
from ..core.functions import Function
from ..core.learner import Step, step_limit
from ..core.marks import Boundary, Dots, Label, Mark, Path, Role, Tint
from ..core.model import Model
from ..core.numbers import Array, count, number
from ..core.parameters import Integer
from .centres import (
    StartedLearner,
    centroids,
    memberships,
    nearest_centres,
    random_points,
    squared_distances,
    stable_order,
    start_choice,
    start_seed,
)


class Closeness(Function):
    """Minus the squared distance from each centre."""

    def __init__(self, centres: Array) -> None:
        self.centres = centres

    def __call__(self, X: Array) -> Array:
        return -squared_distances(np.ascontiguousarray(X.T), self.centres).T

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


class KMeans(StartedLearner):
    id, title, family = "kmeans", "k-means", "Unsupervised"
    summary = (
        "Gives each point to its nearest centre, then moves each centre to the mean of its points, "
        "until nothing changes."
    )
    k = Integer(
        "Clusters k",
        3,
        "The number of centres.",
        limits=(1, 30),
        slider=(1, 12),
        when=lambda kmeans: kmeans.start != "drawn",
    )
    start, seed = start_choice("k-means++"), start_seed()
    max_steps = step_limit()
    curves = ("sum of squares",)

    def _first_centres(self, data: Data, columns: Array) -> Array:
        if self.start == "drawn":
            return np.array([gaussian.mean for gaussian in data.gaussians])
        centres = random_points(columns, self.k, self.seed, self.start == "k-means++")
        if len(centres) < self.k:
            raise CannotFit(f"{self.k} clusters need {self.k} different points; add more or lower k.")
        before = data.previous.path[0] if isinstance(data.previous, Clustering) else None
        return centres[stable_order(centres, before)]

    def run(self, data: Data) -> Iterator[Step]:
        columns = np.ascontiguousarray(data.X.T)
        path: tuple[Array, ...] = (self._first_centres(data, columns),)
        nearest, inertia = nearest_centres(columns, path[-1])
        yield Step(Clustering(data, path, None, inertia), "The starting centres.", (inertia,), "start")
        changed = len(nearest)
        while changed:
            yield Step(
                Clustering(data, path, path[-1], inertia),
                f"Assign: {count(changed, 'point')} went to a nearer centre.",
                (inertia,),
                "assign",
            )
            means, gain = centroids(columns, nearest, path[-1])
            path, inertia = (*path, means), inertia - gain if gain < (1 - 1e-12) * inertia else 0.0
            sentence = (
                f"Update: each centre moves to the mean of its points; the sum of squares is {number(inertia, 5)}."
            )
            yield Step(Clustering(data, path, path[-2], inertia), sentence, (inertia,), "update")
            before, (nearest, inertia) = nearest, nearest_centres(columns, path[-1])
            changed = int(np.count_nonzero(nearest != before))
        yield Step(
            Clustering(data, path, path[-1], inertia),
            "Assign: no point changes its centre, so the run ends.",
            (inertia,),
            "assign",
        )
