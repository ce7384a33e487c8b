"""From a table and a choice of columns to a scene, or to a scene's test points."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from ...algorithms import CannotFit, CountTable
from ...algorithms.core.numbers import Array, count
from ...scene.datasets import scene_of, table_scene
from ...scene.projection import PRINCIPAL_AXES, Projection
from ...scene.scene import MAX_CLASSES, MAX_POINTS, Points, Scene
from ...scene.standardising import scaled, stated_by
from ..disk import FileProblem
from .choice import COUNTS, PRINCIPAL, Ambiguous, Request, choose, choose_with, columns_named, listed, measurements
from .names import name_in
from .table import Table, is_summary_name


@dataclass(frozen=True)
class Imported:
    scene: Scene
    note: str = ""  #: what was left out or assumed

    def noting(self, *sentences: str) -> Imported:
        return replace(self, note=" ".join(filter(None, [self.note, *sentences])))


def _skipped(table: Table, lines: list[int], why: str) -> str:
    if not lines:
        return ""
    unit = "row" if table.sheet else "line"
    named = [str(line) for line in sorted(lines)[:10]] + [f"{len(lines) - 10:,} more"] * (len(lines) > 10)
    where = f"{unit} {named[0]}" if len(named) == 1 else f"{unit}s {', '.join(named[:-1])} and {named[-1]}"
    return f"Skipped {count(len(lines), 'row')} {why}: {where}."


def _look_alike(names: tuple[str, ...]) -> str:
    keys = [unicodedata.normalize("NFKC", name).casefold().strip(" .") for name in names]
    alike = ", ".join(f"“{name}”" for name, key in zip(names, keys, strict=True) if keys.count(key) > 1)
    return alike and f"The classes {alike} look alike, but are kept apart; respell them if that is a slip."


class _Rows(NamedTuple):
    """The usable rows of the chosen columns."""

    X: Array
    labels: Array
    classes: tuple[str, ...]
    notes: list[str]


def _usable_rows(table: Table, axes: list[int], label: int | None) -> _Rows:
    X = np.column_stack([table.columns[i].numbers for i in axes])
    names, index = (["A"], np.zeros(len(X), dtype=int)) if label is None else table.columns[label].classes
    usable = np.isfinite(X).all(axis=1) & (index >= 0)
    if not usable.any():
        raise FileProblem(f"No row of {table.name} has numbers in all of {listed(table, axes)}, and a class.")
    if usable.sum() > MAX_POINTS:
        raise FileProblem(f"{table.name} has more rows than the limit of {MAX_POINTS:,} points.")
    used, labels = np.unique(index[usable], return_inverse=True)
    if label is not None and len(used) > MAX_CLASSES:
        message = f"In {table.name}, {table.title(label)} has {len(used):,} classes, and the limit is {MAX_CLASSES}"
        raise Ambiguous(f"{message}; choose another with --label, or --label none.", [table])
    classes = tuple(names[k] for k in used)
    skipped = _skipped(table, [*table.skipped, *table.lines[~usable].tolist()], "without two coordinates and a class")
    return _Rows(X[usable], labels, classes, [table.note, *table.remarks(axes), _look_alike(classes), skipped])


def import_points(table: Table, request: Request) -> Imported:
    title = PurePath(table.name).stem
    if request.columns == COUNTS:
        return _import_counts(table, title)
    axes, label = choose(table, request)
    rows, names = _usable_rows(table, axes, label), tuple(table.columns[i].name for i in axes)
    if request.columns == PRINCIPAL:
        projection = Projection.of(rows.X, names, request.standardised)
        scene = scene_of(Points(projection(rows.X), rows.labels), title, rows.classes, PRINCIPAL_AXES)
        return Imported(replace(scene, projection=projection)).noting(*rows.notes)
    across, up = (name or default for name, default in zip(names, Scene.axes, strict=True))
    return Imported(scene_of(Points(rows.X, rows.labels), title, rows.classes, (across, up))).noting(*rows.notes)


def _import_counts(table: Table, title: str) -> Imported:
    names = [column for column in table.columns if not column.is_numeric and column.variety]
    numeric = table.numeric if names or table.columns[0].name or not table.columns[-1].name else measurements(table)
    columns, totals = [table.columns[i] for i in numeric], ""
    if len(columns) > 1 and is_summary_name(columns[-1].name):
        totals = f"Skipped the column {columns.pop().name}."
    try:
        counts = CountTable(
            np.transpose([column.numbers for column in columns]),
            tuple(map(name_in, names[0].cells or ())) if names else (),
            tuple(column.name or str(j + 1) for j, column in enumerate(columns)),
        )
    except CannotFit:
        raise FileProblem(
            f"{table.name} is no table of counts: every cell must be a number, and none negative."
        ) from None
    skipped = _skipped(table, table.skipped, "of totals, or with too many cells")
    return Imported(table_scene(counts, title), "The file was read as a table of counts.").noting(
        table.note, totals, skipped
    )


def _test_columns(
    scene: Scene, table: Table, request: Request, by_name: bool
) -> tuple[list[int], int | None, Projection | None]:
    """The coordinates' columns, the class's, and the projection that the coordinates still need."""
    if (by_name or request.columns in ("", PRINCIPAL)) and (axes := columns_named(table, scene.axes)):
        return *choose_with(table, request, axes), None
    if projection := scene.projection:
        if axes := columns_named(table, projection.names):
            return *choose_with(table, request, axes), projection
        axes, label = choose(table, replace(request, columns=PRINCIPAL))
        if len(axes) != len(projection.names):
            raise FileProblem(
                f"{table.name} has {len(axes)} measurements, and the training points had {len(projection.names)}."
            )
        return axes, label, projection
    if scene.axes == PRINCIPAL_AXES and not columns_named(table, PRINCIPAL_AXES):
        raise FileProblem("The training points are principal components; open their file again, then the test file.")
    if request.columns in (COUNTS, PRINCIPAL):
        raise FileProblem("Test points need the same two axes as the training points.")
    return *choose(table, request), None


def _other_names(theirs: tuple[str, ...], own: tuple[str, ...]) -> str:
    """A warning, if columns had to be matched by position although both files name them."""
    if theirs == own or Scene.axes in (theirs, own) or not all(theirs + own):
        return ""
    return f"The columns {', '.join(theirs)} were taken for {', '.join(own)}."


def with_test_points(scene: Scene, table: Table, request: Request, by_name: bool = True) -> Imported:
    """Classes are matched to the training points' by name. So are columns, if the table has them all.

    Without `by_name`, the request was made for this very table, and its two columns hold whatever their names.
    """
    if (stated := stated_by(scene.axes)) and not columns_named(table, scene.axes):
        raw = with_test_points(replace(scene, axes=stated[0]), table, request, by_name)
        scene = replace(raw.scene, axes=scene.axes, test=scaled(raw.scene.test, stated[1]))
        return replace(raw, scene=scene).noting("Each point was standardised like the training points.")
    axes, label, projection = _test_columns(scene, table, request, by_name)
    names = tuple(table.columns[i].name for i in axes)
    if names != scene.axes and stated_by((names[0], names[1])):
        raise FileProblem(f"{table.name} is standardised, but not as the training points are; use its original values.")
    rows = _usable_rows(table, axes, label)
    trained = {scene.classes[k] for k in [*np.unique(scene.points.labels), *(g.label for g in scene.gaussians)]}
    if label is None and len(trained) > 1:
        raise FileProblem(f"{table.name} has no column of classes, so it cannot test a classifier.")
    theirs = (tuple(trained) or scene.classes[:1]) if label is None else rows.classes
    if trained and not trained & set(theirs):
        raise FileProblem(
            f"The classes of {table.name} ({', '.join(theirs)}) match none of the training points' "
            f"({', '.join(sorted(trained))}); give them the same names."
        )
    classes = tuple(dict.fromkeys([*scene.classes, *theirs]))
    if len(classes) > MAX_CLASSES:
        raise FileProblem(f"With those of {table.name} there would be more than {MAX_CLASSES} classes.")
    unseen = ", ".join(name for name in theirs if trained and name not in trained)
    labels = np.array([classes.index(name) for name in theirs])[rows.labels]
    test = Points(projection(rows.X) if projection else rows.X, labels)
    return Imported(replace(scene, classes=classes, test=test)).noting(
        *rows.notes,
        _other_names(names, projection.names if projection else scene.axes),
        unseen and f"No training point is of class {unseen}, so those test points count as errors.",
    )
