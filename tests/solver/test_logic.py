"""The levels of `deduce`, and `explain`, against the definitions in tests/reasoning.py."""

import dataclasses
import json
import pickle
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import cysweeper as cs
from tests import counting, reasoning
from tests.oracles import FLAG, HIDDEN, KNOWN_MINE, KNOWN_SAFE, MINE
from tests.reasoning import LEVELS, check_proof
from tests.solver.wording import check_wording


def deduced(view, mines, logic):
    found = cs.deduce(view, mines, logic=logic)
    return {
        tuple(cell): is_mine
        for is_mine, cells in ((False, found.safe), (True, found.mines))
        for cell in cells.tolist()
    }


def puzzles(count, shapes):
    """Views with cells open at random and a few right flags, and their totals."""
    random = np.random.default_rng(0)
    for seed in range(count):
        layout = random.random(shapes[seed % len(shapes)]) < random.uniform(0.15, 0.4)
        view = counting.scattered_view(layout, random.uniform(0.3, 0.6), seed)
        view[layout & (random.random(layout.shape) < 0.1)] = KNOWN_MINE
        yield view, int(layout.sum())


def test_each_level_on_small_views_that_may_be_wrong():
    random, refused = np.random.default_rng(1), Counter()
    for _ in range(150):
        view, mines = counting.small_view(random)
        for logic in LEVELS:
            if (expected := reasoning.decide(view, logic, mines)) is not None:
                assert deduced(view, mines, logic) == expected
                continue
            refused[logic] += 1
            with pytest.raises(cs.ContradictionError):
                cs.deduce(view, mines, logic=logic)
    assert 5 < refused["single"] <= refused["pairs"] <= refused["numbers"] < refused["total"]


def test_pairs_across_words_and_on_narrow_boards():
    stronger = 0
    for view, _ in puzzles(18, [(40, 1), (30, 2), (2, 63), (3, 64), (2, 70), (9, 13)]):
        found = {logic: deduced(view, None, logic) for logic in LEVELS[:2]}
        assert found == {logic: reasoning.decide(view, logic) for logic in found}
        stronger += found["single"] != found["pairs"]
    assert stronger > 8


def test_the_weak_levels_need_no_budget():
    view = np.vstack([counting.lattice(41), np.full((2, 41), HIDDEN, np.uint8)])
    view[-1, 0] = 0
    for logic in LEVELS[:2]:
        assert len(cs.deduce(view, logic=logic, budget=0).safe) == 3
    assert cs.explain(view, 400, budget=0).logic == "single"
    with pytest.raises(cs.BudgetError, match="budget of 100000"):
        cs.explain(view, 400, cell=(0, 0), budget=100_000)


def check_explanation(view, mines, cell):
    found = {logic: deduced(view, mines, logic) for logic in LEVELS[: 3 + (mines is not None)]}
    enough = [
        logic
        for logic, cells in found.items()
        if (False in cells.values() if cell is None else cell in cells)
    ]
    proof = cs.explain(view, mines, cell=cell)
    assert (proof and proof.logic) == next(iter(enough), None)
    if proof:
        assert (proof.cell == cell) if cell else not proof.is_mine
        check_proof(view, mines, proof)
        one, many = ("is a mine", "are mines") if proof.is_mine else ("is safe", "is safe")
        assert str(proof).endswith((f"{proof.cell} {one}.", f"{many}, including {proof.cell}."))
        check_wording(view, mines, proof)
    return proof and proof.logic


def test_every_cell_of_small_puzzles():
    levels = Counter()
    for view, mines in puzzles(60, [(4, 5), (6, 2), (5, 6), (1, 9), (4, 7)]):
        for cell in [None, *reasoning.cells_of(view >= MINE)]:
            levels[check_explanation(view, mines, cell)] += 1
        check_explanation(view, None, None)
    assert min(levels[logic] for logic in [*LEVELS, None]) > 10


def test_positions_from_play():
    levels = Counter()
    for view, _ in counting.views_from_play((9, 9, 15), range(150)):
        logic = getattr(cs.explain(view, 15), "logic", None)
        levels[logic] += 1
        if levels[logic] <= 15:
            check_explanation(view, 15, None)
    assert min(levels[logic] for logic in LEVELS) > 3


