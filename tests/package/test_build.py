"""What a build refuses."""

import platform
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
