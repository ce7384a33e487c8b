"""The dual as one dense quadratic programme, as Franc and Hlaváč solve it."""

import numpy as np
import quadprog

from ..core.data import CannotFit
from ..core.numbers import Array
from .dual import Solution

#: quadprog's time grows with n³, and it cannot be interrupted.
MAX_POINTS = 400
MAX_GAP = 1e-4


def solve_full_qp(K: Array, y: Array, C: float) -> Solution:
    """quadprog needs a ridge on K, and too small a one gives nonsense silently: so check each result."""
    n, size = len(y), max(float(np.diag(K).max()), 1e-300)
    unit = min(C, 1 / size)
    constraints = np.column_stack([y, np.eye(n), -np.eye(n)])
    bounds = np.concatenate([np.zeros(n + 1), np.full(n, -C / unit)])
    for ridge in (1e-9, 1e-11, 1e-7):
        Q = K * y * y[:, None] * unit + ridge * np.eye(n)
        try:
            scaled, *_, active = quadprog.solve_qp(Q, np.ones(n), constraints, bounds, meq=1)
        except ValueError:
            continue
        alpha = np.clip(scaled * unit, 0, C)
        active = active[active > 1] - 2  # numbered from 1, after the equality
        alpha[active % n] = np.where(active < n, 0, C)
        solution = Solution.from_dual(alpha, y - K @ (alpha * y), y, C)
        if abs(alpha @ y) <= 1e-6 * alpha.sum() and abs(solution.relative_gap) <= MAX_GAP:
            return solution
    raise CannotFit("quadprog's answer fails the optimality check on these data; lower C or use the default solver.")
