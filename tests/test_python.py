"""STPR among other Python tools: scikit-learn, help() and notebooks."""

import inspect
import io
import pickle
import pydoc
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KernelDensity, KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

import stpr_gui
from stpr_gui import notebook
from stpr_gui.algorithms import BUILT_IN, KERNELS, SVM, Anderson, BadSetting, CannotFit, Gaussian, make_learner
from stpr_gui.estimators import Classifier
from stpr_gui.widgets import application, window
from tests.samples import RIPLEY, clouds

CLASSIFIERS = [id for id, kind in BUILT_IN.items() if kind().fit(*clouds(0)).is_classifier]


def blobs(classes, dimension=3):
    rng = np.random.default_rng(classes)
    y = np.arange(90) % classes
    return rng.normal(size=(90, dimension)) + rng.normal(size=(classes, dimension))[y], y


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("id", CLASSIFIERS)
def test_scikit_learns_own_checks(id):
    results = check_estimator(Classifier(id), on_fail=None)
    failed = {result["check_name"]: result["exception"] for result in results if result["status"] == "failed"}
    assert len(results) > 40 and not failed


def test_a_grid_search_scores_as_scikit_learns_svm_does():
    ours = make_pipeline(StandardScaler(), Classifier("svm", kernel="rbf", sigma=1))
    theirs = make_pipeline(StandardScaler(), SVC(gamma=0.5, tol=1e-8))
    a = GridSearchCV(ours, {"classifier__C": [0.01, 1, 10]}).fit(*RIPLEY)
    b = GridSearchCV(theirs, {"svc__C": [0.01, 1, 10]}).fit(*RIPLEY)
    np.testing.assert_allclose(a.cv_results_["mean_test_score"], b.cv_results_["mean_test_score"])
    assert (
        repr(clone(a.best_estimator_[-1])) == f"Classifier('svm', kernel='rbf', sigma=1, C={b.best_params_['svc__C']})"
    )


def test_an_estimator_tells_of_wrong_settings_and_of_failure():
    for wrong in Classifier("svm", gamma=1), Classifier("kmeans"), Classifier("nothing"):
        with pytest.raises(BadSetting):
            wrong.fit(*RIPLEY)
    with pytest.warns(ConvergenceWarning, match="not linearly separable"):
        Classifier("perceptron").fit(*RIPLEY)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("id", "settings", "peer"),
    [
        ("logistic", {"C": 1}, LogisticRegression(tol=1e-10, max_iter=1000)),
        ("gaussian", {"covariance": "diagonal"}, GaussianNB()),
        ("gaussian", {"covariance": "shared"}, LinearDiscriminantAnalysis(solver="lsqr")),
        ("knn", {"k": 7}, KNeighborsClassifier(7)),
    ],
)
def test_probabilities_are_scikit_learns(id, settings, peer, classes):
    X, y = blobs(classes)
    ours = make_learner(id, **settings).fit(X, y).predict_proba(X + 0.1)
    np.testing.assert_allclose(ours, peer.fit(X, y).predict_proba(X + 0.1), atol=1e-5)


def test_the_probabilities_of_densities_are_their_shares():
    X, y = blobs(3)
    joint = np.exp([KernelDensity(bandwidth=0.7).fit(X[y == k]).score_samples(X) for k in range(3)])
    np.testing.assert_allclose(make_learner("parzen", sigma=0.7).fit(X, y).predict_proba(X).T, joint / joint.sum(0))
    em = make_learner("em").fit(X)
    parts = zip(*(em.values[key] for key in ("weights", "means", "covariances")), strict=True)
    joint = np.array([weight * multivariate_normal(mean, covariance).pdf(X) for weight, mean, covariance in parts])
    np.testing.assert_allclose(em.predict_proba(X).T, joint / joint.sum(0))


@pytest.mark.parametrize("id", CLASSIFIERS)
def test_only_a_method_with_probabilities_offers_them(id):
    assert hasattr(Classifier(id), "predict_proba") == hasattr(make_learner(id).fit(*RIPLEY), "predict_proba")


def test_logistic_regression_with_more_features_than_points():
    X, y = blobs(3, dimension=4000)
    ours, theirs = make_learner("logistic", C=0.01).fit(X, y), LogisticRegression(C=0.01, tol=1e-10).fit(X, y)
    np.testing.assert_allclose(ours.values["w"], theirs.coef_, atol=1e-5)


@pytest.mark.parametrize(("dimension", "degree"), [(2, 3), (3, 3), (5, 2), (30, 1)])
def test_the_automatic_degree_leaves_points_for_each_term(dimension, degree):
    assert make_learner("polynomial").fit(*blobs(2, dimension)).params["degree"] == degree


