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
from .validation import Validation

#: From this width on, an evaluation stands beside a single plot instead of beneath it.
WIDE = 880


class Stage(Area):
    def __init__(self) -> None:
        super().__init__("stage")
        self.middle = column(spacing=0)

    def add_parts(self, plots: Plots, playback: Playback, validation: Validation, actions: dict[str, QAction]) -> None:
        live = playback.live
        self.caption, self.task = CaptionBar(live.session, actions), TaskBar(live)
        self.study, self.charts = StudyPane(live, actions), Charts(live)
        self.timeline, self.comparison = Timeline(playback, actions), Comparison(validation, actions)
        self.presenter = PresenterBar(live, actions)
        self.middle.addWidget(plots, 1)
        self.middle.addWidget(self.study, 1)
        self.pictures, self.blank = Area("stage"), QWidget()
        # The table is lowest, so that it stays under the mouse when a click in it brings a timeline.
        pictures = column(self.middle, self.charts, self.timeline, self.comparison, spacing=0)
        pictures.setStretch(0, 1)
        self.pictures.setLayout(pictures)
        whole = column(self.caption, self.task, self.pictures, self.blank, self.presenter, spacing=0)
        whole.setStretch(2, 1)
        whole.setStretch(3, 1)
        self.setLayout(whole)

        self._session = live.session
        live.session.changed.connect(self._arrange)

    def _arrange(self) -> None:
        self.pictures.setVisible(not self._session.scene.is_text_only)
        self.blank.setVisible(self._session.scene.is_text_only)
        beside = self.width() >= WIDE * len(self._session.scene.panels) ** 0.7
        self.middle.setDirection(QBoxLayout.Direction.LeftToRight if beside else QBoxLayout.Direction.TopToBottom)

    def resizeEvent(self, event: Any) -> None:
        self._arrange()
