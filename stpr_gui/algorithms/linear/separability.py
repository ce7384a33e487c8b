"""Linear separability is a system of inequalities v·z > 0, which can be decided before iterating."""

from dataclasses import dataclass

import numpy as np

from ..core.data import Data
from ..core.learner import STEPS_WITHOUT_SOLUTION, NoSolution
from ..core.numbers import Array, round_number
from ..core.progress import checkpoint
from ..core.scaling import Scaling

#: Past so many weights, or entries of Z, deciding would take longer than the run, and is left to it.
MAX_WEIGHTS, MAX_ENTRIES = 300, 30_000_000
#: Left automatic, a run stops after so many multiplications, which take about a second.
MAX_WORK = 1e10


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


class KeslerMatrix:
    """Kesler's construction, for more than two classes. v stacks one (w, b) per class.

    Each point of class c gives a row per rival j: (x, 1) in block c and its negative in block j.
    The matrix is mostly zeros, so it is not stored, but `Z[i]` and `Z @ v` work as if it were.
    """

    def __init__(self, X: Array, y: Array, points: Array, rivals: Array, classes: int) -> None:
        self.A = signed_points(X, np.ones(len(X)))
        self.points, self.owners, self.rivals, self.classes = points, y[points], rivals, classes
        self.shape = len(points), classes * self.A.shape[1]
        self._own, self._rival = points * classes + self.owners, points * classes + rivals

    def __getitem__(self, rows: int | Array) -> Array:
        blocks = np.arange(self.classes)
        signs = (self.owners[rows, None] == blocks) * 1.0 - (self.rivals[rows, None] == blocks)
        return (signs[..., None] * self.A[self.points[rows], None]).reshape(*np.shape(rows), -1)

    def __matmul__(self, v: Array) -> Array:
        scores = self.A @ v.reshape(self.classes, -1).T
        return scores.take(self._own) - scores.take(self._rival)


Matrix = Array | KeslerMatrix


@dataclass(frozen=True, eq=False)
class Inequalities:
    """v·z > 0 for each row z of `Z`. With more than two classes, the rows are sorted by class and then by rival."""

    Z: Matrix
    points: Array  #: each row's point
    rivals: Array  #: each row's rival class
    shape: tuple[int, ...]  #: of v, as a `LinearRule` takes it

    @classmethod
    def of(cls, X: Array, y: Array, classes: int) -> "Inequalities":
        n, width = len(X), X.shape[1] + 1
        if classes == 2:
            return cls(signed_points(X, 2.0 * y - 1), np.arange(n), 1 - y, (width,))
        pairs = [(np.flatnonzero(y == c), j) for c in range(classes) for j in range(classes) if j != c]
        points = np.concatenate([members for members, _ in pairs])
        rivals = np.concatenate([np.full(len(members), j) for members, j in pairs])
        return cls(KeslerMatrix(X, y, points, rivals, classes), points, rivals, (classes, width))

    def misclassified(self, products: Array) -> int:
        """How many points have a violated row, given Z·v."""
        violated = products <= 0
        return int(np.count_nonzero(violated if len(self.shape) == 1 else np.bincount(self.points[violated])))


def obstacles(data: Data) -> list[NoSolution]:
    """Why no linear rule classifies every point correctly; empty if one does, or if that is too costly to tell."""
    classes = len(data.classes)
    weights = (data.X.shape[1] + 1) * (1 if classes == 2 else classes)
    if weights > MAX_WEIGHTS or weights * len(data.X) * (classes - 1) > MAX_ENTRIES:
        return []
    Z = Inequalities.of(_whitened(data.X), data.y, classes).Z
    if shortest_solution(Z[np.arange(Z.shape[0])]) is not None:
        return []
    return [
        NoSolution(
            "No solution: the classes are not linearly separable in these features, so this method never settles."
        )
    ]


def affordable_steps(data: Data, most: int) -> int:
    """For a method whose every step scores every point."""
    steps = MAX_WORK / (len(data.X) * (data.X.shape[1] + 1) * len(data.classes))
    return int(np.clip(round_number(steps), STEPS_WITHOUT_SOLUTION, most))
