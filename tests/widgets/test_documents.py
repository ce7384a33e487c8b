import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from stpr_gui.files.opening import open_file
from stpr_gui.scene.datasets import DATA
from stpr_gui.widgets import storage
from stpr_gui.widgets.dialogs.columns import ColumnDialog
from stpr_gui.widgets.dialogs.export import ExportDialog
from stpr_gui.widgets.kept import kept_copies
from stpr_gui.widgets.window import Window
from tests.samples import COURSES, ROOT, clouds, workbook


def test_saving_reopening_and_being_asked(user):
    user.choose_learner("em")
    assert not user.window.isWindowModified()
    user.click((-1, 0.9))
    user.wait()
    user.press("Home", ".", ".")
    numbers = user.wait().step.numbers
    user.will_answer(QMessageBox, lambda box: box.reject())
    assert user.window.isWindowModified() and not user.window.close()
    user.will_name_file(Path("work").absolute())
    user.press("Ctrl+S")
    assert not user.window.isWindowModified() and "work.stpr" in user.window.windowTitle()
    user.menu("data-moons")
    assert user.window.session.document.origin.path is None  # so Save cannot overwrite the drawing
    user.window.recent.aboutToShow.emit()
    user.window.recent.actions()[0].trigger()
    assert (user.wait().index, user.wait().step.numbers) == (2, numbers)


def test_replaced_work_is_set_aside_and_can_be_undone(user):
    user.click((-1, 0.9))
    user.press("Ctrl+N")
    assert len(open_file(kept_copies()[0]).document.scene.points) == 251
    user.press("Ctrl+Z")
    assert len(user.scene.points) == 251 and user.window.isWindowModified()


def test_an_unreadable_file_leaves_the_work_as_it_was(user):
    Path("bad.csv").write_text("no numbers\nhere")
    before = user.window.session.document
    user.will_name_file("bad.csv")
    user.press("Ctrl+O")
    assert "no columns of numbers" in user.banner and user.window.session.document is before


def open_with_preview(user, path, answer):
    user.will_name_file(path)
    user.will_answer(ColumnDialog, answer)
    user.menu("open-preview")


def give_role(user, dialog, column, role):
    user.pick(dialog.boxes[column], dialog.boxes[column].findData(role))


def test_the_preview_shows_the_roles_and_lets_them_be_changed(user):
    def answer(dialog):
        assert [box.currentText() for box in dialog.boxes.values()] == ["Identifier", *["Feature"] * 3, "Class"]
        give_role(user, dialog, 2, "ignored")
        assert dialog.view.picture.y.label == "depth"
        give_role(user, dialog, 4, "feature")
        assert "no numbers" in dialog.problem.text() and "--" not in dialog.problem.text() and not dialog.ok.isEnabled()
        give_role(user, dialog, 4, "class")
        dialog.ok.click()

    open_with_preview(user, COURSES / "serial-in-pca.csv", answer)
    assert user.scene.features == ("height", "depth") and len(user.wait().model.classes) == 2


def test_two_candidates_for_the_class_bring_the_preview(user):
    def answer(dialog):
        give_role(user, dialog, 0, "class")
        dialog.ok.click()

    user.will_name_file(COURSES / "text-beats-outcome.csv")
    user.will_answer(ColumnDialog, answer)
    user.press("Ctrl+O")
    assert (user.scene.label, user.scene.features) == ("site", ("rain", "sun", "sprouted"))


def test_the_preview_numbers_rows_as_the_file_does_and_takes_an_encoding(user):
    def answer(dialog):
        assert [dialog.cells.verticalHeaderItem(i).text() for i in (1, 2, 3)] == ["4", "5", "7"]
        user.pick(dialog.encoding, dialog.encoding.findData("cp1250"))
        dialog.ok.click()

    Path("a.csv").write_bytes("A title\n\na,b,c\n1.5,2.5,ř\n2.5,1.5,ř\n\n0.5,3.5,b\n".encode("cp1250"))
    open_with_preview(user, "a.csv", answer)
    assert user.scene.classes == ("b", "ř")


