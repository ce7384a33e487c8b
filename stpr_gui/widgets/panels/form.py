"""A form made from declared parameters: a list for each choice; a slider and a typed value for each number."""

import html
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QSlider, QStyle, QWidget

from ...algorithms import Integer, Seed
from ...algorithms.core.parameters import AUTO, Number, Options, Parameter
from ...scene.studies import slider_range
from ..live import Live
from ..style import button, choose, combo, discard, label, restyle, row

NOTCHES = 200


def _as_typed(value: float) -> str:
    """Every digit, in the shorter of the plain and the exponent form: 0.25, 1e7, 1.23e−5."""
    if isinstance(value, int) or math.isinf(value):
        return str(value) if isinstance(value, int) else "∞"
    plain = np.format_float_positional(value, precision=10, fractional=False, trim="-")
    exponent = np.format_float_scientific(value, precision=9, trim="-", exp_digits=1).replace("+", "")
    return (plain if len(plain) <= 6 else min(plain, exponent, key=len)).replace("-", "−")


class Slider(QSlider):
    """Jumps to a click, where Qt's own would creep towards it."""

    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            inset = self.height() // 3
            position, span = round(event.position().x()) - inset, self.width() - 2 * inset
            self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), position, span))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def hideEvent(self, event: Any) -> None:
        self.setSliderDown(False)  # no release will come

    def wheelEvent(self, event: Any) -> None:
        event.ignore()  # the wheel scrolls the panel


