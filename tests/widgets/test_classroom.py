import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QLabel, QLineEdit, QScrollBar

from stpr_gui.algorithms import BUILT_IN, SVM
from stpr_gui.algorithms.core.progress import checkpoint
from stpr_gui.files.course import LESSONS
from stpr_gui.scene.outcome import Truth
from stpr_gui.scene.scene import Costs
from stpr_gui.scene.studies import Roc, Sweep
from stpr_gui.widgets.dialogs.common import Dialog
from stpr_gui.widgets.dialogs.tables import GridDialog
from tests.test_plugins import PERCEPTRON


def test_every_learner_fits_in_the_window_with_named_controls(user):
    user.press("Ctrl+2", "B", "Ctrl+T", "C")
    for id in BUILT_IN:
        user.choose_learner(id)
        assert user.wait().model, id
        assert user.window.stage.timeline.isVisible() == bool(user.scene.learner.curves)
        assert user.window.minimumSizeHint().width() <= 1024 and user.window.minimumSizeHint().height() <= 740
        inside = user.window.sidebar.scroller
        assert inside.widget().minimumSizeHint().width() <= inside.viewport().width(), id
    controls = [
        c
        for kind in (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit)
        for c in user.window.centralWidget().findChildren(kind)
    ]
    assert not [c for c in controls if c.isVisible() and not c.accessibleName() and not isinstance(c, QScrollBar)]


