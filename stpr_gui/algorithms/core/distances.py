"""Squared distances between two sets of points."""

import numpy as np

from .numbers import Array

#: Up to so many features, subtracting is as quick as a matrix product.
FEW_FEATURES = 4
#: ‖u‖² + ‖v‖² − 2u·v loses digits far from the mean. Within so many squared units, it keeps twelve.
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


def as_columns(X: Array) -> Array:
    """The points as columns. NumPy is slow along short rows, so a few features are copied into long ones."""
    return X.T if X.shape[1] > 16 else np.ascontiguousarray(X.T)
