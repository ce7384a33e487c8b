"""The surface, seen from a camera that the mouse turns. Whatever is farther away is painted first.

The plane parts space in two, and the sheet is cut along it. So the far side, the plane and the near side come in
that order, and each side is sorted by depth.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...algorithms.core.marks import Mark, Rings, Role
from ...algorithms.core.numbers import Array
from ...scene.clipping import clip_polygons
from ...scene.outcome import Outcome
from ...scene.scene import Scene, Study
from ...scene.surface import HIGH, LOW, Surface
from ...scene.views import with_study
from ..images import box
from ..polylines import segments
from ..primitives import (
    Colour,
    Fill,
    Legend,
    Markers,
    Mesh,
    Picture,
    Primitive,
    Remark,
    Stroke,
    Swatch,
    Symbol,
    Target,
    Text,
)
from ..themes import DOTTED, Theme, faded, mixed
from ..words import fitted

#: Of the way from the plane to the end: the points have risen; the plane has appeared. Then its cut falls.
RISEN, PARTED = 0.6, 0.75
#: Points are painted among the sheet's cells in so many slices of depth.
SLICES = 7
_SQUARE = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
_LIGHT = np.array([-0.35, -0.45, 0.82])


def _phase(lift: float, start: float, end: float) -> float:
    """From 0 to 1, gently."""
    share = min(max((lift - start) / (end - start), 0), 1)
    return share * share * (3 - 2 * share)


@dataclass(frozen=True)
class Camera:
    turn: float
    tilt: float
    width: float
    height: float
    margin: float

    @cached_property
    def frame(self) -> Array:
        """Its columns point to the right, downwards, and at the viewer."""
        (c, a), (s, b) = np.cos(np.radians([self.turn, self.tilt])), np.sin(np.radians([self.turn, self.tilt]))
        return np.array([[c, -s, 0], [-s * b, -c * b, -a], [-s * a, -c * a, b]]).T

    @cached_property
    def scale(self) -> Array:
        """The same at every turn. A wide pane stretches the picture somewhat."""
        tilt = np.radians(self.tilt)
        across, down = (
            (self.width - 2 * self.margin) / 8**0.5,
            (self.height - self.margin) / (8**0.5 * np.sin(tilt) + HIGH * np.cos(tilt)),
        )
        return np.array([min(across, 1.6 * down), min(down, 1.3 * across)]).clip(1)

    def pixels(self, places: Array) -> Array:
        return (places - [0, 0, HIGH / 2]) @ self.frame[:, :2] * self.scale + [self.width / 2, self.height / 2]

    def nearness(self, places: Array) -> Array:
        return places @ self.frame[:, 2]


def _on_floor(places: Array) -> Array:
    return places[..., :3] * [1, 1, 0]


def _risen(places: Array, share: float) -> Array:
    return (1 - share) * _on_floor(places) + share * places[..., 2:]


def _shades(polygons: Array, colour: Colour, opacity: float, theme: Theme) -> Array:
    """As bytes, by how each polygon faces the light."""
    normals = np.cross(polygons[:, 2] - polygons[:, 0], polygons[:, 3] - polygons[:, 1])
    facing = np.abs(normals @ _LIGHT) / (np.linalg.norm(normals, axis=1) + 1e-30)
    depth = 0.85 - 0.6 * np.rint(24 * facing)[:, None] / 24
    rgb = np.array(theme.paper[:3]) + depth * (np.array(colour[:3]) - theme.paper[:3])
    return np.rint(255 * np.column_stack([rgb, np.full(len(rgb), opacity)])).astype(np.uint8)


def _plane_outline(plane: Array) -> Array:
    """Within the box."""
    upright = int(np.abs(plane[:3] * [2, 2, HIGH - LOW]).argmax())
    others = [axis for axis in range(3) if axis != upright]
    low, high = np.array([-1, -1, LOW - 0.1]), np.array([1, 1, HIGH + 0.1])
    corners = np.zeros((1, 4, 3))
    corners[0][:, others] = np.where(_SQUARE < 0, low[others], high[others])
    corners[..., upright] = -(corners @ plane[:3] + plane[3]) / (plane[upright] or 1e-30)
    corners = clip_polygons(corners, corners[..., upright] - low[upright])[0]
    corners = clip_polygons(corners, high[upright] - corners[..., upright])[0]
    return corners.reshape(-1, 3)


class _Painter:
    def __init__(self, surface: Surface, outcome: Outcome, camera: Camera, lift: float, theme: Theme) -> None:
        self.surface, self.camera, self.lift, self.theme = surface, camera, lift, theme
        self.rise = _phase(lift, 0, RISEN if surface.plane is not None else 1)
        self.labels, self.points = outcome.scene.points.labels[surface.rows], _risen(surface.points, self.rise)
        self.size = max(
            0.85 * theme.marker_size(len(self.labels)) * min(camera.scale.min() / (130 * theme.scale), 1) ** 0.5 // 1, 3
        )

    def _markers(self, which: Array) -> Iterator[Primitive]:
        for k in np.unique(self.labels[which]).tolist():
            yield Markers(
                self.camera.pixels(self.points[which & (self.labels == k)]), self.theme.class_symbol(k, self.size)
            )

    def _cut(self, places: Array, colour: Colour, width: float) -> Stroke:
        ends = self.camera.pixels(places)
        return Stroke(segments(ends[:, 0], ends[:, 1]), colour, width * self.theme.scale)

    def floor(self) -> Iterator[Primitive]:
        theme, surface = self.theme, self.surface
        outline = self.camera.pixels(np.column_stack([_SQUARE[[0, 1, 2, 3, 0]], np.zeros(5)]))
        yield Fill(outline, theme.surface)
        yield Stroke(outline, theme.hairline, theme.scale)
        if not surface.is_hills and self.rise:
            for k in np.unique(self.labels).tolist():
                shadows = self.camera.pixels(_on_floor(surface.points[self.labels == k]))
                yield Markers(shadows, Symbol("circle", 0.55 * self.size, faded(theme.class_colour(k), 0.55)))
        if surface.plane is not None and self.lift > PARTED:
            yield self._cut(_risen(surface.cut, 1 - _phase(self.lift, PARTED, 1)), theme.ink, 2.2)

    def side(self, sheets: list[tuple[int | None, Array]], which: Array) -> Iterator[Primitive]:
        """These sheets and points, from the back. A point counts as a little nearer than the cells that it lies on."""
        theme, opacity = self.theme, 1 if self.surface.is_hills else 0.72
        corners = max(sheet.shape[1] for _, sheet in sheets)
        own = [_risen(sheet.take(range(corners), axis=1, mode="clip"), self.rise) for _, sheet in sheets]
        unowned = theme.muted if len(self.surface.sheets) > 1 else theme.accent
        colours = [unowned if k is None else theme.class_colour(k) for k, _ in sheets]
        shades = np.vstack([_shades(part, colour, opacity, theme) for part, colour in zip(own, colours, strict=True)])
        polygons = np.vstack(own)
        nearness = self.camera.nearness(polygons[:, :4].mean(axis=1))
        order = nearness.argsort()
        parts = np.array_split(order, SLICES)
        slices = np.searchsorted(
            [nearness[part[0]] for part in parts[1:] if len(part)], self.camera.nearness(self.points) + 0.12
        )
        pixels = self.camera.pixels(polygons)
        for i, part in enumerate(parts):
            yield Mesh(pixels[part], shades[part])
            yield from self._markers(which & (slices == i))

    def lifted(self) -> Iterator[Primitive]:
        surface, theme, shown = self.surface, self.theme, _phase(self.lift, RISEN, PARTED)
        if surface.plane is None or not shown:
            yield from self.side(surface.sheets, np.ones(len(self.labels), dtype=bool))
            return
        is_second = surface.points[:, 2:] @ surface.plane[:3] + surface.plane[3] > 0
        near = int(self.camera.nearness(surface.plane[:3]) > 0)
        yield from self.side([surface.sheets[1 - near]], is_second != near)
        outline = self.camera.pixels(_plane_outline(surface.plane))
        yield Fill(outline, faded(mixed(theme.paper, theme.ink, 0.35), 0.3 * shown))
        yield Stroke(np.vstack([outline, outline[:1]]), faded(theme.ink, 0.5 * shown), theme.scale)
        yield self._cut(surface.cut[..., 2:], faded(theme.alarm, shown), 2.4)
        yield from self.side([surface.sheets[near]], is_second == near)

    def axes(self, floor_names: tuple[str, str]) -> Iterator[Primitive]:
        """Each name stands by the floor's nearer edge along that axis, and the third above its leftmost corner."""
        camera, theme, em = self.camera, self.theme, self.theme.text_size
        names = self.surface.names if self.rise > 0.5 else (*floor_names, "")
        for axis, name in enumerate(names[:2]):
            middle = np.eye(3)[1 - axis] * np.sign(camera.frame[1 - axis, 2] or -1)
            at, centre = camera.pixels(middle), camera.pixels(np.zeros(3))
            anchor = "centre" if abs(at[0] - centre[0]) < 2 * em else "left" if at[0] > centre[0] else "right"
            room = camera.width if anchor == "centre" else min(at[0], camera.width - at[0])
            yield Text(at + np.array([0, 1.1 * em]), name, theme.ink, fitted(name, em, room), anchor=anchor)  # type: ignore[arg-type]
        corner = _SQUARE[(_SQUARE @ camera.frame[:2, 0]).argmin()]
        post = camera.pixels(np.array([[*corner, 0], [*corner, HIGH * self.rise]]))
        yield Stroke(post, theme.muted, theme.scale)
        at = np.array([max(post[1, 0] - 2 * em, 0.3 * em), max(post[1, 1] - 0.9 * em, 0.7 * em)])
        yield Text(at, names[2], theme.ink, em, faded(theme.paper, 0.7) if names[2] else None, anchor="left")


