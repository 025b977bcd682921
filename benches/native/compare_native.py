# /// script
# dependencies = ["ortools", "python-sat"]
# ///
"""Times the native solver beside a plain C search, CP-SAT and CaDiCaL, and prints Markdown tables.

    scripts/uv run benches/native/compare_native.py [FOLDER ...]

It takes the IQ Digits challenges, the 8×8 and 9×9 KenKens and the Sudokus and Futoshikis among the
examples, or in the folders: their `.puzzle` files and the first column of their `.tsv` files, or
else the cages in their `expected.json`. Every solver looks for a second solution, and the run fails
if their counts differ. A folder's `.cnf` files need only a verdict, and so do its `.col` files,
with the fewest colours and with one too few. It needs cargo and a C compiler.
"""

from __future__ import annotations

import argparse
import itertools
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean, geometric_mean, median

import cp_sat_models
import formulas
from cp_sat_models import Json

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
ROUNDS = 21
PATIENCE = 60.0
ALL = "--most=1000000"


@dataclass
class Run:
    """The native solver's result on one puzzle."""

    name: str
    puzzle: Json
    count: int
    is_complete: bool
    seconds: float


def output_of(*command: str | Path, stdin: str = "") -> list[str]:
    done = subprocess.run(
        command, input=stdin, stdout=subprocess.PIPE, text=True, check=True, cwd=ROOT
    )
    return done.stdout.splitlines()


def puzzle_files(folder: Path, scratch: Path) -> list[Path]:
    files = sorted(folder.resolve().glob("*.puzzle"))
    for table in sorted(folder.glob("*.tsv")):
        for number, line in enumerate(table.read_text().splitlines(), 1):
            files.append(scratch / f"{table.stem}-{number}")
            files[-1].write_text(line.split("\t")[0])
    if files or not (folder / "expected.json").exists():
        return files
    for name, entry in json.loads((folder / "expected.json").read_text()).items():
        if entry.get("n") in (8, 9) and entry.get("cages"):
            files.append(scratch / name)
            files[-1].write_text(f"boxes = {[tuple(cage) for cage in entry['cages']]}")
    return files


def native(*arguments: str | Path) -> list[Run]:
    lines = output_of("cargo", "bench", "--quiet", "--bench", "native", "--", *arguments)
    return [
        Run(Path(run["path"]).stem, run["puzzle"], run["count"], run["complete"], run["seconds"])
        for run in map(json.loads, lines)
    ]


def cp_sat(run: Run) -> float:
    count, seconds = cp_sat_models.count_solutions(run.puzzle, 2, PATIENCE)
    check_count("CP-SAT", count, run)
    return seconds


def c_search(runs: list[Run], scratch: Path) -> list[float]:
    program = scratch / "digits_reference"
    output_of("cc", "-O2", "-o", program, HERE / "digits_reference.c")
    lines = output_of(program, stdin="".join(c_input(run.puzzle) for run in runs) * ROUNDS)
    for run, line in zip(runs, lines):
        check_count("the C search", int(line.split()[0]), run)
    seconds = [float(line.split()[1]) for line in lines]
    return [median(seconds[at :: len(runs)]) for at in range(len(runs))]


def c_input(puzzle: Json) -> str:
    words = [cp_sat_models.symbols(puzzle), len(puzzle["sums"])]
    for clue in puzzle["sums"]:
        labels = {side: label for label, word in zip("abcd", clue["markings"]) for side in word}
        sides = "".join(labels.get(side, ".") for side in "NESW") if labels else "-"
        words += [*clue["square"], clue["sum"], sides]
    return " ".join(map(str, words)) + "\n"


def check_count(peer: str, count: int, run: Run) -> None:
    if count != run.count:
        sys.exit(f"{run.name}: {peer} found {count} solutions, and qcage {run.count}")


def print_header(*titles: str) -> None:
    print(f"\n| {' | '.join(titles)} |\n|---|{'---:|' * (len(titles) - 1)}")


