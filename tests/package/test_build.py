"""What a build refuses."""

import platform
import re
import shutil
import subprocess
from pathlib import Path

import pytest

HEADER = Path(__file__).parents[2] / "src" / "cysweeper" / "_core" / "base" / "word_size.h"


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
def test_no_constant_is_written_as_a_float_power():
    """Cython turns one into a call of `pow`, which not every compiler folds."""
    sources = [
        path for kind in ("pyx", "pxd", "pxi") for path in HEADER.parents[1].rglob(f"*.{kind}")
    ]
    assert len(sources) > 50
    for path in sources:
        assert not re.search(r"(?m)^[^#\n]*\d\.\d* ?\*\*", path.read_text("utf-8")), path
