"""The k nearest neighbours (Fix and Hodges, 1951): a point takes the class most common among them.

A tied vote goes to the first class. A count of votes jumps, and a jump cannot be drawn smoothly; so the
scores are distances instead, which choose the same class and pass through zero on the boundary.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from ..core.data import CannotFit, Data
from ..core.functions import Costly
from ..core.learner import Learner, Step
from ..core.marks import Ellipse, Mark, Rings, Role, Segments
from ..core.model import Model
from ..core.numbers import Array
from ..core.parameters import Integer
from ..core.progress import chunks


def _tree(X: Array) -> Any:
    from scipy.spatial import cKDTree

    return cKDTree(X, balanced_tree=False, compact_nodes=False)


class Vote(Costly):
    def __init__(self, data: Data, k: int) -> None:
        self.k, self.y, self.classes, self.points = k, data.y, len(data.classes), data.X

    @cached_property
    def tree(self) -> Any:
        return _tree(self.points)

    @cached_property
    def class_trees(self) -> list[Any]:
        return [_tree(self.points.compress(self.y == c, axis=0)) for c in range(self.classes)]

    def _reach(self, X: Array, c: int, rank: int) -> Array:
        """The distance to the `rank`-th nearest point of class `c`."""
        return self.class_trees[c].query(X, [rank])[0][:, 0]

    def __call__(self, X: Array) -> Array:
        return np.vstack([self._scores(X[rows]) for rows in chunks(max(len(X), 1), 4 * self.k + 16)])

    def _scores(self, X: Array) -> Array:
        if self.classes == 2:  # the second class wins if it gets its majority before the first can block that
            majority = self.k // 2 + 1
            return np.clip(self._reach(X, 0, self.k + 1 - majority) - self._reach(X, 1, majority), -1e30, 1e30)[:, None]
        if self.k == 1:
            return -np.column_stack([self._reach(X, c, 1) for c in range(self.classes)])
        distances, neighbours = self.tree.query(X, min(2 * self.k, len(self.y)))
        labels = self.y[neighbours]
        votes = (labels[:, : self.k, None] == np.arange(self.classes)).sum(axis=1) - np.arange(
            self.classes
        ) / self.classes
        own = labels == votes.argmax(axis=1)[:, None]
        # The winner leads by how much nearer its last voter is than the first rival who has no vote.
        last_voter = np.where(own[:, : self.k], distances[:, : self.k], 0).max(axis=1)
        first_rival = np.where(own[:, self.k :], np.inf, distances[:, self.k :]).min(axis=1, initial=np.inf)
        lead = np.minimum(first_rival, distances[:, -1]) - last_voter + 1e-200
        return lead[:, None] * np.where(votes == votes.max(axis=1, keepdims=True), 1, votes / self.k / 4 - 1)


class Neighbours(Model):
    def __init__(self, data: Data, k: int) -> None:
        super().__init__(data)
        self.function: Vote = Vote(data, k)

    @property
    def values(self) -> dict[str, Any]:
        return {"k": self.function.k}

    def _nearest(self, point: Array) -> tuple[Array, Array]:
        return self.function.tree.query(point, range(1, self.function.k + 1))

    def marks_at(self, point: Array) -> Iterator[Mark]:
        distances, nearest = self._nearest(point)
        yield Ellipse(point, np.eye(2), distances[-1], role=Role.GUIDE)
        yield Segments(np.tile(point, (len(nearest), 1)), self.X[nearest], role=Role.FAINT)
        yield Rings(self.X[nearest])

    def reading(self, point: Array) -> str:
        votes = np.bincount(self.y[self._nearest(point)[1]])
        return ", ".join(
            f"{votes[c]} for class {self.classes[c]}" for c in np.argsort(-votes, kind="stable") if votes[c]
        )


class KNN(Learner):
    id, title, family = "knn", "k nearest neighbours", "Neighbours"
    short_title = "k-NN"
    summary = (
        "Each point takes the class most common among its k nearest training points. Point at the plot to see them."
    )
    k = Integer(
        "Neighbours k",
        None,
        "Automatic: 5, or 1 for very few points.",
        limits=(1, 1000),
        slider=(1, 51),
        auto=lambda knn, data: 5 if np.bincount(data.y).min() >= 5 else 1,
    )

    def run(self, data: Data) -> Iterator[Step]:
        if self.k > len(data.X):
            raise CannotFit(f"There are only {len(data.X)} points for {self.k} neighbours; lower k or add points.")
        yield Step(Neighbours(data, self.k), "Nothing is learned: the training points are the model.")
