"""Changes to a scene's data and view, as functions from Scene to Scene."""

import re
from collections.abc import Sequence
from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from ..algorithms import CannotFit, CountTable, Data, Gaussian, IndependentEM, Learner
from ..algorithms.core.data import MAX_COORDINATE
from ..algorithms.core.numbers import Array
from ..algorithms.core.scaling import Scaling
from .annotations import without_drawings
from .datasets import generated
from .generators import Generator, sample_gaussians
from .learner_edits import with_learner
from .points import Points
from .scene import COLOUR, MAX_CLASSES, MAX_EARLIER_SAMPLES, MAX_GAUSSIANS, MAX_POINTS, CannotEdit, Costs, Scene
from .view import View

# Points and classes


def with_points(scene: Scene, points: Points) -> Scene:
    if len(points) > MAX_POINTS:
        raise CannotEdit(f"A scene holds at most {MAX_POINTS:,} points.")
    return replace(scene, points=points, generator=None, earlier=())


def add_points(scene: Scene, xy: Array, label: int) -> Scene:
    """At these places on the plot."""
    scene = replace(with_class(scene, label), hidden=scene.hidden - {"points"})
    return with_points(scene, scene.points + Points(scene.plane.point_at(xy), np.full(len(xy), label)))


def place_points(scene: Scene, which: Array, X: Array) -> Scene:
    moved = scene.points.X.copy()
    moved[which] = X
    if len(which) == 1 and scene.through == tuple(scene.points.X[which[0]].tolist()):  # the slice goes along
        scene = replace(scene, through=tuple(moved[which[0]].tolist()))
    return with_points(scene, Points(moved, scene.points.labels))


def erase_points(scene: Scene, which: Array) -> Scene:
    return with_points(scene, scene.points[np.delete(np.arange(len(scene.points)), which)]) if len(which) else scene


def relabel_points(scene: Scene, which: Array, label: int) -> Scene:
    if (scene.points.labels[which] == label).all():
        return scene
    labels = scene.points.labels.copy()
    labels[which] = label
    return with_points(with_class(scene, label), Points(scene.points.X, labels))


def keep_classes(scene: Scene, kept: list[int]) -> Scene:
    """Without the points of the others, as when two digits are to be told apart."""
    if not kept:
        raise CannotEdit("Keep at least one class.")
    slot = np.full(len(scene.classes), -1)
    slot[kept] = range(len(kept))

    def points(old: Points) -> Points:
        chosen = old[slot[old.labels] >= 0]
        return Points(chosen.X, slot[chosen.labels])

    def gaussians(old: tuple[Gaussian, ...]) -> tuple[Gaussian, ...]:
        return tuple(replace(g, label=int(slot[g.label])) for g in old if g.label in kept)

    return replace(
        with_points(scene, points(scene.points)),
        classes=tuple(scene.classes[k] for k in kept),
        colours=tuple(scene.colours[k] for k in kept if k < len(scene.colours)),
        test=points(scene.test),
        gaussians=gaussians(scene.gaussians),
        source=gaussians(scene.source),
        costs=Costs(for_learners=scene.costs.for_learners),
        study=scene.study and replace(scene.study, cell=None),
    ).with_all_in_view()


def cleared(scene: Scene) -> Scene:
    """Without any data, but with its classes, features and learners."""
    none = Points.none(len(scene.features))
    return replace(with_points(scene, none), test=none, gaussians=(), source=(), table=None)


def with_class(scene: Scene, label: int) -> Scene:
    """With as many classes as it takes for `label` to be one."""
    if label >= MAX_CLASSES:
        raise CannotEdit(f"A scene holds at most {MAX_CLASSES} classes.")
    if label < len(scene.classes):
        return scene
    numbered = all(name.isdecimal() for name in scene.classes)
    first = int(scene.classes[0]) if numbered else 0
    names = [str(first + k) for k in range(2 * MAX_CLASSES)] if numbered else ascii_uppercase
    unused = [name for name in names[len(scene.classes) :] if name not in scene.classes]
    return replace(scene, classes=(*scene.classes, *unused)[: label + 1])


def rename_class(scene: Scene, label: int, name: str) -> Scene:
    name = " ".join(name.split())
    if not name or name in scene.classes[:label] + scene.classes[label + 1 :]:
        raise CannotEdit("Each class needs a name of its own.")
    return replace(scene, classes=(*scene.classes[:label], name, *scene.classes[label + 1 :]))


