"""The ways in which work could be lost, one by one. test_work_at_random.py combines them."""

import json
import os
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QMessageBox, QPlainTextEdit, QToolButton

from stpr_gui.files.opening import open_file
from stpr_gui.scene import slides
from stpr_gui.scene.work import unsaved
from stpr_gui.widgets import storage
from stpr_gui.widgets.dialogs.common import Dialog
from tests.test_plugins import PERCEPTRON, written


def copies():
    return sorted(storage.folder("set-aside").glob("*.stpr"))


def sizes(name):
    document = open_file(Path(name)).document
    return [len(scene.points) for scene in document.slides or document.scenes]


def draw(user, count, y=0.0):
    for i in range(count):
        user.click((-1 + 0.2 * i, y))


def add_slide(user, key="Ctrl+M"):
    user.will_answer(Dialog, lambda dialog: dialog.accept())
    user.press(key)


def save_as(user, name):
    user.will_name_file(Path(name).absolute())
    user.press("Ctrl+Shift+S")


def buttons_in_sight(user):
    return {button.text() for button in user.window.stage.findChildren(QToolButton) if button.isVisible()}


@pytest.mark.parametrize("reopened", [False, True])
def test_saving_between_two_slides_keeps_the_first(user, reopened):
    user.press("Ctrl+N")
    draw(user, 6)
    add_slide(user)
    draw(user, 3, y=0.5)
    save_as(user, "lesson.stpr")
    if reopened:
        user.press("Ctrl+N", "Ctrl+O")
    add_slide(user)
    user.press("Ctrl+S")
    assert sizes("lesson.stpr") == [6, 9]


def test_pointing_in_a_presentation_is_play_and_changes_no_slide(user, stpr):
    user.menu("lesson-soft-margin")
    save_as(user, "lesson.stpr")
    user.press("F5", "P")
    height = user.wait() and user.canvas.plot_size[1]
    assert "Reset slide" not in buttons_in_sight(user)
    draw(user, 2)
    user.press("Ctrl+S")
    assert user.wait() and {"Update slide", "Reset slide"} <= buttons_in_sight(user)
    assert sizes("lesson.stpr")[0] == 250 and user.canvas.plot_size[1] == height
    slide, hand_in = (stpr("fit", "lesson.stpr", "--json", *more) for more in (["--slide", 1], []))
    assert [json.loads(out)["n_train"] for _, out, _ in (slide, hand_in)] == [250, 252] and "played" in hand_in[2]
    user.menu("reset-slide")
    assert len(user.scene.points) == 250 and "Reset slide" not in buttons_in_sight(user)
    user.press("Ctrl+Z", "Ctrl+U", "Ctrl+S")
    assert sizes("lesson.stpr")[0] == 252 and "Reset slide" not in buttons_in_sight(user)


def test_a_lesson_that_was_clicked_through_reopens_at_its_starts(user):
    user.menu("lesson-perceptron-to-svm")
    user.wait()
    user.press("PgDown", "PgDown")
    save_as(user, "lesson.stpr")
    assert open_file(Path("lesson.stpr")).document.scene.step == 0


def test_a_figure_of_play_does_not_carry_the_slides_caption(user, stpr):
    user.menu("lesson-soft-margin")
    draw(user, 1)
    save_as(user, "lesson.stpr")
    stpr("plot", "lesson.stpr", "-o", "play.svg")
    stpr("plot", "lesson.stpr", "-o", "slide.svg", "--slide", 1)
    assert ["Overlapping" in Path(f"{name}.svg").read_text("utf-8") for name in ("play", "slide")] == [False, True]
    assert not user.window.exports._scene_on_screen().caption


def test_looking_at_kept_copies_neither_evicts_nor_repeats_any(user):
    for i in range(18):
        user.click((-1, 0.05 * i))
        user.press("Ctrl+N")
    kept = copies()
    for path in kept[:5]:
        user.window.documents.restore(path)
        user.choose_learner("knn")
        user.press("+")
    user.press("Ctrl+N")
    assert len(kept) == 18 and copies() == kept
    QApplication.clipboard().setText("0.5,1.5,a\n2.5,3.5,b\n")
    user.press(*["Ctrl+V"] * 20)
    assert len(copies()) == 19 and set(kept) < set(copies())


