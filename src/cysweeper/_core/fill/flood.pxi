# The flood fill: a depth-first search over tiles, with an explicit stack.
#
# The search only reads the grid, and painting allocates and checks nothing, so an error
# leaves the grid as it was. It is compiled once for each instruction set.

from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport uint64_t

from cysweeper._core.base.gil cimport PyThreadState, release_gil_if, restore_gil
from cysweeper._core.base.primitives cimport bit, highest_bit, lowest_bit, widen
from cysweeper._core.codes cimport INVALID, NO_MEMORY
from cysweeper._core.fill.changes cimport Changes, changes_reserve
from cysweeper._core.fill.grid cimport Grid

include "tiles.pxi"
include "fetch.pxi"
include "scan.pxi"
include "sweep.pxi"
include "paint.pxi"


cdef enum:
    MANY_TILES = 4  # an opening that needs more is worth releasing the GIL for

cdef struct Search:
    TileSet tiles
    Tile* stack
    PyThreadState* gil


cdef Py_ssize_t flood_fill(
    const Grid* grid, Py_ssize_t row, Py_ssize_t col, Changes* changes
) noexcept nogil:
    """Open all that the blank cell at (row, col) reaches. The result is as for `click`."""
    cdef Grid one_row
    if grid.cols == 1 and grid.stride == 1 and not grid.adapter:
        # The same bytes, read as a row, fill 64 at a time.
        one_row = grid[0]
        one_row.rows, one_row.cols = 1, grid.rows
        grid, row, col = &one_row, 0, row

    cdef Search search
    search.stack, search.gil = NULL, NULL
    tiles_init(&search.tiles, grid, row, col)
    cdef Py_ssize_t result = explore(&search, row, col)
    if result == 0:
        result = paint_all(&search.tiles, changes)
    tiles_free(&search.tiles)
    restore_gil(search.gil)
    return result


cdef int explore(Search* search, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    """Mark every blank cell that the click reaches. Returns 0 or an error code."""
    cdef const Grid* grid = search.tiles.grid
    cdef Tile* tile = &search.tiles.first
    cdef const Tile* before = tile
    cdef uint64_t new_rows
    cdef Growth growth
    # The click lies far from the rim, so no neighbour needs to hear of it.
    row -= tile.window.top
    tile.blank[row] = tile.marked[row] = bit(col - tile.window.left)
    tile.new_rows = tile.reached_rows = bit(row)
    while tile:
        new_rows, tile.new_rows = tile.new_rows, 0
        growth = Growth(0, 0)
        while tile.pending_rows or needs_scan(tile):
            if needs_scan(tile) and not scan(grid, tile, heading_of(before, tile)):
                return INVALID
            grow(tile, &growth)
        if not (
            share_row(search, tile, NORTH, new_rows | growth.rows)
            and share_row(search, tile, SOUTH, new_rows | growth.rows)
            and share_column(search, tile, WEST, growth)
            and share_column(search, tile, EAST, growth)
        ):
            return NO_MEMORY
        if all_blank(tile):
            finish(&search.tiles, tile)
        if search.tiles.size > MANY_TILES and not search.gil:
            search.gil = release_gil_if(grid.release_gil)
        before, tile = tile, next_tile(search, tile)
    return 0


cdef inline Tile* next_tile(Search* search, Tile* tile) noexcept nogil:
    """One beside this tile if that is due, since memory is fastest along its rows.

    It stays on the stack, and is passed over there unless it is due again.
    """
    cdef Tile* east = tile.neighbors[<int>EAST]
    cdef Tile* west = tile.neighbors[<int>WEST]
    if east and east.new_rows:
        return east
    if west and west.new_rows:
        return west
    while search.stack:
        tile, search.stack = search.stack, search.stack.below_on_stack
        tile.on_stack = False
        if tile.new_rows:
            return tile
    return NULL


cdef inline void push(
    Search* search, Tile* tile, uint64_t new_rows, uint64_t pending
) noexcept nogil:
    if new_rows and not tile.on_stack:
        tile.below_on_stack, tile.on_stack = search.stack, True
        search.stack = tile
    tile.new_rows |= new_rows
    tile.reached_rows |= new_rows
    tile.pending_rows |= pending


cdef inline bint share_row(
    Search* search, Tile* tile, Direction direction, uint64_t new_rows
) noexcept nogil:
    """Copy the outermost owned row into a neighbour's rim.

    The row's own rim cells go with it, which is how the fill gets to a diagonal neighbour.
    """
    cdef int rim = 0 if direction == NORTH else tile.window.height - 1
    cdef int edge = 1 if direction == NORTH else rim - 1
    if tile.own_rows & bit(rim) or not new_rows & bit(edge):
        return True
    cdef Tile* other = neighbor(&search.tiles, tile, direction)
    if not other or is_finished(other):
        return other != NULL
    rim = other.window.height - 1 if direction == NORTH else 0
    cdef uint64_t reached = tile.blank[edge] & tile.marked[edge]
    other.blank[rim] |= reached
    other.marked[rim] |= reached
    push(search, other, bit(rim), widen(bit(rim)) & other.own_rows)
    return True


cdef inline bint share_column(
    Search* search, Tile* tile, Direction direction, Growth growth
) noexcept nogil:
    """Copy the outermost owned column into a neighbour's rim."""
    cdef int rim = 0 if direction == WEST else tile.window.width - 1
    cdef int edge = 1 if direction == WEST else rim - 1
    if tile.own_cols & bit(rim) or not growth.cols & bit(edge):
        return True
    cdef Tile* other = neighbor(&search.tiles, tile, direction)
    if not other or is_finished(other):
        return other != NULL
    rim = other.window.width - 1 if direction == WEST else 0
    cdef const uint64_t* blank = tile.blank
    cdef const uint64_t* marked = tile.marked
    cdef uint64_t* other_blank = other.blank
    cdef uint64_t* other_marked = other.marked
    cdef int inner = rim - 1 if direction == WEST else 1
    cdef uint64_t new, new_rows = 0, unreached_rows = 0, rows = widen(growth.rows) & tile.own_rows
    cdef Py_ssize_t row
    for row in range(lowest_bit(rows), highest_bit(rows) + 1):
        new = ((blank[row] & marked[row]) >> edge) & ~(other_blank[row] >> rim) & 1
        unreached_rows |= ((other_blank[row] & ~other_marked[row]) >> inner & 1) << row
        other_blank[row], other_marked[row] = (
            other_blank[row] | new << rim, other_marked[row] | new << rim
        )
        new_rows |= new << row
    push(search, other, new_rows, widen(new_rows) & unreached_rows)
    return True


cdef Py_ssize_t paint_all(const TileSet* tiles, Changes* changes) noexcept nogil:
    cdef Py_ssize_t total = 0
    if not changes_reserve(changes, tiles.size * min(tiles.grid.rows, SIDE)):
        return NO_MEMORY
    cdef const Tile* tile = tiles.newest  # the likeliest to be in the cache still
    while tile:
        if tile.older:
            fetch_tile(tile.older)
        if is_finished(tile):
            total += paint_finished(tiles.grid, tile, changes)
        else:
            total += paint(tiles.grid, tile, changes)
        tile = tile.older
    return total


FLOOD_FILL = PyCapsule_New(<void*>flood_fill, NULL, NULL)
