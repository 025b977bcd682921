"""CP-SAT models of the grids and of IQ Digits, built from the JSON of `qcage convert`."""

from __future__ import annotations

import itertools
import math
import time
from collections.abc import Iterator
from typing import Any

from ortools.sat.python import cp_model

Json = dict[str, Any]
# A point (y, x) of the board's drawing: both even at a vertex, and one odd on an edge.
Point = tuple[int, int]
Shape = frozenset[Point]

SEGMENTS = ["abfg", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg"]
SEGMENT_POINTS = dict(zip("abcdefg", [(0, 1), (1, 2), (3, 2), (4, 1), (3, 0), (1, 0), (2, 1)]))
SIDES = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}
EDGES = [(y, x) for y in range(9) for x in range(11) if (y + x) % 2]


def count_solutions(puzzle: Json, most: int, patience: float) -> tuple[int, float]:
    """The solutions, up to `most`, and the seconds taken. Building the model is not timed."""
    model = latin_square(puzzle) if "size" in puzzle else digits(puzzle)
    found = 0

    class Counter(cp_model.CpSolverSolutionCallback):  # type: ignore[misc, unused-ignore]
        def on_solution_callback(self) -> None:
            nonlocal found
            found += 1
            if found == most:
                self.stop_search()

    solver = cp_model.CpSolver()
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = patience
    start = time.perf_counter()
    solver.solve(model, Counter())
    return found, time.perf_counter() - start


def latin_square(puzzle: Json) -> Any:
    size = puzzle["size"]
    model = cp_model.CpModel()
    grid = [[model.new_int_var(1, size, "") for _ in range(size)] for _ in range(size)]
    for line in [*grid, *zip(*grid)]:
        model.add_all_different(line)
    if "box" in puzzle:
        height, width = puzzle["box"]
        for top, left in itertools.product(range(0, size, height), range(0, size, width)):
            rows = grid[top : top + height]
            model.add_all_different(cell for row in rows for cell in row[left : left + width])
    for row, digits in zip(grid, puzzle.get("givens", [])):
        for cell, digit in zip(row, digits):
            if digit:
                model.add(cell == digit)
    for sign in puzzle.get("inequalities", []):
        less, greater = (grid[row][column] for row, column in (sign["less"], sign["greater"]))
        model.add(less < greater)
    for cage in puzzle.get("cages", []):
        cells = [grid[row][column] for row, column in cage["cells"]]
        if "box" in puzzle:
            model.add_all_different(cells)
        operator, target = cage["op"], cage["target"]
        if operator in ("", "+"):
            model.add(sum(cells) == target)
        elif operator == "*" and len(cells) > 4:
            model.add_multiplication_equality(target, cells)
        else:
            model.add_allowed_assignments(cells, list(fillings(size, len(cells), operator, target)))
    return model


def fillings(size: int, cells: int, operator: str, target: int) -> Iterator[tuple[int, ...]]:
    operators = operator if operator != "?" else "+*-/" if cells == 2 else "+*"
    for values in itertools.combinations_with_replacement(range(1, size + 1), cells):
        *rest, largest = values
        holds = {
            "+": sum(values) == target,
            "*": math.prod(values) == target,
            "-": largest - sum(rest) == target,
            "/": largest == target * math.prod(rest),
        }
        if any(holds[symbol] for symbol in operators):
            yield from sorted(set(itertools.permutations(values)))


def digits(puzzle: Json) -> Any:
    model = cp_model.CpModel()
    options = []
    for piece in range(10):
        given = {edge for edge, symbol in zip(EDGES, symbols(puzzle)) if symbol == str(piece)}
        own = [(piece, at, model.new_bool_var("")) for at in placements(piece) if given <= at]
        model.add_exactly_one(taken for _, _, taken in own)
        options += own
    for edge in EDGES:
        model.add_at_most_one(taken for _, at, taken in options if edge in at)
    for vertex in itertools.product((2, 4, 6), (2, 4, 6, 8)):
        ways = [around(vertex, "NS"), around(vertex, "EW")]
        model.add_at_most_one(taken for _, at, taken in options if any(way <= at for way in ways))
    for clue in puzzle["sums"]:
        square = (2 * clue["square"][0] + 1, 2 * clue["square"][1] + 1)
        border = around(square, "NESW")
        touching = [(piece, at & border, taken) for piece, at, taken in options if at & border]
        model.add(sum(piece * taken for piece, _, taken in touching) == clue["sum"])
        markings = [around(square, word) for word in clue["markings"]]
        for marking in markings:
            model.add_exactly_one(taken for _, sides, taken in touching if sides == marking)
        if markings:
            model.add_bool_and(~taken for _, sides, taken in touching if sides not in markings)
    return model


def symbols(puzzle: Json) -> str:
    """What is on each edge, in reading order."""
    rows = itertools.zip_longest(puzzle["board"]["h"], puzzle["board"]["v"], fillvalue="")
    return "".join(itertools.chain(*rows))


def around(point: Point, sides: str) -> Shape:
    return frozenset((point[0] + SIDES[side][0], point[1] + SIDES[side][1]) for side in sides)


def placements(piece: int) -> list[Shape]:
    shape = [SEGMENT_POINTS[letter] for letter in SEGMENTS[piece]]
    found = set()
    for _ in range(4):
        shape = [(x, -y) for y, x in shape]
        for top, left in itertools.product(range(-2, 12, 2), range(-2, 14, 2)):
            found.add(frozenset((top + y, left + x) for y, x in shape))
    return sorted((edges for edges in found if edges.issubset(EDGES)), key=sorted)
