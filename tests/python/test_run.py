"""`qcage.run` on backends that every Qiskit has."""

import math
from pathlib import Path

import pytest
import qiskit
from qiskit_aer import AerSimulator
from qiskit_aer.noise import NoiseModel, depolarizing_error

import qcage
from qcage.significance import shots_needed, stands_out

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
    assert outcomes.stands_out


def test_aer_runs_a_wide_tree_as_a_matrix_product_state():
    outcomes = qcage.run(EXAMPLES / "5x5.puzzle", AerSimulator(), shots=10, seed=1, encoding="tree")
    assert outcomes.plan.circuit.num_qubits > 32
    assert outcomes.hits == 10


def test_the_basic_simulator_runs_a_flat_circuit():
    if qiskit.__version__.startswith("0."):
        backend = qiskit.BasicAer.get_backend("qasm_simulator")
    else:
        from qiskit.providers.basic_provider import BasicSimulator

        backend = BasicSimulator()
    outcomes = qcage.run(BOXES, backend, shots=20, seed=1, encoding="cells", flat=True)
    assert (outcomes.hits, outcomes.plan.method) == (20, "ideal")
    assert "gate " not in outcomes.plan.compiled.qasm


def test_a_noise_model_of_ones_own_is_forecast():
    model = NoiseModel()
    model.add_all_qubit_quantum_error(depolarizing_error(0.02, 2), "cx")
    model.add_all_qubit_readout_error([[0.99, 0.01], [0.1, 0.9]])
    outcomes = qcage.run(BOXES, AerSimulator(noise_model=model), 2000, seed=1, encoding="cells")
    assert outcomes.plan.iterations < 3
    assert outcomes.plan.fidelity < 0.6
    assert outcomes.hits / 2000 == pytest.approx(outcomes.plan.expected, abs=0.04)


def test_a_fake_backend_is_forecast_with_its_idle_decay():
    outcomes = qcage.run(BOXES, device("FakeManilaV2"), 4000, seed=1, encoding="cells", force=True)
    assert outcomes.hits / 4000 == pytest.approx(outcomes.plan.expected, abs=0.025)
    assert outcomes.plan.verification.ok


def test_a_plan_runs_as_it_is(monkeypatch):
    chosen = qcage.plan(BOXES, AerSimulator(), shots=30, encoding="cells")
    monkeypatch.setattr(qiskit, "transpile", None)
    assert qcage.run(chosen).plan is chosen
    assert (qcage.run(chosen).shots, qcage.run(chosen, shots=7).shots) == (30, 7)
    for change in [{"iterations": 1}, {"backend": AerSimulator()}, {"options": {}}]:
        with pytest.raises(qcage.OptionError):
            qcage.run(chosen, **change)


def test_a_circuit_that_the_transpiler_broke_is_not_submitted(monkeypatch):
    transpile = qiskit.transpile

    def broken(*arguments, **keywords):
        circuit = transpile(*arguments, **keywords)
        del circuit.data[[it.operation.name for it in circuit.data].index("cx", 40)]
        return circuit

    monkeypatch.setattr(qiskit, "transpile", broken)
    with pytest.raises(qcage.Error, match="is not the search that was compiled"):
        qcage.plan(BOXES, device("FakeManilaV2"), encoding="cells", iterations=1, force=True)


def test_a_run_says_what_it_shows():
    found = str(qcage.run(BOXES, AerSimulator(), 50, seed=1, encoding="cells"))
    assert "50 of 50 shots are solutions" in found
    assert "That stands out: the preparation alone would give 0.062" in found
    guessed = qcage.run(BOXES, AerSimulator(), 500, seed=1, encoding="cells", iterations=0)
    assert guessed.hits > 0
    assert guessed.stands_out is False
    assert "Nothing stands out" in str(guessed)


@pytest.mark.parametrize(("shots", "guess"), [(20, 0.5), (300, 0.01), (1000, 1e-6), (1, 0.3)])
def test_standing_out_is_the_binomial_tail(shots, guess):
    def chance(hits):
        return math.comb(shots, hits) * guess**hits * (1 - guess) ** (shots - hits)

    for hits in range(min(shots, 30) + 1):
        assert stands_out(hits, shots, guess) == (1 - sum(map(chance, range(hits))) < 0.001)


@pytest.mark.parametrize(("expected", "guess"), [(0.03, 0.01), (0.6, 0.5), (0.1, 0.01)])
def test_the_shots_that_are_said_to_be_needed_are_about_right(expected, guess):
    shots = shots_needed(expected, guess)
    misses = (hits for hits in range(shots + 1) if not stands_out(hits, shots, guess))
    chances = (
        math.comb(shots, it) * expected**it * (1 - expected) ** (shots - it) for it in misses
    )
    assert 0.03 < sum(chances) < 0.2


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
    chosen = qcage.plan(BOXES, backend, encoding="cells", force=True)
    others = [
        qcage.plan(BOXES, backend, encoding="cells", iterations=it, force=True) for it in (1, 2, 3)
    ]
    assert [it.iterations for it in others] == [1, 2, 3]
    assert chosen.iterations < 3
    assert chosen.expected == max(it.expected for it in others)


def test_a_backend_without_a_target_has_error_rates_too():
    old = device("FakeManila" if qiskit.__version__.startswith("0.") else "FakeManilaV2")
    assert 0.1 < qcage.plan(BOXES, old, encoding="cells", iterations=1, force=True).fidelity < 0.9


@pytest.mark.parametrize(
    ("name", "backend", "words"),
    [
        ("3x3", "FakeManilaV2", r"\d+ qubits, and cannot be narrowed to the 5 of fake_manila"),
        ("4x4", "FakeMumbaiV2", "would be noise.*shots.*force=True"),
        ("8x8", "FakeSherbrooke", "would be noise"),
    ],
)
def test_a_hopeless_circuit_is_refused(name, backend, words):
    with pytest.raises(qcage.LimitError, match=words):
        qcage.run(EXAMPLES / f"{name}.puzzle", device(backend), encoding="choices")


def test_an_endless_circuit_is_refused():
    with pytest.raises(qcage.LimitError, match="two-qubit gates, which is over .* in memory"):
        qcage.run(BOXES, AerSimulator(), encoding="cells", iterations=10**400)


def test_force_goes_ahead_with_noise():
    arguments = {"backend": device("FakeManilaV2"), "encoding": "cells", "iterations": 5}
    with pytest.raises(qcage.LimitError, match="noise"):
        qcage.run(BOXES, **arguments)
    assert sum(it.count for it in qcage.run(BOXES, shots=10, force=True, **arguments)) == 10


def test_a_backend_is_not_a_name():
    with pytest.raises(TypeError, match="Qiskit backend"):
        qcage.run(BOXES, "ibm_kingston")
