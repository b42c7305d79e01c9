import asyncio
import functools

import numpy as np
import pytest

from cysweeper import Cell, Game, Status, encode, reference
from cysweeper._cli import _continue_game
from cysweeper._cli.play import PlayApp

ROWS = ["EEEEE", "EEEEM", "EEEEE", "MEEEE"]


def in_event_loop(test):
    @functools.wraps(test)
    def run():
        asyncio.run(test())

    return run


def app_on(rows, **options):
    return PlayApp(Game.from_layout(encode(rows) == Cell.MINE), **options)


def drawn(app):
    return [app.board.render_line(y).text[::2] for y in range(app.board.size.height)]


def status_line(app):
    return str(app.status_line.render())


async def click(pilot, row, col, button=1):
    await pilot.click("Board", offset=(1 + 2 * col, 1 + row), button=button)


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


def test_a_file_with_progress_is_continued_or_refused():
    game = _continue_game(encode(["B1ME", "B1EF"]), "file")
    assert (game.n_safe_left, game.n_flags, game.status) == (3, 1, Status.PLAYING)
    with pytest.raises(ValueError, match="row 0, col 1"):
        _continue_game(encode(["B2M"]), "file")
