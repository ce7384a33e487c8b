"""Reads the .stpr format, and checks every value in it."""

import json
from collections import Counter
from dataclasses import replace
from difflib import get_close_matches
from typing import Any, TypeVar

import numpy as np

from ..algorithms import BUILT_IN, KERNELS, LEARNERS, BadSetting, CannotFit, CountTable, Gaussian, Learner
from ..algorithms.core.data import MAX_COORDINATE
from ..algorithms.core.numbers import Array
from ..algorithms.core.parameters import Configurable
from ..algorithms.core.scaling import Scaling
from ..scene import scene as limits
from ..scene.captions import clean_paragraphs
from ..scene.datasets import generated
from ..scene.document import Document
from ..scene.edits import fit_view
from ..scene.generators import GENERATORS
from ..scene.handwriting import MAX_PEN_POINTS
from ..scene.learner_edits import with_plugin
from ..scene.plane import DERIVED_AXES, Axes
from ..scene.points import Points
from ..scene.preparation import Preparation
from ..scene.scene import CURVES, LAYERS, STUDIES, VIEWS, Costs, PenStroke, Scene, Shown, Study
from ..scene.studies import MEASURES
from ..scene.unavailable import Unavailable
from ..scene.view import View
from .disk import FileProblem
from .migration import from_version_1
from .scene_writer import FORMAT, VERSION

T = TypeVar("T")

_SCENE_KEYS = (
    "title caption features columns label classes points test earlier gaussians source table generator costs "
    "preparation learners active step study seed image_shape axes through curves threshold view hidden"
)


class _Invalid(ValueError):
    pass


def _require(condition: Any, complaint: str) -> None:
    if not condition:
        raise _Invalid(complaint)


