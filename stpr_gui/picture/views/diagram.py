"""A model's diagram: a network's units as small pictures, or a tree's questions and leaves."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ...algorithms.core import marks as m
from ...algorithms.core.numbers import Array
from ...scene.outcome import Fit, Outcome
from ...scene.structure import Structure
from ..charts import chart_picture
from ..images import box, outline, signed_pixels
from ..polylines import segments
from ..primitives import (
    Colour,
    Fill,
    Legend,
    Markers,
    Picture,
    Primitive,
    Raster,
    Remark,
    Stroke,
    Target,
    Text,
)
from ..shapes import PIE_STEPS
from ..spots import pie
from ..themes import Theme, faded
from ..words import fitted

#: Only the strongest weights are drawn, in so many widths.
MAX_EDGES, WIDTHS = 260, 6
FEW_NODES = 6


def _places(diagram: m.Diagram, corners: Array, em: float) -> tuple[Array, float]:
    """Each node's centre, and their size. Pictures run from left to right if they then come out larger."""
    across, layers = np.array([(node.across, node.layer) for node in diagram.nodes], dtype=float).T
    gaps = [np.diff(np.unique(across[layers == layer])).min(initial=1) for layer in np.unique(layers)]
    has_pictures, count, size = any(node.function for node in diagram.nodes), layers.max() + 1, corners[1] - corners[0]
    if not has_pictures:
        gaps = [2 * np.diff(np.unique(across)).min(initial=0.5)]
    shares = np.column_stack([across, (layers + 0.5) / count])
    down, right = (min(0.88 * min(gaps) * a, 0.62 * b / count) for a, b in (size, size[::-1]))
    if has_pictures and right >= 0.9 * down:
        return corners[0] + size * shares[:, ::-1], min(right, 5.5 * em)
    if not has_pictures:
        size = np.minimum(size, [np.inf, 5.5 * em * count])
    return corners[0] + size * shares, min(down, (5.5 if has_pictures else 2) * em)


def _edges(diagram: m.Diagram, places: Array, colours: tuple[Colour, ...], theme: Theme) -> Iterator[Primitive]:
    ends = np.array([edge[:2] for edge in diagram.edges], dtype=int).reshape(-1, 2)
    weights = np.array([np.nan if edge.weight is None else edge.weight for edge in diagram.edges])
    yield Stroke(segments(*places[ends[np.isnan(weights)].T]), theme.muted, 1.2 * theme.scale)
    strongest = np.argsort(-np.abs(weights))[: min(MAX_EDGES, np.isfinite(weights).sum())]
    sizes = np.abs(weights[strongest])
    widths = np.ceil(WIDTHS * sizes / max(sizes.max(initial=0), 3))
    thickest = 4.5 if len(strongest) < 100 else 2.4
    for width in np.unique(widths):
        for sign, colour in zip((-1, 1), colours, strict=True):
            own = ends[strongest[(widths == width) & (np.sign(weights[strongest]) == sign)]]
            line = segments(*places[own.T])
            yield Stroke(
                line, faded(colour, 0.25 + 0.55 * width / WIDTHS), max(thickest * width / WIDTHS, 1) * theme.scale
            )


def _pie(counts: Array, at: Array, size: float, slots: Array, theme: Theme) -> Iterator[Primitive]:
    ends = np.rint(PIE_STEPS * counts.cumsum() / counts.sum()).astype(int)
    for k in np.flatnonzero(np.diff(ends, prepend=0))[::-1].tolist():
        yield Markers(at[None], pie(slots[k], ends[k], size, theme))


def _embedded(picture: Picture, corner: Array, theme: Theme) -> Iterator[Primitive]:
    """A chart, with its title and its ticks, in the pixels of another picture."""
    viewport, em = picture.viewport, 0.85 * theme.text_size

    def moved(xy: Array) -> Array:
        return corner + viewport.to_pixels(xy).clip(0, [viewport.width, viewport.height])

    for item in picture.primitives:
        (name,) = {"outline", "line", "xy", "at"} & vars(item).keys()
        yield replace(item, **{name: moved(getattr(item, name))})  # type: ignore[arg-type]
    yield Stroke(outline(box(corner, [viewport.width, viewport.height])), theme.hairline, 1)
    at = corner + np.array([viewport.width / 2 - em, -0.9 * em])
    yield Text(at, picture.title, theme.ink, fitted(picture.title, 1.1 * em, viewport.width + 3 * em))
    for value, text in picture.x.ticks:
        yield Text(moved(np.array([value, viewport.view.bottom])) + np.array([0, 0.8 * em]), text, theme.muted, em)
    for value, text in picture.y.ticks:
        yield Text(moved(np.array([viewport.view.left, value])) - [0.3 * em, 0], text, theme.muted, em, anchor="right")


