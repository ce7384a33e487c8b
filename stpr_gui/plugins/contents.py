"""The three things that a plug-in file may hold, each made into a learner or a kernel. Runs in the child."""

import copy
import inspect
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from ..algorithms import BadSetting, Data, Function, Kernel, Learner, Model, NoSolution, Step
from ..algorithms.core.functions import single_if_two
from ..algorithms.core.numbers import Array
from ..algorithms.core.parameters import always
from . import checks
from .checks import Mistake

_FLAGS = "reads_gaussians", "reads_table", "has_charts", "has_diagram", "has_weights", "classifies"


class Predictions(Function):
    """`predict` always decides. The classifier's own scores, where they agree with it, make the boundary smooth."""

    def __init__(self, classifier: Any, classes: int) -> None:
        self.classifier, self.classes = classifier, classes

    def __call__(self, X: Array) -> Array:
        predicted = np.asarray(self.classifier.predict(X)).ravel()
        if len(predicted) != len(X) or not np.isin(predicted, np.arange(self.classes)).all():
            raise Mistake("predict must return, for each point, one of the labels that fit was given")
        chosen = predicted[:, None] == np.arange(self.classes)
        scores = self._own_scores(X)
        if scores is None or scores.shape != chosen.shape or not np.isfinite(scores).all():
            scores = chosen.astype(float)
        else:
            best = scores.max(axis=1, keepdims=True)
            scores = np.where(chosen, best + 1e-12 * np.abs(best) + 1e-200, scores)
        return single_if_two(scores.T).T

    def _own_scores(self, X: Array) -> Array | None:
        for method in ("decision_function", "predict_proba"):
            if hasattr(self.classifier, method):
                scores = np.asarray(getattr(self.classifier, method)(X), dtype=float)
                return np.column_stack([0 * scores, scores]) if scores.ndim == 1 else scores
        return None


class Fitted(Model):
    def __init__(self, data: Data, classifier: Any) -> None:
        super().__init__(data)
        self.function = Predictions(classifier, len(data.classes))


def _learner_around(classifier: Any) -> type[Learner]:
    if inspect.isclass(classifier) or not all(callable(getattr(classifier, name, None)) for name in ("fit", "predict")):
        raise Mistake("classifier must be an object with fit and predict, such as classifier = SVC()")

    class Wrapped(Learner):
        summary = f"Your own classifier: {type(classifier).__name__}."

        def run(self, data: Data) -> Iterator[Step]:
            fresh = copy.deepcopy(classifier)
            fresh.fit(data.X.copy(), data.y.copy())
            yield Step(Fitted(data, fresh), "Fitted.")

    return Wrapped


def _kernel_around(function: Any) -> type[Kernel]:
    class Wrapped(Kernel):
        def __call__(self, U: Array, V: Array) -> Array:
            K = np.asarray(function(U, V), dtype=float)
            if K.shape != (len(U), len(V)):
                raise Mistake("kernel(U, V) gets points as rows, and must return a len(U) × len(V) matrix")
            return K

    return Wrapped


def find_contents(module: ModuleType, path: Path) -> type[Learner] | type[Kernel]:
    names = vars(module)
    own = [kind for kind in names.values() if inspect.isclass(kind) and kind.__module__ == module.__name__]
    found = [kind for base in (Kernel, Learner) for kind in own if issubclass(kind, base)]
    kind: type[Learner] | type[Kernel]
    if "classifier" in names:
        kind = _learner_around(names["classifier"])
    elif found:
        kind = found[-1]  # a learner rather than a kernel, and a subclass rather than its base
        loops = [vars(kind)[name] for name in ("learn", "run") if name in vars(kind)]
        if loops and "algorithm" not in vars(kind):
            kind.algorithm = staticmethod(loops[0])  # type: ignore[union-attr, method-assign]
    elif callable(names.get("kernel")):
        kind = _kernel_around(names["kernel"])
    else:
        raise Mistake("it must define classifier = ..., a subclass of Learner, or a function kernel(U, V)")
    if issubclass(kind, Learner):
        _check_its_steps(kind)
    kind.id = path.stem
    if "title" not in vars(kind):
        kind.title = path.stem
    return kind


def _curves_of(learner: Learner) -> tuple[str, ...]:
    return (learner.curves,) if isinstance(learner.curves, str) else tuple(map(str, learner.curves))


def describe(kind: type[Learner] | type[Kernel]) -> dict[str, Any]:
    """The class attributes of the window's stand-in. The parameters go without their code."""
    attributes: dict[str, Any] = {}
    for key, declared in kind.declared.items():
        checks.declaration(declared)
        attributes[key] = parameter = copy.copy(declared)
        parameter.when, parameter.in_effect, parameter.auto = always, always, None
    try:
        instance = kind()
    except BadSetting as problem:
        raise Mistake(f"a default is not allowed: {problem}") from None
    attributes |= {"title": str(kind.title), "is_kernel": isinstance(instance, Kernel)}
    if not isinstance(instance, Learner):
        return attributes
    flags = {name: bool(getattr(instance, name)) for name in _FLAGS}
    summary = " ".join(str(instance.summary or kind._written_doc).split())
    return attributes | flags | {"curves": _curves_of(instance), "summary": summary, "formula": str(instance.formula)}


def _check_its_steps(kind: type[Learner]) -> None:
    run = kind.run

    def checked_run(self: Learner, data: Data) -> Iterator[Step | NoSolution]:
        curves = len(_curves_of(self))
        return checks.each(run(self, data), lambda item: checks.step(item, data, curves), "a learner")

    kind.run = checked_run  # type: ignore[method-assign]
