"""Everything that a class sees: the caption, the plots, and what stands beneath or beside them."""

from typing import Any

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QBoxLayout, QWidget

from .panels.charts import Charts
from .panels.comparison import Comparison
from .panels.lesson import CaptionBar
from .panels.presenter import PresenterBar
from .panels.study import StudyPane
from .panels.task import TaskBar
from .panels.timeline import Timeline
from .playback import Playback
from .plot.plots import Plots
from .style import Area, column

#: From this width on, an evaluation stands beside a single plot instead of beneath it.
WIDE = 880


class Stage(Area):
    def __init__(self) -> None:
        super().__init__("stage")
        self.middle = column(spacing=0)

    def add_parts(self, plots: Plots, playback: Playback, actions: dict[str, QAction]) -> None:
        live = playback.live
        self.caption, self.charts, self.study = (
            CaptionBar(live.session, actions),
            Charts(live),
            StudyPane(live, actions),
        )
        self.comparison, self.timeline, self.presenter = (
            Comparison(live, actions),
            Timeline(playback, actions),
            PresenterBar(live, actions),
        )
        self.task = TaskBar(live)
        self.middle.addWidget(plots, 1)
        self.middle.addWidget(self.study, 1)
        self.pictures, self.blank = Area("stage"), QWidget()
        self.pictures.setLayout(layout := column(self.middle, self.charts, self.comparison, self.timeline, spacing=0))
        layout.setStretch(0, 1)
        self.setLayout(layout := column(self.caption, self.task, self.pictures, self.blank, self.presenter, spacing=0))
        layout.setStretch(2, 1)
        layout.setStretch(3, 1)

        self._session = live.session
        live.session.changed.connect(self._arrange)

    def _arrange(self) -> None:
        self.pictures.setVisible(not self._session.scene.is_text_only)
        self.blank.setVisible(self._session.scene.is_text_only)
        beside = self.width() >= WIDE * len(self._session.scene.panels) ** 0.7
        self.middle.setDirection(QBoxLayout.Direction.LeftToRight if beside else QBoxLayout.Direction.TopToBottom)

    def resizeEvent(self, event: Any) -> None:
        self._arrange()
