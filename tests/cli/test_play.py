import asyncio
import functools
import re

import numpy as np
import pytest

import cysweeper
from cysweeper import Cell, Game, Saved, Status, encode, reference
from cysweeper._cli.inputs import resume
from cysweeper._cli.play import PlayApp

ROWS = ["EEEEE", "EEEEM", "EEEEE", "MEEEE"]


def in_event_loop(test):
    @functools.wraps(test)
    def run():
        asyncio.run(test())

    return run


def app_on(rows, **options):
    return PlayApp(Game.from_layout(encode(rows) == Cell.MINE), **options)


def resumed(rows):
    return resume(Saved(board=encode(rows), mines=None, click=None), "file")


def drawn(app):
    return [
        app.board.render_line(y).text[:: app.board.cell_width] for y in range(app.board.size.height)
    ]


def status_line(app):
    return str(app.status_line.render())


def hint(app):
    return str(app.hint.render())


def marked(app):
    """The cells that are drawn underlined."""
    lines = map(app.board.render_line, range(app.board.size.height))
    return {
        (row, col)
        for row, line in enumerate(lines)
        for col, segment in enumerate(line)
        if segment.style.underline
    }


async def click(pilot, row, col, button=1):
    await pilot.click(
        "Board", offset=(1 + pilot.app.board.cell_width * col, 1 + row), button=button
    )


@in_event_loop
async def test_winning_with_the_keyboard():
    app = app_on(["EEM", "EEE", "EEE"])
    async with app.run_test() as pilot:
        await pilot.press("space", "up", "right", "right", "f")
        assert drawn(app) == ["··F", "·1·", "···"]
        assert "Mines 0" in status_line(app)
        await pilot.press("f")
        assert "Mines 1" in status_line(app)
        await pilot.press("f", "j", "h", "c")
        assert drawn(app) == [" 1F", " 11", "   "]
        assert "won" in status_line(app)


@in_event_loop
async def test_losing_with_the_mouse_shows_the_mines():
    app = app_on(ROWS)
    async with app.run_test() as pilot:
        await pilot.click("Board", offset=(0, 0))  # the border
        await click(pilot, 2, 1)
        await click(pilot, 1, 1, button=3)
        assert drawn(app) == ["·····", "·F···", "·1···", "·····"]
        await click(pilot, 2, 1, button=2)
        assert (drawn(app)[1], drawn(app)[3]) == (" x 1*", "X1   ")
        assert "mine" in status_line(app)
        await pilot.press("n")
        assert drawn(app) == ["·····"] * 4


@in_event_loop
async def test_an_opening_spreads_in_depth_first_order():
    app = app_on(ROWS)
    async with app.run_test() as pilot:
        await pilot.press("a")
        order = reference.reveal_order(ROWS, app.board.cursor)
        app.action_reveal()
        for count in range(1, len(order) + 1):
            shown = np.argwhere(np.array(list(map(list, drawn(app)))) != "·")
            assert set(map(tuple, shown)) == set(order[:count])
            app._next_frame()


@in_event_loop
async def test_the_animation_and_the_clock_run_by_themselves():
    app = app_on(ROWS, animate=True)
    async with app.run_test() as pilot:
        await pilot.press("enter")
        async with asyncio.timeout(60):
            while app.spreading or "Time 0" in status_line(app):
                await pilot.pause(0.05)
        assert drawn(app)[0] == "   1·"


@in_event_loop
async def test_expert_fits_80x24_and_a_new_game_is_another():
    app = PlayApp(Game(16, 30, 99, seed=1))
    async with app.run_test(size=(80, 24)) as pilot:
        assert [len(row) for row in drawn(app)] == [30] * 16
        assert app.board.max_scroll_x == app.board.max_scroll_y == 0
        await pilot.press("space", "n")
        assert app.board.game.seed != 1


@in_event_loop
async def test_a_large_board_scrolls_to_the_cursor():
    app = PlayApp(Game(100, 100, 2000, seed=1))
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.press("f")
        (row,) = [y for y in range(24) if "F" in app.board.render_line(y).text]
        x = app.board.render_line(row).text.index("F")
        await pilot.click("Board", offset=(x + 1, row + 1), button=3)
        assert app.board.game.n_flags == 0


