"""Training points that coincide. One marker would hide the others, so a spot shows how many, and of which classes."""

from collections.abc import Iterator

import numpy as np

from ..algorithms.core.numbers import Array
from ..algorithms.core.spots import Spots
from .points import visible
from .primitives import Colour, Markers, Symbol, Text, Viewport
from .shapes import PIE_STEPS
from .themes import Theme, faded, mixed

#: The fullest spot's marker is at most so many times as wide as one point's.
LARGEST = 3.2
#: A pie has at least so many times one marker's area, so that its sectors can be made out.
LEAST_PIE = 3
#: More spots than this in view get no numbers.
MAX_NUMBERED = 150


def _sizes(spots: Spots, size: float, theme: Theme) -> Array:
    """Each further point adds the same area. Whole pixels keep the symbols few."""
    totals = spots.counts.sum(axis=0)
    growth = min(0.5, (LARGEST**2 - 1) / (totals.max() - 1))
    areas = np.maximum(1 + growth * (totals - 1), LEAST_PIE * (np.count_nonzero(spots.counts, axis=0) > 1))
    return np.where(totals > 1, np.rint(size * np.sqrt(areas) / theme.scale) * theme.scale, size)


def pie(label: int, steps: int, size: float, theme: Theme, colour: Colour | None = None) -> Symbol:
    shape = "circle" if steps == PIE_STEPS else f"sector {steps}"
    edge = theme.paper if steps == PIE_STEPS else None
    return Symbol(shape, size, colour or theme.class_colour(label), edge, 0.7 * theme.scale)


def spot_markers(spots: Spots, viewport: Viewport, theme: Theme, size: float) -> Iterator[Markers]:
    """A spot of one class has its marker, enlarged. A spot of several is a pie, in which each has a step at least."""
    shown = visible(spots.places, viewport, size)
    xy, counts, sizes = spots.places[shown], spots.counts[:, shown], _sizes(spots, size, theme)[shown]
    is_present = counts > 0
    classes = is_present.sum(axis=0)
    spare_steps = (PIE_STEPS - classes) * counts.cumsum(axis=0) / counts.sum(axis=0)
    ends = np.where(classes > 1, is_present.cumsum(axis=0) + np.rint(spare_steps), 0).astype(int)
    for own_size in np.unique(sizes)[::-1].tolist():
        for label in reversed(range(len(counts))):  # each sector starts at the top, over the longer ones
            members = is_present[label] & (sizes == own_size)
            for end in np.unique(ends[label, members]).tolist():
                symbol = pie(label, end, own_size, theme) if end else theme.class_symbol(label, own_size)
                yield Markers(xy[members & (ends[label] == end)], symbol)


def spot_numbers(
    spots: Spots, viewport: Viewport, theme: Theme, size: float, names: tuple[str, ...] = ()
) -> Iterator[Text]:
    """Beside each spot that has room for them: its counts, one over another.

    Their colours tell the classes; or, where colour means something else, the `names` do.
    """
    in_view = viewport.view.contains(spots.places)
    repeated = np.flatnonzero(in_view & (spots.counts.sum(axis=0) > 1))
    if len(repeated) > MAX_NUMBERED or in_view.sum() > 20 * MAX_NUMBERED:
        return
    pixels, radii, em = viewport.to_pixels(spots.places), _sizes(spots, size, theme) / 2, 0.85 * theme.text_size
    others, reaches = pixels[in_view], radii[in_view, None]
    for spot in repeated.tolist():
        labels = np.flatnonzero(spots.counts[:, spot]).tolist()
        texts = [f"{spots.counts[k, spot]} × {names[k]}" if names else str(spots.counts[k, spot]) for k in labels]
        half = np.array([0.32 * max(map(len, texts)) + 0.25, 0.62 * len(labels)]) * em
        for side in 1, -1:
            centre = pixels[spot] + [side * (1.15 * radii[spot] + half[0] + 1), 0]
            is_inside = (centre > half).all() and (centre + half < [viewport.width, viewport.height]).all()
            if is_inside and not (np.abs(others - centre) < half + reaches).all(axis=1).any():
                others, reaches = np.vstack([others, centre]), np.vstack([reaches, half.max()])
                for row, label in enumerate(labels):
                    colour = theme.ink if names else mixed(theme.class_colour(label), theme.ink, 0.3)
                    lift = ((len(labels) - 1) / 2 - row) * 1.24 * em
                    yield Text(viewport.to_data(centre), texts[row], colour, em, faded(theme.paper, 0.7), lift)
                break
