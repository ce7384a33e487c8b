import re
from dataclasses import replace

import numpy as np
import pytest

from stpr_gui.files.opening import LESSONS, open_built_in
from stpr_gui.scene.evaluation import evaluate


def ending(lesson, slide):
    return evaluate(replace(open_built_in(lesson).document.scenes[slide - 1], step=None))


@pytest.mark.parametrize("id", LESSONS)
def test_every_slide_fits_and_its_captions_figures_are_its_own(id):
    document = open_built_in(id).document
    assert document.title == LESSONS[id]
    for scene in document.scenes:
        outcome = evaluate(replace(scene, step=None))
        assert scene.caption and all(fit.model and fit.model.status != "limit" for fit in outcome.fits)
        assert "Step on" not in scene.caption or scene.step == 0 < outcome.active.index
        shares = [
            share for fit in outcome.fits for share in (fit.train.error, fit.test.error, fit.model.values.get("error"))
        ]
        shares = [share for share in [*shares, outcome.truth and outcome.truth.performance.error] if share is not None]
        for figure in re.findall(r"\d+\.\d+(?= %)", scene.caption):
            assert figure in [f"{100 * share:.{len(figure.partition('.')[2])}f}" for share in shares], scene.caption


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


def slides_of(lesson):
    return open_built_in(lesson).document.scenes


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


def test_nothing_is_shaded_by_a_rule_that_the_costs_have_moved():
    for scene in slides_of("bayes-decisions"):
        assert not (scene.shows("regions") and (scene.costs.priors or scene.costs.losses))
        assert not scene.learner.curves
