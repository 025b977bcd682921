"""A search in words, and one board's way through its gates."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any, Literal

from . import _core, puzzles
from .boards import Board, board_of
from .options import lists_options


@dataclass(frozen=True)
class Check:
    """One condition that a solution meets."""

    name: str
    stage: str
    qubits: list[int]
    cx: int
    passed: bool | None = None
    """`None` without a board, or if an earlier failure leaves this check nothing to decide."""


@dataclass(frozen=True)
class PhaseMatching:
    """A phase below π, in radians, and the first peak of plain Grover."""

    phase: float
    plain_iterations: int
    plain_probability: float


@dataclass(frozen=True)
class BranchStep:
    """A coin, or some bits of one register that are forced."""

    picks: str
    odds: float | None
    """The probability with which its coin falls this way. `None` if it is forced."""
    forced_by: str | None


@dataclass(frozen=True)
class Branch:
    """A board's way down a tree."""

    steps: list[BranchStep]
    end: Literal["solution", "dead_end", "diverges"]
    reason: str | None
    """What is wrong at a dead end, if a rule shows that."""


@dataclass(frozen=True, repr=False)
class Explanation:
    """The fields of `qcage explain --json`. It shows as that command's text."""

    encoding: str
    checks: list[Check]
    _text: str = field(compare=False)
    board: Board | None = None
    bits: str | None = None
    prepared: float | None = None
    """The chance that the preparation alone measures the board."""
    marked: bool | None = None
    branch: Branch | None = None
    phase_matching: PhaseMatching | None = None
    """`None` for plain Grover."""

    def __repr__(self) -> str:
        return self._text.rstrip()


@lists_options
def explain(puzzle: puzzles.Puzzle, board: Any = None, **options: Any) -> Explanation:
    """Says how a puzzle's search works, and which of its checks a board passes.

    Args:
        board: Text such as `"2 1/1 2"`, a list of rows, or a dictionary of values.
    """
    if board is not None:
        options["board"] = board if isinstance(board, str) else puzzles.literal(board)
    report, text, picture = _core.explain(puzzles.read(puzzle, options), options)
    fields = json.loads(report)
    fields["checks"] = [Check(**check) for check in fields["checks"]]
    if fields["phase_matching"]:
        fields["phase_matching"] = PhaseMatching(**fields["phase_matching"])
    if branch := fields.get("branch"):
        steps = [BranchStep(**step) for step in branch.pop("steps")]
        fields["branch"] = Branch(steps, **branch)
    fields["board"] = board_of(picture) if picture else None
    return Explanation(**fields, _text=text)
