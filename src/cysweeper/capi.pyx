"""The fill, the counter and the player, for Cython and Numba. capi.pxd describes the functions."""

from libc.string cimport memcpy, memset

cimport cysweeper._core.player.player as player
from cysweeper._core.base.checks cimport Position, are_too_many_cells
from cysweeper._core.base.memory cimport allocate_zeros, release
from cysweeper._core.fill.click cimport click
from cysweeper._core.fill.grid cimport Grid, board_grid, view_grid
from cysweeper._core.layouts.generation cimport mine_layer_for
from cysweeper._core.rules.setup cimport FirstClick, Setup, room_for_mines
from cysweeper._core.solver.budget cimport DEFAULT_BUDGET, new_budget
from cysweeper._core.solver.buffer cimport Buffer, free_buffer, reserve
from cysweeper._core.solver.grid.levels cimport TOTAL
from cysweeper._core.solver.grid.survey cimport Survey, View, advance, index_of, size_of, walk_over
from cysweeper._core.solver.grid.view_counter cimport ViewCounter
from cysweeper._core.solver.queries cimport Question, answer, deduce_view, new_question


cdef struct Workspace:
    player.Player player  # Its `position` is the counter of all the functions.
    Buffer layout


cdef Py_ssize_t reveal(
    uint8_t* board,
    Py_ssize_t rows,
    Py_ssize_t cols,
    Py_ssize_t stride,
    Py_ssize_t row,
    Py_ssize_t col,
) noexcept nogil:
    return checked_click(board_grid(board, rows, cols, stride), row, col)


cdef Py_ssize_t reveal_view(
    uint8_t* view,
    const uint8_t* layout,
    Py_ssize_t rows,
    Py_ssize_t cols,
    Py_ssize_t stride,
    Py_ssize_t row,
    Py_ssize_t col,
) noexcept nogil:
    return checked_click(view_grid(view, layout, rows, cols, stride), row, col)


