"""A Python script that holds a scene's data and repeats the active learner's fit."""

from ..algorithms import Data, WithCosts
from ..algorithms.core.numbers import Array
from ..scene.outcome import Outcome
from ..scene.preparation import Transform
from ..scene.reports import plain
from .disk import FileProblem


def _imports(data: Data, plugin: str) -> list[str]:
    names = "Gaussian, make_learner" if data.gaussians else "make_learner"
    loading = ["from stpr_gui.plugins import load_plugin", "", f"load_plugin({plugin!r})"] if plugin else [""]
    return ["import numpy as np", "", f"from stpr_gui.algorithms import {names}", *loading]


def _preparing(transform: Transform) -> str:
    scaling, axes = transform.scaling, transform.axes
    lines = [f"X = X[:, {transform.columns}]"] if transform.columns else []
    if scaling:
        lines.append(f"X = (X - {scaling.centre.tolist()}) / {scaling.spread.tolist()}")
    if axes is not None:
        lines.append(f"X = X @ np.array({axes.tolist()})  # the first two principal components")
    return "".join(f"\n{line}" for line in lines)


def _inputs(data: Data, X: Array, transform: Transform) -> dict[str, str]:
    """Each argument of `fit`, with the statement that defines it."""
    inputs = {}
    if len(data.X):
        inputs["X"] = f"X = np.array({X.tolist()!r}){_preparing(transform)}"
        inputs["y"] = f"y = np.array({data.y.tolist()!r})  # 0, 1… stand for {data.classes.tolist()!r}"
    if data.gaussians:
        rows = (f"    Gaussian({g.mean.tolist()}, {g.covariance.tolist()}, {g.label}),\n" for g in data.gaussians)
        inputs["gaussians=gaussians"] = f"gaussians = [\n{''.join(rows)}]"
    if data.table is not None:
        inputs["table=table"] = f"table = {data.table.counts.tolist()!r}"
    return inputs


def python_script(outcome: Outcome) -> str:
    fit = outcome.active
    if fit.model is None or fit.run is None:
        raise FileProblem(f"There is no fit to copy. {fit.message}")
    inputs = _inputs(fit.run.data, outcome.scene.points.X, fit.transform)
    settings = [
        f"{key}={plain(value)!r}"
        for key, value in fit.model.params.items()
        if key != "max_steps" or fit.learner.settings()[key]
    ]
    arguments = ", ".join(inputs)
    lines = [
        *_imports(fit.run.data, fit.learner.plugin_file()),
        *inputs.values(),
        "",
        f"learner = make_learner({', '.join([repr(fit.learner.id), *settings])})",
        f"model = learner.fit({arguments})"
        if fit.index == fit.run.last_index
        else f"model = next(step for i, step in enumerate(learner.steps({arguments})) if i == {fit.index}).model",
        "print(model.status, model.values)",
    ]
    if isinstance(fit.model, WithCosts):
        costs = fit.model.priors.tolist(), fit.model.losses.tolist(), fit.model.reject_cost
        lines[-1:-1] = [
            "from stpr_gui.algorithms import WithCosts",
            "model = WithCosts(model, {}, {}, {})".format(*costs),
        ]
    if fit.model.can_abstain and "X" in inputs:
        lines.append('print("training error:", np.mean([k not in (own, None) for k, own in zip(model.predict(X), y)]))')
    elif fit.model.is_classifier and "X" in inputs:
        lines.append('print("training error:", np.mean(model.predict(X) != y))')
    return "\n".join(lines) + "\n"
