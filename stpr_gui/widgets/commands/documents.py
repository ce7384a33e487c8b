"""New, open, paste and save. A copy is kept of the work that one of them replaces, so none has to ask."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from ...algorithms.core.progress import Cancelled
from ...files import opening
from ...files.disk import FileProblem, stamp_of
from ...files.opening import Opened
from ...files.reading.importing import Imported
from ...files.reading.roles import Ambiguous, Request
from ...files.reading.table import Table
from ...files.reading.text import read_text
from ...files.scene_writer import save_document
from ...scene import edits, slides
from ...scene.comparison import paper_scene
from ...scene.datasets import LINE
from ...scene.document import Document, Origin
from ...scene.exercises import broken_lock, require_unlocked
from ...scene.scene import Scene, Shown
from ...scene.views import without_idle_view
from ...scene.work import loses, needs_saving
from ..dialogs.columns import Attempt, ColumnDialog, Reader
from ..dialogs.common import ask, in_background
from ..dialogs.kept import KeptDialog
from ..dialogs.texts import ask_choices
from ..kept import keep
from ..storage import remember_file
from .base import Commands, command

_SUFFIXES = "stpr csv tsv txt dat data xlsx xls ods arff tab mat npy npz libsvm svm"
FILTERS = f"Scenes and points ({' '.join(f'*.{suffix}' for suffix in _SUFFIXES.split())});;All files (*)"


class Documents(Commands):
    def _replace(self, name: str, document: Document) -> None:
        """Everything that takes the user's work off the screen, without being told to erase it, comes through here."""
        self.session.end_gesture()
        require_unlocked(self.session.document, document)
        self.banner.withdraw()
        if loses(self.session.document, document):
            self._keep()
        self.session.edit_document(name, lambda _: document)

    def _keep(self) -> None:
        try:
            in_background(self.window, "Keeping a copy of your work…", partial(keep, self.session.document))
        except FileProblem as problem:
            if not self._is_saved_or_discarded(f"No copy of your work can be kept. Save it elsewhere?\n\n{problem}"):
                raise Cancelled from None
        else:
            self.banner.tell("Undo brings your unsaved work back. A copy is kept under File ▸ Open recent.")

    def take(self, opened: Opened, is_pasted: bool = False) -> None:
        """A scene or lesson replaces the document. Other data go under the user's learners, or on the user's slide."""
        old, loaded = self.session.document, opened.document.scene
        if opened.is_whole:
            self._replace("Open", slides.go_to(opened.document, 0))
        else:
            self._replace("Load data", _with_data(old, loaded, Origin() if is_pasted else Origin("data", (loaded,))))
        self.remark_on(opened)

    def remark_on(self, opened: Opened) -> None:
        if slides.played(opened.document) != slides.attempted(opened.document):
            reminder = (
                "This lesson was saved while being played with. Lessons ▸ Slides ▸ Reset all slides takes that back."
            )
            self.banner.tell(reminder, lasting=True)
        elif opened.note:
            scene = self.session.scene
            advice = " File ▸ Open with preview shows the columns." if scene.columns else ""
            self.banner.tell(opened.note + advice, lasting=not scene.shows_table)

    @command
    def paper_experiment(self) -> None:
        self._replace("The paper's experiment", Document((paper_scene(),)).coming_from("demonstration"))

    @command
    def resample(self) -> None:
        self._replace("Resample", self.session.document.with_scene(edits.resample(self.session.scene)))

    def drop(self, paths: list[Path], text: str, as_test: bool) -> None:
        if not paths:
            self.paste(as_test, text)
        elif as_test:
            self.open_test(paths[0])
        else:
            training, *others = sorted(paths, key=_is_named_test)
            if self.open(training) and others:
                self.open_test(others[0])

    @command
    def new(self) -> None:
        learner = self.session.scene.learner
        empty = Scene() if learner.reads_table else edits.with_data_of(Scene(shown=(Shown(learner),)), Scene())
        self._replace("New", Document((empty,)))
        self.session.label = 0
        self.session.set_tool("point")

    @command
    def new_line(self) -> None:
        self._replace("New line", Document((LINE,)))
        self.session.label = 0

    @command
    def keep_classes(self) -> None:
        scene = self.session.scene
        kept = ask_choices(self.window, "Classes to keep", scene.classes, range(len(scene.classes)))
        if kept is not None and len(kept) < len(scene.classes):
            self.session.edit("Keep classes", edits.keep_classes, kept)

    @command
    def open_images(self) -> None:
        self.open(self.folder_to_open("A folder with a subfolder of images for each class"))

    def _preview(self, read: Reader, attempt: Attempt, for_test: bool = False) -> Imported:
        tables = in_background(self.window, "Reading…", partial(read, ""))
        if not isinstance(tables, list):
            raise FileProblem("This file holds no table, so there is nothing to choose; use Open.")
        dialog = ColumnDialog(self.window, tables, read, attempt, self.session.theme.scaled(1), for_test)
        if not dialog.ask() or dialog.imported is None:
            raise Cancelled
        return dialog.imported

    @command
    def load(self, id: str) -> None:
        self.take(opening.open_built_in(id))

    @command
    def open(self, path: Path | None = None, with_preview: bool = False) -> None:
        path = path or self.path_to_open("Open", FILTERS)
        opened, for_counts = None, self.session.scene.learner.reads_table
        if not with_preview:
            with suppress(Ambiguous):
                read = partial(opening.open_file, path, Request(), for_counts)
                opened = in_background(self.window, f"Reading {path.name}…", read)
        self.take(opened or Opened.of(self._preview(partial(opening.read_contents, path), opening.import_tables)))
        remember_file(path)

    @command
    def restore(self, path: Path) -> None:
        opened = in_background(self.window, "Restoring…", partial(opening.open_file, path))
        self._replace("Restore", opened.document.coming_from("copy"))

    def browse_copies(self) -> None:
        dialog = KeptDialog(self.window)
        if dialog.ask() and dialog.chosen:
            self.restore(dialog.chosen[0])

    def _take_test_points(self, load: Callable[[], Imported], read: Reader) -> None:
        try:
            imported = in_background(self.window, "Reading…", load)
        except Ambiguous:
            imported = self._preview(read, partial(opening.import_test_tables, self.session.scene, by_name=False), True)
        scene, tested = self.session.scene, imported.scene
        scene = replace(scene, test=tested.test, classes=tested.classes, hidden=scene.hidden - {"test"})
        self._replace("Load test points", self.session.document.with_scene(scene))
        self.banner.tell(
            imported.note or f"Loaded {len(imported.scene.test):,} test points.", lasting=bool(imported.note)
        )

    @command
    def open_test(self, path: Path | None = None) -> None:
        path = path or self.path_to_open("Open test points", FILTERS)
        load = partial(opening.open_test_points, self.session.scene, str(path))
        self._take_test_points(load, partial(opening.read_contents, path))

    @command
    def paste(self, as_test: bool = False, text: str | None = None) -> None:
        scene, pasted = self.session.scene, QGuiApplication.clipboard().text() if text is None else text

        def read(encoding: str = "") -> list[Table]:
            return [read_text(pasted, "The pasted text")]

        if as_test:
            self._take_test_points(lambda: opening.import_test_tables(scene, read(), Request()), read)
            return
        try:
            imported = in_background(
                self.window, "Reading…", lambda: opening.import_tables(read(), Request(), scene.learner.reads_table)
            )
        except Ambiguous:
            imported = self._preview(read, opening.import_tables)
        self.take(Opened.of(imported), is_pasted=True)

    def _path_to_save(self, anew: bool) -> Path:
        document = self.session.document
        origin = document.origin
        if _is_first_solution(document):
            return self.path_to_write("Save your solution", {".stpr": "STPR scene"}, "solution")
        if origin.path and not anew:
            if stamp_of(origin.path) in (origin.stamp, None):
                return origin.path
            question = f"{origin.path.name} has changed on disk since this window opened or saved it."
            elsewhere = ask(self.window, question, "Save as…", "Replace it")
            if elsewhere is None:
                raise Cancelled
            if not elsewhere:
                return origin.path
        return self.path_to_write("Save", {".stpr": "STPR scene"})

    @command
    def save(self, anew: bool = False) -> None:
        path = self._path_to_save(anew)
        self._ask_about_attempts()
        in_background(self.window, f"Saving {path.name}…", partial(_save, self.session.document, path))
        remember_file(path)
        self.session.changed.emit()
        has_attempt = slides.attempted(self.session.document)
        self.banner.tell(f"Saved {path.name}, with your solution." if has_attempt else f"Saved {path.name}.")

    def _ask_about_attempts(self) -> None:
        """An author who has tried the exercise must not hand out its solution unawares."""
        document = self.session.document
        if document.is_authored and slides.attempted(document):
            question = "You have tried this exercise. Should the file open at its start, for students?"
            is_for_students = ask(self.window, question, "At its start", "With my solution")
            if is_for_students is None:
                raise Cancelled
            if is_for_students:
                self._replace("Reset the exercise", slides.without_attempts(document))

    def _is_saved_or_discarded(self, question: str) -> bool:
        answer = ask(self.window, question, "Save", "Discard")
        return self.save() if answer else answer is False

    def may_close(self) -> bool:
        return not needs_saving(self.session.document) or self._is_saved_or_discarded("Save your work before closing?")


