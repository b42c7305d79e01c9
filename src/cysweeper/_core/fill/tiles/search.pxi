# A depth-first search over tiles, with an explicit stack.

from libc.stdint cimport uint64_t

from cysweeper._core.base.gil cimport PyThreadState, release_gil_if
from cysweeper._core.base.primitives cimport bit, highest_bit, lowest_bit, widen
from cysweeper._core.codes cimport INVALID, NO_MEMORY
from cysweeper._core.fill.changes cimport Changes, changes_reserve
from cysweeper._core.fill.grid cimport Grid
from cysweeper._core.fill.tiles.tile cimport (
    EAST, NORTH, SIDE, SOUTH, WEST, Direction, Growth, Tile, TileSet, is_finished
)

include "table.pxi"
include "scan.pxi"
include "sweep.pxi"
include "paint.pxi"


cdef enum:
    UNFINISHED = -100  # differs from every result of a click
    MANY_TILES = 4  # an opening that needs more is worth releasing the GIL for

cdef struct Search:
    TileSet tiles
    Tile* next  # NULL once the search is over
    Tile* stack
    Py_ssize_t visits
    PyThreadState* gil  # not NULL once the GIL has been released


cdef inline void start_search(
    Search* search, const Grid* grid, Py_ssize_t row, Py_ssize_t col
) noexcept nogil:
    cdef Tile* tile = &search.tiles.first
    tiles_init(&search.tiles, grid, row, col)
    search.next, search.stack, search.visits = tile, NULL, 0
    # The click lies far from the rim, so there is nothing to share with a neighbour yet.
    row -= tile.window.top
    tile.blank[row] = tile.marked[row] = bit(col - tile.window.left)
    tile.new_rows = tile.reached_rows = bit(row)


cdef int explore(Search* search, Py_ssize_t most_visits) noexcept nogil:
    """Mark every blank cell that the click reaches. Returns 0, UNFINISHED or an error code.

    After UNFINISHED, a call with a higher limit goes on where this one stopped.
    """
    cdef const Grid* grid = search.tiles.grid
    cdef Tile* tile = search.next
    cdef uint64_t new_rows
    cdef Growth growth
    while tile and search.visits < most_visits:
        search.visits += 1
        new_rows, tile.new_rows = tile.new_rows, 0
        growth = Growth(0, 0)
        while tile.pending_rows or needs_scan(tile):
            if needs_scan(tile) and not scan(grid, tile):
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
        tile = next_tile(search, tile)
    search.next = tile
    return UNFINISHED if tile else 0


cdef inline Tile* next_tile(Search* search, Tile* tile) noexcept nogil:
    """Prefer a tile to the east or west. Memory is fastest along the rows, and `suits_strip`
    learns the opening's width sooner.

    Such a tile stays on the stack, and is skipped there unless it has new rows again.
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


cdef Py_ssize_t paint_tiles(const TileSet* tiles, Changes* changes) noexcept nogil:
    cdef Py_ssize_t total = 0
    if not changes_reserve(changes, tiles.size * min(tiles.grid.rows, SIDE)):
        return NO_MEMORY
    cdef const Tile* tile = tiles.newest  # the likeliest to be in the cache still
    while tile:
        if is_finished(tile) and not tiles.grid.adapter:
            total += paint_finished(tiles.grid, tile, changes)
        else:
            total += paint(tiles.grid, tile, changes)
        tile = tile.older
    return total
