"""Choosing a learner, and setting its parameters."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QComboBox, QStyledItemDelegate, QWidget

from ...algorithms import BUILT_IN, LEARNERS, Learner
from ...scene import learner_edits
from ...scene.controls import has_control, offered_parameters
from ...scene.scene import Scene
from ..live import Live
from ..session import Session
from ..style import button, column, label, row
from .form import Form


def _with_setting(scene: Scene, key: str, value: Any) -> Scene:
    return learner_edits.with_learner(scene, scene.learner.replace(**{key: value}))


class LearnerForm(Form):
    """The active learner's parameters. Laid `across`, for a presentation, it has only those on offer."""

    def __init__(self, live: Live, across: bool = False) -> None:
        super().__init__(live, self._set, across)
        self.session, self.advanced = live.session, False
        self.session.changed.connect(self.refresh)
        live.details_due.connect(self.refresh)

    def _set(self, key: str, value: Any) -> None:
        self.session.edit(f"Change {key}", _with_setting, key, value)

    def showEvent(self, event: Any) -> None:
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        fit, learner = self.live.fit, self.session.scene.learner
        idle = fit.idle_keys if fit else set()
        parameters = sorted(
            (item for item in learner.parameters() if item[0].key not in idle and has_control(item[0])),
            key=lambda item: item[0].advanced,
        )
        # A folded parameter shows itself once it has been changed.
        parameters = [(p, value) for p, value in parameters if self.advanced or not p.advanced or value != p.default]
        if self.across:
            parameters = offered_parameters(self.session.scene, idle)
        automatic = self.live.frame.automatic if fit and self.live.frame else {}
        self.show_values(parameters, fit.model.params if fit and fit.model else {}, automatic)


class LearnerPicker(QComboBox):
    """The learners by family. Coming back to one brings its settings back too."""

    def __init__(self, session: Session) -> None:
        super().__init__(maxVisibleItems=30)
        self.setAccessibleName("Learner")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setProperty("role", "title")
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores the style sheet
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.session, self._origin = session, session.document.origin
        self.kinds: list[type[Learner] | None] = []
        self.remembered: dict[type[Learner], Learner] = {}
        self.activated.connect(self._pick)
        session.changed.connect(self.refresh)

    def _pick(self, index: int) -> None:
        kind = self.kinds[index]
        if kind:
            self.session.edit("Choose learner", learner_edits.with_learner, self.remembered.get(kind) or kind())

    def refresh(self) -> None:
        learner = self.session.scene.learner
        if self.session.document.origin is not self._origin:  # other data may be in other units
            self._origin, self.remembered = self.session.document.origin, {}
        kinds = list(dict.fromkeys([*BUILT_IN.values(), *LEARNERS.values(), type(learner)]))
        if kinds != [kind for kind in self.kinds if kind]:
            self._list(kinds)
        self.remembered[type(learner)] = learner
        self.setCurrentIndex(self.kinds.index(type(learner)))

    def _list(self, kinds: list[type[Learner]]) -> None:
        model, self.kinds, family = self.model(), [], ""
        assert isinstance(model, QStandardItemModel)
        model.clear()
        self.remembered = {kind: learner for kind, learner in self.remembered.items() if kind in kinds}
        for kind in kinds:
            if kind.family != family:
                family = kind.family
                heading = QStandardItem(family.upper())
                model.appendRow(heading)
                heading.setEnabled(False)
                font = heading.font()
                font.setPixelSize(10)
                heading.setFont(font)
                self.kinds.append(None)
            model.appendRow(QStandardItem(kind.title))
            self.kinds.append(kind)


class LearnerPanel(QWidget):
    def __init__(self, live: Live) -> None:
        super().__init__()
        self.session = live.session
        self.picker, self.summary, self.form = (
            LearnerPicker(live.session),
            label(role="muted", wrap=True),
            LearnerForm(live),
        )
        self.more = button("More settings", "link")
        self.setLayout(column(self.picker, self.summary, self.form, row(self.more, None), spacing=8))
        self.more.clicked.connect(self._fold)
        self.session.changed.connect(self.refresh)

    def _fold(self) -> None:
        self.form.advanced = not self.form.advanced
        self.more.setText("Fewer settings" if self.form.advanced else "More settings")
        self.form.refresh()

    def refresh(self) -> None:
        learner = self.session.scene.learner
        self.summary.setText(learner.summary)
        self.more.setVisible(any(parameter.advanced for parameter, _ in learner.parameters()))
