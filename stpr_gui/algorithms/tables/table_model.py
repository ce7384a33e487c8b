"""A table of counts laid out in the plane, and the conditionally independent model of it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.data import CountTable, Data
from ..core.functions import Function
from ..core.marks import Bars, Cells, Chart, Mark
from ..core.model import Model
from ..core.numbers import Array, number, percent


@dataclass(frozen=True, eq=False)
class Grid:
    """The table's cells as rectangles. As on paper, the first row is at the top."""

    table: CountTable
    xs: Array  #: the columns' edges, rising
    ys: Array  #: the rows' edges, falling

    @classmethod
    def of_table(cls, table: CountTable) -> Grid:
        rows, columns = table.counts.shape
        return cls(table, np.arange(columns + 1.0), np.arange(rows, -1.0, -1))

    @classmethod
    def of_points(cls, X: Array, bins: int) -> Grid:
        low, high = X.min(axis=0), X.max(axis=0)
        padding = np.where(high - low > 1e-12 * np.abs(high), 0, 0.5 + 1e-9 * np.abs(high))
        xs, ys = np.linspace(low - padding, high + padding, bins + 1).T
        counts = np.zeros((bins, bins))
        np.add.at(counts, cls(CountTable(counts), xs, ys[::-1]).cells_of(X), 1)
        return cls(CountTable(counts), xs, ys[::-1])

    def cells_of(self, X: Array) -> tuple[Array, Array]:
        """Each point's row and column; the nearest, for a point outside."""
        row_from_bottom = np.searchsorted(self.ys[-2:0:-1], X[:, 1], side="right")
        return len(self.ys) - 2 - row_from_bottom, np.searchsorted(self.xs[1:-1], X[:, 0], side="right")


@dataclass(frozen=True, eq=False)
class CellValues(Function):
    grid: Grid
    values: Array  #: outputs × rows × columns

    def __call__(self, X: Array) -> Array:
        return self.values[:, *self.grid.cells_of(X)].T


class TableModel(Model):
    """`decision_function` gives p(k | x, y) for a point's cell, and `predict` its most probable state."""

    is_classifier = False

    def __init__(
        self,
        data: Data,
        grid: Grid,
        A: Array,
        B: Array,
        log_likelihood: float,
        ceiling: float,
        ends: Array | None,
    ) -> None:
        super().__init__(data)
        self.grid, self.A, self.B = grid, A, B
        self.log_likelihood, self.ceiling, self.ends = log_likelihood, ceiling, ends

    def predict_proba(self, X: ArrayLike) -> Array:
        return self.decision_function(X)

    @cached_property
    def function(self) -> CellValues:  # type: ignore[override]
        joint = self.A.T[:, :, None] * self.B[:, None, :]
        return CellValues(self.grid, joint / joint.sum(axis=0))

    @property
    def values(self) -> dict[str, Any]:
        counts, priors = self.grid.table.counts, self.A.sum(axis=0)
        return {
            "log_likelihood": self.log_likelihood,
            "mean_log_likelihood": self.log_likelihood / counts.sum(),
            "gap": max(self.ceiling - self.log_likelihood, 0) / counts.sum(),
            "weights": priors,
            "row_conditionals": self.A.T / priors[:, None],
            "column_conditionals": self.B,
            "counts": counts,
            "fitted": self.A @ self.B,
            "posteriors": self.function.values,
        } | ({} if self.ends is None else {"restart_log_likelihoods": self.ends})

    def facts(self) -> Iterator[tuple[str, str]]:
        gap = self.values["gap"]
        yield "Log-likelihood", number(self.log_likelihood, 7)
        yield "Gap to an exact fit", "none: a global maximum" if gap < 1e-6 else f"{number(gap)} per count"
        if self.ends is not None:
            as_good = self.ends > self.ends.max() - 1e-4 * self.grid.table.counts.sum()
            yield "Starts that got as far", f"{as_good.sum()} of {len(self.ends)}"

    def marks(self) -> Iterator[Mark]:
        posteriors, counts = self.function.values, self.grid.table.counts
        seen = np.outer(counts.any(axis=1), counts.any(axis=0))
        yield Cells(self.grid.xs, self.grid.ys, seen.astype(float), posteriors, name="p(state | cell)")

    def charts(self) -> Iterator[Chart]:
        values, table = self.values, self.grid.table
        unit = Grid.of_table(table)
        observed = table.counts / table.counts.sum()
        largest = max(observed.max(), values["fitted"].max())
        for title, frequencies in ("Observed", observed), ("Fitted", values["fitted"]):
            yield Chart(title, (Cells(unit.xs, unit.ys, frequencies / largest),), table.columns, table.rows)
        for title, heights, names in (
            ("p(k)", values["weights"][:, None], ("states",)),
            ("p(column | k)", values["column_conditionals"], table.columns),
            ("p(row | k)", values["row_conditionals"], table.rows),
        ):
            yield Chart(title, tuple(Bars(row, of_component=k) for k, row in enumerate(heights)), names)

    def reading(self, point: Array) -> str:
        posterior = self.function(point[None])[0]
        return f"state {posterior.argmax() + 1} has posterior {percent(posterior.max())}"
