import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from cysweeper import Game, constraints, encode, generate
from tests.oracles import EXPLODED, FLAG, HIDDEN, KNOWN_MINE, KNOWN_SAFE, MINE, neighbors

MINES = [FLAG, EXPLODED, KNOWN_MINE]


def matrix(found):
    entries = np.ones(len(found.indices), int), found.indices, found.indptr
    return sparse.csr_matrix(entries, shape=(len(found.sources), len(found.cells)))


def check_components(found):
    links = matrix(found)
    _, labels = sparse.csgraph.connected_components(links.T @ links, directed=False)
    first_seen = {label: i for i, label in enumerate(dict.fromkeys(labels))}
    assert found.component.tolist() == [first_seen[label] for label in labels]


@given(st.integers(1, 8), st.sampled_from([1, 2, 9, 63, 64, 65]), st.integers(0, 2**32))
def test_made_up_views_against_the_definition(rows, cols, seed):
    random = np.random.default_rng(seed)
    kinds = random.choice(6, (rows, cols), p=random.dirichlet([1, 1, 0.2, 0.2, 0.2, 0.2]))
    kinds = kinds.astype(np.intp)
    view = np.choose(kinds, [random.integers(9, size=kinds.shape), HIDDEN, *MINES, KNOWN_SAFE])
    view = view.astype(np.uint8, order="F")

    def around(cell, codes):
        return [near for near in neighbors(view.shape, *cell) if view[near] in codes]

    cells = [c for c in np.ndindex(view.shape) if view[c] == HIDDEN and around(c, range(9))]
    counts = {
        c: int(view[c]) - len(around(c, MINES)) for c in np.ndindex(view.shape) if view[c] < MINE
    }
    sources = [c for c in counts if counts[c] or around(c, [HIDDEN])]

    found = constraints(view)
    assert (found.cells.shape, found.sources.shape) == ((len(cells), 2), (len(sources), 2))
    assert list(map(tuple, found.cells)) == cells
    assert list(map(tuple, found.sources)) == sources
    assert found.counts.tolist() == [counts[source] for source in sources]
    assert found.indptr[[0, -1]].tolist() == [0, len(found.indices)]
    for source, covered in zip(sources, np.split(found.indices, found.indptr[1:-1]), strict=False):
        assert [cells[i] for i in covered] == around(source, [HIDDEN])
    assert found.interior == (view == HIDDEN).sum() - len(cells)
    assert found.known_mines == np.isin(view, MINES).sum()
    if cells:
        check_components(found)


@pytest.mark.parametrize("size", [(16, 30, 99), (300, 300, 15000)])
def test_the_true_layout_satisfies_them(size):
    random = np.random.default_rng(0)
    layout = generate(*size, seed=0)
    game = Game.from_layout(layout)
    chosen = random.random(layout.shape) < 0.1
    game.reveal_many(np.argwhere(chosen & ~layout))
    for cell in np.argwhere(chosen & layout):
        game.flag(*cell)
    found = constraints(game.view)
    assert np.array_equal(matrix(found) @ layout[tuple(found.cells.T)], found.counts)
    check_components(found)


def test_a_record_of_intp_arrays():
    found = constraints(encode(["E1"]))
    arrays = found.cells, found.sources, found.counts, found.indptr, found.indices, found.component
    assert {array.dtype for array in arrays} == {np.dtype(np.intp)}
    assert ((0, 0) in found.cells, (0, 0) in found.sources) == (True, False)
    with pytest.raises(AttributeError):
        found.interior = 1
