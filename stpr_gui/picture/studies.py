"""Pictures of a study's findings."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ..algorithms.core.marks import Cells
from ..algorithms.core.numbers import Array, number, percent
from ..scene.outcome import Outcome
from ..scene.points import NO_POINTS
from ..scene.sampling import Decomposition, LearningCurve
from ..scene.scene import Scene, Study
from ..scene.studies import MEASURES, Confusion, Finding, Folds, Roc, Sweep
from ..scene.view import View
from ..scene.views import with_study
from .axes import named_axis, numeric_axis
from .marks import MarkPainter
from .polylines import joined, rectangles, simplified
from .primitives import Axis, Fill, Legend, Markers, Picture, Primitive, Stroke, Swatch, Symbol, Target, Text, Viewport
from .themes import DASHED, DOTTED, Theme, faded, mixed


def study_picture(
    finding: Finding | LearningCurve | Decomposition, outcome: Outcome, theme: Theme, width: float, height: float
) -> Picture:
    study = outcome.scene.study or Study()
    if isinstance(finding, Confusion):
        picture = _confusion(finding, theme, width, height)
        return replace(picture, targets=tuple(_cells(finding))) if outcome.scene.image_shape else picture
    if isinstance(finding, Roc):
        return _roc(finding, study.threshold, theme, width, height)
    if isinstance(finding, Folds):
        return _folds(finding, theme, width, height)
    if isinstance(finding, LearningCurve):
        x = _value_axis("training points", finding.sizes, width / (3.3 * theme.text_size))
        picture = _loss_curves(finding.losses, finding.is_error, theme, width, height)
        return replace(picture, x=x, title="Learning curve")
    if isinstance(finding, Decomposition):
        return _decomposition(finding, theme, width, height)
    if isinstance(finding, Sweep):
        present = outcome.active.model.params if outcome.active.model else {}
        places = [
            place_among(values, present.get(p.key), p.log)
            for p, values in zip(finding.parameters, finding.values, strict=True)
        ]
        if len(places) == 1:
            return _curves(finding, places[0], theme, width, height)
        return _heat_map(finding, places, study.measure, theme, width, height)
    return Picture(Viewport.of(View(), width, height), (), Axis(), Axis(), {}, notice=finding)


def _slots(columns: int, low: float, high: float, width: float, height: float) -> Viewport:
    return Viewport.of(View(0, columns, low, high, equal=False), width, height)


def _shaded(values: Array, texts: Array, viewport: Viewport, theme: Theme) -> list[Primitive]:
    """A table of cells, shaded by `values` from 0 to 1, with the first row at the top."""
    rows, columns = values.shape
    cells = Cells(np.arange(columns + 1.0), np.arange(rows, -1.0, -1), 0.62 * values)
    primitives = list(MarkPainter(viewport, theme, np.empty(0), NO_POINTS).paint(cells))
    cell_width, cell_height = np.abs(viewport.scale)
    size = min(1.4 * theme.text_size, cell_height / 1.3, cell_width / (0.66 * max(map(len, texts.flat)) + 0.3))
    if size >= 0.55 * theme.text_size:
        primitives += [
            Text(np.array([j + 0.5, rows - i - 0.5]), str(text), theme.ink, size)
            for (i, j), text in np.ndenumerate(texts)
        ]
    return primitives


def _ring(x: float, y: float, theme: Theme) -> Markers:
    return Markers(
        np.array([[x, y]]), Symbol("circle", 14 * theme.scale, faded(theme.paper, 0.6), theme.alarm, 2.6 * theme.scale)
    )


def _confusion(confusion: Confusion, theme: Theme, width: float, height: float) -> Picture:
    counts, em = confusion.counts, theme.text_size
    viewport = _slots(len(counts), 0, len(counts), width, height)
    primitives = _shaded(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1), counts.astype(str), viewport, theme)
    x = named_axis("predicted class", confusion.classes, width / (0.6 * em))
    y = named_axis("true class", confusion.classes, height / (1.1 * em), downwards=True)
    error = (counts.sum() - counts.trace()) / (counts.sum() + confusion.undecided)
    title = f"Confusion matrix: {MEASURES[confusion.measure]} error {percent(error)}"
    if confusion.undecided:
        title += f", {confusion.undecided:,} undecided"
    return Picture(viewport, tuple(primitives), x, y, {}, title)


def _show_cell(cell: tuple[int, int], scene: Scene, *_: object) -> Scene:
    return with_study(scene, kind="images", cell=cell)


def _cells(confusion: Confusion) -> Iterator[Target]:
    size, slots = len(confusion.counts), confusion.slots.tolist()
    for row, column in np.argwhere(confusion.counts).tolist():
        corners = np.array([[column, size - row], [column + 1, size - row - 1]])
        yield Target(
            corners, "Click to see these images.", partial(_show_cell, (slots[row], slots[column])), "Show images"
        )


def _roc(roc: Roc, threshold: float, theme: Theme, width: float, height: float) -> Picture:
    viewport, em = Viewport.of(View(-2, 102, -4, 104, equal=False), width, height), theme.text_size

    def line(curve: Array) -> Array:
        kept = np.linspace(0, len(curve) - 1, len(curve) if len(curve) < 4000 else 500).astype(int)
        return simplified(100 * curve[kept], viewport)

    index, curve = roc.index_of(threshold), line(roc.curve)
    x, y = 100 * roc.false_positives[index], 100 * roc.true_positives[index]
    mean = Stroke(curve, theme.accent, 2 * theme.scale)
    folds = Stroke(
        joined([line(fold) for fold in roc.folds if len(roc.folds) > 1]), faded(theme.muted, 0.4), theme.scale
    )
    legend: Legend = {f"mean of {len(roc.folds)} folds": mean, "one fold": folds} if len(roc.folds) > 1 else {}
    sentence = f"f > {number(threshold)}: {y:.1f} % true, {x:.1f} % false"
    primitives = (
        Fill(np.vstack([curve, [[100, 0], [0, 0]]]), mixed(theme.paper, theme.accent, 0.1)),
        Stroke(np.array([[0.0, 0], [100, 100]]), theme.muted, theme.scale, DOTTED),
        folds,
        mean,
        _ring(x, y, theme),
        Text(np.array([54, 8]), sentence, theme.ink, min(em, width / 21), faded(theme.paper, 0.85)),
    )
    title = f"ROC of class {roc.positive}, {MEASURES[roc.measure]}: area {roc.area:.3f}"
    axes = (
        numeric_axis("false positives (%)", 0, 100, width / (6 * em)),
        numeric_axis("true positives (%)", 0, 100, height / (3 * em)),
    )
    return Picture(viewport, primitives, *axes, legend, title)


def _loss_axis(losses: Array, is_error: bool, theme: Theme, height: float) -> tuple[float, float, Axis]:
    low, high = (0 if is_error else float(np.nanmin(losses))), float(np.nanmax(losses))
    margin = 0.1 * (high - low) or 1
    low, high = low - margin * (0.3 if is_error else 1), high + margin
    return low, high, numeric_axis("error (%)" if is_error else "−log p(x)", low, high, height / (3 * theme.text_size))


def _folds(folds: Folds, theme: Theme, width: float, height: float) -> Picture:
    factor, count = 100 if folds.is_error else 1, len(folds.losses)
    low, high, y = _loss_axis(factor * folds.losses, folds.is_error, theme, height)
    left, floor = np.arange(count) + 0.2, np.full(count, 0 if folds.is_error else low)
    mean = Stroke(
        np.array([[0, factor * folds.mean], [count, factor * folds.mean]]), theme.alarm, 2 * theme.scale, DASHED
    )
    bars = Fill(rectangles(left, left + 0.6, floor, factor * folds.losses), mixed(theme.paper, theme.accent, 0.7))
    x = named_axis("fold", tuple(str(k + 1) for k in range(count)), width / (0.6 * theme.text_size))
    spread = factor * folds.losses.std(ddof=1) / count**0.5
    sentence = (
        f"error {100 * folds.mean:.1f} ± {spread:.1f} %"
        if folds.is_error
        else f"−log p(x) = {number(folds.mean)} ± {number(spread, 2)}"
    )
    return Picture(
        _slots(count, low, high, width, height),
        (bars, mean),
        x,
        y,
        {"mean": mean},
        f"{count}-fold cross-validation: {sentence}",
    )


def place_among(values: list[float], value: float | None, log: bool) -> float:
    """Where a value lies among the slots; NaN outside them."""
    if value is None or not values[0] <= value <= values[-1]:
        return np.nan
    warp = np.log if log and values[0] > 0 else np.asarray
    return float(np.interp(warp(value), warp(values), np.arange(len(values)))) + 0.5


def _value_axis(label: str, values: list[float], room: float) -> Axis:
    texts = [f"{value:g}".replace("e+0", "e").replace("e-0", "e-").replace("-", "−") for value in values]
    texts = [
        f"{value:.0e}".replace("e+0", "e") if value >= 1e4 else text for text, value in zip(texts, values, strict=True)
    ]
    every = int(np.ceil(len(texts) / max(room, 1)))
    return Axis(label, tuple((i + 0.5, text) for i, text in enumerate(texts) if i % every == 0))


def _loss_curves(losses: dict[str, Array], is_error: bool, theme: Theme, width: float, height: float) -> Picture:
    """With a slot for each entry, and no horizontal axis yet."""
    factor = 100 if is_error else 1
    low, high, y = _loss_axis(factor * np.array(list(losses.values())), is_error, theme, height)
    legend: Legend = {}
    primitives: list[Primitive] = []
    styles = {
        "train": (theme.muted, DOTTED, "square"),
        "cv": (theme.accent, (), "circle"),
        "test": (theme.palette[1], DASHED, "triangle"),
    }
    for measure, own in losses.items():
        colour, dashes, shape = styles[measure]
        if np.isfinite(own).any():
            line = np.column_stack([np.arange(len(own)) + 0.5, factor * own])
            line[~np.isfinite(own)] = np.nan
            legend[f"{MEASURES[measure]} {'error' if is_error else 'loss'}"] = stroke = Stroke(
                line, colour, 1.8 * theme.scale, dashes
            )
            primitives += [stroke, Markers(line[np.isfinite(own)], Symbol(shape, 6 * theme.scale, colour))]
    return Picture(_slots(len(own), low, high, width, height), tuple(primitives), Axis(), y, legend)


def _curves(sweep: Sweep, place: float, theme: Theme, width: float, height: float) -> Picture:
    (parameter,), (values,) = sweep.parameters, sweep.values
    picture = _loss_curves(sweep.losses, sweep.is_error, theme, width, height)
    if np.isfinite(place):
        view = picture.viewport.view
        stroke = Stroke(np.array([[place, view.bottom], [place, view.top]]), theme.alarm, 1.5 * theme.scale)
        legend = picture.legend | {f"present {parameter.symbol}": stroke}
        picture = replace(picture, primitives=(*picture.primitives, stroke), legend=legend)
    title = f"Sweep of {parameter.label}"
    if np.isfinite(sweep.losses["cv"]).any():
        best = np.nanargmin(sweep.losses["cv"])
        title = f"Cross-validation is best at {parameter.symbol} = {number(values[best])}"
        title += f": {percent(sweep.losses['cv'][best])}" if sweep.is_error else ""
    return replace(picture, x=_value_axis(parameter.label, values, width / (3.3 * theme.text_size)), title=title)


def _decomposition(parts: Decomposition, theme: Theme, width: float, height: float) -> Picture:
    """Stacked bars. The dot is the expected error, which lies inside the bias where the variance is negative."""
    tops = 100 * np.cumsum([0 * parts.bias, 0 * parts.bias + parts.noise, parts.bias, parts.variance], axis=0)
    shown = np.flatnonzero(np.isfinite(tops[-1]))
    _, high, y = _loss_axis(np.append(tops, 1), True, theme, height)
    colours = {
        "Bayes error": theme.hairline,
        "bias": theme.blended(faded(theme.palette[1], 0.7)),
        "variance": theme.blended(faded(theme.accent, 0.7)),
    }
    primitives: list[Primitive] = [
        Fill(rectangles(shown + 0.15, shown + 0.85, tops[i, shown], np.maximum(tops[i], tops[i + 1])[shown]), colour)
        for i, colour in enumerate(colours.values())
    ]
    dots = Markers(np.column_stack([shown + 0.5, tops[-1, shown]]), Symbol("circle", 7 * theme.scale, theme.ink))
    legend: Legend = {name: Swatch((colour,)) for name, colour in colours.items()}
    x = _value_axis(parts.parameter.label, parts.values, width / (3.3 * theme.text_size)) if parts.parameter else Axis()
    viewport = _slots(len(parts.values), 0, high, width, height)
    return Picture(viewport, (*primitives, dots), x, y, legend | {"expected error": dots}, "Bias and variance")


def _heat_map(sweep: Sweep, places: list[float], measure: str, theme: Theme, width: float, height: float) -> Picture:
    measure = next(m for m in (measure, "cv", "train") if np.isfinite(sweep.losses[m]).any())
    losses = sweep.losses[measure].T[::-1] * (100 if sweep.is_error else 1)
    viewport, em = _slots(losses.shape[1], 0, len(losses), width, height), theme.text_size
    # Shade by rank among the values, or a few hopeless settings would wash out all the good ones.
    ranks = np.searchsorted(np.sort(losses.ravel()), losses) / np.isfinite(losses).sum()
    texts = np.vectorize(lambda loss: f"{loss:.1f}" if sweep.is_error else number(loss))(losses)
    primitives = _shaded(
        np.where(np.isfinite(losses), (1 - ranks) ** 2, 0), np.where(np.isfinite(losses), texts, "–"), viewport, theme
    )
    if np.isfinite(places).all():  # a box around the present values' cell, or the cells that they lie between
        edges = [edge for place in places for edge in (np.floor(place - 0.499), np.ceil(place + 0.499))]
        primitives.append(Stroke(rectangles(*np.array(edges)), theme.alarm, 2.2 * theme.scale))
    axes = (
        _value_axis(p.label, values, room)
        for p, values, room in zip(sweep.parameters, sweep.values, (width / (3.3 * em), height / em), strict=True)
    )
    title = f"{MEASURES[measure].capitalize()} {'error (%)' if sweep.is_error else '−log p(x)'}, shaded where low"
    return Picture(viewport, tuple(primitives), next(axes), next(axes), {}, title)
