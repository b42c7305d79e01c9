"""Clicks on uint8 boards."""

cimport numpy as cnp
from libc.stdint cimport uint8_t, uint64_t

from cysweeper._core.base.checks cimport (
    Position, as_grid, as_integer, check_writable, read_position, unknown_cell
)
from cysweeper._core.base.primitives cimport lowest_bit
from cysweeper._core.codes cimport EXPLODED, HIDDEN, INVALID, MINE, NO_MEMORY
from cysweeper._core.fill.changes cimport (
    Changes, Span, changes_free, changes_init, changes_spans, changes_to_array
)
from cysweeper._core.fill.click cimport click, click_through_adapter
from cysweeper._core.fill.grid cimport Adapter, Grid, Window, board_grid

cnp.import_array()


cdef struct Strided:
    uint8_t* first
    Py_ssize_t down
    Py_ssize_t across


def reveal(board, row, col):
    """Click on a uint8 board, in place, and return how many cells changed.

    Parameters
    ----------
    board : 2-D uint8 array, or any writable buffer of that kind
        In any memory order. Unknown codes away from the click act as walls.
    row, col : int
        The cell to click on.

    Returns
    -------
    int
        How many cells changed.

    Raises
    ------
    IndexError
        If the cell is outside the board.
    TypeError
        If `board` is not uint8, or `row` or `col` is not an integer.
    ValueError
        If `board` is empty, not 2-D, read-only or overlaps itself, or the cell's code is unknown.

    Examples
    --------
    >>> board = encode(["EEE", "EEM"])
    >>> reveal(board, 0, 0)
    4
    >>> decode(board)
    [['B', '1', 'E'], ['B', '1', 'M']]
    """
    cdef Position position
    cdef uint8_t[:, :] cells = read_click(board, row, col, &position)
    return click_on(cells, position, NULL)


def reveal_changed(board, row, col):
    """Click on a uint8 board, in place, and return the cells that changed.

    Parameters
    ----------
    board : 2-D uint8 array, or any writable buffer of that kind
        In any memory order. Unknown codes away from the click act as walls.
    row, col : int
        The cell to click on.

    Returns
    -------
    (n, 2) intp array
        The row and column of each, in row-major order. ``in`` matches whole cells.

    Raises
    ------
    IndexError
        If the cell is outside the board.
    TypeError
        If `board` is not uint8, or `row` or `col` is not an integer.
    ValueError
        If `board` is empty, not 2-D, read-only or overlaps itself, or the cell's code is unknown.

    Examples
    --------
    >>> reveal_changed(encode(["EEM"]), 0, 0).tolist()
    [[0, 0], [0, 1]]
    """
    cdef Position position
    cdef uint8_t[:, :] cells = read_click(board, row, col, &position)
    cdef Changes changes
    changes_init(&changes)
    try:
        click_on(cells, position, &changes)
        return changes_to_array(&changes, cells.shape[1])
    except MemoryError:
        undo(cells, &changes)
        raise
    finally:
        changes_free(&changes)


cdef uint8_t[:, :] read_click(object board, object row, object col, Position* position):
    """Check the arguments. The integers come first, since `__index__` could resize the board."""
    row, col = as_integer(row, "row"), as_integer(col, "col")
    cdef cnp.ndarray array = as_grid(board, "board", cnp.NPY_UINT8)
    check_writable(array)
    cdef uint8_t[:, :] cells = array
    read_position(row, col, cells.shape[0], cells.shape[1], position)
    return cells


cdef Py_ssize_t click_on(uint8_t[:, :] cells, Position position, Changes* changes) except -1:
    cdef Py_ssize_t changed, rows = cells.shape[0], cols = cells.shape[1]
    cdef Position at = position
    cdef Strided strided = Strided(&cells[0, 0], cells.strides[0], cells.strides[1])
    # The rule is the same on a transposed board, so the fill may run along contiguous columns.
    # The log of changes would come out transposed, which matters unless there is only one column.
    if cols == 1 or (strided.down == 1 and strided.across != 1 and not changes):
        rows, cols, at = cols, rows, Position(at.col, at.row)
        strided.down, strided.across = strided.across, strided.down

    cdef Grid grid = board_grid(strided.first, rows, cols, strided.down)
    cdef Adapter adapter = Adapter(&strided, load_strided, store_strided)
    grid.release_gil = True
    if strided.across == 1:
        changed = click(&grid, at.row, at.col, True, changes)
    else:
        grid.adapter = &adapter
        changed = click_through_adapter(&grid, at.row, at.col, changes)

    if changed == NO_MEMORY:
        raise MemoryError("no memory for the opening")
    if changed == INVALID:
        raise unknown_cell("board", position.row, position.col, cells[position.row, position.col])
    return changed


cdef inline uint8_t* cell_at(Strided board, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    return board.first + row * board.down + col * board.across


cdef bint load_strided(void* board, Window window, uint8_t* codes) noexcept nogil:
    cdef Strided strided = (<Strided*>board)[0]
    cdef Py_ssize_t i, j
    for i in range(window.height):
        for j in range(window.width):
            codes[i * window.width + j] = cell_at(strided, window.top + i, window.left + j)[0]
    return True


cdef void store_strided(
    void* board, Window window, const uint64_t* opened, uint8_t* codes
) noexcept nogil:
    cdef Strided strided = (<Strided*>board)[0]
    cdef Py_ssize_t i, j
    cdef uint64_t cells
    for i in range(window.height):
        cells = opened[i]
        while cells:
            j, cells = lowest_bit(cells), cells & cells - 1
            cell_at(strided, window.top + i, window.left + j)[0] = codes[i * window.width + j]


cdef void undo(uint8_t[:, :] cells, Changes* changes) noexcept:
    """Hide the logged cells again, when there is no memory to return their positions."""
    cdef Span span
    cdef uint8_t* cell
    cdef Py_ssize_t i, index, cols = cells.shape[1]
    for i in range(changes.size):
        span = changes_spans(changes)[i]
        while span.cells:
            index = span.start + lowest_bit(span.cells)
            cell = &cells[index // cols, index % cols]
            cell[0] = MINE if cell[0] == EXPLODED else HIDDEN
            span.cells &= span.cells - 1
