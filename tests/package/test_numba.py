"""`cysweeper.numba`. The tests of the examples call it from compiled loops, and in `prange`."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import cysweeper as cs
from tests import counting

numba = pytest.importorskip("numba")
nb = pytest.importorskip("cysweeper.numba")

LAYOUT = cs.generate(9, 12, 20, seed=1)
VIEW = counting.scattered_view(LAYOUT, 0.3)


@pytest.fixture
def workspace():
    made = nb.new_workspace()
    yield made
    nb.free_workspace(made)


def test_importing_cysweeper_does_not_load_numba():
    subprocess.check_call(
        [sys.executable, "-c", "import cysweeper, sys; exit('numba' in sys.modules)"]
    )


def test_it_has_every_function_and_constant_of_the_c_interface():
    declared = re.sub(r"#.*", "", Path(cs.__file__).with_name("capi.pxd").read_text())
    names = {*re.findall(r"\b[A-Z][A-Z_]+\b", declared), *nb.capi.__pyx_capi__}
    assert set(nb.__all__) == names


def test_the_examples_in_its_docstrings():
    parser, runner, names = doctest.DocTestParser(), doctest.DocTestRunner(), {}
    for documented in nb, *(getattr(nb, name) for name in nb.__all__ if name.islower()):
        test = parser.get_doctest(documented.__doc__, names, documented.__name__, None, 0)
        failed, attempted = runner.run(test, clear_globs=False)
        assert (failed, attempted > 0) == (0, True)
        names = test.globs
    nb.free_workspace(names["workspace"])


def test_results_are_those_of_the_python_functions(workspace):
    chances, proofs, layouts = np.empty((9, 12)), np.empty_like(VIEW), np.empty((3, 9, 12), bool)
    assert nb.generate(workspace, layouts[0], 20, 5, 1, 2, nb.FIRST_NO_GUESS) == 0
    expected = cs.generate(9, 12, 20, seed=5, click=(1, 2), first_click="no_guess")
    assert np.array_equal(layouts[0], expected)
    assert nb.sample(workspace, VIEW, 20, 2**64 - 1, layouts) == 0
    assert np.array_equal(layouts, cs.sample(VIEW, 20, 3, seed=2**64 - 1))
    assert nb.deduce(workspace, VIEW, nb.ANY_MINES, proofs) == len(cs.deduce(VIEW).safe)
    assert np.array_equal(np.argwhere(proofs == nb.PROVED_MINE), cs.deduce(VIEW).mines)
    assert nb.log_count(workspace, VIEW, 20) == cs.log_count(VIEW, 20)
    assert divmod(nb.suggest(workspace, VIEW, 20), 12) == cs.suggest(VIEW, 20)
    strided = np.pad(VIEW, 1)[-2:0:-1, 1:-1]
    strided.flags.writeable = False
    assert nb.probabilities(workspace, strided, 20, chances) == 0
    assert np.array_equal(chances, cs.probabilities(strided, 20))
    assert nb.probabilities(workspace, strided.T, 20, np.empty((12, 9))) == nb.INVALID


def test_flags_are_notes_and_known_cells_are_facts(workspace):
    view, proofs = cs.encode(["121SE", "FFEEK"]), np.empty((2, 5), np.uint8)
    assert (view[0, 3], view[1, 4]) == (nb.KNOWN_SAFE, nb.KNOWN_MINE)
    assert nb.deduce(workspace, view, 3, proofs) == 2
    assert proofs[0].tolist() == [nb.NOT_PROVED] * 4 + [nb.PROVED_SAFE]
    assert proofs[1, :3].tolist() == [nb.NOT_PROVED, nb.WRONG_FLAG, nb.PROVED_MINE]


def test_error_codes(workspace):
    out, board = np.full((9, 12), 7.0), cs.encode(["EEEE"] * 2)
    assert nb.probabilities(workspace, VIEW, 20, out[:8]) == nb.INVALID
    assert nb.probabilities(workspace, VIEW, 20, out[::-1]) == nb.INVALID
    assert nb.probabilities(workspace, VIEW, 1, out) == nb.CONTRADICTION
    assert (out == 7).all()
    assert nb.deduce(workspace, VIEW, 20, np.empty((12, 9), np.uint8)) == nb.INVALID
    assert nb.sample(workspace, VIEW, 20, 0, np.empty((2, 9, 11), bool)) == nb.INVALID
    assert nb.log_count(workspace, VIEW, 20, 0) == nb.OVER_BUDGET
    assert nb.suggest(workspace, cs.encode(["1E"]), 1) == nb.NO_MOVE
    assert nb.reveal(board, 2, 0) == nb.OUTSIDE
    assert nb.reveal_view(board, np.zeros((1, 4), bool), 0, 0) == nb.INVALID
    assert nb.reveal_view(board, np.zeros((2, 5), bool)[:, :4], 0, 0) == nb.INVALID
    assert (board == nb.HIDDEN).all()
    nb.free_workspace(workspace)  # The fixture frees it again.


def test_wrong_types_do_not_compile(workspace):
    for call, message in [
        (lambda: nb.reveal(LAYOUT, 0, 0), "board must be a 2-D uint8 array"),
        (lambda: nb.reveal(VIEW[0], 0, 0), "board must be a 2-D uint8 array"),
        (lambda: nb.reveal(cs.Game(2, 2, 0).view, 0, 0), "board must be writable"),
        (lambda: nb.reveal(VIEW, 0.5, 0), "reveal takes integers"),
        (lambda: nb.probabilities(workspace, VIEW, 20, VIEW), "out must be a 2-D float64"),
        (lambda: nb.free_workspace(np.ones(1, np.uintp)), "new_workspace"),
    ]:
        with pytest.raises(numba.TypingError, match=message):
            call()
