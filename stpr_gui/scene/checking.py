"""Compares a student's learner with a built-in one, step by step."""

from itertools import zip_longest

import numpy as np

from ..algorithms import Model
from ..algorithms.core.functions import single_if_two
from ..algorithms.core.learner import STEPS_WITHOUT_SOLUTION
from ..algorithms.core.numbers import Array, count
from .run import Run

PROBES = 1000
#: The share of the probes that a solver's tolerance may put on the other side of the boundary.
MAX_DIFFERING = 0.005


def _rule(model: Model, X: Array) -> Array:
    """The scores, without what cannot change a decision: a common term and a positive factor."""
    scores = model.function(X).T
    if model.is_classifier:
        scores = scores - scores.mean(axis=0) if len(scores) > 2 else single_if_two(scores)
    return scores / (np.abs(scores).max(initial=0) or 1)


def _ran_out_of_steps(run: Run) -> bool:
    model = run.last.model
    limit = model.params.get("max_steps") or STEPS_WITHOUT_SOLUTION
    return model.status == "limit" or (model.status == "no-solution" and run.last_index >= limit)


def _final_verdict(own: Model, reference: Model, names: tuple[str, str]) -> tuple[str, bool]:
    """At the training points, and then between them: two rules may both be right on all that they have seen."""
    X, both = own.X, " and ".join(names)
    points = count(len(X), "training point")
    differing = np.count_nonzero(own.predict(X) != reference.predict(X))
    if differing:
        return f"{both} differ at {differing:,} of {points}.", False
    rng = np.random.default_rng(0)
    starts, ends = X[rng.integers(len(X), size=(2, PROBES))]
    between = starts + rng.random((PROBES, 1)) * (ends - starts)
    differing = np.count_nonzero(own.predict(between) != reference.predict(between))
    if differing > MAX_DIFFERING * PROBES:
        return f"{both} agree at the training points, but differ at {differing / PROBES:.0%} of places between.", False
    return f"{both} agree at all {points}.", True


def verdict(own: Run, reference: Run) -> tuple[str, bool]:
    """A sentence, and whether the two agree."""
    names = own.learner.title, f"the built-in {reference.learner.short_title or reference.learner.title}"
    X = own.data.X
    if not len(X):
        return f"{names[0]} and {names[1]} are compared at the training points, and there are none.", False
    if not (reference.learner.curves and (own.learner.curves or own.last_index)):
        return _final_verdict(own.last.model, reference.last.model, names)
    X = X[:: len(X) // 200 + 1]
    for index, (mine, theirs) in enumerate(zip_longest(*(run.learner.steps_on(run.data) for run in (own, reference)))):
        if mine is None or theirs is None:
            if _ran_out_of_steps(reference if theirs is None else own):
                return f"{names[0]} agrees with {names[1]} for all the {count(index - 1, 'step')} that both took.", True
            stopped, going = names if mine is None else names[::-1]
            return f"They first differ at step {index:,}: {stopped} has stopped, and {going} goes on.", False
        a, b = _rule(mine.model, X), _rule(theirs.model, X)
        if a.shape != b.shape or not np.allclose(a, b, atol=1e-6):
            sentences = f"{names[0]}: {mine.sentence}\nBuilt-in: {theirs.sentence}"
            return f"They first differ at step {index:,}.\n{sentences}", False
    return f"{names[0]} agrees with {names[1]} at all {count(own.last_index, 'step')}.", True
