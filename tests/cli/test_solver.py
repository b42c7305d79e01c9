"""`solve`, `simulate` and `new --no-guess`."""

import dataclasses
import json
from pathlib import Path

import numpy as np
import pytest

import cysweeper
from cysweeper import BudgetError, Cell
from cysweeper._cli import commands
from cysweeper._cli.arguments import parse


@pytest.fixture
def solve(run):
    def solve(rows, flags=""):
        Path("position.txt").write_text(rows.replace("/", "\n"))
        return run(f"solve position.txt {flags}")

    return solve


def words(text):
    return " ".join(str(text).split())


def as_json(record):
    return json.loads(json.dumps(dataclasses.asdict(record)))


def test_solve_prints_the_chances_the_certain_cells_and_the_move_with_its_reason(solve):
    proof = cysweeper.explain(cysweeper.encode(["1E1EEE"]), 2, cell=(0, 3))
    status, out, err = solve("1E1EEE", "--mines 2")
    table, _, why = out.partition("why: ")
    assert (status, words(why), err) == (0, words(proof), "")
    assert table == (
        "      0    1    2    3    4    5\n"
        "0|    1 100%    1   0%  50%  50%\n"
        "\n"
        "safe: (0,3)\n"
        "mines: (0,1)\n"
        "move: row 0, col 3 (safe)\n"
    )
    assert json.loads(solve("1E1EEE", "--mines 2 --json")[1]) == {
        "total": 2,
        "density": None,
        "wrong_flags": [],
        "probabilities": [pytest.approx([0, 1, 0, 0, 0.5, 0.5])],
        "safe": [[0, 3]],
        "mines": [[0, 1]],
        "move": [0, 3],
        "start": None,
        "proof": as_json(proof),
        "advice": None,
        "why": str(proof),
    }


@pytest.mark.parametrize("total", ["", "--mines 3"])
def test_why_explains_any_cell(solve, total):
    proof = json.loads(solve("1F1EEEKS", f"{total} --why 0 1 --json")[1])["proof"]
    assert (proof["cell"], proof["is_mine"], proof["logic"]) == ([0, 1], True, "single")
    said = {0: "is already open", 4: "cannot be proved", 6: "is known to be a mine", 7: "is known"}
    for col, text in said.items():
        assert f"why: (0, {col}) {text}" in solve("1F1EEEKS", f"{total} --why 0 {col}")[1]
        assert json.loads(solve("1F1EEEKS", f"{total} --why 0 {col} --json")[1])["proof"] is None


def test_solve_gives_the_advice_for_a_guess(solve):
    advice = cysweeper.advise(cysweeper.encode(["1EE", "EEE"]), 2)
    out = words(solve("1EE/EEE", "--mines 2")[1])
    assert f"advice: {advice}" in out
    assert f"wins {advice.win_chance:.1%}" in out
    assert len(advice.candidates) > 1
    assert all(str(candidate.cell) in out for candidate in advice.candidates)
    found = json.loads(solve("1EE/EEE", "--mines 2 --json")[1])
    assert (found["advice"], found["proof"]) == (as_json(advice), None)


def test_a_proof_too_hard_leaves_the_rest_of_the_answer(solve, monkeypatch):
    real = cysweeper.explain
    monkeypatch.setattr(cysweeper, "explain", lambda *given, **more: real(*given, **more, budget=1))
    status, out, _ = solve("1EE/EEE", "--mines 1")
    assert (status, "(safe)" in out, "too much work" in words(out)) == (0, True, True)


def test_solve_passes_on_the_start_that_a_file_names(solve):
    assert "\nstart: row 1, col 2 " in solve("3x2:2,1,u80")[1]
    assert json.loads(solve("3x2:2,1,u80", "--json")[1])["start"] == [1, 2]


def test_solve_calls_a_guess_a_guess_however_small_the_risk(solve):
    out = solve("E" * 250, "--mines 1")[1]
    assert "safe: none\nmines: none\n" in out
    assert "(a guess: its chance of a mine is <1%)\n" in out


def test_solve_has_no_move_where_only_mines_are_left(solve):
    assert solve("B1M")[1].endswith("move: none: no hidden cell can be safe\n")
    assert json.loads(solve("B1M", "--json")[1])["move"] is None


