"""Printing. A write that fails, even in part, raises OSError."""

import contextlib
import errno
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from cysweeper._boards.characters import text_rows
from cysweeper._boards.codes import CHARACTERS
from cysweeper._boards.pictures import Picture
from cysweeper._boards.pictures.looks import LOOKS
from cysweeper._boards.pictures.text import coloured

_BAR = 30  # characters


def write(text: str) -> None:
    """Print to standard output."""
    _send(text, sys.stdout, "standard output")


def tell(text: str) -> None:
    """Print to standard error."""
    _send(text, sys.stderr, "standard error")


def write_fields(fields: dict[str, object]) -> None:
    write("".join(f"{name}: {value}\n" for name, value in fields.items()))


def place(cell: tuple[int, int]) -> str:
    return f"row {cell[0]}, col {cell[1]}"


def write_board(board: NDArray[np.uint8]) -> None:
    text = "\n".join(text_rows(board)) + "\n"
    if _wants_colour():
        cells = zip(CHARACTERS, LOOKS, strict=False)
        text = text.translate({ord(cell): coloured(f"{cell} ", look) for cell, look in cells})
    write(text)


def write_picture(picture: Picture) -> None:
    width = shutil.get_terminal_size().columns if is_terminal(sys.stdout) else None
    write(picture._for_terminal(colour=_wants_colour(), width=width) + "\n")


@contextlib.contextmanager
def progress_bar(total: int) -> Iterator[Callable[[int], None] | None]:
    """A function that shows how many are done, or None without a terminal to show it on."""
    if not is_terminal(sys.stderr):
        yield None
        return
    count_width = len(f" {total:,} of {total:,}")
    # A line that wraps could not be drawn over.
    length = max(min(_BAR, shutil.get_terminal_size().columns - count_width - 3), 0)

    def show(done: int) -> None:
        tell(f"\r[{'#' * (length * done // total):{length}}] {done:,} of {total:,}")

    try:
        show(0)
        yield show
    finally:
        tell(f"\r{'':{length + 2 + count_width}}\r")


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def _wants_colour() -> bool:
    refused = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return is_terminal(sys.stdout) and not refused


def _send(text: str, stream: TextIO | None, name: str) -> None:
    if stream is None:  # the shell has closed it, so the output is not wanted
        return
    try:
        if any(stream is own for own in (sys.__stdout__, sys.__stderr__)):
            # Write through a file object of our own. Python's standard streams drop the rest of a
            # short write if unbuffered, and if buffered they fail a second time as Python exits.
            stream.flush()
            with open(
                stream.fileno(), "w", encoding=stream.encoding, errors=stream.errors, closefd=False
            ) as file:
                file.write(text)
        else:
            stream.write(text)
            stream.flush()
    except OSError as error:
        closed_pipe = sys.platform == "win32" and error.errno == errno.EINVAL
        raise OSError(errno.EPIPE if closed_pipe else error.errno, error.strerror, name) from None
