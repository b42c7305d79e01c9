import math
import sys
from fractions import Fraction

import numpy as np
import pytest

import cysweeper as cs
from cysweeper import BudgetError, ContradictionError, deduce, encode, log_count, probabilities
from tests import counting
from tests.counting import assert_exact, check_against_brute_force, lattice
from tests.oracles import FLAG, HIDDEN, KNOWN_MINE

EXPERT = 16, 30, 99


def check_against_integers(view, mines, asked):
    total, expected = counting.exact_count(view, mines, asked)
    found = probabilities(view, mines)
    assert_exact(found[tuple(np.transpose(asked))], expected)
    assert found.sum() == pytest.approx(mines, abs=1e-7)
    assert log_count(view, mines) == pytest.approx(math.log(total), rel=1e-12, abs=1e-9)
    return found


def test_thousands_of_small_views_against_brute_force():
    random, faults = np.random.default_rng(0), []
    for _ in range(2400):
        view, mines = counting.small_view(random)
        view = counting.with_notes(view, random)
        faults.append(check_against_brute_force(view, max(0, mines + random.choice([0, 0, 1, -1]))))
    assert min(map(faults.count, (None, "total", "numbers"))) > 150


def test_a_wrong_flag_makes_no_mine_look_safe():
    view = encode(["1F", "EE"])
    assert probabilities(view, 1).ravel().tolist() == pytest.approx([0, 1 / 3, 1 / 3, 1 / 3])
    assert not len(deduce(view, 1).safe)
    found = deduce(encode(["121S", "FFEE"]))
    assert (found.safe.tolist(), found.mines.tolist()) == ([[1, 3]], [[1, 2]])
    assert ((1, 1) in found.wrong_flags, (1, 0) in found.wrong_flags) == (True, False)


@pytest.mark.parametrize("logic", ["single", "pairs", "numbers", "total"])
def test_flags_on_random_cells_change_no_answer_in_play(logic):
    random = np.random.default_rng(0)
    for view, _ in counting.views_from_play(EXPERT, range(5)):
        flags = (view == HIDDEN) & (random.random(view.shape) < 0.3)
        noted = np.where(flags, FLAG, view).astype(np.uint8)
        assert np.array_equal(probabilities(noted, 99), probabilities(view, 99))
        assert np.array_equal(cs.sample(noted, 99, seed=0), cs.sample(view, 99, seed=0))
        found, plain = deduce(noted, 99, logic=logic), deduce(view, 99, logic=logic)
        assert np.array_equal(found.safe, plain.safe[~flags[*plain.safe.T]])
        assert np.array_equal(found.wrong_flags, plain.safe[flags[*plain.safe.T]])
        assert np.array_equal(found.mines, plain.mines[~flags[*plain.mines.T]])


def test_positions_from_play_against_integers():
    random, positions = np.random.default_rng(0), 0
    for view, _ in list(counting.views_from_play(EXPERT, range(14)))[::6]:
        cells = [
            *random.permutation(cs.constraints(view).cells)[:4],
            np.argwhere(view == HIDDEN)[-1],
        ]
        check_against_integers(view, 99, np.array(cells).tolist())
        positions += 1
    assert positions > 20


@pytest.mark.parametrize(
    "shape", [(1, 200), (200, 1), (3, 63), (3, 64), (2, 65), (4, 127), (40, 7)]
)
def test_shapes_on_either_side_of_a_word(shape):
    layout = np.random.default_rng(1).random(shape) < 0.25
    view = counting.scattered_view(layout, 0.3)
    check_against_integers(view, int(layout.sum()), np.argwhere(view == HIDDEN)[::23].tolist())


@pytest.mark.parametrize(
    ("rows", "mines", "expected"),
    [
        (["E1E1E"], 1, [0, 0, 1, 0, 0]),  # only the total settles these
        (["E1E1E"], 2, [1, 0, 0, 0, 1]),
        (["E1EEE"], 1, [0.5, 0, 0.5, 0, 0]),
        (["E1EEE"], 3, [0.5, 0, 0.5, 1, 1]),
        (["EEEE"], 1, [0.25] * 4),  # no frontier
        (["EEEE"], 0, [0] * 4),
        (["KEXE"], 3, [1, 0.5, 1, 0.5]),
        (["B1K"], 1, [0, 0, 1]),  # nothing hidden
    ],
)
def test_what_the_total_decides(rows, mines, expected):
    assert probabilities(encode(rows), mines).tolist() == [expected]


