"""Writing a slide, and an exercise's conditions."""

from itertools import pairwise
from typing import Any

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QPlainTextEdit, QWidget

from ...algorithms import BUILT_IN
from ...algorithms.core.data import MAX_COORDINATE
from ...files.reading.numerals import parse_number
from ...scene.captions import clean_paragraphs
from ...scene.controls import has_control, offered_parameters
from ...scene.exercises import QUANTITIES, title_of
from ...scene.scene import MAX_CAPTION_LENGTH, Scene
from ...scene.slides import Words
from ...scene.teaching import CONTROLS, LOCKS, MAX_CONDITIONS, WITHHELD, Condition, Exercise
from ..style import choose, combo, label, literal, named, row
from .common import Dialog
from .texts import TextDialog

FORMULA_HELP = "Write a formula as $w^T x$"
MAKES_START = "What is on show becomes the start, and its caption is the task."
KEEPS_START = "The start stays as it is. To change that, use Lessons ▸ Slides ▸ Update slide."


def _boxes(titles: dict[str, str], ticked: Any) -> tuple[dict[str, QCheckBox], QGridLayout]:
    boxes, grid = {key: QCheckBox(literal(title)) for key, title in titles.items()}, QGridLayout()
    for i, (key, box) in enumerate(boxes.items()):
        box.setChecked(key in ticked)
        grid.addWidget(box, *divmod(i, 3))
    return boxes, grid


def _ticked(boxes: dict[str, QCheckBox]) -> tuple[str, ...]:
    return tuple(key for key, box in boxes.items() if box.isChecked())


class SlideDialog(TextDialog):
    def __init__(self, parent: QWidget, title: str, scene: Scene) -> None:
        super().__init__(parent, title, {"Title": scene.title}, scene.caption)
        self.scene, self.withheld = scene, combo("Until it is answered, hold back", WITHHELD)
        self.question = named(QPlainTextEdit(scene.question, tabChangesFocus=True), "Question")
        self.question.setPlaceholderText("If you ask first, the caption is the answer.")
        self.question.setMaximumHeight(64)
        choose(self.withheld, scene.withheld)
        looks = {"is_text_only": "Text alone", "has_formulas": "Formulas in the title and axes"}
        self.looks, switches = _boxes(looks, [key for key in looks if getattr(scene, key)])
        settings = {p.key: p.label for p, _ in scene.learner.parameters() if has_control(p)}
        usual = [p.key for p, _ in offered_parameters(scene, set())] + list(CONTROLS)
        self.controls, controls = _boxes(settings | CONTROLS, usual if scene.controls is None else scene.controls)
        self._at_first_ticked = _ticked(self.controls)
        self.form.addRow("", label(f"{FORMULA_HELP}, and a list's item after “- ”.", "muted"))
        self.form.addRow("Question", self.question)
        self.form.addRow("Hold back", self.withheld)
        self.form.addRow("Show", switches)
        self.form.addRow("Controls", controls)
        assert self.caption
        for pair in pairwise(
            [self.caption, self.question, self.withheld, *self.looks.values(), *self.controls.values()]
        ):
            self.setTabOrder(*pair)

    def typed(self) -> object:
        return super().typed(), self.question.toPlainText()

    def accept(self) -> None:
        if len(self.question.toPlainText()) > MAX_CAPTION_LENGTH:
            self.problem.setText(f"The question has more than {MAX_CAPTION_LENGTH:,} characters; shorten it.")
        else:
            super().accept()

    @property
    def words(self) -> Words:
        controls = _ticked(self.controls)
        return {
            "title": self.texts[0],
            "caption": self.texts[1],
            "question": clean_paragraphs(self.question.toPlainText()).strip(),
            "withheld": self.withheld.currentData(),
            "controls": self.scene.controls if controls == self._at_first_ticked else controls,
        } | {key: box.isChecked() for key, box in self.looks.items()}


class ExerciseDialog(Dialog):
    """`own` names the present model's settings and values that are numbers."""

    def __init__(self, parent: QWidget, scene: Scene, own: list[str]) -> None:
        super().__init__(parent, "Conditions of the exercise")
        self.exercise: Exercise | None = scene.exercise
        given = scene.exercise or Exercise()
        keys = [*QUANTITIES, *own, *(condition.quantity for condition in given.conditions)]
        quantities, grid = {"": ""} | {key: title_of(key, scene) for key in keys}, QGridLayout()
        self.rows = []
        for i in range(min(max(len(given.conditions) + 1, 4), MAX_CONDITIONS)):
            parts = combo("Quantity", quantities), combo("Relation", {False: "at most", True: "at least"})
            self.rows.append((*parts, named(QLineEdit(), "Bound")))
            parts[0].setMinimumContentsLength(24)
            parts[1].setMinimumContentsLength(7)
            for j, part in enumerate(self.rows[-1]):
                grid.addWidget(part, i, j)
        for (quantity, relation, bound), condition in zip(self.rows, given.conditions, strict=False):
            choose(quantity, condition.quantity)
            choose(relation, condition.is_least)
            bound.setText(f"{condition.bound:.12g}")
        self.reference = combo("Reference", {"": ""} | {id: kind.title for id, kind in BUILT_IN.items()})
        self.reference.setMinimumContentsLength(26)
        choose(self.reference, given.reference)
        self.locks, locks = _boxes(LOCKS, given.locks)
        task = label(KEEPS_START if scene.exercise else MAKES_START, "muted")
        code = row(label("The student's own code must agree with"), self.reference)
        self.fill(task, grid, code, label("LOCK", "heading"), locks)

    def accept(self) -> None:
        conditions = []
        for quantity, relation, bound in (parts for parts in self.rows if parts[0].currentData()):
            if not abs(parse_number(bound.text())) < MAX_COORDINATE:
                self.problem.setText(f"“{quantity.currentText()}” needs a number.")
                return
            conditions.append(Condition(quantity.currentData(), parse_number(bound.text()), relation.currentData()))
        exercise = Exercise(tuple(conditions), frozenset(_ticked(self.locks)), self.reference.currentData())
        if exercise.locks and not (conditions or exercise.reference):
            self.problem.setText("An exercise needs a condition. To end it, clear its locks too.")
            return
        self.exercise = exercise if conditions or exercise.reference else None
        super().accept()
