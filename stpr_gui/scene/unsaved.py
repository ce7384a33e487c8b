"""Whether closing a document would lose anything."""

from dataclasses import replace

from .scene import Document, Scene


def _without_the_view(scene: Scene) -> Scene:
    return replace(scene, view=Scene().view, step=None, active=0)


def _made_by_hand(scene: Scene, original: Scene) -> bool:
    """Trying a learner on data that can be loaded again is not work to be asked about."""
    sampled = scene.generator or scene.earlier
    fields = ["gaussians", "table", "caption", "title", "axes"]
    if not sampled:
        fields += ["points", "test", "classes"] if len(scene.points) else ["points", "test"]
    if len(scene.shown) > len(original.shown):
        fields.append("shown")
    return any(getattr(scene, field) != getattr(original, field) for field in fields)


def has_unsaved_work(document: Document) -> bool:
    origin = document.origin
    if len(document.scenes) != len(origin.scenes):
        return True
    pairs = zip(document.scenes, origin.scenes, strict=True)
    if origin.path is None:
        return any(_made_by_hand(scene, original) for scene, original in pairs)
    return any(scene is not saved and _without_the_view(scene) != _without_the_view(saved) for scene, saved in pairs)
