"""Every number and every comparison in the built-in captions."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from stpr_gui.files.course import COURSE, FIGURES, KINDS, LESSONS
from stpr_gui.files.opening import open_built_in
from stpr_gui.picture.sheet import sheet_of
from stpr_gui.picture.themes import LIGHT
from stpr_gui.picture.typesetting import typeset
from stpr_gui.scene.captions import pieces
from stpr_gui.scene.evaluation import evaluate
from stpr_gui.scene.views import finding_of
from tests.samples import ROOT


@cache
def slides_of(lesson):
    return open_built_in(lesson).document.scenes


@cache
def ending(lesson, slide):
    scene = slides_of(lesson)[slide - 1].answered()
    return evaluate(replace(scene, step=None, hidden=scene.hidden - {"truth"}))


def numbers_of(outcome):
    """What a caption may quote, also as per cent."""
    scene, found = outcome.scene, []
    found += [len(scene.points), len(scene.features), *scene.costs.priors, *np.ravel(scene.costs.losses)]
    found += [
        scene.costs.reject,
        scene.table and scene.table.counts.sum(),
        outcome.truth and outcome.truth.performance.error,
    ]
    for fit in outcome.fits:
        values = fit.model.values
        found += [
            fit.train.error,
            fit.test.error,
            fit.index,
            *fit.model.params.values(),
            np.sum(values.get("explained", [])[: fit.model.params.get("components")]),
        ]
        found += [
            each
            for key in ("error", "errors", "undecided", "n_leaves", "log_likelihood")
            for each in np.ravel(values.get(key, []))
        ]
    return [scale * each for each in found if isinstance(each, int | float | np.number) for scale in (1, 100)]


#: The numbers that are no result of their slide. The tests below check them.
BOUNDS = {
    "andersons-task": ["11.5"],
    "boosting": ["10"],
    "em-mixtures": ["−1130", "4"],
    "neural-networks": ["20", "2", "8", "26", "25"],
    "overfitting": ["66", "7"],
}


@pytest.mark.parametrize("id", LESSONS)
def test_every_slide_fits_and_its_numbers_are_its_own(id):
    assert any(scene.question for scene in slides_of(id))
    for slide, scene in enumerate(slides_of(id), 1):
        if scene.is_text_only:
            continue
        outcome = ending(id, slide)
        assert scene.caption and all(fit.model for fit in outcome.fits)
        assert "Step on" not in scene.caption or scene.step < outcome.active.index
        words = " ".join(part for part, is_formula in pieces(f"{scene.question} {scene.caption}") if not is_formula)
        words = re.sub(r"class [01]|to 1 on one class and 0", "", words, flags=re.IGNORECASE)
        for figure in re.findall(r"−?\d[\d,]*\d(?:\.\d+)?|−?\d(?:\.\d+)?", words):
            digits = len(figure.partition(".")[2])
            own = [f"{each:,.{digits}f}".replace("-", "−") for each in numbers_of(outcome)]
            assert figure in [*own, *BOUNDS.get(id, ())], (slide, words)


@pytest.mark.parametrize("id", COURSE)
def test_every_file_is_short_and_has_sound_formulas_and_controls(id):
    document = open_built_in(id).document
    assert document.title == KINDS[COURSE[id]][id]
    assert len((ROOT / f"resources/{COURSE[id]}/{id}.stpr").read_bytes().splitlines()) < 450
    for scene in document.slides:
        assert all(typeset(part) for part, is_formula in pieces(scene.question + scene.caption) if is_formula)
        assert set(scene.controls or ()) <= {*scene.learner.settings(), "tools", "costs"}


@pytest.mark.parametrize("id", FIGURES)
def test_every_figure_is_drawn_and_cites_its_book(id):
    for slide, scene in enumerate(slides_of(id), 1):
        assert re.search(r"After .+ \(20\d\d\), Figures? \d", scene.caption)
        assert all(fit.model for fit in ending(id, slide).fits)
        assert all(plot(LIGHT, 200, 150).primitives for plot in sheet_of(ending(id, slide)).plots)


def errors(lesson, slide):
    return ending(lesson, slide).active.train.error, ending(lesson, slide).active.test.error


def values(lesson, slide, learner=0):
    return ending(lesson, slide).fits[learner].model.values


def share_of_class_0(slide):
    return np.mean(ending("bayes-decisions", slide).active.test.predicted == 0)


def losses_of(lesson, slide, measure):
    sweep = finding_of(ending(lesson, slide))
    return dict(zip(sweep.values[0], sweep.losses[measure], strict=True))


def test_the_comparisons_about_decisions_and_estimates():
    assert "as learned" in sheet_of(ending("bayes-decisions", 5)).plots[0](LIGHT, 300, 200).legend
    assert share_of_class_0(5) > share_of_class_0(4) > share_of_class_0(6)
    assert errors("bayes-decisions", 6)[1] > errors("bayes-decisions", 4)[1] > errors("bayes-decisions", 7)[1]
    assert np.count_nonzero(np.diff(ending("non-bayesian-tasks", 5).active.model.winners(np.c_[-9:9:0.1]))) == 2
    assert errors("andersons-task", 6)[1] < errors("andersons-task", 5)[1] == 0.115
    assert -0.8 < values("estimation", 2, 1)["means"].item() < values("estimation", 2)["means"].item()
    assert values("estimation", 4)["covariances"][0, 0, 1] > 0.5
    widths = ending("estimation", 3).active.run.curves[:, 0]
    assert widths[-1] < widths[0] / 2


def test_the_comparisons_about_complexity():
    assert errors("neighbours", 4)[0] == 0 and errors("neighbours", 5)[1] < errors("neighbours", 4)[1]
    by_k = list(losses_of("neighbours", 6, "test").values())
    assert min(by_k) < min(by_k[0], by_k[-1]) - 0.02
    for measure in "cv", "test":
        by_degree = losses_of("overfitting", 4, measure)
        assert min(by_degree[degree] for degree in range(8, 16)) > by_degree[6]
    assert values("overfitting", 3)["coefficients"].shape[-1] == 66
    parts = finding_of(ending("overfitting", 7))
    assert parts.bias[0] > parts.variance[0] and parts.variance[-1] > 5 * parts.variance[0]
    wide, narrow = (len(values("soft-margin", slide)["support"]) for slide in (1, 2))
    assert wide > narrow and errors("soft-margin", 3)[0] == 0
    by_round = dict(ending("boosting", 4).active.errors["test error"])
    assert by_round[10] <= by_round[300]
    assert errors("trees-and-forests", 3)[0] == 0


def test_the_comparisons_about_runs():
    descent, too_high, newton = (ending("logistic-regression", slide).active for slide in (3, 4, 5))
    assert newton.index < descent.index and too_high.in_trouble and not descent.in_trouble
    assert values("clustering", 3)["inertia"] < values("clustering", 2)["inertia"] / 2
    assert (values("clustering", 2)["means"][:, 0] < -1).sum() == 2
    assert ending("em-mixtures", 5).scene.points.spots.counts.max() == 4


def test_the_networks_bounds():
    """Their exact errors depend on the processor's rounding."""
    one, four, arcs, deep, free, decayed = (errors("neural-networks", slide) for slide in range(1, 7))
    assert one[0] > 0.2 and four[0] < 0.05 and arcs[0] == 0 and deep[1] < 0.02
    assert free[0] < 0.08 and free[1] > 0.26 and decayed[1] < 0.25


