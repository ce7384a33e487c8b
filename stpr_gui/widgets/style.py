"""The look of the controls, from the same theme as the plot; and the few kinds of widget that they are made of."""

import re
from functools import cache, lru_cache
from pathlib import Path
from string import Template
from typing import Any, TypeVar

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor, QIcon, QPalette
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ..locations import RESOURCES
from ..picture.primitives import Colour
from ..picture.themes import Theme, mixed

Widget = TypeVar("Widget", bound=QWidget)
Box = TypeVar("Box", bound=QBoxLayout)


@lru_cache(maxsize=2048)
def qcolour(colour: Colour) -> QColor:
    return QColor.fromRgbF(*colour)


def control_scale(theme: Theme) -> float:
    """Controls grow less than the plot's text: only the lecturer needs to read them all."""
    return 1.0 if theme.scale == 1 else 0.85 * theme.scale


def apply_theme(theme: Theme, window: QWidget, for_fingers: bool = False) -> None:
    colours = {
        "paper": theme.paper,
        "surface": theme.surface,
        "ink": theme.ink,
        "muted": theme.muted,
        "accent": theme.accent,
        "alarm": theme.alarm,
        "rule": mixed(theme.surface, theme.muted, 0.3 * theme.weight**3),
        "faint": mixed(theme.surface, theme.ink, 0.38),
        "hover": mixed(theme.surface, theme.ink, 0.07),
        "chosen": mixed(theme.paper, theme.accent, 0.14),
        "veil": (*theme.paper[:3], 0.94),
    }
    roles, palette = QPalette.ColorRole, QPalette(qcolour(theme.surface))
    for name, own in {
        "paper": (roles.Base, roles.Button, roles.HighlightedText, roles.ToolTipBase),
        "surface": (roles.Window, roles.AlternateBase),
        "ink": (roles.WindowText, roles.Text, roles.ButtonText, roles.ToolTipText),
        "accent": (roles.Highlight, roles.Accent, roles.Link),
        "muted": (roles.PlaceholderText,),
    }.items():
        for role in own:
            palette.setColor(role, qcolour(colours[name]))
    for role in roles.WindowText, roles.Text, roles.ButtonText:
        palette.setColor(QPalette.ColorGroup.Disabled, role, qcolour(colours["faint"]))
    QApplication.setPalette(palette)
    names = {name: qcolour(colour).name(QColor.NameFormat.HexArgb) for name, colour in colours.items()}
    files = ("style.qss", "fingers.qss") if for_fingers else ("style.qss",)
    sheet = Template("".join((RESOURCES / name).read_text(encoding="utf-8") for name in files))
    text = sheet.safe_substitute(names, chevron=(RESOURCES / "icons/chevron.svg").as_posix())
    window.setStyleSheet(
        re.sub(r"(?<=[ -])(\d+)u\b", lambda size: f"{round(int(size[1]) * control_scale(theme))}px", text)
    )


@cache
def _icon_font() -> qtawesome.IconicFont:
    """Loaded from where it is. `qtawesome.icon` would install all its fonts for the user, on Windows."""
    folder = Path(qtawesome.__file__).with_name("fonts")
    font, charmap = (next(folder.glob(f"materialdesignicons6-*.{kind}")).name for kind in ("ttf", "json"))
    return qtawesome.IconicFont(("mdi6", font, charmap, str(folder)))


def icon(name: str, theme: Theme) -> QIcon:
    faint = qcolour(mixed(theme.surface, theme.ink, 0.3))
    return _icon_font().icon(f"mdi6.{name}", color=qcolour(theme.ink), color_disabled=faint)


def restyle(widget: QWidget, name: str, value: Any) -> None:
    """Set a property that the style sheet selects by."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)


def named(widget: Widget, name: str) -> Widget:
    """With the name that a screen reader speaks."""
    widget.setAccessibleName(name)
    return widget


class Area(QFrame):
    """A part of the window that the style sheet knows by `name`."""

    def __init__(self, name: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setObjectName(name)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Always plain text, so that no class name or file name is taken for HTML."""
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    return widget


def unbroken(text: str) -> str:
    """So that no line ends inside “12 %” or “C = 1”."""
    return re.sub(" %| [=←+−] ", lambda match: match[0].replace(" ", "\u00a0"), text)


def literal(text: str) -> str:
    """For a button or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def button(source: QAction | str, role: str = "", with_text: bool = False) -> QToolButton:
    """A click never takes the focus from the plot; Tab reaches every button."""
    widget = QToolButton()
    if isinstance(source, QAction):
        widget.setDefaultAction(source)
    else:
        widget.setText(source)
    widget.setAccessibleName(widget.text().replace("&", ""))
    widget.setProperty("role", role)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if with_text:
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return widget


def combo(name: str, options: dict[Any, str] | None = None) -> QComboBox:
    widget = QComboBox()
    widget.setAccessibleName(name)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setMaxVisibleItems(30)
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    offer(widget, options or {})
    return widget


def offer(widget: QComboBox, options: dict[Any, str]) -> None:
    """These options, in place of any others."""
    listed = repr(options)
    if widget.property("options") != listed:
        widget.setProperty("options", listed)
        widget.clear()
        for key, title in options.items():
            widget.addItem(title, key)


def choose(widget: QComboBox, key: Any) -> None:
    widget.setCurrentIndex(max(widget.findData(key), 0))


def _filled(
    layout: Box, parts: tuple[QWidget | QLayout | None, ...], spacing: int, margins: tuple[int, int, int, int]
) -> Box:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(
    *parts: QWidget | QLayout | None, spacing: int = 6, margins: tuple[int, int, int, int] = (0, 0, 0, 0)
) -> QHBoxLayout:
    """None stands for stretchable space."""
    return _filled(QHBoxLayout(), parts, spacing, margins)


def column(
    *parts: QWidget | QLayout | None, spacing: int = 6, margins: tuple[int, int, int, int] = (0, 0, 0, 0)
) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margins)


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()
