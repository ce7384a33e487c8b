"""Small dialogs that ask for words or numbers, and the list of shortcuts."""

from collections.abc import Collection, Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QScrollArea,
    QSpinBox,
    QWidget,
)

from ...files.reading.names import MAX_NAME_LENGTH, clean_name
from ...scene.captions import clean_paragraphs
from ...scene.scene import MAX_CAPTION_LENGTH
from ..keyboard import key_name, with_modifier
from ..style import button, column, label, named, row
from .common import Dialog


def _plot_keys() -> dict[str, str]:
    return {
        "Move the cursor": "Arrows",
        "Move it finely": with_modifier("Alt", "Arrows"),
        "Use the tool": key_name("Return"),
        "Drag with it": with_modifier("Shift", "Arrows"),
        "Pan": with_modifier("Ctrl", "Arrows"),
        "Choose a class": f"1…9, 0, {key_name('Ctrl+1')}, {key_name('Ctrl+2')}",
        "Next control": key_name("Tab"),
    }


class TextDialog(Dialog):
    """Some names, and perhaps a caption. A text that is too long is never cut: the dialog says so, and stays."""

    def __init__(self, parent: QWidget, title: str, names: dict[str, str], caption: str | None) -> None:
        super().__init__(parent, title)
        self.form = form = QFormLayout()
        self.fields = {name: named(QLineEdit(value), name) for name, value in names.items()}
        for name, field in self.fields.items():
            form.addRow(name, field)
        self.caption = None if caption is None else named(QPlainTextEdit(caption, tabChangesFocus=True), "Caption")
        if self.caption:
            form.addRow("Caption", self.caption)
        self.fill(form)
        self.setMinimumWidth(520 if self.caption else 340)
        first = next(iter(self.fields.values()), self.caption)
        assert first
        first.selectAll()
        first.setFocus()
        self.texts: list[str] = []

    def typed(self) -> object:
        return self.caption.toPlainText() if self.caption else None

    def accept(self) -> None:
        typed = [(name, field.text().strip(), MAX_NAME_LENGTH) for name, field in self.fields.items()]
        self.texts = [clean_name(text) for _, text, _ in typed]
        if self.caption:
            self.texts.append(clean_paragraphs(self.caption.toPlainText()).strip())
            typed.append(("Caption", self.texts[-1], MAX_CAPTION_LENGTH))
        for name, text, limit in typed:
            if len(text) > limit:
                self.problem.setText(f"“{name}” has {len(text):,} characters, and the limit is {limit:,}; shorten it.")
                return
        super().accept()


def ask_names(parent: QWidget, title: str, names: dict[str, str]) -> list[str] | None:
    """New values for `names`; None if cancelled."""
    dialog = TextDialog(parent, title, names, None)
    return dialog.texts if dialog.ask() else None


def ask_choices(parent: QWidget, title: str, names: Sequence[str], chosen: Collection[int]) -> list[int] | None:
    """The indices of those that are ticked; None if cancelled."""
    dialog, listing, ticks = Dialog(parent, title), named(QListWidget(), title), Qt.CheckState
    listing.addItems(names)

    def tick(which: Collection[int]) -> None:
        for i in range(len(names)):
            listing.item(i).setCheckState(ticks.Checked if i in which else ticks.Unchecked)

    tick(set(chosen))
    every, none = button("All", "outlined"), button("None", "outlined")
    every.clicked.connect(lambda: tick(range(len(names))))
    none.clicked.connect(lambda: tick(()))
    dialog.fill(column(listing, row(every, none, None)))
    listing.setMinimumWidth(320)
    listing.setFocus()
    return [i for i in range(len(names)) if listing.item(i).checkState() == ticks.Checked] if dialog.ask() else None


def ask_number(parent: QWidget, title: str, name: str, value: int, low: int, high: int) -> int | None:
    dialog, form = Dialog(parent, title), QFormLayout()
    field = named(QSpinBox(minimum=low, maximum=high, value=value), name)
    form.addRow(name, field)
    dialog.fill(form)
    field.selectAll()
    return field.value() if dialog.ask() else None


def show_shortcuts(parent: QWidget, actions: Iterable[QAction]) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    entries = list(_plot_keys().items()) + [
        (action.property("title"), action.shortcut().toString(native))
        for action in actions
        if action.property("title") and action.shortcuts()
    ]
    sheet, rows = QWidget(), -(-len(entries) // 3)
    grid = QGridLayout(sheet)
    grid.setVerticalSpacing(4)
    for i, (title, keys) in enumerate(entries):
        grid.addWidget(label(title, "muted"), i % rows, 3 * (i // rows))
        grid.addWidget(label(keys), i % rows, 3 * (i // rows) + 1)
    for gap in 2, 5:
        grid.setColumnMinimumWidth(gap, 12)
    dialog, scroller = Dialog(parent, "Keyboard shortcuts", "Close"), QScrollArea(widgetResizable=True)
    scroller.setWidget(sheet)
    dialog.cancel.hide()
    dialog.fill(scroller)
    dialog.ensurePolished()
    dialog.resize(sheet.sizeHint().width() + 50, sheet.sizeHint().height() + 110)
    dialog.ask()


def show_about(parent: QWidget, version: str) -> None:
    dialog = Dialog(parent, "About STPR", "Close")
    text = (
        "Statistical pattern recognition, live. After V. Franc and V. Hlaváč, “New features of the Statistical Pattern "
        "Recognition Toolbox”, and E. Angelopoulou's lecture “Polynomial Classifiers”.\n\n"
        "The data sets of Ripley, Old Faithful, iris and Caithness come from R and its package MASS, "
        "and the ESL mixture from ElemStatLearn. They, and the quadprog library, are under the GPL.\n\n"
        "The penguins are from Gorman, Williams and Fraser (CC0). The wine data of Forina and others, and the digits "
        "of Alpaydin and Kaynak, are from the UCI Machine Learning Repository (CC BY 4.0)."
    )
    dialog.cancel.hide()
    dialog.fill(label(f"STPR {version}", "title"), label(text, wrap=True))
    dialog.setMinimumWidth(440)
    dialog.ask()
