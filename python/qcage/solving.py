"""A puzzle to its solution, in one call."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any, Literal

from . import _core, puzzles
from .boards import Board, board_of
from .options import DEFAULT_SHOTS, Circuit, Letters, Sampling

Backend = Literal["quantum", "native"]
Method = Literal["gates", "folded", "proof"]


@dataclass(frozen=True)
class Solved:
    """A solved puzzle, with the fields of `qcage solve --json`."""

    backend: Backend
    method: Method | None
    """With `proof` nothing was simulated, and the board came from the native solver."""
    solutions: list[Board]
    solution_count: int | None
    """`None` if the native solver could not count them in time."""
    solutions_seen: int
    success_probability: float | None

    @property
    def board(self) -> Board:
        """The first of the solutions."""
        return self.solutions[0]

    def _repr_svg_(self) -> str | None:
        return self.board._repr_svg_()


def solve(
    puzzle: puzzles.Puzzle,
    *,
    backend: Backend | None = None,
    method: Method | None = None,
    all: bool = False,
    shots: int = DEFAULT_SHOTS,
    seed: int | None = None,
    letters: Letters | None = None,
    **circuit: Any,
) -> Solved:
    """Solves a KenKen by its circuit, and IQ Digits natively, unless `backend` says otherwise.

    `all` lists every solution, natively. Other keywords choose the circuit, as in `compile`.

    Raises:
        NoSolutionError: It names a smallest set of clues or pieces that conflict.
        LimitError: The method is out of reach, or no shot gave a solution.
    """
    text, sampling = puzzles.read(puzzle, letters), Sampling(shots, seed)
    report, pictures = _core.solve(text, Circuit(**circuit), sampling, backend, method, all)
    return Solved(**{**json.loads(report), "solutions": [board_of(it) for it in pictures]})
