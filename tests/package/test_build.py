"""What a build refuses, and what it must be told."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "src" / "cysweeper"
CYTHON = [path for kind in ("pyx", "pxd", "pxi") for path in PACKAGE.rglob(f"*.{kind}")]
pytestmark = pytest.mark.skipif(not PACKAGE.exists(), reason="needs the source")


def test_a_module_that_does_not_compile_stops_every_build(tmp_path):
    shutil.copy(ROOT / "setup.py", tmp_path)
    (tmp_path / "src").mkdir()
    (tmp_path / "src" / "broken.pyx").write_text("cdef no_such_type x\n")
    command = [sys.executable, "setup.py", "--version"]  # which runs Cython, but no C compiler
    cached = os.environ | {"CYSWEEPER_CYTHON_CACHE": str(tmp_path / "cache")}
    for _ in range(2):
        build = subprocess.run(command, cwd=tmp_path, env=cached, capture_output=True, text=True)
        assert build.returncode
        assert "no_such_type" in build.stderr


@pytest.mark.parametrize(
    "pattern",
    [
        # Cython turns a constant power into a call of `pow`, which not every compiler folds.
        r"\d\.\d* ?\*\*",
        # If a list comprehension runs out of memory, Cython 3.3 releases its last item twice.
        r"\[.* for \w+ in .*\]",
    ],
)
def test_no_source_has_what_cython_compiles_badly(pattern):
    assert len(CYTHON) > 50
    for path in CYTHON:
        assert not re.search(rf"(?m)^(?! *>>>)[^#\n]*{pattern}", path.read_text("utf-8")), path


def test_pyinstaller_is_told_what_compiled_modules_import(monkeypatch):
    names = ["cysweeper._core.game", "cysweeper.capi", "cysweeper.env.sb3", "cysweeper.numba"]
    hooks = SimpleNamespace(collect_submodules=lambda _, keep: list(filter(keep, names)))
    monkeypatch.setitem(sys.modules, "PyInstaller.utils.hooks", hooks)
    told = runpy.run_path(str(PACKAGE / "_pyinstaller" / "hook-cysweeper.py"))["hiddenimports"]
    text = "".join(path.read_text("utf-8") for path in CYTHON)
    found = re.findall(r"(?m)^ *(?:from (\S+) import|import ([\w.]+))", text)
    imported = {name for pair in found for name in pair if name and "cysweeper" not in name}
    assert set(told) >= imported | set(names[:2])
    assert set(told).isdisjoint(names[2:])


@pytest.mark.parametrize(("bits", "expected"), [(32, "linux-i686"), (64, "linux-x86_64")])
def test_the_platform_is_pythons_and_not_the_kernels(bits, expected, monkeypatch):
    target_platform = runpy.run_path(str(ROOT / "setup.py"))["target_platform"]
    with monkeypatch.context() as patch:
        patch.setattr("sysconfig.get_platform", lambda: "linux-x86_64")
        patch.setattr("sys.maxsize", 2 ** (bits - 1) - 1)
        assert target_platform() == expected
