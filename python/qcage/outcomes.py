"""Measured bits to checked boards."""

from __future__ import annotations

import json
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from . import _core, circuits, files
from .boards import Board, board_of
from .counts import read as read_counts
from .options import lists_options


@dataclass(frozen=True)
class Outcome:
    """One measured bit string."""

    bits: str
    """The search bits, with bit 0 on the right."""
    board: Board | None
    """`None` if the bits name no candidate."""
    count: float
    """A whole number of shots, unless probabilities were decoded."""
    valid: bool
    """Whether the board solves the puzzle, by the plain rules, and reaches any bound."""
    objective: float | None = None
    """The board's, if it keeps the constraints of a problem that has one."""


class Outcomes(list[Outcome]):
    """The most frequent first. `print` and a notebook draw them as a histogram."""

    _picture: _core.HistogramPicture | None = None

    def __init__(self, outcomes: Iterable[Outcome] = ()) -> None:
        super().__init__(outcomes)
        self._picture = getattr(outcomes, "_picture", None)

    def __str__(self) -> str:
        return self._picture.text() if self._picture else repr(self)

    def _repr_svg_(self) -> str | None:
        return self._picture.svg() if self._picture else None

    def __getstate__(self) -> dict[str, Any]:
        return {name: it for name, it in vars(self).items() if name != "_picture"}


@lists_options
def decode(circuit: circuits.Circuit, counts: Any, **options: Any) -> Outcomes:
    """Turns what a compiled circuit measured into boards, and checks each against the rules.

    Args:
        counts: A dictionary of counts or of probabilities, its text or `Path`, a `BitArray`, or
            the result of a Sampler or a backend. Keys are bit strings, integers or pytket's tuples.
    """
    with files.noticing_names(circuit), files.noticing_names(counts):
        file = circuits.read(circuit, gates=False)
        fields, histogram, warning = _core.decode(file, read_counts(counts), options)
    if warning:
        warnings.warn(warning, stacklevel=2)
    outcomes = Outcomes(
        Outcome(bits, board_of(picture) if picture else None, count, valid, json.loads(objective))
        for bits, picture, count, valid, objective in fields
    )
    outcomes._picture = histogram
    return outcomes
