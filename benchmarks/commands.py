"""Whole commands, files, and starting up."""

import os
import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from stpr_gui.algorithms import BUILT_IN, SVM
from stpr_gui.files.figures.export import export_figure, scene_sheet
from stpr_gui.files.figures.options import FigureOptions
from stpr_gui.files.numbers import export_points
from stpr_gui.files.opening import open_file
from stpr_gui.files.scene_writer import save_document
from stpr_gui.scene.document import Document
from stpr_gui.scene.evaluation import evaluate
from stpr_gui.scene.scene import Study
from stpr_gui.scene.studies import examine

from .harness import line, median_ms, ratio, scene_for, table

_BARE_WINDOW = """
import os, pyqtgraph
application, window = pyqtgraph.mkQApp(), pyqtgraph.PlotWidget()
window.resize(1280, 720); window.plot([0, 1], [0, 1]); window.show()
application.processEvents(); window.repaint(); os._exit(0)
"""
_FIRST_BOUNDARY = """
import os
from stpr_gui import cli
from stpr_gui.widgets import window
shown = window.Window.show
def show(self):
    self.live.redraw.connect(lambda: self.live.is_current and (self.repaint(), os._exit(0)))
    shown(self)
window.Window.show = show
cli.main([])
"""
_SCIKIT_LEARN = """
import sys, numpy, sklearn.svm
table = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1, usecols=(0, 1), encoding="utf-8")
y = numpy.arange(len(table)) % 2
print(sklearn.svm.SVC(C=10, gamma=2).fit(table, y).score(table, y))
"""


def command_ms(*arguments: object, budget: float = 2.5) -> float:
    return median_ms(
        partial(subprocess.run, [sys.executable, *map(str, arguments)], capture_output=True, check=True), budget
    )


def start(sizes: list[int], seed: int) -> None:
    table("Start to the first picture (ms)", "STPR, with Ripley's boundary", "A bare pyqtgraph window", "Ratio")
    ours, bare = (command_ms("-c", program, budget=8) for program in (_FIRST_BOUNDARY, _BARE_WINDOW))
    line(ours, bare, ratio(ours, bare))

    table("Whole commands on a CSV file (ms)", "Command", *(f"{n:,}" for n in sizes))
    paths = [Path(os.environ["STPR_HOME"], f"{n}.csv") for n in sizes]
    for n, path in zip(sizes, paths, strict=True):
        scene = scene_for(SVM(), "ripley", n, seed)
        export_points(scene, scene.points, path)
    line("a scikit-learn script, SVC", *(command_ms("-c", _SCIKIT_LEARN, path) for path in paths))
    for id in BUILT_IN:
        line(
            f"`stpr fit --learner {id}`",
            *(command_ms("-m", "stpr_gui", "fit", path, "--learner", id, budget=1) for path in paths),
        )
    line(
        "`stpr plot -o f.pdf`",
        *(command_ms("-m", "stpr_gui", "plot", path, "-o", path.with_suffix(".pdf")) for path in paths),
    )


def files(sizes: list[int], seed: int) -> None:
    sizes, folder, rows = [*sizes, 200_000], Path(os.environ["STPR_HOME"]), {}
    for n in sizes:
        scene = scene_for(SVM(), "ripley", n, seed)
        jobs = {
            "save a scene": partial(save_document, Document((scene,)), folder / "f.stpr"),
            "open a scene": partial(open_file, folder / "f.stpr"),
        }
        for suffix in "csv", "libsvm", "mat":
            jobs[f"write .{suffix}"] = partial(export_points, scene, scene.points, folder / f"f.{suffix}")
            jobs[f"open .{suffix}"] = partial(open_file, folder / f"f.{suffix}")
        sheet = scene_sheet(scene, FigureOptions())
        for suffix in "png", "pdf", "svg", "eps":
            jobs[f"export .{suffix}"] = partial(export_figure, [sheet], FigureOptions(), folder / f"f.{suffix}")
        jobs["sweep C, 5 folds"] = partial(examine, evaluate(replace(scene, study=Study("sweep", keys=("C",)))))
        for name, job in jobs.items():
            rows.setdefault(name, []).append("–" if name.startswith("sweep") and n > 20_000 else median_ms(job, 1.5, 5))
    table("Files, figures and sweeps (ms)", "", *(f"{n:,}" for n in sizes))
    for name, cells in rows.items():
        line(name, *cells)
