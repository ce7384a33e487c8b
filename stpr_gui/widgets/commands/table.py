"""Every command, once. The menus, the buttons, the shortcuts and the list of shortcuts all come from here."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

import numpy as np

from ...algorithms import BUILT_IN
from ...files import course
from ...picture.themes import THEMES
from ...scene import edits, learner_edits, slides
from ...scene.datasets import DATASETS
from ...scene.scene import LAYERS, MAX_CLASSES, MAX_LEARNERS, VIEWS
from ...scene.views import offered_views
from ..panels.classes import CLASS_KEYS
from ..playback import Playback
from ..plot.pens import PENS, TOOLS
from ..plot.plots import Plots
from ..presentation import Presentation
from ..session import NOTHING, Session
from .authoring import Authoring
from .documents import Documents
from .editing import Editing
from .exports import Exports
from .lab import Lab

#: In place of the usual keys. Qt's Ctrl is ⌘ there; ⌘M minimises, ⌘Q quits by itself, and F keys need fn.
MAC_KEYS = {
    "close": "Ctrl+W",
    "add-slide": "Ctrl+Alt+N",
    "present": "Ctrl+Alt+P F5 Shift+F5",
    "delete": "Backspace Del",
}
_LAYER_KEYS = {"test": "T", "truth": "B"}


@dataclass(frozen=True)
class Command:
    id: str
    menu: str  #: such as "File/Export"; a leading - starts a new group; empty for a key alone
    title: str
    run: Callable[[], object]
    keys: str = ""  #: alternatives are separated by spaces
    icon: str = ""
    short: str = ""  #: on a button
    enabled: Callable[[], object] | None = None
    checked: Callable[[], object] | None = None


class Parts(Protocol):
    """What the commands need of the window."""

    session: Session
    authoring: Authoring
    documents: Documents
    editing: Editing
    exports: Exports
    lab: Lab
    playback: Playback
    plots: Plots
    presentation: Presentation

    def back_out(self) -> None: ...
    def choose_learner(self) -> None: ...
    def choose_theme(self, id: str) -> None: ...
    def close(self) -> bool: ...
    def export_study(self) -> None: ...
    def look_inside(self) -> None: ...
    def open_window(self) -> object: ...
    def show_about(self) -> None: ...
    def show_manual(self) -> None: ...
    def show_shortcuts(self) -> None: ...


def commands(w: Parts) -> Iterator[Command]:
    for group in _file, _edit, _data, _learner, _view, _lessons:
        yield from group(w)
    yield Command("manual", "&Help", "Manual", w.show_manual)
    yield Command("shortcuts", "&Help", "Keyboard shortcuts", w.show_shortcuts, "? F1")
    yield Command("about", "&Help", "About STPR", w.show_about)


def _file(w: Parts) -> Iterator[Command]:
    s, files, exports, menu = w.session, w.documents, w.exports, "&File"
    yield Command("new", menu, "New", files.new, "Ctrl+N", "file-outline")
    yield Command("new-line", menu, "New, with one feature", files.new_line, "Ctrl+Alt+L")
    yield Command("new-window", menu, "New window", w.open_window, "Ctrl+Shift+N")
    yield Command("open", menu, "Open…", files.open, "Ctrl+O", "folder-open-outline")
    yield Command("open-preview", menu, "Open with preview…", partial(files.open, with_preview=True))
    yield Command("open-images", menu, "Open a folder of images…", files.open_images)
    yield Command("open-test", menu, "Open test points…", files.open_test, "Ctrl+Shift+O")
    yield Command("save", f"-{menu}", "Save", files.save, "Ctrl+S")
    yield Command("save-as", menu, "Save as…", partial(files.save, True), "Ctrl+Shift+S")
    yield Command("export", f"-{menu}", "Export figure…", exports.figure, "Ctrl+E", "export-variant", "Export")
    yield Command("export-points", menu, "Export points…", exports.points, enabled=lambda: len(s.scene.points))
    yield Command(
        "export-test", menu, "Export test points…", partial(exports.points, True), enabled=lambda: len(s.scene.test)
    )
    yield Command("export-model", menu, "Export model…", exports.model)
    yield Command(
        "export-table", menu, "Export table of errors…", exports.table, icon="table-arrow-right", short="Export table"
    )
    yield Command(
        "export-study", menu, "Export the pane…", w.export_study, icon="export-variant", enabled=lambda: s.scene.study
    )
    yield Command("close", f"-{menu}", "Close", w.close, "Ctrl+Q Ctrl+W")


def _edit(w: Parts) -> Iterator[Command]:
    s, menu = w.session, "&Edit"

    def select_all() -> None:
        s.set_tool("move")
        s.select(np.arange(len(s.scene.points)))

    yield Command("undo", menu, "Undo", s.undo, "Ctrl+Z", "undo", enabled=lambda: s.history.done)
    yield Command("redo", menu, "Redo", s.redo, "Ctrl+Shift+Z Ctrl+Y", "redo", enabled=lambda: s.history.undone)
    yield Command("copy", f"-{menu}", "Copy figure", w.exports.copy_figure, "Ctrl+C")
    yield Command("copy-python", menu, "Copy as Python", w.exports.copy_python, "Ctrl+Shift+C")
    yield Command("paste", menu, "Paste points", w.documents.paste, "Ctrl+V")
    yield Command("paste-test", menu, "Paste test points", partial(w.documents.paste, True), "Ctrl+Shift+V")
    yield Command("select-all", f"-{menu}", "Select all", select_all, "Ctrl+A")
    yield Command(
        "delete",
        menu,
        "Erase selected points",
        lambda: s.edit("Erase", edits.erase_points, s.selection),
        "Del Backspace",
        enabled=lambda: len(s.selection),
    )
    yield Command("clear", menu, "Clear all data", partial(s.edit, "Clear", edits.cleared))
    for i, (id, tool) in enumerate(TOOLS.items()):
        yield Command(
            id,
            f"{menu}/Annotate" if id in PENS else menu if i else f"-{menu}",
            f"{tool.title} tool",
            partial(s.set_tool, id),
            tool.key,
            tool.icon,
            checked=partial(lambda id: s.tool == id, id),
            enabled=None if id in PENS or id == "pan" else lambda: "data" not in s.scene.locks,
        )
    yield Command(
        "add-class",
        f"-{menu}",
        "Add a class",
        lambda: s.choose_class(len(s.scene.classes)),
        icon="plus",
        enabled=lambda: len(s.scene.classes) < MAX_CLASSES,
    )
    yield Command("rename-class", menu, "Rename the class…", w.editing.rename_class, "F2")
    yield Command("colour-class", menu, "Colour the class…", w.editing.colour_class)
    yield Command("name-axes", menu, "Name the axes…", w.editing.name_axes, enabled=lambda: s.scene.features_on_show)
    for label, key in enumerate(CLASS_KEYS):
        yield Command(f"class-{label}", "", "", partial(s.choose_class, label), key)
    yield Command("escape", "", "", lambda: s.select(NOTHING) if len(s.selection) else w.back_out(), "Esc")


def _data(w: Parts) -> Iterator[Command]:
    s, menu = w.session, "&Data"
    for id, dataset in DATASETS.items():
        yield Command(
            f"data-{id}", f"-{menu}" if id == "separable" else menu, dataset.title, partial(w.documents.load, id)
        )
    yield Command(
        "sample",
        f"-{menu}",
        "Sample points from the Gaussians…",
        w.editing.sample,
        "",
        "scatter-plot-outline",
        "Sample points",
        lambda: s.scene.gaussians,
    )
    yield Command("type-gaussian", menu, "Type the class's Gaussian…", w.editing.type_gaussian)
    yield Command("resample", menu, "Resample", w.documents.resample, "R", "dice-multiple-outline")
    yield Command(
        "forget",
        menu,
        "Forget earlier samples",
        partial(s.edit, "Forget samples", replace, earlier=()),
        enabled=lambda: s.scene.earlier,
    )
    yield Command(
        "hold-out", f"-{menu}", "Hold out test points…", w.editing.hold_out, enabled=lambda: len(s.scene.points)
    )
    yield Command(
        "merge-test",
        menu,
        "Make the test points training points",
        partial(s.edit, "Merge", edits.train_on_test_points),
        enabled=lambda: len(s.scene.test),
    )
    yield Command(
        "standardise",
        menu,
        "Standardise",
        w.editing.toggle_standardising,
        enabled=lambda: not s.scene.shows_table,
        checked=lambda: s.scene.preparation.standardise,
    )
    yield Command(
        "use-features",
        menu,
        "Choose the features…",
        w.editing.use_features,
        short="Choose…",
        enabled=lambda: len(s.scene.features) > 1,
    )
    yield Command(
        "keep-classes", menu, "Keep some classes…", w.documents.keep_classes, enabled=lambda: len(s.scene.classes) > 1
    )
    yield Command("edit-table", f"-{menu}", "Edit table of counts…", w.editing.table)
    yield Command(
        "drop-table",
        menu,
        "Remove the table",
        partial(s.edit, "Remove table", edits.with_table, None),
        enabled=lambda: s.scene.table,
    )


def _learner(w: Parts) -> Iterator[Command]:
    s, run, menu = w.session, w.playback, "Lea&rner"

    def iterates() -> object:
        return s.scene.learner.curves

    def compares() -> bool:
        return len(s.scene.shown) > 1

    def next_learner() -> None:
        s.look_by(learner_edits.activate, (s.scene.active + 1) % len(s.scene.shown))

    yield Command("choose-learner", menu, "Choose a learner", w.choose_learner, "Ctrl+L")
    yield Command("play", f"-{menu}", "Play or pause", run.toggle, "Space", "play", enabled=iterates)
    yield Command("forward", menu, "Step forward", partial(run.step, 1), ". ;", "step-forward", enabled=iterates)
    yield Command("back", menu, "Step back", partial(run.step, -1), ",", "step-backward", enabled=iterates)
    yield Command("first", menu, "Go to the start", partial(run.go_to, 0), "Home", "skip-backward", enabled=iterates)
    yield Command("last", menu, "Go to the end", partial(run.scrub, 1), "End", "skip-forward", enabled=iterates)
    yield Command(
        "pin",
        f"-{menu}",
        "Pin to compare",
        partial(s.edit, "Pin", learner_edits.pin),
        "C",
        "pin-outline",
        "Pin",
        enabled=lambda: len(s.scene.shown) < MAX_LEARNERS,
    )
    yield Command("panels", menu, "Panels of steps or values…", w.editing.panels)
    yield Command("next-learner", menu, "Set the next pinned learner", next_learner, "Shift+C", enabled=compares)
    yield Command(
        "side-by-side",
        menu,
        "Side by side",
        partial(s.edit, "Arrange", learner_edits.toggle_side_by_side),
        "V",
        "view-column-outline",
        enabled=compares,
        checked=lambda: len(s.scene.panels) > 1,
    )
    yield Command(
        "next-plot",
        menu,
        "Move it to the next plot",
        partial(s.edit, "Move learner", learner_edits.to_next_panel),
        "",
        "arrow-right-bold-box-outline",
        "To the next plot",
        compares,
    )
    yield Command(
        "unpin",
        menu,
        "Remove it",
        lambda: s.edit("Remove learner", learner_edits.unpin, s.scene.active),
        "X",
        "pin-off-outline",
        "Remove",
        compares,
    )
    yield Command(
        "evaluate",
        f"-{menu}",
        "Evaluate",
        w.editing.toggle_study,
        "Ctrl+T",
        "chart-box-outline",
        checked=lambda: s.scene.study and not s.scene.has_view,
    )
    yield Command(
        "inside", menu, "Look inside", w.look_inside, "I", "cube-outline", "Inside", checked=lambda: s.scene.has_view
    )
    for id, title in VIEWS.items():
        yield Command(
            f"view-{id}",
            f"{menu}/Views",
            title,
            partial(w.editing.toggle_view, id),
            enabled=partial(lambda id: id in offered_views(s.scene), id),
            checked=partial(lambda id: s.scene.study and s.scene.study.kind == id, id),
        )
    yield Command(
        "costs",
        menu,
        "Priors, losses and rejection",
        w.editing.toggle_costs,
        checked=lambda: s.scene.costs.for_learners,
    )
    yield Command(
        "threshold",
        menu,
        "Try a threshold",
        w.editing.toggle_threshold,
        enabled=lambda: s.scene.is_line,
        checked=lambda: s.scene.threshold is not None,
    )
    yield Command("close-study", "", "Close this pane", w.editing.close_pane, icon="close")
    yield Command("paper", menu, "The paper's experiment", w.documents.paper_experiment)
    yield Command("load-learner", f"-{menu}", "Load learner from file…", w.lab.load, "Ctrl+Shift+L")
    yield Command("template", menu, "New learner from template…", w.lab.new_from_template)
    for id, kind in BUILT_IN.items():
        yield Command(
            f"check-{id}",
            f"{menu}/Check against",
            kind.title,
            partial(s.edit, "Check", learner_edits.check_against, kind),
        )


def _view(w: Parts) -> Iterator[Command]:
    s, menu = w.session, "&View"
    yield Command(
        "fit", menu, "Fit to the data", lambda: s.look(view=edits.fit_view(s.scene).view), "F", "fit-to-screen-outline"
    )
    yield Command("zoom-in", menu, "Zoom in", lambda: w.plots.canvases[0].zoom(1.4), "+ =", "magnify-plus-outline")
    yield Command("zoom-out", menu, "Zoom out", lambda: w.plots.canvases[0].zoom(1 / 1.4), "-", "magnify-minus-outline")
    yield Command("limits", menu, "Axis limits…", w.editing.type_limits, enabled=lambda: not s.scene.shows_table)
    yield Command("equal", menu, "Equal scales", w.editing.toggle_equal_scales, checked=lambda: s.scene.view.equal)
    for i, (id, title) in enumerate(LAYERS.items()):
        toggle = partial(s.edit, f"Show or hide {title.lower()}", edits.toggle_layer, id)
        yield Command(
            f"layer-{id}",
            menu if i else f"-{menu}",
            title,
            toggle,
            _LAYER_KEYS.get(id, ""),
            "eye-outline" if id == "test" else "",
            checked=partial(lambda id: s.scene.shows(id), id),
        )
    for i, id in enumerate(("light", "dark", "contrast")):
        yield Command(
            f"theme-{id}",
            menu if i else f"-{menu}",
            f"{THEMES[id].name} theme",
            partial(w.choose_theme, id),
            f"Ctrl+F{i + 6}",
            checked=partial(lambda id: s.theme.name == THEMES[id].name, id),
        )
    yield Command("present", f"-{menu}", "Present", lambda: w.presentation.toggle(), "F5 Shift+F5", "presentation")


def _lessons(w: Parts) -> Iterator[Command]:
    s, run, menu = w.session, w.playback, "&Lessons"

    def has_other_slides() -> bool:
        return len(s.document.scenes) > 1

    def has_exercise() -> bool:
        return any(slide.exercise for slide in s.document.slides)

    def differs() -> bool:
        return s.document.is_lesson and replace(s.scene, is_answered=False) != s.document.slides[s.document.current]

    for kind, path in ("lessons", ""), ("figures", "/Textbook figures"), ("exercises", "/Exercises"):
        for id, title in course.KINDS[kind].items():
            yield Command(f"lesson-{id}", menu + path, title, partial(w.documents.load, id))
    yield Command(
        "add-slide", f"-{menu}", "Add this as a slide", w.authoring.add_slide, "Ctrl+M", "plus-box-multiple-outline"
    )
    yield Command("mark", menu, "Mark hand-ins of this exercise…", w.authoring.mark, enabled=has_exercise)
    menu += "/Slides"
    yield Command(
        "overview", menu, "Overview…", w.authoring.overview, "Shift+O", "view-grid-outline", enabled=has_other_slides
    )
    yield Command("click-on", menu, "Next step or slide", partial(run.click, 1), "PgDown", "chevron-right")
    yield Command("click-back", menu, "Previous step or slide", partial(run.click, -1), "PgUp", "chevron-left")
    yield Command(
        "next-slide",
        menu,
        "Next slide",
        partial(run.turn_slide, 1),
        "N",
        "chevron-right",
        enabled=lambda: s.document.current + 1 < len(s.document.scenes),
    )
    yield Command(
        "previous-slide",
        menu,
        "Previous slide",
        partial(run.turn_slide, -1),
        "Shift+N",
        "chevron-left",
        enabled=lambda: s.document.current,
    )
    yield Command(
        "update-slide",
        f"-{menu}",
        "Update slide",
        partial(s.edit_document, "Update slide", slides.update_slide),
        "Ctrl+U",
        enabled=differs,
    )
    yield Command(
        "reset-slide",
        menu,
        "Reset slide",
        partial(s.edit_document, "Reset slide", slides.reset_slide),
        "Ctrl+R",
        enabled=differs,
    )
    yield Command(
        "reset-slides",
        menu,
        "Reset all slides",
        partial(s.edit_document, "Reset all slides", slides.reset_slides),
        enabled=lambda: s.document.is_lesson and s.document.scenes != s.document.slides,
    )
    yield Command(
        "caption", menu, "Caption, question and controls…", w.authoring.caption, "Ctrl+Shift+M", "pencil-outline"
    )
    yield Command("conditions", menu, "Conditions of an exercise…", w.authoring.conditions)
    yield Command(
        "slide-earlier",
        menu,
        "Move the slide earlier",
        partial(s.edit_document, "Move slide", slides.move_slide, -1),
        enabled=has_other_slides,
    )
    yield Command(
        "slide-later",
        menu,
        "Move the slide later",
        partial(s.edit_document, "Move slide", slides.move_slide, 1),
        enabled=has_other_slides,
    )
    yield Command(
        "remove-slide",
        menu,
        "Remove the slide",
        partial(s.edit_document, "Remove slide", slides.remove_slide),
        enabled=has_other_slides,
    )
