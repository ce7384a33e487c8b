"""A fit in words and numbers."""

import math
from typing import Any

import numpy as np

from ..algorithms import Model, WithCosts
from ..algorithms.core.numbers import number, percent
from ..algorithms.core.parameters import Number, Options, Parameter
from .inputs import UNDECIDED
from .outcome import Fit, Outcome, Truth


def plain(value: Any) -> Any:
    """`value` as strict JSON can hold it: lists for arrays, and "inf" for infinity."""
    if isinstance(value, np.ndarray | np.generic):
        is_finite = value.dtype.kind != "f" or np.isfinite(value).all()
        return value.tolist() if is_finite else plain(value.tolist())
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def report(outcome: Outcome) -> dict[str, Any]:
    """The object that `stpr fit --json` prints, and that "Export model" saves."""
    fit, scene = outcome.active, outcome.scene
    assert fit.model
    unfinished = fit.model.status == "running"
    undecided = {"train_undecided": fit.train.undecided, "test_undecided": fit.test.undecided}
    return plain(
        {
            "learner": fit.learner.id,
            "params": fit.model.params,
            "status": "limit" if unfinished else fit.model.status,
            "message": f"Stopped at step {fit.index}, before the end of the run." if unfinished else fit.message,
            "n_train": len(scene.points),
            "features": [scene.features[j] for j in scene.used],
            "label": scene.label,
            "standardised": scene.preparation.standardise,
            "classes": fit.model.classes.tolist(),
            "train_error": fit.train.error,
            "test_error": fit.test.error,
            "values": fit.model.values,
        }
        | _projection(fit)
        | (undecided if fit.model.can_abstain else {})
    )


def _projection(fit: Fit) -> dict[str, Any]:
    """What takes a point to its principal components, in which the values then are."""
    scaling, axes = fit.transform.scaling, fit.transform.axes
    if axes is None or scaling is None:
        return {}
    return {"projection": {"centre": scaling.centre, "directions": axes.T / scaling.spread}}


def _in_effect(fit: Fit) -> list[tuple[Parameter[Any], Any]]:
    idle = fit.idle_keys
    return [(parameter, value) for parameter, value in fit.learner.parameters() if parameter.key not in idle]


def describe(fit: Fit, numbers: bool = True) -> str:
    """A short name that tells a learner from others of its kind, such as “SVM, RBF, σ = 0.5”."""
    words = [fit.learner.short_title or fit.learner.title]
    for parameter, value in _in_effect(fit):
        if isinstance(parameter, Options) and (value != parameter.default or parameter.key == "kernel"):
            words.append(parameter.phrase(value))
        elif numbers and isinstance(parameter, Number) and value != parameter.default:
            words.append(f"{parameter.symbol} = {number(value)}")
    return ", ".join(words)


def result_in_words(fit: Fit) -> str:
    """Such as “SVM, RBF, σ = 0.5, C = 10: training error 12.4 %.”, with automatic values resolved."""
    if not fit.model:
        return ""
    words = [describe(fit, numbers=False)]
    for parameter, value in _in_effect(fit):
        used = fit.model.params.get(parameter.key)
        if isinstance(parameter, Number) and (value != parameter.default or (used and not parameter.advanced)):
            words.append(f"{parameter.symbol} = {number(value if used is None else used)}")
    if fit.model.status == "running":
        words.append(f"at step {fit.index:,}")
    errors = [
        f"{part} error {percent(score.error)}" + (f" with {score.undecided:,} undecided" if score.undecided else "")
        for part, score in (("training", fit.train), ("test", fit.test))
        if score.error is not None
    ]
    figures = ", ".join(errors) or "".join(f"{name} {figure}" for name, figure in fit.facts[:1])
    return ": ".join(filter(None, [", ".join(words), figures])) + "."


def ending_in_words(model: Model) -> str:
    """How a run ended, given its last model."""
    if model.status == "limit":
        return "as asked for" if model.ends_as_planned else "not converged"
    return model.status.replace("-", " ")


def truth_in_words(truth: Truth) -> str:
    error, rejected, risk = truth.performance
    words = [f"Bayes error {100 * error:.2f} %"]
    if rejected > 0:
        words.append(f"{100 * rejected:.1f} % rejected")
    if abs(risk - error) > 1e-9:
        words.append(f"risk {number(risk)}")
    return ", ".join(words)


def risk_in_words(outcome: Outcome) -> str:
    """The active learner's mean loss under the scene's costs, with each class counted by its prior."""
    fit, scene = outcome.active, outcome.scene
    if scene.is_asking:
        return ""
    if not isinstance(fit.model, WithCosts):
        return "This learner gives no probabilities of classes, so these do not move it." if fit.has_rule else ""
    part, score, points = ("test", fit.test, scene.test) if len(scene.test) else ("training", fit.train, scene.points)
    if score.predicted is None or not np.isin(fit.slots, points.labels).all():
        return ""
    decided = np.where(score.predicted == UNDECIDED, -1, np.searchsorted(fit.slots, score.predicted))
    risks = [costs[decided[points.labels == k]].mean() for k, costs in zip(fit.slots, fit.model.costs, strict=True)]
    return f"The learner's risk on the {part} points is {number(fit.model.priors @ risks)}."
