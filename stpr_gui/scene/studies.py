"""Judging the active learner: confusion matrix, ROC curve, cross-validation and parameter sweeps."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from ..algorithms import CannotFit, Integer, Learner, Model, Seed
from ..algorithms.core.functions import chosen_class
from ..algorithms.core.numbers import Array
from ..algorithms.core.parameters import Number
from ..algorithms.core.progress import announce
from .evaluation import Fit, Outcome, Score, data_for, fit_inputs
from .scene import Points, Scene, Study

MEASURES = {"train": "training", "cv": "cross-validation", "test": "test"}


@dataclass(frozen=True, eq=False)
class Confusion:
    counts: Array  #: true class × predicted class
    classes: tuple[str, ...]
    measure: str


@dataclass(frozen=True, eq=False)
class Roc:
    """Entry i holds for the rule f > thresholds[i]; they fall."""

    thresholds: Array
    false_positives: Array
    true_positives: Array
    positive: str
    measure: str

    @property
    def area(self) -> float:
        return float(np.trapezoid(self.true_positives, self.false_positives))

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


def _fitted(learner: Learner, scene: Scene, points: Points) -> tuple[Model, Array]:
    """Mappings, scalings and automatic values all see only these points."""
    data, slots = data_for(learner, scene, points)
    return deque(learner.steps_on(data), maxlen=1)[0].model, slots


def _loss(model: Model, slots: Array, points: Points) -> float:
    score = Score.of(model, slots, points)
    if score.error is None and score.log_likelihood is None and len(points):
        raise CannotFit("This method neither classifies nor gives a density, so there is nothing to measure.")
    return score.error if score.error is not None else -(score.log_likelihood or math.nan)


def fold_numbers(labels: Array, folds: int) -> Array:
    """Each point's fold. Every class is dealt out evenly, in a fixed random order."""
    if len(labels) < folds:
        raise CannotFit(f"{folds} folds need at least {folds} points.")
    shuffled = np.random.default_rng(0).permutation(len(labels))
    result = np.empty(len(labels), dtype=int)
    result[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(labels)) % folds
    return result


def cross_validate(learner: Learner, scene: Scene, folds: int, told: bool = True) -> Folds:
    fold_of, losses = fold_numbers(scene.points.labels, folds), []
    for fold in range(folds):
        if told:
            announce(f"fold {fold + 1} of {folds}")
        model, slots = _fitted(learner, scene, scene.points[fold_of != fold])
        losses.append(_loss(model, slots, scene.points[fold_of == fold]))
    return Folds(np.array(losses), float(np.average(losses, weights=np.bincount(fold_of))), model.is_classifier)


def sweepable(learner: Learner) -> list[Number[Any]]:
    return [p for p, _ in learner.parameters() if isinstance(p, Number) and not isinstance(p, Seed)]


def slider_range(parameter: Number[Any], automatic: dict[str, Any]) -> tuple[float, float]:
    base = (automatic.get(parameter.key) or 1) if parameter.relative else 1
    return max(base * parameter.slider[0], parameter.limits[0]), min(base * parameter.slider[1], parameter.limits[1])


def sweep_values(parameter: Number[Any], automatic: dict[str, Any], most: int) -> list[float]:
    """Round values across the parameter's slider."""
    low, high = slider_range(parameter, automatic)
    if parameter.log and low > 0:
        decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        for ladder in (1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,):
            values = [v for e in decades for m in ladder if 0.999 * low <= (v := float(f"{m}e{e}")) <= 1.001 * high]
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
    if not (parameters := swept(scene)):
        raise CannotFit("With these settings the learner has no number to sweep.")
    values = tuple(sweep_values(p, fit.automatic, 17 if len(parameters) == 1 else 9) for p in parameters)
    shape = tuple(map(len, values))
    losses, refusal, is_error = {measure: np.full(shape, np.nan) for measure in MEASURES}, None, True
    for done, place in enumerate(product(*map(range, shape))):
        announce(f"setting {done + 1} of {math.prod(shape)}")
        learner = scene.learner.replace(**{p.key: own[i] for p, own, i in zip(parameters, values, place, strict=True)})
        try:
            model, slots = _fitted(learner, scene, scene.points)
            losses["train"][place], losses["test"][place] = (
                _loss(model, slots, points) for points in (scene.points, scene.test)
            )
            losses["cv"][place], is_error = (
                cross_validate(learner, scene, study.folds, told=False).mean,
                model.is_classifier,
            )
        except CannotFit as error:
            refusal = error
    if refusal and np.isnan(losses["train"]).all():
        raise refusal
    return Sweep(tuple(parameters), values, losses, is_error)


