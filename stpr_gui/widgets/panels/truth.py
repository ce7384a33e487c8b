"""The priors and costs that move the true Bayes rule, and the learners that give probabilities."""

import math
from dataclasses import replace
from functools import cache
from typing import Any

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from ...algorithms import Real
from ...algorithms.core.parameters import Parameter
from ...scene.reports import risk_in_words, truth_in_words
from ...scene.scene import Scene
from ..dialogs.tables import edit_losses
from ..live import Live
from ..style import button, column, label, row
from .form import Form

REJECT = Real(
    "Reject cost",
    math.inf,
    "The cost of making no decision; inf forbids that. With two classes whose errors cost 1, it pays only below ½.",
    limits=(0, math.inf),
    slider=(0, 1),
)
REJECT.key = "reject"


@cache
def _parameter(kind: str, first: int, second: int, name: str) -> Real:
    if kind == "prior":
        parameter = Real(
            f"Prior of {name}", 0.5, "The other classes share the rest.", limits=(1e-6, 1 - 1e-6), slider=(0.01, 0.99)
        )
    else:
        parameter = Real(
            f"Error on {name}",
            1.0,
            "The loss when a point of this class is given the other.",
            limits=(0, 1e9),
            slider=(0.02, 50),
            log=True,
        )
    parameter.key = f"{kind} {first} {second}"
    return parameter


def cost_parameters(scene: Scene) -> list[tuple[Parameter[Any], Any]]:
    """With two classes one prior tells both, and two losses tell the matrix."""
    slots, costs = scene.weighed_classes, scene.costs
    total, names = sum(map(scene.prior, slots)), [name[:7] for name in scene.classes]
    parameters: list[tuple[Parameter[Any], Any]] = [
        (_parameter("prior", k, k, names[k]), round(scene.prior(k) / total, 4))
        for k in slots[: 1 if len(slots) == 2 else None]
    ]
    if len(slots) == 2:
        parameters += [(_parameter("loss", a, b, names[a]), costs.loss(a, b)) for a, b in (slots, slots[::-1])]
    return [*parameters, (REJECT, math.inf if costs.reject is None else costs.reject)]


def with_cost(scene: Scene, key: str, typed: Any) -> Scene:
    value = next(parameter for parameter, _ in cost_parameters(scene) if parameter.key == key).parse(typed)
    assert value is not None
    costs, classes = scene.costs, range(len(scene.classes))
    if key == "reject":
        return replace(scene, costs=replace(costs, reject=None if value == math.inf else min(value, 1e9)))
    kind, (first, second) = key.split()[0], map(int, key.split()[1:])
    if kind == "prior":
        others = sum(scene.prior(k) for k in scene.weighed_classes if k != first)
        priors = tuple(value if k == first else scene.prior(k) * (1 - value) / others for k in classes)
        return replace(scene, costs=replace(costs, priors=priors))
    losses = tuple(tuple(value if (a, b) == (first, second) else costs.loss(a, b) for b in classes) for a in classes)
    return replace(scene, costs=replace(costs, losses=losses))


def _has_costs(scene: Scene) -> bool:
    return scene.shows("truth") or scene.costs.for_learners


class CostForm(Form):
    def __init__(self, live: Live, across: bool = False) -> None:
        super().__init__(live, lambda key, value: live.session.edit("Change costs", with_cost, key, value), across)

    def refresh(self) -> None:
        scene = self.live.session.scene
        parameters = cost_parameters(scene) if _has_costs(scene) and len(scene.weighed_classes) > 1 else []
        if self.across:  # in a presentation, only those that the slide has set
            neutral = {"prior": round(1 / max(len(scene.weighed_classes), 1), 4), "loss": 1, "reject": math.inf}
            parameters = [
                (p, value) for p, value in parameters if value != neutral[p.key.split()[0]] or p.key in self.fields
            ][:2]
        self.show_values(parameters)


class TruthPanel(QWidget):
    def __init__(self, live: Live, actions: dict[str, QAction]) -> None:
        super().__init__()
        self.live, self.session = live, live.session
        self.figure, self.form, losses = label(wrap=True), CostForm(live), button("Loss matrix…", "outlined")
        self.heading, self.resample = label(role="heading"), button(actions["resample"], "outlined", with_text=True)
        self.setLayout(column(self.heading, self.figure, self.form, row(self.resample, losses, None)))
        losses.clicked.connect(lambda: edit_losses(self.session, self))
        self.session.changed.connect(self.refresh)
        live.arrived.connect(self.refresh)
        live.became_outdated.connect(self.refresh)

    def refresh(self) -> None:
        scene, sentences = self.session.scene, []
        self.setVisible(_has_costs(scene))
        if not _has_costs(scene):
            return
        if scene.shows("truth"):
            truth = self.live.frame and self.live.frame.outcome.truth
            unknown = "The distribution is unknown. Draw Gaussians for two classes, or choose Ripley, Blobs or XOR."
            sentences.append(truth_in_words(truth) if truth else "" if scene.is_asking else unknown)
        if scene.costs.for_learners and self.live.frame:
            sentences.append(risk_in_words(self.live.frame.outcome))
        self.heading.setText("PRIORS, LOSSES AND REJECTION" if scene.costs.for_learners else "THE TRUE BAYES RULE")
        self.figure.setText("\n".join(filter(None, sentences)))
        self.figure.setEnabled(not self.live.outdated)
        self.resample.setVisible(scene.shows("truth"))
        self.form.refresh()
