"""A puzzle to its solution, in one call."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

from . import _core, puzzles
from .boards import Board, board_of
from .estimating import Basis
from .options import lists_options

Backend = Literal["quantum", "native"]
Method = Literal["gates", "folded", "proof"]


class Skipped(TypedDict):
    method: Method
    reason: str


class Round(TypedDict):
    bound: float | None
    iterations: int
    objective: float | None
    """`None` unless the shot was a solution that reached the bound."""


@dataclass(frozen=True)
class Solved:
    """A solved puzzle, with the fields of `qcage solve --json`."""

    backend: Backend
    encoding: Literal["choices", "cells", "tree"] | None
    method: Method | None
    """With `proof` nothing was simulated, and the board came from the native solver."""
    solutions: list[Board]
    solution_count: int | None
    """`None` if the native solver was not asked, or could not count them quickly."""
    solutions_seen: int
    success_probability: float | None
    """It never rests on an assumption. Where the start probability is sampled, so is this."""
    oracle_calls: int | None
    """Over all the rounds of a blind search or a climb."""
    hint: str | None = None
    """With `hint=True`, one cell or piece, in place of the solutions."""
    start_probability: float | None = None
    start_probability_basis: Basis | None = None
    skipped: list[Skipped] = field(default_factory=list)
    """The methods that came before, and why they did not give the board."""
    objective: float | None = None
    """That of the board, if the problem has one. A whole number is an `int`."""
    optimal: bool | None = None
    """Whether it is known that no solution has a better objective."""
    rounds: list[Round] = field(default_factory=list)
    """The shots of a blind search or a climb, in order."""

    @property
    def board(self) -> Board:
        """The first of the solutions."""
        return self.solutions[0]

    def _repr_svg_(self) -> str | None:
        return self.board._repr_svg_() if self.solutions else None


@lists_options
def solve(puzzle: puzzles.Puzzle, **options: Any) -> Solved:
    """Solves a puzzle by its circuit, or natively if it is IQ Digits or no method is in reach.

    An objective is optimised: each round searches for a board better than the last one measured.

    Raises:
        NoSolutionError: It names a smallest set of clues or pieces that conflict.
        LimitError: The `method` or `backend` is out of reach, or no solution was found.
    """
    report, pictures, hint = _core.solve(puzzles.read(puzzle, options), options)
    fields = json.loads(report)
    fields["oracle_calls"] = fields["oracle_calls"] and int(fields["oracle_calls"])
    return Solved(**{**fields, "hint": hint, "solutions": [board_of(it) for it in pictures]})
