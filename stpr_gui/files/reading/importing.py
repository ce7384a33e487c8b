"""From a table and a choice of columns to a scene, or to a scene's test points."""

import unicodedata
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from ...algorithms import CannotFit, CountTable
from ...algorithms.core.numbers import Array, count
from ...scene.datasets import scene_of, table_scene
from ...scene.scene import MOST_CLASSES, MOST_POINTS, Points, Scene
from ..disk import FileProblem
from .choice import COUNTS, PRINCIPAL, Ambiguous, Projection, Request, choose, listed, measurements
from .names import name_in
from .table import Table

PRINCIPAL_AXES = "principal component 1", "principal component 2"


@dataclass(frozen=True)
class Imported:
    scene: Scene
    note: str = ""  #: what was left out or assumed
    request: Request = Request()  #: how to read test points that go with it
    labelled: bool = True


def _skipped(lines: list[int], unit: str) -> str:
    if not lines:
        return ""
    named = [str(line) for line in lines[:10]] + [f"{len(lines) - 10:,} more"] * (len(lines) > 10)
    where = f"{unit} {named[0]}" if len(named) == 1 else f"{unit}s {', '.join(named[:-1])} and {named[-1]}"
    return f"Skipped {count(len(lines), 'row')} without two coordinates and a class: {where}."


def _look_alike(names: list[str]) -> str:
    keys = [unicodedata.normalize("NFKC", name).casefold().strip(" .") for name in names]
    alike = [f"“{name}”" for name, key in zip(names, keys, strict=True) if keys.count(key) > 1]
    return f"The classes {', '.join(alike)} look alike, but are kept apart; respell them if that is a slip." * bool(
        alike
    )


def _principal(X: Array) -> Projection:
    centred = X - X.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
    return Projection(X.mean(axis=0), axes * np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]]))


def import_points(table: Table, request: Request) -> Imported:
    title = PurePath(table.name).stem
    if request.columns == COUNTS:
        return Imported(table_scene(import_counts(table), title), "The file was read as a table of counts.")
    axes, label = choose(table, request)
    X = np.column_stack([table.columns[i].numbers for i in axes])
    names, index = (["A"], np.zeros(len(X), dtype=int)) if label is None else table.columns[label].classes
    usable = np.isfinite(X).all(axis=1) & (index >= 0)
    if not usable.any():
        raise FileProblem(f"No row of {table.name} has numbers in all of {listed(table, axes)}, and a class.")
    if usable.sum() > MOST_POINTS:
        raise FileProblem(f"{table.name} has more rows than the limit of {MOST_POINTS:,} points.")
    X, (used, labels) = X[usable], np.unique(index[usable], return_inverse=True)
    if label is not None and len(used) > MOST_CLASSES:
        message = f"In {table.name}, {table.title(label)} has {len(used):,} classes, and the limit is {MOST_CLASSES}"
        raise Ambiguous(f"{message}; choose another with --label, or --label none.", [table])

    first, second = (table.columns[i].name or default for i, default in zip(axes, Scene.axes, strict=False))
    if request.columns == PRINCIPAL:
        projection = request.projection or _principal(X)
        if len(projection.mean) != X.shape[1]:
            raise FileProblem(
                f"{table.name} has {X.shape[1]} measurements, and the training points had {len(projection.mean)}."
            )
        X, (first, second) = (X - projection.mean) @ projection.axes, PRINCIPAL_AXES
        request = replace(request, projection=projection)
    notes = [
        table.note,
        *table.remarks(axes),
        _look_alike([names[k] for k in used]),
        _skipped(sorted([*table.skipped, *table.lines[~usable].tolist()]), "row" if table.sheet else "line"),
    ]
    scene = scene_of(Points(X, labels), title, tuple(names[k] for k in used), (first, second))
    return Imported(scene, " ".join(filter(None, notes)), replace(request, sheet=""), label is not None)


def import_counts(table: Table) -> CountTable:
    names = [column for column in table.columns if not column.is_numeric and column.variety]
    numeric = table.numeric if names or table.columns[0].name or not table.columns[-1].name else measurements(table)
    columns = [table.columns[i] for i in numeric]
    try:
        return CountTable(
            np.column_stack([column.numbers for column in columns]),
            tuple(map(name_in, names[0].cells or ())) if names else (),
            tuple(column.name or str(j + 1) for j, column in enumerate(columns)),
        )
    except CannotFit:
        raise FileProblem(
            f"{table.name} is no table of counts: every cell must be a number, and none negative."
        ) from None


def with_test_points(scene: Scene, table: Table, request: Request) -> Imported:
    """Columns and classes are matched to the training points' by name."""
    names = [column.name for column in table.columns]
    if scene.axes == PRINCIPAL_AXES and not set(PRINCIPAL_AXES) <= set(names):
        if request.projection is None:
            raise FileProblem(
                "The training points are principal components; open their file again, then the test file."
            )
    elif (
        all(names.count(axis) == 1 for axis in scene.axes)
        and scene.axes[0] != scene.axes[1]
        and request.columns in ("", PRINCIPAL)
    ):
        request = replace(request, columns=",".join(f"#{names.index(axis) + 1}" for axis in scene.axes))
    elif request.columns == COUNTS or (request.columns == PRINCIPAL and request.projection is None):
        raise FileProblem("Test points need the same two axes as the training points.")
    test = import_points(table, request)
    trained = {scene.classes[k] for k in np.unique(scene.points.labels)} | {
        scene.classes[g.label] for g in scene.gaussians
    }
    if not test.labelled and len(trained) > 1:
        raise FileProblem(f"{table.name} has no column of classes, so it cannot test a classifier.")
    theirs = test.scene.classes if test.labelled else tuple(trained) or scene.classes[:1]
    if trained and not trained & set(theirs):
        raise FileProblem(
            f"The classes of {table.name} ({', '.join(theirs)}) match none of the training points' "
            f"({', '.join(sorted(trained))}); give them the same names."
        )
    classes = tuple(dict.fromkeys([*scene.classes, *theirs]))
    if len(classes) > MOST_CLASSES:
        raise FileProblem(f"With those of {table.name} there would be more than {MOST_CLASSES} classes.")
    unseen = ", ".join(name for name in theirs if trained and name not in trained)
    remark = f"No training point is of class {unseen}, so those test points count as errors." * bool(unseen)
    note = f"{test.note} {remark}".strip()
    labels = np.array([classes.index(name) for name in theirs])[test.scene.points.labels]
    return Imported(replace(scene, classes=classes, test=Points(test.scene.points.xy, labels)), note, request)
