import inspect

import numpy as np
import pytest

from cysweeper import Cell, one_hot

CODES = np.array([*range(9), *range(Cell.HIDDEN, Cell.KNOWN_SAFE + 1)], np.uint8)
DTYPES = [bool, np.uint8, np.float32]


def random_views(*shape):
    return np.random.default_rng(0).choice(CODES, shape)


def planes_of(views):
    return views[..., None, :, :] == CODES[:10, None, None]


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_size_of_view_fills_out_and_nothing_round_it(dtype):
    for cells in range(1, 150):
        views, room = random_views(3, 1, cells), np.ones((5, 10, 1, cells), dtype)
        out = room[1:-1]
        assert one_hot(views, dtype, out=out) is out
        assert out.tobytes() == planes_of(views).astype(dtype).tobytes()
        assert room[[0, -1]].all()


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("shape", [(4, 5), (0, 4, 5), (2, 3, 9, 9), (2000, 16, 30), (3, 601, 503)])
def test_stacks_of_any_depth_and_size(dtype, shape):
    views = random_views(*shape)
    planes = one_hot(views, dtype)
    assert planes.dtype == dtype
    assert np.array_equal(planes, planes_of(views))


def test_the_dtype_is_float32_or_that_of_out():
    views = random_views(2, 2)
    default = inspect.signature(one_hot).parameters["dtype"].default
    assert one_hot(views).dtype == one_hot(views, default).dtype == np.float32
    assert np.array_equal(one_hot(views, out=np.empty((10, 2, 2), bool)), planes_of(views))


@pytest.mark.parametrize("dtype", DTYPES)
def test_any_memory_order(dtype):
    views = random_views(4, 7, 18)[::-1, :, ::2]
    channels_last = np.empty((4, 7, 9, 10), dtype)
    one_hot(memoryview(views), dtype, out=channels_last.transpose(0, 3, 1, 2))
    assert np.array_equal(channels_last.transpose(0, 3, 1, 2), planes_of(views))


def test_a_subclass_that_refuses_numpys_functions():
    class Refusing(np.ndarray):
        def __array_function__(self, *arguments):
            raise TypeError("no function applies to this")

    views, out = random_views(3, 4), np.empty((10, 3, 4), bool)
    one_hot(views.view(Refusing), out=out.view(Refusing))
    assert np.array_equal(out, planes_of(views))


@pytest.mark.filterwarnings("error")
def test_out_from_broadcast_arrays_gives_no_warning():
    views, planes = random_views(1, 3, 4), np.empty((10, 3, 4), bool)
    one_hot(views, out=np.broadcast_arrays(planes, planes[None])[0])
    assert np.array_equal(planes, planes_of(views[0]))


def test_out_may_hold_the_view():
    out = random_views(10, 6, 6)
    expected = planes_of(out[0])
    assert np.array_equal(one_hot(out[0], np.uint8, out=out), expected)


@pytest.mark.parametrize(("code", "message"), [(9, "MINE at"), (15, "unknown"), (255, ": 255")])
def test_a_bad_code_is_named_and_nothing_is_written(code, message):
    views, out = random_views(2, 3, 5, 7), np.full((2, 3, 10, 5, 7), 7, np.float32)
    views[1, 2, 4, 6] = code
    with pytest.raises(ValueError, match=r"views\[1, 2\] .* row 4, col 6") as caught:
        one_hot(views, out=out)
    assert message in str(caught.value)
    assert (out == 7).all()


@pytest.mark.parametrize(
    ("given", "error", "message"),
    [
        ({"views": [[0]]}, TypeError, "list"),
        ({"views": np.zeros((2, 3), int)}, TypeError, "uint8"),
        ({"views": np.zeros(3, np.uint8)}, ValueError, "2-D, or a stack"),
        ({"views": np.zeros((3, 0), np.uint8)}, ValueError, "empty"),
        ({"dtype": float}, TypeError, "float64"),
        ({"dtype": np.dtype(np.float32).newbyteorder()}, TypeError, "f4"),
        ({"out": []}, TypeError, "list"),
        ({"out": np.zeros((10, 2, 3))}, TypeError, "float64"),
        ({"out": np.zeros((10, 2, 3), bool), "dtype": np.uint8}, TypeError, "bool, not uint8"),
        ({"out": np.zeros((10, 2, 3), bool), "dtype": np.float32}, TypeError, "not float32"),
        ({"out": np.zeros((10, 3, 2), bool)}, ValueError, r"\(10, 2, 3\)"),
        ({"out": np.zeros((1, 10, 2, 3), bool)}, ValueError, r"\(10, 2, 3\)"),
        ({"out": np.broadcast_to(False, (10, 2, 3))}, ValueError, "read-only"),
    ],
)
def test_bad_arguments(given, error, message):
    with pytest.raises(error, match=message):
        one_hot(**{"views": random_views(2, 3), **given})
