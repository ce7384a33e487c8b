"""Logistic regression: P(k | x) is the softmax of linear scores; with two classes, 1/(1 + exp(−f(x))).

    minimise  ‖w‖²/2C − Σᵢ log P(yᵢ | xᵢ)

The objective is convex, and Newton's method (iteratively reweighted least squares) needs only a few steps.
Without the penalty (C = ∞), w grows for ever if a line parts some class from the others.
"""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from ..core.data import CannotFit, Data
from ..core.learner import NoSolution, Step, step_limit
from ..core.marks import Level, Mark, Role
from ..core.model import Model, ProbabilisticModel
from ..core.numbers import Array, number, softmax
from ..core.parameters import Real
from ..core.progress import checkpoint, chunks
from ..core.scaling import Scaling
from ..mappings.mappings import KernelPCAMapping, MappedData
from .rule import NO_LINE_HELPS, LinearLearner, LinearRule

#: Newton's method solves a linear system in all the weights at once.
MAX_WEIGHTS = 3_000
#: It stops when a step promises less than this share of the loss.
TOLERANCE = 1e-11


def newton(A: Array, T: Array, penalty: Array) -> Iterator[tuple[Array, float]]:
    """The weights V, a row for each row of T, and their loss: at the start, and after each step.

    A has a column (x, 1) for each point. T has a row of indicators for each class; of two, only the second's.
    """
    V = np.zeros((len(T), len(A)))
    loss, P = loss_and_posteriors(V, A, T, penalty)
    while True:
        yield V, loss
        gradient = (P - T) @ A.T + penalty * V
        step = solve(hessian(A, P, penalty), gradient)
        if np.vdot(step, gradient) <= TOLERANCE * max(loss, 1e-3):
            return
        for length in 0.5 ** np.arange(30):  # shorten the step until it helps
            new_loss, P = loss_and_posteriors(V - length * step, A, T, penalty)
            if new_loss < loss:
                break
        else:
            return
        V, loss = V - length * step, new_loss


def loss_and_posteriors(V: Array, A: Array, T: Array, penalty: Array) -> tuple[float, Array]:
    scores = V @ A
    if len(T) == 1:  # the first of two classes has the score zero
        scores, T = np.vstack([0 * scores, scores]), np.vstack([1 - T, T])
    P, log_totals = softmax(scores)
    loss = (penalty * V**2).sum() / 2 + np.vdot(T, log_totals - scores)
    return float(loss), P[-len(V) :]


def hessian(A: Array, P: Array, penalty: Array) -> Array:
    """Block (j, k) is Σᵢ Pⱼᵢ(δⱼₖ − Pₖᵢ) aᵢaᵢᵀ, for the columns aᵢ of A."""
    size = len(A)
    H = np.zeros((len(P) * size,) * 2)
    if len(P) > 1:
        for points in chunks(A.shape[1], len(H), least=1_000):
            B = (P[:, None, points] * A[:, points]).reshape(len(H), -1)
            H -= B @ B.T
    for k, own in enumerate(P):
        block = slice(k * size, (k + 1) * size)
        H[block, block] = A * (own * (1 - own)) @ A.T + np.diag(penalty)
    return H


def solve(H: Array, gradient: Array) -> Array:
    """H⁻¹ gradient. H is singular if some change of the weights changes no probability, hence the tiny ridge."""
    sizes = np.sqrt(np.maximum(np.diag(H), 1e-100))
    scaled = H / np.outer(sizes, sizes) + 1e-13 * np.eye(len(H))
    return (np.linalg.solve(scaled, gradient.ravel() / sizes) / sizes).reshape(gradient.shape)


def _mild_C(logistic: "Logistic", data: Data) -> float:
    is_kernel = isinstance(logistic.mapping, KernelPCAMapping)
    spreads = np.sort(data.without_outliers.scaling.spread)
    variance = 1.0 if is_kernel else float(spreads[(len(spreads) - 1) // 2]) ** 2  # of a middling feature
    return 10.0 ** min(round(math.log10(30 / variance)), 90)


class Logistic(LinearLearner):
    """Minimise ‖w‖²/2C − Σ log P(yᵢ | xᵢ), where P is the softmax of linear scores (Cox, 1958)."""

    id, title = "logistic", "Logistic regression"
    short_title = "Logistic"
    gives_probabilities = True
    summary = (
        "Models each class's posterior probability directly, "
        "and maximises the likelihood of the labels by Newton's method."
    )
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
    max_steps = step_limit()
    curves = ("penalised loss",)

    def learn(self, data: MappedData) -> Iterator[Step | NoSolution]:
        run = self._steps(data)
        if math.isinf(self.C):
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
        if len(T) * len(A) > MAX_WEIGHTS:
            raise CannotFit(
                f"Logistic regression takes at most {MAX_WEIGHTS:,} weights; these data need {len(T) * len(A):,}."
            )
        penalty = np.append(1 / (self.C * scaling.spread**2), 0)

        before = None
        for V, loss in newton(A, T, penalty):
            if len(V) > 1:  # a term common to all classes changes no probability
                V = V - V.mean(axis=0)
            w = V[:, :-1] / scaling.spread
            b = V[:, -1] - w @ scaling.centre
            rule = Posterior(data, np.column_stack([w if axes is None else w @ axes, b]).squeeze(), before=before)
            rule.loss = loss
            sentence = "Start with every class equally probable" if before is None else "A Newton step"
            yield Step(rule, f"{sentence}: the loss is {number(loss, 6)}.", (loss,))
            before = rule.v
            checkpoint()
        if np.abs(V[:, :-1]).max() < 1e-9 and np.abs(T @ A[:-1].T).max() < 1e-9:  # all classes have one mean
            rule.message = f"{NO_LINE_HELPS} Try another mapping."


def _span(X: Array) -> Array | None:
    """With more features than points: orthonormal rows that span the centred points, and so the best w too."""
    if X.shape[1] <= len(X):
        return None
    _, sizes, axes = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return axes[sizes >= 1e-12 * sizes[0]]


def _runs_away(last_two: list[Model]) -> bool:
    """Near a minimum, Newton's steps shrink to nothing. If there is none, each still adds about 1 to the log odds."""
    scores = [model.decision_function(model.X) for model in last_two]
    return bool(np.abs(scores[-1] - scores[0]).max() > 0.5)


class Posterior(LinearRule, ProbabilisticModel):
    loss: float
    converges_smoothly = True

    @property
    def values(self) -> dict[str, Any]:
        return super().values | {"objective": self.loss}

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Penalised loss", number(self.loss, 6)
        yield from super().facts()

    def marks(self) -> Iterator[Mark]:
        if self.v.ndim == 1:
            yield Level(self.function, (-math.log(3), math.log(3)), role=Role.GUIDE, name="P = 25 %, 75 %")
            yield Level(self.function, (-math.log(19), math.log(19)), role=Role.FAINT, name="5 %, 95 %")
        yield from super().marks()
