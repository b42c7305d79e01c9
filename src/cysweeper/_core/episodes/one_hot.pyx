"""Views as planes of 0s and 1s, which is how neural networks take them."""

import numpy as np

cimport cython
cimport numpy as cnp
from libc.string cimport memcpy, memset

from cysweeper._core.base.checks cimport as_views, unknown_cell
from cysweeper._core.base.gil cimport MANY_CELLS, release_gil_if, restore_gil
from cysweeper._core.base.primitives cimport prefetch
from cysweeper._core.codes cimport HIDDEN, LAST_CODE, MINE

cnp.import_array()

cdef object NOT_GIVEN = object()

cdef enum:
    MOST_AXES = 64  # that NumPy allows
    RUN = 16  # cells that fill one vector of bytes
    CACHE_LINE = 64


@cython.embedsignature(False)
def one_hot(views, dtype=NOT_GIVEN, *, out=None):
    """one_hot(views, dtype='float32', *, out=None)
--

    Return ten planes for each view: one for each of the numbers 0 to 8, then `HIDDEN`.

    `FLAG`, `EXPLODED`, `KNOWN_MINE` and `KNOWN_SAFE` are in no plane.

    Parameters
    ----------
    views : (..., rows, cols) uint8 array
        A view, or any stack of them, such as ``batch.views``.
    dtype : float32, uint8 or bool
    out : (..., 10, rows, cols) array, optional
        Where to write the planes. Its dtype is used, if `dtype` is not given.

    Returns
    -------
    ndarray
        ``(..., 10, rows, cols)``: `out`, if it is given.

    Raises
    ------
    TypeError
        If an argument is not an array, or a dtype is not one of these.
    ValueError
        If a view holds `MINE` or an unknown code, or `out` is read-only or has another shape.
        Nothing is written then.

    Examples
    --------
    >>> planes = one_hot(encode(["B1EF"]), np.uint8)
    >>> planes.shape, planes[[0, 1, 9], 0].tolist()
    ((10, 1, 4), [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]])
    """
    cdef int kind = read_kind(dtype)
    cdef cnp.ndarray stack = cnp.PyArray_GETCONTIGUOUS(as_views(views, "views"))
    cdef cnp.npy_intp[MOST_AXES + 1] shape
    cdef int axis, ndim = stack.ndim + 1
    for axis in range(stack.ndim):
        shape[axis + (axis >= stack.ndim - 2)] = stack.shape[axis]
    shape[ndim - 3] = PLANES
    cdef cnp.ndarray planes = None
    if out is not None:
        kind = check_out(out, ndim, shape, -1 if dtype is NOT_GIVEN else kind)
        if cnp.PyArray_ISCARRAY(out) and not overlap(stack, out):
            planes = out
    if planes is None:
        planes = cnp.PyArray_EMPTY(ndim, shape, kind, False)
    cdef Py_ssize_t cells = shape[ndim - 2] * shape[ndim - 1]
    cdef const uint8_t* codes = <uint8_t*>cnp.PyArray_DATA(stack)
    cdef Py_ssize_t n = cnp.PyArray_SIZE(stack) // cells
    if not write_if_valid(codes, n, cells, cnp.PyArray_DATA(planes), kind == cnp.NPY_FLOAT32):
        raise first_fault(stack)
    if out is None or out is planes:
        return planes
    np.copyto(out, planes)
    return out


cdef int read_kind(object dtype) except -1:
    if dtype is NOT_GIVEN:
        return cnp.NPY_FLOAT32
    cdef cnp.dtype found = np.dtype(dtype)
    if not is_kind(found):
        raise TypeError(f"dtype must be float32, uint8 or bool, not {found}")
    return found.type_num


cdef bint is_kind(cnp.dtype dtype) noexcept:
    if dtype.type_num == cnp.NPY_FLOAT32:
        return cnp.PyArray_ISNBO(dtype.byteorder)
    return dtype.type_num == cnp.NPY_UINT8 or dtype.type_num == cnp.NPY_BOOL


