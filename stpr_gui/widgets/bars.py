"""The two bars of buttons around the plot."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton

from ..picture.themes import Theme
from ..scene.controls import offers
from .panels.classes import ClassBar
from .plot.pens import PENS, TOOLS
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
    def __init__(self, session: Session, actions: dict[str, QAction]) -> None:
        super().__init__("rail")
        self.session, self.pens = session, button(actions["pen"])
        self.pens.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.choices = QMenu(self)
        self.choices.addActions([actions[id] for id in PENS])
        self.pens.setMenu(self.choices)
        self._actions = actions
        self._occasion: tuple[object, bool] = None, False  #: for which the tool was last chosen
        tools = [*(button(actions[id]) for id in TOOLS if id not in PENS), self.pens]
        views = [button(actions[id]) for id in ("zoom-in", "zoom-out", "fit")]
        self.setLayout(column(*tools, None, *views, spacing=3, margins=(5, 8, 6, 8)))
        for signal in session.changed, session.theme_changed, session.controls_changed:
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        """No stray click may change a slide that is presented without the tools, or invent a point of many features."""
        session = self.session
        is_away = session.presenting and (session.scene.is_text_only or not offers(session.scene, "tools"))
        self.setVisible(not is_away)
        if session.tool in PENS and self.pens.defaultAction() is not self._actions[session.tool]:
            self.pens.removeAction(self.pens.defaultAction())
            self.pens.setDefaultAction(self._actions[session.tool])
            self.pens.setMenu(self.choices)
        has_many, is_fixed = len(session.scene.features) > 2, is_away or "data" in session.scene.locks
        before, self._occasion = self._occasion, (session.document.subject if is_fixed else None, has_many)
        if self._occasion != before:
            session.set_tool("pointer" if is_fixed else "move" if has_many else "point")


def icon_size(theme: Theme, on_rail: bool = False) -> QSize:
    return QSize(1, 1) * round((23 if on_rail else 18) * control_scale(theme) ** 0.8)