def colour_class(scene: Scene, label: int, colour: str) -> Scene:
    if not re.fullmatch(COLOUR, colour):
        raise CannotEdit(f"A colour is written like #0072b2, not “{colour}”.")
    colours = [*scene.colours, *[""] * (label + 1 - len(scene.colours))]
    colours[label] = colour.lower()
    return replace(scene, colours=tuple(colours))


def _random(scene: Scene) -> tuple[Scene, np.random.Generator]:
    """The scene's next random stream."""
    return replace(scene, seed=scene.seed + 1), np.random.default_rng([scene.seed, 2])


def spray(scene: Scene, centre: Array, spread: Array, count: int, label: int) -> Scene:
    scene, rng = _random(scene)
    return add_points(scene, centre + spread * rng.standard_normal((count, 2)), label)


def hold_out(scene: Scene, share: float) -> Scene:
    """Move a random share of each class from the training points to the test points."""
    scene, rng = _random(scene)
    members = [np.flatnonzero(scene.points.labels == k) for k in range(len(scene.classes))]
    held = np.sort(np.concatenate([rng.permutation(own)[: round(share * len(own))] for own in members]))
    if not len(held):
        raise CannotEdit("There are too few points to hold any out.")
    if len(scene.test) + len(held) > MAX_POINTS:
        raise CannotEdit(f"A scene holds at most {MAX_POINTS:,} test points.")
    return replace(erase_points(scene, held), test=scene.test + scene.points[held], hidden=scene.hidden - {"test"})


def train_on_test_points(scene: Scene) -> Scene:
    return replace(with_points(scene, scene.points + scene.test), test=Points.none(len(scene.features)))


# Gaussians and tables


def place_gaussian(scene: Scene, index: int, gaussian: Gaussian) -> Scene:
    """Replace a Gaussian, or add one if `index` is their number. It is given on the plot's one or two features."""
    if scene.is_sliced or scene.preparation.project:
        raise CannotEdit("Gaussians can be drawn only on one or two features, without a projection; switch others off.")
    if scene.preparation.off:
        gaussian = _with_other_features(scene, index, gaussian)
    if index >= MAX_GAUSSIANS:
        raise CannotEdit(f"A scene holds at most {MAX_GAUSSIANS} Gaussians.")
    gaussians = (*scene.gaussians[:index], gaussian, *scene.gaussians[index + 1 :])
    hidden = scene.hidden - {"gaussians"} if index == len(scene.gaussians) else scene.hidden
    return replace(with_class(scene, gaussian.label), gaussians=gaussians, hidden=hidden)


def _with_other_features(scene: Scene, index: int, shown: Gaussian) -> Gaussian:
    """Those that are switched off are independent of it. They stay as they were, or are like the data's."""
    if index < len(scene.gaussians):
        mean, variances = scene.gaussians[index].mean.copy(), np.diag(scene.gaussians[index].covariance)
    else:
        mean, variances = scene.points.mean.copy(), np.ones(len(scene.features))
        variances = Scaling.of(scene.points.X).spread ** 2 if len(scene.points) else variances
    covariance = np.diag(variances)
    mean[scene.used], covariance[np.ix_(scene.used, scene.used)] = shown.mean, shown.covariance
    return Gaussian(mean, covariance, shown.label)


def relabel_gaussian(scene: Scene, index: int, label: int) -> Scene:
    gaussians = tuple(replace(g, label=label) if i == index else g for i, g in enumerate(scene.gaussians))
    return replace(with_class(scene, label), gaussians=gaussians)


def erase_gaussian(scene: Scene, index: int) -> Scene:
    return replace(scene, gaussians=scene.gaussians[:index] + scene.gaussians[index + 1 :])


def sample_points(scene: Scene, per_class: int) -> Scene:
    """Add points from the drawn Gaussians."""
    scene, rng = _random(scene)
    labels = np.repeat(sorted({gaussian.label for gaussian in scene.gaussians}), per_class)
    return with_points(scene, scene.points + Points(sample_gaussians(scene.gaussians, labels, rng), labels))


