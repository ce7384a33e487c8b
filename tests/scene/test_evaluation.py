import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix, roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.svm import SVC

from stpr_gui.algorithms import BUILT_IN, Data, Gaussian, Perceptron
from stpr_gui.scene import edits, run
from stpr_gui.scene.comparison import comparison, paper_scene
from stpr_gui.scene.document import Document
from stpr_gui.scene.evaluation import Evaluator, evaluate
from stpr_gui.scene.generators import GENERATORS
from stpr_gui.scene.history import History
from stpr_gui.scene.scene import CannotEdit, Scene, Study
from stpr_gui.scene.studies import examine, fold_numbers
from tests.samples import RIPLEY, RIPLEY_TEST, clouds, scene_with


@given(
    st.lists(
        st.tuples(st.sampled_from(["add", "move", "erase", "relabel", "clear", "undo", "redo"]), st.integers(0, 999)),
        max_size=25,
    )
)
def test_any_run_of_edits_equals_a_fresh_fit(actions):
    history, evaluator = History(Document((scene_with(clouds(0, 30)),))), Evaluator()
    for action, seed in actions:
        rng, scene = np.random.default_rng(seed), history.document.scene
        which, xy, label = rng.permutation(len(scene.points))[:2], rng.normal(size=(1, 2)), seed % 3
        changes = {
            "add": (edits.add_points, xy, label),
            "move": (edits.place_points, which[:1], xy),
            "erase": (edits.erase_points, which),
            "relabel": (edits.relabel_points, which, label),
            "clear": (edits.cleared,),
        }
        if action in changes:
            history.record(action, history.document.with_scene(changes[action][0](scene, *changes[action][1:])))
        else:
            getattr(history, action)()
        live, fresh = evaluator(history.document.scene).active, evaluate(history.document.scene).active
        assert (live.refusal, live.train.error) == (fresh.refusal, fresh.train.error)
        if fresh.model:
            np.testing.assert_allclose(
                live.model.decision_function(RIPLEY[0]), fresh.model.decision_function(RIPLEY[0]), atol=1e-4
            )


def test_looking_does_not_refit():
    evaluator, scene = Evaluator(), scene_with("ripley", "em")
    first = evaluator(scene).active
    assert evaluator(replace(scene, view=scene.view.zoomed(2, np.zeros(2)), step=3)).active.run is first.run


@pytest.mark.parametrize("id", BUILT_IN)
def test_old_models_are_let_go(id):
    evaluator, scene = Evaluator(), scene_with(clouds(0), id)
    first = weakref.ref(evaluator(scene).active.model)
    for i in range(3):
        evaluator(scene := edits.add_points(scene, np.array([[i, 0.0]]), 0))
    gc.collect()
    assert first() is None


def test_a_long_run_is_bounded_and_any_step_can_be_had(monkeypatch):
    monkeypatch.setattr(run, "MAX_STEPS_KEPT", 16)
    learner = Perceptron(max_steps=500)
    steps, long_run = list(learner.steps(*RIPLEY)), run.Run(learner, Data.checked(*RIPLEY))
    for index in 333, 334, 320, 7, 499, 500, 0:
        np.testing.assert_array_equal(long_run[index].model.v, steps[index].model.v)
        assert len(long_run._kept) + len(long_run._replayed) <= 34
    np.testing.assert_array_equal(long_run.curves, [step.numbers for step in steps])


def test_the_papers_table():
    _, *rows = comparison(evaluate(paper_scene()))
    assert [" ".join(row[1:5]) for row in rows] == [
        "13.6 10.3 15 10",
        "15.6 11.5 16 12",
        "16.0 10.0 16 10",
        "14.8 9.2 15 9",
        "12.4 9.8 12 10",
        "12.0 10.1 12 10",
    ]
    edited = edits.erase_points(paper_scene(), np.array([0]))
    assert "Published test (%)" not in comparison(evaluate(edited))[0]


