"""The one rule for the user's work.

Whatever the user made is on screen, in their file, or in a kept copy, until they themselves discard it.
So closing asks if `needs_saving`, and a command that replaces what is on screen first keeps a copy if it `loses` any.
"""

from collections.abc import Hashable, Iterator
from string import ascii_uppercase

from .datasets import LINE
from .document import Document, Origin
from .scene import Scene


def _made_in(scene: Scene) -> Iterator[Hashable]:
    """All that can be drawn, typed or pasted. The rest are settings, which a few clicks bring back."""
    yield from (points for points in (scene.points, scene.test) if len(points) and not points.is_sample)
    yield from scene.gaussians
    for name, automatic in zip(scene.classes, ascii_uppercase, strict=False):
        if name != automatic and not name.isdecimal():
            yield "class", name
    if scene.caption:
        yield "caption", scene.caption
    yield from scene.annotations
    if scene.question:
        yield "question", scene.question
    if scene.exercise:  # its settings are its solution
        yield scene.exercise, scene.shown, scene.preparation
    yield from (("pinned learner", i) for i in range(1, len(scene.shown)))
    if scene.table is not None:
        yield scene.table
    if scene.features not in (Scene.features, LINE.features):
        yield scene.features
    if len(scene.costs.losses) > 2:  # with two classes they are sliders
        yield scene.costs.losses


def _made(holder: Document | Origin) -> set[Hashable]:
    made = {part for scene in (*holder.scenes, *holder.slides) for part in _made_in(scene)}
    return made | {holder.slides} if holder.slides else made


def _differs_from_its_file(document: Document) -> bool:
    scenes, saved = document.scenes, document.origin.scenes
    if len(scenes) != len(saved):
        return True
    return any(a is not b and a.contents() != b.contents() for a, b in zip(scenes, saved, strict=True))


def unsaved(document: Document) -> set[Hashable]:
    """What exists only on screen. In a file of the user's own, settings count too; its origin stands for them."""
    work = _made(document) - _made(document.origin)
    if document.origin.source == "file" and _differs_from_its_file(document):
        work.add(document.origin)
    return work


def needs_saving(document: Document) -> bool:
    return document.origin.source == "copy" or bool(unsaved(document))


def loses(old: Document, new: Document) -> bool:
    """Whether some work would be nowhere, if `new` took the place of `old`."""
    if new.origin is old.origin and old.origin.source == "file":  # the next save would take it out of the file too
        return bool(_made(old) - _made(new))
    return bool(unsaved(old) - _made(new))
