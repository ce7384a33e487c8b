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
from stpr_gui.widgets.plot.tools import DATA_TOOLS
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


def test_a_solution_is_saved_beside_the_exercise_that_was_opened(author):
    document = author.window.session.document
    save_document(replace(document, scenes=document.slides, title="task"), Path("task.stpr"))
    author.window.documents.open(Path("task.stpr"))
    author.will_take_suggested_name()
    for k in 25, 27:
        author.set("k", k)
        author.wait(author.window.stage.task.advice.isVisible)
        author.menu("save")
        saved = {path.stem: open_file(path).document.scene.learner.k for path in Path().glob("*.stpr")}
        assert saved == {"task": 1, "task solution": k} and "with your solution" in author.banner


def test_locked_data_have_no_tool_that_would_change_them(author):
    actions = author.window.menus.actions
    assert author.window.session.tool == "pointer"
    assert [id for id in DATA_TOOLS if actions[id].isEnabled()] == ["pan"]
    author.window.documents.open(DATA / "ripley_train.csv")
    author.menu("new")
    assert author.window.session.tool == "point" and all(actions[id].isEnabled() for id in DATA_TOOLS)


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
    seen = []

    def save(dialog):
        header = dialog.grid.horizontalHeader()
        seen.append(all(header.sectionSize(j) >= header.sectionSizeHint(j) for j in range(header.count())))
        for name in "", "marks.csv":  # cancelled at first
            author.will_name_file(name)
            dialog.ok.click()
            seen.append(dialog.isVisible())

    author.will_answer(TableDialog, save)
    author.menu("mark")
    assert seen == [True, True, False]
    rows = list(csv.DictReader(Path("marks.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [(row["file"], row["passed"]) for row in rows] == [("ann.stpr", "yes"), ("bob.stpr", "no"), ("eve.py", "no")]
    assert "≤ 9.5; it is" in rows[1]["reason"] and not Path("ran").exists()


def test_a_hand_in_is_never_judged_by_the_markers_own_code(author):
    document = author.window.session.document
    save_document(document.with_scene(adopt(document.scene, load_plugin(written(PERCEPTRON)))), Path("a.stpr"))
    (marked,) = mark_all(document, [Path("a.stpr")])
    assert "mark that file itself" in marked.reason


@pytest.mark.parametrize("export", ["table", "points"])
def test_an_export_never_suggests_the_name_of_the_users_data(user, export):
    original = (DATA / "wine.csv").read_bytes()
    Path("wine.csv").write_bytes(original)
    user.window.documents.open(Path("wine.csv"))
    user.will_take_suggested_name()
    for _ in range(2):
        getattr(user.window.exports, export)()
    assert Path("wine.csv").read_bytes() == original and len(list(Path().glob("wine*.csv"))) == 3
