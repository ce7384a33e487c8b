"""How a classifier's error depends on its sample: the learning curve, and bias and variance."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..algorithms import CannotFit
from ..algorithms.core.numbers import Array, softmax
from ..algorithms.core.parameters import Number
from ..algorithms.core.progress import announce
from .generators import sample_gaussians
from .inputs import decisions
from .outcome import Fit, Outcome, Truth
from .points import Points
from .studies import fold_numbers, loss_of, sweep_values, swept, trials_of, with_values_of

#: The learning curve has so many sizes. Each is drawn so often; once, if the points are more than that many.
SIZES, REPEATS, MANY = 9, 8, 3_000
#: Bias and variance rest on so many training sets, and are summed over so many places.
SAMPLES, PLACES = 16, 1_500


@dataclass(frozen=True, eq=False)
class LearningCurve:
    sizes: list[float]
    losses: dict[str, Array]  #: by measure; NaN where there was no fit
    is_error: bool


def _in_even_order(labels: Array, rng: np.random.Generator) -> Array:
    """A random order, of which every beginning has the classes in about their shares, and each at once."""
    order, ranks = rng.permutation(len(labels)), np.empty(len(labels))
    for k in np.unique(labels):
        own = order[labels[order] == k]
        ranks[own] = np.arange(len(own)) / len(own)
    return np.argsort(ranks, kind="stable")


def learning_curve(outcome: Outcome) -> LearningCurve:
    """Without test points, a fifth of the training points stands in for them: another fifth in each repeat."""
    scene, fit = outcome.scene, outcome.active
    assert fit.model
    learner, points, rng = with_values_of(fit.learner, fit.model), scene.points, np.random.default_rng(0)
    fold_of, most = fold_numbers(points.labels, 5), len(points) if len(scene.test) else len(points) * 4 // 5
    sizes = np.unique(np.geomspace(min(2 * len(fit.slots) + 2, most), most, SIZES).round().astype(int)).tolist()
    losses = np.full((2, len(sizes), REPEATS), np.nan)
    for repeat in range(REPEATS):
        announce(f"sample {repeat + 1} of {REPEATS}")
        is_held = fold_of == repeat % 5
        pool, held = (points, scene.test) if len(scene.test) else (points[~is_held], points[is_held])
        order = _in_even_order(pool.labels, rng)
        for i, size in enumerate(sizes):
            if repeat and (size > MANY or size == len(points)):
                continue
            try:
                train = pool[np.sort(order[:size])]
                losses[:, i, repeat] = [loss_of(trial) for trial in trials_of(learner, scene, train, [train, held])]
            except CannotFit:
                if size == most:
                    raise
    fits = np.isfinite(losses).sum(axis=2)
    train, test = np.where(fits, np.nansum(losses, axis=2) / fits.clip(1), np.nan)
    return LearningCurve(sizes, {"train": train, "test" if len(scene.test) else "cv": test}, fit.model.is_classifier)


@dataclass(frozen=True, eq=False)
class Decomposition:
    """The expected error is the sum of the three (Domingos, 2000), at each value of a parameter if there is one."""

    parameter: Number[Any] | None
    values: list[float]
    noise: float  #: the Bayes error
    bias: Array  #: what the samples' majority errs more than that
    variance: Array  #: what one sample errs more than their majority, which may be less than nothing


def _places(truth: Truth, outcome: Outcome, rng: np.random.Generator) -> tuple[Points, Array]:
    """From the true distribution, with the training points' shares as priors; and each class's posterior there."""
    scene = outcome.scene
    labels = rng.choice(scene.points.labels, PLACES)
    places = Points(sample_gaussians(scene.truth, labels, rng), labels)
    shares = np.bincount(scene.points.labels, minlength=len(scene.classes))[truth.slots]
    log_joint = truth.rule.log_joint(places.X[:, scene.used]) + np.log(shares / truth.rule.priors + 1e-300)[:, None]
    posteriors = np.zeros((len(scene.classes) + 1, PLACES))  # the last row stands for no decision
    posteriors[truth.slots] = softmax(log_joint)[0]
    return places, posteriors


def _is_known(fit: Fit, outcome: Outcome) -> bool:
    scene = outcome.scene
    return fit.has_rule and len(scene.points) > 0 and set(fit.slots.tolist()) <= set(scene.known_classes)


def bias_and_variance(outcome: Outcome) -> Decomposition:
    scene, fit, truth = outcome.scene, outcome.active, Truth.of(outcome.scene)
    if not (truth and fit.model and _is_known(fit, outcome)):
        raise CannotFit("This needs a classifier, points and their known distribution, such as Ripley, Blobs or XOR.")
    rng, labels = np.random.default_rng(0), scene.points.labels
    places, posteriors = _places(truth, outcome, rng)
    samples = [Points(sample_gaussians(scene.truth, labels, rng), labels) for _ in range(SAMPLES)]
    parameter = next(iter(swept(scene)), None)
    values = sweep_values(parameter, fit.automatic, 9) if parameter else [0.0]
    values = values[:: len(values) // 10 + 1]

    errors, columns = np.full((2, len(values)), np.nan), np.arange(PLACES)
    for i, value in enumerate(values):
        announce(f"setting {i + 1} of {len(values)}")
        learner = with_values_of(fit.learner, fit.model).replace(**{parameter.key: value} if parameter else {})
        votes = np.zeros_like(posteriors)
        try:
            for sample in samples:
                ((model, slots, X, _),) = trials_of(learner, scene, sample, [places])
                votes[decisions(model, slots, X), columns] += 1 / SAMPLES
        except CannotFit:
            if len(values) == 1:
                raise
            continue
        errors[:, i] = 1 - posteriors[votes.argmax(axis=0), columns].mean(), 1 - (votes * posteriors).sum() / PLACES
    noise = 1 - float(posteriors.max(axis=0).mean())
    return Decomposition(parameter, values, noise, errors[0] - noise, errors[1] - errors[0])
