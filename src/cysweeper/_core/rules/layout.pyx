"""Laying mines at random, and checking what is asked for."""

import os

cimport numpy as cnp
from libc.string cimport memmove, memset

from cysweeper._core.base.checks cimport (
    Position, as_index, as_integer, as_pair, read_position, show
)
from cysweeper._core.base.gil cimport MANY_CELLS, release_gil_if, restore_gil
from cysweeper._core.base.memory cimport PY_SSIZE_T_MAX
from cysweeper._core.fill.grid cimport Window, neighborhood
from cysweeper._core.rules.seeds cimport draw_below

cnp.import_array()

cdef tuple FIRST_CLICKS = ("any", "safe", "opening")


def generate(rows, cols, mines, *, seed=None, click=None, first_click="safe"):
    """Return a random layout: a bool array with exactly `mines` true cells.

    All layouts that obey `first_click` are equally likely. "any" protects nothing, "safe"
    keeps `click` free of mines, and "opening" its neighbours too. The same arguments give the
    same layout on every platform and in every release.

    >>> layout = generate(9, 9, 10, seed=1, click=(0, 0), first_click="opening")
    >>> int(layout.sum()), bool(layout[:2, :2].any())
    (10, False)
    """
    cdef Setup setup = read_setup(rows, cols, mines, first_click)
    cdef Position at = Position(0, 0)
    if click is not None:
        row, col = as_pair(click, "click")
        read_position(row, col, setup.rows, setup.cols, &at)
    elif setup.first_click == OPENING:
        raise ValueError("first_click='opening' needs a click")
    else:
        setup.first_click = ANY
    check_click_fits(&setup, at.row, at.col)
    cdef uint64_t chosen_seed = read_seed(seed)
    cdef cnp.npy_intp[2] shape = [setup.rows, setup.cols]
    cdef cnp.ndarray layout = cnp.PyArray_EMPTY(2, shape, cnp.NPY_BOOL, False)
    gil = release_gil_if(setup.cells >= MANY_CELLS)
    lay_mines(&setup, chosen_seed, at.row, at.col, <uint8_t*>cnp.PyArray_DATA(layout))
    restore_gil(gil)
    return layout


cdef void lay_mines(
    const Setup* setup, uint64_t seed, Py_ssize_t row, Py_ssize_t col, uint8_t* layout
) noexcept nogil:
    """Users store seeds, so the result may never change; docs/formats.md states it."""
    cdef Window spared = protected(setup, row, col)
    cdef Py_ssize_t last, pick, gap, length = setup.cells - spared.height * spared.width
    cdef uint64_t drawn = 0
    memset(layout, 0, length)
    # Floyd's sampling: a mine goes on the pick, and one that was there moves to the last cell.
    for last in range(length - setup.mines, length):
        pick = draw_below(last + 1, seed, &drawn)
        layout[last] = layout[pick]
        layout[pick] = 1
    for row in range(spared.top, spared.top + spared.height):
        gap = row * setup.cols + spared.left
        memmove(layout + gap + spared.width, layout + gap, length - gap)
        memset(layout + gap, 0, spared.width)
        length += spared.width


cdef inline Window protected(const Setup* setup, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    if setup.first_click == OPENING:
        return neighborhood(setup.rows, setup.cols, row, col)
    return Window(row, col, setup.first_click == SAFE, 1)


cdef Setup read_setup(object rows, object cols, object mines, object first_click) except *:
    cdef Setup setup
    setup.rows, setup.cols = as_index(rows, "rows"), as_index(cols, "cols")
    setup.mines = as_index(mines, "mines")
    if setup.rows < 1 or setup.cols < 1:
        raise ValueError(f"rows and cols must be at least 1, not {show(rows)} and {show(cols)}")
    check_total_cells(setup.rows, setup.cols)
    setup.cells = setup.rows * setup.cols
    if not 0 <= setup.mines <= setup.cells:
        raise ValueError(f"mines is {show(mines)}, not from 0 to the {setup.cells} cells")
    if not isinstance(first_click, str) or first_click not in FIRST_CLICKS:
        raise ValueError(f"first_click must be 'any', 'safe' or 'opening', not {show(first_click)}")
    setup.first_click = SAFE if first_click == "safe" else ANY if first_click == "any" else OPENING
    return setup


cdef int check_total_cells(Py_ssize_t count, Py_ssize_t size) except -1:
    if count > (<Py_ssize_t>1 << 33) // size:
        # A size too large for a C integer has been clamped.
        least = "at least " if max(count, size) == PY_SSIZE_T_MAX else ""
        raise ValueError(f"{least}{count} x {size} cells is more than the limit of 2**33")
    return 0


cdef int check_click_fits(const Setup* setup, Py_ssize_t row, Py_ssize_t col) except -1:
    cdef Window spared = protected(setup, row, col)
    cdef Py_ssize_t room = setup.cells - spared.height * spared.width
    if setup.mines > room:
        raise ValueError(
            f"mines is {setup.mines}, but first_click={first_click_name(setup.first_click)!r} "
            f"leaves room for {room} on a {setup.rows}x{setup.cols} board"
        )
    return 0


cdef int check_any_click_fits(const Setup* setup) except -1:
    """The middle cell has the most neighbours."""
    return check_click_fits(setup, setup.rows // 2, setup.cols // 2)


cdef str first_click_name(FirstClick rule):
    return FIRST_CLICKS[<int>rule]


cdef uint64_t read_seed(object seed) except? 0:
    if seed is None:
        return int.from_bytes(os.urandom(8))
    seed = as_integer(seed, "seed")
    try:
        return <uint64_t>seed
    except OverflowError:
        raise ValueError(f"seed must be from 0 to 2**64 - 1, not {show(seed)}") from None