def _light(node: m.Node, fit: Fit, at: Array) -> tuple[m.Mark, ...]:
    return fit.slice.placed(node.marks) if fit.slice else ()


def _chart(structure: Structure, outcome: Outcome, theme: Theme, whole: Array) -> tuple[list[Primitive], Array]:
    """With the far corner of the room that it leaves to the nodes. Beside a few small pictures it is the main thing."""
    diagram, em = structure.diagram, theme.text_size
    end = whole - np.array([0.4, 0.5]) * em
    if diagram.chart is None:
        return [], end
    axis = int(whole[0] < 1.3 * whole[1])
    end[axis] = (0.34 if 0 < len(structure.thumbnails) <= FEW_NODES else 0.62) * whole[axis]
    corner = end * np.eye(2)[axis] + np.array([3.4, 1.8]) * em
    size = whole - corner - np.array([0.8, 1.6]) * em
    return list(
        _embedded(chart_picture(diagram.chart, outcome.active, outcome.scene, theme, *size), corner, theme)
    ), end


def _unit(node: m.Node, corners: Array, pixels: Array, text_size: float, theme: Theme) -> Iterator[Primitive]:
    yield Raster(corners, pixels, is_smooth=True)
    yield Stroke(outline(corners), theme.muted, 1)
    if node.text:
        size = fitted(node.text, text_size, 1.2 * np.ptp(corners[:, 0]))
        yield Text(corners.mean(axis=0), node.text, theme.ink, size, faded(theme.paper, 0.75))


def _question(node: m.Node, corners: Array, text_size: float, theme: Theme) -> Iterator[Primitive]:
    colour, width = (theme.alarm, 2) if node.role is m.Role.FOCUS else (theme.hairline, 1)
    yield Fill(outline(corners), theme.surface)
    yield Text(corners.mean(axis=0), node.text, theme.ink, text_size)
    yield Stroke(outline(corners), colour, width * theme.scale)


def diagram_picture(structure: Structure, outcome: Outcome, theme: Theme, width: float, height: float) -> Picture:
    fit, diagram, em = outcome.active, structure.diagram, theme.text_size
    primitives, end = _chart(structure, outcome, theme, np.array([width, height]))
    places, size = _places(diagram, np.array([[0.4 * em, 0.2 * em], end]), em)
    colours = tuple(map(theme.class_colour, fit.slots if len(fit.slots) == 2 else (0, 1)))
    primitives += _edges(diagram, places, colours, theme)

    targets, text_size = [], min(0.95 * em, max(0.8 * size, 0.7 * em))
    for i, (node, at) in enumerate(zip(diagram.nodes, places, strict=True)):
        corners = box(np.floor(at - size / 2), np.floor(size))
        if i in structure.thumbnails:
            pixels = signed_pixels(0.8 * structure.thumbnails[i], theme, *colours)
            primitives += _unit(node, corners, pixels, text_size, theme)
        elif node.counts is not None:
            primitives += _pie(node.counts, at, 0.8 * size, fit.slots, theme)
            primitives.append(Text(at, node.text, theme.muted, 0.85 * text_size, lift=-0.4 * size - 0.55 * text_size))
        else:
            own_size = fitted(node.text, text_size, 2.2 * end[0] / max(len(diagram.nodes) / 2, 3))
            half = np.array([0.29 * len(node.text) + 0.4, 0.7]) * own_size
            at[0] = np.clip(at[0], half[0] + 1, width - half[0] - 1)
            corners = box(at - half, 2 * half)
            primitives += _question(node, corners, own_size, theme)
        targets.append(Target(corners, node.note, marks=partial(_light, node, fit)))

    def echo(xy: Array) -> Iterator[Primitive]:
        assert fit.model and fit.slice
        for i, value in fit.model.nodes_at(fit.slice.prepared(xy)).items():
            if not value:
                yield Stroke(outline(targets[i].corners + np.array([[-2], [2]])), theme.alarm, 2.2 * theme.scale)
            elif size > 1.7 * em:
                yield Text(places[i], value, theme.ink, 0.8 * em, theme.paper)

    legend: Legend = {diagram.title: Remark()} if diagram.title else {}
    if any(edge.weight is not None for edge in diagram.edges):
        samples = (Stroke(np.empty((0, 2)), colour, 3 * theme.scale) for colour in colours)
        legend |= dict(zip(("negative weight", "positive weight"), samples, strict=True))
    return Picture.bare(width, height, primitives, legend, targets, echo)
