"""CP-SAT and the SAT solver CaDiCaL on formulas and colourings, as `qcage convert` writes them.

Each function says whether there is a solution, or `None` if it gave up, and how long it took.
Building the model is not timed. Neither solver is told that a graph's colours are interchangeable.
"""

from __future__ import annotations

import time

from cp_sat_models import Json
from ortools.sat.python import cp_model
from pysat.solvers import Cadical195

# CaDiCaL cannot be interrupted from Python, so it gets a number of conflicts and not a time.
MOST_CONFLICTS = 1_000_000


def clauses(puzzle: Json) -> list[list[int]]:
    """The problem with a Boolean for each variable of a formula, or for each vertex and colour."""
    places = {variable["name"]: at for at, variable in enumerate(puzzle["variables"])}
    if puzzle["variables"][0]["lowest"] == 0:
        comparisons = (
            [it.split(" == ") for it in line.split(" or ")] for line in puzzle["constraints"]
        )
        return [
            [(places[name] + 1) * (1 if number == "1" else -1) for name, number in clause]
            for clause in comparisons
        ]
    colours = puzzle["variables"][0]["highest"]
    has = {name: range(at * colours + 1, (at + 1) * colours + 1) for name, at in places.items()}
    edges = (line.split(" != ") for line in puzzle["constraints"])
    clashes = [[-x, -y] for a, b in edges for x, y in zip(has[a], has[b])]
    return [*map(list, has.values()), *clashes]


def cadical(formula: list[list[int]]) -> tuple[bool | None, float]:
    with Cadical195(bootstrap_with=formula) as solver:
        solver.conf_budget(MOST_CONFLICTS)
        start = time.perf_counter()
        verdict = solver.solve_limited()
        return verdict, time.perf_counter() - start


def cp_sat(formula: list[list[int]], patience: float) -> tuple[bool | None, float]:
    model = cp_model.CpModel()
    count = max(abs(literal) for clause in formula for literal in clause)
    booleans = [model.new_bool_var("") for _ in range(count)]
    for clause in formula:
        model.add_bool_or(booleans[it - 1] if it > 0 else ~booleans[-it - 1] for it in clause)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = patience
    start = time.perf_counter()
    status = solver.solve(model)
    verdict = None if status == cp_model.UNKNOWN else status != cp_model.INFEASIBLE
    return verdict, time.perf_counter() - start
