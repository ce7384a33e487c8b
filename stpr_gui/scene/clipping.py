"""Cuts many convex polygons at once."""

import numpy as np

from ..algorithms.core.numbers import Array


def clip_polygons(polygons: Array, values: Array) -> tuple[Array, Array]:
    """The parts on which `values`, given at the corners and linear between them, are positive; and the cuts' two ends.

    Polygons are polygons × corners × coordinates. The results have one corner more, and repeat their last to fill it.
    """
    is_inside = values > 0
    is_kept = is_inside.any(axis=1)
    polygons, values, is_inside = polygons[is_kept], values[is_kept], is_inside[is_kept]
    result = np.concatenate([polygons, polygons[:, -1:]], axis=1)
    cut = np.flatnonzero(~is_inside.all(axis=1))
    corners, values, is_inside = polygons[cut], values[cut], is_inside[cut]

    crosses = is_inside != np.roll(is_inside, -1, axis=1)
    shares = values / np.where(crosses, values - np.roll(values, -1, axis=1), 1)
    crossings = corners + (shares * crosses)[..., None] * (np.roll(corners, -1, axis=1) - corners)
    shape = len(cut), 2 * corners.shape[1]
    is_corner = np.stack([is_inside, crosses], axis=2).reshape(shape)
    places = np.minimum(np.arange(result.shape[1]), is_corner.sum(axis=1, keepdims=True) - 1)
    chosen = np.take_along_axis(np.argsort(~is_corner, axis=1, kind="stable"), places, axis=1)
    rows = np.arange(len(cut))[:, None]
    result[cut] = np.stack([corners, crossings], axis=2).reshape(*shape, corners.shape[2])[rows, chosen]
    return result, crossings[rows, np.argsort(~crosses, axis=1, kind="stable")[:, :2]]