def test_ten_em_steps_repeat_after_a_rewind(user):
    user.choose_learner("em")
    user.wait()
    runs = []
    for _ in range(2):
        user.press("Home", *"." * 10)
        runs.append(user.wait())
    assert runs[0].index == 10 and runs[0].step.numbers == runs[1].step.numbers
    user.press(",")
    assert user.wait().step.phase == "E" and user.window.stage.timeline.sentence.text().startswith("E step")
    user.window.playback.speed = 600
    user.press("Space")
    assert user.window.playback.playing
    assert user.wait(lambda: not user.window.playback.playing).model.status == "converged"
    scrubber = user.window.stage.timeline.scrubber
    user.drag((5, 9), (scrubber.width() // 2, 9), widget=scrubber.viewport())
    assert user.wait().index == pytest.approx(user.window.playback.last / 2, abs=2)


def test_a_slow_fit_shows_progress_and_never_overwrites_its_successor(user, monkeypatch):
    def endless(self, data):
        while True:
            checkpoint("thinking")
            time.sleep(0.002)

    monkeypatch.setattr(SVM, "run", endless)
    user.click((-1, 0.9))
    user.qtbot.waitUntil(lambda: "thinking" in user.window.plots.status.text())
    assert user.window.live.outdated and not user.window.sidebar.tiles.train.figure.isEnabled()
    user.choose_learner("fisher")
    assert user.wait().learner.id == "fisher" and not user.window.live.outdated


def test_an_unexpected_exception_is_reported_and_the_window_carries_on(user, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(SVM, "run", lambda self, data: 1 / 0)
        user.click((-1, 0.9))
        assert user.wait().model is None and "ZeroDivisionError" in user.banner and "division by zero" in caplog.text
    user.crashes.clear()
    user.click((-1, 0.8))
    assert len(user.wait().model.X) == 252


def test_comparing(user):
    user.press("C")
    user.choose_learner("fisher")
    user.press("V")
    user.click((-1, 0.9))
    user.wait()
    table, (left, right) = user.window.stage.comparison.table, user.window.plots.canvases
    assert [table.item(row, 0).text() for row in (0, 1)] == ["SVM, RBF", "Fisher"]
    assert all(len(fit.model.X) == 251 for fit in user.window.live.frame.outcome.fits)
    np.testing.assert_allclose(left.picture.viewport.view.centre, right.picture.viewport.view.centre)
    user.drag((60, 8), widget=table.viewport())
    assert user.scene.learner.id == "svm"
    user.will_name_file("table.tex")
    user.menu("export-table")
    assert "Fisher & " in Path("table.tex").read_text()


def test_a_notice_leaves_a_small_plot_in_sight(user):
    user.press("C", "C", "V")
    user.choose_learner("perceptron")
    user.wait()
    canvas = user.window.plots.canvases[2]
    user.wait(lambda: canvas.plot_size[1] > 150, seconds=10)  # the layout has settled
    assert canvas.notice.text().startswith("No solution") and canvas.notice.height() < canvas.plot_size[1] / 4
    assert "not linearly separable" in user.window.plots.status.text()


def test_priors_move_the_true_rule(user):
    user.press("B")
    panel = user.window.sidebar.truth
    user.wait(lambda: "8.93 %" in panel.figure.text())
    slider = panel.form.fields["prior 0 0"].slider
    user.drag((slider.width() - 1, 9), widget=slider)
    user.wait(lambda: "8.93" not in panel.figure.text())
    assert user.scene.costs.priors == pytest.approx((0.99, 0.01))


def test_a_reject_cost_of_one_pays_when_errors_cost_more(user):
    user.press("B")
    fields = user.window.sidebar.truth.form.fields
    for key, typed in ("reject", "1"), ("loss 0 1", "5"), ("loss 1 0", "5"):
        fields[key].field.entered.emit(typed)
    user.wait()
    scaled = replace(user.scene, costs=Costs(reject=0.2))
    assert user.window.live.frame.outcome.truth.performance.rejected == Truth.of(scaled).performance.rejected > 0.1


def test_a_click_on_a_sweep_sets_the_value_and_the_roc_threshold_drags(user):
    pane = user.window.stage.study
    user.press("Ctrl+T")
    user.pick(pane.controls.kinds, pane.controls.kinds.findData("sweep"))
    user.wait(lambda: isinstance(pane.finding, Sweep))
    sweep, middle = pane.finding, (pane.view.width() // 3, pane.view.height() // 2)
    user.drag(middle, widget=pane.view.viewport())
    assert (
        user.wait().model.params["sigma"] in sweep.values[0][:7]
        and pane.finding is sweep
        and pane.worker.latest is None
    )
    user.pick(pane.controls.kinds, pane.controls.kinds.findData("roc"))
    user.wait(lambda: isinstance(pane.finding, Roc))
    user.drag(middle, (pane.view.width() - 30, 30), widget=pane.view.viewport())
    user.wait()
    assert user.scene.study.threshold < -1 and "your threshold" in user.canvas.picture.legend


def test_a_typed_table(user):
    def fill(dialog):
        dialog._put([["9", "1", "1"], ["1", "7", "1"], ["1", "1", "x"]], 1, 1)
        dialog.accept()
        assert "Row 3, column 3" in dialog.problem.text()
        dialog._put([["5"]], 3, 3)
        dialog.accept()

    user.will_answer(GridDialog, fill)
    user.menu("edit-table")
    assert user.wait().model.values["mean_log_likelihood"] == pytest.approx(-1.902917)


@pytest.mark.parametrize("id", LESSONS)
def test_a_lesson_can_be_given_with_a_clicker(user, id):
    user.menu(f"lesson-{id}")
    user.press("F5")
    assert user.window.isFullScreen() and not user.window.sidebar.isVisible()
    session, clicks = user.window.session, []
    while session.document != (clicks or [None])[-1]:
        clicks.append(session.document)
        user.press("Right" if len(clicks) % 2 else "PgDown")
        user.wait(lambda: not user.window.playback.waiting)
        assert user.wait().model or user.scene.is_asking or user.scene.is_text_only
    slides = [document.current for document in clicks]
    assert max(map(slides.count, slides)) <= 12 and not any(scene.is_asking for scene in session.document.scenes)
    assert slides[-1] == len(session.document.slides) - 1 and user.wait().index == user.window.playback.last
    user.press("Esc")
    assert user.window.sidebar.isVisible() and not user.window.isWindowModified()


def test_the_clicker_goes_back_by_the_steps_that_it_came(user):
    def steps_by(key, clicks):
        return [user.press(key) or user.wait().index for _ in range(clicks)]

    user.menu("lesson-minimax-estimate")
    user.press("N")
    last = user.wait().run.last_index
    forward = steps_by("PgDown", 5)
    assert forward[-1] == last > 10 and steps_by("PgUp", 5) == [*forward[-2::-1], 0]


def test_building_a_lesson(user):
    def write(dialog):
        QTest.keyClicks(dialog.findChild(QLineEdit), "<b>One</b>")
        dialog.accept()

    user.will_answer(Dialog, write)
    user.press("Ctrl+M")
    user.menu("data-moons")
    user.will_answer(Dialog, lambda dialog: dialog.accept())
    user.press("Ctrl+M")
    user.menu("slide-earlier")
    assert [(scene.title, len(scene.points)) for scene in user.window.session.document.scenes] == [
        ("", 200),
        ("<b>One</b>", 250),
    ]
    user.press("N")
    title = user.window.stage.caption.title
    assert title.text() == "<b>One</b>" and title.prose(title.text(), 12, 500).primitives[0].text == "<b>One</b>"


def test_the_shortcuts_are_listed_and_none_is_used_twice(user):
    texts = []
    user.will_answer(Dialog, lambda dialog: texts.extend(label.text() for label in dialog.findChildren(QLabel)))
    user.press("?")
    keys = [key.toString() for action in user.window.menus.actions.values() for key in action.shortcuts()]
    assert {"Present", "F5"} <= set(texts) and len(keys) == len(set(keys))


def test_a_students_file_is_followed_through_mistakes(user):
    path = Path("mine.py").absolute()
    user.menu("data-separable")
    user.will_name_file(path)
    user.menu("template")
    assert user.wait().learner.id == "mine" and user.wait().run.last_index == 1
    for source, notice in (
        (PERCEPTRON.replace("while (", "whale ("), "SyntaxError"),
        (PERCEPTRON.replace("v = v + Z[i]", "import os; os._exit(3)"), "crashed"),
    ):
        path.write_text(source)
        assert user.wait(lambda notice=notice: notice in user.canvas.notice.text()).model is None
    path.write_text(PERCEPTRON.replace("v = v + Z[i]", "while True: pass"))
    user.qtbot.waitUntil(lambda: user.window.live.outdated, timeout=20_000)
    user.click((1.2, 1))
    user.press("Ctrl+Z")
    path.write_text(PERCEPTRON)
    user.wait(lambda: user.window.live.fit.model is not None, seconds=15)
    user.menu("check-perceptron")
    user.wait(lambda: "agrees with the built-in Perceptron" in user.canvas.notice.text())


def test_new_data_do_not_keep_a_start_that_needs_drawn_gaussians(user):
    user.menu("lesson-em-mixtures")
    user.menu("data-moons")
    assert user.wait().model and user.scene.learner.id == "em" and not user.window.session.document.is_lesson


def test_other_data_end_a_demonstration_but_not_the_users_own_work(user):
    user.menu("paper")
    user.set("C", 3)
    user.menu("data-moons")
    assert len(user.scene.shown) == 1 and user.scene.shows("regions")
    user.press("C")
    user.menu("data-xor")
    assert len(user.scene.shown) == 2
    user.menu("lesson-soft-margin")
    user.menu("slide-later")
    user.menu("data-moons")
    assert len(user.window.session.document.scenes) == 7 and user.scene.generator.id == "moons"


def test_presenting_on_a_chosen_display(user):
    user.window.displays.aboutToShow.emit()
    user.window.displays.actions()[0].trigger()
    assert user.window.isFullScreen() and user.window.stage.presenter.isVisible()
    user.press("F5")
    assert not user.window.isFullScreen() and user.window.top_bar.isVisible()
