"""The boards that are timed. Each comes with a click."""

import numpy as np

from cysweeper import Cell, encode, generate, mine_counts, reveal

EXPERT = 16, 30, 99
PLACES = (0.5, 0.5), (0, 0), (0.7, 0.9)  # where to click, as parts of the height and the width


def scattered(size, density, seed=0, place=PLACES[0]):
    """Random mines, and a click near `place` that opens over a quarter of the board."""
    random = np.random.default_rng(seed)
    board = encode(random.random((size, size), dtype=np.float32) < density)
    blank = mine_counts(board == Cell.MINE) == 0
    row, col = (int(part * (size - 1)) for part in place)
    near = [(r, c) for r in range(row - 50, row + 51) for c in range(col - 50, col + 51)]
    near.sort(key=lambda cell: abs(cell[0] - row) + abs(cell[1] - col))
    for click in near:
        on_blank = min(click) >= 0 and max(click) < size and blank[click]
        if on_blank and reveal(board.copy(), *click) > board.size // 4:
            return board, click
    raise ValueError(f"no large opening near {row}, {col}")


def several_scattered(size, density):
    """A different layout for each of the places."""
    return [scattered(size, density, seed, place) for seed, place in enumerate(PLACES)]


def expert_openings(count):
    """Expert layouts, each with a click that opens a blank cell."""
    clicks = np.random.default_rng(0).integers(EXPERT[:2], size=(count, 2)).tolist()
    return [
        (generate(*EXPERT, seed=seed, click=click, first_click="opening"), tuple(click))
        for seed, click in enumerate(clicks)
    ]


def several_mazes(size):
    """A wall of mines in every fourth column, open at alternate ends, clicked at each place."""
    board = np.full((size, size), Cell.HIDDEN)
    board[:-3, 3::8] = Cell.MINE
    board[3:, 7::8] = Cell.MINE
    return [(board, (int(row * size), int(col * size) // 4 * 4 + 1)) for row, col in PLACES]


def random_maze(size, seed, place):
    """A random maze with the same walls and corridors, dug by a depth-first search."""
    rooms, random = size // 4, np.random.default_rng(seed)
    board = np.full((size, size), Cell.MINE)
    start = tuple(int(part * (rooms - 1)) for part in place)
    path, seen = [start], {start}
    while path:
        row, col = path[-1]
        beside = (row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)
        beside = [room for room in beside if 0 <= min(room) <= max(room) < rooms]
        if beside := [room for room in beside if room not in seen]:
            path.append(beside[int(random.random() * len(beside))])
            seen.add(path[-1])
            (top, left), (bottom, right) = sorted(path[-2:])
            board[4 * top : 4 * bottom + 3, 4 * left : 4 * right + 3] = Cell.HIDDEN
        else:
            path.pop()
    return board, (4 * start[0] + 1, 4 * start[1] + 1)


def several_random_mazes(size):
    return [random_maze(size, seed, place) for seed, place in enumerate(PLACES)]


def pocket(size, side):
    """A fence of mines round side x side cells in the middle of the board."""
    board = np.full((size, size), Cell.HIDDEN)
    start = size // 2
    board[start - 1 : start + side + 1, start - 1 : start + side + 1] = Cell.MINE
    board[start : start + side, start : start + side] = Cell.HIDDEN
    return board, (start + side // 2, start + side // 2)


def corridors(hidden):
    """No mines. Open cells are walls, so they can squeeze the fill to the width of one cell."""
    return np.where(hidden, Cell.HIDDEN, Cell.BLANK), (0, 0)


def spiral(size):
    path = np.zeros((size, size), bool)
    for near in range(0, size // 2, 2):
        far = size - 1 - near
        path[near, max(near - 2, 0) : far + 1] = path[far, near : far + 1] = True
        path[near:far, far] = path[near + 2 : far, near] = True
    return corridors(path)


def hard_cases(size):
    """The inputs that suit a fill by words least, by name."""
    row, col = np.indices((size, size))
    last = size - 1
    border = (row == 0) | (col == 0) | (row == last) | (col == last)
    zigzags = (row % 3 == col % 2) | (col == 0)
    # Tiles are 62 apart from a click in the corner, so this path changes tile at every step.
    on_seams = ((row > 1) & (row % 62 == col % 2)) | (col == 0)
    return {
        "spiral": spiral(size),
        "checkerboard of walls": corridors((row + col) % 2 == 0),
        "diagonal stripes": corridors(((row + col) % 4 == 0) | border),
        "zigzags, two rows high": corridors(zigzags),
        "zigzags, two columns wide": corridors(zigzags.T.copy()),
        "zigzags along the seams between rows of tiles": corridors(on_seams),
        "zigzags along the seams between columns of tiles": corridors(on_seams.T.copy()),
        "one diagonal": corridors(row == col),
        "one column between walls": corridors(col == 0),
        "a board one column wide": corridors(np.ones((size * size, 1), bool)),
        "a board two columns wide": corridors(np.ones((size * size // 2, 2), bool)),
        "a board one row high": corridors(np.ones((1, size * size), bool)),
    }