@in_event_loop
async def test_a_hint_moves_to_a_safe_cell_whatever_the_flags_say():
    app = PlayApp(resumed(["1M1FEM"]))
    async with app.run_test() as pilot:
        await pilot.press("left", "question_mark")
        assert app.board.cursor == (0, 3)
        assert "safe: the flag is wrong" in status_line(app)
        await pilot.press("f", "question_mark")
        assert status_line(app).endswith("This cell is safe")
        assert drawn(app) == ["1·1···"]
        assert hint(app).split() == str(cysweeper.explain(encode(["1E1EEE"]), 2)).split()
        assert marked(app) == {(0, 0), (0, 1), (0, 2), (0, 3)}
        await pilot.press("space")
        assert (hint(app), marked(app)) == ("", set())


@in_event_loop
async def test_a_hint_owns_up_to_a_guess():
    app = PlayApp(resumed(["1M", "EE"]))
    async with app.run_test() as pilot:
        await pilot.press("question_mark")
        assert "Best guess: 33% chance of a mine" in status_line(app)
        advice = cysweeper.advise(encode(["1E", "EE"]), 1)
        assert hint(app).startswith(str(advice))
        assert marked(app) == {candidate.cell for candidate in advice.candidates}


@in_event_loop
async def test_after_a_loss_it_says_whether_a_cell_could_be_proved_safe():
    for rows, said in ((["1M1EEM"], "(0, 3) could be proved safe"), (["1M", "EE"], "had to guess")):
        app = PlayApp(resumed(rows), start=(0, 1))
        async with app.run_test() as pilot:
            await pilot.press("space")
            assert "You hit a mine" in status_line(app)
            assert said in hint(app)


@in_event_loop
async def test_a_level_of_logic_decides_the_layout_from_the_first_click():
    app = PlayApp(Game(9, 9, 20, seed=1, first_click="no_guess"), logic="single")
    async with app.run_test() as pilot:
        await pilot.press("f", "left", "left", "left", "space")
        expected = cysweeper.generate(
            9, 9, 20, seed=1, click=(4, 1), first_click="no_guess", logic="single"
        )
        assert np.array_equal(app.board.game.layout, expected)
        assert app.board.game.view[4, 4] == Cell.FLAG
        await pilot.press("n", "space")
        assert cysweeper.solvable(app.board.game.layout, (4, 4), logic="single")


@in_event_loop
async def test_chances_never_run_together_and_expert_still_fits():
    game = Game(16, 30, 99, seed=1, first_click="opening")
    game.reveal(8, 15)
    app = PlayApp(game)
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.press("p")
        for columns, a_chance in ((80, "[₀-₉]"), (92, "[0-9]{2}")):
            await pilot.resize_terminal(columns, 24)
            await pilot.pause()
            text = "\n".join(app.board.render_line(y).text for y in range(16))
            assert re.search(a_chance, text)
            assert not re.search(r"\S{3}" if columns == 92 else r"\S{2}", text)
            assert app.board.max_scroll_x == app.board.max_scroll_y == 0


@in_event_loop
async def test_chances_follow_the_game_and_trust_no_flag():
    app = PlayApp(resumed(["1M1EEMEF"]), start=(0, 3))
    async with app.run_test() as pilot:
        assert "Start at the cursor" in status_line(app)
        await pilot.press("p")
        assert app.board.render_line(0).text == " 1 !!  1 ok  ·  ·  ·  F "
        assert "0% chance of a mine here" in status_line(app)
        await pilot.press("left")
        assert "25% chance of a mine away from the numbers" in status_line(app)
        await click(pilot, 0, 3)
        assert app.board.render_line(0).text == " 1 !!  1     1 !! ok  F "
        await pilot.press("p")
        assert drawn(app) == ["1·1 1··F"]


@in_event_loop
async def test_chances_wait_for_the_first_click():
    app = PlayApp(Game(1, 3, 1, seed=1))
    async with app.run_test() as pilot:
        await pilot.press("p", "question_mark")
        assert "first click is safe" in status_line(app)
        assert drawn(app) == ["···"]
        await pilot.press("space")
        assert app.board.render_line(0).text == "50  1 50 "


@in_event_loop
async def test_a_no_guess_layout_that_cannot_be_found_leaves_the_game_running():
    app = PlayApp(Game(2, 5, 3, seed=1, first_click="no_guess"))
    async with app.run_test() as pilot:
        await pilot.press("space")
        assert "guess" in status_line(app)
        assert (drawn(app), app.started) == (["·····"] * 2, None)


def test_a_file_with_progress_is_continued_or_refused():
    game = resumed(["B1ME", "B1EF"])
    assert (game.n_safe_left, game.n_flags, game.status) == (3, 1, Status.PLAYING)
    assert resumed(["B1XE"]).status == Status.LOST
    assert resumed(["FE"]).n_flags == 1
    with pytest.raises(ValueError, match=r"^file: .*row 0, col 1"):
        resumed(["B2M"])