def test_the_figures_comparisons():
    for slide in 1, 2:
        squares, logistic = ending("bishop-4-4", slide).fits
        assert squares.train.error > 0.03 and logistic.train.error == 0
    before, after = (values("james-9-5", slide)["w"] for slide in (1, 2))
    assert before @ after < 0.95 * np.linalg.norm(before) * np.linalg.norm(after)
    assert np.linalg.norm(after) > 3 * np.linalg.norm(before)
    assert errors("pca-and-lda", 2)[0] == 0


def test_the_claims_that_are_not_percentages():
    assert ending("perceptron-to-svm", 1).active.index == 7
    gaussian, minimax = ending("minimax-estimate", 5).fits
    assert gaussian.test.error < minimax.test.error
    plain, biased = (ending("minimax-estimate", slide).active.model.values["covariances"] for slide in (1, 3))
    np.testing.assert_allclose(plain, biased, atol=0.01)
    full, diagonal, stuck, better = (ending("em-mixtures", slide).active.model for slide in (1, 2, 3, 4))
    assert round(full.log_likelihood) == -1130 > diagonal.log_likelihood
    assert stuck.log_likelihood < better.log_likelihood - 30 and (stuck.values["means"][:, 0] < -1).sum() == 2
    assert "collapsed" in ending("em-mixtures", 5).active.message
    assert [round(ending("conditional-independence", slide).active.model.log_likelihood, 1) for slide in (4, 5)] == [
        -53.6,
        -51.4,
    ]
    assert ending("kernel-components", 4).active.train.error == 0


def test_a_slide_that_credits_the_width_changes_nothing_else():
    before, after = (ending("soft-margin", slide).active.model.params for slide in (4, 5))
    assert [key for key in after if after[key] != before[key]] == ["sigma"]


def test_high_variance_shows_in_the_test_error():
    low, high = (ending("overfitting", slide).active.test.error for slide in (5, 6))
    assert high > low + 0.02


def test_the_chart_has_the_component_that_the_caption_speaks_of():
    fit = ending("kernel-components", 3).active
    chart = fit.charts[1]
    heights = [chart.marks[0].points[fit.model.y == k, 1] for k in (0, 1)]
    assert chart.title.endswith("1 and 3") and max(map(min, heights)) > min(map(max, heights))
