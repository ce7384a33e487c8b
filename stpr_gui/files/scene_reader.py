"""Reads the .stpr format, and checks every value in it."""

import json
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from ..algorithms import BadSetting, CannotFit
from ..scene import scene as limits
from ..scene.datasets import DATASETS, data_of, generated
from ..scene.document import Document
from ..scene.edits import fit_view, resample
from ..scene.points import Points
from ..scene.scene import CURVES, LAYERS, Scene
from ..scene.view import View
from . import part_reader as parts
from . import slide_reader
from .disk import FileProblem
from .entries import (
    Invalid,
    get,
    index_in,
    names_in,
    number_of,
    numbers_of,
    pair_in,
    require,
    require_known,
    text_of,
    without_repeats,
)
from .migration import from_version_1
from .scene_writer import FORMAT, VERSION

_SCENE_KEYS = (
    "title caption data features columns label classes points test earlier samples gaussians source table generator "
    "costs preparation learners active step study seed image_shape axes through curves threshold view hidden "
) + slide_reader.KEYS


def _names(entry: Any, data: Scene) -> tuple[tuple[str, ...], ...]:
    classes, features, columns = (
        names_in(entry, key, getattr(data, key)) for key in ("classes", "features", "columns")
    )
    are_classes = 0 < len(set(classes) - {""}) == len(classes) <= limits.MAX_CLASSES
    require(are_classes, f"“classes” needs 1 to {limits.MAX_CLASSES} different names")
    require(0 < len(features) <= limits.MAX_FEATURES, f"“features” needs 1 to {limits.MAX_FEATURES:,} names")
    require(len(columns) in (0, len(features)), "“columns” needs a name for each feature")
    return classes, features, columns


def _require_consistent(scene: Scene) -> None:
    classes, features = len(scene.classes), len(scene.features)
    require(
        not scene.generator or scene.generator.class_count <= classes, "its generator has more classes than it names"
    )
    require(scene.curves in ("", *CURVES), "its “curves” are unknown")
    require(np.prod(scene.image_shape or features) == features, "“image_shape” does not fit its “features”")
    require(len(scene.through or scene.features) == features, "“through” does not have a number for each feature")
    require(not scene.preparation.off & set(scene.features_on_show), "a feature of its “axes” is switched off")
    require(scene.is_planar or not scene.table, "a table needs two plain features")
    require(features == 2 or not scene.generator, "a generator needs two features")
    require(all(g.label < classes and len(g.mean) == features for g in scene.source), "“source” is wrong")


def _with_samples(scene: Scene, samples: int) -> Scene:
    """Test points that are the generator's own count as a sample again. So many earlier samples are drawn afresh."""
    if scene.generator and len(scene.test):
        sample = generated(scene.generator).test
        scene = replace(scene, test=sample) if np.array_equal(scene.test.X, sample.X) else scene
    if not samples:
        return scene
    require(len(scene.points) <= 10_000, "“samples” takes at most 10,000 points")
    last = reduce(lambda drawn, _: resample(drawn), range(samples), scene)
    return replace(scene, earlier=(*last.earlier[1:], last.points))


