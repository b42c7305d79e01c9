"""Boards of characters: clicking on them in place, and encoding them as uint8."""

from cysweeper._boards.codes import CHARACTERS

cimport cython
cimport numpy as cnp
from cpython.list cimport PyList_GET_ITEM, PyList_GET_SIZE
from cpython.object cimport PyObject
from cpython.ref cimport Py_XDECREF, Py_XINCREF
from cpython.sequence cimport PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS
from cpython.unicode cimport PyUnicode_GET_LENGTH, PyUnicode_READ_CHAR
from cpython.version cimport PY_VERSION_HEX
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from cysweeper._core.base.checks cimport (
    Position, as_integer, as_pair, check_shape, check_writable, read_position, show, unknown_cell
)
from cysweeper._core.base.primitives cimport EACH_BYTE, bit, lowest_bit, prefetch
from cysweeper._core.codes cimport BLANK, HIDDEN, LAST_CODE, MINE, NO_MEMORY
from cysweeper._core.fill.click cimport click_through_adapter
from cysweeper._core.fill.grid cimport Adapter, Grid, Window, board_grid


cdef extern from "Python.h":
    Py_ssize_t Py_REFCNT(PyObject* value)
    void Py_SET_REFCNT(PyObject* value, Py_ssize_t count)
    void replace_item "PyList_SET_ITEM"(object items, Py_ssize_t index, PyObject* item)

cnp.import_array()

cdef enum:
    UNKNOWN = 255
    MANY_COLS = 256
    ROWS_AHEAD = 3
    LARGEST_IN_OPENING = 5  # of the numbers, since each is next to a blank cell

cdef list strings = list(CHARACTERS)  # keeps the addresses below alive
cdef PyObject* string_of_code[LAST_CODE + 1]
cdef uint32_t letter_of_code[LAST_CODE + 1]
cdef uint64_t tally_of_code[LARGEST_IN_OPENING + 1]  # 1 in a byte of its own
cdef uint8_t[2][128] code_of_ascii  # for a click, and for encoding

# Python keeps one shared object for each one-character string, and nearly all cells hold those.
# So a table indexed by address finds a cell's code, with no branch on what the cell holds. An
# entry is the address XOR the code. Another address with that slot differs in a high bit.
cdef size_t[512] shared_strings


