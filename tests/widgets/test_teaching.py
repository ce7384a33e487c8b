"""Giving and writing a lesson, and solving an exercise, by mouse and keys."""

import numpy as np
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QPixmapCache
from PySide6.QtWidgets import QLabel

from stpr_gui.locations import DOCS
from stpr_gui.scene.teaching import Condition
from stpr_gui.widgets.dialogs.manual import PAGES, Manual
from stpr_gui.widgets.dialogs.overview import Overview
from stpr_gui.widgets.dialogs.slides import ExerciseDialog, SlideDialog
from stpr_gui.widgets.dialogs.texts import TextDialog
from stpr_gui.widgets.style import choose
from tests.widgets.user import RIGHT


def words(user):
    return " ".join(label.text() for label in user.window.findChildren(QLabel) if label.isVisible())


def test_ask_guess_reveal_and_go_back(user):
    user.menu("lesson-logistic-regression")
    user.press("N", "U")
    user.wait()
    caption = user.window.stage.caption.caption
    assert "draw the" in caption.text() and "boundary" not in user.canvas.picture.legend and "%" not in words(user)
    user.drag((-1, 0.6), (0, 0.5), (0.7, 0.4))
    user.wait()
    assert user.window.live.frame.outcome.fits[1].test.error < 0.13 and user.window.live.fit.model is None
    user.press("PgDown")
    assert user.wait().test.error == 0.114 and "11.4 %" in caption.text() and "11.4 %" in words(user)
    user.press("PgUp")
    assert user.wait().model is None


def test_a_withheld_step_comes_with_the_answer(user):
    user.menu("lesson-boosting")
    user.press("N", "End", ".")
    assert user.wait().index == 1 and "of 40" not in words(user)
    user.press("PgDown")
    user.wait(lambda: user.window.live.fit.index == 2)
    user.press("PgUp")
    assert user.wait().index == 1 and user.scene.is_asking


def test_a_presented_slide_has_only_its_controls_and_a_click_adds_no_point(user):
    user.menu("lesson-soft-margin")
    user.press("N", "N", "F5")
    user.wait()
    presenter, points = user.window.stage.presenter, user.scene.points
    assert list(presenter.form.fields) == ["kernel"] and not (
        user.window.rail.isVisible() or presenter.picker.isVisible()
    )
    user.click((0, 0))
    assert user.scene.points is points
    user.press("Esc")
    assert user.window.rail.isVisible() and user.window.session.tool == "point"


def test_annotations_are_drawn_erased_and_undone(user):
    points = user.scene.points
    for key in "DAQ":
        user.press(key)
        user.drag((-1, 1), (-0.8, 0.9), (-0.5, 1))

    def write(dialog):
        dialog.caption.setPlainText("$x_1$")
        dialog.accept()

    user.will_answer(TextDialog, write)
    user.press("W")
    user.click((0.5, 0))
    user.wait(lambda: len(user.scene.annotations) == 4)
    np.testing.assert_allclose(user.scene.annotations[1].places, [(-1, 1), (-0.5, 1)], atol=0.01)
    user.click((-0.7, 1), RIGHT)
    assert [a.kind for a in user.scene.annotations] == ["pen", "query", "label"] and user.scene.points is points
    user.press(*["Ctrl+Z"] * 4)
    assert [a.kind for a in user.scene.annotations] == ["pen"]


def test_an_exercise_is_written_locked_and_solved(user):
    def conditions(dialog):
        choose(dialog.rows[0][0], "test_error")
        dialog.rows[0][2].setText("9,5")
        dialog.locks["data"].setChecked(True)
        user.will_answer(SlideDialog, task)
        dialog.accept()

    def task(dialog):
        dialog.caption.setPlainText("Choose k.")
        dialog.accept()

    user.choose_learner("knn")
    user.set("k", 1)
    user.will_answer(ExerciseDialog, conditions)
    user.menu("conditions")
    verdict = user.window.stage.task.verdict
    user.wait(lambda: verdict.text() == "Not yet")
    assert user.window.session.document.slides[0].exercise.conditions == (Condition("test_error", 9.5),)
    user.click((0, 0))
    user.menu("clear")
    assert len(user.scene.points) == 250 and "locks the data" in words(user)
    user.set("k", 31)
    user.wait(lambda: verdict.text() == "Solved")


def test_the_overview_reorders_and_jumps(user):
    def move(dialog):
        dialog.listing.insertItem(0, dialog.listing.takeItem(2))
        dialog.listing.setCurrentRow(1)
        dialog.accept()

    user.menu("lesson-boosting")
    before = user.window.session.document.slides
    user.will_answer(Overview, move)
    user.menu("overview")
    assert user.window.session.document.slides == tuple(before[i] for i in (2, 0, 1, 3)) and user.scene == before[0]


