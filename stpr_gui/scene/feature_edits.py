"""Changes to what the learner sees of the features, and to which of them are on show."""

from dataclasses import replace

from ..algorithms.core.numbers import Array
from .plane import Axes
from .preparation import Preparation
from .scene import CannotEdit, Scene


def _prepared(scene: Scene, preparation: Preparation) -> Scene:
    """Values that follow the data's scale become automatic again."""
    shown = tuple(replace(entry, learner=entry.learner.automatic()) for entry in scene.shown)
    return replace(scene, preparation=preparation, shown=shown)


def with_standardising(scene: Scene, standardise: bool) -> Scene:
    if standardise == scene.preparation.standardise:
        return scene
    return _prepared(scene, replace(scene.preparation, standardise=standardise, scaling=None)).with_all_in_view()


def with_features(scene: Scene, used: list[int]) -> Scene:
    """The others are switched off. An axis that showed one of those takes another."""
    if len(used) < (2 if scene.preparation.project else 1):
        raise CannotEdit("A projection needs two features." if used else "The learner needs at least one feature.")
    if scene.table is not None:
        raise CannotEdit("A table of counts needs both its features; remove the table first.")
    axes = scene.axes
    if not isinstance(axes, str) and len(used) > 2:
        spare = (j for j in used if j not in axes)
        across, up = (j if j in used else next(spare) for j in axes)
        axes = across, up
    off = frozenset(range(len(scene.features))) - set(used)
    changed = replace(scene, preparation=replace(scene.preparation, off=off), axes=axes, threshold=None)
    is_same_plot = changed.features_on_show and changed.features_on_show == scene.features_on_show
    return changed if is_same_plot else changed.with_all_in_view()


def toggle_feature(scene: Scene, feature: int) -> Scene:
    return with_features(scene, sorted(set(scene.used) ^ {feature}))


def with_axes(scene: Scene, axes: Axes) -> Scene:
    if not scene.is_sliced:
        raise CannotEdit("Other axes need more than two features, and no projection.")
    if axes == "lda" and not (len(scene.points) and scene.points.labels.min() < scene.points.labels.max()):
        raise CannotEdit("Fisher's axes need points of two classes or more.")
    if not isinstance(axes, str) and scene.preparation.off & set(axes):
        raise CannotEdit("A feature that is switched off cannot be an axis.")
    return replace(scene, axes=axes).with_all_in_view()


def with_axis(scene: Scene, axis: int, feature: int) -> Scene:
    """If the other axis shows that feature, the two change places."""
    axes = scene.features_on_show or scene.used[:2]
    axes = axes[::-1] if feature == axes[1 - axis] else axes
    axes[axis] = feature
    return with_axes(scene, (axes[0], axes[1]))


def through(scene: Scene, point: Array | None) -> Scene:
    """With the slice through this point, or through the mean."""
    return replace(scene, through=None if point is None else tuple(point.tolist()))
