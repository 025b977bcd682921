# /// script
# dependencies = ["qiskit>=2.1"]
# ///
"""Compares qcage's oracles for SAT and colouring with a careful hand's and with Qiskit's.

    scripts/uv run benches/compile/compare_problems.py [FILE ...]

It prints a Markdown table of seeded random instances, and of each DIMACS file that is named, with
graphs in four colours. For a `.puzzle` it prints the figures that contests score. QCAGE names the
program; without it, cargo builds one.
"""

from __future__ import annotations

import itertools
import os
import random
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from qiskit import QuantumCircuit, qasm2, transpile
from qiskit.circuit.library import PhaseOracleGate
from qiskit.synthesis import synth_mcx_1_clean_kg24
from qiskit.transpiler.passes import Optimize1qGatesDecomposition

ROOT = Path(__file__).resolve().parents[2]
QCAGE = os.environ.get("QCAGE", ROOT / "target/release/qcage")
INSTANCES = 10
# PhaseOracleGate starts from a table of every input.
MOST_TABULATED_BITS = 12


@dataclass
class Formula:
    variables: int
    clauses: list[list[int]]

    @staticmethod
    def sample(variables: int, clauses: int, rng: random.Random) -> Formula:
        chosen = (rng.sample(range(1, variables + 1), 3) for _ in range(clauses))
        return Formula(variables, [[rng.choice((v, -v)) for v in some] for some in chosen])

    @property
    def bits(self) -> int:
        return self.variables

    def dimacs(self) -> tuple[str, list[str]]:
        lines = (" ".join(map(str, [*clause, 0])) for clause in self.clauses)
        return "\n".join([f"p cnf {self.variables} {len(self.clauses)}", *lines]), []

    def expression(self) -> str:
        def literal(v: int) -> str:
            return f"x{v - 1}" if v > 0 else f"~x{-v - 1}"

        return " & ".join(f"({' | '.join(map(literal, clause))})" for clause in self.clauses)

    def violations(self) -> QuantumCircuit:
        circuit = QuantumCircuit(self.bits + len(self.clauses))
        for flag, clause in enumerate(self.clauses, self.bits):
            positive = [v - 1 for v in clause if v > 0]
            for qubit in positive:
                circuit.x(qubit)
            circuit.rcccx(*(abs(v) - 1 for v in clause), flag)
            for qubit in positive:
                circuit.x(qubit)
        return circuit


@dataclass
class Graph:
    vertices: int
    edges: list[tuple[int, int]]

    @staticmethod
    def sample(vertices: int, edges: int, rng: random.Random) -> Graph:
        return Graph(vertices, rng.sample(list(itertools.combinations(range(vertices), 2)), edges))

    @property
    def bits(self) -> int:
        return 2 * self.vertices

    def dimacs(self) -> tuple[str, list[str]]:
        lines = (f"e {a + 1} {b + 1}" for a, b in self.edges)
        return "\n".join([f"p edge {self.vertices} {len(self.edges)}", *lines]), ["--colors=4"]

    def expression(self) -> str:
        differ = "((x{} ^ x{}) | (x{} ^ x{}))"
        return " & ".join(differ.format(2 * a, 2 * b, 2 * a + 1, 2 * b + 1) for a, b in self.edges)

    def violations(self) -> QuantumCircuit:
        circuit = QuantumCircuit(self.bits + len(self.edges))
        for flag, (a, b) in enumerate(self.edges, self.bits):
            own, other = [2 * a, 2 * a + 1], [2 * b, 2 * b + 1]
            circuit.cx(other, own)
            circuit.x(own)
            circuit.rccx(*own, flag)
            circuit.x(own)
            circuit.cx(other, own)
        return circuit


Problem = Formula | Graph


def read(path: Path) -> Problem:
    lines = [line.split() for line in path.read_text().split("\n%")[0].splitlines()]
    [(_, kind, count, _)] = [words for words in lines if words[:1] == ["p"]]
    body = [words for words in lines if words and words[0] not in ("c", "p")]
    if kind == "cnf":
        return Formula(int(count), [list(map(int, words[:-1])) for words in body])
    ends = (sorted(int(end) - 1 for end in words[1:]) for words in body)
    return Graph(int(count), sorted({(a, b) for a, b in ends}))


