"""Random layouts, by each rule for the first click."""

cimport numpy as cnp
from libc.stdint cimport uint8_t, uint64_t

from cysweeper._core.base.checks cimport Position, as_pair, read_position
from cysweeper._core.base.threads cimport raise_interruption
from cysweeper._core.codes cimport INTERRUPTED
from cysweeper._core.rules.layout cimport lay_at_random
from cysweeper._core.rules.moves cimport lay_for_python
from cysweeper._core.rules.setup cimport ANY, OPENING, check_click_fits, read_seed, read_setup

cnp.import_array()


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
    elif setup.first_click >= OPENING:
        raise ValueError(f"first_click={first_click!r} needs a click")
    else:
        setup.first_click = ANY
    check_click_fits(&setup, at.row, at.col)
    cdef uint64_t chosen_seed = read_seed(seed)
    cdef cnp.npy_intp[2] shape = [setup.rows, setup.cols]
    cdef cnp.ndarray layout = cnp.PyArray_EMPTY(2, shape, cnp.NPY_BOOL, False)
    cdef uint8_t* cells = <uint8_t*>cnp.PyArray_DATA(layout)
    cdef int code = lay_for_python(layer_for(setup.first_click), &setup, chosen_seed, at, cells)
    if code:
        raise_move_error(code, &setup)
    return layout


cdef LayMines layer_for(FirstClick rule) noexcept nogil:
    return lay_at_random


cdef int raise_move_error(Py_ssize_t code, const Setup* setup) except -1:
    if code == INTERRUPTED:
        raise_interruption()
    raise MemoryError("no memory for the opening")
