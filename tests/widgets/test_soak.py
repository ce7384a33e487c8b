"""A seeded random user. STPR_SOAK sets the number of actions, and STPR_SEED the seed."""

import gc
import os
import sys
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QLineEdit, QPlainTextEdit

from stpr_gui.algorithms import BUILT_IN
from stpr_gui.files.opening import open_file
from stpr_gui.picture.overlay import overlay_of
from stpr_gui.scene.evaluation import evaluate
from stpr_gui.widgets.dialogs.export import ExportDialog
from stpr_gui.widgets.kept import kept_copies
from tests.picture.test_pictures import places
from tests.widgets.user import LEFT, RIGHT

ACTIONS, SEED = int(os.environ.get("STPR_SOAK", 400)), int(os.environ.get("STPR_SEED", 0))
KEYS = (
    "P P S M E L G H 1 2 2 3 Ctrl+Z Ctrl+Z Ctrl+Z Ctrl+Y Del Ctrl+A Esc F + - T B R . . , "
    "Home End Space PgDown PgUp N C X X V Shift+C Left Up Return Shift+Right I O D A Q U P P"
)
RARE_KEYS = "F5 Ctrl+T Ctrl+N Ctrl+F6 Ctrl+F7 Ctrl+F8 Ctrl+Shift+C 9 Ctrl+Alt+L Ctrl+U Ctrl+R Shift+N"
PATIENCE = 4
DIALOGS = "add-slide caption conditions overview panels limits type-gaussian rename-class use-features hold-out"
TYPED = ["", "1", "-1, 2", "step=0,2", "$x^2$ and $\\bad$\n- <b>", "nan"]


class RandomUser:
    def __init__(self, user):
        self.user, self.window, self.rng = user, user.window, np.random.default_rng(SEED)

    def one_of(self, options):
        return list(options)[self.rng.integers(len(options))]

    def pixels(self, widget, count):
        return [tuple(spot) for spot in (self.rng.random((count, 2)) * widget.size().toTuple()).astype(int).tolist()]

    def key(self):
        self.user.press(self.one_of(KEYS.split()))

    def rare_key(self):
        self.user.press(self.one_of(RARE_KEYS.split()))

    def gesture(self):
        widget, button = (
            self.one_of(self.window.plots.canvases).viewport(),
            self.one_of([LEFT] * 6 + [RIGHT, Qt.MouseButton.MiddleButton]),
        )
        interruption = self.key if self.rng.random() < 0.05 else QApplication.processEvents
        self.user.drag(
            *self.pixels(widget, self.one_of([1, 1, 2, 4])), button=button, widget=widget, meanwhile=interruption
        )

    def learner(self):
        if not self.window.session.presenting:
            self.user.choose_learner(self.one_of(BUILT_IN))

    def control(self):
        stage, sidebar = self.window.stage, self.window.sidebar
        forms = sidebar.learner.form, sidebar.generator.form, sidebar.truth.form, stage.presenter.form
        controls = [getattr(field, "slider", field) for form in forms for field in form.fields.values()]
        controls += [
            stage.timeline.scrubber.viewport(),
            stage.study.view.viewport(),
            stage.comparison.table.viewport(),
            *stage.study.controls.tabs.values(),
            *stage.study.controls.keys,
            stage.study.controls.kinds,
        ]
        if controls := [control for control in controls if control.isVisible()]:
            control = self.one_of(controls)
            if isinstance(control, QComboBox):
                self.user.pick(control, int(self.rng.integers(control.count())))
            else:
                self.user.drag(*self.pixels(control, 2), widget=control, meanwhile=QApplication.processEvents)

    def menu(self):
        wanted = (
            "data-",
            "lesson-",
            "layer-",
            "check-",
            "paper",
            "clear",
            "merge-test",
            "standardise",
            "next-plot",
            "equal",
            "remove-slide",
            "drop-table",
            "view-",
            "costs",
            "threshold",
            "slide-",
        )
        group = self.one_of(wanted + ("data-", "lesson-", "view-") * 2)
        self.user.menu(self.one_of([id for id in self.window.menus.actions if id.startswith(group)]))

    def dialog(self):
        def fill(dialog):
            for field in dialog.findChildren(QLineEdit):
                field.setText(self.one_of([field.text()] * 4 + TYPED))
            for field in dialog.findChildren(QPlainTextEdit):
                field.setPlainText(self.one_of(TYPED))
            for box in dialog.findChildren(QComboBox):
                box.setCurrentIndex(self.one_of([0, self.rng.integers(box.count())]))
            for box in dialog.findChildren(QCheckBox):
                box.setChecked(box.isChecked() ^ (self.rng.random() < 0.1))
            dialog.accept()

        def answer():
            dialog = QApplication.activeModalWidget()
            if dialog:
                dialog.reject() if tried else fill(dialog)
                tried.append(dialog)

        tried, timer = [], QTimer(interval=5, timeout=answer)
        timer.start()
        self.user.menu(self.one_of(DIALOGS.split()))
        timer.stop()

    def paste(self):
        rows = self.rng.normal(0, 10.0 ** self.rng.integers(3, size=5), (30, 5))[:, : self.rng.integers(1, 6)]
        table = "\n".join(",".join([*map(str, row), "ab"[i % 2]]) for i, row in enumerate(rows.tolist()))
        QApplication.clipboard().setText(table)
        self.user.menu("paste")

    def save_or_open(self):
        self.user.will_name_file(path := Path("soak.stpr").absolute())
        question = self.user.will_press(self.one_of(["At its start", "With my solution"]))
        self.user.menu("open" if path.exists() and self.rng.random() < 0.5 else "save-as")
        question.stop()

    def export(self):
        if self.user.scene.study is None:
            self.user.will_name_file(Path(f"soak.{self.one_of(['png', 'pdf', 'svg', 'eps'])}").absolute())
            self.user.will_answer(ExportDialog, ExportDialog.accept)
            self.user.menu("export")

    def act(self):
        weights = {
            self.key: 33,
            self.dialog: 2.4,
            self.paste: 0.6,
            self.gesture: 30,
            self.control: 16,
            self.learner: 8,
            self.menu: 5,
            self.rare_key: 3.3,
            self.save_or_open: 1.4,
            self.export: 0.3,
        }
        list(weights)[self.rng.choice(len(weights), p=np.array(list(weights.values())) / 100)]()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        QApplication.processEvents()
        started = time.monotonic()
        if self.rng.random() < 0.3:  # nobody waits for ever for a sweep
            while not self.is_settled() and time.monotonic() < started + PATIENCE:
                QApplication.processEvents()
                time.sleep(0.001)
        if time.monotonic() > started + PATIENCE:
            print(
                "Slow:",
                self.window.live.is_current,
                self.user.scene.title,
                self.user.scene.shown,
                self.user.scene.study,
            )

    def is_settled(self):
        return self.window.live.is_current and self.window.stage.study.worker.latest is None


