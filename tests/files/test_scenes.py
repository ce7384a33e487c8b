import errno
import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stpr_gui.files.disk import FileProblem
from stpr_gui.files.numbers import table_as_csv, table_as_latex
from stpr_gui.files.opening import open_file, open_test_points
from stpr_gui.files.scene_reader import parse_document
from stpr_gui.files.scene_writer import save_document
from stpr_gui.files.script import python_script
from stpr_gui.picture.sheet import sheet_of
from stpr_gui.picture.themes import LIGHT
from stpr_gui.scene.datasets import DATA
from stpr_gui.scene.document import Document
from stpr_gui.scene.edits import hold_out
from stpr_gui.scene.evaluation import evaluate
from stpr_gui.scene.feature_edits import with_standardising
from stpr_gui.scene.learner_edits import with_learner
from stpr_gui.scene.points import Points
from stpr_gui.scene.reports import plain, report
from stpr_gui.scene.scene import MAX_POINTS, CannotEdit, Study
from stpr_gui.scene.studies import examine
from tests.samples import ROOT, clouds, scene_with, short_name, variants

VERSION_1 = ROOT / "tests/files/version-1.stpr"
VERSION_2 = ROOT / "tests/files/version-2.stpr"


DEFAULTS = "", 0, None, [], ["x₁", "x₂"], ["A", "B"], ["test", "truth"], {"priors": [], "losses": [], "reject": None}


def holds(before, after):
    return after.items() <= before.items() if isinstance(before, dict) and "kind" in before else before == after


def test_version_1_opens_whole():
    document = open_file(VERSION_1).document
    first, second = document.scenes
    assert (document.title, document.current, first.classes, first.step, first.seed) == (
        "Všechno",
        1,
        ("α", "=1+1"),
        3,
        7,
    )
    assert [entry.learner.settings()["kernel"] for entry in first.shown[1:]] == ["rbf"] and np.inf == first.shown[
        1
    ].learner.C
    assert (len(first.points), len(first.test), len(first.earlier), len(first.gaussians), first.costs.reject) == (
        8,
        3,
        1,
        2,
        0.25,
    )
    assert (
        second.table.counts.tolist() == [[9, 1], [2, 7]]
        and second.generator.id == "xor"
        and first.study.keys == ("components",)
    )
    assert all(fit.model for scene in document.scenes for fit in evaluate(scene).fits)
    save_document(document, Path("again.stpr"))
    old, new = json.loads(VERSION_1.read_bytes()), json.loads(Path("again.stpr").read_bytes())
    assert new["point_sets"] == old["point_sets"]
    for before, after in zip(old["scenes"], new["scenes"], strict=True):
        before["features"], before["view"]["ratio"] = before.pop("axes"), 1
        assert all(holds(before[key], after[key]) for key in before.keys() & after.keys())
        assert all(before[key] in DEFAULTS for key in before.keys() - after.keys())


def test_a_standardised_version_1_has_its_errors_and_still_scales_test_points():
    """The numbers of wrong training, test and cross-validated points are those that version 1 gave."""
    save_document(open_file(VERSION_1.with_name("version-1-standardised.stpr")).document, Path("again.stpr"))
    errors = []
    for scene in open_file(Path("again.stpr")).document.slides:
        assert scene.features == ("bill_length_mm", "body_mass_g") and scene.points.X[0] == pytest.approx([39.1, 3750])
        tested = open_test_points(replace(scene, features=("bill", "mass")), str(DATA / "penguins.csv")).scene
        outcome = evaluate(replace(tested, study=Study("folds")))
        fit = outcome.active
        errors.append((fit.train.wrong.sum(), fit.test.wrong.sum(), round(examine(outcome).mean * len(scene.points))))
    assert errors == [(1, 26, 6), (3, 21, 6), (5, 41, 6), (3, 28, 7), (1, 23, 4), (46, 234, 36)]


def test_principal_components_of_version_1_have_their_errors():
    fit = evaluate(open_file(VERSION_1.with_name("version-1-pca.stpr")).document.scene).active
    assert (fit.train.wrong.sum(), fit.train.size) == (4, 49)


@pytest.mark.parametrize("learner", variants(), ids=short_name)
def test_a_scene_reopens_to_the_same_numbers_and_so_does_its_script(learner):
    scene = replace(with_learner(scene_with(clouds(0, 30)), learner), step=10)
    save_document(Document((scene,)), Path("a.stpr"))
    reopened = open_file(Path("a.stpr")).document.scene
    outcome = evaluate(scene)
    assert reopened.view == scene.view and report(evaluate(reopened)) == report(outcome)
    exec(python_script(outcome), variables := {"print": lambda *_: None})
    assert plain(variables["model"].values) == report(outcome)["values"]


