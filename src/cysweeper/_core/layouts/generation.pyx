"""Random layouts, by each rule for the first click."""

import numpy as np

from cysweeper.results import BudgetError, Grade

cimport numpy as cnp

from cysweeper._core.rules.moves cimport lay_for_python
from cysweeper._core.solver.queries cimport raise_failure, read_budget

cnp.import_array()

include "no_guess.pxi"
include "grades.pxi"


def generate(rows, cols, mines, *, seed=None, click=None, first_click=None, logic="total"):
    """Return a random layout: a bool array with exactly `mines` true cells.

    The same arguments give the same layout on every platform and in every release.

    Parameters
    ----------
    rows, cols, mines : int
    seed : int, optional
        From 0 to 2**64 - 1. By default one is taken from the system.
    click : (row, col), optional
        The first click, which every rule but "any" needs.
    first_click : {"safe", "any", "opening", "no_guess"}, optional
        "any" protects nothing, "safe" keeps `click` free of mines, and "opening" its neighbours
        too; all such layouts are equally likely. "no_guess" is an opening from which the game is
        `solvable`. Those are equally likely at the standard sizes; on large or dense boards
        mines are moved until one appears. The default is "safe" with a click, and "any" without.
    logic : {"total", "numbers", "pairs", "single"}
        With "no_guess", the strongest logic that the game may need. See `deduce`.

    Returns
    -------
    (rows, cols) bool array

    Raises
    ------
    ValueError
        The mines do not fit, `first_click` has no click to protect, or a weaker `logic` is given
        without "no_guess".
    IndexError
        The click is outside the board.
    BudgetError
        The search for a layout that needs no guess reached its limit of work.

    Examples
    --------
    >>> layout = generate(9, 9, 10, seed=1, click=(0, 0), first_click="opening")
    >>> int(layout.sum()), bool(layout[:2, :2].any())
    (10, False)
    """
    if first_click is None:
        first_click = "any" if click is None else "safe"
    cdef Setup setup = read_setup(rows, cols, mines, first_click)
    cdef Logic level = read_logic(logic)
    if level != TOTAL and setup.first_click != NO_GUESS:
        raise ValueError(f"logic={logic!r} needs first_click='no_guess', not {first_click!r}")
    cdef Position at = Position(0, 0)
    if click is not None:
        at = read_cell(click, "click", setup.rows, setup.cols)
    elif setup.first_click != ANY:
        raise ValueError(f"first_click={first_click!r} needs a click: pass click=(row, col)")
    check_room(&setup, room_for_mines(&setup, at.row, at.col))
    cdef uint64_t chosen_seed = read_seed(seed)
    cdef cnp.npy_intp[2] shape = [setup.rows, setup.cols]
    cdef cnp.ndarray layout = cnp.PyArray_EMPTY(2, shape, cnp.NPY_BOOL, False)
    cdef uint8_t* cells = <uint8_t*>cnp.PyArray_DATA(layout)
    cdef Worker worker = lone_worker()
    cdef int code
    if setup.first_click == NO_GUESS:
        with nogil:
            code = lay_for_logic(&setup, level, chosen_seed, at, cells, &worker)
    else:
        code = lay_for_python(lay_at_random, &setup, chosen_seed, at, cells)
    if code:
        raise_move_error(code, &setup)
    return layout


def solvable(layout, click, *, logic="total", budget=None):
    """Return whether opening `click`, and then only what `deduce` proves safe, wins the game.

    The game is won when every safe cell is open.

    Parameters
    ----------
    layout : 2-D bool array
    click : (row, col)
    logic : {"total", "numbers", "pairs", "single"}
        What the deductions may use. See `deduce`.
    budget : int, optional
        As for `probabilities`, for each position on the way.

    Returns
    -------
    bool
        False also if there is a mine under `click`.

    Raises
    ------
    IndexError
        The click is outside the board.
    BudgetError
        A position on the way is too hard.

    Examples
    --------
    >>> layout = np.array([[False, False, False], [False, False, True]])
    >>> solvable(layout, (0, 0))
    False
    >>> solvable(generate(9, 9, 10, click=(4, 4), first_click="no_guess"), (4, 4))
    True
    """
    return play_layout(layout, click, read_logic(logic), budget, NULL)


def grade(layout, click, *, budget=None):
    """Return how hard a game is: which levels of logic it needs, and how often.

    It opens `click`. Then it finds the weakest level at which `deduce` shows a safe cell, opens
    all the cells that this level shows, and starts again from the weakest. It sets no flags.

    Parameters
    ----------
    layout : 2-D bool array
    click : (row, col)
    budget : int, optional
        As for `probabilities`, for each count on the way.

    Returns
    -------
    Grade
        Its `logic` is None if the game needs a guess, or there is a mine under `click`.

    Raises
    ------
    IndexError
        The click is outside the board.
    BudgetError
        A position on the way is too hard.

    Examples
    --------
    >>> grade(encode(["EEE", "EEE", "MEM"]) == Cell.MINE, (0, 0))
    Grade(logic='pairs', needed={'pairs': 1, 'numbers': 0, 'total': 0})
    """
    cdef Py_ssize_t[4] needed = [0, 0, 0, 0]
    won = play_layout(layout, click, SINGLE, budget, needed)
    times = {logic_names()[level]: needed[level] for level in range(PAIRS, TOTAL + 1)}
    strongest = "single"
    for name in times:
        strongest = name if times[name] else strongest
    return Grade(logic=strongest if won else None, needed=times)


cdef bint play_layout(
    object layout, object click, Logic logic, object budget, Py_ssize_t* needed
) except -1:
    """Whether the game is won. With `needed`, it uses stronger logic too, and counts how often."""
    cdef int64_t limit = read_budget(budget)
    cdef cnp.ndarray mines = np.array(as_layout(layout), np.uint8)  # private; each byte 0 or 1
    cdef Setup setup = read_setup(mines.shape[0], mines.shape[1], np.count_nonzero(mines), "any")
    cdef Position at = read_cell(click, "click", setup.rows, setup.cols)
    cdef uint8_t* cells = <uint8_t*>cnp.PyArray_DATA(mines)
    if cells[at.row * setup.cols + at.col]:
        return False
    cdef Attempt attempt
    cdef Worker worker = lone_worker()
    cdef int code
    cdef bint won
    with nogil:
        begin_attempt(&attempt, &setup, logic, at, cells, &worker)
        attempt.counter.budget = new_budget(limit, &worker)
        code = play_from_start(&attempt)
        if needed and not code:
            code = play_with_weakest_logic(&attempt.referee, &attempt.counter, needed)
        won = not code and has_won(&attempt)
        end_attempt(&attempt)
    if code:
        raise_failure(&attempt.counter, code, setup.mines)
    return won


cdef LayMines mine_layer_for(FirstClick rule) noexcept nogil:
    return lay_without_guesses if rule == NO_GUESS else lay_at_random


cdef int raise_move_error(Py_ssize_t code, const Setup* setup) except -1:
    if code == INTERRUPTED:
        raise_interruption()
    if code == OVER_BUDGET:
        raise BudgetError(
            f"no layout of {setup.rows}x{setup.cols} with {setup.mines} mines that needs no guess "
            "was found before the search reached its limit of work: "
            "try fewer mines, or another seed or click"
        )
    raise MemoryError("no memory to lay the mines or open the cells")
