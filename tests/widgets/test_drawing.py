import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from stpr_gui.picture.primitives import Stroke
from stpr_gui.picture.themes import LIGHT
from stpr_gui.scene.evaluation import evaluate
from stpr_gui.widgets.plot import painting
from tests.samples import RIPLEY
from tests.widgets.user import RIGHT


def colour_at(user, xy):
    return user.canvas.viewport().grab().toImage().pixelColor(user.spot(xy)).getRgbF()


def test_it_opens_on_ripleys_data_with_a_boundary_and_a_hint(user):
    assert (len(user.scene.points), user.window.session.tool) == (250, "point")
    assert (
        user.window.sidebar.tiles.test.figure.text() == "10.1 %" and "Click to add" in user.window.plots.status.text()
    )


def test_the_first_two_clicks(user):
    user.press("Ctrl+N", "-", "-", "-")
    user.click((0, 0))
    assert "second class" in user.wait().refusal == user.canvas.notice.text()
    user.press("2")
    user.click((3, 1))
    user.wait()
    for label, beside in enumerate([(0, 0.4), (3, 1.4)]):
        np.testing.assert_allclose(colour_at(user, beside), LIGHT.region_colour(label), atol=0.01)


def test_a_click_adds_one_point_where_it_was_made(user):
    view = user.scene.view
    user.click((-1, 0.2))
    assert np.array_equal(user.scene.points.X[:250], RIPLEY[0]) and user.scene.view == view
    assert np.abs((user.scene.points.X[250] - [-1, 0.2]) * user.canvas.current_viewport.scale).max() <= 1
    user.wait()
    np.testing.assert_allclose(colour_at(user, (-1, 0.2)), LIGHT.class_colour(0), atol=0.02)


def test_a_stroke_is_one_undo_and_an_erased_point_returns(user):
    user.press("Ctrl+N", "S")
    for stroke in range(5):
        user.press("12"[stroke % 2])
        user.drag((-1, 0.4 * stroke - 0.8), (0, 0.4 * stroke - 0.8), (1, 0.4 * stroke - 0.8))
    before, scores = user.scene.points, user.wait().model.decision_function(RIPLEY[0])
    user.click(before.X[2], RIGHT)
    assert len(user.scene.points) == len(before) - 1 == len(user.wait().model.X)
    user.press("Ctrl+Z")
    assert user.scene.points is before
    np.testing.assert_allclose(user.wait().model.decision_function(RIPLEY[0]), scores, atol=1e-4)
    user.press(*["Ctrl+Z"] * 5)
    assert len(user.scene.points) == 0
    user.press(*["Ctrl+Shift+Z"] * 5)
    assert user.scene.points is before


def test_the_fit_follows_while_the_button_is_down(user):
    seen = []
    user.drag(RIPLEY[0][5], (0.2, 1), (0.5, 1), meanwhile=lambda: seen.append(user.wait().model.X[5]))
    np.testing.assert_allclose(seen, [(0.2, 1), (0.5, 1)], atol=0.01)
    slider, widths = user.field("sigma").slider, []
    user.drag(
        (60, 9), (40, 9), (30, 9), widget=slider, meanwhile=lambda: widths.append(user.wait().model.params["sigma"])
    )
    assert 0.5 > widths[0] > widths[1] and len(user.window.session.history.done) == 2


def test_select_move_relabel_and_delete(user):
    user.press("M")
    user.drag((-1.35, -0.4), (-0.95, 0.9))
    chosen = np.flatnonzero(RIPLEY[0][:, 0] < -0.95)
    np.testing.assert_array_equal(user.window.session.selection, chosen)
    user.drag(RIPLEY[0][chosen[0]], RIPLEY[0][chosen[0]] + [0, 0.5])
    np.testing.assert_allclose(user.scene.points.X[chosen], RIPLEY[0][chosen] + [0, 0.5], atol=0.01)
    user.press("3")
    assert np.array_equal(np.flatnonzero(user.scene.points.labels == 2), chosen)
    user.press("Del", "L", "1")
    user.drag((-0.6, 0.75), (0.8, 0.75))
    assert len(user.scene.points) == 250 - len(chosen) and (user.scene.points.labels == 1).sum() < 110