def assert_equal_to_a_fresh_fit(user):
    user.window.playback.pause()
    user.press("Ctrl+Y")
    if user.scene.is_text_only:
        return
    user.window.session.end_gesture()
    user.wait(seconds=300)
    frame, fresh = user.window.live.frame, evaluate(user.scene)
    assert frame.outcome.scene == user.scene
    for shown, expected in zip(frame.outcome.fits, fresh.fits, strict=True):
        assert (shown.refusal, shown.index) == (expected.refusal, expected.index)
        if shown.model:
            xy = np.vstack([user.scene.plotted.X[:300], places(frame.overlays[0].viewport, 300)])
            a, b = (fit.model.function(fit.slice.prepared(xy)) for fit in (shown, expected))
            if not shown.model.is_classifier:  # components keep their order and sign from the fit before
                a, b = np.sort(np.abs(a), axis=1), np.sort(np.abs(b), axis=1)
            np.testing.assert_allclose(a, b, atol=1e-3 * max(1, np.abs(b).max()), err_msg=repr(shown.learner))
    for panel, (overlay, canvas) in enumerate(zip(frame.overlays, user.window.plots.canvases, strict=True)):
        redrawn = overlay_of(fresh, panel, overlay.viewport, user.window.session.theme)
        assert overlay.under == list(canvas.picture.primitives[: len(overlay.under)]) and len(redrawn.under) == len(
            overlay.under
        )
        one_pixel = sum(1.1 / side for side in canvas.plot_size)  # each way, by which plots side by side may differ
        np.testing.assert_allclose(overlay.viewport.view.size, canvas.current_viewport.view.size, rtol=one_pixel)


def assert_nothing_is_lost(before, session):
    """Drawn points and annotations that other data have replaced are in a file, or in a kept copy."""

    def made_in(scenes):
        drawn = {scene.points.X.tobytes() for scene in scenes if len(scene.points) and not scene.points.is_sample}
        return drawn | {annotation for scene in scenes for annotation in scene.annotations}

    after, history = session.document, session.history
    if after.origin is before.origin or history.undone or not history.done or history.done[-1].before is not before:
        return
    missing = made_in(before.scenes) - made_in(before.origin.scenes) - made_in(after.scenes)
    for path in kept_copies():
        missing = missing and missing - made_in(open_file(path).document.scenes)
    assert not missing


def megabytes_in_use():
    return (
        int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6
        if sys.platform == "linux"
        else 0
    )


def test_soak(user):
    random_user, memory = RandomUser(user), []
    for done in range(1, ACTIONS + 1):
        before = user.window.session.document
        random_user.act()
        assert not user.crashes
        assert_nothing_is_lost(before, user.window.session)
        if done % 100 == 0:
            assert_equal_to_a_fresh_fit(user)
            gc.collect()
            memory.append(round(megabytes_in_use()))
    print("MB in use, at every tenth of the run:", memory[:: max(len(memory) // 10, 1)])
    assert min(memory[-len(memory) // 4 :]) <= max(memory[: len(memory) // 2]) + 100