def test_unlike_units_are_standardised_by_a_switch_in_sight(user):
    X, y = clouds(0, 80, distance=0)
    rows = [f"{u + 8 * k},{4000 + 500 * v},{'ab'[k]}" for (u, v), k in zip(X, y, strict=True)]
    switch = user.window.sidebar.features.standardise
    assert not switch.isVisible()
    user.window.documents.paste(text="\n".join(["bill,mass,class", *rows]))
    points = user.scene.points
    assert user.wait().train.error == 0 and switch.isVisible() and switch.isChecked()
    assert user.canvas.picture.y.label == "mass" and user.canvas.picture.y.ticks[0][0] > 2000
    switch.click()
    assert user.wait().train.error > 0.2 and user.scene.points is points
    user.press("Ctrl+Z")
    assert user.wait().train.error == 0 and switch.isChecked()


def test_editing_four_features_on_two_axes(user):
    user.window.documents.open(DATA / "iris.csv")
    for box, feature in zip(user.window.sidebar.features.boxes, (2, 3), strict=True):
        user.pick(box, box.findData(feature))
    user.wait()
    before = user.scene.points.X
    assert user.canvas.picture.x.label == "Petal.Length" and "a slice" in next(iter(user.canvas.picture.legend))
    user.drag(before[118, 2:], (6.0, 1.0))
    user.click((3.0, 2.2))
    assert len(user.scene.points) == 150  # a stray click invents no flower
    user.press("P")
    user.click((3.0, 2.2))
    np.testing.assert_allclose(user.scene.points.X[118], [*before[118, :2], 6, 1], atol=0.03)
    np.testing.assert_allclose(user.scene.points.X[150], [*before.mean(axis=0)[:2], 3, 2.2], atol=0.03)
    user.press("G")
    user.click((2.0, 2.0))
    assert "two features" in user.banner and user.wait().model.X.shape == (151, 4)


def test_a_message_covers_no_control(user):
    user.press("C", "Ctrl+C")
    banner, plots = user.window.banner, user.window.plots
    assert user.wait() and banner.isVisible() and plots.geometry().contains(banner.geometry())


def test_typed_texts_last_from_export_to_export_but_not_to_other_data(user):
    def export(typing=""):
        def answer(dialog):
            QTest.keyClicks(dialog.fields["Title"], typing)
            dialog.ok.click()

        user.will_answer(ExportDialog, answer)
        user.menu("export")
        return Path("figure.svg").read_text(encoding="utf-8")

    user.will_name_file("figure.svg")
    first = export("My title")
    assert ">My title<" in first and export() == first
    user.menu("data-moons")
    assert "My title" not in export()


def test_an_exported_evaluation_takes_typed_axis_names(user):
    def answer(dialog):
        assert dialog.fields["Horizontal axis"].text() == "predicted class"
        QTest.keyClicks(dialog.fields["Horizontal axis"], " (SVM)")
        dialog.ok.click()

    user.press("Ctrl+T")
    study = user.window.stage.study
    user.wait(lambda: study.finding is not None and study.worker.latest is None)
    user.will_name_file("study.svg")
    user.will_answer(ExportDialog, answer)
    user.window.export_study()
    assert ">predicted class (SVM)<" in Path("study.svg").read_text(encoding="utf-8")


def test_plots_side_by_side_are_exported_close_around_their_points(user):
    user.press("C", "C", "V")
    user.wait()
    np.testing.assert_allclose(user.window.exports._scene_on_screen().view.size, user.scene.view.size, rtol=0.1)


def test_pasting_and_dropping(user):
    QApplication.clipboard().setText("u\tv\tclass\n0,5\t1\tp\n2\t?\tq\n3\t4\tq\n")
    user.press("Ctrl+V")
    assert (
        user.scene.points.X.tolist() == [[0.5, 1], [3, 4]]
        and "line 3" in user.banner
        and user.window.isWindowModified()
    )
    files = QMimeData()
    files.setUrls([QUrl.fromLocalFile(str(DATA / f"ripley_{part}.csv")) for part in ("test", "train")])
    user.window.dropEvent(
        QDropEvent(
            QPointF(), Qt.DropAction.CopyAction, files, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        )
    )
    assert user.wait(lambda: len(user.scene.test)).test.error == 0.101


def test_exporting_and_copying(user):
    def answer(dialog):
        user.pick(dialog.kind, dialog.kind.findData("svg"))
        QTest.keyClicks(dialog.fields["Title"], "My title")
        dialog.layers["errors"].click()
        user.qtbot.waitUntil(lambda: not dialog.preview.pixmap().isNull(), timeout=30_000)
        dialog.ok.click()

    user.will_name_file("figure")
    user.will_answer(ExportDialog, answer)
    user.press("Ctrl+E")
    svg = Path("figure.svg").read_text(encoding="utf-8")
    assert ">My title<" in svg and ">boundary<" in svg and "misclassified" not in svg
    user.press("Ctrl+C")
    assert QApplication.clipboard().image().width() == 1600
    user.click((-1, 0.9))  # and, before its fit has come:
    user.press("Ctrl+Shift+C")
    exec(QApplication.clipboard().text(), variables := {"print": lambda *_: None})
    assert len(variables["model"].X) == 251


