"""The choice of a vector path, and the click on boards that need an adapter."""

import os
import warnings
from importlib import import_module
from importlib.util import find_spec

from cpython.pycapsule cimport PyCapsule_GetPointer

from cysweeper._core.base.primitives cimport SIMD_NAME


cdef extern from "cpu.h":
    bint cpu_has_avx2()
    bint cpu_has_avx512()


cdef dict usable_builds():
    """The modules that hold a fill this processor can run, by name, fastest first."""
    builds = {}
    for name, runs in (("avx512", cpu_has_avx512()), ("avx2", cpu_has_avx2())):
        module = f"cysweeper._core.fill.{name}"
        if runs and find_spec(module):
            builds[name] = module
    builds[SIMD_NAME.decode()] = "cysweeper._core.fill.baseline"
    builds["portable"] = "cysweeper._core.fill.portable"
    return builds


cdef dict builds = usable_builds()
cdef str path_in_use
PATHS = tuple(builds)


def use_path(str name):
    """Make all later clicks use one of PATHS."""
    global flood_fill, path_in_use
    flood_fill = <FloodFill>PyCapsule_GetPointer(import_module(builds[name]).FLOOD_FILL, NULL)
    path_in_use = name


def current_path():
    """The name of the vector path in use."""
    return path_in_use


cdef str wanted = os.environ.get("CYSWEEPER_SIMD", "").lower() or PATHS[0]
if wanted not in PATHS:
    warnings.warn(
        f"CYSWEEPER_SIMD is {wanted!r}, but this machine runs {', '.join(PATHS)}", RuntimeWarning
    )
use_path(wanted if wanted in PATHS else PATHS[0])


cdef Py_ssize_t click_through_adapter(
    const Grid* grid, Py_ssize_t row, Py_ssize_t col, Changes* changes
) noexcept nogil:
    """Try the click on a copy of the cell's neighbourhood, and read on only if it is blank."""
    cdef uint8_t[9] codes
    cdef Window window = neighborhood(grid.rows, grid.cols, row, col)
    if not grid.adapter.load(grid.adapter.board, window, codes):
        return INVALID
    cdef Grid near = board_grid(codes, window.height, window.width, window.width)
    cdef Py_ssize_t changed = click(&near, row - window.top, col - window.left, False, NULL)
    if changed <= 0:
        return changed
    cdef uint8_t* code = &codes[(row - window.top) * window.width + col - window.left]
    if code[0] == BLANK:
        return flood_fill(grid, row, col, changes)
    if not changes_reserve(changes, 1):
        return NO_MEMORY
    changes_add(changes, row * grid.cols + col, 1)
    cdef uint64_t opened = 1
    grid.adapter.store(grid.adapter.board, Window(row, col, 1, 1), &opened, code)
    return 1
