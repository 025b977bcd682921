"""The prover on what Qiskit's transpiler makes of right circuits, and of wrong ones."""

from pathlib import Path

import pytest
from qiskit import transpile
from qiskit.transpiler import CouplingMap

import qcage
from qcage.verifying import verify_transpiled

EXAMPLES = Path(__file__).parents[2] / "examples"

every_level = pytest.mark.parametrize("level", range(4))
every_basis = pytest.mark.parametrize("basis", ["u cx", "rz sx cz"])


def transpiled(circuit, basis, level, **settings):
    result = transpile(
        circuit, basis_gates=basis.split(), optimization_level=level, seed_transpiler=1, **settings
    )
    result.metadata = circuit.metadata
    return result


@every_level
@every_basis
@pytest.mark.parametrize(
    ("name", "encoding", "iterations"),
    [
        ("2x2", "cells", None),
        ("3x3", "choices", None),
        ("4x4", "choices", 2),
        ("4x4", "tree", None),
    ],
)
def test_a_transpiled_search_is_proved_or_consistent(name, encoding, iterations, basis, level):
    compiled = qcage.compile(EXAMPLES / f"{name}.puzzle", encoding, iterations)
    verification = qcage.verify(transpiled(compiled.to_qiskit(), basis, level))
    assert (verification.verdict, verification.ok, verification.iterations) in [
        ("proved", True, compiled.resources["iterations"]),
        ("consistent", False, None),
    ]
    assert verification.success_probability == pytest.approx(compiled.verify().success_probability)


def test_a_routed_search_is_ok_only_beside_a_source_with_its_outcomes():
    once, twice = (qcage.compile(EXAMPLES / "3x3.puzzle", iterations=count) for count in (1, 2))
    line = CouplingMap.from_line(twice.resources["qubits"])
    routed = transpiled(twice.to_qiskit(), "rz sx cz", 1, coupling_map=line)
    assert not qcage.verify(routed)
    verification = verify_transpiled(routed, twice)
    assert (verification.ok, verification.verdict) == (True, "consistent")
    assert verify_transpiled(routed, once).verdict == "wrong"


@every_level
@every_basis
@pytest.mark.parametrize(("name", "encoding"), [("3x3", "cells"), ("4x4", "choices")])
def test_a_transpiled_oracle_is_proved(name, encoding, basis, level):
    oracle = qcage.compile(EXAMPLES / f"{name}.puzzle", encoding).oracle()
    verification = qcage.verify(transpiled(oracle, basis, level))
    assert verification.verdict == "proved", verification.reason


@every_level
def test_a_routed_search_is_never_wrong(level):
    circuit = qcage.compile(EXAMPLES / "3x3.puzzle", iterations=2).to_qiskit()
    line = CouplingMap.from_line(circuit.num_qubits)
    assert (
        qcage.verify(transpiled(circuit, "rz sx cz", level, coupling_map=line)).verdict != "wrong"
    )


@every_basis
def test_a_transpiled_mistake_is_not_proved(basis):
    oracle = qcage.compile(EXAMPLES / "4x4.puzzle").oracle()
    oracle.cz(0, 5)
    assert qcage.verify(transpiled(oracle, basis, 1)).verdict == "wrong"
