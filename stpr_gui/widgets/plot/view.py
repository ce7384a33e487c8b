"""A widget that shows one Picture: pyqtgraph's axes around one long-lived item that paints the primitives."""

import html
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QGraphicsView, QSizePolicy, QWidget

from ...algorithms.core.numbers import Array
from ...picture.axes import legible_axes
from ...picture.legend import lay_out_legend
from ...picture.overlay import veil
from ...picture.primitives import Axis, Legend, Picture, Primitive
from ...picture.themes import LIGHT, Theme
from ...picture.typesetting import typeset_line
from ..style import label, qcolour, restyle
from .painting import as_html, font, paint_primitives, text_width


class PictureItem(pg.GraphicsObject):
    """Paints in pixels, converted from the data in double precision, so it is exact at any offset and zoom."""

    def __init__(self) -> None:
        super().__init__()
        self.area, self.theme = QRectF(), LIGHT
        self.picture: Picture | None = None
        self.has_frame = True
        self.extras: Sequence[Primitive] = ()

    def boundingRect(self) -> QRectF:
        return self.area

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self.picture:
            painter.setClipRect(self.area, Qt.ClipOperation.IntersectClip)
            paint_primitives(painter, (*self.picture.primitives, *self.extras), self.picture.viewport.to_pixels)
        if self.picture and self.has_frame:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(QPen(qcolour(self.theme.hairline), 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self.area.adjusted(0, 0, -1, -1))


class _AxisItem(pg.AxisItem):
    def resizeEvent(self, event: Any = None) -> None:
        """pyqtgraph nudges the label outwards, where the widget's edge would clip it."""
        super().resizeEvent(event)
        if self.label is not None:
            self.label.moveBy(*((5, 0) if self.orientation == "left" else (0, -5)))


def axis_margins(theme: Theme, labels: bool, title: bool, ticks: float) -> tuple[float, float, float, float]:
    """The room around a plot: on the left, on the right, above and below."""
    em = theme.text_size
    if not ticks:
        return 0, 0, 0, 0
    return (ticks + 0.4 + 1.5 * labels) * em, 0.9 * em, (1.7 if title else 0.6) * em, (1.7 + 1.4 * labels) * em


class PictureView(pg.GraphicsView):
    resized = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(40, 30)
        self.setAcceptDrops(False)
        self.setInteractive(False)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.item, self.heading = PictureItem(), pg.QtWidgets.QGraphicsSimpleTextItem()
        self.axes = _AxisItem("bottom"), _AxisItem("left")
        for part in (*self.axes, self.heading, self.item):
            self.addItem(part)
        for axis in self.axes:
            axis.enableAutoSIPrefix(False)
        self.notice = label(wrap=True)
        self.notice.setParent(self)
        self.notice.setObjectName("notice")
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.notice.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.notice.hide()
        self.unsaid = ""  #: the whole notice, if there was room only for its start
        self.theme = LIGHT
        self._margins = 0.0, 0.0, 0.0, 0.0
        self._shown_axes: list[Any] = [None, None]

    @property
    def picture(self) -> Picture | None:
        return self.item.picture

    def configure(self, theme: Theme, labels: bool = True, title: bool = False, ticks: float = 3.4) -> None:
        """Reserve room for axis labels, a title, and tick labels `ticks` ems wide; with none, there are no axes."""
        em, margins = theme.text_size, axis_margins(theme, labels, title, ticks)
        if (theme, margins) == (self.theme, self._margins) and self._shown_axes[0]:
            return
        self.theme = self.item.theme = theme
        self._margins, self._shown_axes = margins, [None, None]
        self.setBackground(qcolour(theme.paper))
        self.heading.setBrush(qcolour(theme.ink))
        for axis in self.axes:
            axis.setVisible(bool(ticks))
            axis.setPen(qcolour(theme.hairline))
            axis.setTextPen(qcolour(theme.muted))
            axis.setStyle(
                tickFont=font(0.9 * em), tickLength=round(0.3 * em), tickTextOffset=2, hideOverlappingLabels=False
            )
        self.axes[0].setHeight(margins[3])
        self.axes[1].setWidth(margins[0])
        self._arrange()

    def _arrange(self) -> None:
        left, right, top, bottom = map(round, self._margins)
        width, height = max(self.width() - left - right, 16), max(self.height() - top - bottom, 16)
        changed = (width, height) != self.plot_size
        self.item.prepareGeometryChange()
        self.item.area = QRectF(0, 0, width, height)
        self.item.setPos(left, top)
        self.axes[0].setGeometry(left, top + height - 1, width, bottom)
        self.axes[1].setGeometry(1, top, left, height)
        if changed:
            self.resized.emit()

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if event is not None and hasattr(self, "_margins"):
            self._arrange()

    @property
    def plot_size(self) -> tuple[float, float]:
        return self.item.area.width(), self.item.area.height()

    def pixels_at(self, position: QPointF) -> Array:
        return np.array((position - self.item.pos()).toTuple())

    def show_picture(self, picture: Picture | None, extras: Sequence[Primitive] = (), is_pale: bool = False) -> None:
        """A pale picture is out of date; and so is its title, which may state a result."""
        if picture and is_pale:
            extras = [*extras, veil(picture.viewport, self.theme)]
        self.heading.setOpacity(0.3 if is_pale else 1)
        self.item.picture, self.item.extras = picture, extras
        self.item.update()
        if picture is None:
            return
        view, (width, height) = picture.viewport.view, self.plot_size
        x, y = legible_axes(picture, 0.9 * self.theme.text_size, text_width)
        for i, state in enumerate(((x, view.left, view.right, width), (y, view.bottom, view.top, height))):
            if state != self._shown_axes[i]:
                self._show_axis(i, *state)
                self._shown_axes[i] = state
        self._show_words(picture)

    def _show_axis(self, i: int, axis: Axis, low: float, high: float, length: float) -> None:
        item, before = self.axes[i], self._shown_axes[i]
        item.setRange(0, 1)
        item.setTicks([[((value - low) / (high - low), text) for value, text in axis.ticks]])
        if before is None or (replace(before[0], ticks=()), before[3]) != (replace(axis, ticks=()), length):
            em, room = self.theme.text_size, length + 2 * self._margins[1 + i]  # it is centred on the plot
            text = QFontMetricsF(font(em)).elidedText(axis.label, Qt.TextElideMode.ElideMiddle, room)
            formula = typeset_line(axis.label) if axis.has_formulas else None
            item.setLabel(
                as_html(formula, em, self.theme.ink) if formula else html.escape(text) or None,
                color=qcolour(self.theme.ink).name(),
                **{"font-size": f"{round(em)}px"},
            )
            item.resizeEvent()

    def _show_words(self, picture: Picture) -> None:
        area, em = self.item.area.translated(self.item.pos()), self.theme.text_size
        size = em * float(np.clip((self.width() - 8) / max(text_width(picture.title, em), 1), 0.6, 1))
        self.heading.setFont(font(int(size)))
        self.heading.setText(picture.title)
        width = text_width(picture.title, int(size))
        self.heading.setPos(
            max(min(area.center().x() - width / 2, self.width() - width - 2), 0), area.top() - 1.45 * size
        )
        self.notice.setVisible(bool(picture.notice))
        self.unsaid = ""
        if picture.notice:
            self.notice.setText(picture.notice)
            restyle(self.notice, "alarming", picture.alarming)
            longest = max(self.notice.fontMetrics().horizontalAdvance(line) for line in picture.notice.split("\n"))
            width = int(min(longest + 3 * em, area.width() - em))
            if picture.title and self.notice.heightForWidth(width) > area.height() / 4:  # one of several, and small
                self.unsaid = picture.notice.replace("\n", " ")
                self.notice.setText(
                    self.notice.fontMetrics().elidedText(self.unsaid, Qt.TextElideMode.ElideRight, int(width - 3 * em))
                )
            height = self.notice.heightForWidth(width)
            top = area.top() + 0.6 * em + picture.notice_depth * (area.height() - 1.2 * em - height)
            self.notice.setGeometry(int(area.center().x() - width / 2), int(top), width, height)

    # pyqtgraph's own panning and zooming would fight the scene's view.
    def wheelEvent(self, event: Any) -> None:
        event.ignore()

    def mousePressEvent(self, event: Any) -> None:
        event.accept()

    mouseMoveEvent = mouseReleaseEvent = mouseDoubleClickEvent = mousePressEvent

    def keyPressEvent(self, event: Any) -> None:
        event.ignore()

    def dragEnterEvent(self, event: Any) -> None:
        event.ignore()


class LegendStrip(QWidget):
    """Of fixed height, so that the plot never moves when an entry comes or goes."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Legend")
        self.legend: Legend = {}
        self.theme, self._look = LIGHT, ""

    def show_legend(self, legend: Legend, theme: Theme) -> None:
        traits = "symbol", "colour", "colours"
        look = repr([(name, *(getattr(sample, trait, None) for trait in traits)) for name, sample in legend.items()])
        if (look, theme) != (self._look, self.theme) or self.minimumHeight() == 0:
            self.legend, self.theme, self._look = legend, theme, look
            self.setFixedHeight(round(1.9 * theme.text_size))
            self.setAccessibleDescription(", ".join(legend))
            self.update()

    def paintEvent(self, event: Any) -> None:
        em = self.theme.text_size
        with QPainter(self) as painter:
            primitives, _ = lay_out_legend(self.legend, self.width() - 1.5 * em, self.theme, text_width, one_row=True)
            painter.translate(round(em), round(0.3 * em))
            paint_primitives(painter, primitives)
