"""What `qcage compile` writes, as Qiskit reads, counts and runs it."""

import json
import math

import numpy
import pytest
from qiskit import QuantumCircuit, qasm2, transpile
from qiskit_aer import AerSimulator

BOXES = "boxes = [(3, '+', [0, 1]), (1, '', [3]), (2, '', [2])]"
EXAMPLES = ["2x2", "3x3-small", "3x3", "4x4", "5x5", "6x6", "7x7", "8x8", "9x9"]
ENCODINGS = ["choices", "cells"]
ROTATIONS = ["u1", "u3", "rx", "ry", "rz"]
ONE_QUBIT_GATES = ["x", "y", "z", "h", "s", "sdg", "t", "tdg", *ROTATIONS]


def load(text):
    return qasm2.loads(text, strict=True)


def run_in_aer(circuit, **options):
    # Few amplitudes are ever non-zero, which keeps a matrix product state small and exact.
    return AerSimulator(method="matrix_product_state").run(circuit, **options).result()


def unrolled(circuit):
    return transpile(circuit, basis_gates=["u", "cx", "ccx"], optimization_level=0)


def probabilities_in_aer(text):
    circuit = load(text)
    search = list(range(circuit.qregs[0].size))
    circuit = unrolled(circuit.remove_final_measurements(inplace=False))
    circuit.save_probabilities(search)
    return run_in_aer(circuit).data()["probabilities"]


def cost_in_qiskit(circuit):
    circuit = transpile(circuit, basis_gates=["cx", *ONE_QUBIT_GATES], optimization_level=0)
    names = circuit.count_ops()
    cost = {"cx": names.get("cx", 0), "t": names.get("t", 0) + names.get("tdg", 0), "rotations": 0}
    for eighths in (it for step in circuit.data for it in angles_in_eighths(step)):
        if abs(eighths - round(eighths)) > 1e-9:
            cost["rotations"] += 1
        else:
            cost["t"] += round(eighths) % 2
    cost["measurements"] = names.get("measure", 0)
    return {**cost, "depth": circuit.depth(), "t_depth": circuit.depth(is_t)}


def angles_in_eighths(step):
    angles = step.operation.params if step.operation.name in ROTATIONS else []
    return [float(angle) / (math.pi / 4) for angle in angles]


def is_t(step):
    eighths = angles_in_eighths(step)
    is_odd = any(abs(it - round(it)) < 1e-9 and round(it) % 2 for it in eighths)
    return is_odd or step.operation.name in ("t", "tdg")


def figures(cost):
    """Qiskit does not count relative Toffolis, which the file spells out."""
    return {key: int(figure) for key, figure in cost.items() if "toffoli" not in key}


def gate_named(name, circuit):
    gates = (step.operation for step in circuit.data)
    return next(gate for gate in gates if gate.name == name).definition


@pytest.mark.parametrize("level", ["-O0", "-O1"])
@pytest.mark.parametrize(("iterations", "expected"), [(1, 0.4727), (2, 0.9084), (3, 0.9613)])
def test_the_textbook_search_has_grovers_probabilities(cli, level, iterations, expected):
    flags = ["--encoding", "cells", level, "--iterations", iterations]
    text = cli("compile", "-", *flags, stdin=BOXES)
    assert load(text).num_qubits <= 24
    assert probabilities_in_aer(text)[0b0110] == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize("level", ["-O0", "-O1"])
def test_the_default_schedule_is_all_but_certain(cli, level):
    text = cli("compile", "-", "--encoding", "cells", level, stdin=BOXES)
    assert probabilities_in_aer(text)[0b0110] >= 0.999


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("name", EXAMPLES)
def test_the_whole_search_loads_strictly(cli, name, encoding):
    arguments = [f"examples/{name}.puzzle", "--encoding", encoding]
    text, estimate = cli("compile", *arguments), cli.json("estimate", *arguments)
    circuit = load(text)
    assert (circuit.num_qubits, circuit.num_clbits) == (
        estimate["qubits"],
        estimate["search_qubits"],
    )
    assert encoding == "cells" or len(text) < 2_000_000


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("name", EXAMPLES)
def test_one_iteration_costs_what_estimate_says(cli, name, encoding):
    arguments = [f"examples/{name}.puzzle", "--encoding", encoding, "--iterations", 1]
    circuit = QuantumCircuit.from_qasm_str(cli("compile", *arguments))
    total = cli.json("estimate", *arguments)["total"]
    assert cost_in_qiskit(circuit) == figures(total)


@pytest.mark.parametrize("flags", ["-O0", "--toffoli exact", "--max-qubits 11", "--iterations 50"])
def test_each_part_costs_what_estimate_says(cli, flags):
    arguments = ["examples/3x3.puzzle", *flags.split()]
    circuit, estimate = load(cli("compile", *arguments)), cli.json("estimate", *arguments)
    iteration = gate_named("g_iteration", circuit)
    assert cost_in_qiskit(gate_named("g_oracle", iteration)) == figures(estimate["oracle"])
    assert cost_in_qiskit(iteration) == figures(estimate["iteration"])
    assert cost_in_qiskit(circuit) == figures(estimate["total"])


@pytest.mark.parametrize("flags", [[], ["--flat"]])
def test_counts_from_aer_decode_to_the_solution(cli, tmp_path, flags):
    file = tmp_path / "3x3.qasm"
    cli("compile", "examples/3x3.puzzle", "-o", file, *flags)
    counts = run_in_aer(unrolled(qasm2.load(file)), shots=200, seed_simulator=1).get_counts()
    best = cli.json("decode", file, "-", stdin=json.dumps(counts))["outcomes"][0]
    assert best["board"] == [[2, 1, 3], [3, 2, 1], [1, 3, 2]]
    assert best["valid"]
    assert best["count"] >= 195


def test_an_oracle_flips_the_sign_of_the_solution_alone(cli):
    oracle = load(cli("compile", "-", "--encoding", "cells", "--part", "oracle", stdin=BOXES))
    circuit = QuantumCircuit(oracle.num_qubits)
    circuit.h(range(4))
    circuit = unrolled(circuit.compose(oracle))
    circuit.save_statevector()
    state = numpy.asarray(AerSimulator().run(circuit).result().get_statevector())
    assert state[:16] == pytest.approx([-0.25 if bits == 0b0110 else 0.25 for bits in range(16)])


def test_exact_toffolis_are_counted_as_qiskit_counts_them(cli):
    arguments = ["examples/3x3.puzzle", "--toffoli", "exact", "--iterations", 2]
    circuit = load(cli("compile", *arguments, "--flat"))
    assert circuit.count_ops()["ccx"] == int(cli.json("estimate", *arguments)["total"]["toffoli"])
