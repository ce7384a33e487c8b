"""The minimax estimate of a Gaussian (Schlesinger and Hlaváč, Ten Lectures, lecture 3).

    maximise  minᵢ log N(xᵢ; μ, Σ)

It suits points that were chosen to be typical, not drawn at random. The answer is the weighted mean and
covariance for some weights α. With mᵢ the squared Mahalanobis distance, any α bounds the optimum:

    L = minᵢ log N(xᵢ)  ≤  optimum  ≤  U = Σ αᵢ log N(xᵢ),    and  U − L = (max mᵢ − d)/2.

At the optimum the ellipse m(x) = d is the smallest that holds every point.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..core.data import CannotFit, Data
from ..core.learner import Learner, Step, in_lockstep, step_limit
from ..core.marks import Dots, Ellipse, Mark, Rings, Role
from ..core.numbers import Array, count, number
from ..core.parameters import Choice, Real
from .bayes_rule import BayesRule, class_priors
from .mixture import MAX_FEATURES, Mixture, weighted_moments


def minimax(X: Array, reweight: Callable[[Array, Array, int], Array], epsilon: float) -> Iterator["Bounds"]:
    n, d = X.shape
    centre = X.mean(axis=0)
    columns = np.ascontiguousarray((X - centre).T)
    alpha = np.ones(n)
    while True:
        (mean,), (covariance,) = weighted_moments(columns, alpha[None] / alpha.sum())
        root = np.linalg.cholesky(covariance)
        m = np.square(np.linalg.inv(root) @ (columns - mean[:, None])).sum(axis=0)
        worst = int(m.argmax())
        U = -d * (np.log(2 * np.pi) + 1) / 2 - np.log(root.diagonal()).sum()
        gap = (m[worst] - d) / 2
        yield Bounds(centre + mean, covariance, U - gap, U, worst)
        if gap < epsilon:
            return
        alpha = reweight(alpha, m, d)  # ← the step


def count_the_worst(alpha: Array, m: Array, d: int) -> Array:
    """Schlesinger's update."""
    return alpha + (np.arange(len(m)) == m.argmax())


def reweight_all(alpha: Array, m: Array, d: int) -> Array:
    """Titterington's update (1976). No weight may underflow, since a zero would stay."""
    return np.maximum(alpha * (1 + m) / (d + 1), 1e-100)


class Bounds(NamedTuple):
    mean: Array
    covariance: Array
    lower: float
    upper: float
    worst: int  #: the point of lowest density


class Minimax(Learner):
    """Maximise minᵢ log N(xᵢ; μ, Σ), by reweighting the points (Schlesinger and Hlaváč, 2002)."""

    id, title, family = "minimax", "Minimax Gaussian estimate", "Densities"
    short_title = "Minimax"
    ignores_units = True
    gives_probabilities = True
    summary = (
        "Finds the Gaussian under which the least likely point is most likely. Only the outermost points "
        "matter: its ellipse is the smallest that holds them all."
    )
    formula = r"\max_{\mu, \Sigma}\ \min_i\ \log N(x_i;\, \mu, \Sigma)"
    algorithm = staticmethod(minimax)
    scope = Choice(
        "Fit to",
        {"per-class": "Each class", "all": "All points"},
        "With two or more classes, the estimates make a Bayes classifier.",
    )
    solver = Choice(
        "Solver",
        {"reweighting": "Reweight every point", "counting": "Count the worst point"},
        "Counting is Schlesinger's algorithm, and takes many more steps to the same answer.",
    )
    epsilon = Real(
        "Precision ε",
        0.05,
        "The run stops when the bounds on the least log-density are this close.",
        limits=(1e-10, 10),
        slider=(1e-4, 1),
        log=True,
    )
    max_steps = step_limit()
    curves = ("lower bound L", "upper bound U")

    @property
    def classifies(self) -> bool:
        return self.scope == "per-class"

    def check(self, data: Data) -> None:
        data.require_points()
        data.require_features(MAX_FEATURES, "The minimax estimate")

    def run(self, data: Data) -> Iterator[Step]:
        per_class = self.scope == "per-class" and len(data.classes) > 1
        groups = [data.points_of(k) for k in range(len(data.classes))] if per_class else [data.X]
        priors = class_priors(data) if per_class else np.ones(1)
        for k, X in enumerate(groups):
            _require_spread(X, f"The points of {data.name(k)}" if per_class else "The points")
        is_counting = self.solver == "counting"
        reweight = count_the_worst if is_counting else reweight_all
        scope = ", summed over the classes" if per_class else ""

        first = None
        sentence = "Equal weights give the maximum-likelihood estimate"
        for states in in_lockstep([minimax(X, reweight, self.epsilon) for X in groups]):
            first = first or states
            L = sum(state.lower for state in states)
            U = sum(state.upper for state in states)
            model = MinimaxModel(data, priors, groups, states, first)
            yield Step(model, f"{sentence}: L = {number(L, 4)}, U = {number(U, 4)}{scope}.", (L, U))
            sentence = "The worst point counts once more" if is_counting else "Unlikely points gain weight"


def _require_spread(X: Array, subject: str) -> None:
    n, d = X.shape
    centre, spread = X.mean(axis=0), X.std(axis=0)
    constant = int(np.count_nonzero(spread <= 1e-13 * np.abs(centre)))
    if constant and n > d > 2:
        raise CannotFit(
            f"{subject} are constant in {count(constant, 'feature')}, so the smallest ellipse around them is flat, "
            "and is no Gaussian. Use fewer features, or the principal components."
        )
    if n <= d or constant or np.linalg.svd((X - centre) / spread, compute_uv=False)[-1] < 1e-6 * n**0.5:
        raise CannotFit(f"{subject} must spread in every direction: add at least {d + 1} that are not in a line.")


class MinimaxModel(BayesRule):
    """A classifier if there are several estimates; else a density."""

    def __init__(
        self, data: Data, priors: Array, groups: list[Array], states: list[Bounds], first: list[Bounds]
    ) -> None:
        super().__init__(
            data,
            [Mixture(p[None], s.mean[None], s.covariance[None]) for p, s in zip(priors, states, strict=True)],
        )
        self.groups, self.states, self.first = groups, states, first
        if not self.is_classifier:
            self.function = self.mixtures[0]

    @property
    def values(self) -> dict[str, Any]:
        bounds = {"lower": [s.lower for s in self.states], "upper": [s.upper for s in self.states]}
        return super().values | {name: np.array(values).squeeze()[()] for name, values in bounds.items()}

    def facts(self) -> Iterator[tuple[str, str]]:
        for label, state in zip(self.classes[:4], self.states, strict=False):
            name = f"Class {label}" if self.is_classifier else "Least log-density"
            yield name, f"L = {number(state.lower, 4)}, U = {number(state.upper, 4)}"

    def marks(self) -> Iterator[Mark]:
        radius = self.X.shape[1] ** 0.5
        for k, (state, first) in enumerate(zip(self.states, self.first, strict=True)):
            owner = k if len(self.states) == len(self.classes) else None
            yield Ellipse(state.mean, state.covariance, radius, of_class=owner, name="minimax")
            yield Ellipse(
                first.mean,
                first.covariance,
                radius,
                role=Role.GUIDE,
                of_class=owner,
                name="maximum likelihood",
            )
            yield Dots(state.mean[None], of_class=owner, name="mean")
            yield Rings(self.groups[k][state.worst][None], role=Role.FOCUS, name="worst point")
