"""The pane's picture, whose targets answer the pointer."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from ...algorithms.core.numbers import Array
from ...picture.primitives import Target
from ..plot.view import PictureView
from ..session import Session

_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}


class PaneView(PictureView):
    picked = Signal(object)  #: a place in the picture that is no target
    nudged = Signal(object)  #: a direction
    hinted = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__("The view beside the plot; the arrow keys move what can be dragged in it")
        self.session = session
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._held: tuple[Target, Array] | None = None
        self._pointed: Target | None = None

    def _place(self, event: QMouseEvent) -> Array:
        pixels = self.pixels_at(event.position())
        return self.picture.viewport.to_data(pixels) if self.picture else pixels

    def _target_at(self, xy: Array) -> Target | None:
        return next((target for target in self.picture.targets if target.holds(xy)), None) if self.picture else None

    def _act(self, target: Target, at: Array, before: Array | None) -> None:
        if target.act and target.name:
            self.session.edit(target.name, target.act, at, before)
        elif target.act:
            self.session.look_by(target.act, at, before)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.session.history.begin_gesture()
        xy = self._place(event)
        target = self._target_at(xy)
        self.session.lit.emit(None)
        self._held = (target, target.place_of(xy)) if target else None
        if self._held:
            self._act(*self._held, None)
        elif self.picture:
            self.picked.emit(xy)

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        xy = self._place(event)
        if not event.buttons():
            self._point_at(self._target_at(xy), xy)
        elif not self.session.history.in_gesture:  # something else has ended it
            return
        elif self._held is None and self.picture:
            self.picked.emit(xy)
        elif self._held and self._held[0].drags:
            target, before = self._held
            self._held = target, target.place_of(xy)
            self._act(*self._held, before)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None
        self.session.end_gesture()

    def leaveEvent(self, event: Any) -> None:
        self._point_at(None)

    def hideEvent(self, event: Any) -> None:
        self._point_at(None)

    def _point_at(self, target: Target | None, xy: Array | None = None) -> None:
        if target and target.marks and xy is not None:
            self.session.lit.emit(partial(target.marks, target.place_of(xy)))
        elif self._pointed:
            self.session.lit.emit(None)
        if target is self._pointed:
            return
        self._pointed, shapes = target, Qt.CursorShape
        shape = shapes.ArrowCursor
        if target and target.act:
            shape = shapes.CrossCursor if target.drags else shapes.PointingHandCursor
        self.viewport().setCursor(shape)
        self.hinted.emit(target.hint if target else "")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        direction = _ARROWS.get(Qt.Key(event.key()))
        dragged = (
            [target for target in self.picture.targets if target.drags and not target.name] if self.picture else []
        )
        if direction and dragged and not self.session.presenting:
            self._act(dragged[0], 0.03 * np.array(direction) * [1, -1], np.zeros(2))
        elif direction and not self.session.presenting:
            self.nudged.emit(np.array(direction))
        else:
            event.ignore()
