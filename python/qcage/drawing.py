"""Pictures of a puzzle and of its search."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from . import _core, puzzles
from .options import lists_options


class Picture(str):
    """The text of an SVG document, which a notebook draws."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the document. A name that promises another format, such as PNG, is refused."""
        _core.check_picture_name(path)
        Path(path).write_bytes(self.encode())

    def __repr__(self) -> str:
        return f"<qcage.Picture of {len(self):,} characters of SVG>"

    def _repr_svg_(self) -> str:
        return str(self)


@lists_options
def draw(puzzle: puzzles.Puzzle, **options: Any) -> Picture:
    """Draws a puzzle, or with an option its solution, circuit, tree, amplitudes or odds."""
    return Picture(_core.draw(puzzles.read(puzzle, options), options))
