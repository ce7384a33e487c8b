"""The active learner's results: its errors in large type, and its own numbers."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy, QWidget

from ...algorithms.core.numbers import count, number, percent
from ...picture.words import elided
from ...scene.outcome import Fit, Score
from ...scene.reports import ending_in_words
from ...scene.scene import Study
from ..live import Live
from ..style import Area, button, column, label, row
from ..validation import Validation, is_validated


def headline(fit: Fit | None, part: str) -> tuple[str, str, str]:
    """What the figure is, the figure, and what it rests on, for the `Training` or the `Test` points."""
    score = Score() if fit is None else fit.train if part == "Training" else fit.test
    if fit and fit.is_withheld and not score.size:
        return f"{part} error", "?", ""
    if score.wrong is not None and score.undecided:
        return f"{part} error", percent(score.wrong.mean()), f"{100 * score.undecided / score.size:.0f} % rejected"
    if score.wrong is not None:
        return f"{part} error", percent(score.wrong.mean()), f"{score.wrong.sum():,} of {score.size:,}"
    if score.log_likelihood is not None:
        return f"{part} log p(x)", number(score.log_likelihood), f"mean of {score.size:,}"
    if not (fit and fit.model):
        return f"{part} error", "–", ""
    reason = "no rule yet" if fit.model.is_classifier else "no classifier"
    return f"{part} error", "–", reason if score.size else "no points"


class Tile(Area):
    def __init__(self, validation: Validation, part: str, *buttons: QWidget) -> None:
        super().__init__("tile")
        self.validation, self.live, self.part = validation, validation.live, part
        self.parts = _, self.figure, _ = label(role="muted"), label(role="figure"), label(role="muted")
        self.figure.setAccessibleName(f"{part} result")
        foot = row(self.parts[2], *buttons, spacing=0)
        foot.addStrut(28)
        foot.setStretch(0, 1)
        self.setLayout(column(*self.parts[:2], foot, spacing=0, margins=(10, 7, 3, 2)))
        for text in self.parts:
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.live.redraw.connect(self.refresh)
        validation.changed.connect(self.refresh)
        self.refresh()

    def _texts(self) -> tuple[str, str, str]:
        fit, frame = self.live.fit, self.live.frame
        if not (self.part == "Test" and fit and frame and is_validated(frame.outcome.scene, fit)):
            return headline(fit, self.part)
        error = self.validation.error_of(fit)
        figure = "…" if self.validation.is_pending(fit) else "–" if error is None else percent(error)
        return "Cross-validated", figure, f"{Study.folds} folds"

    def refresh(self) -> None:
        self.figure.setEnabled(not self.live.outdated)
        for widget, text in zip(self.parts, self._texts(), strict=True):
            widget.setText(text or " ")


class Tiles(QWidget):
    def __init__(self, validation: Validation, actions: dict[str, QAction]) -> None:
        super().__init__()
        self.train, self.test = Tile(validation, "Training"), Tile(validation, "Test", button(actions["layer-test"]))
        self.setLayout(row(self.train, self.test, spacing=8))


class Facts(QWidget):
    def __init__(self, live: Live) -> None:
        super().__init__()
        self.live = live
        self.rows: list[tuple[QLabel, QLabel]] = []
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setVerticalSpacing(3)
        self.grid.setColumnStretch(1, 1)
        live.details_due.connect(self.refresh)
        live.became_outdated.connect(self.refresh)

    def refresh(self) -> None:
        fit = self.live.fit
        facts = list(fit.facts) if fit else []
        if fit and fit.run and fit.learner.curves:
            facts.append(("Whole run", f"{count(fit.run.last_index, 'step')}, {ending_in_words(fit.run.last.model)}"))
        self.setEnabled(not self.live.outdated)
        while len(self.rows) < len(facts):
            name, value = label(role="muted"), label(wrap=True)
            value.setAlignment(Qt.AlignmentFlag.AlignRight)
            value.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            self.grid.addWidget(name, len(self.rows), 0, Qt.AlignmentFlag.AlignTop)
            self.grid.addWidget(value, len(self.rows), 1)
            self.rows.append((name, value))
        for i, (name, value) in enumerate(self.rows):
            if i < len(facts):
                name.setText(elided(facts[i][0], 22))
                value.setText(facts[i][1])
            name.setVisible(i < len(facts))
            value.setVisible(i < len(facts))
