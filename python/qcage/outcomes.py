"""Measured bits to checked boards."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from . import _core
from .boards import Board, board_of
from .errors import InputError
from .options import whole


@dataclass(frozen=True)
class Outcome:
    """One measured bit string."""

    bits: str
    """The search bits, with bit 0 on the right."""
    board: Board | None
    """`None` if the bits name no candidate."""
    count: int
    valid: bool
    """Whether the board solves the puzzle, by the plain rules."""


def decode(header: str, counts: Mapping[str, int]) -> list[Outcome]:
    """The outcomes, most frequent first, by the comments that a compiled file starts with."""
    try:
        # Qiskit's `int_outcomes()` has numbers for keys.
        pairs = [
            (key if isinstance(key, str) else hex(key), whole("counts", count))
            for key, count in counts.items()
        ]
    except (AttributeError, TypeError) as error:
        advice = "`counts` must map bit strings to whole numbers, as Qiskit's `get_counts()` does"
        raise InputError(advice) from error
    return [
        Outcome(bits, board_of(picture) if picture else None, count, valid)
        for bits, picture, count, valid in _core.decode(header, pairs)
    ]
