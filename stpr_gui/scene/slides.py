"""Changes to a lesson, as functions from Document to Document."""

from dataclasses import replace

from .scene import MOST_SCENES, CannotEdit, Document


def go_to(document: Document, index: int) -> Document:
    return replace(document, current=min(max(index, 0), len(document.scenes) - 1))


def add_slide(document: Document) -> Document:
    """Keep the present scene as a slide, and go on with a copy after it."""
    if len(document.scenes) >= MOST_SCENES:
        raise CannotEdit(f"A lesson holds at most {MOST_SCENES} slides.")
    at, scenes = document.current + 1, document.scenes
    return replace(document, scenes=(*scenes[:at], replace(document.scene, caption=""), *scenes[at:]), current=at)


def remove_slide(document: Document) -> Document:
    scenes = document.scenes[: document.current] + document.scenes[document.current + 1 :]
    return go_to(replace(document, scenes=scenes), document.current) if scenes else document


def move_slide(document: Document, by: int) -> Document:
    scenes, target = list(document.scenes), go_to(document, document.current + by).current
    scenes.insert(target, scenes.pop(document.current))
    return replace(document, scenes=tuple(scenes), current=target)
