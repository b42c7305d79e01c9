"""Other grids and rules, against a brute force that shares no code with them."""

import copy
import itertools
import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import chisquare

import cysweeper as cs
from cysweeper import BudgetError, Clues, ContradictionError
from tests.counting import assert_exact, lattice, scattered_view, views_from_play

FIXTURE = Path(__file__).parents[1] / "fixtures" / "clues-v1.pickle"


def is_hex_step(cell, step):
    """The centres of two hexagons are one width apart."""
    shift = ((cell[0] + step[0]) % 2 - cell[0] % 2) / 2
    return math.isclose(math.hypot(step[0] * 3**0.5 / 2, step[1] + shift), 1)


IS_STEP = {
    "square": lambda cell, step: max(map(abs, step)) == 1,
    "cross": lambda cell, step: sum(map(abs, step)) == 1,
    "knight": lambda cell, step: sorted(map(abs, step)) == [1, 2],
    "hex": is_hex_step,
    "function": lambda cell, step: step[0] in (0, 2) and step[-1] != 1,  # not symmetric
}


def reach(name, cell):
    steps = itertools.product(range(-2, 3), repeat=len(cell))
    return [tuple(np.add(cell, step)) for step in steps if IS_STEP[name](cell, step)]


def adjacency(name, shape, wrap):
    cells = list(np.ndindex(shape))
    found = np.zeros((len(cells), len(cells)), int)
    for i, cell in enumerate(cells):
        for other in reach(name, cell):
            other = tuple(np.mod(other, shape)) if wrap else other
            if other in cells and other != cell:
                found[i, cells.index(other)] = 1
    return found


def fitting_layouts(size, free, rules, counts):
    layouts = np.zeros((1 << len(free), size), int)
    layouts[:, free] = np.arange(len(layouts))[:, None] >> np.arange(len(free)) & 1
    return layouts[(layouts @ rules.T == counts).all(axis=1)]


def weighted_chances(layouts, density):
    odds = Fraction(density) / (1 - Fraction(density))
    weights = np.array([odds ** int(mines) for mines in layouts.sum(axis=1)])
    return weights @ layouts / weights.sum()


def check(clues, layouts, mines, density, listed):
    """`listed` has the cells that `deduce` may list. Returns what is at fault, if anything."""
    with_total = layouts[layouts.sum(axis=1) == mines]
    for total, fits in ((None, layouts), (mines, with_total)):
        amount = {"density": density} if total is None else {"mines": total}
        if not len(fits):
            assert cs.log_count(clues, mines) == -math.inf
            for call, keywords in (
                (cs.probabilities, amount),
                (cs.sample, amount),
                (cs.deduce, {"mines": total}),
            ):
                with pytest.raises(ContradictionError, match="total" if len(layouts) else "s: "):
                    call(clues, **keywords)
            return "total" if len(layouts) else "clues"
        chances, found = cs.probabilities(clues, **amount), cs.deduce(clues, total)
        assert chances.shape == clues.shape
        assert_exact(chances.ravel(), weighted_chances(fits, density))
        for cells, proved in ((found.safe, ~fits.any(axis=0)), (found.mines, fits.all(axis=0))):
            assert np.array_equal(cells, np.argwhere((proved & listed).reshape(clues.shape)))
        assert (fits == cs.sample(clues, **amount, seed=0).ravel()).all(axis=1).any()
    assert cs.log_count(clues, mines) == pytest.approx(math.log(len(with_total)), abs=1e-11)
    return None


