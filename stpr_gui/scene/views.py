"""The pane beside the plot: which views a scene offers, and what there is to show in each."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import NamedTuple

from ..algorithms import CannotFit
from .handwriting import read_drawing
from .images import galleries_of
from .outcome import Outcome
from .sampling import bias_and_variance, learning_curve
from .scene import STUDIES, Scene, Study
from .scores import scores_of
from .structure import structure_of, working_of
from .studies import examine, study_inputs
from .surface import surface_of
from .weights import weight_space


class ViewKind(NamedTuple):
    is_offered: Callable[[Scene], object]
    needs: str  #: what it takes to be offered
    find: Callable[[Outcome], object]  #: the slow part, which is done in the background
    needs_model: bool = True


def _has_images(scene: Scene) -> bool:
    return scene.image_shape is not None


def _has_features(scene: Scene) -> bool:
    return len(scene.features) > 2 and not _has_images(scene)


def _has_surface(scene: Scene) -> bool:
    return scene.learner.has_surface and not (scene.is_line or scene.is_sliced)


def _has_weights(scene: Scene) -> bool:
    return scene.learner.has_weights and not scene.is_sliced


def _always(scene: Scene) -> bool:
    return True


KINDS = {
    "surface": ViewKind(_has_surface, "two features, and a learner with scores or a density", surface_of),
    "formula": ViewKind(_always, "", working_of),
    "scores": ViewKind(lambda scene: scene.learner.classifies, "a classifier", scores_of),
    "weights": ViewKind(_has_weights, "a linear rule of one or two features, such as the Perceptron's", weight_space),
    "diagram": ViewKind(lambda scene: scene.learner.has_diagram, "a network, a tree or a forest", structure_of),
    "features": ViewKind(_has_features, "a table of three or more features", lambda outcome: None, False),
    "images": ViewKind(_has_images, "data that are images, such as the digits", galleries_of),
    "pad": ViewKind(_has_images, "data that are images, such as the digits", read_drawing, False),
}
#: In the order in which one of them is opened first.
FIRST_VIEWS = "diagram", "images", "weights", "surface", "scores", "formula", "features", "pad"
_EVALUATIONS = {"learning": ViewKind(_always, "", learning_curve), "bias": ViewKind(_always, "", bias_and_variance)}


def offered_views(scene: Scene) -> list[str]:
    return [id for id, kind in KINDS.items() if kind.is_offered(scene)]


def without_idle_view(scene: Scene) -> Scene:
    is_idle = scene.study is not None and scene.has_view and scene.study.kind not in offered_views(scene)
    return replace(scene, study=None) if is_idle else scene


def with_study(scene: Scene, **changes: object) -> Scene:
    return replace(scene, study=replace(scene.study or Study(), **changes))  # type: ignore[arg-type]


def finding_inputs(outcome: Outcome) -> Hashable:
    """Everything that `finding_of` depends on."""
    scene = outcome.scene
    assert scene.study
    if scene.is_asking:
        return "asking"
    if scene.study.kind in STUDIES:
        return study_inputs(outcome)
    study = replace(scene.study.unturned, threshold=0.0, weights=None)
    return study, outcome.active, scene.through, scene.axis_names, study.kind == "diagram" and scene.view


def finding_of(outcome: Outcome) -> object:
    """What the pane is to show; or, as text, the reason why there is nothing."""
    scene, fit = outcome.scene, outcome.active
    assert scene.study
    if scene.is_asking:
        return "This comes with the answer."
    kind = (KINDS | _EVALUATIONS).get(scene.study.kind)
    if kind is None:
        return examine(outcome)
    if not kind.is_offered(scene):
        return f"This view needs {kind.needs}."
    try:
        return fit.refusal if kind.needs_model and fit.model is None else kind.find(outcome)
    except CannotFit as refusal:
        return str(refusal)
