"""Files as courses hand them out."""

import io
import zipfile
from pathlib import Path

import numpy as np
import pytest
from scipy.io import savemat
from scipy.sparse import csc_array

from stpr_gui.files.disk import FileProblem
from stpr_gui.files.opening import open_file
from stpr_gui.files.reading.roles import Ambiguous, Request
from tests.files.test_reading import XY, opened, rows_of, table
from tests.samples import COURSES

EIGHT = [[0.4, 1.3], [0.9, 0.6], [0.2, 0.8], [1.1, 1.4], [2.6, 3.3], [3.4, 2.2], [2.8, 2.7], [3.1, 3.6]]
PLAIN, PLANTS = ("x₁", "x₂"), ("height", "width")
ROWS = [(*xy, c) for xy, c in zip(XY, "abab", strict=True)]


@pytest.mark.parametrize(
    ("name", "features", "classes", "note"),
    [
        ("plants.arff", PLANTS, ("fern", "moss"), ""),
        ("orange.tab", PLANTS, ("fern", "moss"), ""),
        ("comment-as-axes.csv", PLAIN, ("fern", "moss"), "The class is column 3"),
        ("count-line.txt", PLAIN, ("A",), "Line 1 was read as the numbers of rows"),
        ("hash-some-rows.csv", ("x", "y"), ("a", "b"), "tag"),
        ("doubled-tab.txt", PLAIN, ("1", "2"), "The class is column 3"),
        ("no-class-column.csv", ("x", "y"), ("A",), "No column looks like the class"),
        *((name, PLAIN, ("0", "1"), "") for name in ("ascii.mat", "data-label.mat", "one-matrix.mat", "points.npy")),
        *((f"points.{suffix}", PLANTS, ("fern", "moss"), "") for suffix in ("xls", "ods")),
    ],
)
def test_eight_points_in_any_form(name, features, classes, note):
    result = open_file(COURSES / name)
    scene = result.document.scene
    assert (scene.points.X.tolist(), scene.features, scene.classes) == (EIGHT, features, classes)
    assert note in result.note and "Skipped" not in result.note
    assert len(classes) == 1 or list(scene.points.labels) == [0] * 4 + [1] * 4


def test_identifiers_are_no_features():
    result = open_file(COURSES / "serial-in-pca.csv", Request(project=True))
    assert result.document.scene.features == ("height", "width", "depth") and "Plant ID" in result.note
    for header in "", "PassengerId,u,v,kind\n", "Sample code number,u,v,kind\n":
        assert rows_of(opened(table("8423{i}1,{x},{y},{c}", header)).document.scene) == ROWS
    assert opened(table("8423{i}1,{x},{y},{c}", "price,u,acid,kind\n")).document.scene.features == (
        "price",
        "u",
        "acid",
    )


@pytest.mark.parametrize("columns", ["", "rain,sun"])
def test_two_candidates_for_the_class_are_a_question(columns):
    with pytest.raises(Ambiguous, match="any of site, sprouted; choose with --label"):
        open_file(COURSES / "text-beats-outcome.csv", Request(columns))


def test_a_class_that_was_guessed_is_named():
    assert "The class is column 2." in open_file(COURSES / "middle-column-as-class.txt").note


def test_the_limit_on_classes_is_named():
    with pytest.raises(FileProblem, match="13 classes, and the limit is 12"):
        open_file(COURSES / "thirteen-classes.txt")


def test_gaps_and_signs_as_classes():
    assert "“NA” was taken as a missing class" in open_file(COURSES / "class-named-NA.csv").note
    assert [row[2] for row in rows_of(opened(table("{x},{y},{c}", labels="+-+-")).document.scene)] == [*"+-+-"]


@pytest.mark.parametrize("separator", [",", " "])
def test_a_row_that_is_commented_out_is_reported(separator):
    result = opened((table("{x},{y},{c}") + "#0.5,1.5,a\n").replace(",", separator))
    assert rows_of(result.document.scene) == ROWS and "line 5" in result.note


def test_per_cent_in_only_some_cells_is_a_question():
    with pytest.raises(Ambiguous, match="only some numbers have a % sign"):
        opened("share,v,class\n0.5,1.5,a\n50%,2.5,b\n0.25,3.5,a\n")
    assert opened("share,v\n5%,1.5\n50%,2.5\n").document.scene.points.X[:, 0].tolist() == [5, 50]


def test_a_value_far_from_the_rest_is_pointed_out():
    rows = [f"{39 + i / 10},{i % 7}.5,{'ab'[i % 2]}" for i in range(20)]
    assert "bill = 3910 in line 22" in opened("\n".join(["bill,depth,class", *rows, "3910,1.5,a"])).note


