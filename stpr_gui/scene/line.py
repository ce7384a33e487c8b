"""What stands above the points of a line: a model's curves, and how a threshold of the user's own compares."""

from typing import NamedTuple

import numpy as np

from ..algorithms.core.model import NoDensity, ProbabilisticModel
from ..algorithms.core.numbers import Array, percent, softmax
from .outcome import Fit
from .scene import Scene

#: Areas are summed over so many places, which reach so many times the data's range beyond it.
NODES, REACH = 3_001, 0.5


def _prepared(fit: Fit, xs: Array) -> Array:
    assert fit.slice
    return fit.slice.prepared(np.column_stack([xs, 0 * xs]))


def _log_joint(fit: Fit, xs: Array) -> Array | None:
    assert fit.model
    try:
        return fit.model.log_joint(_prepared(fit, xs)) - fit.model.log_volume
    except NoDensity:
        return None


def offered_curves(fit: Fit) -> list[str]:
    """The keys of CURVES that a fit has, with the usual one first."""
    model = fit.model
    if model is None:
        return []
    kinds = []
    has_densities = _log_joint(fit, np.zeros(1)) is not None
    if has_densities:
        kinds = ["densities", "joint"] if model.ignores_priors else ["joint", "densities"]
    if (has_densities or isinstance(model, ProbabilisticModel)) and len(model.priors) > 1:
        kinds.append("posteriors")
    return [*kinds, "scores"] if model.is_classifier or not kinds else kinds


def curves_on_show(scene: Scene, fit: Fit) -> str:
    offered = offered_curves(fit) or ["densities"]
    return scene.curves if scene.curves in offered else offered[0]


def heights(fit: Fit, kind: str, xs: Array) -> Array:
    """A row for each class, component or score. Densities are per unit of the data."""
    model = fit.model
    assert model
    if kind == "scores":
        return model.scores(_prepared(fit, xs)).T
    if kind == "posteriors" and isinstance(model, ProbabilisticModel):
        return model.predict_proba(_prepared(fit, xs)).T
    log_joint = _log_joint(fit, xs)
    assert log_joint is not None
    if kind == "posteriors":
        return softmax(log_joint)[0]
    joint = np.exp(log_joint.clip(-200, 200))
    return joint if kind == "joint" else joint / np.maximum(model.priors, 1e-100)[:, None]


class OwnRule(NamedTuple):
    upper: int  #: which of the two classes it gives to the points above the threshold
    verdict: str


def takes_a_threshold(scene: Scene, fit: Fit) -> bool:
    return scene.is_line and fit.has_rule and len(fit.slots) == 2


def own_rule(scene: Scene, fit: Fit) -> OwnRule:
    """The user's threshold, the better way round. It is judged by the model's densities, or else by the points."""
    assert scene.threshold is not None
    joint, xs = _whole_densities(scene, fit)
    if joint is None:
        is_above, is_second = scene.plotted.X[:, 0] > scene.threshold, scene.points.labels == fit.slots[1]
        error = float(np.mean(is_above != is_second))
        figures = percent(min(error, 1 - error)), percent(fit.train.error or 0)
        return OwnRule(int(error <= 0.5), "training error {}; the learner's is {}".format(*figures))

    totals = joint.cumsum(axis=1) - joint / 2
    below = np.array([np.interp(scene.threshold, xs, total) for total in totals])
    above = joint.sum(axis=1) - below
    upper = int(above[0] + below[1] <= below[0] + above[1])
    errors = np.array([above[0], below[1]] if upper else [below[0], above[1]])
    if curves_on_show(scene, fit) == "densities":
        return OwnRule(upper, "errors {} and {}".format(*map(percent, errors / joint.sum(axis=1))))
    return OwnRule(upper, f"error {percent(errors.sum())}; the least is {percent(joint.min(axis=0).sum())}")


def error_area(scene: Scene, fit: Fit) -> float | None:
    """The probability of an error, if the model's densities were the true ones."""
    joint, xs = _whole_densities(scene, fit)
    if joint is None or fit.model is None:
        return None
    chosen = fit.model.winners(_prepared(fit, xs))
    return float(joint[(chosen != np.arange(len(joint))[:, None]) & (chosen < len(joint))].sum())


def _whole_densities(scene: Scene, fit: Fit) -> tuple[Array | None, Array]:
    """Each class's probability near each of some places. None unless the model has densities that sum to 1."""
    view = scene.with_all_in_view().view
    xs = view.centre[0] + view.size[0] * (0.5 + REACH) * np.linspace(-1, 1, NODES)
    if "joint" not in offered_curves(fit):
        return None, xs
    joint = heights(fit, "joint", xs) * (xs[1] - xs[0])
    return (joint / joint.sum() if abs(joint.sum() - 1) < 0.01 else None), xs
