"""What the learners make of a scene. Only what an edit has changed is computed again."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..algorithms import CannotFit, Data, Function, Gaussian, Learner, Model, Step, WithCosts
from ..algorithms.core.marks import Chart
from ..algorithms.core.model import NoDensity, ProbabilisticModel
from ..algorithms.core.numbers import Array
from ..algorithms.core.parameters import Configurable
from ..algorithms.core.progress import announce
from ..algorithms.decisions.truth import BayesDecision, Performance
from ..algorithms.local.guess import Guess
from .checking import verdict
from .points import Points
from .preparation import IDENTITY, Preparation, Transform, fit_transform
from .run import Run
from .scene import Costs, Scene
from .slices import AlongLine, Slice

T = TypeVar("T")
MAX_IMPORT_SECONDS = 1.0
#: In place of a class, where a model makes no decision.
UNDECIDED = -1
MAX_CURVE_POINTS = 5_000
#: A key of `Fit.automatic`, which no setting can have.
QUICK_RANGES = "quick ranges"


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


def _costs_of(scene: Scene, slots: list[int]) -> tuple[Array, Array, float | None]:
    """The priors, the losses and the cost of rejection, for these classes."""
    priors = np.array([scene.prior(k) for k in slots])
    losses = np.array([[scene.costs.loss(true, decided) for decided in slots] for true in slots])
    return priors / priors.sum(), losses, scene.costs.reject


def under_costs(model: Model, scene: Scene, slots: Array) -> Model:
    """The model that decides: the learned one, unless the scene's costs move it."""
    if not (scene.costs.for_learners and isinstance(model, ProbabilisticModel) and model.is_classifier):
        return model
    priors, losses, reject = _costs_of(scene, slots.tolist())
    return WithCosts(model, priors if scene.costs.priors else model.priors, losses, reject)


def decisions(model: Model, slots: Array, X: Array) -> Array:
    """The scene's class for each prepared point, or UNDECIDED."""
    return np.append(slots, UNDECIDED)[model.winners(X)]


@dataclass(frozen=True, eq=False)
class Score:
    """How a model does on a set of points."""

    size: int = 0
    predicted: Array | None = None  #: the scene's class for each point, from a classifier
    wrong: Array | None = None
    log_likelihood: float | None = None  #: per point, from a density

    @classmethod
    def of(cls, model: Model, slots: Array, X: Array, labels: Array) -> Score:
        """`X` has been prepared. A density is judged in the data's units."""
        if not len(X):
            return cls()
        if model.is_classifier:
            predicted = decisions(model, slots, X)
            return cls(len(X), predicted, (predicted != labels) & (predicted != UNDECIDED))
        try:
            mean = float(model.log_density(X).mean())
        except NoDensity:
            return cls(len(X))
        return cls(len(X), log_likelihood=mean - model.log_volume)

    @property
    def error(self) -> float | None:
        return None if self.wrong is None else float(self.wrong.mean())

    @property
    def undecided(self) -> int:
        return 0 if self.predicted is None else int(np.count_nonzero(self.predicted == UNDECIDED))


@dataclass(frozen=True, eq=False)
class Fit:
    """One learner at one step, or the reason why there is none."""

    learner: Learner
    refusal: str = ""
    run: Run | None = None
    index: int = 0
    step: Step | None = None
    slots: Array = field(default_factory=lambda: np.empty(0, dtype=int))
    train: Score = Score()
    test: Score = Score()
    facts: Sequence[tuple[str, str]] = ()
    charts: Sequence[Chart] = ()
    transform: Transform = IDENTITY
    slice: Slice | None = None  #: the model on the plot's plane
    has_rule: bool = False  #: a classifier's, which at the start of a run may be still to come
    errors: dict[str, Array] = field(default_factory=dict)  #: step and error, along the run, if the model can tell
    is_withheld: bool = False  #: in part or wholly, until a question is answered

    @property
    def model(self) -> Model | None:
        return self.step and self.step.model

    @property
    def message(self) -> str:
        if self.model is None or self.is_withheld:
            return self.refusal
        predicted = self.train.predicted
        if self.model.message or self.model.status == "running" or predicted is None or np.ptp(predicted):
            return self.model.message
        if predicted[0] == UNDECIDED:
            return "This rule decides on no training point."
        name = self.model.classes[np.searchsorted(self.slots, predicted[0])]
        return f"This rule gives every training point the class {name}." if self.train.error else ""

    @property
    def is_as_planned(self) -> bool:
        """Whether the run has stopped just where the user asked, so that its message is no news."""
        return self.model is not None and self.model.status == "limit" and self.model.ends_as_planned

    @property
    def in_trouble(self) -> bool:
        has_failed = self.model is not None and self.model.status in ("limit", "no-solution")
        return has_failed and not (self.is_as_planned or self.is_withheld)

    @property
    def idle_keys(self) -> set[str]:
        """The learner's settings that make no difference on these data."""
        return self.learner.idle_keys(self.run.data) if self.run else set()

    @cached_property
    def automatic(self) -> dict[str, Any]:
        """The automatic values that the parameters declare. Sliders are centred on them. It may call a plug-in."""
        if not (self.run and self.model):
            return {}
        declared = Configurable.resolved(self.learner.automatic(), self.run.data).settings()
        known = {key: value for key, value in declared.items() if value is not None}
        return self.model.params | known | {QUICK_RANGES: self.learner.quick_ranges(self.run.data)}


