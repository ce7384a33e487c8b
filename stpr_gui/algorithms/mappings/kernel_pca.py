"""Kernel PCA as a method of its own: the directions of greatest variance in a kernel's feature space.

The algorithm is `kernel_pca` in `kernels/eigen_space.py`, since the SVM and the mappings use it too.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.data import Data
from ..core.learner import Learner, Step
from ..core.marks import Bars, Chart, Level, Mark, Role, Scatter, Shading
from ..core.model import Model
from ..core.numbers import Array, number, percent, subscript
from ..core.parameters import Integer
from ..kernels import kernel_choice
from .mappings import previous_space
from .principal import PrincipalComponents


class KernelPCA(Learner):
    """Coordinates √λₐ eₐ, from the centred Gram matrix's eigenpairs (Schölkopf, Smola and Müller, 1998)."""

    id, title, family = "kernel-pca", "Kernel PCA", "Unsupervised"
    summary = (
        "Finds the directions of greatest variance in the kernel's feature space, ignoring the classes. "
        "The shading shows one component's value across the plane."
    )
    has_charts = True

    kernel = kernel_choice("The feature space in which the components are found.")
    components = Integer("Components", 8, "How many components to find.", limits=(1, 200), slider=(1, 40))
    show = Integer("Show", 1, "The component whose contours are drawn.", limits=(1, 200), slider=(1, 20))

    def check(self, data: Data) -> None:
        data.require_points()

    def run(self, data: Data) -> Iterator[Step]:
        space = PrincipalComponents(self.kernel, data.X, self.components, previous_space(data))
        yield Step(Projection(data, space, self.show - 1), "The leading eigenvectors of the centred kernel matrix.")


class Projection(Model):
    """`transform` gives each point's coordinates on the components."""

    is_classifier = False

    def __init__(self, data: Data, space: PrincipalComponents, shown: int) -> None:
        super().__init__(data)
        size = len(space.eigenvalues)
        self.space, self.shown, self.message = space, min(shown, size - 1), space.note
        self.function = space.function(np.eye(size), np.zeros(size))
        self.component = space.function(np.eye(size)[self.shown : self.shown + 1], np.zeros(1))
        if shown >= size:
            self.message = f"{space.note} Component {size}, the last, is shown.".strip()

    def transform(self, X: ArrayLike) -> Array:
        return self.decision_function(X)

    @property
    def values(self) -> dict[str, Any]:
        return {
            "eigenvalues": self.space.eigenvalues,
            "n_components": len(self.space.eigenvalues),
        } | self.describe(self.function)

    def facts(self) -> Iterator[tuple[str, str]]:
        eigenvalues = self.space.eigenvalues
        yield f"Eigenvalue λ{subscript(self.shown + 1)}", number(eigenvalues[self.shown], 4)
        yield f"Share of the first {len(eigenvalues)}", percent(eigenvalues[self.shown] / eigenvalues.sum())

    def marks(self) -> Iterator[Mark]:
        extent = np.abs(self.space.features[:, self.shown]).max()
        yield Shading(self.component, extent, name=f"component {self.shown + 1}, from − to +")
        yield Level(self.component, role=Role.GUIDE, name="zero")

    def charts(self) -> Iterator[Chart]:
        eigenvalues, features = self.space.eigenvalues, self.space.features
        chosen = np.arange(len(eigenvalues)) == self.shown
        bars = (
            Bars(np.where(chosen, np.nan, eigenvalues), role=Role.FAINT),
            Bars(np.where(chosen, eigenvalues, np.nan), role=Role.FOCUS),
        )
        yield Chart("Eigenvalues", bars, columns=tuple(str(a + 1) for a in range(len(eigenvalues))))
        if features.shape[1] > 1:
            second = max(self.shown, 1)
            yield Chart(f"The points in components 1 and {second + 1}", (Scatter(features[:, [0, second]]),))

    def reading(self, point: Array) -> str:
        return f"component {self.shown + 1} = {number(self.component(point[None])[0, 0])}"
