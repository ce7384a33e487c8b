"""Many features: the planes on show, features that are switched off, and images."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from sklearn.decomposition import PCA

from stpr_gui.algorithms import Gaussian, make_learner
from stpr_gui.files.disk import FileProblem
from stpr_gui.files.opening import open_file, open_test_points
from stpr_gui.files.scene_reader import parse_document
from stpr_gui.files.scene_writer import document_text
from stpr_gui.files.script import python_script
from stpr_gui.picture.primitives import Raster
from stpr_gui.picture.themes import LIGHT
from stpr_gui.picture.views import pane_picture
from stpr_gui.scene import edits, feature_edits, handwriting
from stpr_gui.scene.datasets import DATA, DATASETS
from stpr_gui.scene.document import Document
from stpr_gui.scene.evaluation import evaluate
from stpr_gui.scene.learner_edits import with_learner
from stpr_gui.scene.scene import CannotEdit, Costs
from stpr_gui.scene.views import finding_of, with_study
from tests.pen import SHAPES, written
from tests.samples import scene_with


@cache
def digits():
    scene = DATASETS["digits"].load()
    return replace(scene, points=scene.points[:1000], test=scene.test[:400])


def found(scene, kind, **study):
    outcome = evaluate(with_study(scene, kind=kind, **study))
    return finding_of(outcome), outcome


@pytest.mark.parametrize("axes", ["pca", "lda", (3, 1)])
@pytest.mark.parametrize("id", ["svm", "gaussian", "knn"])
def test_a_slice_through_a_point_gives_it_its_real_scores(axes, id):
    scene = feature_edits.with_axes(feature_edits.toggle_feature(scene_with("wine", id), 5), axes)
    point = scene.points.X[70]
    sliced = feature_edits.through(scene, point)
    fit = evaluate(sliced).active
    assert_allclose(sliced.plotted.X, scene.plotted.X, atol=1e-9)
    assert_allclose(
        fit.slice.function(sliced.plotted.X[[70]]), fit.model.function(fit.transform(point[None])), atol=1e-7
    )
    assert_allclose(scene.plane.place_of(scene.plane.point_at(np.eye(2))), np.eye(2), atol=1e-9)


def test_principal_axes_are_of_the_prepared_features_and_the_learner_still_sees_all():
    scene = feature_edits.with_axes(scene_with("wine", "gaussian"), "pca")
    X = scene.points.X
    assert_allclose(
        np.abs(scene.plotted.X), np.abs(PCA(2).fit_transform((X - X.mean(axis=0)) / X.std(axis=0))), atol=1e-9
    )
    fit = evaluate(scene).active
    own = scene.plotted.X[scene.points.labels == 0]
    assert fit.model.X.shape == (178, 13)
    assert_allclose(fit.slice.marks[0].covariance, np.cov(own.T, bias=True))


@pytest.mark.parametrize("used", [[3], [0, 3], [0, 2, 3]])
@pytest.mark.parametrize("id", ["svm", "gaussian", "adaboost"])
def test_switching_features_off_is_like_never_having_them(used, id):
    scene = feature_edits.with_features(scene_with("penguins", id), used)
    narrow = replace(
        scene_with((scene.points.X[:, used], scene.points.labels), id),
        preparation=replace(scene.preparation, off=frozenset()),
    )
    assert_array_equal(evaluate(scene).active.train.predicted, evaluate(narrow).active.train.predicted)
    assert found(scene, "folds")[0].mean == found(narrow, "folds")[0].mean
    assert set(scene.features_on_show) <= set(used)


def test_what_cannot_be_shown_is_refused():
    scene = scene_with("penguins")
    for change in (
        lambda: feature_edits.with_features(scene, []),
        lambda: feature_edits.with_axes(feature_edits.toggle_feature(scene, 3), (0, 3)),
        lambda: feature_edits.with_axes(edits.keep_classes(scene, [1]), "lda"),
    ):
        with pytest.raises(CannotEdit):
            change()


def test_everything_new_is_saved_and_copied_as_python(capsys):
    line = feature_edits.with_features(scene_with("penguins", "gaussian"), [2])
    line = edits.place_gaussian(line, 0, Gaussian([200], [[25]], 1))
    line = replace(line, curves="posteriors", threshold=3.5, costs=Costs((1, 2, 3), reject=0.3, for_learners=True))
    pad = with_study(feature_edits.through(digits(), digits().points.X[3]), kind="pad", cell=(1, 2), noise=0.2)
    pad = handwriting.draw_on_pad(pad, np.array([0.25, 0.5]), None)
    for scene in line, pad:
        again = parse_document(b"".join(document_text(Document((scene,)))), "a").scene
        assert replace(again, points=scene.points, test=scene.test, gaussians=scene.gaussians) == scene
        assert evaluate(again).active.train.error == evaluate(scene).active.train.error
    outcome = evaluate(line)
    exec(python_script(outcome), {})
    assert float(capsys.readouterr().out.split()[-1]) == outcome.active.train.error and outcome.active.train.undecided


def test_the_gallery_holds_the_misread_images_and_a_cell_picks_its_own():
    scene = with_learner(digits(), make_learner("knn", k=3))
    finding, outcome = found(scene, "images")
    misread, neighbours = finding.galleries
    assert_array_equal(misread.images, scene.test.X[outcome.active.test.wrong])
    distances = np.linalg.norm(scene.points.X - misread.images[0], axis=1)
    assert_array_equal(neighbours.images[1:4], scene.points.X[distances.argsort()[:3]])
    first = next(p for p in pane_picture(finding, outcome, LIGHT, 600, 300).primitives if isinstance(p, Raster))
    assert_allclose(first.pixels[..., 0].ravel(), 255 * (1 - misread.images[0] / 16), atol=0.51)

    confusion, outcome = found(scene, "confusion")
    for target in pane_picture(confusion, outcome, LIGHT, 400, 300).targets[:6]:
        column, row = int(target.corners[0, 0]), 10 - int(target.corners[0, 1])
        picked = finding_of(evaluate(target.act(outcome.scene, np.zeros(2), None))).galleries[0].images
        assert_array_equal(picked, scene.test.X[(scene.test.labels == row) & (outcome.active.test.predicted == column)])


@pytest.mark.parametrize("standardise", [False, True])
def test_means_weights_and_reconstructions_are_in_the_datas_pixels(standardise):
    scene = feature_edits.with_standardising(feature_edits.toggle_feature(digits(), 0), standardise)
    X, y = scene.points.X, scene.points.labels
    means = found(with_learner(scene, make_learner("gaussian")), "images")[0].galleries[1]
    assert_allclose(means.images, [X[y == k].mean(axis=0) for k in range(10)], atol=1e-9)
    _, originals, results = found(with_learner(scene, make_learner("pca", components=63)), "images")[0].galleries
    assert_allclose(results.images, originals.images, atol=1e-8)
    finding, outcome = found(with_learner(scene, make_learner("logistic", C=0.01)), "images")
    assert_allclose(finding.galleries[1].images[:, 1:], outcome.active.model.function.w)


@pytest.mark.parametrize("id", ["svm", "knn", "logistic"])
def test_digits_drawn_at_any_size_and_place_are_mostly_read_right(id):
    scene, rng = DATASETS["digits"].load(), np.random.default_rng(1)
    images = [handwriting.image_of(written(shape, rng), scene) for shapes in SHAPES.values() for shape in shapes * 5]
    is_right = make_learner(id).fit(scene.points.X, scene.points.labels).predict(images) == np.repeat(range(10), 10)
    assert is_right.mean() > 0.88 and is_right.reshape(10, 10).mean(axis=1).min() >= 0.5


@pytest.mark.parametrize("stroke", [[(0.5, 0.5)], [(0, 0.5), (1, 0.5)], [(0.2, 0.2)] * 3])
def test_a_dot_or_a_dash_is_an_image_too(stroke):
    image = handwriting.image_of((tuple(stroke),), digits())
    assert image.min() == 0 and 8 < image.max() <= 16


def save_images(folder, size=(8, 8), count=6):
    for k, name in enumerate(("circle", "čtverec")):
        (folder / name).mkdir(parents=True)
        for i in range(count):
            Image.new("L", size, 40 + 150 * k + i).save(folder / name / f"{i}.png")


def test_a_folder_of_images_opens_however_they_were_saved():
    save_images(folder := Path("shapes"), (6, 8))
    Image.new("RGB", (60, 80), (45,) * 3).save(folder / "circle/large.jpg")
    Image.new("RGBA", (6, 8), (0, 0, 0, 0)).save(folder / "circle/transparent.png")
    Image.fromarray(np.full((8, 6), 257 * 50, np.uint16)).save(folder / "circle/wide.png")
    Image.new("L", (9, 3), 60).save(folder / "circle/x.bmp")
    (folder / "circle/y.png").write_bytes((folder / "circle/0.png").read_bytes()[:40])
    for clutter in "circle/.DS_Store", "circle/Thumbs.db", "read me.txt":
        (folder / clutter).write_text("x")
    opened = open_file(folder)
    scene = opened.document.scene
    assert (scene.classes, scene.image_shape) == (("circle", "čtverec"), (8, 6))
    assert_allclose(255 - scene.points.X[:10].mean(axis=1), [40, 41, 42, 43, 44, 45, 45, 255, 50, 60], atol=0.6)
    assert (
        opened.note == "Resized 2 images to 6 × 8 pixels. Skipped 1 file that cannot be read as an image: circle/y.png."
    )


def test_folders_of_training_and_test_images(stpr):
    save_images(Path("all/train"), (100, 50))
    save_images(Path("all/test"), (20, 10), 2)
    scene = open_file(Path("all")).document.scene
    assert (scene.image_shape, len(scene.points), len(scene.test)) == ((16, 32), 12, 4)
    assert (
        json.loads(stpr("fit", "all/train", "--test", "all/test", "--learner", "knn", "--json")[1])["test_error"] == 0
    )
    with pytest.raises(FileProblem, match="only a scene of images"):
        open_test_points(scene_with("ripley"), "all/test")


def test_folders_past_the_limits_are_refused(stpr):
    Path("empty/a").mkdir(parents=True)
    assert "without readable images" in stpr("fit", "empty")[2]
    for k in range(13):
        save_images(Path("many") / str(k), count=0)
        Path(f"many/{k}/a.png").touch()
    assert "limit is 12 classes" in stpr("fit", "many")[2]


def test_a_table_of_square_pixels_is_taken_for_images():
    assert open_file(DATA / "digits_train.csv").document.scene.image_shape == (8, 8)
    assert open_file(DATA / "wine.csv").document.scene.image_shape is None


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("wine --axes pca", "principal component 2"),
        ("penguins --axes lda --view features", "Principal axes"),
        ("penguins --axes bill_depth_mm,body_mass_g", "body mass (g)"),
        ("digits --learner pca --view images", "Eigen-images"),
        ("iris --columns Petal.Length --learner parzen --curves posteriors", "P(k | x)"),
    ],
)
def test_the_command_line_draws_them(stpr, arguments, words):
    assert stpr("plot", *arguments.split(), "-o", "a.svg")[0] == 0
    assert words in Path("a.svg").read_text("utf-8")


def test_a_view_that_is_not_offered_is_refused(stpr):
    status, _, message = stpr("plot", "ripley", "--view", "images", "-o", "a.png")
    assert status == 2 and "needs data that are images" in message
