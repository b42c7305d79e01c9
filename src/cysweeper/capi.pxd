# cysweeper for compiled code: `from cysweeper.capi cimport reveal`. Nothing here needs the GIL.
#
# `stride` is the distance in bytes from one row to the next; the cells of a row are adjacent.
# A negative result is one of these, and then nothing has been written:
#
#     NO_MEMORY     (-1)  an allocation failed
#     OUTSIDE       (-2)  the position is not on the board
#     INVALID       (-3)  a NULL pointer, an empty board, overlapping rows, an unknown code or rule,
#                         or an impossible number of mines
#     CONTRADICTION (-4)  no layout fits the view
#     OVER_BUDGET   (-5)  the work allowed has run out
#     NO_MOVE       (-7)  `suggest` found no hidden cell that can be safe

from libc.stdint cimport int64_t, uint8_t, uint64_t

from cysweeper._core.codes cimport (
    BLANK, CONTRADICTION, EXPLODED, FLAG, HIDDEN, INVALID, KNOWN_MINE, KNOWN_SAFE, MINE, NO_MEMORY,
    OUTSIDE, OVER_BUDGET
)


cdef enum:  # `first_click`
    FIRST_ANY, FIRST_SAFE, FIRST_OPENING, FIRST_NO_GUESS

cdef enum:  # what `deduce` writes
    NOT_PROVED, PROVED_SAFE, PROVED_MINE, WRONG_FLAG

cdef enum:  # `strategy`
    STRATEGY_SAFEST, STRATEGY_LOOKAHEAD

cdef enum:
    NO_MOVE = -7
    ANY_MINES = -1  # for `deduce`
    USUAL_BUDGET = -1


# One click on a board, as `cysweeper.reveal`. Returns the number of cells changed.
cdef Py_ssize_t reveal(
    uint8_t* board,
    Py_ssize_t rows,
    Py_ssize_t cols,
    Py_ssize_t stride,
    Py_ssize_t row,
    Py_ssize_t col,
) noexcept nogil

# One click on a view, with the mines in a separate layout of 0s and 1s that has the same stride.
cdef Py_ssize_t reveal_view(
    uint8_t* view,
    const uint8_t* layout,
    Py_ssize_t rows,
    Py_ssize_t cols,
    Py_ssize_t stride,
    Py_ssize_t row,
    Py_ssize_t col,
) noexcept nogil

# Memory for the functions below, which grows as needed and is kept from call to call. It serves
# boards of any size, on one thread at a time. It is NULL if there is no memory, and freeing NULL
# does nothing.
cdef void* new_workspace() noexcept nogil
cdef void free_workspace(void* workspace) noexcept nogil

# Write the 0s and 1s that `cysweeper.generate` gives for a click at (row, col). Returns 0.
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
) noexcept nogil

# Write `cysweeper.probabilities` to rows * cols adjacent doubles. Returns 0.
cdef Py_ssize_t probabilities(
    void* workspace,
    const uint8_t* view,
    Py_ssize_t rows,
    Py_ssize_t cols,
    Py_ssize_t stride,
    Py_ssize_t mines,
    int64_t budget,
    double* out,
) noexcept nogil

# Write `cysweeper.deduce` to rows * cols adjacent bytes: PROVED_SAFE, PROVED_MINE and WRONG_FLAG
# for its three lists, and NOT_PROVED elsewhere. Returns how many are PROVED_SAFE.
cdef Py_ssize_t deduce(
    void* workspace,
    const uint8_t* view,
    Py_ssize_t rows,
    Py_ssize_t cols,
    Py_ssize_t stride,
    Py_ssize_t mines,
    int64_t budget,
    uint8_t* out,
) noexcept nogil

# Write `cysweeper.log_count` to one double, which is -INFINITY if no layout fits. Returns 0.
cdef Py_ssize_t log_count(
    void* workspace,
    const uint8_t* view,
    Py_ssize_t rows,
    Py_ssize_t cols,
    Py_ssize_t stride,
    Py_ssize_t mines,
    int64_t budget,
    double* out,
) noexcept nogil

# Write the n layouts of `cysweeper.sample` to n * rows * cols adjacent bytes. Returns 0.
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
) noexcept nogil

# Return the move of `cysweeper.suggest` as row * cols + col.
cdef Py_ssize_t suggest(
    void* workspace,
    const uint8_t* view,
    Py_ssize_t rows,
    Py_ssize_t cols,
    Py_ssize_t stride,
    Py_ssize_t mines,
    int strategy,
    int64_t budget,
) noexcept nogil
