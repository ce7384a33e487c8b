"""Reads and checks the parts of a scene, each from its entry in the JSON."""

from typing import Any

import numpy as np

from ..algorithms import BUILT_IN, KERNELS, LEARNERS, CountTable, Gaussian, Learner
from ..algorithms.core.parameters import Configurable
from ..algorithms.core.scaling import Scaling
from ..algorithms.local.guess import Guess
from ..scene import scene as limits
from ..scene.generators import GENERATORS, Generator
from ..scene.handwriting import MAX_PEN_POINTS
from ..scene.learner_edits import with_plugin
from ..scene.plane import DERIVED_AXES, Axes
from ..scene.points import Points
from ..scene.preparation import Preparation
from ..scene.scene import STUDIES, VIEWS, Costs, PenStroke, Scene, Shown, Study
from ..scene.studies import MEASURES
from ..scene.unavailable import Unavailable
from ..scene.view import View
from .entries import (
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
)


def points_of(rows: Any) -> Points:
    table = numbers_of(rows, "point_sets", 2)
    require(len(table) and table.shape[1] > 1, "a point is not its features and its class")
    require(len(table) <= limits.MAX_POINTS, f"it has more than {limits.MAX_POINTS:,} points")
    require(np.isin(table[:, -1], np.arange(limits.MAX_CLASSES)).all(), "a point's class does not exist")
    return Points(table[:, :-1].copy(), table[:, -1].astype(int))


def gaussians_of(entry: Any, key: str, classes: int, features: int) -> tuple[Gaussian, ...]:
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


def step_of(entry: Any) -> int | None:
    return None if entry.get("step") is None else index_in(entry, "step", 10**7)


def shown_of(entry: Any) -> Shown:
    return Shown(_learner(entry), index_in(entry, "panel", 1000), get(entry, "reference", bool, False), step_of(entry))


def generator_of(entry: Any) -> Generator | None:
    require_known(entry, "id settings")
    require(not entry or get(entry, "id", str, "") in GENERATORS, "its generator is unknown")
    return GENERATORS[entry["id"]](**_settings(entry)) if entry else None


def _strokes(entry: Any) -> tuple[PenStroke, ...]:
    lines = [numbers_of(stroke, "strokes", 2) for stroke in get(entry, "strokes", list, [])]
    is_on_pad = all(line.shape[1:] == (2,) and (np.abs(line - 0.5) <= 0.5).all() for line in lines)
    require(is_on_pad and sum(map(len, lines)) <= MAX_PEN_POINTS, "“strokes” is not lines on the pad")
    return tuple(tuple(map(tuple, line.tolist())) for line in lines)


def study_of(entry: Any, classes: int) -> Study:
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


def view_of(entry: Any) -> View:
    require_known(entry, "left right bottom top equal ratio")
    edges = numbers_of([entry.get(key) for key in ("left", "right", "bottom", "top")], "view", 1, 1e40)
    left, right, bottom, top = edges.tolist()
    view = View(
        left, right, bottom, top, get(entry, "equal", bool, True), number_of(entry.get("ratio", 1), "ratio", 1e130)
    )
    require(view.ratio > 1e-130, "“ratio” is not positive")
    require((view.size >= view.narrowest / 2).all(), "the “view” is empty")
    return view


def costs_of(entry: Any) -> Costs:
    require_known(entry, "priors losses reject for_learners")
    priors = numbers_of(get(entry, "priors", list, []), "priors", 1)
    losses = numbers_of(get(entry, "losses", list, []), "losses", 2)
    reject = None if entry.get("reject") is None else number_of(entry["reject"], "reject")
    require((priors > 0).all() and (losses >= 0).all() and (reject or 0) >= 0, "a prior or a cost is out of range")
    require(losses.size == len(losses) ** 2, "“losses” is not square")
    return Costs(
        tuple(priors.tolist()), tuple(map(tuple, losses.tolist())), reject, get(entry, "for_learners", bool, False)
    )


def table_of(entry: Any) -> CountTable:
    require_known(entry, "counts rows columns")
    counts = numbers_of(entry.get("counts"), "counts", 2)
    return CountTable(counts, names_in(entry, "rows", ()), names_in(entry, "columns", ()))


def preparation_of(entry: Any, features: int) -> Preparation:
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


def axes_of(entry: Any, features: int) -> Axes:
    if isinstance(entry.get("axes"), str):
        require(entry["axes"] in DERIVED_AXES and features > 2, "“axes” is not two features, “pca” or “lda”")
        return str(entry["axes"])
    axes = tuple(get(entry, "axes", list, [0, 1]))
    are_features = all(type(axis) is int and 0 <= axis < features for axis in axes) and features > 2
    require(axes == (0, 1) or (are_features and len(axes) == len(set(axes)) == 2), "“axes” is not two features")
    return int(axes[0]), int(axes[1])
