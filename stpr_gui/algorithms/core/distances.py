"""Squared distances. Among few features they come from subtracting, and among more from ‖u‖² + ‖v‖² − 2u·v."""

import numpy as np

from .numbers import Array

#: Up to so many features, working on each in turn is as quick as a matrix product.
FEW_FEATURES = 4
#: From about so many on, points are all much the same distance apart: no search tree and no kernel of low rank pays.
MANY_FEATURES = 8
#: Beyond so many, a point's row is long enough for NumPy to be quick along it.
LONG_ROW = 16
#: ‖u‖² + ‖v‖² − 2u·v loses digits far from the origin. Within so many squared units, it keeps twelve.
MAX_REACH = 1e4


def squared_distances(U: Array, V: Array, unit: float = 1.0) -> Array:
    """‖u − v‖² / unit², for the rows u of `U` and v of `V`. `unit` is the smallest distance that matters."""
    if U.shape[1] <= FEW_FEATURES:
        squares = np.zeros((len(U), len(V)))
        for s, t in zip(U.T, V.T, strict=True):
            difference = s[:, None] - t
            squares += np.square(difference, out=difference)
    else:
        if min(len(U), len(V)) > 1:
            centre = V.mean(axis=0)
            A, B = (U - centre) / unit, (V - centre) / unit
            a, b = np.vecdot(A, A), np.vecdot(B, B)
            if b.max() < MAX_REACH:
                return np.column_stack([-2 * A, a, np.ones(len(A))]) @ np.column_stack([B, np.ones(len(B)), b]).T
        from scipy.spatial.distance import cdist

        squares = cdist(U, V, "sqeuclidean")
    squares /= unit**2
    return squares


def squares_from_centres(centres: Array, columns: Array) -> Array:
    """The same from a few centres to many points, which are columns and are not copied. Equal points give zero."""
    if len(columns) > FEW_FEATURES and columns.size:
        lengths = np.vecdot(centres, centres)
        if lengths.max() < MAX_REACH * np.square(centres - columns[:, 0]).sum(axis=1).max():
            sizes = np.einsum("dn,dn->n", columns, columns) + lengths[:, None]
            squares = sizes - 2 * centres @ columns
            return squares * (squares > 1e-14 * sizes)  # the rest is rounding error
    differences = columns - centres[:, :, None]
    return np.einsum("kdn,kdn->kn", differences, differences)


def as_columns(X: Array) -> Array:
    """The points as columns. Short rows are copied into long ones."""
    return X.T if X.shape[1] > LONG_ROW else np.ascontiguousarray(X.T)
