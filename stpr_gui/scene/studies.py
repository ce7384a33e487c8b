"""Judging the active learner: confusion matrix, ROC curve, cross-validation and parameter sweeps."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np

from ..algorithms import CannotFit, Integer, Learner, Model, Seed
from ..algorithms.core.functions import two_class_score
from ..algorithms.core.numbers import Array
from ..algorithms.core.parameters import Number
from ..algorithms.core.progress import announce, publish
from ..algorithms.core.threads import one_thread
from .inputs import UNDECIDED, decisions, fit_inputs, inputs_for, under_costs
from .outcome import QUICK_RANGES, Fit, Outcome, Score
from .points import Points
from .scene import Scene, Study

MEASURES = {"train": "training", "cv": "cross-validation", "test": "test"}


@dataclass(frozen=True, eq=False)
class Confusion:
    counts: Array  #: true class × predicted class
    classes: tuple[str, ...]
    measure: str
    slots: Array  #: the scene's class for each row
    undecided: int


@dataclass(frozen=True, eq=False)
class Roc:
    """Entry i of the rates holds for the rule f > thresholds[i]; the thresholds fall.

    Each fold has a rule of its own, whose scores need not be like the others'. So the `curve` is the mean of theirs.
    """

    thresholds: Array
    false_positives: Array
    true_positives: Array
    folds: tuple[Array, ...]  #: each one's curve; just one without cross-validation
    positive: str
    measure: str

    @cached_property
    def curve(self) -> Array:
        if len(self.folds) == 1:
            return self.folds[0]
        xs = np.unique(np.concatenate([curve[:, 0] for curve in self.folds]))
        # A curve can rise straight up, so take its height from the left and from the right.
        left = np.mean([np.interp(-xs, -curve[::-1, 0], curve[::-1, 1]) for curve in self.folds], axis=0)
        right = np.mean([np.interp(xs, *curve.T) for curve in self.folds], axis=0)
        return np.column_stack([np.repeat(xs, 2), np.column_stack([left, right]).ravel()])

    @property
    def area(self) -> float:
        return float(np.trapezoid(self.curve[:, 1], self.curve[:, 0]))

    def index_of(self, threshold: float) -> int:
        return int(np.count_nonzero(self.scores > threshold))

    @property
    def scores(self) -> Array:
        return self.thresholds[:-1]

    def threshold_at(self, index: int) -> float:
        """A threshold in the middle of the range that gives this point of the curve."""
        return float(self.thresholds[index] / 2 + self.thresholds[max(index - 1, 0)] / 2)


@dataclass(frozen=True, eq=False)
class Folds:
    losses: Array
    mean: float
    is_error: bool  #: else the losses are negative log-likelihoods per point


@dataclass(frozen=True, eq=False)
class Sweep:
    parameters: tuple[Number[Any], ...]
    values: tuple[list[float], ...]
    losses: dict[str, Array]  #: by measure; NaN where there was no fit
    is_error: bool


Finding = Confusion | Roc | Folds | Sweep | str


class Trial(NamedTuple):
    """A model, and prepared points to judge it by."""

    model: Model
    slots: Array
    X: Array
    points: Points  #: as they were before


@one_thread
def trials_of(
    learner: Learner, scene: Scene, train: Points, judged: list[Points], step: int | None = None
) -> list[Trial]:
    """Fit to `train` alone, preparation and mapping included, up to that step or to the end."""
    data, slots, transform = inputs_for(learner, scene, train)
    steps = islice(learner.steps_on(data), None if step is None else step + 1)
    model = under_costs(deque(steps, maxlen=1)[0].model, scene, slots)
    return [Trial(model, slots, transform(points.X), points) for points in judged]


def with_values_of(learner: Learner, model: Model) -> Learner:
    """With its automatic values as the model has them. Derived afresh in a fold, they would make another learner."""
    automatic = [key for key, value in learner.settings().items() if value is None and key != "max_steps"]
    return learner.replace(**{key: model.params[key] for key in automatic if key in model.params})


def loss_of(trial: Trial) -> float:
    score = Score.of(trial.model, trial.slots, trial.X, trial.points.labels)
    if score.error is not None:
        return score.error
    if score.log_likelihood is None and score.size:
        raise CannotFit("This method neither classifies nor gives a density, so there is nothing to measure.")
    return math.nan if score.log_likelihood is None else -score.log_likelihood


def fold_numbers(labels: Array, folds: int) -> Array:
    """Each point's fold. Every class is dealt out evenly, in a fixed random order."""
    if len(labels) < folds:
        raise CannotFit(f"{folds} folds need at least {folds} points.")
    shuffled = np.random.default_rng(0).permutation(len(labels))
    result = np.empty(len(labels), dtype=int)
    result[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(labels)) % folds
    return result


