"""Numbers for other programs: the points, the model, tables of results, and a script that repeats the fit."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from ..scene.evaluation import Outcome
from ..scene.reports import plain, report
from ..scene.scene import Points, Scene
from .disk import FileProblem, replacing, write_text
from .reading.names import as_cell
from .reading.numerals import is_number

POINT_FORMATS = {".csv": "CSV", ".libsvm": "LIBSVM", ".mat": "STPRtool"}
_LATEX = {c: f"\\{c}" for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "−": "$-$", "–": "--", "∞": r"$\infty$",
    "σ": r"$\sigma$", "ε": r"$\varepsilon$", "×": r"$\times$",
}  # fmt: skip


def csv_text(rows: Iterable[Sequence[object]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def points_as_text(scene: Scene, points: Points, delimiter: str = ",") -> str:
    names = [as_cell(name) for name in scene.classes]
    header = [as_cell(name or default, is_header=True) for name, default in zip(scene.axes, Scene.axes, strict=True)]
    rows = ([x, y, names[k]] for (x, y), k in zip(points.xy.tolist(), points.labels.tolist(), strict=True))
    return csv_text([[*header, "class"]], delimiter) + csv_text(rows, delimiter)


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
        write_text(path, points_as_text(scene, points), "utf-8-sig")  # without the mark, Excel garbles accents
    elif suffix == ".libsvm":
        rows = zip(_numeric_labels(scene, points), points.xy.tolist(), strict=True)
        write_text(path, "".join(f"{label} 1:{x!r} 2:{y!r}\n" for label, (x, y) in rows))
    elif suffix == ".mat":
        from scipy.io import savemat

        with replacing(path) as file:  # the toolbox numbers its classes from 1
            savemat(file, {"X": points.xy.T, "y": points.labels[None] + 1.0, "class_names": np.array(scene.classes)})
    else:
        raise FileProblem(f"Points are exported as {', '.join(POINT_FORMATS)}, not as “{path.name}”.")


def export_model(outcome: Outcome, path: Path) -> None:
    if outcome.active.model is None:
        raise FileProblem(f"There is no model to export. {outcome.active.message}")
    write_text(path, json.dumps(report(outcome) | {"axes": outcome.scene.axes}, indent=1, ensure_ascii=False) + "\n")


def table_as_csv(rows: Sequence[Sequence[str]]) -> str:
    return csv_text([[cell if is_number(cell) or not cell else as_cell(cell) for cell in row] for row in rows])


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
    if path.suffix.lower() not in (".csv", ".tex"):
        raise FileProblem(f"Tables are exported as .csv or .tex, not as “{path.name}”.")
    if path.suffix.lower() == ".tex":
        write_text(path, table_as_latex(rows))
    else:
        write_text(path, table_as_csv(rows), "utf-8-sig")


def python_script(outcome: Outcome) -> str:
    """A script that holds the data and repeats the active learner's fit."""
    scene, fit = outcome.scene, outcome.active
    if fit.model is None or fit.run is None:
        raise FileProblem(f"There is no fit to copy. {fit.message}")
    data, plugin = fit.run.data, fit.learner.plugin_file()
    lines = [
        "import numpy as np",
        "",
        f"from stpr_gui.algorithms import {'Gaussian, ' * bool(data.gaussians)}make_learner",
        "",
    ]
    if plugin:
        lines[3:] = ["from stpr_gui.plugins import load_plugin", "", f"load_plugin({plugin!r})"]
    inputs = []
    if len(data.X):
        lines.append(f"X = np.array({data.X.tolist()!r})")
        lines.append(f"y = np.array({data.y.tolist()!r})  # 0, 1… stand for {data.classes.tolist()!r}")
        inputs += ["X", "y"]
    if data.gaussians:
        lines += [
            "gaussians = [",
            *(f"    Gaussian({g.mean.tolist()}, {g.covariance.tolist()}, {g.label})," for g in data.gaussians),
            "]",
        ]
        inputs.append("gaussians=gaussians")
    if data.table is not None:
        lines.append(f"table = {data.table.counts.tolist()!r}")
        inputs.append("table=table")
    settings = {
        key: plain(value)
        for key, value in fit.model.params.items()
        if key != "max_steps" or fit.learner.settings()[key]
    }
    lines += [
        "",
        f"learner = make_learner({', '.join([repr(fit.learner.id), *(f'{k}={v!r}' for k, v in settings.items())])})",
    ]
    if fit.index == fit.run.last_index:
        lines.append(f"model = learner.fit({', '.join(inputs)})")
    else:
        lines.append(
            f"model = next(step for i, step in enumerate(learner.steps({', '.join(inputs)})) if i == {fit.index}).model"
        )
    lines.append("print(model.status, model.values)")
    if fit.model.is_classifier and len(scene.points):
        lines.append('print("training error:", np.mean(model.predict(X) != y))')
    return "\n".join(lines) + "\n"
