"""A slide's title and caption, above the plot."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from ..session import Session
from ..style import button, column, label, row, unbroken


class CaptionBar(QFrame):
    def __init__(self, session: Session, actions: dict[str, QAction]) -> None:
        super().__init__()
        self.session = session
        self.title, self.counter, self.caption = (
            label(role="title"),
            label(role="muted"),
            label(role="caption", wrap=True),
        )
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.caption.setAccessibleName("Caption")
        self.buttons = QWidget()
        self.buttons.setLayout(
            row(*(button(actions[id]) for id in ("previous-slide", "next-slide", "caption", "add-slide")), spacing=0)
        )
        top = row(self.title, self.counter, self.buttons)
        top.setStretch(0, 1)
        self.setLayout(column(top, self.caption, spacing=2, margins=(14, 8, 12, 0)))
        session.changed.connect(self.refresh)
        session.theme_changed.connect(self.refresh)

    def refresh(self) -> None:
        document, scene = self.session.document, self.session.scene
        self.setVisible(document.is_lesson)
        self.buttons.setVisible(not self.session.presenting)
        self.title.setText(scene.title)
        self.counter.setText(f"{document.current + 1} / {len(document.scenes)}")
        self.caption.setText(unbroken(scene.caption))
        self.caption.setVisible(bool(scene.caption))
