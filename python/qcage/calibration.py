"""A backend's error rates, durations and coherence times. What it does not report is `None`."""

from __future__ import annotations

import json
import math
from functools import cache, cached_property
from statistics import fmean
from typing import TYPE_CHECKING, Any

from .targets import Place, Qubits, places

if TYPE_CHECKING:
    from qiskit.transpiler import Target

# These only change a frame in the control software.
VIRTUAL = {"rz", "p", "u1", "z", "s", "sdg", "t", "tdg"}

# Each is a CZ, up to one-qubit gates.
_COUPLERS = {"cz", "cx", "ecr"}
_PULSES = ["sx", "u2", "h", "u", "u3", "rx", "r"]

# IBM reports a broken gate with an error of 1.
_BROKEN = 0.5

Decay = tuple[float, float]
"""The rates 1/T1 and 1/T2."""


class Calibration:
    """The rates in a backend's target."""

    is_complete = False
    """Whether there is no noise beyond what it reports."""

    def __init__(self, target: Target, properties: Any = None) -> None:
        self.target = target
        self._reported: dict[Place, Any] = dict(places(target))
        self._faulty_qubits = set(properties.faulty_qubits() if properties else [])
        faulty_gates = properties.faulty_gates() if properties else []
        self._faulty_gates = {(gate.gate, tuple(gate.qubits)) for gate in faulty_gates}
        self._worst: dict[tuple[bool, int], float] = {}
        for name, qubits in self._reported:
            if qubits and self.works(name, qubits):
                kind = (name == "measure", len(qubits))
                self._worst[kind] = max(self._worst.get(kind, 0), self._of(name, qubits) or 0)

    def error(self, name: str, qubits: Qubits) -> float | None:
        """One minus the gate's average fidelity."""
        error = self._of(name, qubits)
        return 0.0 if error is None and name in VIRTUAL else error

    def duration(self, name: str, qubits: Qubits) -> float | None:
        duration = self._of(name, qubits, "duration")
        return 0.0 if duration is None and name in VIRTUAL else duration

    def readout(self, qubit: int) -> tuple[float, float] | None:
        """The chances that a 0 is read as 1, and a 1 as 0."""
        error = self._of("measure", (qubit,))
        return None if error is None else (error, error)

    def decay(self, qubit: int) -> Decay | None:
        properties = self.target.qubit_properties and self.target.qubit_properties[qubit]
        return _decay(properties.t1, properties.t2) if properties else None

    @cached_property
    def is_noisy(self) -> bool:
        """Whether it reports any noise at all."""
        errors = (it.error for it in self._reported.values() if it)
        return any(errors) or any(self._worst_decay)

    def least_coupler_error(self, width: int) -> float:
        """The mean error of the best couplers, of as many as it takes to join `width` qubits."""
        pairs = [(name, on or (0, 1)) for name, on in self._reported if self._width(name) == 2]
        worst_first = sorted(((self._planned(*it), it[1]) for it in pairs), reverse=True)
        errors = sorted({frozenset(on): error for error, on in worst_first}.values())
        return fmean(errors[: max(width - 1, 1)] or [0.0])

    def widest_part(self) -> int:
        """The most qubits that work, and that working couplers join."""
        import rustworkx

        qubits = range(self.target.num_qubits or 0)
        gates = [(name, on) for name, on in self._reported if self._width(name) == 2]
        if not gates or any(on is None for _, on in gates):
            return sum(self._is_usable(qubit, "sx") for qubit in qubits)
        graph = rustworkx.PyGraph()
        graph.add_nodes_from(qubits)
        usable = (on for name, on in gates if on and self.may_use(name, on))
        graph.add_edges_from_no_data([(first, second) for first, second in usable])
        return max(map(len, rustworkx.connected_components(graph)))

    def works(self, name: str, qubits: Qubits) -> bool:
        return not self.is_faulty(name, qubits) and (self._of(name, qubits) or 0) < _BROKEN

    def is_faulty(self, name: str, qubits: Qubits) -> bool:
        """Whether the backend has marked the gate or one of its qubits as out of order."""
        return not self._faulty_qubits.isdisjoint(qubits) or (name, qubits) in self._faulty_gates

    def gate(self, name: str, qubits: Qubits) -> dict[str, float]:
        """For the native module. An unknown error is taken to be the worst that is known."""
        error = self.error(name, qubits)
        error = self._worst.get((False, len(qubits)), 0.0) if error is None else error
        return {"error": error, "duration": self.duration(name, qubits) or 0.0}

    def qubit(self, qubit: int) -> dict[str, Any]:
        """For the native module, with the same care."""
        relaxation, decoherence = self.decay(qubit) or self._worst_decay
        return {
            "decay": {"relaxation": relaxation, "decoherence": decoherence},
            "readout": self.readout(qubit) or [self._worst.get((True, 1), 0.0)] * 2,
        }

    def for_routing(self) -> str | None:
        """The device as JSON, unless it couples every pair of qubits or has no gate like a CZ."""
        width = self.target.num_qubits or 0
        pulse = next((name for name in _PULSES if name in self.target.operation_names), "sx")
        usable = {qubit for qubit in range(width) if self._is_usable(qubit, pulse)}
        pairs = [(name, on) for name, on in self._reported if name in _COUPLERS and on]
        if not pairs or len({frozenset(on) for _, on in pairs}) == math.comb(width, 2) > 1:
            return None

        def gate(name: str, qubits: Qubits) -> dict[str, float]:
            duration = self.duration(name, qubits) or 0.0
            return {"error": self._planned(name, qubits), "duration": duration}

        couplers = [
            {"qubits": on, "gate": gate(name, on)}
            for name, on in pairs
            if usable.issuperset(on) and self.works(name, on)
        ]
        qubits = [{"pulse": gate(pulse, (it,)), **self.qubit(it)} for it in range(width)]
        return json.dumps({"qubits": qubits, "couplers": couplers})

    def may_use(self, name: str, qubits: Qubits) -> bool:
        """Whether a router may use this instruction: it works, and so do its qubits."""
        return self.works(name, qubits) and all(self._is_usable(it, "sx") for it in qubits)

    def _is_usable(self, qubit: int, pulse: str) -> bool:
        def is_there(name: str) -> bool:
            listed = {(name, (qubit,)), (name, None)} & self._reported.keys()
            return bool(listed) or name not in self.target.operation_names

        return all(is_there(it) and self.works(it, (qubit,)) for it in (pulse, "measure"))

    def _planned(self, name: str, qubits: Qubits) -> float:
        """The error by which qubits are chosen."""
        return self.gate(name, qubits)["error"]

    def _of(self, name: str, qubits: Qubits, field: str = "error") -> float | None:
        properties = self._reported.get((name, qubits)) or self._reported.get((name, None))
        value: float | None = getattr(properties, field, None)
        return value if value is not None and math.isfinite(value) else None

    def _width(self, name: str) -> int:
        return int(self.target.operation_from_name(name).num_qubits)

    @cached_property
    def _worst_decay(self) -> Decay:
        qubits = range(len(self.target.qubit_properties or []))
        return max(filter(None, map(self.decay, qubits)), key=sum, default=(0.0, 0.0))


