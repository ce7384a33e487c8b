"""Writing a lesson: its slides, their labels, and an exercise's conditions and marks."""

from dataclasses import replace
from functools import partial

import numpy as np

from ...algorithms.core.numbers import Array
from ...files.disk import FileProblem
from ...files.marking import mark_all, marks_table, tally
from ...files.numbers import export_table
from ...scene import annotations, slides
from ...scene.exercises import own_numbers
from ..dialogs.common import in_background
from ..dialogs.overview import Overview
from ..dialogs.slides import FORMULA_HELP, ExerciseDialog, SlideDialog
from ..dialogs.tables import TableDialog
from ..dialogs.texts import TextDialog
from ..style import label
from .base import Commands, command


class Authoring(Commands):
    def caption(self) -> None:
        dialog = SlideDialog(self.window, "Slide", self.session.scene)
        if dialog.ask():
            self.session.edit_document("Edit slide", slides.rewrite, dialog.words)

    def add_slide(self) -> None:
        scene = self.session.scene
        title = "" if self.session.document.is_lesson else scene.title
        blank = replace(scene, title=title, caption="", question="", is_text_only=False)
        dialog = SlideDialog(self.window, "Add this as a slide", blank)
        if dialog.ask():
            self.banner.tell("Added. Now set up the next slide here, and add it too; this one stays as it is.")
            self.session.edit_document("Add slide", slides.add_slide, dialog.words)  # a refusal replaces that message

    def conditions(self) -> None:
        own = own_numbers(self.live.frame.outcome) if self.live.frame else {}
        dialog = ExerciseDialog(self.window, self.session.scene, list(own))
        if dialog.ask():
            self.session.edit_document("Set conditions", slides.set_exercise, dialog.exercise)
            if dialog.exercise and not self.session.scene.caption:
                self.caption()

    @command
    def mark(self) -> None:
        folder = self.folder_to_open("The folder of hand-ins")
        marks = in_background(self.window, "Marking…", partial(mark_all, self.session.document, [folder]))
        if not marks:
            raise FileProblem(f"{folder.name} holds no files.")
        rows = marks_table([marked._replace(path=marked.path.relative_to(folder)) for marked in marks])
        TableDialog(self.window, "Marks", tally(marks), rows, partial(self._save_marks, rows)).ask()

    @command
    def _save_marks(self, rows: list[list[str]]) -> None:
        path = self.path_to_write("Save the marks", {".csv": "CSV"}, "marks")
        export_table(rows, path)
        self.banner.tell(f"Saved {path.name}.")

    def overview(self) -> None:
        dialog = Overview(self.window, self.session.document, self.session.theme, self.session.presenting)
        if dialog.ask():
            self.session.edit_document("Reorder slides", slides.reorder, dialog.order)
            self.session.look_at(slides.go_to(self.session.document, dialog.listing.currentRow()))

    def write_label(self, index: int, place: Array) -> None:
        old = self.session.scene.annotations[index : index + 1]
        dialog = TextDialog(self.window, "Label", {}, old[0].text if old else "")
        dialog.form.addRow("", label(f"{FORMULA_HELP}.", "muted"))
        if not dialog.ask():
            return
        if dialog.texts[0]:
            places = np.array(old[0].places) if old else place[None]
            self.session.edit("Label", annotations.annotate, index, "label", places, dialog.texts[0])
        else:
            self.session.edit("Erase", annotations.erase_annotation, index)
