"""EM for the conditionally independent model (Schlesinger, 1997): a hidden state k explains two discrete features.

    P(x, y) = Σₖ p(k) p(x|k) p(y|k);   maximise  ℓ = Σ q(x, y) log P(x, y)  for the observed frequencies q.

Each step shares every cell's frequency among the states by p(k|x, y), and re-estimates the three factors
from those shares. ℓ never falls. It can end at a local maximum, even with two states: hence the restarts.
The gap Σ q log q − ℓ is zero only for an exact fit, and then proves that the maximum is global.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ..core.data import CannotFit, CountTable, Data
from ..core.learner import Learner, Step, step_limit
from ..core.numbers import Array, number
from ..core.parameters import Integer, Real, Seed
from ..core.progress import checkpoint
from .table_model import Grid, TableModel

MAX_CELLS = 10_000


def _mean_log(q: Array, P: Array) -> float:
    """Σ q log P, where an empty cell counts for nothing."""
    return float((q * np.log(P + (q == 0))).sum())


def em(q: Array, A: Array, B: Array, tolerance: float) -> Iterator[tuple[Array, Array, Array]]:
    """Yield A = p(k) p(row|k), B = p(column|k) and ℓ, for a stack of starts, until all have settled."""
    best_possible = _mean_log(q, q)
    margins = np.outer(q.sum(axis=1), q.sum(axis=0))
    saddle = _mean_log(q, margins)
    on_plateau_below = min(saddle + 1e-5, (saddle + best_possible) / 2 - 1e-12) if B.shape[1] > 1 else -np.inf
    before = np.full(len(A), -np.inf)
    while True:
        P = A @ B + 1e-300
        likelihood = np.log(P).reshape(len(P), -1) @ q.ravel()
        yield A, B, likelihood
        # Near the product of the margins the gain is tiny too, but that is a saddle and no maximum.
        if max((likelihood - before).tolist()) < tolerance and likelihood.max() > on_plateau_below:
            return
        ratio, before = q / P, likelihood
        A, B = A * (ratio @ B.transpose(0, 2, 1)) + 1e-150, B * (A.transpose(0, 2, 1) @ ratio) + 1e-150
        B /= B.sum(axis=2, keepdims=True)


class IndependentEM(Learner):
    id, title, family = "em-independent", "EM: conditional independence", "Unsupervised"
    short_title = "Table EM"
    summary = (
        "Explains a table of counts by hidden states, within each of which the two features are independent. "
        "Points are first counted on a grid. Each cell is coloured by its states' posterior."
    )
    reads_table = has_charts = ignores_units = True
    default_max_steps = 5_000

    states = Integer("States", 2, "The number of hidden states.", limits=(1, 12), slider=(1, 8))
    bins = Integer(
        "Bins",
        6,
        "The grid on which points are counted has this many rows and columns. A table keeps its own.",
        limits=(2, 40),
        slider=(2, 20),
        in_effect=lambda learner, data: data.table is None,
    )
    restarts = Integer(
        "Starts",
        8,
        "How many random starts are tried; the best run is shown.",
        limits=(1, 100),
        slider=(1, 30),
    )
    seed = Seed("Random start", "Another number gives other starts.")
    tolerance = Real(
        "Tolerance",
        1e-8,
        "EM stops when a step gains less log-likelihood per count.",
        limits=(1e-15, 1e-3),
        log=True,
        advanced=True,
    )
    max_steps = step_limit()
    curves = ("log-likelihood", "best possible")

    def check(self, data: Data) -> None:
        if data.table is None:
            data.require_points()
            if data.X.shape[1] != 2:
                raise CannotFit(
                    f"This model takes two features or a table of counts; the points have {data.X.shape[1]}."
                )
        elif not data.table.counts.any():
            raise CannotFit("The table is empty; give some cell a count.")
        elif data.table.counts.size > MAX_CELLS:
            raise CannotFit(f"This model takes at most {MAX_CELLS:,} cells; the table has {data.table.counts.size:,}.")

    def run(self, data: Data) -> Iterator[Step]:
        grid = Grid.of_points(data.X, self.bins) if data.table is None else Grid.of_table(data.table)
        A, B = self._starts(grid.table)
        q, total = grid.table.counts / grid.table.counts.sum(), float(grid.table.counts.sum())
        ends = None
        if self.restarts > 1:
            for last in islice(em(q, A, B, max(self.tolerance, 1e-6)), self.default_max_steps):  # noqa: B007
                checkpoint("trying several starts")
            ends = total * last[2]
            best = int((ends > ends.max() - 5e-5 * total).argmax())  # of equally good runs, always the first
            A, B, last_A = A[best : best + 1], B[best : best + 1], last[0][best]
            # Number the states by the rows that they favour, so that they keep their colours from fit to fit.
            order = np.argsort(np.arange(len(q)) @ last_A / last_A.sum(axis=0))
            A, B = A[:, :, order], B[:, order]
        ceiling = total * _mean_log(q, q)
        for t, (rows, columns, likelihood) in enumerate(em(q, A, B, self.tolerance)):
            model = TableModel(
                data,
                grid,
                rows[0],
                columns[0],
                total * likelihood.item(),
                ceiling,
                ends,
            )
            sentence = (
                "Each cell's count is shared among the states, which are then re-estimated" if t else "A random start"
            )
            yield Step(
                model,
                f"{sentence}: log-likelihood {number(model.log_likelihood, 7)}.",
                (model.log_likelihood, ceiling),
            )

    def _starts(self, table: CountTable) -> tuple[Array, Array]:
        """Positive everywhere, since a zero stays zero, and different for each state."""
        rows, columns = table.counts.shape
        draws = (
            np.random.default_rng(self.seed).standard_exponential((self.restarts, self.states, rows + columns)) + 0.01
        )
        A, B = draws[:, :, :rows].transpose(0, 2, 1), draws[:, :, rows:]
        return A / A.sum(axis=1, keepdims=True) / self.states, B / B.sum(axis=2, keepdims=True)
