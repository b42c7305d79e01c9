"""The examples in docstrings, the README and docs/ run, and print what they claim to."""

import doctest
import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import cysweeper
import cysweeper.env

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PUBLIC = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (cysweeper, cysweeper.reference, cysweeper.env)
    for name in module.__all__
    if name != "reference"
}
for owner in (cysweeper.Game, cysweeper.Batch):
    PUBLIC |= {
        f"{owner.__name__}.{name}": member
        for name, member in inspect.getmembers(owner, inspect.isroutine)
        if not name.startswith("_")
    }


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_doctest(text, names):
    test = doctest.DocTestParser().get_doctest(text, names, "example", None, 0)
    result = doctest.DocTestRunner().run(test, clear_globs=False)
    names.update(test.globs)
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize("name", PUBLIC)
def test_public_names_have_a_working_example(name):
    names = {each: getattr(cysweeper, each) for each in cysweeper.__all__}
    names |= {"np": np, "Path": Path, "gymnasium": gymnasium}
    if ".reference." in name:
        names |= vars(cysweeper.reference)
    run_doctest(PUBLIC[name].__doc__, names)


def run_console(text):
    if os.name != "posix":
        pytest.skip("needs a POSIX shell")
    define = f'cysweeper() {{ "{sys.executable}" -m cysweeper "$@"; }}; '
    for command, output in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
        assert subprocess.check_output(define + command, shell=True, text=True) == output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_pages(page):
    text, names = page.read_text("utf-8"), {}
    for link, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / (link or page.name)
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", it).replace(" ", "-") for it in headings]
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if "import ms_toollib" in code:
            pytest.importorskip("ms_toollib")
        if language == "python":
            exec(code, names)
        elif language == "pycon":
            run_doctest(code, names)
        elif language == "console":
            run_console(code)


def test_the_reference_page_covers_every_public_name():
    page = (ROOT / "docs" / "reference.md").read_text("utf-8")
    spans = re.findall(r"`([^`]+)`", re.sub(r"(?s)```.*?```", "", page))
    quoted = re.findall(r"\w+", " ".join(spans))
    members = [name for owner in (cysweeper.Game, cysweeper.Batch) for name in dir(owner)]
    names = [name.rpartition(".")[2] for name in [*PUBLIC, *members]]
    assert not [name for name in names if not name.startswith("_") and name not in quoted]
