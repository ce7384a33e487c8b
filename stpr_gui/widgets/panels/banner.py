"""A sentence over the foot of the plot: a note, a failure, or an offer. It never blocks the window."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from ..style import Area, button, label, restyle, row


class Banner(Area):
    def __init__(self, parent: QWidget, over: QWidget) -> None:
        """It lies at the foot of `over`, a child of `parent`."""
        super().__init__("banner", parent)
        self.text, self.offer, self.dismiss = label(wrap=True), button(""), button("Dismiss")
        self.text.setAccessibleName("Message")
        layout = row(self.text, self.offer, self.dismiss, spacing=8, margins=(12, 8, 8, 8))
        self.setLayout(layout)
        layout.setStretch(0, 1)
        self._proposal: tuple[str, str, Callable[[bool], None]] | None = None
        self._timer = QTimer(self, singleShot=True, interval=6000)
        self._timer.timeout.connect(self.put_away)
        self.dismiss.clicked.connect(lambda: self.put_away())
        self.offer.clicked.connect(lambda: self.put_away(accepted=True))
        self._over = over
        over.installEventFilter(self)
        self.hide()

    def tell(self, sentence: str, alarming: bool = False, lasting: bool = False) -> None:
        """A `lasting` message stays until it is dismissed or replaced, or fades."""
        self.text.setText(sentence)
        restyle(self, "alarming", alarming)
        self.offer.hide()
        self._timer.stop()
        if not lasting:
            self._timer.start()
        self.show()
        self.raise_()
        self._place()

    def propose(self, sentence: str, title: str, answer: Callable[[bool], None]) -> None:
        """An offer stays until it is answered, and comes back after any message that covers it."""
        self._proposal = sentence, title, answer
        self.tell(sentence, lasting=True)
        self.offer.setText(title)
        self.offer.setAccessibleName(title)
        self.offer.show()
        self._place()

    def fade(self) -> None:
        """The user has gone on, so a lasting note has done its work. A failure stays."""
        if self.isVisible() and self.offer.isHidden() and not (self.property("alarming") or self._timer.isActive()):
            self._timer.start()

    def withdraw(self) -> None:
        """Takes away a message that no longer applies; never an offer."""
        if self.offer.isHidden():
            self.put_away()

    def put_away(self, accepted: bool = False) -> None:
        answered, proposal = not self.offer.isHidden(), self._proposal
        self.hide()
        if proposal and answered:
            self._proposal = None
            self.offer.hide()
            proposal[2](accepted)
        elif proposal:
            self.propose(*proposal)

    def _place(self) -> None:
        wanted = (
            self.text.fontMetrics().horizontalAdvance(self.text.text())
            + self.dismiss.sizeHint().width() * (1 if self.offer.isHidden() else 2.2)
            + 50
        )
        width = int(min(wanted, self._over.width() - 40))
        height = max(
            self.heightForWidth(width),
            self.minimumSizeHint().height() if width == int(wanted) else 0,
            self.dismiss.sizeHint().height() + 16,
        )
        area = self._over.geometry()
        self.setGeometry(area.center().x() - width // 2, max(area.bottom() - height - 2, 0), width, height)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move) and self.isVisible():
            self._place()
        return False
