"""The plane through feature space that a plot shows."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..algorithms.core.numbers import Array
from .points import Points
from .preparation import Preparation, fit_transform

PRINCIPAL_AXES = "principal component 1", "principal component 2"


@dataclass(frozen=True, eq=False)
class Plane:
    """A point x is shown at (x − origin) @ projection. A place u on the plot stands for origin + u @ directions."""

    origin: Array
    projection: Array  #: features × 2
    directions: Array  #: 2 × features

    def place_of(self, X: Array) -> Array:
        return X if self is WHOLE_PLANE else (X - self.origin) @ self.projection

    def point_at(self, xy: Array) -> Array:
        return xy if self is WHOLE_PLANE else self.origin + xy @ self.directions


#: Two features are the plot's own coordinates.
WHOLE_PLANE = Plane(np.zeros(2), np.eye(2), np.eye(2))


@lru_cache(maxsize=4)
def plane_of(points: Points, preparation: Preparation, axes: tuple[int, int]) -> Plane:
    """That of the principal components, or of two features with the others at their means. One lies on a line."""
    features = points.X.shape[1]
    if preparation.project:
        transform = fit_transform(preparation, points)
        assert transform.axes is not None
        spread = transform.scaling.spread if transform.scaling else np.ones(features)
        origin = transform.scaling.centre if transform.scaling else np.zeros(features)
        return Plane(origin, transform.axes / spread[:, None], transform.axes.T * spread)
    if features == 2:
        return WHOLE_PLANE
    directions = (np.arange(features) == np.array(axes)[:, None]).astype(float)
    return Plane(np.where(directions.any(axis=0), 0, points.mean), directions.T, directions)


@lru_cache(maxsize=4)
def _projected(points: Points, plane: Plane) -> Points:
    return Points(plane.place_of(points.X), points.labels)


def in_plane(points: Points, plane: Plane) -> Points:
    return points if plane is WHOLE_PLANE else _projected(points, plane)