def _folds(learner: Learner, scene: Scene, folds: int, step: int | None = None) -> Iterator[Trial]:
    fold_of = fold_numbers(scene.points.labels, folds)
    for fold in range(folds):
        try:
            (trial,) = trials_of(learner, scene, scene.points[fold_of != fold], [scene.points[fold_of == fold]], step)
        except CannotFit as refusal:
            raise CannotFit(f"Without the points of fold {fold + 1} there is no fit. {refusal}") from None
        yield trial


def _cross_validation(trials: Iterable[Trial]) -> Folds:
    losses, sizes, is_error = zip(*((loss_of(t), len(t.X), t.model.is_classifier) for t in trials), strict=True)
    return Folds(np.array(losses), float(np.average(losses, weights=sizes)), all(is_error))


def _folds_of(scene: Scene, study: Study, fit: Fit) -> Iterator[Trial]:
    """The learner on show, with its values and at its step, on each fold."""
    assert fit.model
    step = fit.index if fit.run and fit.index < fit.run.last_index else None
    announce(f"fold 1 of {study.folds}")
    for done, trial in enumerate(_folds(with_values_of(fit.learner, fit.model), scene, study.folds, step), 1):
        yield trial
        announce(f"fold {min(done + 1, study.folds)} of {study.folds}")


def cross_validated_error(scene: Scene, fit: Fit) -> float | None:
    """In the usual folds. None unless it is a classifier that can be fitted to each."""
    try:
        return _cross_validation(_folds_of(scene, Study(), fit)).mean if fit.has_rule else None
    except CannotFit:
        return None


def sweepable(learner: Learner) -> list[Number[Any]]:
    return [p for p, _ in learner.parameters() if isinstance(p, Number) and not isinstance(p, Seed)]


def slider_range(parameter: Number[Any], automatic: dict[str, Any]) -> tuple[float, float]:
    base = (automatic.get(parameter.key) or 1) if parameter.relative else 1
    low, high = automatic.get(QUICK_RANGES, {}).get(parameter.key, parameter.limits)
    low = max(base * parameter.slider[0], parameter.limits[0], low)
    return low, max(min(base * parameter.slider[1], parameter.limits[1], high), low)


def sweep_values(parameter: Number[Any], automatic: dict[str, Any], most: int) -> list[float]:
    """Round values across the parameter's slider."""
    low, high = slider_range(parameter, automatic)
    if parameter.log and low > 0:
        decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        for ladder in (1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,):
            rungs = (float(f"{m}e{e}") for e in decades for m in ladder)
            values = [value for value in rungs if 0.999 * low <= value <= 1.001 * high]
            if len(values) <= most:
                break
    elif isinstance(parameter, Integer):
        values = np.arange(low, high + 1, math.ceil((high - low + 1) / (most + 9))).tolist()
    else:
        values = np.round(np.linspace(low, high, 11), 10).tolist()
    return sorted({round(value) for value in values}) if isinstance(parameter, Integer) else values


def swept(scene: Scene) -> list[Number[Any]]:
    """The study's parameters, as far as the learner has them; else its first."""
    available = {parameter.key: parameter for parameter in sweepable(scene.learner)}
    chosen = [available[key] for key in dict.fromkeys(scene.study.keys if scene.study else ()) if key in available]
    return chosen or list(available.values())[:1]


def _sweep(scene: Scene, study: Study, fit: Fit) -> Sweep:
    parameters = swept(scene)
    if not parameters:
        raise CannotFit("With these settings the learner has no number to sweep.")
    values = tuple(sweep_values(p, fit.automatic, 17 if len(parameters) == 1 else 9) for p in parameters)
    shape = tuple(map(len, values))
    losses, refusal, is_error = {measure: np.full(shape, np.nan) for measure in MEASURES}, None, True
    for done, place in enumerate(product(*map(range, shape))):
        announce(f"setting {done + 1} of {math.prod(shape)}")
        learner = scene.learner.replace(**{p.key: own[i] for p, own, i in zip(parameters, values, place, strict=True)})
        try:
            train, test = trials_of(learner, scene, scene.points, [scene.points, scene.test])
            losses["train"][place], losses["test"][place], model = loss_of(train), loss_of(test), train.model
            is_error = model.is_classifier
            losses["cv"][place] = _cross_validation(_folds(with_values_of(learner, model), scene, study.folds)).mean
        except CannotFit as error:
            refusal = error
        if np.isfinite(losses["cv"]).any():
            publish(Sweep(tuple(parameters), values, {name: own.copy() for name, own in losses.items()}, is_error))
    if refusal and np.isnan(losses["train"]).all():
        raise refusal
    return Sweep(tuple(parameters), values, losses, is_error)


