"""Mehrotra's primal–dual interior-point method for the SVM. It takes 10 to 30 iterations whatever C is.

With the margin mᵢ = yᵢf(xᵢ), its surplus sᵢ and its slack ξᵢ, the optimum satisfies

    m + ξ − s = 1,    αᵢsᵢ = 0,    (C − αᵢ)ξᵢ = 0.

Newton's method follows the path on which both products equal μ, as μ falls to zero.
Each Newton step comes down to Δm + D Δα = r for a diagonal D, which a `System` solves.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Protocol

import numpy as np

from ...core.numbers import Array
from ...core.progress import checkpoint
from ..dual import Solution, threshold

MAX_ITERATIONS = 120
#: A step goes at most this share of the way to a bound, as is usual.
STEP_SHARE = 0.995

#: r → (Δα, Δm, the change of the unknowns)
NewtonSolver = Callable[[Array], tuple[Array, Array, Array]]


class System(Protocol):
    unknowns: Array  #: (w, b)

    def margins(self, unknowns: Array) -> Array: ...

    def linearised(self, alpha: Array, D: Array) -> NewtonSolver: ...


def central_path(system: System, C: Array) -> Iterator[tuple[Array, Array, float]]:
    """(s, ξ) and (α, C − α), at the start and after each step; and the share of the residual that is left."""
    primal, dual, margins = np.ones((2, len(C))), np.array([C / 4, 3 * C / 4]), np.zeros(len(C))
    opposite, left = np.array([[1.0], [-1.0]]), 1.0
    for _ in range(MAX_ITERATIONS):
        yield primal, dual, left
        checkpoint()
        ratio = primal / dual
        gap, pull = np.vdot(primal, dual), np.zeros_like(dual)
        solve = system.linearised(dual[0], ratio[0] + ratio[1])
        for correcting in (False, True):
            d_alpha, d_margins, d_unknowns = solve(1 - margins + pull[0] - pull[1])
            d_dual = opposite * d_alpha
            d_primal = pull - primal - ratio * d_dual
            overshoot = -min((d_dual / dual).min(), (d_primal / primal).min())
            if not np.isfinite(overshoot):
                return
            length = min(1.0, (STEP_SHARE if correcting else 1.0) / max(overshoot, 1e-9))
            if not correcting:  # aim at a μ that suits how far the plain Newton step could go
                reached = np.vdot(primal + length * d_primal, dual + length * d_dual)
                mu = max(reached / gap, 0.01) ** 3 * gap / dual.size
                pull = (mu - length * d_dual * d_primal) / dual
        primal, dual = primal + length * d_primal, dual + length * d_dual
        margins = margins + length * d_margins
        system.unknowns = system.unknowns + length * d_unknowns
        left *= 1 - length


def follow(system: System, y: Array, C: Array, accuracy: float, snap: float = 1) -> tuple[float, Array, Array]:
    """The least error reached, about a relative duality gap, and α/C and the unknowns there. Each point has its C.

    An α that is heading for a bound is put on it; the more readily, the larger `snap` is.
    """
    least = np.inf
    with suppress(np.linalg.LinAlgError):
        for primal, dual, left in central_path(system, C):
            total = dual[0].sum()
            error = max(np.vdot(primal, dual) / total, left, abs(dual[0] @ y) / total * 1e-3)
            if error < least:
                least, (slacks, shares, unknowns) = error, (primal, dual, system.unknowns)
            if error < accuracy or error > 100 * least < 1e-6:  # done, or rounding error has taken over
                break
    shares = shares / C
    at_0, at_C = shares < snap * shares[0].max() * slacks
    return least, np.where(at_C & (shares[0] > 0.5), 1.0, np.where(at_0, 0.0, np.minimum(shares[0], 1))), unknowns


class FeatureSystem:
    """For explicit features, with w in the given basis; a step costs n × features²."""

    def __init__(self, features: Array, y: Array, basis: Array | None, precision: type) -> None:
        rank = features.shape[1]
        self.A: Array = np.vstack(
            [features.T if basis is None else basis.T @ features.T, np.ones(len(y))], dtype=precision
        )
        self.A *= y
        self.penalty = np.zeros((rank + 1, rank + 1))
        self.penalty[:rank, :rank] = np.eye(rank) if basis is None else basis.T @ basis
        self.unknowns = np.zeros(rank + 1)

    def margins(self, unknowns: Array) -> Array:
        return unknowns.astype(self.A.dtype, copy=False) @ self.A

    def linearised(self, alpha: Array, D: Array) -> NewtonSolver:
        A, weights = self.A, 1 / (D + 1e-11 / alpha.max())
        scaled = A * np.sqrt(weights, dtype=A.dtype)
        hessian = self.penalty + scaled @ scaled.T
        hessian.flat[:: len(hessian) + 1] *= 1 + 4 * float(np.finfo(A.dtype).eps)
        pull_back = self.penalty @ self.unknowns

        def solve(r: Array) -> tuple[Array, Array, Array]:
            change = np.linalg.solve(hessian, A @ (alpha + weights * r).astype(A.dtype, copy=False) - pull_back)
            d_margins = self.margins(change)
            return weights * (r - d_margins), d_margins, change

        return solve


def solve_with_features(features: Array, y: Array, C: float) -> Solution:
    """The linear SVM on centred `features`, whose columns may differ in size by any factor."""
    rows = features[:: max(1, len(y) // 1000)]
    stacked = np.vstack([rows * np.sqrt(C * len(y) / len(rows)), np.eye(features.shape[1])])
    basis = np.linalg.inv(np.linalg.qr(stacked, mode="r"))  # in it, the first Newton system is the identity
    error, shares, unknowns = follow(FeatureSystem(features, y, basis, np.float64), y, np.full(len(y), C), 1e-11)
    alpha, w, b = C * shares, basis @ unknowns[:-1], unknowns[-1]
    scores = features @ w
    if not ((alpha > 0) & (alpha < C)).any():
        b = threshold(alpha, y - scores, y, C)
    return Solution(alpha, float(b), y * (scores + b), float(w @ w), C, error < 1e-7, w)
