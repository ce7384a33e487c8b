"""The best split of each of many leaves, found for all of them at once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..core.numbers import Array
from ..core.progress import checkpoint

#: Gains this close are equal.
ROUNDING = 1e-9
#: No point is drawn 2 to this power times.
DRAW_BITS = 8

#: The gain of a split that leaves too few points on one side. Any other's is at least zero.
FORBIDDEN = -1
#: One search takes up to so many entries, which stay in the processor's cache.
BATCH = 16_000

Impurity = Callable[[Array, Array], Array]


class Members(NamedTuple):
    """An entry for each point in each leaf that is still open."""

    leaf: Array
    point: Array
    ballot: Array  #: its class, above `DRAW_BITS` bits that tell how often it was drawn for that tree

    def where(self, is_kept: Array) -> "Members":
        kept = np.flatnonzero(is_kept)
        return Members(self.leaf.take(kept), self.point.take(kept), self.ballot.take(kept))

    def copied(self, times: int) -> "Members":
        """Leaf i becomes the leaves from i × `times` on."""
        if times == 1:
            return self
        leaf = self.leaf * times + np.arange(times)[:, None]
        return Members(leaf.ravel(), np.tile(self.point, times), np.tile(self.ballot, times))


class Candidates(NamedTuple):
    """Thresholds, sorted by leaf and by value."""

    leaf: Array
    ranks: Array  #: of the values on either side: 2 × thresholds
    below: Array  #: classes × thresholds
    gain: Array


class SplitSearch:
    """Ranks the points along each feature once. Running totals then judge every threshold."""

    def __init__(
        self, X: Array, y: Array, impurity: Impurity, min_points: int = 1, features: int = 0, seed: int = 0
    ) -> None:
        """Each split is the best of so many random `features`, or of all."""
        self.X, self.y, self.classes, self.impurity, self.min_points = X, y, int(y.max()) + 1, impurity, min_points
        self.features, self.rng = features or X.shape[1], np.random.default_rng([seed, 1])
        self.ranks, self.values = np.empty(X.T.shape, dtype=np.int32), np.zeros(X.T.shape)
        for column, ranks, values in zip(X.T, self.ranks, self.values, strict=True):
            distinct, ranks[:] = np.unique(column, return_inverse=True)
            values[: len(distinct)] = distinct

    def roots(self, draws: Array) -> tuple[Members, Array]:
        """With the counts, as classes × trees."""
        tree, point = np.nonzero(draws)
        times, label = draws[tree, point], self.y[point]
        counts = np.bincount(label * len(draws) + tree, times, self.classes * len(draws))
        return Members(tree, point, label << DRAW_BITS | times), counts.reshape(self.classes, -1)

    def descend(self, members: Members, feature: Array, threshold: Array) -> Members:
        """Into the children, which are numbered afresh."""
        is_split = (feature >= 0).take(members.leaf)
        leaf, point, ballot = members if is_split.all() else members.where(is_split)
        is_above = self.X.take(point * self.X.shape[1] + feature.take(leaf)) > threshold.take(leaf)
        return Members((2 * np.cumsum(feature >= 0) - 2).take(leaf) + is_above, point, ballot)

    def candidates(self, members: Members, counts: Array, feature: Array, every: bool = False) -> Candidates:
        """Along each leaf's own `feature`. Unless `every` one is asked for, only those that could be the best."""
        rank_bits = len(self.X).bit_length()
        places, labels, draws = self._in_order(members, feature, rank_bits)
        leaves = places >> rank_bits
        is_cut, ends_leaf = places[1:] != places[:-1], leaves[1:] != leaves[:-1]
        if self.min_points == 1 and not every:  # the best never parts two single points of one class (Fayyad, 1992)
            is_by_a_tie = np.append(~is_cut[1:], False) | np.append(False, ~is_cut[:-1])
            is_cut &= (labels[1:] != labels[:-1]) | is_by_a_tie | ends_leaf
        cuts = np.flatnonzero(is_cut)

        # Count each class between two cuts. Running totals of that start afresh in each leaf.
        runs = np.repeat(np.arange(len(cuts) + 1), np.diff(cuts, prepend=-1, append=len(places) - 1))
        totals = np.bincount(labels * (len(cuts) + 1) + runs, draws, self.classes * (len(cuts) + 1))
        totals = totals.reshape(self.classes, -1)
        ends = np.flatnonzero(ends_leaf.take(cuts))
        totals[:, ends + 1] -= counts[:, leaves.take(cuts[ends])]
        inner = np.flatnonzero(~ends_leaf.take(cuts))
        below = totals.cumsum(axis=1, out=totals).take(inner, axis=1)

        cuts = cuts.take(inner)
        leaf = leaves.take(cuts)
        ranks = places.take([cuts, cuts + 1]) & (1 << rank_bits) - 1
        return Candidates(leaf, ranks, below, self._gains(counts, leaf, below))

    def _in_order(self, members: Members, feature: Array, rank_bits: int) -> tuple[Array, Array, Array]:
        """By leaf and by rank: those two as one number, the classes, and the times drawn."""
        ballot_bits = DRAW_BITS + self.classes.bit_length()
        ranks = self.ranks.take((feature * len(self.X)).take(members.leaf) + members.point)
        entries = (members.leaf << rank_bits | ranks) << ballot_bits | members.ballot
        entries.sort()  # as one number each, which is several times as quick as sorting by a key
        ballots = entries & (1 << ballot_bits) - 1
        return entries >> ballot_bits, ballots >> DRAW_BITS, ballots & (1 << DRAW_BITS) - 1

    def _gains(self, counts: Array, leaf: Array, below: Array) -> Array:
        sizes, n_below = counts.sum(axis=0), below.sum(axis=0)
        above, n_above = counts.take(leaf, axis=1) - below, sizes.take(leaf) - n_below
        gain = self.impurity(counts, sizes).take(leaf) - self.impurity(below, n_below) - self.impurity(above, n_above)
        gain[np.minimum(n_below, n_above) < self.min_points] = FORBIDDEN
        return gain

    def between(self, feature: Array | int, ranks: Array) -> Array:
        """The thresholds midway between pairs of values."""
        low, high = self.values[feature, ranks]
        return np.minimum((low + high) / 2, np.nextafter(high, -np.inf))

    def best(self, members: Members, counts: Array) -> tuple[Array, Array, Array]:
        """Each node's feature, its threshold, and the counts below that. A leaf tries features until one serves."""
        nodes, d = counts.shape[1], self.X.shape[1]
        orders = np.tile(np.arange(d, dtype=np.int16), (nodes, 1))
        orders = orders if self.features >= d else self.rng.permuted(orders, axis=1, out=orders)
        gain, feature = np.full(nodes, FORBIDDEN / 2), np.full(nodes, -1)
        threshold, below = np.zeros(nodes), np.zeros_like(counts)
        tried = 0
        while tried < d and len(members.leaf):
            checkpoint()
            # Each leaf stands once for each of the next few features, so that one search tries them all.
            wanted = max(min(self.features, d) - tried, 1)
            copies = int(np.clip(BATCH // (len(members.leaf) + nodes), 1, wanted))
            own = orders[:, tried : tried + copies].ravel().astype(int)
            found = self.candidates(members.copied(copies), counts.repeat(copies, axis=1), own)
            first = _first_improvements(found.leaf // copies, found.gain, gain)
            leaf = found.leaf[first] // copies
            gain[leaf], feature[leaf], below[:, leaf] = found.gain[first], own[found.leaf[first]], found.below[:, first]
            threshold[leaf] = self.between(feature[leaf], found.ranks[:, first])
            tried += copies
            if self.features <= tried < d:
                members = members.where((feature < 0).take(members.leaf))
        return feature, threshold, below


def _first_improvements(leaf: Array, gain: Array, so_far: Array) -> Array:
    """The first of each leaf's best candidates, if that is truly better than its best `so_far`."""
    most = so_far + 2 * ROUNDING
    np.maximum.at(most, leaf, gain)
    tops = np.flatnonzero(gain >= most.take(leaf) - ROUNDING)
    return tops[np.diff(leaf[tops], prepend=-1) > 0]