def test_a_typed_gaussian_is_asked_for_again_until_it_is_sound(user):
    def typing(covariance, then=None):
        def answer(dialog):
            dialog.fields["Mean"].setText("(1, −2)")
            dialog.fields["Covariance"].setText(covariance)
            if then:
                user.will_answer(TextDialog, then)
            dialog.accept()

        return answer

    user.will_answer(TextDialog, typing("1 2; 2 1", typing("2 1; 1 2")))
    user.menu("type-gaussian")
    (gaussian,) = user.scene.gaussians
    assert (gaussian.mean.tolist(), gaussian.covariance.tolist()) == ([1, -2], [[2, 1], [1, 2]])


def test_a_refused_learner_leaves_the_list_as_it_was(user):
    user.menu("lesson-choose-k")
    user.choose_learner("svm")
    assert user.window.sidebar.learner.picker.currentText() == user.scene.learner.title == "k nearest neighbours"


def test_a_threshold_is_guessed_on_a_line_whose_classes_are_named(user):
    user.menu("lesson-bayes-decisions")
    user.press("F5", "U")
    user.wait()
    user.click((2, 0.5))
    user.wait()
    assert {"Class A", "your threshold"} <= set(user.window.plots.legend.legend) and "%" not in words(user)
    assert not any("%" in getattr(each, "text", "") for each in user.canvas.picture.primitives)


def test_other_data_close_a_view_that_they_do_not_have(user):
    user.menu("data-wine")
    user.menu("view-features")
    user.menu("data-moons")
    assert user.scene.study is None


def test_a_plot_that_goes_away_under_the_mouse_is_heard_no_more(user):
    user.press("C", "V")
    last = user.window.plots.canvases[-1]
    user.window.session.undo()
    last.pointed.emit(np.ones(2))
    assert len(user.window.plots.canvases) == 1 and user.wait().model


def test_a_rehearsal_leaves_the_questions_open(user):
    user.menu("lesson-bayes-decisions")
    user.press("F5", "PgDown", "PgDown", "PgDown", "F5")
    assert [scene.is_asking for scene in user.window.session.document.scenes[:2]] == [False, False]
    user.press("F5")
    assert [scene.is_asking for scene in user.window.session.document.scenes[:2]] == [True, True]


def test_a_question_about_priors_shows_the_boundary_as_it_was_learned(user):
    user.menu("lesson-bayes-decisions")
    user.press("N", "N", "N")
    learned = user.wait().test.error
    user.press("N")
    assert user.scene.is_asking and user.wait().test.error == learned
    assert "boundary" in user.canvas.picture.legend and "as learned" not in user.canvas.picture.legend
    user.press("PgDown")
    assert user.wait().test.error > learned and "as learned" in user.canvas.picture.legend


def test_the_manual_has_every_page_and_follows_links_only_among_them(user):
    user.menu("manual")
    manual = user.window.findChild(Manual)
    assert set(PAGES) == {page.name for page in DOCS.glob("*.md")}
    browser = manual.browser
    manual.visit("teaching.md")
    assert browser.horizontalScrollBar().maximum() == 0  # wide pictures are shrunk
    browser.find("own code")
    user.qtbot.mouseClick(
        browser.viewport(), Qt.MouseButton.LeftButton, pos=browser.cursorRect().center() - QPoint(9, 0)
    )
    assert manual.pages.currentData() == "lab.md"
    browser.anchorClicked.emit(QUrl("https://example.org/manual.md"))
    assert manual.pages.currentData() == "lab.md"
    manual.back.click()
    assert manual.pages.currentData() == "teaching.md" and "own code" in browser.toPlainText()
    manual.visit("teaching.md", "homework")
    assert browser.textCursor().block().text() == "Homework"
    user.qtbot.keyClicks(manual.search, "hand-ins\r")
    assert browser.textCursor().selectedText() == "hand-ins"


def test_no_tick_of_an_earlier_slide_stays_on_an_axis(user):
    """A cached axis kept them when a pane opened. That shows with STPR_PLATFORM=xcb, on a screen of 1024 × 768."""

    def on_screen():
        user.wait()
        user.qtbot.wait(40)
        return user.window.screen().grabWindow(user.window.winId(), 0, 200, 80, 300).toImage()

    user.window.documents.load("bayes-decisions")
    user.press("F5")
    for _ in range(7):
        user.press("N")
        shown = on_screen()
    QPixmapCache.clear()
    user.canvas.viewport().update()
    assert not shown.isNull() and shown == on_screen()
