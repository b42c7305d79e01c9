# Reading a tile's cells from the grid into its planes.

from cysweeper._core.base.primitives cimport bit, highest_bit, lowest_bit, match_bytes, touch, widen
from cysweeper._core.codes cimport HIDDEN
from cysweeper._core.fill.grid cimport load_window


cdef enum:
    # Rows read at first on either side of the reached ones: round the click, enough for most
    # openings; in other tiles, just enough to tell whether the fill gets in.
    LOOK_ROUND_CLICK = 10
    LOOK_ROUND_RIM = 2
    CACHED_CELLS = 1 << 22  # a larger grid is taken to be out of the cache


cdef inline bint needs_scan(const Tile* tile) noexcept nogil:
    return widen(tile.reached_rows) & tile.own_rows & ~tile.known_rows != 0


cdef bint scan(const Grid* grid, Tile* tile) noexcept nogil:
    """Read the rows near the reached ones the first time, and all of them the second.

    False if the adapter finds the cells invalid.
    """
    cdef int first = 0, height = tile.window.height, width = tile.window.width
    cdef int look = LOOK_ROUND_RIM if tile.older else LOOK_ROUND_CLICK
    if not tile.known_rows:
        first = max(0, lowest_bit(tile.reached_rows) - look)
        height = min(height, highest_bit(tile.reached_rows) + look + 1) - first
    cdef Window part = Window(tile.window.top + first, tile.window.left, height, width)
    cdef uint8_t* cells = tile.cells + first * tile.stride
    cdef const uint8_t* mine_cells = cells
    if not grid.adapter:
        mine_cells = grid.mines + part.top * grid.stride + part.left
    elif not load_window(grid.adapter, part, cells):
        return False

    cdef uint64_t[SIDE + 2] mines  # with a zero row at each end
    cdef uint64_t[SIDE] hidden
    mines[0] = mines[height + 1] = 0
    cdef Py_ssize_t i, stride = tile.stride
    cdef uint8_t mine = grid.mine
    warm_up(grid, cells, stride, width, height)
    for i in range(height):
        mines[i + 1] = match_bytes(mine_cells + i * stride, width, mine)
        hidden[i] = match_bytes(cells + i * stride, width, HIDDEN)

    # A row at either end may have mines beyond it, so it cannot be told whether it is blank.
    cdef uint64_t known = owned(part.top, height, grid.rows)
    cdef uint64_t* blank = tile.blank + first
    cdef uint64_t* marked = tile.marked + first
    cdef uint64_t found, any_mines = 0, own_cols = tile.own_cols, always_blank = own_cols
    cdef uint64_t walls = 0
    for i in range(lowest_bit(known), highest_bit(known) + 1):
        found = hidden[i] & own_cols & ~widen(mines[i] | mines[i + 1] | mines[i + 2])
        blank[i] |= found
        always_blank &= found
        walls |= ~(hidden[i] | mines[i + 1])
    for i in range(height):
        marked[i] |= mines[i + 1]
        any_mines |= mines[i + 1]

    tile.known_rows = known << first
    tile.pending_rows = widen(tile.reached_rows) & tile.known_rows
    tile.has_mines, tile.all_blank = any_mines != 0, always_blank == own_cols
    tile.has_walls = walls & own_cols != 0
    return True


cdef inline void warm_up(
    const Grid* grid, const uint8_t* cells, Py_ssize_t stride, int width, int height
) noexcept nogil:
    """A loop this short waits for many rows from memory at once, where the real work would not."""
    cdef Py_ssize_t i
    if grid.rows * grid.cols > CACHED_CELLS and stride > SIDE:
        for i in range(height):
            touch(cells + i * stride)
            touch(cells + i * stride + width - 1)