def _is_first_solution(document: Document) -> bool:
    """It goes beside the exercise, which may be the lecturer's own copy, and not over it."""
    if document.is_authored or not slides.attempted(document):
        return False
    return not slides.attempted(replace(document, scenes=document.origin.scenes))


def _is_named_test(path: Path) -> bool:
    return "test" in path.stem.lower() or "tst" in path.stem.lower()


def _with_data(old: Document, loaded: Scene, origin: Origin) -> Document:
    """A demonstration ends, with its layers and pins; and so does an exercise that allows no other data."""
    setting = old.scene
    if old.is_lesson and not old.is_demonstration:
        scene = edits.with_data_of(old.scene, replace(loaded, title=old.scene.title))
        if not broken_lock(old.slides[old.current], scene):
            return old.with_scene(without_idle_view(scene))
    if old.is_lesson or old.is_demonstration:
        setting = Scene(shown=(Shown(old.scene.learner),))
    return Document((without_idle_view(edits.with_data_of(setting, loaded)),), origin=origin)


def _save(document: Document, path: Path) -> None:
    if stamp_of(path) not in (document.origin.stamp, None):  # another window may count on what is there
        with suppress(FileProblem):
            keep(opening.open_file(path).document)
    save_document(document, path)
    document.mark_saved(path, stamp_of(path))
