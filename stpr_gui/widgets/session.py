"""The state that all the widgets share. They show it, and change it only through here."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from ..algorithms import BadSetting
from ..algorithms.core.numbers import Array
from ..picture.themes import Theme
from ..scene import edits, feature_edits
from ..scene.document import Document
from ..scene.exercises import require_unlocked
from ..scene.history import History
from ..scene.scene import CannotEdit, Scene

NOTHING = np.empty(0, dtype=int)


class Session(QObject):
    changed = Signal()  #: the document
    dragged = Signal()  #: only its points, Gaussians, threshold or views, in the middle of a gesture
    lit = Signal(object)  #: a function that gives marks for the plot, while the pointer is beside it; or None
    pointed = Signal(object)  #: the place on the plot that the pointer is at, or None
    label_wanted = Signal(int, object)  #: the annotation's index, and its place
    controls_changed = Signal()  #: the tool, the class or the selection
    theme_changed = Signal()
    message_posted = Signal(str, bool)  #: a sentence for the user, and whether it reports a failure

    def __init__(self, document: Document, theme: Theme, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = History(document)
        self._theme = theme
        self.presenting = False
        self.tool = "point"
        self.label = 0  #: the class that the tools draw in
        self.selection: Array = NOTHING

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def scene(self) -> Scene:
        return self.history.document.scene

    @property
    def theme(self) -> Theme:
        return self._theme.for_classes(self.scene.classes, self.scene.colours)

    def edit(self, name: str, change: Callable[..., Scene], *arguments: Any, **keywords: Any) -> None:
        """Apply `change(scene, ...)`, as an entry that can be undone."""
        self.edit_document(name, lambda document: document.with_scene(change(document.scene, *arguments, **keywords)))

    def edit_document(self, name: str, change: Callable[..., Document], *arguments: Any) -> None:
        try:
            document = change(self.document, *arguments)
            require_unlocked(self.document, document)
        except (CannotEdit, BadSetting) as refusal:
            self.message_posted.emit(str(refusal), True)
            self.changed.emit()  # the control that was refused goes back
        else:
            self._update(lambda: self.history.record(name, document))

    def look(self, **changes: Any) -> None:
        """Change the view or the step, which undo passes over."""
        self.look_at(self.document.with_scene(replace(self.scene, **changes)))

    def look_by(self, change: Callable[..., Scene], *arguments: Any) -> None:
        try:
            self.look_at(self.document.with_scene(change(self.scene, *arguments)))
        except CannotEdit as refusal:
            self.message_posted.emit(str(refusal), True)

    def look_at(self, document: Document) -> None:
        self._update(lambda: self.history.look(document))

    def undo(self) -> None:
        self._update(self.history.undo)

    def redo(self) -> None:
        self._update(self.history.redo)

    def _update(self, change: Callable[[], None]) -> None:
        before, is_under_way = self.document, self.history.is_amending
        change()
        after = self.document
        if after == before:
            return
        if (len(after.scene.points), after.subject) != (len(before.scene.points), before.subject):
            self.selection = NOTHING
        self.label = min(self.label, len(after.scene.classes) - 1)
        moving = {
            name: getattr(before.scene, name)
            for name in ("points", "gaussians", "seed", "view", "through", "threshold", "study", "annotations")
        }
        if is_under_way and self.history.in_gesture and after.with_scene(replace(after.scene, **moving)) == before:
            self.dragged.emit()
        else:
            self.changed.emit()

    def end_gesture(self) -> None:
        if self.history.in_gesture:
            self.history.end_gesture()
            self.changed.emit()

    def set_tool(self, tool: str) -> None:
        self.tool = tool
        self.select(self.selection if tool == "move" else NOTHING)

    def select(self, selection: Array) -> None:
        """A slice follows a point that is selected alone."""
        if self.scene.is_sliced and 1 in (len(selection), len(self.selection)):
            point = self.scene.points.X[selection[0]] if len(selection) == 1 else None
            self.look_at(self.document.with_scene(feature_edits.through(self.scene, point)))
        self.selection = selection
        self.controls_changed.emit()

    def choose_class(self, label: int) -> None:
        """Also makes the class if it is new, and gives it the selected points."""
        if len(self.selection):
            self.edit("Relabel", edits.relabel_points, self.selection, label)
        self.edit("Add class", edits.with_class, label)
        self.label = min(label, len(self.scene.classes) - 1)
        self.controls_changed.emit()

    def set_presenting(self, presenting: bool, scale: float = 1) -> None:
        self.presenting, self._theme = presenting, self._theme.scaled(scale)
        self.theme_changed.emit()

    def set_theme(self, theme: Theme) -> None:
        if theme != self._theme:
            self._theme = theme
            self.theme_changed.emit()
