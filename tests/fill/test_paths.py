"""The fastest vector path is built and chosen. A missing build would only be slower."""

import platform
import runpy
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from cysweeper._core.fill import click as fill

SETUP = Path(__file__).parents[2] / "setup.py"
on_x86_64 = pytest.mark.skipif(
    platform.machine().lower() not in ("x86_64", "amd64") or sys.maxsize < 2**32,
    reason="needs x86-64",
)


def processor_has(*features):
    """NumPy asks the processor itself, so this is right under emulation too."""
    core = sys.modules.get("numpy._core._multiarray_umath")
    found = (core or sys.modules["numpy.core._multiarray_umath"]).__cpu_features__
    return all(found[feature] for feature in features)


@on_x86_64
def test_the_wider_builds_exist():
    assert find_spec("cysweeper._core.fill.avx2")
    assert find_spec("cysweeper._core.fill.avx512") or sys.platform != "linux"


@on_x86_64
def test_a_build_is_chosen_just_where_the_processor_can_run_it(monkeypatch):
    monkeypatch.delenv("CYSWEEPER_SIMD", raising=False)
    expected = ("sse2", "portable")
    if processor_has("AVX2"):
        expected = ("avx2", *expected)
    if processor_has("AVX512BW", "AVX512VL", "AVX512VPOPCNTDQ") and sys.platform == "linux":
        expected = ("avx512", *expected)
    assert expected == fill.PATHS
    version = subprocess.check_output([sys.executable, "-m", "cysweeper", "--version"], text=True)
    assert f"({expected[0]})" in version


AVX2 = ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt"]
AVX2_FOR_ONE_HALF = [part for flag in AVX2 for part in ("-Xarch_x86_64", flag)]


@pytest.mark.skipif(not SETUP.exists(), reason="needs the source")
@pytest.mark.parametrize(
    ("system", "archflags", "expected"),
    [
        ("linux-x86_64", "", AVX2),
        ("linux-aarch64", "", None),
        ("win-amd64", "", ["/arch:AVX2"]),
        ("win-arm64", "", None),
        ("macosx-11.0-arm64", "", None),
        ("macosx-11.0-arm64", "-arch x86_64", AVX2),
        ("macosx-10.9-x86_64", "-arch arm64", None),
        ("macosx-10.9-universal2", "", AVX2_FOR_ONE_HALF),
        ("macosx-10.9-universal2", "-arch x86_64", AVX2),
        ("macosx-10.9-universal2", "-arch arm64", None),
        ("macosx-10.9-universal2", "-arch arm64 -arch x86_64", AVX2_FOR_ONE_HALF),
    ],
)
def test_avx2_is_built_wherever_x86_64_is(system, archflags, expected, monkeypatch):
    monkeypatch.setenv("ARCHFLAGS", archflags)
    assert runpy.run_path(str(SETUP))["avx2_flags"](system) == expected
