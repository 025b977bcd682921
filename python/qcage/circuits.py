"""The forms in which a caller can give a circuit, and the way to Qiskit and back."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Protocol, Union

from . import _core, files
from .errors import InputError

if TYPE_CHECKING:
    from qiskit import QuantumCircuit

HEADER_KEY = "qcage_header"
"""Where a `QuantumCircuit` keeps the comments that name its puzzle and the layout of its bits."""


class HasQasm(Protocol):
    @property
    def qasm(self) -> str: ...


Circuit = Union[str, "os.PathLike[str]", HasQasm, "QuantumCircuit"]
"""OpenQASM text, the path of a file, what `compile` returns, or Qiskit's circuit."""


def read(circuit: Circuit, *, gates: bool = True) -> files.File:
    """The circuit as a file. Without `gates`, its header is enough."""
    if isinstance(circuit, os.PathLike):
        return files.of_path(circuit, _core.MAX_QASM_BYTES)
    text = getattr(circuit, "qasm", circuit)
    if isinstance(text, str):
        return files.of_text("the circuit", text)
    if not any(it.__name__ == "QuantumCircuit" for it in type(circuit).__mro__):
        kind = type(circuit).__name__
        raise TypeError(f"a circuit is OpenQASM text, a Path or a QuantumCircuit, not {kind}")
    return files.of_text("the circuit", _header(circuit) + (_dump(circuit) if gates else ""))


def to_qiskit(qasm: str) -> QuantumCircuit:
    try:
        from qiskit import qasm2, qasm3
    except ImportError as error:
        raise ImportError("this needs Qiskit 0.43 or later: `pip install qiskit`") from error
    header, _, program = qasm.partition("\nOPENQASM ")
    circuit = (qasm3 if program.startswith("3") else qasm2).loads(qasm)
    circuit.metadata = {HEADER_KEY: header + "\n"}
    return circuit


def _header(circuit: QuantumCircuit) -> str:
    return str((circuit.metadata or {}).get(HEADER_KEY, ""))


def _dump(circuit: QuantumCircuit) -> str:
    """Only OpenQASM 2 can have `initialize` and instructions, and only 3 has loops and `else`."""
    from qiskit import QiskitError, qasm2, qasm3
    from qiskit.circuit import ControlFlowOp

    try:
        return str(qasm2.dumps(circuit) if hasattr(qasm2, "dumps") else circuit.qasm())
    except QiskitError as error:
        if not any(isinstance(it.operation, ControlFlowOp) for it in circuit.data):
            cause = f"Qiskit cannot write the circuit as OpenQASM 2: {error.message}"
            raise InputError(cause) from error
    try:
        return str(qasm3.dumps(circuit))
    except QiskitError as error:
        cause = f"Qiskit cannot write the circuit as OpenQASM 3: {error.message}"
        raise InputError(cause) from error
