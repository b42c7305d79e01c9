"""The C functions, called as compiled code would call them."""

import ctypes
import sys
from ctypes import c_char_p, c_int, c_int64, c_ssize_t, c_uint64, c_void_p, py_object

import numpy as np
import pytest

import cysweeper as cs
from cysweeper import Cell, capi
from tests import counting, oracles

capsule_name = ctypes.PYFUNCTYPE(c_char_p, py_object)(("PyCapsule_GetName", ctypes.pythonapi))
capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def c_function(name, result, *arguments):
    capsule = capi.__pyx_capi__[name]
    return ctypes.CFUNCTYPE(result, *arguments)(capsule_pointer(capsule, capsule_name(capsule)))


POINTERS, SIZES = [c_void_p] * 2, [c_ssize_t] * 4
reveal = c_function("reveal", c_ssize_t, c_void_p, c_ssize_t, *SIZES)
reveal_view = c_function("reveal_view", c_ssize_t, *POINTERS, c_ssize_t, *SIZES)
generate = c_function("generate", c_ssize_t, *POINTERS, *SIZES, c_uint64, *SIZES[:2], c_int)
probabilities = c_function("probabilities", c_ssize_t, *POINTERS, *SIZES, c_int64, c_void_p)
deduce = c_function("deduce", c_ssize_t, *POINTERS, *SIZES, c_int64, c_void_p)
log_count = c_function("log_count", c_ssize_t, *POINTERS, *SIZES, c_int64, c_void_p)
sample = c_function("sample", c_ssize_t, *POINTERS, *SIZES, c_ssize_t, c_uint64, c_int64, c_void_p)
suggest = c_function("suggest", c_ssize_t, *POINTERS, *SIZES, c_int, c_int64)
free_workspace = c_function("free_workspace", None, c_void_p)


@pytest.fixture
def workspace():
    made = c_function("new_workspace", c_void_p)()
    yield made
    free_workspace(made)


