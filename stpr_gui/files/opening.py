"""Opens whatever the user names: a file of points, a scene, a built-in data set or a lesson."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from ..algorithms import Anderson, GaussianClassifier
from ..locations import RESOURCES
from ..scene import edits
from ..scene.datasets import DATASETS
from ..scene.document import Document
from ..scene.scene import Scene, Shown
from .disk import FileProblem, read_bytes, stamp_of
from .reading.choice import COUNTS, Ambiguous, Request, looks_like_counts
from .reading.importing import Imported, import_points, with_test_points
from .reading.matlab import GaussianSet, read_matlab
from .reading.names import as_cell
from .reading.table import Column, Table
from .reading.text import decode, read_text
from .reading.workbook import read_workbook
from .scene_reader import parse_document

#: In teaching order. Each is resources/lessons/ID.stpr.
LESSONS = {
    "perceptron-to-svm": "From the Perceptron to Kozinec to the SVM",
    "soft-margin": "Soft margin and kernels",
    "andersons-task": "Anderson's task",
    "minimax-estimate": "Minimax against maximum likelihood",
    "em-mixtures": "EM, and how it fails",
    "conditional-independence": "The conditionally independent model",
    "overfitting": "Polynomial degree and overfitting",
    "kernel-components": "Kernel PCA",
    "bayes-decisions": "Bayes decisions",
    "paper-experiment": "The paper's experiment",
}

Contents = Document | GaussianSet | list[Table]
_TRAINING_NAMES, _TEST_NAMES = ("trn", "train", "training"), ("tst", "test")
_MATLAB_START = re.compile(rb"MATLAB \d+\.\d+ MAT-file")
_SCENE_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{.{0,100}"format"', re.DOTALL)


@dataclass(frozen=True)
class Opened:
    document: Document
    is_whole: bool = False  #: a scene or lesson, with its own learners; else just data
    note: str = ""
    is_imported: bool = False  #: from the user's own table

    @classmethod
    def of(cls, imported: Imported) -> Self:
        return cls(Document((imported.scene,)), note=imported.note, is_imported=True)


def read_contents(path: Path) -> Contents:
    data, name, suffix = read_bytes(path), path.name, path.suffix.lower()
    if not data:
        raise FileProblem(f"{name} is empty.")
    if data.startswith(b"PK\x03\x04") or (suffix in (".xlsx", ".xlsm") and not data.startswith(b"\xd0\xcf")):
        return read_workbook(data, name)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise FileProblem(f"{name} is an old or password-protected workbook; save it as plain .xlsx or .csv.")
    if _MATLAB_START.match(data) or suffix == ".mat":
        return read_matlab(data, name)
    if suffix == ".stpr" or _SCENE_START.match(data):
        return parse_document(data, name)
    return [read_text(decode(data, name), name)]


def _sheet(tables: list[Table], request: Request, usual: tuple[str, ...]) -> Table:
    wanted = (request.sheet.casefold(),) if request.sheet else usual
    named = [table for table in tables if table.sheet.casefold() in wanted]
    if named or (len(tables) == 1 and not (request.sheet and tables[0].sheet)):
        return (named or tables)[0]
    sheets = ", ".join(table.sheet for table in tables)
    raise Ambiguous(f"{tables[0].name} has numbers in {sheets}; choose one with --sheet.", tables)


def import_sheet(tables: list[Table], table: Table, request: Request) -> Imported:
    """One of a file's `tables`. A sheet of training points brings the sheet of test points with it."""
    imported = import_points(table, request)
    tests = [other for other in tables if other.sheet.casefold() in _TEST_NAMES]
    if not tests or table.sheet.casefold() not in _TRAINING_NAMES:
        return imported
    tested = with_test_points(imported.scene, tests[0], request)
    return Imported(tested.scene, imported.note).noting(tested.note and f"In the test points: {tested.note}")


def open_tables(tables: list[Table], request: Request, for_counts: bool = False) -> Opened:
    """`for_counts`: the learner reads tables of counts, so a file that looks like one is one."""
    table = _sheet(tables, request, _TRAINING_NAMES)
    if for_counts and not request.columns and looks_like_counts(table):
        request = replace(request, columns=COUNTS)
    try:
        return Opened.of(import_sheet(tables, table, request))
    except Ambiguous as question:
        raise Ambiguous(str(question), [table, *(other for other in tables if other is not table)]) from None


def open_file(path: Path, request: Request = Request(), for_counts: bool = False) -> Opened:
    stamp = stamp_of(path)  # first, so that a change during the reading counts as a later one
    contents = read_contents(path)
    if isinstance(contents, Document):
        return Opened(contents.coming_from("file", path, stamp), is_whole=True)
    if isinstance(contents, GaussianSet):
        learner = Anderson() if len(contents.classes) == 2 else GaussianClassifier()
        scene = Scene(path.stem, classes=contents.classes, gaussians=contents.gaussians, shown=(Shown(learner),))
        return Opened(Document((edits.fit_view(scene),)))
    return open_tables(contents, request, for_counts)


def open_built_in(id: str) -> Opened:
    if id in LESSONS:
        lesson = open_file(RESOURCES / "lessons" / f"{id}.stpr").document
        return Opened(lesson.coming_from("demonstration"), is_whole=True)
    return Opened(Document((DATASETS[id].load(),)))


def _is_built_in(name: str) -> bool:
    """A file that has the very name of a built-in id comes first."""
    return (name in LESSONS or name in DATASETS) and not Path(name).is_file()


def names_a_scene(name: str) -> bool:
    return name.lower().endswith(".stpr") or (name in LESSONS and _is_built_in(name))


def open_named(name: str, request: Request = Request(), for_counts: bool = False) -> Opened:
    """A built-in id, or a path."""
    if _is_built_in(name):
        if not (request.columns or request.label):
            return open_built_in(name)
        if name in LESSONS or (file := DATASETS[name].file) is None:
            raise FileProblem(f"The built-in {name} has no other columns to choose.")
        return open_file(file, request)
    if not Path(name).suffix and not os.path.exists(name):  # noqa: PTH110 (Path.exists can raise)
        raise FileProblem(f"“{name}” is neither a file nor a built-in data set or lesson; `stpr list` shows those.")
    return open_file(Path(name), request, for_counts)


def test_points_from_tables(scene: Scene, tables: list[Table], request: Request) -> Imported:
    return with_test_points(scene, _sheet(tables, request, _TEST_NAMES), request)


def open_test_points(scene: Scene, name: str, request: Request = Request()) -> Imported:
    """From a file, or the test points (else the points) of a scene or built-in data set."""
    contents = open_built_in(name).document if _is_built_in(name) else read_contents(Path(name))
    if isinstance(contents, GaussianSet):
        raise FileProblem(f"{Path(name).name} holds Gaussians, not test points.")
    if isinstance(contents, Document):
        other = contents.scene
        points = other.test if len(other.test) else other.points
        if not len(points):
            raise FileProblem(f"{Path(name).name} has no points to test with.")
        labels = Column("class", points.labels * 1.0, [as_cell(other.classes[k]) for k in points.labels.tolist()])
        contents, request = [Table.of_numbers(Path(name).name, points.X, labels, other.axes)], Request()
    return test_points_from_tables(scene, contents, request)
