"""The histogram (Pearson, 1895): cut the space into equal cells, and count the points in each.

    P(k) p(x | k) = (the points of class k in the cell of x) / (n × the cell's volume)

With d features there are binsᵈ cells, so nearly all stay empty unless d is small: the curse of dimensionality.
An empty cell goes to the largest class, and a tied one to the first.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..core.data import Data
from ..core.functions import Function, single_if_two
from ..core.learner import Learner, Step
from ..core.marks import Cells, Mark
from ..core.numbers import Array, number
from ..core.parameters import Integer
from .density import LocalDensity

MAX_FEATURES = 32
#: An empty cell counts as this share of a point, so that its logarithm is finite.
EMPTY = 1e-30
#: A point this near an edge, in cells, lies on it.
EDGE = 1e-7


class Counts(Function):
    """Only the cells that hold points are kept."""

    def __init__(self, X: Array, y: Array, low: Array, high: Array, bins: int) -> None:
        self.low, self.high, self.bins, self.width = low, high, bins, (high - low) / bins
        self.cells, cell_of_point = np.unique(self.cell_of(X), return_inverse=True)
        self.counts = np.zeros((y.max() + 1, len(self.cells) + 1))  # the last column stands for any empty cell
        np.add.at(self.counts, (y, cell_of_point), 1)

    def log_joint(self, X: Array) -> Array:
        cells = self.cell_of(X)
        place = np.searchsorted(self.cells, cells).clip(max=len(self.cells) - 1)
        sizes = self.counts.sum(axis=1, keepdims=True)
        counts = self.counts + EMPTY * sizes / sizes.sum()
        log_joint = np.log(counts / sizes.sum()) - np.log(self.width).sum()
        return log_joint[:, np.where(self.cells[place] == cells, place, -1)]

    def cell_of(self, X: Array) -> Array:
        """A hash, as cells may outnumber integers. Each holds its lower edge, and the last its upper one too."""
        index = np.floor((X - self.low) / self.width + EDGE / 2).clip(-1e9, 1e9).astype(np.int64)
        index[np.abs(X - self.high) <= 2 * EDGE * self.width] = self.bins - 1
        return index @ np.random.default_rng(0).integers(2**62, size=X.shape[1])

    def __call__(self, X: Array) -> Array:
        scores = self.log_joint(X)
        scores -= 1e-12 * np.arange(len(scores))[:, None]  # breaks ties
        return single_if_two(scores).T

    def edges(self, axis: int) -> Array:
        return np.linspace(self.low[axis], self.high[axis], self.bins + 1)

    def jumps(self, axis: int) -> list[float]:
        outwards = np.append(np.full(self.bins, -EDGE), EDGE)
        return (self.edges(axis) + outwards * self.width[axis]).tolist()


def _usual_bins(histogram: object, data: Data) -> int:
    n, d = data.X.shape
    return round(2 * n ** (1 / (d + 2)))


class Histogram(Learner):
    """P(k) p(x | k) is class k's count in the cell of x, over n and the cell's volume (Silverman, 1986)."""

    id, title, family = "histogram", "Histogram", "Neighbours"
    gives_probabilities = True
    ignores_units = True
    summary = "Cuts the data's range into equal cells, and takes each class's count in a cell as its density there."
    formula = r"P(k)\ p(x \mid k) = \frac{n_k(\mathrm{cell})}{n V}"

    bins = Integer(
        "Bins",
        None,
        "The cells along each feature. Automatic: more as the points grow in number, after Rice's rule.",
        limits=(1, 200),
        slider=(1, 60),
        auto=_usual_bins,
    )

    @property
    def algorithm(self) -> Callable[..., Any]:
        return Counts.log_joint

    def check(self, data: Data) -> None:
        data.require_points()
        data.require_features(MAX_FEATURES, "Its cells multiply with every feature, so the histogram")

    def run(self, data: Data) -> Iterator[Step]:
        tame = data.without_outliers
        low, high = tame.X.min(axis=0), tame.X.max(axis=0)
        padding = np.where(high - low > 1e-12 * np.abs(low), 0, np.maximum(tame.scaling.spread, 1e-9 * np.abs(low)))
        counts = Counts(data.X, data.y, low - padding, high + padding, self.bins)
        yield Step(Binned(data, counts), "Each cell has counted its points.")


class Binned(LocalDensity):
    def __init__(self, data: Data, counts: Counts) -> None:
        super().__init__(data)
        self.function: Counts = counts

    def log_joint(self, X: Array) -> Array:
        return self.function.log_joint(X)

    @property
    def values(self) -> dict[str, Any]:
        counts = self.function
        return {"edges": np.array([counts.edges(j) for j in range(len(counts.low))]), "priors": self.priors}

    def facts(self) -> Iterator[tuple[str, str]]:
        cells = float(self.function.bins) ** self.X.shape[1]
        yield "Cells with points", f"{len(self.function.cells):,} of {number(cells)}"

    def marks(self) -> Iterator[Mark]:
        if self.X.shape[1] == 2 and not self.is_classifier:
            xs, ys = self.function.edges(0), self.function.edges(1)
            middles = (xs[1:] + xs[:-1]) / 2, (ys[1:] + ys[:-1]) / 2
            (log_density,) = self.function.on_grid(*middles)
            yield Cells(xs, ys, 0.6 * np.exp(log_density - log_density.max()))