def test_a_newer_version_is_refused_by_name():
    with pytest.raises(FileProblem, match=r"format version 3.*up to version 2"):
        parse_document(b'{"format": "stpr", "version": 3}', "a.stpr")


def places(value, path=()):
    yield path
    for key, item in (
        value.items() if isinstance(value, dict) else enumerate(value[:3]) if isinstance(value, list) else ()
    ):
        yield from places(item, (*path, key))


@settings(max_examples=500)
@given(
    st.sampled_from(
        [(f, path) for f in (VERSION_1, VERSION_2) for path in list(places(json.loads(f.read_bytes())))[1:]]
    ),
    st.sampled_from([None, True, -1, 0, 99, 1e308, 10**400, float("nan"), "", "x", [], [[]], [1, 2], {}, {"id": 1}]),
)
def test_any_wrong_value_is_refused_or_harmless(place, value):
    file, path = place
    contents = holder = json.loads(file.read_bytes())
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    try:
        document = parse_document(json.dumps(contents).encode(), "a.stpr")
    except FileProblem as refusal:
        assert "a.stpr" in str(refusal)
    else:
        scene = replace(document.scenes[path[1] if path[0] == "scenes" and len(path) > 2 else 0], study=None)
        assert sheet_of(evaluate(scene)).plots[0](LIGHT, 200, 150).viewport.width == 200


@pytest.mark.parametrize(("code", "cause"), [(errno.ENOSPC, "no space left"), (errno.EACCES, "permission denied")])
def test_a_failed_save_leaves_the_old_file_whole(monkeypatch, code, cause):
    def fail(descriptor):
        raise OSError(code, os.strerror(code))

    Path("a.stpr").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(FileProblem, match=cause):
        save_document(Document(), Path("a.stpr"))
    assert Path("a.stpr").read_text() == "old" and [path.name for path in Path().iterdir()] == ["a.stpr"]


def test_names_stay_text_in_tables():
    rows = [["Learner", "Error (%)"], ["=1+1", "-1.5"], ["50% & _more_ $x$ σ", "2"]]
    assert "'=1+1,-1.5" in table_as_csv(rows)
    assert r"50\% \& \_more\_ \$x\$ $\sigma$ & 2 \\" in table_as_latex(rows)


def test_holding_out_never_makes_more_test_points_than_a_file_may_have():
    full = Points(np.zeros((MAX_POINTS, 2)), np.zeros(MAX_POINTS, dtype=int))
    with pytest.raises(CannotEdit, match="500,000 test points"):
        hold_out(replace(scene_with("ripley"), test=full), 0.3)


def objects(value, path=()):
    yield from [path] * isinstance(value, dict)
    for key, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield from objects(item, (*path, key))


@pytest.mark.parametrize("path", list(objects(json.loads(VERSION_1.read_bytes()))), ids=str)
def test_a_misspelt_key_is_refused_wherever_it_stands(path):
    contents = holder = json.loads(VERSION_1.read_bytes())
    for key in path:
        holder = holder[key]
    holder["lerners"] = 1
    with pytest.raises(FileProblem, match="“lerners”"):
        parse_document(json.dumps(contents).encode(), "a.stpr")


@pytest.mark.parametrize(
    ("scene", "cause"),
    [('{"learner": [{"id": "knn"}]}', "should be “learners”"), ('{"seed": 1, "seed": 2}', "“seed” stands twice")],
)
def test_a_slip_in_a_typed_scene_is_named(scene, cause):
    with pytest.raises(FileProblem, match=cause):
        parse_document(f'{{"format": "stpr", "version": 1, "scenes": [{scene}]}}'.encode(), "a.stpr")


def test_a_captions_words_never_run_together():
    contents = {"format": "stpr", "version": 1, "scenes": [{"caption": "one\r\ntwo\tthree\u2009four"}]}
    assert parse_document(json.dumps(contents).encode(), "a.stpr").scene.caption == "one\ntwo three four"


def test_an_axis_whose_name_has_a_line_break_can_be_standardised():
    scene = with_standardising(replace(scene_with("ripley"), features=("body\nmass", "y")), True)
    np.testing.assert_allclose(evaluate(scene).active.model.X.std(axis=0), 1)


def test_version_2_opens_whole():
    document = open_file(VERSION_2).document
    assert [len(scene.points) for scene in (*document.slides, *document.scenes)] == [8, 9]
    assert document.is_lesson and not document.scene.caption and document.scene.learner.id == "knn"
    save_document(document, Path("again.stpr"))
    assert Path("again.stpr").read_bytes() == VERSION_2.read_bytes()
