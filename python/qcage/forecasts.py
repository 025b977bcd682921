"""How a transpiled search will do under a backend's noise."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from . import _core
from .calibration import Calibration
from .circuits import HEADER_KEY
from .devices import instructions
from .targets import Qubits

if TYPE_CHECKING:
    from qiskit import QuantumCircuit

# Some faults do no harm. In simulated searches, this power of the fidelity is what survives.
SURVIVAL_EXPONENT = 0.85

# A longer circuit takes gigabytes to forecast.
_MAX_GATES = 1_000_000


@dataclass(frozen=True)
class Forecast:
    fidelity: float | None = None
    expected: float | None = None
    method: Literal["ideal", "simulated", "estimated"] | None = None
    duration: float | None = None
    """Of one shot, in seconds, with its measurements."""
    unknown: tuple[str, ...] = ()
    cautious_expected: float = 0.0
    """`expected`, with the worst known error rates in place of those that are unknown."""
    survival: float = 0.0
    """The share of an ideal search's gain that is left, by the same rates."""
    counts_decay: bool = False


def forecast(
    circuit: QuantumCircuit, calibration: Calibration, ideal: float, floor: float
) -> Forecast:
    """`ideal` is the share of solutions without noise, and `floor` that among random bits."""
    if len(circuit.data) > _MAX_GATES:
        return Forecast(unknown=("the faults of so many gates",))
    reader = _Reader(circuit, calibration)
    duration, fidelity, simulated = _core.forecast(circuit.metadata[HEADER_KEY], reader.json())
    survival = fidelity**SURVIVAL_EXPONENT
    cautious_expected = (
        survival * ideal + (1 - survival) * floor if simulated is None else simulated
    )
    unknown = () if calibration.is_complete else reader.unknown()
    seconds = duration + reader.measuring if reader.is_timed else None
    if reader.unknown_errors:
        return Forecast(None, None, None, seconds, unknown, cautious_expected, survival)
    method: Literal["simulated", "estimated"] = "estimated" if simulated is None else "simulated"
    counts_decay = any(any(it.values()) for it in reader.decays())
    return Forecast(
        fidelity,
        cautious_expected,
        method,
        seconds,
        unknown,
        cautious_expected,
        survival,
        counts_decay,
    )


class _Reader:
    """Puts a circuit's gates beside their calibrations, and notes what those lack."""

    def __init__(self, circuit: QuantumCircuit, calibration: Calibration) -> None:
        self.unknown_errors: set[str] = set()
        self.is_timed = True
        """Whether every duration is known."""
        self.measuring = 0.0
        self._calibration = calibration
        self._numbers: dict[int, int] = {}
        self._matrices: dict[tuple[Any, ...], tuple[int, list[tuple[float, float]]]] = {}
        self._rates: dict[tuple[str, Qubits], dict[str, float]] = {}
        self._gates: list[dict[str, Any]] = []
        self._measured: dict[int, int] = {}
        for instruction, on in instructions(circuit):
            for qubit in on:
                self._numbers.setdefault(qubit, len(self._numbers))
            if instruction.operation.name == "measure":
                self._measure(on[0], circuit.find_bit(instruction.clbits[0]).index)
            else:
                self._add(instruction.operation, on)

    def unknown(self) -> tuple[str, ...]:
        unknown = set(self.unknown_errors)
        if not self.is_timed:
            unknown.add("durations")
        if any(self._calibration.decay(qubit) is None for qubit in self._numbers):
            unknown.add("coherence times")
        return tuple(sorted(unknown))

    def decays(self) -> list[dict[str, float]]:
        """Of each qubit. Without all the durations, nothing says how long it waits."""
        decays = [self._calibration.qubit(qubit)["decay"] for qubit in self._numbers]
        return decays if self.is_timed else [dict.fromkeys(it, 0.0) for it in decays]

    def json(self) -> str:
        qubits = {qubit: self._calibration.qubit(qubit) for qubit in self._numbers}
        measured = [qubit for _, qubit in sorted(self._measured.items())]
        circuit = {
            "decay": self.decays(),
            "matrices": [entries for _, entries in self._matrices.values()],
            "gates": self._gates,
            "measured": [(self._numbers[it], qubits[it]["readout"]) for it in measured],
        }
        return json.dumps(circuit)

    def _measure(self, qubit: int, bit: int) -> None:
        self._measured[bit] = qubit
        self.measuring = max(self.measuring, self._duration("measure", (qubit,)))
        if self._calibration.readout(qubit) is None:
            self.unknown_errors.add("readout errors")

    def _add(self, gate: Any, on: Qubits) -> None:
        place, kind = (gate.name, on), (gate.name, *gate.params)
        if place not in self._rates:
            self._rates[place] = self._calibration.gate(*place)
            self._duration(*place)
            if self._calibration.error(*place) is None:
                self.unknown_errors.add(f"errors of {gate.name}")
        if kind not in self._matrices:
            entries = [(it.real, it.imag) for it in gate.to_matrix().ravel().tolist()]
            self._matrices[kind] = (len(self._matrices), entries)
        qubits = [self._numbers[qubit] for qubit in on]
        matrix, rates = self._matrices[kind][0], self._rates[place]
        self._gates.append({"matrix": matrix, "qubits": qubits, "calibration": rates})

    def _duration(self, name: str, on: Qubits) -> float:
        duration = self._calibration.duration(name, on)
        self.is_timed &= duration is not None
        return duration or 0.0
