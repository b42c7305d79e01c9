"""The fastest vector path is built and chosen. A missing build would only be slower."""

import platform
import subprocess
import sys
from importlib.util import find_spec

import pytest

from cysweeper._core.fill import click as fill

pytestmark = pytest.mark.skipif(
    platform.machine().lower() not in ("x86_64", "amd64"), reason="needs x86-64"
)


def processor_has_avx2():
    """NumPy asks the processor itself, so this is right under emulation too."""
    core = sys.modules.get("numpy._core._multiarray_umath")
    return (core or sys.modules["numpy.core._multiarray_umath"]).__cpu_features__["AVX2"]


def test_the_avx2_build_exists():
    assert find_spec("cysweeper._core.fill.avx2")


def test_avx2_is_chosen_just_where_the_processor_has_it(monkeypatch):
    monkeypatch.delenv("CYSWEEPER_SIMD", raising=False)
    expected = ("avx2", "sse2", "portable") if processor_has_avx2() else ("sse2", "portable")
    assert expected == fill.PATHS
    version = subprocess.check_output([sys.executable, "-m", "cysweeper", "--version"], text=True)
    assert f"({expected[0]})" in version