def test_solve_sees_only_what_a_player_would(solve):
    assert solve("1M/EE") == solve("1E/ME") == solve("1E/EE", "--mines 1")
    assert solve("1M/EE")[1].partition("advice")[0].count("33%") == 4


@pytest.mark.parametrize(
    ("rows", "flags", "total"),
    [
        ("3x2x1/01H/01H", "", 1),
        ("1MEEM", "--mines 3", 3),
        ('{"board": ["1MEEF"], "mines": 3}', "", 3),
        ('{"board": ["1MEEF"], "mines": 2}', "--ignore-flags", 2),
        ("1XEEM", "", 2),
        ("1FEEM", "", 2),  # the number shows that the flag erased a mine
        ("1MEEF", "--trust-flags", 2),
    ],
)
def test_solve_takes_the_total_from_the_file(solve, rows, flags, total):
    found = json.loads(solve(rows, f"{flags} --json")[1])
    assert found["total"] == total == pytest.approx(np.sum(found["probabilities"]))


def test_solve_without_a_total_gives_what_is_certain(solve):
    status, out, _ = solve("1E1EEE")
    assert status == 0
    assert (
        "0|    1 100%    1   0%    .    .\n\nsafe: (0,3)\nmines: (0,1)\nmove: row 0, col 3" in out
    )
    assert "--mines" in out
    found = json.loads(solve("1E1EEE", "--json")[1])
    assert found.keys() == json.loads(solve("1E1EEE", "--json --mines 2")[1]).keys()
    assert (found["safe"], found["mines"], found["move"]) == ([[0, 3]], [[0, 1]], [0, 3])
    assert found["total"] is found["probabilities"] is None
    assert json.loads(solve("1E/EE", "--json")[1])["move"] is None


@pytest.mark.parametrize("flags", ["", "--mines 1", "--density 0.2", "--ignore-flags"])
def test_solve_names_a_wrong_flag(solve, flags):
    out = solve("BF1E", flags)[1]
    assert "safe: none\nmines: (0,3)\nwrong flags: (0,1)\nmove: row 0, col 1 (safe; lift" in out
    assert json.loads(solve("BF1E", f"{flags} --json")[1])["wrong_flags"] == [[0, 1]]
    assert json.loads(solve("BF/BE/EE", f"{flags} --json".replace("1", "0"))[1])["move"] != [0, 1]


def test_only_a_trusted_flag_proves_anything(solve):
    found = json.loads(solve("1F/EM", "--json")[1])
    assert found["safe"] == found["wrong_flags"] == []
    assert found["probabilities"] == json.loads(solve("1E/EM", "--json")[1])["probabilities"]
    assert "safe: (1,0) (1,1)" in solve("1F/EE", "--trust-flags")[1]
    assert solve("1F/EE", "--trust-flags --json") == solve("1K/EE", "--json")


def test_a_flag_that_may_have_erased_a_mine_leaves_the_total_unknown(solve):
    out = words(solve("1MEEF")[1])
    assert "safe: none" in out
    assert "a flag may cover a mine, so pass --mines" in out


def test_with_a_density_the_move_is_the_safest_cell(solve):
    found = json.loads(solve("1EE/EEE", "--density 0.25 --json")[1])
    assert found["probabilities"] == [
        pytest.approx([0, 1 / 3, 0.25]),
        pytest.approx([1 / 3, 1 / 3, 0.25]),
    ]
    assert (found["total"], found["density"], found["move"]) == (None, 0.25, [0, 2])
    assert solve("1ME/EEE", "--density 0.25") == solve("1EE/EEE", "--density 0.25")
    assert "a guess: its chance of a mine is 25%" in solve("1EE/EEE", "--density 0.25")[1]
    assert "no hidden cell can be safe" in solve("1E", "--density 0.25")[1]


@pytest.mark.parametrize(
    ("rows", "flags", "message"),
    [
        ("2E", "", "row 0, col 0"),
        ("2E", "--mines 1", "row 0, col 0"),
        ("1E/EE", "--mines 2", "no layout fits"),
        ("1E/EE", "--mines -1", "mines"),
        ("1M", "--why 0 2", "outside the 1x2 board"),
        ("1M", "-o out.png", "must be .svg"),
        ("1M", "-o missing/out.svg", "missing/out.svg: No such"),
    ],
)
def test_what_cannot_be_solved_is_one_line(solve, rows, flags, message):
    status, out, err = solve(rows, flags)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err


