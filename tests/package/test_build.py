"""What a build refuses."""

import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
HEADER = ROOT / "src" / "cysweeper" / "_core" / "base" / "word_size.h"


@pytest.mark.skipif(
    not HEADER.exists() or platform.machine() != "x86_64" or not shutil.which("cc"),
    reason="needs the source, and a compiler for x86",
)
def test_a_32_bit_build_stops_with_a_message():
    def errors(bits):
        command = ["cc", f"-m{bits}", "-ffreestanding", "-fsyntax-only", "-xc", HEADER]
        return subprocess.run(command, capture_output=True, text=True).stderr

    assert "needs a 64-bit Python" in errors(32)
    assert not errors(64)
    assert HEADER.name in HEADER.with_name("block.pyx").read_text()


@pytest.mark.skipif(not HEADER.exists(), reason="needs the source")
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


@pytest.mark.skipif(not HEADER.exists(), reason="needs the source")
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
    sources = [
        path for kind in ("pyx", "pxd", "pxi") for path in HEADER.parents[2].rglob(f"*.{kind}")
    ]
    assert len(sources) > 50
    for path in sources:
        assert not re.search(rf"(?m)^(?! *>>>)[^#\n]*{pattern}", path.read_text("utf-8")), path