def test_a_copy_is_named_by_what_it_holds_and_goes_when_discarded(user):
    def discard(dialog):
        assert dialog.listing.item(0).text().startswith("Ripley, 251 points")
        user.will_press("Discard")
        dialog.discard.click()

    draw(user, 1)
    user.press("Ctrl+N")
    user.window.recent.aboutToShow.emit()
    user.will_answer(Dialog, discard)
    user.window.recent.actions()[-1].trigger()
    assert not copies()


def test_resampling_keeps_drawn_points_but_not_every_sample(user):
    user.press("R", "R")
    assert not copies() and not user.window.isWindowModified()
    draw(user, 2)
    user.press("R", "R")
    assert [sizes(path) for path in copies()] == [[252]]


def test_resampling_keeps_saved_points_too_since_the_next_save_drops_them(user):
    draw(user, 2)
    save_as(user, "work.stpr")
    drawn = user.scene.points.X
    user.press("R", "Ctrl+S")
    np.testing.assert_array_equal(open_file(*copies()).document.scene.points.X, drawn)


def test_a_captioned_drawing_outlasts_other_data(user):
    user.press("Ctrl+N")
    draw(user, 6)
    add_slide(user, "Ctrl+Shift+M")
    Path("other.csv").write_text("0.5,1.5,a\n2.5,3.5,b\n")
    user.will_name_file("other.csv")
    user.press("Ctrl+O")
    save_as(user, "lesson.stpr")
    assert len(user.scene.points) == 2 and sizes("lesson.stpr") == [6]


def test_a_generators_slider_leaves_pasted_test_points(user):
    user.menu("data-moons")
    user.window.documents.paste(True, "0.5,1.5,A\n2.5,3.5,B\n")
    user.window.sidebar.generator.form.change("noise", 0.3)
    assert len(user.scene.test) == 2 and user.window.isWindowModified()


@pytest.mark.parametrize(("answer", "size", "kept"), [("Cancel", 251, []), ("Replace it", 252, [[251]])])
def test_saving_over_another_windows_save_asks(user, answer, size, kept):
    save_as(user, "shared.stpr")
    first, user.window = user.window, user.window.open_window()
    user.press("Ctrl+O")
    draw(user, 1)
    user.press("Ctrl+S")
    user.window = first
    draw(user, 2, y=0.5)
    question = user.will_press(answer)
    user.press("Ctrl+S")
    assert not question.isActive() and sizes("shared.stpr") == [size] and [sizes(path) for path in copies()] == kept


def test_cancel_cancels_a_save(user, monkeypatch):
    def slow_disk(descriptor):
        while not cancelled:
            time.sleep(0.01)

    save_as(user, "work.stpr")
    draw(user, 1)
    cancelled = []
    monkeypatch.setattr(os, "fsync", slow_disk)
    user.will_answer(Dialog, lambda dialog: (dialog.cancel.click(), cancelled.append(True)))
    user.press("Ctrl+S")
    user.qtbot.waitUntil(lambda: not list(Path().glob("*.part")))
    assert sizes("work.stpr") == [250] and user.window.isWindowModified()


@pytest.mark.parametrize("key", ["Del", "R", "Ctrl+Z"])
@pytest.mark.parametrize("index", [3, 249])
def test_an_edit_during_a_drag_ends_the_drag(user, key, index):
    def interrupt():
        if not after:
            user.press(key)
            after.append(user.scene.points)

    after = []
    user.press("M")
    user.drag(user.scene.points.X[index], (-1, 1), (-1.1, 0.9), meanwhile=interrupt)
    np.testing.assert_array_equal(user.scene.points.X, after[0].X)


