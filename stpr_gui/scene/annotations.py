"""Annotations and the class's guess, as functions from Scene to Scene."""

from dataclasses import replace

import numpy as np

from ..algorithms.core.numbers import Array
from ..algorithms.local.guess import MAX_CORNERS, MAX_LINES, Guess
from .scene import MAX_LEARNERS, CannotEdit, Scene, Shown
from .teaching import MAX_ANNOTATIONS, MAX_LABEL_LENGTH, MAX_PEN_PLACES, Annotation


def on_this_plane(scene: Scene) -> dict[int, Annotation]:
    return {i: annotation for i, annotation in enumerate(scene.annotations) if annotation.plane == scene.plane_name}


def annotate(scene: Scene, index: int, kind: str, places: Array, text: str = "") -> Scene:
    """Replace an annotation, or add one if `index` is their number."""
    if index >= MAX_ANNOTATIONS:
        raise CannotEdit(f"A scene holds at most {MAX_ANNOTATIONS} annotations.")
    if len(text) > MAX_LABEL_LENGTH:
        raise CannotEdit(f"A label has at most {MAX_LABEL_LENGTH} characters.")
    new = Annotation(kind, tuple(map(tuple, _thinned(places, MAX_PEN_PLACES).tolist())), text, scene.plane_name)
    return replace(scene, annotations=(*scene.annotations[:index], new, *scene.annotations[index + 1 :]))


def erase_annotation(scene: Scene, index: int) -> Scene:
    return replace(scene, annotations=scene.annotations[:index] + scene.annotations[index + 1 :])


def _thinned(line: Array, most: int) -> Array:
    return line[np.linspace(0, len(line) - 1, min(len(line), most)).round().astype(int)]


def guess(scene: Scene, line: Array) -> Scene:
    """One more line of the guess, which stands in the active learner's plot. On a line, it is a threshold."""
    if scene.is_line:
        return replace(scene, threshold=float(line[:, 0].mean()))
    if scene.is_sliced:
        raise CannotEdit("A boundary can be guessed among one or two features.")
    shown, line = list(scene.shown), _thinned(line, MAX_CORNERS)
    index = next((i for i, entry in enumerate(shown) if isinstance(entry.learner, Guess)), len(shown))
    if index == MAX_LEARNERS:
        raise CannotEdit(f"At most {MAX_LEARNERS} learners can be compared; remove one first.")
    entry = shown[index] if index < len(shown) else Shown(Guess(), shown[scene.active].panel)
    assert isinstance(entry.learner, Guess)
    if entry.learner.line_count >= MAX_LINES:
        raise CannotEdit(f"A guess has at most {MAX_LINES} lines; undo some.")
    shown[index : index + 1] = [replace(entry, learner=entry.learner.with_line(line))]
    return replace(scene, shown=tuple(shown))


def without_drawings(scene: Scene) -> Scene:
    """Without annotations and without a guess."""
    scene = replace(scene, annotations=())
    kept = [i for i, entry in enumerate(scene.shown) if not isinstance(entry.learner, Guess)]
    if not kept:
        return replace(scene, shown=Scene.shown, active=0)
    active = kept.index(scene.active) if scene.active in kept else 0
    return replace(scene, shown=tuple(scene.shown[i] for i in kept), active=active)