def test_every_count_in_a_proof_by_the_total():
    said = Counter()
    for view, layout in counting.views_from_play((9, 9, 15), range(100)):
        view[layout & (np.arange(81).reshape(9, 9) % 7 == 0)] = KNOWN_MINE
        for cell in deduced(view, 15, "total").keys() - deduced(view, 15, "numbers").keys():
            said += check_wording(view, 15, cs.explain(view, 15, cell=cell))
    assert min(said[it] for it in ("summary", "known", "apart", "need", "left", "hidden")) > 10


def test_flags_change_no_proof_and_an_unflagged_cell_comes_first():
    random, cases = np.random.default_rng(3), Counter()
    for view, mines in puzzles(150, [(4, 5), (5, 6)]):
        view[(view < MINE) & (random.random(view.shape) < 0.1)] = KNOWN_SAFE
        flagged = np.where((view == HIDDEN) & (random.random(view.shape) < 0.6), FLAG, view)
        flagged = flagged.astype(np.uint8)
        found, proof = cs.deduce(flagged, mines), cs.explain(flagged, mines)
        cases[bool(len(found.safe)), bool(len(found.wrong_flags))] += 1
        assert bool(proof) == bool(len(found.safe) + len(found.wrong_flags))
        if proof:
            assert proof.cell in (found.safe if len(found.safe) else found.wrong_flags)
            check_wording(view, mines, proof)
            proofs = [cs.explain(each, mines, cell=proof.cell) for each in (view, flagged)]
            assert (proofs[0], str(proofs[0])) == (proofs[1], str(proofs[1]))
    assert min(cases[True, True], cases[False, True], cases[False, False]) > 5
    assert cs.explain(cs.encode(["1F", "EE"]), 1) is None


def test_the_checker_refuses_bad_proofs():
    view = cs.encode(["1E1E1E"])
    proof = cs.explain(view, cell=(0, 3))
    first, last = proof.steps
    extra = cs.Step(numbers=((0, 4),), uses_total=False, safe=(), mines=((0, 5),))
    check_proof(view, None, proof)
    for changes in (
        {"steps": (last,)},
        {"steps": (first, last, extra)},
        {"is_mine": True},
        {"logic": "pairs", "steps": (first, dataclasses.replace(last, numbers=((0, 0), (0, 2))))},
    ):
        with pytest.raises((AssertionError, KeyError)):
            check_proof(view, None, dataclasses.replace(proof, **changes))


def test_a_long_chain():
    view = np.tile(np.uint8([1, HIDDEN]), (1, 10_000))
    proof = cs.explain(view, cell=(0, 19_999), budget=0)
    assert (len(proof.steps), proof.is_mine) == (10_000, False)


SENTENCES = [
    (["BE"], None, (0, 1), "The blank at (0, 0) touches no mine, so (0, 1) is safe."),
    (
        ["K1E"],
        None,
        (0, 2),
        "The 1 at (0, 1) already touches a mine, at (0, 0), so (0, 2) is safe.",
    ),
    (
        ["E2E"],
        None,
        (0, 2),
        "The 2 at (0, 1) has only two hidden neighbours, so both are mines, including (0, 2).",
    ),
    (
        ["B1E", "12E", "EEE"],
        None,
        (2, 2),
        "The 1 at (0, 1) and the 1 at (1, 0) share no cell, and need two mines between them. The 2 "
        "at (1, 1) needs two mines. The first two share (0, 2), (1, 2), (2, 0) and (2, 1) with the "
        "2. The first two have no other cells, so the shared cells must hold two mines. That is "
        "all that the 2 needs, so (2, 2) is safe.",
    ),
    (
        ["K2E"],
        None,
        (0, 2),
        "The 2 at (0, 1) has a mine at (0, 0), so it needs one more. "
        "Only one cell is left next to it, so (0, 2) is a mine.",
    ),
    (
        ["121", "EEE"],
        None,
        (1, 2),
        "The 2 at (0, 1) needs two mines, and the 1 at (0, 0) needs one mine. They share (1, 0) "
        "and (1, 1). The 1 allows at most one mine in the shared cells. That leaves one mine for "
        "the only other cell next to the 2, so (1, 2) is a mine.",
    ),
    (
        ["11E", "EEE"],
        None,
        (1, 2),
        "The 1 at (0, 0) needs one mine, and the 1 at (0, 1) needs one mine. They share (1, 0) "
        "and (1, 1). The first has no other cells, so the shared cells must hold one mine. "
        "That is all that the second needs, so (1, 2) is safe.",
    ),
    (
        ["E1EE"],
        1,
        (0, 3),
        "The board has one mine. The 1 at (0, 1) needs one mine. That is the last one, so (0, 3) "
        "is safe.",
    ),
    (
        ["E1EEE"],
        1,
        (0, 4),
        "The board has one mine. The 1 at (0, 1) needs one mine. That is the last one, so every "
        "other cell is safe, including (0, 4).",
    ),
    (
        ["KE"],
        1,
        (0, 1),
        "The board has one mine and one is known, which leaves none, so (0, 1) is safe.",
    ),
]


