"""Draws a Picture's primitives with Qt, as files/figures/artists.py does with matplotlib."""

import math
import sys
from collections.abc import Callable, Iterable
from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QIcon,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
)

from ...algorithms.core.numbers import Array
from ...picture.primitives import Colour, Fill, Markers, Mesh, Primitive, Raster, Stroke, Symbol, Text
from ...picture.shapes import SHAPES
from ...picture.typesetting import Typeset
from ..style import qcolour

_FRAGMENTS = pg.Qt.internals.PrimitiveArray(QPainter.PixmapFragment, 10)
_LINES = pg.Qt.internals.PrimitiveArray(QLineF, 4)
#: Qt's time for a wide path grows with the square of its ups and downs. Past so many pixels, it is drawn in pieces.
MAX_PATH_RISE = 8_000


@lru_cache(maxsize=64)
def font(size: float, face: str = "plain") -> QFont:
    result = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont) if face == "code" else QFont()
    result.setBold(face == "bold")
    result.setPixelSize(max(round(size), 1))
    return result


@lru_cache(maxsize=1024)
def text_width(text: str, size: float, face: str = "plain") -> float:
    return QFontMetricsF(font(size, face)).horizontalAdvance(text)


@lru_cache(maxsize=1024)
def sprite(symbol: Symbol, ratio: float) -> QPixmap:
    """The marker, in device pixels."""
    corners = SHAPES[symbol.shape] * symbol.size * [1, -1]
    side = 2 * math.ceil((np.abs(corners).max() + symbol.edge_width / 2) * ratio + 0.25)
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        painter.setBrush(qcolour(symbol.fill) if symbol.fill else Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(qcolour(symbol.edge), symbol.edge_width) if symbol.edge else QPen(Qt.PenStyle.NoPen))
        painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in corners]))
    return pixmap


def symbol_icon(symbol: Symbol) -> QIcon:
    return QIcon(sprite(symbol, 4.0))


def _path(pixels: Array) -> QPainterPath:
    path, start = QPainterPath(), 0
    for end in (*np.isnan(pixels[:, 0]).nonzero()[0].tolist(), len(pixels)):
        if end - start > 1:
            polygon = pg.functions.create_qpolygonf(end - start)
            pg.functions.ndarray_from_qpolygonf(polygon)[:] = pixels[start:end]
            path.addPolygon(polygon)
        start = end + 1
    return path


def _stroke(painter: QPainter, pixels: Array, stroke: Stroke) -> None:
    pen = QPen(qcolour(stroke.colour), stroke.width)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap if stroke.dashes else Qt.PenCapStyle.RoundCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin if stroke.width > 6 else Qt.PenJoinStyle.BevelJoin)
    if stroke.dashes:
        pen.setDashPattern(stroke.dashes)
    if stroke.width > 1 and not stroke.dashes and _is_tangled(pixels):
        _draw_segments(painter, pixels, pen)
    else:
        painter.strokePath(_path(pixels), pen)


def _is_tangled(pixels: Array) -> bool:
    return len(pixels) > 100 and np.nansum(np.abs(np.diff(pixels[:, 1]))) > MAX_PATH_RISE


def _draw_segments(painter: QPainter, pixels: Array, pen: QPen) -> None:
    segments = np.hstack([pixels[:-1], pixels[1:]])
    segments = segments[~np.isnan(segments).any(axis=1)]
    _LINES.resize(len(segments))
    _LINES.ndarray()[:] = segments
    painter.setPen(pen)
    painter.drawLines(*_LINES.drawargs())


def _markers(painter: QPainter, pixels: Array, symbol: Symbol) -> None:
    ratio = painter.device().devicePixelRatioF()
    pixmap = sprite(symbol, ratio)
    _FRAGMENTS.resize(len(pixels))
    fragments = _FRAGMENTS.ndarray()
    fragments[:, :2] = np.rint(pixels * ratio) / ratio
    fragments[:, 2:] = 0, 0, pixmap.width(), pixmap.height(), 1 / ratio, 1 / ratio, 0, 1
    painter.drawPixmapFragments(*_FRAGMENTS.drawargs(), pixmap)  # type: ignore[call-arg]


