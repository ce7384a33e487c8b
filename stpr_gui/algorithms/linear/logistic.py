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

from ..core.data import Data
from ..core.learner import NoSolution, Step, step_limit
from ..core.marks import Level, Mark, Role
from ..core.model import Model
from ..core.numbers import Array, number, softmax
from ..core.parameters import Real
from ..gaussians.bayes import posterior_reading
from ..mappings.mappings import KernelPCAMapping, MappedData
from .rule import NO_LINE_HELPS, LinearLearner, LinearRule


class Posterior(LinearRule):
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

    def reading(self, point: Array) -> str:
        return posterior_reading(self, point)


def _runs_away(last_two: list[Model]) -> bool:
    """Near a minimum, Newton's steps shrink to nothing. If there is none, each still adds about 1 to the log odds."""
    scores = [model.decision_function(model.X) for model in last_two]
    return bool(np.abs(scores[-1] - scores[0]).max() > 0.5)


def _mild_C(logistic: "Logistic", data: Data) -> float:
    variance = (
        1.0
        if isinstance(logistic.mapping, KernelPCAMapping)
        else float(data.without_outliers.scaling.spread.min()) ** 2
    )
    return 10.0 ** min(round(math.log10(30 / variance)), 90)


class Logistic(LinearLearner):
    id, title = "logistic", "Logistic regression"
    short_title = "Logistic"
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
        run = self._newton(data)
        if math.isinf(self.C):
            steps = list(islice(run, 100))
            if _runs_away([step.model for step in steps[-2:]]):
                yield NoSolution(
                    "No solution: without a penalty the weights grow for ever, since a class can be separated. "
                    "Give C a finite value."
                )
            yield from steps
        yield from run

    def _newton(self, data: MappedData) -> Iterator[Step]:
        classes, (centre, spread) = len(data.classes), (data.scaling.centre, data.scaling.spread)
        free = 1 if classes == 2 else classes  # with two classes, the first one's score stays zero
        A = np.vstack([data.scaling(data.X).T, np.ones(len(data.X))])  # standardised, for precision
        targets = (data.y == np.arange(classes)[:, None]).astype(float)
        penalty = np.append(1 / (self.C * spread**2), 0)

        def assess(V: Array) -> tuple[float, Array]:
            scores = np.vstack([np.zeros((classes - free, A.shape[1])), V @ A])
            P, log_totals = softmax(scores)
            return float((penalty * V**2).sum() / 2 + np.vdot(targets, log_totals - scores)), P[-free:]

        def step(V: Array, loss: float, sentence: str, before: Array | None) -> Step:
            if free > 1:  # a term common to all classes changes no probability
                V = V - V.mean(axis=0)
            w = V[:, :-1] / spread
            rule = Posterior(data, np.column_stack([w, V[:, -1] - w @ centre]).squeeze(), before=before)
            rule.loss = loss
            return Step(rule, f"{sentence}: the loss is {number(loss, 6)}.", (loss,))

        V = np.zeros((free, len(A)))
        loss, P = assess(V)
        yield (last := step(V, loss, "Start with every class equally probable", None))
        while True:
            gradient = (P - targets[-free:]) @ A.T + penalty * V
            hessian = np.block([[A * (P[j] * ((j == k) - P[k])) @ A.T for k in range(free)] for j in range(free)])
            hessian += np.diag(np.tile(penalty, free))
            sizes = np.sqrt(np.maximum(np.diag(hessian), 1e-100))
            newton = np.linalg.lstsq(hessian / np.outer(sizes, sizes), gradient.ravel() / sizes, rcond=1e-14)[0] / sizes
            if newton @ gradient.ravel() <= 1e-11 * max(loss, 1e-3):
                if np.abs((P - targets[-free:]) @ A[:-1].T).max() + np.abs(V[:, :-1]).max() < 1e-9:
                    last.model.message = f"{NO_LINE_HELPS} Try another mapping."
                return
            for length in 0.5 ** np.arange(30):  # shorten the step until it helps
                trial = V - length * newton.reshape(V.shape)
                if (assessed := assess(trial))[0] < loss:
                    break
            else:
                return
            V, (loss, P) = trial, assessed
            yield (last := step(V, loss, "A Newton step", last.model.v))  # type: ignore[attr-defined]
