import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from stpr_gui.algorithms import make_learner
from tests.samples import RIPLEY, RIPLEY_TEST, clouds, ripley_errors


@pytest.mark.parametrize(("depth", "errors"), enumerate([(14.8, 11.9), (12.4, 10.1), (12, 10.4), (11.2, 9.8)], 1))
def test_ripleys_errors(depth, errors):
    assert ripley_errors(make_learner("decision-tree", depth=depth).fit(*RIPLEY)) == errors


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("pruning", [0, 0.01])
@pytest.mark.parametrize("seed", range(8))
def test_a_tree_is_scikit_learns_wherever_the_best_split_is_unique(seed, pruning, criterion):
    X, y = clouds(seed, 400, classes=2 + seed % 2, dimension=3, distance=1)
    peers = [
        DecisionTreeClassifier(
            criterion=criterion, max_depth=3, min_samples_leaf=15, ccp_alpha=pruning, random_state=state
        ).fit(X, y)
        for state in range(6)
    ]
    model = make_learner("decision-tree", criterion=criterion, depth=3, min_points=15, pruning=pruning).fit(X, y)
    assert any(np.allclose(model.predict_proba(X), peer.predict_proba(X), atol=1e-6) for peer in peers)


def test_the_best_candidate_on_the_chart_is_the_split():
    _, step, *_ = make_learner("decision-tree").steps(*RIPLEY)
    curve = next(step.model.charts()).marks[0].points
    assert curve[curve[:, 1].argmax(), 0] == pytest.approx(step.model.values["threshold"][0])
    assert f"gains {curve[:, 1].max():.3g}" in step.sentence


def test_a_forest_errs_as_scikit_learns_does_in_and_out_of_the_bag():
    model = make_learner("random-forest", trees=300).fit(*RIPLEY)
    peer = RandomForestClassifier(300, oob_score=True, random_state=0).fit(*RIPLEY)
    assert ripley_errors(model)[1] == pytest.approx(100 - 100 * peer.score(*RIPLEY_TEST), abs=1)
    assert model.values["out_of_bag_error"] == pytest.approx(1 - peer.oob_score_, abs=0.02)


def test_one_trees_out_of_bag_error_is_on_the_points_that_it_did_not_draw():
    X, y = RIPLEY
    model = make_learner("random-forest", trees=1).fit(X, y)
    wrong = model.predict(X) != y
    assert not wrong[model.draws > 0].any()
    assert model.values["out_of_bag_error"] == pytest.approx(wrong[model.draws == 0].mean())
