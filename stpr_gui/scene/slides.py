"""Changes to a lesson, as functions from Document to Document. Nothing else changes a slide."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from .annotations import without_drawings
from .document import Document
from .scene import MAX_SCENES, CannotEdit, Scene
from .teaching import Exercise

#: A slide, and the scene that playing has made of it.
Pair = tuple[Scene, Scene]
#: Fields of a Scene, such as its title and caption.
Words = dict[str, Any]


def _pairs(document: Document) -> list[Pair]:
    return list(zip(document.slides or document.scenes, document.scenes, strict=True))


def _lesson(document: Document, pairs: list[Pair], current: int) -> Document:
    slides, scenes = zip(*pairs, strict=True)
    return go_to(replace(document, slides=slides, scenes=scenes), current)


def go_to(document: Document, index: int) -> Document:
    return replace(document, current=min(max(index, 0), len(document.scenes) - 1))


def played(document: Document) -> list[int]:
    """The slides that are on show with other contents than their own."""
    return [i for i, (slide, scene) in enumerate(_pairs(document)) if slide.contents() != scene.contents()]


def has_stale_caption(document: Document) -> bool:
    slide, scene = _pairs(document)[document.current]
    if slide.caption != scene.caption or scene.exercise:
        return False
    return without_drawings(slide).contents() != replace(without_drawings(scene), threshold=slide.threshold).contents()


def on_show(document: Document) -> Scene:
    """The present scene. A caption speaks of its slide, and so is left off what playing has made of that."""
    return replace(document.scene, caption="") if has_stale_caption(document) else document.scene


def change_both(document: Document, change: Callable[[Scene], Scene]) -> Document:
    """Change the present slide and what is on show alike."""
    pairs = _pairs(document)
    slide, scene = pairs[document.current]
    pairs[document.current] = change(slide), change(scene)
    return _lesson(document, pairs, document.current)


def rewrite(document: Document, words: Words) -> Document:
    """Change the words of what is on show, be that a slide or play. A scene thus becomes a lesson of one slide."""
    if document.current in played(document):
        return document.with_scene(replace(document.scene, **words))
    return change_both(document, lambda scene: replace(scene, **words))


def update_slide(document: Document) -> Document:
    return change_both(document, lambda _: replace(document.scene, is_answered=False))


def set_exercise(document: Document, exercise: Exercise | None) -> Document:
    """What is on show becomes the start of a new exercise. An old one keeps its start, since this may be a solution."""
    if not (document.is_lesson and document.scene.exercise):
        document = update_slide(document)
    return change_both(document, lambda scene: replace(scene, exercise=exercise))


def attempted(document: Document) -> list[int]:
    """The exercises that are on show with an attempt at them."""
    return [i for i in played(document) if document.slides[i].exercise] if document.is_lesson else []


def without_attempts(document: Document) -> Document:
    return replace(document, scenes=tuple(slide if slide.exercise else scene for slide, scene in _pairs(document)))


def reset_slide(document: Document) -> Document:
    return document.with_scene(document.slides[document.current])


def reset_slides(document: Document) -> Document:
    return replace(document, scenes=document.slides or document.scenes)


def add_slide(document: Document, words: Words) -> Document:
    """What is on show becomes a new slide, after the one that it was made from."""
    if not document.is_lesson:
        return rewrite(document, words)
    if len(document.slides) >= MAX_SCENES:
        raise CannotEdit(f"A lesson holds at most {MAX_SCENES} slides.")
    new = replace(document.scene, is_answered=False, **words)
    pairs = _pairs(reset_slide(document))
    pairs.insert(document.current + 1, (new, new))
    return _lesson(document, pairs, document.current + 1)


def remove_slide(document: Document) -> Document:
    pairs = _pairs(document)
    del pairs[document.current]
    return _lesson(document, pairs, document.current) if pairs else document


def move_slide(document: Document, by: int) -> Document:
    pairs, target = _pairs(document), go_to(document, document.current + by).current
    pairs.insert(target, pairs.pop(document.current))
    return _lesson(document, pairs, target)


def reorder(document: Document, order: list[int]) -> Document:
    pairs = _pairs(document)
    return _lesson(document, [pairs[i] for i in order], order.index(document.current))


def answered(document: Document) -> Document:
    return replace(document, scenes=tuple(scene.answered() for scene in document.scenes))


def rewound(document: Document) -> Document:
    """As before a rehearsal: every question is open, and the other slides' runs are at their first steps."""
    scenes = (
        scene if i == document.current and not scene.question else replace(scene, is_answered=False, step=slide.step)
        for i, (slide, scene) in enumerate(_pairs(document))
    )
    return replace(document, scenes=tuple(scenes))
