"""Commands that ask for something before they edit."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QColorDialog

from ...algorithms import BadSetting, CannotFit, Gaussian
from ...algorithms.core.data import MAX_COORDINATE
from ...algorithms.core.numbers import count
from ...files.reading.numerals import typed_numbers
from ...scene import edits, feature_edits, learner_edits
from ...scene.scene import CannotEdit, Scene, Study
from ...scene.views import with_study
from ..dialogs.tables import edit_counts
from ..dialogs.texts import TextDialog, ask_choices, ask_names, ask_number
from ..style import qcolour
from .base import Commands


def _listed(numbers: Iterable[float]) -> str:
    return ", ".join(f"{value:.6g}" for value in numbers)


class Editing(Commands):
    def rename_class(self) -> None:
        label = self.session.label
        names = ask_names(self.window, "Rename class", {"Name": self.session.scene.classes[label]})
        if names:
            self.session.edit("Rename class", edits.rename_class, label, names[0])

    def colour_class(self) -> None:
        label = self.session.label
        colour = QColorDialog.getColor(qcolour(self.session.theme.class_colour(label)), self.window, "Class colour")
        if colour.isValid():
            self.session.edit("Colour class", edits.colour_class, label, colour.name())

    def _type(self, title: str, texts: dict[str, str], change: Callable[..., Scene]) -> None:
        """`change(scene, *typed)`. If that is refused, the dialog comes back with what was typed."""
        problem = ""
        while True:
            dialog = TextDialog(self.window, title, texts, None)
            dialog.problem.setText(problem)
            if not dialog.ask():
                return
            try:
                scene = change(self.session.scene, *dialog.texts)
            except (CannotEdit, CannotFit, BadSetting) as refusal:
                problem, texts = str(refusal), dict(zip(texts, dialog.texts, strict=True))
            else:
                self.session.edit(title, lambda _: scene)  # noqa: B023
                return

    def type_limits(self) -> None:
        view = self.session.scene.view
        texts = {"Horizontal": _listed([view.left, view.right]), "Vertical": _listed([view.bottom, view.top])}
        self._type("Axis limits", texts, lambda scene, *typed: edits.with_limits(scene, *map(typed_numbers, typed)))

    def type_gaussian(self) -> None:
        """The chosen class's newest one, or else a new one."""
        scene, label = self.session.scene, self.session.label
        size = 1 if scene.is_line else 2
        shown = [*scene.plotted_gaussians, Gaussian(scene.view.centre[:size], np.eye(size), label)]
        index = max((i for i, g in enumerate(scene.gaussians) if g.label == label), default=len(scene.gaussians))

        def typed(scene: Scene, mean: str, covariance: str) -> Scene:
            centre, spread = np.array(typed_numbers(mean)), np.array(typed_numbers(covariance))
            if (len(centre), len(spread)) != (size, size**2) or not (np.abs([*centre, *spread]) < MAX_COORDINATE).all():
                raise CannotEdit(f"The mean takes {count(size, 'number')}, and the covariance {size**2}.")
            return edits.place_gaussian(scene, index, Gaussian(centre, spread.reshape(size, size), label))

        texts = {"Mean": _listed(shown[index].mean), "Covariance": "; ".join(map(_listed, shown[index].covariance))}
        self._type(f"Gaussian of {scene.classes[label]}", texts, typed)

    def panels(self) -> None:
        learner = self.session.scene.learner
        example = "step = 0, 1, 2, 5" if learner.curves else f"{next(iter(learner.settings()), 'step')} = "
        self._type("Panels", {"Key and values": example}, learner_edits.in_panels)

    def name_axes(self) -> None:
        scene = self.session.scene
        present = dict(zip(("Horizontal", "Vertical"), scene.axis_names[: len(scene.features_on_show)], strict=False))
        names = ask_names(self.window, "Name the axes", present)
        if names:
            self.session.edit("Name axes", edits.rename_axes, names)

    def sample(self) -> None:
        size = ask_number(self.window, "Sample points", "Points for each class", 50, 1, 100_000)
        if size:
            self.session.edit("Sample points", edits.sample_points, size)

    def hold_out(self) -> None:
        share = ask_number(self.window, "Hold out test points", "Per cent of each class", 30, 1, 90)
        if share:
            self.session.edit("Hold out", edits.hold_out, share / 100)

    def toggle_standardising(self) -> None:
        is_on = self.session.scene.preparation.standardise
        self.session.edit("Standardise", feature_edits.with_standardising, not is_on)

    def use_features(self) -> None:
        scene = self.session.scene
        used = ask_choices(self.window, "Features that the learner sees", scene.features, scene.used)
        if used is not None:
            self.session.edit("Choose features", feature_edits.with_features, used)

    def toggle_costs(self) -> None:
        costs = self.session.scene.costs
        self.session.edit("Priors and losses", replace, costs=replace(costs, for_learners=not costs.for_learners))

    def toggle_threshold(self) -> None:
        scene = self.session.scene
        self.session.edit(
            "Try a threshold", replace, threshold=float(scene.view.centre[0]) if scene.threshold is None else None
        )

    def toggle_view(self, kind: str) -> None:
        study = self.session.scene.study
        if study and study.kind == kind:
            self.close_pane()
        else:
            self.session.edit("Show view", with_study, kind=kind)

    def table(self) -> None:
        edit_counts(self.session, self.window)

    def toggle_study(self) -> None:
        scene = self.session.scene
        self.session.edit("Evaluate", replace, study=None if scene.study and not scene.has_view else Study())

    def close_pane(self) -> None:
        self.session.edit("Close the pane", replace, study=None)

    def toggle_equal_scales(self) -> None:
        view = self.session.scene.view
        self.session.edit(
            "Change scales", lambda scene: edits.fit_view(replace(scene, view=replace(view, equal=not view.equal)))
        )
