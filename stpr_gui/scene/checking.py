"""Compares a student's learner with a built-in one, step by step."""

from itertools import zip_longest

import numpy as np

from ..algorithms import Model
from ..algorithms.core.numbers import Array, count
from .run import Run


def _rule(model: Model, X: Array) -> Array:
    """The scores, without what cannot change a decision: a common term and a positive factor."""
    scores = model.function(X)
    if model.is_classifier and scores.shape[1] > 2:
        scores = scores - scores.mean(axis=1, keepdims=True)
    elif model.is_classifier and scores.shape[1] == 2:
        scores = scores[:, 1:] - scores[:, :1]
    return scores / (np.abs(scores).max(initial=0) or 1)


def verdict(own: Run, reference: Run) -> tuple[str, bool]:
    """A sentence, and whether the two agree."""
    names = own.learner.title, f"the built-in {reference.learner.short_title or reference.learner.title}"
    X = own.data.X
    if not len(X):
        return f"{names[0]} and {names[1]} are compared at the training points, and there are none.", False
    if not (own.learner.curves and reference.learner.curves):
        differing = int(np.count_nonzero(own.last.model.predict(X) != reference.last.model.predict(X)))
        where = f"differ at {differing:,} of" if differing else "agree at all"
        return f"{names[0]} and {names[1]} {where} {count(len(X), 'training point')}.", not differing
    X = X[:: len(X) // 200 + 1]
    for index, (mine, theirs) in enumerate(zip_longest(*(run.learner.steps_on(run.data) for run in (own, reference)))):
        if mine is None or theirs is None:
            if (reference if theirs is None else own).last.model.status != "converged":  # it only ran out of steps
                return f"{names[0]} agrees with {names[1]} for all the {count(index - 1, 'step')} that both took.", True
            return (
                f"They first differ at step {index:,}: {names[theirs is None]} has stopped, "
                f"and {names[mine is None]} goes on.",
                False,
            )
        a, b = _rule(mine.model, X), _rule(theirs.model, X)
        if a.shape != b.shape or not np.allclose(a, b, atol=1e-6):
            return (
                f"They first differ at step {index:,}.\n{names[0]}: {mine.sentence}\nBuilt-in: {theirs.sentence}",
                False,
            )
    return f"{names[0]} agrees with {names[1]} at all {count(own.last_index, 'step')}.", True
