"""Grown trees, as arrays with an entry for each node; and the function that their leaves vote for."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.functions import Function, single_if_two
from ..core.numbers import Array
from ..core.progress import chunks
from .cart import Level
from .splits import Impurity

#: A leaf's shares are whole multiples of one over this, so that their sums are exact, and a tie is a tie.
VOTE = 2.0**24
#: The corners of more splits than this are not traced one by one.
MAX_JUMPS = 300


@dataclass(frozen=True, eq=False)
class Trees:
    roots: Array
    counts: Array  #: classes × nodes
    feature: Array
    threshold: Array
    below: Array  #: the child at or below the threshold, after which comes the other; −1 for a leaf

    @classmethod
    def of(cls, groves: Iterable[Iterable[Level]]) -> Trees:
        """From one or more runs of `grow`."""
        levels, roots, children, size = [], [], [], 0
        for grove in groves:
            for depth, level in enumerate(grove):
                is_split = level.feature >= 0
                if not depth:
                    roots.append(size + np.arange(len(is_split)))
                size += len(is_split)
                children.append(np.where(is_split, size + 2 * np.cumsum(is_split) - 2, -1))
                levels.append(level)
        counts, feature, threshold = (np.concatenate(parts, axis=-1) for parts in zip(*levels, strict=True))
        return cls(np.concatenate(roots), counts, feature, threshold, np.concatenate(children))

    def with_splits(self, is_kept: Array) -> Trees:
        return replace(self, below=np.where(is_kept, self.below, -1))

    def levels(self) -> list[Array]:
        """The nodes that can be reached, depth by depth."""
        levels, nodes = [], self.roots
        while len(nodes):
            levels.append(nodes)
            children = self.below[nodes][self.below[nodes] >= 0]
            nodes = np.column_stack([children, children + 1]).ravel()
        return levels

    def leaves(self, X: Array, is_wanted: Array | None = None) -> Array:
        """Trees × points; 0 where a leaf is not wanted."""
        result, flat = np.zeros(len(self.roots) * len(X), dtype=int), X.ravel()
        pending, node = np.arange(len(result)), np.repeat(self.roots, len(X))
        row = np.tile(np.arange(len(X)) * X.shape[1], len(self.roots))
        if is_wanted is not None:
            pending = np.flatnonzero(is_wanted)
            node, row = node.take(pending), row.take(pending)
        following, feature, threshold = self._for_descent
        while len(pending):
            for _ in range(3):  # a leaf leads to itself, so arrivals need not be taken out at every depth
                node = following.take(node) + (flat.take(row + feature.take(node)) > threshold.take(node))
            result[pending] = node
            going = np.flatnonzero(self.below.take(node) >= 0)
            pending, node, row = pending.take(going), node.take(going), row.take(going)
        return result.reshape(len(self.roots), len(X))

    def some(self, which: slice) -> Trees:
        """Of the trees."""
        trees = replace(self, roots=self.roots[which])
        vars(trees)["_for_descent"] = self._for_descent
        return trees

    @cached_property
    def _for_descent(self) -> tuple[Array, Array, Array]:
        is_leaf = self.below < 0
        following = np.where(is_leaf, np.arange(len(is_leaf)), self.below)
        return following, np.maximum(self.feature, 0), np.where(is_leaf, np.inf, self.threshold)

    def boxes(self, features: int) -> tuple[Array, Array, Array]:
        """The nodes that can be reached, and the two corners of each one's region."""
        levels = self.levels()
        lows, highs = [np.full((len(self.roots), features), -np.inf)], [np.full((len(self.roots), features), np.inf)]
        for nodes in levels[:-1]:
            is_split = self.below[nodes] >= 0
            low, high = (np.repeat(corners[-1][is_split], 2, axis=0) for corners in (lows, highs))
            firsts, feature = np.arange(0, len(low), 2), self.feature[nodes[is_split]]
            high[firsts, feature] = low[firsts + 1, feature] = self.threshold[nodes[is_split]]
            lows.append(low)
            highs.append(high)
        return np.concatenate(levels), np.vstack(lows), np.vstack(highs)

    def pruned(self, impurity: Impurity, alpha: float) -> Trees:
        """The subtree with the least mean impurity plus α for each leaf. Of equals, the smallest."""
        sizes = self.counts.sum(axis=0)
        cost, is_kept = impurity(self.counts, sizes) / sizes[0] + alpha, self.below >= 0
        for nodes in reversed(self.levels()):
            splits = nodes[self.below[nodes] >= 0]
            if_split = cost[self.below[splits]] + cost[self.below[splits] + 1]
            is_kept[splits] = if_split < cost[splits]
            cost[splits] = np.minimum(cost[splits], if_split)
        return self.with_splits(is_kept)


@dataclass(frozen=True, eq=False)
class Votes(Function):
    """The mean of each class's share in a point's leaves; with two classes, the second's less the first's."""

    trees: Trees
    has_exact_grid = True

    @cached_property
    def of_node(self) -> Array:
        return single_if_two(np.rint(VOTE * self.trees.counts / self.trees.counts.sum(axis=0)))

    def __call__(self, X: Array) -> Array:
        totals = np.empty((len(self.of_node), len(X)))
        for rows in chunks(len(X), 4 * len(self.trees.roots)):
            leaves = self.trees.leaves(X[rows])
            totals[:, rows] = [votes.take(leaves).sum(axis=0) for votes in self.of_node]
        return totals.T / (VOTE * len(self.trees.roots))

    @cached_property
    def _rectangles(self) -> tuple[Array, Array, Array]:
        nodes, low, high = self.trees.boxes(2)
        is_leaf = self.trees.below[nodes] < 0
        return nodes[is_leaf], low[is_leaf], high[is_leaf]

    def on_grid(self, xs: Array, ys: Array) -> Array:
        """A leaf is a rectangle. Its vote is added at two corners and taken off at two, and running sums fill it in."""
        leaves, low, high = self._rectangles
        left, right = np.searchsorted(xs, [low[:, 0], high[:, 0]], side="right")
        bottom, top = np.searchsorted(ys, [low[:, 1], high[:, 1]], side="right") * (len(xs) + 1)
        corners = np.concatenate([bottom + left, top + right, bottom + right, top + left])
        changes = np.empty((len(self.of_node), len(ys) + 1, len(xs) + 1))
        for plane, votes in zip(changes, self.of_node, strict=True):
            plane.ravel()[:] = np.bincount(corners, np.outer([1, 1, -1, -1], votes[leaves]).ravel(), plane.size)
        totals = changes.cumsum(axis=1).cumsum(axis=2)[:, :-1, :-1]
        return totals / (VOTE * len(self.trees.roots))

    def jumps(self, axis: int) -> list[float]:
        if len(self.trees.roots) > 3:
            return []
        nodes = np.concatenate(self.trees.levels())
        splits = nodes[self.trees.below[nodes] >= 0][:MAX_JUMPS]
        return self.trees.threshold[splits[self.trees.feature[splits] == axis]].tolist()
