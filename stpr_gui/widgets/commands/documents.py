"""New, open, paste and save. Unsaved work that one of them replaces is set aside, so none has to ask."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from ...algorithms.core.progress import Cancelled
from ...files import opening
from ...files.opening import Opened
from ...files.reading.choice import Ambiguous, Request
from ...files.reading.importing import Imported, with_test_points
from ...files.reading.table import Table
from ...files.reading.text import read_text
from ...files.scene_writer import save_document
from ...scene import edits, slides
from ...scene.comparison import paper_scene
from ...scene.scene import Document, Origin, Scene, Shown
from ...scene.standardising import dominant_axis
from ...scene.unsaved import has_unsaved_work
from ..dialogs.columns import ColumnDialog
from ..dialogs.common import in_background
from ..storage import remember_file, set_aside
from .base import Commands, command

FILTERS = "Scenes and points (*.stpr *.csv *.tsv *.txt *.dat *.data *.xlsx *.mat *.libsvm *.svm);;All files (*)"


class Documents(Commands):
    def replace_with(self, name: str, document: Document, path: Path | None = None, unsaved: bool = False) -> None:
        old = self.session.document
        if has_unsaved_work(old):
            in_background(self.window, "Keeping a copy of your work…", partial(set_aside, old))
            self.banner.tell("Undo brings your unsaved work back. It is also under File ▸ Open recent.")
        else:
            self.banner.withdraw()
        self.session.history.end_gesture()
        self.session.edit_document(
            name, lambda _: replace(document, origin=Origin(path, () if unsaved else document.scenes))
        )

    def take(self, opened: Opened, unsaved: bool = False) -> None:
        """A scene or lesson replaces the document. Other data go under the user's learners, or on the user's slide."""
        document, loaded = self.session.document, opened.document.scene
        if opened.is_whole:
            self.replace_with("Open", opened.document, opened.path)
        elif document.is_lesson and not document.is_demonstration:
            self.session.edit("Load data", edits.with_data_of, replace(loaded, title=document.scene.title))
        else:  # a demonstration's layers and pins end with it
            setting = Scene(shown=(Shown(document.scene.learner),)) if document.is_demonstration else document.scene
            self.replace_with("Load data", Document((edits.with_data_of(setting, loaded),)), unsaved=unsaved)
        self.remark_on(opened)

    def remark_on(self, opened: Opened) -> None:
        axis = dominant_axis(self.session.scene) if opened.is_imported and not self.session.scene.projection else ""
        advice = (
            axis
            and f"“{axis}” spans far more than the other axis, so it decides every distance. Try Data ▸ Standardise."
        )
        if sentences := f"{opened.note} {advice}".strip():
            self.banner.tell(sentences, lasting=not self.session.scene.shows_table)

    @command
    def paper_experiment(self) -> None:
        self.replace_with("The paper's experiment", Document((paper_scene(),), built_in=True))

    def drop(self, paths: list[Path], text: str, as_test: bool) -> None:
        if not paths:
            self.paste(as_test, text)
        elif as_test:
            self.open_test(paths[0])
        else:
            training, *others = sorted(
                paths, key=lambda path: "test" in path.stem.lower() or "tst" in path.stem.lower()
            )
            if self.open(training) and others:
                self.open_test(others[0])

    @command
    def new(self) -> None:
        learner = self.session.scene.learner
        empty = Scene() if learner.reads_table else edits.with_data_of(Scene(shown=(Shown(learner),)), Scene())
        self.replace_with("New", Document((empty,)))
        self.session.label = 0
        self.session.set_tool("point")

    def _choose(self, tables: list[Table], attempt: Callable[[Table, Request], Imported]) -> Imported:
        dialog = ColumnDialog(self.window, tables, self.session.theme.scaled(1), attempt)
        if not dialog.ask() or dialog.imported is None:
            raise Cancelled
        return dialog.imported

    def _open_as_chosen(self, tables: list[Table]) -> Opened:
        return Opened.of(self._choose(tables, partial(opening.import_sheet, tables)))

    @command
    def choose_columns(self, tables: list[Table]) -> None:
        """For a file that has been read already."""
        self.take(self._open_as_chosen(tables))

    def _open(self, title: str, read: Callable[[], Opened], unsaved: bool = False) -> None:
        try:
            opened = in_background(self.window, title, read)
        except Ambiguous as question:
            opened = self._open_as_chosen(question.tables)
        self.take(opened, unsaved)

    @command
    def load(self, id: str) -> None:
        self.take(opening.open_built_in(id))

    @command
    def open(self, path: Path | None = None) -> None:
        path = path or self.path_to_open("Open", FILTERS)
        self._open(
            f"Reading {path.name}…", partial(opening.open_file, path, Request(), self.session.scene.learner.reads_table)
        )
        remember_file(path)

    @command
    def restore(self, path: Path) -> None:
        self.replace_with(
            "Restore", in_background(self.window, "Restoring…", partial(opening.open_file, path)).document, unsaved=True
        )

    def _test(self, title: str, read: Callable[[], Imported]) -> None:
        try:
            imported = in_background(self.window, title, read)
        except Ambiguous as question:
            imported = self._choose(question.tables, partial(with_test_points, self.session.scene, by_name=False))
        self.session.edit(
            "Load test points",
            lambda scene: replace(
                scene, test=imported.scene.test, classes=imported.scene.classes, hidden=scene.hidden - {"test"}
            ),
        )
        self.banner.tell(
            imported.note or f"Loaded {len(imported.scene.test):,} test points.", lasting=bool(imported.note)
        )

    @command
    def open_test(self, path: Path | None = None) -> None:
        path = path or self.path_to_open("Open test points", FILTERS)
        self._test(
            f"Reading {path.name}…",
            partial(opening.open_test_points, self.session.scene, str(path)),
        )

    @command
    def paste(self, as_test: bool = False, text: str | None = None) -> None:
        scene, pasted = self.session.scene, QGuiApplication.clipboard().text() if text is None else text

        def tables() -> list[Table]:
            return [read_text(pasted, "The pasted text")]

        if as_test:
            self._test("Reading…", lambda: opening.test_points_from_tables(scene, tables(), Request()))
        else:
            self._open(
                "Reading…", lambda: opening.open_tables(tables(), Request(), scene.learner.reads_table), unsaved=True
            )

    @command
    def save(self, anew: bool = False) -> None:
        document = self.session.document
        path = (not anew and document.origin.path) or self.path_to_write("Save", {".stpr": "STPR scene"})
        in_background(self.window, f"Saving {path.name}…", partial(save_document, document, path))
        document.origin.path, document.origin.scenes = path, document.scenes
        self.session.history.look(slides.go_to(self.session.document, document.current))
        remember_file(path)
        self.session.changed.emit()
        self.banner.tell(f"Saved {path.name}.")

    def may_close(self) -> bool:
        if not has_unsaved_work(self.session.document):
            return True
        answer = self.ask("Save your work before closing?", "Save", "Discard")
        return self.save() if answer else answer is False
