"""OpenQASM 3 to and from Qiskit, which is the judge of what a program means."""

import random
from pathlib import Path

import pytest
from qiskit import QuantumCircuit, qasm2, qasm3, transpile
from qiskit.circuit.classical import expr
from qiskit.circuit.random import random_circuit
from qiskit.quantum_info import Statevector
from qiskit_aer import AerSimulator

import qcage

PUZZLE = Path(__file__).parents[2] / "examples/3x3-small.puzzle"
SOLUTION = [[3, 1, 2], [1, 2, 3], [2, 3, 1]]


def assert_same_outcomes(text, circuit):
    due = Statevector(circuit).probabilities_dict()
    found = qcage.simulate(text, probabilities=True, top=len(due) + 1)
    assert all(abs(found.get(key, 0) - due.get(key, 0)) < 1e-9 for key in {*due, *found}), text


@pytest.mark.parametrize("toffoli", ["relative", "measured"])
@pytest.mark.parametrize("flat", [False, True])
def test_aer_runs_a_search(toffoli, flat):
    search = qcage.compile(PUZZLE, "choices", toffoli=toffoli, flat=flat, qasm=3)
    circuit, simulator = search.to_qiskit(), AerSimulator()
    assert search.verification
    assert circuit.count_ops()["for_loop"] == 1
    result = simulator.run(transpile(circuit, simulator), shots=8, seed_simulator=1).result()
    assert [outcome.board for outcome in search.decode(result)] == [SOLUTION]
    # This goes through Qiskit's exporter.
    assert qcage.verify(circuit)


@pytest.mark.parametrize("options", [{}, {"encoding": "tree"}, {"toffoli": "measured"}])
def test_qiskits_export_of_a_search_is_proved(options):
    search = qcage.compile(PUZZLE, **options)
    circuit = qasm2.loads(search.qasm)
    assert qcage.verify(search.qasm.partition("OPENQASM")[0] + qasm3.dumps(circuit))


def test_a_search_on_physical_qubits_finds_the_solution():
    search = qcage.compile(PUZZLE, "choices")
    line = [[qubit, qubit + 1] for qubit in range(11)]
    routed = transpile(
        search.to_qiskit(), basis_gates=["rz", "sx", "cz"], coupling_map=line, seed_transpiler=1
    )
    text = qasm3.dumps(routed)
    assert "$" in text
    assert search.decode(qcage.simulate(text, seed=1))[0].board == SOLUTION


@pytest.mark.parametrize("includes", [("stdgates.inc",), ()])
def test_random_circuits_as_qiskit_exports_them(includes):
    for seed in range(10):
        circuit = random_circuit(4, 6, seed=seed)
        # Qiskit has no definition to export for it.
        circuit.data = [it for it in circuit.data if it.name != "id"]
        assert_same_outcomes(qasm3.dumps(circuit, includes=includes), circuit)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_modifiers_mean_what_they_do_in_qiskit():
    gates = {"x": 1, "y": 1, "h": 1, "sx": 1, "tdg": 1, "rz(0.7)": 1, "ry(1.1)": 1, "own(0.4)": 2}
    gates |= {"U(1, 2, 3)": 1, "u3(1, 2, 3)": 1, "u2(1, 2)": 1, "cu(1, 2, 3, 4)": 2, "ch": 2}
    choice = random.Random(1)
    for gate, width in gates.items():
        text = 'OPENQASM 3.0; include "stdgates.inc"; qubit[4] q; ry(1) q; t q;'
        text += "gate own(a) b, c { gphase(a); sx b; crx(a) b, c; }"
        for modifiers in ["ctrl @", "negctrl @ inv @", "ctrl(2) @", "ctrl @ pow(2) @"]:
            qubits = choice.sample(range(4), width + 1 + ("ctrl(2)" in modifiers))
            text += f"{modifiers} {gate} {', '.join(f'q[{it}]' for it in qubits)}; rx(1) q;"
        assert_same_outcomes(text, qasm3.loads(text))


def test_control_flow_has_the_outcomes_of_aer():
    circuit = QuantumCircuit(3, 3)
    bits = circuit.clbits
    with circuit.for_loop(range(1, 6, 2)) as angle:
        circuit.ry(0.3 * angle, 0)
        circuit.rx(0.2 * angle, 1)
        circuit.measure([0, 1], [0, 1])
        with circuit.if_test((bits[0], 1)) as otherwise:
            circuit.h(0)
            circuit.measure(0, 0)
        with otherwise, circuit.if_test(expr.logic_or(bits[1], expr.logic_not(bits[2]))):
            circuit.ry(1, 2)
            circuit.measure(2, 2)
    shots = 4000
    due = AerSimulator().run(circuit, shots=shots, seed_simulator=1).result().get_counts()
    found = qcage.simulate(circuit, shots=shots, seed=1)
    for key in {*due, *found}:
        assert abs(found.get(key, 0) - due.get(key, 0)) < 5 * (shots / 2) ** 0.5
