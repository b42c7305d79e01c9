"""The ``cysweeper`` command: it turns each error into one line and an exit status."""

import contextlib
import io
import re
import shlex
import sys
from collections.abc import Sequence

from cysweeper import BudgetError
from cysweeper._boards.formats.source import printable
from cysweeper._cli import output
from cysweeper._cli.arguments import UsageError, parse

# The library's messages name Python arguments and functions. These patterns reword them.
_IN_FLAGS = {
    r"""\blogic=["'](\w+)["']""": r"--logic \1",
    r"first_click='(\w+)'": r"the first-click rule '\1'",
    r"^cysweeper: first_click must": "cysweeper: --first-click must",
    r"^cysweeper: (seed|strategy|threads|logic|density) must": r"cysweeper: --\1 must",
    r"; (use sys\.set_int_max_str_digits|or pass a function policy).*": "",
    r", which load_all reads": ", and a command takes only one",
    r", which `load` refuses; use numpy.save": ", which is the limit for a board file",
}
_LEGEND_ENTRY = r'"((?:[^"\\]|\\.)*)": "(\w)"'


def main(argv: Sequence[str] | None = None) -> int:
    try:
        _run(argv)
    except BrokenPipeError:
        return 141
    except KeyboardInterrupt:
        return 130
    except SystemExit as leaving:  # from a command that has already given its reason
        return int(leaving.code or 0)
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
            arguments = parse(sys.argv[1:] if argv is None else argv)
    except SystemExit:
        output.write(printed.getvalue())
    else:
        arguments.run(arguments)


def _complain(message: str) -> None:
    """Print one line to standard error, with any advice in terms of flags."""
    for python, flags in _IN_FLAGS.items():
        message = re.sub(python, flags, message)
    message = re.sub(rf"legend=\{{(?:{_LEGEND_ENTRY}(?:, )?)+\}}", _legend_flag, message)
    with contextlib.suppress(OSError):  # there is nowhere left to report it
        output.tell(printable(message) + "\n")


def _legend_flag(example: re.Match[str]) -> str:
    """The flag for a legend that a message gives as a Python dict."""
    pairs = ",".join(map("=".join, re.findall(_LEGEND_ENTRY, example[0])))
    pairs = re.sub(r'\\(["\\])', r"\1", pairs)  # control characters stay escaped
    return f"--legend {shlex.quote(pairs)}"
