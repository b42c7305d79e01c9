"""Playing many games, with one strategy or with two side by side."""

import numpy as np

from cysweeper._records.comparison import summarize
from cysweeper.results import BudgetError, Outcomes

from cysweeper._core.layouts.generation cimport mine_layer_for, raise_move_error

cnp.import_array()

include "luck.pxi"
include "pairs.pxi"
include "policy.pxi"
include "turns.pxi"

BUDGET = DEFAULT_BUDGET  # for each position; tests lower it, since play hardly ever exceeds it

cdef enum:
    CELLS_AT_ONCE = 1 << 12  # the games that a thread is handed have about so many together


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

    After the first click, every cell that is proved safe is opened, and the strategy guesses when
    there is none. In a position too hard to count, the strategy is not asked, and the guess is the
    cell whose worst number makes it look safest.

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
    strategy : {"lookahead", "safest"} or callable
        A name guesses as `suggest` does. A *policy* is called as ``policy(view, chances)``, with a
        view that has no flags and its `probabilities`, and returns the ``(row, col)`` of a hidden
        cell. It may keep both arrays. Its exceptions pass through.
    threads : int
        It never changes the result. A policy is then called from several threads.
    progress : callable, optional
        Called with the number of games done, several times a second and at the end.

    Returns
    -------
    Outcomes

    Raises
    ------
    ValueError
        A count is out of range, the mines do not fit, or a rule or strategy is unknown.
    TypeError, IndexError, ValueError
        A policy's move is no position, is outside the board, or is open. The error names the
        game's seed.
    BudgetError
        A no-guess layout was not found.

    Examples
    --------
    >>> outcomes = simulate(1000, 9, 9, 10, seed=1)
    >>> outcomes.won.shape, 0.88 < outcomes.win_rate < 0.95
    ((1000,), True)
    >>> def first_safest(view, chances):
    ...     return divmod(np.where(view == Cell.HIDDEN, chances, 2).argmin(), 9)
    >>> 0.85 < simulate(1000, 9, 9, 10, seed=1, strategy=first_safest).win_rate < 0.95
    True
    """
    cdef Py_ssize_t n = read_games(games), most_threads = as_count(threads, "threads", 1)
    cdef Tournament all_games = read_rules(rows, cols, mines, seed, first_click, click)
    all_games.guessers[0] = read_guesser(strategy)
    cdef cnp.ndarray won = np.empty(n, bool), guesses = np.empty(n, np.intp)
    cdef cnp.ndarray seeds = np.empty(n, np.uint64)
    all_games.won, all_games.seeds = <uint8_t*>won.data, <uint64_t*>seeds.data
    all_games.guesses = <Py_ssize_t*>guesses.data
    run_games(&all_games, n, most_threads, progress)
    return Outcomes(won=won, guesses=guesses, seeds=seeds)


def compare(
    first,
    second,
    games,
    rows,
    cols,
    mines,
    *,
    seed=None,
    first_click="safe",
    click=None,
    threads=1,
    progress=None,
):
    """Estimate how much more often one strategy wins than another.

    Both play the games of `simulate`, but with the luck taken out of each guess: it always
    survives, and the game then counts for the chance that it would have. The estimate is unbiased,
    and needs several times fewer games than counting wins does.

    Parameters
    ----------
    first, second : {"lookahead", "safest"} or callable
        As `strategy` is for `simulate`, whose other arguments and errors hold here too.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> result = compare("lookahead", "safest", 2000, 9, 9, 10, seed=1)
    >>> abs(result.difference) < 0.01, [0.9 < rate < 0.93 for rate in result.win_rates]
    (True, [True, True])
    """
    cdef Py_ssize_t n = read_games(games), most_threads = as_count(threads, "threads", 1)
    cdef Tournament all_games = read_rules(rows, cols, mines, seed, first_click, click)
    all_games.guessers[0], all_games.guessers[1] = read_guesser(first), read_guesser(second)
    cdef cnp.ndarray weights = np.empty((n, 2))
    cdef dict found = {}
    all_games.weights, all_games.disagreements = <double*>weights.data, <PyObject*>found
    run_games(&all_games, n, most_threads, progress)
    return summarize(weights, tuple(map(found.get, sorted(found)[:MOST_DISAGREEMENTS])))


cdef Py_ssize_t read_games(object games) except -1:
    cdef Py_ssize_t n = as_count(games, "games", 0)
    if are_too_many_cells(n, 1):
        raise ValueError(f"games must be at most 2**{CELL_BITS}, not {show(games)}")
    return n


cdef Tournament read_rules(rows, cols, mines, seed, first_click, click) except *:
    cdef Tournament games
    memset(&games, 0, sizeof(games))
    cdef Setup setup = read_setup(rows, cols, mines, first_click)
    check_any_click_fits(&setup)
    games.setup, games.lay = setup, mine_layer_for(setup.first_click)
    games.seed, games.budget = read_seed(seed), BUDGET
    games.click = usual_first_click(setup.first_click, setup.rows, setup.cols)
    if click is not None:
        games.click = read_cell(click, "click", setup.rows, setup.cols)
    return games


cdef Guesser read_guesser(object strategy) except *:
    """The caller keeps a policy alive."""
    if callable(strategy):
        return Guesser(<PyObject*>strategy, LOOKAHEAD)
    try:
        return Guesser(NULL, read_strategy(strategy))
    except ValueError as error:
        raise ValueError(f"{error}; or pass a function policy(view, chances)") from None


cdef int run_games(Tournament* games, Py_ssize_t n, Py_ssize_t threads, object progress) except -1:
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be a function or None, not {show(progress)}")
    cdef dict errors = {}
    games.errors = <PyObject*>errors
    cdef Py_ssize_t grain = 1 + CELLS_AT_ONCE // games.setup.cells
    cdef Job job = Job(play_games, games, sizeof(Tournament), n, grain, True, free_table, NULL)
    if progress is not None:
        job.progress = <PyObject*>progress
    cdef Failure failure = run_in_parallel(&job, threads)
    if failure.code == PYTHON_RAISED:
        raise errors[failure.item]
    if failure.code == NO_MEMORY:
        raise MemoryError("no memory to play the games")
    if failure.code and games.setup.first_click != NO_GUESS:
        raise BudgetError(f"a position of game {failure.item} is too hard to count")
    if failure.code:
        raise_move_error(failure.code, &games.setup)
    if progress is not None:
        progress(n)
    return 0


cdef void free_table(void* scratch) noexcept nogil:
    cdef Table* table = <Table*>scratch
    free_player(&table.player)
    free_buffer(&table.referee.memory)
    free_buffer(&table.cells)
    free_buffer(&table.saved_survey.memory)
    free_buffer(&table.saved_mines)


cdef int play_games(void* task, Worker* worker, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
    cdef const Tournament* games = <Tournament*>task
    cdef Table* table = <Table*>scratch_of(worker, sizeof(Table))
    cdef Py_ssize_t i
    cdef Play play
    cdef int code
    if not table:
        return NO_MEMORY
    for i in range(start, stop):
        worker.item = i
        if games.weights:
            code = play_pair(table, games, worker)
        else:
            code = open_game(table, games, worker, &play)
            code = code or play_to_end(table, games, &games.guessers[0], &play)
            games.seeds[i], games.guesses[i] = play.seed, play.guesses
            games.won[i] = play.weight > 0
        if code:
            return code
    return 0
