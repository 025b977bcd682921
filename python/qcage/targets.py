"""Qiskit's description of a backend, whichever version of the interface it has."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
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


def with_explicit_qubits(target: Target) -> Target:
    """A target that names its qubits, since Qiskit fails on a duration under the key `None`."""
    timed = (place for place, it in places(target) if it and it.duration is not None)
    everywhere = {name for name, on in timed if on is None}
    if not everywhere:
        return target
    listed = _by_name(places(target))
    for name in everywhere:
        width = target.operation_from_name(name).num_qubits
        all_qubits = permutations(range(target.num_qubits), width)
        listed[name] = {**dict.fromkeys(all_qubits, listed[name].pop(None)), **listed[name]}
    return _copy(target, listed)


def places(target: Target) -> Iterator[tuple[Place, Any]]:
    """Each instruction that is not control flow, with its properties or `None`."""
    for name in target.operation_names:
        if not isinstance(target.operation_from_name(name), type):
            for qubits, properties in target[name].items():
                yield (name, qubits), properties


def restricted(target: Target, keeps: Callable[[str, Qubits], bool]) -> Target:
    """A copy with the same numbers for its qubits, and fewer instructions on them."""
    kept = (((name, on), it) for (name, on), it in places(target) if on is None or keeps(name, on))
    return _copy(target, _by_name(kept))


def has_angle_bounds(target: Target) -> bool:
    """Whether some gate takes only some angles, which a target can say since Qiskit 2.2."""
    return hasattr(target, "has_angle_bounds") and bool(target.has_angle_bounds())


def takes(target: Target, name: str, qubits: Qubits, angles: Sequence[float]) -> bool:
    if not target.instruction_supported(name, qubits):
        return False
    is_bounded = has_angle_bounds(target) and target.gate_has_angle_bounds(name)
    return not is_bounded or bool(target.supported_angle_bound(name, list(angles)))


def _by_name(entries: Iterator[tuple[Place, Any]]) -> dict[str, dict[Qubits | None, Any]]:
    listed: dict[str, dict[Qubits | None, Any]] = {}
    for (name, qubits), properties in entries:
        listed.setdefault(name, {})[qubits] = properties
    return listed


def _copy(target: Target, listed: dict[str, dict[Qubits | None, Any]]) -> Target:
    """It has no bounds on angles, since Qiskit has no way to read them."""
    from qiskit.transpiler import Target

    copy = Target(
        num_qubits=target.num_qubits, dt=target.dt, qubit_properties=target.qubit_properties
    )
    for name, where in listed.items():
        copy.add_instruction(target.operation_from_name(name), where, name=name)
    return copy