def test_signatures_stay_as_compiled_modules_expect_them():
    two, four, sizes = (b", ".join([b"Py_ssize_t"] * n) for n in (2, 4, 5))
    assert {name: capsule_name(capsule) for name, capsule in capi.__pyx_capi__.items()} == {
        "reveal": b"Py_ssize_t (uint8_t *, %s)" % sizes,
        "reveal_view": b"Py_ssize_t (uint8_t *, uint8_t const *, %s)" % sizes,
        "new_workspace": b"void *(void)",
        "free_workspace": b"void (void *)",
        "generate": b"Py_ssize_t (void *, uint8_t *, %s, uint64_t, %s, int)" % (four, two),
        "probabilities": b"Py_ssize_t (void *, uint8_t const *, %s, int64_t, double *)" % four,
        "deduce": b"Py_ssize_t (void *, uint8_t const *, %s, int64_t, uint8_t *)" % four,
        "log_count": b"Py_ssize_t (void *, uint8_t const *, %s, int64_t, double *)" % four,
        "sample": b"Py_ssize_t (void *, uint8_t const *, %s, uint64_t, int64_t, uint8_t *)" % sizes,
        "suggest": b"Py_ssize_t (void *, uint8_t const *, %s, int, int64_t)" % four,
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


@pytest.mark.parametrize(("rule", "name"), list(enumerate(["any", "safe", "opening", "no_guess"])))
def test_generate(workspace, rule, name):
    layout = np.full((9, 12), 7, np.uint8)
    assert generate(workspace, layout.ctypes.data, 9, 10, 12, 20, 2**64 - 1, 1, 2, rule) == 0
    expected = cs.generate(9, 10, 20, seed=2**64 - 1, click=(1, 2), first_click=name)
    assert np.array_equal(layout[:, :10], expected)
    assert (layout[:, 10:] == 7).all()


def test_one_workspace_serves_views_of_any_size(workspace):
    for rows, cols in (16, 30), (3, 4), (70, 90), (16, 30):
        layout = cs.generate(rows, cols, mines := rows * cols // 5, seed=rows)
        view = np.pad(counting.scattered_view(layout, 0.2), 1, constant_values=9)[-2:0:-1, 1:-1]
        view[::2, ::3][view[::2, ::3] == Cell.HIDDEN] = Cell.FLAG
        chances, proofs = np.empty(view.shape), np.empty(view.shape, np.uint8)
        grid = workspace, view.ctypes.data, rows, cols, view.strides[0]
        assert probabilities(*grid, mines, -1, chances.ctypes.data) == 0
        assert np.array_equal(chances, cs.probabilities(view, mines))
        for total, expected in (mines, cs.deduce(view, mines)), (-1, cs.deduce(view)):
            assert deduce(*grid, total, 2**63 - 1, proofs.ctypes.data) == len(expected.safe)
            assert np.array_equal(np.argwhere(proofs == 1), expected.safe)
            assert np.array_equal(np.argwhere(proofs == 2), expected.mines)
            assert np.array_equal(np.argwhere(proofs == 3), expected.wrong_flags)
        logarithm, drawn = np.empty(1), np.empty((3, rows, cols), bool)
        assert log_count(*grid, mines, -1, logarithm.ctypes.data) == 0
        assert logarithm[0] == cs.log_count(view, mines)
        assert sample(*grid, mines, 3, 2**64 - 1, -1, drawn.ctypes.data) == 0
        assert np.array_equal(drawn, cs.sample(view, mines, 3, seed=2**64 - 1))


def test_suggest_makes_the_moves_of_each_strategy(workspace):
    differed = False
    for seed in range(12):
        game = cs.Game(16, 30, 99, seed=seed)
        while not game.status:
            view, moves = game.view, []
            for strategy, name in enumerate(["safest", "lookahead"]):
                move = suggest(workspace, view.ctypes.data, 16, 30, 30, 99, strategy, -1)
                moves.append(divmod(move, 30))
                assert moves[-1] == cs.suggest(view, 99, strategy=name)
            differed |= moves[0] != moves[1]
            game.reveal(*moves[1]), game.reveal_safe()
    assert differed


def test_error_codes_of_log_count_sample_and_suggest(workspace):
    view, out = cs.encode(["E1E", "EEM"]), np.full(6, 7.0)
    position = [workspace, view.ctypes.data, 1, 3, 3, 1]
    common = dict.fromkeys(
        [(0, None), (1, None), (2, 0), (2, 2), (2, sys.maxsize), (3, 0), (5, -1)], -3
    )
    for function, rest, faults in [
        (log_count, [-1, out.ctypes.data], {(6, -2): -3, (6, 0): -5, (7, None): -3}),
        (sample, [1, 0, -1, out.ctypes.data], {(5, 2): -4, (6, -1): -3, (6, sys.maxsize): -3}),
        (sample, [1, 0, -1, out.ctypes.data], {(8, 0): -5, (9, None): -3}),
        (suggest, [1, -1], {(3, 2): -7, (5, 2): -4, (6, 2): -3, (7, -2): -3, (7, 0): -5}),
    ]:
        good = position + rest
        for (at, value), code in (common | faults).items():
            assert function(*good[:at], value, *good[at + 1 :]) == code
    assert (out == 7).all()
    assert (log_count(*position[:5], 2, -1, out.ctypes.data), out[0]) == (0, -np.inf)


@pytest.mark.parametrize("function", [probabilities, deduce])
def test_error_codes_of_the_counter(workspace, function):
    view, out = cs.encode(["E1E", "EEM"]), np.full(6, 7.0)
    good = [workspace, view.ctypes.data, 1, 3, 3, 1, -1, out.ctypes.data]
    faults = [(0, None), (1, None), (2, 0), (2, 2), (2, sys.maxsize), (5, -2), (6, -2), (7, None)]
    for (at, value), code in {**dict.fromkeys(faults, -3), (5, 2): -4, (6, 0): -5}.items():
        assert function(*good[:at], value, *good[at + 1 :]) == code
    assert (out == 7).all()
    assert function(*good) == 0


def test_error_codes_of_generate(workspace):
    layout = np.full((2, 4), 7, np.uint8)
    good = [workspace, layout.ctypes.data, 2, 4, 4, 1, 0, 0, 0, 2]
    faults = [
        (0, None),
        (1, None),
        (2, 0),
        (2, sys.maxsize),
        (4, 3),
        (5, -1),
        (5, 5),
        (9, -1),
        (9, 4),
    ]
    for (at, value), code in {**dict.fromkeys(faults, -3), (7, 2): -2, (9, 3): -5}.items():
        assert generate(*good[:at], value, *good[at + 1 :]) == code
    assert (layout == 7).all()
    assert generate(*good) == 0
    free_workspace(None)