cdef int check_out(object out, int ndim, cnp.npy_intp* shape, int kind) except -1:
    """Return the type number of `out`, which must equal `kind` unless that is -1."""
    if not cnp.PyArray_Check(out):
        raise TypeError(f"out must be an array, not {type(out).__name__}")
    cdef cnp.ndarray array = out
    if not is_kind(array.descr):
        raise TypeError(f"out must have dtype float32, uint8 or bool, not {out.dtype}")
    if kind >= 0 and cnp.PyArray_TYPE(array) != kind:
        raise TypeError(f"out has dtype {out.dtype}, not {cnp.PyArray_DescrFromType(kind)}")
    if array.ndim != ndim or not cnp.PyArray_CompareLists(array.shape, shape, ndim):
        wanted = cnp.PyArray_IntTupleFromIntp(ndim, shape)
        raise ValueError(f"out must have shape {wanted}, not {out.shape}")
    if not cnp.PyArray_ISWRITEABLE(array):
        raise ValueError("out is read-only")
    return cnp.PyArray_TYPE(array)


cdef bint overlap(cnp.ndarray one, cnp.ndarray other) noexcept:
    """Whether two contiguous arrays share memory."""
    cdef size_t first = <size_t>cnp.PyArray_DATA(one), second = <size_t>cnp.PyArray_DATA(other)
    return first < second + cnp.PyArray_NBYTES(other) and second < first + cnp.PyArray_NBYTES(one)


cdef object first_fault(object stack):
    place = np.unravel_index(((stack == MINE) | (stack > LAST_CODE)).argmax(), stack.shape)
    *index, row, col = place
    name = f"views[{', '.join(map(str, index))}]" if index else "view"
    if stack[place] == MINE:
        return ValueError(f"{name} has MINE at row {row}, col {col}, which a player never sees")
    return unknown_cell(name, row, col, int(stack[place]))


cdef bint write_if_valid(
    const uint8_t* views, Py_ssize_t n, Py_ssize_t cells, void* planes, bint floats
) noexcept:
    gil = release_gil_if(n * cells >= MANY_CELLS)
    cdef bint valid = are_view_codes(views, n * cells)
    if valid and floats:
        write_float_planes(views, n, cells, <float*>planes)
    elif valid:
        write_byte_planes(views, n, cells, <uint8_t*>planes)
    restore_gil(gil)
    return valid


cdef bint are_view_codes(const uint8_t* codes, Py_ssize_t size) noexcept nogil:
    cdef uint8_t highest = 0, mines = 0  # bytes, so that the loop is vectorised at full width
    cdef Py_ssize_t i
    for i in range(size):
        highest = max(highest, codes[i])
        mines |= 255 if codes[i] == MINE else 0
    return highest <= LAST_CODE and not mines


cdef void write_float_planes(
    const uint8_t* views, Py_ssize_t n, Py_ssize_t cells, float* planes
) noexcept nogil:
    """Clear a view's planes, and then write each cell's 1 while they are still in the cache."""
    cdef Py_ssize_t view, i
    cdef uint8_t code
    for view in range(n):
        memset(planes, 0, PLANES * cells * sizeof(float))
        for i in range(cells):
            if view + 1 < n:
                prefetch(planes + PLANES * (cells + i))  # the next view's planes
            code = views[i]
            if code <= HIDDEN:
                planes[min(code, PLANES - 1) * cells + i] = 1
        views += cells
        planes += PLANES * cells


cdef void write_byte_planes(
    const uint8_t* views, Py_ssize_t n, Py_ssize_t cells, uint8_t* planes
) noexcept nogil:
    """With bytes it is faster to compare every cell with every code, a vector at a time."""
    cdef Py_ssize_t i, start, line
    for _ in range(n):
        if cells < RUN:
            write_run(views, cells, planes, cells)
        else:
            for i in range((cells + RUN - 1) // RUN):
                start = min(i * RUN, cells - RUN)  # The last run overlaps the one before it.
                for line in range(PLANES * RUN // CACHE_LINE + 1):  # of the next view's planes
                    prefetch(planes + PLANES * (cells + start) + line * CACHE_LINE)
                write_run(views + start, RUN, planes + start, cells)
        views += cells
        planes += PLANES * cells


cdef inline void write_run(
    const uint8_t* codes, Py_ssize_t length, uint8_t* planes, Py_ssize_t cells
) noexcept nogil:
    cdef uint8_t[RUN] run  # The compiler knows that this copy does not overlap the planes.
    cdef Py_ssize_t i, number
    memcpy(run, codes, length)
    for number in range(PLANES - 1):
        for i in range(length):
            planes[number * cells + i] = run[i] == <uint8_t>number
    for i in range(length):
        planes[(PLANES - 1) * cells + i] = run[i] == HIDDEN
