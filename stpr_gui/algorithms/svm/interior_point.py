"""Mehrotra's primal–dual interior-point method for the SVM. It takes 10 to 30 iterations whatever C is.

With the margin mᵢ = yᵢf(xᵢ), its surplus sᵢ and its slack ξᵢ, the optimum satisfies

    m + ξ − s = 1,    αᵢsᵢ = 0,    (C − αᵢ)ξᵢ = 0.

Newton's method follows the path on which both products equal μ, as μ falls to zero.
Each Newton step comes down to Δm + D Δα = r for a diagonal D, which a `System` solves.
"""

from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np

from ..core.numbers import Array
from ..core.progress import checkpoint
from .dual import Solution, threshold

MOST_ITERATIONS = 120

#: r → (Δα, Δm, the change of the system's own unknowns)
NewtonSolver = Callable[[Array], tuple[Array, Array, Array]]


class System(Protocol):
    unknowns: Array

    def linearised(self, alpha: Array, D: Array) -> NewtonSolver: ...


def central_path(system: System, primal: Array, dual: Array, margins: Array) -> Iterator[tuple[Array, Array, float]]:
    """From `dual` = (α, C − α) and `primal` = (s, ξ), yield both after each step, and the residual's share left."""
    opposite, left = np.array([[1.0], [-1.0]]), 1.0
    for _ in range(MOST_ITERATIONS):
        checkpoint()
        ratio = primal / dual
        solve = system.linearised(dual[0], ratio[0] + ratio[1])
        gap, pull = np.vdot(primal, dual), np.zeros_like(dual)
        for correcting in (False, True):
            try:
                d_alpha, d_margins, d_unknowns = solve(1 - margins + pull[0] - pull[1])
            except np.linalg.LinAlgError:
                return
            d_dual = opposite * d_alpha
            d_primal = pull - primal - ratio * d_dual
            overshoot = -min((d_dual / dual).min(), (d_primal / primal).min())
            if not np.isfinite(overshoot):
                return
            length = min(1.0, (0.995 if correcting else 1.0) / max(overshoot, 1e-9))
            if not correcting:  # aim at a μ that suits how far the plain Newton step could go
                reached = np.vdot(primal + length * d_primal, dual + length * d_dual)
                mu = max(reached / gap, 0.01) ** 3 * gap / dual.size
                pull = (mu - length * d_dual * d_primal) / dual
        primal, dual = primal + length * d_primal, dual + length * d_dual
        margins = margins + length * d_margins
        system.unknowns = system.unknowns + length * d_unknowns
        left *= 1 - length
        yield primal, dual, left


def _snapped(primal: Array, dual: Array, C: float, unit: float) -> Array:
    """α with the values that are heading for a bound put on it. `unit` is the α that weighs like a margin of 1."""
    on_bound = dual < unit * primal
    return np.where(on_bound[1] & (dual[1] < dual[0]), C, np.where(on_bound[0], 0.0, np.minimum(dual[0], C)))


class _FeatureSystem:
    """The unknowns are (w, b), with w in the given basis; a step costs n × features²."""

    def __init__(self, features: Array, y: Array, basis: Array | None, precision: type) -> None:
        rank = features.shape[1]
        self.A: Array = np.vstack(
            [features.T if basis is None else basis.T @ features.T, np.ones(len(y))], dtype=precision
        )
        self.A *= y
        self.penalty = np.zeros((rank + 1, rank + 1))
        self.penalty[:rank, :rank] = np.eye(rank) if basis is None else basis.T @ basis
        self.unknowns = np.zeros(rank + 1)

    def linearised(self, alpha: Array, D: Array) -> NewtonSolver:
        A, weights = self.A, 1 / (D + 1e-11 / alpha.max())
        scaled = A * np.sqrt(weights, dtype=A.dtype)
        hessian = self.penalty + scaled @ scaled.T
        hessian.flat[:: len(hessian) + 1] *= 1 + 4 * float(np.finfo(A.dtype).eps)
        pull_back = self.penalty @ self.unknowns

        def solve(r: Array) -> tuple[Array, Array, Array]:
            change = np.linalg.solve(hessian, A @ (alpha + weights * r).astype(A.dtype, copy=False) - pull_back)
            d_margins = change.astype(A.dtype, copy=False) @ A
            return weights * (r - d_margins), d_margins, change

        return solve


