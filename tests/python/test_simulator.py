"""The reader and the simulator against Qiskit, on seeded random circuits."""

import math
import random

import pytest
from qiskit import QuantumCircuit, qasm2, transpile
from qiskit.quantum_info import Statevector
from qiskit_aer import AerSimulator

# The gates with each number of angles and of qubits.
NAMES = {
    (0, 1): "id x y z h s sdg t tdg sx sxdg",
    (1, 1): "u1 p rx ry rz",
    (2, 1): "u2",
    (3, 1): "U u u3",
    (0, 2): "CX cx cy cz ch csx swap",
    (1, 2): "crx cry crz cu1 cp rxx rzz",
    (3, 2): "cu3",
    (4, 2): "cu",
    (0, 3): "ccx cswap rccx",
    (0, 4): "rc3x c3x c3sqrtx",
    (0, 5): "c4x",
}
GATES = [(name, *shape) for shape, names in NAMES.items() for name in names.split()]
QUBITS = ["a[0]", "a[1]", "b[0]", "b[1]", "b[2]"]
START = 'OPENQASM 2.0;\ninclude "qelib1.inc";\nqreg a[2];\nqreg b[3];\n'


def call(chance, gate, qubits=QUBITS, values=("pi", "1", "0.3")):
    name, angles, width = gate
    forms = ["{}/4", "-{}^2", "sin({})*3", "2^-{}+1e-1", "-(1.5-{})", "sqrt(exp({}))", "{}/2/3"]
    arguments = [chance.choice(forms).format(chance.choice(values)) for _ in range(angles)]
    head = f"{name}({','.join(arguments)})" if arguments else name
    return f"{head} {','.join(chance.sample(qubits, width))};\n"


def assert_close(found, expected, tolerance):
    for key in found.keys() | expected.keys():
        assert found.get(key, 0) == pytest.approx(expected.get(key, 0), abs=tolerance), key


def probabilities(cli, program):
    return cli.json("simulate", "-", "--probabilities", stdin=program)["probabilities"]


def assert_matches_statevector(cli, program):
    circuit = qasm2.loads(program, custom_instructions=qasm2.LEGACY_CUSTOM_INSTRUCTIONS)
    expected = Statevector(circuit).probabilities_dict()
    assert_close(probabilities(cli, program), expected, 1e-10)


@pytest.mark.parametrize("gate", GATES, ids=lambda gate: gate[0])
def test_each_gate_has_qiskits_matrix(cli, gate):
    chance = random.Random(gate[0])

    def scramble():
        turns = "".join(call(chance, ("u3", 3, 1), [qubit]) for qubit in QUBITS)
        return turns + "cx a[0],b; cx b[1],a;\n" + turns

    assert_matches_statevector(cli, START + scramble() + call(chance, gate) + scramble())


@pytest.mark.parametrize("seed", range(10))
def test_nested_definitions_with_parameters(cli, seed):
    chance, gates, program = random.Random(seed), list(GATES), START
    for level in range(3):
        callees = [*chance.sample(gates, 4), gates[-1]]
        body = "".join(call(chance, gate, list("vwxyz"), ["cos(m)", "sin(n)"]) for gate in callees)
        program += f"gate mine{level}(m,n) v,w,x,y,z {{ {body} }}\n"
        gates.append((f"mine{level}", 2, 5))
    program += "h a; ry(1) b;\n" + "".join(call(chance, gate) for gate in chance.sample(gates, 30))
    assert_matches_statevector(cli, program + call(chance, gates[-1]))


@pytest.mark.parametrize("seed", range(5))
def test_measurements_in_mid_circuit_match_aer(cli, seed):
    chance, shots = random.Random(seed), 4000
    program = START + "creg c[2];\ncreg d[1];\nry(1) a; h b;\n"
    for _ in range(4):
        program += "".join(call(chance, gate) for gate in chance.sample(GATES, 5))
        program += f"measure {chance.choice(QUBITS)} -> {chance.choice(['c[0]', 'c[1]'])};\n"
        program += f"if(c=={chance.randrange(4)}) {call(chance, ('ry', 1, 1))}"
        program += f"reset {chance.choice(QUBITS)};\n"
    program += "measure b[2] -> d[0];\n"
    simulator = AerSimulator(seed_simulator=seed)
    circuit = transpile(QuantumCircuit.from_qasm_str(program), simulator, optimization_level=0)
    counts = simulator.run(circuit, shots=shots).result().get_counts()
    sampled = {key: count / shots for key, count in counts.items()}
    assert_close(probabilities(cli, program), sampled, 5 * math.sqrt(0.25 / shots))


@pytest.mark.parametrize("level", [0, 1])
def test_transpiled_toffolis_stay_sparse(cli, level):
    """Qiskit reorders the gates, and at level 1 merges the Hadamards of successive Toffolis."""
    flags = ["examples/4x4.puzzle", "--iterations=2", "--toffoli=exact"]
    program = cli("compile", *flags)
    circuit = QuantumCircuit.from_qasm_str(program)
    flat = transpile(circuit, basis_gates=["u3", "cx"], optimization_level=level)
    likeliest = ["simulate", "-", "--probabilities", "--top=1", "--max-memory=64MiB"]
    found = cli.json(*likeliest, stdin=dumps(flat))["probabilities"]
    assert_close(found, cli.json(*likeliest, stdin=program)["probabilities"], 1e-10)


def dumps(circuit):
    return circuit.qasm() if hasattr(circuit, "qasm") else qasm2.dumps(circuit)
