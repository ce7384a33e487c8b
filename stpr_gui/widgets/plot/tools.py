"""The drawing tools. They turn the pointer into edits, and never touch the data themselves."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from ...algorithms.core.numbers import Array
from ...picture.points import markers
from ...picture.polylines import rectangles
from ...picture.primitives import Fill, Primitive, Stroke, Symbol, Viewport
from ...picture.themes import DASHED, faded
from ...scene import edits
from ...scene.annotations import erase_annotation, on_this_plane
from ..session import NOTHING, Session
from .handles import Grip, grip_at, handle_markers, new_gaussian

#: In pixels, at the usual size.
REACH, BRUSH, SPRAY, DRAG_START = 9, 14, 20, 3


@dataclass(frozen=True, eq=False)
class Pointer:
    pixels: Array
    viewport: Viewport
    shift: bool = False
    is_finger: bool = False

    @property
    def bluntness(self) -> float:
        """A finger reaches so many times as far as a mouse."""
        return 2.5 if self.is_finger else 1

    @property
    def xy(self) -> Array:
        return self.viewport.to_data(self.pixels)


class Tool:
    """One is made for each gesture."""

    title: ClassVar[str]
    key: ClassVar[str]
    icon: ClassVar[str]
    hint: ClassVar[str]
    brush: ClassVar[int] = 0  #: the radius of the circle drawn around the cursor

    def __init__(self, session: Session, start: Pointer) -> None:
        self.session, self.start, self.last, self.dragged = session, start, start, False

    def press(self) -> None:
        pass

    def drag(self, pointer: Pointer) -> None:
        pass

    def hold(self) -> None:
        """Called again and again while the button is down."""

    def release(self) -> None:
        pass

    def decorations(self) -> Iterator[Primitive]:
        yield from ()

    def move_to(self, pointer: Pointer) -> None:
        self.dragged |= bool(np.linalg.norm(pointer.pixels - self.start.pixels) > DRAG_START)
        if self.dragged:
            self.drag(pointer)
            self.last = pointer

    def _offsets(self, pointer: Pointer) -> Array:
        """Each visible point's place relative to the pointer, in pixels, as a complex number."""
        scene = self.session.scene
        xy = scene.plotted.X[: None if scene.shows("points") else 0]
        return (xy - pointer.xy) @ (pointer.viewport.scale * [1, 1j])

    def nearest(self, reach: float = REACH) -> Array:
        """The index of the point under the start of the gesture; of coinciding ones, the newest."""
        distances = np.abs(self._offsets(self.start))[::-1]
        if not len(distances) or distances.min() > reach * self.start.bluntness * self.session.theme.scale:
            return NOTHING
        return np.array([len(distances) - 1 - distances.argmin()])

    def grip_here(self, centres_only: bool = False) -> Grip | None:
        """The Gaussian's handle under the start of the gesture."""
        return grip_at(self.session, self.start.pixels, self.start.viewport, centres_only, self.start.bluntness)

    def annotation_here(self, kind: str = "") -> int | None:
        """The index of the newest one under the start of the gesture."""
        for index, annotation in reversed(on_this_plane(self.session.scene).items()):
            z = (np.array(annotation.places) - self.start.xy) @ (self.start.viewport.scale * [1, 1j])
            along = z[:, None] + np.diff(z, append=z[-1])[:, None] * np.linspace(0, 1, 60)
            reach = (BRUSH if annotation.text else REACH) * self.start.bluntness * self.session.theme.scale
            if kind in ("", annotation.kind) and np.abs(along).min() < reach:
                return index
        return None

    def swept(self, pointer: Pointer) -> Array:
        """The points under the brush on its way here, however fast it went."""
        offsets, way = self._offsets(self.last), complex(*(pointer.pixels - self.last.pixels))
        along = np.clip((offsets * way.conjugate()).real / max(abs(way) ** 2, 1e-9), 0, 1)
        return np.flatnonzero(np.abs(offsets - along * way) <= BRUSH * self.session.theme.scale)


class Carrying(Tool):
    """Moves the points in `carried` with the pointer."""

    carried: Array = NOTHING
    name = "Move points"

    def pick_up(self, which: Array) -> None:
        self.carried, self.places = which, self.session.scene.points.X[which]
        self.directions = self.session.scene.plane.directions

    def drag(self, pointer: Pointer) -> None:
        if len(self.carried):
            offset = (pointer.xy - self.start.xy) @ self.directions
            self.session.edit(self.name, edits.place_points, self.carried, self.places + offset)


class PointTool(Carrying):
    title, key, icon = "Point", "P", "circle-medium"
    hint = "Click to add a point, or drag one. Keys 1, 2… choose the class; right click erases."

    def press(self) -> None:
        under = self.nearest(REACH * 0.7)
        if len(under):
            self.pick_up(under)
        else:
            self._add()

    def _add(self) -> None:
        self.name, count = "Add point", len(self.session.scene.points)
        self.session.edit(self.name, edits.add_points, self.start.xy[None], self.session.label)
        self.pick_up(np.arange(count, len(self.session.scene.points)))

    def release(self) -> None:
        if not self.dragged and self.name != "Add point":  # a plain click adds a point, even on top of another
            self._add()


