"""A slide's title and caption, above the plot; and, once it has been played with, what can be done about that."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from ...scene.annotations import without_drawings
from ...scene.captions import as_plain_text
from ...scene.slides import has_stale_caption
from ..session import Session
from ..style import button, column, label, row
from .prose import ProseLabel

#: A longer caption scrolls, and leaves the plot its room.
LARGEST_SHARE = 0.3


class CaptionBar(QFrame):
    def __init__(self, session: Session, actions: dict[str, QAction]) -> None:
        super().__init__()
        self.session = session
        self.title, self.caption = ProseLabel("Title", "bold"), ProseLabel("Caption")
        self.counter, self.reveal = label(role="muted"), button("Answer", "outlined")
        self.reveal.clicked.connect(actions["click-on"].trigger)
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setObjectName("caption")
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setWidget(self.caption)
        self.choices, self.buttons = QWidget(), QWidget()
        self.take_over, self.reset = (button(actions[id], "outlined") for id in ("update-slide", "reset-slide"))
        self.choices.setLayout(row(self.take_over, self.reset))
        self.buttons.setLayout(
            row(
                *(button(actions[id]) for id in ("previous-slide", "next-slide", "overview", "caption", "add-slide")),
                spacing=0,
            )
        )
        top = row(self.title, self.choices, self.reveal, self.counter, self.buttons, spacing=10)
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
        seen = replace(scene, is_answered=False)
        if presenting:  # that is how a slide is given
            seen = replace(without_drawings(seen), step=slide.step, annotations=slide.annotations)
            seen = replace(seen, threshold=slide.threshold)
        self.choices.setVisible(seen != slide)
        self.take_over.setVisible(not scene.exercise)
        self.reveal.setVisible(scene.is_asking and not presenting)
        self.buttons.setVisible(not presenting)
        self.counter.setText(f"{document.current + 1} / {len(document.scenes)}")
        self.scroller.setVisible(bool(scene.caption or scene.question))
        self._show_words()

    def _show_words(self) -> None:
        """There is room for the question and for the answer, so that the plot holds still between them."""
        scene, theme = self.session.scene, self.session.theme
        usual = theme.text_size * (1.27 if self.session.presenting else 1.12) * (1.3 if scene.is_text_only else 1)
        room = self.window().height() * (0.7 if scene.is_text_only else LARGEST_SHARE)
        for size in usual * np.array([1, 0.9, 0.8]):
            wanted = max(self.caption.prose(t, size, self.width() - 40).height for t in (scene.question, scene.caption))
            if wanted <= room:
                break
        colour = theme.muted if has_stale_caption(self.session.document) else theme.ink
        self.caption.show_text(
            *((scene.question, size, theme.accent) if scene.is_asking else (scene.caption, size, colour))
        )
        self.caption.setMinimumHeight(round(wanted))
        self.scroller.setFixedHeight(round(min(wanted, room)) + 2)

        title, size = scene.title if scene.has_formulas else as_plain_text(scene.title), 1.12 * usual
        title = "Question" if scene.is_asking else title  # a title often tells the answer
        length = self.title.prose(title, size, 1e6).width
        self.title.show_text(title, size * np.clip(0.96 * self.title.width() / (length or 1), 0.6, 1), theme.ink)
        self.title.setFixedHeight(round(1.45 * size))
        self.counter.setMinimumHeight(self.choices.sizeHint().height())  # so the plot holds still when they appear

    def resizeEvent(self, event: Any) -> None:
        self._show_words()
