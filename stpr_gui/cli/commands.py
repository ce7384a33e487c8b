"""What the commands other than `fit` do. Qt and matplotlib are imported only by those that need them."""

import json
import sys
from argparse import Namespace
from dataclasses import fields, replace

from ..algorithms import LEARNERS
from ..files import course
from ..files.disk import FileProblem
from ..files.figures import export
from ..files.figures.options import PRESETS, FigureOptions, layers_named
from ..files.numbers import export_table
from ..files.opening import path_of
from ..files.reading.roles import Ambiguous
from ..plugins import load_plugin
from ..scene import slides
from ..scene.comparison import comparison, paper_scene
from ..scene.datasets import DATASETS
from ..scene.document import Document
from ..scene.evaluation import Evaluator, evaluate
from ..scene.scene import Scene
from . import printing
from .printing import note
from .scenes import empty_with, fitted, is_handout, opened_with


def _figure_options(options: Namespace, scene: Scene) -> FigureOptions:
    given = {field.name: getattr(options, field.name, None) for field in fields(FigureOptions)}
    figure = replace(PRESETS[options.preset], **{name: value for name, value in given.items() if value is not None})
    if options.show or options.hide:
        figure = replace(figure, hidden=scene.hidden - layers_named(options.show) | layers_named(options.hide))
    return figure.with_size(options.size) if options.size else figure


def plot(options: Namespace) -> None:
    format = "html" if options.output.suffix.lower() == ".html" else export.format_of(options.output)
    opened = opened_with(options.data, options, [load_plugin(path) for path in options.plugin])
    note(opened.note)
    document, evaluator = opened.document, Evaluator()
    figure, as_run = _figure_options(options, document.scene), format == "gif" or options.steps
    if format == "html":
        from ..files.figures.web import export_page

        whole = slides.update_slide(document) if options.slide is None else Document((document.scene,))
        export_page(whole, figure, options.output)
        return
    if is_handout(document, options):
        sheets = export.lesson_sheets(slides.update_slide(document), figure)
    else:
        if len(document.scenes) > 1 and options.slide is None:
            note(
                f"This is slide {document.current + 1} of {len(document.scenes)}; choose with --slide, "
                "or write a .pdf for all."
            )
        if not (document.scene.is_text_only or document.scene.exercise):
            note(fitted(figure.applied_to(document.scene), evaluator).active.message)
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
    } | {kind: [{"id": id, "title": title} for id, title in titles.items()] for kind, titles in course.KINDS.items()}
    print(json.dumps(listing) if options.json else printing.catalogue_text(listing))


def launcher(options: Namespace) -> None:
    from ..widgets.launcher import update
    from ..widgets.system_libraries import advice, missing_libraries

    place = update(sys.platform, options.remove)
    print(f"Removed {place}." if options.remove else f"STPR is among your applications, as {place}.")
    if not options.remove and missing_libraries():
        note(advice(missing_libraries()))


def window(options: Namespace) -> int:
    from ..widgets.system_libraries import obstacle

    plugins = [load_plugin(path) for path in options.plugin]
    is_unread = False  # then the window tries, and shows a preview or the reason
    try:
        opened = opened_with(options.data, options, plugins)
    except FileProblem as problem:
        has_options = options.test or options.axes or options.standardise is not None
        if has_options or not (options.desktop or isinstance(problem, Ambiguous)):
            raise
        opened, is_unread = empty_with(options, plugins), True
    reason = obstacle()
    if reason:
        note(reason)
        return 1

    from ..widgets.application import run
    from ..widgets.window import Window

    def afterwards(window: Window) -> None:
        for path, kind in zip(options.plugin, plugins, strict=True):
            window.lab.watch(path, kind)
        if is_unread:
            window.documents.open(path_of(options.data), with_preview=not options.desktop)
        else:
            window.documents.remark_on(opened)

    run(lambda: Window(opened.document), afterwards)
