"""A decision tree, told split by split. The algorithm is in `cart.py`."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from ..core.data import Data
from ..core.learner import Learner, Step
from ..core.marks import Chart, Dots, Mark, Path, Role
from ..core.numbers import Array, count, feature_name, number
from ..core.parameters import Choice, Integer, Real
from .cart import entropy, gini, grow
from .splits import FORBIDDEN, SplitSearch
from .tree_model import TreeModel
from .trees import Trees

IMPURITIES = {"gini": gini, "entropy": entropy}
MAX_DEPTH = 60


def criterion_choice(**options: Any) -> Choice:
    titles = {"gini": "Gini", "entropy": "Entropy"}
    return Choice("Impurity", titles, "What a split is to lower.", phrases={"gini": "Gini"}, **options)


def leaf_size(**options: Any) -> Integer:
    return Integer(
        "Leaf size", 1, "The fewest points that a leaf may hold.", limits=(1, 100_000), slider=(1, 30), **options
    )


class DecisionTree(Learner):
    """Split each leaf where that lowers its impurity most, and then prune (Breiman et al., 1984)."""

    id, title, family = "decision-tree", "Decision tree", "Networks and trees"
    short_title = "Tree"
    gives_probabilities = True
    ignores_units = has_charts = has_diagram = True
    summary = "Asks about one feature at a time, each time at the threshold that leaves the purest groups."
    formula = r"\max\ \mathrm{gain} = I - \frac{n_1}{n} I_1 - \frac{n_2}{n} I_2"
    algorithm = staticmethod(grow)
    default_max_steps = 1_000_000

    depth = Integer(
        "Depth",
        None,
        "The most questions about one point. Automatic: three more than the features, up to 20.",
        limits=(1, MAX_DEPTH),
        slider=(1, 20),
        auto=lambda tree, data: min(data.X.shape[1] + 3, 20),
    )
    pruning = Real(
        "Pruning α",
        0.0,
        "At the end, each leaf must pay for itself by lowering the tree's mean impurity this much.",
        limits=(0, 10),
        slider=(1e-4, 0.3),
        log=True,
    )
    min_points = leaf_size()
    criterion = criterion_choice()

    curves = ("misclassified points",)

    def run(self, data: Data) -> Iterator[Step]:
        n, impurity = len(data.X), IMPURITIES[self.criterion]
        search = SplitSearch(data.X, data.y, impurity, self.min_points)
        tree = Trees.of([grow(search, np.ones((1, n), dtype=int), self.depth)])
        sizes = tree.counts.sum(axis=0)
        impurities, wrong = impurity(tree.counts, sizes), sizes - tree.counts.max(axis=0)

        mistakes = wrong[0]
        yield Step(Tree(data, search, tree, 0), "Start with one leaf, which holds every point.", (mistakes,))
        for node in np.flatnonzero(tree.below >= 0).tolist():
            children = slice(tree.below[node], tree.below[node] + 2)
            gain = max(impurities[node] - impurities[children].sum(), 0) / sizes[node]
            mistakes += wrong[children].sum() - wrong[node]
            model = Tree(data, search, tree, node + 1, node)
            parts = " and ".join(f"{size:,.0f}" for size in sizes[children])
            sentence = f"{model.question(node)} parts a leaf into {parts} points, and gains {number(gain)}."
            yield Step(model, sentence, (mistakes,))

        if self.pruning:
            model = Tree(data, search, tree.pruned(impurity, self.pruning), len(sizes))
            removed = np.count_nonzero(tree.below >= 0) - len(model.leaves) + 1
            yield Step(model, f"Pruning takes back {count(int(removed), 'split')}.", (wrong[model.leaves].sum(),))


class Tree(TreeModel):
    """Of the whole tree's splits, it has those of the nodes before `grown`."""

    def __init__(self, data: Data, search: SplitSearch, whole: Trees, grown: int, newest: int | None = None) -> None:
        super().__init__(data)
        self.search, self.whole, self.grown, self.newest = search, whole, grown, newest

    @cached_property
    def trees(self) -> Trees:  # type: ignore[override]
        return self.whole.with_splits(np.arange(len(self.whole.below)) < self.grown)

    @cached_property
    def leaves(self) -> Array:
        nodes = np.concatenate(self.trees.levels())
        return nodes[self.trees.below[nodes] < 0]

    @property
    def values(self) -> dict[str, Any]:
        """By node, depth after depth. `below` is the child at or below the threshold; the other follows it."""
        trees, nodes = self.trees, np.concatenate(self.trees.levels())
        is_split = trees.below[nodes] >= 0
        return {
            "feature": np.where(is_split, trees.feature[nodes], -1),
            "threshold": np.where(is_split, trees.threshold[nodes], 0),
            "below": np.where(is_split, np.searchsorted(nodes, trees.below[nodes]), -1),
            "counts": trees.counts[:, nodes].T.astype(int),
            "n_leaves": len(self.leaves),
        }

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Leaves", f"{len(self.leaves):,}, to depth {len(self.trees.levels()) - 1}"

    def substituted(self) -> str:
        if self.newest is None:
            return super().substituted()
        below = self.whole.below[self.newest]
        counts = self.whole.counts[:, [self.newest, below, below + 1]]
        totals = counts.sum(axis=0)
        n, *sizes = totals
        whole, *parts = self.search.impurity(counts, totals) / totals
        terms = "".join(f" − {size:.0f}/{n:.0f} · {number(part)}" for size, part in zip(sizes, parts, strict=True))
        return f"{number(whole)}{terms} = {number(max(whole - np.dot(sizes, parts) / n, 0))}"

    def marks(self) -> Iterator[Mark]:
        if self.newest is not None and self.status == "running":
            way = self.ancestry(self.newest)
            yield self.box_of(way, Role.FOCUS, "the leaf that was split")
            yield self.box_of([*way, self.whole.below[self.newest]], Role.GUIDE, "its part below the threshold")

    def _gains(self, node: int, feature: int) -> Array:
        """Every threshold in that node along one feature, each with its gain."""
        box = self.box_of(self.ancestry(node))
        is_inside = np.array(((box.low < self.X) & (box.high >= self.X)).all(axis=1), dtype=int)
        found = self.search.candidates(*self.search.roots(is_inside[None]), np.array([feature]), every=True)
        curve = np.column_stack([self.search.between(feature, found.ranks), found.gain.clip(0) / is_inside.sum()])
        return curve[found.gain != FORBIDDEN]

    def charts(self) -> Iterator[Chart]:
        """For the newest split, or at the end the first: along its feature, and along the next best of a few."""
        node = self.newest if self.newest is not None and self.status == "running" else 0
        chosen = int(self.whole.feature[node])
        if chosen < 0:
            return
        curves = {j: self._gains(node, j) for j in dict.fromkeys([chosen, *range(min(self.X.shape[1], 16))])}
        best = curves[chosen][:, 1].max()
        ranked = sorted((j for j in curves if len(curves[j])), key=lambda j: (j != chosen, -curves[j][:, 1].max()))
        for j in ranked[:2]:
            curve = curves[j][:: len(curves[j]) // 2_000 + 1]
            first, last = curve[0, 0], curve[-1, 0]
            level = np.array([[first, 0], [np.nan, np.nan], [first, best], [last, best]])  # the axis starts at zero
            marks = [Path(curve) if len(curve) > 30 else Dots(curve, role=Role.GUIDE), Path(level, role=Role.GUIDE)]
            if j == chosen:
                marks.append(Dots(np.array([[self.whole.threshold[node], best]]), role=Role.FOCUS))
            yield Chart(
                f"{'Gain' if node else 'First gain'} by threshold on {feature_name(j, self.features)}", tuple(marks)
            )

    def chart(self) -> Chart | None:
        return next(self.charts(), None) if self.status == "running" else None

    def reading(self, point: Array) -> str:
        path = self.path_to(point)
        answers = [self.question(a, "≤" if b == self.trees.below[a] else ">") for a, b in pairwise(path)]
        return f"{', '.join(answers if len(answers) <= 3 else ['…', *answers[-2:]])} → {super().reading(point)}"
