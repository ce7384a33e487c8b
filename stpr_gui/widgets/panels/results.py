"""The active learner's results: its errors in large type, and its own numbers."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy, QWidget

from ...algorithms.core.numbers import count, number, percent
from ...scene.evaluation import Fit, Score
from ...scene.reports import ending_in_words
from ..live import Live
from ..style import Area, button, column, label, row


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
    reason = (
        ""
        if not (fit and fit.model)
        else ("no rule yet" if fit.model.is_classifier else "no classifier")
        if score.size
        else "no points"
    )
    return f"{part} error", "–", reason


class Tile(Area):
    def __init__(self, live: Live, part: str, *buttons: QWidget) -> None:
        super().__init__("tile")
        self.live, self.part = live, part
        self.parts = _, self.figure, _ = label(role="muted"), label(role="figure"), label(role="muted")
        self.figure.setAccessibleName(f"{part} result")
        foot = row(self.parts[2], *buttons, spacing=0)
        foot.addStrut(28)
        foot.setStretch(0, 1)
        self.setLayout(column(*self.parts[:2], foot, spacing=0, margins=(10, 7, 3, 2)))
        for text in self.parts:
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        live.redraw.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        self.figure.setEnabled(not self.live.outdated)
        for widget, text in zip(self.parts, headline(self.live.fit, self.part), strict=True):
            widget.setText(text or " ")


class Tiles(QWidget):
    def __init__(self, live: Live, actions: dict[str, QAction]) -> None:
        super().__init__()
        self.train, self.test = Tile(live, "Training"), Tile(live, "Test", button(actions["layer-test"]))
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
                name.setText(facts[i][0] if len(facts[i][0]) <= 22 else facts[i][0][:21] + "…")
                value.setText(facts[i][1])
            name.setVisible(i < len(facts))
            value.setVisible(i < len(facts))
