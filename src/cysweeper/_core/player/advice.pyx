"""The player, for Python: a move, the reasons for it, and perfect play."""

from cysweeper.results import BudgetError

cnp.import_array()

include "explanations.pxi"

cdef enum:
    FEW_MEMOS = 1 << 18


cdef int put_player_back(Workspace work) except -1:
    cdef const Player* player = <Player*>work.counter
    if stayed_small(&player.trial) and player.search.memos.capacity < FEW_MEMOS:
        put_back(work)
    return 0


cdef object ask_player(view, mines, strategy, budget, first_click, bint explained):
    """A cell, or advice."""
    cdef FirstClick rule = read_first_click(first_click)
    cdef int64_t limit = read_budget(budget)
    cdef Strategy chosen = read_strategy(strategy)
    cdef Py_ssize_t place, total = as_count(mines, "mines", 0)
    cdef View cells
    view = read_view(view, &cells)
    cdef Workspace work = take_workspace(sizeof(Player), free_player)
    cdef Player* player = <Player*>work.counter
    cdef const Survey* survey = &player.position.survey
    with nogil:
        place = choose_move(player, cells, total, chosen, limit, &work.worker)
    if place == NO_MOVE:
        raise ValueError("no hidden cell can be safe: the game is over")
    if place < 0:
        raise_failure(&player.position, <int>place, total)
    if rule != ANY and is_untouched(survey):
        at = usual_first_click(rule, survey.rows, survey.cols)
        usual = at.row * survey.stride + at.col
        if player.reason != SAFE_CELL:
            player.reason, place = FIRST_CLICK, usual
        elif not has_flag(survey, usual):  # with no mines at all, any other cell is as good
            place = usual
    answer = advice_on(player, place, rule >= OPENING) if explained else cell_at(survey, place)
    put_player_back(work)
    return answer


def suggest(view, mines, *, strategy="lookahead", budget=None, first_click="safe"):
    """Return a hidden cell that is safe if there is one, and otherwise the best guess.

    The result depends on the arguments alone. A flagged cell is a hidden cell like any other,
    except that among safe cells one with no flag comes first.

    Parameters
    ----------
    view : 2-D uint8 array
    mines : int
        The total on the board.
    strategy : {"lookahead", "safest"}
        "safest" takes the lowest chance of a mine, and among equals the fewest hidden
        neighbours. "lookahead" is the strongest play, and may get stronger in a later release.
    budget : int, optional
        As for `probabilities`. The view may be counted a second time, without its proved mines.
        Looking ahead has as much again, up to about 10**8, and stops early if that runs out.
    first_click : {"safe", "any", "opening", "no_guess"}
        What the game promises of its first click. It matters only while every cell is hidden,
        when the move is the first click that `simulate` makes by default.

    Returns
    -------
    (row, col)

    Raises
    ------
    ValueError
        No hidden cell can be safe.
    ContradictionError
        No layout fits.
    BudgetError
        The position is too hard to count, and no single number shows a safe cell.

    Examples
    --------
    >>> suggest(encode(["121", "EEE"]), 2)
    (1, 1)
    >>> suggest(encode(["2EE", "EEE", "EEE"]), 3, strategy="safest")
    (0, 2)
    >>> suggest(Game(16, 30, 99).view, 99, first_click="opening")
    (3, 3)
    """
    return ask_player(view, mines, strategy, budget, first_click, False)


def advise(view, mines, *, strategy="lookahead", budget=None, first_click="safe"):
    """Return the move that `suggest` gives, with the reason for it and the best other moves.

    The arguments and errors are those of `suggest`. Scoring the other moves may take as much of
    the budget again.

    Returns
    -------
    Advice

    Examples
    --------
    >>> advice = advise(encode(["1EE", "EEE"]), 2)
    >>> advice.move, advice.reason, round(advice.win_chance, 2)
    ((0, 2), 'endgame', 0.33)
    """
    return ask_player(view, mines, strategy, budget, first_click, True)


def win_chances(view, mines, *, budget=None):
    """Return each hidden cell's exact chance of winning, by a click on it and then perfect play.

    This searches every line of play, so it is for endgames and tiny boards.

    Parameters
    ----------
    view : 2-D uint8 array
    mines : int
        The total on the board.
    budget : int, optional
        As for `probabilities`. It pays for the search's memory too, and a larger one goes further,
        up to 4 million layouts and 512 cells that are undecided or could tell something.

    Returns
    -------
    float64 array
        Of the view's shape, with NaN on cells that are neither hidden nor flagged.

    Raises
    ------
    ContradictionError
        No layout fits.
    BudgetError
        The position has too many layouts or lines of play.

    Examples
    --------
    >>> win_chances(encode(["EEEE"] * 4), 4)[0].round(4).tolist()
    [0.5214, 0.528, 0.528, 0.5214]
    """
    cdef int64_t limit = read_budget(budget)
    cdef Py_ssize_t total = as_count(mines, "mines", 0)
    cdef View cells
    view = read_view(view, &cells)
    cdef cnp.npy_intp[2] shape = [cells.rows, cells.cols]
    cdef cnp.ndarray chances = cnp.PyArray_SimpleNew(2, shape, cnp.NPY_FLOAT64)
    cdef double* out = <double*>cnp.PyArray_DATA(chances)
    cdef Workspace work = take_workspace(sizeof(Player), free_player)
    cdef Player* player = <Player*>work.counter
    with nogil:
        code = write_win_chances(player, cells, total, limit, &work.worker, out)
    if code == OVER_BUDGET:
        raise BudgetError(
            f"the position is too large to search with a budget of {limit} "
            "(no budget goes past 4 million layouts or 512 cells in play)"
        )
    if code:
        raise_failure(&player.position, code, total)
    put_player_back(work)
    return chances