def print_row(name: str, ours: float, *peers: float | None) -> None:
    def milliseconds(seconds: float) -> str:
        return f"{float(f'{1e3 * seconds:.3g}'):g}"

    cells = [
        f"{milliseconds(peer)} | {peer / ours:,.1f}×" if peer else "no result | " for peer in peers
    ]
    print(f"| {name} | {milliseconds(ours)} | {' | '.join(cells)} |")


def compare_digits(files: list[Path], scratch: Path) -> None:
    empty_board = scratch / "empty.puzzle"
    empty_board.write_text("iq-digits")
    runs = native(ALL, *files)
    in_c = c_search(runs, scratch)
    empty = native(ALL, empty_board)
    [empty_in_c] = c_search(empty, scratch)
    rows = [(run.seconds, seconds, cp_sat(run)) for run, seconds in zip(runs, in_c)]

    print_header("IQ Digits", "qcage, ms", "C search, ms", "Ratio", "CP-SAT, ms", "Ratio")
    print_row(f"Mean of {len(runs)} challenges", *map(fmean, zip(*rows)))
    print_row("Geometric mean", *map(geometric_mean, zip(*rows)))
    slowest = max(range(len(rows)), key=lambda at: rows[at][0])
    print_row(f"Slowest for qcage: {runs[slowest].name}", *rows[slowest])
    closest = min(range(len(rows)), key=lambda at: rows[at][1] / rows[at][0])
    print_row(f"Lowest ratio to C: {runs[closest].name}", *rows[closest])
    print_row(f"Empty board, all {empty[0].count:,}", empty[0].seconds, empty_in_c, None)


def compare_grids(title: str, files: list[Path]) -> None:
    runs = native(*files)
    rows = [(run.seconds, min(cp_sat(run) for _ in range(3))) for run in runs]
    print_header(title, "qcage, ms", "CP-SAT, ms", "Ratio")
    for run, row in zip(runs, rows):
        print_row(f"{run.name} ({run.puzzle['size']}×{run.puzzle['size']})", *row)
    print_row("Geometric mean", *map(geometric_mean, zip(*rows)))


def colourings(graph: Path) -> list[Run]:
    """The runs with one colour too few, and with the fewest that are enough."""
    runs = []
    for colours in itertools.count(1):
        [run] = native("--most=1", f"--colors={colours}", graph)
        runs.append(replace(run, name=f"{run.name}, {colours} colours"))
        if run.count:
            break
    return runs[-2:]


def compare_verdicts(title: str, runs: list[Run]) -> None:
    print_header(title, "qcage, ms", "CaDiCaL, ms", "Ratio", "CP-SAT, ms", "Ratio")
    for run in runs:
        if not run.count and not run.is_complete:
            sys.exit(f"{run.name}: qcage gave up")
        clauses = formulas.clauses(run.puzzle)
        peers = {"CaDiCaL": formulas.cadical(clauses), "CP-SAT": formulas.cp_sat(clauses, PATIENCE)}
        for peer, (verdict, _) in peers.items():
            if verdict is not None:
                check_count(peer, int(verdict), run)
        times = [None if verdict is None else seconds for verdict, seconds in peers.values()]
        print_row(run.name + ("" if run.count else " (no solution)"), run.seconds, *times)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="*", type=Path, default=[ROOT / "examples"])
    folders = parser.parse_args().folders
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        files = [file for folder in folders for file in puzzle_files(folder, scratch)]
        puzzles = {file: run.puzzle for file, run in zip(files, native(*files))}
        if digits := [file for file in files if "board" in puzzles[file]]:
            compare_digits(digits, scratch)
        grids = [file for file in files if "size" in puzzles[file]]
        others = [file for file in grids if "kind" in puzzles[file]]
        if kenken := [it for it in grids if it not in others and puzzles[it]["size"] in (8, 9)]:
            compare_grids("KenKen", kenken)
        if others:
            compare_grids("Sudoku and Futoshiki", others)
    if cnf := [file for folder in folders for file in sorted(folder.resolve().glob("*.cnf"))]:
        compare_verdicts("Formula", native("--most=1", *cnf))
    if graphs := [file for folder in folders for file in sorted(folder.resolve().glob("*.col"))]:
        compare_verdicts("Graph", [run for graph in graphs for run in colourings(graph)])


if __name__ == "__main__":
    main()