class SprayTool(Tool):
    title, key, icon, brush = "Spray", "S", "spray", 2 * SPRAY
    hint = "Hold the button to spray points. Keys 1, 2… choose the class."
    _travelled = 0.0

    def press(self) -> None:
        self._spray(self.start, 5)

    def drag(self, pointer: Pointer) -> None:
        self._travelled += float(np.linalg.norm(pointer.pixels - self.last.pixels))
        count, self._travelled = divmod(self._travelled, 9 * self.session.theme.scale)
        if count:
            self._spray(pointer, min(int(count), 5))

    def hold(self) -> None:
        self._spray(self.last, 1)

    def _spray(self, pointer: Pointer, count: int) -> None:
        spread = SPRAY * self.session.theme.scale / np.abs(pointer.viewport.scale)
        self.session.edit("Spray", edits.spray, pointer.xy, spread, count, self.session.label)


class MoveTool(Carrying):
    title, key, icon = "Select and move", "M", "cursor-move"
    hint = "Drag a point, or a box around several. Delete erases them; a number relabels."
    grip: Grip | None = None
    boxing = False

    def press(self) -> None:
        session, under = self.session, self.nearest()
        self.grip, self.kept = (
            self.grip_here(),
            session.selection if self.start.shift else NOTHING,
        )
        if self.grip:
            return
        if len(under) and self.start.shift:
            session.select(np.setxor1d(session.selection, under))
        elif len(under):
            session.select(session.selection if under[0] in session.selection else under)
            self.pick_up(session.selection)
        else:
            self.boxing = True
            session.select(self.kept)

    def drag(self, pointer: Pointer) -> None:
        if self.grip:
            self.grip.pull(self.session, pointer.pixels - self.start.pixels, pointer.viewport)
        elif self.boxing:
            (low, high), xy = np.sort([self.start.xy, pointer.xy], axis=0), self.session.scene.plotted.X
            self.session.select(np.union1d(self.kept, np.flatnonzero(((xy >= low) & (xy <= high)).all(axis=1))))
        else:
            super().drag(pointer)

    def decorations(self) -> Iterator[Primitive]:
        if self.boxing and self.dragged:
            (left, bottom), (right, top), theme = self.start.xy, self.last.xy, self.session.theme
            box = rectangles(*np.array([left, right, bottom, top]))
            yield Fill(box, faded(theme.accent, 0.08))
            yield Stroke(box, theme.accent, theme.scale, DASHED)


class EraseTool(Tool):
    title, key, icon, brush = "Erase", "E", "eraser", BRUSH
    hint = "Click a point, an annotation or a Gaussian's centre to erase it; drag to erase many points."

    def press(self) -> None:
        grip, annotation = self.grip_here(centres_only=True), self.annotation_here()
        if annotation is not None:
            self.session.edit("Erase", erase_annotation, annotation)
        elif grip:
            self.session.edit("Erase", edits.erase_gaussian, grip.index)
        else:
            self.session.edit("Erase", edits.erase_points, self.nearest(BRUSH))

    def drag(self, pointer: Pointer) -> None:
        self.session.edit("Erase", edits.erase_points, self.swept(pointer))


class RelabelTool(Tool):
    title, key, icon, brush = "Relabel", "L", "brush", BRUSH
    hint = "Click or paint over points to give them the chosen class."

    def press(self) -> None:
        session = self.session
        grip = self.grip_here(centres_only=True)
        if grip:
            session.edit("Relabel", edits.relabel_gaussian, grip.index, session.label)
        else:
            session.edit("Relabel", edits.relabel_points, self.nearest(BRUSH), session.label)

    def drag(self, pointer: Pointer) -> None:
        self.session.edit("Relabel", edits.relabel_points, self.swept(pointer), self.session.label)


class GaussianTool(Tool):
    title, key, icon = "Gaussian", "G", "vector-ellipse"
    hint = "Click to place a Gaussian. Drag its centre to move it, a handle to shape it."

    def press(self) -> None:
        self.grip = self.grip_here()
        if self.grip is None:
            self.grip = new_gaussian(self.session, self.start.xy, self.start.viewport)

    def drag(self, pointer: Pointer) -> None:
        if self.grip:
            self.grip.pull(self.session, pointer.pixels - self.start.pixels, pointer.viewport)


class PanTool(Tool):
    title, key, icon = "Pan", "H", "hand-back-right-outline"
    hint = "Drag to pan; the middle button does that with any tool. The wheel zooms."

    def drag(self, pointer: Pointer) -> None:
        viewport = self.start.viewport
        self.session.look(view=viewport.view.moved((self.start.pixels - pointer.pixels) / viewport.scale))


class ThresholdTool(Tool):
    """Any tool turns into this on a threshold's handle. Let go outside the plot, the threshold is taken away."""

    def drag(self, pointer: Pointer) -> None:
        is_inside = pointer.viewport.view.contains(pointer.xy[None] * [1, 0])[0]
        self.session.edit("Move threshold", replace, threshold=float(pointer.xy[0]) if is_inside else None)


DATA_TOOLS: dict[str, type[Tool]] = {
    "point": PointTool,
    "spray": SprayTool,
    "move": MoveTool,
    "erase": EraseTool,
    "relabel": RelabelTool,
    "gaussian": GaussianTool,
    "pan": PanTool,
}


def editing_marks(session: Session, viewport: Viewport, bells: Sequence[float] = ()) -> Iterator[Primitive]:
    """The selection and the Gaussians' handles. They are on the screen only, and in no figure."""
    theme, scene = session.theme, session.scene
    if len(session.selection):
        halo = Symbol(
            "circle",
            2 * theme.marker_size(len(scene.points)),
            faded(theme.accent, 0.25),
            theme.accent,
            1.4 * theme.scale,
        )
        yield markers(scene.plotted.X[session.selection], halo, viewport)
    if session.tool in ("move", "gaussian"):
        yield from handle_markers(session, viewport, bells)
