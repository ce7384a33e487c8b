"""Setting, solving and marking an exercise, in the window."""

import csv
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog

from stpr_gui.files.marking import mark_all
from stpr_gui.files.opening import open_file
from stpr_gui.files.scene_writer import save_document
from stpr_gui.plugins import load_plugin
from stpr_gui.scene.datasets import DATA
from stpr_gui.scene.learner_edits import adopt, with_learner
from stpr_gui.widgets.dialogs.slides import ExerciseDialog
from stpr_gui.widgets.dialogs.tables import TableDialog
from stpr_gui.widgets.style import choose
from tests.test_plugins import PERCEPTRON, written


def set_conditions(user, bound):
    def fill(dialog):
        choose(dialog.rows[0][0], "test_error")
        dialog.rows[0][2].setText(bound)
        dialog.locks["data"].setChecked(True)
        dialog.accept()

    user.will_answer(ExerciseDialog, fill)
    user.menu("conditions")


@pytest.fixture
def author(user):
    """Has set an exercise that starts at k = 1, and has solved it with k = 31."""
    user.choose_learner("knn")
    user.set("k", 1)
    user.window.session.edit("Caption", replace, caption="Choose k.")
    set_conditions(user, "9.5")
    user.set("k", 31)
    user.wait(lambda: user.window.stage.task.verdict.text() == "Solved")
    return user


def test_a_changed_condition_does_not_make_the_solution_the_start(author):
    set_conditions(author, "9.4")
    assert author.scene.learner.k == 31
    author.window.stage.caption.reset.click()
    assert (author.scene.learner.k, author.scene.exercise.conditions[0].bound) == (1, 9.4)


def test_an_author_is_asked_at_each_save_before_a_solution_goes_out(author):
    author.will_name_file("task.stpr")
    for answer, k in ("With my solution", 31), ("At its start", 1):
        author.will_press(answer)
        author.menu("save")
        assert open_file(Path("task.stpr")).document.scene.learner.k == k


def test_a_student_is_told_to_hand_in_and_saves_without_a_question(author):
    document = author.window.session.document
    save_document(replace(document, scenes=document.slides), Path("task.stpr"))
    author.window.documents.open(Path("task.stpr"))
    author.set("k", 25)
    author.wait(author.window.stage.task.advice.isVisible)
    author.menu("save")
    assert "with your solution" in author.banner and open_file(Path("task.stpr")).document.scene.learner.k == 25


def test_other_data_end_an_exercise_that_locks_its_own(author):
    author.window.documents.open(DATA / "wine.csv")
    assert len(author.scene.points) == 178 and author.scene.exercise is None
    author.press("Ctrl+Z")
    assert author.scene.exercise and author.scene.learner.k == 31


def test_refused_test_points_are_not_said_to_be_loaded(author):
    author.window.documents.open_test(DATA / "ripley_train.csv")
    assert len(author.scene.test) == 1000 and "locks the test points" in author.banner


def test_a_folder_of_hand_ins_is_marked_and_the_marks_are_saved(author):
    document, folder = author.window.session.document, Path("hand-ins")
    folder.mkdir()
    for name, k in ("ann", 31), ("bob", 2):
        solution = with_learner(document.scene, document.scene.learner.replace(k=k))
        save_document(document.with_scene(solution), folder / f"{name}.stpr")
    (folder / "eve.py").write_text("open('ran', 'w')")
    author.monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    author.will_name_file("marks.csv")
    author.will_answer(TableDialog, lambda dialog: dialog.accept())
    author.menu("mark")
    rows = list(csv.DictReader(Path("marks.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [(row["file"], row["passed"]) for row in rows] == [("ann.stpr", "yes"), ("bob.stpr", "no"), ("eve.py", "no")]
    assert "≤ 9.5; it is" in rows[1]["reason"] and not Path("ran").exists()


def test_a_hand_in_is_never_judged_by_the_markers_own_code(author):
    document = author.window.session.document
    save_document(document.with_scene(adopt(document.scene, load_plugin(written(PERCEPTRON)))), Path("a.stpr"))
    (marked,) = mark_all(document, [Path("a.stpr")])
    assert "mark that file itself" in marked.reason
