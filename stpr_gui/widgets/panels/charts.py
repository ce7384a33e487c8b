"""The row of small charts that some models have."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from ...picture.sheet import chart_panels
from ..live import Live
from ..plot.view import PictureView
from ..style import row


class Charts(QWidget):
    def __init__(self, live: Live) -> None:
        super().__init__()
        self.live, self.session = live, live.session
        self.views: list[PictureView] = []
        layout = row(spacing=0, margins=(4, 0, 4, 2))
        self.setLayout(layout)
        self._layout = layout
        self._resized = QTimer(self, singleShot=True, interval=0)  # one refresh, however many views were resized
        self._resized.timeout.connect(self.refresh)
        self.session.changed.connect(self._follow_scene)
        live.details_due.connect(self.refresh)
        live.became_outdated.connect(self.refresh)
        self.hide()

    def _follow_scene(self) -> None:
        scene = self.session.scene
        self.setVisible(scene.learner.has_charts and scene.shows("charts") and not scene.has_view)

    def refresh(self) -> None:
        self._follow_scene()
        if not self.isVisible() or self.live.frame is None:
            return
        theme = self.session.theme.scaled(0.85 * self.session.theme.scale**0.85)
        self.setFixedHeight(round(13 * theme.text_size))
        panels = chart_panels(self.live.frame.outcome)
        while len(self.views) < len(panels):
            view = PictureView("Chart")
            self.views.append(view)
            view.resized.connect(self._resized.start)
            self._layout.addWidget(view)
        for i, view in enumerate(self.views):
            view.setVisible(i < len(panels))
            if i < len(panels):
                panel, share = panels[i]
                self._layout.setStretch(i, round(100 * share))
                widest = min(max(map(len, self.live.frame.outcome.active.charts[i].rows), default=4), 7)
                view.configure(theme, labels=False, title=True, ticks=0.55 * widest + 0.3)
                picture = panel(theme, *view.plot_size)
                view.show_picture(picture, is_pale=self.live.outdated)
                view.setAccessibleName(picture.title)
