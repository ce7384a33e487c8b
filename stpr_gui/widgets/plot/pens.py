"""The lecturer's tools, which leave the data alone."""

from collections.abc import Iterator

import numpy as np

from ...picture.primitives import Primitive, Stroke
from ...picture.themes import DASHED
from ...scene import annotations
from .tools import DATA_TOOLS, Pointer, Tool

#: A guess is at least so many pixels across.
SHORTEST_GUESS = 25


class PointerTool(Tool):
    title, key, icon = "Pointer", "O", "cursor-default-outline"
    hint = "Point at the plot. Clicks change nothing."


class PenTool(Tool):
    title, key, icon = "Pen", "D", "draw"
    hint = "Draw on the plot. The eraser, or a right click, takes a line away."
    kind = "pen"

    def press(self) -> None:
        self.index, self.way = len(self.session.scene.annotations), [self.start.xy]

    def drag(self, pointer: Pointer) -> None:
        self.way = [*self.way, pointer.xy] if self.kind == "pen" else [self.way[0], pointer.xy]
        self.session.edit(self.title, annotations.annotate, self.index, self.kind, np.array(self.way))


class ArrowTool(PenTool):
    title, key, icon = "Arrow", "A", "arrow-top-right"
    hint = "Drag from an arrow's tail to its tip."
    kind = "arrow"


class QueryTool(Tool):
    title, key, icon = "Query point", "Q", "crosshairs-question"
    hint = "Click to pin what the model says and shows at a place; drag to move it."

    def press(self) -> None:
        under = self.annotation_here("query")
        self.index = len(self.session.scene.annotations) if under is None else under
        self.drag(self.start)

    def drag(self, pointer: Pointer) -> None:
        self.session.edit(self.title, annotations.annotate, self.index, "query", pointer.xy[None])


class LabelTool(Tool):
    title, key, icon = "Label", "W", "format-text"
    hint = "Click to write a label, or to change one; drag one to move it."

    def press(self) -> None:
        self.index = self.annotation_here("label")

    def drag(self, pointer: Pointer) -> None:
        if self.index is not None:
            text = self.session.scene.annotations[self.index].text
            self.session.edit("Move label", annotations.annotate, self.index, "label", pointer.xy[None], text)

    def release(self) -> None:
        if not self.dragged:
            index = len(self.session.scene.annotations) if self.index is None else self.index
            self.session.label_wanted.emit(index, self.start.xy)


class GuessTool(Tool):
    title, key, icon = "Guess", "U", "head-question-outline"
    hint = "Draw the boundary that you expect. It is scored like any learner."

    def press(self) -> None:
        self.way = [self.start.xy]

    def drag(self, pointer: Pointer) -> None:
        self.way.append(pointer.xy)

    def decorations(self) -> Iterator[Primitive]:
        yield Stroke(np.array(self.way), self.session.theme.alarm, 2.4 * self.session.theme.scale, DASHED)

    def release(self) -> None:
        size = np.ptp(self.start.viewport.to_pixels(np.array(self.way)), axis=0).max()
        if size > SHORTEST_GUESS or self.session.scene.is_line:
            self.session.edit("Guess", annotations.guess, np.array(self.way))


PENS: dict[str, type[Tool]] = {
    "pointer": PointerTool,
    "pen": PenTool,
    "arrow": ArrowTool,
    "label": LabelTool,
    "query": QueryTool,
    "guess": GuessTool,
}
TOOLS = DATA_TOOLS | PENS