def test_a_total_in_a_gap():
    view = encode(["EEEEE", "KKKKK"])
    with pytest.raises(ContradictionError, match="total of 11: the view allows from 5 to 10$"):
        probabilities(view, 11)
    with pytest.raises(ContradictionError, match="allows from 17 to 20, but not that many"):
        probabilities(all_or_none(1), 18)


def test_a_contradiction_that_no_single_count_shows():
    view = encode(["K1E1B"])
    assert cs.constraints(view).counts.tolist() == [0, 1]
    with pytest.raises(ContradictionError, match="numbers: .* row 0, col [13]"):
        probabilities(view, 1)


def test_counts_past_the_range_of_a_double():
    view = np.full((60, 60), HIDDEN, np.uint8)
    view[:5, :7] = lattice(7)[:5]
    view[30, 30] = 3
    check_against_integers(view, 1500, [(0, 0), (2, 2), (29, 29), (59, 59)])
    assert log_count(view, 1500) > 2000


def test_one_component_past_the_range_of_a_double():
    view = np.full((3, 801), HIDDEN, np.uint8)
    view[1, 1::2] = 4
    chances = probabilities(view, 1001)
    assert log_count(view, 1001) > math.log(2) * 1024
    assert chances.sum() == pytest.approx(1001, abs=1e-7)
    assert np.allclose(chances, chances[::-1, ::-1], rtol=0, atol=1e-11)
    assert ((chances > 0) & (chances < 1))[view == HIDDEN].all()


def all_or_none(n):
    """One component with two layouts: n mines in the middle row, or 2n + 2 in the outer ones."""
    outer, numbers, middle = "EKKK" * n + "E", "K7" * 2 * n + "K", "KK" + "EKKK" * n
    return encode([outer, numbers, middle[:-1], numbers, outer])


def beside(*views):
    """Side by side, with known mines to fill the gaps."""
    rows = max(map(len, views))
    return np.hstack(
        [np.pad(v, [(0, rows - len(v)), (0, 1)], constant_values=KNOWN_MINE) for v in views]
    )