@dataclass(frozen=True, eq=False)
class Truth:
    rule: BayesDecision
    slots: list[int]
    performance: Performance

    @cached_property
    def function(self) -> Function:
        """On the plot."""
        return AlongLine(self.rule) if len(self.rule.groups[0][0].mean) == 1 else self.rule

    @classmethod
    def of(cls, scene: Scene) -> Truth | None:
        slots = scene.known_classes
        if len(slots) < 2 or not scene.features_on_show or scene.is_sliced:
            return None
        groups = [[scene.plane.shadow(gaussian) for gaussian in scene.truth if gaussian.label == k] for k in slots]
        rule = BayesDecision(groups, *_costs_of(scene, slots))
        return cls(rule, slots, rule.performance())


@dataclass(frozen=True, eq=False)
class Outcome:
    scene: Scene
    fits: tuple[Fit, ...]  #: one for each learner on show
    earlier: tuple[Function, ...] = ()  #: the active learner's scores on the plane, from the earlier samples
    truth: Truth | None = None
    verdict: tuple[str, bool] | None = None  #: of a check against a reference: the sentence, and whether they agree

    @property
    def active(self) -> Fit:
        return self.fits[self.scene.active]


def _as_asked(outcome: Outcome) -> Outcome:
    """Without whatever would give the answer away. Every part of the screen shows only an outcome, so none can."""
    withheld = outcome.scene.withheld

    def hidden(fit: Fit) -> Fit:
        if isinstance(fit.learner, Guess) or fit.model is None:
            return fit
        if withheld == "boundary":
            return Fit(fit.learner, is_withheld=True)
        fit = replace(fit, run=None, facts=(), errors={}, is_withheld=True)
        return fit if withheld == "step" else replace(fit, train=Score(), test=Score(), charts=())

    return Outcome(outcome.scene, tuple(map(hidden, outcome.fits)), () if withheld == "boundary" else outcome.earlier)


