"""Shortcuts on any keyboard layout, and under each system's own names for the keys."""

import sys
from collections.abc import Iterable

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

IS_MAC = sys.platform == "darwin"
#: The US layout's rows, each from its first scan code on a PC. X11 and Wayland add 8 to those.
_ROWS = {2: "1234567890-=", 16: "QWERTYUIOP", 30: "ASDFGHJKL", 44: "ZXCVBNM,."}
_BY_SCAN_CODE = {code: key for start, keys in _ROWS.items() for code, key in enumerate(keys, start)}
#: The same keys by a Mac's virtual key codes.
_BY_MAC_CODE = dict(enumerate("ASDFHGZXCV BQWERYT123465=97-80 OU IP LJ K  , NM."))

_SHIFT, _CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def key_name(keys: str) -> str:
    """Such as ⇧⌘S on a Mac, for “Ctrl+Shift+S”."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def with_modifier(modifier: str, keys: str) -> str:
    """The same, for `keys` that Qt has no name for, such as “Arrows”."""
    return key_name(f"{modifier}+X").removesuffix("X") + keys


def us_key(event: QKeyEvent) -> str:
    """What a US keyboard has in the place of this key; empty if no shortcut is there."""
    if IS_MAC:
        return _BY_MAC_CODE.get(event.nativeVirtualKey(), "").strip()
    return _BY_SCAN_CODE.get(event.nativeScanCode() - (0 if sys.platform == "win32" else 8), "")


class Layouts(QObject):
    """A key means what is printed on it, if that is a Latin letter or has a shortcut. Else it goes by its place.

    The top row always chooses classes, though Czech and French keyboards have its digits only with Shift.
    """

    def __init__(self, window: QWidget, actions: Iterable[QAction]) -> None:
        super().__init__(window)
        self.window = window
        self._actions = {keys.toString(): action for action in actions for keys in action.shortcuts()}

    def _bound(self, modifiers: Qt.KeyboardModifier, key: int) -> QAction | None:
        return self._actions.get(QKeySequence(QKeyCombination(modifiers, Qt.Key(key))).toString())

    def _action_by_place(self, event: QKeyEvent) -> QAction | None:
        """None if the key is to be left to Qt."""
        place, key, modifiers = us_key(event), event.key(), event.modifiers()
        is_character = 0 < key <= sys.maxunicode
        if not (place and is_character) or ord(place) == key or modifiers & ~(_SHIFT | _CONTROL):
            return None
        is_digit = place.isdigit() and not modifiers & _SHIFT
        is_latin = ord("A") <= key <= ord("Z")
        has_meaning = is_latin or self._bound(modifiers, key) or self._bound(modifiers & ~_SHIFT, key)
        return self._bound(modifiers, ord(place)) if is_digit or not has_meaning else None

    def claims(self, event: QKeyEvent) -> bool:
        """Asked before Qt looks for a shortcut. If so, the press goes to the control in focus, and is caught there."""
        if self._action_by_place(event) is None:
            return False
        (self.window.focusWidget() or self.window).installEventFilter(self)
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        watched.removeEventFilter(self)
        action = self._action_by_place(event)
        if action:
            action.trigger()
        return action is not None
