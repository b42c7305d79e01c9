"""Judging the player's guesses, for fit_player.py, which compiles this file."""

import numpy as np

cimport cython
cimport numpy as cnp
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from cysweeper._core.base.memory cimport release
from cysweeper._core.base.threads cimport Worker, lone_worker, scratch_of
from cysweeper._core.layouts.referee cimport start_game
from cysweeper._core.player.player cimport (
    BEST_OUTLOOK,
    CLOSE_CALLS,
    LOOKAHEAD,
    OUTLOOK_SIZE,
    SAFEST,
    Outlooks,
    Player,
    Strategy,
    choose_move,
    list_outlooks,
    measure_before,
)
from cysweeper._core.solver.budget cimport DEFAULT_BUDGET, renew
from cysweeper._core.solver.buffer cimport reserve
from cysweeper._core.solver.grid.survey cimport Survey, View, cell_at, read_view, survey_view
from cysweeper._core.solver.queries cimport raise_failure
from cysweeper._core.tournament.simulation cimport (
    Guesser, Play, Table, Tournament, click, free_table, next_guess, open_proved_cells
)

cnp.import_array()

cdef enum:
    NEAR_THE_START = 8  # a playout looks ahead until so many more cells are decided


@cython.final
cdef class Study:
    """A view in which a guess is needed, with a table to play it on."""

    cdef Table* table
    cdef Worker worker
    cdef object array
    cdef View view
    cdef readonly tuple move
    cdef readonly dict outlooks  # by cell, for the guesses that the player scored last, as rows

    def __cinit__(self, view, Py_ssize_t mines):
        self.worker, self.array = lone_worker(), read_view(view, &self.view)
        self.table = <Table*>scratch_of(&self.worker, sizeof(Table))
        if not self.table or not reserve(&self.table.cells, self.view.rows * self.view.cols, 1):
            raise MemoryError("no memory to study the position")
        cdef Player* player = &self.table.player
        cdef const Survey* survey = &player.position.survey
        self.table.referee.total = mines
        place = choose_move(player, self.view, mines, LOOKAHEAD, DEFAULT_BUDGET, &self.worker)
        self.check(place)
        self.move, self.outlooks = cell_at(survey, place), {}
        if player.reason != BEST_OUTLOOK:
            return
        cdef double[OUTLOOK_SIZE] before
        cdef Outlooks found
        cdef cnp.ndarray rows
        renew(&player.trial.budget)
        self.check(measure_before(player, before))
        for i in range(player.candidates.size):
            place = player.candidates.best[i].place
            self.check(list_outlooks(player, place, before, &found))
            self.outlooks[cell_at(survey, place)] = rows = np.empty((found.size, OUTLOOK_SIZE))
            memcpy(rows.data, found.rows, rows.nbytes)

    def __dealloc__(self):
        if self.table:
            free_table(self.table)
            release(self.table)

    cdef int check(self, Py_ssize_t code) except -1:
        if code < 0:
            raise_failure(&self.table.player.position, <int>code, self.table.referee.total)
        return 0

    def play_out(self, cells, bytes layout not None, uint64_t seed):
        """For each of the cells, the weight of a game without luck that begins with that guess.

        The layout is the bytes of a sample of the view. Games that meet in one position
        end alike.
        """
        if len(layout) != self.view.rows * self.view.cols:
            raise ValueError("the layout must have as many cells as the view")
        cdef Table* table = self.table
        cdef Survey* survey = &table.player.position.survey
        cdef Guesser careful = Guesser(NULL, <Strategy>(LOOKAHEAD - CLOSE_CALLS))
        cdef Guesser quick = Guesser(NULL, SAFEST)
        cdef Tournament games
        cdef Play play
        cdef Py_ssize_t place, size = 8 * survey.words
        games.weights, weights, futures = &play.weight, [], {}
        for row, col in cells:
            play, path, place = Play(seed, False, False, 1, 0, 0), {}, row * survey.stride + col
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
