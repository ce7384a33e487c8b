"""All the slides at once: click one to go there, or drag it to another place."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QAbstractItemView, QListView, QListWidget, QListWidgetItem, QStyleOptionViewItem, QWidget

from ...algorithms import CannotFit
from ...picture.plot import full_plot
from ...picture.primitives import Picture
from ...picture.themes import Theme
from ...scene.document import Document
from ...scene.evaluation import evaluate
from ...scene.scene import Scene
from ..plot.painting import paint_primitives
from ..style import label, named, qcolour
from ..worker import Job, Worker
from .common import Dialog

WIDTH, HEIGHT = 200, 130


def _thumbnail(slide: Scene, theme: Theme) -> Picture | None:
    """A slide that asks is shown asking."""
    with suppress(CannotFit):
        return None if slide.is_text_only else full_plot(evaluate(slide), 0, theme.scaled(0.7), WIDTH, HEIGHT)
    return None


class Slides(QListWidget):
    def initViewItemOption(self, option: QStyleOptionViewItem) -> None:
        """Titles go beneath the pictures. Qt's own mode for that lets items be dropped anywhere."""
        super().initViewItemOption(option)
        option.decorationPosition = QStyleOptionViewItem.Position.Top
        option.displayAlignment = Qt.AlignmentFlag.AlignCenter


class Overview(Dialog):
    def __init__(self, parent: QWidget, document: Document, theme: Theme, is_public: bool = False) -> None:
        """If it `is_public`, a class can see it, and so a title may not tell an answer."""
        super().__init__(parent, "Slides", "Go there")
        self.slides, self.theme, self.worker = document.slides, theme, Worker(self)
        self.listing = listing = named(Slides(), "Slides")
        listing.setFlow(QListView.Flow.LeftToRight)
        listing.setWrapping(True)
        listing.setResizeMode(QListView.ResizeMode.Adjust)
        listing.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        listing.setIconSize(QSize(WIDTH, HEIGHT))
        listing.setSpacing(5)
        pairs = zip(document.slides, document.scenes, strict=True)
        titles = ["Question" if is_public and scene.is_asking else slide.title for slide, scene in pairs]
        self.items = [QListWidgetItem(f"{i}  {title}", listing) for i, title in enumerate(titles, 1)]
        for index, item in enumerate(self.items):
            item.setData(Qt.ItemDataRole.UserRole, index)
            item.setSizeHint(QSize(WIDTH + 14, HEIGHT + 40))
            item.setIcon(self._icon(None))
        listing.setCurrentRow(document.current)
        listing.itemActivated.connect(self.accept)
        self.fill(label("Double-click a slide to go there, or drag it to another place.", "muted"), listing)
        self.resize(970, 560)
        listing.setFocus()
        self.worker.finished.connect(self._show)
        self.finished.connect(self.worker.close)
        self._draw(0)

    def _draw(self, index: int) -> None:
        if index < len(self.slides):
            self.worker.submit(Job(partial(_thumbnail, self.slides[index], self.theme), key=index))

    def _show(self, job: Job, picture: Picture | None) -> None:
        assert isinstance(job.key, int)
        self.items[job.key].setIcon(self._icon(picture))
        self._draw(job.key + 1)

    def _icon(self, picture: Picture | None) -> QIcon:
        pixmap = QPixmap(WIDTH, HEIGHT)
        pixmap.fill(qcolour(self.theme.paper if picture else self.theme.surface))
        if picture:
            with QPainter(pixmap) as painter:
                paint_primitives(painter, picture.primitives, picture.viewport.to_pixels)
        return QIcon(pixmap)

    @property
    def order(self) -> list[int]:
        return [self.listing.item(row).data(Qt.ItemDataRole.UserRole) for row in range(len(self.items))]
