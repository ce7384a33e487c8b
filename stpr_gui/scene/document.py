"""A document is what one window holds: a scene, or a lesson."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from .scene import Scene

#: Data that can be loaded again, one of STPR's lessons or experiments, a kept copy, or the user's scene file.
Source = Literal["data", "demonstration", "copy", "file"]


@dataclass(eq=False)
class Origin:
    """Where a document can be had again, and what it holds there. All its versions share one, which saving updates."""

    source: Source = "data"
    scenes: tuple[Scene, ...] = (Scene(),)
    slides: tuple[Scene, ...] = ()
    path: Path | None = None  #: where Save writes
    stamp: Hashable = None  #: of that file, when it held these scenes
    is_authored: bool = False  #: the user has saved slides of their own making to it


@dataclass(frozen=True)
class Document:
    """In a lesson, `scenes[i]` is `slides[i]` as it has been played with. Edits change only the former."""

    scenes: tuple[Scene, ...] = (Scene(),)
    current: int = 0
    title: str = ""
    slides: tuple[Scene, ...] = ()  #: as their author left them; none unless this is a lesson
    origin: Origin = field(default_factory=Origin)

    @property
    def scene(self) -> Scene:
        return self.scenes[self.current]

    @property
    def subject(self) -> Hashable:
        """Stays the same through edits; another slide, or other data, change it."""
        return self.origin, self.current

    @property
    def is_lesson(self) -> bool:
        return bool(self.slides)

    @property
    def is_demonstration(self) -> bool:
        """Whether the user is only following it. Saving it or changing its slides makes it their own."""
        return self.origin.source == "demonstration" and self.slides == self.origin.slides

    @property
    def is_authored(self) -> bool:
        """Whether the user has made or changed its slides, and is not just working through them."""
        return self.origin.is_authored or self.slides != self.origin.slides

    def with_scene(self, scene: Scene) -> Document:
        return replace(self, scenes=(*self.scenes[: self.current], scene, *self.scenes[self.current + 1 :]))

    def coming_from(self, source: Source, path: Path | None = None, stamp: Hashable = None) -> Document:
        return replace(self, origin=Origin(source, self.scenes, self.slides, path, stamp))

    def mark_saved(self, path: Path, stamp: Hashable) -> None:
        origin = self.origin
        origin.is_authored = self.is_authored
        origin.source, origin.path, origin.stamp = "file", path, stamp
        origin.scenes, origin.slides = self.scenes, self.slides
