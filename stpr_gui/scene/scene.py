"""A Scene is everything that decides a picture. It is immutable, so undo is a list and a lesson is a file."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from ..algorithms import SVM, CountTable, Gaussian, Learner
from .generators import Generator
from .plane import PRINCIPAL_AXES, WHOLE_PLANE, Plane, in_plane, plane_of
from .points import NO_POINTS, Points
from .preparation import Preparation, fit_transform
from .view import View

MAX_CLASSES = 12
MAX_POINTS = 500_000
MAX_FEATURES = 5_000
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
    features: tuple[str, ...] = ("x₁", "x₂")  #: their names
    columns: tuple[str, ...] = ()  #: their names in the file that they came from, by which test points are matched
    label: str | None = None  #: that file's column of classes
    classes: tuple[str, ...] = ("A", "B")
    points: Points = NO_POINTS
    test: Points = NO_POINTS
    gaussians: tuple[Gaussian, ...] = ()  #: drawn by hand
    table: CountTable | None = None
    generator: Generator | None = None  #: what made the points, until they are edited
    source: tuple[Gaussian, ...] = ()  #: the distribution that the points came from, if known
    costs: Costs = Costs()
    earlier: tuple[Points, ...] = ()  #: training sets from before "Resample"
    preparation: Preparation = field(default_factory=Preparation)
    shown: tuple[Shown, ...] = (Shown(SVM()),)
    active: int = 0  #: the learner that the form and the timeline are about
    step: int | None = None  #: of the active learner's run; None is its end
    study: Study | None = None
    seed: int = 0
    axes: tuple[int, int] = (0, 1)  #: the features on show, unless the points are projected
    view: View = field(default_factory=View)
    hidden: frozenset[str] = frozenset({"test", "truth"})

    @property
    def plane(self) -> Plane:
        return plane_of(self.points, self.preparation, self.axes)

    @property
    def is_planar(self) -> bool:
        """Whether the plot shows the data whole, as they are."""
        return self.plane is WHOLE_PLANE

    @property
    def plotted(self) -> Points:
        """The training points, in the plot's coordinates."""
        return in_plane(self.points, self.plane)

    @property
    def plotted_test(self) -> Points:
        return in_plane(self.test, self.plane)

    @property
    def axis_names(self) -> tuple[str, str]:
        if self.preparation.project:
            return PRINCIPAL_AXES
        names = (*self.features, "")  # one feature has no second axis
        return names[self.axes[0]], names[self.axes[1]]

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

    def with_all_in_view(self, equal: bool | None = None) -> Scene:
        """`equal` scales are those of the learner's distances; None takes them unless they are too unlike."""
        reach = [g.mean + side * 2.2 * np.sqrt(np.diag(g.covariance)) for g in self.gaussians for side in (-1, 1)]
        test = [self.plotted_test.X] if self.shows("test") else []
        everything = np.vstack([self.plotted.X, *test, *reach])
        units = fit_transform(self.preparation, self.points).units
        ratio = (
            float(units.spread[self.axes[1]] / units.spread[self.axes[0]]) if units and len(self.features) > 1 else 1.0
        )
        return replace(self, view=View.around(everything, equal, ratio))

    def contents(self) -> Scene:
        """Without how it is being looked at: the axes, the view, the step, and which learner is active."""
        return replace(self, axes=Scene.axes, view=View(), step=None, active=0)
