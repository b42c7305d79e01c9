"""Nested lists as text: JSON, or what Python and NumPy print."""

import contextlib
import functools
import json
import re
from typing import Any

import numpy as np

from cysweeper._boards.formats.source import MOST_BOARDS
from cysweeper._boards.formats.symbols import Fault

_MOST_CHARACTERS, _DEEPEST = 32 << 20, 32  # a character can take fifty bytes once it is parsed
_NO_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))
_STEPS = bytes((each in b"[{") + 255 * (each in b"]}") for each in range(256))  # as int8
_END = re.compile(r"(?:,\s*dtype=[^()]*)?[\s);]*+(?:```|\Z)")
_TOKEN = re.compile(r"""'[^'\n]*'|"[^"\n]*"|[^\s,\[\]]+|[\[\]]|(?<=[\[,]) *,""")
_WORDS = {"[": "[", "]": "],", "True": "true,", "False": "false,", "None": "null,"}


def parse(text: str, start: int) -> Any:
    if len(text) > _MOST_CHARACTERS:
        raise Fault("JSON is limited to 32 MiB, unless it is one grid as save writes it")
    try:
        return _parse_json(text, start)
    except json.JSONDecodeError as error:
        printed = text[start : (end := text.rfind("]") + 1)]
        if re.fullmatch(r"(?:\[[^\[\]\n]*+\],?\s*\n\s*+)++\[[^\[\]]*+\]", printed):
            printed = f"[{printed}]"  # each row was printed on its own
        if printed.startswith("[") and _END.match(text, end):
            tokens = map(functools.cache(_as_json), _TOKEN.findall(printed))
            with contextlib.suppress(json.JSONDecodeError):
                return _parse_json("".join(tokens).replace(",]", "]")[:-1], 0)
        cause = f"{error.msg.removesuffix(' at')} at {text[error.pos : error.pos + 20]!r}"
        raise Fault(f"not valid JSON: {cause}", error.pos) from None


def _as_json(token: str) -> str:
    if token == "...":
        raise Fault("'...' stands for cells that were not printed: write the board with save")
    if token in _WORDS or token.endswith(","):
        return _WORDS.get(token, ",,")  # JSON refuses an empty item
    is_value = re.fullmatch(r"-?(?:0|[1-9][0-9]{0,8})(?:\.[0-9]*)?|true|false|null", token)
    word = token[1:-1] if token[0] in "'\"" else token
    return f"{token.removesuffix('.') if is_value else json.dumps(word)},"


def _parse_json(text: str, at: int) -> Any:
    """The parser recurses in C, and makes an object of every list, so count the brackets first."""
    marks = text[at:].replace("\\\\", "").replace('\\"', "").encode().translate(None, _NO_STRUCTURE)
    in_strings = np.logical_xor.accumulate(np.frombuffer(marks, np.uint8) == ord('"'))
    steps = np.frombuffer(marks.translate(_STEPS), np.int8)[~in_strings]
    depths = steps.cumsum(dtype=np.int8)[steps > 0]  # it passes the limit before it can wrap
    if depths.max(initial=0) > _DEEPEST:
        raise Fault(f"nested too deeply: the limit is {_DEEPEST} levels")
    while len(depths) > MOST_BOARDS:
        higher = depths < depths.max()  # each run of the others is the items of one list
        if np.diff(np.flatnonzero(np.r_[True, higher, True])).max() > MOST_BOARDS + 1:
            raise Fault(f"a list holds more than {MOST_BOARDS:,} boards or rows")
        depths = depths[higher]
    value, end = json.JSONDecoder(strict=False, object_pairs_hook=_entries).raw_decode(text, at)
    if not _END.match(text, end):
        end = len(text) - len(text[end:].lstrip())
        raise json.JSONDecodeError("More follows the end of the board", text, end)
    return value


def _entries(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of a repeated key, `json` would keep only the last value, and so lose a board."""
    entries = dict(pairs)
    for key, value in pairs:
        if isinstance(value, list | dict) and entries[key] is not value:
            raise Fault(f"the key {key[:30]!r} is repeated")
    return entries
