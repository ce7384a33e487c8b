"""The training points along a classifier's score."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..algorithms import CannotFit
from ..algorithms.core.functions import two_class_score
from ..algorithms.core.marks import Level
from ..algorithms.core.numbers import Array
from .evaluation import Outcome

BINS = 40


@dataclass(frozen=True, eq=False)
class Scores:
    edges: Array
    counts: Array  #: classes × bins; a score beyond the edges counts in the nearest bin
    margins: tuple[float, ...]
    surrogate: str
    score_at: Callable[[Array], float] | None  #: of a place on the plot, for two classes


def scores_of(outcome: Outcome) -> Scores:
    """With more than two classes, a point's score is its own class's lead over the best of the others."""
    fit = outcome.active
    model, drawn = fit.model, fit.slice
    assert model and drawn
    if not (fit.has_rule and len(model.X)):
        raise CannotFit("This needs a classifier's rule, and training points.")
    scores, classes = model.scores(model.X).T, len(model.classes)
    if classes == 2:
        values = two_class_score(scores)
    else:
        is_own = model.y == np.arange(classes)[:, None]
        values = (scores * is_own).sum(axis=0) - np.where(is_own, -np.inf, scores).max(axis=0)

    levels = (mark for mark in model.marks() if isinstance(mark, Level) and mark.function is model.scores)
    margins = tuple(value for mark in levels for value in mark.values) if classes == 2 else ()
    surrogate = model.surrogate if classes == 2 else ""
    reach = max(float(np.quantile(np.abs(values), 0.98)), 2.0 if surrogate else 1e-100) * 1.05
    low = -reach if classes == 2 else min(max(values.min(), -reach), -0.2 * reach)
    width = (reach - low) / BINS
    edges = width * np.arange(np.floor(low / width + 1e-9), np.ceil(reach / width - 1e-9) + 1)  # zero is one of them
    bins = np.searchsorted(edges[1:-1], values)
    counts = np.array([np.bincount(bins[model.y == k], minlength=len(edges) - 1) for k in range(classes)])

    def score_at(xy: Array) -> float:
        return float(two_class_score(drawn.scores(xy[None]).T)[0])

    return Scores(edges, counts, margins, surrogate, score_at if classes == 2 else None)
