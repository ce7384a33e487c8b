"""Finding the nearest points: by a tree in few dimensions, and by comparing with all of them in many."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..core.distances import MANY_FEATURES
from ..core.numbers import Array
from ..core.progress import chunks

#: Up to so many neighbours, taking the least again and again is quicker than partitioning.
MAX_PASSES = 24


def nearest_search(places: Array) -> Callable[[Array, int], tuple[Array, Array]]:
    """(X, k) → the distances and the indices of the k nearest places, with a row for each point, nearest first."""
    if places.shape[1] > MANY_FEATURES:
        centre = np.median(places[:1000], axis=0)
        centred = places - centre
        return partial(_compare_all, places, centre, np.vstack([-2 * centred.T, np.vecdot(centred, centred)]))
    from scipy.spatial import cKDTree

    tree = cKDTree(places, balanced_tree=False, compact_nodes=False)
    return lambda X, k: tree.query(X, range(1, k + 1))


def _compare_all(places: Array, centre: Array, table: Array, X: Array, k: int) -> tuple[Array, Array]:
    """‖v‖² − 2x·v ranks the places v as their distances do. Those of the chosen are then worked out exactly."""
    distances, nearest = np.empty((len(X), k)), np.empty((len(X), k), dtype=int)
    for rows in chunks(len(X), len(places), least=max(64, min(X.shape[1], 400))):
        chosen = _least(np.column_stack([X[rows] - centre, np.ones(len(X[rows]))]) @ table, k)
        differences = places[chosen] - X[rows, None]
        exact = np.sqrt(np.vecdot(differences, differences))
        order = exact.argsort(axis=1)
        distances[rows], nearest[rows] = np.take_along_axis(exact, order, 1), np.take_along_axis(chosen, order, 1)
    return distances, nearest


def _least(values: Array, k: int) -> Array:
    """The columns of each row's k least values, which are overwritten."""
    if k > MAX_PASSES:
        return np.argpartition(values, k - 1, axis=1)[:, :k]
    columns, rows = np.empty((k, len(values)), dtype=int), np.arange(len(values))
    for column in columns:
        values.argmin(axis=1, out=column)
        values[rows, column] = np.inf
    return columns.T
