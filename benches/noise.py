"""Runs small puzzles on Qiskit's models of IBM's processors, and prints a Markdown table.

    scripts/uv run --no-project --with ".[ibm]" benches/noise.py [targets|pairs|largest|planning]

Everything runs on this machine. `targets` is the default, and fails if a solution is not the most
frequent outcome. `pairs` sets forecasts beside measurements, and fails if one is off.
"""

from __future__ import annotations

import argparse
import math
import time
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from qiskit import transpile
from qiskit_ibm_runtime import fake_provider

import qcage
from qcage.devices import Device
from qcage.forecasts import forecast

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
TARGETS = [("2x2", "cells"), ("3x3-small", "choices"), ("3x3", "choices")]
BACKENDS = ["FakeKingston", "FakeTorino", "FakeSherbrooke"]

# The seeds of `qcage generate` that `largest` looks through, and the most qubits that it simulates.
SEEDS = 200
SIMULATED_QUBITS = 13

Row = list[object]


@cache
def backend(name: str) -> Any:
    return getattr(fake_provider, name)()


def example(name: str) -> Path:
    return EXAMPLES / f"{name}.puzzle"


def share(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}" if value >= 0.2 else f"{value:.3f}"


def measure(plan: qcage.Plan, shots: int) -> tuple[qcage.Run, Row]:
    run = qcage.run(plan, shots=shots, seed=1, force=True)
    shares = map(share, [plan.guess, plan.expected, run.hits / shots])
    return run, [plan.iterations, plan.circuit.num_nonlocal_gates(), *shares]


def routed_by_qiskit(puzzle: Any, plan: qcage.Plan) -> float:
    """The best forecast for the compiled circuit at level 3, over 16 seeds and the iterations."""
    device, encoding = Device(plan.backend), plan.compiled.resources["encoding"]

    def expected(iterations: int) -> float:
        source = qcage.compile(puzzle, encoding, iterations).to_qiskit()
        tries = (
            transpile(source, plan.backend, optimization_level=3, seed_transpiler=seed)
            for seed in range(16)
        )
        circuit = min(tries, key=device.gate_errors)
        circuit.metadata = source.metadata
        return forecast(circuit, device.calibration, ideal=0, floor=0).cautious_expected

    return max(map(expected, range(1, min(plan.iterations, 3) + 1)))


def targets() -> Iterator[Row]:
    yield ["Puzzle", "Encoding", "Iterations", "CZ", "A guess", "Expected", "Measured"]
    for name, encoding in TARGETS:
        run, figures = measure(
            qcage.plan(example(name), backend(BACKENDS[0]), encoding=encoding), 2000
        )
        assert run[0].valid
        assert run.stands_out
        yield [name, f"`{encoding}`", *figures]


def pairs() -> Iterator[Row]:
    heads = ["Iterations", "Two-qubit gates", "A guess", "Expected", "Measured", "Routed by Qiskit"]
    yield ["Puzzle", "Backend", *heads]
    puzzles: list[tuple[str, Any, str]] = [
        (it, example(it), encoding) for it, encoding in TARGETS[:2]
    ]
    puzzles += [
        (f"3x3, seed {it}", qcage.generate("kenken", 3, seed=it), "choices") for it in (1, 3)
    ]
    cases = [*product(puzzles, BACKENDS), (("3x3", example("3x3"), "choices"), BACKENDS[1])]
    for (name, puzzle, encoding), where in cases:
        plan = qcage.plan(puzzle, backend(where), encoding=encoding, force=True)
        run, figures = measure(plan, 1000)
        measured, expected = run.hits / run.shots, plan.expected or 0
        error = 2 * math.sqrt(expected * (1 - expected) / run.shots)
        assert abs(expected - measured) <= max(measured / 4, error)
        yield [name, f"`{where}`", *figures, share(routed_by_qiskit(puzzle, plan))]


def narrow_searches(kind: str, size: int) -> Iterator[tuple[int, int, str]]:
    """The CX, seed and encoding of each search that needs an iteration and can be simulated."""
    for seed in range(SEEDS):
        puzzle = qcage.generate(kind, size, seed=seed)
        for encoding in ("choices", "tree"):
            size_of = qcage.estimate(puzzle, encoding=encoding)
            if size_of["iterations"] > 0 and size_of["qubits"] < SIMULATED_QUBITS:
                yield size_of["iteration"]["cx"], seed, encoding


def largest() -> Iterator[Row]:
    yield ["Puzzle", "Seed", "Encoding", "Iterations", "CZ", "A guess", "Expected", "Measured"]
    for kind, sizes in [("kenken", [5, 4, 3]), ("sudoku", [6, 4])]:
        for size in sizes:
            cheapest = min(narrow_searches(kind, size), default=None)
            if cheapest is None:
                continue
            _, seed, encoding = cheapest
            puzzle = qcage.generate(kind, size, seed=seed)
            plan = qcage.plan(puzzle, backend(BACKENDS[0]), encoding=encoding, force=True)
            run, figures = measure(plan, 1000)
            if run.stands_out:
                yield [f"{kind} {size}", seed, f"`{encoding}`", *figures]
                break


def planning() -> Iterator[Row]:
    yield ["Puzzle", "Seconds", "CPU seconds"]
    qcage.plan(example("2x2"), backend(BACKENDS[0]))
    for name, encoding in TARGETS:
        start, used = time.perf_counter(), time.process_time()
        qcage.plan(example(name), backend(BACKENDS[0]), encoding=encoding)
        yield [name, f"{time.perf_counter() - start:.1f}", f"{time.process_time() - used:.1f}"]


def main() -> None:
    tables = {it.__name__: it for it in (targets, pairs, largest, planning)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", nargs="?", choices=tables, default="targets")
    for number, row in enumerate(tables[parser.parse_args().table]()):
        print("|", " | ".join(map(str, row)), "|", flush=True)
        if number == 0:
            print("|---" * len(row) + "|")


if __name__ == "__main__":
    main()
