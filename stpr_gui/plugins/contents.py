"""The three things that a plug-in file may hold, each made into a learner or a kernel. Runs in the child."""

import copy
import inspect
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from ..algorithms import Data, Function, Kernel, Learner, LinearRule, Model, Step
from ..algorithms.core.numbers import Array
from ..algorithms.core.parameters import always


class Mistake(Exception):
    """The plug-in does not keep to the interface."""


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
        return scores[:, 1:] - scores[:, :1] if self.classes == 2 else scores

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
    elif callable(names.get("kernel")):
        kind = _kernel_around(names["kernel"])
    else:
        raise Mistake("it must define classifier = ..., a subclass of Learner, or a function kernel(U, V)")
    kind.id = path.stem
    if "title" not in vars(kind):
        kind.title = path.stem
    return kind


def describe(kind: type[Learner] | type[Kernel]) -> dict[str, Any]:
    """The class attributes of the window's stand-in. The parameters go without their code."""
    instance = kind()
    attributes: dict[str, Any] = {}
    for key, declared in kind.declared.items():
        attributes[key] = parameter = copy.copy(declared)
        parameter.when, parameter.auto = always, None
    attributes |= {"title": str(kind.title), "is_kernel": isinstance(instance, Kernel)}
    if not isinstance(instance, Learner):
        return attributes
    flags = {name: bool(getattr(instance, name)) for name in ("reads_gaussians", "reads_table", "has_charts")}
    curves = (instance.curves,) if isinstance(instance.curves, str) else tuple(map(str, instance.curves))
    return (
        attributes | flags | {"curves": curves, "summary": instance.summary or " ".join((kind.__doc__ or "").split())}
    )


def require_valid(step: Step, kind: Any) -> Step:
    """Catch here, with a message, what would otherwise go wrong in the window."""
    model, expected = step.model, 1 if isinstance(kind.curves, str) else len(kind().curves)
    numbers = tuple(float(number) for number in np.atleast_1d(step.numbers))
    if len(numbers) < expected:
        raise Mistake(f"each Step needs a number for each of the learner's {expected} curves")
    if isinstance(model, LinearRule):
        width, classes = model.data.X.shape[1] + 1, len(model.classes)
        shape = (width,) if classes == 2 else (classes, width)
        if (
            model.v.shape not in (shape, (classes, width))
            or np.size(model.v if model.before is None else model.before) != model.v.size
        ):
            raise Mistake(f"for {classes} classes, LinearRule needs v = (w, b) of shape {shape}, not {model.v.shape}")
        if not (np.abs(model.v) < 1e150).all():
            raise Mistake("the weights have become NaN or infinite")
        model.focus = np.atleast_1d(model.focus).tolist()
        if not all(isinstance(i, int | np.integer) and 0 <= i < len(model.X) for i in model.focus):
            raise Mistake("focus must list the indices of training points")
    elif not isinstance(getattr(model, "function", None), Function):
        raise Mistake("a Model must set self.function to a Function")
    return Step(model, str(step.sentence), numbers, str(step.phase))
