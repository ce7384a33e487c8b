"""The line, many features and the pad, by mouse."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from stpr_gui.picture.line import HANDLE
from stpr_gui.picture.primitives import Raster
from stpr_gui.scene.datasets import scene_of
from stpr_gui.scene.edits import hold_out
from stpr_gui.scene.handwriting import Reading
from stpr_gui.scene.points import Points
from stpr_gui.scene.scene import Study
from stpr_gui.scene.studies import examine
from tests.pen import SHAPES, written
from tests.widgets.user import RIGHT


def test_points_bells_and_a_threshold_on_a_line(user):
    user.menu("new-line")
    user.wait()
    user.click((-3, 0.5))
    user.drag(user.scene.plotted.X[0], (-2, 0.9))
    assert user.scene.points.X.tolist() == [[pytest.approx(-2, abs=0.03)]]

    user.press("Ctrl+Z", "Ctrl+Z", "G")
    user.click((-1, 0.4))
    user.press("2")
    user.click((3, 0.4))
    user.drag((3, 0.7), (1, 0.2))
    sigma = user.scene.gaussians[0].covariance[0, 0] ** 0.5
    user.drag((-1 - sigma, 0.3), (-3, 0.3))
    user.wait()
    np.testing.assert_allclose(
        [[g.mean[0], g.covariance[0, 0] ** 0.5] for g in user.scene.gaussians], [[-1, 2], [1, sigma]], atol=0.05
    )

    boundary = user.window.live.frame.overlays[0].curves.handles[0]
    user.drag((boundary, HANDLE), (-2.5, 0.5))
    user.wait()
    assert user.scene.threshold == pytest.approx(-2.5, abs=0.03) and len(user.scene.gaussians) == 2
    user.click((-2.5, 0.5), RIGHT)
    assert user.scene.threshold is None


def pixel_of(view, target, at=(0.5, 0.5)):
    xy = target.corners[0] + np.array(at) * (target.corners[1] - target.corners[0])
    return (view.item.pos() + QPointF(*view.picture.viewport.to_pixels(xy))).toPoint().toTuple()


def test_the_scatter_matrix_chooses_axes_and_switches_features(user):
    user.menu("data-penguins")
    user.menu("view-features")
    view = user.window.stage.study.view
    before = user.wait(lambda: view.picture and view.picture.targets).train.error

    def click(hint, which=0):
        user.drag(pixel_of(view, [t for t in view.picture.targets if hint in t.hint][which]), widget=view.viewport())
        return user.wait(lambda: user.window.stage.study.worker.latest is None)

    click("body mass (g) against bill depth")
    assert (user.canvas.picture.x.label, user.canvas.picture.y.label) == ("bill depth (mm)", "body mass (g)")
    click("fisher's axes")
    assert user.canvas.picture.x.label == "Fisher's axis 1"
    assert click("on or off").train.error > before + 0.1 and user.scene.used == [1, 2, 3]
    user.press("Ctrl+Z")
    assert user.wait().train.error == before


def test_a_selected_point_carries_the_slice(user):
    user.menu("data-wine")
    user.wait()
    user.press("M")
    start = user.scene.plotted.X[np.argmax(user.scene.plotted.X[:, 0])]
    user.drag(start, start - 1)
    user.wait()
    assert user.scene.through == tuple(user.scene.points.X[user.window.session.selection[0]])
    assert "Regions: a slice through the chosen point" in user.canvas.picture.legend
    user.press("Esc")
    assert user.scene.through is None


def test_a_drawn_digit_is_read_and_joins_the_training_set(user):
    user.choose_learner("knn")
    user.menu("data-digits")
    user.menu("view-pad")
    pane = user.window.stage.study
    user.wait(lambda: pane.view.picture and pane.view.picture.targets)
    overlay, (pad,) = user.window.live.frame.overlays[0], pane.view.picture.targets
    for stroke in written(SHAPES["4"][0], np.random.default_rng(0)):
        user.drag(*(pixel_of(pane.view, pad, at) for at in stroke), widget=pane.view.viewport())
    user.wait(lambda: pane.worker.latest is None and isinstance(pane.finding, Reading))
    assert pane.finding.answer == "4" and user.window.live.frame.overlays[0] is overlay
    image = pane.finding.image
    pane.controls.add.click()
    assert (user.scene.points.labels[-1], user.scene.study.strokes) == (4, ())
    np.testing.assert_array_equal(user.scene.points.X[-1], image)

    user.wait()
    user.canvas.finger_moved(user.canvas.current_viewport.to_pixels(user.scene.plotted.X[-1]))
    (shown,) = [extra for extra in user.canvas.item.extras if isinstance(extra, Raster)]
    np.testing.assert_allclose(shown.pixels[..., 0].ravel(), 255 * (1 - image / 16), atol=0.51)


def test_costs_move_a_learner_that_has_probabilities(user):
    user.menu("costs")
    panel = user.window.sidebar.truth
    user.wait()
    assert "gives no probabilities" in panel.figure.text()
    user.choose_learner("logistic")
    before = user.wait().test
    panel.form.change("reject", 0.2)
    after = user.wait().test
    assert after.undecided > 100 and after.error < before.error / 2
    assert "rejected" in user.window.sidebar.tiles.test.parts[2].text()
    assert f"{after.error + 0.2 * after.undecided / 1000:.3g}" in panel.figure.text()


def opened(user, data, learner, kind):
    user.menu(f"data-{data}")
    user.choose_learner(learner)
    user.menu(f"view-{kind}")
    view = user.window.stage.study.view
    user.wait(lambda: view.picture and view.picture.targets and user.window.stage.study.worker.latest is None)
    return view


def test_turning_the_surface_is_no_edit(user):
    view = opened(user, "circles", "svm", "surface")
    before, target = user.scene, view.picture.targets[0]
    user.drag(pixel_of(view, target), pixel_of(view, target, (0.7, 0.6)), widget=view.viewport())
    assert user.scene.study.turn != before.study.turn and user.scene.contents() == before.contents()


def test_dragging_the_weights_draws_their_line(user):
    view = opened(user, "ripley", "logistic", "weights")
    user.drag(pixel_of(view, view.picture.targets[0], (0.7, 0.3)), widget=view.viewport())
    user.wait()
    assert user.scene.study.weights and any("your" in name for name in user.canvas.picture.legend)


def test_opened_data_without_test_points_are_cross_validated_as_in_the_pane(user):
    user.menu("data-wine")
    user.choose_learner("knn")
    user.press("C")
    user.set("k", 60)
    window = user.window
    user.wait(lambda: window.validation.worker.latest is None)
    outcome = window.live.frame.outcome
    asked = replace(outcome.scene, study=Study("folds"))
    errors = [100 * examine(replace(outcome, scene=replace(asked, active=i))).mean for i in (0, 1)]
    assert errors[0] != errors[1]
    assert [window.stage.comparison.table.item(i, 2).text() for i in (0, 1)] == [f"{error:.1f}" for error in errors]
    assert window.sidebar.tiles.test.figure.text() == f"{errors[1]:.1f} %"
    window.session.edit("Hold out", hold_out, 0.3)
    user.wait()
    assert window.sidebar.tiles.test.parts[0].text() == "Test error"


def test_the_scatter_matrix_says_when_it_leaves_features_out(user):
    X = np.random.default_rng(0).standard_normal((40, 20))
    scene = scene_of(Points(X, np.arange(40) % 2), "", ("A", "B"), tuple(f"f{j}" for j in range(20)))
    user.window.session.edit("Load", lambda _: replace(scene, study=Study("features")))
    user.wait(lambda: user.window.stage.study.legend.legend)
    assert next(iter(user.window.stage.study.legend.legend)).startswith("13 of the 20 features")
