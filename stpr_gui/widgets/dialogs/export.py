"""The export dialog: a figure's options beside its live preview."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QCheckBox, QFormLayout, QGridLayout, QLabel, QLineEdit, QSizePolicy, QWidget

from ...files.disk import FileProblem
from ...files.figures.export import png_of
from ...files.figures.options import PER_INCH, PRESETS, FigureOptions
from ...files.reading.numerals import parse_number
from ...picture.sheet import Sheet
from ...picture.themes import THEMES
from ...scene.scene import LAYERS, Scene
from ..style import choose, column, combo, label, named, row
from ..worker import Job, Worker
from .common import Dialog

PRESET_TITLES = {
    "default": "Handout, 16 cm wide",
    "slide": "Slide, 1920 × 1080",
    "column": "Paper column, 8.5 cm",
    "greyscale": "Greyscale print",
}
FORMAT_TITLES = {"pdf": "PDF", "png": "PNG", "svg": "SVG", "eps": "EPS"}
RUN_TITLES = {"run.gif": "The run, as an animated GIF", "run.pdf": "The run, a PDF page per step"}
LESSON_TITLES = {
    "lesson.pdf": "The lesson, as a handout on A4",
    "letter.pdf": "The lesson, as a handout on Letter",
    "lesson.html": "The lesson, as a web page",
}
#: The fields that are typed in, each with the option that it sets.
NUMBERS = {"Width": "width", "Height": "height", "Resolution (dpi)": "dpi", "Text size": "text_scale"}
TEXTS = {"Title": "title", "Horizontal axis": "x_label", "Vertical axis": "y_label"}
SWITCHES = {
    "legend": "Legend",
    "transparent": "Transparent",
    "curve": "The run's curve",
    "results": "Settings and errors",
    "formulas": "$…$ as formulas",
}


class ExportDialog(Dialog):
    """`sheet(options)` is called in the background."""

    def __init__(
        self,
        parent: QWidget,
        scene: Scene,
        sheet: Callable[[FigureOptions], Sheet],
        kinds: dict[str, str],
        last: FigureOptions,
        layers: list[str],
        first_slide: Callable[[FigureOptions], Sheet] | None = None,
    ) -> None:
        super().__init__(parent, "Export figure", "Export…")
        self.scene, self.sheet, self.options, self.worker = scene, sheet, last, Worker(self)
        self.first_slide = first_slide or sheet
        self.kind, self.preset = combo("Format", kinds), combo("Preset", PRESET_TITLES | {"": "Custom"})
        self.unit = combo("Unit", {"cm": "cm", "in": "inches", "px": "pixels"})
        self.unit.setMinimumContentsLength(4)
        self.theme = combo("Colours", {key: theme.name for key, theme in THEMES.items()})
        #: What the texts say until they are edited.
        self.own_texts = dict(zip(TEXTS, (scene.title if scene.caption else "", *scene.axis_names), strict=True))
        self.fields = {name: named(QLineEdit(), name) for name in NUMBERS | TEXTS}
        for name, key in TEXTS.items():
            typed = getattr(last, key)
            self.fields[name].setText(self.own_texts[name] if typed is None else typed)
        self.fields["Height"].setPlaceholderText("auto")
        self.switches = {key: QCheckBox(title) for key, title in SWITCHES.items()}
        for key, switch in self.switches.items():
            switch.setChecked(getattr(last, key))
        self.switches["results"].setEnabled(bool(layers))
        self.switches["curve"].setEnabled(bool(scene.learner.curves and layers))
        self.layers = {key: QCheckBox(LAYERS[key]) for key in layers}
        for key, box in self.layers.items():
            box.setChecked(last.applied_to(scene).shows(key))
        self.preview = named(QLabel("Drawing…", alignment=Qt.AlignmentFlag.AlignCenter), "Preview")
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._lay_out()
        self._show(last)
        self.preset.activated.connect(lambda: self._show(PRESETS.get(self.preset.currentData(), self.options)))
        self.unit.activated.connect(self._convert)
        self.theme.activated.connect(self._read)
        self.kind.currentIndexChanged.connect(self._read)
        for field in self.fields.values():
            field.textEdited.connect(self._read)
        for switch in (*self.switches.values(), *self.layers.values()):
            switch.clicked.connect(self._read)
        self.worker.finished.connect(self._show_preview)
        self.worker.failed.connect(lambda job, error: self._complain(error))
        self.finished.connect(self.worker.close)

    def _lay_out(self) -> None:
        form, grid, panel = QFormLayout(), QGridLayout(), QWidget()
        form.addRow("Format", self.kind)
        form.addRow("Preset", self.preset)
        form.addRow("Size", row(self.fields["Width"], label("×"), self.fields["Height"], self.unit, spacing=4))
        form.addRow("Colours", self.theme)
        for name in "Resolution (dpi)", "Text size", *TEXTS:
            form.addRow(name, self.fields[name])
        for i, switch in enumerate((*self.switches.values(), *self.layers.values())):
            grid.addWidget(switch, *divmod(i, 2))
        panel.setLayout(column(form, grid, None, spacing=12))
        panel.setFixedWidth(360)
        self.fill(row(panel, self.preview, spacing=16))
        self.resize(980, 600)

    def _show(self, options: FigureOptions) -> None:
        for name, key in NUMBERS.items():
            value = getattr(options, key)
            self.fields[name].setText("" if value is None else f"{value:.5g}")
        choose(self.unit, options.unit)
        choose(self.theme, options.theme)
        self._read()

    def _convert(self) -> None:
        """The same size in another unit."""
        old, unit = self.options, self.unit.currentData()
        per_inch = PER_INCH | {"px": old.resolution}
        factor = per_inch[unit] / old.units_per_inch
        for name, side in ("Width", old.width), ("Height", old.height):
            self.fields[name].setText("" if side is None else f"{round(side * factor, 0 if unit == 'px' else 2):g}")
        self._read()

    def _format(self) -> FigureOptions:
        """The options that a preset stands for."""
        numbers: dict[str, Any] = {key: parse_number(self.fields[name].text()) for name, key in NUMBERS.items()}
        if not self.fields["Height"].text().strip():
            numbers["height"] = None
        return FigureOptions(unit=self.unit.currentData(), theme=self.theme.currentData(), **numbers)

    def _contents(self) -> dict[str, Any]:
        """The other options. What is as in the scene is left out, so that each slide of a lesson keeps its own."""
        contents: dict[str, Any] = {key: switch.isChecked() for key, switch in self.switches.items()}
        for name, key in TEXTS.items():
            text = self.fields[name].text().strip()
            if text != self.own_texts[name]:
                contents[key] = text
        unchecked = {key for key, box in self.layers.items() if not box.isChecked()}
        hidden = self.scene.hidden.difference(self.layers) | unchecked
        if hidden != self.scene.hidden:
            contents["hidden"] = hidden
        return contents

    def _read(self) -> None:
        self.fields["Resolution (dpi)"].setEnabled(self.unit.currentData() != "px")
        try:
            format = self._format()
        except FileProblem as problem:
            self.worker.cancel()
            self._complain(problem)
            return
        self.options = replace(format, **self._contents())
        self.ok.setEnabled(True)
        choose(self.preset, next((key for key, preset in PRESETS.items() if preset == format), ""))
        is_lesson = self.kind.currentData() in LESSON_TITLES
        for field in self.unit, self.preset, self.fields["Width"], self.fields["Height"], self.fields["Title"]:
            field.setEnabled(not is_lesson)
        shown = (
            (self.first_slide, replace(self.options, height=None).on_paper())
            if is_lesson
            else (self.sheet, self.options)
        )
        self.worker.submit(Job(partial(_preview, *shown, round(600 * self.devicePixelRatioF())), key="preview"))

    def _complain(self, error: Exception) -> None:
        self.problem.setText(str(error))
        self.ok.setEnabled(False)

    def _show_preview(self, job: Job, png: bytes) -> None:
        self.problem.setText("")
        pixmap, ratio = QPixmap(), self.devicePixelRatioF()
        pixmap.loadFromData(png)
        pixmap = pixmap.scaled(
            self.preview.size() * ratio, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
        pixmap.setDevicePixelRatio(ratio)
        self.preview.setPixmap(pixmap)


def _preview(sheet: Callable[[FigureOptions], Sheet], options: FigureOptions, width: int) -> bytes:
    return png_of(sheet(options), options, 2 * width)
