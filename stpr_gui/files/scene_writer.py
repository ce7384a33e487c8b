"""Writes the .stpr format: versioned, readable JSON. docs/formats.md describes it."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from itertools import repeat
from pathlib import Path
from typing import Any

from ..algorithms import Gaussian
from ..algorithms.core.progress import checkpoint
from ..scene.datasets import data_of
from ..scene.document import Document
from ..scene.points import Points
from ..scene.preparation import Preparation
from ..scene.reports import plain
from ..scene.scene import Costs, Scene, Shown, Study
from ..scene.slides import played
from ..scene.teaching import Exercise
from ..scene.unavailable import saved_form
from .disk import replacing, require_size

FORMAT, VERSION = "stpr", 2
_WIDTH = 110


def _learner_entry(entry: Shown) -> dict[str, Any]:
    id, settings, file = saved_form(entry.learner)
    values = {key: "auto" if value is None else plain(value) for key, value in settings.items()}
    extras = {"plugin": file, "reference": entry.is_reference, "step": entry.step}
    usual = {"plugin": "", "reference": False, "step": None}
    return {"id": id, "settings": values, "panel": entry.panel} | _unusual(extras, usual)


def _exercise_entry(exercise: Exercise) -> dict[str, Any]:
    conditions = [{"quantity": c.quantity, "least" if c.is_least else "most": c.bound} for c in exercise.conditions]
    return {"conditions": conditions, "locks": sorted(exercise.locks), "reference": exercise.reference}


def _gaussian_entries(gaussians: tuple[Gaussian, ...]) -> list[dict[str, Any]]:
    return [{"mean": g.mean.tolist(), "covariance": g.covariance.tolist(), "class": g.label} for g in gaussians]


def _preparation_entry(preparation: Preparation) -> dict[str, Any]:
    scaling = plain(asdict(preparation.scaling)) if preparation.scaling else {}
    return {
        "standardise": preparation.standardise,
        "project": preparation.project,
        "off": sorted(preparation.off),
    } | scaling


def _unusual(entry: dict[str, Any], usual: dict[str, Any]) -> dict[str, Any]:
    """What has its default value is left out, so that a file can be read."""
    return {key: value for key, value in entry.items() if key not in usual or plain(value) != plain(usual[key])}


def _scene_entry(scene: Scene, number: Callable[[Points], int | None]) -> dict[str, Any]:
    """The points of a built-in data set are named, and not repeated."""
    id = scene.points.name
    sets = {"points": scene.points, "test": scene.test}
    own = {key: number(points) for key, points in sets.items() if not (id and points.name in (id, f"{id}, test"))}
    whole = _whole_entry(scene, number)
    usual = _whole_entry(replace(data_of(id, scene.generator), generator=None), number)
    del usual["learners"], usual["view"]  # these are always written
    if id:  # a set that is missing must then be said to be
        return {"data": id} | _unusual(whole, usual) | own
    return _unusual(whole, usual) | {key: index for key, index in own.items() if index is not None}


def _whole_entry(scene: Scene, number: Callable[[Points], int | None]) -> dict[str, Any]:
    table, generator = scene.table, scene.generator
    return {
        "title": scene.title,
        "question": scene.question,
        "withheld": scene.withheld,
        "caption": scene.caption,
        "text_only": scene.is_text_only,
        "formulas": scene.has_formulas,
        "controls": scene.controls,
        "exercise": scene.exercise and _exercise_entry(scene.exercise),
        "features": scene.features,
        "columns": scene.columns,
        "label": scene.label,
        "image_shape": scene.image_shape,
        "classes": scene.classes,
        "earlier": [number(points) for points in scene.earlier],
        "gaussians": _gaussian_entries(scene.gaussians),
        "source": _gaussian_entries(scene.source),
        "table": table and {"rows": table.rows, "columns": table.columns, "counts": table.counts.tolist()},
        "generator": generator and {"id": generator.id, "settings": generator.settings()},
        "costs": _unusual(asdict(scene.costs), asdict(Costs())),
        "preparation": _unusual(_preparation_entry(scene.preparation), _preparation_entry(Preparation())),
        "learners": [_learner_entry(entry) for entry in scene.shown],
        "active": scene.active,
        "step": scene.step,
        "study": scene.study and {"kind": scene.study.kind} | _unusual(asdict(scene.study), asdict(Study())),
        "seed": scene.seed,
        "axes": scene.axes,
        "through": scene.through,
        "curves": scene.curves,
        "threshold": scene.threshold,
        "view": asdict(scene.view),
        "hidden": sorted(scene.hidden),
        "colours": scene.colours,
        "annotations": [asdict(annotation) for annotation in scene.annotations],
    }


def _point_lines(points: Points, indent: str) -> Iterator[str]:
    yield "["
    size = 4000 // points.X.shape[1] + 1
    for start in range(0, len(points), size):
        checkpoint()
        part = points[start : start + size]
        rows = zip(part.X.tolist(), part.labels.tolist(), strict=True)
        lines = ",".join(f"\n{indent}  [{', '.join(map(repr, x))}, {k}]" for x, k in rows)
        yield f",{lines}" if start else lines
    yield f"\n{indent}]"


def _lines(value: Any, indent: str = "") -> Iterator[str]:
    """Indented JSON, in which anything short, and every point, takes one line."""
    if isinstance(value, Points):
        yield from _point_lines(value, indent)
        return
    flat = json.dumps(value, ensure_ascii=False, default=lambda points: " " * _WIDTH)  # points never fit on a line
    if not isinstance(value, dict | list | tuple) or len(indent + flat) < _WIDTH:
        yield flat
        return
    keys, items = ([f'"{key}": ' for key in value], value.values()) if isinstance(value, dict) else (repeat(""), value)
    for i, (key, item) in enumerate(zip(keys, items, strict=False)):
        yield f"{',' if i else flat[0]}\n{indent}  {key}"
        yield from _lines(item, indent + "  ")
    yield f"\n{indent}{flat[-1]}"


def document_text(document: Document) -> Iterator[bytes]:
    """The file's contents, piece by piece."""
    sets: dict[tuple[bytes, bytes], tuple[int, Points]] = {}

    def number(points: Points) -> int | None:
        """Scenes that have the same points share them."""
        key = points.X.tobytes(), points.labels.tobytes()
        return sets.setdefault(key, (len(sets), points))[0] if len(points) else None

    scenes = [_scene_entry(scene, number) for scene in document.slides or document.scenes]
    for i in played(document):
        scenes[i]["play"] = _scene_entry(document.scenes[i], number)
    contents = {
        "format": FORMAT,
        "version": VERSION,
        "title": document.title,
        "lesson": document.is_lesson,
        "current": document.current,
        "scenes": scenes,
        "point_sets": [points for _, points in sets.values()],
    }
    yield from (text.encode("utf-8", "replace") for text in _lines(contents))
    yield b"\n"


def save_document(document: Document, path: Path) -> None:
    with replacing(path) as file:
        file.writelines(document_text(document))
        require_size(file.tell(), f"The scene, which was not saved as {path.name},")
