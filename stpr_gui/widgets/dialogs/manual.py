"""The pages of docs/, in a window beside the main one."""

import re
from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QKeySequence, QShortcut, QTextBlock, QTextCursor, QTextFormat
from PySide6.QtWidgets import QDialog, QLineEdit, QTextBrowser, QWidget

from ...locations import DOCS
from ..style import button, choose, column, combo, named, row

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
        return image.scaledToWidth(min(image.width(), IMAGE_WIDTH), Qt.TransformationMode.SmoothTransformation)

    def _blocks(self) -> Iterator[QTextBlock]:
        return (self.document().findBlockByNumber(i) for i in range(self.document().blockCount()))

    def show_page(self, page: str, anchor: str = "") -> None:
        """Qt's Markdown sets no anchors on headings."""
        self.setMarkdown((DOCS / page).read_text(encoding="utf-8"))
        self.moveCursor(QTextCursor.MoveOperation.End if anchor else QTextCursor.MoveOperation.Start)
        for block in self._blocks():
            _space(block)
            if block.blockFormat().headingLevel() and _anchor_of(block.text()) == anchor:
                self.setTextCursor(QTextCursor(block))


def _anchor_of(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _space(block: QTextBlock) -> None:
    """Room above headings and paragraphs. Long lines of code wrap."""
    cursor, spaced = QTextCursor(block), block.blockFormat()
    if not cursor.currentTable():
        is_code = spaced.hasProperty(QTextFormat.Property.BlockCodeFence)
        spaced.setTopMargin(20 if spaced.headingLevel() else 0 if is_code else 8)
        spaced.setBottomMargin(0 if is_code else 8)
        spaced.setNonBreakableLines(False)
        cursor.setBlockFormat(spaced)


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("STPR manual")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.pages, self.browser = combo("Page", PAGES), named(Browser(openLinks=False), "Manual")
        self.back, self.search = (
            button("Back", "outlined"),
            named(QLineEdit(placeholderText="Find on this page"), "Find"),
        )
        self.history: list[tuple[str, int]] = []  #: the pages that were left, and how far each was scrolled
        self.page = ""
        self.pages.setMinimumContentsLength(22)
        self.browser.document().setDocumentMargin(18)
        self.setLayout(column(row(self.back, self.pages, None, self.search), self.browser, margins=(10, 10, 10, 10)))
        self.pages.activated.connect(lambda: self.visit(self.pages.currentData()))
        self.browser.anchorClicked.connect(self._follow)
        self.back.clicked.connect(self._go_back)
        self.search.returnPressed.connect(self._find)
        QShortcut(QKeySequence.StandardKey.Back, self, self.back.click)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        self.resize(IMAGE_WIDTH + 110, 660)
        self._show(self.pages.currentData())
        self.browser.setFocus()

    def _show(self, page: str, anchor: str = "") -> None:
        self.page = page
        choose(self.pages, page)
        self.back.setEnabled(bool(self.history))
        self.browser.show_page(page, anchor)

    def visit(self, page: str, anchor: str = "") -> None:
        self.history.append((self.page, self.browser.verticalScrollBar().value()))
        self._show(page, anchor)

    def _follow(self, link: QUrl) -> None:
        """Only to another page: STPR never uses the network."""
        page = link.path() or self.page
        if link.isRelative() and page in PAGES:
            self.visit(page, link.fragment())

    def _go_back(self) -> None:
        page, scrolled = self.history.pop()
        self._show(page)
        self.browser.document().size()  # lays the whole page out
        self.browser.verticalScrollBar().setValue(scrolled)

    def _find(self) -> None:
        """The next match, or else the first."""
        document, words = self.browser.document(), self.search.text()
        for match in document.find(words, self.browser.textCursor()), document.find(words):
            if not match.isNull():
                self.browser.setTextCursor(match)
                return