def _text(painter: QPainter, at: Array, text: Text) -> None:
    width = text_width(text.text, text.size, text.face)
    box = QRectF(0, 0, width + 0.5 * text.size, 1.35 * text.size)
    box.moveCenter(QPointF(at[0] + width * {"left": 0.5, "centre": 0, "right": -0.5}[text.anchor], at[1] - text.lift))
    if text.backdrop:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(qcolour(text.backdrop))
        painter.drawRoundedRect(box, 0.25 * text.size, 0.25 * text.size)
    painter.setFont(font(text.size, text.face))
    painter.setPen(qcolour(text.colour))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text.text)


@lru_cache(maxsize=1024)
def _brush(rgba: int) -> QBrush:
    return QBrush(QColor(*rgba.to_bytes(4, sys.byteorder)))


def _mesh(painter: QPainter, pixels: Array, mesh: Mesh) -> None:
    polygon = pg.functions.create_qpolygonf(pixels.shape[1])
    corners = pg.functions.ndarray_from_qpolygonf(polygon)
    painter.setPen(Qt.PenStyle.NoPen)
    for own, rgba in zip(pixels, mesh.colours.view(np.uint32).ravel().tolist(), strict=True):
        corners[:] = own
        painter.setBrush(_brush(rgba))
        painter.drawConvexPolygon(polygon)


def _raster(painter: QPainter, corners: Array, raster: Raster) -> None:
    pixels = np.ascontiguousarray(raster.pixels)
    image = QImage(pixels.data, pixels.shape[1], len(pixels), pixels.strides[0], QImage.Format.Format_RGB888)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, raster.is_smooth)
    painter.drawImage(QRectF(QPointF(*corners[0]), QPointF(*corners[1])), image)


def paint_primitives(
    painter: QPainter, primitives: Iterable[Primitive], to_pixels: Callable[[Array], Array] = np.asarray
) -> None:
    for item in primitives:
        # Lines cover the edges of regions, and smoothing a large area is slow.
        is_large = isinstance(item, Fill) and item.colour[3] == 1 and len(item.outline) != 4
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, not (is_large or isinstance(item, Markers | Mesh)))
        if isinstance(item, Text):
            _text(painter, np.clip(to_pixels(item.at), -1e5, 1e5), item)
        elif isinstance(item, Mesh):
            _mesh(painter, to_pixels(item.polygons), item)
        elif isinstance(item, Raster):
            _raster(painter, to_pixels(item.corners), item)
        elif isinstance(item, Fill) and len(item.outline):
            painter.fillPath(_path(np.clip(to_pixels(item.outline), -1e6, 1e6)), qcolour(item.colour))
        elif isinstance(item, Stroke) and len(item.line) > 1:
            _stroke(painter, to_pixels(item.line), item)
        elif isinstance(item, Markers) and len(item.xy):
            _markers(painter, to_pixels(item.xy), item.symbol)


def as_html(formula: Typeset, size: float, colour: Colour) -> str:
    """For pyqtgraph, whose labels take nothing else. The image has three times the pixels, for sharp screens."""
    width, height = math.ceil(size * formula.width) + 1, math.ceil(size * (formula.ascent + formula.descent)) + 1
    image, file = QImage(3 * width, 3 * height, QImage.Format.Format_ARGB32), QBuffer()
    image.fill(0)
    with QPainter(image) as painter:
        paint_primitives(painter, [formula.at(np.array([0, 3 * size * formula.ascent]), 3 * size, colour)])
    image.save(file, "PNG")  # type: ignore[call-overload]
    source = bytes(file.data().toBase64().data()).decode()
    return f'<img width="{width}" height="{height}" src="data:image/png;base64,{source}">'
