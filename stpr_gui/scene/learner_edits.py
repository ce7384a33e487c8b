"""Changes to the learners on show, as functions from Scene to Scene."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from ..algorithms import BUILT_IN, SVM, BadSetting, Learner
from ..algorithms.core.parameters import Configurable
from .scene import MAX_LEARNERS, CannotEdit, Scene, Shown
from .unavailable import Unavailable, saved_form


def _with_shown(scene: Scene, index: int, entry: Shown) -> Scene:
    return replace(scene, shown=(*scene.shown[:index], entry, *scene.shown[index + 1 :]))


def with_learner(scene: Scene, learner: Learner) -> Scene:
    """Another method or solver starts at the end of its run; other parameters keep the step."""
    same_run = learner.id == scene.learner.id and learner.curves == scene.learner.curves
    scene = _with_shown(scene, scene.active, replace(scene.shown[scene.active], learner=learner))
    return scene if same_run else replace(scene, step=None)


def pin(scene: Scene, learner: Learner | None = None) -> Scene:
    """Keep the active learner on show as it is, and go on with a copy of it, or with `learner`."""
    if len(scene.shown) >= MAX_LEARNERS:
        raise CannotEdit(f"At most {MAX_LEARNERS} learners can be compared; remove one first.")
    panel = max(entry.panel for entry in scene.shown) + (len(scene.panels) > 1)
    return replace(
        scene, shown=(*scene.shown, Shown(learner or scene.learner, panel)), active=len(scene.shown), step=None
    )


def check_against(scene: Scene, kind: type[Learner]) -> Scene:
    """Overlay the active learner on a built-in one that has the same settings, where it has them."""
    shared = {key: value for key, value in scene.learner.settings().items() if key in kind.known_keys()}
    try:
        reference = kind(**shared)
    except BadSetting:
        reference = kind()
    return replace(scene, shown=(Shown(scene.learner), Shown(reference, is_reference=True)), active=0)


def needs(learner: Learner, file: str) -> bool:
    return saved_form(learner)[2] == file


def _with_each_from(scene: Scene, file: str, change: Callable[[Learner], Learner]) -> Scene:
    shown = (
        replace(entry, learner=change(entry.learner)) if needs(entry.learner, file) else entry for entry in scene.shown
    )
    return replace(scene, shown=tuple(shown))


def with_plugin(scene: Scene, kind: type[Configurable]) -> Scene:
    """With the learners that come from a plug-in rebuilt from its present code, keeping what settings still hold."""

    def rebuilt(learner: Learner) -> Learner:
        id, settings, _ = saved_form(learner)
        if type(learner) is kind or not (issubclass(kind, Learner) or id in BUILT_IN):
            return learner
        result = kind() if issubclass(kind, Learner) else BUILT_IN[id]()
        for key, value in settings.items():
            with suppress(BadSetting):
                result = result.replace(**{key: value})
        return result

    return _with_each_from(scene, kind.file, rebuilt)


def with_mistake(scene: Scene, file: str, mistake: str) -> Scene:
    """With the learners that come from a broken plug-in showing its mistake in place of a boundary."""

    def broken(learner: Learner) -> Learner:
        id, settings, _ = saved_form(learner)
        return Unavailable(id, tuple(settings.items()), file, mistake)

    return _with_each_from(scene, file, broken)


def adopt(scene: Scene, kind: type[Configurable]) -> Scene:
    """Make a newly loaded learner the active one, or give the active one a newly loaded kernel."""
    scene = with_plugin(scene, kind)
    if any(needs(entry.learner, kind.file) for entry in scene.shown):
        return scene
    if issubclass(kind, Learner):
        return with_learner(scene, kind())
    return with_learner(
        scene, (scene.learner if "kernel" in scene.learner.settings() else SVM()).replace(kernel=kind())
    )


def unpin(scene: Scene, index: int) -> Scene:
    shown = scene.shown[:index] + scene.shown[index + 1 :]
    active = min(scene.active - (index < scene.active), len(shown) - 1)
    return replace(scene, shown=shown, active=active, step=None) if shown else scene


def activate(scene: Scene, index: int) -> Scene:
    return scene if index == scene.active else replace(scene, active=index, step=None)


def to_next_panel(scene: Scene) -> Scene:
    """From the last plot, the active learner goes to a new one; or, if it is alone there, round to the first."""
    entry, panels = scene.shown[scene.active], sorted({entry.panel for entry in scene.shown})
    beyond = panels[0] if [scene.active] in scene.panels else panels[-1] + 1
    following = next((panel for panel in panels if panel > entry.panel), beyond)
    return _with_shown(scene, scene.active, replace(entry, panel=following))


def toggle_side_by_side(scene: Scene) -> Scene:
    apart = len(scene.panels) == 1
    return replace(scene, shown=tuple(replace(entry, panel=i * apart) for i, entry in enumerate(scene.shown)))


def in_panels(scene: Scene, choice: str) -> Scene:
    """The active learner, side by side at some steps or values. `choice` is such as “step=0,1,5” or “k=1,15”."""
    key, _, listed = (part.strip() for part in choice.partition("="))
    values = listed.replace(",", " ").split()
    if not 1 < len(values) <= MAX_LEARNERS:
        raise CannotEdit(f"Panels take a key and 2 to {MAX_LEARNERS} values, such as step=0,1,5 or C=1,100.")
    if key != "step":
        shown = [Shown(scene.learner.replace(**{key: value}), i) for i, value in enumerate(values)]
    elif scene.learner.curves and all(value.isdecimal() and len(value) < 8 for value in values):
        shown = [Shown(scene.learner, i, step=int(value)) for i, value in enumerate(values)]
    else:
        raise CannotEdit("Panels of steps take a learner with a timeline, and whole numbers from 0.")
    return replace(scene, shown=tuple(shown), active=len(shown) - 1, step=None)
