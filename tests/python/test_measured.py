"""Circuits with measured ANDs, as Qiskit and QDK count them and Aer runs them."""

import json

import pytest
import qiskit
from qiskit_aer import AerSimulator
from test_compiled_files import BOXES, cost_in_qiskit, load, run_in_aer

import qcage

pytestmark = pytest.mark.skipif(
    qiskit.__version__.startswith("0."), reason="it counts a condition in another way"
)

SEARCHES = [
    "examples/3x3-small.puzzle --toffoli measured",
    "examples/3x3.puzzle --toffoli measured --max-qubits 16",
    "examples/2x2.puzzle --shallow --encoding cells",
    "examples/4x4.puzzle --toffoli measured --encoding tree",
]


def down_to_ands(circuit):
    while blocks := {it for it in circuit.count_ops() if it.startswith("g_")} - {"g_and", "g_rccx"}:
        circuit = circuit.decompose(list(blocks))
    return circuit


@pytest.mark.parametrize("arguments", SEARCHES)
def test_aer_finds_the_solution(cli, tmp_path, arguments):
    file = tmp_path / "search.qasm"
    cli("compile", *arguments.split(), "--flat", "-o", file)
    counts = run_in_aer(load(file.read_text()), shots=10, seed_simulator=1).get_counts()
    [outcome] = cli.json("decode", file, "-", stdin=json.dumps(counts))["outcomes"]
    assert (outcome["valid"], outcome["count"]) == (True, 10)


@pytest.mark.parametrize("arguments", SEARCHES)
def test_the_file_costs_what_estimate_says(cli, arguments):
    total = cli.json("estimate", *arguments.split())["total"]
    circuit = down_to_ands(load(cli("compile", *arguments.split())))
    names, ands = circuit.count_ops(), ("g_and", "g_rccx")
    cost = cost_in_qiskit(load(cli("compile", *arguments.split(), "--flat")))
    cost["cx"] += names["if_else"]
    cost["toffoli"] = sum(names.get(name, 0) for name in ands)
    cost["toffoli_depth"] = circuit.depth(lambda step: step.name in ands)
    assert cost == {key: int(figure) for key, figure in total.items()}


@pytest.mark.parametrize(
    "arguments", [*SEARCHES, "examples/3x3.puzzle", "examples/3x3.puzzle --toffoli exact"]
)
def test_logical_counts_are_qdks(cli, arguments):
    openqasm = pytest.importorskip("qdk.openqasm")
    counted = openqasm.estimate(cli("compile", *arguments.split())).logical_counts
    assert dict(counted) == cli.json("estimate", *arguments.split())["logical_counts"]


@pytest.mark.parametrize("options", [{"toffoli": "measured"}, {"shallow": True}])
def test_such_a_circuit_is_compiled_and_not_planned(options):
    assert qcage.compile(BOXES, encoding="cells", **options).resources["oracle"]["measurements"] > 0
    with pytest.raises(qcage.InputError, match="fault-tolerant"):
        qcage.plan(BOXES, AerSimulator(), encoding="cells", **options)
