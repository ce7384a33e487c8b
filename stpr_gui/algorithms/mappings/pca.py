"""Principal component analysis (Pearson, 1901; Hotelling, 1933).

The principal directions uₐ are the eigenvectors of the covariance matrix, and its eigenvalues λₐ are the variances
along them. Of all flats with m dimensions, that of the first m leaves the least squared residuals, whose mean
is the sum of the other λₐ:

    x ≈ μ + Σₐ uₐ uₐ·(x − μ)
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.data import CannotFit, Data
from ..core.functions import Linear
from ..core.learner import Learner, Step
from ..core.marks import Arrow, Bars, Chart, Dots, Gallery, Mark, Role, Segments
from ..core.model import Model
from ..core.numbers import Array, count, number, percent, vector
from ..core.parameters import Integer

#: Left automatic, the components explain this share of the variance.
USUAL_SHARE = 0.9
#: The eigenvectors of a larger matrix take many seconds.
MAX_SIZE = 2_500
CHARTED = 24


def pca(X: Array) -> tuple[Array, Array]:
    """The variances, largest first, and the directions as rows. Each has its largest entry positive."""
    centred = X - X.mean(axis=0)
    if len(X) >= X.shape[1]:
        variances, vectors = np.linalg.eigh(centred.T @ centred / len(X))
        variances, directions = variances[::-1].clip(0), vectors.T[::-1]
    else:
        _, sizes, directions = np.linalg.svd(centred, full_matrices=False)
        variances = sizes**2 / len(X)
    largest = directions[np.arange(len(directions)), np.abs(directions).argmax(axis=1)]
    return variances, directions * np.sign(largest)[:, None]


def _usual_count(learner: object, data: Data) -> int:
    if data.X.shape[1] <= 2:
        return 1
    variances, _ = pca(data.X)
    return max(2, int(np.searchsorted(variances.cumsum(), USUAL_SHARE * variances.sum())) + 1)


class PCA(Learner):
    """The leading eigenvectors of the covariance matrix (Pearson, 1901; Hotelling, 1933)."""

    id, title, family = "pca", "Principal components", "Unsupervised"
    short_title = "PCA"
    has_charts = reconstructs = True
    summary = (
        "Finds the directions of greatest variance, ignoring the classes. "
        "Projecting onto the first few leaves the least squared residuals."
    )
    formula = r"\Sigma u_a = \lambda_a u_a,\quad x \approx \mu + \sum_a u_a u_a^T (x - \mu)"
    classifies = has_surface = False
    algorithm = staticmethod(pca)

    components = Integer(
        "Components",
        None,
        "How many directions are kept. Automatic: 1 in the plane; else enough for 90 % of the variance.",
        limits=(1, MAX_SIZE),
        slider=(1, 64),
        log=True,
        auto=_usual_count,
    )

    def check(self, data: Data) -> None:
        data.require_points()
        if min(data.X.shape) > MAX_SIZE:
            raise CannotFit(f"PCA takes at most {MAX_SIZE:,} features, or else at most as many points.")
        if not np.ptp(data.X, axis=0).any():
            raise CannotFit("PCA needs at least two different points.")

    def run(self, data: Data) -> Iterator[Step]:
        variances, directions = pca(data.X)
        model = Subspace(data, variances, directions[: self.components])
        if self.components > len(directions):
            model.message = f"These data have only {count(len(directions), 'component')}."
        yield Step(model, "The leading eigenvectors of the covariance matrix.")


class Subspace(Model):
    """`transform` gives each point's coordinates on the directions, and `reconstruct` its projection."""

    is_classifier = False

    def __init__(self, data: Data, variances: Array, directions: Array) -> None:
        super().__init__(data)
        self.variances, self.directions, self.mean = variances, directions, data.scaling.centre
        self.shares = variances / variances.sum()
        self.function = Linear(directions, -directions @ self.mean)

    def transform(self, X: ArrayLike) -> Array:
        return self.decision_function(X)

    def reconstruct(self, X: ArrayLike) -> Array:
        return self.mean + self.transform(X) @ self.directions

    @property
    def values(self) -> dict[str, Any]:
        kept = len(self.directions)
        return {
            "explained": self.shares[:kept],
            "directions": self.directions,
            "variances": self.variances[:kept],
            "mean": self.units.inverse(self.mean) if self.units else self.mean,
        }

    def facts(self) -> Iterator[tuple[str, str]]:
        kept = len(self.directions)
        yield "Variance explained", percent(self.shares[:kept].sum())
        yield "Mean squared residual", number(self.variances[kept:].sum(), 4)
        yield "First direction", vector(self.directions[0])

    def marks(self) -> Iterator[Mark]:
        if len(self.directions) < min(self.X.shape[1], 3):
            projections = self.reconstruct(self.X)
            yield Segments(self.X, projections, role=Role.FAINT, name="residual")
            yield Dots(projections, role=Role.FAINT, name="reconstruction")
        for variance, direction in zip(self.variances[:2], self.directions, strict=False):
            yield Arrow(self.mean, self.mean + variance**0.5 * direction, name="principal axis, 1σ long")

    def charts(self) -> Iterator[Chart]:
        shares = 100 * self.shares[:CHARTED]
        is_kept = np.arange(len(shares)) < len(self.directions)
        bars = (
            Bars(np.where(is_kept, np.nan, shares), role=Role.FAINT),
            Bars(np.where(is_kept, shares, np.nan), role=Role.FOCUS),
        )
        yield Chart("Variance explained (%)", bars, columns=tuple(str(a + 1) for a in range(len(shares))))

    def galleries(self) -> Iterator[Gallery]:
        captions = [f"{100 * share:.0f} %" for share in self.shares[: len(self.directions)]]
        yield Gallery("Eigen-images, with their variance", self.directions, captions, are_directions=True)

    def reading(self, point: Array) -> str:
        residual = float(np.linalg.norm(point - self.reconstruct([point])[0]))
        return f"components {vector(self.transform([point])[0])}, residual {number(residual)}"
