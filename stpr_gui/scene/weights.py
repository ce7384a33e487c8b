"""Weight space, for a linear rule of two classes: each rule is a point, and each training point a constraint.

With one feature the axes are w and b. With two they are w₁ and w₂, and f at the points' mean is held as it is.
"""

from dataclasses import dataclass

import numpy as np

from ..algorithms import CannotFit, Function, Model
from ..algorithms.core.functions import Linear
from ..algorithms.core.losses import LOSSES
from ..algorithms.core.numbers import Array
from .outcome import Fit, Outcome
from .view import View

#: The loss is summed over at most so many points, at so many weights along each axis.
MAX_POINTS, NODES = 1_000, 37
MAX_PATH = 300


@dataclass(frozen=True, eq=False)
class WeightSpace:
    view: View
    path: Array  #: up to this step
    margins: Array  #: a row for each point: y f(x) = row · (u, v, 1)
    xs: Array
    ys: Array
    losses: Array | None  #: None for a method that only seeks a solution
    held: float | None  #: f at the points' mean


def _place(model: Model) -> Array:
    terms = model.function.terms()
    return np.append(terms["w"][0], terms["b"])[:2]


def _is_linear(fit: Fit) -> bool:
    return fit.model is not None and fit.learner.has_weights and len(fit.slots) == 2 and fit.model.X.shape[1] <= 2


def own_rule(fit: Fit, weights: tuple[float, float]) -> Function | None:
    """The rule at a place of weight space, on the learner's features."""
    if not (fit.model and _is_linear(fit)):
        return None
    X, w = fit.model.X, np.array(weights)
    if X.shape[1] == 1:
        return Linear.single(w[:1], w[1])
    centre = X.mean(axis=0)
    return Linear.single(w, fit.model.scores(centre[None])[0, 0] - w @ centre)


def weight_space(outcome: Outcome) -> WeightSpace:
    fit = outcome.active
    if not (fit.model and fit.run and _is_linear(fit)):
        raise CannotFit("Weight space is shown for two classes.")
    model, kept = fit.run[fit.index].model, fit.run.kept_steps()  # as it was learned, whatever the costs
    kept = [*kept[:MAX_PATH], *kept[MAX_PATH :: len(kept) // MAX_PATH + 1]]
    places, present = np.array([_place(step.model) for _, step in kept]), _place(model)
    path = np.vstack([places[[index < fit.index for index, _ in kept]], present])

    X, signs, held = model.X, 2.0 * model.y - 1, None
    if X.shape[1] == 1:
        margins = np.column_stack([X, np.ones(len(X)), np.zeros(len(X))]) * signs[:, None]
    else:
        held = float(model.function(X.mean(axis=0)[None])[0, 0])
        margins = np.column_stack([X - X.mean(axis=0), np.full(len(X), held)]) * signs[:, None]

    # The whole run is in view, so that the picture holds still; but not all of one that flies apart.
    sizes = np.abs(places).max(axis=1)
    in_view = places[sizes <= 20 * np.median(sizes[:6])] if fit.in_trouble else places
    corners = np.vstack([in_view, present, np.zeros(2)])
    reach = np.ptp(corners, axis=0)
    reach = 0.45 * np.maximum(reach, 0.7 * reach.max() or 1)
    (left, bottom), (right, top) = (corners.min(axis=0) - reach).tolist(), (corners.max(axis=0) + reach).tolist()
    xs, ys, losses = np.linspace(left, right, NODES), np.linspace(bottom, top, NODES), None
    if not fit.learner.needs_separable_classes:
        sample = margins[:: len(X) // MAX_POINTS + 1].astype(np.float32)
        nodes = np.stack([*np.meshgrid(xs, ys), np.ones((NODES, NODES))], axis=-1).reshape(-1, 3)
        total = LOSSES[model.surrogate](nodes.astype(np.float32) @ sample.T).mean(axis=1, dtype=float) * len(X)
        losses = (total + model.penalty * np.square(nodes[:, : X.shape[1]]).sum(axis=1) / 2).reshape(NODES, NODES)
    return WeightSpace(View(left, right, bottom, top, equal=False), path, margins, xs, ys, losses, held)
