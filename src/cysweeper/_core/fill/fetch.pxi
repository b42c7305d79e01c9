# Getting a tile's cells from memory in time. Nothing here changes a result.
# From tiles.pxi: PITCH, SIDE, Tile.

from libc.stdint cimport uint8_t

from cysweeper._core.base.primitives cimport Patch, prefetch, touch
from cysweeper._core.fill.grid cimport Grid, Window


cdef enum:
    CACHED_CELLS = 1 << 22  # a larger grid is taken to be out of the cache
    CACHE_LINE = 64
    TILES_AT_ONCE = 16


cdef inline int heading_of(const Tile* tile, const Tile* later) noexcept nogil:
    """1 if work goes east from the one tile to the other, -1 if west, and otherwise 0."""
    if not later or later.window.top != tile.window.top:
        return 0
    return (later.window.left > tile.window.left) - (later.window.left < tile.window.left)


cdef inline Patch fetch_rows(
    const Grid* grid, const Tile* tile, int first, int height, int heading
) noexcept nogil:
    """Some rows of a tile. Working on them prefetches those of the next tile on this heading."""
    if grid.rows * grid.cols > CACHED_CELLS and not -SIDE <= tile.stride <= SIDE:
        warm_up(grid, tile.cells + first * tile.stride, tile.window, height, heading)
    cdef Py_ssize_t ahead = heading * PITCH + (heading > 0) * (SIDE - 1)
    return Patch(tile.cells + first * tile.stride, tile.stride, tile.window.width, height, ahead)


cdef inline void fetch_tile(const Tile* tile) noexcept nogil:
    """Its planes, and the next one's header, since painting goes backwards through the arena."""
    cdef size_t line
    if tile.blank:
        for line in range(2 * SIDE * sizeof(tile.blank[0]) // CACHE_LINE + 1):
            prefetch(<char*>tile.blank + line * CACHE_LINE)
    if tile.older:
        for line in range(sizeof(Tile) // CACHE_LINE + 1):
            prefetch(<char*>tile.older + line * CACHE_LINE)


cdef void warm_up(
    const Grid* grid, const uint8_t* cells, Window window, int height, int heading
) noexcept nogil:
    """A loop this short waits for many rows from memory at once, where the real work would not.

    Memory is twice as fast in long stretches, so now and then it takes in the tiles ahead.
    """
    cdef Py_ssize_t _row, col, start = 0, stop = window.width
    if window.left // PITCH % TILES_AT_ONCE == 0:
        if heading > 0:
            stop = min(TILES_AT_ONCE * PITCH, grid.cols - window.left)
        elif heading < 0:
            start = -min((TILES_AT_ONCE - 1) * PITCH, window.left)
    for _row in range(height):
        col = start
        while col < stop:
            touch(cells + col)
            col += CACHE_LINE
        touch(cells + stop - 1)
        cells += grid.stride
