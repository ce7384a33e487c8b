"""Numbers for other programs: the points, the model, and tables of results."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from ..algorithms.core.numbers import feature_name
from ..scene.outcome import Outcome
from ..scene.points import Points
from ..scene.reports import report
from ..scene.scene import Scene
from .disk import FileProblem, replacing, write_text
from .reading.names import as_cell
from .reading.numerals import is_number

POINT_FORMATS = {".csv": "CSV", ".libsvm": "LIBSVM", ".mat": "STPRtool"}
_CSV_ENCODING = "utf-8-sig"  # without the mark, Excel garbles accents
_LATEX = {c: f"\\{c}" for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "−": "$-$", "–": "--", "∞": r"$\infty$",
    "σ": r"$\sigma$", "ε": r"$\varepsilon$", "×": r"$\times$",
}  # fmt: skip


def _csv_text(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _points_as_csv(scene: Scene, points: Points) -> str:
    names = [as_cell(name) for name in scene.classes]
    header = [as_cell(name or feature_name(j), is_header=True) for j, name in enumerate(scene.features)]
    rows = ([*x, names[k]] for x, k in zip(points.X.tolist(), points.labels.tolist(), strict=True))
    return _csv_text([[*header, "class"], *rows])


def _numeric_labels(scene: Scene, points: Points) -> list[int]:
    """The names themselves if they are whole numbers; else 1, 2, 3…"""
    own = all(
        name.removeprefix("-").isdecimal() and str(int(name)) == name and len(name) < 10 for name in scene.classes
    )
    return (np.array(scene.classes).astype(int)[points.labels] if own else points.labels + 1).tolist()


def export_points(scene: Scene, points: Points, path: Path) -> None:
    """The format follows the suffix. Coordinates keep every digit."""
    suffix = path.suffix.lower()
    if not len(points):
        raise FileProblem("There are no points to export.")
    if suffix == ".csv":
        write_text(path, _points_as_csv(scene, points), _CSV_ENCODING)
    elif suffix == ".libsvm":
        rows = zip(_numeric_labels(scene, points), points.X.tolist(), strict=True)
        line = " ".join(["{}", *(f"{j}:{{!r}}" for j in range(1, len(scene.features) + 1))]) + "\n"
        write_text(path, "".join(line.format(label, *x) for label, x in rows))
    elif suffix == ".mat":
        from scipy.io import savemat

        with replacing(path) as file:  # the toolbox numbers its classes from 1
            savemat(file, {"X": points.X.T, "y": points.labels[None] + 1.0, "class_names": np.array(scene.classes)})
    else:
        raise FileProblem(f"Points are exported as {', '.join(POINT_FORMATS)}, not as “{path.name}”.")


def export_model(outcome: Outcome, path: Path) -> None:
    if outcome.active.model is None:
        raise FileProblem(f"There is no model to export. {outcome.active.message}")
    write_text(
        path, json.dumps(report(outcome) | {"axes": outcome.scene.axis_names}, indent=1, ensure_ascii=False) + "\n"
    )


def table_as_csv(rows: Sequence[Sequence[str]]) -> str:
    return _csv_text([[cell if is_number(cell) or not cell else as_cell(cell) for cell in row] for row in rows])


def table_as_latex(rows: Sequence[Sequence[str]]) -> str:
    """A plain tabular, which needs no package. The first row is the header."""
    header, *body = (" & ".join("".join(_LATEX.get(c, c) for c in cell) for cell in row) + r" \\" for row in rows)
    alignment = "".join(
        "r" if all(is_number(cell) or len(cell) < 2 for cell in column[1:]) else "l"
        for column in zip(*rows, strict=True)
    )
    return "\n".join(
        [f"\\begin{{tabular}}{{{alignment}}}", r"\hline", header, r"\hline", *body, r"\hline", r"\end{tabular}", ""]
    )


def export_table(rows: Sequence[Sequence[str]], path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix == ".csv":
        write_text(path, table_as_csv(rows), _CSV_ENCODING)
    elif suffix == ".tex":
        write_text(path, table_as_latex(rows))
    else:
        raise FileProblem(f"Tables are exported as .csv or .tex, not as “{path.name}”.")