def _held_out(scene: Scene, study: Study, fit: Fit) -> tuple[Points, str, Array, Array]:
    """The points that the study judges by, which those are, and the classes and scores that they were given."""
    if not (fit.model and fit.model.is_classifier):
        raise CannotFit("This needs a classifier; choose another learner.")
    measure = study.measure_in(scene)
    points = scene.test if measure == "test" else scene.points
    fold_of = fold_numbers(points.labels, study.folds) if measure == "cv" else np.zeros(len(points), dtype=int)
    predicted, scores = np.empty(len(points), dtype=int), np.empty(len(points))
    for fold in np.unique(fold_of).tolist():
        announce(f"fold {fold + 1} of {study.folds}" if measure == "cv" else "")
        model, slots = (
            _fitted(scene.learner, scene, points[fold_of != fold]) if measure == "cv" else (fit.model, fit.slots)
        )
        own = model.function(points.xy[fold_of == fold])
        predicted[fold_of == fold] = slots[chosen_class(own.T)]
        scores[fold_of == fold] = own[:, 0] if own.shape[1] == 1 else own[:, 1] - own[:, 0]
    if not len(points):
        raise CannotFit("There are no points to judge by.")
    return points, measure, predicted, scores


def _confusion(scene: Scene, study: Study, fit: Fit) -> Confusion:
    points, measure, predicted, _ = _held_out(scene, study, fit)
    counts = np.zeros((len(scene.classes),) * 2, dtype=int)
    np.add.at(counts, (points.labels, predicted), 1)
    used = np.union1d(points.labels, fit.slots)
    return Confusion(counts[np.ix_(used, used)], tuple(scene.classes[k] for k in used), measure)


def _roc(scene: Scene, study: Study, fit: Fit) -> Roc:
    points, measure, _, scores = _held_out(scene, study, fit)
    positive = points.labels == fit.slots[-1]
    if len(fit.slots) != 2 or positive.all() or not positive.any():
        raise CannotFit("A ROC curve needs exactly two classes, with points of both.")
    distinct, rank = np.unique(-scores, return_inverse=True)
    false, true = (np.append(0, np.cumsum(np.bincount(rank, own))) / own.sum() for own in (~positive, positive))
    below_all = -distinct[-1] - 1 - abs(distinct[-1])
    return Roc(np.append(-distinct, below_all), false, true, scene.classes[fit.slots[1]], measure)


def study_inputs(outcome: Outcome) -> Hashable:
    """Everything that the finding depends on. Setting a swept value, or the threshold, changes none of it."""
    scene, fit = outcome.scene, outcome.active
    assert scene.study
    study, learner, step = replace(scene.study, threshold=0.0), scene.learner, fit.index
    if study.kind == "sweep":
        learner, study, step = (
            learner.replace(**{p.key: p.default for p in swept(scene)}),
            replace(study, measure="test"),
            0,
        )
    return (
        study,
        fit_inputs(scene, learner, scene.points),
        scene.test,
        step * (study.kind != "folds"),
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
            return cross_validate(scene.learner, scene, scene.study.folds)
        return {"confusion": _confusion, "roc": _roc, "sweep": _sweep}[scene.study.kind](scene, scene.study, fit)  # type: ignore[return-value]
    except CannotFit as refusal:
        return str(refusal)
