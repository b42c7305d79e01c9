from cysweeper._core.rules.moves cimport GameState


cdef object game_from_state(GameState source, bint has_seed)