cdef inline size_t* slot_of(PyObject* item) noexcept:
    return &shared_strings[<size_t>item // sizeof(size_t) & 511]


cdef fill_tables():
    memset(code_of_ascii, UNKNOWN, sizeof(code_of_ascii))
    for code, string in enumerate(strings):
        string_of_code[code], letter_of_code[code] = <PyObject*>string, ord(string)
        slot_of(<PyObject*>string)[0] = <size_t><PyObject*>string ^ code
        code_of_ascii[False][ord(string)] = code_of_ascii[True][ord(string)] = code
    for code in range(LARGEST_IN_OPENING + 1):
        tally_of_code[code] = bit(8 * code)
    # Only encoding accepts "0". A click writes "B", and would leave two spellings of a blank.
    code_of_ascii[True][ord("0")] = BLANK


fill_tables()


cdef inline uint64_t replace_hidden(
    PyObject** items, uint64_t cells, const uint8_t* codes
) noexcept:
    """Write an opening over the shared "E". Returns the cells from the first other object on.

    Changing two reference counts for each cell would make each wait for the last, so they are
    settled at the end. `strings` keeps "E" alive, so no finaliser can run before that.
    """
    cdef PyObject* hidden = string_of_code[<int>HIDDEN]
    cdef uint64_t tally = 0
    cdef Py_ssize_t i, code
    while cells:
        i = <unsigned>lowest_bit(cells)
        code = codes[i]
        if items[i] != hidden or code > LARGEST_IN_OPENING:  # the board may have been changed
            break
        items[i] = string_of_code[code]
        tally += tally_of_code[code]
        cells &= cells - 1
    for code in range(LARGEST_IN_OPENING + 1):
        add_references(string_of_code[code], tally >> 8 * code & 255)
    add_references(hidden, -<Py_ssize_t>(tally * EACH_BYTE >> 56))  # the sum of the bytes
    return cells


cdef inline void add_references(PyObject* string, Py_ssize_t count) noexcept:
    if PY_VERSION_HEX < 0x030C0000:  # later the shared strings are immortal, and keep no count
        Py_SET_REFCNT(string, Py_REFCNT(string) + count)


cdef class Characters:
    """A board that is read and written a stretch of one row at a time. See `Adapter`."""

    cdef object board
    cdef Py_ssize_t rows, cols
    cdef bint read_only  # it is being encoded, not clicked on
    cdef object error  # the fill cannot pass exceptions on, so one is kept here until it returns

    @cython.final
    cdef uint8_t code_of_item(self, object item, Py_ssize_t row, Py_ssize_t col) except UNKNOWN:
        """Reads the string itself, so that no `__eq__` of a subclass runs."""
        cdef uint8_t code = UNKNOWN
        if isinstance(item, str) and PyUnicode_GET_LENGTH(item) == 1:
            # 127 is no cell, so it can stand for every character beyond ASCII.
            code = code_of_ascii[self.read_only][min(<int>PyUnicode_READ_CHAR(item, 0), 127)]
        if code == UNKNOWN:
            raise unknown_cell("board", row, col, item)
        return code

    cdef int load(self, Py_ssize_t row, Py_ssize_t col, Py_ssize_t n, uint8_t* codes) except -1:
        raise NotImplementedError

    cdef int store(
        self, Py_ssize_t row, Py_ssize_t col, int n, uint64_t cells, const uint8_t* codes
    ) except -1:
        raise NotImplementedError


@cython.final
cdef class Lists(Characters):
    """A list of rows. Another thread or a finaliser may resize one, so each use checks lengths."""

    cdef dict shared_rows  # from id to row, for each list that might be in the board twice

    @cython.boundscheck(True)
    cdef object row_at(self, Py_ssize_t row):
        if isinstance(self.board, list):
            return (<list>self.board)[row]
        return (<tuple>self.board)[row]

    cdef bint has_one_reference(self, Py_ssize_t row) noexcept:
        """Such a list cannot be in the board twice. Skipping that check halves a small click."""
        with cython.critical_section(self.board):
            return (
                row < PySequence_Fast_GET_SIZE(self.board)
                and Py_REFCNT(PySequence_Fast_ITEMS(self.board)[row]) == 1
            )

    cdef object checked_row(self, Py_ssize_t row):
        cdef bint unshared = self.has_one_reference(row)
        line = self.row_at(row)
        if isinstance(line, list):
            if not unshared:
                self.check_not_repeated(line, row)
        elif not hasattr(line, "__len__"):
            raise ValueError(f"board must be 2-D, but row {row} is {show(line)}")
        elif not (self.read_only and isinstance(line, (str, tuple))):
            raise TypeError(
                f"row {row} of board must be a list, not {type(line).__name__}: use list(row)"
            )
        return line

    cdef void fetch_ahead(self, Py_ssize_t row, Py_ssize_t col):
        """Prefetch a later row. They lie too far apart in memory for the processor to predict."""
        cdef Py_ssize_t i
        if self.cols > MANY_COLS and row + ROWS_AHEAD < self.rows:
            line = self.row_at(row + ROWS_AHEAD)
            if isinstance(line, list):
                for i in range(col, min(col + 72, PyList_GET_SIZE(line)), 8):
                    prefetch(PySequence_Fast_ITEMS(line) + i)

    cdef int check_not_repeated(self, object line, Py_ssize_t row) except -1:
        if self.shared_rows is None:
            self.shared_rows = {}
        other = self.shared_rows.setdefault(<size_t><PyObject*>line, row)
        if other != row:
            raise ValueError(
                f"rows {other} and {row} of board are the same list: "
                "build it with a comprehension, not with [row] * n"
            )
        return 0

    cdef int load(self, Py_ssize_t row, Py_ssize_t col, Py_ssize_t n, uint8_t* codes) except -1:
        cdef Py_ssize_t i
        cdef PyObject** items
        cdef size_t code, all_codes = 0
        self.fetch_ahead(row, col)
        line = self.checked_row(row)
        if not isinstance(line, list):
            line = list(line)
        with cython.critical_section(line):
            if PyList_GET_SIZE(line) != self.cols:
                raise ValueError(
                    f"board is ragged: row {row} has {len(line)} cells, and row 0 has {self.cols}"
                )
            items = PySequence_Fast_ITEMS(line) + col
            for i in range(n):
                code = slot_of(items[i])[0] ^ <size_t>items[i]
                all_codes |= code
                codes[i] = <uint8_t>code
            if all_codes >= 16:
                for i in range(n):
                    codes[i] = self.code_of_item(<object>items[i], row, col + i)
        return 0

    cdef int store(
        self, Py_ssize_t row, Py_ssize_t col, int n, uint64_t cells, const uint8_t* codes
    ) except -1:
        cdef Py_ssize_t i
        cdef PyObject* old
        cdef PyObject* new
        self.fetch_ahead(row, col)
        line = self.row_at(row)
        if not isinstance(line, list):
            raise RuntimeError("board changed during the click")
        with cython.critical_section(line):
            if n > 1 and PyList_GET_SIZE(line) == self.cols:
                cells = replace_hidden(PySequence_Fast_ITEMS(line) + col, cells, codes)
            while cells:
                i = lowest_bit(cells)
                cells &= cells - 1
                if col + i >= PyList_GET_SIZE(line):
                    raise RuntimeError("board changed during the click")
                old, new = PyList_GET_ITEM(line, col + i), string_of_code[codes[i]]
                Py_XINCREF(new)
                replace_item(line, col + i, new)
                Py_XDECREF(old)
        return 0


# NumPy has no lock for the objects in an array, and any number of arrays may share a cell, so
# one lock guards them all. With a GIL, taking it does nothing.
cdef object cell_lock = object()


cdef inline object object_in(const char* cell):
    cdef PyObject* item = NULL
    with cython.critical_section(cell_lock):
        memcpy(&item, cell, sizeof(item))  # a field of a record may be unaligned
        return <object>item if item else None


cdef inline int replace_object(char* cell, PyObject* new) except -1:
    """NumPy releases the old object first, so its finaliser could let another thread read it."""
    cdef PyObject* old = NULL
    with cython.critical_section(cell_lock):
        Py_XINCREF(new)
        memcpy(&old, cell, sizeof(old))
        memcpy(cell, &new, sizeof(new))
    Py_XDECREF(old)
    return 0


cdef class Array(Characters):
    """An array of dtype U1 or object."""

    cdef char* first
    cdef Py_ssize_t down, across
    cdef bint objects

    cdef int load(self, Py_ssize_t row, Py_ssize_t col, Py_ssize_t n, uint8_t* codes) except -1:
        cdef char* cell = self.first + row * self.down + col * self.across
        cdef Py_ssize_t i
        for i in range(n):
            if self.objects:
                item = object_in(cell + i * self.across)
            else:
                item = cnp.PyArray_GETITEM(self.board, cell + i * self.across)
            codes[i] = self.code_of_item(item, row, col + i)
        return 0

    cdef int store(
        self, Py_ssize_t row, Py_ssize_t col, int n, uint64_t cells, const uint8_t* codes
    ) except -1:
        cdef char* cell = self.first + row * self.down + col * self.across
        cdef Py_ssize_t i
        while cells:
            i = lowest_bit(cells)
            cells &= cells - 1
            if self.objects:
                replace_object(cell + i * self.across, string_of_code[codes[i]])
            else:
                cnp.PyArray_SETITEM(
                    self.board, cell + i * self.across, <object>string_of_code[codes[i]]
                )
        return 0


@cython.final
cdef class Letters(Array):
    """An aligned U1 array in the processor's byte order, whose cells are read as integers."""

    cdef uint32_t* letters_at(self, Py_ssize_t row, Py_ssize_t col) noexcept:
        cdef char* cell = self.first + row * self.down + col * self.across
        cdef Py_ssize_t i
        for i in range(5):
            prefetch(cell + ROWS_AHEAD * self.down + 64 * i)
        return <uint32_t*>cell

    cdef int load(self, Py_ssize_t row, Py_ssize_t col, Py_ssize_t n, uint8_t* codes) except -1:
        cdef const uint32_t* letters = self.letters_at(row, col)
        cdef Py_ssize_t i, step = self.across // 4
        if step == 1 and load_unplayed(letters, n, codes):
            return 0
        cdef const uint8_t* table = code_of_ascii[self.read_only]
        cdef uint32_t letter, seen = 0
        for i in range(n):
            letter = letters[i * step]
            codes[i] = table[letter & 127]
            seen |= letter | codes[i]
        return Array.load(self, row, col, n, codes) if seen > 127 else 0  # to name the bad cell

    cdef int store(
        self, Py_ssize_t row, Py_ssize_t col, int n, uint64_t cells, const uint8_t* codes
    ) except -1:
        cdef uint32_t* letters = self.letters_at(row, col)
        cdef Py_ssize_t i, step = self.across // 4
        if step == 1 and n == 64:
            store_numbers(letters, codes)
            return 0
        while cells:
            i = lowest_bit(cells)
            cells &= cells - 1
            letters[i * step] = letter_of_code[codes[i]]
        return 0


cdef inline bint load_unplayed(const uint32_t* letters, Py_ssize_t n, uint8_t* codes) noexcept:
    """False unless all are "E" or "M". These differ in one bit, so the loop can be vectorised."""
    cdef uint32_t others = 0
    cdef Py_ssize_t i
    for i in range(n):
        others |= letters[i] ^ c"E"
        codes[i] = <uint8_t>HIDDEN - (<uint8_t>letters[i] == c"M")
    return others | (c"E" ^ c"M") == c"E" ^ c"M"


cdef inline void store_numbers(uint32_t* letters, const uint8_t* codes) noexcept:
    """Spell the open cells among 64, old and new alike, so that the loop can be vectorised."""
    cdef uint8_t[64] text
    cdef Py_ssize_t i
    for i in range(64):
        text[i] = (<uint8_t>(c"0" + codes[i]) if codes[i] else c"B") & -(codes[i] < MINE)
    for i in range(64):
        letters[i] = text[i] | letters[i] & -<uint32_t>(text[i] == 0)


cdef Characters wrap(object board, bint read_only):
    if isinstance(board, (list, tuple)):
        return wrap_lists(board, read_only)
    if cnp.PyArray_Check(board):
        return wrap_array(board, read_only)
    raise TypeError(
        f"board must be a list of lists of characters, or an array, not {type(board).__name__}"
    )


cdef Lists wrap_lists(object board, bint read_only):
    cdef Lists lists = Lists.__new__(Lists)
    lists.board, lists.read_only = board, read_only
    lists.rows = len(<list>board) if isinstance(board, list) else len(<tuple>board)
    lists.cols = len(lists.checked_row(0)) if lists.rows else 0
    if not lists.cols:
        raise ValueError("board is empty")
    return lists


cdef Array wrap_array(cnp.ndarray board, bint read_only):
    check_shape(board, "board")
    cdef int dtype = cnp.PyArray_TYPE(board)
    cdef bint letters = dtype == cnp.NPY_UNICODE and cnp.PyArray_ITEMSIZE(board) == 4
    if not letters and dtype != cnp.NPY_OBJECT:
        hint = ": `reveal` clicks on those" if dtype == cnp.NPY_UINT8 else ""
        others = "uint8, bool, " if read_only else ""  # which `encode` has taken already
        raise TypeError(f"board must have dtype {others}U1 or object, not {board.dtype}{hint}")
    if not read_only:
        check_writable(board)
    cdef bint plain = letters and cnp.PyArray_ISBEHAVED_RO(board)
    cdef Array array = Letters.__new__(Letters) if plain else Array.__new__(Array)
    array.board, array.read_only, array.first = board, read_only, cnp.PyArray_BYTES(board)
    array.rows, array.cols = board.shape[0], board.shape[1]
    array.down, array.across = board.strides[0], board.strides[1]
    array.objects = not letters
    return array


cdef bint load_codes(void* board, Window window, uint8_t* codes) noexcept with gil:
    cdef Characters characters = <Characters>board
    cdef Py_ssize_t i
    try:
        for i in range(window.height):
            characters.load(window.top + i, window.left, window.width, codes + i * window.width)
    except BaseException as error:
        characters.error = error
    return characters.error is None


cdef void store_codes(
    void* board, Window window, const uint64_t* opened, uint8_t* codes
) noexcept with gil:
    cdef Characters characters = <Characters>board
    cdef int i, n = window.width
    try:
        for i in range(window.height):
            characters.store(window.top + i, window.left, n, opened[i], codes + i * n)
    except BaseException as error:
        characters.error = error


def click_on_characters(board, click):
    """The work of `update_board`."""
    row, col = as_pair(click, "click")
    row, col = as_integer(row, "row"), as_integer(col, "col")
    cdef Characters characters = wrap(board, False)
    cdef Position at
    read_position(row, col, characters.rows, characters.cols, &at)
    cdef Adapter adapter = Adapter(<void*>characters, load_codes, store_codes)
    cdef Grid grid = board_grid(NULL, characters.rows, characters.cols, 0)
    grid.adapter = &adapter
    if click_through_adapter(&grid, at.row, at.col, NULL) == NO_MEMORY:
        raise MemoryError("no memory for the opening")
    if characters.error is not None:
        raise characters.error


def encode_characters(board):
    """The work of `encode`."""
    cdef Characters characters = wrap(board, True)
    cdef Py_ssize_t row, cols = characters.cols
    cdef cnp.npy_intp[2] shape = [characters.rows, cols]
    cdef cnp.ndarray codes = cnp.PyArray_EMPTY(2, shape, cnp.NPY_UINT8, False)
    for row in range(characters.rows):
        characters.load(row, 0, cols, <uint8_t*>cnp.PyArray_DATA(codes) + row * cols)
    return codes