class ModelCalibration(Calibration):
    """The rates in an Aer noise model, which says all that happens in a simulation.

    Aer has no public way to ask a model for one gate's error, short of serialising all of them.
    """

    is_complete = True

    def __init__(self, target: Target, model: Any) -> None:
        super().__init__(target)
        self._model = model
        self._infidelity = cache(self._compute_infidelity)
        self._decays = [
            _decay(t1, t2)
            for relaxation in model._custom_noise_passes
            for t1, t2 in zip(getattr(relaxation, "_t1s", []), getattr(relaxation, "_t2s", []))
        ]

    @cached_property
    def is_noisy(self) -> bool:
        return True

    def error(self, name: str, qubits: Qubits) -> float:
        is_local = qubits in self._model._local_quantum_errors.get(name, {})
        return self._infidelity(name, qubits if is_local else None)

    def readout(self, qubit: int) -> tuple[float, float]:
        model = self._model
        error = model._local_readout_errors.get((qubit,), model._default_readout_error)
        up, down = (error.probabilities[0][1], error.probabilities[1][0]) if error else (0, 0)
        # An error on `measure` strikes before it. Two of the three Paulis flip the bit.
        flip = self.error("measure", (qubit,))
        return up + flip * (1 - up - down), down + flip * (1 - up - down)

    def decay(self, qubit: int) -> Decay:
        # It applies to delays, and a circuit can be given those only if its gates have durations.
        is_timed = qubit < len(self._decays) and self.duration("measure", (qubit,)) is not None
        return (is_timed and self._decays[qubit]) or (0.0, 0.0)

    def _planned(self, name: str, qubits: Qubits) -> float:
        # A model of a whole processor takes many seconds to ask, and was made from these figures.
        reported = self._of(name, qubits)
        return self.error(name, qubits) if reported is None else reported

    def _compute_infidelity(self, name: str, qubits: Qubits | None) -> float:
        from qiskit.quantum_info import average_gate_fidelity

        if qubits is None:
            error = self._model._default_quantum_errors.get(name)
        else:
            error = self._model._local_quantum_errors[name][qubits]
        return 0.0 if error is None else 1 - float(average_gate_fidelity(error.to_quantumchannel()))


def _decay(t1: float | None, t2: float | None) -> Decay | None:
    return (1 / t1, 1 / t2) if t1 and t2 and t1 > 0 and t2 > 0 else None