def resample(scene: Scene) -> Scene:
    """A new training set of the same size, from the same distribution. The old one is kept, for its boundary."""
    earlier = (*scene.earlier, scene.points)[-MAX_EARLIER_SAMPLES:]
    if scene.generator and not scene.gaussians:
        generator = scene.generator.replace(seed=(scene.generator.seed + 1) % 2**32)
        return replace(scene, points=generated(generator).points, generator=generator, earlier=earlier)
    labels = scene.points.labels
    if not len(labels) and scene.gaussians:
        return sample_points(scene, 50)
    if not len(labels) or not set(labels.tolist()) <= set(scene.known_classes):
        raise CannotEdit(
            "Resampling needs a known distribution: draw a Gaussian for every class, or choose a generator."
        )
    scene, rng = _random(scene)
    sample = Points(sample_gaussians(scene.truth, labels, rng), labels, is_sample=True)
    return replace(with_points(scene, sample), earlier=earlier)


def with_table(scene: Scene, table: CountTable | None) -> Scene:
    if not scene.is_planar:
        raise CannotEdit("A table of counts has two features; choose New first.")
    scene = replace(scene, table=table)
    return scene if table is None or scene.learner.reads_table else with_learner(scene, IndependentEM())


# Whole data sets


#: What a scene keeps as it is, when its data are replaced.
_SETTING = "active", "caption", "question", "withheld", "is_answered", "controls", "exercise"


def with_data_of(scene: Scene, loaded: Scene) -> Scene:
    """The data of `loaded` under the learners of `scene`, whose parameters follow the new data's scale."""
    scene = without_drawings(scene)
    result = replace(
        loaded,
        shown=tuple(replace(entry, learner=_adapted(entry.learner, loaded)) for entry in scene.shown),
        hidden=scene.hidden - {"points", "gaussians"},
        study=scene.study and replace(scene.study, cell=None, strokes=()),
        **{name: getattr(scene, name) for name in _SETTING},
    )
    return result if _suits(result.learner, loaded) else with_learner(result, loaded.learner)


def _adapted(learner: Learner, loaded: Scene) -> Learner:
    needs_gaussians = not _accepts(learner, [0, 1]) and _accepts(type(learner)(), [0, 1])
    return type(learner)() if needs_gaussians and not loaded.gaussians else learner.automatic()


def _suits(learner: Learner, loaded: Scene) -> bool:
    if learner.reads_table and len(loaded.used) != 2 and not loaded.preparation.project:
        return False
    if (loaded.table is not None and not learner.reads_table) or (loaded.gaussians and not learner.reads_gaussians):
        return False
    has_one_class = len(loaded.points) > 0 and not loaded.points.labels.any()
    return not has_one_class or _accepts(learner, [0, 0])


def _accepts(learner: Learner, labels: list[int]) -> bool:
    try:
        learner.check(Data.checked(np.eye(2), labels))
    except CannotFit:
        return False
    return True


def regenerate(scene: Scene, generator: Generator) -> Scene:
    new = generated(generator)
    classes = with_class(scene, len(new.classes) - 1).classes
    view = scene.view if scene.generator and scene.generator.class_count == generator.class_count else new.view
    return replace(
        scene,
        classes=classes,
        points=new.points,
        test=new.test if scene.test.is_sample or not len(scene.test) else scene.test,
        generator=generator,
        source=new.source,
        earlier=(),
        view=view,
    )


def rename_axes(scene: Scene, names: list[str]) -> Scene:
    renamed = dict(zip(scene.features_on_show, names, strict=False))
    return replace(scene, features=tuple(renamed.get(j, name) for j, name in enumerate(scene.features)))


def with_limits(scene: Scene, across: Sequence[float], up: Sequence[float]) -> Scene:
    """Exactly these, whatever the plot's shape."""
    limits = np.array([*across, *up])
    if len(across) != 2 or len(up) != 2 or not (np.abs(limits) < MAX_COORDINATE).all():
        raise CannotEdit("An axis's limits are two numbers, such as -1, 2.5.")
    view = View(across[0], across[1], up[0], up[1], equal=False)
    if (view.size < view.narrowest).any():
        raise CannotEdit("An axis's lower limit comes first, and must be less than its upper one.")
    return replace(scene, view=view)


def fit_view(scene: Scene) -> Scene:
    return scene.with_all_in_view(scene.view.equal)


def toggle_layer(scene: Scene, layer: str) -> Scene:
    return replace(scene, hidden=scene.hidden ^ {layer})
