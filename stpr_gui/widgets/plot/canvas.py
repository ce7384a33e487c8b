"""A plot that can be drawn on, by mouse, pen, finger or keyboard."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import (
    QEventPoint,
    QInputDevice,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPointingDevice,
    QTabletEvent,
    QTouchEvent,
    QWheelEvent,
)

from ...algorithms.core.numbers import Array
from ...picture.images import image_near
from ...picture.line import HANDLE, Curves
from ...picture.overlay import viewport_of
from ...picture.primitives import Fill, Markers, Picture, Primitive, Symbol, Viewport
from ...picture.themes import faded
from ..live import Live
from .pens import TOOLS
from .tools import EraseTool, PanTool, Pointer, ThresholdTool, Tool, editing_marks
from .touch import Touch
from .view import PictureView

_BUTTON_TOOLS = {Qt.MouseButton.RightButton: EraseTool, Qt.MouseButton.MiddleButton: PanTool}
_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class Canvas(PictureView):
    pointed = Signal(object)  #: where the cursor is, in the plot's pixels; None when it has left

    def __init__(self, live: Live) -> None:
        super().__init__("Plot")
        self.setAccessibleDescription(
            "Arrow keys move a cursor, Enter uses the tool there, and Shift with the arrows drags."
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.live, self.session = live, live.session
        self.cursor_marks: Sequence[Primitive] = ()
        self.lit_marks: Sequence[Primitive] = ()
        self._curves = Curves()
        self._tool: Tool | None = None
        self._held: tuple[object, ...] = ()  #: the data as the tool left them
        self._button = Qt.MouseButton.NoButton
        self._hover: Array | None = None
        self._key_cursor: Array | None = None
        self._touch: Touch | None = None
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents)
        self._holding = QTimer(self, interval=70)
        self._holding.timeout.connect(self._hold)
        self.session.controls_changed.connect(self.decorate)

    @property
    def current_viewport(self) -> Viewport:
        return viewport_of(self.session.scene, *self.plot_size)

    def draw(self, picture: Picture, curves: Curves | None = None) -> None:
        self._curves = curves or Curves()
        self.show_picture(picture, self._decorations(picture.viewport))

    def decorate(self) -> None:
        shape = Qt.CursorShape.OpenHandCursor if self.session.tool == "pan" else Qt.CursorShape.CrossCursor
        self.viewport().setCursor(Qt.CursorShape.ArrowCursor if self.session.tool in ("move", "pointer") else shape)
        extras = self._decorations(self.picture.viewport) if self.picture else []
        if extras or self.item.extras:
            self.item.extras = extras
            self.item.update()

    def _decorations(self, viewport: Viewport) -> list[Primitive]:
        theme = self.session.theme
        if self.session.scene.shows_table:
            return []
        extras = [
            *self.cursor_marks,
            *self._light(),
            *editing_marks(self.session, viewport, self._curves.bells),
            *self._image_under_cursor(viewport),
            *(self._tool.decorations() if self._tool else ()),
        ]
        if self._curves.handles and self.session.scene.threshold is None:
            knob = Symbol("diamond", 12 * theme.scale, theme.paper, theme.ink, 1.6 * theme.scale)
            extras.append(Markers(np.array([(x, HANDLE) for x in self._curves.handles]), knob))
        return extras + [Markers(viewport.to_data(pixels)[None], symbol) for pixels, symbol in self._cursors()]

    def _cursors(self) -> Iterator[tuple[Array, Symbol]]:
        theme, brush = self.session.theme, (self._tool or TOOLS[self.session.tool]).brush
        if self._hover is not None and brush:
            yield self._hover, Symbol("circle", 2 * brush * theme.scale, None, theme.muted)
        if self._hover is not None and self.session.tool == "pointer":
            yield self._hover, Symbol("circle", 22 * theme.scale, faded(theme.alarm, 0.3), theme.alarm, 2 * theme.scale)
        if self._key_cursor is not None and self.hasFocus():
            yield self._key_cursor, Symbol("crosshair", 26 * theme.scale, theme.alarm)

    def _light(self) -> Sequence[Primitive]:
        """Shading would hide the points, so they are drawn again on top of it."""
        is_shaded = any(isinstance(item, Fill) and item.colour[3] == 1 for item in self.lit_marks)
        if not (self.picture and is_shaded):
            return self.lit_marks
        return [*self.lit_marks, *(item for item in self.picture.primitives if isinstance(item, Markers))]

    def _image_under_cursor(self, viewport: Viewport) -> list[Primitive]:
        if self._hover is None or self._tool:
            return []
        return image_near(self.session.scene, self._hover, viewport, self.session.theme)

    def _is_on_a_handle(self, pixels: Array, reach: float) -> bool:
        places = self.current_viewport.to_pixels(np.array([(x, HANDLE) for x in self._curves.handles]).reshape(-1, 2))
        offsets = np.abs(places - pixels)
        if self.session.scene.threshold is not None and self.current_viewport.to_data(pixels)[1] > 0:
            offsets[:, 1] = 0  # the user's own is held anywhere above the points
        return bool((offsets < reach * self.theme.scale).all(axis=1).any())

    # A gesture, from whichever device

    def _begin(self, kind: type[Tool], pixels: Array, shift: bool = False, is_finger: bool = False) -> None:
        if self.session.scene.shows_table:
            self.session.message_posted.emit(
                "This is a table of counts. Change it with Data ▸ Edit table, or choose New to draw points.", False
            )
            return
        if self._is_on_a_handle(pixels, 22 if is_finger else 9) and kind is not PanTool:
            if kind is EraseTool:
                self.session.edit("Remove threshold", replace, threshold=None)
                return
            kind = ThresholdTool
        self.session.history.begin_gesture()
        self._tool = kind(self.session, Pointer(pixels, self.current_viewport, shift, is_finger))
        self._held = self._data()
        self._use_tool(lambda tool: tool.press())
        self._holding.start()

    def _data(self) -> tuple[object, ...]:
        scene = self.session.scene
        return scene.points, scene.gaussians, scene.annotations

    def _use_tool(self, action: Callable[[Tool], None]) -> None:
        """A tool holds indices into the data. So its gesture is over once anything else has changed them."""
        if self._tool and not (self.session.history.in_gesture and self._data() == self._held):
            self._tool = None
            self.session.end_gesture()
        if self._tool:
            action(self._tool)
            self._held = self._data()

    def _move(self, pixels: Array) -> None:
        self._hover = pixels
        self._use_tool(lambda tool: tool.move_to(Pointer(pixels, self.current_viewport)))
        self.pointed.emit(pixels if self._inside(pixels) else None)
        if not (self._tool and self.live.worker.latest):  # else a redraw is on its way
            self.decorate()

    def _hold(self) -> None:
        self._use_tool(lambda tool: tool.hold())

    def _end(self) -> None:
        self._use_tool(lambda tool: tool.release())
        tool, self._tool, self._button = self._tool, None, Qt.MouseButton.NoButton
        self._holding.stop()
        if tool:
            self.session.end_gesture()
            self.decorate()

    def _inside(self, pixels: Array) -> bool:
        return bool(((pixels >= 0) & (pixels < self.plot_size)).all())

    def zoom(self, factor: float, pixels: Array | None = None) -> None:
        viewport = self.current_viewport
        if not self.session.scene.shows_table:
            self.session.look(
                view=viewport.view.zoomed(factor, viewport.view.centre if pixels is None else viewport.to_data(pixels))
            )

    # The mouse and the pen

    def mousePressEvent(self, event: QMouseEvent | QTabletEvent) -> None:
        pixels, self._key_cursor = self.pixels_at(event.position()), None
        kind = _BUTTON_TOOLS.get(event.button())
        if event.button() == Qt.MouseButton.LeftButton:
            is_eraser = event.pointerType() == QPointingDevice.PointerType.Eraser
            kind = EraseTool if is_eraser else TOOLS[self.session.tool]
        if kind and self._tool is None and self._inside(pixels):
            self._button = event.button()
            self._begin(kind, pixels, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent | QTabletEvent) -> None:
        self._move(self.pixels_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent | QTabletEvent) -> None:
        if event.button() == self._button:
            self._end()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.0015 ** event.angleDelta().y(), self.pixels_at(event.position()))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom(1 + event.value(), self.pixels_at(event.position()))
        elif isinstance(event, QTabletEvent):
            self._pen_event(event)
        elif isinstance(event, QTouchEvent):
            self._touch_event(event)
        else:
            return bool(super().viewportEvent(event))
        event.accept()  # or Qt would make mouse events of it
        return True

    def _pen_event(self, event: QTabletEvent) -> None:
        if event.type() == QEvent.Type.TabletPress:
            self._drop_touch()  # it was the hand that holds the pen
            self.mousePressEvent(event)
        elif event.type() == QEvent.Type.TabletRelease:
            self.mouseReleaseEvent(event)
        else:
            self.mouseMoveEvent(event)

    def leaveEvent(self, event: Any) -> None:
        self._hover = None
        self.pointed.emit(None)
        self.decorate()

    # Fingers

    def _touch_event(self, event: QTouchEvent) -> None:
        if event.deviceType() != QInputDevice.DeviceType.TouchScreen:  # a touchpad moves the mouse
            return
        down = [point for point in event.points() if point.state() != QEventPoint.State.Released]
        fingers = {point.id(): self.pixels_at(point.position()) for point in down}
        if event.type() == QEvent.Type.TouchBegin and fingers and self._tool is None:
            self._touch = Touch(self, next(iter(fingers.values())))
        if event.type() == QEvent.Type.TouchCancel:
            self._drop_touch()
        elif self._touch and event.type() == QEvent.Type.TouchEnd:
            self._touch.end()
            self._touch = None
        elif self._touch:
            self._touch.move(fingers)

    def _drop_touch(self) -> None:
        if self._touch:
            self._touch.cancel()
        self._touch = None

    def finger_down(self, pixels: Array) -> None:
        if self._inside(pixels):
            self._begin(TOOLS[self.session.tool], pixels, is_finger=True)

    def finger_moved(self, pixels: Array) -> None:
        self._move(pixels)

    def finger_up(self) -> None:
        self._end()
        self.put_cursor_away()

    def take_back(self) -> None:
        """Undo what the present gesture has done."""
        has_edited = self._tool is not None and self.session.history.is_amending
        self._tool = None
        self._end()
        self.session.end_gesture()
        if has_edited:
            self.session.undo()

    def pinch(self, start: Array, end: Array, factor: float) -> None:
        """What was at `start` comes to `end`."""
        viewport = self.current_viewport
        if not self.session.scene.shows_table:
            zoomed = viewport.view.zoomed(factor, viewport.to_data(start))
            self.session.look(view=zoomed.moved((start - end) / (factor * viewport.scale)))

    # The keyboard

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, held, size = Qt.Key(event.key()), event.modifiers(), np.array(self.plot_size)
        cursor = size / 2 if self._key_cursor is None else self._key_cursor
        modified = held & (Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.ControlModifier)
        if self.session.presenting and self._key_cursor is None and not modified:  # the keys are a clicker's
            event.ignore()
        elif key in _ARROWS and held & Qt.KeyboardModifier.ControlModifier:
            viewport = self.current_viewport
            self.session.look(view=viewport.view.moved(0.1 * size * _ARROWS[key] / viewport.scale))
        elif key in _ARROWS:
            if held & Qt.KeyboardModifier.ShiftModifier and self._tool is None:
                self._begin(TOOLS[self.session.tool], cursor)
            stride = 2 if held & Qt.KeyboardModifier.AltModifier else 12 * self.theme.scale
            self._key_cursor = np.clip(cursor + stride * np.array(_ARROWS[key]), 0, size - 1)
            self._move(self._key_cursor)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._tool is None:
            self._key_cursor = cursor
            self._begin(TOOLS[self.session.tool], cursor)
            self._end()
        else:
            event.ignore()

    def put_cursor_away(self) -> bool:
        """Tells whether there was one."""
        cursor, self._key_cursor = self._key_cursor, None
        self.leaveEvent(None)
        return cursor is not None

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Shift and self._button == Qt.MouseButton.NoButton:
            self._end()

    def focusOutEvent(self, event: Any) -> None:
        self._end()
        self.decorate()

    def hideEvent(self, event: Any) -> None:
        self._end()  # no release will come
