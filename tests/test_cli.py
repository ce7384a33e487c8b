import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from stpr_gui.algorithms import BUILT_IN
from stpr_gui.widgets import system_libraries
from tests.samples import ROOT


def test_fit_prints_the_agreed_object(stpr):
    status, out, _ = stpr("fit", "ripley", "--set", "kernel=linear", "--set", "C=100", "--json")
    result = json.loads(out)
    assert list(result) == [
        "learner",
        "params",
        "status",
        "message",
        "n_train",
        "features",
        "label",
        "standardised",
        "classes",
        "train_error",
        "test_error",
        "values",
    ]
    assert (status, result["status"], result["train_error"], result["test_error"]) == (0, "converged", 0.136, 0.103)
    assert result["values"]["margin"] == pytest.approx(0.1180173)


@pytest.mark.parametrize("id", BUILT_IN)
def test_every_learner_reports_in_strict_json_and_in_words(stpr, id):
    result = json.loads(
        stpr("fit", "moons", "--set", "data.size=40", "--learner", id, "--json")[1], parse_constant=pytest.fail
    )
    assert result["n_train"] == 40 and None not in result["params"].values()
    assert result["status"] in stpr("fit", "moons", "--set", "data.size=40", "--learner", id)[1]


def test_list(stpr):
    listing = json.loads(stpr("list", "--json")[1])
    assert [entry["id"] for entry in listing["learners"]] == list(BUILT_IN) and [
        len(listing[kind]) for kind in ("lessons", "figures", "exercises")
    ] == [20, 20, 12]
    assert all(stpr("fit", entry["id"])[0] == 0 for entry in listing["datasets"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("fit missing.csv", "no such file"),
        pytest.param(f"fit {'a' * 300}", "neither a file nor", id="a long name"),
        ("fit riply", "neither a file nor"),
        ("fit ripley --learner svn", "no learner"),
        ("fit ripley --set C", "KEY=VALUE"),
        ("fit ripley --set C=-1", "positive"),
        ("fit ripley --set self=1", "no setting"),
        ("fit faithful --learner svm", "second class"),
        ("fit iris --columns a,b", "its columns are"),
        ("fit ripley --frobnicate", "unrecognized"),
        ("plot ripley -o a.jpg", "must end in"),
        ("plot ripley -o no/a.pdf", "folder does not exist"),
        ("plot ripley -o a.gif", "no steps"),
        ("plot ripley -o a.png --size 9", "written like"),
        ("plot ripley -o a.png --hide region", "no layer"),
    ],
)
def test_bad_input_is_one_sentence_and_status_2(stpr, arguments, cause):
    status, out, err = stpr(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1) and cause in err
    assert not list(Path().glob("a.*"))


def test_marking_carries_on_past_a_bad_file(stpr):
    Path("bad.stpr").write_text("{")
    status, out, _ = stpr("fit", "ripley", "bad.stpr", "iris", "--json")
    assert (status, [row["status"] for row in json.loads(out)]) == (2, ["converged", "error", "converged"])
    assert len(stpr("fit", "ripley", "bad.stpr", "iris")[1].splitlines()) == 4


def test_a_lesson_is_a_page_per_slide(stpr):
    assert (
        stpr("plot", "paper-experiment", "-o", "handout.pdf")[0] == 0
        and b"/Count 4" in Path("handout.pdf").read_bytes()
    )


def test_batch_commands_do_not_load_qt():
    program = (
        "import sys; from stpr_gui.cli import main; main(['plot', 'ripley', '-o', 'a.svg']); "
        "sys.exit('PySide6' in sys.modules)"
    )
    assert (
        subprocess.run(
            [sys.executable, "-c", f"import sys; sys.path.append({str(ROOT)!r}); {program}"], check=False
        ).returncode
        == 0
    )
    assert Path("a.svg").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system libraries")
def test_a_missing_system_library_is_named_with_its_command(stpr, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr(system_libraries, "_loads", lambda library: library != "libxcb-icccm.so.4")
    monkeypatch.setattr(system_libraries.shutil, "which", lambda program: program == "apt-get")
    status, _, err = stpr()
    assert status == 1 and err.endswith("sudo apt-get install -y libxcb-icccm4\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("faithful --check perceptron", "second class"), ("andersons-task --check gaussian", "there are none")],
)
def test_a_check_that_cannot_be_made_is_no_agreement(stpr, arguments, cause):
    check = json.loads(stpr("fit", *arguments.split(), "--json")[1])["check"]
    assert not check["agrees"] and cause in check["message"]


def test_patterns_are_expanded_but_brackets_in_a_name_are_kept(stpr):
    for name in "a1.csv", "a[1].csv":
        Path(name).write_text("0.5,1.5,a\n2.5,3.5,b\n")
    rows = json.loads(stpr("fit", "a[1].csv", "*.csv", "--json")[1])
    assert [row["file"] for row in rows] == ["a[1].csv", "a1.csv", "a[1].csv"]


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full")
def test_output_to_a_full_disk_gets_a_sentence():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "stpr_gui", "fit", "moons"]
        result = subprocess.run(command, cwd=ROOT, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (result.returncode, result.stderr) == (2, "stpr: Cannot write the output: no space left on device.\n")


def test_too_large_an_animation_is_refused_before_a_frame_is_drawn(stpr, monkeypatch):
    monkeypatch.setattr("stpr_gui.files.figures.page.Layout.figure", pytest.fail)
    status, _, err = stpr("plot", "faithful", "--size", "3x200cm", "-o", "a.gif")
    assert status == 2 and "million pixels" in err


def test_the_report_of_a_projection_tells_how_to_apply_it(stpr):
    path = ROOT / "resources/data/penguins.csv"
    result = json.loads(stpr("fit", str(path), "--columns", "pca", "--learner", "logistic", "--json")[1])
    cells = np.loadtxt(path, delimiter=",", skiprows=1, dtype=str)
    Z = (cells[:, :4].astype(float) - result["projection"]["centre"]) @ np.transpose(result["projection"]["directions"])
    predicted = np.array(result["classes"])[(Z @ np.transpose(result["values"]["w"]) + result["values"]["b"]).argmax(1)]
    assert np.mean(predicted != cells[:, 4]) == result["train_error"]
    assert "principal components" in stpr("fit", str(path), "--columns", "pca")[1]
