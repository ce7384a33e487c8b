"""AdaBoost (Freund and Schapire, 1997) on stumps; for more than two classes, SAMME (Zhu et al., 2009).

Each round takes the stump, a threshold on one coordinate, with the least weighted error ε. It gets the vote
α = log((1 − ε)/ε) + log(K − 1), and the weights of the points that it gets wrong are multiplied by exp α.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.data import CannotFit, Data
from ..core.functions import Function, Linear
from ..core.learner import Learner, Step
from ..core.marks import Level, Mark, Role, Sizes
from ..core.model import Model
from ..core.numbers import Array, count, number, percent, subscript
from ..core.parameters import Integer


class Stump(NamedTuple):
    axis: int
    threshold: float
    below: int  #: the class that it votes for at or below the threshold
    above: int
    vote: float = 0.0

    def classify(self, X: Array) -> Array:
        return np.where(X[:, self.axis] > self.threshold, self.above, self.below)


class Committee(Function):
    """Each class's votes. They are a sum of staircases, one along each coordinate."""

    def __init__(self, stumps: Sequence[Stump], classes: int) -> None:
        self.stumps, self.classes = stumps, classes

    def _staircase(self, axis: int, values: Array) -> Array:
        own = sorted((stump for stump in self.stumps if stump.axis == axis), key=lambda stump: stump.threshold)
        rises = np.zeros((self.classes, len(own) + 1))
        for i, stump in enumerate(own, 1):
            rises[stump.below, 0] += stump.vote
            rises[stump.below, i] -= stump.vote
            rises[stump.above, i] += stump.vote
        heights = np.cumsum(rises[1:] - rises[:1] if self.classes == 2 else rises, axis=1)
        return heights[:, np.searchsorted([stump.threshold for stump in own], values)]

    def __call__(self, X: Array) -> Array:
        return np.sum([self._staircase(axis, column) for axis, column in enumerate(X.T)], axis=0).T

    def on_grid(self, xs: Array, ys: Array) -> Array:
        return self._staircase(0, xs)[:, None, :] + self._staircase(1, ys)[:, :, None]

    def jumps(self, axis: int) -> list[float]:
        return [stump.threshold for stump in self.stumps if stump.axis == axis]


class Boosted(Model):
    ends_as_planned = True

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

    def marks(self) -> Iterator[Mark]:
        yield Sizes(self.weights() * len(self.X), name="size: weight")
        for stump in self.stumps[-1:]:
            yield Level(
                Linear.single(np.eye(1, self.X.shape[1], stump.axis)[0], -stump.threshold),
                role=Role.FOCUS,
                name="newest stump",
            )


class AdaBoost(Learner):
    id, title, family = "adaboost", "AdaBoost", "Sums of simple functions"
    summary = (
        "Adds one threshold on one coordinate at a time, "
        "each time giving more weight to the points that are still wrong."
    )
    ignores_units = True

    rounds = Integer("Rounds", 40, "The number of stumps.", limits=(1, 2000), slider=(1, 500), log=True)
    curves = ("the stump's weighted error",)

    def run(self, data: Data) -> Iterator[Step]:
        n, classes = len(data.X), len(data.classes)
        orders = np.argsort(data.X.T, axis=1, kind="stable")
        ranked = np.take_along_axis(data.X.T, orders, axis=1)
        between_equals = ranked[:, 1:] == ranked[:, :-1]
        if between_equals.all():
            raise CannotFit("All the points coincide, so no threshold can part them.")
        is_class = data.y[orders] == np.arange(classes)[:, None, None]  # class × axis × rank

        def best_stump(weights: Array) -> Stump:
            totals = np.cumsum(is_class * weights[orders], axis=2)
            below, above = totals[:, :, :-1], totals[:, :, -1:] - totals[:, :, :-1]
            right = np.where(between_equals, -1, below.max(axis=0) + above.max(axis=0))
            axis, i = divmod(int((right >= right.max() - 1e-12).argmax()), n - 1)
            threshold = min((ranked[axis, i] + ranked[axis, i + 1]) / 2, np.nextafter(ranked[axis, i + 1], -np.inf))
            return Stump(axis, float(threshold), int(below[:, axis, i].argmax()), int(above[:, axis, i].argmax()))

        stumps: tuple[Stump, ...] = ()
        weights, chance = np.full(n, 1 / n), 1 - 1 / classes
        yield Step(Boosted(data, stumps), "Start with equal weights, and no stump.", (chance,))
        for _ in range(self.rounds):
            stump = best_stump(weights)
            wrong = stump.classify(data.X) != data.y
            error = float(weights @ wrong)
            if error >= chance - 1e-12:
                if not stumps:
                    raise CannotFit("No single threshold does better than chance on these points; move one of them.")
                return
            vote = float(np.log((1 - error) / max(error, 1e-10) * (classes - 1)))
            model = Boosted(data, stumps := (*stumps, stump._replace(vote=vote)))
            if error and len(stumps) == self.rounds:
                model.status, model.message = "limit", f"Stopped after the {count(self.rounds, 'round')} asked for."
            sentence = (
                f"The stump at x{subscript(stump.axis + 1)} = {number(stump.threshold)} has weighted error "
                f"{percent(error)}"
            )
            yield Step(model, f"{sentence}, and gets the vote α = {number(vote)}.", (error,))
            if not error:
                return
            weights = np.where(wrong, weights * np.exp(vote), weights)
            weights /= weights.sum()
