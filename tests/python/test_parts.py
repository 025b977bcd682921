"""The operators of a search, in Qiskit's own algorithms."""

import doctest
import math
from pathlib import Path

import numpy as np
import pytest
import qiskit
from qiskit.quantum_info import Operator, Statevector
from scipy.linalg import block_diag

import qcage

ROOT = Path(__file__).parents[2]
CLAUSES = "p cnf 3 4\n1 2 3 0\n-1 -3 0\n-2 -3 0\n-1 2 3 0"


@pytest.fixture(scope="module")
def start_probability():
    """The recipe in the docs, once its own example has passed."""
    if qiskit.__version__.startswith("0."):
        pytest.skip("the recipe is for the current Qiskit")
    text = (ROOT / "docs/other-tools.md").read_text(encoding="utf-8").partition("\n## pytket")[0]
    examples = doctest.DocTestParser().get_doctest(text, {}, "other tools", None, 0)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)
        assert not doctest.DocTestRunner().run(examples, clear_globs=False).failed
    return examples.globs["start_probability"]


def test_quantum_counting_finds_the_start_probability_of_a_tree(start_probability):
    search = qcage.compile(CLAUSES, "tree")
    due = search.resources["start_probability"]
    # With the wrong global sign, it would find the probability of all the rest.
    assert 0.1 < abs(due - 0.5) < 0.45
    found = start_probability(search, bits=5)
    assert abs(math.asin(found**0.5) - math.asin(due**0.5)) <= math.pi / 2**6


@pytest.mark.parametrize("encoding", ["choices", "cells", "tree"])
def test_the_parts_make_a_search(encoding):
    search = qcage.compile(CLAUSES, encoding)
    start = Statevector(search.preparation())
    turned = start.evolve(search.iteration())
    assert start.inner(turned) == pytest.approx(1 - 2 * search.resources["start_probability"])
    assert start.evolve(search.diffuser()) == start
    if encoding != "tree":
        oracle = search.oracle()
        marked = start.evolve(oracle, range(oracle.num_qubits))
        assert marked.evolve(search.diffuser()) == turned


def test_the_control_is_the_last_qubit():
    search = qcage.compile("p cnf 3 2\n1 2 0\n-2 3 0", "cells")
    for part in [search.oracle, search.iteration]:
        plain, controlled = Operator(part()).data, Operator(part(controlled=True)).data
        assert np.allclose(controlled, block_diag(np.eye(len(plain)), plain))


@pytest.mark.parametrize("encoding", ["cells", "tree"])
def test_a_controlled_iteration_with_erasures_keeps_its_phases(encoding):
    search = qcage.compile(CLAUSES, encoding, toffoli="measured", qasm=3)
    step = search.iteration(controlled=True)
    assert "measure" in step.count_ops()
    # A Hadamard test, whose outcome 1 has the start probability.
    circuit, control = step.copy_empty_like(), step.num_qubits - 1
    circuit.add_register(outcome := qiskit.ClassicalRegister(1, "outcome"))
    circuit.h(control)
    circuit.compose(search.preparation(), inplace=True)
    circuit.compose(step, inplace=True)
    circuit.h(control)
    circuit.measure(control, outcome[0])
    found = qcage.simulate(circuit, probabilities=True)
    assert found["1"] == pytest.approx(search.resources["start_probability"])


def test_a_tree_that_looks_ahead_has_the_oracle_of_choices():
    search = qcage.compile(CLAUSES, lookahead=1)
    assert qcage.verify(search.oracle(controlled=True))
    assert search.iteration().num_qubits == search.resources["qubits"]
