"""Logistic regression: P(k | x) is the softmax of linear scores; with two classes, 1/(1 + exp(−f(x))).

    minimise  ‖w‖²/2C − Σᵢ log P(yᵢ | xᵢ)

The objective is convex, and Newton's method (iteratively reweighted least squares) needs only a few steps.
Without the penalty (C = ∞), w grows for ever if a line parts some class from the others.
"""

import math
from collections.abc import Callable, Iterator
from itertools import islice, repeat
from typing import Any

import numpy as np

from ..core.data import Data
from ..core.learner import NoSolution, Step, step_limit
from ..core.marks import Level, Mark, Role
from ..core.model import Model, ProbabilisticModel
from ..core.numbers import Array, number, round_number, softmax
from ..core.parameters import Choice, Real, Seed
from ..core.progress import checkpoint
from ..core.scaling import Scaling
from ..mappings.mappings import KernelPCAMapping, MappedData
from .newton_step import newton_step
from .rule import NO_LINE_HELPS, LinearLearner, LinearRule

#: It stops when a step promises less than this share of the loss.
TOLERANCE = 1e-11
#: Gradient descent stops where the slope is below the first, or the mean loss above the second.
FLAT, DIVERGED = 1e-3, 1e12


def newton(A: Array, T: Array, penalty: Array) -> Iterator[tuple[Array, float]]:
    """The weights V, a row for each row of T, and their loss: at the start, and after each step.

    A has a column (x, 1) for each point. T has a row of indicators for each class; of two, only the second's.
    """
    V = np.zeros((len(T), len(A)))
    loss, P = loss_and_posteriors(V, A, T, penalty)
    while True:
        yield V, loss
        gradient = (P - T) @ A.T + penalty * V
        step = newton_step(A, P, penalty, gradient)
        if np.vdot(step, gradient) <= TOLERANCE * max(loss, 1e-3):
            return
        for length in 0.5 ** np.arange(30):  # shorten the step until it helps
            new_loss, P = loss_and_posteriors(V - length * step, A, T, penalty)
            if new_loss < loss:
                break
        else:
            return
        V, loss = V - length * step, new_loss  # ← the step


def gradient_descent(
    A: Array, T: Array, penalty: Array, rate: float, batches: Iterator[Array | slice]
) -> Iterator[tuple[Array, float]]:
    """The same, by steps down the mean gradient of a batch of points: of all, or of one at a time."""
    n = A.shape[1]
    V = np.zeros((len(T), len(A)))
    for batch in batches:
        loss, P = loss_and_posteriors(V, A, T, penalty)
        yield V, loss
        errors = (P - T)[:, batch]
        gradient = errors @ A[:, batch].T / errors.shape[1] + penalty * V / n
        if (errors.shape[1] == n and np.abs(gradient).max() < FLAT) or loss > DIVERGED * n:
            return
        V = V - rate * gradient  # ← the step


def loss_and_posteriors(V: Array, A: Array, T: Array, penalty: Array) -> tuple[float, Array]:
    scores = V @ A
    if len(T) == 1:  # the first of two classes has the score zero
        scores, T = np.vstack([0 * scores, scores]), np.vstack([1 - T, T])
    P, log_totals = softmax(scores)
    loss = (penalty * V**2).sum() / 2 + np.vdot(T, log_totals - scores)
    return float(loss), P[-len(V) :]


def _mild_C(logistic: "Logistic", data: Data) -> float:
    is_kernel = isinstance(logistic.mapping, KernelPCAMapping)
    variance = 1.0 if is_kernel else data.without_outliers.scaling.middling_spread**2
    return 10.0 ** min(round(math.log10(30 / variance)), 90)


def _steady_rate(logistic: "Logistic", data: Data) -> float:
    """The mean loss curves at most (d + 1)/4, along any direction of the standardised weights."""
    size = {"none": data.X.shape[1], "quadratic": data.X.shape[1] ** 2 + 1}.get(logistic.mapping.id, 4)
    return round_number((8 if logistic.solver == "gradient" else 1) / (size + 1))


