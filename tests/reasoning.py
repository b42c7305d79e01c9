"""The levels of logic and a checker of proofs, written from their definitions alone."""

import itertools

import numpy as np

from tests.oracles import HIDDEN, MINE, neighbors, numbers

LEVELS = "single", "pairs", "numbers", "total"


def cells_of(mask):
    return [*map(tuple, np.argwhere(mask).tolist())]


def step(view, known, used, total=None):
    """{cell: is it a mine} for each cell that is the same in every way of meeting some numbers.

    `known` is the same kind of dict, for the cells decided so far. None if there is no way.
    """
    rooms, needs = [], []
    for number in used:
        around = neighbors(view.shape, *number)
        rooms.append({cell for cell in around if view[cell] == HIDDEN and cell not in known})
        needs.append(int(view[number]) - sum(known.get(c, view[c] > HIDDEN) for c in around))
    if total is not None:
        rooms.append({cell for cell in cells_of(view == HIDDEN) if cell not in known})
        needs.append(total - sum(known.values()) - int((view > HIDDEN).sum()))
    cells = [*dict.fromkeys(cell for room in rooms for cell in sorted(room))]
    # Go through the cells, keeping each tuple of needs that can be reached, and how.
    left, states, moves = [len(room) for room in rooms], {tuple(map(int, needs))}, []
    for cell in cells:
        touched = [cell in room for room in rooms]
        left = [n - touches for n, touches in zip(left, touched, strict=True)]
        moves.append([])
        for state, mine in itertools.product(states, (False, True)):
            after = tuple(need - (mine and t) for need, t in zip(state, touched, strict=True))
            if all(0 <= need <= room for need, room in zip(after, left, strict=True)):
                moves[-1].append((state, mine, after))
        states = {after for _, _, after in moves[-1]}
    states &= {(0,) * len(needs)}
    if not states:
        return None
    decided = {}
    for cell, choices in zip(reversed(cells), reversed(moves), strict=True):
        possible = [(state, mine) for state, mine, after in choices if after in states]
        states, values = {state for state, _ in possible}, {mine for _, mine in possible}
        if len(values) == 1:
            decided[cell] = values.pop()
    return decided


def decide(view, logic, total=None):
    """All that a level decides, or None if it meets a contradiction."""
    known, near = {}, numbers(view == HIDDEN) > 0
    sources = cells_of((view < MINE) & (near | (view != numbers(view > HIDDEN))))
    if logic in ("numbers", "total"):
        return step(view, known, sources, total if logic == "total" else None)
    sets = [(number,) for number in sources]
    if logic == "pairs":
        sets += [
            (a, b)
            for a, b in itertools.combinations(sources, 2)
            if max(abs(a[0] - b[0]), abs(a[1] - b[1])) <= 2
        ]
    while True:
        before = len(known)
        for used in sets:
            if (found := step(view, known, used)) is None:
                return None
            known |= found
        if len(known) == before:
            return known


def play(layout, click, levels, find):
    """Open what the weakest of some levels shows, again and again. `find(view, logic)` gives safe
    cells. Returns whether the game was won, and the levels that were used.
    """
    view, shown, used = np.full(layout.shape, HIDDEN, np.uint8), numbers(layout), []
    safe = [] if layout[click] else [click]
    while len(safe):
        for cell in map(tuple, safe):
            view[cell] = shown[cell]
        if ((view == HIDDEN) == layout).all():
            return True, used
        for logic in levels:
            if len(safe := find(view, logic)):
                used.append(logic)
                break
    return False, used


def reaches(view, total, goal, steps):
    """Whether (numbers, uses_total) steps, each deciding all that it can, decide the goal."""
    known = {}
    for used, uses_total in steps:
        known |= step(view, known, used, total if uses_total else None)
    return goal in known


def check_proof(view, total, proof):
    """Every promise that is made of a proof, but that its `logic` is the weakest."""
    known = {}
    for each in proof.steps:
        for cells in (each.numbers, each.safe, each.mines):
            assert type(cells) is tuple
            assert list(cells) == sorted(set(cells))
            assert all(type(at) is int for cell in cells for at in cell)
        assert all(view[number] < MINE for number in each.numbers)
        assert len(each.numbers) <= {"single": 1, "pairs": 2}.get(proof.logic, view.size)
        assert not each.uses_total or (proof.logic == "total" and total is not None)
        claimed = dict.fromkeys(each.safe, False) | dict.fromkeys(each.mines, True)
        assert claimed == step(view, known, each.numbers, total if each.uses_total else None)
        known |= claimed
    assert claimed[proof.cell] is proof.is_mine

    steps = [(each.numbers, each.uses_total) for each in proof.steps]
    for i, (used, uses_total) in enumerate(steps):
        shorter = [[], *([(used[:j] + used[j + 1 :], uses_total)] for j in range(len(used)))]
        for middle in shorter + [[(used, False)]] * uses_total:
            assert not reaches(view, total, proof.cell, steps[:i] + middle + steps[i + 1 :])
