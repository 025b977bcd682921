"""A puzzle to a circuit, and all that can be done with one."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _core, outcomes, puzzles
from .boards import Board, board_of
from .options import DEFAULT_SHOTS, Options, lists_options

if TYPE_CHECKING:
    from qiskit import QuantumCircuit


class Cost(TypedDict):
    cx: int
    t: int
    rotations: int
    depth: int


class StageCost(Cost):
    stage: str


class Resources(TypedDict):
    """The JSON of `qcage estimate`, with every figure as a number."""

    encoding: str
    qubits: int
    search_qubits: int
    search_space: int
    solution_count: int | None
    iterations: int
    success_probability: float | None
    oracle: Cost
    iteration: Cost
    total: Cost
    stages: list[StageCost]


class Counts(dict[str, int]):
    """How often each bit string was measured, keyed as Qiskit keys them."""

    method: Literal["gates", "folded"]
    """How the circuit was really simulated."""


@dataclass(frozen=True)
class Verification:
    """What the prover concluded. It is true only if the circuit was proved."""

    ok: bool
    verdict: Literal["proved", "wrong", "undecided"]
    method: Literal["symbolic", "exhaustive"] | None
    counterexample: Board | None
    iterations: int | None = None
    solution_count: int | None = None
    success_probability: float | None = None
    condition: str | None = None
    bits: str | None = None
    reason: str | None = None

    def __bool__(self) -> bool:
        return self.ok


@dataclass(frozen=True, repr=False)
class Compiled:
    """A Grover search for a puzzle."""

    qasm: str
    """OpenQASM 2, whose first comments hold the puzzle and the layout of its bits."""
    resources: Resources
    _puzzle: str = field(compare=False)
    _options: Options = field(compare=False)

    def to_qiskit(self) -> QuantumCircuit:
        """The whole search, which measures into the register `result`."""
        return _load(self.qasm)

    def oracle(self) -> QuantumCircuit:
        """One unmeasured call that flips the sign of the solutions, for use in other algorithms.

        It is right on every state of the register `search`, if the register `ancilla` is zero.
        """
        return _load(build(self._puzzle, {**self._options, "part": "oracle"}).qasm)

    def simulate(
        self, shots: int = DEFAULT_SHOTS, seed: int | None = None, **options: Any
    ) -> Counts:
        """Runs the search in qcage's own simulator, which needs no Qiskit."""
        report = json.loads(_core.simulate(self.qasm, {"shots": shots, "seed": seed, **options}))
        counts = Counts(report["counts"])
        counts.method = report["method"]
        return counts

    def verify(self) -> Verification:
        """Proves from the gates in `qasm` that they are a correct search for the puzzle."""
        report, picture = _core.verify(self.qasm)
        fields = json.loads(report)
        fields["counterexample"] = board_of(picture) if picture else None
        fields["iterations"] = fields.get("iterations") and int(fields["iterations"])
        return Verification(**fields)

    def decode(self, counts: Mapping[str, int]) -> list[outcomes.Outcome]:
        """Turns counts from any simulator or device into checked boards, most frequent first."""
        return outcomes.decode(self.qasm, counts)

    def __repr__(self) -> str:
        figures = {**self.resources, "cx": self.resources["total"]["cx"]}
        shown = (f"{key}={figures[key]}" for key in ["encoding", "qubits", "iterations", "cx"])
        return f"<qcage.Compiled {' '.join(shown)}>"


@lists_options
def compile(
    puzzle: puzzles.Puzzle,
    encoding: str | None = None,
    iterations: int | None = None,
    **options: Any,
) -> Compiled:
    """Builds the Grover search for a puzzle: its text, the `Path` of a file, or a list of boxes.

    Raises:
        InputError: The puzzle or an option has a mistake.
        NoSolutionError: The solutions were counted, and there are none.
        LimitError: They could not be counted in time, or `max_qubits` is too few.
    """
    options.update(encoding=encoding, iterations=iterations)
    return build(puzzles.read(puzzle, options), options)


def build(puzzle: str, options: Options) -> Compiled:
    qasm, estimate = _core.compile(puzzle, options)
    return Compiled(qasm, json.loads(estimate, object_hook=_with_numbers), puzzle, options)


def _with_numbers(figures: dict[str, Any]) -> dict[str, Any]:
    """JSON has decimal strings for the figures that can outgrow 64 bits."""
    return {
        key: int(it) if isinstance(it, str) and it.isdigit() else it for key, it in figures.items()
    }


def _load(qasm: str) -> QuantumCircuit:
    try:
        from qiskit import qasm2
    except ImportError as error:
        raise ImportError("this needs Qiskit 0.43 or later: `pip install qiskit`") from error
    return qasm2.loads(qasm)
