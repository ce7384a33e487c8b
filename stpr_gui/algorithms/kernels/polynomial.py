"""Kernels with finitely many features: k(u, v) = (u·v + c)ᵖ."""

import math

import numpy as np

from ..core.data import CannotFit
from ..core.functions import exponents
from ..core.numbers import Array
from ..core.parameters import Integer, Real
from .kernel import Kernel


class PowerKernel(Kernel):
    """k(u, v) = (u·v + c)ᵖ"""

    @property
    def shape(self) -> tuple[int, float]:
        """The degree p and the offset c."""
        raise NotImplementedError

    def __call__(self, U: Array, V: Array) -> Array:
        degree, offset = self.shape
        return (U @ V.T + offset) ** degree

    def fitted(self, X: Array) -> Kernel:
        degree, offset = self.shape
        reach, width = np.abs(X).max(), np.ptp(X, axis=0).max()
        if degree * math.log10(reach**2 + offset + 1) > 100:
            raise CannotFit(
                f"A kernel of degree {degree} exceeds 1e100 on these coordinates; lower the degree or rescale them."
            )
        # Far from the origin, the curvature of xᵖ across the data drowns in its rounding error.
        if degree > 1 and width and degree * math.log10(max(reach / width, 1)) > 10:
            raise CannotFit(
                f"The points are {reach / width:,.0f} times their width from the origin, beyond the precision "
                f"of a kernel of degree {degree}; centre them, lower the degree or use the RBF kernel."
            )
        return self

    def monomial_weights(self, dimension: int) -> Array:
        """The features are the monomials times these weights, by the multinomial theorem."""
        degree, offset = self.shape
        squares = [
            math.perm(degree, sum(power)) / math.prod(map(math.factorial, power)) * offset ** (degree - sum(power))
            for power in exponents(dimension, degree).tolist()
        ]
        return np.sqrt(squares)


class LinearKernel(PowerKernel):
    """k(u, v) = u·v, the kernel of the optimal hyperplane (Vapnik and Chervonenkis, 1964)."""

    id, title = "linear", "Linear"
    shape = (1, 0.0)


class QuadraticKernel(PowerKernel):
    """k(u, v) = (u·v + 1)² (Boser, Guyon and Vapnik, 1992)."""

    id, title = "quadratic", "Quadratic"
    shape = (2, 1.0)


class PolynomialKernel(PowerKernel):
    """k(u, v) = (u·v + offset) ^ degree (Boser, Guyon and Vapnik, 1992)."""

    id, title = "polynomial", "Polynomial"
    degree = Integer("Degree", 3, "The highest power.", limits=(1, 10))
    offset = Real("Offset", 1.0, "Weighs the lower powers; 0 leaves only the highest.", limits=(0, 1e12), slider=(0, 5))

    @property
    def shape(self) -> tuple[int, float]:
        return self.degree, self.offset
