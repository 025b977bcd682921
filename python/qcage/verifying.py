"""Any circuit against its puzzle."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass, replace
from typing import Any, Literal

from . import _core, circuits, files, puzzles
from .boards import Board, board_of
from .options import lists_options

# What rounding may do to a simulated probability.
_SUCCESS_TOLERANCE = 1e-7


@dataclass(frozen=True)
class Verification:
    """What the prover concluded. It is true only if the circuit was proved.

    A plan's is true also if its source was proved, and its circuit is consistent with that.
    """

    ok: bool
    verdict: Literal["proved", "consistent", "wrong", "undecided"]
    method: str | None
    counterexample: Board | None
    iterations: int | None = None
    solution_count: int | None = None
    success_probability: float | None = None
    condition: str | None = None
    bits: str | None = None
    reason: str | None = None
    best_iterations: int | None = None
    best_success_probability: float | None = None

    def __bool__(self) -> bool:
        return self.ok


@lists_options
def verify(
    circuit: circuits.Circuit, puzzle: puzzles.Puzzle | None = None, **options: Any
) -> Verification:
    """Proves from its gates that a circuit is a correct search or oracle for a puzzle.

    Args:
        circuit: OpenQASM text, the `Path` of a file, or a `QuantumCircuit`.
        puzzle: By default, the one that the circuit was compiled for. A circuit of your own is
            taken to hold each cell's digit minus 1, in binary, as `encoding="cells"` does.
    """
    text = None if puzzle is None else puzzles.read(puzzle, options)
    with files.noticing_names(circuit):
        report, picture = _core.verify(circuits.read(circuit), text, options)
    return verification_of(report, board_of(picture) if picture else None)


def verify_transpiled(circuit: circuits.Circuit, source: circuits.Circuit) -> Verification:
    """The verdict on a circuit that qcage itself made of `source`.

    Routing hides a search's parts. So it is ok if the source is proved and the outcomes agree.
    """
    verification = verify(circuit)
    if verification.verdict != "consistent":
        return verification
    proof = verify(source)
    found, due = verification.success_probability, proof.success_probability
    if not proof or found is None or due is None:
        return verification
    if not math.isclose(found, due, abs_tol=_SUCCESS_TOLERANCE):
        reason = f"it succeeds with probability {found!r}, and its source with {due!r}"
        return Verification(False, "wrong", None, None, condition="outcomes", reason=reason)
    return replace(verification, ok=True, iterations=proof.iterations, reason=None)


def verification_of(report: str, counterexample: Board | None = None) -> Verification:
    fields = {**json.loads(report), "counterexample": counterexample}
    fields["iterations"] = fields.get("iterations") and int(fields["iterations"])
    return Verification(**fields)
