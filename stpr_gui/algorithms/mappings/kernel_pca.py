"""Kernel PCA as a method of its own: the directions of greatest variance in a kernel's feature space.

The algorithm is `kernel_pca` in `kernels/eigen_space.py`, since the SVM and the mappings use it too.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.data import Data
from ..core.learner import Learner, Step
from ..core.marks import Bars, Chart, Dots, Level, Lift, Mark, Role, Scatter, Segments, Shading
from ..core.model import Model
from ..core.numbers import Array, number, percent, subscript
from ..core.parameters import Choice, Integer
from ..core.progress import chunks
from ..kernels import RBFKernel, kernel_choice
from ..kernels.eigen_space import EigenSpace, kernel_pca
from .mappings import previous_space
from .preimage import preimages
from .principal import PrincipalComponents

#: So many points are drawn with their pre-images.
MAX_DENOISED = 400


class KernelPCA(Learner):
    """Coordinates √λₐ eₐ, from the centred Gram matrix's eigenpairs (Schölkopf, Smola and Müller, 1998)."""

    id, title, family = "kernel-pca", "Kernel PCA", "Unsupervised"
    summary = (
        "Finds the directions of greatest variance in the kernel's feature space, ignoring the classes. "
        "The shading shows one component's value across the plane."
    )
    formula = r"K e_a = \lambda_a e_a,\quad K_{ij} = \phi(x_i) \cdot \phi(x_j)"
    classifies = False
    algorithm = staticmethod(kernel_pca)
    has_charts = True

    kernel = kernel_choice("The feature space in which the components are found.")
    components = Integer("Components", 8, "How many components to find.", limits=(1, 200), slider=(1, 40))
    draw = Choice(
        "Draw",
        {"component": "One component", "denoised": "Denoised points"},
        "A point is denoised by projecting it onto the components, and finding the pre-image of that.",
        when=lambda learner: learner.reconstructs,
    )
    show = Integer(
        "Show",
        1,
        "The component whose contours are drawn.",
        limits=(1, 200),
        slider=(1, 20),
        when=lambda learner: not learner.denoises,
    )

    @property
    def reconstructs(self) -> bool:
        return isinstance(self.kernel, RBFKernel)

    @property
    def denoises(self) -> bool:
        return self.draw == "denoised" and self.reconstructs

    def check(self, data: Data) -> None:
        data.require_points()

    def run(self, data: Data) -> Iterator[Step]:
        space = PrincipalComponents(self.kernel, data.X, self.components, previous_space(data))
        model = Projection(data, space, self.show - 1, self.denoises)
        yield Step(model, "The leading eigenvectors of the centred kernel matrix.")


class Projection(Model):
    """`transform` gives each point's coordinates on the components."""

    is_classifier = False

    def __init__(self, data: Data, space: PrincipalComponents, shown: int, denoises: bool) -> None:
        super().__init__(data)
        self.denoises = denoises
        size = len(space.eigenvalues)
        self.space, self.shown, self.message = space, min(shown, size - 1), space.note
        self.function = space.function(np.eye(size), np.zeros(size))
        self.component = space.function(np.eye(size)[self.shown : self.shown + 1], np.zeros(1))
        if shown >= size:
            self.message = f"{space.note} Component {size}, the last, is shown.".strip()

    def transform(self, X: ArrayLike) -> Array:
        return self.decision_function(X)

    def reconstruct(self, X: ArrayLike) -> Array | None:
        """The pre-images, for the RBF kernel."""
        base, points = self.space.base, self.checked(X)
        if not (isinstance(base, EigenSpace) and isinstance(base.kernel, RBFKernel)):
            return None
        centres = self.X if base.centres is self.X else np.vstack([base.centres, self.X])
        result = np.empty_like(points)
        for rows in chunks(len(points), len(centres), least=64):
            gamma = np.zeros((len(points[rows]), len(centres)))
            gamma[:, : len(base.centres)] = self.function(points[rows]) @ (base.weights @ self.space.axes).T
            gamma[:, -len(self.X) :] += 1 / len(self.X)  # the mean
            result[rows] = preimages(base.kernel, centres, gamma, points[rows])
        return result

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
        if self.denoises:
            points = self.X[:: -(-len(self.X) // MAX_DENOISED)]
            denoised = self.reconstruct(points)
            assert denoised is not None
            yield Segments(points, denoised, role=Role.FAINT, name="noise")
            yield Dots(denoised, role=Role.GUIDE, name="pre-image")
            return
        extent = np.abs(self.space.features[:, self.shown]).max()
        yield Shading(self.component, extent, name=f"component {self.shown + 1}, from − to +")
        yield Level(self.component, role=Role.GUIDE, name="zero")

    def lift(self) -> Lift | None:
        if len(self.space.eigenvalues) < 3:
            return None
        function = self.space.function(np.eye(3, len(self.space.eigenvalues)), np.zeros(3))
        return Lift(function, ("component 1", "component 2", "component 3"))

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