@pytest.mark.parametrize("n", [8, 200])
def test_rounding_never_makes_a_proof(n):
    view = np.vstack([all_or_none(n), np.full((60_000 // n, 4 * n + 1), HIDDEN, np.uint8)])
    mines = (view == KNOWN_MINE).sum() + 2 * n + 2
    chances = probabilities(view, mines)
    assert 0 < chances[0, 0] < 1e-40
    assert 1 - 1e-15 < chances[2, 2] < 1
    assert not len(deduce(view, mines).safe) + len(deduce(view, mines).mines)
    assert probabilities(view, mines - 1)[[0, 2], [0, 2]].tolist() == [0, 1]


def test_hundreds_of_components_whose_totals_have_gaps():
    view = beside(*[all_or_none(1)] * 100)
    least = (view == KNOWN_MINE).sum() + 100
    assert probabilities(view, least + 3 * 7)[0, 0] == pytest.approx(0.07, abs=1e-12)
    assert log_count(view, least + 3 * 7 + 1) == -math.inf
    # Only the one small component can make up the odd mine.
    view = beside(view, encode(["E4E4E", "KKKKK"]))
    assert probabilities(view, (view == KNOWN_MINE).sum() + 100 + 3 * 7 + 2)[0, -2] == 1


@pytest.mark.parametrize("extra", [100, 240, 251])
def test_a_total_between_two_peaks(extra):
    """The layouts that fit are then a tiny share of those with any total, whatever the tilt."""
    view = beside(all_or_none(200), encode(["E4E4EK" * 300, "K" * 1800]))
    low, high = math.comb(300, extra), math.comb(300, extra - 202) if extra >= 202 else 0
    found = probabilities(view, (view == KNOWN_MINE).sum() + 200 + 300 + extra)
    second = Fraction(low * extra + high * (extra - 202), 300 * (low + high))
    assert_exact(found[0, [0, 802]], [Fraction(high, low + high), second])


def many_choices(n, interior):
    """n components that hold one mine or two, walled apart, and then an interior."""
    return encode(["E1E1EK" * n + "E" * interior])


@pytest.mark.parametrize(
    ("interior", "extra"), [(0, 1), (0, 250), (3, 499), (4000, 1), (4000, 900)]
)
def test_hundreds_of_components(interior, extra):
    n = 500
    view, mines = many_choices(n, interior), 2 * n + extra
    # Each extra mine is the second of a component, or lies in the interior.
    chance = Fraction(extra, n + interior)
    expected = [chance, 0, 1 - chance, 0, chance, 1] * n + [chance] * interior
    assert_exact(probabilities(view, mines)[0], expected)
    assert log_count(view, mines) == pytest.approx(math.log(math.comb(n + interior, extra)))
    assert (cs.sample(view, mines, 20, seed=0).sum(axis=(1, 2)) == mines).all()


@pytest.mark.parametrize("extra", [0, 500])
def test_hundreds_of_components_that_the_total_settles(extra):
    view, second = many_choices(500, 0), extra // 500
    assert (
        probabilities(view, 1000 + extra)[0].tolist() == [second, 0, 1 - second, 0, second, 1] * 500
    )


def test_a_lattice_that_only_a_good_order_can_count():
    chances = probabilities(lattice(13), 33)
    assert chances.sum() == pytest.approx(33, abs=1e-9)
    for mirrored in (chances.T, chances[::-1]):
        assert np.allclose(chances, mirrored, rtol=0, atol=1e-12)
    assert chances[:3, :3].sum() == pytest.approx(2, abs=1e-12)
    check_against_integers(lattice(7), 11, [(0, 0), (2, 2), (3, 4)])


@pytest.mark.parametrize("shape", [(7, 41), (41, 7)])
def test_a_long_lattice_is_taken_across(shape):
    view = lattice(41)[: shape[0], : shape[1]]
    assert probabilities(view, 60, budget=20_000_000).sum() == pytest.approx(60)


def test_more_begun_numbers_than_one_word_holds():
    """A square mesh of cells that each decide their neighbours, so that two layouts fit."""
    view = np.full((81, 81), KNOWN_MINE, np.uint8)
    view[::2, ::2] = HIDDEN
    view[::2, 1::2] = view[1::2, ::2] = 0
    layout = view == KNOWN_MINE
    layout[::4, ::4] = layout[2::4, 2::4] = True
    view = np.where(view == 0, cs.mine_counts(layout), view)
    assert np.array_equal(probabilities(view, layout.sum()), layout)
    assert not len(deduce(view).safe)


def test_a_thousand_openings():
    layout = cs.generate(300, 400, 18_000, seed=1)
    game = cs.Game.from_layout(layout)
    game.reveal_many(np.argwhere(cs.mine_counts(layout) == 0)[::30])
    chances = probabilities(game.view, 18_000)
    assert chances.sum() == pytest.approx(18_000, abs=1e-6)
    assert layout[chances == 1].all()
    assert not layout[chances == 0].any()
    assert np.allclose(probabilities(game.view.T, 18_000).T, chances, rtol=0, atol=1e-11)
    for cell in np.argwhere((chances > 0) & (chances < 1))[::9000]:
        supposed = game.view.copy()
        supposed[*cell] = KNOWN_MINE
        share = math.exp(log_count(supposed, 18_000) - log_count(game.view, 18_000))
        assert chances[*cell] == pytest.approx(share, abs=1e-9)


def test_any_memory_order_and_any_buffer():
    view = next(counting.views_from_play(EXPERT, [3]))[0]
    expected = probabilities(view, 99)
    padded = np.repeat(view, 2, axis=1)
    padded.flags.writeable = False
    for same in (np.asfortranarray(view), padded[:, ::2], memoryview(view)):
        assert np.array_equal(probabilities(same, 99), expected)
        assert log_count(same, 99) == log_count(view, 99)
    assert np.allclose(probabilities(view[::-1, ::-1], 99), expected[::-1, ::-1])
    assert (probabilities(np.broadcast_to(np.uint8(HIDDEN), (4, 5)), 5) == 0.25).all()


@pytest.mark.parametrize("threads", [1, 3])
def test_a_stack(threads):
    views = np.array([view for view, _ in counting.views_from_play(EXPERT, range(20))])
    totals = np.where((views == HIDDEN).sum(axis=(1, 2)) > 300, 98, 99)
    expected = np.array([probabilities(*each) for each in zip(views, totals, strict=True)])
    assert np.array_equal(probabilities(views, totals, threads=threads), expected)
    assert np.array_equal(
        probabilities(views[totals == 99], 99, threads=threads), expected[totals == 99]
    )
    assert probabilities(views[:0], 99).shape == (0, 16, 30)

    totals[[150, 151, -1]] = 480
    with pytest.raises(ContradictionError, match="view 150: no layout fits the total of 480"):
        probabilities(views, totals, threads=threads)
    views[70, 3, 4] = cs.Cell.MINE
    with pytest.raises(ValueError, match="view 70: .* MINE at row 3, col 4"):
        probabilities(views, totals, threads=threads)
    with pytest.raises(BudgetError, match="view 0: .* budget of 5$"):
        probabilities(views, totals, threads=threads, budget=5)


@pytest.mark.parametrize("function", [probabilities, deduce, log_count, cs.sample])
@pytest.mark.parametrize(
    ("view", "mines", "keywords", "error", "message"),
    [
        (None, 1, {}, TypeError, "view must be"),
        (np.zeros((2, 2), int), 1, {}, TypeError, "dtype uint8"),
        (np.zeros(2, np.uint8), 1, {}, ValueError, "2-D"),
        (np.zeros((2, 0), np.uint8), 1, {}, ValueError, "empty"),
        (
            np.broadcast_to(np.uint8(0), (2**17, 2**17 if sys.maxsize > 2**32 else 2**10)),
            1,
            {},
            ValueError,
            r"limit of 2\*\*",
        ),
        (encode(["EE", "EM"]), 1, {}, ValueError, "MINE at row 1, col 1"),
        (np.uint8([[10] * 1500 + [26]]), 1, {}, ValueError, "row 0, col 1500: 26"),
        (encode(["E"]), -1, {}, ValueError, "mines must be at least 0"),
        (encode(["E"]), 1.0, {}, TypeError, "mines must be an integer"),
        (encode(["E"]), 1, {"budget": -1}, ValueError, "budget must be at least 0"),
        (encode(["E"]), 1, {"budget": 1e9}, TypeError, "budget must be an integer"),
        (lattice(13), 33, {"budget": 10_000}, BudgetError, "budget of 10000"),
    ],
)
def test_bad_input(function, view, mines, keywords, error, message):
    with pytest.raises(error, match=message):
        function(view, mines, **keywords)


@pytest.mark.parametrize(
    ("views", "mines", "error", "message"),
    [
        (np.zeros((2, 3, 3), np.uint8), [0, 0, 0], ValueError, r"shape \(2,\)"),
        (np.zeros((2, 3, 3), np.uint8), [0, -1], ValueError, r"mines\[1\]"),
        (np.zeros((2, 3, 3), np.uint8), [0.0, 0.0], TypeError, "integer"),
        (np.zeros((2, 0, 3), np.uint8), 0, ValueError, "empty"),
        (np.zeros((0, 3, 3), bool), 0, TypeError, "uint8"),
    ],
)
def test_bad_stacks(views, mines, error, message):
    with pytest.raises(error, match=message):
        probabilities(views, mines)


def test_a_huge_total_or_budget():
    assert log_count(encode(["E"]), 10**30) == -math.inf
    assert probabilities(encode(["E1E"]), 1, budget=10**30)[0, 0] == 0.5


def test_the_least_budget_does_not_depend_on_earlier_calls():
    def least_budget():
        low, high = 0, 10**8
        while high - low > 1:
            try:
                probabilities(lattice(7), 11, budget=(low + high) // 2)
                high = (low + high) // 2
            except BudgetError:
                low = (low + high) // 2
        return high

    first = least_budget()
    probabilities(lattice(9), 18)
    assert 1000 < first == least_budget()


@pytest.mark.parametrize("side", [44, 45, 3000])
def test_log_count_keeps_its_digits_on_a_large_board(side):
    view, cells = np.full((side, side), HIDDEN, np.uint8), side * side
    for mines in (0, 1, 7, 1000, cells - 1, cells):
        expected = math.log(math.comb(cells, mines))
        assert log_count(view, mines) == pytest.approx(expected, rel=1e-12, abs=1e-11)
