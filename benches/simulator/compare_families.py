# /// script
# requires-python = ">=3.10"
# dependencies = ["qblaze", "qiskit", "qcage"]
# [tool.uv.sources]
# qcage = { path = "../.." }
# ///
"""Times qcage beside qblaze on families of circuits, and prints a Markdown table, worst first.

    scripts/uv run benches/simulator/compare_families.py [--cpu] [FAMILY ...]

qblaze takes one shot: of the file, through Qiskit's reader and its own adapter, and of a list of
bare calls that was made beforehand. qcage reads the file, and takes one shot from Python and 1,024
as a whole process. It needs cargo; QCAGE=path skips the build.
"""

from __future__ import annotations

import argparse
import multiprocessing
import random
import resource
import tempfile
from multiprocessing.connection import Connection
from pathlib import Path

import qblaze
import timing
from families import FAMILIES
from qblaze.qiskit import run_circuit
from qblaze_calls import calls_for, replay
from qiskit import QuantumCircuit, qasm2, transpile

import qcage

#: What qblaze is given before it counts as having failed.
PEER_SECONDS, PEER_BYTES = 4.0, 4 << 30


def report_qblaze(circuit: QuantumCircuit, path: Path, pipe: Connection) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (PEER_BYTES, PEER_BYTES))
    calls = calls_for(circuit)

    def from_file() -> None:
        loaded = qasm2.load(path, custom_instructions=qasm2.LEGACY_CUSTOM_INSTRUCTIONS)
        run_circuit(qblaze.Simulator(), loaded, random.Random(0))

    for work in (lambda: replay(calls), from_file):
        try:
            pipe.send(timing.best_time(work))
        except MemoryError:
            pipe.send(None)


def time_qblaze(circuit: QuantumCircuit, path: Path) -> list[float | None]:
    """The times of the bare calls and of the file, from a process that can be stopped."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    fork = multiprocessing.get_context("fork")
    worker = fork.Process(target=report_qblaze, args=(circuit, path, sender))
    worker.start()
    times: list[float | None] = []
    while len(times) < 2 and receiver.poll(PEER_SECONDS * timing.patience):
        times.append(receiver.recv())
    worker.kill()
    worker.join()
    return [*times, None, None][:2]


def measure(name: str, circuit: QuantumCircuit, path: Path) -> tuple[float, list[str]]:
    """A row of the table, after the ratio that it is sorted by."""
    path.write_text(qasm2.dumps(circuit))
    command = timing.time_qcage(path)
    python = timing.best_time(lambda: qcage.simulate(path, shots=1))
    bare, from_file = time_qblaze(circuit, path)
    pairs = [(from_file, command), (from_file, python), (bare, python)]
    times = [from_file, bare, command, python]
    cells = [f"{name}, {circuit.num_qubits} qubits"]
    cells += ["fails" if time is None else timing.milliseconds(time) for time in times]
    cells += ["" if peer is None else f"{peer / ours:,.1f}×" for peer, ours in pairs]
    return (from_file or float("inf")) / command, cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", help="parts of their names; all by default")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, on a busy machine")
    arguments = parser.parse_args()
    timing.prepare(arguments.cpu)
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "circuit.qasm"
        for name, (family, *sizes) in FAMILIES.items():
            if not any(part in name for part in arguments.families or [name]):
                continue
            for size in sizes:
                circuit = family(*size)
                circuit.measure_all()
                transpiled = transpile(
                    circuit, basis_gates=["rz", "sx", "cx"], optimization_level=1
                )
                rows += [
                    measure(name, circuit, path),
                    measure(f"{name}, transpiled", transpiled, path),
                ]
    timing.table(
        "Circuit", "qblaze, file", "qblaze, bare", "Command", "Python",
        "File ÷ command", "File ÷ Python", "Bare ÷ Python",
    )  # fmt: skip
    for _, cells in sorted(rows):
        timing.row(*cells)


if __name__ == "__main__":
    main()
