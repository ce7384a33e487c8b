"""The kernel Perceptron (Aizerman, Braverman and Rozonoer, 1964).

The Perceptron's w is a sum of the points that it has got wrong, αᵢ times each. So it needs only dot products:

    f(x) = Σᵢ αᵢyᵢ (k(xᵢ, x) + 1);   while some point has yᵢf(xᵢ) ≤ 0, add 1 to its αᵢ.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..core.data import Data
from ..core.distances import squares_from_centres
from ..core.learner import Learner, NoSolution, Step, step_limit
from ..core.marks import Gallery, Lift, Mark, Rings, Role
from ..core.model import Model
from ..core.numbers import Array, count, round_number
from ..core.spots import Spots
from ..kernels import Kernel, RBFKernel, kernel_choice
from ..kernels.kernel import Expansion, gram_columns
from ..kernels.lifts import lift_of
from ..kernels.rbf import typical_distance
from ..kernels.spaces import MonomialSpace
from ..linear.separability import separable

#: Far from all its points a narrow kernel's sum is only rounding error, so an f below this counts as zero.
NEGLIGIBLE = 1e-11
#: So many points of overlapping classes can be learned one by one within the step limit.
MAX_MEMORISED = 500


def kernel_perceptron(column: Callable[[int], Array], y: Array) -> Iterator[tuple[dict[int, int], int, Array]]:
    """After each update: the α that are not zero, the point updated, and every yf. `column(i)` is k(xᵢ, ·)."""
    alpha: dict[int, int] = {}
    margins = np.zeros(len(y))
    while margins.min() <= NEGLIGIBLE:
        i = int((margins <= NEGLIGIBLE).argmax())  # the first misclassified point
        alpha = alpha | {i: alpha.get(i, 0) + 1}  # ← the update
        margins = margins + y * y[i] * (column(i) + 1)
        yield alpha, i, margins


class KernelPerceptron(Learner):
    """f(x) = Σ αᵢyᵢ(k(xᵢ, x) + 1), where αᵢ counts mistakes (Aizerman, Braverman and Rozonoer, 1964)."""

    id, title, family = "kernel-perceptron", "Kernel Perceptron", "Kernel machines"
    two_classes_only = True
    needs_separable_classes = True
    summary = (
        "The Perceptron in a kernel's feature space: it counts its mistakes at each point, and sums their kernels."
    )
    formula = (
        r"f(x) = \sum_i \alpha_i y_i\,(k(x_i, x) + 1)"
        "\n"
        r"y_i f(x_i) \leq 0:\quad \alpha_i \leftarrow \alpha_i + 1"
    )
    algorithm = staticmethod(kernel_perceptron)
    kernel = kernel_choice()
    max_steps = step_limit()
    curves = ("misclassified points",)
    default_max_steps = 1_000

    def resolved(self, data: Data) -> Self:
        is_automatic = isinstance(self.kernel, RBFKernel) and self.kernel.sigma is None
        return self.replace(sigma=_separating_width(data)) if is_automatic else super().resolved(data)

    def run(self, data: Data) -> Iterator[Step | NoSolution]:
        X, y, kernel = data.X, data.signs, self.kernel.fitted(data.X)
        space = MonomialSpace.of(kernel, X)
        is_separable = separable(space.features, y) if space else not _classes_coincide(data)
        if not is_separable:
            yield NoSolution("No solution: this kernel cannot separate the classes, so the Perceptron never settles.")

        start = Mistakes(data, kernel, {}, [])
        yield Step(start, "Start with every α at zero: there is no boundary yet.", (len(X),))
        for alpha, i, margins in kernel_perceptron(gram_columns(kernel, X), y):
            wrong = int(np.count_nonzero(margins <= NEGLIGIBLE))
            ending = "" if wrong else " Now all are right."
            sentence = f"Point {i + 1} is misclassified: its α becomes {alpha[i]}.{ending}"
            yield Step(Mistakes(data, kernel, alpha, [i]), sentence, (wrong,))


def _classes_coincide(data: Data) -> bool:
    return bool(Spots.of(data.X, data.y, 2).counts.all(axis=0).any())


def _separating_width(data: Data) -> float:
    """The updates grow with (σ/δ)², for the least distance δ between the classes. So σ must be near δ to succeed."""
    first, second = (data.points_of(k)[:300] for k in (0, 1))
    gap = squares_from_centres(second, first.T).min() ** 0.5
    typical = typical_distance(data)
    if len(data.X) > MAX_MEMORISED and gap < 0.04 * typical:  # the classes overlap, and no σ would succeed in time
        return round_number(typical)
    return round_number(float(np.clip(2.5 * gap, 0.03 * typical, 0.5 * typical)) if gap else 0.5 * typical)


class Mistakes(Model):
    surrogate = "Perceptron"

    def __init__(self, data: Data, kernel: Kernel, counts: dict[int, int], latest: list[int]) -> None:
        super().__init__(data)
        self.kernel, self.counts, self.latest = kernel, counts, latest
        if not kernel.definite:
            self.message = "This kernel can be indefinite, so the Perceptron's convergence theorem does not hold."

    @cached_property
    def function(self) -> Expansion:  # type: ignore[override]
        support = list(self.counts)
        weights = np.array(list(self.counts.values())) * (2.0 * self.y[support] - 1)
        b = weights.sum() - NEGLIGIBLE / 2 if support else 0.0
        return self.kernel.expansion(self.X[support], weights[:, None], b)

    @property
    def values(self) -> dict[str, Any]:
        return self.describe(self.function) | {
            "support": np.array(list(self.counts)),
            "alpha": np.array(list(self.counts.values())),
        }

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Updates", f"{sum(self.counts.values()):,}, at {count(len(self.counts), 'point')}"

    def lift(self) -> Lift | None:
        return lift_of(self.function, self.X, self.kernel)

    def galleries(self) -> Iterator[Gallery]:
        rows = sorted(self.counts, key=lambda i: -self.counts[i])
        yield Gallery("Points that were misread, and how often", self.X[rows], [str(self.counts[i]) for i in rows])

    def marks(self) -> Iterator[Mark]:
        yield Rings(self.X[list(self.counts)], self.y[list(self.counts)], role=Role.FAINT, name="α > 0")
        yield Rings(self.X[self.latest], self.y[self.latest], role=Role.FOCUS, name="this step's point")
