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

    def _repr_svg_(self) -> str | None:
        return str(draw(self))


class GraphText(PuzzleText):
    """A graph has no picture until it is given `colors`."""

    def _repr_svg_(self) -> None:
        return None


class Puzzles(list[PuzzleText]):
    """A notebook draws them side by side."""

    def _repr_html_(self) -> str | None:
        return "".join(puzzle._repr_svg_() or "" for puzzle in self) or None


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
    """Makes a random puzzle with one solution, a formula or a graph; or `count` different ones.

    Args:
        kind: `"kenken"`, `"sudoku"`, `"sat"` or `"graph"`, with a `size`, or `"iq-digits"`.
            A formula has a planted solution, and so has a graph with `colors`, unless `uniform`.
        candidates: `"500..2000"`, a pair `(500, 2000)` or a `range`.
    """
    if isinstance(span := options.get("candidates"), (tuple, list, range)) and span:
        ends = (span[0], span[-1]) if isinstance(span, range) else span
        options["candidates"] = "..".join("" if it is None else str(round(it)) for it in ends)
    if count is not None:
        options["count"] = count
    words = [str(kind)] if size is None else [kind, str(size)]
    seed, texts = _core.generate(words, options)
    made = Puzzles(map(GraphText if kind == "graph" else PuzzleText, texts))
    for puzzle in made:
        puzzle.seed = seed
    return made[0] if count is None else made
