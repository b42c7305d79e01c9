"""The ``cysweeper`` command: its exit status, and one line for whatever goes wrong."""

import contextlib
import io
import re
import warnings
from collections.abc import Sequence

from cysweeper import BudgetError
from cysweeper._cli import output
from cysweeper._cli.arguments import UsageError, make_parser


def main(argv: Sequence[str] | None = None) -> int:
    try:
        with warnings.catch_warnings(action="default", category=UserWarning):
            warnings.showwarning = _show_warning
            _run(argv)
    except BrokenPipeError:
        return 141
    except KeyboardInterrupt:
        return 130
    except UsageError as error:
        _complain(str(error))
        return 2
    except (ValueError, IndexError, OSError, MemoryError, BudgetError) as error:
        cause = str(error) or "out of memory"
        if isinstance(error, OSError) and error.filename:
            cause = f"{error.filename}: {error.strerror}"
        _complain(f"cysweeper: {cause}")
        return 1
    return 0


def _run(argv: Sequence[str] | None) -> None:
    # argparse ignores a failure to print --help or --version, so they are printed from here.
    try:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            arguments = make_parser().parse_args(argv)
    except SystemExit:
        output.write(printed.getvalue())
    else:
        arguments.run(arguments)


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    _complain(f"cysweeper: warning: {message}")


def _complain(message: str) -> None:
    """The library's advice to pass ``format="name"`` is given as this command spells it."""
    line = " ".join(re.sub(r"""format=["'](\w+)["']""", r"--format \1", message).splitlines())
    with contextlib.suppress(OSError):  # there is nowhere left to report it
        output.tell(line + "\n")
