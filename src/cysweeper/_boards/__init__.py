"""Boards as people hold them: cell codes, characters, files and pictures."""
