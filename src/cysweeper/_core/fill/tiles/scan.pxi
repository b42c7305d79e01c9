# Reading a tile's cells from the grid into its planes.

from libc.stdint cimport uint8_t, uint64_t

from cysweeper._core.base.primitives cimport Patch, highest_bit, lowest_bit, match_patches, widen
from cysweeper._core.codes cimport HIDDEN
from cysweeper._core.fill.grid cimport Grid, Window
from cysweeper._core.fill.tiles.tile cimport SIDE, Tile, owned, rows_of


cdef enum:
    # How many rows a tile's first scan reads, above and below those that have been reached.
    LOOK_ROUND_CLICK = 10  # in the first tile: enough for most openings
    LOOK_ROUND_RIM = 2  # in the others: enough to tell whether the opening gets in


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
    cdef Patch cells = rows_of(tile, first, height)
    cdef const uint8_t* mine_cells = cells.first
    if not grid.adapter:
        mine_cells = grid.mines + part.top * grid.stride + part.left
    elif not grid.adapter.load(grid.adapter.board, part, cells.first):
        return False

    cdef uint64_t[SIDE + 2] mines  # with the row before and the row after
    cdef uint64_t[SIDE] hidden
    match_patches(cells, HIDDEN, hidden, mine_cells, grid.mine, &mines[1])
    # Rows that have not been read may hold mines, so those next to them are not blank yet.
    mines[0] = -<uint64_t>(part.top > 0)
    mines[height + 1] = -<uint64_t>(part.top + height < grid.rows)

    cdef uint64_t* blank = tile.blank + first
    cdef uint64_t* marked = tile.marked + first
    cdef uint64_t any_mines = 0, no_walls = tile.own_cols, own_cols = tile.own_cols
    cdef Py_ssize_t i, repeated_rows = 0
    for i in range(height):
        blank[i] |= hidden[i] & own_cols & ~widen(mines[i] | mines[i + 1] | mines[i + 2])
        marked[i] |= mines[i + 1]
        any_mines |= mines[i + 1]
        repeated_rows += mines[i] == mines[i + 1]
        no_walls &= hidden[i] | mines[i + 1]

    tile.known_rows = owned(part.top, height, grid.rows) << first
    tile.pending_rows = widen(tile.reached_rows) & tile.known_rows
    tile.has_mines, tile.has_walls = any_mines != 0, no_walls != own_cols
    tile.irregular = 8 * repeated_rows < height
    return True
