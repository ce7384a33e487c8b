"""The two bars of buttons around the plot."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton

from ..picture.themes import Theme
from .panels.classes import ClassBar
from .plot.tools import TOOLS
from .session import Session
from .style import Area, button, column, control_scale, icon, row


class TopBar(Area):
    def __init__(self, session: Session, actions: dict[str, QAction]) -> None:
        super().__init__("topBar")
        self.data_button = button("Data set", "outlined", with_text=True)
        self.data_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        data = QMenu(self)
        self.data_button.setMenu(data)
        data.addActions([actions["new"], actions["new-line"], actions["open"], actions["open-images"]])
        data.addSeparator()
        data.addActions([action for id, action in actions.items() if id.startswith("data-")])
        classes = ClassBar(session, actions, room=66)
        history = [button(actions[id]) for id in ("undo", "redo")]
        outputs = [button(actions[id], "outlined", with_text=True) for id in ("present", "export")]
        self.setLayout(row(self.data_button, classes, None, *history, *outputs, spacing=8, margins=(8, 6, 12, 7)))

    def show_icon(self, theme: Theme) -> None:
        self.data_button.setIcon(icon("database-outline", theme))
        self.data_button.setIconSize(icon_size(theme))


class Rail(Area):
    def __init__(self, actions: dict[str, QAction]) -> None:
        super().__init__("rail")
        tools = [button(actions[id]) for id in TOOLS]
        views = [button(actions[id]) for id in ("zoom-in", "zoom-out", "fit")]
        self.setLayout(column(*tools, None, *views, spacing=3, margins=(5, 8, 6, 8)))


def icon_size(theme: Theme, on_rail: bool = False) -> QSize:
    return QSize(1, 1) * round((23 if on_rail else 18) * control_scale(theme) ** 0.8)
