"""Measures the `tree` encoding, and prints Markdown tables.

    python3 benches/tree/compare_trees.py [sizes] [reach] [FILE...]

`sizes` holds the whole search against `trial.py`, and `reach` times `qcage solve` on generated
grids. Each FILE is estimated and solved. It needs cargo, unless QCAGE names a binary.
"""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import trial

ROOT = Path(__file__).resolve().parents[2]
QCAGE = os.environ.get("QCAGE", ROOT / "target/release/qcage")

# The compiler's constants were chosen on seeds from 901 up.
SEEDS = range(1, 13)
REACH_SEEDS = {9: range(1, 41), **dict.fromkeys((10, 11, 12, 13), range(1, 6))}


def qcage(*arguments: str, stdin: str = "") -> str:
    command = [QCAGE, *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout


def report(command: str, puzzle: str, *options: str) -> Any:
    return json.loads(qcage(command, "-", "--json", *options, stdin=puzzle))


def generated(side: int, seed: int) -> str:
    return qcage("generate", "kenken", str(side), f"--seed={seed}")


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    row("---", *("--:" for _ in headings[1:]))


def ours(puzzle: str, encoding: str = "tree") -> trial.Size:
    estimate = report("estimate", puzzle, f"--encoding={encoding}")
    return trial.Size(estimate["qubits"], int(estimate["iterations"]), int(estimate["total"]["cx"]))


def plain(puzzle: str) -> trial.Size:
    solution = report("solve", puzzle, "--backend=native")["solutions"][0]
    return trial.size(report("convert", puzzle), solution)


def figure(number: float) -> str:
    return (
        f"{number:,.0f}" if number < 1e9 else f"{number:.1e}".replace("e+0", "e").replace("+", "")
    )


def shown(size: trial.Size) -> str:
    return f"{size.qubits} / {figure(size.cx)} ({figure(size.iterations)})"


def sizes() -> None:
    table("Example", "`choices`", "Plain tree", "`tree`")
    for side in range(4, 10):
        puzzle = (ROOT / f"examples/{side}x{side}.puzzle").read_text()
        row(f"{side}x{side}", *map(shown, (ours(puzzle, "choices"), plain(puzzle), ours(puzzle))))

    def compare(name: str, pairs: list[tuple[trial.Size, trial.Size]]) -> None:
        qubits, cx = (
            [statistics.geometric_mean(max(1, getattr(it, key)) for it in of) for of in zip(*pairs)]
            for key in ("qubits", "cx")
        )
        means = (f"{qubits[at]:.0f} / {figure(cx[at])}" for at in (0, 1))
        row(name, *means, f"{qubits[1] / qubits[0]:.2f} / {cx[1] / cx[0]:.3f}")

    table("Generated", "Plain tree", "`tree`", "Ratio")
    everything = []
    for side in range(4, 10):
        puzzles = [generated(side, seed) for seed in SEEDS]
        pairs = [(plain(puzzle), ours(puzzle)) for puzzle in puzzles]
        compare(f"{side}x{side}", pairs)
        everything += pairs
    compare(f"All {len(everything)}", everything)


def solve(puzzle: str) -> tuple[str, float]:
    """The method that found the board, and the seconds that it took."""
    start = time.perf_counter()
    try:
        method = report("solve", puzzle, "--backend=quantum", "--seed=1")["method"]
    except subprocess.CalledProcessError:
        method = "none"
    return method, time.perf_counter() - start


def is_simulated(method: str) -> bool:
    return method in ("gates", "folded")


def reach() -> None:
    table("Generated", "From simulated shots", "Of those, in under 10 s", "Median", "Slowest")
    for side, seeds in REACH_SEEDS.items():
        runs = [solve(generated(side, seed)) for seed in seeds]
        times = [seconds for method, seconds in runs if is_simulated(method)]
        spread = [f"{pick(times):.2f} s" if times else "" for pick in (statistics.median, max)]
        quick = sum(seconds < 10 for seconds in times)
        row(f"{side}x{side}", f"{len(times)} of {len(runs)}", quick, *spread)


def files(paths: list[Path]) -> None:
    table("File", "`tree`", "`solve` by", "Time")
    simulated = 0
    for path in paths:
        puzzle = path.read_text()
        method, seconds = solve(puzzle)
        row(path.stem, shown(ours(puzzle)), method, f"{seconds:.2f} s")
        simulated += is_simulated(method)
    print(f"\n{simulated} of {len(paths)} were solved from simulated shots.")


if __name__ == "__main__":
    if "QCAGE" not in os.environ:
        subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    sections = {"sizes": sizes, "reach": reach}
    for name in sys.argv[1:] or sections:
        if name in sections:
            sections[name]()
    if paths := [Path(name) for name in sys.argv[1:] if name not in sections]:
        files(paths)
