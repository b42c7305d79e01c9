# The private class with which benchmarks/fit_player.py and the tests judge the player's guesses.
#
# It uses turns.pxi.

cimport cython
from libc.string cimport memcpy

from cysweeper._core.base.threads cimport lone_worker
from cysweeper._core.player.player cimport (
    BEST_OUTLOOK, OUTLOOK_SIZE, begin_lines, choose_move, list_outlooks
)
from cysweeper._core.solver.queries cimport raise_failure
from cysweeper._core.solver.survey cimport cell_at, read_view, survey_view


cdef enum:
    NEAR_THE_START = 8  # a playout looks ahead until so many more cells are decided


@cython.final
cdef class Study:
    """A view in which a guess is needed, with a table to play it on."""

    cdef Table* table
    cdef Worker worker
    cdef object array
    cdef View view
    cdef readonly tuple move  # that of the player, less the ideas in `without`
    cdef readonly list finalists  # the guesses that it scored last, if it looked ahead

    def __cinit__(self, view, Py_ssize_t mines, without):
        self.worker, self.array = lone_worker(), read_view(view, &self.view)
        self.table = <Table*>scratch_of(&self.worker, sizeof(Table))
        if not self.table or not reserve(&self.table.layout, self.view.rows * self.view.cols, 1):
            raise MemoryError("no memory to study the position")
        cdef Player* player = &self.table.player
        cdef const Survey* survey = &player.position.survey
        self.table.referee.total, player.ideas_off = mines, without.bits
        place = choose_move(player, self.view, mines, LOOKAHEAD, DEFAULT_BUDGET, &self.worker)
        self.check(place)
        self.move, self.finalists = cell_at(survey, place), []
        if player.reason == BEST_OUTLOOK:
            self.check(begin_lines(player, mines))
            for i in range(player.candidates.size):
                self.finalists.append(cell_at(survey, player.candidates.best[i].place))

    def __dealloc__(self):
        if self.table:
            free_table(self.table)

    cdef int check(self, Py_ssize_t code) except -1:
        if code < 0:
            raise_failure(&self.table.player.position, <int>code, self.table.referee.total)
        return 0

    def outlooks(self, Py_ssize_t row, Py_ssize_t col, bint longer):
        """Those of one guess, as rows. There must be finalists, and no playout before it."""
        cdef Player* player = &self.table.player
        cdef Py_ssize_t place = row * player.position.survey.stride + col
        self.check(list_outlooks(player, self.table.referee.total, place, longer))
        cdef cnp.ndarray rows = np.empty((player.n_outlooks, OUTLOOK_SIZE))
        memcpy(rows.data, player.outlooks.data, rows.nbytes)
        return rows

    def play_out(self, cells, bytes layout not None, uint64_t seed):
        """For each of the cells, the weight of a game without luck that begins with that guess.

        The layout is the bytes of a sample of the view. Games that meet in one position
        end alike.
        """
        if len(layout) != self.view.rows * self.view.cols:
            raise ValueError("the layout must have as many cells as the view")
        cdef Table* table = self.table
        cdef Survey* survey = &table.player.position.survey
        cdef Guesser careful = read_guesser(Without("close_calls")), quick = read_guesser("safest")
        cdef Tournament games
        cdef Play play
        cdef Py_ssize_t place, size = 8 * survey.words
        games.weights, weights, futures = &play.weight, [], {}
        for row, col in cells:
            play, path, place = Play(seed, False, False, 1, 0), {}, row * survey.stride + col
            self.check(
                start_game(&table.referee, survey, layout, self.view.rows, self.view.cols)
                or survey_view(survey, self.view)
                or open_proved_cells(table, &play)
            )
            far = table.player.position.n_undecided - NEAR_THE_START
            while not self.check(click(table, &games, &play, place)) and not play.over:
                key = (<char*>survey.open)[:size], (<char*>table.referee.mines)[:size]
                if key in futures:
                    play.weight *= futures[key]
                    break
                path[key] = play.weight
                place = next_guess(
                    table, &careful if table.player.position.n_undecided > far else &quick, &play
                )
                self.check(place)
            for key, weight in path.items():
                futures[key] = play.weight / weight
            weights.append(play.weight)
        return weights
