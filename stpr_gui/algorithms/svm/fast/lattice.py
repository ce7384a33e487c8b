"""The interior-point method's Newton systems for the RBF kernel in the plane, at a fraction of the usual cost.

The features are the φ(x − z) of `kernels/gauss_transform.py`, one for each node z of a coarser lattice.
The product of two, at a and b, is a Gaussian at their midpoint times exp(−‖a − b‖²/2). So the whole Hessian
I + Σᵢ wᵢ φ(xᵢ)φ(xᵢ)ᵀ follows from one sum at each midpoint, and only a band of it counts.
"""

import numpy as np

from ...core.numbers import Array
from .interior_point import NewtonSolver

#: The lattice reaches this far beyond the points.
OVERHANG = 1.5
#: exp(−17) is below the rounding error of single precision.
MAX_SQUARE = 17


def spacing_for(error: float) -> float:
    return np.pi / np.sqrt(2 * np.log(2 / error))


def _factors(values: Array, h: float, precision: type) -> tuple[Array, Array]:
    """One coordinate's factor of φ at each node, and of the products at each midpoint."""
    count = int((np.ptp(values) + 2 * OVERHANG) / h) + 2
    nodes = (values.min() + values.max()) / 2 + (np.arange(count) - (count - 1) / 2) * h
    squares = np.square((nodes[:, None] - values).astype(precision))
    factors = np.exp(-np.minimum(squares, MAX_SQUARE)) * (squares < MAX_SQUARE) * float(h * h * 2 / np.pi) ** 0.25
    products: Array = np.empty((2 * count - 1, len(values)), precision)
    products[::2], products[1::2] = factors**2, factors[1:] * factors[:-1] * float(np.exp(h * h / 2))
    return factors, products


class LatticeSystem:
    """w has one entry per node. `X` is in units of σ."""

    def __init__(self, X: Array, y: Array, h: float, precision: type) -> None:
        long, short = sorted(X.T, key=np.ptp, reverse=True)
        (self.U, self.UU), (self.V, self.VV) = _factors(long, h, precision), _factors(short, h, precision)
        self.y, self.h, self.precision = y, h, precision
        self.unknowns = np.zeros(len(self.U) * len(self.V) + 1)
        self._layouts: dict[int, tuple[Array, Array]] = {}

    def _gathered(self, weights: Array) -> Array:
        """Σᵢ weights[i] φ(xᵢ)"""
        return (self.U @ (self.V * weights.astype(self.precision)).T).ravel()

    def margins(self, unknowns: Array) -> Array:
        w: Array = unknowns[:-1].astype(self.precision).reshape(len(self.U), -1)
        return self.y * (np.einsum("ij,ij->j", w.T @ self.U, self.V) + unknowns[-1])

    def _layout(self, reach: int) -> tuple[Array, Array]:
        """For each entry of the band: its nodes' midpoint; and, alike for every row of nodes, exp(−‖a − b‖²/2)."""
        if reach not in self._layouts:
            width = len(self.V)
            own, offsets = np.arange(width)[:, None], np.arange(min(reach * (width + 1), len(self.unknowns) - 1))
            rows, other = np.divmod(own + offsets, width)
            midpoints = (rows * len(self.VV) + own + other) + 2 * len(self.VV) * np.arange(len(self.U))[:, None, None]
            overlaps = np.exp(np.maximum(-(self.h**2) / 2 * (rows**2 + (other - own) ** 2), -25))
            self._layouts = {reach: (midpoints, overlaps.astype(self.precision))}
        return self._layouts[reach]

    def _hessian(self, weights: Array) -> Array:
        """Its lower band, as LAPACK stores one."""
        sums = self.UU @ (self.VV * weights.astype(self.precision)).T
        midpoints, overlaps = self._layout(int(np.sqrt(2 * np.log(2 + 30 * float(sums.max()))) / self.h) + 1)
        band = (sums.take(midpoints, mode="clip") * overlaps).reshape(len(self.unknowns) - 1, -1)
        band[:, 0] += 1
        return band.T

    def linearised(self, alpha: Array, D: Array) -> NewtonSolver:
        from scipy.linalg import get_lapack_funcs

        weights = 1 / (D + 1e-11 / alpha.max())
        factorise, substitute = get_lapack_funcs(("pbtrf", "pbtrs"), dtype=self.precision)
        factor, failed = factorise(self._hessian(weights), lower=True, overwrite_ab=True)
        border = self._gathered(weights)  # the Hessian's row for b
        per_b = substitute(factor, border, lower=True)[0]
        curvature = weights.sum() - per_b @ border
        if failed or not curvature > 0:
            raise np.linalg.LinAlgError

        def solve(r: Array) -> tuple[Array, Array, Array]:
            pull = self.y * (alpha + weights * r)
            right = self._gathered(pull) - self.unknowns[:-1]
            d_b = (pull.sum() - per_b @ right) / curvature
            change = np.append(substitute(factor, right, lower=True)[0] - per_b * d_b, d_b)
            d_margins = self.margins(change)
            return weights * (r - d_margins), d_margins, change

        return solve
