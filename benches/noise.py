"""Runs the smallest puzzles on Qiskit's model of an IBM Heron, and prints a Markdown table.

    scripts/uv run --no-project --with ".[ibm]" benches/noise.py

Everything runs on this machine. The run fails if a solution is not the most frequent outcome.
"""

from __future__ import annotations

from pathlib import Path

from qiskit_ibm_runtime.fake_provider import FakeKingston

import qcage

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
SHOTS = 2000
CASES = [("2x2", "cells"), ("3x3-small", "choices"), ("3x3", "choices")]


def main() -> None:
    backend = FakeKingston()
    print("| Puzzle | Encoding | Iterations | CZ | A guess | Expected | Measured |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for name, encoding in CASES:
        run = qcage.run(EXAMPLES / f"{name}.puzzle", backend, SHOTS, seed=1, encoding=encoding)
        assert run.plan is not None
        assert run[0].valid
        guess = 1 / run.plan.compiled.resources["search_space"]
        shares = (f"{it:.2f}" for it in (guess, run.plan.expected, run[0].count / SHOTS))
        cells = [name, f"`{encoding}`", run.plan.iterations, run.plan.circuit.count_ops()["cz"]]
        print("|", " | ".join(map(str, [*cells, *shares])), "|", flush=True)


if __name__ == "__main__":
    main()
