import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from stpr_gui.algorithms import make_learner
from stpr_gui.cli import main
from stpr_gui.files import marking
from stpr_gui.files.course import EXERCISES
from stpr_gui.files.opening import open_built_in
from stpr_gui.files.scene_writer import save_document
from stpr_gui.plugins import load_plugin
from stpr_gui.scene import edits, feature_edits
from stpr_gui.scene.exercises import judge
from stpr_gui.scene.learner_edits import adopt, with_learner
from stpr_gui.scene.points import Points
from stpr_gui.scene.scene import Costs
from stpr_gui.scene.teaching import Condition, Exercise

KOZINEC = """
import numpy as np
from stpr_gui.algorithms import LinearLearner, LinearRule, Step

class Mine(LinearLearner):
    def learn(self, data):
        X, y = data.X, data.signs
        ends = {-1: X[y < 0][0], 1: X[y > 0][0]}
        while True:
            w = ends[1] - ends[-1]
            v = np.append(w, -w @ (ends[1] + ends[-1]) / 2)
            yield Step(LinearRule(data, v))
            margins = y * (X @ w + v[-1])
            i = margins.argmin()
            if margins[i] > 0:
                return
            own, way = ends[y[i]], X[i] - ends[y[i]]
            ends[y[i]] = own + np.clip((ends[-y[i]] - own) @ way / (way @ way), 0, 1) * way
"""


def drawn(X, y):
    return lambda scene: edits.with_points(scene, Points(np.array(X, dtype=float), np.array(y)))


def setting(**settings):
    return lambda scene: with_learner(scene, scene.learner.replace(**settings))


def coded(scene):
    Path("mine.py").write_text(KOZINEC)
    return adopt(scene, load_plugin("mine.py"))


RING = [[np.cos(a), np.sin(a)] for a in np.arange(16) * np.pi / 8]
SOLUTIONS = {
    "approach-bayes": lambda scene: with_learner(scene, make_learner("knn", k=31)),
    "fool-the-gaussians": drawn(RING, np.arange(16) % 2),
    "choose-k": setting(k=7),
    "slow-perceptron": drawn([[1, 0], [1.05, 0]], [0, 1]),
    "write-kozinec": coded,
    "few-support-vectors": setting(C=30),
    "all-support-vectors": setting(sigma=0.03),
    "tame-the-polynomial": setting(degree=6),
    "solve-the-spirals": setting(hidden=6, layers=2, epochs=2000),
    "slow-k-means": drawn(np.random.default_rng(18).uniform(-1, 1, (30, 2)), [0] * 30),
    "prune-the-tree": setting(pruning=0.012),
    "two-features": lambda scene: feature_edits.with_features(scene, [0, 6]),
}


def passes(task, solution):
    return all(check.is_met for check in judge(task, solution))


@pytest.mark.parametrize("id", EXERCISES)
def test_each_can_be_solved_and_is_not_at_the_start(id):
    task = open_built_in(id).document.scene
    assert not passes(task, task)
    assert [check for check in judge(task, SOLUTIONS[id](task)) if not check.is_met] == []


def test_no_way_round_a_condition_passes():
    task = open_built_in("approach-bayes").document.scene
    solved = SOLUTIONS["approach-bayes"](task)
    assert not passes(task, replace(task, costs=Costs(reject=0.01, for_learners=True)))
    assert not passes(task, replace(task, exercise=Exercise((Condition("test_error", 100),))))
    assert not passes(task, replace(solved, test=solved.test[:50]))
    assert not passes(task, replace(solved, points=solved.test))
    task = open_built_in("slow-perceptron").document.scene
    assert not passes(task, drawn([[0, 0], [1, 1], [2, 2]], [0, 1, 0])(task))
    task = open_built_in("write-kozinec").document.scene
    assert not passes(task, with_learner(task, make_learner("kozinec")))


def marked(capsys, *arguments):
    assert main(["mark", *arguments, "--json"]) == 0
    return {Path(row["file"]).name: row for row in json.loads(capsys.readouterr().out)}


def test_a_folder_of_right_wrong_broken_and_endless_hand_ins(capsys, monkeypatch):
    monkeypatch.setattr(marking, "SECONDS_ALLOWED", 3)
    document, folder = open_built_in("solve-the-spirals").document, Path("in")
    folder.mkdir()
    for name, change in {
        "right": SOLUTIONS["solve-the-spirals"],
        "wrong": setting(epochs=5),
        "endless": setting(hidden=128, layers=3, epochs=70_000),
    }.items():
        save_document(document.with_scene(change(document.scene)), folder / f"{name}.stpr")
    (folder / "cut.stpr").write_bytes((folder / "right.stpr").read_bytes()[:200])
    (folder / "code.py").write_text("open('ran', 'w')")
    rows = marked(capsys, "solve-the-spirals", "in", "missing.stpr")
    assert [name for name, row in rows.items() if row["passed"]] == ["right.stpr"] and not Path("ran").exists()
    reasons = {"wrong": "Test error", "endless": "stopped", "cut": "damaged", "code": "not run", "missing": "Cannot"}
    assert (
        all(reasons.get(name.partition(".")[0], "") in row["reason"] for name, row in rows.items()) and len(rows) == 6
    )
    main(["mark", "solve-the-spirals", "in/right.stpr"])
    assert re.fullmatch(r"file,passed,Test.*,reason\r?\nin.right.stpr,yes,[\d.]+,6,\r?\n", capsys.readouterr().out)


def test_named_code_is_run_and_judged(capsys):
    for name, source in {"good": KOZINEC, "other": KOZINEC.replace("argmin()", "argmax()"), "bad": "1 / 0"}.items():
        Path(f"{name}.py").write_text(source)
    rows = marked(capsys, "write-kozinec", "good.py", "other.py", "bad.py")
    assert [row["passed"] for row in rows.values()] == [True, False, False]
    assert "differ" in rows["other.py"]["reason"] and "line 1" in rows["bad.py"]["reason"]


def test_a_scene_that_is_no_exercise_is_refused(capsys):
    assert main(["mark", "ripley", "a.stpr"]) == 2 and "no exercise" in capsys.readouterr().err


@pytest.mark.parametrize(("change", "is_passed"), [(1e-15, True), (1e-6, False)])
def test_points_may_differ_by_another_computers_rounding_and_no_more(change, is_passed):
    task = open_built_in("few-support-vectors").document.scene
    points, test = (Points(each.X + change, each.labels) for each in (task.points, task.test))
    assert passes(task, replace(SOLUTIONS["few-support-vectors"](task), points=points, test=test)) == is_passed
