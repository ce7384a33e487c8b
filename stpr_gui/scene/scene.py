"""A Scene is everything that decides a picture. It is immutable, so undo is a list and a lesson is a file."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..algorithms import SVM, CountTable, Gaussian, Learner
from ..algorithms.core.numbers import Array
from ..algorithms.core.spots import Spots, may_coincide
from .generators import Generator
from .projection import Projection
from .view import View

MAX_CLASSES = 12
MAX_POINTS = 500_000
MAX_GAUSSIANS = 60
MAX_LEARNERS = 6
MAX_EARLIER_SAMPLES = 20
MAX_SCENES = 200
MAX_CAPTION_LENGTH = 5_000

LAYERS = {
    "regions": "Regions",
    "boundary": "Boundary",
    "points": "Training points",
    "test": "Test points",
    "errors": "Misclassified points",
    "margins": "Margins and contours",
    "rings": "Support vectors",
    "ellipses": "Ellipses",
    "geometry": "Other geometry",
    "gaussians": "Drawn Gaussians",
    "truth": "True Bayes boundary",
    "charts": "Charts",
}


class CannotEdit(ValueError):
    """An edit is refused; the message says why."""


@dataclass(frozen=True, eq=False)
class Points:
    X: Array = field(default_factory=lambda: np.empty((0, 2)))  #: a row for each point, and a column for each feature
    labels: Array = field(default_factory=lambda: np.empty(0, dtype=int))  #: indices into the scene's classes
    is_sample: bool = False  #: drawn at random, and untouched since

    @cached_property
    def spots(self) -> Spots | None:
        """None unless some points coincide."""
        if not may_coincide(self.X):
            return None
        spots = Spots.of(self.X, self.labels, self.labels.max() + 1)
        return spots if len(spots.places) < len(self) else None

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, which: Array | slice) -> Points:
        return Points(self.X[which], self.labels[which])

    def __add__(self, other: Points) -> Points:
        return Points(np.vstack([self.X, other.X]), np.concatenate([self.labels, other.labels]))


NO_POINTS = Points()


@dataclass(frozen=True)
class Shown:
    """A learner on show. Those with the same `panel` are overlaid; the others stand side by side."""

    learner: Learner
    panel: int = 0
    is_reference: bool = False  #: the active learner is checked against it, step by step


@dataclass(frozen=True)
class Costs:
    """What the true Bayes rule weighs. Entries are by class; missing ones take their defaults."""

    priors: tuple[float, ...] = ()  #: relative; 1 by default
    losses: tuple[tuple[float, ...], ...] = ()  #: true class × decision; by default 1 for an error
    reject: float | None = None

    def prior(self, k: int) -> float:
        return self.priors[k] if k < len(self.priors) else 1.0

    def loss(self, true: int, decided: int) -> float:
        return self.losses[true][decided] if max(true, decided) < len(self.losses) else float(true != decided)


STUDIES = {"confusion": "Confusion", "roc": "ROC", "folds": "Folds", "sweep": "Sweep"}


@dataclass(frozen=True)
class Study:
    """How the active learner is being judged."""

    kind: str = "confusion"  #: a key of STUDIES
    measure: str = "test"  #: train, cv or test; without test points, cross-validation stands in for them
    folds: int = 5
    keys: tuple[str, ...] = ()  #: the one or two parameters to sweep
    threshold: float = 0.0  #: on the ROC curve

    def measure_in(self, scene: Scene) -> str:
        return "cv" if self.measure == "test" and not len(scene.test) else self.measure


@dataclass(frozen=True)
class Scene:
    title: str = ""
    caption: str = ""
    axes: tuple[str, str] = ("x₁", "x₂")
    classes: tuple[str, ...] = ("A", "B")
    points: Points = NO_POINTS
    test: Points = NO_POINTS
    gaussians: tuple[Gaussian, ...] = ()  #: drawn by hand
    table: CountTable | None = None
    generator: Generator | None = None  #: what made the points, until they are edited
    source: tuple[Gaussian, ...] = ()  #: the distribution that the points came from, if known
    costs: Costs = Costs()
    earlier: tuple[Points, ...] = ()  #: training sets from before "Resample"
    shown: tuple[Shown, ...] = (Shown(SVM()),)
    active: int = 0  #: the learner that the form and the timeline are about
    step: int | None = None  #: of the active learner's run; None is its end
    study: Study | None = None
    seed: int = 0
    view: View = field(default_factory=View)
    hidden: frozenset[str] = frozenset({"test", "truth"})
    projection: Projection | None = None  #: if the points are a file's principal components; not saved

    @property
    def learner(self) -> Learner:
        return self.shown[self.active].learner

    @property
    def panels(self) -> list[list[int]]:
        """For each plot, the indices of its learners."""
        numbers = sorted({entry.panel for entry in self.shown})
        return [[i for i, entry in enumerate(self.shown) if entry.panel == number] for number in numbers]

    def leader_of(self, panel: list[int]) -> int:
        """The learner whose regions and marks a plot shows."""
        return self.active if self.active in panel else panel[0]

    @property
    def reference(self) -> int | None:
        return next((i for i, entry in enumerate(self.shown) if entry.is_reference and i != self.active), None)

    @property
    def truth(self) -> tuple[Gaussian, ...]:
        return self.gaussians or self.source

    @property
    def known_classes(self) -> list[int]:
        """Those whose distribution is in `truth`."""
        return sorted({gaussian.label for gaussian in self.truth})

    @property
    def shows_table(self) -> bool:
        """Whether the plot is a table's cells, and so not the plane in which points are drawn."""
        return self.table is not None and self.learner.reads_table

    def shows(self, layer: str) -> bool:
        return layer not in self.hidden

    def contents(self) -> Scene:
        """Without how it is being looked at: the view, the step, and which learner is active."""
        return replace(self, view=View(), step=None, active=0)
