"""A kernel's feature space, as seen from one training set.

A method works on coordinates in this space, and `function` turns its linear rule back into a function of x.
"""

from __future__ import annotations

import numpy as np

from ..core.functions import Function, Linear, Polynomial, monomial_count, monomials
from ..core.numbers import Array
from ..core.numbers import count as counted
from ..core.scaling import Scaling
from .kernel import Kernel
from .polynomial import PowerKernel

MAX_MONOMIALS = 500
#: Eigenvalues below this share of the largest are rounding error.
NEGLIGIBLE = 1e-10


def indefinite_note(components: int) -> str:
    return f"This kernel can be indefinite; the fit is on {counted(components, 'positive component')} of it."


class FeatureSpace:
    features: Array  #: the training points' coordinates
    note = ""  #: what the user should know about the space

    def function(self, w: Array, b: Array) -> Function:
        """x → w·φ(x) + b, with one row of `w` per output."""
        raise NotImplementedError

    def transform(self, X: Array) -> Array:
        """The coordinates of any points."""
        size = self.features.shape[1]
        return self.function(np.eye(size), np.zeros(size))(X)


class MonomialSpace(FeatureSpace):
    """The exact features of a polynomial kernel, centred on their mean."""

    def __init__(self, kernel: PowerKernel, X: Array) -> None:
        self.degree, self.dimension = kernel.shape[0], X.shape[1]
        self.weights = np.ones(self.dimension) if self.degree == 1 else kernel.monomial_weights(self.dimension)[1:]
        features = X if self.degree == 1 else monomials(X, self.degree)[:, 1:] * self.weights
        self.mean = features.mean(axis=0)
        self.features = features - self.mean

    @classmethod
    def of(cls, kernel: Kernel, X: Array) -> MonomialSpace | None:
        """None if the kernel is of another kind, or has too many features in this dimension."""
        if isinstance(kernel, PowerKernel) and monomial_count(X.shape[1], kernel.shape[0]) <= MAX_MONOMIALS:
            return cls(kernel, X)
        return None

    def function(self, w: Array, b: Array) -> Function:
        b = b - w @ self.mean
        if self.degree == 1:
            return Linear(w, b)
        return Polynomial(np.column_stack([b, w * self.weights]), self.degree, Scaling.none(self.dimension))
