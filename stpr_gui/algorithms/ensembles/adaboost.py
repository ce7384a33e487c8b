"""AdaBoost (Freund and Schapire, 1997) on stumps; for more than two classes, SAMME (Zhu et al., 2009).

Each round takes the stump, a threshold on one coordinate, with the least weighted error ε. It gets the vote
α = log((1 − ε)/ε) + log(K − 1), and the weights of the points that it gets wrong are multiplied by exp α.
For K = 2, many books halve α and also shrink the weights of the other points; the classifier is the same.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..core.data import CannotFit, Data
from ..core.functions import Linear
from ..core.learner import Learner, Step
from ..core.marks import Level, Mark, Role, Sizes
from ..core.model import Model
from ..core.numbers import Array, count, feature_name, number, percent
from ..core.parameters import Integer
from .stumps import ROUNDING, Committee, Stump, StumpSearch


def adaboost(X: Array, y: Array, K: int, rounds: int) -> Iterator[tuple[Stump, float]]:
    """Each round's stump, with its vote α, and its weighted error ε."""
    stumps = StumpSearch(X, y, K)
    weights = np.full(len(X), 1 / len(X))
    for _ in range(rounds):
        stump = stumps.best(weights)  # ← the new stump
        wrong = stump.classify(X) != y
        error = float(weights @ wrong)
        if error >= 1 - 1 / K - ROUNDING:  # no better than chance
            return
        alpha = math.log((1 - error) / max(error, 1e-10)) + math.log(K - 1)
        yield stump._replace(vote=alpha), error
        if error == 0:
            return
        weights = np.where(wrong, weights * math.exp(alpha), weights)
        weights /= weights.sum()


class AdaBoost(Learner):
    """A vote of stumps, each with α = log((1 − ε)/ε) + log(K − 1) (Freund and Schapire, 1997; Zhu et al., 2009)."""

    id, title, family = "adaboost", "AdaBoost", "Sums of simple functions"
    summary = (
        "Adds one threshold on one coordinate at a time, "
        "each time giving more weight to the points that are still wrong."
    )
    formula = r"\alpha = \log \frac{1 - \varepsilon}{\varepsilon} + \log(K - 1),\quad f(x) = \sum_t \alpha_t h_t(x)"
    algorithm = staticmethod(adaboost)
    ignores_units = True

    rounds = Integer("Rounds", 40, "The number of stumps.", limits=(1, 2000), slider=(1, 500), log=True)
    curves = ("the stump's weighted error",)

    def run(self, data: Data) -> Iterator[Step]:
        classes = len(data.classes)
        stumps: tuple[Stump, ...] = ()
        yield Step(Boosted(data, stumps), "Start with equal weights, and no stump.", (1 - 1 / classes,))
        for stump, error in adaboost(data.X, data.y, classes, self.rounds):
            stumps = (*stumps, stump)
            model = Boosted(data, stumps)
            if error and len(stumps) == self.rounds:
                model.status = "limit"
                model.message = f"Stopped after the {count(self.rounds, 'round')} asked for."
            place = f"{feature_name(stump.axis, data.features)} = {number(stump.threshold)}"
            result = f"has weighted error {percent(error)}, and gets the vote α = {number(stump.vote)}"
            yield Step(model, f"The stump at {place} {result}.", (error,))
        if not stumps:
            raise CannotFit("No single threshold does better than chance on these points; move one of them.")


class Boosted(Model):
    ends_as_planned = True
    surrogate = "exponential"

    def __init__(self, data: Data, stumps: Sequence[Stump]) -> None:
        super().__init__(data)
        self.stumps, self.function = stumps, Committee(stumps, len(data.classes))

    def weights(self) -> Array:
        """The points' weights for the next round: exp of the votes against their class, normalised."""
        votes = self.function(self.X)
        own = votes[:, 0] * (self.y - 0.5) if votes.shape[1] == 1 else votes[np.arange(len(votes)), self.y]
        weights = np.exp(np.maximum(own.min() - own, -200))
        return weights / weights.sum()

    @property
    def values(self) -> dict[str, Any]:
        fields = {name: np.array([stump[i] for stump in self.stumps]) for i, name in enumerate(Stump._fields)}
        return fields | {"point_weights": self.weights()}

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Stumps", str(len(self.stumps))
        yield "Heaviest point", f"{number(self.weights().max() * len(self.X))} × the mean"

    def substituted(self) -> str:
        if not self.stumps:
            return "f(x) = 0"
        vote, rivals = self.stumps[-1].vote, len(self.classes) - 1
        error = rivals / (rivals + math.exp(vote))
        return f"α = log({number(1 - error)} / {number(error)}) + log {rivals} = {number(vote)}"

    def history(self, X: Array) -> tuple[Array, Array]:
        votes, winners = np.zeros((len(self.classes), len(X))), np.empty((len(self.stumps), len(X)), dtype=np.int8)
        for own, stump in zip(winners, self.stumps, strict=True):
            is_above = X[:, stump.axis] > stump.threshold
            votes[stump.above] += stump.vote * is_above
            votes[stump.below] += stump.vote * ~is_above
            own[:] = votes[1] > votes[0] if len(votes) == 2 else votes.argmax(axis=0)
        return np.arange(1, len(winners) + 1), winners

    def marks(self) -> Iterator[Mark]:
        yield Sizes(self.weights() * len(self.X), name="size: weight")
        for stump in self.stumps[-1:]:
            yield Level(
                Linear.single(np.eye(1, self.X.shape[1], stump.axis)[0], -stump.threshold),
                role=Role.FOCUS,
                name="newest stump",
            )
