"""How a figure is to look. The export dialog and `stpr plot` fill in the same options."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from ...picture.themes import THEMES, Theme
from ...scene.scene import LAYERS, Scene
from ..disk import FileProblem

#: Themes give sizes in pixels of this size.
PIXELS_PER_INCH = 96
PER_INCH = {"cm": 2.54, "mm": 25.4, "in": 1.0}
#: A figure whose size is given in pixels is laid out at this width, so its proportions never depend on that size.
NOMINAL_INCHES = 8.0
MAX_PIXELS = 64_000_000
#: Landscape, in millimetres.
PAPERS = {"a4": (297.0, 210.0), "letter": (279.4, 215.9)}


@dataclass(frozen=True)
class FigureOptions:
    width: float = 16.0
    height: float | None = None  #: None follows the shape of the view
    unit: str = "cm"
    dpi: float = 300
    theme: str = "light"
    text_scale: float = 1.0
    title: str | None = None  #: None is a lesson's own
    x_label: str | None = None
    y_label: str | None = None
    legend: bool = True
    curve: bool = False  #: the run's curve, beneath the plot
    results: bool = False  #: each learner's settings and errors, in words
    transparent: bool = False
    formulas: bool = False  #: whether $…$ is a formula in the title and the labels
    paper: str = "a4"  #: of a handout, unless it has a height
    hidden: frozenset[str] | None = None  #: None keeps the scene's layers

    def __post_init__(self) -> None:
        sides = [side for side in (self.width, self.height) if side is not None]
        if self.unit == "px" and not all(100 <= side <= 16_000 for side in sides):
            raise FileProblem("A figure's sides must be from 100 to 16,000 pixels.")
        if self.unit != "px" and not all(3 <= side / PER_INCH[self.unit] * 2.54 <= 200 for side in sides):
            raise FileProblem("A figure's sides must be from 3 to 200 cm.")
        if not (30 <= self.dpi <= 2400 and 0.3 <= self.text_scale <= 4):
            raise FileProblem("The resolution must be from 30 to 2,400 dpi, and the text scale from 0.3 to 4.")

    @property
    def units_per_inch(self) -> float:
        return self.width / NOMINAL_INCHES if self.unit == "px" else PER_INCH[self.unit]

    @property
    def resolution(self) -> float:
        return self.units_per_inch if self.unit == "px" else self.dpi

    @property
    def styled(self) -> Theme:
        """Text grows with the figure, but is never below about 7 points."""
        inches = self.width / self.units_per_inch
        return THEMES[self.theme].scaled(self.text_scale * max(inches / NOMINAL_INCHES, 0.72))

    def with_size(self, text: str) -> FigureOptions:
        """From such as 12x9cm, 6in or 1920x1080px."""
        match = re.fullmatch(r"(\d+\.?\d*)(?:[x×](\d+\.?\d*))?(cm|mm|in|px)", text.lower().replace(" ", ""))
        if not match:
            raise FileProblem(f"A size is written like 12x9cm, 6in or 1920x1080px, not “{text}”.")
        return replace(self, width=float(match[1]), height=float(match[2]) if match[2] else None, unit=match[3])

    def on_paper(self) -> FigureOptions:
        if self.height:
            return self
        width, height = PAPERS[self.paper]
        return replace(self, width=width, height=height, unit="mm", text_scale=max(0.85 * self.text_scale, 0.3))

    def applied_to(self, scene: Scene) -> Scene:
        return scene if self.hidden is None else replace(scene, hidden=self.hidden)


PRESETS = {
    "default": FigureOptions(),
    "slide": FigureOptions(1920, 1080, "px", text_scale=0.95),
    "column": FigureOptions(8.5, dpi=600),
    "greyscale": FigureOptions(dpi=600, theme="greyscale"),
}


def layers_named(names: str) -> frozenset[str]:
    layers = frozenset(name.strip() for name in names.split(",") if name.strip())
    unknown = layers - LAYERS.keys()
    if unknown:
        raise FileProblem(f"There is no layer “{min(unknown)}”; the layers are: {', '.join(LAYERS)}.")
    return layers
