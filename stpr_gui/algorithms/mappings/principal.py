"""The first principal components in a kernel's feature space, with signs that hold still from fit to fit."""

import numpy as np

from ..core.data import CannotFit
from ..core.functions import Function
from ..core.numbers import Array
from ..core.numbers import count as counted
from ..core.scaling import Scaling
from ..kernels.eigen_space import EigenSpace
from ..kernels.kernel import Kernel
from ..kernels.spaces import NEGLIGIBLE, FeatureSpace, MonomialSpace, indefinite_note


class PrincipalComponents(FeatureSpace):
    def __init__(
        self, kernel: Kernel, X: Array, count: int, previous: FeatureSpace | None = None, negligible: float = 1e-13
    ) -> None:
        self.kernel = kernel = kernel.fitted(X)
        if not np.ptp(X, axis=0).any():
            raise CannotFit("Kernel PCA needs at least two different points.")
        self.base = MonomialSpace.of(kernel, X) or EigenSpace.leading(kernel, X, count, negligible)
        if isinstance(self.base, EigenSpace):
            self.axes = np.eye(len(self.base.eigenvalues), min(count, len(self.base.eigenvalues)))
        else:
            _, sizes, rows = np.linalg.svd(self.base.features, full_matrices=False)
            self.axes = rows[sizes > NEGLIGIBLE * sizes[0]][:count].T
        found = self.axes.shape[1]
        if not found:
            raise CannotFit("This kernel cannot tell the points apart; change its parameters.")
        features = self.base.features @ self.axes
        signs = np.where((features * self._guide(X, found, previous)).sum(axis=0) < 0, -1, 1)
        self.axes, self.features = self.axes * signs, features * signs
        self.eigenvalues = np.square(features).sum(axis=0)
        self.is_indefinite = not kernel.definite
        if self.is_indefinite:
            self.note = indefinite_note(found)
        elif found < count:
            self.note = (
                f"Of the {count} components asked for, this kernel has only {counted(found, 'positive one')} here."
            )

    @staticmethod
    def _guide(X: Array, count: int, previous: FeatureSpace | None) -> Array:
        """An eigenvector's sign is arbitrary. Choose the one that agrees with the last fit, or with a fixed ramp."""
        if isinstance(previous, PrincipalComponents) and previous.features.shape[1] == count:
            return previous.features if len(previous.features) == len(X) else previous.transform(X)
        return np.exp(np.tanh(Scaling.of(X)(X) / 3) @ (2 * 0.6 ** np.arange(X.shape[1])))[:, None]

    def function(self, w: Array, b: Array) -> Function:
        return self.base.function(w @ self.axes.T, b)
