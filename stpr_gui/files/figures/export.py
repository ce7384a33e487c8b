"""Writes figures: one picture, a run as an animation or as pages, or a lesson as a handout."""

from __future__ import annotations

import io
import logging
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from ...algorithms.core.progress import checkpoint
from ...picture.sheet import Sheet, sheet_of
from ...scene.captions import as_plain_text
from ...scene.document import Document
from ...scene.evaluation import Evaluator, evaluate
from ...scene.outcome import Outcome
from ...scene.scene import Scene
from ...scene.views import with_study
from ..disk import FileProblem, replacing
from .options import MAX_PIXELS, PIXELS_PER_INCH, FigureOptions

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from .page import Layout

FORMATS = ("png", "pdf", "svg", "eps", "gif")
MAX_FRAMES, LIFT_FRAMES = 60, 44
GIF_WIDTH = 800
MAX_GIF_PIXELS = 200_000_000  #: in all frames together, which are held in memory

_STYLE = {
    "text.parse_math": False,  # users' text stays text
    "text.hinting": "none",  # or text would be wider in pixels than it was measured
    "svg.fonttype": "none",
    "svg.hashsalt": "stpr",
}
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
_ONE_AT_A_TIME = threading.Lock()


@contextmanager
def _matplotlib() -> Iterator[None]:
    """Our own settings, whatever the user's matplotlibrc says. They are global, hence the lock."""
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    from matplotlib import style

    from .lettering import FONTS

    with _ONE_AT_A_TIME, style.context(["default", _STYLE, {"font.family": FONTS}]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        yield


def format_of(path: Path) -> str:
    format = path.suffix.lower().lstrip(".")
    if format not in FORMATS:
        raise FileProblem(f"A figure's name must end in one of .{', .'.join(FORMATS)}, unlike “{path.name}”.")
    return format


def _sheet(outcome: Outcome, options: FigureOptions, caption: str) -> Sheet:
    own_title = outcome.scene.title if outcome.scene.caption and not outcome.scene.is_asking else ""
    title = own_title if options.title is None else options.title
    formulas = options.formulas or outcome.scene.has_formulas
    sheet = sheet_of(outcome, options.curve, options.results, title if formulas else as_plain_text(title), caption)
    return sheet.with_axis_labels(options.x_label, options.y_label, formulas)


def scene_sheet(scene: Scene, options: FigureOptions, evaluator: Evaluator | None = None) -> Sheet:
    outcome = (evaluator or evaluate)(options.applied_to(scene))
    caption = scene.question if scene.is_asking else scene.caption
    return _sheet(outcome, options, caption if options.title is None else "")


def lesson_sheets(document: Document, options: FigureOptions) -> list[Sheet]:
    """Paper has no clicker and no table: a run that waits at its start is shown ended, and comparisons get figures."""
    sheets = []
    for number, scene in enumerate(document.slides, 1):
        compares = len(scene.shown) > 1 and scene.shown[0].step is None
        own = replace(options, results=options.results or compares, title=scene.title)
        sheet = scene_sheet(replace(scene.answered(), step=scene.step or None), own)
        if scene.step is not None:
            moment = f"Shown at step {scene.step:,}." if scene.step else "Shown at the end of the run."
            sheet = replace(sheet, notes=(moment, *sheet.notes))
        caption = "\n".join(filter(None, [scene.question, scene.caption]))
        sheets.append(replace(sheet, caption=caption, page=f"{number} / {len(document.slides)}"))
    return sheets


def shows_a_lift(scene: Scene) -> bool:
    return scene.study is not None and scene.study.kind == "surface"


def _lift_sheets(scene: Scene, options: FigureOptions, evaluator: Evaluator) -> list[Sheet]:
    """The camera sinks and turns while the points rise. The boundary reaches the plot when the cut has fallen."""
    assert scene.study
    sheets = []
    for share in np.linspace(0, 1, LIFT_FRAMES).tolist():
        left = (1 - min(1.6 * share, 1)) ** 2
        turn = scene.study.turn * (1 - left) * (0.6 + 0.4 * share)
        tilt = scene.study.tilt + (65 - scene.study.tilt) * left
        hidden = scene.hidden | {"regions", "boundary", "margins", "rings", "errors"} if share < 1 else scene.hidden
        moment = with_study(replace(scene, hidden=hidden), lift=share, turn=turn, tilt=tilt)
        sheets.append(_sheet(evaluator(moment), options, ""))
    return sheets


def run_sheets(scene: Scene, options: FigureOptions, evaluator: Evaluator | None = None) -> list[Sheet]:
    """The first steps one by one; later ones ever more sparsely, if there are too many."""
    evaluator, scene = evaluator or Evaluator(), options.applied_to(scene.answered())
    fit = evaluator(replace(scene, step=None)).active
    if shows_a_lift(scene) and fit.model and (fit.model.lift() or not fit.learner.curves):
        return _lift_sheets(scene, options, evaluator)
    if fit.run is None or not fit.learner.curves:
        raise FileProblem(
            fit.refusal or f"{fit.learner.title} has no steps to show with these settings; choose a stepped solver."
        )
    steps = np.arange(min(fit.index + 1, MAX_FRAMES))
    if fit.index >= MAX_FRAMES:
        steps = np.maximum(steps, np.geomspace(1, fit.index, MAX_FRAMES).round().astype(int) * (steps > 0))
    sheets = []
    for step in np.unique(steps).tolist():
        outcome = evaluator(replace(scene, step=step))
        sentence = outcome.active.step.sentence if outcome.active.step else ""
        caption = as_plain_text(f"Step {step:,} of {fit.index:,}. {sentence}")
        sheets.append(_sheet(outcome, options, caption))
    return sheets


def _save(layout: Layout, sheet: Sheet, file: BinaryIO, format: str, dpi: float) -> None:
    from .lettering import embedding_fonts_of

    figure = layout.figure(sheet, opaque=format == "eps")
    if format == "png":
        pixels = np.round(figure.get_size_inches() * dpi)
        if pixels.prod() > MAX_PIXELS:
            raise FileProblem(
                f"The image would have more than {MAX_PIXELS // 10**6} million pixels; lower its size or resolution."
            )
        figure.set_size_inches(*(pixels + 1e-3) / dpi)  # matplotlib rounds down
    extras = {"pil_kwargs": {"compress_level": 3}} if format == "png" else {"metadata": _UNDATED.get(format)}
    with embedding_fonts_of([figure]) if format == "eps" else nullcontext():
        figure.savefig(file, format=format, dpi=dpi, **extras)


def figure_of(sheet: Sheet, options: FigureOptions) -> Figure:
    with _matplotlib():
        from .page import Layout

        figure = Layout([sheet], options).figure(sheet)
        figure.draw_without_rendering()  # makes the ticks' labels while our settings hold
        return figure


def png_of(sheet: Sheet, options: FigureOptions, width: int | None = None) -> bytes:
    """For the clipboard or, at a given width, for a preview."""
    with _matplotlib():
        from .page import Layout

        layout, file = Layout([sheet], options), io.BytesIO()
        _save(
            layout, sheet, file, "png", options.resolution if width is None else width * PIXELS_PER_INCH / layout.width
        )
        return file.getvalue()


def export_figure(sheets: Sequence[Sheet], options: FigureOptions, path: Path, steady: bool = False) -> None:
    """Several sheets make a GIF's frames or a PDF's pages. `steady` gives them all one layout and one legend."""
    format = format_of(path)
    if len(sheets) > 1 and format not in ("gif", "pdf"):
        raise FileProblem(f"Several pictures need a .pdf or .gif file, not “{path.name}”.")
    with _matplotlib(), replacing(path) as file:
        from .page import Layout

        if sheets[0].page:
            options = options.on_paper()
        if format == "gif":
            options = replace(options, transparent=False)
        wordiest = max(sheets, key=lambda sheet: len(sheet.footer))
        samples = [*sheets[:3], sheets[len(sheets) // 2], wordiest, sheets[-1]]
        shared = Layout(samples, options) if steady else None

        def pages() -> Iterator[tuple[Layout, Sheet]]:
            for number, sheet in enumerate(sheets, 1):
                checkpoint(f"picture {number} of {len(sheets)}")
                yield shared or Layout([sheet], options), sheet

        if format == "gif":
            _write_gif(pages(), len(sheets), options, file)
        elif format == "pdf":
            _write_pdf(pages(), file)
        else:
            _save(*next(pages()), file, format, options.resolution)


def _write_pdf(pages: Iterator[tuple[Layout, Sheet]], file: BinaryIO) -> None:
    from matplotlib.backends.backend_pdf import PdfPages

    from .lettering import embedding_fonts_of

    figures = [layout.figure(sheet) for layout, sheet in pages]
    with embedding_fonts_of(figures), PdfPages(file, metadata=_UNDATED["pdf"]) as pdf:
        for number, figure in enumerate(figures, 1):
            checkpoint(f"page {number} of {len(figures)}")
            pdf.savefig(figure)


def _write_gif(pages: Iterator[tuple[Layout, Sheet]], count: int, options: FigureOptions, file: BinaryIO) -> None:
    from PIL import Image

    frames = []
    for layout, sheet in pages:
        png, width = io.BytesIO(), min(options.width, 2000) if options.unit == "px" else GIF_WIDTH
        if count * width**2 * layout.height / layout.width > MAX_GIF_PIXELS:
            raise FileProblem(
                f"The animation's {count} frames would have more than {MAX_GIF_PIXELS // 10**6} million pixels; "
                "lower its size."
            )
        _save(layout, sheet, png, "png", width * PIXELS_PER_INCH / layout.width)
        frames.append(
            Image.open(png).convert("RGB").quantize(255, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
        )
    reading_time = max(8000 // len(frames), 180) if len(frames) > 12 else 700
    pause = reading_time if sheet.caption else 80
    pauses = [900] + [pause] * (len(frames) - 1)
    pauses[-1] = 2500
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=pauses, loop=0)
