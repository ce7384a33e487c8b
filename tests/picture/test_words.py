"""A status, a legend, a label and a list of settings say only what is true of the picture."""

import json
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stpr_gui.algorithms import make_learner
from stpr_gui.files.opening import open_built_in
from stpr_gui.picture.axes import named_axis
from stpr_gui.picture.plot import full_plot, plot
from stpr_gui.picture.primitives import Markers, Stroke, Text
from stpr_gui.picture.sheet import sheet_of
from stpr_gui.picture.themes import DARK, LIGHT
from stpr_gui.scene.comparison import comparison
from stpr_gui.scene.evaluation import evaluate
from tests.picture.test_pictures import screen_overlay
from tests.samples import clouds, countries, ratings, scene_with


def picture_of(scene, theme=LIGHT):
    return full_plot(evaluate(scene), 0, theme, 800, 600)


def test_adaboost_after_its_rounds_has_neither_converged_nor_failed():
    outcome = evaluate(scene_with("ripley", "adaboost"))
    assert (outcome.active.model.status, outcome.active.message) == ("limit", "Stopped after the 40 rounds asked for.")
    assert not sheet_of(outcome).footer and comparison(outcome)[1][0] == "AdaBoost"
    assert make_learner("adaboost").fit([[0, 0], [1, 1]], [0, 1]).status == "converged"


@pytest.mark.parametrize(("step", "listed"), [(1, False), (2, True), (None, False)])
def test_the_legend_has_an_earlier_line_only_if_one_is_to_be_seen(step, listed):
    assert ("before this step" in picture_of(replace(scene_with("ripley", "logistic"), step=step)).legend) == listed


@pytest.mark.parametrize("id", ["svm", "kernel-pca", "kernel-fisher", "kernel-perceptron"])
def test_an_indefinite_kernel_is_called_so(id):
    X, y = clouds(0, distance=9)
    assert (
        "indefinite" in make_learner(id, kernel="sigmoid", **{"components": 2} if "pca" in id else {}).fit(X, y).message
    )


def test_only_settings_in_effect_are_listed(stpr):
    slides = open_built_in("andersons-task").document.scenes
    assert ["per class" in sheet_of(evaluate(scene), with_results=True).footer for scene in slides[1:5]] == [0, 0, 0, 1]
    for data, is_binned in ("caithness", False), ("faithful", True):
        assert ("bins" in sheet_of(evaluate(scene_with(data, "em-independent")), with_results=True).footer) == is_binned
        assert (
            "bins" in json.loads(stpr("fit", data, "--learner", "em-independent", "--json")[1])["params"]
        ) == is_binned


def test_a_spot_shows_how_many_and_of_which_classes():
    X, y = np.repeat([[1, 1], [1, 1], [5, 5], [5, 1]], [50, 3, 4, 1], axis=0), np.repeat([0, 1, 1, 0], [50, 3, 4, 1])
    picture = picture_of(scene_with((X, y), "knn"))

    def symbols_at(place):
        drawn = [p for p in picture.primitives if isinstance(p, Markers) and p.symbol.shape != "cross"]
        return [p.symbol for p in drawn if place in p.xy.tolist()]

    (under, over), (four,), (one,) = map(symbols_at, ([1, 1], [5, 5], [5, 1]))
    assert (under.shape, under.fill, over.shape, over.fill) == (
        "circle",
        LIGHT.palette[1],
        "sector 22",
        LIGHT.palette[0],
    )
    assert under.size > four.size > one.size
    numbers = [(p.text, *np.rint(p.at).tolist()) for p in picture.primitives if isinstance(p, Text)]
    assert numbers == [("50", 1, 1), ("3", 1, 1), ("4", 5, 5)]


@given(st.integers(0, 999), st.integers(2, 12))
def test_every_class_at_a_spot_is_to_be_seen(seed, classes):
    X, y = ratings(seed, 300, classes)
    drawn = [p for p in picture_of(scene_with((X, y), "gaussian")).primitives if isinstance(p, Markers)]
    for place in np.unique(X, axis=0):
        symbols = [p.symbol for p in drawn if p.symbol.fill in LIGHT.palette and (p.xy == place).all(axis=1).any()]
        assert [LIGHT.palette.index(s.fill) for s in symbols] == np.unique(y[(place == X).all(axis=1)])[::-1].tolist()
        ends = [24, *(int(symbol.shape.split()[1]) for symbol in symbols[1:])]
        assert all(under > over for under, over in pairwise(ends))


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_a_class_named_after_a_colour_has_it(theme):
    scene = replace(scene_with(clouds(0, classes=4)), classes=("blue", "other", "Red wine", "green"))
    picture = picture_of(scene, theme)
    colours = [picture.legend[name].symbol.fill for name in scene.classes]
    assert [np.argmax(colours[k][:3]) for k in (2, 3, 0)] == [0, 1, 2] and len(set(colours)) == 4
    assert set(colours) <= {p.symbol.fill for p in picture.primitives if isinstance(p, Markers)}


@pytest.mark.parametrize(
    ("classes", "titles"), [(("99", "100"), ["Class 99", "Class 100"]), (("no", "yes"), ["no", "yes"])]
)
def test_classes_are_titled_alike(classes, titles):
    assert list(picture_of(replace(scene_with(clouds(0)), classes=classes)).legend)[:2] == titles


@given(
    st.sampled_from(["Iris-", "treatment group ", "experiment", ""]),
    st.lists(st.text("ab 1", min_size=1, max_size=14), min_size=2, max_size=6, unique=True),
    st.booleans(),
)
def test_shortened_names_still_differ(prefix, rests, downwards):
    ticks = named_axis("", tuple(prefix + rest for rest in rests), 48, downwards).ticks
    assert len({text for _, text in ticks}) == len(rests)


def test_a_shared_prefix_goes_first():
    ticks = named_axis("", ("Iris-setosa", "Iris-versicolor", "Iris-virginica"), 9, downwards=True).ticks
    assert [text for _, text in ticks] == ["setosa", "versic.", "virgin."]


def test_a_boundary_of_many_stripes_does_not_hide_the_points():
    primitives = picture_of(scene_with(countries(0, 1704, 3), "knn")).primitives
    ((place, boundary),) = [(i, p) for i, p in enumerate(primitives) if isinstance(p, Stroke)]
    assert boundary.width < 1 and all(i > place for i, p in enumerate(primitives) if isinstance(p, Markers))


def test_a_notice_keeps_clear_of_four_corner_points():
    scene = scene_with(([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]), "logistic")
    _, overlay = screen_overlay(scene)
    assert plot(scene, overlay, overlay.viewport, LIGHT).notice_depth == 0.5


def test_a_spots_counts_name_their_classes_where_colour_tells_the_cluster():
    X, y = np.repeat([[1, 1], [1, 1], [5, 5], [5, 1]], [50, 3, 4, 1], axis=0), np.repeat([0, 1, 1, 0], [50, 3, 4, 1])
    scene = scene_with((X, y), "kmeans")
    a, b = scene.classes
    texts = {p.text for p in picture_of(scene).primitives if isinstance(p, Text)}
    assert {f"50 × {a}", f"3 × {b}"} <= texts


def test_a_spots_count_names_no_class_if_there_is_only_one():
    X = np.repeat([[1, 1], [5, 5], [5, 1]], [50, 4, 1], axis=0)
    scene = replace(scene_with((X, np.zeros(len(X), dtype=int)), "kmeans"), classes=("A",))
    assert "50" in {p.text for p in picture_of(scene).primitives if isinstance(p, Text)}
