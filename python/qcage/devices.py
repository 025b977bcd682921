"""What a Qiskit backend can run, and circuits in the form that it takes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from .calibration import Calibration, ModelCalibration
from .errors import Error
from .targets import (
    Qubits,
    has_angle_bounds,
    places,
    restricted,
    takes,
    target_of,
    with_explicit_qubits,
)

if TYPE_CHECKING:
    from qiskit import QuantumCircuit
    from qiskit.circuit import CircuitInstruction

# The most amplitudes that Qiskit's `BasicSimulator` holds, and that Aer is quick on.
DENSE_QUBITS = 24

# On a wider circuit, level 3 spends a minute looking for a perfect layout.
_THOROUGH_QUBITS = 32

MATRIX_PRODUCT_STATE = "matrix_product_state"

# IBM's default pause between shots, in seconds.
_REPETITION_DELAY = 250e-6


class Device:
    def __init__(self, backend: Any) -> None:
        from qiskit import providers

        if not isinstance(backend, providers.Backend):
            raise TypeError(
                "`backend` must be a Qiskit backend, such as `AerSimulator()` or `FakeKingston()`"
            )
        self.backend = backend
        self.name: str = backend.name if backend.version >= 2 else backend.name()
        self._own_target = target_of(backend)
        self.target = with_explicit_qubits(self._own_target)
        self.is_aer = _comes_from(backend, "qiskit_aer.")
        # Given any other backend, the runtime's Sampler would run a model of it in Aer.
        self.uses_sampler = _comes_from(backend, "qiskit_ibm_runtime.")

        model = backend.options.get("noise_model") if self.is_aer else None
        is_basic = _comes_from(backend, "qiskit.providers.basic")
        self.is_ideal = is_basic or (self.is_aer and (model is None or model.is_ideal()))
        if model is not None:
            self.calibration: Calibration = ModelCalibration(self.target, model)
        else:
            self.calibration = Calibration(self.target, _properties(backend))
        self.is_noisy = not self.is_ideal and self.calibration.is_noisy
        self.width: int = self.calibration.widest_part() or DENSE_QUBITS
        self.is_whole = self.width == (self.target.num_qubits or DENSE_QUBITS)

    @property
    def is_remote(self) -> bool:
        """Whether it is one of IBM's processors, and not a model of one."""
        if not self.uses_sampler:
            return False
        from qiskit_ibm_runtime import IBMBackend

        return isinstance(self.backend, IBMBackend)

    @property
    def repetition_delay(self) -> float:
        return getattr(self.backend, "default_rep_delay", None) or _REPETITION_DELAY

    def holds_any_width(self, encoding: str) -> bool:
        """Whether Aer is to run it as a matrix product state, which suits a tree's few branches."""
        if not (self.is_aer and self.is_ideal) or self.target.build_coupling_map():
            return False
        method = self.backend.options.get("method")
        return method == MATRIX_PRODUCT_STATE or (method == "automatic" and encoding == "tree")

    def translate(self, circuit: QuantumCircuit, qubits: Sequence[int]) -> QuantumCircuit:
        """A circuit that is routed for these qubits, in the backend's gates."""
        from qiskit import transpile

        fixed = {"target": self.target, "initial_layout": list(qubits), "routing_method": "none"}
        # Resynthesis saves some two-qubit gates, and can spend more than they were worth on pulses.
        tries = (
            transpile(circuit, optimization_level=level, seed_transpiler=0, **fixed)
            for level in (1, 3)
        )
        return min(map(self._within_angle_bounds, tries), key=self.gate_errors)

    def gate_errors(self, circuit: QuantumCircuit) -> float:
        """Their sum."""
        counts = Counter((it.operation.name, on) for it, on in instructions(circuit))
        return sum(self.calibration.gate(*gate)["error"] * count for gate, count in counts.items())

    def transpile(self, circuit: QuantumCircuit, seed: int) -> QuantumCircuit:
        """Any circuit in the backend's gates, placed and routed by Qiskit on qubits that work."""
        from qiskit import transpile

        if not self.is_ideal:
            level = 3 if is_quick_to_optimise(circuit) else 1
            routed = transpile(
                circuit, target=self._working_target, optimization_level=level, seed_transpiler=seed
            )
            return self._within_angle_bounds(routed)
        if circuit.num_qubits > self.width:
            return transpile(circuit, basis_gates=["u", "cx", "ccx"], optimization_level=0)
        return transpile(circuit, self.backend, optimization_level=0, seed_transpiler=seed)

    def with_idle_time(self, circuit: QuantumCircuit) -> QuantumCircuit:
        """The circuit with a delay wherever a qubit waits: a model lets it decay only there."""
        from qiskit.transpiler import PassManager
        from qiskit.transpiler.passes import ALAPScheduleAnalysis, PadDelay, TimeUnitConversion

        gates = [(it.operation.name, on) for it, on in instructions(circuit)]
        is_timed = all(self.calibration.duration(*gate) is not None for gate in set(gates))
        if not (self.is_noisy and is_timed and "delay" in self.target.operation_names):
            return circuit
        passes = [TimeUnitConversion, ALAPScheduleAnalysis, PadDelay]
        padded = PassManager([it(target=self.target) for it in passes]).run(circuit)

        # A qubit that is still in |0> has nothing to lose, and Aer leaves out those that stay so.
        result, started = circuit.copy_empty_like(), set[int]()
        for instruction, on in instructions(padded):
            if instruction.operation.name != "delay" or started.issuperset(on):
                started.update(on)
                result.append(instruction.operation, on, instruction.clbits)
        return result

    def require_instruction_set(self, circuit: QuantumCircuit) -> None:
        """Asks the backend itself, as it is now. IBM's Sampler submits whatever it is given."""
        if self.is_ideal:
            return
        target = target_of(self.backend)
        is_faulty = Calibration(target, _properties(self.backend)).is_faulty
        steps = ((it.operation, on) for it, on in instructions(circuit))
        for name, on, angles in dict.fromkeys((it.name, on, (*it.params,)) for it, on in steps):
            if is_faulty(name, on) or not takes(target, name, on, angles):
                gate = f"{name}({', '.join(map(str, angles))})" if angles else name
                raise Error(
                    f"{self.name} cannot do `{gate}` on the qubits {list(on)}, so nothing was "
                    "submitted. If the backend or the circuit has changed, make a new plan"
                )

    def model_for(self, circuit: QuantumCircuit) -> Any:
        """Aer with a fake backend's noise, which takes seconds to build for all of its qubits."""
        from qiskit_aer import AerSimulator
        from qiskit_aer.noise import NoiseModel

        used = {qubit for _, on in instructions(circuit) for qubit in on}
        target = restricted(self.target, lambda _, qubits: used.issuperset(qubits))
        part = SimpleNamespace(
            version=2, target=target, operation_names=list(target.operation_names), dt=target.dt
        )
        return AerSimulator.from_backend(self.backend, noise_model=NoiseModel.from_backend(part))

    def _within_angle_bounds(self, circuit: QuantumCircuit) -> QuantumCircuit:
        """Applies the bounds of the backend's own target, which our copies of it lack."""
        if not has_angle_bounds(self._own_target):
            return circuit
        from qiskit.transpiler.passes import Optimize1qGatesDecomposition, WrapAngles
        from qiskit.transpiler.preset_passmanagers import generate_translation_passmanager

        # Wrapping leaves one-qubit gates of any kind, and joining those may leave any angle.
        wrap, translate = (
            WrapAngles(self._own_target),
            generate_translation_passmanager(self._working_target),
        )
        joined = Optimize1qGatesDecomposition(target=self._working_target)(
            translate.run(wrap(circuit))
        )
        bounded = circuit.copy_empty_like()  # It keeps the layout, which those passes drop.
        bounded.global_phase = 0
        return bounded.compose(translate.run(wrap(joined)))

    @cached_property
    def _working_target(self) -> Any:
        may_use = self.calibration.may_use
        if all(on is None or may_use(name, on) for (name, on), _ in places(self.target)):
            return self.target
        return restricted(self.target, may_use)


def instructions(circuit: QuantumCircuit) -> Iterator[tuple[CircuitInstruction, Qubits]]:
    """Each instruction but the barriers, with the numbers of its qubits."""
    number = {qubit: index for index, qubit in enumerate(circuit.qubits)}
    for instruction in circuit.data:
        if instruction.operation.name != "barrier":
            yield instruction, tuple(number[qubit] for qubit in instruction.qubits)


def _properties(backend: Any) -> Any:
    return backend.properties() if hasattr(backend, "properties") else None


def _comes_from(backend: Any, package: str) -> bool:
    return any(it.__module__.startswith(package) for it in type(backend).__mro__)


def is_quick_to_optimise(circuit: QuantumCircuit) -> bool:
    """Whether Qiskit's level 3 is quick. Before 1.0, it takes half a minute for 300 CX."""
    import qiskit

    return circuit.num_qubits <= _THOROUGH_QUBITS and not qiskit.__version__.startswith("0.")
