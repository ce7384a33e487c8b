"""The training points along a classifier's score."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..algorithms import CannotFit
from ..algorithms.core.functions import two_class_score
from ..algorithms.core.marks import Level
from ..algorithms.core.numbers import Array
from .outcome import Outcome

BINS = 40


@dataclass(frozen=True, eq=False)
class Scores:
    edges: Array
    counts: Array  #: classes × bins; a score beyond the edges counts in the nearest bin
    margins: tuple[float, ...]
    surrogate: str
    score_at: Callable[[Array], float] | None  #: of a place on the plot, for two classes


def _leads(scores: Array, y: Array) -> Array:
    """With more than two classes, a point's score is its own class's lead over the best of the others."""
    is_own = y == np.arange(len(scores))[:, None]
    return (scores * is_own).sum(axis=0) - np.where(is_own, -np.inf, scores).max(axis=0)


def _binned(values: Array, y: Array, classes: int, low: float, high: float) -> tuple[Array, Array]:
    """The edges, of which zero is one; and the counts."""
    width = (high - low) / BINS
    edges = width * np.arange(np.floor(low / width + 1e-9), np.ceil(high / width - 1e-9) + 1)
    bins = np.searchsorted(edges[1:-1], values)
    return edges, np.array([np.bincount(bins[y == k], minlength=len(edges) - 1) for k in range(classes)])


def _reach(values: Array, least: float = 1e-100) -> float:
    return 1.05 * max(float(np.quantile(np.abs(values), 0.98)), least)


def scores_of(outcome: Outcome) -> Scores:
    fit = outcome.active
    model, drawn = fit.model, fit.slice
    assert model and drawn
    if not (fit.has_rule and len(model.X)):
        raise CannotFit("This needs a classifier's rule, and training points.")
    scores, classes = model.scores(model.X).T, len(model.classes)
    if classes > 2:
        values = _leads(scores, model.y)
        reach = _reach(values)
        low = np.clip(values.min(), -reach, -0.2 * reach)
        return Scores(*_binned(values, model.y, classes, low, reach), (), "", None)

    levels = (mark for mark in model.marks() if isinstance(mark, Level) and mark.function is model.scores)
    margins = tuple(value for mark in levels for value in mark.values)
    values = two_class_score(scores)
    reach = _reach(values, 2.0) if model.surrogate else _reach(values)

    def score_at(xy: Array) -> float:
        return float(two_class_score(drawn.scores(xy[None]).T)[0])

    return Scores(*_binned(values, model.y, classes, -reach, reach), margins, model.surrogate, score_at)
