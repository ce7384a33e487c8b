"""Opens whatever the user names: a file of points, a scene, a built-in data set or a lesson."""

import io
import os
import re
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from ..algorithms import Anderson, GaussianClassifier
from ..locations import RESOURCES
from ..scene import edits
from ..scene.datasets import DATASETS
from ..scene.document import Document
from ..scene.scene import Scene, Shown
from .course import COURSE
from .disk import FileProblem, read_bytes, require_size, stamp_of
from .images import import_images, with_test_images
from .reading.importing import Imported, import_points, with_test_points
from .reading.names import as_cell
from .reading.roles import COUNTS, Ambiguous, Request, looks_like_counts
from .reading.table import Column, Table
from .reading.text import decode, read_text
from .reading.variables import GaussianSet, matlab_arrays, numpy_arrays, octave_arrays, read_variables
from .reading.workbook import read_workbook
from .scene_reader import parse_document

Contents = Document | GaussianSet | list[Table]
_TRAINING_NAMES = ("trn", "train", "training", "x", "data")
_TEST_NAMES = ("tst", "test", "val", "valid", "validation")  #: in order of preference
_MATLAB_START = re.compile(rb"MATLAB \d+\.\d+ MAT-file|\x89HDF|Octave-1")
_SCENE_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{.{0,100}"format"', re.DOTALL)


@dataclass(frozen=True)
class Opened:
    document: Document
    is_whole: bool = False  #: a scene or lesson, with its own learners; else just data
    note: str = ""  #: what was left out or assumed

    @classmethod
    def of(cls, imported: Imported) -> Self:
        return cls(Document((imported.scene,)), note=imported.note)


def _members(data: bytes, name: str) -> list[str]:
    """Of a zip archive, which must not be too large when unpacked."""
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise FileProblem(f"{name} is damaged: it cannot be unpacked.") from None
    require_size(sum(member.file_size for member in members), name, unpacked=True)
    return [member.filename for member in members]


def read_contents(path: Path, encoding: str = "") -> Contents:
    """The format goes by the first bytes, since files are often misnamed."""
    data, name, suffix = read_bytes(path), path.name, path.suffix.lower()
    if not data:
        raise FileProblem(f"{name} is empty.")
    members = _members(data, name) if data.startswith(b"PK\x03\x04") else []
    if data.startswith(b"\x93NUMPY") or any(member.endswith(".npy") for member in members):
        return read_variables(numpy_arrays(data, name), name)
    if members or data.startswith(b"\xd0\xcf\x11\xe0") or suffix in (".xlsx", ".xlsm", ".ods"):
        return read_workbook(data, name)
    if _MATLAB_START.match(data) or (suffix == ".mat" and b"\0" in data):
        return read_variables(matlab_arrays(data, name), name)
    if suffix == ".stpr" or _SCENE_START.match(data):
        return parse_document(data, name)
    return _read_as_text(data, name, encoding)


def _read_as_text(data: bytes, name: str, encoding: str) -> Contents:
    text, used = decode(data, name, encoding)
    if text.startswith("# Created by Octave"):
        return read_variables(octave_arrays(text, name), name)
    table = read_text(text, name)
    if not (encoding or used.lower().startswith(("utf", "ascii"))):
        note = f"The encoding was guessed, as {used}; names may need another. {table.note}"
        table = replace(table, note=note.strip())
    return [table]


def _named(tables: list[Table], names: tuple[str, ...]) -> list[Table]:
    return [table for name in names for table in tables if table.sheet.casefold() == name]


def usual_sheet(tables: list[Table], for_test: bool = False) -> Table | None:
    named = _named(tables, _TEST_NAMES if for_test else _TRAINING_NAMES)
    return named[0] if named else tables[0] if len(tables) == 1 else None


def _sheet(tables: list[Table], request: Request, for_test: bool = False) -> Table:
    is_chosen = request.sheet and tables[0].sheet
    table = (
        next(iter(_named(tables, (request.sheet.casefold(),))), None) if is_chosen else usual_sheet(tables, for_test)
    )
    if table is None:
        sheets = ", ".join(table.sheet for table in tables)
        raise Ambiguous(f"{tables[0].name} has numbers in {sheets}.", "choose one with --sheet")
    return table


def import_tables(tables: list[Table], request: Request, for_counts: bool = False) -> Imported:
    """A sheet of training points brings the sheet of test points with it.

    `for_counts`: the learner reads tables of counts, so a file that looks like one is one.
    """
    table, tests = _sheet(tables, request), _named(tables, _TEST_NAMES)
    if for_counts and not (request.columns or request.project) and looks_like_counts(table):
        request = replace(request, columns=COUNTS)
    imported = import_points(table, request)
    if not tests or table.sheet.casefold() not in _TRAINING_NAMES or request.columns == COUNTS:
        return imported
    tested = with_test_points(imported.scene, tests[0], request)
    choice = f"The test points are those of “{tests[0].sheet}”." if len(tests) > 1 else ""
    return Imported(tested.scene, imported.note).noting(choice, tested.note and f"In the test points: {tested.note}")


def open_contents(contents: Contents, title: str, request: Request = Request(), for_counts: bool = False) -> Opened:
    if isinstance(contents, Document):
        return Opened(contents, is_whole=True)
    if isinstance(contents, GaussianSet):
        learner = Anderson() if len(contents.classes) == 2 else GaussianClassifier()
        scene = Scene(title, classes=contents.classes, gaussians=contents.gaussians, shown=(Shown(learner),))
        return Opened(Document((edits.fit_view(scene),)))
    return Opened.of(import_tables(contents, request, for_counts))


def open_file(path: Path, request: Request = Request(), for_counts: bool = False) -> Opened:
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
        return Opened.of(import_images(path))
    stamp = stamp_of(path)  # first, so that a change during the reading counts as a later one
    opened = open_contents(read_contents(path, request.encoding), path.stem, request, for_counts)
    return replace(opened, document=opened.document.coming_from("file", path, stamp)) if opened.is_whole else opened


def open_built_in(id: str) -> Opened:
    if id in COURSE:
        lesson = open_file(RESOURCES / COURSE[id] / f"{id}.stpr").document
        return Opened(lesson.coming_from("demonstration"), is_whole=True)
    return Opened(Document((DATASETS[id].load(),)))


def is_built_in(name: str) -> bool:
    """A file that has the very name of a built-in id comes first."""
    return (name in COURSE or name in DATASETS) and not Path(name).is_file()


def names_a_scene(name: str) -> bool:
    return name.lower().endswith(".stpr") or (name in COURSE and is_built_in(name))


def path_of(name: str) -> Path:
    """The file of a built-in data set, or else the path that `name` is."""
    return (is_built_in(name) and name in DATASETS and DATASETS[name].file) or Path(name)


def open_named(name: str, request: Request, for_counts: bool = False) -> Opened:
    """A path, or the file of a built-in data set."""
    if is_built_in(name):
        if name in COURSE or DATASETS[name].file is None:
            raise FileProblem(f"The built-in {name} has no other columns to choose.")
    elif not Path(name).suffix and not os.path.exists(name):  # noqa: PTH110 (Path.exists can raise)
        raise FileProblem(f"“{name}” is neither a file nor a built-in data set or lesson; `stpr list` shows those.")
    return open_file(path_of(name), request, for_counts)


def import_test_tables(scene: Scene, tables: list[Table], request: Request, by_name: bool = True) -> Imported:
    return with_test_points(scene, _sheet(tables, request, for_test=True), request, by_name)


def open_test_points(scene: Scene, name: str, request: Request = Request()) -> Imported:
    """From a file, or the test points (else the points) of a scene or built-in data set."""
    if os.path.isdir(name) and not is_built_in(name):  # noqa: PTH112
        return with_test_images(scene, Path(name))
    contents = open_built_in(name).document if is_built_in(name) else read_contents(Path(name), request.encoding)
    if isinstance(contents, GaussianSet):
        raise FileProblem(f"{Path(name).name} holds Gaussians, not test points.")
    if isinstance(contents, Document):
        other = contents.scene
        points = other.test if len(other.test) else other.points
        if not len(points):
            raise FileProblem(f"{Path(name).name} has no points to test with.")
        labels = Column("class", points.labels * 1.0, [as_cell(other.classes[k]) for k in points.labels.tolist()])
        contents, request = [Table.of_numbers(Path(name).name, points.X, labels, other.features)], Request()
    return import_test_tables(scene, contents, request)
