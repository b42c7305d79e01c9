"""Failed allocations, and leaks."""

import functools
import gc
import pickle
import sys
import tracemalloc

import numpy as np
import pytest

import cysweeper as cs
from tests.memory import fail_allocation
from tests.oracles import batch_state, game_state

LAYOUT = cs.generate(400, 400, 1500, seed=1, click=(0, 0), first_click="opening")
BOARD = cs.encode(LAYOUT)


@pytest.fixture
def traced():
    """A function that tells how much memory is in use, the core's included."""

    def in_use():
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    gc.collect()
    gc.freeze()  # so that collections are quick
    tracemalloc.start()
    yield in_use
    tracemalloc.stop()
    gc.unfreeze()


def new_game():
    game = cs.Game(400, 400, 1500, seed=1, first_click="opening")
    game.flag(9, 9)
    return game


def played_game():
    game = new_game()
    game.reveal(0, 0)
    return game


def ready_to_chord():
    game = cs.Game.from_layout(LAYOUT)
    for on in (True, False):
        for cell in [(0, 1), (1, 0), (1, 1)]:
            game.flag(*cell, on)
        game.reveal(0, 0)
    return game


def new_batch():
    return cs.Batch(1, 400, 400, 1500, seed=1, first_click="opening")


def nothing():
    return None


# How to make a subject, what to do with it, and how to read its state.
CALLS = {
    "reveal": (BOARD.copy, lambda board: cs.reveal(board, 0, 0), bytes),
    "reveal, in a strip that widens": (
        lambda: cs.encode(np.tile(LAYOUT[:130], 6)),
        lambda board: cs.reveal(board, 0, 0),
        bytes,
    ),
    "reveal, strided": (lambda: BOARD.copy()[:, ::-1], lambda b: cs.reveal(b, 0, 399), bytes),
    "reveal_changed": (BOARD.copy, lambda board: cs.reveal_changed(board, 0, 0), bytes),
    "reveal_changed, a mine": (
        lambda: cs.encode(["M"]),
        lambda b: cs.reveal_changed(b, 0, 0),
        bytes,
    ),
    "update_board": (
        lambda: cs.decode(BOARD[:70]),
        lambda b: cs.update_board(b, (0, 0)),
        cs.encode,
    ),
    "generate": (nothing, lambda _: cs.generate(9, 9, 10, seed=1), str),
    "mine_counts": (nothing, lambda _: cs.mine_counts(LAYOUT), str),
    "stats": (nothing, lambda _: cs.stats(LAYOUT), str),
    "constraints": (lambda: played_game().view, cs.constraints, bytes),
    "Game": (nothing, lambda _: cs.Game(9, 9, 10, seed=1), str),
    "Game.reveal": (new_game, lambda game: game.reveal(0, 0), game_state),
    "Game.reveal_many": (new_game, lambda game: game.reveal_many([(0, 0)]), game_state),
    "Game.chord": (ready_to_chord, lambda game: game.chord(0, 0), game_state),
    "Game.changed": (played_game, lambda game: game.changed, game_state),
    "Game.copy": (played_game, cs.Game.copy, game_state),
    "Batch": (nothing, lambda _: cs.Batch(30_000, 9, 9, 10, seed=1, threads=3), str),
    "Batch.step": (new_batch, lambda batch: batch.step([0]), batch_state),
}


@pytest.mark.parametrize("name", CALLS)
def test_each_allocation_fails_in_turn(name, traced):
    make, call, read_state = CALLS[name]
    before, subject = read_state(make()), make()
    call(subject)
    after = read_state(subject)

    def fails(nth):
        failed, _ = fail_allocation(nth, call, subject := make())
        if failed and np.array_equal(
            np.array(read_state(subject), object), np.array(before, object)
        ):
            return "undone"
        assert np.array_equal(np.array(read_state(subject), object), np.array(after, object))
        return "whole" if failed else None

    def fail_each():
        outcomes = []
        while outcomes[-8:] != [None] * 8:
            outcomes.append(fails(len(outcomes)))
        return [outcome for outcome in outcomes if outcome]

    outcomes = fail_each()
    assert "undone" in outcomes
    # Only when Python cannot make the integer that a move returns does the move stand.
    assert "whole" not in outcomes[:-1]
    in_use = traced()
    fail_each()
    assert traced() - in_use < 1500  # less than any block of the core's here


def refused(error, call, *arguments, **keywords):
    """Like `pytest.raises`, but quick enough for a million calls."""
    try:
        call(*arguments, **keywords)
    except error:
        return
    raise AssertionError(f"{call} did not raise {error}")


def test_a_million_calls_leak_nothing(traced):
    class Text(str):
        pass

    hidden, huge = Text("E"), 2**70
    layout = cs.generate(3, 70, 2, seed=1, click=(0, 0), first_click="opening")
    board, game, batch = cs.encode(layout), cs.Game.from_layout(layout), cs.Batch(2, 3, 3, 1)
    row, actions, stored = ["E", "E"], np.array([0, 1]), pickle.dumps(game)

    def click_on_list(last):
        row[:] = hidden, last
        cs.update_board([row], (0, 0))

    partial = functools.partial
    calls = [
        lambda: cs.reveal(board.copy(), 0, 0),
        lambda: cs.reveal_changed(board.copy()[:, ::-1], 0, 69),
        partial(refused, IndexError, cs.reveal, board, huge, 0),
        partial(refused, TypeError, cs.reveal, layout, 0, 0),
        partial(click_on_list, "E"),
        partial(refused, ValueError, click_on_list, huge),
        partial(refused, ValueError, cs.encode, [row, row]),
        partial(refused, ValueError, cs.generate, 3, 3, 1, seed=huge),
        partial(cs.stats, layout),
        partial(cs.mine_counts, layout),
        partial(cs.constraints, game.view),
        partial(refused, ValueError, cs.constraints, board),
        partial(cs.explain, game.view),
        partial(cs.grade, layout, (0, 0)),
        partial(game.reset, seed=1),
        partial(refused, IndexError, game.reveal_many, [(0, 0), (0, huge)]),
        partial(game.reveal, 0, 0),
        lambda: game.copy().changed,
        partial(pickle.loads, stored),
        partial(batch.step, actions),
        partial(refused, TypeError, batch.step, layout),
        batch.reset,
    ]
    watched = [hidden, huge, layout, board, game, game.view, batch, row, actions, board.dtype]
    watched += ["E", "B"]

    def repeat(times):
        for call in calls:
            for _ in range(times):
                call()
        return traced(), np.array([sys.getrefcount(each) for each in watched])

    (memory, references), (memory_after, references_after) = repeat(500), repeat(50_000)
    assert memory_after - memory < 50_000  # a byte for each repeat of one call
    assert abs(references_after - references).max() < 50


@pytest.mark.parametrize("shape", [(2000, 2000), (2000, 300), (1000, 449), (1000, 769)])
@pytest.mark.parametrize("walls", [False, True])
def test_the_fill_needs_under_a_byte_a_cell(traced, shape, walls):
    board = np.full(shape, cs.Cell.HIDDEN)
    if walls:  # a maze, in which the fill has two strips at once as it moves to a wider one
        board[:-3, 3::8] = board[3:, 7::8] = cs.Cell.MINE
    before = traced()
    tracemalloc.reset_peak()
    cs.reveal(board, 0, 0)
    assert 0 < tracemalloc.get_traced_memory()[1] - before < board.size * 0.75
