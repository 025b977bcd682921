"""The forms in which a caller can give a puzzle."""

from __future__ import annotations

import json
import operator
import os
from collections.abc import Iterable, Sequence
from typing import Any, Union

from . import _core, files
from .options import Options

Puzzle = Union[str, "os.PathLike[str]", Sequence[Sequence[Any]]]
"""The text of a puzzle, the path of a file, or a list of `(target, operator, cells)` boxes."""


def read(puzzle: Puzzle, options: Options) -> str:
    """The puzzle in qcage's own language. Options that are not about reading are passed over."""
    if isinstance(puzzle, os.PathLike):
        file = files.of_path(puzzle, _core.MAX_PUZZLE_BYTES)
    elif isinstance(puzzle, str):
        file = files.of_text("<text>", puzzle)
    elif isinstance(puzzle, (list, tuple)):
        file = files.of_text("<boxes>", _boxes(puzzle))
    else:
        raise TypeError(f"a puzzle is text, a Path or a list of boxes, not {type(puzzle).__name__}")
    with files.noticing_names(puzzle):
        return _core.read(file.name, file.data, options)


def literal(value: Any) -> str:
    """Lists, dictionaries and their like, as JSON."""
    return json.dumps(value, ensure_ascii=False, default=_plain)


def _boxes(boxes: Sequence[Sequence[Any]]) -> str:
    """A box to a line, so that a message can point at one."""
    lines = (f"    {literal(box)},\n" for box in boxes)
    return f"boxes = [\n{''.join(lines)}]\n"


def _plain(value: Any) -> Any:
    """Ranges, sets, and NumPy's arrays and integers."""
    return list(value) if isinstance(value, Iterable) else operator.index(value)
