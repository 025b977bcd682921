"""The forms in which a caller can give a puzzle."""

from __future__ import annotations

import json
import operator
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Union

from . import _core
from .errors import InputError
from .options import Options

Puzzle = Union[str, "os.PathLike[str]", Sequence[Sequence[Any]]]
"""The text of a puzzle, the path of a file, or a list of `(target, operator, cells)` boxes."""


def read(puzzle: Puzzle, options: Options) -> str:
    """The puzzle in qcage's own language. Options that are not about reading are passed over."""
    if isinstance(puzzle, os.PathLike):
        with Path(puzzle).open("rb") as file:
            # Enough to be over the limit even as UTF-16, which takes two bytes for a letter.
            data = file.read(2 * _core.MAX_PUZZLE_BYTES + 4)
        return _core.read(str(puzzle), data, options)
    if isinstance(puzzle, str):
        return _read_text(puzzle, options)
    if isinstance(puzzle, (list, tuple)):
        return _core.read("<boxes>", _boxes(puzzle).encode(), options)
    raise TypeError(f"a puzzle is text, a Path or a list of boxes, not {type(puzzle).__name__}")


def _read_text(text: str, options: Options) -> str:
    try:
        return _core.read("<text>", text.encode(errors="replace"), options)
    except InputError as error:
        if not os.path.isfile(text):  # noqa: PTH113 (`Path.is_file` raises on a long text.)
            raise
        advice = f"a string is the puzzle itself; to read the file, pass `Path({text!r})`"
        raise InputError(advice) from error


def _boxes(boxes: Sequence[Sequence[Any]]) -> str:
    """A box to a line, so that a message can point at one."""
    lines = (f"    {json.dumps(box, ensure_ascii=False, default=_plain)},\n" for box in boxes)
    return f"boxes = [\n{''.join(lines)}]\n"


def _plain(value: Any) -> Any:
    """Ranges, sets, and NumPy's arrays and integers."""
    return list(value) if isinstance(value, Iterable) else operator.index(value)
