"""Makes the document that a command line describes."""

import glob
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from ..algorithms import BUILT_IN, LEARNERS, BadSetting, CannotFit, make_learner
from ..algorithms.core.numbers import abridged
from ..algorithms.core.parameters import Configurable
from ..files.disk import FileProblem
from ..files.opening import Opened, is_built_in, open_built_in, open_named, open_test_points
from ..files.reading.numerals import typed_numbers
from ..files.reading.roles import Request
from ..scene import edits, feature_edits, learner_edits, slides
from ..scene.document import Document
from ..scene.evaluation import Evaluator, evaluate
from ..scene.outcome import Outcome
from ..scene.plane import DERIVED_AXES
from ..scene.scene import Scene
from ..scene.unavailable import saved_form
from ..scene.views import KINDS, offered_views, with_study
from .printing import note

#: Marks a generator's key among the settings.
DATA = "data."


def expanded(names: Iterable[str]) -> list[str]:
    """Windows' shells leave *.stpr for the program to expand."""
    # A name may have brackets of its own; and pathlib neither globs absolute patterns nor passes over bad names.
    found = (glob.glob(glob.escape(name)) or glob.glob(name) or [name] for name in names)  # noqa: PTH207
    return [name for matches in found for name in sorted(matches)]


def _request_of(options: Namespace) -> Request:
    columns = "" if options.columns in ("all", "pca") else options.columns
    return Request(columns, options.label, options.sheet, options.encoding, project=options.columns == "pca")


def settings_of(options: Namespace) -> dict[str, str]:
    malformed = [text for text in options.set if "=" not in text]
    if malformed:
        raise BadSetting(f"--set takes KEY=VALUE, not “{malformed[0]}”.")
    return {key.strip(): value.strip() for key, _, value in (text.partition("=") for text in options.set)}


def _with_axes(scene: Scene, wanted: str) -> Scene:
    if not scene.is_sliced:
        raise BadSetting("--axes needs more than two features, and no projection.")
    if wanted.casefold() in DERIVED_AXES:
        return feature_edits.with_axes(scene, wanted.casefold())
    places = {str(j + 1): j for j in range(len(scene.features))}
    places |= {name.casefold(): j for names in (scene.columns, scene.features) for j, name in enumerate(names)}
    axes = [places.get(name.strip().casefold()) for name in wanted.split(",")]
    if len(axes) != 2 or axes[0] is None or axes[1] is None or axes[0] == axes[1]:
        raise BadSetting(f"--axes takes pca, lda, or two of the features, as A,B: {abridged(scene.features)}.")
    return feature_edits.with_axes(scene, (axes[0], axes[1]))


def _configured(scene: Scene, options: Namespace, plugins: list[type[Configurable]], adopt: bool) -> Scene:
    scene = _with_data_options(scene, options)
    if adopt and not options.learner:
        scene = reduce(learner_edits.adopt, plugins, scene)
    scene = _with_learner_options(scene, options)
    return _styled(_with_view_options(scene, options), options)


def _with_data_options(scene: Scene, options: Namespace) -> Scene:
    of_data = {key.removeprefix(DATA): value for key, value in settings_of(options).items() if key.startswith(DATA)}
    if of_data:
        if scene.generator is None:
            raise BadSetting(f"data.{next(iter(of_data))} applies only to a generated data set, such as moons.")
        scene = edits.fit_view(edits.regenerate(scene, scene.generator.replace(**of_data)))
    if options.standardise is not None:
        scene = feature_edits.with_standardising(scene, options.standardise)
    return _with_axes(scene, options.axes) if options.axes else scene


def _with_learner_options(scene: Scene, options: Namespace) -> Scene:
    settings = {key: value for key, value in settings_of(options).items() if not key.startswith(DATA)}
    same = options.learner is None or type(scene.learner) is LEARNERS.get(options.learner)
    learner = scene.learner.replace(**settings) if same else make_learner(options.learner, **settings)
    for key in settings.keys() - learner.settings().keys():
        note(f"{key} has no effect with the other settings.")
    scene = learner_edits.with_learner(scene, learner)
    if options.check and options.check not in BUILT_IN:
        raise BadSetting(f"--check takes a built-in learner: {', '.join(BUILT_IN)}.")
    return learner_edits.check_against(scene, BUILT_IN[options.check]) if options.check else scene