@pytest.mark.parametrize("wrap", [False, True])
@pytest.mark.parametrize("name", IS_STEP)
def test_each_neighbourhood(name, wrap):
    random, faults = np.random.default_rng(len(name) + wrap), set()
    for _ in range(40):
        ndim = 2 if name in ("knight", "hex") else random.integers(1, 4)
        shape = tuple(random.integers(1, [12, 6, 4][ndim - 1], ndim).tolist())
        shape = (shape[0] + shape[0] % 2 * (name == "hex" and wrap), *shape[1:])
        rules, size = adjacency(name, shape, wrap), math.prod(shape)
        free = random.permutation(size)[: random.integers(min(size, 10) // 2, 11)]
        layout = np.isin(np.arange(size), free) & (random.random(size) < 0.4)
        numbers = rules @ layout
        numbers[random.integers(size)] += random.choice([0, 0, 1, 2])
        numbers[free] = -1
        neighbors = (lambda cell: reach(name, cell)) if name == "function" else name
        clues = Clues.from_numbers(numbers.reshape(shape), neighbors, wrap=wrap)
        layouts = fitting_layouts(size, free, rules[numbers >= 0], numbers[numbers >= 0])
        mines = layout.sum() + random.choice([0, 0, 1, 3])
        faults.add(check(clues, layouts, mines, random.uniform(0.05, 0.95), numbers < 0))
        if len(layouts):
            rebuilt = Clues(clues.shape, clues.groups, clues.counts)
            check(rebuilt, layouts, mines, 0.5, True)
    assert faults == {None, "total", "clues"}


def test_any_groups():
    random, faults = np.random.default_rng(0), set()
    for _ in range(150):
        size = random.integers(1, 12)
        rules = (random.random((random.integers(7), size)) < random.random()).astype(int)
        layout = random.random(size) < 0.5
        counts = rules @ layout - (random.random(len(rules)) < 0.05)
        clues = Clues(size, [random.permutation(np.flatnonzero(row)) for row in rules], counts)
        layouts = fitting_layouts(size, np.arange(size), rules, counts)
        faults.add(check(clues, layouts, layout.sum() + random.integers(2), 0.3, True))
    assert faults == {None, "total", "clues"}


def test_the_square_grid_gives_what_a_view_gives():
    views = [(view, 99) for view, _ in views_from_play((16, 30, 99), range(4))]
    views += [(lattice(11), 24), (scattered_view(cs.generate(16, 16, 50, seed=1), 0.35), 50)]
    for view, mines in views:
        clues = Clues.from_numbers(np.where(view < 9, view.astype(int), -1))
        for amount in ({"mines": mines}, {"density": 0.2}):
            expected = cs.probabilities(view, **amount).ravel()
            assert_exact(cs.probabilities(clues, **amount).ravel(), expected)
        assert np.array_equal(cs.deduce(clues, mines).safe, cs.deduce(view, mines).safe)


@pytest.mark.parametrize(("size", "a", "b"), [(150, 100, 140), (30_000, 20_000, 35_000)])
def test_two_large_groups(size, a, b):
    clues = Clues(4 * size, [range(2 * size), range(size, 3 * size)], [a, b])
    shared = np.arange(max(a, b, size) - size, min(a, b, size) + 1)
    logs = sum(
        np.array([-math.lgamma(k + 1) - math.lgamma(size - k + 1) for k in mines])
        for mines in (shared, a - shared, b - shared)
    )
    logs -= shared * math.log(0.25 / 0.75)
    weights = np.exp(logs - logs.max())
    mean = weights @ shared / weights.sum()
    expected = [(a - mean) / size, mean / size, (b - mean) / size, 0.25]
    assert cs.probabilities(clues, density=0.25)[::size] == pytest.approx(expected, abs=1e-9)
    drawn = cs.sample(clues, density=0.25, seed=1)
    assert (drawn[: 2 * size].sum(), drawn[size : 3 * size].sum()) == (a, b)


def test_two_large_groups_with_a_total():
    clues = Clues(600, [range(300), range(150, 450)], [100, 140])
    splits = ((k, 100 - k, 140 - k, 10 + k) for k in range(101))
    ways = sum(math.prod(math.comb(150, mines) for mines in split) for split in splits)
    assert cs.log_count(clues, 250) == pytest.approx(math.log(ways), abs=1e-9)


def test_twenty_among_twenty_six():
    numbers = np.full((3, 3, 3), -1)
    numbers[1, 1, 1] = 20
    chances = cs.probabilities(Clues.from_numbers(numbers), 20)
    assert_exact(chances.ravel(), np.where(numbers.ravel() < 0, 20 / 26, 0))


def test_a_total_for_each_row_and_column():
    cells = np.arange(36).reshape(6, 6)
    clues = Clues((6, 6), [*cells, *cells.T], [3] * 12)
    assert round(math.exp(cs.log_count(clues, 18))) == 297_200  # OEIS A001501
    assert_exact(cs.probabilities(clues, 18).ravel(), [0.5] * 36)


@pytest.mark.parametrize("amount", [{"mines": 7}, {"density": 0.3}])
def test_samples_follow_the_weights(amount):
    groups, counts = [range(10), [0, 1, 10], [9, 10, 11]], [2, 1, 1]
    rules = np.array([np.isin(range(16), group) for group in [*groups, [14, 15]]], int)
    layouts = fitting_layouts(16, np.arange(16), rules, [*counts, 2])
    mines = layouts.sum(axis=1)
    weights = mines == 7 if "mines" in amount else (0.3 / 0.7) ** mines
    drawn = cs.sample(Clues(16, [*groups, [14, 15]], [*counts, 2]), n=40_000, seed=3, **amount)
    bits = 1 << np.arange(16)
    seen = np.bincount(drawn @ bits, minlength=1 << 16)[layouts @ bits][weights > 0]
    assert chisquare(seen, 40_000 * weights[weights > 0] / weights.sum()).pvalue > 0.001


def test_too_hard_a_puzzle():
    cells = np.arange(1600).reshape(40, 40)
    with pytest.raises(BudgetError, match="budget of 10000000"):
        cs.probabilities(Clues((40, 40), [*cells, *cells.T], [20] * 80), 800, budget=10**7)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((3, [[0], [1, 3]], [0, 1]), IndexError, r"groups\[1\] has the index 3"),
        ((3, [[-1]], [1]), IndexError, r"groups\[0\] has the index -1"),
        ((3, [[10**30]], [1]), IndexError, r"groups\[0\]"),
        ((3, [[0], [2, 1, 2]], [0, 1]), ValueError, r"groups\[1\] has the index 2 twice"),
        ((3, [[0], [1]], [0]), ValueError, "2 groups and 1 counts: clue 1 has no count"),
        ((3, [], [0]), ValueError, "clue 0 has no group"),
        ((3, [[0], [1]], [0, 0.5]), TypeError, r"counts\[1\] must be an integer"),
        ((3, [[0]], np.ones(1)), TypeError, r"counts\[0\] must be an integer"),
        ((3, [[0, 1.0]], [1]), TypeError, r"groups\[0\]\[1\] must be an integer"),
        ((2, [np.array([True, False])], [1]), TypeError, r"groups\[0\]\[0\] must be an integer"),
        (((2, 2), [[(0, 1)]], [1]), TypeError, r"groups\[0\]\[0\] must be an integer"),
        ((3, [0, 1], [1, 1]), TypeError, r"groups\[0\] must hold integers"),
        ((3, None, []), TypeError, "groups must be"),
        (((2, 0), [], []), ValueError, "shape must have"),
        (((), [], []), ValueError, "shape must have"),
        (((1,) * 99, [], []), ValueError, "shape must have"),
        ((2.0, [], []), TypeError, "shape"),
        (((10**6, 10**6), [], []), ValueError, "limit"),
    ],
)
def test_bad_clues(arguments, error, message):
    with pytest.raises(error, match=message):
        Clues(*arguments)