def _is_zero(model: Model) -> bool:
    """As the Perceptron's rule is before its first step."""
    return model.is_classifier and len(model.X) > 0 and not model.function(model.X[:: len(model.X) // 50 + 1]).any()


def fit_inputs(scene: Scene, learner: Learner, points: Points) -> tuple[Hashable, ...]:
    """Everything that a run depends on."""
    gaussians = scene.gaussians if learner.reads_gaussians else ()
    return learner, points, scene.preparation, scene.classes, gaussians, scene.table if learner.reads_table else None


class Evaluator:
    """Remembers the last scene's results, and nothing older."""

    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}
        self._used: set[Hashable] = set()
        self._last: Outcome | None = None
        self._warmed_up: set[str] = set()
        self._subject: Hashable = None

    def __call__(self, scene: Scene, subject: Hashable = None) -> Outcome:
        """`subject` names the document and the slide. Within one, a fit may restart from the last."""
        if scene.is_asking and scene.withheld == "costs":
            return replace(self(replace(scene.answered(), costs=Costs()), subject), scene=scene)
        if subject != self._subject:
            self._subject, self._last = subject, None
        self._used = set()
        fits = tuple(self._fit(scene, i) for i in range(len(scene.shown)))
        earlier = tuple(self._earlier(scene))
        truth = self._truth(scene) if scene.shows("truth") else None
        own, reference = fits[scene.active].run, None if scene.reference is None else fits[scene.reference].run
        checked = self._once((own, reference), lambda: verdict(own, reference)) if own and reference else None
        self._results = {key: self._results[key] for key in self._used}
        self._last = Outcome(scene, fits, earlier, truth, checked)
        return _as_asked(self._last) if scene.is_asking else self._last

    def fork(self) -> Evaluator:
        """One that knows the same results, for another thread."""
        other = Evaluator()
        other._results, other._last = dict(self._results), self._last
        other._warmed_up = self._warmed_up
        return other

    def _once(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._results:
            self._results[key] = compute()
        self._used.add(key)
        return self._results[key]

    def _run(self, scene: Scene, learner: Learner, points: Points, previous: Model | None) -> tuple[Run | str, Inputs]:
        """The run, or the reason why there is none."""

        def compute() -> tuple[Run | str, Inputs]:
            inputs = inputs_for(learner, scene, points, previous)
            try:
                run = Run(learner, inputs.data)
                if len(scene.shown) > 1 and learner.id not in self._warmed_up and run.seconds < MAX_IMPORT_SECONDS:
                    self._warmed_up.add(learner.id)  # fit times are on show, and the first may include an import
                    run = Run(learner, inputs.data)
            except CannotFit as refusal:
                return str(refusal), inputs
            return run, inputs

        return self._once(fit_inputs(scene, learner, points), compute)

    def _truth(self, scene: Scene) -> Truth | None:
        priors = tuple(map(scene.prior, scene.known_classes))
        return self._once((scene.truth, scene.costs, priors, scene.preparation), lambda: Truth.of(scene))

    def _earlier(self, scene: Scene) -> Iterator[Function]:
        for points in scene.earlier:
            run, inputs = self._run(scene, scene.learner, points, None)
            if isinstance(run, Run) and run.last.model.is_classifier:
                model = under_costs(run.last.model, scene, inputs.slots)
                yield Slice(model, inputs.transform, scene.plane, inputs.slots).function

    def _previous(self, scene: Scene, i: int) -> Model | None:
        """The same method's last result, from which it may restart."""
        if self._last is None or i >= len(self._last.fits):
            return None
        run = self._last.fits[i].run
        return run.last.model if run and scene.shown[i].learner.resumes_from(run.learner) else None

    def _fit(self, scene: Scene, i: int) -> Fit:
        learner = scene.shown[i].learner
        if len(scene.shown) > 1:
            announce(learner.title)
        run, inputs = self._run(scene, learner, scene.points, self._previous(scene, i))
        if isinstance(run, str):
            return Fit(learner, refusal=run)
        step = scene.step if scene.step is not None and i in (scene.active, scene.reference) else scene.shown[i].step
        index = run.last_index if step is None else min(step, run.last_index)
        costs = scene.costs if scene.costs.for_learners else None
        fit = self._once((run, index, scene.test, costs), lambda: _fit_at(index, run, inputs, scene))
        model, plane = fit.model, scene.plane
        if model is None:
            return fit
        errors = self._once((run, scene.test), lambda: _errors_along(run, inputs, scene))
        return self._once(
            (fit, plane), lambda: replace(fit, slice=Slice(model, fit.transform, plane, fit.slots), errors=errors)
        )


def _errors_along(run: Run, inputs: Inputs, scene: Scene) -> dict[str, Array]:
    """Of very many points, a sample stands for them."""
    curves = {}
    for name, points in ("training error", scene.points), ("test error", scene.test):
        rows = (
            np.random.default_rng(0).permutation(len(points))[:MAX_CURVE_POINTS]
            if len(points) > MAX_CURVE_POINTS
            else ...
        )
        history = run.last.model.history(inputs.transform(points.X[rows])) if run.last_index and len(points) else None
        if history is not None:
            steps, winners = history
            curves[name] = np.column_stack([steps, (inputs.slots[winners] != points.labels[rows]).mean(axis=1)])
    return curves


def _fit_at(index: int, run: Run, inputs: Inputs, scene: Scene) -> Fit:
    try:
        step = run[index]
        is_blank = index < run.last_index and _is_zero(step.model)
        model = step.model if is_blank else under_costs(step.model, scene, inputs.slots)
        step = step._replace(model=model)
        train, test = (
            Score(len(X)) if is_blank else Score.of(model, inputs.slots, X, points.labels)
            for X, points in ((run.data.X, scene.points), (inputs.transform(scene.test.X), scene.test))
        )
        facts, charts = list(model.facts()), list(model.charts())
    except CannotFit as refusal:
        return Fit(run.learner, refusal=str(refusal))
    has_rule = model.is_classifier and not is_blank
    return Fit(
        run.learner, "", run, index, step, inputs.slots, train, test, facts, charts, inputs.transform, None, has_rule
    )


def evaluate(scene: Scene) -> Outcome:
    """A fresh fit."""
    return Evaluator()(scene)
