"""The list of kept copies, to open one or to discard some."""

from pathlib import Path

from PySide6.QtWidgets import QAbstractItemView, QDialogButtonBox, QListWidget, QWidget

from ..kept import kept_copies, title_of
from ..style import label, named
from .common import Dialog, ask


class KeptDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Kept copies", "Open")
        self.copies: list[Path] = []
        self.listing = named(QListWidget(), "Kept copies")
        self.listing.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.discard = self.buttons.addButton("Discard…", QDialogButtonBox.ButtonRole.ResetRole)
        self.discard.setAutoDefault(False)
        self.cancel.setText("Close")
        self.discard.clicked.connect(self._discard)
        self.listing.itemDoubleClicked.connect(self.accept)
        self.listing.itemSelectionChanged.connect(self._enable)
        explanation = "Unsaved work that something else replaced stays here until you discard it."
        self.fill(label(explanation, "muted", wrap=True), self.listing)
        self.resize(540, 420)
        self._list()

    @property
    def chosen(self) -> list[Path]:
        return [self.copies[index.row()] for index in self.listing.selectedIndexes()]

    def _list(self) -> None:
        self.listing.clear()
        self.copies = kept_copies()
        self.listing.addItems([title_of(copy) for copy in self.copies])
        self.listing.setCurrentRow(0)
        self._enable()

    def _enable(self) -> None:
        self.ok.setEnabled(len(self.chosen) == 1)
        self.discard.setEnabled(bool(self.chosen))

    def _discard(self) -> None:
        chosen = self.chosen
        if ask(self, f"Discard {'this copy' if len(chosen) == 1 else f'{len(chosen)} copies'} for good?", "Discard"):
            try:
                for copy in chosen:
                    copy.unlink(missing_ok=True)
            except OSError as error:
                self.problem.setText(f"A copy cannot be removed: {error.strerror}.")
            self._list()
