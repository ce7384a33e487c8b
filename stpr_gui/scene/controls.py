"""The settings that a slide offers to its audience."""

from typing import Any

from ..algorithms.core.parameters import Number, Options, Parameter, Seed
from .outcome import Fit
from .scene import Scene
from .studies import sweep_values

#: An exported slider has about so many values.
VALUES = 6


def offered_parameters(scene: Scene, idle: set[str]) -> list[tuple[Parameter[Any], Any]]:
    """Those that the author chose; or else the two main numbers."""
    parameters = [(p, value) for p, value in scene.learner.parameters() if p.key not in idle]
    if scene.controls is None:
        return [(p, value) for p, value in parameters if _is_main_number(p)][:2]
    return [(p, value) for p, value in parameters if p.key in scene.controls and has_control(p)]


def has_control(parameter: Parameter[Any]) -> bool:
    return isinstance(parameter, Number | Options)


def _is_main_number(parameter: Parameter[Any]) -> bool:
    return isinstance(parameter, Number) and not isinstance(parameter, Seed) and not parameter.advanced


def offers(scene: Scene, control: str) -> bool:
    """`control` is a key of `teaching.CONTROLS`."""
    return scene.controls is None or control in scene.controls


def values_along(parameter: Parameter[Any], fit: Fit) -> list[Any]:
    """From one end of its control to the other, with the present one."""
    assert fit.model
    if isinstance(parameter, Options):
        return list(parameter.titles)
    assert isinstance(parameter, Number)
    own = fit.model.params[parameter.key]
    values = list(range(VALUES)) if isinstance(parameter, Seed) else sweep_values(parameter, fit.automatic, VALUES)
    return sorted({own, *values[:: max(round(len(values) / VALUES), 1)]})
