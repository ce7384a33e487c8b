"""Bayes decisions with priors, losses and rejection (Chow, 1970).

Decide d to minimise the risk  R(d | x) = Σₖ loss[k][d] P(k | x),  or reject at a fixed cost if that is less.
A classifier that was learned with the priors πₖ takes others, π′ₖ, by  P′(k | x) ∝ P(k | x) π′ₖ/πₖ.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.data import CannotFit
from ..core.functions import Flat, Function, one_per_class
from ..core.marks import Boundary, Chart, Diagram, Gallery, Mark, Role
from ..core.model import ProbabilisticModel
from ..core.numbers import Array, log_sum_exp, number, softmax


def decision_scores(log_joint: Array, costs: Array) -> Array:
    """−log Σₖ costs[k][d] P(k) p(x | k) for each decision d, so that the largest has the least risk."""
    scores = np.full((costs.shape[1], *log_joint.shape[1:]), 1e30)  # a decision that never costs wins
    for score, own in zip(scores, costs.T, strict=True):
        if own.any():
            score[...] = -log_sum_exp(
                np.array([terms + np.log(c) for terms, c in zip(log_joint, own, strict=True) if c])
            )
    return scores


def cost_matrix(losses: Array, reject_cost: float | None) -> Array:
    """True class × decision. Rejection is one more decision, if it could ever pay."""
    if reject_cost is None or reject_cost >= losses.max():
        return losses
    return np.column_stack([losses, np.full(len(losses), reject_cost)])


@dataclass(frozen=True, eq=False)
class LeastRisk(Function):
    log_posteriors: Function
    log_ratios: Array  #: log π′ₖ/πₖ
    costs: Array

    def _scores(self, outputs: Array) -> Array:
        return decision_scores((one_per_class(outputs).T + self.log_ratios).T, self.costs)

    def __call__(self, X: Array) -> Array:
        return self._scores(self.log_posteriors(X).T).T

    def on_grid(self, xs: Array, ys: Array) -> Array:
        return self._scores(self.log_posteriors.on_grid(xs, ys))

    def restricted(self, flat: Flat) -> Function:
        return LeastRisk(self.log_posteriors.restricted(flat), self.log_ratios, self.costs)

    def jumps(self, axis: int) -> list[float]:
        return self.log_posteriors.jumps(axis)


class WithCosts(ProbabilisticModel):
    """A learned classifier's probabilities under other priors, and the decisions of least risk from them."""

    def __init__(
        self, learned: ProbabilisticModel, priors: ArrayLike, losses: ArrayLike, reject_cost: float | None = None
    ) -> None:
        """`priors` are relative, and `losses` is true class × decision."""
        priors, losses, size = np.array(priors, dtype=float), np.array(losses, dtype=float), len(learned.classes)
        if priors.shape != (size,) or losses.shape != (size, size) or not (priors > 0).all() or (losses < 0).any():
            raise CannotFit(f"The costs need {size} positive priors, and {size} × {size} losses that are not negative.")
        self.losses, self.reject_cost = losses, reject_cost
        for name in "X", "y", "classes", "features", "units", "gaussians", "table":
            setattr(self, name, getattr(learned, name))
        self.method, self.params, self.ends_as_planned = learned.method, learned.params, learned.ends_as_planned
        self.status, self.message = learned.status, learned.message
        self.learned, self._priors, self.costs = learned, priors / priors.sum(), cost_matrix(losses, reject_cost)
        self.can_abstain = self.costs.shape[1] > len(priors)
        self.log_ratios = np.log(self._priors / learned.priors)
        self.function = LeastRisk(learned.log_posteriors, self.log_ratios, self.costs)

    @property
    def scores(self) -> Function:
        return self.learned.scores

    def winners(self, X: ArrayLike) -> Array:
        return self.function(self.checked(X)).argmax(axis=1)

    @property
    def priors(self) -> Array:
        return self._priors

    def log_joint(self, X: Array) -> Array:
        return self.learned.log_joint(X) + self.log_ratios[:, None]

    def predict_proba(self, X: ArrayLike) -> Array:
        return softmax(one_per_class(self.learned.log_posteriors(self.checked(X)).T) + self.log_ratios[:, None])[0].T

    @property
    def values(self) -> dict[str, Any]:
        return self.learned.values | {"decision_priors": self.priors, "decision_costs": self.costs}

    def facts(self) -> Iterable[tuple[str, str]]:
        return self.learned.facts()

    def marks(self) -> Iterable[Mark]:
        yield Boundary(self.learned.function, role=Role.BEFORE, name="as learned")
        yield from self.learned.marks()

    def marks_at(self, point: Array) -> Iterable[Mark]:
        return self.learned.marks_at(point)

    def substituted(self) -> str:
        return self.learned.substituted()

    def diagram(self) -> Diagram | None:
        return self.learned.diagram()

    def nodes_at(self, point: Array) -> dict[int, str]:
        return self.learned.nodes_at(point)

    def charts(self) -> Iterable[Chart]:
        return self.learned.charts()

    def galleries(self) -> Iterable[Gallery]:
        return self.learned.galleries()

    def galleries_at(self, point: Array) -> Iterable[Gallery]:
        return self.learned.galleries_at(point)

    def reading(self, point: Array) -> str:
        (label,), risks = self.predict([point]), self.predict_proba([point])[0] @ self.costs
        decision = "reject" if label is None else f"class {label}"
        return f"{super().reading(point)} → {decision}, at risk {number(risks.min())}"
