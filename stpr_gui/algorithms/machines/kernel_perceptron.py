"""The kernel Perceptron (Aizerman, Braverman and Rozonoer, 1964).

The Perceptron's w is a sum of the points that it has got wrong, αᵢ times each. So it needs only dot products:

    f(x) = Σᵢ αᵢyᵢ (k(xᵢ, x) + 1);   while some point has yᵢf(xᵢ) ≤ 0, add 1 to its αᵢ.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np

from ..core.data import Data
from ..core.learner import Learner, NoSolution, Step, step_limit
from ..core.marks import Mark, Rings, Role
from ..core.model import Model
from ..core.numbers import Array, count, round_number
from ..core.spots import Spots
from ..gaussians.centres import squared_distances
from ..kernels import Kernel, RBFKernel, kernel_choice
from ..kernels.kernel import Expansion
from ..kernels.rbf import typical_distance
from ..kernels.spaces import MonomialSpace
from ..linear.separability import separable

#: Far from all its points a narrow kernel's sum is only rounding error, so an f below this counts as zero.
FAINT = 1e-11


class Mistakes(Model):
    def __init__(self, data: Data, kernel: Kernel, counts: dict[int, int], latest: list[int]) -> None:
        super().__init__(data)
        self.kernel, self.counts, self.latest = kernel, counts, latest
        if not kernel.definite:
            self.message = "This kernel can be indefinite, so the Perceptron's convergence theorem does not hold."

    @cached_property
    def function(self) -> Expansion:  # type: ignore[override]
        support = list(self.counts)
        weights = np.array(list(self.counts.values())) * (2.0 * self.y[support] - 1)
        return self.kernel.expansion(
            self.X[support], weights[:, None], weights.sum(keepdims=True) - FAINT / 2 * bool(support)
        )

    @property
    def values(self) -> dict[str, Any]:
        return self.describe(self.function) | {
            "support": np.array(list(self.counts)),
            "alpha": np.array(list(self.counts.values())),
        }

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Updates", f"{sum(self.counts.values()):,}, at {count(len(self.counts), 'point')}"

    def marks(self) -> Iterator[Mark]:
        yield Rings(self.X[list(self.counts)], role=Role.FAINT, name="α > 0")
        yield Rings(self.X[self.latest], role=Role.FOCUS, name="this step's point")


class KernelPerceptron(Learner):
    id, title, family = "kernel-perceptron", "Kernel Perceptron", "Kernel machines"
    summary = (
        "The Perceptron in a kernel's feature space: it counts its mistakes at each point, and sums their kernels."
    )
    kernel = kernel_choice()
    max_steps = step_limit()
    curves = ("misclassified points",)
    default_max_steps = 1_000

    def resolved(self, data: Data) -> Self:
        is_automatic = isinstance(self.kernel, RBFKernel) and self.kernel.sigma is None
        return self.replace(sigma=_separating_width(data)) if is_automatic else super().resolved(data)

    def check(self, data: Data) -> None:
        data.require_classes(exactly_two="The kernel Perceptron")

    def run(self, data: Data) -> Iterator[Step | NoSolution]:
        X, y, kernel = data.X, data.signs, self.kernel.fitted(data.X)
        space = MonomialSpace.of(kernel, X)
        if not separable(space.features, y) if space else _classes_coincide(data):
            yield NoSolution("No solution: this kernel cannot separate the classes, so the Perceptron never settles.")

        @lru_cache(maxsize=5_000_000 // len(X))
        def gain(i: int) -> Array:
            """What one more mistake at point i adds to every yf."""
            return y * y[i] * (kernel(X[i : i + 1], X)[0] + 1)

        counts: dict[int, int] = {}
        margins = np.zeros(len(X))
        yield Step(
            Mistakes(data, kernel, counts, []), "Start with every α at zero: there is no boundary yet.", (len(X),)
        )
        while margins[i := int((margins <= FAINT).argmax())] <= FAINT:
            counts = counts | {i: counts.get(i, 0) + 1}
            margins += gain(i)
            wrong = int(np.count_nonzero(margins <= FAINT))
            sentence = (
                f"Point {i + 1} is misclassified: its α becomes {counts[i]}.{'' if wrong else ' Now all are right.'}"
            )
            yield Step(Mistakes(data, kernel, counts, [i]), sentence, (wrong,))


def _classes_coincide(data: Data) -> bool:
    return bool(Spots.of(data.X, data.y, 2).counts.all(axis=0).any())


def _separating_width(data: Data) -> float:
    """The updates grow with (σ/δ)², for the least distance δ between the classes. So σ must be near δ to succeed."""
    first, second = (data.points_of(k)[:300] for k in (0, 1))
    gap, typical = squared_distances(first.T, second).min() ** 0.5, typical_distance(data)
    return round_number(float(np.clip(2.5 * gap, 0.03 * typical, 0.5 * typical)) if gap else 0.5 * typical)
