"""Sums of many Gaussians in the plane, in time n + m in place of n·m.

Such a sum is so smooth that, on a box, a polynomial of modest degree equals it to rounding error. So it is
computed only at the Chebyshev nodes, which form a grid, and interpolated from there.
"""

from functools import lru_cache

import numpy as np

from ..core.numbers import Array
from ..core.progress import chunks


def nodes_needed(width_in_sigmas: float) -> int:
    return int(4 * width_in_sigmas) + 12


@lru_cache(maxsize=32)
def _nodes(count: int) -> tuple[Array, Array]:
    """The nodes in [−1, 1], and the matrix that turns values there into Chebyshev coefficients."""
    odd = 2 * np.arange(count) + 1
    transform = np.cos(np.outer(np.arange(count), odd) % (4 * count) * (np.pi / 2 / count)) * (2 / count)
    transform[0] /= 2
    return np.cos(odd * (np.pi / 2 / count)), transform


class Interval:
    def __init__(self, low: float, high: float, count: int) -> None:
        self.middle, self.half, self.count = (low + high) / 2, (high - low) / 2 or 1.0, count
        standard, self.transform = _nodes(count)
        self.nodes = self.middle + self.half * standard

    def basis(self, values: Array) -> Array:
        """T₀, T₁… as rows, by Tₘ₊ₖ = 2TₘTₖ − Tₘ₋ₖ, which doubles their number at each turn."""
        T = np.empty((self.count, len(values)))
        T[0], T[1] = 1, np.clip((values - self.middle) / self.half, -1, 1)
        m = 1
        while (more := min(m, self.count - 1 - m)) > 0:
            new = np.multiply(T[1 : more + 1], 2 * T[m], out=T[m + 1 : m + more + 1])
            new -= T[m - more : m][::-1]
            m += more
        return T


class Interpolant:
    def __init__(self, across: Interval, up: Interval, values: Array) -> None:
        """`values` are those at the nodes, as outputs × up × across."""
        self.across, self.up, self.coefficients = across, up, up.transform @ values @ across.transform.T

    def at(self, xs: Array, ys: Array) -> Array:
        result = np.empty((len(xs), len(self.coefficients)))
        for part in chunks(len(xs), self.across.count + self.up.count):
            across, up = self.across.basis(xs[part]), self.up.basis(ys[part])
            for output, coefficients in enumerate(self.coefficients):
                result[part, output] = np.einsum("ij,ij->j", coefficients @ across, up)
        return result

    def on_grid(self, xs: Array, ys: Array) -> Array:
        return self.up.basis(ys).T @ self.coefficients @ self.across.basis(xs)
