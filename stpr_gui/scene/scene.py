"""A Scene is everything that decides a picture. It is immutable, so undo is a list and a lesson is a file."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from ..algorithms import SVM, CountTable, Gaussian, Learner
from .generators import Generator
from .plane import PRINCIPAL_AXES, WHOLE_PLANE, Axes, Plane, in_plane, plane_of
from .points import NO_POINTS, Points
from .preparation import Preparation, fit_transform
from .teaching import Annotation, Exercise
from .view import View

MAX_CLASSES = 12
MAX_POINTS = 500_000
MAX_FEATURES = 5_000
MAX_GAUSSIANS = 60
MAX_LEARNERS = 6
MAX_EARLIER_SAMPLES = 20
MAX_SCENES = 200
MAX_CAPTION_LENGTH = 5_000
COLOUR = "(#[0-9a-fA-F]{6})?"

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
    step: int | None = None  #: at which it is held, as in a figure of chosen steps


@dataclass(frozen=True)
class Costs:
    """What a Bayes rule weighs. Entries are by class; missing ones take their defaults."""

    priors: tuple[float, ...] = ()  #: relative; see `Scene.prior`
    losses: tuple[tuple[float, ...], ...] = ()  #: true class × decision; by default 1 for an error
    reject: float | None = None
    for_learners: bool = False  #: they move the learners that give probabilities, and not only the true rule

    def loss(self, true: int, decided: int) -> float:
        return self.losses[true][decided] if max(true, decided) < len(self.losses) else float(true != decided)


STUDIES = {
    "confusion": "Confusion",
    "roc": "ROC",
    "folds": "Folds",
    "sweep": "Sweep",
    "learning": "Learning curve",
    "bias": "Bias, variance",
}
VIEWS = {
    "surface": "Surface",
    "formula": "Formula",
    "scores": "Scores",
    "weights": "Weights",
    "diagram": "Diagram",
    "features": "Features",
    "images": "Images",
    "pad": "Draw",
}
#: What can stand above the points of a line.
CURVES = {
    "densities": "Class densities",
    "joint": "Joint densities",
    "posteriors": "Posteriors",
    "scores": "Scores f(x)",
}
#: A line that the pen drew on the pad, in which both coordinates run from 0 to 1, from the top left.
PenStroke = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Study:
    """What the pane beside the plot shows: how the active learner is judged, or a view inside it."""

    kind: str = "confusion"  #: a key of STUDIES or VIEWS
    measure: str = "test"  #: train, cv or test; without test points, cross-validation stands in for them
    folds: int = 5
    keys: tuple[str, ...] = ()  #: the one or two parameters to sweep
    threshold: float = 0.0  #: on the ROC curve, or along the scores
    cell: tuple[int, int] | None = None  #: the true and the predicted class of the images on show
    noise: float = 0.0  #: added to images before they are reconstructed, as a share of their range
    strokes: tuple[PenStroke, ...] = ()
    weights: tuple[float, float] | None = None  #: the user's own, in weight space
    all_losses: bool = False  #: beside the scores; else only the method's own
    turn: float = -30.0  #: the surface's, in degrees
    tilt: float = 22.0
    lift: float = 1.0  #: from 0, with the points in the plane, to 1

    @property
    def unturned(self) -> Study:
        return replace(self, turn=Study.turn, tilt=Study.tilt, lift=Study.lift)

    @property
    def on_the_plot(self) -> tuple[float, tuple[float, float] | None]:
        """The threshold and the weights, as far as they are drawn."""
        return self.threshold if self.kind in ("roc", "scores") else 0, self.weights if self.kind == "weights" else None

    def measure_in(self, scene: Scene) -> str:
        return "cv" if self.measure == "test" and not len(scene.test) else self.measure


@dataclass(frozen=True)
class Scene:
    title: str = ""
    caption: str = ""
    features: tuple[str, ...] = ("x₁", "x₂")  #: their names
    columns: tuple[str, ...] = ()  #: their names in the file that they came from, by which test points are matched
    label: str | None = None  #: that file's column of classes
    image_shape: tuple[int, int] | None = None  #: rows and columns, if the features are pixels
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
    axes: Axes = (0, 1)  #: those on show, if the learner sees more than two features
    through: tuple[float, ...] | None = None  #: the point that the slice then passes through; None is the mean
    curves: str = ""  #: on a line, a key of CURVES; by default, what suits the learner
    threshold: float | None = None  #: on a line, the user's own rule
    view: View = field(default_factory=View)
    hidden: frozenset[str] = frozenset({"test", "truth"})
    colours: tuple[str, ...] = ()  #: by class, such as "#0072b2"; an empty one is the theme's
    annotations: tuple[Annotation, ...] = ()
    has_formulas: bool = False  #: whether $…$ is a formula in the title and the axes' names, as it is in a caption
    is_text_only: bool = False
    question: str = ""  #: stands in the caption's place until it is answered
    withheld: str = "boundary"  #: meanwhile; a key of `teaching.WITHHELD`
    is_answered: bool = False
    controls: tuple[str, ...] | None = None  #: in a presentation: keys of settings and of `teaching.CONTROLS`
    exercise: Exercise | None = None

    @property
    def is_asking(self) -> bool:
        return bool(self.question) and not self.is_answered

    def answered(self) -> Scene:
        return replace(self, is_answered=True) if self.is_asking else self

    @property
    def plane_name(self) -> str:
        """Tells apart the planes on which something can be drawn."""
        if self.preparation.project:
            return "projection"
        return ",".join(map(str, self.features_on_show)) or str(self.axes)

    @property
    def plane(self) -> Plane:
        return plane_of(self.points, self.preparation, self.axes, self.through)

    @property
    def used(self) -> list[int]:
        """The features that are switched on."""
        return self.preparation.used(len(self.features))

    @property
    def is_line(self) -> bool:
        return len(self.features) - len(self.preparation.off) == 1

    @property
    def is_sliced(self) -> bool:
        """Whether the learner sees more than the plot shows."""
        return len(self.features) - len(self.preparation.off) > 2 and not self.preparation.project

    @property
    def features_on_show(self) -> list[int]:
        """Empty if the axes are derived from many."""
        if self.preparation.project:
            return []
        if not self.is_sliced:
            return self.used
        return [] if isinstance(self.axes, str) else list(self.axes)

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
    def plotted_gaussians(self) -> list[Gaussian]:
        return [self.plane.shadow(gaussian) for gaussian in self.gaussians]

    @property
    def axis_names(self) -> tuple[str, str]:
        names = [self.features[j] for j in self.features_on_show]
        if names:
            return names[0], "" if self.is_line else names[1]
        if self.preparation.project or self.axes == "pca":
            return PRINCIPAL_AXES
        has_two = np.count_nonzero(np.bincount(self.points.labels)) > 2
        return ("Fisher's axis 1", "Fisher's axis 2") if has_two else ("Fisher's axis", "widest other direction")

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

    def prior(self, k: int) -> float:
        """Relative. Unless they are set, the classes are equal; or, for learners, as common as their points."""
        if self.costs.priors:
            return self.costs.priors[k] if k < len(self.costs.priors) else 1.0
        sizes = np.bincount(self.points.labels, minlength=len(self.classes))
        is_counted = self.costs.for_learners and sizes[k] and sizes[self.known_classes].all()
        return float(sizes[k]) if is_counted else 1.0

    @property
    def weighed_classes(self) -> list[int]:
        """Those that the costs are about."""
        learned = np.flatnonzero(np.bincount(self.points.labels)).tolist() if self.costs.for_learners else []
        return sorted({*self.known_classes, *learned})

    @property
    def locks(self) -> frozenset[str]:
        return self.exercise.locks if self.exercise else frozenset()

    @property
    def shows_table(self) -> bool:
        """Whether the plot is a table's cells, and so not the plane in which points are drawn."""
        return self.table is not None and self.learner.reads_table

    @property
    def has_view(self) -> bool:
        """Whether a view inside the model stands beside the plot. The model's charts then give way to it."""
        return self.study is not None and self.study.kind in VIEWS

    def shows(self, layer: str) -> bool:
        return layer not in self.hidden

    def with_all_in_view(self, equal: bool | None = None) -> Scene:
        """`equal` scales are those of the learner's distances; None takes them unless they are too unlike."""
        reach = [
            np.resize(g.mean + side * (3.2 if self.is_line else 2.2) * np.sqrt(np.diag(g.covariance)), 2)
            for g in self.plotted_gaussians
            for side in (-1, 1)
        ]
        test = [self.plotted_test.X] if self.shows("test") else []
        everything = np.vstack([self.plotted.X, *test, *reach])
        if self.is_line:
            return replace(self, view=View.around(everything[:, [0, 0]], equal=False))
        units, shown = fit_transform(self.preparation, self.points).units, self.features_on_show
        across, up = units.spread[np.searchsorted(self.used, shown)] if units and shown else (1, 1)
        return replace(self, view=View.around(everything, equal, float(up / across)))

    def contents(self) -> Scene:
        """Without how it is being looked at: the axes, the view, the step, the answer, and which learner is active."""
        return replace(
            self,
            axes=Scene.axes,
            through=None,
            view=View(),
            step=None,
            active=0,
            is_answered=False,
            study=self.study and self.study.unturned,
        )
