import os
import stat
import struct
from pathlib import Path

import numpy as np
import pytest

from cysweeper import encode, generate, load, load_all, save
from cysweeper._boards import characters
from cysweeper._boards.formats.table import WRITERS
from tests.boards.formats.support import short

FIXTURES = Path(__file__).parents[2] / "fixtures"
ROWS = ["EEM1", "B2XF", "MEE8"]
BOARD = encode(["EM", "11"])
TOTALS = {".txt": None, ".csv": None, ".json": None, ".MBF": None, ".npy": None, ".mine": 1}

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and owners")


@pytest.mark.parametrize(
    ("name", "board", "mines"),
    [
        ("board.txt", ROWS, None),
        ("board.csv", ROWS, None),
        ("board.json", ROWS, None),
        ("board.mbf", ["EEM", "MEE"], 2),
        ("board.npy", ROWS, None),
        ("layout.npy", np.array([[0, 0, 1], [1, 0, 0]], bool), None),
        ("view.mine", ["B1EE", "B2FE", "B1EE"], 3),
    ],
)
def test_stored_files(tmp_path, name, board, mines):
    (saved,) = load_all(FIXTURES / name)
    assert (short(saved.board), saved.mines) == (short(encode(board)), mines)
    save(tmp_path / name, board, mines=mines)
    assert (tmp_path / name).read_bytes() == (FIXTURES / name).read_bytes()


@pytest.mark.parametrize("suffix", TOTALS)
@pytest.mark.parametrize("size", [(1, 1, 1), (1, 9, 2), (9, 1, 0), (255, 255, 4000), (700, 200, 9)])
def test_round_trip(tmp_path, suffix, size):
    if suffix == ".MBF" and size[0] > 255:
        size = (200, 3, 9)
    board, path = encode(generate(*size, seed=0)).T, tmp_path / f"board{suffix}"
    if suffix == ".mine":
        board[board == 9] = 11
    save(path, board, mines=TOTALS[suffix])
    assert np.array_equal(load(path), board)
    promised = WRITERS[suffix.lower()][0](*board.shape)
    assert path.stat().st_size <= promised
    assert promised - path.stat().st_size <= 128 or suffix == ".MBF"


def test_a_stored_start_cell(tmp_path):
    (saved,) = load_all(FIXTURES / "start.json")
    assert (short(saved.board), saved.mines, saved.click) == ("EEM/MEE", 2, (1, 2))
    save(tmp_path / "start.json", ["EEM", "MEE"], mines=2, click=np.array([1, 2]))
    assert (tmp_path / "start.json").read_bytes() == (FIXTURES / "start.json").read_bytes()


@pytest.mark.parametrize("click", [None, (0, 0)])
@pytest.mark.parametrize("mines", [None, 3])
def test_json_keeps_the_total_and_the_start_cell(tmp_path, mines, click):
    save(tmp_path / "view.json", ["1EE", "EEF"], mines=mines, click=click)
    (saved,) = load_all(tmp_path / "view.json")
    assert (short(saved.board), saved.mines, saved.click) == ("1EE/EEF", mines, click)


@pytest.mark.parametrize(
    ("name", "keywords", "error", "message"),
    [
        ("board.txt", {"click": (0, 0)}, ValueError, "only .json"),
        ("board.json", {"click": (2, 0)}, IndexError, "outside the 2x2 board"),
        ("board.json", {"click": (0.0, 0)}, TypeError, "integer"),
        ("board.json", {"click": (0, 0), "mines": 2}, ValueError, "shows 1 mines, not 2"),
    ],
)
def test_a_refused_start_cell(tmp_path, name, keywords, error, message):
    with pytest.raises(error, match=message):
        save(tmp_path / name, BOARD, **keywords)
    assert not list(tmp_path.iterdir())


