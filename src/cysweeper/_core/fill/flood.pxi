# The flood fill, compiled once for each instruction set. docs/internals.md explains its terms.
#
# Every opening starts as a search over tiles, whose cost is in proportion to the opening whatever
# its shape. An opening that proves large and solid is found again in a strip, by vector passes
# over whole rows. Both searches only read the grid, and painting cannot fail once it has begun,
# so an error leaves the grid as it was.

from cpython.pycapsule cimport PyCapsule_New

from cysweeper._core.base.gil cimport restore_gil
from cysweeper._core.base.memory cimport PY_SSIZE_T_MAX
from cysweeper._core.base.primitives cimport count_bits
from cysweeper._core.fill.changes cimport Changes
from cysweeper._core.fill.grid cimport Grid, Window
from cysweeper._core.fill.tiles.tile cimport Tile, TileSet, is_finished

include "tiles/search.pxi"
include "strips/search.pxi"


cdef enum:
    NARROWEST = 400  # a grid with fewer columns is left to the tiles
    FIRST_VISITS = 10  # tiles are visited this often before a strip is first considered
    # An opening with this many columns is found faster in a strip. The cheaper its tiles are, the
    # wider it must be.
    WIDE_IF_IRREGULAR = 600
    WIDE = 860
    WIDE_IF_FINISHED = 2400
    LASTING = 80  # visits. An irregular opening that takes more is unlikely to end soon
    # Near 10% mines, a visit reaches fewer cells than this for each row of its tile. Such an
    # opening is likely to end soon, and has too many holes for the passes.
    LEAST_PER_ROW = 5
    WINDING = 4  # visits for each tile. An opening that takes more winds about, as in a maze


cdef Py_ssize_t flood_fill(
    const Grid* grid, Py_ssize_t row, Py_ssize_t col, Changes* changes
) noexcept nogil:
    """Open all that the blank cell at (row, col) reaches. The result is as for `click`.

    The caller must hold the GIL if `grid.release_gil` is set, and need not otherwise.
    """
    cdef Grid one_row
    if grid.cols == 1 and grid.stride == 1 and not grid.adapter:
        # Read as one row, the same bytes are filled 64 at a time.
        one_row = grid[0]
        one_row.rows, one_row.cols = 1, grid.rows
        grid, row, col = &one_row, 0, row

    cdef Search search
    cdef Extent extent
    cdef Py_ssize_t result, visits = FIRST_VISITS
    if grid.cols < NARROWEST or grid.adapter:
        visits = PY_SSIZE_T_MAX
    search.gil = NULL
    start_search(&search, grid, row, col)
    # The limit on visits doubles, so the work thrown away is at most a fixed multiple of the rest.
    while True:
        result = explore(&search, visits)
        if result == 0:
            result = paint_tiles(&search.tiles, changes)
        if result != UNFINISHED:
            tiles_free(&search.tiles)
            break
        if suits_strip(&search.tiles, visits, &extent):
            tiles_free(&search.tiles)
            result = fill_strip(grid, row, col, extent, changes)
            if result != TOO_THIN:
                break
            start_search(&search, grid, row, col)
            visits *= 2
        visits *= 2
    restore_gil(search.gil)
    return result


cdef bint suits_strip(const TileSet* tiles, Py_ssize_t visits, Extent* extent) noexcept nogil:
    """Judge an opening by the tiles so far, and choose the columns of its strip."""
    cdef const Tile* tile = tiles.newest
    cdef Window window = tiles.first.window
    cdef Py_ssize_t top = window.top, bottom = 0, left = window.left, right = 0
    cdef Py_ssize_t visited_left = left, visited_right = 0, visited = 0, finished = 0, irregular = 0
    while tile:
        window = tile.window
        top, bottom = min(top, window.top), max(bottom, window.top + window.height)
        left, right = min(left, window.left), max(right, window.left + window.width)
        if tile.known_rows:
            visited_left = min(visited_left, window.left)
            visited_right = max(visited_right, window.left + window.width)
            visited += 1
            finished += is_finished(tile)
            irregular += tile.irregular
        tile = tile.older
    # If the outermost tile on a side has not been visited yet, the opening goes on that way.
    cdef Py_ssize_t west = (right - left) // 2 if left < visited_left else 0
    cdef Py_ssize_t east = (right - left) // 2 if right > visited_right else 0
    cdef Py_ssize_t wide = WIDE_IF_FINISHED if 2 * finished > visited else WIDE
    cdef bint winding = visits >= WINDING * tiles.size
    if 2 * irregular > visited:
        wide, winding = WIDE_IF_IRREGULAR if visits < LASTING else NARROWEST, False
    if not winding and west + right - left + east < min(wide, tiles.grid.cols):
        return False
    extent[0] = with_margins(tiles.grid, Extent(left, right, estimate_tiles(tiles)), west, east)
    if not winding and extent.cells < LEAST_PER_ROW * visits * tiles.first.window.height:
        return False
    return (bottom - top) * (extent.right - extent.left) < SPARSEST * extent.cells


cdef inline Py_ssize_t estimate_tiles(const TileSet* tiles) noexcept nogil:
    """About how many cells have been reached, judging by a sample of the rows."""
    cdef const Tile* tile = tiles.newest
    cdef Py_ssize_t row, step, cells = 0
    while tile:
        step = min(tile.window.height, SAMPLE_EVERY)
        row = step // 2
        while row < tile.window.height:
            cells += step * count_bits(
                tile.own_cols if is_finished(tile) else tile.blank[row] & tile.marked[row]
            )
            row += step
        tile = tile.older
    return cells


FLOOD_FILL = PyCapsule_New(<void*>flood_fill, NULL, NULL)