def test_a_caption_keeps_its_length_and_its_lines_and_leaves_the_plot_room(user):
    def write(dialog):
        dialog.findChild(QPlainTextEdit).setPlainText(text * 2)
        dialog.accept()
        assert "limit is 5,000" in dialog.problem.text() and dialog.result() != QDialog.DialogCode.Accepted
        dialog.findChild(QPlainTextEdit).setPlainText(text)
        dialog.findChild(QLineEdit).setText("Title")
        dialog.accept()

    text = "\n".join(f"Line {i} of a long caption." for i in range(150))
    user.will_answer(Dialog, write)
    user.press("Ctrl+M")
    save_as(user, "lesson.stpr")
    assert open_file(Path("lesson.stpr")).document.scene.caption == text
    assert user.wait() and user.window.height() == 740 and user.canvas.plot_size[1] > 250


@pytest.mark.parametrize(("answer", "points", "saved"), [("Cancel", 251, 0), ("Discard", 0, 0), ("Save", 0, 1)])
def test_a_full_home_folder_leaves_a_way_out(user, answer, points, saved):
    storage.folder("set-aside").rmdir()
    (storage.folder() / "set-aside").touch()  # nothing can be written there
    draw(user, 1)
    user.will_name_file(Path("stick.stpr").absolute())
    question = user.will_press(answer)
    user.press("Ctrl+N")
    assert not question.isActive() and len(user.scene.points) == points and Path("stick.stpr").exists() == saved


def test_pinned_learners_are_still_work_after_other_data_are_loaded(user):
    user.press("C")
    user.menu("data-moons")
    user.will_answer(QMessageBox, QMessageBox.reject)
    assert not user.window.close()


def test_a_caption_written_during_play_stays_with_the_play(user):
    def write(dialog):
        dialog.findChild(QPlainTextEdit).setPlainText("With my points")
        dialog.accept()

    user.menu("lesson-soft-margin")
    slide = user.window.session.document.slides[0]
    draw(user, 1)
    user.will_answer(Dialog, write)
    user.menu("caption")
    document = user.window.session.document
    assert document.slides[0] == slide and slides.on_show(document).caption == "With my points"
    assert ("caption", "With my points") in unsaved(document)


def test_escape_asks_before_it_discards_a_caption(user):
    def write(dialog):
        dialog.findChild(QPlainTextEdit).setPlainText("Half an hour's thought")
        user.will_press("Keep typing")
        QTest.keyClick(dialog, Qt.Key.Key_Escape)
        assert dialog.isVisible()
        dialog.accept()

    user.will_answer(Dialog, write)
    user.press("Ctrl+M")
    assert user.scene.caption == "Half an hour's thought"


def test_typing_a_tables_size_keeps_its_cells(user):
    def retype(dialog):
        dialog.sizes[0].selectAll()
        QTest.keyClicks(dialog.sizes[0], "12")
        dialog.accept()

    user.menu("data-caithness")
    before = user.scene.table.counts
    user.will_answer(Dialog, retype)
    user.menu("edit-table")
    assert len(user.scene.table.counts) == 12 and np.array_equal(user.scene.table.counts[: len(before)], before)


def test_a_value_that_is_still_being_typed_is_saved(user):
    field = user.field("C").field
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "42")
    save_as(user, "typed.stpr")
    assert open_file(Path("typed.stpr")).document.scene.learner.C == 42


def test_a_class_renamed_to_one_letter_is_work(user):
    document = user.window.session.document
    assert unsaved(document.with_scene(replace(user.scene, classes=("M", "F"))))


def test_a_slide_keeps_a_setting_that_its_plugin_no_longer_takes(user):
    def load(limit):
        declaration = f"(LinearLearner):\n    rate = Real('Rate', 1, limits=(0, {limit}))\n"
        source = "from stpr_gui.algorithms import Real\n" + PERCEPTRON.replace("(LinearLearner):\n", declaration)
        user.window.lab.load(Path(written(source)).absolute())
        user.wait()

    load(10)
    user.set("rate", 7)
    add_slide(user)
    load(5)
    assert (user.scene.learner.rate, user.window.session.document.slides[0].learner.rate) == (1, 7)
