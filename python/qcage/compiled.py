"""A puzzle to a circuit, and all that can be done with one."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from . import _core, circuits, puzzles
from .estimating import Resources, resources_of
from .options import Options, lists_options
from .outcomes import Outcomes, decode
from .simulating import Counts, simulate
from .verifying import Verification, verification_of, verify

if TYPE_CHECKING:
    from qiskit import QuantumCircuit


@dataclass(frozen=True, repr=False)
class Compiled:
    """A Grover search for a puzzle."""

    qasm: str
    """OpenQASM, whose first comments hold the puzzle and the layout of its bits."""
    resources: Resources
    verification: Verification | None = field(compare=False)
    """The proof of `qasm`, or why none was found in a few seconds. `None` with `verify=False`."""
    _puzzle: str = field(compare=False)
    _options: Options = field(compare=False)

    @property
    def logical_counts(self) -> dict[str, int]:
        """What `qdk.estimator.LogicalCounts` takes, for Microsoft's resource estimator."""
        return dict(self.resources["logical_counts"])

    def to_qiskit(self) -> QuantumCircuit:
        """The whole search, which measures into the register `result`.

        After `qasm=3` its iterations are a `for_loop`, and Qiskit needs `qiskit-qasm3-import`.
        """
        return circuits.to_qiskit(self.qasm)

    def oracle(self, controlled: bool = False) -> QuantumCircuit:
        """One unmeasured call that flips the sign of the solutions, for use in other algorithms.

        It is right on every state of the register `search`, if the register `ancilla` is zero.
        A tree has no oracle apart from its preparation, so it gives that of `choices`, whose bits
        have another layout. `qcage.decode(oracle, counts)` reads those.
        With `controlled`, one more qubit comes last, and the signs flip only where it holds 1.
        """
        return self._part("oracle", controlled=controlled, lookahead=None)

    def preparation(self) -> QuantumCircuit:
        """Takes all zeros to the starting state |s⟩, on the same qubits as the other parts."""
        return self._part("preparation")

    def diffuser(self) -> QuantumCircuit:
        """2|s⟩⟨s| - 1, with that global phase."""
        return self._part("diffuser")

    def iteration(self, controlled: bool = False) -> QuantumCircuit:
        """Flips the sign of the solutions in |s⟩, and then applies the diffuser.

        If they have the probability sin²θ in |s⟩, its eigenvalues there are exp(±2iθ).
        With `controlled`, one more qubit comes last, and it acts only where that holds 1.
        """
        return self._part("iteration", controlled=controlled)

    def _part(self, part: str, controlled: bool = False, **changes: Any) -> QuantumCircuit:
        changes.update(part=part, controlled=controlled, encoding=self.resources["encoding"])
        # Qiskit reads OpenQASM 3 only with another package, and a part has no loop.
        options = {**self._options, **changes, "qasm": None}
        return circuits.to_qiskit(build(self._puzzle, options).qasm)

    def simulate(self, shots: int | None = None, seed: int | None = None, **options: Any) -> Counts:
        """Runs the search in qcage's own simulator, as `qcage.simulate` does."""
        return simulate(self.qasm, shots, seed, **options)

    def verify(self) -> Verification:
        """Proves from the gates in `qasm` that they are a correct search for the puzzle."""
        return verify(self.qasm)

    def decode(self, counts: Any, **options: Any) -> Outcomes:
        """Turns counts from any simulator or device into checked boards, as `qcage.decode` does."""
        return decode(self.qasm, counts, **options)

    def __repr__(self) -> str:
        figures = {**self.resources, "cx": self.resources["total"]["cx"]}
        shown = (f"{key}={figures[key]}" for key in ["encoding", "qubits", "iterations", "cx"])
        return f"<qcage.Compiled {' '.join(shown)}{'' if self.verification else ' unproved'}>"


@lists_options
def compile(
    puzzle: puzzles.Puzzle,
    encoding: str | None = None,
    iterations: int | None = None,
    **options: Any,
) -> Compiled:
    """Builds the Grover search for a puzzle: its text, the `Path` of a file, or a list of boxes.

    It proves the text first, for up to 5 s, and keeps the verdict in `.verification`.

    Raises:
        InputError: The puzzle or an option has a mistake.
        NoSolutionError: The native solver showed that there is none.
        LimitError: No solution was found to schedule the search by, or `max_qubits` is too few.
        MiscompiledError: The circuit was shown to be wrong.
    """
    options.update(encoding=encoding, iterations=iterations)
    return build(puzzles.read(puzzle, options), options)


def build(puzzle: str, options: Options) -> Compiled:
    qasm, estimate, report = _core.compile(puzzle, options)
    verification = verification_of(report) if report else None
    return Compiled(qasm, resources_of(estimate), verification, puzzle, options)