def _turn(scene: Scene, at: Array, before: Array | None) -> Scene:
    study = scene.study or Study()
    across, down = (0, 0) if before is None else (at - before).tolist()
    return with_study(
        scene, turn=(study.turn - 300 * across + 180) % 360 - 180, tilt=min(max(study.tilt + 120 * down, 2), 90)
    )


def surface_picture(surface: Surface, outcome: Outcome, theme: Theme, width: float, height: float) -> Picture:
    scene, study = outcome.scene, outcome.scene.study or Study()
    camera = Camera(study.turn, study.tilt, width, height, 1.4 * theme.text_size)
    painter = _Painter(surface, outcome, camera, study.lift, theme)
    primitives = (*painter.floor(), *painter.lifted(), *painter.axes(scene.axis_names))
    legend: Legend = {surface.title: Remark()}
    if surface.plane is not None:
        legend["plane f = 0"] = Swatch((mixed(theme.paper, theme.ink, 0.15),))
        legend["its cut"] = Stroke(np.empty((0, 2)), theme.alarm, 2.4 * theme.scale)

    def light(at: Array) -> Iterator[Mark]:
        distances = np.linalg.norm(camera.pixels(painter.points) - at * [width, height], axis=1)
        if distances.min(initial=np.inf) < 9 * theme.scale:
            yield Rings(scene.plotted.X[surface.rows[[distances.argmin()]]], role=Role.FOCUS)

    def echo(xy: Array) -> Iterator[Primitive]:
        place = surface.place_of(xy[None])
        if np.abs(place[0, :2]).max() <= 1:
            ends = camera.pixels(np.vstack([_on_floor(place), _risen(place, painter.rise)]))
            yield Stroke(ends.clip(-height, 2 * width), theme.alarm, 1.5 * theme.scale, DOTTED)
            yield Markers(ends[1:], Symbol("circle", 10 * theme.scale, theme.alarm, theme.paper, theme.scale))

    target = Target(box([0, 0], [width, height]), "", _turn, drags=True, marks=light)
    return Picture.bare(width, height, primitives, legend, [target], echo)
