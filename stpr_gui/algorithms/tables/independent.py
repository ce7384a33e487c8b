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
#: Keeps a probability from becoming zero, which it would stay.
TINY = 1e-150


def em(q: Array, A: Array, B: Array) -> Iterator[tuple[Array, Array, Array]]:
    """A = p(k) p(x|k), B = p(y|k) and ℓ, step after step. The first axis runs over several starts."""
    while True:
        P = A @ B + TINY**2
        likelihood = np.log(P).reshape(len(P), -1) @ q.ravel()
        yield A, B, likelihood
        # E step: state k's share of a cell is q p(k|x, y) = A[x, k] ratio[x, y] B[k, y].
        ratio = q / P
        # M step: add those shares up, over y for A and over x for B.
        A, B = A * (ratio @ B.mT) + TINY, B * (A.mT @ ratio) + TINY  # ← the step
        B /= B.sum(axis=2, keepdims=True)


def until_settled(q: Array, A: Array, B: Array, tolerance: float) -> Iterator[tuple[Array, Array, Array]]:
    """`em`, until no start gains any more. Near the product of the margins the gain is tiny too, at a mere saddle."""
    saddle = _mean_log(q, np.outer(q.sum(axis=1), q.sum(axis=0)))
    halfway = (saddle + _mean_log(q, q)) / 2
    past_saddle = min(saddle + 1e-5, halfway - 1e-12) if B.shape[1] > 1 else -np.inf
    before = np.full(len(A), -np.inf)
    for state in em(q, A, B):
        yield state
        likelihood = state[2]
        if max((likelihood - before).tolist()) < tolerance and likelihood.max() > past_saddle:
            return
        before = likelihood


def _mean_log(q: Array, P: Array) -> float:
    """Σ q log P, where an empty cell counts for nothing."""
    return float((q * np.log(P + (q == 0))).sum())


class IndependentEM(Learner):
    """Fit P(x, y) = Σₖ p(k) p(x|k) p(y|k) to a table of counts, by EM (Schlesinger, 1997)."""

    id, title, family = "em-independent", "EM: conditional independence", "Unsupervised"
    short_title = "Table EM"
    summary = (
        "Explains a table of counts by hidden states, within each of which the two features are independent. "
        "Points are first counted on a grid. Each cell is coloured by its states' posterior."
    )
    formula = r"P(x, y) = \sum_k p(k)\, p(x \mid k)\, p(y \mid k)"
    classifies = has_surface = False
    algorithm = staticmethod(em)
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
        total = float(grid.table.counts.sum())
        q = grid.table.counts / total
        A, B = self._starts(grid.table)
        ends = None
        if self.restarts > 1:
            A, B, likelihoods = self._best_start(q, A, B)
            ends = total * likelihoods
        ceiling = total * _mean_log(q, q)
        sentence = "A random start"
        for rows, columns, likelihood in until_settled(q, A, B, self.tolerance):
            reached = total * likelihood.item()
            model = TableModel(data, grid, rows[0], columns[0], reached, ceiling, ends)
            yield Step(model, f"{sentence}: log-likelihood {number(reached, 7)}.", (reached, ceiling))
            sentence = "Each cell's count is shared among the states, which are then re-estimated"

    def _best_start(self, q: Array, A: Array, B: Array) -> tuple[Array, Array, Array]:
        """The start that ends highest, and each start's last ℓ."""
        for state in islice(until_settled(q, A, B, max(self.tolerance, 1e-6)), self.default_max_steps):
            checkpoint("trying several starts")
            last_A, _, ends = state
        best = int((ends > ends.max() - 5e-5).argmax())  # of equally good runs, always the first
        # Number the states by the rows that they favour, so that they keep their colours from fit to fit.
        order = np.argsort(np.arange(len(q)) @ last_A[best] / last_A[best].sum(axis=0))
        return A[best : best + 1, :, order], B[best : best + 1, order], ends

    def _starts(self, table: CountTable) -> tuple[Array, Array]:
        """Positive everywhere, since a zero stays zero, and different for each state."""
        rows, columns = table.counts.shape
        draws = (
            np.random.default_rng(self.seed).standard_exponential((self.restarts, self.states, rows + columns)) + 0.01
        )
        A, B = draws[:, :, :rows].transpose(0, 2, 1), draws[:, :, rows:]
        return A / A.sum(axis=1, keepdims=True) / self.states, B / B.sum(axis=2, keepdims=True)
