"""Kernels that are valid only on a box, onto which they scale the training set."""

import copy

import numpy as np

from ..core.numbers import Array
from ..core.parameters import Integer
from .kernel import Kernel, ProductKernel


class BoundedKernel(ProductKernel):
    """Its inputs are scaled to the training points' range."""

    _box: tuple[tuple[float, float], ...] = ()

    def fitted(self, X: Array) -> Kernel:
        kernel = copy.copy(self)
        widths = np.ptp(X, axis=0)
        kernel._box = tuple(zip(X.min(axis=0), np.where(widths > 0, widths, widths.max() or 1), strict=True))
        return kernel

    def in_box(self, s: Array, axis: int) -> Array:
        """A coordinate, scaled so that the training points run from 0 to 1."""
        low, width = self._box[axis] if self._box else (0.0, 1.0)
        return (s - low) / width


class SplineKernel(BoundedKernel):
    """Linear splines with infinitely many knots: Π [1 + st + stm − (s + t)m²/2 + m³/3], m = min(s, t).

    After Vapnik (1998). It is a kernel only for s, t ≥ 0, so inputs below the training range are held at its edge.
    """

    id, title = "spline", "Spline"

    def factor(self, s: Array, t: Array, axis: int) -> Array:
        s, t = np.maximum(self.in_box(s, axis), 0), np.maximum(self.in_box(t, axis), 0)
        m, st = np.minimum(s, t), s * t
        return 1 + st + m * (st / 2 - m * m / 6)  # the same polynomial, as (s + t)m = st + m²


class FourierKernel(BoundedKernel):
    """Π [1 + 2 Σₕ cos h(s − t)] for h = 1…harmonics (Vapnik, 1998). The training range is half of the period."""

    id, title = "fourier", "Fourier"
    short_title = "Fourier"
    harmonics = Integer("Harmonics", 3, "The highest frequency.", limits=(1, 20), slider=(1, 12))

    def factor(self, s: Array, t: Array, axis: int) -> Array:
        s, t = np.pi * self.in_box(s, axis), np.pi * self.in_box(t, axis)
        twice_cosine = 2 * (np.cos(s) * np.cos(t) + np.sin(s) * np.sin(t))
        # The sums for 0, 1, 2… harmonics obey Chebyshev's recurrence.
        before, total = np.ones_like(twice_cosine), 1 + twice_cosine
        for _ in range(self.harmonics - 1):
            before, total = total, twice_cosine * total - before
        return total
