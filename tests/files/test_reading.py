import csv
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.io import savemat
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

from stpr_gui.files import disk
from stpr_gui.files.disk import FileProblem
from stpr_gui.files.numbers import export_points, table_as_csv
from stpr_gui.files.opening import open_file, open_test_points
from stpr_gui.files.reading.names import clean_name
from stpr_gui.files.reading.roles import Ambiguous, Request
from stpr_gui.files.scene_writer import save_document
from stpr_gui.scene.datasets import DATA
from stpr_gui.scene.document import Document
from stpr_gui.scene.points import Points
from stpr_gui.scene.scene import Scene
from tests.samples import ROOT, scene_with, seeds, workbook

XY = [[0.5, 1.25], [-1.5, 2.0], [3.25, -0.75], [1200.5, 4.5]]


def opened(contents, name="points.csv", **request):
    Path(name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return open_file(Path(name), Request(**request))


def rows_of(scene, points=None):
    points = scene.points if points is None else points
    return [(*xy, scene.classes[k]) for xy, k in zip(points.X.tolist(), points.labels, strict=True)]


def table(row, header="", labels="abab", comma=False):
    cells = ([str(value).replace(".", "," if comma else ".") for value in xy] for xy in XY)
    return header + "".join(
        row.format(x=x, y=y, c=c, i=i) + "\n" for i, ((x, y), c) in enumerate(zip(cells, labels, strict=True), 1)
    )


CLEAN_EQUIVALENTS = {
    "plain": table("{x},{y},{c}"),
    "Excel, Windows": table("{x},{y},{c}\r", "\ufeffu,v,kind\r\n"),
    "Excel, German": table("{x};{y};{c}", "u;v;kind\n", comma=True).replace("1200", "1.200"),
    "Excel, French": table("{x};{y};{c}", "sep=;\nu;v;kind\n", comma=True).replace("1200", "1\u202f200"),
    "Excel, thousands": table('"{x}","{y}",{c}', "u,v,kind\n").replace("1200", "1,200"),
    "quoted decimal commas": table('"{x}","{y}","{c}"', comma=True),
    "tabs, decimal commas": table("{x}\t{y}\t{c}", comma=True),
    "spaces, decimal commas": table("{x} {y} {c}", comma=True),
    "aligned by hand": "0.5\t\t1.25\ta\n-1.5\t2.0\tb\n3.25\t\t-0.75\ta\n1200.5\t4.5\t\tb",
    "old Mac": table("{x},{y},{c}").replace("\n", "\r"),
    "R, write.csv": table('"{i}",{x},{y},"{c}"', '"","u","v","kind"\n'),
    "R, write.table": table('"{i}" {x} {y} "{c}"', '"u" "v" "kind"\n'),
    "R, named rows": table('"p{i}" "{c}" {x} {y}', '"kind" "u" "v"\n'),
    "pandas": table("{i}0,{x},{y},{c}", ",u,v,kind\n"),
    "an id column": table("{i},{c},{x},{y}", "id,kind,u,v\n"),
    "names of rows": table("p{i},{x},{y},{c}", "name,u,v,kind\n"),
    "NumPy": table("{x} {y} {c}", "# made in 2024\n# u v kind\n"),
    "titles and gaps": table(",{x},,{y},{c},\n,,,,,", "Trial 3,,,,,\n\n,u,,v,kind,\n"),
    "class first": table("{c}, {x}, {y}", "kind, u, v\n"),
    "true minus": table("{x},{y},{c}").replace("-", "−"),
    "a title that names Matlab": table("{x},{y},{c}", "MATLAB results\n"),
    "a column named format": table("csv,{x},{y},{c}", '"format","u","v","kind"\n'),
    "a total": table("{c},{x},{y}", "kind,u,v\n") + "Total,1202.75,7\n",
}


@pytest.mark.parametrize("name", CLEAN_EQUIVALENTS)
def test_a_file_as_people_save_it_equals_a_clean_one(name):
    scene = opened(CLEAN_EQUIVALENTS[name]).document.scene
    assert rows_of(scene) == [(*xy, c) for xy, c in zip(XY, "abab", strict=True)]
    assert scene.features == (("u", "v") if "kind" in CLEAN_EQUIVALENTS[name] else Scene.features)


@pytest.mark.parametrize(
    "text",
    [
        table("{x},{y},{c}", labels=[2, 10, 2, 10]),
        table("{c} {x} {y}", labels=["2.0e+00", "1.0e+01", "+2", "10"]),
        table("{x},{y},{c}", "0,1,2\n", labels=[2, 10, 2, 10]),
        table("{i},{x},{y},{c}", labels=[2, 10, 2, 10]),
        table("{c} 1:{x} 2:{y}", labels=[2, 10, 2, 10]),
    ],
)
def test_numeric_labels_are_sorted_as_numbers(text):
    scene = opened(text).document.scene
    assert (scene.classes, scene.points.X.tolist(), list(scene.points.labels)) == (("2", "10"), XY, [0, 1, 0, 1])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1250", "utf-16", "utf-16-le"])
def test_encodings(encoding):
    scene = opened("x;y;třída\n0,5;1,25;A\n-1,5;2;žlutá\n".encode(encoding)).document.scene
    assert rows_of(scene) == [(0.5, 1.25, "A"), (-1.5, 2, "žlutá")]


@pytest.mark.parametrize("name", ["Veë Lörü-Vaçmädö", "Lusi 👩‍🔬 ✅", "αβγ", "官公"])
def test_utf8_is_never_mistaken(name):
    assert name in opened(table("{x},{y},{c}", labels=[name, "b"] * 2)).document.scene.classes


def test_skipped_rows_are_named_by_line():
    rows = [f"{i}.5,{i}.25,{'ab'[i % 2]}" for i in range(10)]
    rows[0], rows[6] = ",1.5,a", "2.5,?,b"
    result = opened("x,y,class\n" + "\n".join(rows))
    assert len(result.document.scene.points) == 8 and "lines 2 and 8" in result.note
    assert "look alike" in opened(table("{x},{y},{c}", labels="aAab")).note


@pytest.mark.parametrize(
    ("contents", "name", "cause"),
    [
        *(("", f"a.{suffix}", "is empty") for suffix in ("csv", "xlsx", "mat", "stpr")),
        ("x\na\nb\n", "a.csv", "no columns of numbers"),
        ("1,234\t2\ta\n3,456\t7\tb\n", "a.csv", "line 1, “1,234” may have a decimal mark"),
        ("1.200 €;2 €;a\n3.400 €;7 €;b\n", "a.csv", "line 1, “1.200 €” may have a decimal mark"),
        ("$1.50,2.5,a\n€3.50,7.5,b\n", "a.csv", r"column 1 of a.csv, amounts in different currencies \(\$, €\)"),
        ('1,2,a\n3,4,"b\n5,6,a\n7,8,b\n', "a.csv", "quotation mark near line 2"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a.csv", "not text"),
        ("".join(f"{i}.5,1.5,c{i % 13}\n" for i in range(60)), "a.csv", "13 classes"),
        (b"MATLAB 7.3 MAT-file" + bytes(600), "a.mat", "-v7"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "a.xls", "cannot be read as a workbook"),
        ("1 1:2 99999999:1\n", "a.txt", "limit of 5,000 features"),
        ("1,2\n" * 510_000, "a.csv", "limit of 500,000"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_refusal_names_its_cause(contents, name, cause):
    with pytest.raises(FileProblem, match=cause):
        opened(contents, name)


def test_compressed_files_are_measured_unpacked(monkeypatch):
    savemat("big.mat", {"X": np.zeros((200, 110_000), dtype=np.uint8)}, do_compression=True)
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["AZ500000"] = 1
    book.save("far.xlsx")
    for name in "big.mat", "far.xlsx":
        with pytest.raises(FileProblem, match="20,000,000 cells"):
            open_file(Path(name))
    monkeypatch.setattr(disk, "MAX_BYTES", 10**6)
    np.savez_compressed("big.npz", X=np.zeros((2, 100_000)))
    with zipfile.ZipFile("big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(2 * 10**6))
    for name in "big.npz", "big.xlsx":
        with pytest.raises(FileProblem, match="when unpacked"):
            open_file(Path(name))


def test_all_measurements_are_features_unless_some_are_chosen():
    iris = np.loadtxt(DATA / "iris.csv", delimiter=",", skiprows=1, usecols=range(4))
    scene = open_file(DATA / "iris.csv").document.scene
    assert np.array_equal(scene.points.X, iris) and scene.label == "Species"
    scene = open_file(DATA / "iris.csv", Request("petal.width,1")).document.scene
    assert scene.features == ("Petal.Width", "Sepal.Length") and np.array_equal(scene.points.X, iris[:, [3, 0]])


def test_test_points_are_matched_by_name():
    scene = opened(table("{x},{y},{c}", "u,v,kind\n", "bcbc")).document.scene
    Path("test.csv").write_text("kind,v,u\nc,1.5,2.5\na,3.5,4.5\nc,0.5,0.5\n")
    result = open_test_points(scene, "test.csv")
    assert (
        rows_of(result.scene, result.scene.test)[:2] == [(2.5, 1.5, "c"), (4.5, 3.5, "a")] and "class a" in result.note
    )
    with pytest.raises(FileProblem, match="match none"):
        open_test_points(scene, "ripley")
    Path("other.csv").write_text(table("{x},{y},{c}", "p,q,kind\n", "bcbc"))
    assert open_test_points(scene, "other.csv").note == "The columns p, q were taken for u, v."


def test_workbooks():
    rows = [["u", "v", "kind"], [1.125, "2,5", "a"], [3, 4.5, "b"]]
    assert rows_of(opened(workbook(points=rows), "a.xlsx").document.scene) == [(1.125, 2.5, "a"), (3, 4.5, "b")]
    with pytest.raises(Ambiguous, match=r"one, two.*--sheet"):
        opened(workbook(one=rows, two=rows[:2]), "a.xlsx")
    assert len(opened(workbook(one=rows, two=rows[:2]), "a.xlsx", sheet="two").document.scene.points) == 1
    assert len(opened(workbook(test=rows[:2], train=rows), "a.xlsx").document.scene.test) == 1


def test_matlab_files():
    savemat("points.mat", {"X": np.transpose(XY), "y": np.array([[1, 2, 1, 2]], dtype=np.uint8)})
    savemat("nested.mat", {"trn": {"X": np.transpose(XY)}, "tst": {"X": np.transpose(XY[:3])}})
    savemat(
        "gaussians.mat",
        {"Mean": [[0, 3, 5], [1, 1, 2]], "Cov": np.dstack([np.eye(2), [[2, 1], [1, 2]], np.eye(2)]), "y": [[1, 2, 2]]},
    )
    points, nested, gaussians = (
        open_file(Path(f"{name}.mat")).document.scene for name in ("points", "nested", "gaussians")
    )
    assert rows_of(points) == [(*xy, c) for xy, c in zip(XY, "1212", strict=True)] and (
        len(nested.points),
        len(nested.test),
    ) == (4, 3)
    second = gaussians.gaussians[1]
    assert (second.mean.tolist(), second.covariance.tolist(), second.label, gaussians.learner.id) == (
        [3, 1],
        [[2, 1], [1, 2]],
        1,
        "anderson",
    )


def test_libsvm_both_ways_with_scikit_learn():
    X, y = np.array([[0, 1.5], [2.5, 0], [0, 0], [1, 1]]), [-1, 1, 1, -1]
    dump_svmlight_file(X, y, "theirs.txt", zero_based=False)
    scene = open_file(Path("theirs.txt")).document.scene
    export_points(scene, scene.points, Path("ours.libsvm"))
    back, labels = load_svmlight_file("ours.libsvm")
    assert np.array_equal(back.toarray(), X) and list(labels) == y


def test_a_table_of_counts():
    table = open_file(DATA / "caithness_counts.csv", for_counts=True).document.scene.table
    assert table.counts.sum() == 5387 and (table.rows[0], table.columns[-1]) == ("blue", "black")


AWKWARD_NAMES = [
    "<b>a</b>",
    "$x_1$",
    "50% & _more_",
    "=1+1",
    "NA",
    "1.0",
    "007",
    "-1",
    "'q'",
    "it's",
    "a,b",
    'a"b',
    "a;b",
    "#1",
    "total",
    "class",
    "žlutá",
    "?",
    "12%",
    "(1)",
    "$1.50",
    "2 Kč",
]
names = st.one_of(st.sampled_from(AWKWARD_NAMES), st.text(max_size=6).map(clean_name).filter(bool))
feature_names = names.filter(lambda name: not re.search(r"(?i)#|id|no|nr|row|key|code|\.\.\.1", name))  # no identifiers
coordinates = st.floats(-1e29, 1e29) | st.integers(-3, 3).map(float)


@st.composite
def scenes(draw):
    classes = tuple(draw(st.lists(names, min_size=1, max_size=4, unique=True)))
    rows = draw(st.lists(st.tuples(coordinates, coordinates, st.integers(0, len(classes) - 1)), min_size=1, max_size=8))
    return Scene(
        features=(draw(feature_names), draw(feature_names)),
        classes=classes,
        points=Points(np.array(rows)[:, :2], np.array(rows)[:, 2].astype(int)),
    )


@settings(max_examples=300)
@given(scenes())
@example(replace(scene_with((XY, [0, 1, 0, 1])), features=("%", "v")))
@example(Scene(features=("u", "1.0"), classes=("class",), points=Points(np.zeros((1, 2)), np.zeros(1, dtype=int))))
def test_csv_reads_back_unchanged(scene):
    export_points(scene, scene.points, Path("out.csv"))
    back = open_file(Path("out.csv")).document.scene
    assert (rows_of(back), back.features) == (rows_of(scene), scene.features)
    cells = csv.reader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines())
    assert not any(cell.startswith(("=", "+", "@")) for row in cells for cell in row)


@settings(max_examples=5)
@given(scenes())
def test_mat_and_libsvm_read_back_unchanged(scene):
    for name in "out.mat", "out.libsvm":
        export_points(scene, scene.points, Path(name))
    assert rows_of(open_file(Path("out.mat")).document.scene) == rows_of(scene)
    back = open_file(Path("out.libsvm")).document.scene.points
    assert np.array_equal(back.X, scene.points.X) and np.array_equal(
        back.labels[:, None] == back.labels, scene.points.labels[:, None] == scene.points.labels
    )


def intact(suffix):
    scene, path = scene_with((XY, [0, 1, 0, 1])), Path(f"intact{suffix}")
    if suffix == ".xlsx":
        return workbook(points=[[*xy, "a"] for xy in XY])
    if suffix == ".stpr":
        return (ROOT / "tests/files/version-1.stpr").read_bytes()
    export_points(scene, scene.points, path)
    return path.read_bytes()


@pytest.mark.parametrize(("suffix", "tries"), [(".csv", 60), (".libsvm", 40), (".stpr", 40), (".xlsx", 8), (".mat", 1)])
@given(seed=seeds)
def test_a_damaged_file_gives_data_or_a_refusal(suffix, tries, seed):
    rng, whole = np.random.default_rng(seed), intact(suffix)
    for _ in range(tries):
        data = bytearray(whole)
        for _ in range(rng.integers(1, 4)):
            at = int(rng.integers(len(data) + 1))
            junk = bytes(rng.choice(list(b'0123456789.,;:-e" \n\t[]{}#\xff\x00'), rng.integers(3)).tolist())
            data[at : at + int(rng.choice([0, 1, 1, 5, 10**6]))] = junk
        try:
            document = opened(bytes(data), f"damaged{suffix}").document
        except FileProblem as refusal:
            assert f"damaged{suffix}" in str(refusal) and str(refusal).endswith(".")
        else:
            assert isinstance(document, Document) and np.isfinite(document.scene.points.X).all()
            save_document(document, Path("again.stpr"))


def test_a_class_name_may_have_spaces_in_a_table_of_spaces():
    scene = opened(table("{x} {y} {c}", "u v species\n", ["Iris setosa", "Iris virginica"] * 2)).document.scene
    assert scene.classes == ("Iris setosa", "Iris virginica") and scene.points.X.tolist() == XY


@pytest.mark.parametrize("labels", ["abab", "1212"])
def test_a_row_shifted_by_a_stray_comma_is_reported_but_one_with_a_remark_is_kept(labels):
    result = opened(table("{x},{y},{c}", "u,v,class\n", labels) + f"3,5,4.5,{labels[0]}\n1,2,{labels[0]},odd one\n")
    assert "line 6." in result.note and result.document.scene.points.X.tolist() == [*XY, [1, 2]]


MONEY = {
    "parentheses": "0.5,1.25,a\n(1.5),2.0,b\n3.25,(0.75),a\n1200.5,4.5,b",
    "a trailing minus": "0.5,1.25,a\n1.5-,2.0,b\n3.25,0.75-,a\n1200.5,4.5,b",
    "dollars": '$0.50,$1.25,a\n-$1.50,$2.00,b\n$3.25,$-0.75,a\n"$1,200.50",$4.50,b',
    "accounting": " $0.50 \t $1.25 \ta\n $(1.50)\t $2.00 \tb\n $3.25 \t($0.75)\ta\n $1,200.50 \t $4.50 \tb",
    "euros": "0,50 €;1,25\u00a0€;a\n-1,50 €;2 €;b\n3,25 €;(0,75 €);a\n1.200,50 €;4,50 €;b",
    "a currency for each column": "0,50 Kč;USD 1.25;a\n−1,50 Kč;USD 2;b\n3,25 Kč;USD -0.75;a\n1 200,50 Kč;USD 4.5;b",
    "numbered columns": table("{x},{y},{c}", "(1),(2),kind\n"),
    "numbered rows": table("({i}),{x},{y},{c}"),
    "a row of units": table("{x},{y},{c}", "u,v,kind\n($000),(000),-\n"),
}


@pytest.mark.parametrize("name", MONEY)
def test_money_equals_plain_numbers(name):
    assert rows_of(opened(MONEY[name]).document.scene) == [(*xy, c) for xy, c in zip(XY, "abab", strict=True)]


def test_parentheses_are_read_as_negative_only_without_doubt_and_never_silently():
    result = opened("u,v\n(1.5), $-   \n2,$3\n")
    assert result.document.scene.points.X.tolist() == [[-1.5, 0], [2, 3]]
    assert result.note.endswith(" In u, numbers in parentheses were read as negative.")
    result = opened("u,v\n-1.5,1\n(0.2),2\n2.5,3\n")
    assert result.document.scene.points.X.tolist() == [[-1.5, 1], [2.5, 3]]
    assert "minus sign" in result.note and "line 3." in result.note
    for labels in ("(1)", "(2)"), ("$10", "$20"):
        assert opened(table("{x},{y},{c}", labels=labels * 2)).document.scene.classes == labels


@pytest.mark.parametrize("columns", ["", "1,2"])
def test_test_columns_in_another_order_are_matched_by_name(columns):
    rows = [line.split(",") for line in (DATA / "iris.csv").read_text().splitlines()]
    Path("turned.csv").write_text("\n".join(",".join(row[::-1]) for row in rows))
    scene = open_file(DATA / "iris.csv", Request(columns)).document.scene
    tested = open_test_points(scene, "turned.csv", Request(columns)).scene
    np.testing.assert_allclose(tested.test.X, scene.points.X)


def test_a_scene_as_test_points_is_matched_by_its_axes():
    scene = opened(table("{x},{y},{c}", "u,v,kind\n")).document.scene
    save_document(opened(table("{y},{x},{c}", "v,u,kind\n")).document, Path("turned.stpr"))
    assert open_test_points(scene, "turned.stpr").scene.test.X.tolist() == XY
    with pytest.raises(FileProblem, match="caithness has no points"):
        open_test_points(scene, "caithness")


def test_the_margins_of_a_table_are_not_counts():
    result = opened(",a,b,Total\nx,1,2,3\ny,4,5,9\nTotal,5,7,12\n", columns="counts")
    assert result.document.scene.table.counts.tolist() == [[1, 2], [4, 5]]
    assert "column Total" in result.note and "line 4" in result.note


def test_a_long_sentence_in_a_table_gains_no_apostrophe():
    assert table_as_csv([["word " * 40 + "end", "=1" * 60]]) == "word " * 40 + "end,'" + "=1" * 60 + "\n"
