"""Pictures for the pane beside the plot: a file for each view."""

from collections.abc import Callable
from typing import Any

from ...scene.outcome import Outcome
from ...scene.scene import Study
from ..primitives import Picture
from ..studies import study_picture
from ..themes import Theme
from .diagram import diagram_picture
from .features import scatter_matrix
from .formula import formula_picture
from .galleries import galleries_picture
from .pad import pad_picture
from .scores import scores_picture
from .surface import surface_picture
from .weights import weights_picture

_PICTURES: dict[str, Callable[[Any, Outcome, Theme, float, float], Picture]] = {
    "surface": surface_picture,
    "formula": formula_picture,
    "scores": scores_picture,
    "weights": weights_picture,
    "diagram": diagram_picture,
    "features": scatter_matrix,
    "images": galleries_picture,
    "pad": pad_picture,
}


def pane_picture(finding: Any, outcome: Outcome, theme: Theme, width: float, height: float) -> Picture:
    """`finding` is what `finding_of` gave for the outcome's study."""
    kind = (outcome.scene.study or Study()).kind
    draw = study_picture if isinstance(finding, str) else _PICTURES.get(kind, study_picture)
    return draw(finding, outcome, theme.for_classes(outcome.scene.classes, outcome.scene.colours), width, height)
