import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from stpr_gui.algorithms import LEARNERS, make_learner
from stpr_gui.files.scene_writer import save_document
from stpr_gui.plugins import host, load_plugin, template
from stpr_gui.scene.document import Document
from stpr_gui.scene.evaluation import evaluate
from stpr_gui.scene.scene import Study
from stpr_gui.scene.views import finding_of
from tests.samples import RIPLEY, RIPLEY_TEST, ROOT, clouds, scene_with

PERCEPTRON = re.search(r"# my_perceptron.py\n(.*?)```", (ROOT / "docs/lab.md").read_text(encoding="utf-8"), re.DOTALL)[
    1
]


def written(source, name="mine.py"):
    Path(name).write_text(source, encoding="utf-8")
    return name


@pytest.mark.parametrize(
    ("source", "classifier"),
    [
        ("from sklearn.svm import SVC\nclassifier = SVC()", SVC()),
        (
            "from sklearn import tree\nclassifier = tree.DecisionTreeClassifier(random_state=0)",
            DecisionTreeClassifier(random_state=0),
        ),
    ],
)
def test_a_scikit_learn_classifier_in_two_lines(source, classifier):
    load_plugin(written(source))
    for X, y in RIPLEY, clouds(0, classes=3):
        np.testing.assert_array_equal(
            make_learner("mine").fit(X, y).predict(RIPLEY_TEST[0]), classifier.fit(X, y).predict(RIPLEY_TEST[0])
        )


def test_a_kernel_gives_what_the_built_in_one_does():
    load_plugin(
        written("import numpy as np\ndef kernel(U, V):\n    return np.exp(-((U[:, None] - V) ** 2).sum(axis=2) / 2)")
    )
    own, built_in = (make_learner("svm", kernel=kernel, sigma=1, C=100).fit(*RIPLEY) for kernel in ("mine", "rbf"))
    np.testing.assert_allclose(own.decision_function(RIPLEY[0]), built_in.decision_function(RIPLEY[0]), atol=1e-4)


def test_a_kernel_derives_its_automatic_parameter_from_the_data():
    load_plugin(
        written(
            "from stpr_gui.algorithms import Kernel, Real\n"
            "class Shifted(Kernel):\n"
            "    shift = Real('Shift', None, limits=(0, 1e9), auto=lambda kernel, data: len(data.X))\n"
            "    def __call__(self, U, V):\n"
            "        return U @ V.T + self.shift\n"
        )
    )
    assert make_learner("svm", kernel="mine").fit(*RIPLEY).params["shift"] == 250


def test_the_template_works_with_its_parameter_and_a_mapping(stpr):
    result = json.loads(
        stpr(
            "fit",
            "ripley",
            "--plugin",
            written(template()),
            "--set",
            "shift=0.5",
            "--set",
            "mapping=quadratic",
            "--json",
        )[1]
    )
    assert (result["learner"], result["params"]["shift"], len(result["values"]["w"])) == ("mine", 0.5, 5)


def test_a_check_names_the_first_step_that_differs(stpr):
    def checked(source):  # the file has the built-in learner's very name
        return json.loads(
            stpr("fit", "separable", "--plugin", written(source, "perceptron.py"), "--check", "perceptron", "--json")[1]
        )["check"]

    assert checked(PERCEPTRON.replace("v + Z[i]", "v + 0.5 * Z[i]"))["agrees"]
    late = checked(PERCEPTRON.replace("wrong[0]", "wrong[-1 if v.any() else 0]"))
    assert not late["agrees"] and "first differ at step 2." in late["message"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("v + Z[i]", "v + z[i]", r"mine.py, line 16: NameError: name 'z' is not defined. v = v \+ z\[i\]"),
        ("def learn(self, data):", "def learn(self, data)", "mine.py, line 10: SyntaxError"),
        ("v + Z[i]", "v + Z[i] * np.nan", "line 18: the weights must not be NaN"),
        ("focus=[i]", "focus=[10**6]", "focus must list"),
        ("yield Step(rule, f", "yield (rule, f", "must yield Step"),
        ("LinearRule(data, v), ", "LinearRule(data, v[:1]), ", r"needs v = \(w, b\) of shape \(3,\)"),
        ("v = v + Z[i]", "while True: pass", "line 16: still running after 3 s"),
        ("v = v + Z[i]", "import os; os.abort()", "crashed Python"),
        ("v = v + Z[i]", "raise SystemExit", "line 16: SystemExit"),
        ("(LinearLearner)", "", "it must define"),
    ],
)
def test_a_mistake_is_told_with_the_students_line(stpr, monkeypatch, old, new, message):
    if "while" in new:
        monkeypatch.setattr(host, "SECONDS_ALLOWED", 3)
    status, out, err = stpr("fit", "separable", "--plugin", written(PERCEPTRON.replace(old, new)))
    assert (status, out) == (2, "") and re.search(message, err)


