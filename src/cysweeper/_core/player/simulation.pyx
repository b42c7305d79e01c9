"""Whole games between the player and a referee."""

import numpy as np

from cysweeper.results import Outcomes

cimport numpy as cnp
from cpython.object cimport PyObject
from libc.stdint cimport int64_t, uint8_t, uint64_t

from cysweeper._core.base.checks cimport Position, as_count, as_pair, read_position, show
from cysweeper._core.base.memory cimport release
from cysweeper._core.base.threads cimport Failure, Job, Worker, run_in_parallel, scratch_of
from cysweeper._core.codes cimport NO_MEMORY, OVER_BUDGET
from cysweeper._core.layouts.generation cimport layer_for, raise_move_error
from cysweeper._core.layouts.referee cimport Referee, play_by_logic, start_game, survives
from cysweeper._core.player.player cimport (
    Player, Strategy, free_player, guess, guess_roughly, read_strategy
)
from cysweeper._core.rules.layout cimport LayMines
from cysweeper._core.rules.seeds cimport slot_seed
from cysweeper._core.rules.setup cimport (
    NO_GUESS, OPENING, Setup, check_any_click_fits, read_seed, read_setup
)
from cysweeper._core.solver.budget cimport DEFAULT_BUDGET, new_budget
from cysweeper._core.solver.buffer cimport Buffer, free_buffer, reserve
from cysweeper._core.solver.counter cimport Counter

cnp.import_array()

BUDGET = DEFAULT_BUDGET  # for each position; tests lower it, since play hardly ever exceeds it

cdef enum:
    CELLS_AT_ONCE = 1 << 12  # the games that a thread is handed have about so many together

cdef struct Tournament:
    Setup setup
    LayMines lay
    Position click
    Strategy strategy
    int64_t budget
    uint64_t seed
    uint8_t* won
    Py_ssize_t* guesses
    uint64_t* seeds

cdef struct Table:
    Player player
    Referee referee
    Buffer layout


def simulate(
    games,
    rows,
    cols,
    mines,
    *,
    seed=None,
    first_click="safe",
    click=None,
    strategy="lookahead",
    threads=1,
    progress=None,
):
    """Play the games of ``Batch(games, rows, cols, mines, seed=seed, first_click=first_click)``.

    After the first click, each goes as it would by calling `suggest` on its view. In a position too
    hard to count, the guess is the cell whose worst number makes it look safest.

    Parameters
    ----------
    games, rows, cols, mines : int
    seed : int, optional
        From 0 to 2**64 - 1.
    first_click : {"safe", "any", "opening", "no_guess"}
        As for `generate`.
    click : (row, col), optional
        The first click. By default the corner; for "opening" a few cells in from it, and for
        "no_guess" the middle.
    strategy : {"lookahead", "safest"}
    threads : int
        It never changes the result.
    progress : callable, optional
        Called with the number of games done, several times a second and at the end.

    Returns
    -------
    Outcomes

    Raises
    ------
    ValueError
        A count is out of range, the mines do not fit, or a rule or strategy is unknown.
    BudgetError
        A no-guess layout was not found.

    Examples
    --------
    >>> outcomes = simulate(1000, 9, 9, 10, seed=1)
    >>> outcomes.won.shape, 0.88 < outcomes.win_rate < 0.95
    ((1000,), True)
    """
    cdef Py_ssize_t n = as_count(games, "games", 0), most_threads = as_count(threads, "threads", 1)
    cdef Tournament all_games
    cdef Setup setup = read_setup(rows, cols, mines, first_click)
    check_any_click_fits(&setup)
    all_games.setup, all_games.lay = setup, layer_for(setup.first_click)
    all_games.strategy, all_games.seed = read_strategy(strategy), read_seed(seed)
    all_games.click, all_games.budget = best_click(&setup), BUDGET
    if click is not None:
        row, col = as_pair(click, "click")
        read_position(row, col, setup.rows, setup.cols, &all_games.click)
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be a function or None, not {show(progress)}")
    if n > 1LL << 33:
        raise ValueError(f"games must be at most 2**33, not {show(games)}")

    cdef cnp.ndarray won = np.empty(n, bool), guesses = np.empty(n, np.intp)
    cdef cnp.ndarray seeds = np.empty(n, np.uint64)
    all_games.won, all_games.seeds = <uint8_t*>won.data, <uint64_t*>seeds.data
    all_games.guesses = <Py_ssize_t*>guesses.data
    cdef Py_ssize_t grain = 1 + CELLS_AT_ONCE // setup.cells
    cdef Job job = Job(play_games, &all_games, sizeof(all_games), n, grain, True, free_table, NULL)
    if progress is not None:
        job.progress = <PyObject*>progress
    cdef Failure failure = run_in_parallel(&job, most_threads)
    if failure.code == NO_MEMORY:
        raise MemoryError("no memory to play the games")
    if failure.code:
        raise_move_error(failure.code, &setup)
    if progress is not None:
        progress(n)
    return Outcomes(won=won, guesses=guesses, seeds=seeds)


cdef Position best_click(const Setup* setup) noexcept:
    """A corner is the likeliest blank. If a blank is promised, some way in opens more."""
    if setup.first_click == NO_GUESS:
        return Position(setup.rows // 2, setup.cols // 2)
    if setup.first_click == OPENING:
        return Position(min(3, setup.rows // 4), min(3, setup.cols // 4))
    return Position(0, 0)


cdef void free_table(void* scratch) noexcept nogil:
    cdef Table* table = <Table*>scratch
    free_player(&table.player)
    free_buffer(&table.referee.memory)
    free_buffer(&table.layout)
    release(table)


cdef int play_games(void* task, Worker* worker, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
    cdef const Tournament* games = <Tournament*>task
    cdef const Setup* setup = &games.setup
    cdef Table* table = <Table*>scratch_of(worker, sizeof(Table))
    if not table or not reserve(&table.layout, setup.cells, 1):
        return NO_MEMORY
    cdef uint8_t* layout = <uint8_t*>table.layout.data
    cdef Counter* position = &table.player.position
    cdef Py_ssize_t i
    cdef int code
    position.budget, table.referee.total = new_budget(games.budget, worker), setup.mines
    for i in range(start, stop):
        worker.item, games.seeds[i] = i, slot_seed(games.seed, i)
        games.won[i] = setup.mines == setup.cells  # a game with no safe cell starts won
        games.guesses[i] = 0
        code = (
            games.lay(setup, games.seeds[i], games.click, layout, worker)
            or start_game(&table.referee, &position.survey, layout, setup.rows, setup.cols)
            or play_game(table, games, i)
        )
        if code:
            return code
    return 0


cdef int play_game(Table* table, const Tournament* games, Py_ssize_t i) noexcept nogil:
    cdef Counter* position = &table.player.position
    cdef Py_ssize_t place = games.click.row * position.survey.stride + games.click.col
    cdef int code
    while survives(&table.referee, &position.survey, place):
        code = play_by_logic(&table.referee, position)
        if code and code != OVER_BUDGET:
            return code
        if not position.n_undecided:
            games.won[i] = True
            break
        if code:
            place = guess_roughly(&table.player, games.setup.mines)
        else:
            place = guess(&table.player, games.strategy, games.setup.mines)
        if place < 0:
            return <int>place
        games.guesses[i] += 1
    return 0
