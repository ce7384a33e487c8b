"""A lesson as one web page. It holds finished pictures, so it needs neither an algorithm nor the network."""

import base64
import hashlib
import io
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from pathlib import Path
from string import Template

import numpy as np

from ...algorithms import BadSetting
from ...algorithms.core.numbers import number
from ...algorithms.core.progress import announce
from ...locations import RESOURCES
from ...picture.prose import FORMULA_SCALE, runs_of
from ...picture.sheet import Sheet, sheet_of
from ...picture.typesetting import Typeset
from ...scene.captions import as_plain_text, paragraphs
from ...scene.controls import offered_parameters, values_along
from ...scene.document import Document
from ...scene.evaluation import Evaluator
from ...scene.learner_edits import with_learner
from ...scene.outcome import Fit, Outcome
from ...scene.reports import result_in_words
from ...scene.scene import Scene
from ...scene.stops import stops
from ..disk import replacing
from .export import png_of
from .options import FigureOptions

#: Each picture's width in pixels. Its text is large, to be read at half that on a phone.
WIDTH, TEXT_SCALE = 720, 1.45


def _svg(formula: Typeset) -> str:
    rings = np.split(formula.outline, np.flatnonzero(np.isnan(formula.outline[:, 0])))
    path = "".join("M" + " ".join(f"{200 * x:.0f} {200 * y:.0f}" for x, y in ring if x == x) + "Z" for ring in rings)
    width, height = formula.width + 0.06, formula.ascent + formula.descent
    style = f"width:{FORMULA_SCALE * width:.2f}em;vertical-align:{-FORMULA_SCALE * formula.descent:.2f}em"
    box = f"0 {-200 * formula.ascent:.0f} {200 * width:.0f} {200 * height + 1:.0f}"
    return f'<svg style="{style}" viewBox="{box}"><path d="{path}"/></svg>'


def _inline(line: str) -> str:
    return "".join(_svg(run) if isinstance(run, Typeset) else escape(run) for run in runs_of(line))


def _prose(text: str) -> str:
    return "".join(
        f'<p class="item"><span>{bullet}</span>{_inline(line)}</p>' if bullet else f"<p>{_inline(line)}</p>"
        for bullet, line in paragraphs(text)
    )


def _image(sheet: Sheet, options: FigureOptions, name: str) -> str:
    from PIL import Image

    picture, file = Image.open(io.BytesIO(png_of(sheet, options))).convert("RGB"), io.BytesIO()
    picture.save(file, "WEBP", quality=60)
    source = f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"
    return f'<img alt="{name}" width="{picture.width}" height="{picture.height}" src="{source}">'


def _frame(outcome: Outcome, options: FigureOptions, kind: str, label: str = "", sentence: str = "") -> str:
    """The pane is a picture of its own, which goes beneath the plot on a narrow screen."""
    scene = outcome.scene
    sheet = sheet_of(outcome if scene.has_view else replace(outcome, scene=replace(scene, study=None)))
    plots = replace(sheet, beside=None, notes=(), aspect=max(sheet.aspect, 0.6) if not sheet.beside else 0.8)
    images = _image(plots, options, "The plot")
    if scene.study and scene.shows("charts") and not scene.is_asking and (scene.has_view or kind != "value"):
        whole = sheet if scene.has_view else sheet_of(outcome)
        images += _image(Sheet([whole.beside or whole.charts[-1][0]], 0.8), options, "Inside the model")
    results = [] if scene.is_asking or scene.shown[0].step is not None else map(result_in_words, outcome.fits)
    notes = "".join(f"<p>{escape(note)}</p>" for note in (sentence, *results, *sheet.notes) if note)
    return f'<figure class="{kind}" data-label="{escape(label)}"><div>{images}</div>{notes}</figure>'


def _frames(slide: Scene, options: FigureOptions) -> Iterator[str]:
    evaluator, scene = Evaluator(), options.applied_to(slide.answered())
    if slide.question:
        yield _frame(evaluator(replace(scene, is_answered=False)), options, "asking")
    fit = evaluator(scene).active
    if scene.step is None or fit.run is None:
        yield _frame(evaluator(scene), options, "step")
    else:
        steps = stops(fit, scene, fit.index)
        for step in steps[1:] or steps if slide.question and slide.withheld == "step" else steps:
            outcome = evaluator(replace(scene, step=step))
            sentence = outcome.active.step.sentence if outcome.active.step else ""
            yield _frame(outcome, options, "step", f"step {step:,} of {fit.run.last_index:,}", sentence)
    yield from _values(scene, fit, evaluator, options)


def _values(scene: Scene, fit: Fit, evaluator: Evaluator, options: FigureOptions) -> Iterator[str]:
    """Along the slide's first control."""
    offered = offered_parameters(scene, fit.idle_keys)
    if not (offered and fit.model):
        return
    parameter, _ = offered[0]
    for value in values_along(parameter, fit):
        try:
            varied = with_learner(scene, scene.learner.replace(**{parameter.key: value}))
        except BadSetting:
            continue
        told = value if isinstance(value, str) else number(value)
        kind = "value own" if value == fit.model.params.get(parameter.key) else "value"
        yield _frame(evaluator(replace(varied, step=None)), options, kind, f"{parameter.label}: {told}")


def _section(slide: Scene, options: FigureOptions) -> str:
    title = _inline(slide.title if slide.has_formulas else as_plain_text(slide.title))
    words = f'<div class="question">{_prose(slide.question)}</div><div class="caption">{_prose(slide.caption)}</div>'
    return f"<section><h2>{title}</h2>{words}{'' if slide.is_text_only else ''.join(_frames(slide, options))}</section>"


def export_page(document: Document, options: FigureOptions, path: Path) -> None:
    options = FigureOptions(WIDTH, unit="px", text_scale=TEXT_SCALE, hidden=options.hidden, legend=options.legend)
    slides, sections = document.slides or document.scenes, []
    for index, slide in enumerate(slides, 1):
        announce(f"slide {index} of {len(slides)}")
        sections.append(_section(slide, options))
    page, script = ((RESOURCES / "web" / name).read_text(encoding="utf-8") for name in ("lesson.html", "lesson.js"))
    text = Template(page).substitute(
        title=escape(document.title or slides[0].title or "Lesson"),
        slides="\n".join(sections),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    with replacing(path) as file:
        file.write(text.encode("utf-8", "replace"))
