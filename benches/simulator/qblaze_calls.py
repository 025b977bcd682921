"""Runs qblaze at its fastest: on calls that its Qiskit adapter has worked out beforehand."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import qblaze
from qblaze.qiskit import run_circuit
from qiskit import QuantumCircuit

Calls = list[tuple[str, tuple[Any, ...]]]


class Recorder:
    """Stands in for the simulator."""

    def __init__(self) -> None:
        self.calls: Calls = []

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *arguments: self.calls.append((name, arguments))


def calls_for(circuit: QuantumCircuit) -> Calls:
    """Every measurement in mid-circuit is taken to give 0."""
    recorder: Any = Recorder()
    run_circuit(recorder, circuit)
    return list(recorder.calls)


def replay(calls: Calls) -> None:
    simulator = qblaze.Simulator()
    for name, arguments in calls:
        getattr(simulator, name)(*arguments)
    simulator.flush()
