"""What the dialogs share, and long jobs with a progress dialog."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout, QMessageBox, QProgressBar, QWidget

from ...algorithms.core.progress import Cancelled
from ..style import column, label
from ..worker import Job, Worker

T = TypeVar("T")
_BUTTON = QDialogButtonBox.StandardButton


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, accept: str = "OK") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._at_first: object = None
        self.problem = label(role="alarm", wrap=True)
        self.buttons = QDialogButtonBox(_BUTTON.Ok | _BUTTON.Cancel)
        self.ok, self.cancel = self.buttons.button(_BUTTON.Ok), self.buttons.button(_BUTTON.Cancel)
        for button in self.ok, self.cancel:
            button.setIcon(QIcon())
        self.ok.setText(accept)
        self.ok.setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def fill(self, *parts: QWidget | QLayout) -> None:
        self.setLayout(column(*parts, self.problem, self.buttons, spacing=10, margins=(16, 16, 16, 14)))

    def typed(self) -> object:
        """What it would be a pity to type again."""
        return None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Escape is also how a cell or a list is left, and so is easily pressed once too often."""
        is_loss = event.key() == Qt.Key.Key_Escape and self.typed() != self._at_first
        if not is_loss or ask(self, "Close without keeping what you typed?", "Keep typing", "Discard") is False:
            super().keyPressEvent(event)

    def ask(self) -> bool:
        self._at_first = self.typed()
        try:
            return self.exec() == QDialog.DialogCode.Accepted
        finally:
            self.deleteLater()


def ask(parent: QWidget, question: str, accept: str, other: str = "") -> bool | None:
    """True for `accept`, False for `other`, and None if cancelled."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "STPR", question, QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    answers = {box.addButton(accept, QMessageBox.ButtonRole.AcceptRole): True}
    box.setDefaultButton(next(iter(answers)))
    if other:
        answers[box.addButton(other, QMessageBox.ButtonRole.DestructiveRole)] = False
    box.button(QMessageBox.StandardButton.Cancel).setIcon(QIcon())
    box.exec()
    box.deleteLater()
    return answers.get(box.clickedButton())  # type: ignore[call-overload]


def in_background(parent: QWidget, title: str, work: Callable[[], T]) -> T:
    """`work()`, while the window keeps drawing. Raises what it raises, or `Cancelled`."""
    worker, loop, dialog = Worker(), QEventLoop(), Dialog(parent, "STPR")
    ended: list[tuple[Any, Exception | None]] = []
    activity, ticker = label(title), QTimer(dialog, interval=250)

    def end(result: Any, error: Exception | None) -> None:
        ended.append((result, error))
        loop.quit()
        dialog.accept()

    worker.finished.connect(lambda job, result: end(result, None))
    worker.failed.connect(lambda job, error: end(None, error))
    dialog.rejected.connect(worker.cancel)
    ticker.timeout.connect(lambda: activity.setText(f"{title} {worker.activity}"))
    ticker.timeout.connect(loop.quit)
    ticker.start()
    worker.submit(Job(work))
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)  # a quick job needs no dialog
    if not ended:
        dialog.ok.hide()
        dialog.setMinimumWidth(340)
        dialog.setWindowModality(Qt.WindowModality.WindowModal)
        dialog.fill(activity, QProgressBar(maximum=0, textVisible=False))
        dialog.exec()
    ticker.stop()
    worker.close()
    dialog.deleteLater()
    if not ended:
        raise Cancelled
    error = ended[0][1]
    if error:
        raise error
    return ended[0][0]
