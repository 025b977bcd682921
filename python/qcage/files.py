"""Texts and files, as the native module takes them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from .errors import InputError, LimitError


class File(NamedTuple):
    name: str
    data: bytes
    folder: Path | None = None
    """Where its `include` lines look."""


def of_text(name: str, text: str) -> File:
    return File(name, text.encode(errors="replace"))


def of_path(path: os.PathLike[str], limit: int) -> File:
    path = Path(path)
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        cause = f"{path} is larger than {limit >> 20} MiB, which is the limit"
        raise LimitError(f"{cause}; check that it is the right file")
    return File(str(path), data, path.parent)


@contextmanager
def noticing_names(given: object) -> Iterator[None]:
    """Explains the failure of a string that was meant as the name of a file."""
    try:
        yield
    except InputError as error:
        # `Path.is_file` raises on a long text.
        if not (isinstance(given, str) and os.path.isfile(given)):  # noqa: PTH113
            raise
        advice = f"a string is the text itself; to read the file, pass `Path({given!r})`"
        raise InputError(advice) from error