def _require_known(entry: Any, keys: str) -> None:
    """A misspelt key must not pass for a missing one, which has a default."""
    _require(isinstance(entry, dict), f"the entry for “{keys.split()[0]}” is not an object")
    for key in entry:
        if key not in keys.split():
            advice = [f"; perhaps it should be “{near}”" for near in get_close_matches(key.lower(), keys.split(), 1)]
            raise _Invalid(f"the key “{key[:40]}” is unknown{''.join(advice)}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, times in Counter(key for key, _ in pairs).items():
        _require(times == 1, f"the key “{key[:40]}” stands twice in one object")
    return dict(pairs)


def _get(entry: Any, key: str, kind: type[T], default: T) -> T:
    _require(isinstance(entry, dict), f"the entry around “{key}” is not an object")
    value = entry.get(key)
    _require(value is None or type(value) is kind, f"“{key}” is of the wrong kind")
    return default if value is None else value


def _index(entry: Any, key: str, size: int, default: int = 0) -> int:
    value = _get(entry, key, int, default)
    _require(0 <= value < size, f"“{key}” is out of range")
    return value


def _numbers(value: Any, key: str, dimensions: int, limit: float = MAX_COORDINATE) -> Array:
    try:
        array = np.array(value)
    except ValueError:
        raise _Invalid(f"the rows of “{key}” differ in length") from None
    _require(
        array.dtype.kind in "if" and (array.ndim == dimensions or array.shape == (0,)),
        f"“{key}” does not hold the right numbers",
    )
    _require((np.abs(array) < limit).all(), f"“{key}” holds a number that is not finite")
    return array.astype(float)


def _number(value: Any, key: str, limit: float = MAX_COORDINATE) -> float:
    return float(_numbers(value, key, 0, limit).sum())


def _text(value: Any, key: str) -> str:
    longest = limits.MAX_CAPTION_LENGTH
    _require(isinstance(value, str) and len(value) <= longest, f"“{key}” is not a text of up to {longest:,} characters")
    return clean_paragraphs(value)


def _names(entry: Any, key: str, default: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(_text(name, key) for name in _get(entry, key, list, list(default)))


def _points(rows: Any) -> Points:
    table = _numbers(rows, "point_sets", 2)
    _require(len(table) and table.shape[1] > 1, "a point is not its features and its class")
    _require(len(table) <= limits.MAX_POINTS, f"it has more than {limits.MAX_POINTS:,} points")
    _require(np.isin(table[:, -1], np.arange(limits.MAX_CLASSES)).all(), "a point's class does not exist")
    return Points(table[:, :-1].copy(), table[:, -1].astype(int))


def _gaussians(entry: Any, key: str, classes: int, features: int) -> tuple[Gaussian, ...]:
    items = _get(entry, key, list, [])
    _require(len(items) <= limits.MAX_GAUSSIANS, f"it has more than {limits.MAX_GAUSSIANS} Gaussians")
    result = []
    for item in items:
        _require_known(item, "mean covariance class")
        mean = _numbers(_get(item, "mean", list, []), "mean", 1)
        _require(len(mean) == features, "a Gaussian's “mean” does not have a number for each feature")
        result.append(
            Gaussian(mean, _numbers(item.get("covariance"), "covariance", 2, np.inf), _index(item, "class", classes))
        )
    return tuple(result)


def _settings(entry: Any) -> dict[str, Any]:
    settings = _get(entry, "settings", dict, {})
    _require(all(key.isidentifier() for key in settings), "a setting's name is not a plain word")
    _require(
        all(isinstance(value, str | int | float) for value in settings.values()),
        "a setting is neither text nor a number",
    )
    return settings


def _learner(entry: Any) -> Learner:
    _require_known(entry, "id settings panel plugin reference")
    id, settings, file = _get(entry, "id", str, ""), _settings(entry), _text(_get(entry, "plugin", str, ""), "plugin")
    if not file:
        _require(id in BUILT_IN, f"its learner “{id}” is unknown")
        return BUILT_IN[id](**settings)
    kinds: list[type[Configurable]] = [*LEARNERS.values(), *KERNELS.values()]
    waiting = Scene(shown=(Shown(Unavailable(id, tuple(settings.items()), file)),))
    # Only a plug-in that the user has loaded already is used.
    return next((with_plugin(waiting, kind) for kind in kinds if kind.file == file), waiting).learner


def _strokes(entry: Any) -> tuple[PenStroke, ...]:
    lines = [_numbers(stroke, "strokes", 2) for stroke in _get(entry, "strokes", list, [])]
    is_on_pad = all(line.shape[1:] == (2,) and (np.abs(line - 0.5) <= 0.5).all() for line in lines)
    _require(is_on_pad and sum(map(len, lines)) <= MAX_PEN_POINTS, "“strokes” is not lines on the pad")
    return tuple(tuple(map(tuple, line.tolist())) for line in lines)


def _pair(entry: Any, key: str, least: int, most: int) -> tuple[int, int] | None:
    pair = _get(entry, key, list, [])
    is_sound = len(pair) in (0, 2) and all(type(part) is int and least <= part <= most for part in pair)
    _require(is_sound, f"“{key}” is not two whole numbers from {least} to {most}")
    return (pair[0], pair[1]) if pair else None


def _within(entry: Any, key: str, default: float, low: float, high: float) -> float:
    value = _number(entry.get(key, default), key)
    _require(low <= value <= high, f"“{key}” is out of range")
    return value


def _study(entry: Any, classes: int) -> Study:
    _require_known(entry, "kind measure folds keys threshold cell noise strokes weights all_losses turn tilt lift")
    kind, measure = _get(entry, "kind", str, Study.kind), _get(entry, "measure", str, Study.measure)
    folds, keys = _index(entry, "folds", 21, Study.folds), _names(entry, "keys", ())
    _require(kind in STUDIES | VIEWS and measure in MEASURES and folds > 1 and len(keys) <= 2, "its “study” is unknown")
    weights = _numbers(_get(entry, "weights", list, []), "weights", 1, np.inf).tolist()
    _require(len(weights) in (0, 2), "“weights” is not two numbers")
    return Study(
        kind,
        measure,
        folds,
        keys,
        _number(entry.get("threshold", 0), "threshold", np.inf),
        _pair(entry, "cell", 0, classes - 1),
        _within(entry, "noise", 0, 0, 1),
        _strokes(entry),
        (weights[0], weights[1]) if weights else None,
        _get(entry, "all_losses", bool, False),
        _within(entry, "turn", Study.turn, -180, 180),
        _within(entry, "tilt", Study.tilt, 0, 90),
        _within(entry, "lift", Study.lift, 0, 1),
    )


def _view(entry: Any) -> View:
    _require_known(entry, "left right bottom top equal ratio")
    edges = _numbers([entry.get(key) for key in ("left", "right", "bottom", "top")], "view", 1, 1e40)
    left, right, bottom, top = edges.tolist()
    view = View(
        left, right, bottom, top, _get(entry, "equal", bool, True), _number(entry.get("ratio", 1), "ratio", 1e130)
    )
    _require(view.ratio > 1e-130, "“ratio” is not positive")
    _require((view.size >= view.narrowest / 2).all(), "the “view” is empty")
    return view


def _costs(entry: Any) -> Costs:
    _require_known(entry, "priors losses reject for_learners")
    priors = _numbers(_get(entry, "priors", list, []), "priors", 1)
    losses = _numbers(_get(entry, "losses", list, []), "losses", 2)
    reject = None if entry.get("reject") is None else _number(entry["reject"], "reject")
    _require((priors > 0).all() and (losses >= 0).all() and (reject or 0) >= 0, "a prior or a cost is out of range")
    _require(losses.size == len(losses) ** 2, "“losses” is not square")
    return Costs(
        tuple(priors.tolist()), tuple(map(tuple, losses.tolist())), reject, _get(entry, "for_learners", bool, False)
    )


def _table(entry: Any) -> CountTable:
    _require_known(entry, "counts rows columns")
    counts = _numbers(entry.get("counts"), "counts", 2)
    return CountTable(counts, _names(entry, "rows", ()), _names(entry, "columns", ()))


def _preparation(entry: Any, features: int) -> Preparation:
    _require_known(entry, "standardise project centre spread off")
    centre, spread = (_numbers(_get(entry, key, list, []), key, 1) for key in ("centre", "spread"))
    _require(len(centre) == len(spread) in (0, features) and (spread > 0).all(), "“centre” or “spread” is wrong")
    project = _get(entry, "project", bool, False)
    off = _get(entry, "off", list, [])
    _require(
        all(type(j) is int and 0 <= j < features for j in off) and len(off) < features, "“off” is not some features"
    )
    _require(features - len(set(off)) > 1 or not project, "one feature cannot be projected")
    return Preparation(
        _get(entry, "standardise", bool, False),
        project,
        Scaling(centre, spread) if len(centre) else None,
        frozenset(off),
    )


def _axes(entry: Any, features: int) -> Axes:
    if isinstance(entry.get("axes"), str):
        _require(entry["axes"] in DERIVED_AXES and features > 2, "“axes” is not two features, “pca” or “lda”")
        return str(entry["axes"])
    axes = tuple(_get(entry, "axes", list, [0, 1]))
    are_features = all(type(axis) is int and 0 <= axis < features for axis in axes) and features > 2
    _require(axes == (0, 1) or (are_features and len(axes) == len(set(axes)) == 2), "“axes” is not two features")
    return int(axes[0]), int(axes[1])


def _scene(entry: Any, sets: list[Points], keys: str = _SCENE_KEYS) -> Scene:
    _require_known(entry, keys)
    classes, features = _names(entry, "classes", Scene.classes), _names(entry, "features", Scene.features)
    _require(
        0 < len(set(classes) - {""}) == len(classes) <= limits.MAX_CLASSES, "“classes” needs 1 to 12 different names"
    )
    _require(0 < len(features) <= limits.MAX_FEATURES, f"“features” needs 1 to {limits.MAX_FEATURES:,} names")
    columns = _names(entry, "columns", ())
    _require(len(columns) in (0, len(features)), "“columns” needs a name for each feature")

    def points(number: Any) -> Points:
        found = Points.none(len(features)) if number is None else sets[_index({"points": number}, "points", len(sets))]
        _require(found.labels.max(initial=0) < len(classes), "a point's class does not exist")
        _require(found.X.shape[1] == len(features), "its points do not have a number for each of its “features”")
        return found

    learners, earlier = _get(entry, "learners", list, [{"id": "svm"}]), _get(entry, "earlier", list, [])
    _require(0 < len(learners) <= limits.MAX_LEARNERS, f"it needs 1 to {limits.MAX_LEARNERS} learners")
    _require(len(earlier) <= limits.MAX_EARLIER_SAMPLES, "“earlier” is too long")
    table, generator, view, study = (_get(entry, key, dict, {}) for key in ("table", "generator", "view", "study"))
    _require_known(generator, "id settings")
    _require(not generator or _get(generator, "id", str, "") in GENERATORS, "its generator is unknown")
    hidden = frozenset(_names(entry, "hidden", tuple(Scene.hidden)))
    _require(hidden <= LAYERS.keys(), "a hidden layer is unknown")
    scene = Scene(
        title=_text(_get(entry, "title", str, ""), "title"),
        caption=_text(_get(entry, "caption", str, ""), "caption"),
        features=features,
        columns=columns,
        label=_text(_get(entry, "label", str, ""), "label") or None,
        preparation=_preparation(_get(entry, "preparation", dict, {}), len(features)),
        axes=_axes(entry, len(features)),
        image_shape=_pair(entry, "image_shape", 1, limits.MAX_FEATURES),
        through=tuple(_numbers(_get(entry, "through", list, []), "through", 1).tolist()) or None,
        curves=_get(entry, "curves", str, ""),
        threshold=None if entry.get("threshold") is None else _number(entry["threshold"], "threshold"),
        classes=classes,
        points=points(entry.get("points")),
        test=points(entry.get("test")),
        earlier=tuple(map(points, earlier)),
        gaussians=_gaussians(entry, "gaussians", len(classes), len(features)),
        source=_gaussians(entry, "source", len(classes), len(features)),
        table=_table(table) if table else None,
        generator=GENERATORS[generator["id"]](**_settings(generator)) if generator else None,
        costs=_costs(_get(entry, "costs", dict, {})),
        shown=tuple(
            Shown(_learner(item), _index(item, "panel", 1000), _get(item, "reference", bool, False))
            for item in learners
        ),
        active=_index(entry, "active", len(learners)),
        step=None if entry.get("step") is None else _index(entry, "step", 10**7),
        study=_study(study, len(classes)) if study else None,
        seed=_index(entry, "seed", 2**63),
        view=_view(view) if view else View(),
        hidden=hidden,
    )
    _require(
        not scene.generator or scene.generator.class_count <= len(classes),
        "its generator has more classes than it names",
    )
    _require(scene.curves in ("", *CURVES), "its “curves” are unknown")
    _require(np.prod(scene.image_shape or len(features)) == len(features), "“image_shape” does not fit its “features”")
    _require(len(scene.through or features) == len(features), "“through” does not have a number for each feature")
    _require(not scene.preparation.off & set(scene.features_on_show), "a feature of its “axes” is switched off")
    _require(scene.is_planar or not scene.table, "a table needs two plain features")
    _require(len(features) == 2 or not scene.generator, "a generator needs two features")
    if scene.generator and len(scene.test):
        sample = generated(scene.generator).test
        scene = replace(scene, test=sample) if np.array_equal(scene.test.X, sample.X) else scene
    return scene if view else fit_view(scene)


def _document(contents: Any) -> Document:
    _require_known(contents, "format version title lesson current scenes point_sets")
    sets = [_points(rows) for rows in _get(contents, "point_sets", list, [])]
    entries = _get(contents, "scenes", list, [])
    _require(0 < len(entries) <= limits.MAX_SCENES, f"it needs 1 to {limits.MAX_SCENES} scenes")
    slides = tuple(_scene(entry, sets, f"{_SCENE_KEYS} play") for entry in entries)
    plays = [_get(entry, "play", dict, {}) for entry in entries]
    is_lesson = _get(contents, "lesson", bool, False) or len(slides) > 1 or slides[0].caption or any(plays)
    return Document(
        scenes=tuple(_scene(play, sets) if play else slide for play, slide in zip(plays, slides, strict=True)),
        current=_index(contents, "current", len(slides)),
        title=_text(_get(contents, "title", str, ""), "title"),
        slides=slides if is_lesson else (),
    )


def parse_document(data: bytes, name: str) -> Document:
    try:
        contents = json.loads(data, object_pairs_hook=_without_repeats)
    except _Invalid as problem:
        raise FileProblem(f"{name} is not a valid scene: {problem}.") from None
    except json.JSONDecodeError as error:
        raise FileProblem(f"{name} is damaged: its JSON breaks off or goes wrong at line {error.lineno}.") from None
    except (ValueError, RecursionError):
        raise FileProblem(f"{name} is not an STPR scene: it is not JSON in UTF-8.") from None
    if not isinstance(contents, dict) or contents.get("format") != FORMAT:
        raise FileProblem(f"{name} is not an STPR scene.")
    try:
        version = _get(contents, "version", int, 0)
        if version > VERSION:
            raise FileProblem(
                f"{name} has format version {version}, and this STPR reads up to version {VERSION}; update STPR."
            )
        _require(version >= 1, "it has no valid “version”")
        return _document(contents) if version == VERSION else from_version_1(contents, _document)
    except (_Invalid, BadSetting, CannotFit) as problem:
        raise FileProblem(f"{name} is not a valid scene: {str(problem).rstrip('.')}.") from None