def real_process(actions, *arguments, **environment):
    """The program itself, which runs `actions` (with `window`, `click` and `later`) once it is up."""
    program = f"""
import sys
sys.path.append({str(ROOT)!r})
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from stpr_gui import cli
from stpr_gui.widgets.window import Window
import numpy as np
later = QTimer.singleShot
def act(window):
    canvas = window.plots.canvases[0]
    def click(*xy):
        at = canvas.item.pos() + QPointF(*canvas.current_viewport.to_pixels(np.array(xy)))
        QTest.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=at.toPoint())
    {actions}
Window.offer_recovery = act
cli.main({list(arguments)!r})
"""
    return subprocess.Popen(
        [sys.executable, "-u", "-c", program], env=os.environ | environment, stdout=subprocess.PIPE, text=True
    )


def test_drawings_survive_kill_9_in_two_windows(user):
    """One of them runs at 150 % scaling, where its click must land just as truly."""
    processes = [real_process(f"click(-1, {y})", QT_SCALE_FACTOR=scale) for y, scale in ((0.2, "1.5"), (0.8, "1"))]
    try:
        user.qtbot.waitUntil(lambda: len(list(storage.folder("recovery").glob("*.stpr"))) == 2, timeout=60_000)
        assert user.window.recovery.claim_orphans() == []  # they are still running
    finally:
        for process in processes:
            process.kill()
            process.communicate()
    user.window.offer_recovery()
    user.window.banner.tell("A note covers the offer for a while.", lasting=True)
    user.window.banner.dismiss.click()
    user.window.documents.new()
    assert user.window.banner.offer.isVisible()
    user.window.banner.offer.click()
    clicks = sorted(window.session.scene.points.X[250].tolist()[::-1] for window in Window.open_windows)
    np.testing.assert_allclose(clicks, [[0.2, -1], [0.8, -1]], atol=0.008)
    assert all(window.isWindowModified() for window in Window.open_windows)


def test_quitting_in_the_middle_of_a_slow_fit():
    slow = "ripley", "--learner", "perceptron", "--set", "max_steps=1000000"
    process = real_process("later(300, lambda: (print(window.live.is_current), window.close()))", *slow)
    assert (process.communicate(timeout=60)[0], process.returncode) == ("False\n", 0)
    assert not list(storage.folder("recovery").iterdir())


def test_an_exception_in_the_window_is_logged_and_reported():
    process = real_process(
        "later(0, lambda: 1 / 0); later(200, lambda: (print(window.banner.text.text()), window.close()))"
    )
    assert "ZeroDivisionError" in process.communicate(timeout=60)[0] and process.returncode == 0
    assert "division by zero" in (storage.folder() / "stpr.log").read_text(encoding="utf-8")


def test_a_test_sheet_opens_too_when_the_columns_are_chosen_in_the_preview(user):
    def answer(dialog):
        give_role(user, dialog, 0, "ignored")
        user.pick(dialog.mode, dialog.mode.findData("projected"))
        dialog.ok.click()

    rows = [line.split(",") for line in (DATA / "iris.csv").read_text().splitlines()]
    Path("iris.xlsx").write_bytes(workbook(train=rows, test=rows[::10]))
    open_with_preview(user, "iris.xlsx", answer)
    np.testing.assert_allclose(user.scene.plotted_test.X, user.scene.plotted.X[9::10])
    assert user.scene.test.X.shape == (15, 3) and user.wait().model.X.shape == (150, 2)


def test_the_command_line_leaves_an_open_choice_of_columns_to_the_preview():
    actions = (
        "from PySide6.QtWidgets import QApplication; timer = QTimer(window, interval=20); timer.start(); "
        "timer.timeout.connect(lambda: (dialog := QApplication.activeModalWidget()) and dialog.accept()); "
        "window.session.changed.connect(lambda: (print(*window.session.scene.features), later(0, window.close)))"
    )
    process = real_process(actions, str(COURSES / "text-beats-outcome.csv"))
    try:
        assert process.communicate(timeout=60)[0] == "rain sun\n"
    finally:
        process.kill()
