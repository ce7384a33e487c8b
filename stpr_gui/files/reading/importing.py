"""From a table and its columns' roles to a scene, or to a scene's test points."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from ...algorithms import CannotFit, CountTable
from ...algorithms.core.numbers import Array, abridged, count, feature_name, number
from ...algorithms.core.scaling import Scaling, is_outlier
from ...scene.datasets import scene_of, table_scene
from ...scene.points import Points
from ...scene.preparation import Preparation, has_unlike_spreads, square_shape
from ...scene.scene import MAX_CLASSES, MAX_FEATURES, MAX_POINTS, Scene
from ..disk import FileProblem
from .names import name_in
from .roles import COUNTS, Ambiguous, Request, Roles, assign_roles, measurements
from .table import CLASS_HEADERS, Table, is_summary_name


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
    named = [str(line) for line in sorted(lines)[:10]]
    if len(lines) > 10:
        named.append(f"{len(lines) - 10:,} more")
    where = f"{unit} {named[0]}" if len(named) == 1 else f"{unit}s {', '.join(named[:-1])} and {named[-1]}"
    return f"Skipped {count(len(lines), 'row')} {why}: {where}."


def _look_alike(names: tuple[str, ...]) -> str:
    keys = [unicodedata.normalize("NFKC", name).casefold().strip(" .") for name in names]
    alike = ", ".join(f"“{name}”" for name, key in zip(names, keys, strict=True) if keys.count(key) > 1)
    return alike and f"The classes {alike} look alike, but are kept apart; respell them if that is a slip."


def _outlier(table: Table, features: list[int], X: Array, lines: Array) -> str:
    """Of values so wild that they would squash the others."""
    rows, columns = np.nonzero(is_outlier(X) & (Scaling.robust(X).spread != Scaling.of(X).spread))
    if not len(rows):
        return ""
    where = f"{table.title(features[columns[0]])} = {number(X[rows[0], columns[0]], 6)} in line {lines[rows[0]]}"
    return f"Far from the rest: {count(len(rows), 'value')}, such as {where}."


def _points(table: Table, roles: Roles) -> tuple[Points, tuple[str, ...], list[str]]:
    """The usable rows, their classes, and notes on them."""
    X = np.column_stack([table.columns[i].numbers for i in roles.features])
    label = None if roles.label is None else table.columns[roles.label]
    names, index = label.classes if label else (["A"], np.zeros(len(X), dtype=int))
    usable = np.isfinite(X).all(axis=1) & (index >= 0)
    if not usable.any():
        raise Ambiguous(f"No row of {table.name} has numbers in all of {table.listed(roles.features)}, and a class.")
    if usable.sum() > MAX_POINTS or X.shape[1] > MAX_FEATURES:
        raise FileProblem(f"{table.name} is past the limit of {MAX_POINTS:,} points or {MAX_FEATURES:,} features.")
    used, labels = np.unique(index[usable], return_inverse=True)
    if roles.label is not None and len(used) > MAX_CLASSES:
        problem = f"In {table.name}, {table.title(roles.label)} has {len(used):,} classes"
        raise Ambiguous(f"{problem}, and the limit is {MAX_CLASSES}.", "choose another with --label, or --label none")
    classes, X = tuple(names[k] for k in used), X[usable]
    cells = label.cells if label else None
    gaps = sorted({cells[i].strip() for i in np.flatnonzero(index < 0).tolist()} - {""}) if cells else []
    notes = [
        table.note,
        *(f"In {table.title(i)}, {table.columns[i].remark}." for i in roles.features if table.columns[i].remark),
        _look_alike(classes),
        _outlier(table, roles.features, X, table.lines[usable]),
        _skipped(table, [*table.skipped, *table.lines[~usable].tolist()], "without all features and a class"),
        *(f"“{gap}” was taken as a missing class; if it is a name, write '{gap}." for gap in gaps),
    ]
    return Points(X, labels), classes, notes


def _assumptions(table: Table, roles: Roles, request: Request) -> list[str]:
    """What the file's header did not say outright."""
    notes = []
    if roles.label is None and not request.label:
        notes.append("No column looks like the class, so all points have the same one.")
    elif roles.label is not None and not request.label and table.label is None:
        is_named = table.columns[roles.label].name.lower() in CLASS_HEADERS
        notes.append("" if is_named else f"The class is {table.title(roles.label)}.")
    if not request.columns:
        used = {*roles.features, roles.label}
        unused = [i for i, column in enumerate(table.columns) if i not in used and column.variety]
        notes.append(f"Not used as features: {table.listed(unused)}." if unused else "")
    return notes