class Logistic(LinearLearner):
    """Minimise ‖w‖²/2C − Σ log P(yᵢ | xᵢ), where P is the softmax of linear scores (Cox, 1958)."""

    id, title = "logistic", "Logistic regression"
    short_title = "Logistic"
    gives_probabilities = True
    summary = "Models each class's posterior probability directly, and maximises the likelihood of the labels."
    formula = r"\min\ \frac{\|w\|^2}{2C} - \sum_i \log P(y_i \mid x_i)"
    C = Real(
        "Penalty C",
        None,
        "Small values keep the weights small, and the probabilities soft. Type inf for no penalty.",
        limits=(1e-100, math.inf),
        slider=(1e-5, 1e3),
        log=True,
        relative=True,
        auto=_mild_C,
    )
    solver = Choice(
        "Solver",
        {"newton": "Newton's method", "gradient": "Gradient descent", "stochastic": "Stochastic gradient"},
        "A stochastic step follows the gradient of a single point, and so never settles.",
    )
    rate = Real(
        "Rate η",
        None,
        "The step, in standardised features, is this times the mean gradient. Too high a rate overshoots.",
        limits=(1e-9, 1e9),
        slider=(0.03, 300),
        log=True,
        relative=True,
        auto=_steady_rate,
        when=lambda logistic: logistic.solver != "newton",
    )
    seed = Seed(
        "Order",
        "Another number takes the points in another order.",
        when=lambda logistic: logistic.solver == "stochastic",
    )
    max_steps = step_limit()
    curves = ("penalised loss",)

    @property
    def algorithm(self) -> Callable[..., Any]:
        return newton if self.solver == "newton" else gradient_descent

    @property
    def has_weights(self) -> bool:
        return self.mapping.id == "none"

    @property
    def default_max_steps(self) -> int:
        return 20_000 if self.solver == "newton" else 300

    def _solve(self, A: Array, T: Array, penalty: Array) -> Iterator[tuple[Array, float]]:
        if self.solver == "newton":
            return newton(A, T, penalty)
        rng = np.random.default_rng(self.seed)
        one_by_one = (point for _ in repeat(None) for point in rng.permutation(A.shape[1])[:, None])
        batches = repeat(slice(None)) if self.solver == "gradient" else one_by_one
        return gradient_descent(A, T, penalty, self.rate, batches)

    def learn(self, data: MappedData) -> Iterator[Step | NoSolution]:
        run = self._steps(data)
        if math.isinf(self.C) and self.solver == "newton":
            steps = list(islice(run, 100))
            if _runs_away([step.model for step in steps[-2:]]):
                yield NoSolution(
                    "No solution: without a penalty the weights grow for ever, since a class can be separated. "
                    "Give C a finite value."
                )
            yield from steps
        yield from run

    def _steps(self, data: MappedData) -> Iterator[Step]:
        axes = _span(data.X)
        X = data.X if axes is None else data.X @ axes.T
        scaling = data.scaling if axes is None else Scaling.of(X)
        A = np.vstack([scaling(X).T, np.ones(len(X))])  # standardised, for precision
        T = (data.y == np.arange(len(data.classes))[:, None]).astype(float)
        T = T[1:] if len(T) == 2 else T
        penalty = np.append(1 / (self.C * scaling.spread**2), 0)

        before, first, least = None, 0.0, math.inf
        for V, loss in self._solve(A, T, penalty):
            rule = Posterior(data, _in_given_features(V, scaling, axes), before=before)
            rule.loss, rule.penalty = loss, 1 / self.C
            first, least = first or loss, min(least, loss)
            overshoots = loss > (1.001 * least if self.solver == "gradient" else 2 * first)
            rule.ends_as_planned = self.solver == "stochastic" and not overshoots
            if overshoots:
                rule.message = "The loss has risen, so the steps overshoot; lower the rate."
                rule.status = "limit" if loss > DIVERGED * len(X) else "running"
            sentence = "Start with every class equally probable" if before is None else _STEPS[self.solver]
            yield Step(rule, f"{sentence}: the loss is {number(loss, 6)}.", (loss,))
            before = rule.v
            checkpoint()
        if np.abs(V[:, :-1]).max() < 1e-9 and np.abs(T @ A[:-1].T).max() < 1e-9:  # all classes have one mean
            rule.message = f"{NO_LINE_HELPS} Try another mapping."


_STEPS = {"newton": "A Newton step", "gradient": "A step down the gradient", "stochastic": "A step for one point"}


def _span(X: Array) -> Array | None:
    """With more features than points: orthonormal rows that span the centred points, and so the best w too."""
    if X.shape[1] <= len(X):
        return None
    _, sizes, axes = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return axes[sizes >= 1e-12 * sizes[0]]


def _in_given_features(V: Array, scaling: Scaling, axes: Array | None) -> Array:
    """(w, b), from the weights of the standardised coordinates along `axes`."""
    if len(V) > 1:  # a term common to all classes changes no probability
        V = V - V.mean(axis=0)
    w = V[:, :-1] / scaling.spread
    b = V[:, -1] - w @ scaling.centre
    return np.column_stack([w if axes is None else w @ axes, b]).squeeze()


def _runs_away(last_two: list[Model]) -> bool:
    """Near a minimum, Newton's steps shrink to nothing. If there is none, each still adds about 1 to the log odds."""
    scores = [model.decision_function(model.X) for model in last_two]
    return bool(np.abs(scores[-1] - scores[0]).max() > 0.5)


class Posterior(LinearRule, ProbabilisticModel):
    loss: float
    converges_smoothly = True
    surrogate = "logistic"

    @property
    def values(self) -> dict[str, Any]:
        return super().values | {"objective": self.loss}

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Penalised loss", number(self.loss, 6)
        yield from super().facts()

    def substituted(self) -> str:
        charge = self.penalty * float(np.square(self.v[..., :-1]).sum()) / 2
        return f"{number(charge, 4)} + {number(self.loss - charge, 5)} = {number(self.loss, 6)}"

    def marks(self) -> Iterator[Mark]:
        if self.v.ndim == 1:
            yield Level(self.function, (-math.log(3), math.log(3)), role=Role.GUIDE, name="P = 25 %, 75 %")
            yield Level(self.function, (-math.log(19), math.log(19)), role=Role.FAINT, name="5 %, 95 %")
        yield from super().marks()
