"""Fingers on a plot. One uses the tool; two pan and zoom, and leave the data as they were."""

from typing import Protocol

import numpy as np

from ...algorithms.core.numbers import Array

#: A finger that moves fewer pixels than this has only tapped.
SLOP = 10


class Surface(Protocol):
    def finger_down(self, pixels: Array) -> None: ...
    def finger_moved(self, pixels: Array) -> None: ...
    def finger_up(self) -> None: ...
    def take_back(self) -> None: ...
    def pinch(self, start: Array, end: Array, factor: float) -> None: ...


class Touch:
    """From the first finger's landing to the last one's leaving. The tool waits, since a second may be on its way."""

    def __init__(self, surface: Surface, start: Array) -> None:
        self.surface, self.start = surface, start
        self.is_dragging = self.is_pinching = False
        self._before: dict[int, Array] = {}

    def move(self, fingers: dict[int, Array]) -> None:
        """`fingers` holds the place of each that is down."""
        if len(fingers) > 1 and not self.is_pinching:
            self.cancel()
            self.is_pinching = True
        if self.is_pinching:
            self._pinch(fingers)
        elif fingers:
            self._drag(*fingers.values())
        self._before = fingers

    def end(self) -> None:
        if not (self.is_pinching or self.is_dragging):
            self.surface.finger_down(self.start)
        self.surface.finger_up()

    def cancel(self) -> None:
        if self.is_dragging:
            self.surface.take_back()
        self.is_dragging = False

    def _drag(self, place: Array) -> None:
        if not self.is_dragging and np.linalg.norm(place - self.start) > SLOP:
            self.is_dragging = True
            self.surface.finger_down(self.start)
        if self.is_dragging:
            self.surface.finger_moved(place)

    def _pinch(self, fingers: dict[int, Array]) -> None:
        if len(fingers) < 2 or fingers.keys() != self._before.keys():
            return
        old, new = (np.array(list(places.values())) for places in (self._before, fingers))
        old_span, new_span = (max(float(np.linalg.norm(places.std(axis=0))), SLOP) for places in (old, new))
        self.surface.pinch(old.mean(axis=0), new.mean(axis=0), new_span / old_span)
