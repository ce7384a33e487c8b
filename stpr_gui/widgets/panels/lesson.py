"""A slide's title and caption, above the plot; and, once it has been played with, what can be done about that."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QWidget

from ...scene.slides import has_stale_caption
from ..session import Session
from ..style import button, column, label, restyle, row, unbroken

#: A longer caption scrolls, and leaves the plot its room.
LARGEST_SHARE = 0.3


class CaptionBar(QFrame):
    def __init__(self, session: Session, actions: dict[str, QAction]) -> None:
        super().__init__()
        self.session = session
        self.title, self.counter = label(role="title"), label(role="muted")
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.caption = label(role="caption", wrap=True)
        self.caption.setAccessibleName("Caption")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setObjectName("caption")
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setWidget(self.caption)
        self.choices, self.buttons = QWidget(), QWidget()
        self.choices.setLayout(row(*(button(actions[id], "outlined") for id in ("update-slide", "reset-slide"))))
        self.buttons.setLayout(
            row(*(button(actions[id]) for id in ("previous-slide", "next-slide", "caption", "add-slide")), spacing=0)
        )
        top = row(self.title, self.choices, self.counter, self.buttons, spacing=10)
        top.setStretch(0, 1)
        self.setLayout(column(top, self.scroller, spacing=2, margins=(14, 8, 12, 0)))
        session.changed.connect(self.refresh)
        session.theme_changed.connect(self.refresh)

    def refresh(self) -> None:
        document, scene, presenting = self.session.document, self.session.scene, self.session.presenting
        self.setVisible(document.is_lesson)
        if not document.is_lesson:
            return
        slide = document.slides[document.current]
        stepped_only = presenting and replace(scene, step=slide.step) == slide  # that is how a slide is given
        self.choices.setVisible(scene != slide and not stepped_only)
        self.buttons.setVisible(not presenting)
        self.title.setText(scene.title)
        self.counter.setText(f"{document.current + 1} / {len(document.scenes)}")
        self.caption.setText(unbroken(scene.caption))
        restyle(self.caption, "outdated", has_stale_caption(document))
        self.scroller.setVisible(bool(scene.caption))
        self._fit_heights()

    def _fit_heights(self) -> None:
        self.title.setMinimumHeight(self.choices.sizeHint().height())  # so the plot holds still when they appear
        wanted = self.caption.heightForWidth(self.width() - 26)
        self.scroller.setFixedHeight(max(min(wanted, round(LARGEST_SHARE * self.window().height())), 0))

    def resizeEvent(self, event: Any) -> None:
        self._fit_heights()