def test_numpy_reads_back_what_it_was_given(tmp_path):
    for array in (BOARD.T, BOARD == 9):
        save(tmp_path / "board.npy", array)
        found = np.load(tmp_path / "board.npy")
        assert (found.dtype, found.tolist()) == (array.dtype, array.tolist())


def test_a_header_is_not_written_so_that_it_reads_as_cells(tmp_path):
    save(tmp_path / "view.mine", ["1F2F1", "11211"], mines=2)
    (saved,) = load_all(tmp_path / "view.mine")
    assert (short(saved.board), saved.mines) == ("1F2F1/11211", 2)


@pytest.mark.parametrize("dtype", ["u1", "i1", "i8", ">u4", object])
@pytest.mark.parametrize("suffix", TOTALS)
def test_a_mask_of_integers_is_refused(tmp_path, dtype, suffix):
    mask = np.array([[1, 0, 0], [0, 0, 0]], dtype)
    for board in (mask, mask.tolist(), list(mask)):
        with pytest.raises(ValueError, match=r"np.array\(board, bool\)"):
            save(tmp_path / f"board{suffix}", board, mines=TOTALS[suffix])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", [".txt", ".csv", ".json", ".npy"])
def test_known_cells_are_saved(tmp_path, suffix):
    save(tmp_path / f"view{suffix}", ["SKS", "1E1"])
    assert short(load(tmp_path / f"view{suffix}")) == "SKS/1E1"


@pytest.mark.parametrize(
    ("name", "board", "mines", "error", "message"),
    [
        ("board.png", BOARD, None, ValueError, "suffix must be .*.mine"),
        ("board.mbf", BOARD, None, ValueError, "progress at row 1, col 0"),
        ("board.mbf", np.zeros((256, 1), bool), None, ValueError, "255x255"),
        ("board.txt", np.uint8([[69]]), None, ValueError, "69"),
        ("board.txt", [], None, ValueError, "empty"),
        ("board.txt", None, None, TypeError, "NoneType"),
        ("board.npy", np.zeros((2, 2, 2), bool), None, ValueError, "2-D"),
        ("board.txt", ["1E"], 1, ValueError, "shows 0 mines, not 1.* in .json or .mine"),
        ("board.mine", ["1E"], None, ValueError, "needs mines"),
        ("board.mine", ["1E"], 3, ValueError, "from 0 to the 2 cells, not 3"),
        ("board.mine", ["1E"], -1, ValueError, "from 0 to"),
        ("board.mine", ["1E"], 1.0, TypeError, "mines must be an integer"),
        ("board.mine", BOARD, 1, ValueError, "only a view .* 'M' at row 0, col 1"),
        ("board.mine", ["1X"], 1, ValueError, "'X' at row 0, col 1"),
        ("board.mine", ["1K"], 1, ValueError, "'K' at row 0, col 1"),
        ("board.mine", ["SE"], 1, ValueError, "'S' at row 0, col 0"),
        ("board.mbf", ["EK"], None, ValueError, "progress at row 0, col 1"),
    ],
)
def test_a_refused_save_leaves_the_file(tmp_path, name, board, mines, error, message):
    (tmp_path / name).write_text("before")
    with pytest.raises(error, match=message):
        save(tmp_path / name, board, mines=mines)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["before"]


@pytest.mark.parametrize("suffix", TOTALS)
def test_a_board_too_large_is_refused_by_its_shape_alone(tmp_path, suffix):
    """The cells are bad too, and reading them would say so."""
    for board in (np.broadcast_to(np.uint8(69), (17_000, 17_000)), ["Q" * 17_000] * 17_000):
        with pytest.raises(ValueError, match="256 MiB|255x255"):
            save(tmp_path / f"board{suffix}", board, mines=TOTALS[suffix])


@pytest.mark.parametrize("suffix", TOTALS)
def test_the_board_is_checked_once(tmp_path, monkeypatch, suffix):
    checked = []
    monkeypatch.setattr(characters, "checked_board", lambda board: checked.append(1) or board)
    save(tmp_path / f"board{suffix}", np.uint8([[10]]), mines=TOTALS[suffix])
    assert checked == [1]


