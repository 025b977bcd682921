# /// script
# dependencies = ["qiskit>=2.1", "tzap==0.8.0"]
# ///
"""Compares the T gates and the Toffoli depth of measured ANDs with the default's and with tzap's.

    scripts/uv run benches/compile/compare_t_counts.py [FILE ...]

It prints a Markdown table of the examples, of seeded random formulas, and of one oracle call in
`cells` for each file that is named. Every figure is Qiskit's count of a written file. QCAGE names
the program; without it, cargo builds one.
"""

from __future__ import annotations

import math
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from compare_problems import QCAGE, ROOT, Formula
from qiskit import QuantumCircuit, qasm2
from qiskit.circuit import CircuitInstruction

ORACLE = ["--part=oracle", "--encoding=cells"]


def qcage(text: str, *flags: str) -> str:
    command = [QCAGE, "compile", "-", *flags]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def tzap(qasm: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "in.qasm"), Path(folder, "out.qasm")
        source.write_text(qasm)
        command = [sys.executable, "-m", "tzap", str(source), "-O3", "-o", str(result)]
        subprocess.run(command, capture_output=True, check=True)
        return result.read_text()


def is_t(step: CircuitInstruction) -> bool:
    """Whether it turns by an odd multiple of π/4."""
    if step.name in ("u1", "rx", "ry", "rz"):
        eighths = float(step.params[0]) / (math.pi / 4)
        return abs(eighths - round(eighths)) < 1e-9 and round(eighths) % 2 == 1
    return step.name in ("t", "tdg")


def size(qasm: str) -> str:
    circuit = qasm2.loads(qasm)
    return f"{circuit.num_qubits:,} / {sum(map(is_t, circuit.data)):,}"


def toffoli_depth(circuit: QuantumCircuit) -> int:
    kept = {"g_and", "g_rccx"}
    while blocks := {it for it in circuit.count_ops() if it.startswith("g_")} - kept:
        circuit = circuit.decompose(list(blocks))
    return int(circuit.depth(lambda step: step.name in kept))


def t_row(name: str, text: str, flags: list[str]) -> None:
    default = qcage(text, *flags, "--flat")
    measured = qcage(text, *flags, "--flat", "--toffoli=measured")
    print(f"| {name} | {size(default)} | {size(tzap(default))} | {size(measured)} |", flush=True)


def depth_row(name: str, text: str) -> None:
    def depth(*flags: str) -> str:
        circuit = qasm2.loads(qcage(text, "--encoding=cells", "--iterations=1", *flags))
        return f"{circuit.num_qubits:,} / {toffoli_depth(circuit):,}"

    cells = depth(), depth("--toffoli=measured"), depth("--shallow")
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main(paths: list[Path]) -> None:
    rng, grid = random.Random(0), (ROOT / "examples/9x9.puzzle").read_text()
    problems = {
        f"Random 3-SAT, {count} variables": Formula.sample(count, clauses, rng).dimacs()[0]
        for count, clauses in [(20, 91), (50, 218), (100, 430)]
    }
    problems |= {f"`{path.stem}`": path.read_text() for path in paths} | {"9x9": grid}

    print("| Qubits / T | Default | After tzap | `--toffoli measured` |\n|---|--:|--:|--:|")
    for name, text in problems.items():
        t_row(name, text, ORACLE)
    t_row("9x9, the whole `tree`", grid, ["--encoding=tree"])

    print("\n| Qubits / Toffoli depth | Default | `--toffoli measured` | `--shallow` |")
    print("|---|--:|--:|--:|")
    for name, text in problems.items():
        depth_row(name, text)


if __name__ == "__main__":
    if "QCAGE" not in os.environ:
        subprocess.check_call(["cargo", "build", "--release", "--quiet"], cwd=ROOT)
    main([Path(word) for word in sys.argv[1:]])