def _scene(entry: Any, sets: list[Points], keys: str = _SCENE_KEYS) -> Scene:
    require_known(entry, keys)
    id, generator = get(entry, "data", str, ""), parts.generator_of(get(entry, "generator", dict, {}))
    require(id in ("", *DATASETS), f"its data set “{id[:40]}” is unknown")
    data = data_of(id, generator)
    classes, features, columns = _names(entry, data)

    def points(given: Any) -> Points:
        found = Points.none(len(features)) if given is None else given
        if not isinstance(found, Points):
            found = sets[index_in({"points": given}, "points", len(sets))]
        require(found.labels.max(initial=0) < len(classes), "a point's class does not exist")
        require(found.X.shape[1] == len(features), "its points do not have a number for each of its “features”")
        return found

    learners, earlier = get(entry, "learners", list, [{"id": "svm"}]), get(entry, "earlier", list, [])
    require(0 < len(learners) <= limits.MAX_LEARNERS, f"it needs 1 to {limits.MAX_LEARNERS} learners")
    require(len(earlier) <= limits.MAX_EARLIER_SAMPLES, "“earlier” is too long")
    table, view, study = (get(entry, key, dict, {}) for key in ("table", "view", "study"))
    if id:
        entry = {"points": data.points, "test": data.test, "label": data.label} | entry
    hidden = frozenset(names_in(entry, "hidden", tuple(Scene.hidden)))
    require(hidden <= LAYERS.keys(), "a hidden layer is unknown")
    scene = Scene(
        title=text_of(get(entry, "title", str, ""), "title"),
        caption=text_of(get(entry, "caption", str, ""), "caption"),
        features=features,
        columns=columns,
        label=text_of(get(entry, "label", str, ""), "label") or None,
        preparation=parts.preparation_of(get(entry, "preparation", dict, {}), len(features)),
        axes=parts.axes_of(entry, len(features)),
        image_shape=pair_in(entry, "image_shape", 1, limits.MAX_FEATURES) or data.image_shape,
        through=tuple(numbers_of(get(entry, "through", list, []), "through", 1).tolist()) or None,
        curves=get(entry, "curves", str, ""),
        threshold=None if entry.get("threshold") is None else number_of(entry["threshold"], "threshold"),
        classes=classes,
        points=points(entry.get("points")),
        test=points(entry.get("test")),
        earlier=tuple(map(points, earlier)),
        gaussians=parts.gaussians_of(entry, "gaussians", len(classes), len(features)),
        source=parts.gaussians_of(entry, "source", len(classes), len(features)) if "source" in entry else data.source,
        table=parts.table_of(table) if table else None,
        generator=generator or data.generator,
        costs=parts.costs_of(get(entry, "costs", dict, {})),
        shown=tuple(map(parts.shown_of, learners)),
        active=index_in(entry, "active", len(learners)),
        step=parts.step_of(entry),
        study=parts.study_of(study, len(classes)) if study else None,
        seed=index_in(entry, "seed", 2**63),
        view=parts.view_of(view) if view else View(),
        hidden=hidden,
    )
    _require_consistent(scene)
    scene = _with_samples(scene, index_in(entry, "samples", limits.MAX_EARLIER_SAMPLES + 1))
    return slide_reader.as_slide(scene if view else fit_view(scene), entry)


def _document(contents: Any) -> Document:
    require_known(contents, "format version title lesson current scenes point_sets")
    sets = [parts.points_of(rows) for rows in get(contents, "point_sets", list, [])]
    entries = get(contents, "scenes", list, [])
    require(0 < len(entries) <= limits.MAX_SCENES, f"it needs 1 to {limits.MAX_SCENES} scenes")
    slides = tuple(_scene(entry, sets, f"{_SCENE_KEYS} play") for entry in entries)
    plays = [get(entry, "play", dict, {}) for entry in entries]
    has_words = slides[0].caption or slides[0].question or slides[0].exercise
    is_lesson = get(contents, "lesson", bool, False) or len(slides) > 1 or has_words or any(plays)
    return Document(
        scenes=tuple(_scene(play, sets) if play else slide for play, slide in zip(plays, slides, strict=True)),
        current=index_in(contents, "current", len(slides)),
        title=text_of(get(contents, "title", str, ""), "title"),
        slides=slides if is_lesson else (),
    )


def parse_document(data: bytes, name: str) -> Document:
    if not data.strip():
        raise FileProblem(f"{name} is empty.")
    try:
        contents = json.loads(data, object_pairs_hook=without_repeats)
    except Invalid as problem:
        raise FileProblem(f"{name} is not a valid scene: {problem}.") from None
    except json.JSONDecodeError as error:
        raise FileProblem(f"{name} is damaged: its JSON breaks off or goes wrong at line {error.lineno}.") from None
    except (ValueError, RecursionError):
        raise FileProblem(f"{name} is not an STPR scene: it is not JSON in UTF-8.") from None
    if not isinstance(contents, dict) or contents.get("format") != FORMAT:
        raise FileProblem(f"{name} is not an STPR scene.")
    try:
        version = get(contents, "version", int, 0)
        if version > VERSION:
            raise FileProblem(
                f"{name} has format version {version}, and this STPR reads up to version {VERSION}; update STPR."
            )
        require(version >= 1, "it has no valid “version”")
        return _document(contents) if version == VERSION else from_version_1(contents, _document)
    except (Invalid, BadSetting, CannotFit, limits.CannotEdit) as problem:
        raise FileProblem(f"{name} is not a valid scene: {str(problem).rstrip('.')}.") from None