def trials_for(scene: Scene, study: Study, fit: Fit) -> Iterable[Trial]:
    """What a classifier is judged by: the folds, or the test or training points."""
    if not (fit.model and fit.model.is_classifier):
        raise CannotFit("This needs a classifier; choose another learner.")
    if not fit.has_rule:
        raise CannotFit("There is no rule yet; take a step.")
    measure = study.measure_in(scene)
    points = scene.test if measure == "test" else scene.points
    if not len(points):
        raise CannotFit("There are no points to judge by.")
    if measure == "cv":
        return _folds_of(scene, study, fit)
    return [Trial(fit.model, fit.slots, fit.transform(points.X), points)]


def _confusion(scene: Scene, study: Study, fit: Fit) -> Confusion:
    counts = np.zeros((len(scene.classes), len(scene.classes) + 1), dtype=int)
    for model, slots, X, points in trials_for(scene, study, fit):
        np.add.at(counts, (points.labels, decisions(model, slots, X)), 1)
    used, undecided = np.union1d(np.flatnonzero(counts.any(axis=1)), fit.slots), int(counts[:, UNDECIDED].sum())
    names = tuple(scene.classes[k] for k in used)
    return Confusion(counts[np.ix_(used, used)], names, study.measure_in(scene), used, undecided)


def _rates(scores: Array, is_positive: Array) -> tuple[Array, Array]:
    """Falling thresholds, and the rates of false and true positives above each."""
    distinct, rank = np.unique(-scores, return_inverse=True)
    rates = [np.append(0, np.cumsum(np.bincount(rank, own))) / own.sum() for own in (~is_positive, is_positive)]
    below_all = -distinct[-1] - 1 - abs(distinct[-1])
    return np.append(-distinct, below_all), np.column_stack(rates)


def _roc(scene: Scene, study: Study, fit: Fit) -> Roc:
    trials, scores, positives = trials_for(scene, study, fit), [], []
    for model, _, X, points in trials if len(fit.slots) == 2 else ():
        is_positive = points.labels == fit.slots[1]
        if is_positive.any() and not is_positive.all():  # a fold may have no point of a rare class
            scores.append(two_class_score(model.scores(X).T))
            positives.append(is_positive)
    if not scores:
        raise CannotFit("A ROC curve needs exactly two classes, with points of both.")
    thresholds, rates = _rates(np.concatenate(scores), np.concatenate(positives))
    folds = tuple(_rates(*fold)[1] for fold in zip(scores, positives, strict=True))
    return Roc(thresholds, rates[:, 0], rates[:, 1], folds, scene.classes[fit.slots[1]], study.measure_in(scene))


def study_inputs(outcome: Outcome) -> Hashable:
    """Everything that the finding depends on. Setting a swept value, or the threshold, changes none of it."""
    scene, fit = outcome.scene, outcome.active
    assert scene.study
    study, learner, step = replace(scene.study.unturned, threshold=0.0), scene.learner, fit.index
    if study.kind in ("sweep", "bias"):
        learner = learner.replace(**{p.key: p.default for p in swept(scene)})
        study, step = replace(study, measure="test"), 0
    return (
        study,
        fit_inputs(scene, learner, scene.points),
        scene.test,
        study.kind == "bias" and scene.truth,
        scene.costs.for_learners and scene.costs,
        step,
        fit.model is None,
    )


def examine(outcome: Outcome) -> Finding:
    """The result of the scene's study, or the reason why there is none."""
    scene, fit = outcome.scene, outcome.active
    assert scene.study
    try:
        if fit.model is None:
            return fit.refusal
        if scene.study.kind == "folds":
            return _cross_validation(_folds_of(scene, scene.study, fit))
        return {"confusion": _confusion, "roc": _roc, "sweep": _sweep}[scene.study.kind](scene, scene.study, fit)  # type: ignore[return-value]
    except CannotFit as refusal:
        return str(refusal)
