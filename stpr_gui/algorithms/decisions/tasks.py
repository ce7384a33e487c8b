"""Four tasks of decision between two known classes (Schlesinger and Hlaváč, Ten Lectures, lectures 1 and 2).

With L(x) = p(x | 2)/p(x | 1), every answer chooses class 2 where log L exceeds some θ. The tasks differ only in θ.
ω(k) is the probability of an error in class k: as θ rises, ω(1) falls and ω(2) rises.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..core.data import CannotFit, Data
from ..core.learner import Learner, Step
from ..core.numbers import Array, number, softmax
from ..core.parameters import Choice, Real
from ..gaussians.bayes import class_gaussians, gaussian_source
from ..gaussians.bayes_rule import class_priors
from ..gaussians.mixture import ClassDensities, Mixture
from .nodes import nodes_of
from .ratio_rule import RatioRule

MAX_FEATURES = 100


class Errors(NamedTuple):
    """ω(1) and ω(2), at rising thresholds."""

    thresholds: Array
    first: Array
    second: Array


def bayes(prior: float, loss: float) -> float:
    """Least risk, P(1) ω(1) + loss P(2) ω(2)."""
    return math.log(prior / (loss * (1 - prior)))


def neyman_pearson(errors: Errors, epsilon: float) -> float:
    """Least ω(1), subject to ω(2) ≤ ε."""
    return float(np.interp(epsilon, errors.second, errors.thresholds))


def minimax(errors: Errors) -> float:
    """Least max ω(k), which makes the two equal. It is the Bayes rule for the worst prior."""
    return float(np.interp(0, errors.second - errors.first, errors.thresholds))


def wald(errors: Errors, epsilon: float) -> tuple[float, float]:
    """Both ω(k) ≤ ε, with as little as possible left undecided between two thresholds."""
    low = neyman_pearson(errors, epsilon)
    high = float(np.interp(-epsilon, -errors.first, errors.thresholds))
    return (low, high) if low < high else (minimax(errors),) * 2


def errors_of(mixtures: list[Mixture]) -> Errors:
    """Points that stand for both classes together are sorted by log L, which also tells each class's share of them."""
    columns, weights = nodes_of(mixtures)
    log_ratios = ClassDensities(mixtures)(columns.T)[:, 0]
    order = np.argsort(log_ratios)
    log_ratios = log_ratios[order]
    masses = softmax(np.array([0 * log_ratios, log_ratios]))[0] * weights[order]
    masses /= masses.sum(axis=1, keepdims=True)
    above = masses[0, ::-1].cumsum()[::-1] - masses[0] / 2
    below = masses[1].cumsum() - masses[1] / 2
    return Errors(log_ratios, above, below)


_TASKS: dict[str, Callable[..., Any]] = {
    "bayes": bayes,
    "neyman-pearson": neyman_pearson,
    "minimax": minimax,
    "wald": wald,
}


def _is_bayes(decision: "Decision") -> bool:
    return decision.task == "bayes"


class Decision(Learner):
    """Threshold p(x | 2)/p(x | 1), for drawn or estimated Gaussians (Schlesinger and Hlaváč, 2002)."""

    id, title, family = "decision", "Decision tasks", "Densities"
    short_title = "Decision"
    two_classes_only = True
    ignores_units = True
    has_charts = True
    summary = (
        "Decides between two Gaussian classes by their likelihood ratio. The task sets the threshold: "
        "from priors and losses, or from the errors allowed."
    )
    formula = r"\log \frac{p(x \mid 2)}{p(x \mid 1)} > \theta \ \Rightarrow\ \mathrm{class}\ 2"

    task = Choice(
        "Task",
        {"bayes": "Bayes", "neyman-pearson": "Neyman–Pearson", "minimax": "Minimax", "wald": "Wald"},
        "Bayes: least risk. Neyman–Pearson: limit the second class's error. Minimax: least worst error. "
        "Wald: limit both errors, and leave the rest undecided.",
        phrases={"neyman-pearson": "Neyman–Pearson", "wald": "Wald"},
    )
    epsilon = Real(
        "Error ε",
        0.05,
        "The largest probability of an error that is allowed.",
        limits=(1e-4, 0.9999),
        slider=(0.001, 0.5),
        log=True,
        when=lambda decision: decision.task in ("neyman-pearson", "wald"),
    )
    prior = Real(
        "Prior",
        None,
        "The first class's probability. Automatic: its share of the points.",
        limits=(1e-9, 1 - 1e-9),
        slider=(0.01, 0.99),
        auto=lambda decision, data: float(f"{min(class_priors(data)[0], 0.9999):.4g}"),
        when=_is_bayes,
    )
    loss = Real(
        "Loss ratio",
        1.0,
        "What an error in the second class costs, if one in the first costs 1.",
        limits=(1e-9, 1e9),
        slider=(0.02, 50),
        log=True,
        when=_is_bayes,
    )
    source = gaussian_source()

    @property
    def algorithm(self) -> Callable[..., Any]:
        return _TASKS[self.task]

    @property
    def reads_gaussians(self) -> bool:
        return self.source == "auto"

    def run(self, data: Data) -> Iterator[Step]:
        data.require_features(MAX_FEATURES, "A decision task")
        groups, note = class_gaussians(data)
        mixtures = [Mixture.of(group) for group in groups]
        errors = errors_of(mixtures)
        if np.ptp(errors.thresholds) < 1e-9:
            raise CannotFit("The two classes have the same distribution, so nothing tells them apart; move one.")

        low, high = self._thresholds(errors)
        prior = self.prior if self.task == "bayes" else None
        model = RatioRule(data, mixtures, errors, low, high, prior, self.loss if prior else 1.0)
        model.message = note
        yield Step(model, f"The second class is chosen where log L is above {number(high)}.")

    def _thresholds(self, errors: Errors) -> tuple[float, float]:
        match self.task:
            case "wald":
                return wald(errors, self.epsilon)
            case "bayes":
                threshold = bayes(self.prior, self.loss)
            case "minimax":
                threshold = minimax(errors)
            case _:
                threshold = neyman_pearson(errors, self.epsilon)
        return threshold, threshold
