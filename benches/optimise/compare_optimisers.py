# /// script
# dependencies = ["qiskit-optimization==0.7.0"]
# ///
"""Compares qcage with Qiskit's `GroverOptimizer` and with a count, and prints Markdown tables.

    scripts/uv run benches/optimise/compare_optimisers.py [sizes] [speed] [calls] [FILE ...]

A file, such as an LP file of QOBLIB, gets a row of its own. Set QCAGE to use a built binary.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
import warnings
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

import knapsacks
import numpy as np
from knapsacks import Knapsack
from qiskit import QuantumCircuit, QuantumRegister, qasm2, transpile
from qiskit.circuit.library import grover_operator
from qiskit.primitives import StatevectorSampler
from qiskit_optimization import QuadraticProgram
from qiskit_optimization.algorithms import GroverOptimizer
from qiskit_optimization.converters import QuadraticProgramToQubo

ROOT = Path(__file__).resolve().parents[2]
QCAGE = os.environ.get("QCAGE", ROOT / "target/release/qcage")
SEEDS = range(5)

PRISM = [(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5), (0, 3), (1, 4), (2, 5)]
FIVE = Knapsack([2, 3, 4, 5, 6], [3, 4, 5, 6, 7], 10)
TEN = Knapsack([95, 4, 60, 32, 23, 72, 80, 62, 65, 46], [55, 10, 47, 5, 4, 50, 8, 61, 85, 87], 269)


def qcage(*arguments: str, stdin: str = "") -> str:
    command = [QCAGE, *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout


def solved(problem: str, seed: int, stdin: str = "") -> tuple[dict[str, Any], float]:
    """The report, and the seconds of the whole process."""
    start = time.perf_counter()
    report = qcage("solve", problem, "--json", f"--seed={seed}", stdin=stdin)
    return json.loads(report), time.perf_counter() - start


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    row("---", *("--:" for _ in headings[1:]))


def max_cut() -> tuple[str, QuadraticProgram]:
    program = QuadraticProgram()
    program.binary_var_list(6)
    program.maximize(linear=[3] * 6, quadratic=dict.fromkeys(PRISM, -2))
    cut = " + ".join(f"(x{a} != x{b})" for a, b in PRISM)
    return f"problem\nvar x0 x1 x2 x3 x4 x5 in 0..1\nmaximize {cut}\n", program


def packing(knapsack: Knapsack) -> tuple[str, QuadraticProgram]:
    program = QuadraticProgram()
    program.binary_var_list(len(knapsack.values))
    program.linear_constraint(knapsack.weights, "<=", knapsack.capacity)
    program.maximize(linear=knapsack.values)
    return knapsack.text(), program


def value_qubits(qubo: QuadraticProgram) -> int:
    """The fewest that hold the difference of any two values, with its sign."""
    count, objective = qubo.get_num_vars(), qubo.objective
    bits = (np.arange(1 << count)[:, None] >> np.arange(count)) & 1
    values = ((bits @ objective.quadratic.to_array()) * bits).sum(axis=1)
    values += bits @ objective.linear.to_array()
    return int(values.max() - values.min()).bit_length() + 1


def peer_iteration(program: QuadraticProgram) -> QuantumCircuit:
    """The operator that `GroverOptimizer.solve` repeats, built by its own methods."""
    qubo = QuadraticProgramToQubo().convert(program)
    optimizer = GroverOptimizer(value_qubits(qubo))
    optimizer._num_key_qubits = qubo.get_num_vars()
    register = QuantumRegister(qubo.get_num_vars() + value_qubits(qubo))
    oracle, _ = optimizer._get_oracle(register)
    preparation = QuantumCircuit(oracle.num_qubits)
    preparation.compose(optimizer._get_a_operator(register, qubo), inplace=True)
    return grover_operator(oracle, preparation)


def size(circuit: QuantumCircuit, level: int = 0) -> str:
    plain = transpile(circuit, basis_gates=["u", "cx"], optimization_level=level, seed_transpiler=1)
    return f"{plain.num_qubits} / {plain.count_ops().get('cx', 0):,}"


def sizes() -> None:
    table("Problem", "`GroverOptimizer`, iteration", "Iteration", "Whole search", "`tree`, whole")
    problems = {
        "MaxCut, prism": max_cut(),
        "Knapsack, 5": packing(FIVE),
        "Knapsack, 10": packing(TEN),
    }
    for name, (text, program) in problems.items():
        flags = [["--part=iteration"], [], ["--encoding=tree"]]
        ours = [qasm2.loads(qcage("compile", "-", *it, stdin=text)) for it in flags]
        row(name, size(peer_iteration(program), level=3), *map(size, ours))


def speed() -> None:
    """qcage is timed as a whole process. The peer's state vector holds only the smallest."""
    text, program = max_cut()
    qubits, theirs, found = value_qubits(QuadraticProgramToQubo().convert(program)), [], 0
    for seed in SEEDS:
        start = time.perf_counter()
        result = GroverOptimizer(qubits, sampler=StatevectorSampler(seed=seed)).solve(program)
        theirs.append(time.perf_counter() - start)
        found += result.fval == 7
    runs = [solved("-", seed, text) for seed in SEEDS]
    table("MaxCut, prism", "Median time", "Optimal runs")
    row("`GroverOptimizer`", f"{median(theirs) * 1e3:,.0f} ms", f"{found} of {len(SEEDS)}")
    ours, found = median(it[1] for it in runs), sum(it[0]["objective"] == 7 for it in runs)
    row("`qcage solve`", f"{ours * 1e3:,.0f} ms", f"{found} of {len(SEEDS)}")


