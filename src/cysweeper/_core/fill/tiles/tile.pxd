# Tiles: windows of up to 64 x 64 cells, held as one word a row, and the set of those in use.
#
# Adjacent tiles overlap by two cells. A tile *owns* all its cells except the outermost line on
# each side that has a neighbour. That line, its *rim*, is there so that the tile sees everything
# round the cells it owns, and can count and open them without looking at another tile.

from libc.stdint cimport uint8_t, uint64_t

from cysweeper._core.base.memory cimport Arena
from cysweeper._core.base.primitives cimport Patch, low_bits
from cysweeper._core.fill.grid cimport Grid, Window


cdef enum:
    SIDE = 64
    PITCH = SIDE - 2  # from one tile to the next
    GUARD = 2  # zero rows before and after each plane, so that no loop tests for an end
    VECTOR_WORDS = 4  # spare words after the planes, since painting reads whole vectors

cdef enum Direction:
    NORTH, SOUTH, WEST, EAST  # opposites differ in the lowest bit

cdef struct Tile:
    Window window
    uint64_t own_rows
    uint64_t own_cols
    uint8_t* cells  # the window's first cell, in the grid or in a copy made through its adapter
    Py_ssize_t stride
    # A marked cell has been reached if it is blank, and is a mine if it is not. That saves a third
    # plane. No blank cell touches a mine, so a sweep that spreads from a mine reaches nothing.
    # A *finished* tile has no planes: all the cells it owns are blank, and have been reached.
    uint64_t* blank  # hidden and next to no mine; a rim cell is set only once it is reached
    uint64_t* marked
    # Sets of rows, with one bit for each.
    uint64_t known_rows  # the owned rows that have been read
    uint64_t reached_rows
    uint64_t new_rows  # reached since the last visit; not zero while another visit is due
    uint64_t pending_rows  # there may be more to reach in these
    bint on_stack
    bint has_mines
    bint has_walls  # cells that are open or flagged, in the owned columns
    bint irregular  # most rows differ in their mines from the row before, as above about 2% mines
    Tile* below_on_stack
    Tile* older  # all tiles form a list, from the newest to the first
    Tile* neighbors[4]

# The rows and the columns in which a visit has reached new cells.
cdef struct Growth:
    uint64_t rows
    uint64_t cols

# The tiles in use are found through a hash table. An array with a slot for every tile of the
# grid would make a small opening cost more on a large board.
cdef struct TileSet:
    const Grid* grid
    Tile** slots  # open addressing, at most half full; NULL until there is a second tile
    Py_ssize_t capacity
    Py_ssize_t size
    Tile* newest
    Arena arena
    uint64_t* spare_planes  # a list, linked through the first word of each
    # The first tile needs no heap, and on a small board it is the only one.
    Tile first
    uint64_t first_planes[2 * SIDE + 3 * GUARD + VECTOR_WORDS]
    uint8_t first_copy[SIDE * SIDE]


cdef inline uint64_t owned(Py_ssize_t start, int length, Py_ssize_t extent) noexcept nogil:
    """Along one axis, the lines of a window that are not its rim."""
    return low_bits(length - (start + length < extent)) - (start > 0)


cdef inline Patch rows_of(const Tile* tile, int first, int height) noexcept nogil:
    return Patch(tile.cells + first * tile.stride, tile.stride, tile.window.width, height)


cdef inline bint is_finished(const Tile* tile) noexcept nogil:
    return tile != NULL and not tile.blank
