"""Changes to a lesson, as functions from Document to Document."""

from dataclasses import replace

from .scene import MOST_SCENES, CannotEdit, Document


def go_to(document: Document, index: int) -> Document:
    index = min(max(index, 0), len(document.scenes) - 1)
    is_lesson = document.is_lesson or document.scene.caption
    return replace(document, current=index, settled=document.scenes[index] if is_lesson else None)


def caption(document: Document, title: str, text: str) -> Document:
    scene = replace(document.scene, title=title, caption=text)
    return replace(document.with_scene(scene), settled=scene, built_in=False)


def add_slide(document: Document, title: str, text: str) -> Document:
    """What is on show becomes a new slide. The slide that it was made from goes back to how it was."""
    if len(document.scenes) >= MOST_SCENES:
        raise CannotEdit(f"A lesson holds at most {MOST_SCENES} slides.")
    if document.settled is not None:
        at, scenes = document.current, document.scenes
        document = replace(document, scenes=(*scenes[:at], document.settled, *scenes[at:]), current=at + 1)
    return caption(document, title, text)


def remove_slide(document: Document) -> Document:
    scenes = document.scenes[: document.current] + document.scenes[document.current + 1 :]
    if not scenes:
        return document
    return go_to(replace(document, scenes=scenes, current=0, built_in=False), document.current)


def move_slide(document: Document, by: int) -> Document:
    scenes, target = list(document.scenes), go_to(document, document.current + by).current
    scenes.insert(target, scenes.pop(document.current))
    return replace(document, scenes=tuple(scenes), current=target, built_in=False)
