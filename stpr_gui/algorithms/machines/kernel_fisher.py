"""The kernel Fisher discriminant (Mika et al., 1999): Fisher's direction in a kernel's feature space.

There the scatter S is singular, so a ridge is added:  w = (S + λI)⁻¹Δ,  with λ a share of the total scatter.
f is scaled to be ∓1 at the two class means.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core.data import CannotFit, Data
from ..core.functions import Function
from ..core.learner import Learner, Step
from ..core.marks import Level, Mark, Role
from ..core.model import Model
from ..core.numbers import Array, number
from ..core.parameters import Real
from ..kernels import kernel_choice
from ..mappings.principal import PrincipalComponents


def kernel_fisher(means: Array, scatter: Array, ridge: float) -> tuple[Array, float]:
    """w and b, on the feature space's principal axes, where the total scatter is the diagonal `scatter`.

    The total scatter differs from S only along Δ, and so gives the same direction.
    """
    delta = means[1] - means[0]
    w = delta / (scatter + ridge * scatter.sum())
    w *= 2 / (w @ delta)
    b = -w @ means.mean(axis=0)
    return w, b


class KernelFisher(Learner):
    """w = (S + λI)⁻¹(μ₂ − μ₁) in a kernel's feature space (Mika et al., 1999)."""

    id, title, family = "kernel-fisher", "Kernel Fisher discriminant", "Kernel machines"
    short_title = "Kernel Fisher"
    two_classes_only = True
    summary = "Fisher's discriminant in a kernel's feature space, with a ridge that keeps it from fitting every point."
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
        space = PrincipalComponents(self.kernel, data.X, len(data.X), negligible=max(1e-6 * self.ridge, 1e-13))
        sizes = np.bincount(data.y)
        means = np.array([space.features[data.y == k].mean(axis=0) for k in (0, 1)])
        total = space.eigenvalues
        if np.square(means[1] - means[0]).sum() < 1e-22 * total.sum():
            raise CannotFit(
                "The classes have the same mean in this feature space; move some points or change the kernel."
            )
        w, b = kernel_fisher(means, total, self.ridge)
        within = w @ (total * w) - 4 * sizes.prod() / sizes.sum()
        function = space.function(w[None], np.array([b]))
        model = KernelDiscriminant(data, function, 4 / max(within, 1e-300))
        model.message = space.note if space.is_indefinite else ""
        yield Step(model, "The boundary lies midway between the projected means.")


class KernelDiscriminant(Model):
    def __init__(self, data: Data, function: Function, criterion: float) -> None:
        super().__init__(data)
        self.function, self.criterion = function, criterion

    @property
    def values(self) -> dict[str, Any]:
        return self.describe(self.function) | {"criterion": self.criterion}

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Criterion J", number(self.criterion, 4)

    def marks(self) -> Iterator[Mark]:
        for k, level in enumerate((-1.0, 1.0)):
            yield Level(self.function, (level,), role=Role.GUIDE, of_class=k, name="projects like a class's mean")