def _follow(system: _FeatureSystem, y: Array, C: float, accuracy: float, snap: float = 1) -> tuple[float, Array, Array]:
    """The least error reached, about a relative duality gap, and α and the unknowns there."""
    primal, dual = np.ones((2, len(y))), np.full((2, len(y)), C / 2)
    best = np.inf, primal, dual, system.unknowns
    for primal, dual, left in central_path(system, primal, dual, np.zeros(len(y))):  # noqa: B020
        total = dual[0].sum()
        error = max(np.vdot(primal, dual) / total, left, abs(dual[0] @ y) / total * 1e-3)
        if error < best[0]:
            best = error, primal, dual, system.unknowns
        if error < accuracy or error > 100 * best[0] < 1e-6:  # done, or rounding error has taken over
            break
    error, primal, dual, unknowns = best
    return error, _snapped(primal, dual, C, snap * dual[0].max()), unknowns


def solve_with_features(features: Array, y: Array, C: float) -> Solution:
    """The linear SVM on centred `features`, whose columns may differ in size by any factor."""
    rows = features[:: max(1, len(y) // 1000)]
    stacked = np.vstack([rows * np.sqrt(C * len(y) / len(rows)), np.eye(features.shape[1])])
    basis = np.linalg.inv(np.linalg.qr(stacked, mode="r"))  # in it, the first Newton system is the identity
    error, alpha, unknowns = _follow(_FeatureSystem(features, y, basis, np.float64), y, C, 1e-11)
    w, b = basis @ unknowns[:-1], unknowns[-1]
    scores = features @ w
    if not ((alpha > 0) & (alpha < C)).any():
        b = threshold(alpha, y - scores, y, C)
    return Solution(alpha, float(b), y * (scores + b), float(w @ w), C, error < 1e-7, w)


def solve_roughly(features: Array, y: Array, C: float, accuracy: float) -> tuple[Array, Array]:
    """α and the margins, for features of like size. Single precision is often enough, and twice as quick."""
    single = accuracy > 1e-4 and 1e-15 < C < 1e15 and 1e-10 < C * float(np.square(features).sum()) < 3e6
    system = _FeatureSystem(features, y, None, np.float32 if single else np.float64)
    _, alpha, unknowns = _follow(system, y, C, accuracy, snap=10)  # an α in doubt is more likely on its bound
    return alpha, unknowns @ system.A


class _KernelSystem:
    """The unknowns are α itself and b; a step costs n³."""

    def __init__(self, Q: Array, y: Array, balance: float) -> None:
        self.Q, self.y, self.balance = Q, y, balance
        self.matrix = np.block([[Q, y[:, None]], [y, 0]])
        self.diagonal = np.diag(Q) * (1 + 2e-15)
        self.unknowns = np.zeros(1)

    def linearised(self, alpha: Array, D: Array) -> NewtonSolver:
        n = len(alpha)
        self.matrix.flat[: n * (n + 2) : n + 2] = self.diagonal + D
        right = np.full(n + 1, self.balance - self.y @ alpha)

        def solve(r: Array) -> tuple[Array, Array, Array]:
            right[:n] = r
            change = np.linalg.solve(self.matrix, right)
            return change[:n], r - D * change[:n], change[n:]

        return solve


def improve_block(K: Array, y: Array, C: float, alpha: Array, margins: Array, accuracy: float) -> Array:
    """The best α for a few points, with all others held fixed. `margins` are those at the given `alpha`."""
    Q = K * y * y[:, None]
    unit = min(C, 1 / max(float(np.diag(K).max()), 1e-300))
    inset = 0.1 * min(C, max(alpha.mean(), unit))
    start = np.clip(alpha, inset, C - inset)
    dual = np.array([start, C - start])
    primal = np.maximum([margins - 1, 1 - margins], 0) + inset / dual
    system = _KernelSystem(Q, y, float(alpha @ y))
    for primal, dual, left in central_path(system, primal, dual, margins + Q @ (start - alpha)):  # noqa: B020
        if left * inset / unit < accuracy and np.minimum(primal, dual / unit).max() < accuracy:
            break
    return _snapped(primal, dual, C, unit)
