"""Objectives through Python, and their circuits in Aer."""

from xml.etree import ElementTree

import numpy
from qiskit_aer import AerSimulator

import qcage

KNAPSACK = """problem
var a b c d e in 0..1
let weight = 2*a + 3*b + 4*c + 5*d + 6*e
weight <= 10
maximize 3*a + 4*b + 5*c + 6*d + 7*e
"""


def test_solve_climbs_to_the_optimum():
    solved = qcage.solve(KNAPSACK, seed=1)
    assert (solved.backend, solved.objective, solved.optimal) == ("quantum", 13, True)
    assert solved.board == {"a": 1, "b": 1, "c": 0, "d": 1, "e": 0, "weight": 10}
    assert solved.oracle_calls == sum(it["iterations"] for it in solved.rounds)
    assert ElementTree.fromstring(str(qcage.draw(KNAPSACK, climb=True))).tag.endswith("svg")


def test_aer_measures_the_solutions_that_reach_a_bound():
    outcomes = qcage.run(KNAPSACK, AerSimulator(), bound=12, shots=200, seed=1)
    assert outcomes.hits >= 199
    assert sorted(it.objective for it in outcomes if it.valid) == [12, 12, 13]
    assert "Its objective is" in str(outcomes)


def test_aer_factors_15():
    outcomes = qcage.run("problem\nvar x y in 2..5\nx * y == 15", AerSimulator(), shots=20, seed=1)
    assert {(it.board["x"], it.board["y"]) for it in outcomes} == {(3, 5), (5, 3)}


def test_coins_lean_toward_any_kind_of_board():
    board = qcage.solve(KNAPSACK, backend="native").board
    kinds = [board, "a=1 b=1 c=0 d=1 e=0", list(numpy.array([1, 1, 0, 1, 0]))]
    [leaning] = {qcage.estimate(KNAPSACK, near=it)["start_probability"] for it in kinds}
    assert leaning > qcage.estimate(KNAPSACK, encoding="tree")["start_probability"]