def calls() -> None:
    """Geometric means over ten knapsacks, in which no calls count as one. qcage has five seeds."""

    def means(runs: list[tuple[int, int]]) -> str:
        return " / ".join(f"{geometric_mean(max(1, n) for n in it):,.1f}" for it in zip(*runs))

    table("Items", "The count", "`qcage solve`", "Median time", "Slowest")
    for items in (10, 20, 30):
        cases = [Knapsack.random(items, number) for number in range(10)]
        counted = [knapsacks.climb(it, seed) for seed, it in enumerate(cases)]
        reports, seconds = zip(*(solved("-", seed, it.text()) for seed in SEEDS for it in cases))
        assert all(it["backend"] == "quantum" for it in reports)
        assert [it["objective"] for it in reports] == [it[0] for it in counted] * len(SEEDS)
        ours = [(it["oracle_calls"], len(it["rounds"])) for it in reports]
        times = f"{median(seconds):.2f} s", f"{max(seconds):.2f} s"
        row(str(items), means([it[1:] for it in counted]), means(ours), *times)


def files(paths: list[str]) -> None:
    """Medians over five seeds. The circuit is the one that `compile` writes for the optimum."""
    table("Problem", "Optimum", "From shots", "Oracle calls", "Time", "Qubits / CX")
    for path in paths:
        reports, seconds = zip(*(solved(path, seed) for seed in SEEDS))
        measured = [it["oracle_calls"] for it in reports if it["backend"] == "quantum"]
        circuit = json.loads(qcage("estimate", path, "--json"))
        row(
            Path(path).name.split(".")[0],
            str(reports[0]["objective"]),
            f"{len(measured)} of {len(SEEDS)}",
            f"{median(measured):,.0f}" if measured else "",
            f"{median(seconds):.2f} s",
            f"{circuit['qubits']} / {int(circuit['total']['cx']):,}",
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore", DeprecationWarning)
    if "QCAGE" not in os.environ:
        subprocess.check_call(["cargo", "build", "--release", "--quiet"], cwd=ROOT)
    parts = {"sizes": sizes, "speed": speed, "calls": calls}
    asked = sys.argv[1:] or list(parts)
    for part in filter(parts.__contains__, asked):
        parts[part]()
    if paths := [it for it in asked if it not in parts]:
        files(paths)