@pytest.mark.parametrize(("rows", "mines", "cell", "text"), SENTENCES)
def test_sentences(rows, mines, cell, text):
    proof = cs.explain(cs.encode(rows), mines, cell=cell)
    assert (proof and str(proof)) == text


def test_a_proof_is_plain_data_that_outlasts_its_view():
    view = cs.encode(["1E1E"])
    proof, text = cs.explain(view), str(cs.explain(view))
    view[:] = 0
    stored = pickle.loads((Path(__file__).parents[1] / "fixtures/proof-v1.pickle").read_bytes())
    for copy in (proof, pickle.loads(pickle.dumps(proof)), stored):
        assert (copy, hash(copy), str(copy)) == (proof, hash(proof), text)
    assert json.loads(json.dumps(dataclasses.asdict(proof))) == {
        "cell": [0, 3],
        "is_mine": False,
        "logic": "single",
        "steps": [
            {"numbers": [[0, 0]], "uses_total": False, "safe": [], "mines": [[0, 1]]},
            {"numbers": [[0, 2]], "uses_total": False, "safe": [[0, 3]], "mines": []},
        ],
    }
    assert str(dataclasses.replace(proof)) == str(dataclasses.replace(stored)) == text
    assert str(cs.Proof(cell=(0, 3), is_mine=False, logic="single", steps=proof.steps)) == repr(
        proof
    )
    with pytest.raises(dataclasses.FrozenInstanceError):
        proof.cell = 0, 0


def test_explain_fails_where_deduce_does():
    random, faults = np.random.default_rng(2), Counter()
    for _ in range(600):
        view, mines = counting.small_view(random)
        if cs.log_count(view, mines) < 0:
            with pytest.raises(cs.ContradictionError) as raised:
                cs.explain(view, mines)
            total_at_fault = len(counting.all_layouts(view)) > 0
            assert (raised.value.cell is None) == total_at_fault
            faults[total_at_fault] += 1
    assert min(faults[True], faults[False]) > 5


@pytest.mark.parametrize(
    ("view", "mines"),
    [(cs.encode(["1M"]), 1), (np.uint8([[15]]), 1), ([[1]], 1), (np.zeros((0, 2), np.uint8), 0)]
    + [(cs.encode(["1E"]), mines) for mines in (-1, 1.0, 2, 10**30)],
)
def test_bad_input_gets_the_errors_of_deduce(view, mines):
    with pytest.raises((TypeError, ValueError)) as expected:
        cs.deduce(view, mines)
    with pytest.raises(expected.type, match=re.escape(str(expected.value))):
        cs.explain(view, mines)


def test_bad_cells_and_levels():
    view = cs.encode(["1E"])
    assert cs.explain(view, cell=(0, 0)) is None
    with pytest.raises(IndexError, match="row 0, col -1 is outside"):
        cs.explain(view, cell=(0, -1))
    with pytest.raises(TypeError, match="cell must be a"):
        cs.explain(view, cell=1)
    with pytest.raises(ValueError, match="logic='total' needs the total"):
        cs.deduce(view, logic="total")
    with pytest.raises(ValueError, match="logic must be 'single', 'pairs', 'numbers' or 'total'"):
        cs.deduce(view, logic="pair")


def test_a_contradiction_has_its_cell():
    view = cs.encode(["EEEE", "EEE4"])
    for call in (
        *(lambda logic=logic: cs.deduce(view, 4, logic=logic) for logic in LEVELS),
        lambda: cs.probabilities(np.array([view]), 4),
        lambda: cs.suggest(view, 4),
    ):
        with pytest.raises(cs.ContradictionError, match="row 1, col 3") as raised:
            call()
        assert raised.value.cell == pickle.loads(pickle.dumps(raised.value)).cell == (1, 3)
    with pytest.raises(cs.ContradictionError, match="total") as raised:
        cs.deduce(cs.encode(["1E"]), 2)
    assert raised.value.cell is None