def test_ripleys_bayes_error():
    assert evaluate(edits.toggle_layer(scene_with("ripley"), "truth")).truth.performance.error == pytest.approx(
        0.08933, abs=2e-5
    )


def test_resampling_keeps_the_sizes_and_the_earlier_boundaries():
    scene = edits.resample(edits.resample(scene_with("ripley")))
    assert list(np.bincount(scene.points.labels)) == [125, 125] and len(evaluate(scene).earlier) == 2
    assert not np.array_equal(scene.points.X, scene.earlier[1].X)
    with pytest.raises(CannotEdit, match="known distribution"):
        edits.resample(scene_with("iris"))


def test_sampled_points_follow_the_drawn_gaussian():
    gaussian = Gaussian([3, -1], [[5, 3], [3, 5]], 1)
    xy = edits.sample_points(edits.place_gaussian(Scene(), 0, gaussian), 20_000).points.X
    np.testing.assert_allclose([*xy.mean(axis=0), *np.cov(xy.T).flat], [3, -1, 5, 3, 3, 5], atol=0.12)


@pytest.mark.parametrize("kind", GENERATORS.values())
def test_generators_are_seeded_and_sized(kind):
    (a, labels), (b, _), (other, _) = (kind(size=37, seed=seed).sample() for seed in (1, 1, 2))
    assert (
        a.shape == (37, 2)
        and np.array_equal(a, b)
        and not np.array_equal(a, other)
        and np.ptp(np.bincount(labels)) <= 1
    )


def test_holding_out_takes_a_share_of_each_class():
    scene = edits.hold_out(scene_with("iris"), 0.3)
    assert list(np.bincount(scene.test.labels)) == [15] * 3 and len(scene.points) == 105


def finding(study, scene=None):
    return examine(evaluate(replace(scene or scene_with("ripley", sigma=0.5, C=10), study=study)))


def test_studies_agree_with_scikit_learn():
    svc, split = SVC(gamma=2, C=10, tol=1e-8).fit(*RIPLEY), PredefinedSplit(fold_numbers(RIPLEY[1], 5))
    X, y = RIPLEY_TEST
    np.testing.assert_array_equal(finding(Study("confusion")).counts, confusion_matrix(y, svc.predict(X)))
    roc = finding(Study("roc"))
    assert roc.area == pytest.approx(roc_auc_score(y, svc.decision_function(X)), abs=1e-5)
    assert roc.true_positives[roc.index_of(0.4)] == np.mean(svc.decision_function(X)[y == 1] > 0.4)
    assert all(roc.index_of(roc.threshold_at(i)) == i for i in range(len(roc.thresholds)))
    np.testing.assert_allclose(finding(Study("folds")).losses, 1 - cross_val_score(svc, *RIPLEY, cv=split))
    sweep = finding(Study("sweep", keys=("C",)))
    at = sweep.values[0].index(10)
    assert sweep.losses["cv"][at] == pytest.approx(1 - cross_val_score(svc, *RIPLEY, cv=split).mean())
    assert sweep.losses["test"][at] == pytest.approx(1 - svc.score(X, y))


def test_a_mapping_is_fitted_inside_each_fold():
    scene = scene_with("ripley", "anderson", mapping="kernel-pca")
    held, (X, y) = fold_numbers(RIPLEY[1], 5) == 0, RIPLEY
    assert finding(Study("folds"), scene).losses[0] == np.mean(
        scene.learner.fit(X[~held], y[~held]).predict(X[held]) != y[held]
    )


@pytest.mark.parametrize("kind", ["confusion", "roc", "folds", "sweep"])
@pytest.mark.parametrize(
    "scene", [Scene(), scene_with("caithness", "em-independent"), scene_with("iris", "kernel-pca")]
)
def test_a_study_that_cannot_be_done_says_why(kind, scene):
    assert finding(Study(kind), scene).endswith(".")