@pytest.mark.parametrize("kind", [*BUILT_IN.values(), *KERNELS.values()])
def test_help_has_a_dated_source_and_every_key(kind):
    text = pydoc.render_doc(kind)
    assert re.search(r"\b(19|20)\d\d\)", kind.__doc__.partition("Parameters")[0])
    assert all(f"{key} : " in text for key in kind().settings())
    defaults = {key: argument.default for key, argument in inspect.signature(kind).parameters.items()}
    assert defaults.keys() >= kind().settings().keys() and kind(**defaults) == kind()


def test_a_model_says_what_it_is():
    text = repr(SVM(kernel="linear", C=3).fit(*RIPLEY))
    assert text.startswith("<Support vector machine (kernel='linear', C=3.0")
    assert text.endswith("250 points, 2 features, classes 0, 1; converged>")


def vertices(figure):
    axes = figure.axes[0]
    paths = [patch.get_path() for patch in axes.patches] + [p for c in axes.collections for p in c.get_paths()]
    return [line.get_xydata() for line in axes.lines] + [path.vertices for path in paths]


def test_plot_draws_the_very_model_that_it_is_given():
    *_, step = make_learner("perceptron", max_steps=7).steps(*blobs(2, dimension=2))
    figure = stpr_gui.plot(step.model, title="$5 and $6")
    scores = [step.model.decision_function(xy[np.isfinite(xy).all(axis=1)]) for xy in vertices(figure)]
    assert any(len(f) > 1 and np.abs(f).max() < 1e-6 for f in scores)
    assert figure._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize("id", BUILT_IN)
def test_plot_takes_every_model_and_names_its_axes(id):
    X, y = blobs(2, dimension=2 if id == "em-independent" else 3)
    frame = pd.DataFrame(X, columns=["a", "b", "c"][: X.shape[1]])
    axes = stpr_gui.plot(make_learner(id).fit(frame, y), axes=(0, X.shape[1] - 1)).axes[0]
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("a", frame.columns[-1])


def test_plot_takes_models_without_points_and_estimators():
    gaussians = [Gaussian([0, 0], np.eye(2), "a"), Gaussian([40, 0], np.eye(2), "b")]
    assert 40 < stpr_gui.plot(Anderson().fit(gaussians=gaussians)).axes[0].get_xlim()[1] < 50
    table = stpr_gui.plot(make_learner("em-independent").fit(table=[[8, 2], [2, 7]]))
    assert "7" in [text.get_text() for text in table.axes[0].texts]
    assert vertices(stpr_gui.plot(Classifier("knn").fit(*RIPLEY)))
    with pytest.raises(TypeError, match="fit returns"):
        stpr_gui.plot(SVM())


def test_show_hands_the_points_to_a_window(monkeypatch):
    class Process:
        def __init__(self, command, **options):
            assert options["env"]["PYQTGRAPH_QT_LIB"] == "PySide6"
            self.stdin = io.BytesIO()
            self.stdin.close = lambda: None

    X, y = blobs(3)
    documents = []
    monkeypatch.setenv("PYQTGRAPH_QT_LIB", "PyQt5")
    monkeypatch.setattr(notebook, "obstacle", str)
    monkeypatch.setattr(subprocess, "Popen", Process)
    sent = stpr_gui.show(pd.DataFrame(X * [1, 100, 1], columns=list("abc")), y + 7).stdin.getvalue()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(sent)))
    monkeypatch.setattr(window, "Window", documents.append)
    monkeypatch.setattr(application, "run", lambda make_window, afterwards: make_window())
    notebook.serve()
    scene = documents[0].scene
    assert (scene.features, scene.classes, scene.preparation.standardise) == (tuple("abc"), tuple("789"), True)
    np.testing.assert_array_equal(scene.points.X, pickle.loads(sent).X)
    with pytest.raises(CannotFit, match="12 classes"):
        stpr_gui.show(X, np.arange(90))


def test_importing_the_algorithms_loads_no_heavy_library():
    code = "import sys, stpr_gui.algorithms; print({'sklearn', 'matplotlib', 'PySide6'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_an_estimators_settings_are_attributes_and_its_columns_keep_their_names():
    X, y = blobs(2)
    estimator = Classifier("svm", C=3)
    estimator.sigma = 2
    estimator.fit(pd.DataFrame(X, columns=list("abc")), y)
    assert (estimator.C, clone(estimator).sigma, estimator.model_.params["sigma"]) == (3, 2, 2)
    assert stpr_gui.plot(estimator, axes=("c", 0)).axes[0].get_xlabel() == "c"
