"""An exercise's conditions, checked as the student works."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy

from ...scene.exercises import A_FIT, Check, judge
from ..live import Live
from ..style import Area, label, restyle, row
from ..worker import Job, Worker


class TaskBar(Area):
    def __init__(self, live: Live) -> None:
        super().__init__("task")
        self.live, self.session, self.worker = live, live.session, Worker(self)
        self.conditions, self.verdict = label(wrap=True), label(role="title")
        self.conditions.setAccessibleName("Conditions")
        self.conditions.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.advice = label("Save it, and hand in the file.", "muted")
        self.advice.hide()
        layout = row(self.conditions, self.advice, self.verdict, spacing=12, margins=(22, 8, 24, 5))
        self.setLayout(layout)
        layout.setStretch(0, 1)
        self.session.changed.connect(self._follow_scene)
        live.arrived.connect(self._ask)
        live.became_outdated.connect(partial(self.setEnabled, False))
        self.worker.finished.connect(self._show)
        self.worker.failed.connect(lambda job, error: self._show(job, [Check(A_FIT, str(error), False)]))

    def _follow_scene(self) -> None:
        self.setVisible(self.session.scene.exercise is not None)

    def _ask(self) -> None:
        document = self.session.document
        if document.scene.exercise and document.is_lesson:
            task = document.slides[document.current]
            work = partial(judge, task if task.exercise else document.scene, document.scene, self.live.evaluator.fork())
            self.worker.submit(Job(work, grace_seconds=0.1))

    def _show(self, job: Job, checks: list[Check]) -> None:
        is_solved = all(check.is_met for check in checks)
        told = [check for check in checks if check.asked != A_FIT]  # the plot says why there is none
        self.conditions.setText("\n".join(f"{'✓' if check.is_met else '✗'}  {str(check)[:130]}" for check in told))
        self.advice.setVisible(is_solved and not self.session.document.is_authored)
        self.verdict.setText("Solved" if is_solved else "Not yet")
        self.setEnabled(True)
        restyle(self, "solved", is_solved)
