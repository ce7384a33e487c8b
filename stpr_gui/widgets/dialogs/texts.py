"""Small dialogs that ask for words or numbers, and the list of shortcuts."""

from collections.abc import Iterable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFormLayout, QGridLayout, QLineEdit, QPlainTextEdit, QScrollArea, QSpinBox, QWidget

from ...files.reading.names import LONGEST_NAME, clean_name
from ..style import label, named
from .common import Dialog

PLOT_KEYS = {
    "Move the cursor": "Arrows (Alt: finely)",
    "Use the tool": "Enter",
    "Drag with it": "Shift+Arrows",
    "Pan": "Ctrl+Arrows",
    "Choose a class": "1…9, 0, Ctrl+1, Ctrl+2",
    "Next control": "Tab",
}


def ask_names(
    parent: QWidget, title: str, names: dict[str, str], paragraph: tuple[str, str] | None = None
) -> list[str] | None:
    """New values for `names`, and then for the `paragraph`; None if cancelled."""
    dialog, form = Dialog(parent, title), QFormLayout()
    fields = [named(QLineEdit(value, maxLength=LONGEST_NAME), name) for name, value in names.items()]
    for name, field in zip(names, fields, strict=True):
        form.addRow(name, field)
    if paragraph:
        form.addRow(paragraph[0], text := named(QPlainTextEdit(paragraph[1], tabChangesFocus=True), paragraph[0]))
    dialog.fill(form)
    dialog.setMinimumWidth(520 if paragraph else 340)
    fields[0].selectAll()
    fields[0].setFocus()
    if not dialog.ask():
        return None
    return [clean_name(field.text()) for field in fields] + (
        [" ".join(text.toPlainText().split())[:2000]] if paragraph else []
    )


def ask_number(parent: QWidget, title: str, name: str, value: int, low: int, high: int) -> int | None:
    dialog, form = Dialog(parent, title), QFormLayout()
    form.addRow(name, field := named(QSpinBox(minimum=low, maximum=high, value=value), name))
    dialog.fill(form)
    field.selectAll()
    return field.value() if dialog.ask() else None


def show_shortcuts(parent: QWidget, actions: Iterable[QAction]) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    entries = list(PLOT_KEYS.items()) + [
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
        "The data sets of Ripley, Old Faithful, iris and Caithness come from R and its package MASS. "
        "They, and the quadprog library, are under the GPL."
    )
    dialog.cancel.hide()
    dialog.fill(label(f"STPR {version}", "title"), label(text, wrap=True))
    dialog.setMinimumWidth(440)
    dialog.ask()
