import html
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from stpr_gui.cli import main
from stpr_gui.files.opening import open_built_in
from stpr_gui.files.scene_writer import save_document
from stpr_gui.scene.document import Document

ODD = '</script><img src=x onerror="document.title=1"> $5 & <b>'
#: Holds the page in a frame of a phone's size, clicks through it, and reports what was to be seen.
PHONE = """<iframe src="lesson.html" width=360 height=700></iframe><pre></pre><script>
document.querySelector("iframe").onload = event => {
  const page = event.target.contentDocument, seen = [], part = id => page.getElementById(id);
  const look = () => seen.push({
    text: page.body.innerText, width: page.documentElement.scrollWidth,
    images: [...page.images].filter(image => image.offsetWidth).map(image => [image.naturalWidth, image.src.length]),
  });
  for (look(); !part("next").disabled; look()) part("next").click();
  part("slider").value = 0;
  part("slider").dispatchEvent(new Event("input"));
  look();
  document.querySelector("pre").textContent = JSON.stringify(seen);
};</script>"""


@pytest.fixture
def page():
    asking, stepped = (open_built_in(id).document.slides[i] for id, i in (("soft-margin", 1), ("em-mixtures", 0)))
    slides = replace(stepped, title=ODD, caption=f"{ODD} $x^2$"), asking
    save_document(Document(slides, title=ODD, slides=slides), Path("a.stpr"))
    assert main(["plot", "a.stpr", "-o", "lesson.html"]) == 0
    return Path("lesson.html").read_text(encoding="utf-8")


def test_the_page_is_whole_in_itself(page):
    assert all(link.startswith("data:") for link in re.findall(r'<[^>]* (?:src|href)="([^"]*)', page))
    assert page.count("<script") == 1 and "default-src 'none'" in page and len(page) < 600_000


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_on_a_phone(page):
    Path("phone.html").write_text(PHONE)
    quiet = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
    options = [*quiet.split(), "--disable-sync", "--allow-file-access-from-files", f"--user-data-dir={Path.cwd()}/user"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--no-sandbox")
    command = ["chromium", "--headless", *options, "--dump-dom", Path("phone.html").absolute().as_uri()]
    output = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
    *steps, asking, answered, varied = seen = json.loads(html.unescape(re.search("<pre>(.+?)</pre>", output)[1]))
    assert all(state["width"] <= 360 and [width for width, _ in state["images"]] == [720] for state in seen)
    assert len({state["images"][0][1] for state in seen}) == len(seen) and len(steps) > 4
    assert steps[0]["text"].count(ODD) == 3 and "E step" in steps[1]["text"]
    assert "What happens" in asking["text"] and "%" not in asking["text"] and "price" not in asking["text"]
    assert "10.3 %" in answered["text"] and "C: 100" in answered["text"] and "C: 100" not in varied["text"]


@pytest.mark.parametrize(("paper", "size"), [("a4", (842, 595)), ("letter", (792, 612))])
def test_a_handouts_pages_are_even(paper, size):
    main(["plot", "non-bayesian-tasks", "--paper", paper, "-o", "a.pdf"])
    boxes = re.findall(rb"/MediaBox \[ 0 0 ([\d.]+) ([\d.]+)", Path("a.pdf").read_bytes())
    assert [tuple(round(float(side)) for side in box) for box in boxes] == [size] * 5


def test_a_hidden_pane_is_left_out():
    assert main(["plot", "ripley", "--learner", "fisher", "--view", "scores", "--hide", "charts", "-o", "a.html"]) == 0
    assert Path("a.html").read_text(encoding="utf-8").count("<img") == 1
