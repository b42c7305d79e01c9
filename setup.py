"""Compile every .pyx under src/. The metadata is in pyproject.toml."""

import os
import sysconfig
from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup

SOURCE = Path("src")
HEADERS = SOURCE / "cysweeper" / "_core" / "base"
PLATFORM = sysconfig.get_platform()
MSVC = PLATFORM.startswith("win")
X86_64 = PLATFORM.endswith(("x86_64", "amd64")) and "arm64" not in os.environ.get("ARCHFLAGS", "")

# The fill is built once for each instruction set. cpu.h checks for all that these flags allow.
PATH_FLAGS = {
    "portable": ["-DCYSWEEPER_PORTABLE"],
    "avx2": ["/arch:AVX2"] if MSVC else ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt"],
}
# Some Pythons are built with -O2, which leaves the byte loops unvectorised. CFLAGS overrules.
OPTIMISE = [] if MSVC or " -O" in " " + os.environ.get("CFLAGS", "") else ["-O3", "-g0"]

extensions = [
    Extension(
        ".".join(path.relative_to(SOURCE).with_suffix("").parts),
        [path.as_posix()],
        include_dirs=[HEADERS.as_posix(), numpy.get_include()],
        define_macros=[("NPY_NO_DEPRECATED_API", "NPY_1_7_API_VERSION")],
        extra_compile_args=OPTIMISE + PATH_FLAGS.get(path.stem, []),
    )
    for path in sorted(SOURCE.rglob("*.pyx"))
    if X86_64 or path.stem != "avx2"
]

setup(
    ext_modules=cythonize(
        [] if "CYSWEEPER_LINK_ONLY" in os.environ else extensions,  # see the Makefile
        build_dir="build/cython",
        include_path=[SOURCE.as_posix(), HEADERS.as_posix()],  # so that headers are tracked
        annotate="CYSWEEPER_ANNOTATE" in os.environ,
        compiler_directives={
            "language_level": 3,
            "boundscheck": False,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
            "binding": False,
            "embedsignature": True,
            "embedsignature.format": "clinic",
            "freethreading_compatible": True,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
