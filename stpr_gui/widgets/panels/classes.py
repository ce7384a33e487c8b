"""The class buttons. They choose the class to draw in, and are the legend of the classes."""

import html
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolButton, QWidget

from ...picture.plot import class_titles
from ...picture.words import elided
from ...scene.scene import MAX_CLASSES
from ..keyboard import key_name
from ..plot.painting import symbol_icon
from ..session import Session
from ..style import button, control_scale, literal, row

CLASS_KEYS = [*"1234567890", "Ctrl+1", "Ctrl+2"]
#: A button without its text takes the room of so many letters.
BUTTON = 7


def _texts(classes: tuple[str, ...], chosen: int, room: int) -> list[str]:
    """If they are crowded, only the chosen class is named; but single letters always are."""
    titles, each = class_titles(classes), room // len(classes) - BUTTON
    if max(map(len, titles)) <= each:
        return titles
    if max(map(len, classes)) == 1:
        return list(classes)
    return [elided(name, max(each, BUTTON) if k == chosen else each) for k, name in enumerate(classes)]


class ClassBar(QWidget):
    def __init__(self, session: Session, actions: dict[str, QAction], room: int) -> None:
        """`room` is for so many letters of names in all."""
        super().__init__()
        self.session, self.room = session, room
        self._shown: tuple[object, ...] = ()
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
        self._shown = state
        while len(self.chips) < len(classes):
            chip = button("", with_text=True)
            self.chips.append(chip)
            chip.setCheckable(True)
            chip.clicked.connect(partial(self._choose, len(self.chips) - 1))
            chip.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            chip.customContextMenuRequested.connect(partial(self._rename, len(self.chips) - 1))
            self._layout.insertWidget(len(self.chips) - 1, chip)
        for k, chip in enumerate(self.chips):
            chip.setVisible(k < len(classes))
        for k, (chip, text) in enumerate(zip(self.chips, _texts(classes, session.label, self.room), strict=False)):
            styles = Qt.ToolButtonStyle
            chip.setText(literal(text))
            chip.setToolButtonStyle(styles.ToolButtonTextBesideIcon if text else styles.ToolButtonIconOnly)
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
