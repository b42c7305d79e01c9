"""The expected results, worked out with none of the engine's code."""

import numpy as np
from scipy import ndimage

BLANK, MINE, HIDDEN, FLAG, EXPLODED = 0, 9, 10, 11, 12
KNOWN_MINE, KNOWN_SAFE = 13, 14
SQUARE = np.ones((3, 3), int)
# Either side of each chunk of a vector, and of the first, second and third tile.
EDGE_SIZES = [1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 32, 33, 47, 48, 49, 62, 63, 64, 65, 66]
EDGE_SIZES += [125, 126, 127, 128, 129, 187, 188, 189]


def numbers(mines):
    return ndimage.convolve(mines.astype(np.uint8), SQUARE, mode="constant")


def clicked(cells, row, col, mines=None, cascade=True):
    """A copy of a board after a click, or of a view if its mines are given."""
    mines = cells == MINE if mines is None else mines
    after, counts = np.array(cells), numbers(mines)
    if cells[row, col] not in (MINE, HIDDEN):
        return after
    if mines[row, col] or counts[row, col] or not cascade:
        after[row, col] = EXPLODED if mines[row, col] else counts[row, col]
        return after
    openings, _ = ndimage.label((cells == HIDDEN) & (counts == 0), SQUARE)
    opened = ndimage.binary_dilation(openings == openings[row, col], SQUARE) & (cells == HIDDEN)
    after[opened] = counts[opened]
    return after


def random_board(random, rows, cols):
    """Partly played, with densities on both sides of where openings stop spanning the board."""
    board = np.full((rows, cols), HIDDEN, np.uint8)
    walls = random.random(board.shape) < random.choice([0, 0, 0.001, 0.05, 0.3, 0.55])
    board[walls] = random.choice([*range(9), FLAG, EXPLODED], walls.sum())
    for lines in (board, board.T):  # corridors
        if random.random() < 0.2:
            for line in lines[random.integers(3) :: random.integers(2, 70)]:
                line[np.arange(len(line)) != random.integers(len(line))] = BLANK
    board[random.random(board.shape) < random.choice([0, 0.0005, 0.01, 0.05, 0.09, 0.2])] = MINE
    return board


def room_with_tails(random):
    """A low, wide room, from which thin paths lead so far that the fill gives up its strip."""
    board = np.full(random.integers([700, 400], [1400, 900]), BLANK, np.uint8)
    rows, cols = board.shape
    room = board[random.integers(rows) :][: random.integers(6, 16)]
    room[...] = np.where(random.random(room.shape) < random.choice([0, 0.01]), MINE, HIDDEN)
    board[:, random.integers(cols, size=2)] = HIDDEN
    return board


def wide_board(random):
    """Large enough for the fill to use a strip: one field, or rooms joined by thin paths.

    Depending on the click, the strip grows by bands, moves to a wider one, or is given up.
    """
    if random.random() < 0.15:
        return room_with_tails(random)
    rows = int(random.choice([1, 2, 3, 123, 124, 125, 249, *random.integers(4, 700, 7)]))
    cols = int(random.integers(400, random.choice([700, 1500, 5000 if rows < 260 else 2000])))
    if random.random() < 0.25:
        mines = random.random((rows, cols)) < random.uniform(0, 0.12)
        return np.where(mines, MINE, HIDDEN).astype(np.uint8)
    if random.random() < 0.4:
        return random_board(random, rows, cols)
    board = np.full((rows, cols), BLANK, np.uint8)
    for _ in range(random.integers(1, 4)):
        top, left = random.integers([rows, cols])
        room = board[top // 2 :, left // 2 :][: random.integers(1, 400), : random.integers(1, 2500)]
        room[...] = random_board(random, *room.shape)
        board[top, :] = board[:, left] = board[top // 2, :] = HIDDEN
    return board


def random_click(random, board):
    """Mostly on a blank cell, where there is one."""
    blanks = np.argwhere((board == HIDDEN) & (numbers(board == MINE) == 0))
    if len(blanks) and random.random() < 0.85:
        return tuple(random.choice(blanks).tolist())
    return tuple(random.integers(board.shape).tolist())


def neighbors(shape, row, col):
    return [
        (r, c)
        for r in range(max(row - 1, 0), min(row + 2, shape[0]))
        for c in range(max(col - 1, 0), min(col + 2, shape[1]))
        if (r, c) != (row, col)
    ]


class PlainGame:
    """The rules of `Game`, with every counter recounted from the view."""

    def __init__(self, shape, n_mines, lay, cascade):
        self.view = np.full(shape, HIDDEN, np.uint8)
        self.n_mines, self.lay, self.cascade = n_mines, lay, cascade
        self.layout, self.changed = None, []

    def safe_left(self):
        return self.view.size - self.n_mines - (self.view < MINE).sum()

    def status(self):
        return 2 if (self.view == EXPLODED).any() else 0 if self.safe_left() else 1

    def move(self, name, *arguments):
        before = self.view.copy()
        if not self.status():
            getattr(self, name)(*arguments)
        self.changed = np.argwhere(self.view != before).tolist()
        return len(self.changed)

    def reveal(self, row, col):
        if self.view[row, col] == HIDDEN:
            if self.layout is None:
                self.layout = self.lay((row, col))
            self.view = clicked(self.view, row, col, self.layout, self.cascade)

    def reveal_many(self, cells):
        for row, col in cells:
            if not self.status():
                self.reveal(row, col)

    def chord(self, row, col):
        around = neighbors(self.view.shape, row, col)
        if self.view[row, col] == sum(self.view[cell] == FLAG for cell in around):
            for cell in around:
                self.reveal(*cell)

    def flag(self, row, col, on):
        if self.view[row, col] in (HIDDEN, FLAG):
            self.view[row, col] = FLAG if on else HIDDEN

    def check(self, game):
        assert np.array_equal(game.view, self.view)
        assert game.changed.tolist() == self.changed
        assert game.status == self.status()
        assert game.n_safe_left == self.safe_left()
        assert game.n_flags == (self.view == FLAG).sum()
        assert (game.shape, game.n_mines) == (self.view.shape, self.n_mines)
        assert np.array_equal(game.layout, self.layout)


def game_state(game):
    layout = None if game.layout is None else game.layout.tobytes()
    counters = game.status, game.n_flags, game.n_safe_left, game.seed
    return game.view.tobytes(), layout, game.changed.tobytes(), counters


def batch_state(batch):
    return [part.tobytes() for part in (batch.views, batch.status, batch.seeds, batch.layouts)]