def _with_view_options(scene: Scene, options: Namespace) -> Scene:
    if options.curves:
        if not scene.is_line:
            raise BadSetting("--curves needs data of one feature; choose it with --columns.")
        scene = replace(scene, curves=options.curves)
    if options.view:
        if options.view in KINDS and options.view not in offered_views(scene):
            raise BadSetting(f"--view {options.view} needs {KINDS[options.view].needs}.")
        scene = with_study(scene, kind=options.view)
    if options.step is not None and options.step < 0:
        raise BadSetting("--step counts from 0, the start of the run.")
    return scene if options.step is None else replace(scene, step=options.step)


def _styled(scene: Scene, options: Namespace) -> Scene:
    colours = [colour.strip() for colour in options.colours.split(",")] if options.colours else []
    if len(colours) > len(scene.classes):
        raise BadSetting(f"--colours has more colours than the {len(scene.classes)} classes.")
    for label, colour in enumerate(colours):
        scene = edits.colour_class(scene, label, colour and f"#{colour.lstrip('#')}")
    if options.x_limits or options.y_limits:
        view = scene.view
        across = typed_numbers(options.x_limits) if options.x_limits else (view.left, view.right)
        up = typed_numbers(options.y_limits) if options.y_limits else (view.bottom, view.top)
        scene = edits.with_limits(scene, across, up)
    return learner_edits.in_panels(scene, options.panels) if options.panels else scene


def is_handout(document: Document, options: Namespace) -> bool:
    """Whether the command is about all of a lesson's slides."""
    if options.command != "plot" or options.slide is not None or options.steps:
        return False
    return len(document.slides) > 1 and options.output.suffix.lower() in (".pdf", ".html")


def _at_its_slide(document: Document, name: str, options: Namespace) -> tuple[Document, str]:
    """In a batch, slides that are asked for come as their author left them. Else it is what was on show."""
    if options.slide is not None:
        if not 1 <= options.slide <= len(document.scenes):
            raise FileProblem(f"--slide must be from 1 to {len(document.scenes)} for {name}.")
        document = slides.go_to(document, options.slide - 1)
    if options.command == "window":
        return slides.go_to(document, 0) if options.slide is None else document, ""
    if options.slide is not None or is_handout(document, options):
        return slides.reset_slides(document), ""
    if document.current not in slides.played(document):
        return document, ""
    number = document.current + 1
    remark = f"This is slide {number} as it was played with; --slide {number} gives the slide itself."
    return document.with_scene(slides.on_show(document)), remark


def opened_with(name: str, options: Namespace, plugins: list[type[Configurable]]) -> Opened:
    """The options apply to the current scene of a lesson: its first, or that of --slide."""
    for_counts = options.learner in LEARNERS and LEARNERS[options.learner]().reads_table
    is_plain = is_built_in(name) and not (options.columns or options.label)
    opened = open_built_in(name) if is_plain else open_named(name, _request_of(options), for_counts)
    document, notes = opened.document, [opened.note]
    if opened.is_whole and not options.test and (options.columns or options.label or options.sheet):
        notes.append("A scene has its points already, so --columns, --label and --sheet have no effect.")
    document, remark = _at_its_slide(document, name, options)
    notes.append(remark)
    if options.command != "window":
        document = slides.answered(document)
    scene = _configured(document.scene, options, plugins, adopt=not opened.is_whole or bool(options.check))
    if plugins and options.command != "window" and not any(saved_form(entry.learner)[2] for entry in scene.shown):
        notes.append("No plug-in is used here; name one with --learner or --set kernel.")
    if options.test:
        tested = open_test_points(scene, options.test, replace(_request_of(options), sheet=""))
        scene, notes = tested.scene, [*notes, tested.note and f"In the test points: {tested.note}"]
    return replace(opened, document=document.with_scene(scene), note=" ".join(filter(None, notes)))


def empty_with(options: Namespace, plugins: list[type[Configurable]]) -> Opened:
    """For a file whose columns are to be chosen in the window."""
    return Opened(Document((_configured(Scene(), options, plugins, adopt=True),)))


def fitted(scene: Scene, evaluator: Evaluator | None = None) -> Outcome:
    outcome = (evaluator or evaluate)(scene)
    if outcome.active.model is None:
        raise CannotFit(outcome.active.refusal)
    return outcome
