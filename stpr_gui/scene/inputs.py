"""Between a scene and a learner: what the learner is given, and what its model decides in the scene's terms."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from ..algorithms import Data, Gaussian, Learner, Model, WithCosts
from ..algorithms.core.model import ProbabilisticModel
from ..algorithms.core.numbers import Array
from .points import Points
from .preparation import Preparation, Transform, fit_transform
from .scene import Scene

#: In place of a class, where a model makes no decision.
UNDECIDED = -1


class Inputs(NamedTuple):
    """What a learner is given, and how that came from the scene."""

    data: Data
    slots: Array  #: the scene's class for each of its classes
    transform: Transform


def _names(scene: Scene) -> tuple[str, ...]:
    """The learner's features, briefly and without their units."""
    if scene.preparation.project:
        return "PC 1", "PC 2"
    if scene.image_shape:
        return tuple("pixel {},{}".format(*np.add(divmod(j, scene.image_shape[1]), 1)) for j in scene.used)
    return tuple(scene.features[j].partition(" (")[0][:18] for j in scene.used)


def inputs_for(learner: Learner, scene: Scene, points: Points, previous: Model | None = None) -> Inputs:
    """The preparation is fitted to these points alone. The learner sees only the classes that have data."""
    is_idle = learner.ignores_units and not scene.preparation.project
    transform = fit_transform(Preparation(off=scene.preparation.off) if is_idle else scene.preparation, points)
    gaussians = [transform.of_gaussian(g) for g in scene.gaussians] if learner.reads_gaussians else []
    present = np.bincount(points.labels, minlength=len(scene.classes)) > 0
    present[[gaussian.label for gaussian in gaussians]] = True
    slots, index = np.flatnonzero(present), np.cumsum(present) - 1
    data = Data(
        transform(points.X),
        index[points.labels],
        np.array(scene.classes)[slots],
        tuple(Gaussian(g.mean, g.covariance, int(index[g.label])) for g in gaussians),
        scene.table if learner.reads_table else None,
        previous,
        features=_names(scene),
        units=transform.units,
    )
    return Inputs(data, slots, transform)


def fit_inputs(scene: Scene, learner: Learner, points: Points) -> tuple[Hashable, ...]:
    """Everything that a run depends on."""
    gaussians = scene.gaussians if learner.reads_gaussians else ()
    return learner, points, scene.preparation, scene.classes, gaussians, scene.table if learner.reads_table else None


def costs_of(scene: Scene, slots: list[int]) -> tuple[Array, Array, float | None]:
    """The priors, the losses and the cost of rejection, for these classes."""
    priors = np.array([scene.prior(k) for k in slots])
    losses = np.array([[scene.costs.loss(true, decided) for decided in slots] for true in slots])
    return priors / priors.sum(), losses, scene.costs.reject


def under_costs(model: Model, scene: Scene, slots: Array) -> Model:
    """The model that decides: the learned one, unless the scene's costs move it."""
    if not (scene.costs.for_learners and isinstance(model, ProbabilisticModel) and model.is_classifier):
        return model
    priors, losses, reject = costs_of(scene, slots.tolist())
    return WithCosts(model, priors if scene.costs.priors else model.priors, losses, reject)


def decisions(model: Model, slots: Array, X: Array) -> Array:
    """The scene's class for each prepared point, or UNDECIDED."""
    return np.append(slots, UNDECIDED)[model.winners(X)]
