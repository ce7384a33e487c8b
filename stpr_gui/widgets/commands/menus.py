"""Makes Qt's actions and menus from the table of commands, and keeps them up to date."""

from collections.abc import Iterable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMainWindow, QMenu

from ...picture.themes import Theme
from .. import keyboard
from ..style import icon, literal
from .table import MAC_KEYS, Command


class Menus:
    def __init__(self, window: QMainWindow, commands: Iterable[Command]) -> None:
        self.window, self.commands = window, list(commands)
        self.actions: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        for command in self.commands:
            self.actions[command.id] = action = self._action(command)
            window.addAction(action)  # so that its key works with the menu bar hidden
            if command.menu:
                menu = self.menu(command.menu.removeprefix("-"))
                if command.menu.startswith("-"):
                    menu.addSeparator()
                menu.addAction(action)

    def _action(self, command: Command) -> QAction:
        action = QAction(
            literal(command.title), self.window, checkable=command.checked is not None, iconVisibleInMenu=False
        )
        shortcuts = MAC_KEYS.get(command.id, command.keys) if keyboard.IS_MAC else command.keys
        action.setShortcuts([QKeySequence(keys) for keys in shortcuts.split()])
        action.setIconText(command.short or command.title.rstrip("…"))
        action.setProperty("title", command.title.rstrip("…"))
        action.setMenuRole(QAction.MenuRole.AboutRole if command.id == "about" else QAction.MenuRole.NoRole)
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(command.title.rstrip("…") + (f" ({keys})" if keys else ""))
        action.triggered.connect(self._commit_typing)
        action.triggered.connect(lambda: command.run())
        action.triggered.connect(self.refresh)
        return action

    def _commit_typing(self) -> None:
        """A value that is typed but not yet entered counts, before it could be saved or exported without it."""
        field = self.window.focusWidget()
        if isinstance(field, QLineEdit) and field.isModified():
            field.editingFinished.emit()

    def menu(self, path: str) -> QMenu:
        if path not in self.menus:
            parent, _, title = path.rpartition("/")
            self.menus[path] = (self.menu(parent) if parent else self.window.menuBar()).addMenu(title)
        return self.menus[path]

    def show_icons(self, theme: Theme) -> None:
        for command in self.commands:
            if command.icon:
                self.actions[command.id].setIcon(icon(command.icon, theme))

    def refresh(self) -> None:
        for command in self.commands:
            if command.enabled:
                self.actions[command.id].setEnabled(bool(command.enabled()))
            if command.checked:
                self.actions[command.id].setChecked(bool(command.checked()))
