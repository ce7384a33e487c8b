"""The pane beside the plot: which views a scene offers, and what there is to show in each."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import NamedTuple

from ..algorithms import CannotFit
from .evaluation import Outcome
from .handwriting import read_drawing
from .images import galleries_of
from .scene import STUDIES, Scene, Study
from .studies import examine, study_inputs


class ViewKind(NamedTuple):
    is_offered: Callable[[Scene], object]
    needs: str  #: what it takes to be offered
    find: Callable[[Outcome], object]  #: the slow part, which is done in the background
    needs_model: bool = True


def _has_images(scene: Scene) -> bool:
    return scene.image_shape is not None


def _has_features(scene: Scene) -> bool:
    return len(scene.features) > 2 and not _has_images(scene)


KINDS = {
    "features": ViewKind(_has_features, "more than two features, which are no pixels", lambda outcome: None, False),
    "images": ViewKind(_has_images, "data that are images, such as the digits", galleries_of),
    "pad": ViewKind(_has_images, "data that are images, such as the digits", read_drawing, False),
}


def offered_views(scene: Scene) -> list[str]:
    return [id for id, kind in KINDS.items() if kind.is_offered(scene)]


def with_study(scene: Scene, **changes: object) -> Scene:
    return replace(scene, study=replace(scene.study or Study(), **changes))  # type: ignore[arg-type]


def finding_inputs(outcome: Outcome) -> Hashable:
    """Everything that `finding_of` depends on."""
    scene = outcome.scene
    assert scene.study
    return study_inputs(outcome) if scene.study.kind in STUDIES else (scene.study, outcome.active, scene.through)


def finding_of(outcome: Outcome) -> object:
    """What the pane is to show; or, as text, the reason why there is nothing."""
    scene, fit = outcome.scene, outcome.active
    assert scene.study
    if scene.study.kind in STUDIES:
        return examine(outcome)
    kind = KINDS[scene.study.kind]
    if not kind.is_offered(scene):
        return f"This view needs {kind.needs}."
    try:
        return fit.refusal if kind.needs_model and fit.model is None else kind.find(outcome)
    except CannotFit as refusal:
        return str(refusal)
