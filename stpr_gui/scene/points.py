"""A set of labelled points."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..algorithms.core.numbers import Array
from ..algorithms.core.spots import Spots, may_coincide


@dataclass(frozen=True, eq=False)
class Points:
    """Results are cached by the identity of their points, so the arrays are made read-only."""

    X: Array  #: a row for each point, and a column for each feature, in its own units
    labels: Array  #: indices into the scene's classes
    is_sample: bool = False  #: drawn at random, and untouched since
    name: str = ""  #: the id of the built-in data set whose training or test points these are

    def __post_init__(self) -> None:
        self.X.flags.writeable = self.labels.flags.writeable = False

    @classmethod
    def none(cls, features: int) -> Points:
        return NO_POINTS if features == 2 else cls(np.empty((0, features)), NO_POINTS.labels)

    @cached_property
    def mean(self) -> Array:
        return self.X.mean(axis=0) if len(self) else np.zeros(self.X.shape[1])

    @cached_property
    def spots(self) -> Spots | None:
        """None unless some points coincide."""
        if not may_coincide(self.X):
            return None
        spots = Spots.of(self.X, self.labels, self.labels.max() + 1)
        return spots if len(spots.places) < len(self) else None

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, which: Array | slice) -> Points:
        return Points(self.X[which], self.labels[which])

    def __add__(self, other: Points) -> Points:
        return Points(np.vstack([self.X, other.X]), np.concatenate([self.labels, other.labels]))


NO_POINTS = Points(np.empty((0, 2)), np.empty(0, dtype=int))
