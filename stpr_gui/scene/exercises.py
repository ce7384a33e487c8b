"""Judges a solution by an exercise's conditions. The window and `stpr mark` both do it here."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..algorithms import BUILT_IN
from ..algorithms.core.numbers import number
from .document import Document
from .evaluation import Evaluator
from .learner_edits import check_against
from .outcome import Outcome, Score
from .points import Points
from .reports import plain
from .scene import CannotEdit, Scene
from .studies import cross_validated_error
from .teaching import Condition, Exercise
from .unavailable import saved_form

#: What every solution is asked for, before any condition.
A_FIT = "A fit"


class Check(NamedTuple):
    asked: str
    found: str
    is_met: bool
    value: float | None = None

    def __str__(self) -> str:
        return f"{self.asked}: {self.found}" if self.value is None else f"{self.asked}; it is {self.found}"


def _per_cent(score: Score) -> float | None:
    """A point without a decision counts as wrong, or it would pay to decide on none."""
    return None if score.wrong is None else 100 * float(score.wrong.sum() + score.undecided) / score.size


def _steps(outcome: Outcome) -> float | None:
    """Only a run that succeeds can be said to have needed its steps."""
    fit = outcome.active
    return fit.index if fit.model and not fit.in_trouble else None


def _cross_validated(outcome: Outcome) -> float | None:
    error = cross_validated_error(outcome.scene, outcome.active)
    return None if error is None else 100 * error


def _smallest_class(outcome: Outcome) -> float:
    return np.bincount(outcome.scene.points.labels, minlength=len(outcome.scene.classes)).min()


def _support_vectors(outcome: Outcome) -> float | None:
    model = outcome.active.model
    return len(model.values["support"]) if model and "support" in model.values else None


QUANTITIES: dict[str, tuple[str, Callable[[Outcome], float | None]]] = {
    "points": ("Points", lambda outcome: len(outcome.scene.points)),
    "smallest_class": ("Points in each class", _smallest_class),
    "features_used": ("Features in use", lambda outcome: len(outcome.scene.used)),
    "train_error": ("Training error (%)", lambda outcome: _per_cent(outcome.active.train)),
    "test_error": ("Test error (%)", lambda outcome: _per_cent(outcome.active.test)),
    "cv_error": ("Cross-validated error (%)", _cross_validated),
    "steps": ("Steps to a solution", _steps),
    "support_vectors": ("Support vectors", _support_vectors),
}


def own_numbers(outcome: Outcome) -> dict[str, float]:
    """The active model's settings and values that are single numbers."""
    model = outcome.active.model
    everything = model.params | model.values if model else {}
    everything.pop("n_support", None)  # it is among the QUANTITIES
    return {key: float(value) for key, value in everything.items() if isinstance(value, int | float | np.number)}


def title_of(quantity: str, scene: Scene) -> str:
    labels = {parameter.key: parameter.label for parameter, _ in scene.learner.parameters()}
    own = labels.get(quantity) or quantity.removeprefix("n_").replace("_", " ")
    own = own[0].upper() + own[1:] if len(own) > 1 else f"The model's {own}"
    return QUANTITIES[quantity][0] if quantity in QUANTITIES else own


def _check(condition: Condition, outcome: Outcome) -> Check:
    key, bound = condition.quantity, condition.bound
    value = QUANTITIES[key][1](outcome) if key in QUANTITIES else own_numbers(outcome).get(key)
    asked = f"{title_of(key, outcome.scene)} {'≥' if condition.is_least else '≤'} {number(bound, 6)}"
    if value is None or math.isnan(value):
        return Check(asked, "none", False)
    is_met = math.isclose(value, bound) or (value > bound) == condition.is_least
    return Check(asked, number(value, 5 if abs(value) >= 100 else 3), bool(is_met), plain(np.array(value)))


def _are_same(one: Points, other: Points) -> bool:
    """Generated points differ in their last digits between a student's computer and the lecturer's."""
    if one is other:
        return True
    if one.X.shape != other.X.shape or not np.array_equal(one.labels, other.labels):
        return False
    return bool((np.abs(one.X - other.X) <= 1e-12 * np.abs(one.X).max(axis=0, initial=0)).all())


def _data_of(scene: Scene) -> object:
    return plain([[(g.mean, g.covariance, g.label) for g in scene.gaussians], scene.table and scene.table.counts])


def broken_lock(task: Scene, solution: Scene) -> str:
    """What the solution has changed, although the task has locked it. Its test points are always locked."""
    locks = task.locks
    own, given = saved_form(solution.learner), saved_form(task.learner)
    if "data" in locks and not (_are_same(task.points, solution.points) and _data_of(task) == _data_of(solution)):
        return "the data"
    if task.exercise and len(task.test) and not _are_same(task.test, solution.test):
        return "the test points"
    if locks & {"method", "settings"} and (own[0], own[2]) != (given[0], given[2]):
        return "the method"
    return "the settings" if "settings" in locks and own != given else ""


def require_unlocked(before: Document, after: Document) -> None:
    if after.is_lesson and (after.subject, after.slides) == (before.subject, before.slides):
        task = after.slides[after.current]
        lock = broken_lock(task, after.scene)
        if lock and not broken_lock(task, before.scene):
            raise CannotEdit(f"This exercise locks {lock}.")


def _checks(task: Scene, solution: Scene, evaluator: Evaluator) -> Iterator[Check]:
    exercise = task.exercise or Exercise()
    lock = broken_lock(task, solution)
    if lock:
        yield Check(lock.capitalize(), "not as in the exercise; is it the right file?", False)
        return
    alone = replace(solution.shown[solution.active], step=None, is_reference=False)
    scene = replace(solution.answered(), shown=(alone,), active=0, step=None, earlier=(), hidden=Scene.hidden)
    is_own = bool(saved_form(scene.learner)[2])
    if exercise.reference and is_own:
        scene = check_against(scene, BUILT_IN[exercise.reference])
    outcome = evaluator(scene)
    if outcome.active.refusal and len(scene.points):
        yield Check(A_FIT, outcome.active.refusal, False)
    if exercise.reference:
        found, agrees = outcome.verdict or ("no fit" if is_own else "no code of your own", False)
        yield Check(f"Agree with {BUILT_IN[exercise.reference].title}", " ".join(found.split()), agrees)
    yield from (_check(condition, outcome) for condition in exercise.conditions)


def judge(task: Scene, solution: Scene, evaluator: Evaluator | None = None) -> list[Check]:
    """Of the solution's active learner, at the end of its run. Only the task's conditions count."""
    return list(_checks(task, solution, evaluator or Evaluator()))
