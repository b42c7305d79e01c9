"""The rules of a game: its set-up, seeds, mines and moves."""
