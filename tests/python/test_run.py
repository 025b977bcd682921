"""`qcage.run` on backends that every Qiskit has."""

from pathlib import Path

import pytest
import qiskit
from qiskit_aer import AerSimulator

import qcage

EXAMPLES = Path(__file__).parents[2] / "examples"
BOXES = [(3, "+", [0, 1]), (1, "", [3]), (2, "", [2])]


def device(name):
    if qiskit.__version__.startswith("0."):
        from qiskit.providers import fake_provider
    else:
        from qiskit_ibm_runtime import fake_provider
    return getattr(fake_provider, name)()


def test_aer_gets_the_exact_schedule():
    outcomes = qcage.run(EXAMPLES / "3x3.puzzle", AerSimulator(), shots=100, seed=1)
    assert (outcomes[0].board, outcomes[0].valid) == ([[2, 1, 3], [3, 2, 1], [1, 3, 2]], True)
    assert outcomes[0].count >= 99
    assert (outcomes.plan.iterations, outcomes.plan.fidelity) == (8, 1)


def test_a_puzzle_with_one_candidate_needs_no_iteration():
    outcomes = qcage.run("kenken 1\n1 r1c1", device("FakeManilaV2"), shots=20, seed=1)
    assert (outcomes[0].board, outcomes.plan.iterations) == ([[1]], 0)


def test_a_seed_repeats_a_noisy_run(capsys):
    def run(seed):
        return qcage.run(BOXES, device("FakeManilaV2"), 200, seed=seed)

    assert run(0) == run(0) != run(1)
    assert capsys.readouterr().out == ""


def test_the_iterations_are_the_best_under_the_error_rates():
    backend = device("FakeManilaV2")
    chosen = qcage.plan(BOXES, backend, encoding="cells")
    others = [qcage.plan(BOXES, backend, encoding="cells", iterations=count) for count in (1, 2, 3)]
    assert [it.iterations for it in others] == [1, 2, 3]
    assert chosen.iterations < 3
    assert chosen.expected == max(it.expected for it in others)


def test_a_backend_without_a_target_has_error_rates_too():
    old = device("FakeManila" if qiskit.__version__.startswith("0.") else "FakeManilaV2")
    assert 0.1 < qcage.plan(BOXES, old, encoding="cells", iterations=1).fidelity < 0.9


@pytest.mark.parametrize(
    ("name", "backend", "words"),
    [
        ("3x3", "FakeManilaV2", "11 qubits, and cannot be narrowed to the 5 of fake_manila"),
        ("4x4", "FakeMumbaiV2", "would be noise.*force=True"),
        ("8x8", "FakeSherbrooke", "would be noise"),
    ],
)
def test_a_hopeless_circuit_is_refused(name, backend, words):
    with pytest.raises(qcage.LimitError, match=words):
        qcage.run(EXAMPLES / f"{name}.puzzle", device(backend))


def test_an_endless_circuit_is_refused():
    with pytest.raises(qcage.LimitError, match="CX, which is over 400,000"):
        qcage.run(BOXES, AerSimulator(), encoding="cells", iterations=10**400)


def test_force_goes_ahead_with_noise():
    arguments = {"backend": device("FakeManilaV2"), "encoding": "cells", "iterations": 5}
    with pytest.raises(qcage.LimitError, match="noise"):
        qcage.run(BOXES, **arguments)
    assert sum(it.count for it in qcage.run(BOXES, shots=10, force=True, **arguments)) == 10


def test_a_backend_is_not_a_name():
    with pytest.raises(TypeError, match="Qiskit backend"):
        qcage.run(BOXES, "ibm_kingston")
