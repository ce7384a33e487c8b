"""What a learner returns."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from .data import CannotFit, Data, as_points, column_names
from .functions import Function, chosen_class, one_per_class
from .marks import Chart, Diagram, Gallery, Lift, Mark
from .numbers import Array, abridged, count, log_sum_exp, number, percent, softmax
from .scaling import Scaling
from .threads import gains_from_threads, one_thread

Status = Literal["running", "converged", "limit", "no-solution"]


class NoDensity(CannotFit):
    """A model was asked for a density that it does not have."""


class Model:
    """A function of the input, and what there is to tell and draw about it.

    `function` has one output per class, and the largest wins; or, for two classes, a single output
    that is positive for the second. Subclasses work out `values` and `marks` only when asked,
    which keeps the steps of a long run cheap.
    """

    function: Function
    is_classifier = True
    can_abstain = False  #: `function` has one more output than classes, which stands for no decision
    ignores_priors = False  #: its decisions are read from the classes' densities alone
    surrogate = ""  #: the key of its loss in LOSSES, for two classes
    penalty = 0.0  #: it minimises the sum of those losses, and this times ‖w‖²/2
    status: Status = "running"
    message = ""  #: why the status is not `converged`, or what the user should know about the fit
    ends_as_planned = False  #: its `limit` is a length that the user chose, and so no failure
    features: tuple[str, ...] = ()  #: the names of the training points' columns, if they had any
    units: Scaling | None = None  #: see `Data.units`
    method = ""  #: the learner's title
    params: dict[str, Any]  #: the learner's settings, with automatic values resolved

    def __init__(self, data: Data) -> None:
        self.X, self.y, self.classes = data.X, data.y, data.classes
        self.features, self.units = data.features, data.units
        self.gaussians, self.table = data.gaussians, data.table

    def __repr__(self) -> str:
        """Such as <Perceptron (mapping='none', …): 250 points, 2 features, classes 0, 1; converged>."""
        settings = ", ".join(f"{key}={value!r}" for key, value in getattr(self, "params", {}).items())
        n, d = self.X.shape
        classes = f", classes {abridged([str(name) for name in self.classes])}" if self.is_classifier else ""
        data = f"{count(n, 'point')}, {count(d, 'feature')}{classes}"
        return f"<{self.method or type(self).__name__} ({settings}): {data}; {self.status}>"

    def describe(self, function: Function) -> dict[str, Any]:
        """Its coefficients, in the data's units."""
        return (function.after(self.units) if self.units else function).description()

    @property
    def log_volume(self) -> float:
        """What its log densities exceed those in the data's units by."""
        return self.units.log_volume if self.units else 0.0

    @property
    def scores(self) -> Function:
        """The method's own scores, where `function` is only a smoother stand-in that chooses the same class."""
        return self.function

    def checked(self, X: ArrayLike) -> Array:
        """`X` as an array. If it has named columns, as the training points had, they go by their names."""
        points, names = as_points(X, copy=None), column_names(X)
        if names and self.features and names != self.features:
            if sorted(names) != sorted(self.features) or len(set(names)) < len(names):
                raise CannotFit(f"The model takes the columns {', '.join(self.features)}, not {', '.join(names)}.")
            points = points[:, [names.index(name) for name in self.features]]
        if points.shape[1] != self.X.shape[1]:
            raise CannotFit(f"The model takes points of {self.X.shape[1]} coordinates, not {points.shape[1]}.")
        return points

    def _apply(self, function: Callable[[Array], Array], X: ArrayLike) -> Array:
        points = self.checked(X)
        with nullcontext() if gains_from_threads(points.shape) else one_thread:
            return function(points)

    def decision_function(self, X: ArrayLike) -> Array:
        scores = self._apply(self.scores, X)
        return scores[:, 0] if self.is_classifier and scores.shape[1] == 1 else scores

    def winners(self, X: ArrayLike) -> Array:
        """The index of each point's class, or of its component if the model is no classifier."""
        scores = self._apply(self.scores, X).T
        return chosen_class(scores) if self.is_classifier else scores.argmax(axis=0)

    def predict(self, X: ArrayLike) -> Array:
        """Each point's class, or None where the model abstains."""
        if not self.is_classifier:
            return self.winners(X)
        return (np.append(self.classes.astype(object), [None]) if self.can_abstain else self.classes)[self.winners(X)]

    @property
    def priors(self) -> Array:
        """P(k) of each class, or of each component if the model is no classifier."""
        sizes = np.bincount(self.y, minlength=len(self.classes)) + (not len(self.y))  # without points they are equal
        return sizes / sizes.sum() if self.is_classifier else np.ones(1)

    def log_joint(self, X: Array) -> Array:
        """log P(k) p(x | k), with a row for each of the `priors`, if the model has densities."""
        raise NoDensity("This method estimates no density; the Gaussian, EM, histogram and neighbour methods do.")

    def log_density(self, X: ArrayLike) -> Array:
        """log p(x) for each point, if the model has a density."""
        return log_sum_exp(self._apply(self.log_joint, X))

    @property
    def values(self) -> dict[str, Any]:
        """The method's own numbers, in the data's units."""
        return {}

    def facts(self) -> Iterable[tuple[str, str]]:
        """The few numbers worth showing in the window, each with its name."""
        return ()

    def marks(self) -> Iterable[Mark]:
        """In the coordinates of `X`. A plug-in is asked only when those are two."""
        return ()

    def marks_at(self, point: Array) -> Iterable[Mark]:
        """What to draw while the cursor is at `point`."""
        return ()

    def charts(self) -> Iterable[Chart]:
        return ()

    def substituted(self) -> str:
        """The learner's `formula`, with the present numbers put in."""
        return ";  ".join(f"{name.removesuffix(' =')} = {value}" for name, value in list(self.facts())[:2])

    def lift(self) -> Lift | None:
        """For two features: an image of the feature space in which the model is linear, if it has one."""
        return None

    def diagram(self) -> Diagram | None:
        return None

    def nodes_at(self, point: Array) -> dict[int, str]:
        """The diagram's nodes that take part in the decision on one point, each perhaps with its value."""
        return {}

    def history(self, X: Array) -> tuple[Array, Array] | None:
        """Some of the steps that led here, and each one's winners, if those are quick to find: steps × points."""
        return None

    def galleries(self) -> Iterable[Gallery]:
        """What the model has that can be seen as images."""
        return ()

    def galleries_at(self, point: Array) -> Iterable[Gallery]:
        """The same, for its decision on one image."""
        return ()

    def reconstruct(self, X: ArrayLike) -> Array | None:
        """Each point as the model's components give it back, if it has any."""
        return None

    def reading(self, point: Array) -> str:
        """The model's value at one point, in words."""
        scores = np.atleast_1d(self.decision_function([point])[0])
        return f"f = {number(scores.max())} → class {self.predict([point])[0]}"


class ProbabilisticModel(Model):
    """Its scores are log probabilities, up to a common term; or the log odds of two classes."""

    @property
    def log_posteriors(self) -> Function:
        return self.scores

    def predict_proba(self, X: ArrayLike) -> Array:
        """P(k | x), with a row for each point and a column for each class, or component."""
        scores = self._apply(self.log_posteriors, X).T
        return softmax(one_per_class(scores) if self.is_classifier else scores)[0].T

    def reading(self, point: Array) -> str:
        if not self.is_classifier:
            return f"p(x) = {number(np.exp(self.log_density([point])[0] - self.log_volume))}"
        (posteriors,) = self.predict_proba([point])
        return f"P(class {self.classes[posteriors.argmax()]} | x) = {percent(posteriors.max())}"
