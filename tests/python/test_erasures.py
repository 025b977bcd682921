"""Searches with measured erasures, as Qiskit loads them and Aer runs them."""

import json

import pytest
from qiskit import qasm2
from qiskit_aer import AerSimulator

BOXES = "boxes = [(3, '+', [0, 1]), (1, '', [3]), (2, '', [2])]"
SHOTS = 100


def counts_in_aer(text):
    aer = AerSimulator(method="matrix_product_state")
    circuit = qasm2.loads(text, strict=True)
    defined = {step.operation.name for step in circuit.data if step.operation.name[:2] == "g_"}
    circuit = circuit.decompose(list(defined), reps=2) if defined else circuit
    return aer.run(circuit, shots=SHOTS, seed_simulator=1).result().get_counts()


def share_of_solutions(cli, folder, text):
    file = folder / "search.qasm"
    file.write_text(text)
    outcomes = cli.json("decode", file, "-", stdin=json.dumps(counts_in_aer(text)))["outcomes"]
    return sum(it["count"] for it in outcomes if it["valid"]) / SHOTS


def test_aer_needs_the_corrections_as_qcage_does(cli, tmp_path):
    text = cli("compile", "-", "--encoding", "cells", "--toffoli", "measured", stdin=BOXES)
    assert share_of_solutions(cli, tmp_path, text) > 0.9
    lines = text.splitlines(keepends=True)
    uncorrected = "".join(line for line in lines if not line.startswith("if("))
    counts = cli.json("simulate", "-", "--shots", 2000, "--seed", 1, stdin=uncorrected)["counts"]
    expected = sum(count for key, count in counts.items() if key.endswith(" 0110")) / 2000
    assert expected < 0.5
    assert share_of_solutions(cli, tmp_path, uncorrected) == pytest.approx(expected, abs=0.2)
