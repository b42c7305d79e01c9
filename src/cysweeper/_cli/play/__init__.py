"""The game in the terminal. `session` plays it, `board` draws it, and `app` takes the input."""
