"""The class buttons. They choose the class to draw in, and are the legend of the classes."""

import html
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolButton, QWidget

from ...picture.plot import class_titles
from ...scene.scene import MAX_CLASSES
from ..keyboard import key_name
from ..plot.painting import symbol_icon
from ..session import Session
from ..style import button, control_scale, literal, row

CLASS_KEYS = [*"1234567890", "Ctrl+1", "Ctrl+2"]


class ClassBar(QWidget):
    def __init__(self, session: Session, actions: dict[str, QAction], room: int) -> None:
        """`room` is for so many letters of names in all."""
        super().__init__()
        self.session, self.room, self._shown = session, room, ()
        self.chips: list[QToolButton] = []
        self.add, self.rename = button(actions["add-class"]), actions["rename-class"]
        layout = row(self.add, spacing=2)
        self.setLayout(layout)
        self._layout = layout
        for signal in session.changed, session.controls_changed, session.theme_changed:
            signal.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        session = self.session
        classes, theme = session.scene.classes, session.theme
        state = (classes, session.label, theme)
        if state == self._shown:
            return
        self._shown = state  # type: ignore[assignment]
        while len(self.chips) < len(classes):
            chip = button("", with_text=True)
            self.chips.append(chip)
            chip.setCheckable(True)
            chip.clicked.connect(partial(self._choose, len(self.chips) - 1))
            chip.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            chip.customContextMenuRequested.connect(partial(self._rename, len(self.chips) - 1))
            self._layout.insertWidget(len(self.chips) - 1, chip)
        titles = class_titles(classes)
        for k, chip in enumerate(self.chips):
            chip.setVisible(k < len(classes))
            if k < len(classes):
                letters = max(
                    self.room // len(classes) - 7, 7 if k == session.label else int(max(map(len, classes)) == 1)
                )  # if crowded, only one is named
                name = titles[k] if self.room // len(classes) - 7 >= max(map(len, titles)) else classes[k]
                chip.setText(
                    literal(
                        name if len(name) <= letters else name[: max(letters - 1, 0)] + ("…" if letters > 1 else "")
                    )
                )
                chip.setToolButtonStyle(
                    Qt.ToolButtonStyle.ToolButtonTextBesideIcon
                    if chip.text()
                    else Qt.ToolButtonStyle.ToolButtonIconOnly
                )
                chip.setIcon(symbol_icon(theme.scaled(1).class_symbol(k, 12)))
                chip.setIconSize(QSize(15, 15) * control_scale(theme))
                chip.setChecked(k == session.label)
                chip.setAccessibleName(f"Class {classes[k]}")
                key = key_name(CLASS_KEYS[k])
                chip.setToolTip(f"<p>Draw in class {html.escape(classes[k])} (key {key}). Right click to rename.</p>")
        self.add.setVisible(len(classes) < MAX_CLASSES and not session.presenting)

    def _choose(self, label: int, *_: object) -> None:
        self._shown = ()
        self.session.choose_class(label)

    def _rename(self, label: int, *_: object) -> None:
        self.session.select(self.session.selection[:0])
        self._choose(label)
        self.rename.trigger()
