"""What a puzzle's circuit costs."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict, Union, overload

from . import _core, puzzles
from .options import lists_options

Basis = Literal["counted", "sampled", "bound", "assumed"]


class Cost(TypedDict):
    cx: int
    t: int
    rotations: int
    depth: int
    toffoli: int
    t_depth: int
    toffoli_depth: int
    measurements: int


class StageCost(Cost):
    stage: str


class RotationCost(TypedDict):
    precision: float
    each: int
    total: int


class Resources(TypedDict):
    """The JSON of `qcage estimate`, with every figure as a number.

    If `estimate` finds no solution, the iterations and the whole file's figures are `None`.
    """

    encoding: str
    lookahead: int
    bound: float | None
    bound_basis: Literal["given", "optimum", "found"] | None
    qubits: int
    search_qubits: int
    search_space: int
    solution_count: int | None
    solutions_seen: int
    start_probability: float | None
    start_probability_basis: Basis | None
    start_probability_interval: list[float] | None
    iterations: int
    success_probability: float | None
    least_success_probability: float | None
    preparation: Cost
    oracle: Cost
    iteration: Cost
    total: Cost
    stages: list[StageCost]
    rotation_t: RotationCost
    t_total: int
    logical_counts: dict[str, int]


class ComparisonRow(TypedDict):
    """One way to find a solution. A figure is `None` where it does not apply or is not known."""

    method: Literal["grover", "guesses", "restarts", "native"]
    encoding: str | None
    basis: Basis | None
    start_probability: float | None
    work: int | None
    unit: Literal["iterations", "tries", "steps"]
    toffoli: int | None
    cx: int | None
    t_total: int | None
    qubits: int | None
    success_probability: float | None


@dataclass(frozen=True, repr=False)
class Comparison:
    """The fields of `qcage estimate --compare --json`. It shows as that command's table."""

    rows: list[ComparisonRow]
    left_out: dict[str, str]
    """The encodings that gave no circuit, each with the reason."""
    _table: str = field(compare=False)

    def __repr__(self) -> str:
        reasons = (f"No row for {name}: {reason}" for name, reason in self.left_out.items())
        return "\n".join([self._table.rstrip(), *reasons])


_Path = Union[str, "os.PathLike[str]"]


@overload
def estimate(puzzle: _Path, *, compare: Literal[True], **options: Any) -> Comparison: ...
@overload
def estimate(
    puzzle: Sequence[_Path], *, compare: Literal[True], **options: Any
) -> list[Comparison]: ...
@overload
def estimate(
    puzzle: Sequence[Sequence[Any]], *, compare: Literal[True], **options: Any
) -> Comparison: ...
@overload
def estimate(puzzle: _Path, **options: Any) -> Resources: ...
@overload
def estimate(puzzle: Sequence[_Path], **options: Any) -> list[Resources]: ...
@overload
def estimate(puzzle: Sequence[Sequence[Any]], **options: Any) -> Resources: ...
@lists_options
def estimate(puzzle: Any, **options: Any) -> Any:
    """Counts the qubits and gates of the circuit that `compile` would build, stage by stage.

    `compare=True` sets every encoding beside classical searches, in a `Comparison`.
    A list of texts or paths gives a list.
    """
    if isinstance(puzzle, (list, tuple)) and puzzle and isinstance(puzzle[0], (str, os.PathLike)):
        return [estimate(one, **options) for one in puzzle]
    if options.get("compare"):
        rows, table, left_out = _core.compare(puzzles.read(puzzle, options), options)
        return Comparison(json.loads(rows, object_hook=_with_numbers), dict(left_out), table)
    return resources_of(_core.estimate(puzzles.read(puzzle, options), options))


def resources_of(report: str) -> Resources:
    resources: Resources = json.loads(report, object_hook=_with_numbers)
    return resources


def _with_numbers(figures: dict[str, Any]) -> dict[str, Any]:
    """JSON has decimal strings for the figures that can outgrow 64 bits."""
    return {
        key: int(it) if isinstance(it, str) and it.isdigit() else it for key, it in figures.items()
    }
