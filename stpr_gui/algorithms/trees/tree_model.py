"""What a tree and a forest share as models: their votes, and the diagram of one tree."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ..core.functions import Function
from ..core.marks import Box, Chart, Diagram, Edge, Mark, Node, Role
from ..core.model import ProbabilisticModel
from ..core.numbers import Array, count, feature_name, number
from .trees import Trees, Votes

#: A diagram shows so many splits; the rest are folded into its leaves.
MAX_SPLITS = 11


def _shares(votes: Array) -> Array:
    return np.concatenate([1 - votes, 1 + votes]) / 2 if len(votes) == 1 else votes


@dataclass(frozen=True, eq=False)
class LogShares(Function):
    votes: Votes

    def __call__(self, X: Array) -> Array:
        return np.log(_shares(self.votes(X).T) + 1e-30).T

    def on_grid(self, xs: Array, ys: Array) -> Array:
        return np.log(_shares(self.votes.on_grid(xs, ys)) + 1e-30)

    def jumps(self, axis: int) -> list[float]:
        return self.votes.jumps(axis)


class TreeModel(ProbabilisticModel):
    whole: Trees  #: all that the run will grow
    trees: Trees  #: what it has grown so far
    newest: int | None = None  #: the node that this step has split

    @cached_property
    def function(self) -> Votes:  # type: ignore[override]
        return Votes(self.trees)

    @property
    def log_posteriors(self) -> Function:
        return LogShares(self.function)

    def predict_proba(self, X: ArrayLike) -> Array:
        shares = _shares(self.function(self.checked(X)).T)
        return (shares / shares.sum(axis=0)).T

    @cached_property
    def last_tree(self) -> Trees:
        return self.trees.some(slice(-1, None))

    def question(self, node: int, sign: str = "≤") -> str:
        return f"{feature_name(self.whole.feature[node], self.features)} {sign} {number(self.whole.threshold[node])}"

    def path_to(self, point: Array) -> list[int]:
        """In the last tree."""
        trees, node = self.trees, int(self.trees.roots[-1])
        path = [node]
        while trees.below[node] >= 0:
            is_above = point[trees.feature[node]] > trees.threshold[node]
            node = int(trees.below[node] + is_above)
            path.append(node)
        return path

    def box_of(self, path: list[int], role: Role = Role.FOCUS, name: str = "") -> Box:
        trees = self.trees
        low, high = np.full(self.X.shape[1], -np.inf), np.full(self.X.shape[1], np.inf)
        for node, child in pairwise(path):
            corner = high if child == trees.below[node] else low
            corner[trees.feature[node]] = trees.threshold[node]
        return Box(low, high, role=role, name=name)

    @cached_property
    def _parents(self) -> dict[int, int]:
        splits = [node for node in np.concatenate(self.last_tree.levels()).tolist() if self.trees.below[node] >= 0]
        return {int(self.trees.below[node]) + side: node for node in splits for side in (0, 1)}

    def ancestry(self, node: int) -> list[int]:
        """From the root to the node."""
        return [*self.ancestry(self._parents[node]), node] if node in self._parents else [node]

    @cached_property
    def _drawn(self) -> list[int]:
        """The diagram's nodes, from left to right: the way to the newest split, and the splits of the most points."""
        trees, sizes = self.trees, self.trees.counts.sum(axis=0)
        largest = sorted(set(self._parents.values()), key=lambda node: (-sizes[node], node))
        way = [] if self.newest is None else self.ancestry(self.newest)[:MAX_SPLITS]
        opened = set(list(dict.fromkeys([*way, *largest]))[:MAX_SPLITS])

        def in_order(node: int) -> list[int]:
            below = int(trees.below[node])
            return [*in_order(below), node, *in_order(below + 1)] if node in opened else [node]

        return in_order(int(trees.roots[-1]))

    def chart(self) -> Chart | None:
        return None

    def diagram(self) -> Diagram:
        index = {node: i for i, node in enumerate(self._drawn)}
        splits = set(self._parents.values())
        folded = Counter(next(node for node in reversed(self.ancestry(split)) if node in index) for split in splits)
        nodes = [self._node(node, i, folded[node]) for node, i in index.items()]
        edges = [Edge(index[self._parents[node]], i) for node, i in index.items() if node in self._parents]
        return Diagram(nodes, edges, "Yes goes left", self.chart())

    def _node(self, node: int, place: int, folded: int) -> Node:
        """From left to right, leaves and questions take turns. A leaf stands for `folded` splits."""
        path, counts = self.ancestry(node), self.trees.counts[:, node]
        note = ", ".join(f"{n:,.0f} of class {label}" for n, label in zip(counts, self.classes, strict=True) if n)
        role = Role.FOCUS if node == self.newest and self.status == "running" else Role.MAIN
        across = (place + 1) / (len(self._drawn) + 1)
        drawn = Node(across, len(path) - 1, marks=(self.box_of(path),), note=note, role=role)
        if place % 2:
            return replace(drawn, text=self.question(node))
        leaf = replace(drawn, text=f"{counts.sum():,.0f}", counts=counts)
        return replace(leaf, text=f"{leaf.text}…", note=f"{note}; {count(folded, 'more split')}") if folded else leaf

    def nodes_at(self, point: Array) -> dict[int, str]:
        return {self._drawn.index(node): "" for node in self.path_to(point) if node in self._drawn}

    def marks_at(self, point: Array) -> Iterator[Mark]:
        yield self.box_of(self.path_to(point), Role.GUIDE)
