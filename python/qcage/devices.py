"""What a Qiskit backend can run, and how well."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from qiskit import QuantumCircuit

# Placement and routing are random. Before Qiskit 1.0 each try takes seconds.
SEEDS = 16
SEEDS_IN_OLD_QISKIT = 2


class Device:
    def __init__(self, backend: Any) -> None:
        from qiskit import providers

        if not isinstance(backend, providers.Backend):
            raise TypeError(
                "`backend` must be a Qiskit backend, such as `AerSimulator()` or `FakeKingston()`"
            )
        self.backend = backend
        if backend.version >= 2:
            self.name, self.width = backend.name, backend.num_qubits
            self._errors = dict(_errors_in_target(backend.target))
        else:
            self.name, self.width = backend.name(), backend.configuration().n_qubits
            self._errors = dict(_errors_in_properties(backend.properties()))

    @property
    def is_noisy(self) -> bool:
        return any(self._errors.values())

    @property
    def least_two_qubit_error(self) -> float:
        return min((it for (_, on), it in self._errors.items() if len(on) == 2), default=0.0)

    def fidelity(self, circuit: QuantumCircuit) -> float:
        """The chance that no gate or measurement of a transpiled circuit goes wrong."""
        place = {qubit: index for index, qubit in enumerate(circuit.qubits)}
        steps = ((it.operation.name, tuple(map(place.get, it.qubits))) for it in circuit.data)
        return math.prod(1 - self._errors.get(step, 0.0) for step in steps)

    def fit(self, circuit: QuantumCircuit) -> QuantumCircuit:
        """The circuit in the backend's gates and on its qubits, with the fewest errors found."""
        from qiskit import __version__, transpile

        seeds = SEEDS_IN_OLD_QISKIT if __version__.startswith("0.") else SEEDS
        level, seeds = (3, seeds) if self.is_noisy else (0, 1)
        tries = (
            transpile(circuit, self.backend, optimization_level=level, seed_transpiler=seed)
            for seed in range(seeds)
        )
        return max(tries, key=self.fidelity)


_Error = tuple[tuple[str, tuple[Any, ...]], float]


def _errors_in_target(target: Any) -> Iterator[_Error]:
    for name, places in target.items():
        for qubits, properties in places.items():
            if qubits and properties and properties.error is not None:
                yield (name, qubits), properties.error


def _errors_in_properties(properties: Any) -> Iterator[_Error]:
    """For the backends of Qiskit 0.43 that have no target."""
    if properties is None:
        return
    for qubit in range(len(properties.qubits)):
        yield ("measure", (qubit,)), properties.readout_error(qubit)
    for gate in properties.gates:
        for parameter in gate.parameters:
            if parameter.name == "gate_error":
                yield (gate.gate, tuple(gate.qubits)), parameter.value
