"""k-means by Lloyd's algorithm.

    minimise  Σᵢ minₖ ‖xᵢ − μₖ‖²

Assign each point to its nearest centre; move each centre to the mean of its points. Neither step raises
the sum, so the run ends, at a local minimum. It is EM with equal, vanishingly small, spherical Gaussians.
"""

from collections.abc import Iterator

import numpy as np

from ..core.data import CannotFit, Data
from ..core.distances import as_columns
from ..core.learner import Step, step_limit
from ..core.numbers import Array, count, number
from ..core.parameters import Integer
from .centres import (
    StartedLearner,
    centroids,
    nearest_centres,
    stable_order,
    start_choice,
    start_seed,
    starting_centres,
)
from .clustering import Clustering


def lloyd(columns: Array, centres: Array) -> Iterator[tuple[Array, Array, float]]:
    """After each assignment: the centres, each point's nearest, and the sum of squares. The points are columns."""
    before = np.empty(0)
    while True:
        nearest, inertia = nearest_centres(columns, centres)  # ← assign
        yield centres, nearest, inertia
        if np.array_equal(nearest, before):
            return
        centres = centroids(columns, nearest, centres)  # ← update
        before = nearest


class KMeans(StartedLearner):
    """Minimise Σᵢ minₖ ‖xᵢ − μₖ‖² by assigning and averaging in turn (Lloyd, 1957; k-means++: Arthur, 2007)."""

    id, title, family = "kmeans", "k-means", "Unsupervised"
    summary = (
        "Gives each point to its nearest centre, then moves each centre to the mean of its points, "
        "until nothing changes."
    )
    formula = r"\min\ \sum_i \min_k \|x_i - \mu_k\|^2"
    classifies = has_surface = False
    algorithm = staticmethod(lloyd)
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
        centres = starting_centres(columns, self.k, self.seed, self.start == "k-means++")
        if len(centres) < self.k:
            raise CannotFit(f"{self.k} clusters need {self.k} different points; add more or lower k.")
        before = data.previous.path[0] if isinstance(data.previous, Clustering) else None
        return centres[stable_order(centres, before)]

    def run(self, data: Data) -> Iterator[Step]:
        columns = as_columns(data.X)
        run = lloyd(columns, self._first_centres(data, columns))
        centres, nearest, inertia = next(run)
        path: tuple[Array, ...] = (centres,)

        def step(phase: str, sentence: str, assigned_by: Array | None) -> Step:
            return Step(Clustering(data, path, assigned_by, inertia), sentence, (inertia,), phase)

        yield step("start", "The starting centres.", None)
        changed = len(nearest)
        for means, new_nearest, new_inertia in run:
            yield step("assign", f"Assign: {count(changed, 'point')} went to a nearer centre.", centres)
            path = (*path, means)
            inertia = _inertia_after_update(inertia, nearest, means - centres)
            result = f"the sum of squares is {number(inertia, 5)}"
            yield step("update", f"Update: each centre moves to the mean of its points; {result}.", centres)
            changed = int(np.count_nonzero(new_nearest != nearest))
            centres, nearest, inertia = means, new_nearest, new_inertia
        yield step("assign", "Assign: no point changes its centre, so the run ends.", centres)


def _inertia_after_update(inertia: float, nearest: Array, moves: Array) -> float:
    """A centre that moves to the mean of its n points lowers their sum of squares by n ‖move‖²."""
    gain = float(sum(np.count_nonzero(nearest == k) * (move @ move) for k, move in enumerate(moves)))
    return inertia - gain if gain < (1 - 1e-12) * inertia else 0.0
