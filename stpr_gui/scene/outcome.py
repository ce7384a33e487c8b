"""What the learners have made of a scene."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..algorithms import Function, Learner, Model, Step
from ..algorithms.core.marks import Chart
from ..algorithms.core.model import NoDensity
from ..algorithms.core.numbers import Array
from ..algorithms.core.parameters import Configurable
from ..algorithms.decisions.truth import BayesDecision, Performance
from .inputs import UNDECIDED, costs_of, decisions
from .preparation import IDENTITY, Transform
from .run import Run
from .scene import Scene
from .slices import AlongLine, Slice

#: A key of `Fit.automatic`, which no setting can have.
QUICK_RANGES = "quick ranges"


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
        rule = BayesDecision(groups, *costs_of(scene, slots))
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
