# /// script
# dependencies = ["qiskit>=2.1"]
# ///
"""Compares qcage's circuits and compile time with Qiskit's, and prints Markdown tables.

    scripts/uv run benches/compile/compare_compilers.py [sizes] [speed] [growth]

qcage's figures are Qiskit's count of the written file. It needs cargo, and `growth` needs Linux.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from subprocess import DEVNULL, PIPE

from qiskit import QuantumCircuit, qasm2, transpile
from qiskit_tables import Oracle

ROOT = Path(__file__).resolve().parents[2]
QCAGE = ROOT / "target/release/qcage"


def qcage(*arguments: str | Path, stdin: str = "") -> str:
    command = [QCAGE, *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout


def example(name: str) -> Path:
    return ROOT / "examples" / f"{name}.puzzle"


def peer(name: str, lean: bool = False) -> QuantumCircuit:
    return Oracle(json.loads(qcage("convert", example(name), "--json")), lean).transpiled()


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    row("---", *("--:" for _ in headings[1:]))


def size(circuit: QuantumCircuit) -> str:
    plain = transpile(circuit, basis_gates=["u", "cx"], optimization_level=0)
    return f"{plain.num_qubits} / {plain.count_ops().get('cx', 0):,}"


def sizes() -> None:
    table("Puzzle", "Qiskit, tables", "Qiskit, lean", "`cells`, oracle", "`choices`, iteration")
    for name in (f"{side}x{side}" for side in range(3, 10)):
        oracle = qasm2.loads(qcage("compile", example(name), "--encoding=cells", "--part=oracle"))
        search = qasm2.loads(qcage("compile", example(name), "--iterations=1"))
        [iteration] = [it.operation for it in search.data if it.operation.name == "g_iteration"]
        circuits = [peer(name), peer(name, lean=True), oracle, iteration.definition]
        row(name, *map(size, circuits))


def speed() -> None:
    """qcage is timed as a whole process, and Qiskit with its modules and plugins loaded."""
    peer("3x3")
    ours, theirs = [], []
    for _ in range(3):
        start = time.perf_counter()
        qasm2.dumps(peer("9x9"))
        theirs.append(time.perf_counter() - start)
        for _ in range(7):
            start = time.perf_counter()
            qcage("compile", example("9x9"), "--iterations=1")
            ours.append(time.perf_counter() - start)
    table("Compiling", "Qiskit, tables", "qcage", "Speed-up")
    ratio = min(theirs) / min(ours)
    row("9x9", f"{min(theirs):.1f} s", f"{min(ours) * 1e3:.1f} ms", f"{ratio:.0f}×")


def dominoes(side: int) -> str:
    """A cyclic Latin square under two-cell sums and products, of any size."""
    lines = [f"kenken {side}"]
    for top in range(side):
        for left in range(0, side, 2):
            a, b = ((top + column) % side + 1 for column in (left, left + 1))
            clue = f"{a + b}+" if (top + left) % 3 else f"{a * b}*"
            lines.append(f"{clue} r{top + 1}c{left + 1} r{top + 1}c{left + 2}")
    return "\n".join(lines)


def growth() -> None:
    table("Cells", "File", "Time", "Time per MB", "Peak memory")
    for side in (10, 16, 22, 32):
        start = time.perf_counter()
        command = [str(QCAGE), "compile", "-", "--iterations=1"]
        process = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        assert process.stdin
        assert process.stdout
        process.stdin.write(dominoes(side).encode())
        process.stdin.close()
        # The process has done its work by its first byte, and waits for the rest to be read.
        first = os.read(process.stdout.fileno(), 1)
        seconds = time.perf_counter() - start
        status = Path(f"/proc/{process.pid}/status").read_text().split()
        peak = int(status[status.index("VmHWM:") + 1]) / 1e3
        megabytes = len(first + process.stdout.read()) / 1e6
        assert process.wait() == 0
        figures = f"{seconds * 1e3:,.0f} ms", f"{seconds / megabytes * 1e3:,.0f} ms"
        row(f"{side**2:,}", f"{megabytes:.2f} MB", *figures, f"{peak:.0f} MB")


if __name__ == "__main__":
    subprocess.check_call(["cargo", "build", "--release", "--quiet"], cwd=ROOT)
    parts = {"sizes": sizes, "speed": speed, "growth": growth}
    for part in sys.argv[1:] or parts:
        parts[part]()
