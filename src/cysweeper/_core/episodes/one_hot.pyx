"""Views as planes of 0s and 1s, which is how neural networks take them."""

import numpy as np

cimport numpy as cnp
from libc.string cimport memset

from cysweeper._core.base.checks cimport as_views, unknown_cell
from cysweeper._core.base.gil cimport MANY_CELLS, release_gil_if, restore_gil
from cysweeper._core.base.primitives cimport prefetch
from cysweeper._core.codes cimport HIDDEN, LAST_CODE, MINE

cnp.import_array()

cdef tuple DTYPES = (np.dtype(np.float32), np.dtype(np.uint8), np.dtype(bool))

cdef enum:
    MOST_AXES = 64  # that NumPy allows


def one_hot(views, dtype=None, *, out=None):
    """Return ten planes for each view: one for each of the numbers 0 to 8, then `HIDDEN`.

    `FLAG`, `EXPLODED`, `KNOWN_MINE` and `KNOWN_SAFE` are in no plane.

    Parameters
    ----------
    views : (..., rows, cols) uint8 array
        A view, or any stack of them, such as ``batch.views``.
    dtype : float32, uint8 or bool, optional
        By default that of `out`, or else float32.
    out : (..., 10, rows, cols) array, optional
        Where to write the planes.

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
    if out is not None and not cnp.PyArray_Check(out):
        raise TypeError(f"out must be an array, not {type(out).__name__}")
    usual = DTYPES[0] if out is None else out.dtype
    cdef cnp.dtype kind = usual if dtype is None else np.dtype(dtype)
    if kind not in DTYPES:
        raise TypeError(f"the planes' dtype must be float32, uint8 or bool, not {kind}")
    cdef cnp.ndarray stack = np.ascontiguousarray(as_views(views, "views"))
    cdef cnp.npy_intp[MOST_AXES + 1] shape
    cdef int axis, ndim = stack.ndim + 1
    for axis in range(stack.ndim):
        shape[axis + (axis >= stack.ndim - 2)] = stack.shape[axis]
    shape[ndim - 3] = PLANES
    cdef bint in_place = out is not None and can_take_planes(
        np.asarray(out), cnp.PyArray_IntTupleFromIntp(ndim, shape), kind, stack
    )
    cdef cnp.ndarray planes = out if in_place else cnp.PyArray_EMPTY(ndim, shape, kind.type_num, 0)
    cdef Py_ssize_t cells = shape[ndim - 2] * shape[ndim - 1], n = cnp.PyArray_SIZE(stack) // cells
    if not write_if_valid(<uint8_t*>stack.data, n, cells, planes.data, kind == DTYPES[0]):
        raise first_fault(stack)
    if out is not None and not in_place:
        np.copyto(out, planes)
    return planes if out is None else out


cdef bint can_take_planes(out, tuple shape, dtype, views) except -1:
    """Check `out`, and say whether the planes can be written straight to its memory."""
    if out.dtype != dtype:
        raise TypeError(f"out has dtype {out.dtype}, not {dtype}")
    if out.shape != shape:
        raise ValueError(f"out must have shape {shape}, not {out.shape}")
    if not cnp.PyArray_ISWRITEABLE(out):
        raise ValueError("out is read-only")
    return cnp.PyArray_ISCARRAY(out) and not np.may_share_memory(out, views)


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
    cdef Py_ssize_t i
    cdef uint8_t plane, code
    for _ in range(n):
        for plane in range(PLANES):
            code = plane if plane < MINE else <uint8_t>HIDDEN
            for i in range(cells):
                planes[i] = views[i] == code
            planes += cells
        views += cells