@pytest.mark.parametrize(
    "text",
    ["length,class\n0.5,a\n1.5,b\n2.5,a\n", "0,5;a\n1,5;b\n2,5;a\n", "a 0.5\nb 1.5\na 2.5\n", "0.5,a\n1.5,b\n2.5,a"],
)
def test_one_feature(text):
    assert rows_of(opened(text).document.scene) == [(0.5, "a"), (1.5, "b"), (2.5, "a")]


@pytest.mark.parametrize(
    "variables",
    [
        {"X": XY, "y": np.array([*"abab"], dtype=object)},
        {"X": csc_array(XY), "labels": np.array([*"abab"])},
        {"meas": XY, "species": np.array([*"abab"], dtype=object)[:, None], "note": "of 1936"},
    ],
)
def test_matlabs_cell_arrays_sparse_matrices_and_other_names(variables):
    savemat("a.mat", variables)
    assert rows_of(open_file(Path("a.mat")).document.scene) == ROWS


def test_variables_for_validation_are_test_points():
    scene = open_file(COURSES / "with-validation.mat").document.scene
    assert len(scene.test) and len(set(scene.test.labels)) == 2
    np.savez("a.npz", X_train=XY, y_train=[*"abab"], X_test=XY[:3], y_test=[*"aba"])
    scene = open_file(Path("a.npz")).document.scene
    assert (rows_of(scene), rows_of(scene, scene.test)) == (ROWS, ROWS[:3])


def test_of_several_matrices_one_is_chosen():
    savemat("a.mat", {"first": XY, "second": XY[:3]})
    with pytest.raises(Ambiguous, match=r"first, second.*--sheet"):
        open_file(Path("a.mat"))
    assert len(open_file(Path("a.mat"), Request(sheet="second")).document.scene.points) == 3


def test_octaves_text_keeps_its_labels_and_hdf5_says_how_to_save():
    assert list(open_file(COURSES / "octave-text.txt").document.scene.points.labels) == [0, 0, 0, 1, 1, 1]
    with pytest.raises(FileProblem, match="save it with -v7"):
        open_file(COURSES / "hdf5-old-header.mat")


class Trap:
    def __reduce__(self):
        return Path("ran").touch, ()


@pytest.mark.parametrize("save", [np.save, np.savez])
def test_a_numpy_file_is_never_unpickled(save):
    save(file := io.BytesIO(), np.array([Trap()]))
    with pytest.raises(FileProblem, match="Python objects"):
        opened(file.getvalue(), "a.npy")
    assert not Path("ran").exists()


def test_an_archive_that_is_no_workbook():
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("a.csv", "1,2")
    with pytest.raises(FileProblem, match="another archive"):
        open_file(Path("a.zip"))


def test_wekas_quotes_comments_and_string_attributes():
    head = "% Plants\n@RELATION p\n@ATTRIBUTE note string\n@attribute 'leaf size' REAL\n@attribute v numeric\n"
    body = table("'no. {i}, dry',{x},{y},'{c}'", "@attribute kind {a,b}\n\n@DATA\n% rows\n")
    scene = opened(head + body + "'x',?,1,a\n", "a.arff").document.scene
    assert (scene.features, scene.label, rows_of(scene)) == (("leaf size", "v"), "kind", ROWS)


@pytest.mark.parametrize("name", ["niño", "chêne", "bjørn"])
def test_western_names_in_a_windows_code_page(name):
    data = table("{x},{y},{c}", "x,y,class\n", [name, "adulto"] * 2).encode("cp1252")
    guessed, told = opened(data), opened(data, encoding="cp1252")
    assert name in guessed.document.scene.classes and "encoding was guessed" in guessed.note
    assert name in told.document.scene.classes and not told.note


def test_a_wrong_encoding_is_refused_by_name():
    for encoding in "utf-8", "klingon":
        with pytest.raises(FileProblem, match=encoding):
            opened("1,2,ř\n".encode("cp1250"), encoding=encoding)


def test_numbers_with_one_unit_are_a_feature_and_mixed_units_are_refused(stpr):
    text = "length,width,depth,kind\n39.1 mm,1,5,a\n40mm,2.5,3,a\n45.5 mm,3,4.5,b\n47 mm,4,1,b\n"
    Path("units.csv").write_text(text)
    assert open_file(Path("units.csv")).document.scene.points.X[:, 0].tolist() == [39.1, 40, 45.5, 47]
    Path("units.csv").write_text(text.replace("47 mm", "4.7 cm"))
    assert "different units" in stpr("fit", "units.csv")[2]


def test_a_few_scattered_whole_numbers_are_no_classes():
    Path("few.csv").write_text("a,b,mass\n" + "".join(f"{i / 3},{i / 7},{3000 + 75 * i}\n" for i in range(10)))
    assert open_file(Path("few.csv")).document.scene.features == ("a", "b", "mass")