class ValueField(QLineEdit):
    """Reports only what was typed; and after Enter or Escape, lets the keys be shortcuts again."""

    entered = Signal(str)

    def __init__(self, name: str, characters: int = 6) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._shown, self._characters = "", characters
        self.editingFinished.connect(self._finish)

    def sizeHint(self) -> Any:
        hint = super().sizeHint()
        metrics = self.fontMetrics()
        widest = max(metrics.horizontalAdvance(text) for text in ("0" * self._characters, self._shown))
        hint.setWidth(widest + round(1.45 * self.fontInfo().pixelSize()))  # with its padding
        return hint

    minimumSizeHint = sizeHint

    def show_value(self, text: str) -> None:
        if text != self._shown:
            self._shown = text
            self.updateGeometry()
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def _finish(self) -> None:
        text, typed = self.text().strip(), self.isModified()
        self.setText(self._shown)
        if typed:
            self.entered.emit(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            event.accept()
            self.focusPreviousChild()


class NumberField(QWidget):
    changed = Signal(object)

    def __init__(self, parameter: Number[Any], live: Live) -> None:
        super().__init__()
        self.parameter, self.range, self.value = parameter, parameter.slider, parameter.default
        self.field, self.slider = ValueField(f"{parameter.label}, typed"), Slider(parameter.label)
        self.field.entered.connect(
            lambda text: self.changed.emit(text or (AUTO if parameter.default is None else parameter.default))
        )
        if isinstance(parameter, Seed):
            again = button("Try another", "outlined")
            again.clicked.connect(lambda: self.changed.emit((self.value + 1) % 2**32))
            self.setLayout(row(again, None, self.field))
            self.slider.setParent(self)
            self.slider.hide()
            return
        self._counts = isinstance(parameter, Integer) and not parameter.log
        self.slider.setRange(*((int(end) for end in parameter.slider) if self._counts else (0, NOTCHES)))
        self.slider.setSingleStep(1 if self._counts else 5)
        self.slider.valueChanged.connect(lambda notch: self.changed.emit(self._value_at(notch)))
        self.slider.sliderPressed.connect(live.session.history.begin_gesture)
        self.slider.sliderReleased.connect(live.session.end_gesture)
        layout = row(self.slider, self.field)
        self.setLayout(layout)
        layout.setStretch(0, 1)

    def _value_at(self, notch: int) -> float:
        (low, high), share = self.range, notch / NOTCHES
        if self._counts:
            return notch
        if notch == 0 and self.parameter.limits[0] == 0 < low:
            return 0
        exact = low * (high / low) ** share if self.parameter.log else low + (high - low) * share
        value = float(f"{exact:.{2 if self.parameter.log else 3}g}")
        value = min(max(value, self.parameter.limits[0]), self.parameter.limits[1])
        return round(value) if isinstance(self.parameter, Integer) else value

    def _notch_of(self, value: float) -> int:
        low, high = self.range
        value = min(max(value, low), high)
        if self._counts:
            return int(value)
        if high <= low:
            return 0
        share = math.log(value / low) / math.log(high / low) if self.parameter.log else (value - low) / (high - low)
        return round(NOTCHES * share)

    def show_value(self, value: float | None, resolved: dict[str, Any], automatic: dict[str, Any]) -> None:
        self.value, effective = value, resolved.get(self.parameter.key) if value is None else value
        self.field.show_value(AUTO if effective is None else _as_typed(effective))
        restyle(self.field, "automatic", value is None)
        if isinstance(self.parameter, Seed) or self.slider.isSliderDown():
            return
        if automatic:
            self.range = slider_range(self.parameter, automatic)
        if effective is not None and self._value_at(self.slider.value()) != effective:
            self.slider.blockSignals(True)
            self.slider.setValue(self._notch_of(effective))
            self.slider.blockSignals(False)


class Form(QWidget):
    """`change(key, value)` is called with whatever the user chose or typed."""

    def __init__(self, live: Live, change: Callable[[str, Any], None], across: bool = False) -> None:
        super().__init__()
        self.live, self.change, self.across = live, change, across
        self.fields: dict[str, QComboBox | NumberField] = {}
        self._rows: dict[tuple[Any, ...], tuple[QWidget, QComboBox | NumberField]] = {}
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setHorizontalSpacing(8)
        self.grid.setVerticalSpacing(7)
        self.grid.setColumnStretch(1, not across)

    def show_values(
        self,
        parameters: list[tuple[Parameter[Any], Any]],
        resolved: dict[str, Any] | None = None,
        automatic: dict[str, Any] | None = None,
    ) -> None:
        wanted = [(p, *(p.titles.items() if isinstance(p, Options) else ())) for p, _ in parameters]
        if wanted != list(self._rows):
            self._rebuild(wanted)
        for parameter, value in parameters:
            field = self.fields[parameter.key]
            if isinstance(field, NumberField):
                field.show_value(value, resolved or {}, automatic or {})
            else:
                choose(field, value)

    def _rebuild(self, wanted: list[tuple[Any, ...]]) -> None:
        """Rows that stay are kept, so that none is taken from under the mouse or the focus."""
        old, self._rows = self._rows, {}
        for i, identity in enumerate(wanted):
            self._rows[identity] = title, field = old.pop(identity) if identity in old else self._row(identity[0])
            self.grid.addWidget(title, *((0, 2 * i) if self.across else (i, 0)))
            self.grid.addWidget(field, *((0, 2 * i + 1) if self.across else (i, 1)))
        for parts in old.values():
            for part in parts:
                self.grid.removeWidget(part)
                discard(part)
        self.fields = {identity[0].key: field for identity, (_, field) in self._rows.items()}

    def _row(self, parameter: Parameter[Any]) -> tuple[QWidget, QComboBox | NumberField]:
        field: QComboBox | NumberField
        if isinstance(parameter, Number):
            field = NumberField(parameter, self.live)
            field.changed.connect(lambda value: self.change(parameter.key, value))
        else:
            assert isinstance(parameter, Options)
            field = box = combo(parameter.label, dict(parameter.titles))
            box.activated.connect(lambda: self.change(parameter.key, box.currentData()))
        title, tip = label(parameter.label), parameter.help
        if parameter.default is None:
            tip += " A value in italics is automatic; type auto to get that back."
        for part in title, field:
            part.setToolTip(f"<p>{html.escape(tip)}</p>")
        return title, field