def test_a_failed_write_leaves_the_file_and_nothing_else(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "board.txt").write_text("before")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match=r"No space.*board\.txt"):
        save(tmp_path / "board.txt", BOARD)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["before"]


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@posix
def test_a_symbolic_link_is_followed_and_a_hard_one_keeps_the_old_board(tmp_path):
    target, link, hard = (tmp_path / f"{name}.txt" for name in ("target", "link", "hard"))
    target.write_text("before")
    link.symlink_to(target)
    os.link(target, hard)
    save(link, BOARD)
    assert (target.read_text(), hard.read_text()) == ("EM\n11\n", "before")


@posix
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666])
def test_the_mode_is_kept_and_the_temporary_file_is_private(tmp_path, monkeypatch, mode):
    path, created, real_open = tmp_path / "board.txt", [], os.open

    def spy(*arguments):
        descriptor = real_open(*arguments)
        created.append(stat.S_IMODE(os.fstat(descriptor).st_mode))
        return descriptor

    path.touch()
    path.chmod(mode)
    monkeypatch.setattr(os, "open", spy)
    save(path, BOARD)
    assert (created, mode_of(path)) == ([0o600], mode)


@posix
def test_a_new_file_has_the_usual_mode(tmp_path):
    (tmp_path / "usual.txt").touch()
    save(tmp_path / "board.txt", BOARD)
    assert mode_of(tmp_path / "board.txt") == mode_of(tmp_path / "usual.txt")


@pytest.fixture
def anothers_file(tmp_path):
    path = tmp_path / "board.txt"
    path.touch()
    path.chmod(0o664)
    try:
        os.chown(path, 1234, 5678)
    except OSError:
        pytest.skip("needs root")
    return path


@posix
def test_the_owner_and_the_group_are_kept(anothers_file):
    save(anothers_file, BOARD)
    found = anothers_file.stat()
    assert (found.st_uid, found.st_gid, mode_of(anothers_file)) == (1234, 5678, 0o664)


@posix
@pytest.mark.parametrize("before", [0o660, 0o664, 0o606])
def test_another_group_does_not_inherit_the_rights(anothers_file, monkeypatch, before):
    def refuse(*_, **__):
        raise PermissionError

    anothers_file.chmod(before)
    monkeypatch.setattr(os, "chown", refuse)
    save(anothers_file, BOARD)
    assert mode_of(anothers_file) == 0o600


@pytest.mark.skipif(not hasattr(os, "setxattr"), reason="needs Linux")
def test_an_access_list_is_kept_and_none_is_inherited(tmp_path):
    listed, plain = tmp_path / "listed.txt", tmp_path / "plain.txt"
    listed.touch()
    plain.touch()
    # The owner, user 1234, the group, the mask and the others, as Linux stores them.
    entries = [(1, 6, -1), (2, 4, 1234), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
    access = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.setxattr(listed, "system.posix_acl_access", access)
    except OSError:
        pytest.skip("the file system has no access lists")
    save(listed, BOARD)
    assert os.getxattr(listed, "system.posix_acl_access") == access
    os.setxattr(tmp_path, "system.posix_acl_default", access)
    save(plain, BOARD)
    assert "system.posix_acl_access" not in os.listxattr(plain)


@posix
def test_save_replaces_only_files(tmp_path):
    os.mkfifo(tmp_path / "pipe.txt")
    with pytest.raises(PermissionError, match="pipe.txt"):
        save(tmp_path / "pipe.txt", BOARD)
    assert (tmp_path / "pipe.txt").is_fifo()


def test_os_errors_name_the_file(tmp_path):
    path = tmp_path / "missing" / "board.txt"
    for call in (lambda: load(path), lambda: load_all(path), lambda: save(path, BOARD)):
        with pytest.raises(FileNotFoundError, match="board.txt"):
            call()
