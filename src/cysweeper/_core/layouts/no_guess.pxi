# Layouts that logic alone can win. Part of generation.pyx, from which it takes no names.
#
# Users store seeds, so docs/stability.md states this procedure, and its result may never change. It
# asks the solver only what can be proved. If a position is too hard to count, the call fails rather
# than go on to another layout. So a stronger solver gives the same layouts.

from cysweeper._core.base.memory cimport allocate, release
from cysweeper._core.base.primitives cimport multiply_high
from cysweeper._core.base.random cimport draw_below, is_unbiased, splitmix
from cysweeper._core.solver.buffer cimport Buffer, free_buffer, reserve


cdef enum:
    DRAWS = 2000
    DRAWS_FOR_SINGLE = 20_000  # about one expert layout in a thousand is that easy
    CHOICES_PER_MOVE = 16  # a long frontier is repaired in many places at once
    CELLS_PER_LEFTOVER = 256  # a game with no more than one undecided cell in so many is ending
    REPAIR_WORK = 1 << 27  # in units of the budget
    WORK_PER_CELL = 1 << 13  # added to that

cdef struct Attempt:
    ViewCounter counter
    Referee referee
    Buffer choices  # two sets: the cells that a mine may leave, and those that it may go to
    const Setup* setup
    Logic logic
    Position click
    uint8_t* layout
    uint64_t seed
    uint64_t drawn


cdef void begin_attempt(
    Attempt* attempt,
    const Setup* setup,
    Logic logic,
    Position click,
    uint8_t* layout,
    Worker* worker,
) noexcept nogil:
    memset(attempt, 0, sizeof(Attempt))
    attempt.setup, attempt.logic, attempt.click, attempt.layout = setup, logic, click, layout
    attempt.referee.total, attempt.counter.budget = setup.mines, new_budget(DEFAULT_BUDGET, worker)


cdef void end_attempt(Attempt* attempt) noexcept nogil:
    free_counter(&attempt.counter)
    free_buffer(&attempt.referee.memory)
    free_buffer(&attempt.choices)


cdef int play_from_start(Attempt* attempt) noexcept nogil:
    """The clicked cell must be safe."""
    cdef Survey* survey = &attempt.counter.survey
    if start_game(&attempt.referee, survey, attempt.layout, attempt.setup.rows, attempt.setup.cols):
        return NO_MEMORY
    survives(&attempt.referee, survey, attempt.click.row * survey.stride + attempt.click.col)
    return play_by_logic(&attempt.referee, &attempt.counter, attempt.logic)


cdef inline bint has_won(const Attempt* attempt) noexcept nogil:
    return is_won(&attempt.referee, &attempt.counter.survey)


cdef int lay_without_guesses(
    const Setup* setup, uint64_t seed, Position click, uint8_t* layout, Worker* worker
) noexcept nogil:
    return lay_for_logic(setup, TOTAL, seed, click, layout, worker)


cdef int lay_for_logic(
    const Setup* setup, Logic logic, uint64_t seed, Position click, uint8_t* layout, Worker* worker
) noexcept nogil:
    """It works on a copy: the search could not end if another thread wrote to its layout."""
    cdef uint8_t* own = <uint8_t*>allocate(setup.cells, 1)
    if not own:
        return NO_MEMORY
    cdef Attempt attempt
    begin_attempt(&attempt, setup, logic, click, own, worker)
    # The constant is "no guess" in ASCII. Each level has random numbers of its own.
    attempt.seed = splitmix(seed ^ 0x6E6F206775657373ULL, <int>TOTAL - <int>logic)
    cdef int code = search(&attempt)
    if not code:
        memcpy(layout, own, setup.cells)
    end_attempt(&attempt)
    release(own)
    return code


cdef int search(Attempt* attempt) noexcept nogil:
    """Rejection sampling, which is uniform. If no draw is won, the last one is repaired."""
    cdef const Setup* setup = attempt.setup
    cdef bint common = setup.cells <= 64 or (setup.cells <= 1024 and 4 * setup.mines <= setup.cells)
    cdef uint64_t seed
    cdef int code, draws = DRAWS_FOR_SINGLE if attempt.logic == SINGLE else DRAWS
    for _ in range(draws if common else 1):
        attempt.drawn += 1
        seed = splitmix(attempt.seed, attempt.drawn)
        lay_at_random(setup, seed, attempt.click, attempt.layout, NULL)
        code = play_from_start(attempt)
        if code or has_won(attempt):
            return code
    return repair(attempt)


cdef int repair(Attempt* attempt) noexcept nogil:
    """Move mines wherever the game is stuck. That may spoil an earlier deduction, so a layout
    is accepted only once it is won from the first click without moving a mine.
    """
    cdef ViewCounter* counter = &attempt.counter
    cdef int64_t most = counter.budget.spent + REPAIR_WORK + WORK_PER_CELL * attempt.setup.cells
    cdef int code = 0
    while not code and not has_won(attempt):
        if counter.budget.spent > most:
            return OVER_BUDGET
        code = move_mines(attempt) or play_by_logic(&attempt.referee, counter, attempt.logic)
        if not code and has_won(attempt):
            code = play_from_start(attempt)
    return code


