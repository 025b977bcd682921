# /// script
# dependencies = ["python-sat"]
# ///
"""Measures what look-ahead saves, and prints Markdown tables.

    scripts/uv run benches/tree/compare_lookahead.py [formulas] [others] [reach] [FILE...]

`formulas` counts the Toffolis of the whole search on random 3-SAT, and `others` on graphs and on
some examples. `reach` times `qcage solve --method folded`. Each FILE is counted too. It needs
cargo, unless QCAGE names a binary.
"""

from __future__ import annotations

import itertools
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean, median

from compare_trees import ROOT, figure, qcage, report, row, table
from pysat.solvers import Glucose4

STYLES = {
    "Plain tree": ["--lookahead=0"],
    "1 round": ["--lookahead=1"],
    "2 rounds": ["--lookahead=2"],
    "Default": [],
}

# The forecast's constants were chosen on formulas with seeds from 1,000 up.
FORMULAS = 6
MOST_SOLUTIONS = 200


def solution_count(clauses: list[list[int]]) -> int:
    """It stops just past the most that a formula may have."""
    solver, count = Glucose4(bootstrap_with=clauses), 0
    while count <= MOST_SOLUTIONS and solver.solve():
        solver.add_clause([-literal for literal in solver.get_model()])
        count += 1
    return count


def hard_formulas(variables: int) -> list[str]:
    """Uniform ones at 4.3 clauses a variable that have a solution, and few."""
    rng = random.Random(variables)

    def clause() -> list[int]:
        return [it * rng.choice((1, -1)) for it in rng.sample(range(1, variables + 1), 3)]

    def candidates() -> Iterator[str]:
        while True:
            clauses = [clause() for _ in range(round(4.3 * variables))]
            if 0 < solution_count(clauses) <= MOST_SOLUTIONS:
                lines = (" ".join(map(str, [*it, 0])) for it in clauses)
                yield "\n".join([f"p cnf {variables} {len(clauses)}", *lines, ""])

    return list(itertools.islice(candidates(), FORMULAS))


def graphs(vertices: int) -> list[str]:
    """Ones with a planted colouring, near the density at which three colours stop sufficing."""

    def graph(seed: int) -> str:
        flags = ["--colors=3", "--ratio=2.3", f"--seed={seed}"]
        return qcage(
            "convert", "-", flags[0], stdin=qcage("generate", "graph", str(vertices), *flags)
        )

    return [graph(seed) for seed in range(11, 11 + FORMULAS)]


def compare(name: str, puzzles: list[str]) -> None:
    def size(flags: list[str]) -> str:
        estimates = [report("estimate", it, "--encoding=tree", *flags) for it in puzzles]
        qubits = geometric_mean(it["qubits"] for it in estimates)
        toffolis = geometric_mean(int(it["total"]["toffoli"]) for it in estimates)
        bases = {it["start_probability_basis"] for it in estimates} - {"counted"}
        return f"{qubits:,.0f} / {figure(toffolis)}" + "".join(f" ({it})" for it in sorted(bases))

    row(name, *map(size, STYLES.values()))


def formulas() -> None:
    table("3-SAT variables", *STYLES)
    for variables in (50, 75, 100, 150):
        compare(str(variables), hard_formulas(variables))


def others() -> None:
    table("Problem", *STYLES)
    for vertices in (50, 100):
        compare(f"3 colours, {vertices} vertices", graphs(vertices))
    for name in ("queens", "sudoku-9x9", "iq-digits-073"):
        compare(name, [(ROOT / f"examples/{name}.puzzle").read_text()])


def seconds_to_fold(puzzle: str) -> float | None:
    start = time.perf_counter()
    try:
        report("solve", puzzle, "--method=folded", "--backend=quantum", "--seed=1")
    except subprocess.CalledProcessError:
        return None
    return time.perf_counter() - start


def reach() -> None:
    table("Problem", "From simulated shots", "Median", "Slowest")
    sets = [(f"3-SAT, {size} variables", hard_formulas(size)) for size in (75, 100, 125, 150)]
    sets += [(f"3 colours, {size} vertices", graphs(size)) for size in (50, 75, 100)]
    for name, puzzles in sets:
        times = [it for it in map(seconds_to_fold, puzzles) if it is not None]
        spread = [f"{pick(times):.1f} s" if times else "" for pick in (median, max)]
        row(name, f"{len(times)} of {len(puzzles)}", *spread)


if __name__ == "__main__":
    if "QCAGE" not in os.environ:
        subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    sections = {"formulas": formulas, "others": others, "reach": reach}
    for name in sys.argv[1:] or sections:
        if name in sections:
            sections[name]()
    if paths := [Path(name) for name in sys.argv[1:] if name not in sections]:
        table("File", *STYLES)
        for path in paths:
            compare(path.stem, [path.read_text()])
