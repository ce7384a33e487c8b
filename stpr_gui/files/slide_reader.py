"""Reads what a lecturer has added to a scene."""

import re
from dataclasses import replace
from typing import Any

from ..algorithms import BUILT_IN
from ..scene import teaching
from ..scene.scene import COLOUR, Scene
from ..scene.teaching import Annotation, Condition, Exercise
from .entries import get, names_in, number_of, numbers_of, require, require_known, text_of

KEYS = "question withheld text_only formulas controls exercise colours annotations"


def _annotation(entry: Any) -> Annotation:
    require_known(entry, "kind places text plane")
    kind, places = get(entry, "kind", str, ""), numbers_of(entry.get("places"), "places", 2)
    require(kind in teaching.ANNOTATIONS, "an annotation's “kind” is unknown")
    least, most = {"pen": (1, teaching.MAX_PEN_PLACES), "arrow": (2, 2)}.get(kind, (1, 1))
    require(least <= len(places) <= most and places.shape[1] == 2, "an annotation's “places” do not suit its kind")
    text, plane = (text_of(get(entry, key, str, usual), key) for key, usual in (("text", ""), ("plane", "0,1")))
    require(len(text) <= teaching.MAX_LABEL_LENGTH, "an annotation's “text” is too long")
    return Annotation(kind, tuple(map(tuple, places.tolist())), text, plane)


def _condition(entry: Any) -> Condition:
    require_known(entry, "quantity least most")
    quantity, is_least = get(entry, "quantity", str, ""), "least" in entry
    require(quantity.isidentifier() and is_least != ("most" in entry), "a condition needs a quantity and one bound")
    return Condition(
        text_of(quantity, "quantity"), number_of(entry["least" if is_least else "most"], "bound"), is_least
    )


def _exercise(entry: Any) -> Exercise:
    require_known(entry, "conditions locks reference")
    conditions, reference = get(entry, "conditions", list, []), get(entry, "reference", str, "")
    locks = frozenset(names_in(entry, "locks", ()))
    require(locks <= teaching.LOCKS.keys() and reference in ("", *BUILT_IN), "a lock or a “reference” is unknown")
    require(
        (conditions or reference) and len(conditions) <= teaching.MAX_CONDITIONS, "an exercise needs 1 to 8 conditions"
    )
    return Exercise(tuple(map(_condition, conditions)), locks, reference)


def as_slide(scene: Scene, entry: Any) -> Scene:
    annotations, exercise = get(entry, "annotations", list, []), get(entry, "exercise", dict, {})
    colours, withheld = names_in(entry, "colours", ()), get(entry, "withheld", str, Scene.withheld)
    require(len(annotations) <= teaching.MAX_ANNOTATIONS, "it has too many annotations")
    require(withheld in teaching.WITHHELD, "what is “withheld” is unknown")
    are_colours = all(re.fullmatch(COLOUR, colour) for colour in colours) and len(colours) <= len(scene.classes)
    require(are_colours, "“colours” is not a colour such as #0072b2 for each class")
    return replace(
        scene,
        question=text_of(get(entry, "question", str, ""), "question"),
        withheld=withheld,
        is_text_only=get(entry, "text_only", bool, False),
        has_formulas=get(entry, "formulas", bool, False),
        controls=None if entry.get("controls") is None else names_in(entry, "controls", ()),
        exercise=_exercise(exercise) if exercise else None,
        colours=colours,
        annotations=tuple(map(_annotation, annotations)),
    )