cdef int move_mines(Attempt* attempt) noexcept nogil:
    """From the frontier to the interior or, as often, the other way, to keep the density even."""
    cdef Survey* survey = &attempt.counter.survey
    if not reserve(&attempt.choices, 2 * survey.words, sizeof(uint64_t)):
        return NO_MEMORY
    cdef const uint64_t* mines = attempt.referee.mines
    cdef uint64_t* origins = <uint64_t*>attempt.choices.data
    cdef uint64_t* targets = origins + survey.words
    cdef Py_ssize_t word
    mark_frontier(survey)
    for word in range(survey.words):
        origins[word] = undecided(survey, word) & ~survey.frontier[word] & mines[word]
        targets[word] = survey.frontier[word] & ~mines[word]
    cdef bint to_frontier = draw_below(2, attempt.seed, &attempt.drawn) and not only_fills(attempt)
    if not (to_frontier and size_of(survey, origins) and size_of(survey, targets)):
        choose_from_frontier(attempt, origins, targets)
    for _ in range(1 + min(size_of(survey, origins), size_of(survey, targets)) // CHOICES_PER_MOVE):
        set_one_cell(attempt, origins, False)
        set_one_cell(attempt, targets, True)
    return 0


cdef bint only_fills(const Attempt* attempt) noexcept nogil:
    """Late in a game, a cell that a mine leaves in the interior tends to end up walled off, and
    breaking a wall costs another replay. TOTAL is exempt, or its stored seeds would change.
    """
    cdef const Survey* survey = &attempt.counter.survey
    if attempt.logic == TOTAL:
        return False
    cdef Py_ssize_t left = size_of(survey, survey.maybe) - size_of(survey, survey.mines)
    return left <= attempt.setup.cells // CELLS_PER_LEFTOVER


cdef void choose_from_frontier(
    Attempt* attempt, uint64_t* origins, uint64_t* targets
) noexcept nogil:
    """Neither set is left empty. Some undecided cell is safe, or the game would be won. A frontier
    holds a mine, or single numbers would have cleared it.
    """
    cdef Survey* survey = &attempt.counter.survey
    cdef const uint64_t* mines = attempt.referee.mines
    cdef Py_ssize_t word, row, col
    for word in range(survey.words):
        origins[word] = survey.frontier[word] & mines[word]
        targets[word] = undecided(survey, word) & ~survey.frontier[word] & ~mines[word]
    if not size_of(survey, origins):
        # Mines wall the undecided cells off, so those are the ones to move.
        for word in range(survey.words):
            survey.frontier[word] = undecided(survey, word)
        for word in range(survey.words):
            origins[word] = survey.mines[word] & near(survey, survey.frontier, word)
    if not size_of(survey, targets):
        for word in range(survey.words):
            targets[word] = (survey.open[word] | survey.hidden[word]) & ~mines[word]
        spared = protected(attempt.setup, attempt.click.row, attempt.click.col)
        for row in range(spared.top, spared.top + spared.height):
            for col in range(spared.left, spared.left + spared.width):
                put(targets, row * survey.stride + col, False)


cdef void set_one_cell(Attempt* attempt, uint64_t* choices, bint mine) noexcept nogil:
    cdef Survey* survey = &attempt.counter.survey
    cdef Py_ssize_t down, middle, word, place = draw_place(attempt, choices)
    put(choices, place, False)
    put(attempt.referee.mines, place, mine)
    attempt.layout[index_of(survey, place)] = mine
    for down in range(-1, 2):
        middle = place + down * survey.stride
        for word in range(max(0, (middle - 1) >> 6), min(survey.words, ((middle + 1) >> 6) + 1)):
            show_moved_mine(survey, attempt.referee.mines, word)


cdef Py_ssize_t draw_place(Attempt* attempt, const uint64_t* choices) noexcept nogil:
    """Draw cells until one is among the choices. With few choices this takes most of the time, and
    stored seeds depend on every draw. So each is kept short: its row needs no division.
    """
    cdef uint64_t word, seed = attempt.seed, drawn = attempt.drawn
    cdef uint64_t cells = attempt.setup.cells, rows = attempt.setup.rows
    cdef Py_ssize_t place
    while True:
        drawn += 1
        word = splitmix(seed, drawn)
        place = <Py_ssize_t>(multiply_high(word, cells) + multiply_high(word, rows))
        if has(choices, place) and is_unbiased(word, cells):
            attempt.drawn = drawn
            return place


cdef void show_moved_mine(Survey* survey, const uint64_t* mines, Py_ssize_t word) noexcept nogil:
    """Each decided cell of a word stays decided, as what it now is, and shows its new number."""
    cdef uint64_t board = survey.open[word] | survey.hidden[word]
    cdef uint64_t decided = board & ~undecided(survey, word)
    survey.mines[word] = decided & mines[word]
    survey.maybe[word] = board & ~decided | survey.mines[word]
    survey.open[word], survey.hidden[word] = 0, board
    show_numbers(survey, word, decided & ~mines[word], tally(survey, mines, word))
