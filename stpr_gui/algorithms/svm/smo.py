"""Sequential minimal optimisation (Platt, 1998), with the second-order pair of Fan, Chen and Lin (2005).

Each step moves weight between two points, as far as that raises the dual objective.
"""

from collections.abc import Iterator

import numpy as np

from ..core.numbers import Array
from ..kernels.kernel import Kernel, gram_columns
from .dual import Solution, bounds_on_b

MAX_POINTS = 5_000


def smo(kernel: Kernel, X: Array, y: Array, C: float, tolerance: float) -> Iterator[Solution]:
    """The solution at the start, and after each step. F and the bounds on b are those of `dual.py`."""
    column, diagonal = gram_columns(kernel, X), kernel.diagonal(X)
    alpha, F = np.zeros(len(y)), y.copy()
    pair: tuple[int, ...] = ()
    while True:
        lower, upper = bounds_on_b(alpha, F, y, C)
        i = int(lower.argmax())
        optimal = F[i] - upper.min() < tolerance
        yield Solution.from_dual(alpha.copy(), F, y, C, optimal, pair)
        if optimal:
            return
        curvature = np.maximum(diagonal[i] + diagonal - 2 * column(i), 1e-12 * diagonal.max() + 1e-250)
        j = int((np.maximum(F[i] - upper, 0) ** 2 / curvature).argmax())

        # αᵢyᵢ rises by h and αⱼyⱼ falls by h, until the optimum or a bound is reached.
        bound_i, bound_j = (C if y[i] > 0 else 0.0), (0.0 if y[j] > 0 else C)
        room_i, room_j = abs(bound_i - alpha[i]), abs(bound_j - alpha[j])
        h = min((F[i] - F[j]) / curvature[j], room_i, room_j)
        alpha[i] = bound_i if h == room_i else alpha[i] + y[i] * h  # ← one gains
        alpha[j] = bound_j if h == room_j else alpha[j] - y[j] * h  # ← one loses
        F = F - h * (column(i) - column(j))
        pair = i, j
