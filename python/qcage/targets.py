"""Qiskit's description of a backend, whichever version of the interface it has."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import permutations
from typing import TYPE_CHECKING, Any, Optional

if TYPE_CHECKING:
    from qiskit.transpiler import Target

Qubits = tuple[int, ...]
Place = tuple[str, Optional[Qubits]]
"""An instruction's name and qubits. `None` stands for all qubits."""


def target_of(backend: Any) -> Target:
    if backend.version >= 2:
        return backend.target
    from qiskit.circuit.library.standard_gates import get_standard_gate_name_mapping
    from qiskit.transpiler import CouplingMap, InstructionProperties, Target

    configuration, standard = backend.configuration(), get_standard_gate_name_mapping()
    couplings, properties = configuration.coupling_map, backend.properties()
    names = dict.fromkeys([*configuration.basis_gates, "measure", "delay"])
    most = 2 if couplings else 3
    target = Target.from_configuration(
        [name for name in names if name in standard and 0 < standard[name].num_qubits <= most],
        configuration.n_qubits,
        CouplingMap(couplings) if couplings else None,
        backend_properties=properties,
        dt=getattr(configuration, "dt", None),
    )
    # That leaves out what is known of measurements.
    for on in target["measure"] if properties else []:
        known = properties.qubit_property(on[0]) if on else {}
        figures = (known.get(name, [None])[0] for name in ("readout_length", "readout_error"))
        target.update_instruction_properties("measure", on, InstructionProperties(*figures))
    return target


def spelt_out(target: Target) -> Target:
    """A target that names its qubits, since Qiskit fails on a duration under the key `None`."""
    from qiskit.transpiler import Target

    timed = (place for place, it in places(target) if it and it.duration is not None)
    everywhere = {name for name, on in timed if on is None}
    if not everywhere:
        return target
    copy = Target(
        num_qubits=target.num_qubits, dt=target.dt, qubit_properties=target.qubit_properties
    )
    for name in dict.fromkeys(name for (name, _), _ in places(target)):
        operation, where = target.operation_from_name(name), dict(target[name])
        if name in everywhere:
            all_qubits = permutations(range(target.num_qubits), operation.num_qubits)
            where = {**dict.fromkeys(all_qubits, where.pop(None)), **where}
        copy.add_instruction(operation, where, name=name)
    return copy


def places(target: Target) -> Iterator[tuple[Place, Any]]:
    """Each instruction that is not control flow, with its properties or `None`."""
    for name in target.operation_names:
        if not isinstance(target.operation_from_name(name), type):
            for qubits, properties in target[name].items():
                yield (name, qubits), properties


def restricted(target: Target, keeps: Callable[[str, Qubits], bool]) -> Target:
    """A copy with the same numbers for its qubits, and fewer instructions on them."""
    from qiskit.transpiler import Target

    kept: dict[str, dict[Qubits | None, Any]] = {}
    for (name, qubits), properties in places(target):
        if qubits is None or keeps(name, qubits):
            kept.setdefault(name, {})[qubits] = properties
    copy = Target(
        num_qubits=target.num_qubits, dt=target.dt, qubit_properties=target.qubit_properties
    )
    for name, where in kept.items():
        copy.add_instruction(target.operation_from_name(name), where, name=name)
    return copy