cdef Py_ssize_t checked_click(Grid grid, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    if not grid.mines or not is_grid(grid.cells, grid.rows, grid.cols, grid.stride):
        return INVALID
    if not (0 <= row < grid.rows and 0 <= col < grid.cols):
        return OUTSIDE
    return click(&grid, row, col, True, NULL)


cdef inline bint is_grid(
    const uint8_t* cells, Py_ssize_t rows, Py_ssize_t cols, Py_ssize_t stride
) noexcept nogil:
    return cells and rows > 0 and cols > 0 and (rows == 1 or not -cols < stride < cols)


cdef void* new_workspace() noexcept nogil:
    return allocate_zeros(1, sizeof(Workspace))


cdef void free_workspace(void* workspace) noexcept nogil:
    if workspace:
        player.free_player(&(<Workspace*>workspace).player)
        free_buffer(&(<Workspace*>workspace).layout)
        release(workspace)


cdef Py_ssize_t generate(
    void* workspace,
    uint8_t* layout,
    Py_ssize_t rows,
    Py_ssize_t cols,
    Py_ssize_t stride,
    Py_ssize_t mines,
    uint64_t seed,
    Py_ssize_t row,
    Py_ssize_t col,
    int first_click,
) noexcept nogil:
    if not workspace or not is_grid(layout, rows, cols, stride) or are_too_many_cells(rows, cols):
        return INVALID
    if not FIRST_ANY <= first_click <= FIRST_NO_GUESS:
        return INVALID
    if not (0 <= row < rows and 0 <= col < cols):
        return OUTSIDE
    cdef Setup setup = Setup(rows, cols, rows * cols, mines, <FirstClick>first_click)
    if not 0 <= mines <= room_for_mines(&setup, row, col):
        return INVALID
    cdef Buffer* own = &(<Workspace*>workspace).layout
    if not reserve(own, setup.cells, 1):
        return NO_MEMORY
    cdef uint8_t* laid = <uint8_t*>own.data
    cdef int code = mine_layer_for(setup.first_click)(&setup, seed, Position(row, col), laid, NULL)
    for row in range(0 if code else rows):
        memcpy(layout + row * stride, laid + row * cols, cols)
    return code


cdef Py_ssize_t probabilities(
    void* workspace,
    const uint8_t* view,
    Py_ssize_t rows,
    Py_ssize_t cols,
    Py_ssize_t stride,
    Py_ssize_t mines,
    int64_t budget,
    double* out,
) noexcept nogil:
    question = new_question(View(view, rows, cols, stride, 1), mines, allowance(budget))
    question.chances = out
    return checked_answer(workspace, &question)


cdef Py_ssize_t deduce(
    void* workspace,
    const uint8_t* view,
    Py_ssize_t rows,
    Py_ssize_t cols,
    Py_ssize_t stride,
    Py_ssize_t mines,
    int64_t budget,
    uint8_t* out,
) noexcept nogil:
    cdef View cells = View(view, rows, cols, stride, 1)
    if not out or mines < ANY_MINES or not is_request(workspace, cells, allowance(budget)):
        return INVALID
    cdef const Survey* survey = &counter_of(workspace).survey
    counter_of(workspace).budget = new_budget(allowance(budget), NULL)
    cdef int code = deduce_view(counter_of(workspace), cells, TOTAL, mines)
    if code:
        return code
    memset(out, NOT_PROVED, rows * cols)
    mark(out, survey, survey.maybe, PROVED_SAFE)
    mark(out, survey, survey.mines, PROVED_MINE)
    mark(out, survey, survey.open, WRONG_FLAG)
    return size_of(survey, survey.maybe)


cdef void mark(uint8_t* out, const Survey* survey, const uint64_t* cells, int kind) noexcept nogil:
    walk = walk_over(survey, cells)
    while advance(&walk):
        out[index_of(survey, walk.place)] = kind


cdef Py_ssize_t log_count(
    void* workspace,
    const uint8_t* view,
    Py_ssize_t rows,
    Py_ssize_t cols,
    Py_ssize_t stride,
    Py_ssize_t mines,
    int64_t budget,
    double* out,
) noexcept nogil:
    question = new_question(View(view, rows, cols, stride, 1), mines, allowance(budget))
    question.log_count = out
    return checked_answer(workspace, &question)


cdef Py_ssize_t sample(
    void* workspace,
    const uint8_t* view,
    Py_ssize_t rows,
    Py_ssize_t cols,
    Py_ssize_t stride,
    Py_ssize_t mines,
    Py_ssize_t n,
    uint64_t seed,
    int64_t budget,
    uint8_t* out,
) noexcept nogil:
    question = new_question(View(view, rows, cols, stride, 1), mines, allowance(budget))
    question.layouts, question.draws, question.seed = out, n, seed
    return checked_answer(workspace, &question)


cdef Py_ssize_t suggest(
    void* workspace,
    const uint8_t* view,
    Py_ssize_t rows,
    Py_ssize_t cols,
    Py_ssize_t stride,
    Py_ssize_t mines,
    int strategy,
    int64_t budget,
) noexcept nogil:
    cdef View cells = View(view, rows, cols, stride, 1)
    if mines < 0 or not is_request(workspace, cells, allowance(budget)):
        return INVALID
    if strategy != STRATEGY_SAFEST and strategy != STRATEGY_LOOKAHEAD:
        return INVALID
    cdef player.Strategy chosen = player.SAFEST if strategy == STRATEGY_SAFEST else player.LOOKAHEAD
    cdef Py_ssize_t place = player.choose_move(
        &(<Workspace*>workspace).player, cells, mines, chosen, allowance(budget), NULL
    )
    if place < 0:
        return <Py_ssize_t>NO_MOVE if place == player.NO_MOVE else place
    return index_of(&counter_of(workspace).survey, place)


cdef int checked_answer(void* workspace, const Question* asked) noexcept nogil:
    if asked.mines < 0 or asked.draws < 0 or not is_request(workspace, asked.view, asked.budget):
        return INVALID
    if not (asked.chances or asked.log_count or asked.layouts):
        return INVALID
    if are_too_many_cells(asked.draws, asked.view.rows * asked.view.cols):
        return INVALID
    return answer(counter_of(workspace), asked, NULL)


cdef bint is_request(void* workspace, View view, int64_t budget) noexcept nogil:
    if not workspace or not is_grid(view.first, view.rows, view.cols, view.down):
        return False
    return budget >= 0 and not are_too_many_cells(view.rows, view.cols)


cdef inline int64_t allowance(int64_t budget) noexcept nogil:
    return DEFAULT_BUDGET if budget == USUAL_BUDGET else budget


cdef inline ViewCounter* counter_of(void* workspace) noexcept nogil:
    return &(<Workspace*>workspace).player.position
