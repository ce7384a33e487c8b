"""Commands that ask for something before they edit."""

from dataclasses import replace

from ...scene import edits, feature_edits, slides
from ...scene.scene import Study
from ...scene.views import with_study
from ..dialogs.tables import edit_counts
from ..dialogs.texts import ask_choices, ask_names, ask_number
from .base import Commands


class Editing(Commands):
    def rename_class(self) -> None:
        label = self.session.label
        names = ask_names(self.window, "Rename class", {"Name": self.session.scene.classes[label]})
        if names:
            self.session.edit("Rename class", edits.rename_class, label, names[0])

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
        self.session.edit(
            "Standardise", feature_edits.with_standardising, not self.session.scene.preparation.standardise
        )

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

    def caption(self) -> None:
        scene = self.session.scene
        texts = ask_names(self.window, "Slide", {"Title": scene.title}, scene.caption)
        if texts:
            self.session.edit_document("Edit caption", slides.caption, *texts)

    def add_slide(self) -> None:
        title = "" if self.session.document.is_lesson else self.session.scene.title
        texts = ask_names(self.window, "Add this as a slide", {"Title": title}, caption="")
        if texts:
            self.banner.tell("Added. Now set up the next slide here, and add it too; this one stays as it is.")
            self.session.edit_document("Add slide", slides.add_slide, *texts)  # a refusal replaces that message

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