def test_a_position_too_hard_is_one_line(solve, monkeypatch):
    real = cysweeper.probabilities
    monkeypatch.setattr(cysweeper, "probabilities", lambda *given, **_: real(*given, budget=1))
    with pytest.raises(BudgetError) as caught:
        cysweeper.probabilities(cysweeper.encode(["E1E", "EEE", "E1E"]), 2)
    assert solve("E1E/EEE/E1E", "--mines 2") == (1, "", f"cysweeper: {caught.value}\n")


def test_solve_saves_the_picture_and_still_prints(solve):
    assert solve("1M/EE", "-o out.SVG") == solve("1M/EE")
    expected = cysweeper.render(["1E", "EE"], np.full((2, 2), 1 / 3)).svg
    assert Path("out.SVG").read_text() == expected


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("", {}),
        ("--strategy safest --threads 3", {"strategy": "safest"}),
        ("--first-click opening", {"first_click": "opening"}),
    ],
)
def test_simulate_reports_what_the_library_finds(run, flags, options):
    outcomes = cysweeper.simulate(60, 6, 7, 9, seed=5, **options)
    found = json.loads(run(f"simulate 6 7 9 --games 60 --seed 5 {flags} --json")[1])
    assert (found["games"], found["won"]) == (60, outcomes.won.sum())
    assert (found["win_rate"], *found["interval"]) == (outcomes.win_rate, *outcomes.interval)
    assert found["guesses"] == outcomes.guesses.mean()


def test_simulate_prints_the_interval(run):
    assert run("simulate 3 3 0 --games 100 --seed 1")[1].splitlines() == [
        "seed: 1",
        "games: 100",
        "won: 100",
        "win rate: 100.00% (95% interval 96.30% to 100.00%)",
        "guesses a game: 0.00",
    ]


def test_simulate_tells_the_seed_that_repeats_it(run):
    first = run("simulate --games 30 --json")
    assert run(f"simulate --games 30 --json --seed {json.loads(first[1])['seed']}") == first


def test_new_tells_where_a_no_guess_board_starts(run):
    status, out, err = run("new intermediate --no-guess --seed 3")
    assert (status, err) == (0, "start from row 8, col 8\n")
    layout = cysweeper.encode(out.split()) == Cell.MINE
    assert layout.sum() == 40
    assert cysweeper.solvable(layout, (8, 8))


def test_new_can_store_the_start_and_play_opens_it(run):
    line = "new --no-guess --seed 3"
    run(f"{line} --with-start -o start.json")
    (saved,) = cysweeper.load_all("start.json")
    assert (saved.click, saved.mines) == ((4, 4), 10)
    assert cysweeper.decode(saved.board) == json.loads(run(f"{line} --json")[1])
    assert run(f"{line} --with-start")[1] == Path("start.json").read_text()
    game, start = commands._first_game(parse(["play", "start.json"]))
    assert (start, game.view[4, 4]) == ((4, 4), Cell.BLANK)


@pytest.mark.parametrize("logic", ["single", "pairs", "total"])
def test_new_takes_a_level_of_logic_and_stats_grades_the_board(run, logic):
    run(f"new intermediate --no-guess --logic {logic} --seed 2 --with-start -o start.json")
    layout = cysweeper.generate(
        16, 16, 40, seed=2, click=(8, 8), first_click="no_guess", logic=logic
    )
    assert np.array_equal(cysweeper.load("start.json") == Cell.MINE, layout)
    grade = cysweeper.grade(layout, (8, 8))
    expected = (
        f"start: row 8, col 8\ngrade: {grade.logic} (times needed: pairs {grade.needed['pairs']},"
    )
    assert expected in run("stats start.json")[1]


@pytest.mark.parametrize(
    ("click", "grade"), [((0, 0), "needs a guess"), ((0, 1), "none: the start")]
)
def test_stats_of_a_board_that_logic_does_not_win(run, click, grade):
    cysweeper.save("start.json", ["EM", "EE"], click=click)
    assert f"grade: {grade}" in run("stats start.json")[1]
