"""What each command does. Qt and matplotlib are imported only by those that need them."""

import json
from argparse import Namespace
from dataclasses import fields, replace
from typing import Any

from ..algorithms import LEARNERS, BadSetting, CannotFit
from ..algorithms.core.parameters import Configurable
from ..files.disk import FileProblem
from ..files.figures import export
from ..files.figures.options import PRESETS, FigureOptions, layers_named
from ..files.numbers import export_table, table_as_csv
from ..files.opening import LESSONS
from ..files.reading.choice import Ambiguous
from ..plugins import load_plugin
from ..scene import slides
from ..scene.comparison import comparison, paper_scene
from ..scene.datasets import DATASETS
from ..scene.evaluation import Evaluator, Outcome, evaluate
from ..scene.reports import report
from ..scene.scene import CannotEdit, Scene
from . import printing
from .printing import note, one_line
from .scenes import empty_with, expanded, is_handout, opened_with, settings_of

BAD_INPUT = FileProblem, CannotFit, BadSetting, CannotEdit


def _fitted(scene: Scene, evaluator: Evaluator | None = None) -> Outcome:
    outcome = (evaluator or evaluate)(scene)
    if outcome.active.model is None:
        raise CannotFit(outcome.active.refusal)
    return outcome


def _report(name: str, options: Namespace, plugins: list[type[Configurable]]) -> dict[str, Any]:
    opened = opened_with(name, options, plugins)
    note(opened.note and f"{name}: {opened.note}")
    # A scene that was saved in the middle of a run is still fitted to its end.
    outcome = _fitted(replace(opened.document.scene, step=options.step))
    result, reference = report(outcome), outcome.scene.reference
    if reference is not None:
        message, agrees = outcome.verdict or (f"The built-in one has no fit. {outcome.fits[reference].refusal}", False)
        result["check"] = {"agrees": agrees, "message": message}
    return result


def fit(options: Namespace) -> int:
    plugins = [load_plugin(path) for path in options.plugin]
    names = expanded(options.data)
    if len(names) == 1 and not options.csv:
        result = _report(names[0], options, plugins)
        print(json.dumps(result) if options.json else printing.report_text(result))
        return 0
    settings_of(options)  # a malformed --set is no file's fault
    results = []
    for name in names:
        try:
            results.append({"file": name} | _report(name, options, plugins))
        except BAD_INPUT as problem:
            results.append({"file": name, "status": "error", "message": one_line(problem)})
    print(json.dumps(results) if options.json else table_as_csv(printing.marking_table(results)).rstrip("\n"))
    if failed := sum(result["status"] == "error" for result in results):
        note(f"{failed} of {len(results)} could not be fitted; the table says why.")
    return 2 if failed else 0


def _figure_options(options: Namespace, scene: Scene) -> FigureOptions:
    given = {field.name: getattr(options, field.name, None) for field in fields(FigureOptions)}
    figure = replace(PRESETS[options.preset], **{name: value for name, value in given.items() if value is not None})
    if options.show or options.hide:
        figure = replace(figure, hidden=scene.hidden - layers_named(options.show) | layers_named(options.hide))
    return figure.with_size(options.size) if options.size else figure


def plot(options: Namespace) -> None:
    format = export.format_of(options.output)
    opened = opened_with(options.data, options, [load_plugin(path) for path in options.plugin])
    note(opened.note)
    document, evaluator = opened.document, Evaluator()
    figure, as_run = _figure_options(options, document.scene), format == "gif" or options.steps
    if is_handout(document, options):
        sheets = export.lesson_sheets(slides.update_slide(document), figure)
    else:
        if len(document.scenes) > 1 and options.slide is None:
            note(
                f"This is slide {document.current + 1} of {len(document.scenes)}; choose with --slide, "
                "or write a .pdf for all."
            )
        note(_fitted(figure.applied_to(document.scene), evaluator).active.message)
        sheets = (
            export.run_sheets(document.scene, figure, evaluator)
            if as_run
            else [export.scene_sheet(document.scene, figure, evaluator)]
        )
    export.export_figure(sheets, figure, options.output, steady=as_run)


def paper(options: Namespace) -> None:
    figure = _figure_options(options, paper_scene())
    evaluate(paper_scene())  # so that the times below are of warm code
    rows = comparison(evaluate(paper_scene()))
    if options.output:
        export.export_figure([export.scene_sheet(paper_scene(), figure)], figure, options.output)
    if options.table:
        export_table(rows, options.table)
    print(printing.aligned(rows))


def catalogue(options: Namespace) -> None:
    for path in options.plugin:
        load_plugin(path)
    listing = {
        "learners": [printing.learner_entry(kind) for kind in LEARNERS.values()],
        "datasets": [{"id": id, "title": dataset.title} for id, dataset in DATASETS.items()],
        "lessons": [{"id": id, "title": title} for id, title in LESSONS.items()],
    }
    print(json.dumps(listing) if options.json else printing.catalogue_text(listing))


def window(options: Namespace) -> int:
    from ..widgets.system_libraries import obstacle

    plugins, undecided = [load_plugin(path) for path in options.plugin], []
    try:
        opened = opened_with(options.data, options, plugins)
    except Ambiguous as question:
        if options.test or options.standardise:
            raise
        opened, undecided = empty_with(options, plugins), question.tables
    if reason := obstacle():
        note(reason)
        return 1

    from ..widgets.application import run
    from ..widgets.window import Window

    def afterwards(window: Window) -> None:
        for path, kind in zip(options.plugin, plugins, strict=True):
            window.lab.watch(path, kind)
        if undecided:
            window.documents.choose_columns(undecided)
        else:
            window.documents.remark_on(opened)

    run(lambda: Window(opened.document), afterwards)
