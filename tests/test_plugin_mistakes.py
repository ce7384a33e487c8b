"""Whatever a plug-in hands over, the student gets a sentence with their line, and the others are still marked."""

import csv
import io
import json
import re
from pathlib import Path

import pytest

from stpr_gui.files.scene_writer import save_document
from stpr_gui.plugins import load_plugin
from stpr_gui.scene.document import Document
from tests.samples import scene_with
from tests.test_plugins import PERCEPTRON, written

PLUGIN = """import numpy as np
from stpr_gui.algorithms import *
from stpr_gui.algorithms.core.marks import *
class F(Function):
    def __call__(self, X): return {scores}
    {function}
class M(Model):
    def marks(self):
        yield {mark}
    {model}
class N(Learner):
    has_charts = True
    {learner}
    def run(self, data):
        m = M(data); m.function = F(); {run}
"""
SOUND = {"scores": "X", "function": "", "mark": "Dots([[0, 1]])", "model": "", "learner": "", "run": "yield Step(m)"}


def plugin(**parts):
    return written(PLUGIN.format(**SOUND | parts))


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"scores": "np.c_[X, X[:, 0]]"}, "line 15: the Function gives 3 scores for 2 classes"),
        ({"scores": "X[:, 0]"}, r"line 15: .* must have shape \(3, k\), not \(3,\)"),
        ({"scores": "None"}, "line 15: .* must be real numbers"),
        ({"scores": "X if len(X) < 9 else np.c_[X, X]"}, "as many scores"),
        ({"function": "def on_grid(self, xs, ys): return np.zeros((len(ys), len(xs)))"}, "on_grid must have shape"),
        ({"mark": "Dots(np.array([0., 1.]))"}, r"line 9: points of Dots must have shape \(m, 2\), not \(2,\)"),
        ({"mark": "Dots([[0, 1]], of_class=2)"}, "line 9: of_class must be"),
        ({"mark": "Dots([[0, 1]], role='main')"}, "line 9: .* role"),
        ({"mark": "Segments(self.X, self.X[:2])"}, r"line 9: ends of Segments must have shape \(60, 2\)"),
        ({"mark": "Ellipse([0, 0], np.full((2, 2), np.nan))"}, "line 9: covariance of Ellipse must not be NaN"),
        ({"mark": "Level(self.function, (0,), 2)"}, "line 9: output of Level must be from 0 to 1"),
        ({"mark": "Level(lambda X: X)"}, "line 9: a Function is needed"),
        ({"mark": "Tint(np.zeros((2, 60)))"}, "line 9: shares of Tint"),
        ({"mark": "Sizes(-np.ones(60))"}, "line 9: weights of Sizes must not be negative"),
        ({"mark": "Cells([0, 1], [0, 1], [[1, 1]])"}, r"line 9: xs of Cells must have shape \(3,\)"),
        ({"mark": "self.X"}, "line 9: a mark must be one of"),
        ({"model": "def charts(self): yield Dots([[0, 1]])"}, "line 10: charts must yield marks.Chart"),
        ({"model": "def facts(self): yield 'margin'"}, "line 10: each fact must be a pair"),
        ({"model": "def facts(self): pass"}, "facts must use yield"),
        ({"model": "def __init__(self, data): pass"}, r"line 15: .* super\(\).__init__"),
        ({"run": "return Step(m)"}, "must use yield"),
        ({"run": "yield Step(m, 'x', ('many',))"}, "line 15: a Step's numbers"),
        ({"run": "yield NoSolution('It cannot be done.')"}, r"stpr: It cannot be done\.$"),
        ({"run": "yield from ()"}, "at least one Step"),
        ({"learner": "p = Real('P', 1, limits=(0, 9), log=True)"}, "p needs slider="),
    ],
    ids=str,
)
def test_a_wrong_return_gets_a_sentence(stpr, parts, message):
    status, _, err = stpr("plot", "separable", "--plugin", plugin(**parts), "-o", "x.png")
    assert status == 2 and re.search(message, err), err


@pytest.mark.parametrize("model", ["values = {'w': {1, 2}}", "def values(self): return {}"])
def test_values_that_cannot_be_reported_get_a_sentence(stpr, model):
    status, _, err = stpr("fit", "separable", "--plugin", plugin(model=model), "--json")
    assert status == 2 and "values must" in err


def test_the_earlier_rule_is_named_when_it_has_the_wrong_shape(stpr):
    _, _, err = stpr("fit", "separable", "--plugin", written(PERCEPTRON.replace("before=before", "before=v[:2]")))
    assert "line 18: before, the earlier v, must have shape (3,), not (2,)" in err


@pytest.mark.parametrize(
    "marks",
    [
        "Segments([[0, 0]], [[1, 2]]), Label([1, 2], 'end')",
        "Level(self.function, (0.5,)), Shading(self.function, 1)",
        "Ellipse([0, 0], np.eye(2)), Arrow([0, 0], [3, 1])",
        "Bars([1, -2]), Rings([])",
    ],
)
def test_a_chart_can_hold_any_marks(stpr, marks):
    model = f"def charts(self): yield Chart('Mine', ({marks}))"
    assert stpr("plot", "separable", "--plugin", plugin(model=model), "-o", "x.svg")[0] == 0
    assert ">Mine<" in Path("x.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("data", ["separable", "task.stpr"])
def test_every_student_gets_a_row_and_a_verdict(stpr, data):
    save_document(Document((scene_with("separable"),)), Path("task.stpr"))
    sources = {
        "ann": PERCEPTRON,
        "bob": PERCEPTRON.replace("while (", "whale ("),
        "eve": PERCEPTRON.replace("wrong[0]", "wrong[-1]"),
        "joe": PERCEPTRON.replace("v + Z[i]", "v + z[i]"),
    }
    arguments = []
    for student, source in sources.items():
        Path(student).mkdir()
        arguments += ["--plugin", written(source, f"{student}/perceptron.py")]
    status, out, _ = stpr("fit", data, *arguments, "--check", "perceptron", "--csv")
    rows = [(Path(row["plugin"]).parent.name, row["status"], row["agrees"]) for row in csv.DictReader(io.StringIO(out))]
    assert status == 2 and "SyntaxError" in out and "NameError" in out
    assert rows == [
        ("ann", "converged", "yes"),
        ("bob", "error", "no"),
        ("eve", "converged", "no"),
        ("joe", "error", "no"),
    ]


def test_a_broken_plug_in_costs_only_the_scene_that_needs_it(stpr):
    for name in "ab":
        load_plugin(written(PERCEPTRON, f"{name}.py"))
        save_document(Document((scene_with("separable", name),)), Path(f"{name}.stpr"))
    written("whale True:", "a.py")
    rows = json.loads(stpr("fit", "*.stpr", "--plugin", "*.py", "--json")[1])
    assert [row["status"] for row in rows] == ["error", "converged"] and "SyntaxError" in rows[0]["message"]
