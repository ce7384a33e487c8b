"""The SVM's dual problem, and what its solutions must satisfy.

    maximise  D(α) = Σαᵢ − ½ ΣΣ αᵢαⱼyᵢyⱼKᵢⱼ   subject to  0 ≤ αᵢ ≤ C  and  Σαᵢyᵢ = 0

Write Fᵢ = yᵢ − Σⱼ αⱼyⱼKᵢⱼ: the threshold b that would put point i exactly on its margin. α is optimal
when one b suits all points: b ≥ Fᵢ wherever αᵢyᵢ can still rise, and b ≤ Fᵢ wherever it can still fall.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..core.numbers import Array

TOLERANCE = 1e-6


def bounds_on_b(alpha: Array, F: Array, y: Array, C: float) -> tuple[Array, Array]:
    """Each point's lower and upper bound on b; infinite where it sets none."""
    positive, below_C, above_0 = y > 0, alpha < C, alpha > 0
    can_rise, can_fall = np.where(positive, below_C, above_0), np.where(positive, above_0, below_C)
    return np.where(can_rise, F, -np.inf), np.where(can_fall, F, np.inf)


def threshold(alpha: Array, F: Array, y: Array, C: float) -> float:
    """b: the mean F of the free support vectors or, if there are none, the middle of the allowed range."""
    free = (alpha > 0) & (alpha < C)
    if free.any():
        return float(F[free].mean())
    lower, upper = bounds_on_b(alpha, F, y, C)
    return float(np.mean([end for end in (lower.max(), upper.min()) if np.isfinite(end)]))


def balanced(alpha: Array, y: Array, C: float) -> Array:
    """`alpha` with Σαᵢyᵢ = 0 restored, by taking weight off the heavier class, free support vectors first."""
    excess = alpha @ y
    if abs(excess) > 1e-11 * alpha.sum():
        heavier = np.flatnonzero((y * excess > 0) & (alpha > 0))
        heavier = heavier[np.argsort(np.where(alpha[heavier] < C, -alpha[heavier], 0), kind="stable")]
        alpha = alpha.copy()
        alpha[heavier] = np.clip(np.cumsum(alpha[heavier]) - abs(excess), 0, alpha[heavier])
    # The α on their bounds add up to a multiple of C, so one alone can be off its bound only by rounding error.
    return np.round(alpha / C) * C if np.count_nonzero((alpha > 0) & (alpha < C)) == 1 else alpha


@dataclass(frozen=True, eq=False)
class Solution:
    """One two-class machine, on the points that it was trained on."""

    alpha: Array
    b: float
    margins: Array  #: yᵢ f(xᵢ)
    norm_squared: float  #: ‖w‖²
    C: float
    converged: bool = True
    w: Array | None = None  #: given where the features are explicit; more accurate than Σαᵢyᵢφᵢ
    pair: tuple[int, ...] = ()  #: the points that SMO has just changed

    @classmethod
    def from_dual(
        cls, alpha: Array, F: Array, y: Array, C: float, converged: bool = True, pair: tuple[int, ...] = ()
    ) -> Solution:
        b = threshold(alpha, F, y, C)
        return cls(alpha, b, y * (y - F + b), max(float((alpha * y) @ (y - F)), 0.0), C, converged, pair=pair)

    @property
    def free(self) -> Array:
        return (self.alpha > 0) & (self.alpha < self.C)

    @property
    def slacks(self) -> Array:
        return np.maximum(1 - self.margins, 0)

    @property
    def dual_objective(self) -> float:
        return float(self.alpha.sum()) - self.norm_squared / 2

    @property
    def primal_objective(self) -> float:
        """The better of w itself and w stretched until no slack is left; both bound D from above."""
        least = float(self.margins.min())
        stretched = self.norm_squared / 2 / least**2 if least > 0.5 else np.inf
        return min(self.norm_squared / 2 + self.C * float(self.slacks.sum()), stretched)

    @property
    def relative_gap(self) -> float:
        return 1 - self.dual_objective / self.primal_objective
