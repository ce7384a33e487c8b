"""The trained SVM: its decision function, numbers and marks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.data import Data
from ..core.functions import Flat, Function, Linear
from ..core.marks import Gallery, Level, Lift, Mark, Rings, Role, Segments
from ..core.model import Model
from ..core.numbers import Array, number
from ..kernels.kernel import Kernel
from ..kernels.lifts import lift_of
from ..kernels.spaces import FeatureSpace
from ..linear.rule import weight_galleries
from .dual import Solution


@dataclass(frozen=True, eq=False)
class Dichotomy:
    """One two-class problem: the class `positive` against the class `negative`, or against all others."""

    members: Array  #: indices of its points
    y: Array
    positive: int
    negative: int | None = None


@dataclass(frozen=True, eq=False)
class OneVsOne(Function):
    """One-against-one: each class scores its least pairwise f, so one that beats all others is chosen."""

    pairwise: Function
    dichotomies: Sequence[Dichotomy]
    class_count: int

    def _scores(self, pairwise: Array) -> Array:
        scores = np.full((self.class_count, *pairwise.shape[1:]), np.inf)
        for f, task in zip(pairwise, self.dichotomies, strict=True):
            scores[task.positive] = np.minimum(scores[task.positive], f)
            scores[task.negative] = np.minimum(scores[task.negative], -f)
        return scores

    def __call__(self, X: Array) -> Array:
        return self._scores(self.pairwise(X).T).T

    def on_grid(self, xs: Array, ys: Array) -> Array:
        return self._scores(self.pairwise.on_grid(xs, ys))

    def restricted(self, flat: Flat) -> Function:
        return OneVsOne(self.pairwise.restricted(flat), self.dichotomies, self.class_count)


class Machine(Model):
    surrogate = "hinge"

    def __init__(
        self,
        data: Data,
        kernel: Kernel,
        space: FeatureSpace | None,
        dichotomies: Sequence[Dichotomy],
        solutions: Sequence[Solution],
        pair: Sequence[int] = (),
    ) -> None:
        super().__init__(data)
        self.kernel, self.space, self.dichotomies, self.solutions = kernel, space, dichotomies, solutions
        self.pair, self.penalty = list(pair), 1 / solutions[0].C

    def _weights(self) -> Array:
        """αᵢyᵢ, with one column per machine."""
        weights = np.zeros((len(self.X), len(self.solutions)))
        for column, task, solution in zip(weights.T, self.dichotomies, self.solutions, strict=True):
            column[task.members] = solution.alpha * task.y
        return weights

    @cached_property
    def support(self) -> Array:
        return np.flatnonzero(self._weights().any(axis=1))

    @cached_property
    def machines(self) -> Function:
        """Each two-class machine's f(x) = Σαᵢyᵢk(xᵢ, x) + b."""
        b = np.array([solution.b for solution in self.solutions])
        if self.space is None:
            return self.kernel.expansion(self.X[self.support], self._weights()[self.support], b)
        rows = zip(self.solutions, self._weights().T, strict=True)
        return self.space.function(np.array([a @ self.space.features if s.w is None else s.w for s, a in rows]), b)

    @cached_property
    def function(self) -> Function:  # type: ignore[override]
        is_one_vs_one = len(self.dichotomies) > 1 and self.dichotomies[0].negative is not None
        return OneVsOne(self.machines, self.dichotomies, len(self.classes)) if is_one_vs_one else self.machines

    def winners(self, X: ArrayLike) -> Array:
        if X is self.X and len(self.solutions) == 1:  # the solver knows these already
            return (self.solutions[0].margins * self.dichotomies[0].y > 0).astype(int)
        return super().winners(X)

    def _free(self) -> Array:
        """The support vectors that lie exactly on a margin."""
        return np.unique(
            np.concatenate([t.members[s.free] for t, s in zip(self.dichotomies, self.solutions, strict=True)])
        )

    @property
    def values(self) -> dict[str, Any]:
        def each(values: Any) -> Any:
            return values[0] if len(self.solutions) == 1 else np.array(values)

        return self.describe(self.machines) | {
            "margin": each([s.norm_squared**-0.5 if s.norm_squared else np.inf for s in self.solutions]),
            "n_support": len(self.support),
            "support": self.support,
            "alpha": each(np.abs(self._weights()[self.support]).T),
            "dual_objective": each([s.dual_objective for s in self.solutions]),
            "duality_gap": each([s.primal_objective - s.dual_objective for s in self.solutions]),
        }

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Support vectors", f"{len(self.support):,} ({len(self._free()):,} on a margin)"
        if len(self.solutions) == 1:
            (solution,) = self.solutions
            yield "Margin 1/‖w‖", number(solution.norm_squared**-0.5) if solution.norm_squared else "–"
            yield "Total slack Σξ", number(solution.slacks[solution.slacks > 1e-4].sum())
        gap = max(solution.relative_gap for solution in self.solutions)
        yield "Duality gap", "below 0.001 %" if gap < 1e-5 else f"{number(100 * gap)} %"

    def substituted(self) -> str:
        norm = sum(solution.norm_squared for solution in self.solutions)
        slack = sum(float(solution.slacks[solution.slacks > 1e-4].sum()) for solution in self.solutions)
        C = self.solutions[0].C
        charge = f" + {number(C)} · {number(slack, 4)}" if slack else ""
        return f"½ · {number(norm, 4)}{charge} = {number(norm / 2 + C * slack, 5)}"

    def lift(self) -> Lift | None:
        return lift_of(self.function, self.X, self.kernel)

    def galleries(self) -> Iterator[Gallery]:
        yield from weight_galleries(self.function, self.classes)
        heaviest = self.support[np.argsort(-np.abs(self._weights()[self.support]).max(axis=1), kind="stable")]
        yield Gallery(
            "Support vectors, heaviest first", self.X[heaviest], self.classes[self.y[heaviest]].astype(str).tolist()
        )

    def marks(self) -> Iterator[Mark]:
        if len(self.solutions) == 1:
            yield Level(self.function, (-1, 1), role=Role.GUIDE, name="margin")
        else:
            for k in range(len(self.classes)):
                yield Level(self.function, (1,), k, role=Role.GUIDE, name="margin", of_class=k)
        free = self._free()
        bound = np.setdiff1d(self.support, free, assume_unique=True)
        yield Rings(self.X[free], self.y[free], name="support vector on the margin")
        yield Rings(self.X[bound], self.y[bound], role=Role.FAINT, name="with slack")
        if isinstance(self.function, Linear) and self.function.w.shape == (1, 2) and self.function.w.any():
            w, slacks = self.function.w[0], (self.solutions[0].slacks * self.dichotomies[0].y)[bound]
            ends = self.X[bound] + np.outer(slacks, w / (w @ w))
            yield Segments(self.X[bound], ends, role=Role.FAINT, name="slack")
        if self.pair:
            yield Rings(self.X[self.pair], self.y[self.pair], role=Role.FOCUS, name="working pair")