@pytest.mark.parametrize(
    ("numbers", "neighbors", "error", "message"),
    [
        ([[0, -2]], "square", ValueError, r"-2 at \(0, 1\)"),
        ([[0.0]], "square", TypeError, "integers, not float64"),
        ([], "square", ValueError, "a cell"),
        ([0, -1], "hex", ValueError, "two dimensions"),
        ([[0, -1]], "hex", ValueError, "even number of rows"),
        ([[0]], "round", ValueError, "neighbors must be 'square'"),
        (np.zeros((2,) * 11, int), "square", ValueError, "at most 10 axes"),
        (
            [[0]],
            lambda cell: [(0, 0, 0)],
            ValueError,
            r"neighbors\(\(0, 0\)\) must give tuples of 2",
        ),
        ([[0]], lambda cell: [(0, 0.5)], TypeError, "must give integers"),
    ],
)
def test_bad_numbers(numbers, neighbors, error, message):
    with pytest.raises(error, match=message):
        Clues.from_numbers(numbers, neighbors, wrap=True)


def test_a_contradiction_names_its_clue_or_its_cell():
    with pytest.raises(ContradictionError, match="clue 1 cannot be met"):
        cs.deduce(Clues(3, [[0, 1], []], [1, 1]))
    with pytest.raises(ContradictionError, match=r"round \(0, 2\)") as caught:
        cs.deduce(Clues.from_numbers([[0, 0, 2, -1]]))
    assert caught.value.cell == (0, 2)
    with pytest.raises(ContradictionError, match="total of 3: the clues allow from 1 to 2"):
        cs.deduce(Clues(3, [[0, 1]], [1]), 3)


def test_deduce_takes_only_the_strong_logics():
    clues = Clues(3, [[0, 1]], [1])
    assert cs.deduce(clues, 1, logic="numbers").safe.shape == (0, 1)
    assert (2,) in cs.deduce(clues, 1, logic="total").safe
    with pytest.raises(ValueError, match="'numbers' or 'total'"):
        cs.deduce(clues, logic="pairs")


def test_clues_are_read_only_and_keep_no_hold_on_their_arguments():
    groups = np.array([[0, 1]])
    clues = Clues(np.int8(3), groups, iter([1]))
    groups[0] = 2
    assert (clues.shape, clues.groups, clues.counts) == ((3,), ((0, 1),), (1,))
    for name in ("shape", "groups", "counts", "other"):
        with pytest.raises(AttributeError):
            setattr(clues, name, ())


def test_pickles():
    made = [Clues((2, 2), [[0, 3], []], [1, 0]), Clues.from_numbers([[1, -1], [1, -1]], "hex")]
    for again in (pickle.loads(FIXTURE.read_bytes()), copy.deepcopy(made)):
        assert again == made
        assert len({*again, *made}) == 2
        assert cs.deduce(again[1]).safe.shape == (1, 2)  # with no open cell
    load, (version, shape, starts, *rest) = made[0].__reduce__()
    for state in ((shape, starts[::-1], *rest), ((1,), starts, *rest), (shape, b"", *rest)):
        with pytest.raises(ValueError, match="damaged"):
            load(version, *state)


def test_threads_share_clues():
    clues = Clues.from_numbers(np.where(lattice(9) == 2, 2, -1))
    with ThreadPoolExecutor(2) as pool:
        found = list(pool.map(lambda _: cs.probabilities(clues, 17), range(20)))
    assert all(np.array_equal(each, cs.probabilities(clues, 17)) for each in found)
