# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, auto_pickle=False
# cython: freethreading_compatible=True
"""The fuzzer's compiled half: the rules a cell at a time, and loops that hold the engine to them.

It shares no code with the engine. After every move it compares the result, and every byte of
the memory that the board lies in.
"""

import numpy as np

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcmp

from cysweeper cimport capi


cdef enum:
    MINE = 9
    HIDDEN = 10
    FLAG = 11
    EXPLODED = 12
    TILE = 64  # an opening that is higher or wider than this cannot lie in one tile


cdef void* address(array) except NULL:
    return <void*><size_t>array.__array_interface__["data"][0]


cdef class Referee:
    """Draws the moves of one case, and counts those that were found right."""

    cdef readonly Py_ssize_t moves, idle_moves, openings, across_seams, large_openings, work
    cdef uint64_t state

    def __init__(self, seed):
        self.state = seed

    cdef inline Py_ssize_t below(self, Py_ssize_t limit) noexcept:
        self.state = self.state * 6364136223846793005ULL + 1442695040888963407ULL
        return (self.state >> 32) * limit >> 32

    cdef Py_ssize_t pick(self, Model model, bint safe) noexcept:
        """Mostly a cell that is not open yet."""
        cdef Py_ssize_t _try, cell = 0
        for _try in range(12):
            cell = model.cell_at(self.below(model.rows), self.below(model.cols))
            if model.cells[cell] == HIDDEN and not (safe and model.mines[cell]):
                break
            if model.cells[cell] == MINE and not safe:
                break
        return cell

    cdef int judge(self, Model model, Py_ssize_t cell, Py_ssize_t result) except -1:
        cdef Py_ssize_t changed = model.logged - model.move_start
        if result != changed or memcmp(model.memory, model.image, model.size):
            wrong = np.flatnonzero(model.engine_array != model.image_array)
            raise AssertionError(
                f"move {self.moves}, at {model.position(cell)} of {model.rows}x{model.cols}: "
                f"{result} cells changed where {changed} should; wrong bytes at {wrong[:9]}"
            )
        self.moves += 1
        self.idle_moves += changed == 0
        self.openings += model.widest_opening > 1
        self.across_seams += model.widest_opening > TILE
        self.large_openings += changed > 50_000
        self.work += 8 + changed + model.size // 512
        return 0

    def click(self, Model model, engine, Py_ssize_t work, Py_ssize_t keep):
        """Click on a board, and keep one move in `keep`. The others are taken back.

        `engine` is a function of row and col, or None for `capi.reveal`, or the address of a
        layout for `capi.reveal_view`.
        """
        cdef uint8_t* first = model.memory + model.offsets[model.cell_at(0, 0)]
        cdef uint8_t* layout = <uint8_t*><size_t>engine if isinstance(engine, int) else NULL
        cdef Py_ssize_t cell, row, col, result, rows = model.rows, cols = model.cols
        while self.work < work:
            cell = self.pick(model, self.below(8))
            row, col = cell // model.width - 1, cell % model.width - 1
            model.start_move()
            model.reveal(cell)
            if layout:
                result = capi.reveal_view(first, layout, rows, cols, model.stride, row, col)
            elif engine is None:
                result = capi.reveal(first, rows, cols, model.stride, row, col)
            else:
                found = engine(row, col)
                result = found if isinstance(found, int) else model.check_positions(found)
            self.judge(model, cell, result)
            if not result:
                model.take_back(self.below(model.logged + 1) // 4)
            elif self.below(keep):
                model.take_back(model.move_start)

    def play(self, Model model, game, Py_ssize_t work):
        """Reveal, flag and chord in a game whose mines are laid, until just after its end."""
        cdef Py_ssize_t cell, row, col, kind, result, moves_left = 4 * model.rows * model.cols
        cdef bint on
        reveal, flag, chord = game.reveal, game.flag, game.chord
        while moves_left and self.work < work:
            moves_left = min(moves_left - 1, 2) if model.status() else moves_left - 1
            kind, cell = self.below(10), self.pick(model, self.below(100))
            if kind >= 6:  # next to that cell, and a flag mostly on a mine
                cell = model.nearby(cell, self.below(8), kind < 9 and self.below(20))
            elif model.mines[cell] and self.below(4):
                kind = 6
            row, col = cell // model.width - 1, cell % model.width - 1
            model.start_move()
            if kind < 6:
                if not model.status():
                    model.reveal(cell)
                result = reveal(row, col)
            elif kind < 9 and model.cells[cell] >= HIDDEN:
                on = model.cells[cell] == HIDDEN or not self.below(4)
                model.flag(cell, on)
                result = flag(row, col, on)
            else:
                model.chord(cell)
                result = chord(row, col)
            self.judge(model, cell, result)
            if not moves_left or not self.below(32):
                model.check_positions(game.changed)
                assert (game.status, game.n_safe_left) == (model.status(), model.safe_left)
            if model.logged == model.move_start and moves_left > 8:
                moves_left -= 8  # a game that is stuck behind wrong flags soon ends

    def step(self, list models, batch, Py_ssize_t work):
        """Step a batch whose mines are laid, until half of its games have ended."""
        actions, results = np.empty((2, len(models)), np.intp)
        cdef Py_ssize_t* action = <Py_ssize_t*>address(actions)
        cdef Py_ssize_t* result = <Py_ssize_t*>address(results)
        cdef const uint8_t* status = <uint8_t*>address(batch.status)
        cdef Py_ssize_t i, cell, ended = 0
        cdef Model model
        while 2 * ended < len(models) and self.work < work:
            for i, model in enumerate(models):
                cell = self.pick(model, self.below(100))
                action[i] = (cell // model.width - 1) * model.cols + cell % model.width - 1
                model.start_move()
                if not model.status():
                    model.reveal(cell)
            results[:] = batch.step(actions)
            ended = 0
            for i, model in enumerate(models):
                cell = model.cell_at(action[i] // model.cols, action[i] % model.cols)
                self.judge(model, cell, result[i])
                assert status[i] == model.status()
                ended += status[i] != 0


cdef class Model:
    """What a board or a view should hold. Its cells are numbered with a border of open ones."""

    cdef Py_ssize_t rows, cols, width, stride, size
    cdef uint8_t* cells
    cdef uint8_t* mines
    cdef uint8_t* memory  # the engine's
    cdef uint8_t* image  # what that should be
    cdef Py_ssize_t* offsets  # of each cell in those two
    cdef Py_ssize_t* log  # the opened cells, in order, and then any flag that this move changed
    cdef Py_ssize_t logged, move_start, widest_opening, safe_left
    cdef Py_ssize_t[8] around
    cdef bint is_board, cascade, lost, flagged
    cdef object engine_array, image_array, arrays

    def __init__(self, memory, grid, layout=None, cascade=True):
        """`grid` lies in the flat array `memory`. It is a view if it has a layout."""
        self.rows, self.cols = grid.shape
        self.width, self.stride, self.size = self.cols + 2, grid.strides[0], memory.size
        self.is_board, self.cascade = layout is None, cascade
        cells, mines = np.zeros((2, self.rows + 2, self.width), np.uint8)
        offsets, log = np.zeros((2, self.rows + 2, self.width), np.intp)
        cells[1:-1, 1:-1], mines[1:-1, 1:-1] = grid, grid == MINE if self.is_board else layout
        offsets[1:-1, 1:-1] = np.add.outer(
            np.arange(self.rows) * self.stride + (grid.ctypes.data - memory.ctypes.data),
            np.arange(self.cols) * grid.strides[1],
        )
        self.safe_left = np.count_nonzero((cells >= HIDDEN) & (mines == 0))
        self.engine_array, self.image_array = memory, memory.copy()
        self.arrays = cells, mines, offsets, log
        self.cells, self.mines = <uint8_t*>address(cells), <uint8_t*>address(mines)
        self.offsets, self.log = <Py_ssize_t*>address(offsets), <Py_ssize_t*>address(log)
        self.memory, self.image = <uint8_t*>address(memory), <uint8_t*>address(self.image_array)
        self.around = [r * self.width + c for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c]

    cdef inline Py_ssize_t cell_at(self, Py_ssize_t row, Py_ssize_t col) noexcept:
        return (row + 1) * self.width + col + 1

    cdef tuple position(self, Py_ssize_t cell):
        return cell // self.width - 1, cell % self.width - 1

    cdef Py_ssize_t nearby(self, Py_ssize_t cell, Py_ssize_t turn, bint mine) noexcept:
        """A neighbour that is a mine, or one that shows a number. Failing that, the cell."""
        cdef Py_ssize_t i, other
        for i in range(8):
            other = cell + self.around[(turn + i) % 8]
            if self.mines[other] if mine else 0 < self.cells[other] < MINE:
                return other
        return cell

    cdef inline int status(self) noexcept:
        return 2 if self.lost else self.safe_left == 0

    cdef inline void start_move(self) noexcept:
        self.logged -= self.flagged
        self.move_start, self.widest_opening, self.flagged = self.logged, 0, False

    cdef inline void show(self, Py_ssize_t cell, uint8_t code) noexcept:
        self.cells[cell] = self.image[self.offsets[cell]] = code
        self.log[self.logged] = cell
        self.logged += 1

    cdef inline void show_number(self, Py_ssize_t cell) noexcept:
        cdef int i, number = 0
        for i in range(8):
            number += self.mines[cell + self.around[i]]
        self.show(cell, number)
        self.safe_left -= 1

    cdef void reveal(self, Py_ssize_t cell) noexcept:
        """Breadth first, with the log for a queue."""
        cdef Py_ssize_t i, start = self.logged, done = start
        if self.cells[cell] != HIDDEN and self.cells[cell] != MINE:
            return
        if self.mines[cell]:
            self.show(cell, EXPLODED)
            self.mines[cell], self.lost = not self.is_board, True  # only M counts on a board
            return
        self.show_number(cell)
        while self.cascade and done < self.logged:
            cell = self.log[done]
            done += 1
            if self.cells[cell] == 0:
                for i in range(8):
                    if self.cells[cell + self.around[i]] == HIDDEN:
                        self.show_number(cell + self.around[i])
        if self.logged > start + 1:
            self.widest_opening = max(self.widest_opening, self.extent(start))

    cdef Py_ssize_t extent(self, Py_ssize_t start) noexcept:
        """The longer side of the box round the cells logged from `start` on."""
        cdef Py_ssize_t i, row, col, top = self.rows, left = self.cols, bottom = 0, right = 0
        for i in range(start, self.logged):
            row = <unsigned int>self.log[i] // <unsigned int>self.width
            col = self.log[i] - row * self.width
            top, bottom = min(top, row), max(bottom, row)
            left, right = min(left, col), max(right, col)
        return max(bottom - top, right - left) + 1

    cdef void flag(self, Py_ssize_t cell, bint on) noexcept:
        if not self.status() and self.cells[cell] == (HIDDEN if on else FLAG):
            self.show(cell, FLAG if on else HIDDEN)
            self.flagged = True

    cdef void chord(self, Py_ssize_t cell) noexcept:
        cdef int i, flags = 0
        for i in range(8):
            flags += self.cells[cell + self.around[i]] == FLAG
        if not self.status() and self.cells[cell] == flags:
            for i in range(8):
                self.reveal(cell + self.around[i])

    cdef void take_back(self, Py_ssize_t logged) noexcept:
        """Cover the latest cells again, in the engine's memory too."""
        cdef Py_ssize_t cell
        while self.logged > logged:
            self.logged -= 1
            cell = self.log[self.logged]
            self.mines[cell] |= self.cells[cell] == EXPLODED
            self.cells[cell] = MINE if self.is_board and self.mines[cell] else HIDDEN
            self.image[self.offsets[cell]] = self.memory[self.offsets[cell]] = self.cells[cell]

    cdef Py_ssize_t check_positions(self, positions) except -1:
        """They must be the cells of this move, in row-major order. Returns how many there are."""
        expected = np.sort(self.arrays[3].ravel()[self.move_start:self.logged])
        assert np.array_equal(positions @ (self.width, 1) + self.width + 1, expected), positions
        return len(positions)
