"""The plane, or the line, through feature space that a plot shows."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ..algorithms import Gaussian
from ..algorithms.core.numbers import Array
from .directions import fisher_directions, principal_directions, sample_of
from .points import Points
from .preparation import Preparation, fit_transform

#: Two features, or a key of `DERIVED_AXES`.
Axes = tuple[int, int] | str
DERIVED_AXES = {"pca": "Principal axes", "lda": "Fisher's axes"}
PRINCIPAL_AXES = "principal component 1", "principal component 2"
#: Above a line the curves reach up to 1. Beneath it, each class's points have a lane of this height.
LANE = 0.06


def lane_of(labels: Array) -> Array:
    return -LANE * (labels + 0.75)


@dataclass(frozen=True, eq=False)
class Plane:
    """A point x is shown at (x − origin) @ projection. A place u on the plot stands for origin + u @ directions."""

    origin: Array
    projection: Array  #: features × 2
    directions: Array  #: 2 × features; the second is zero for a line

    @property
    def is_line(self) -> bool:
        return not self.directions[1].any()

    def place_of(self, X: Array) -> Array:
        return X if self is WHOLE_PLANE else (X - self.origin) @ self.projection

    def point_at(self, xy: Array) -> Array:
        return xy if self is WHOLE_PLANE else self.origin + xy @ self.directions

    def through(self, point: Array) -> Plane:
        """The parallel plane that holds this point. Every point keeps its place on the plot."""
        return replace(self, origin=point - self.place_of(point) @ self.directions)

    def shadow(self, gaussian: Gaussian) -> Gaussian:
        """Its marginal distribution, of two dimensions or of one."""
        if self is WHOLE_PLANE:
            return gaussian
        projection = self.projection[:, : 1 if self.is_line else 2]
        covariance = projection.T @ gaussian.covariance @ projection
        covariance += 1e-12 * np.diag(np.diag(covariance))
        return Gaussian((gaussian.mean - self.origin) @ projection, covariance, gaussian.label)


#: Two features are the plot's own coordinates.
WHOLE_PLANE = Plane(np.zeros(2), np.eye(2), np.eye(2))


def _of_features(points: Points, shown: list[int]) -> Plane:
    directions = np.zeros((2, points.X.shape[1]))
    directions[range(len(shown)), shown] = 1
    return Plane(np.where(directions.any(axis=0), 0, points.mean), directions.T, directions)


def _derived(points: Points, preparation: Preparation, kind: str) -> Plane:
    """A place stands for the mean of the points that are shown there, as far as linear regression can tell that."""
    transform = fit_transform(preparation, points)
    if transform.axes is not None:
        rows = back = np.eye(2)
    elif len(points) < 3:
        rows = back = np.eye(2, len(preparation.used(points.X.shape[1])))
    else:
        sample = points[sample_of(points.X)]
        Z = transform(sample.X)
        rows = back = principal_directions(Z)[:2] if kind == "pca" else fisher_directions(Z, sample.labels)
        if kind != "pca":
            Z = Z - Z.mean(axis=0)
            back = np.linalg.pinv(Z @ rows.T) @ Z
            back += (np.eye(2) - back @ rows.T) @ np.linalg.pinv(rows.T)  # where the points span no plane
    spread = np.ones(points.X.shape[1])
    if transform.scaling:
        spread[preparation.used(len(spread))] = transform.scaling.spread
    return Plane(points.mean, (transform.directions(rows) / spread).T, transform.directions(back) * spread)


@lru_cache(maxsize=8)
def plane_of(points: Points, preparation: Preparation, axes: Axes, through: tuple[float, ...] | None = None) -> Plane:
    """The features that are not on show are at their means, or at those of the point `through`."""
    used = preparation.used(points.X.shape[1])
    if preparation.project:
        return _derived(points, preparation, "pca")
    if len(used) <= 2:
        return WHOLE_PLANE if len(used) == points.X.shape[1] == 2 else _of_features(points, used)
    if through is not None:
        return plane_of(points, preparation, axes, None).through(np.array(through))
    return _derived(points, preparation, axes) if isinstance(axes, str) else _of_features(points, list(axes))


@lru_cache(maxsize=4)
def _projected(points: Points, plane: Plane) -> Points:
    xy = plane.place_of(points.X)
    if plane.is_line:
        xy[:, 1] = lane_of(points.labels)
    return Points(xy, points.labels)


def in_plane(points: Points, plane: Plane) -> Points:
    return points if plane is WHOLE_PLANE else _projected(points, plane)
