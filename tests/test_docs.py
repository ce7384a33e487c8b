"""The examples in the docs run, and the docs name what there is."""

import re
import shlex
from pathlib import Path

import pytest

from stpr_gui.algorithms import BUILT_IN, KERNELS
from stpr_gui.files.scene_reader import parse_document
from tests.samples import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, stpr):
    text, variables = page.read_text(encoding="utf-8"), {}
    for language, code in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if name := re.match(r"# (\w+\.py)\n", code):
            Path(name[1]).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(code, variables)
        elif language == "json":
            assert parse_document(code.encode(), page.name).scene.points
        for command in re.findall(r"^stpr (.*)", code * (language == "sh"), re.MULTILINE):
            status, out, err = stpr(*shlex.split(command))
            assert status == 0, err
            assert "--check" not in command or "agrees with the built-in" in out
    assert all((page.parent / target).exists() for target in re.findall(r"\]\(([\w./-]+)[#)]", text))


def test_every_learner_has_an_entry_with_its_keys_and_a_picture():
    text = (ROOT / "docs/methods.md").read_text(encoding="utf-8")
    for kind in *BUILT_IN.values(), *KERNELS.values():
        assert all(f"`{key}`" in text for key in (kind.id, *kind.declared)), kind.id
    assert all(f"(images/{id}.png)" in text for id in BUILT_IN)
