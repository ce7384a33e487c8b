"""What the learners make of a scene. Only what an edit has changed is computed again."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ..algorithms import CannotFit, Data, Gaussian, Learner, Model, Step
from ..algorithms.core.marks import Chart, Mark
from ..algorithms.core.model import NoDensity
from ..algorithms.core.numbers import Array
from ..algorithms.core.parameters import Configurable
from ..algorithms.gaussians.decision import BayesDecision, Performance
from .checking import verdict
from .run import Run
from .scene import Points, Scene

T = TypeVar("T")


def data_for(learner: Learner, scene: Scene, points: Points, previous: Model | None = None) -> tuple[Data, Array]:
    """The learner's input, and the scene's class for each of its classes. It sees only those that have data."""
    gaussians = scene.gaussians if learner.reads_gaussians else ()
    present = np.bincount(points.labels, minlength=len(scene.classes)) > 0
    present[[gaussian.label for gaussian in gaussians]] = True
    slots, index = np.flatnonzero(present), np.cumsum(present) - 1
    renumbered = tuple(Gaussian(g.mean, g.covariance, int(index[g.label])) for g in gaussians)
    table = scene.table if learner.reads_table else None
    return Data(points.X, index[points.labels], np.array(scene.classes)[slots], renumbered, table, previous), slots


@dataclass(frozen=True, eq=False)
class Score:
    """How a model does on a set of points."""

    size: int = 0
    predicted: Array | None = None  #: the scene's class for each point, from a classifier
    wrong: Array | None = None
    log_likelihood: float | None = None  #: per point, from a density

    @classmethod
    def of(cls, model: Model, slots: Array, points: Points) -> Score:
        if not len(points):
            return cls()
        if model.is_classifier:
            predicted = slots[model.winners(points.X)]
            return cls(len(points), predicted, predicted != points.labels)
        try:
            return cls(len(points), log_likelihood=float(model.log_density(points.X).mean()))
        except NoDensity:
            return cls(len(points))

    @property
    def error(self) -> float | None:
        return None if self.wrong is None else float(self.wrong.mean())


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
    marks: Sequence[Mark] = ()
    charts: Sequence[Chart] = ()
    has_rule: bool = False  #: a classifier's, which at the start of a run may be still to come

    @property
    def model(self) -> Model | None:
        return self.step and self.step.model

    @property
    def message(self) -> str:
        if self.model is None:
            return self.refusal
        predicted = self.train.predicted
        if self.model.message or self.model.status == "running" or predicted is None or np.ptp(predicted):
            return self.model.message
        name = self.model.classes[np.searchsorted(self.slots, predicted[0])]
        return f"This rule gives every training point the class {name}." if self.train.error else ""

    @property
    def is_as_planned(self) -> bool:
        """Whether the run has stopped just where the user asked, so that its message is no news."""
        return self.model is not None and self.model.status == "limit" and self.model.ends_as_planned

    @property
    def in_trouble(self) -> bool:
        return self.model is not None and self.model.status in ("limit", "no-solution") and not self.is_as_planned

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
        return self.model.params | {key: value for key, value in declared.items() if value is not None}


@dataclass(frozen=True, eq=False)
class Truth:
    rule: BayesDecision
    slots: list[int]
    performance: Performance

    @classmethod
    def of(cls, scene: Scene) -> Truth | None:
        slots = scene.known_classes
        if len(slots) < 2:
            return None
        priors = np.array([scene.costs.prior(k) for k in slots])
        losses = np.array([[scene.costs.loss(true, decided) for decided in slots] for true in slots])
        reject = scene.costs.reject
        rule = BayesDecision(
            [[gaussian for gaussian in scene.truth if gaussian.label == k] for k in slots],
            priors / priors.sum(),
            losses,
            None if reject is None or reject >= losses.max() else reject,  # else it could never pay
        )
        return cls(rule, slots, rule.performance())


@dataclass(frozen=True, eq=False)
class Outcome:
    scene: Scene
    fits: tuple[Fit, ...]  #: one for each learner on show
    earlier: tuple[Model, ...] = ()  #: the active learner on the earlier samples
    truth: Truth | None = None
    verdict: tuple[str, bool] | None = None  #: of a check against a reference: the sentence, and whether they agree

    @property
    def active(self) -> Fit:
        return self.fits[self.scene.active]


def _is_zero(model: Model) -> bool:
    """As the Perceptron's rule is before its first step."""
    return model.is_classifier and len(model.X) > 0 and not model.function(model.X[:: len(model.X) // 50 + 1]).any()


def fit_inputs(scene: Scene, learner: Learner, points: Points) -> tuple[Hashable, ...]:
    """Everything that a run depends on."""
    gaussians = scene.gaussians if learner.reads_gaussians else ()
    return learner, points, scene.classes, gaussians, scene.table if learner.reads_table else None


class Evaluator:
    """Remembers the last scene's results, and nothing older."""

    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}
        self._used: set[Hashable] = set()
        self._last: Outcome | None = None

    def __call__(self, scene: Scene) -> Outcome:
        self._used = set()
        fits = tuple(self._fit(scene, i) for i in range(len(scene.shown)))
        runs = [self._run(scene, scene.learner, points, None)[0] for points in scene.earlier]
        earlier = tuple(run.last.model for run in runs if isinstance(run, Run) and run.last.model.is_classifier)
        truth = self._once((scene.truth, scene.costs), lambda: Truth.of(scene)) if scene.shows("truth") else None
        own, reference = fits[scene.active].run, None if scene.reference is None else fits[scene.reference].run
        checked = self._once((own, reference), lambda: verdict(own, reference)) if own and reference else None
        self._results = {key: self._results[key] for key in self._used}
        self._last = Outcome(scene, fits, earlier, truth, checked)
        return self._last

    def fork(self) -> Evaluator:
        """One that knows the same results, for another thread."""
        other = Evaluator()
        other._results, other._last = dict(self._results), self._last
        return other

    def _once(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._results:
            self._results[key] = compute()
        self._used.add(key)
        return self._results[key]

    def _run(self, scene: Scene, learner: Learner, points: Points, previous: Model | None) -> tuple[Run | str, Array]:
        def compute() -> tuple[Run | str, Array]:
            data, slots = data_for(learner, scene, points, previous)
            try:
                modules, run = len(sys.modules), Run(learner, data)
                if len(scene.shown) > 1 and len(sys.modules) > modules:  # an import is no part of a fit's time
                    run = Run(learner, data)
                return run, slots
            except CannotFit as refusal:
                return str(refusal), slots

        return self._once(fit_inputs(scene, learner, points), compute)

    def _previous(self, scene: Scene, i: int) -> Model | None:
        """The same method's last result, if this scene is an edit of the last one."""
        last = self._last
        if (
            last is None
            or i >= len(last.fits)
            or (last.scene.title, last.scene.caption) != (scene.title, scene.caption)
        ):
            return None
        run = last.fits[i].run
        return run.last.model if run and scene.shown[i].learner.resumes_from(run.learner) else None

    def _fit(self, scene: Scene, i: int) -> Fit:
        learner = scene.shown[i].learner
        run, slots = self._run(scene, learner, scene.points, self._previous(scene, i))
        if isinstance(run, str):
            return Fit(learner, refusal=run)
        stepped = scene.step is not None and i in (scene.active, scene.reference)
        index = min(scene.step or 0, run.last_index) if stepped else run.last_index

        def compute() -> Fit:
            try:
                model = (step := run[index]).model
                is_blank = index < run.last_index and _is_zero(model)
                train, test = (
                    Score(len(points)) if is_blank else Score.of(model, slots, points)
                    for points in (scene.points, scene.test)
                )
                shown = list(model.facts()), list(model.marks()), list(model.charts())
            except CannotFit as refusal:
                return Fit(learner, refusal=str(refusal))
            return Fit(learner, "", run, index, step, slots, train, test, *shown, model.is_classifier and not is_blank)

        return self._once((run, index, scene.test), compute)


def evaluate(scene: Scene) -> Outcome:
    """A fresh fit."""
    return Evaluator()(scene)
