"""Trees, as other simulators run them."""

import json
from pathlib import Path

import pytest
import qiskit
from qiskit import qasm2, transpile
from qiskit_aer import AerSimulator

import qcage

EXAMPLES = Path(__file__).parents[2] / "examples"


def native_board(cli, name):
    return cli.json("solve", f"examples/{name}.puzzle", "--backend=native")["solutions"][0]


def best_outcome(cli, file, counts):
    return cli.json("decode", file, "-", stdin=json.dumps(counts))["outcomes"][0]


@pytest.mark.parametrize(
    ("name", "flags"),
    [("5x5", ""), ("5x5", "--toffoli=exact --flat"), ("4x4", "--max-qubits=28"), ("6x6", "")],
)
def test_aer_finds_the_solution(cli, tmp_path, name, flags):
    file = tmp_path / "tree.qasm"
    cli("compile", f"examples/{name}.puzzle", "--encoding=tree", *flags.split(), "-o", file)
    circuit = qasm2.load(file, strict=True)
    circuit = transpile(circuit, basis_gates=["u", "cx", "ccx"], optimization_level=0)
    job = AerSimulator(method="matrix_product_state").run(circuit, shots=50, seed_simulator=1)
    best = best_outcome(cli, file, job.result().get_counts())
    assert (best["board"], best["count"]) == (native_board(cli, name), 50)


needs_qblaze = pytest.mark.skipif(
    qiskit.__version__.startswith("0."), reason="qblaze needs the current Qiskit"
)


def qblaze_counts(file, shots):
    import qblaze.qiskit

    basis = ["x", "h", "ry", "p", "cx", "cp", "ccx"]
    circuit = transpile(qasm2.load(file), basis_gates=basis, optimization_level=0)
    counts = qblaze.qiskit.Backend().run(circuit, shots=shots).result().get_counts()
    # qblaze leaves out leading zeros.
    return {int(bits, 2): count for bits, count in counts.items()}


@needs_qblaze
def test_qblaze_finds_the_solution_of_the_7x7(cli, tmp_path):
    file = tmp_path / "tree.qasm"
    cli("compile", "examples/7x7.puzzle", "--encoding=tree", "--toffoli=exact", "-o", file)
    best = best_outcome(cli, file, qblaze_counts(file, 5))
    assert (best["board"], best["valid"]) == (native_board(cli, "7x7"), True)
    assert best["count"] >= 4


@needs_qblaze
@pytest.mark.parametrize("rounds", [1, 2])
def test_qblaze_finds_solutions_with_lookahead(cli, tmp_path, rounds):
    formula, file = tmp_path / "formula.cnf", tmp_path / "tree.qasm"
    cli("generate", "sat", 12, "--ratio=5", "--seed=2", "-o", formula)
    flags = [f"--lookahead={rounds}", "--toffoli=exact"]
    assert cli.json("estimate", formula, *flags)["start_probability"] <= 0.5
    cli("compile", formula, *flags, "-o", file)
    outcomes = cli.json("decode", file, "-", stdin=json.dumps(qblaze_counts(file, 8)))["outcomes"]
    assert sum(it["count"] for it in outcomes if it["valid"]) >= 7


def test_run_solves_the_5x5_on_a_plain_aer(cli):
    outcomes = qcage.run(EXAMPLES / "5x5.puzzle", AerSimulator(), shots=20, seed=1)
    assert (outcomes[0].board, outcomes[0].count) == (native_board(cli, "5x5"), 20)


def test_run_amplifies_a_5x5_that_needs_a_search():
    puzzles = qcage.generate("kenken", 5, count=20, seed=1)
    odds = (qcage.estimate(it, encoding="tree")["start_probability"] for it in puzzles)
    puzzle = next(puzzle for puzzle, start in zip(puzzles, odds) if start < 0.3)
    best = qcage.run(puzzle, AerSimulator(), shots=20, seed=1, encoding="tree")[0]
    assert (best.valid, best.count) == (True, 20)


def test_a_tree_goes_through_the_package(cli):
    compiled = qcage.compile(EXAMPLES / "6x6.puzzle")
    assert compiled.resources["encoding"] == "tree"
    assert 0 < compiled.resources["start_probability"] < 1
    assert compiled.decode(compiled.simulate(seed=1))[0].board == native_board(cli, "6x6")
    assert compiled.verify()
    blind = qcage.solve(EXAMPLES / "6x6.puzzle", blind=True, seed=1)
    assert (blind.board, blind.encoding) == (native_board(cli, "6x6"), "tree")
    assert isinstance(blind.oracle_calls, int)
