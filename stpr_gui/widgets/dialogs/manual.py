"""The pages of docs/, in a window beside the main one."""

import re
from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextBlock, QTextCursor
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from ...locations import DOCS
from ..style import choose, column, combo, named, row

PAGES = {
    "manual.md": "The window",
    "teaching.md": "Teaching",
    "methods.md": "Methods",
    "lab.md": "Your own learner",
    "formats.md": "Files",
    "command-line.md": "The command line",
    "python.md": "Python",
    "paper.md": "The paper's experiment",
    "installing.md": "Installing",
    "performance.md": "Performance",
    "architecture.md": "Architecture",
}
IMAGE_WIDTH = 720


class Browser(QTextBrowser):
    def loadResource(self, kind: int, url: QUrl | str) -> Any:
        """Qt would show a wide image at its full size."""
        image = QImage(str(DOCS / QUrl(url).path()))
        if image.width() <= IMAGE_WIDTH:
            return super().loadResource(kind, url)
        return image.scaledToWidth(IMAGE_WIDTH, Qt.TransformationMode.SmoothTransformation)

    def _blocks(self) -> Iterator[QTextBlock]:
        return (self.document().findBlockByNumber(i) for i in range(self.document().blockCount()))

    def show_page(self, page: str, anchor: str = "") -> None:
        """Qt's Markdown sets no space above headings, and no anchors on them."""
        self.setSource(QUrl.fromLocalFile(DOCS / page))
        self.moveCursor(QTextCursor.MoveOperation.End if anchor else QTextCursor.MoveOperation.Start)
        for block in (block for block in self._blocks() if block.blockFormat().headingLevel()):
            spaced = block.blockFormat()
            spaced.setTopMargin(20)
            spaced.setBottomMargin(6)
            QTextCursor(block).setBlockFormat(spaced)
            if re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-") == anchor:
                self.setTextCursor(QTextCursor(block))


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("STPR manual")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.pages, self.browser = combo("Page", PAGES), named(Browser(openLinks=False), "Manual")
        self.pages.setMinimumContentsLength(22)
        self.browser.document().setDocumentMargin(18)
        self.setLayout(column(row(self.pages, None), self.browser, margins=(10, 10, 10, 10)))
        self.pages.activated.connect(lambda: self.browser.show_page(self.pages.currentData()))
        self.browser.anchorClicked.connect(self._follow)
        self.resize(IMAGE_WIDTH + 110, 660)
        self.browser.show_page(self.pages.currentData())
        self.browser.setFocus()

    def _follow(self, link: QUrl) -> None:
        """Only to another page: STPR never uses the network."""
        page = link.path() or self.pages.currentData()
        if page in PAGES:
            choose(self.pages, page)
            self.browser.show_page(page, link.fragment())
