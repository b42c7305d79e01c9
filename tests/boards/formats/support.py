"""Boards and files in one line each, with "/" for a line end."""

import io

import numpy as np

from cysweeper import decode
from cysweeper._boards.formats import read_stream


def short(board):
    return "/".join(map("".join, decode(board)))


def records(content, suffix="", format=None, legend=None):
    """Read as from a pipe, which is quicker than a file and has no suffix to go by."""
    data = (
        content.replace("/", "\n").replace("|", "/").encode() if type(content) is str else content
    )
    found = read_stream(io.BytesIO(data), "file", suffix, format, legend, one=False)
    return [(short(saved.board), saved.mines, saved.click) for saved in found]


def boards(content, **keywords):
    return [board for board, _, _ in records(content, **keywords)]


def npy_bytes(array, **keywords):
    file = io.BytesIO()
    np.lib.format.write_array(file, np.asanyarray(array), **keywords)
    return file.getvalue()
