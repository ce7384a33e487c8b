"""Questions, guesses, annotations, captions and panels."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path as Polygon

from stpr_gui.algorithms import BUILT_IN
from stpr_gui.files.figures.export import figure_of
from stpr_gui.files.figures.lettering import text_width
from stpr_gui.files.figures.options import FigureOptions
from stpr_gui.files.opening import open_built_in, open_file
from stpr_gui.files.scene_reader import parse_document
from stpr_gui.files.scene_writer import save_document
from stpr_gui.picture.primitives import Fill, Text
from stpr_gui.picture.prose import lay_out
from stpr_gui.picture.sheet import sheet_of
from stpr_gui.picture.themes import LIGHT, rgb
from stpr_gui.scene import edits, feature_edits
from stpr_gui.scene.annotations import annotate, guess
from stpr_gui.scene.captions import as_plain_text, paragraphs, pieces
from stpr_gui.scene.comparison import comparison
from stpr_gui.scene.datasets import DATASETS
from stpr_gui.scene.document import Document
from stpr_gui.scene.evaluation import evaluate
from stpr_gui.scene.learner_edits import in_panels, with_learner
from stpr_gui.scene.scene import CannotEdit, Study
from stpr_gui.scene.stops import stops
from stpr_gui.scene.teaching import Condition, Exercise
from tests.samples import clouds, ratings, scene_with


def texts(scene):
    return [p.text for p in sheet_of(evaluate(scene)).plots[0](LIGHT, 500, 400).primitives if isinstance(p, Text)]


@pytest.mark.parametrize("id", BUILT_IN)
def test_while_the_boundary_is_withheld_every_learner_looks_the_same(id):
    def look(learner):
        scene = replace(scene_with("ripley", learner), question="?", hidden=frozenset(), study=Study("scores"))
        sheet = sheet_of(evaluate(scene), with_curve=True, with_results=True)
        plot = sheet.plots[0](LIGHT, 300, 200)
        return (
            len(plot.primitives),
            list(plot.legend),
            sheet.footer,
            sheet.charts,
            sheet.beside(LIGHT, 99, 99).primitives,
        )

    assert look(id) == look("svm") and "boundary" not in look(id)[1]


def test_withheld_errors_are_nowhere():
    outcome = evaluate(replace(scene_with("ripley", "perceptron"), question="?", withheld="errors"))
    sheet = sheet_of(outcome, with_curve=True, with_results=True)
    legend = sheet.plots[0](LIGHT, 300, 200).legend
    assert "boundary" in legend and "misclassified" not in legend and not sheet.charts
    assert "error" not in sheet.footer and "solution" not in sheet.footer and comparison(outcome)[1][1:3] == ["?", "?"]


@pytest.mark.parametrize("direction", [1, -1])
def test_a_straight_guess_is_that_line_everywhere(direction):
    scene = guess(scene_with("ripley"), np.array([[-0.3, 0.5], [0.2, 0.5]])[::direction])
    fit = evaluate(replace(scene, question="?")).fits[1]
    np.testing.assert_array_equal(fit.test.predicted, scene.test.X[:, 1] > 0.5)


def test_a_closed_guess_is_its_polygon_and_more_lines_part_more_classes():
    angles = np.linspace(0, 6.1, 40)
    loop = 0.72 * np.column_stack([np.cos(angles), np.sin(angles)])
    scene = guess(scene_with("circles"), loop)
    np.testing.assert_array_equal(evaluate(scene).fits[1].test.predicted, Polygon(loop).contains_points(scene.test.X))
    scene = scene_with("iris")
    for x in 2.5, 4.85:
        scene = guess(scene, np.array([[x, 0], [x, 2]]))
    assert evaluate(scene).fits[1].train.wrong.sum() == 7
    with pytest.raises(CannotEdit, match="two features"):
        guess(scene_with("wine"), loop)


def test_an_annotation_keeps_to_its_axes_and_a_query_tells_the_answer():
    scene = annotate(scene_with("penguins", "knn", k=5), 0, "label", np.array([[45, 17]]), "Here")
    scene = annotate(scene, 1, "query", np.array([[38, 19]]))
    assert {"Here", "x*"} < set(texts(scene)) and any("Adelie" in text for text in texts(scene))
    assert not any("Adelie" in text for text in texts(replace(scene, question="?")))
    assert "Here" not in texts(feature_edits.with_axes(scene, (0, 2)))


def test_all_of_a_slide_is_saved():
    scene = guess(in_panels(scene_with("ripley", "em"), "step=0,2"), np.eye(2))
    scene = edits.colour_class(annotate(scene, 0, "arrow", np.eye(2)), 1, "#102030")
    exercise = Exercise((Condition("steps", 5, True),), frozenset({"data"}), "em")
    scene = replace(scene, question="Q", withheld="step", controls=("seed",), has_formulas=True, exercise=exercise)
    save_document(Document((scene,), slides=(scene,)), Path("a.stpr"))
    assert replace(open_file(Path("a.stpr")).document.scene, source=scene.source) == scene
    assert len(Path("a.stpr").read_text().splitlines()) < 70


@pytest.mark.parametrize("id", DATASETS)
@pytest.mark.parametrize(
    "change", [lambda s: s, lambda s: replace(s, test=s.test[:0]), lambda s: replace(s, points=s.points[:5])]
)
def test_built_in_data_reopen_the_same_whether_named_or_not(id, change):
    scene = change(DATASETS[id].load())
    save_document(Document((scene,)), Path("a.stpr"))
    again = open_file(Path("a.stpr")).document.scene
    for name in "points", "test":
        np.testing.assert_array_equal(getattr(again, name).X, getattr(scene, name).X)
    assert (again.features, again.classes, len(again.source)) == (scene.features, scene.classes, len(scene.source))


def test_the_named_data_never_change():
    """Saved scenes rely on them."""
    sums = {
        id: round(float(each.load().points.X.sum() + each.load().test.X.sum()), 2)
        for id, each in DATASETS.items()
        if each.file
    }
    assert sums == {
        "ripley": 525.56,
        "esl-mixture": 8059.06,
        "faithful": 20232.68,
        "iris": 743.6,
        "iris-all": 2078.7,
        "penguins": 1526600.0,
        "wine": 159975.3,
        "digits": 1766476.0,
    }


def test_the_esl_mixtures_reference_values():
    outcome = evaluate(replace(scene_with("esl-mixture", "knn", k=15), hidden=frozenset()))
    assert (outcome.active.train.error, round(outcome.truth.performance.error, 3)) == (0.155, 0.208)
    assert outcome.active.test.error == pytest.approx(0.251, abs=0.012)


def shown(caption):
    return [
        p.text if isinstance(p, Text) else Fill for p in lay_out(caption, 12, 900, LIGHT.ink, text_width).primitives
    ]


def test_formulas_lists_and_mistakes():
    assert shown("It is $x^2$.\n- one") == ["It is", Fill, ".", "•", "one"]
    for plain in r"Bad $\frac{1$ here", "From $5 to $10", "<b>&amp;":
        assert " ".join(shown(plain)) == plain


@given(st.text("$\\- a{^\n", max_size=14))
def test_any_text_can_stay_plain(text):
    lines = [(bullet, *pieces(line)) for bullet, line in paragraphs(as_plain_text(text))]
    assert "\n".join("".join(part for part, _ in line[1:]) for line in lines) == text
    assert not any(line[0] or any(is_formula for _, is_formula in line[1:]) for line in lines)


def test_a_version_1_caption_and_a_files_names_stay_plain():
    old = {"format": "stpr", "version": 1, "scenes": [{"caption": "- $a$"}]}
    assert shown(parse_document(json.dumps(old).encode(), "a").scene.caption) == ["- $a$"]
    scene = replace(scene_with(clouds(0)), features=("$a$", "$b$"), columns=("$a$", "b"), has_formulas=True)
    (axes, _) = figure_of(sheet_of(evaluate(scene)), FigureOptions()).axes
    assert [axis.label.get_parse_math() for axis in (axes.xaxis, axes.yaxis)] == [False, True]


def test_panels_limits_and_colours():
    scene = edits.with_limits(edits.colour_class(scene_with("ripley", "em"), 1, "#102030"), (-1, 2), (0, 1))
    pictures = [plot(LIGHT, 300, 100) for plot in sheet_of(evaluate(in_panels(scene, "step = 0, 2"))).plots]
    assert [picture.title[:6] for picture in pictures] == ["Step 0", "Step 2"]
    assert pictures[0].viewport.view.size.tolist() == [3, 1] and pictures[0].legend["Class 1"].symbol.fill == rgb(
        "102030"
    )


def test_the_clicker_passes_over_steps_that_look_alike():
    scene = scene_with("faithful", "em")
    fit = evaluate(scene).active
    found = stops(fit, scene)
    assert found[:2] == [0, 1] and found[-1] == fit.index and len(found) < 7 < fit.index
    scene = scene_with(ratings(0), "adaboost")
    assert stops(evaluate(scene).active, scene, 3)[0] == 3


def test_withheld_errors_are_not_shaded_on_a_line():
    scene = replace(open_built_in("bayes-decisions").document.scene, withheld="errors", threshold=0.0)
    assert not any("error" in name for name in sheet_of(evaluate(scene)).plots[0](LIGHT, 300, 200).legend)
    assert not texts(scene) and "error" in texts(scene.answered())[0]


@pytest.mark.parametrize("id", BUILT_IN)
def test_every_learner_is_drawn_with_bells_and_no_points(id):
    scene = with_learner(open_built_in("bayes-decisions").document.scene.answered(), BUILT_IN[id]())
    assert sheet_of(evaluate(scene)).plots[0](LIGHT, 300, 200).primitives