def qcage(text: str, *flags: str) -> QuantumCircuit:
    command = [QCAGE, "compile", "-", *flags]
    run = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    return expanded(qasm2.loads(run.stdout), level=0)


def expanded(circuit: QuantumCircuit, level: int) -> QuantumCircuit:
    return transpile(circuit, basis_gates=["u", "cx"], optimization_level=level)


def ours(problem: Problem) -> QuantumCircuit:
    text, flags = problem.dimacs()
    return qcage(text, "--part=oracle", *flags)


def by_hand(problem: Problem) -> QuantumCircuit:
    """A flag for each check, from relative-phase Toffolis, under Qiskit's best wide AND."""
    compute = problem.violations()
    flags = list(range(problem.bits, compute.num_qubits))
    compute.x(flags)
    circuit = QuantumCircuit(compute.num_qubits + 1).compose(compute)
    circuit.h(flags[-1])
    circuit.compose(synth_mcx_1_clean_kg24(len(flags) - 1), [*flags, flags[-1] + 1], inplace=True)
    circuit.h(flags[-1])
    return expanded(circuit.compose(compute.inverse()), level=2)


def by_qiskit(problem: Problem) -> QuantumCircuit:
    gate = PhaseOracleGate(problem.expression())
    circuit = QuantumCircuit(gate.num_qubits)
    circuit.append(gate, circuit.qubits)
    return expanded(circuit, level=2)


def cx(circuit: QuantumCircuit) -> int:
    return int(circuit.count_ops().get("cx", 0))


def row(name: str, problems: list[Problem]) -> None:
    def size(build: Callable[[Problem], QuantumCircuit]) -> str:
        circuits = list(map(build, problems))
        return f"{mean(it.num_qubits for it in circuits):.0f} / {mean(map(cx, circuits)):,.0f}"

    tabulated = size(by_qiskit) if problems[0].bits <= MOST_TABULATED_BITS else "not run"
    print(f"| {name} | {tabulated} | {size(by_hand)} | {size(ours)} |", flush=True)


def contest(path: Path) -> None:
    def scored(*flags: str) -> str:
        search = qcage(path.read_text(), *flags, "--max-qubits=32")
        score = Optimize1qGatesDecomposition(["u"])(search).count_ops()["u"] + 10 * cx(search)
        return f"{search.num_qubits} / {cx(search):,} ({score:,})"

    oracle = qcage(path.read_text(), "--part=oracle", "--encoding=cells")
    searches = scored("--iterations=5", "--encoding=choices"), scored("--encoding=tree")
    print(f"| {path.stem} | {oracle.num_qubits} / {cx(oracle)} |", " | ".join(searches), "|")


def main(paths: list[Path]) -> None:
    print("| Problem | `PhaseOracleGate` | By hand | qcage |\n|---|--:|--:|--:|")
    rng = random.Random(0)
    for variables, clauses in (12, 30), (20, 91), (50, 218):
        formulas: list[Problem] = [
            Formula.sample(variables, clauses, rng) for _ in range(INSTANCES)
        ]
        row(f"3-SAT, {variables} variables, {clauses} clauses", formulas)
    for vertices, edges in (5, 7), (11, 20), (30, 110):
        graphs: list[Problem] = [Graph.sample(vertices, edges, rng) for _ in range(INSTANCES)]
        row(f"4 colours, {vertices} vertices, {edges} edges", graphs)
    for path in (path for path in paths if path.suffix != ".puzzle"):
        row(path.stem, [read(path)])
    if puzzles := [path for path in paths if path.suffix == ".puzzle"]:
        print("\n| Puzzle | Oracle, `cells` | 5 iterations, `choices` (score) | `tree` (score) |")
        print("|---|--:|--:|--:|")
        for path in puzzles:
            contest(path)


if __name__ == "__main__":
    if "QCAGE" not in os.environ:
        subprocess.check_call(["cargo", "build", "--release", "--quiet"], cwd=ROOT)
    main([Path(word) for word in sys.argv[1:]])
