from cysweeper._core.rules.moves cimport GameState


cdef object game_like(GameState source, bint has_seed)
