"""Words with lists and formulas."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from ...picture.primitives import Colour, Text
from ...picture.prose import Prose, lay_out
from ..plot.painting import paint_primitives, text_width


class ProseLabel(QWidget):
    def __init__(self, name: str, face: Literal["plain", "bold"] = "plain") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.face = face
        self._look: tuple[str, float, Colour] = "", 13, (0, 0, 0, 1)

    def text(self) -> str:
        return self._look[0]

    def prose(self, text: str, size: float, width: float) -> Prose:
        return lay_out(text, round(size), max(width, 60), self._look[2], partial(text_width, face=self.face))

    def show_text(self, text: str, size: float, colour: Colour) -> None:
        if (text, size, colour) != self._look:
            self._look = text, size, colour
            self.setAccessibleDescription(text)
            self.update()

    def paintEvent(self, event: Any) -> None:
        primitives = self.prose(*self._look[:2], self.width()).primitives
        with QPainter(self) as painter:
            paint_primitives(painter, [replace(p, face=self.face) if isinstance(p, Text) else p for p in primitives])
