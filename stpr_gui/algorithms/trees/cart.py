"""Growing and pruning classification trees (Breiman, Friedman, Olshen and Stone, 1984).

Split each impure leaf at the threshold that lowers its impurity most:

    gain = n I(leaf) − n₁ I(below) − n₂ I(above),    I = 1 − Σₖ pₖ² (Gini),  or  −Σₖ pₖ log₂ pₖ (entropy)

All the leaves of one depth are split at once, in any number of trees, so that NumPy has long arrays to work on.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..core.numbers import Array
from .splits import SplitSearch


def gini(counts: Array, n: Array) -> Array:
    """n I, for counts as classes × nodes, which sum to n."""
    return n - np.einsum("km,km->m", counts, counts) / n


def entropy(counts: Array, n: Array) -> Array:
    return n * np.log2(n) - np.einsum("km,km->m", counts, np.log2(np.maximum(counts, 1)))


class Level(NamedTuple):
    """The nodes of one depth. The children of its i-th split are the nodes 2i and 2i + 1 of the next."""

    counts: Array  #: classes × nodes
    feature: Array  #: −1 for a leaf
    threshold: Array


def grow(search: SplitSearch, draws: Array, depth: int) -> Iterator[Level]:
    """From the roots down. `draws` tells how often each tree has each point."""
    members, counts = search.roots(draws)
    for level in range(depth + 1):
        is_open = (np.count_nonzero(counts, axis=0) > 1) & (level < depth)
        members = members.where(is_open[members.leaf])
        feature, threshold, below = search.best(members, counts)  # ← the best splits
        yield Level(counts, feature, threshold)
        if (feature < 0).all():
            return
        members = search.descend(members, feature, threshold)
        children = np.stack([below, counts - below], axis=2)
        counts = children[:, feature >= 0].reshape(len(counts), -1)
