"""The kernel Fisher discriminant (Mika et al., 1999): Fisher's direction in a kernel's feature space.

There the scatter S is singular, so a ridge is added:  w = (S + λI)⁻¹Δ,  with λ a share of the total scatter.
f is scaled to be ∓1 at the two class means.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core.data import CannotFit, Data
from ..core.distances import FEW_FEATURES
from ..core.functions import Function
from ..core.learner import Learner, Step
from ..core.marks import Level, Lift, Mark, Role
from ..core.model import Model
from ..core.numbers import Array, number
from ..core.parameters import Real
from ..kernels import Kernel, kernel_choice
from ..kernels.eigen_space import MAX_FULL_MATRIX_POINTS, NeedsWholeMatrix, centre
from ..kernels.lifts import lift_of
from ..kernels.spaces import MonomialSpace
from ..mappings.principal import PrincipalComponents

SAME_MEAN = "The classes have the same mean in this feature space; move some points or change the kernel."
#: From so many points of many features on, solving one linear system is quicker than finding the principal axes.
MIN_DUAL_POINTS = 300


def kernel_fisher(means: Array, scatter: Array, ridge: float) -> tuple[Array, float]:
    """w and b, on the feature space's principal axes, where the total scatter is the diagonal `scatter`.

    The total scatter differs from S only along Δ, and so gives the same direction.
    """
    delta = means[1] - means[0]
    w = delta / (scatter + ridge * scatter.sum())
    w *= 2 / (w @ delta)
    b = -w @ means.mean(axis=0)
    return w, b


def dual_kernel_fisher(K: Array, y: Array, ridge: float) -> tuple[Array, Array]:
    """The same w as Σαᵢφ(xᵢ), up to a factor, from the centred Gram matrix: α, and the points' w·φ(x).

    Δ is Σtᵢφ(xᵢ) for tᵢ = ∓1 over the size of its class, so α = (K + λI)⁻¹t. K is overwritten.
    """
    from scipy.linalg import cho_factor, cho_solve

    t = (2 * y - 1) / np.bincount(y)[y]
    penalty = ridge * K.trace()
    K.flat[:: len(K) + 1] += penalty
    alpha = cho_solve(cho_factor(K.T, overwrite_a=True, check_finite=False), t, check_finite=False)
    return alpha, t - penalty * alpha


class KernelFisher(Learner):
    """w = (S + λI)⁻¹(μ₂ − μ₁) in a kernel's feature space (Mika et al., 1999)."""

    id, title, family = "kernel-fisher", "Kernel Fisher discriminant", "Kernel machines"
    short_title = "Kernel Fisher"
    two_classes_only = True
    summary = "Fisher's discriminant in a kernel's feature space, with a ridge that keeps it from fitting every point."
    formula = r"w = (S + \lambda I)^{-1} (\mu_2 - \mu_1)"
    algorithm = staticmethod(kernel_fisher)
    kernel = kernel_choice()
    ridge = Real(
        "Ridge λ",
        1e-3,
        "As a share of the total scatter. More gives a smoother boundary.",
        limits=(1e-8, 100),
        slider=(1e-7, 1),
        log=True,
    )

    def run(self, data: Data) -> Iterator[Step]:
        n, d = data.X.shape
        is_dual = d > FEW_FEATURES and MIN_DUAL_POINTS <= n <= MAX_FULL_MATRIX_POINTS and self.kernel.definite
        try:
            model = self._dual(data) if is_dual and not MonomialSpace.of(self.kernel, data.X) else self._primal(data)
        except NeedsWholeMatrix:
            if not self.kernel.definite:
                raise
            model = self._dual(data)
        yield Step(model, "The boundary lies midway between the projected means.")

    def _primal(self, data: Data) -> Model:
        space = PrincipalComponents(self.kernel, data.X, len(data.X), negligible=max(1e-6 * self.ridge, 1e-13))
        means = np.array([space.features[data.y == k].mean(axis=0) for k in (0, 1)])
        if np.square(means[1] - means[0]).sum() < 1e-22 * space.eigenvalues.sum():
            raise CannotFit(SAME_MEAN)
        w, b = kernel_fisher(means, space.eigenvalues, self.ridge)
        model = KernelDiscriminant(data, space.kernel, space.function(w[None], np.array([b])), space.features @ w + b)
        model.message = space.note if space.is_indefinite else ""
        return model

    def _dual(self, data: Data) -> Model:
        if len(data.X) > MAX_FULL_MATRIX_POINTS:
            raise NeedsWholeMatrix(MAX_FULL_MATRIX_POINTS, len(data.X))
        kernel = self.kernel.fitted(data.X)
        K = kernel.gram_matrix(data.X)
        size, column_means = K.trace(), K.mean(axis=0)
        if centre(K).trace() < 1e-6 * size:
            raise CannotFit("This kernel can hardly tell the points apart; change its parameters.")
        alpha, projections = dual_kernel_fisher(K, data.y, self.ridge)
        first, second = (projections[data.y == k].mean() for k in (0, 1))
        if second - first < 1e-12 / len(data.X):
            raise CannotFit(SAME_MEAN)
        scale, middle = 2 / (second - first), (first + second) / 2
        function = kernel.expansion(data.X, scale * alpha[:, None], -scale * (column_means @ alpha + middle))
        return KernelDiscriminant(data, kernel, function, scale * (projections - middle))


class KernelDiscriminant(Model):
    def __init__(self, data: Data, kernel: Kernel, function: Function, f: Array) -> None:
        """`f` holds its values at the training points."""
        super().__init__(data)
        self.kernel, self.function = kernel, function
        self.criterion = 4 / max(float(np.square(f - data.signs).sum()), 1e-300)

    @property
    def values(self) -> dict[str, Any]:
        return self.describe(self.function) | {"criterion": self.criterion}

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Criterion J", number(self.criterion, 4)

    def lift(self) -> Lift | None:
        return lift_of(self.function, self.X, self.kernel)

    def marks(self) -> Iterator[Mark]:
        for k, level in enumerate((-1.0, 1.0)):
            yield Level(self.function, (level,), role=Role.GUIDE, of_class=k, name="projects like a class's mean")
