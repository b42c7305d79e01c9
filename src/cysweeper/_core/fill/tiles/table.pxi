# Making the tiles as the search comes to them, and finding them again.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from cysweeper._core.base.memory cimport (
    Arena, allocate, arena_add_chunk, arena_free, arena_take, release
)
from cysweeper._core.base.random cimport splitmix
from cysweeper._core.fill.grid cimport Grid, Window
from cysweeper._core.fill.tiles.tile cimport (
    GUARD, NORTH, PITCH, SIDE, SOUTH, VECTOR_WORDS, WEST, Direction, Tile, TileSet, owned
)


cdef inline void tiles_init(
    TileSet* tiles, const Grid* grid, Py_ssize_t row, Py_ssize_t col
) noexcept nogil:
    """Centre the first tile on the click, so that a small opening stays inside it."""
    cdef Window window = Window(
        max(0, min(row - SIDE // 2, grid.rows - SIDE)),
        max(0, min(col - SIDE // 2, grid.cols - SIDE)),
        <int>min(grid.rows, SIDE),
        <int>min(grid.cols, SIDE),
    )
    tiles.grid, tiles.arena = grid, Arena(NULL, NULL, 0)
    tiles.slots, tiles.newest, tiles.spare_planes = NULL, NULL, NULL
    tiles.capacity = tiles.size = 0
    add_tile(tiles, &tiles.first, window, tiles.first_planes, tiles.first_copy)


cdef inline void tiles_free(TileSet* tiles) noexcept nogil:
    if tiles.slots:
        release(tiles.slots)
        arena_free(&tiles.arena)


cdef inline Py_ssize_t plane_words(Window window) noexcept nogil:
    return 2 * window.height + 3 * GUARD + VECTOR_WORDS


cdef inline void add_tile(
    TileSet* tiles, Tile* tile, Window window, uint64_t* planes, uint8_t* copy
) noexcept nogil:
    """Set up an unread tile. `copy` takes its cells if the grid has an adapter."""
    cdef const Grid* grid = tiles.grid
    memset(planes, 0, plane_words(window) * sizeof(uint64_t))
    tile.blank = planes + GUARD
    tile.marked = tile.blank + window.height + GUARD
    if grid.adapter:
        tile.cells, tile.stride = copy, window.width
    else:
        tile.cells, tile.stride = grid.cells + window.top * grid.stride + window.left, grid.stride
    tile.window = window
    tile.own_rows = owned(window.top, window.height, grid.rows)
    tile.own_cols = owned(window.left, window.width, grid.cols)
    tile.known_rows = tile.reached_rows = tile.new_rows = tile.pending_rows = 0
    tile.on_stack = False
    memset(tile.neighbors, 0, sizeof(tile.neighbors))
    tile.older, tiles.newest = tiles.newest, tile
    tiles.size += 1


cdef inline Tile* neighbor(TileSet* tiles, Tile* tile, Direction direction) noexcept nogil:
    """The adjacent tile, or NULL if there is no memory for it."""
    cdef Tile** link = &tile.neighbors[<int>direction]
    if not link[0]:
        link[0] = find_tile(tiles, adjacent(tiles.grid, tile.window, direction))
        if link[0]:
            link[0].neighbors[<int>direction ^ 1] = tile
    return link[0]


cdef inline Window adjacent(const Grid* grid, Window window, Direction direction) noexcept nogil:
    if direction == NORTH:
        window.height = <int>min(window.top + 2, SIDE)
        window.top += 2 - window.height
    elif direction == SOUTH:
        window.top += window.height - 2
        window.height = <int>min(grid.rows - window.top, SIDE)
    elif direction == WEST:
        window.width = <int>min(window.left + 2, SIDE)
        window.left += 2 - window.width
    else:
        window.left += window.width - 2
        window.width = <int>min(grid.cols - window.left, SIDE)
    return window


cdef Tile* find_tile(TileSet* tiles, Window window) noexcept nogil:
    if 2 * tiles.size >= tiles.capacity and not grow_table(tiles):
        return NULL
    cdef Tile** slot = slot_for(tiles, window)
    if slot[0]:
        return slot[0]
    cdef Window largest = tiles.first.window
    cdef Py_ssize_t size = sizeof(Tile) + (largest.height * SIDE if tiles.grid.adapter else 0)
    cdef Py_ssize_t planes_size = plane_words(largest) * sizeof(uint64_t)
    if tiles.arena.unused < size + planes_size:
        if not arena_add_chunk(&tiles.arena, next_chunk(tiles), size + planes_size):
            return NULL
    slot[0] = <Tile*>arena_take(&tiles.arena, size)
    cdef uint64_t* planes = tiles.spare_planes
    if planes:
        tiles.spare_planes = next_spare(planes)[0]
    else:
        planes = <uint64_t*>arena_take(&tiles.arena, planes_size)
    add_tile(tiles, slot[0], window, planes, <uint8_t*>(slot[0] + 1))
    return slot[0]


cdef inline uint64_t** next_spare(uint64_t* planes) noexcept nogil:
    return <uint64_t**>planes


cdef inline void finish(TileSet* tiles, Tile* tile) noexcept nogil:
    """Mark a tile as finished, and keep its planes for a later tile to reuse."""
    cdef uint64_t* planes = tile.blank - GUARD
    next_spare(planes)[0], tiles.spare_planes = tiles.spare_planes, planes
    tile.blank = tile.marked = NULL


cdef inline Py_ssize_t next_chunk(const TileSet* tiles) noexcept nogil:
    """How many tiles to allocate at once. It is never more than the grid can still need.

    Chunks grow fast, because pages cost nothing until they are touched, and because malloc keeps
    a few large blocks for the next click but would hand many small ones back to the system.
    """
    cdef Py_ssize_t most = lines_of_tiles(tiles.grid.rows) * lines_of_tiles(tiles.grid.cols)
    return min(max(32, 16 * tiles.size), most - tiles.size)


cdef inline Py_ssize_t lines_of_tiles(Py_ssize_t extent) noexcept nogil:
    return 1 if extent <= SIDE else extent // PITCH + 2


cdef Tile** slot_for(TileSet* tiles, Window window) noexcept nogil:
    """The slot that holds this window's tile, or the empty one where it belongs."""
    cdef uint64_t i = splitmix(window.top * tiles.grid.cols + window.left, 1)
    cdef Tile** slot
    while True:
        slot = &tiles.slots[i & (tiles.capacity - 1)]
        if not slot[0] or (slot[0].window.top == window.top and slot[0].window.left == window.left):
            return slot
        i += 1


cdef bint grow_table(TileSet* tiles) noexcept nogil:
    cdef Py_ssize_t capacity = max(32, 4 * tiles.capacity)
    cdef Tile** slots = <Tile**>allocate(capacity, sizeof(Tile*))
    if not slots:
        return False
    memset(slots, 0, capacity * sizeof(Tile*))
    release(tiles.slots)
    tiles.slots, tiles.capacity = slots, capacity
    cdef Tile* tile = tiles.newest
    while tile:
        slot_for(tiles, tile.window)[0] = tile
        tile = tile.older
    return True