def test_a_scene_never_runs_its_learner_unasked(stpr):
    load_plugin(written(f"open('ran', 'w').close()\n{template()}"))
    save_document(Document((scene_with("ripley", "mine", shift=0.25),)), Path("a.stpr"))
    Path("ran").unlink()
    del LEARNERS["mine"]
    for settings in [], ["--set", "shift=1"]:
        status, _, err = stpr("fit", "a.stpr", *settings)
        assert status == 2 and "mine.py" in err and not Path("ran").exists()
    assert json.loads(stpr("fit", "a.stpr", "--plugin", "mine.py", "--json")[1])["params"]["shift"] == 0.25


def test_reloading_ends_the_old_process():
    first = load_plugin(written(template())).host._process.popen
    load_plugin("mine.py")
    assert first.wait(timeout=30) != 0


def test_a_learner_whose_process_was_just_ended_starts_another():
    kind = load_plugin(written(template()))
    kind.host.rest()
    assert kind().fit(*RIPLEY).status == "converged"


def test_predict_decides_even_against_the_classifiers_own_scores():
    source = """
import numpy as np
class Contrary:
    def fit(self, X, y): pass
    def predict(self, X): return np.where(X[:, 0] > 0, 2, 1)
    def decision_function(self, X): return np.tile([3.0, 0.0, -2.0], (len(X), 1))
classifier = Contrary()
"""
    model = load_plugin(written(source))().fit(*clouds(0, classes=3))
    assert model.predict([[-1, 0], [1, 0]]).tolist() == [1, 2]


GIVES_UP = """from stpr_gui.algorithms import *
class Mine(LinearLearner):
    curves = ("errors",)
    def learn(self, data):
        yield NoSolution("No.")
        yield Step(LinearRule(data, [0, 0, 0]), "", (0,))
"""
NEAREST = "from sklearn.neighbors import KNeighborsClassifier\nclassifier = KNeighborsClassifier(1)"


@pytest.mark.parametrize(
    ("source", "reference", "agrees"),
    [
        (GIVES_UP, "perceptron", False),
        (NEAREST, "perceptron", False),
        (NEAREST.replace("(1)", "(5)"), "knn", True),
        (PERCEPTRON.replace("wrong[0]", "wrong[-1]").replace("curves =", "unused ="), "perceptron", False),
    ],
)
def test_a_check_is_not_passed_by_other_work(stpr, source, reference, agrees):
    _, out, _ = stpr("fit", "separable", "--plugin", written(source), "--check", reference, "--json")
    assert json.loads(out)["check"]["agrees"] == agrees


def test_plugins_of_one_name_never_replace_each_other(stpr):
    for student in "ab":
        Path(student).mkdir()
        written(PERCEPTRON, f"{student}/mine.py")
    _, out, _ = stpr("fit", "separable", "--plugin", "*/mine.py", "--learner", "mine", "--json")
    assert [Path(row["plugin"]).parent.name for row in json.loads(out)] == ["a", "b"]


def test_a_model_cannot_bring_its_own_labels(stpr):
    source = GIVES_UP.replace(
        "yield Step(LinearRule(data, [0, 0, 0]),",
        "rule = LinearRule(data, [0, 0, 0]); rule.y = 0 * rule.y; yield Step(rule,",
    )
    assert "made from the data" in stpr("fit", "separable", "--plugin", written(source))[2]


def test_a_plug_in_offers_its_own_diagram_formula_and_loop():
    source = re.search(r"# my_stump.py\n(.*?)```", (ROOT / "docs/lab.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    load_plugin(written(source))
    scene = scene_with("ripley", "mine")
    structure, working = (finding_of(evaluate(replace(scene, study=Study(kind)))) for kind in ("diagram", "formula"))
    assert [node.text for node in structure.diagram.nodes] == ["x₂ ≤ 0.504", "yes", "no"]
    assert working.formula and ["yield" in working.trace.lines[line] for line in working.trace.lit] == [True]
