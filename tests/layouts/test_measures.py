"""mine_counts and stats."""

import sys
import tracemalloc

import numpy as np
import pytest
from scipy import ndimage

from cysweeper import Stats, generate, mine_counts, stats
from tests import oracles


def test_means_match_the_published_ones():
    """Metasweeper's means over 10**8 intermediate boards."""
    sample = [stats(generate(16, 16, 40, seed=seed)) for seed in range(30_000)]
    for name, published in {"bbbv": 64.92, "openings": 7.21, "islands": 8.03}.items():
        values = np.array([getattr(each, name) for each in sample])
        assert abs(values.mean() - published) < 0.005 + 4 * values.std() / len(values) ** 0.5


def expected_stats(layout):
    zeros = oracles.numbers(layout) == 0
    isolated = ~layout & ~ndimage.binary_dilation(zeros, oracles.SQUARE)
    openings, islands = (ndimage.label(cells, oracles.SQUARE)[1] for cells in (zeros, isolated))
    return Stats(bbbv=openings + isolated.sum(), openings=openings, islands=islands)


def check(layout):
    mines = layout.view(np.uint8) != 0
    assert stats(layout) == expected_stats(mines)
    assert np.array_equal(mine_counts(layout), np.where(mines, 9, oracles.numbers(mines)))


@pytest.mark.parametrize("rows", [1, 2, 3, 16, 65])
def test_counts_and_stats_against_scipy(rows):
    random = np.random.default_rng(rows)
    for cols in oracles.EDGE_SIZES:
        for density in (0, 0.1, 0.25, 0.6, 1):
            layout = random.random((rows, cols)) < density
            for view in (layout, layout.T[::-1], (layout.view(np.uint8) * 77).view(bool)):
                check(view)


@pytest.mark.parametrize(
    "shape", [(600, 600), (1, 5000), (5000, 1), (5000, 2), (9, 2047), (9, 2048), (9, 2049)]
)
@pytest.mark.parametrize("density", [0.1, 0.3, 0.55])
def test_large_layouts(shape, density):
    check(np.random.default_rng(0).random(shape) < density)


@pytest.mark.parametrize("cols", [63, 64, 65, 66, 255, 319, 320, 321, 322, 511, 831, 832, 833])
def test_rows_with_as_many_runs_as_can_be(cols):
    """Combs that close at the top or the bottom, and a checkerboard, whole and with cells gone."""
    random = np.random.default_rng(cols)
    row, col = np.indices((12, cols))
    for safe in (col % 2 == 0) | (row == 0), (col % 2 == 0) | (row == 11), (row + col) % 2 == 0:
        check(~safe)
        check(~safe | (random.random(safe.shape) < 0.03))


@pytest.mark.parametrize("function", [mine_counts, stats])
def test_too_many_cells_are_refused_before_any_copy(function):
    bits = 33 if sys.maxsize > 2**32 else 26
    rows, cols = 2 ** (bits - 16), 2**16 + 1
    with pytest.raises(ValueError, match=rf"{rows} x {cols} cells is more than .* 2\*\*{bits}"):
        function(np.broadcast_to(False, (rows, cols)))


@pytest.mark.parametrize(("function", "most"), [(mine_counts, 1.01), (stats, 0.4)])
def test_bytes_a_cell(function, most):
    layout = generate(1000, 1000, 300_000, seed=0)
    tracemalloc.start()
    function(layout)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 0 < peak < most * layout.size


def test_stats_are_read_only():
    with pytest.raises(AttributeError):
        stats(np.zeros((1, 1), bool)).bbbv = 2
