"""What a puzzle's circuit costs."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import Any, Literal, TypedDict, overload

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
    oracle: Cost
    iteration: Cost
    total: Cost
    stages: list[StageCost]
    rotation_t: RotationCost
    t_total: int
    logical_counts: dict[str, int]


@overload
def estimate(puzzle: str | os.PathLike[str], **options: Any) -> Resources: ...
@overload
def estimate(puzzle: Sequence[str | os.PathLike[str]], **options: Any) -> list[Resources]: ...
@overload
def estimate(puzzle: Sequence[Sequence[Any]], **options: Any) -> Resources: ...
@lists_options
def estimate(puzzle: Any, **options: Any) -> Resources | list[Resources]:
    """Counts the qubits and gates of the circuit that `compile` would build, stage by stage.

    A list of texts or paths gives a list.
    """
    if isinstance(puzzle, (list, tuple)) and puzzle and isinstance(puzzle[0], (str, os.PathLike)):
        return [estimate(one, **options) for one in puzzle]
    return resources_of(_core.estimate(puzzles.read(puzzle, options), options))


def resources_of(report: str) -> Resources:
    resources: Resources = json.loads(report, object_hook=_with_numbers)
    return resources


def _with_numbers(figures: dict[str, Any]) -> dict[str, Any]:
    """JSON has decimal strings for the figures that can outgrow 64 bits."""
    return {
        key: int(it) if isinstance(it, str) and it.isdigit() else it for key, it in figures.items()
    }
