"""A sentence over the foot of the plot: a note, a failure, or an offer. It never blocks the window."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from ..style import Area, button, label, restyle, row


class Banner(Area):
    def __init__(self, over: QWidget) -> None:
        super().__init__("banner", over)
        self.text, self.offer, self.dismiss = label(wrap=True), button(""), button("Dismiss")
        self.text.setAccessibleName("Message")
        self.setLayout(layout := row(self.text, self.offer, self.dismiss, spacing=8, margins=(12, 8, 8, 8)))
        layout.setStretch(0, 1)
        self._accept: Callable[[], None] | None = None
        self._timer = QTimer(self, singleShot=True, interval=6000)
        self._timer.timeout.connect(self.hide)
        self.dismiss.clicked.connect(self.hide)
        self.offer.clicked.connect(self._take_offer)
        self._over = over
        over.installEventFilter(self)
        self.hide()

    def tell(
        self,
        sentence: str,
        alarming: bool = False,
        lasting: bool = False,
        offer: tuple[str, Callable[[], None]] | None = None,
    ) -> None:
        """Offers and `lasting` messages stay until they are dismissed or replaced."""
        self.text.setText(sentence)
        restyle(self, "alarming", alarming)
        title, self._accept = offer or ("", None)
        self.offer.setText(title)
        self.offer.setAccessibleName(title or "Accept")
        self.offer.setVisible(offer is not None)
        self._timer.stop()
        if not (lasting or offer):
            self._timer.start()
        self.show()
        self.raise_()
        self._place()

    def _take_offer(self) -> None:
        self.hide()
        if self._accept:
            self._accept()

    def _place(self) -> None:
        wanted = (
            self.text.fontMetrics().horizontalAdvance(self.text.text())
            + self.dismiss.sizeHint().width() * (2.2 if self._accept else 1)
            + 50
        )
        width = int(min(wanted, self._over.width() - 80))
        height = max(
            self.heightForWidth(width),
            self.minimumSizeHint().height() if width == int(wanted) else 0,
            self.dismiss.sizeHint().height() + 16,
        )
        self.setGeometry((self._over.width() - width) // 2, self._over.height() - height - 70, width, height)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.isVisible():
            self._place()
        return False
