"""Reads the .stpr format, and checks every value in it."""

import json
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from ..algorithms import BUILT_IN, KERNELS, LEARNERS, BadSetting, CannotFit, CountTable, Gaussian, Learner
from ..algorithms.core.parameters import Configurable
from ..algorithms.core.scaling import Scaling
from ..algorithms.local.guess import Guess
from ..scene import scene as limits
from ..scene.datasets import DATASETS, data_of, generated
from ..scene.document import Document
from ..scene.edits import fit_view, resample
from ..scene.generators import GENERATORS, Generator
from ..scene.handwriting import MAX_PEN_POINTS
from ..scene.learner_edits import with_plugin
from ..scene.plane import DERIVED_AXES, Axes
from ..scene.points import Points
from ..scene.preparation import Preparation
from ..scene.scene import CURVES, LAYERS, STUDIES, VIEWS, Costs, PenStroke, Scene, Shown, Study
from ..scene.studies import MEASURES
from ..scene.unavailable import Unavailable
from ..scene.view import View
from . import slide_reader
from .disk import FileProblem
from .entries import (
    Invalid,
    get,
    index_in,
    names_in,
    number_in,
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


def _points(rows: Any) -> Points:
    table = numbers_of(rows, "point_sets", 2)
    require(len(table) and table.shape[1] > 1, "a point is not its features and its class")
    require(len(table) <= limits.MAX_POINTS, f"it has more than {limits.MAX_POINTS:,} points")
    require(np.isin(table[:, -1], np.arange(limits.MAX_CLASSES)).all(), "a point's class does not exist")
    return Points(table[:, :-1].copy(), table[:, -1].astype(int))


def _gaussians(entry: Any, key: str, classes: int, features: int) -> tuple[Gaussian, ...]:
    items = get(entry, key, list, [])
    require(len(items) <= limits.MAX_GAUSSIANS, f"it has more than {limits.MAX_GAUSSIANS} Gaussians")
    result = []
    for item in items:
        require_known(item, "mean covariance class")
        mean = numbers_of(get(item, "mean", list, []), "mean", 1)
        require(len(mean) == features, "a Gaussian's “mean” does not have a number for each feature")
        result.append(
            Gaussian(
                mean, numbers_of(item.get("covariance"), "covariance", 2, np.inf), index_in(item, "class", classes)
            )
        )
    return tuple(result)


def _settings(entry: Any) -> dict[str, Any]:
    settings = get(entry, "settings", dict, {})
    require(all(key.isidentifier() for key in settings), "a setting's name is not a plain word")
    require(
        all(isinstance(value, str | int | float) for value in settings.values()),
        "a setting is neither text nor a number",
    )
    return settings


def _learner(entry: Any) -> Learner:
    require_known(entry, "id settings panel plugin reference step")
    id, settings, file = get(entry, "id", str, ""), _settings(entry), text_of(get(entry, "plugin", str, ""), "plugin")
    if not file:
        require(id in (*BUILT_IN, Guess.id), f"its learner “{id}” is unknown")
        return BUILT_IN.get(id, Guess)(**settings)
    kinds: list[type[Configurable]] = [*LEARNERS.values(), *KERNELS.values()]
    waiting = Scene(shown=(Shown(Unavailable(id, tuple(settings.items()), file)),))
    # Only a plug-in that the user has loaded already is used.
    return next((with_plugin(waiting, kind) for kind in kinds if kind.file == file), waiting).learner


def _step(entry: Any) -> int | None:
    return None if entry.get("step") is None else index_in(entry, "step", 10**7)


def _shown(entry: Any) -> Shown:
    return Shown(_learner(entry), index_in(entry, "panel", 1000), get(entry, "reference", bool, False), _step(entry))


def _generator(entry: Any) -> Generator | None:
    require_known(entry, "id settings")
    require(not entry or get(entry, "id", str, "") in GENERATORS, "its generator is unknown")
    return GENERATORS[entry["id"]](**_settings(entry)) if entry else None


def _strokes(entry: Any) -> tuple[PenStroke, ...]:
    lines = [numbers_of(stroke, "strokes", 2) for stroke in get(entry, "strokes", list, [])]
    is_on_pad = all(line.shape[1:] == (2,) and (np.abs(line - 0.5) <= 0.5).all() for line in lines)
    require(is_on_pad and sum(map(len, lines)) <= MAX_PEN_POINTS, "“strokes” is not lines on the pad")
    return tuple(tuple(map(tuple, line.tolist())) for line in lines)


def _study(entry: Any, classes: int) -> Study:
    require_known(entry, "kind measure folds keys threshold cell noise strokes weights all_losses turn tilt lift")
    kind, measure = get(entry, "kind", str, Study.kind), get(entry, "measure", str, Study.measure)
    folds, keys = index_in(entry, "folds", 21, Study.folds), names_in(entry, "keys", ())
    require(kind in STUDIES | VIEWS and measure in MEASURES and folds > 1 and len(keys) <= 2, "its “study” is unknown")
    weights = numbers_of(get(entry, "weights", list, []), "weights", 1, np.inf).tolist()
    require(len(weights) in (0, 2), "“weights” is not two numbers")
    return Study(
        kind,
        measure,
        folds,
        keys,
        number_of(entry.get("threshold", 0), "threshold", np.inf),
        pair_in(entry, "cell", 0, classes - 1),
        number_in(entry, "noise", 0, 0, 1),
        _strokes(entry),
        (weights[0], weights[1]) if weights else None,
        get(entry, "all_losses", bool, False),
        number_in(entry, "turn", Study.turn, -180, 180),
        number_in(entry, "tilt", Study.tilt, 0, 90),
        number_in(entry, "lift", Study.lift, 0, 1),
    )


def _view(entry: Any) -> View:
    require_known(entry, "left right bottom top equal ratio")
    edges = numbers_of([entry.get(key) for key in ("left", "right", "bottom", "top")], "view", 1, 1e40)
    left, right, bottom, top = edges.tolist()
    view = View(
        left, right, bottom, top, get(entry, "equal", bool, True), number_of(entry.get("ratio", 1), "ratio", 1e130)
    )
    require(view.ratio > 1e-130, "“ratio” is not positive")
    require((view.size >= view.narrowest / 2).all(), "the “view” is empty")
    return view


def _costs(entry: Any) -> Costs:
    require_known(entry, "priors losses reject for_learners")
    priors = numbers_of(get(entry, "priors", list, []), "priors", 1)
    losses = numbers_of(get(entry, "losses", list, []), "losses", 2)
    reject = None if entry.get("reject") is None else number_of(entry["reject"], "reject")
    require((priors > 0).all() and (losses >= 0).all() and (reject or 0) >= 0, "a prior or a cost is out of range")
    require(losses.size == len(losses) ** 2, "“losses” is not square")
    return Costs(
        tuple(priors.tolist()), tuple(map(tuple, losses.tolist())), reject, get(entry, "for_learners", bool, False)
    )


def _table(entry: Any) -> CountTable:
    require_known(entry, "counts rows columns")
    counts = numbers_of(entry.get("counts"), "counts", 2)
    return CountTable(counts, names_in(entry, "rows", ()), names_in(entry, "columns", ()))


def _preparation(entry: Any, features: int) -> Preparation:
    require_known(entry, "standardise project centre spread off")
    centre, spread = (numbers_of(get(entry, key, list, []), key, 1) for key in ("centre", "spread"))
    require(len(centre) == len(spread) in (0, features) and (spread > 0).all(), "“centre” or “spread” is wrong")
    project = get(entry, "project", bool, False)
    off = get(entry, "off", list, [])
    require(
        all(type(j) is int and 0 <= j < features for j in off) and len(off) < features, "“off” is not some features"
    )
    require(features - len(set(off)) > 1 or not project, "one feature cannot be projected")
    return Preparation(
        get(entry, "standardise", bool, False),
        project,
        Scaling(centre, spread) if len(centre) else None,
        frozenset(off),
    )


def _axes(entry: Any, features: int) -> Axes:
    if isinstance(entry.get("axes"), str):
        require(entry["axes"] in DERIVED_AXES and features > 2, "“axes” is not two features, “pca” or “lda”")
        return str(entry["axes"])
    axes = tuple(get(entry, "axes", list, [0, 1]))
    are_features = all(type(axis) is int and 0 <= axis < features for axis in axes) and features > 2
    require(axes == (0, 1) or (are_features and len(axes) == len(set(axes)) == 2), "“axes” is not two features")
    return int(axes[0]), int(axes[1])


def _scene(entry: Any, sets: list[Points], keys: str = _SCENE_KEYS) -> Scene:
    require_known(entry, keys)
    id, generator = get(entry, "data", str, ""), _generator(get(entry, "generator", dict, {}))
    require(id in ("", *DATASETS), f"its data set “{id[:40]}” is unknown")
    data = data_of(id, generator)
    classes, features = names_in(entry, "classes", data.classes), names_in(entry, "features", data.features)
    require(
        0 < len(set(classes) - {""}) == len(classes) <= limits.MAX_CLASSES, "“classes” needs 1 to 12 different names"
    )
    require(0 < len(features) <= limits.MAX_FEATURES, f"“features” needs 1 to {limits.MAX_FEATURES:,} names")
    columns = names_in(entry, "columns", data.columns)
    require(len(columns) in (0, len(features)), "“columns” needs a name for each feature")

    def points(given: Any) -> Points:
        found = Points.none(len(features)) if given is None else given
        if not isinstance(found, Points):
            found = sets[index_in({"points": given}, "points", len(sets))]
        require(found.labels.max(initial=0) < len(classes), "a point's class does not exist")
        require(found.X.shape[1] == len(features), "its points do not have a number for each of its “features”")
        return found

    learners, earlier = get(entry, "learners", list, [{"id": "svm"}]), get(entry, "earlier", list, [])
    samples = index_in(entry, "samples", limits.MAX_EARLIER_SAMPLES + 1)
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
        preparation=_preparation(get(entry, "preparation", dict, {}), len(features)),
        axes=_axes(entry, len(features)),
        image_shape=pair_in(entry, "image_shape", 1, limits.MAX_FEATURES) or data.image_shape,
        through=tuple(numbers_of(get(entry, "through", list, []), "through", 1).tolist()) or None,
        curves=get(entry, "curves", str, ""),
        threshold=None if entry.get("threshold") is None else number_of(entry["threshold"], "threshold"),
        classes=classes,
        points=points(entry.get("points")),
        test=points(entry.get("test")),
        earlier=tuple(map(points, earlier)),
        gaussians=_gaussians(entry, "gaussians", len(classes), len(features)),
        source=_gaussians(entry, "source", len(classes), len(features)) if "source" in entry else data.source,
        table=_table(table) if table else None,
        generator=generator or data.generator,
        costs=_costs(get(entry, "costs", dict, {})),
        shown=tuple(map(_shown, learners)),
        active=index_in(entry, "active", len(learners)),
        step=_step(entry),
        study=_study(study, len(classes)) if study else None,
        seed=index_in(entry, "seed", 2**63),
        view=_view(view) if view else View(),
        hidden=hidden,
    )
    require(
        not scene.generator or scene.generator.class_count <= len(classes),
        "its generator has more classes than it names",
    )
    require(scene.curves in ("", *CURVES), "its “curves” are unknown")
    require(np.prod(scene.image_shape or len(features)) == len(features), "“image_shape” does not fit its “features”")
    require(len(scene.through or features) == len(features), "“through” does not have a number for each feature")
    require(not scene.preparation.off & set(scene.features_on_show), "a feature of its “axes” is switched off")
    require(scene.is_planar or not scene.table, "a table needs two plain features")
    require(len(features) == 2 or not scene.generator, "a generator needs two features")
    if scene.generator and len(scene.test):
        sample = generated(scene.generator).test
        scene = replace(scene, test=sample) if np.array_equal(scene.test.X, sample.X) else scene
    require(all(g.label < len(classes) and len(g.mean) == len(features) for g in scene.source), "“source” is wrong")
    if samples:
        require(len(scene.points) <= 10_000, "“samples” takes at most 10,000 points")
        last = reduce(lambda drawn, _: resample(drawn), range(samples), scene)
        scene = replace(scene, earlier=(*last.earlier[1:], last.points))
    return slide_reader.as_slide(scene if view else fit_view(scene), entry)


def _document(contents: Any) -> Document:
    require_known(contents, "format version title lesson current scenes point_sets")
    sets = [_points(rows) for rows in get(contents, "point_sets", list, [])]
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