def test_erasing_classes_leaves_no_stale_boundary_and_no_class_changes_colour(user):
    user.press("Ctrl+N")
    for key, xy in zip("123", [(-1, 0), (0, 0), (1, 0)], strict=True):
        user.press(key)
        user.click(xy)
    user.click((0, 0), RIGHT)
    assert list(user.wait().model.classes) == ["A", "C"]
    np.testing.assert_allclose(colour_at(user, (1, 0.3)), LIGHT.region_colour(2), atol=0.01)
    user.click((1, 0), RIGHT)
    QTest.mouseMove(user.canvas.viewport(), user.spot((0.5, 0.5)))
    assert user.wait().model is None and colour_at(user, (1, 0.3)) == LIGHT.paper


def test_zoom_pan_and_the_value_under_the_cursor(user):
    run, at = user.wait().run, QPointF(user.spot((0.3, 0.3)))
    wheel = QWheelEvent(
        at,
        at,
        QPoint(),
        QPoint(0, 480),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(user.canvas.viewport(), wheel)
    assert user.scene.view.size[0] < 1.3 and (user.spot((0.3, 0.3)) - at.toPoint()).manhattanLength() <= 2
    user.drag((0.3, 0.3), (0.4, 0.3), button=Qt.MouseButton.MiddleButton)
    QTest.mouseMove(user.canvas.viewport(), user.spot((0.3, 0.2)))
    user.wait(lambda: "class 0" in user.window.plots.readout.text())
    user.press("F")
    assert user.scene.view.size[0] > 2 and user.wait().run is run and not user.window.session.history.done


def test_gaussians_are_placed_shaped_and_undone(user):
    user.press("Ctrl+N", "G")
    user.choose_learner("anderson")
    user.click((-0.7, 0))
    user.press("2")
    user.click((0.7, 0))
    radius = user.scene.gaussians[1].covariance[0, 0] ** 0.5
    assert user.wait().model.values["r"] == pytest.approx(0.7 / radius, rel=0.02)
    user.drag((0.7 + radius, 0), (1.1, 0.4))
    variances, axes = np.linalg.eigh(user.scene.gaussians[1].covariance)
    np.testing.assert_allclose([*variances**0.5, axes[0, 1] / axes[1, 1]], [radius, 0.32**0.5, 1], rtol=0.05)
    user.press("Ctrl+Z")
    user.click((-0.7, 0), RIGHT)
    assert [g.covariance[0, 1] for g in user.scene.gaussians] == [0]


def test_the_gaussian_tool_moves_a_lessons_hidden_start(user):
    user.menu("lesson-em-mixtures")
    user.press("G")
    user.wait()
    user.drag((2.7, 82), (2.0, 60))
    np.testing.assert_allclose(user.wait().model.values["means"], [[2, 60], [4.5, 66]], rtol=0.01)
    assert not user.scene.shows("gaussians")


def test_a_point_is_never_added_unseen(user):
    user.menu("layer-points")
    user.click((-1, 0.9))
    assert user.scene.shows("points")


def test_drawing_by_keyboard(user):
    user.press("Ctrl+N", "Left", "Return", "2", *["Right"] * 6, "Return")
    assert list(user.scene.points.labels) == [0, 1] and user.wait().train.error == 0
    user.press("Shift+Up", "Shift+Up")
    assert len(user.scene.points) == 2 and user.scene.points.X[1, 1] > 0.1


def test_typed_values(user):
    user.set("sigma", "1")
    user.set("C", "100")
    assert (user.wait().train.error, user.wait().test.error) == (0.124, 0.098)
    user.set("C", "-3")
    assert "positive" in user.banner and user.field("C").field.text() == "100"
    user.set("kernel", "linear")
    assert "sigma" not in user.window.sidebar.learner.form.fields
    assert user.wait().test.error == evaluate(user.scene).active.test.error == 0.103


def test_a_tangled_line_drawn_in_pieces_looks_as_it_does_whole(qapp, monkeypatch):
    line = np.column_stack([np.linspace(5, 395, 130), np.random.default_rng(0).uniform(5, 295, 130)])
    line[60] = np.nan

    def ink():
        image = QImage(400, 300, QImage.Format.Format_Grayscale8)
        image.fill(255)
        with QPainter(image) as painter:
            painting.paint_primitives(painter, [Stroke(line, (0, 0, 0, 1), 2.2)])
        return np.array(image.constBits()).astype(int)

    in_pieces = ink()
    monkeypatch.setattr(painting, "MAX_PATH_RISE", np.inf)
    whole = ink()
    assert (whole < 128).mean() > 0.1 and 0 < np.abs(in_pieces - whole).mean() < 6
