"""Figures and numbers, to files and to the clipboard. Each is of the scene as it is now, never of an older fit."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage

from ...algorithms.core.progress import Cancelled
from ...files import numbers
from ...files.disk import FileProblem
from ...files.figures.export import export_figure, lesson_sheets, png_of, run_sheets, scene_sheet, shows_a_lift
from ...files.figures.options import FigureOptions
from ...files.figures.web import export_page
from ...files.script import python_script
from ...picture.overlay import viewport_of
from ...picture.sheet import Sheet
from ...picture.views import pane_picture
from ...scene import slides
from ...scene.captions import as_plain_text
from ...scene.comparison import comparison
from ...scene.document import Document
from ...scene.outcome import Outcome
from ...scene.scene import LAYERS, Scene
from ...scene.studies import cross_validated_error
from ..dialogs.common import in_background
from ..dialogs.export import FORMAT_TITLES, LESSON_TITLES, RUN_TITLES, ExportDialog
from ..style import choose
from ..validation import has_validated
from .base import Commands, command


def _first_slide(document: Document, options: FigureOptions) -> Sheet:
    return lesson_sheets(replace(document, slides=document.slides[:1]), options)[0]


def _table(outcome: Outcome) -> list[list[str]]:
    """With the columns that it has on the screen."""
    if not has_validated(outcome):
        return comparison(outcome)
    return comparison(outcome, [cross_validated_error(outcome.scene, fit) for fit in outcome.fits])


class Exports(Commands):
    options = FigureOptions()  #: the last that were used
    kind = "pdf"
    _subject: object = None  #: what those options' texts and layers were meant for

    def _scene_on_screen(self) -> Scene:
        """With its plot's view. Plots side by side are tall and narrow, so theirs is trimmed to the points."""
        scene = slides.on_show(self.session.document)
        if scene.shows_table or not self.live.size:
            return scene
        view = viewport_of(scene, *self.live.size).view
        if len(scene.panels) > 1:
            view = scene.view.taking_in((scene.plotted + scene.plotted_test).X, within=view)
        return replace(scene, view=view)

    def _outcome(self) -> Outcome:
        return in_background(
            self.window, "Fitting…", partial(self.live.evaluator.fork(), self.session.scene.answered())
        )

    def _write(self, path: Path, export: Callable[[Path], None]) -> None:
        in_background(self.window, f"Writing {path.name}…", partial(export, path))
        self.banner.tell(f"Exported {path.name}.")

    def _ask(
        self, scene: Scene, sheet: Callable[[FigureOptions], Sheet], kinds: dict[str, str], layers: list[str]
    ) -> tuple[str, FigureOptions, Path]:
        document = self.session.document
        subject = (document.subject, scene.axis_names, scene.hidden, layers)
        if subject != self._subject:
            self._subject = subject
            self.options = replace(self.options, title=None, x_label=None, y_label=None, hidden=None)
        dialog = ExportDialog(self.window, scene, sheet, kinds, self.options, layers, partial(_first_slide, document))
        choose(dialog.kind, self.kind)
        if not dialog.ask():
            raise Cancelled
        self.kind, self.options = dialog.kind.currentData(), dialog.options
        format = self.kind.rpartition(".")[2]
        # For a single picture, a typed suffix may overrule the dialog's choice.
        formats = [format, *(FORMAT_TITLES if format == self.kind else ())]
        return (
            self.kind,
            self.options,
            self.path_to_write("Export figure", {f".{each}": each.upper() for each in formats}),
        )

    @command
    def figure(self) -> None:
        scene, document, evaluator = self._scene_on_screen(), self.session.document, self.live.evaluator.fork()
        kinds = (
            FORMAT_TITLES
            | (RUN_TITLES if scene.learner.curves or shows_a_lift(scene) else {})
            | (LESSON_TITLES if document.is_lesson else {})
        )
        sheet = partial(scene_sheet, scene, evaluator=evaluator.fork())
        kind, options, path = self._ask(scene, sheet, kinds, list(LAYERS))

        def sheets() -> list[Sheet]:
            if kind in RUN_TITLES:
                return run_sheets(scene, options, evaluator)
            return lesson_sheets(document, options) if kind in LESSON_TITLES else [sheet(options)]

        if kind == "lesson.html":
            self._write(path, partial(export_page, document, options))
        else:
            if kind in LESSON_TITLES:
                options = replace(options, height=None, paper="letter" if kind == "letter.pdf" else "a4")
            self._write(path, lambda path: export_figure(sheets(), options, path, steady=kind in RUN_TITLES))

    @command
    def study(self, finding: object) -> None:
        outcome = self._outcome()
        if isinstance(finding, str):
            raise FileProblem(finding or "The evaluation has not finished yet.")

        picture = partial(pane_picture, finding, outcome)

        def sheet(options: FigureOptions) -> Sheet:
            return Sheet([picture], 0.62, title=as_plain_text(options.title or "")).with_axis_labels(
                options.x_label, options.y_label
            )

        draft = picture(self.session.theme, 400, 300)
        scene = Scene(features=(draft.x.label, draft.y.label))
        _, options, path = self._ask(scene, sheet, FORMAT_TITLES, [])
        self._write(path, partial(export_figure, [sheet(options)], options))

    @command
    def copy_figure(self) -> None:
        scene, options, evaluator = self._scene_on_screen(), FigureOptions(1600, unit="px"), self.live.evaluator.fork()
        png = in_background(self.window, "Drawing…", lambda: png_of(scene_sheet(scene, options, evaluator), options))
        QGuiApplication.clipboard().setImage(QImage.fromData(png))
        self.banner.tell("The figure is on the clipboard.")

    @command
    def points(self, test: bool = False) -> None:
        scene = self.session.scene
        path = self.path_to_write("Export points", numbers.POINT_FORMATS, "test" if test else "points")
        self._write(path, partial(numbers.export_points, scene, scene.test if test else scene.points))

    @command
    def model(self) -> None:
        outcome, path = self._outcome(), self.path_to_write("Export model", {".json": "JSON"})
        self._write(path, partial(numbers.export_model, outcome))

    @command
    def table(self) -> None:
        rows = in_background(self.window, "Cross-validating…", partial(_table, self._outcome()))
        path = self.path_to_write("Export table", {".csv": "CSV", ".tex": "LaTeX"}, "errors")
        self._write(path, partial(numbers.export_table, rows))

    @command
    def copy_python(self) -> None:
        QGuiApplication.clipboard().setText(python_script(self._outcome()))
        self.banner.tell("A script that repeats this fit is on the clipboard.")