def import_points(table: Table, request: Request) -> Imported:
    title = PurePath(table.name).stem
    if request.columns == COUNTS:
        return _import_counts(table, title)
    roles = assign_roles(table, request)
    if request.project and len(roles.features) < 2:
        raise FileProblem(f"{table.name} has only one feature, and two principal components need two.")
    points, classes, notes = _points(table, roles)
    columns = tuple(table.columns[i].name for i in roles.features)
    features = tuple(name or feature_name(j) for j, name in enumerate(columns))
    label = None if roles.label is None else table.title(roles.label)
    preparation = Preparation(has_unlike_spreads(points.X), request.project)
    more = {"columns": columns, "label": label, "preparation": preparation, "image_shape": square_shape(points.X)}
    scene = scene_of(points, title, classes, features, **more)
    return Imported(scene).noting(*_assumptions(table, roles, request), *notes)


def _import_counts(table: Table, title: str) -> Imported:
    names = [column for column in table.columns if not column.is_numeric and column.variety]
    has_row_numbers = not (names or table.columns[0].name) and table.columns[-1].name
    numeric = measurements(table, None) if has_row_numbers else table.numeric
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
        raise FileProblem(f"{table.name} is no table of counts: each must be a number, and not negative.") from None
    skipped = _skipped(table, table.skipped, "of totals, or with too many cells")
    notes = "The file was read as a table of counts.", table.note, totals, skipped
    return Imported(table_scene(counts, title)).noting(*notes)


def _columns_named(table: Table, wanted: tuple[str, ...]) -> list[int]:
    """Empty unless the table has exactly one column of each name."""
    names = [column.name for column in table.columns]
    is_whole = len(set(wanted) - {""}) == len(wanted) and all(names.count(name) == 1 for name in wanted)
    return [names.index(name) for name in wanted] if is_whole else []


def with_test_points(scene: Scene, table: Table, request: Request, by_name: bool = True) -> Imported:
    """Classes are matched to the training points' by name. So are columns, unless they were chosen for this table."""
    if request.columns == COUNTS:
        raise FileProblem("Test points need the same features as the training points.")
    named = (_columns_named(table, scene.columns) or _columns_named(table, scene.features)) if by_name else []
    if scene.label and not request.label and _columns_named(table, (scene.label,)):
        request = replace(request, label=scene.label)
    roles = assign_roles(table, request, named)
    if len(roles.features) != len(scene.features):
        problem = f"{table.name} has {count(len(roles.features), 'feature')}, and the training points"
        raise Ambiguous(f"{problem} {len(scene.features)} ({abridged(scene.features)}).", "choose with --columns")
    points, theirs, notes = _points(table, roles)
    if not named and all(scene.columns or [""]) and all(table.columns[i].name for i in roles.features):
        notes.append(f"The columns {table.listed(roles.features)} were taken for {abridged(scene.features)}.")

    trained = {scene.classes[k] for k in [*np.unique(scene.points.labels), *(g.label for g in scene.gaussians)]}
    if roles.label is None and len(trained) > 1:
        raise FileProblem(f"{table.name} has no column of classes, so it cannot test a classifier.")
    theirs = (tuple(trained) or scene.classes[:1]) if roles.label is None else theirs
    classes, note = _joined_classes(scene.classes, trained, theirs, table.name)
    test = Points(points.X, np.array([classes.index(name) for name in theirs])[points.labels])
    return Imported(replace(scene, classes=classes, test=test)).noting(*notes, note)


def _joined_classes(
    ours: tuple[str, ...], trained: set[str], theirs: tuple[str, ...], file: str
) -> tuple[tuple[str, ...], str]:
    """With a note on those of theirs that no learner has seen."""
    if trained and not trained & set(theirs):
        problem = f"The classes of {file} ({', '.join(theirs)}) match none of the training points'"
        raise FileProblem(f"{problem} ({', '.join(sorted(trained))}); give them the same names.")
    classes = tuple(dict.fromkeys([*ours, *theirs]))
    if len(classes) > MAX_CLASSES:
        raise FileProblem(f"With those of {file} there would be more than {MAX_CLASSES} classes.")
    unseen = ", ".join(name for name in theirs if trained and name not in trained)
    return classes, unseen and f"No training point is of class {unseen}, so those test points count as errors."
