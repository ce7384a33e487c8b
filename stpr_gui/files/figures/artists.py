"""Draws Pictures with matplotlib, as widgets/plot/painting.py does with Qt."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from ...algorithms.core.numbers import Array
from ...picture.axes import legible_axes
from ...picture.primitives import Colour, Fill, Markers, Mesh, Picture, Primitive, Raster, Stroke, Text
from ...picture.shapes import SHAPES
from ...picture.themes import Theme, faded, mixed
from ...picture.typesetting import mathtext
from .lettering import FONTS, text_width, wrapped

POINTS_PER_PIXEL = 0.75
_FACES: dict[str, dict[str, Any]] = {
    "plain": {},
    "bold": {"weight": "bold"},
    "code": {"family": ["DejaVu Sans Mono", *FONTS]},
}

Paint = Callable[[Colour | None], Colour | str]


def _rings(outline: Array) -> Path:
    gaps = np.isnan(outline[:, 0])
    codes = np.where(np.append(True, gaps[:-1]), Path.MOVETO, Path.LINETO)
    return Path(outline[~gaps], codes[~gaps].astype(Path.code_type))


@cache
def _marker(shape: str) -> tuple[Path | str, float]:
    """matplotlib scales a marker to its widest coordinate; this also gives the factor that undoes that."""
    if shape == "circle":
        return "o", 1.0
    corners = SHAPES[shape]
    return Path(np.vstack([corners, corners[:1]]), closed=True), 2 * np.abs(corners).max()


def _stroke_line(stroke: Stroke, xy: Array, paint: Paint) -> Line2D:
    return Line2D(
        *xy.T,
        color=paint(stroke.colour),
        linewidth=stroke.width * POINTS_PER_PIXEL,
        linestyle=(0, stroke.dashes) if stroke.dashes else "-",
        solid_joinstyle="round",
        solid_capstyle="round",
    )


def _marker_line(markers: Markers, xy: Array, paint: Paint) -> Line2D:
    symbol = markers.symbol
    marker, stretch = _marker(symbol.shape)
    return Line2D(
        *xy.T,
        linestyle="none",
        marker=marker,
        snap=False,
        markersize=symbol.size * stretch * POINTS_PER_PIXEL,
        markerfacecolor=paint(symbol.fill),
        markeredgecolor=paint(symbol.edge),
        markeredgewidth=symbol.edge_width * POINTS_PER_PIXEL if symbol.edge else 0,
    )


def _text(axes: Axes, item: Text, at: Array, paint: Paint) -> Artist:
    box = item.backdrop and {"boxstyle": "round,pad=0.2", "facecolor": paint(item.backdrop), "linewidth": 0}
    anchor = item.anchor.replace("centre", "center")
    text = axes.text(at[0], at[1], item.text, ha=anchor, va="center_baseline", bbox=box, clip_on=True)
    text.set(color=paint(item.colour), size=item.size * POINTS_PER_PIXEL, **_FACES[item.face])
    return text


def draw_primitives(
    axes: Axes,
    primitives: Iterable[Primitive],
    place: Callable[[Array], Array],
    theme: Theme,
    opaque: bool,
    down: float = 1,
) -> None:
    """`place` gives the axes' coordinates, in which a pixel downwards is `down`.

    `opaque` is for EPS, which has no transparency: colours are mixed with the paper instead.
    """

    def paint(colour: Colour | None) -> Colour | str:
        return "none" if colour is None else mixed(theme.paper, colour, colour[3]) if opaque else colour

    last_solid_fill = 0
    for order, item in enumerate(primitives):
        if isinstance(item, Fill) and len(item.outline):
            last_solid_fill += item.colour[3] == 1 and order == last_solid_fill + 1
            depth = last_solid_fill + 0.5 if opaque and item.colour[3] < 0.99 else order  # or it would hide the lines
            axes.add_artist(
                PathPatch(_rings(place(item.outline)), facecolor=paint(item.colour), linewidth=0, zorder=depth)
            )
        elif isinstance(item, Stroke) and len(item.line):
            axes.add_artist(_stroke_line(item, place(item.line), paint)).set_zorder(order)
        elif isinstance(item, Markers) and len(item.xy):
            axes.add_artist(_marker_line(item, place(item.xy), paint)).set_zorder(order)
        elif isinstance(item, Mesh):
            colours = [paint(tuple(colour)) for colour in (item.colours / 255).tolist()]
            axes.add_collection(
                PolyCollection(list(place(item.polygons)), facecolors=colours, linewidths=0, zorder=order),
                autolim=False,
            )
        elif isinstance(item, Raster):
            (left, top), (right, bottom) = place(item.corners)
            kind = "bilinear" if item.is_smooth else "none"
            axes.imshow(item.pixels, extent=(left, right, bottom, top), aspect="auto", interpolation=kind, zorder=order)
        elif isinstance(item, Text):
            _text(axes, item, place(item.at) - [0, item.lift * down], paint).set_zorder(order)


def draw_picture(axes: Axes, picture: Picture, theme: Theme, opaque: bool) -> None:
    """The axes are in the data's coordinates, so that a notebook can draw more on them."""
    viewport, size = picture.viewport, theme.text_size * POINTS_PER_PIXEL

    def fitted(text: str, room: float) -> float:
        """The size at which the text has room, within reason."""
        return size * float(np.clip(room / max(text_width(text, theme.text_size), 1), 0.6, 1))

    draw_primitives(axes, picture.primitives, lambda xy: xy, theme, opaque, down=1 / viewport.scale[1])
    x, y = legible_axes(picture, 0.9 * theme.text_size, text_width)
    for dimension, (own, axis) in enumerate(((x, axes.xaxis), (y, axes.yaxis))):
        positions = [value for value, _ in own.ticks]
        axis.set_ticks(positions, [text for _, text in own.ticks])
        axis.set_label_text(
            own.label, color=theme.ink, size=fitted(own.label, (viewport.width, viewport.height)[dimension])
        )
        formula = mathtext(own.label) if own.has_formulas else None
        if formula:
            axis.label.set(text=formula, parse_math=True, math_fontfamily="stix", size=size)
        axis.labelpad = 0.3 * size
    view = viewport.view
    axes.set(xlim=(view.left, view.right), ylim=(view.bottom, view.top))
    rule = 0.6 * theme.scale
    axes.tick_params(colors=theme.muted, labelsize=0.9 * size, length=0.3 * size, width=rule, pad=0.25 * size)
    for spine in axes.spines.values():
        spine.set(color=theme.muted, linewidth=rule, zorder=10_000, visible=not picture.is_bare)
    if picture.title:
        axes.set_title(picture.title, color=theme.ink, size=fitted(picture.title, viewport.width), pad=0.45 * size, y=1)
    if picture.notice:  # why a study has nothing to show; a fit's notice stands beneath the plot
        box = {
            "boxstyle": "round,pad=0.45",
            "facecolor": faded(theme.paper, 1 if opaque else 0.93),
            "edgecolor": theme.muted,
            "linewidth": rule,
        }
        text = "\n".join(wrapped(picture.notice, theme.text_size, viewport.width - 3 * theme.text_size))
        place = viewport.to_data(np.array([viewport.width / 2, theme.text_size]))
        axes.text(place[0], place[1], text, color=theme.ink, size=size, ha="center", va="top", bbox=box, zorder=10_001)
