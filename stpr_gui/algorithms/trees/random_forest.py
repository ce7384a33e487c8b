"""The random forest (Breiman, 2001): a vote of deep trees that err in different ways.

Each tree grows on a bootstrap sample: n points drawn with replacement. Each split chooses among a few random
features; with all of them, this is bagging. About 37 % of the points are out of a tree's bag, and can test it.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ..core.data import Data
from ..core.functions import chosen_class
from ..core.learner import Learner, Step
from ..core.marks import Boundary, Diagram, Level, Mark, Role, Shading, Sizes
from ..core.numbers import Array, percent
from ..core.parameters import Integer, Seed
from ..core.progress import checkpoint
from .cart import grow
from .decision_tree import IMPURITIES, MAX_DEPTH, criterion_choice, leaf_size
from .splits import SplitSearch
from .tree_model import TreeModel
from .trees import Trees, Votes

#: Trees grow together while they have at most so many points in all, which stay in the processor's cache.
GROVE = 40_000
#: The trees times the points. So many take about six seconds.
MAX_SIZE = 10_000_000


def random_forest(search: SplitSearch, trees: int, depth: int, seed: int) -> tuple[Trees, Array]:
    """The forest, and how often each tree drew each point."""
    n, rng = len(search.X), np.random.default_rng(seed)
    draws = np.array([np.bincount(rng.integers(n, size=n), minlength=n) for _ in range(trees)], dtype=np.uint8)
    groves = np.array_split(draws, min(math.ceil(draws.size / GROVE), trees))
    return Trees.of(grow(search, bags, depth) for bags in groves), draws


def out_of_bag_errors(forest: Trees, draws: Array, X: Array, y: Array) -> list[float]:
    """After each tree: the error of the points that some tree has not seen, each by the vote of just those trees."""
    of_node, errors = Votes(forest).of_node, []
    votes, is_judged = np.zeros((len(of_node), 1, len(X))), np.zeros((1, len(X)), dtype=bool)
    size = GROVE // len(X) + 1
    for start in range(0, len(draws), size):
        checkpoint()
        is_out = draws[start : start + size] == 0
        leaves = forest.some(slice(start, start + size)).leaves(X, is_out)
        votes = votes[:, -1:] + (of_node[:, leaves] * is_out).cumsum(axis=1)
        is_judged = is_judged[-1] | np.logical_or.accumulate(is_out)
        wrong = (chosen_class(votes) != y) & is_judged
        errors += (wrong.sum(axis=1) / is_judged.sum(axis=1).clip(1)).tolist()
    return errors


class RandomForest(Learner):
    """A vote of trees, each grown on a bootstrap sample with random features at each split (Breiman, 2001)."""

    id, title, family = "random-forest", "Random forest", "Networks and trees"
    short_title = "Forest"
    gives_probabilities = True
    ignores_units = has_diagram = True
    summary = "Grows many trees, each on a random sample of the points and with random features, and lets them vote."
    formula = r"P(k \mid x) = \frac{1}{B} \sum_{b=1}^{B} P_b(k \mid x)"
    algorithm = staticmethod(random_forest)

    trees = Integer("Trees", 100, "How many vote.", limits=(1, 2_000), slider=(1, 300), log=True)
    depth = Integer("Depth", 30, "The most questions about one point.", limits=(1, MAX_DEPTH), slider=(1, 30))
    features = Integer(
        "Features",
        None,
        "How many each split chooses among. With all of them, this is bagging. Automatic: their number's square root.",
        limits=(1, 5_000),
        slider=(1, 16),
        auto=lambda forest, data: math.isqrt(data.X.shape[1]),
    )
    min_points = leaf_size(advanced=True)
    criterion = criterion_choice(advanced=True)
    seed = Seed("Samples", "Another number gives other samples and features.")

    curves = ("out-of-bag error",)

    def run(self, data: Data) -> Iterator[Step]:
        data.require_points(MAX_SIZE // self.trees, f"A forest of {self.trees:,} trees")
        search = SplitSearch(data.X, data.y, IMPURITIES[self.criterion], self.min_points, self.features, self.seed)
        forest, draws = random_forest(search, self.trees, self.depth, self.seed)
        left_out = np.count_nonzero(draws == 0, axis=1)
        for size, error in enumerate(out_of_bag_errors(forest, draws, data.X, data.y), 1):
            sentence = (
                f"Tree {size} leaves {left_out[size - 1]:,} points out; the out-of-bag error is {percent(error)}."
            )
            yield Step(Forest(data, forest, size, draws[size - 1], error), sentence, (error,))


class Forest(TreeModel):
    """The first `size` trees. `draws` tells how often the last of them drew each point."""

    def __init__(self, data: Data, whole: Trees, size: int, draws: Array, out_of_bag: float) -> None:
        super().__init__(data)
        self.whole, self.size, self.draws, self.out_of_bag = whole, size, draws, out_of_bag

    @cached_property
    def trees(self) -> Trees:  # type: ignore[override]
        return self.whole.some(slice(self.size))

    @property
    def values(self) -> dict[str, Any]:
        return {"trees": self.size, "out_of_bag_error": self.out_of_bag}

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Trees", f"{self.size:,}"
        yield "Out-of-bag error", percent(self.out_of_bag)

    def diagram(self) -> Diagram:
        return replace(super().diagram(), title=f"Tree {self.size}; yes goes left")

    def marks(self) -> Iterator[Mark]:
        if len(self.classes) == 2:
            yield Shading(self.function, 1, between_classes=True, name="votes")
        for k in range(len(self.classes)) if len(self.classes) > 2 else ():
            yield Level(self.function, (0.9,), k, role=Role.FAINT, of_class=k, name="90 % of the votes")
        if self.status == "running":
            yield Sizes(self.draws + 0.2 * (self.draws == 0), name="size: times drawn")
            yield Boundary(Votes(self.last_tree), role=Role.BEFORE, name="newest tree")

    def marks_at(self, point: Array) -> Iterator[Mark]:
        return super().marks_at(point) if self.status == "running" else iter(())
