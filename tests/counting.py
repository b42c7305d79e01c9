"""Counting layouts with none of the engine's code, and positions to count."""

import functools
import math
from collections import Counter, defaultdict
from fractions import Fraction

import numpy as np
import pytest

import cysweeper as cs
from tests.oracles import EXPLODED, FLAG, HIDDEN, KNOWN_MINE, KNOWN_SAFE, MINE, neighbors, numbers


def all_layouts(view):
    """By brute force: every layout that fits, with any total."""
    hidden = np.flatnonzero(np.isin(view, [HIDDEN, FLAG]))
    layouts = np.tile(np.isin(view, [EXPLODED, KNOWN_MINE]).ravel(), (1 << len(hidden), 1))
    layouts[:, hidden] = np.arange(len(layouts))[:, None] >> np.arange(len(hidden)) & 1
    is_open = (view < MINE).ravel()
    shown = layouts @ adjacency(view.shape)[:, is_open]
    return layouts[(shown == view.ravel()[is_open]).all(axis=1)].reshape(-1, *view.shape)


@functools.cache
def adjacency(shape):
    cells = np.eye(math.prod(shape), dtype=bool).reshape(-1, *shape)
    return np.array([numbers(cell).ravel() for cell in cells], np.float32)


def small_view(random, most_hidden=12):
    """With known mines and explosions, and one time in four a number that may be wrong."""
    shape = random.integers(1, 7, 2)
    layout = random.random(shape) < random.choice([0.1, 0.25, 0.5])
    view = np.where(layout, random.choice([KNOWN_MINE, EXPLODED], shape), numbers(layout))
    size = random.integers(min(view.size, most_hidden) // 2, min(view.size, most_hidden) + 1)
    view.flat[np.argsort(random.random(view.size) - 0.5 * layout.ravel())[:size]] = HIDDEN
    if random.random() < 0.25:
        view.flat[random.integers(view.size)] = random.choice([*range(9), KNOWN_MINE])
    return view.astype(np.uint8), int(layout.sum())


def with_notes(view, random):
    """Some numbers become KNOWN_SAFE, and some hidden cells get a flag, right or wrong."""
    chosen = random.random(view.shape) < random.choice([0, 0.2, 0.5])
    noted = view.copy()
    noted[chosen & (view == HIDDEN)], noted[chosen & (view < MINE)] = FLAG, KNOWN_SAFE
    return noted


def scattered_view(layout, share, seed=0):
    """That share of the safe cells is open."""
    shown = ~layout & (np.random.default_rng(seed).random(layout.shape) < share)
    return np.where(shown, numbers(layout), HIDDEN).astype(np.uint8)


def lattice(size, number=2):
    view = np.full((size, size), HIDDEN, np.uint8)
    view[1::2, 1::2] = number
    return view


def views_from_play(size, seeds):
    """Each position of some games, with its layout. A guess opens the safest cell."""
    for seed in seeds:
        game = cs.Game(*size, seed=seed)
        game.reveal(0, 0)
        while game.status == cs.Status.PLAYING:
            yield game.view.copy(), game.layout
            risk = np.where(game.view == HIDDEN, cs.probabilities(game.view, size[2]), 2)
            safe = np.argwhere(risk == 0)
            game.reveal_many(safe if len(safe) else [np.unravel_index(risk.argmin(), risk.shape)])


def _product(a, b):
    result = Counter()
    for i, x in a.items():
        for j, y in b.items():
            result[i + j] += x * y
    return result


def _components(needs):
    """Lists of cells, each in breadth-first order."""
    touching, seen = defaultdict(list), set()
    for cells, _ in needs:
        for cell in cells:
            touching[cell] += cells
    for start in touching:
        if start not in seen:
            seen.add(start)
            found = [start]
            for cell in found:
                found += (new := [other for other in set(touching[cell]) if other not in seen])
                seen.update(new)
            yield found


def _ways(cells, needs, mine=None):
    """By the number of mines, with one cell held to be a mine. It goes a cell at a time."""
    needs = [(set(covered), need) for covered, need in needs if covered[0] in cells]
    room = [len(covered) for covered, _ in needs]
    states = {tuple(need for _, need in needs): Counter({0: 1})}
    for cell in cells:
        touched = [i for i, (covered, _) in enumerate(needs) if cell in covered]
        for i in touched:
            room[i] -= 1
        after = defaultdict(Counter)
        for state, ways in states.items():
            for value in (1,) if cell == mine else (0, 1):
                left = list(state)
                for i in touched:
                    left[i] -= value
                if all(0 <= left[i] <= room[i] for i in touched):
                    after[tuple(left)].update({k + value: n for k, n in ways.items()})
        states = after
    return sum(states.values(), Counter())


def exact_count(view, mines, asked):
    """With Python's integers: how many layouts fit, and the chances of the hidden cells asked."""
    needs = []
    for cell in map(tuple, np.argwhere((view < MINE) & (numbers(view == HIDDEN) > 0)).tolist()):
        around = neighbors(view.shape, *cell)
        if covered := [other for other in around if view[other] == HIDDEN]:
            needs.append((covered, int(view[cell]) - sum(int(view[c] > HIDDEN) for c in around)))
    components = list(_components(needs))
    ways = [_ways(cells, needs) for cells in components]
    interior = int((view == HIDDEN).sum()) - sum(map(len, components))
    left = mines - int((view > HIDDEN).sum())

    def layouts(series, cells, mines):
        whole = functools.reduce(_product, series, {0: 1})
        return sum(n * math.comb(cells, mines - k) for k, n in whole.items() if k <= mines)

    def with_mine(cell):
        for i, cells in enumerate(components):
            if cell in cells:
                return layouts(
                    [*ways[:i], _ways(cells, needs, cell), *ways[i + 1 :]], interior, left
                )
        return layouts(ways, interior - 1, left - 1)

    total = layouts(ways, interior, left)
    return total, [Fraction(with_mine(tuple(cell)), total) for cell in asked]


def assert_exact(found, expected):
    """Close, and 0 or 1 just where the truth is."""
    assert abs(found - np.array(expected, float)).max() < 1e-11
    for proof in (0, 1):
        assert (found == proof).tolist() == [chance == proof for chance in expected]


def check_deductions(view, mines, layouts):
    found, hidden = cs.deduce(view, mines), view == HIDDEN
    assert found.safe.dtype == found.mines.dtype == np.intp
    assert np.array_equal(found.safe, np.argwhere(hidden & ~layouts.any(axis=0)))
    assert np.array_equal(found.mines, np.argwhere(hidden & layouts.all(axis=0)))
    assert np.array_equal(found.wrong_flags, np.argwhere((view == FLAG) & ~layouts.any(axis=0)))


def check_against_brute_force(view, mines):
    """Returns what is at fault, if anything."""
    any_total = all_layouts(view)
    layouts = any_total[any_total.sum(axis=(1, 2)) == mines]
    if len(any_total):
        check_deductions(view, None, any_total)
    else:
        with pytest.raises(cs.ContradictionError, match="numbers"):
            cs.deduce(view)
    if len(layouts):
        assert_exact(cs.probabilities(view, mines).ravel(), layouts.mean(axis=0).ravel())
        assert cs.log_count(view, mines) == pytest.approx(math.log(len(layouts)), abs=1e-11)
        check_deductions(view, mines, layouts)
        assert (layouts == cs.sample(view, mines, seed=0)).all(axis=(1, 2)).any()
        return None
    fault = "total" if len(any_total) else "numbers"
    assert cs.log_count(view, mines) == -math.inf
    for function in (cs.probabilities, cs.deduce, cs.sample):
        with pytest.raises(cs.ContradictionError, match=f"no layout fits the {fault}"):
            function(view, mines)
    return fault
