# The flood fill. It is compiled once for each instruction set.
#
# Every opening starts as a search over tiles, whose cost follows the opening whatever its shape.
# One that proves large and solid is found again in a strip, by vector passes over whole rows.
# Both searches only read the grid, and painting checks nothing once it has begun, so an error
# leaves the grid as it was.
#
# From tiles.pxi: Tile, TileSet, is_finished, tiles_free.
# From tile_search.pxi: Search, UNFINISHED, explore, paint_tiles, start_search.
# From strip_search.pxi: Extent, SAMPLE_EVERY, SPARSEST, TOO_THIN, fill_strip, with_margins.

from cpython.pycapsule cimport PyCapsule_New

from cysweeper._core.base.gil cimport restore_gil
from cysweeper._core.base.memory cimport PY_SSIZE_T_MAX
from cysweeper._core.base.primitives cimport count_bits
from cysweeper._core.fill.changes cimport Changes
from cysweeper._core.fill.grid cimport Grid, Window

include "tiles.pxi"
include "tile_scan.pxi"
include "tile_sweep.pxi"
include "tile_paint.pxi"
include "tile_search.pxi"
include "strip.pxi"
include "strip_scan.pxi"
include "strip_passes.pxi"
include "strip_blocks.pxi"
include "strip_paint.pxi"
include "strip_search.pxi"


cdef enum:
    FIRST_VISITS = 10  # tiles are visited this often before a strip is first considered
    WIDE = 320  # columns. Tiles are as fast on a narrower opening, unless it winds about
    WINDING = 4  # an opening winds about if it takes this many visits for each tile


cdef Py_ssize_t flood_fill(
    const Grid* grid, Py_ssize_t row, Py_ssize_t col, Changes* changes
) noexcept nogil:
    """Open all that the blank cell at (row, col) reaches. The result is as for `click`.

    The caller must hold the GIL if `grid.release_gil` is set, and need not otherwise.
    """
    cdef Grid one_row
    if grid.cols == 1 and grid.stride == 1 and not grid.adapter:
        # The same bytes, read as a row, fill 64 at a time.
        one_row = grid[0]
        one_row.rows, one_row.cols = 1, grid.rows
        grid, row, col = &one_row, 0, row

    cdef Search search
    cdef Extent extent
    cdef Py_ssize_t result, visits = FIRST_VISITS
    if grid.cols < WIDE or grid.adapter:
        visits = PY_SSIZE_T_MAX
    search.gil = NULL
    start_search(&search, grid, row, col)
    # The limit on visits doubles, so all that is thrown away costs a fixed multiple of the rest.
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
    cdef Py_ssize_t visited_left = left, visited_right = 0, cells = 0
    while tile:
        window = tile.window
        top, bottom = min(top, window.top), max(bottom, window.top + window.height)
        left, right = min(left, window.left), max(right, window.left + window.width)
        if tile.known_rows:
            visited_left = min(visited_left, window.left)
            visited_right = max(visited_right, window.left + window.width)
            cells += estimate_tile(tile)
        tile = tile.older
    # An outermost tile that still awaits its visit means that the opening goes on that way.
    cdef Py_ssize_t west = (right - left) // 2 if left < visited_left else 0
    cdef Py_ssize_t east = (right - left) // 2 if right > visited_right else 0
    extent[0] = with_margins(tiles.grid, Extent(left, right, cells), west, east)
    if right - left < WIDE and visits < WINDING * tiles.size:
        return False
    return (bottom - top) * (extent.right - extent.left) < SPARSEST * cells


cdef inline Py_ssize_t estimate_tile(const Tile* tile) noexcept nogil:
    """About how many of its cells have been reached."""
    cdef Py_ssize_t height = tile.window.height, row = min(height, SAMPLE_EVERY) // 2, cells = 0
    if is_finished(tile):
        return height * tile.window.width
    while row < height:
        cells += count_bits(tile.blank[row] & tile.marked[row])
        row += SAMPLE_EVERY
    return cells * min(height, SAMPLE_EVERY)


FLOOD_FILL = PyCapsule_New(<void*>flood_fill, NULL, NULL)
