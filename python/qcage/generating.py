"""Puzzles as text: new ones, and others' in qcage's language."""

from __future__ import annotations

from typing import Any, overload

from . import _core, puzzles
from .drawing import draw
from .options import lists_options


class PuzzleText(str):
    """The text of a puzzle, which every function takes and a notebook draws."""

    seed: int | None = None
    """What makes a generated puzzle again."""

    def _repr_svg_(self) -> str:
        return str(draw(self))


class Puzzles(list[PuzzleText]):
    """A notebook draws them side by side."""

    def _repr_html_(self) -> str:
        return "".join(puzzle._repr_svg_() for puzzle in self)


@lists_options
def convert(puzzle: puzzles.Puzzle, **options: Any) -> PuzzleText:
    """Rewrites any readable puzzle in qcage's language, or as JSON."""
    return PuzzleText(_core.convert(puzzles.read(puzzle, options), options))


@overload
def generate(
    kind: str, size: int | None = None, *, count: None = None, **options: Any
) -> PuzzleText: ...
@overload
def generate(
    kind: str, size: int | None = None, *, count: int, **options: Any
) -> list[PuzzleText]: ...
@lists_options
def generate(
    kind: str, size: int | None = None, *, count: int | None = None, **options: Any
) -> PuzzleText | list[PuzzleText]:
    """Makes a random puzzle with one solution, or a list of `count` different ones.

    Args:
        kind: `"kenken"` or `"sudoku"`, with a `size`, or `"iq-digits"`.
        candidates: `"500..2000"`, a pair `(500, 2000)` or a `range`.
    """
    if isinstance(span := options.get("candidates"), (tuple, list, range)) and span:
        ends = (span[0], span[-1]) if isinstance(span, range) else span
        options["candidates"] = "..".join("" if it is None else str(round(it)) for it in ends)
    if count is not None:
        options["count"] = count
    words = [str(kind)] if size is None else [kind, str(size)]
    seed, texts = _core.generate(words, options)
    made = Puzzles(map(PuzzleText, texts))
    for puzzle in made:
        puzzle.seed = seed
    return made[0] if count is None else made
