"""Compile every .pyx under src/. The metadata is in pyproject.toml."""

import os
import sys
import sysconfig
from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup

SOURCE = Path("src")
HEADERS = SOURCE / "cysweeper" / "_core" / "base"
JOBS = min(os.cpu_count() or 1, 16)
MACROS = [
    ("NPY_NO_DEPRECATED_API", "NPY_1_7_API_VERSION"),
    ("CYTHON_COMPRESS_STRINGS", "0"),  # the wheel compresses them better, and only once
]
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "binding": False,
    "embedsignature": True,
    "embedsignature.format": "clinic",
    "freethreading_compatible": True,
}


def target_platform():
    """A 32-bit Python on a 64-bit Linux kernel reports the kernel's processor."""
    platform = sysconfig.get_platform()
    return "linux-i686" if platform == "linux-x86_64" and sys.maxsize < 2**32 else platform


def common_flags(platform):
    if platform.startswith("win"):
        return []
    # Fused multiply-adds round differently, and would make ARM break a tie between guesses
    # otherwise than x86-64.
    flags = ["-ffp-contract=off"]
    if platform.endswith(("i386", "i686")):
        flags += ["-msse2", "-mfpmath=sse"]  # so would the x87 unit, which keeps extra digits
    flags += ["-Wno-unused-function"]  # Cython emits its decompressor of strings regardless
    # Some Pythons are built with -O2, which leaves the byte loops unvectorised. CFLAGS overrules.
    return flags if " -O" in " " + os.environ.get("CFLAGS", "") else [*flags, "-O3", "-g0"]


def avx2_flags(platform):
    """None if nothing is compiled for x86-64. cpu.h checks for all that these flags allow."""
    if platform.startswith("win"):
        return ["/arch:AVX2"] if platform.endswith("amd64") else None
    processors = platform
    if platform.startswith("macosx"):
        processors = os.environ.get("ARCHFLAGS") or platform.replace("universal2", "x86_64 arm64")
    if "x86_64" not in processors:
        return None
    flags = ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt"]
    if "arm64" in processors:  # one command compiles both halves, and the ARM one is never loaded
        return [part for flag in flags for part in ("-Xarch_x86_64", flag)]
    return flags


def avx512_flags(platform):
    """Only for Linux, the one system on which this build has been run."""
    if platform != "linux-x86_64":
        return None
    return [*avx2_flags(platform), "-mavx512f", "-mavx512bw", "-mavx512vl", "-mavx512vpopcntdq"]


def extensions(platform):
    """The fill is built once for each instruction set, and all else once."""
    own_flags = {
        "portable": ["-DCYSWEEPER_PORTABLE"],
        "avx2": avx2_flags(platform),
        "avx512": avx512_flags(platform),
    }
    return [
        Extension(
            ".".join(path.relative_to(SOURCE).with_suffix("").parts),
            [path.as_posix()],
            include_dirs=[HEADERS.as_posix(), numpy.get_include()],
            define_macros=MACROS,
            extra_compile_args=common_flags(platform) + flags,
        )
        for path in sorted(SOURCE.rglob("*.pyx"))
        if (flags := own_flags.get(path.stem, [])) is not None
    ]


def cython_cache():
    """Cython caches a failed compilation as an empty archive, and the next time takes that for a
    success, which would leave the old module in place. So those entries are removed first.
    """
    if folder := os.environ.get("CYSWEEPER_CYTHON_CACHE", False):
        for entry in Path(folder).glob("*.zip"):  # a module that compiles is kept as .gz
            entry.unlink()
    return folder


if __name__ == "__main__":  # Cython's worker processes may import this file
    setup(
        ext_modules=cythonize(
            # The Makefile explains both of its variables.
            [] if "CYSWEEPER_LINK_ONLY" in os.environ else extensions(target_platform()),
            cache=cython_cache(),
            build_dir="build/cython",
            include_path=[SOURCE.as_posix(), HEADERS.as_posix()],  # so that headers are tracked
            annotate="CYSWEEPER_ANNOTATE" in os.environ,
            compiler_directives=DIRECTIVES,
            nthreads=JOBS,
        ),
        options={"build_ext": {"parallel": JOBS}},
    )
