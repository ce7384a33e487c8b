"""Linear separability is a system of inequalities v·z > 0, which can be decided before iterating."""

from dataclasses import dataclass

import numpy as np

from ..core.data import CannotFit, Data
from ..core.learner import NoSolution
from ..core.numbers import Array
from ..core.progress import checkpoint
from ..core.scaling import Scaling

MAX_ENTRIES = 30_000_000


def shortest_solution(Z: Array) -> Array | None:
    """The shortest u with u·z ≥ 1 for every row z, or None if there is none.

    It points at the nearest point of the rows' convex hull, which non-negative least squares finds.
    """
    from scipy.optimize import nnls

    target, size = np.append(np.zeros(Z.shape[1]), 1), np.abs(Z).max()
    rows = np.arange(0, len(Z), len(Z) // 120 + 1)  # of many rows a few decide, so start with a sample
    while True:
        checkpoint()
        weights, _ = nnls(np.vstack([Z[rows].T, np.ones(len(rows))]), target, maxiter=100 * (len(rows) + Z.shape[1]))
        nearest = weights @ Z[rows]
        products = Z @ nearest
        least = products[rows].min()
        if least <= 1e-12 * np.linalg.norm(nearest) * size:
            return None
        missed = np.flatnonzero(products < least)
        if not len(missed):
            return nearest / least
        rows = np.append(rows, missed[np.argsort(products[missed])[: 40 + 4 * Z.shape[1]]])


def _whitened(X: Array) -> Array:
    """The same points in well-conditioned coordinates; separability does not depend on those."""
    directions, sizes, _ = np.linalg.svd(Scaling.of(X)(X), full_matrices=False)
    return directions[:, sizes > 1e-13 * max(sizes.max(initial=0), 1)] * len(X) ** 0.5


def signed_points(X: Array, y: Array) -> Array:
    """zᵢ = yᵢ(xᵢ, 1), for y = ±1."""
    return np.column_stack([X, np.ones(len(X))]) * y[:, None]


def separable(X: Array, y: Array) -> bool:
    return shortest_solution(signed_points(_whitened(X), y)) is not None


@dataclass(frozen=True, eq=False)
class Inequalities:
    """v·z > 0 for each row z of `Z`.

    With more than two classes this is Kesler's construction. v stacks one (w, b) per class, and each point
    of class c gives a row per rival j: (x, 1) in block c and its negative in block j. Rows are sorted by (c, j).
    """

    Z: Array
    points: Array  #: each row's point
    rivals: Array  #: each row's rival class
    shape: tuple[int, ...]  #: of v, as a `LinearRule` takes it

    @classmethod
    def of(cls, X: Array, y: Array, classes: int) -> "Inequalities":
        n, width = len(X), X.shape[1] + 1
        if classes == 2:
            return cls(signed_points(X, 2.0 * y - 1), np.arange(n), 1 - y, (width,))
        limit = MAX_ENTRIES // ((classes - 1) * classes * width)
        if n > limit:
            raise CannotFit(f"With {classes} classes this method takes at most {limit:,} points; there are {n:,}.")
        pairs = [(np.flatnonzero(y == c), j) for c in range(classes) for j in range(classes) if j != c]
        points = np.concatenate([members for members, _ in pairs])
        rivals = np.concatenate([np.full(len(members), j) for members, j in pairs])
        Z, rows = np.zeros((len(points), classes, width)), np.arange(len(points))
        Z[rows, y[points]] = signed_points(X[points], np.ones(len(points)))
        Z[rows, rivals] = -Z[rows, y[points]]
        return cls(Z.reshape(len(points), -1), points, rivals, (classes, width))

    def misclassified(self, products: Array) -> int:
        """How many points have a violated row, given Z·v."""
        violated = products <= 0
        return int(np.count_nonzero(violated if len(self.shape) == 1 else np.bincount(self.points[violated])))


def obstacles(data: Data) -> list[NoSolution]:
    """Why no linear rule classifies every point correctly; empty if one does."""
    if shortest_solution(Inequalities.of(_whitened(data.X), data.y, len(data.classes)).Z) is not None:
        return []
    return [
        NoSolution(
            "No solution: the classes are not linearly separable in these features, so this method never settles."
        )
    ]
