"""The C functions, called as compiled code would call them."""

import ctypes
from ctypes import c_char_p, c_ssize_t, c_void_p, py_object

import numpy as np
import pytest

from cysweeper import Cell, capi
from tests import oracles

capsule_name = ctypes.PYFUNCTYPE(c_char_p, py_object)(("PyCapsule_GetName", ctypes.pythonapi))
capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def c_function(name, pointers):
    capsule = capi.__pyx_capi__[name]
    signature = ctypes.CFUNCTYPE(c_ssize_t, *[c_void_p] * pointers, *[c_ssize_t] * 5)
    return signature(capsule_pointer(capsule, capsule_name(capsule)))


reveal, reveal_view = c_function("reveal", 1), c_function("reveal_view", 2)


def test_signatures_stay_as_compiled_modules_expect_them():
    sizes = b", ".join([b"Py_ssize_t"] * 5)
    assert {name: capsule_name(capsule) for name, capsule in capi.__pyx_capi__.items()} == {
        "reveal": b"Py_ssize_t (uint8_t *, %s)" % sizes,
        "reveal_view": b"Py_ssize_t (uint8_t *, uint8_t const *, %s)" % sizes,
    }


@pytest.mark.parametrize("step", [1, -1])
def test_a_view_with_its_layout(step):
    layout = (np.random.default_rng(0).random((300, 310)) < 0.03)[::step, :300]
    view = np.full((300, 310), Cell.HIDDEN)[::step, :300]
    for click in np.argwhere(oracles.numbers(layout) == 0)[0], np.argwhere(layout)[0]:
        expected = oracles.clicked(view, *click, layout)
        changed = (expected != view).sum()
        pointers = view.ctypes.data, layout.ctypes.data
        assert reveal_view(*pointers, 300, 300, step * 310, *click.tolist()) == changed
        assert np.array_equal(view, expected)


def test_error_codes():
    board = np.array([[10, 10], [10, 69]], np.uint8)
    pointer = board.ctypes.data
    assert reveal(pointer, 2, 2, 2, 2, 0) == reveal(pointer, 2, 2, 2, 0, -1) == -2
    assert reveal(None, 2, 2, 2, 0, 0) == reveal_view(pointer, None, 2, 2, 2, 0, 0) == -3
    assert reveal(pointer, 0, 2, 2, 0, 0) == reveal(pointer, 2, 2, 1, 0, 0) == -3
    assert reveal(pointer, 2, 2, 2, 1, 1) == -3
    assert reveal(pointer, 2, 2, 2, 0, 0) == 3
