import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from stpr_gui.files.figures.export import export_figure, lesson_sheets, run_sheets, scene_sheet
from stpr_gui.files.figures.lettering import text_width, wrapped
from stpr_gui.files.figures.options import FigureOptions
from stpr_gui.files.opening import open_built_in
from stpr_gui.picture.primitives import Stroke, Swatch
from stpr_gui.picture.themes import GREYSCALE, LIGHT
from tests.samples import RIPLEY, scene_with

NAMES = "<b>a</b>", "$x_1$", "50% & _more_", "=1+1", "třída σ"


def exported(name, scene, options=None):
    options = options or FigureOptions()
    export_figure([scene_sheet(scene, options)], options, Path(name))
    return Path(name)


def pixels(path, width=None):
    image = Image.open(path).convert("RGB")
    return np.array(image.resize((width, width * 3 // 4), Image.Resampling.BOX) if width else image).astype(int)


def test_svg_is_vector_and_keeps_users_text():
    scene = replace(
        scene_with((np.random.default_rng(0).normal(size=(20, 2)), np.arange(20) % 5)),
        classes=NAMES,
        features=NAMES[:2],
    )
    elements = list(ElementTree.parse(exported("a.svg", scene, FigureOptions(title="$5 & ε"))).iter())
    texts = [element.text for element in elements if element.tag.endswith("}text")]
    assert {*NAMES, "$5 & ε"} <= set(texts) and texts.count("$x_1$") == 2
    assert not any(element.tag.endswith("}image") for element in elements)


def test_pdf_is_small_vector_of_the_right_size_with_its_font():
    data = exported(
        "a.pdf", replace(scene_with("ripley"), hidden=frozenset()), FigureOptions(2.54 * 5, 2.54 * 4)
    ).read_bytes()
    assert len(data) < 200_000 and b"/FontFile2" in data and b"/Subtype /Image" not in data
    assert re.search(rb"/MediaBox \[ 0 0 360 288 \]", data)
    assert exported("a.eps", scene_with("ripley")).read_bytes().startswith(b"%!PS-Adobe-3.0 EPSF")


@pytest.mark.parametrize("name", ["a.pdf", "a.eps"])
def test_a_letter_that_the_font_lacks_comes_from_another(name):
    data = exported(name, scene_with("ripley"), FigureOptions(title="\N{MATHEMATICAL ITALIC SMALL X}")).read_bytes()
    assert b"STIXGeneral" in data and b"LastResort" not in data and re.search(rb"/Type3|/FontType 3 ", data)


@pytest.mark.parametrize("text", ["plain words " * 20 + "end", "一句话" * 40, "see " + "long" * 40 + " here"])
def test_wrapped_text_is_whole_and_within_its_width(text):
    lines = wrapped(text, 14, 200)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(text_width(line, 14) <= 200 for line in lines) and len(lines) < 1.5 * text_width(text, 14) / 200 + 1


def test_a_handout_shows_runs_ended_and_comparisons_with_their_errors():
    first, *_, last, _, _ = lesson_sheets(open_built_in("perceptron-to-svm").document, FigureOptions())
    assert "end of the run" in first.footer and last.footer.count("training error 0.0 %") == 3
    assert any(isinstance(p, Stroke) and len(p.line) for p in first.plots[0](LIGHT, 400, 300).primitives)


def test_results_name_the_step_and_the_true_rule():
    options, lesson = FigureOptions(results=True), open_built_in("bayes-decisions").document
    assert "Bayes error 8.93 %" in scene_sheet(lesson.scenes[2].answered(), options).footer
    assert "at step 2: training" in scene_sheet(replace(scene_with("separable", "perceptron"), step=2), options).footer


def test_a_run_keeps_its_slides_title():
    sheets = run_sheets(open_built_in("perceptron-to-svm").document.scene, FigureOptions())
    assert {sheet.title for sheet in sheets} == {"The Perceptron"} and "Now all are right" in sheets[-1].caption


def test_a_signed_relief_is_one_ramp_in_greyscale():
    legend = scene_sheet(scene_with("circles", "kernel-pca"), FigureOptions()).plots[0](GREYSCALE, 400, 300).legend
    (ramp,) = (sample.colours for sample in legend.values() if isinstance(sample, Swatch))
    assert (np.diff(np.array(ramp)[:, 0]) < 0).all()


def test_png_has_the_same_proportions_at_any_size():
    small, large = (
        exported(f"{width}.png", scene_with("ripley"), FigureOptions(width, width * 3 / 4, "px"))
        for width in (800, 4000)
    )
    assert (Image.open(small).size, Image.open(large).size) == ((800, 600), (4000, 3000))
    assert np.abs(pixels(small, 200) - pixels(large, 200)).mean() < 1.5


def test_data_far_from_the_origin_give_the_same_figure():
    options = FigureOptions(800, 600, "px")
    near, far = (
        pixels(exported(f"{shift}.png", scene_with((RIPLEY[0] + [shift, 0], RIPLEY[1])), options))[:530]
        for shift in (0, 10**6)
    )
    assert np.mean(np.abs(near - far).max(axis=2) > 60) < 0.001


def test_no_gap_shows_between_regions():
    scene = replace(
        scene_with("blobs", "gaussian"),
        hidden=frozenset({"points", "test", "truth", "boundary", "ellipses", "geometry", "errors"}),
    )
    image = Image.open(exported("a.png", scene, FigureOptions(800, 800, "px", transparent=True, legend=False)))
    inside = np.array(image)[100:-100, 100:-100]
    assert inside[:, :, 3].min() == 255 and image.getpixel((1, 1))[3] == 0
    assert {tuple(round(255 * part) for part in LIGHT.region_colour(k)) for k in range(3)} <= set(
        map(tuple, inside.reshape(-1, 4).tolist())
    )


def test_greyscale_has_no_colour():
    assert (
        np.ptp(
            pixels(exported("a.png", scene_with("iris"), FigureOptions(400, unit="px", theme="greyscale"))), axis=2
        ).max()
        == 0
    )


@pytest.mark.parametrize(("name", "extra"), [("run.gif", []), ("run.pdf", ["--steps"])])
def test_a_run_has_a_picture_for_each_step(stpr, name, extra):
    assert stpr("plot", "perceptron-to-svm", "--slide", 1, "--size", "400px", "-o", name, *extra)[0] == 0
    assert Image.open(name).n_frames == 8 if name.endswith("gif") else b"/Count 8" in Path(name).read_bytes()
