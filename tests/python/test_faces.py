"""Every command has its Python function, and the two agree."""

import inspect
import json
import pickle
import re
from dataclasses import asdict
from pathlib import Path
from xml.etree import ElementTree

import numpy
import pytest
import qiskit
from qiskit_aer import AerSimulator

import qcage

ROOT = Path(__file__).parents[2]
PUZZLE = ROOT / "examples/3x3.puzzle"
SEARCH = ROOT / "tests/released/3x3.qasm"
ANSWER = [[2, 1, 3], [3, 2, 1], [1, 3, 2]]

# These flags say where a result goes, or in which form, and Python returns an object instead.
PRESENTATION = {"help", "output", "json", "csv"}
FOR_OTHER_PROGRAMS = {"completions", "help", "minizinc"}


def numbers(report):
    """A report with its decimal strings as numbers."""
    text = re.sub(r'(?<!"bits": )"(\d+)"(?!:)', r"\1", json.dumps(report))
    return json.loads(text)


def test_every_command_is_a_function_with_its_flags_as_keywords(cli):
    listing = cli("--help").partition("Commands:")[2].partition("Options:")[0]
    commands = set(re.findall(r"^  (\w+)", listing, re.MULTILINE)) - FOR_OTHER_PROGRAMS
    assert len(commands) >= 10
    for command in commands:
        flags = re.findall(r"^ +(?:-\w, )?--(?:no-)?([\w-]+)", cli(command, "-h"), re.MULTILINE)
        keywords = inspect.signature(getattr(qcage, command)).parameters
        assert {it.replace("-", "_") for it in flags} - PRESENTATION <= keywords.keys(), command


@pytest.mark.parametrize(
    ("command", "arguments", "keywords", "flags"),
    [
        ("convert", [PUZZLE], {}, ""),
        ("convert", [PUZZLE], {"json": True}, "--json"),
        ("generate", ["kenken", 4], {"seed": 3}, "--seed 3"),
        ("generate", ["sat", 9], {"seed": 3, "ratio": 2.5}, "--seed 3 --ratio 2.5"),
        ("generate", ["iq-digits"], {"seed": 1, "json": True}, "--seed 1 --json"),
        ("draw", [PUZZLE], {}, ""),
        ("draw", [PUZZLE], {"solved": True}, "--solved"),
        ("draw", [PUZZLE], {"circuit": True, "part": "oracle"}, "--circuit --part oracle"),
        ("draw", [PUZZLE], {"tree": True}, "--tree"),
        ("draw", [PUZZLE], {"success": True}, "--success"),
        ("draw", [PUZZLE], {"amplitudes": True, "iterations": 2}, "--amplitudes --iterations 2"),
    ],
    ids=range(11),
)
def test_documents_agree(cli, command, arguments, keywords, flags):
    document = getattr(qcage, command)(*arguments, **keywords)
    assert document == cli(command, *arguments, *flags.split())
    assert ElementTree.fromstring(document._repr_svg_()).tag.endswith("svg")


def test_comparisons_agree(cli):
    comparison = qcage.estimate(PUZZLE, compare=True)
    assert comparison.rows == numbers(cli.json("estimate", PUZZLE, "--compare"))["rows"]
    assert repr(comparison) == cli("estimate", PUZZLE, "--compare").rstrip()
    assert "solutions=" in qcage.estimate(PUZZLE, compare=True, solutions=1).left_out["tree"]


def test_branches_agree(cli):
    board = cli.json("solve", PUZZLE)["solutions"][0]
    branch = qcage.explain(PUZZLE, board, encoding="tree").branch
    report = cli.json("explain", PUZZLE, "--encoding=tree", f"--board={board}")
    assert asdict(branch) == report["branch"]
    assert branch.end == "solution"


def test_graphs_agree_and_have_no_picture_without_colours(cli):
    graph = qcage.generate("graph", 9, seed=3, density=0.5)
    assert graph == cli("generate", "graph", 9, "--seed=3", "--density=0.5")
    assert graph._repr_svg_() is None


def test_reports_agree(cli):
    assert qcage.estimate(PUZZLE, level=0) == numbers(cli.json("estimate", PUZZLE, "-O0"))
    ahead = qcage.estimate(PUZZLE, lookahead=1, start_probability=0.25)
    assert ahead == numbers(
        cli.json("estimate", PUZZLE, "--lookahead=1", "--start-probability=.25")
    )
    assert (ahead["lookahead"], ahead["start_probability_basis"]) == (1, "assumed")
    assert ahead["t_total"] == ahead["total"]["t"] + ahead["rotation_t"]["total"]

    solved = cli.json("solve", PUZZLE, "--seed", 1)
    assert solved.items() <= vars(qcage.solve(PUZZLE, seed=1)).items()
    hint = cli.json("solve", PUZZLE, "--hint")["hint"]
    assert qcage.solve(PUZZLE, hint=True).hint == hint is not None

    explained = qcage.explain(PUZZLE, numpy.array(ANSWER), encoding="cells")
    words = ["explain", PUZZLE, "--board", "213/321/132", "--encoding", "cells"]
    assert list(map(asdict, explained.checks)) == cli.json(*words)["checks"]
    assert f"{explained}\n" == cli(*words)

    proved = numbers(cli.json("verify", SEARCH, "--puzzle", PUZZLE))
    assert proved.items() <= vars(qcage.verify(SEARCH, PUZZLE)).items()

    textbook = ROOT / "tests/released/2x2-textbook.qasm"
    report = cli.json("simulate", textbook, "--shots", 50, "--seed", 2, "--top", 3)
    run = qcage.simulate(textbook, 50, 2, top=3)
    assert report == {key: getattr(run, key) for key in report}

    decoded = qcage.decode(textbook, run)
    counts = json.dumps(run)
    outcomes = cli.json("decode", textbook, "-", stdin=counts)["outcomes"]
    assert list(map(asdict, decoded)) == [{**it, "objective": None} for it in outcomes]
    assert cli("decode", textbook, "-", stdin=counts).endswith(f"{decoded}\n")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: qcage.simulate(SEARCH, shot=1), "`shot`; did you mean `shots`"),
        (lambda: qcage.simulate(SEARCH, shots=0), "`shots=0`: this needs 1 or more"),
        (lambda: qcage.simulate(str(SEARCH)), r"pass `Path\("),
        (lambda: qcage.verify(SEARCH, level=0), "unknown keyword `level`"),
        (lambda: qcage.draw(PUZZLE, solved=True, circuit=True), "`solved` does not go with `circ"),
        (lambda: qcage.draw(PUZZLE, success=True, iterations=1), "`solutions=` with `iterations=`"),
        (lambda: qcage.draw(PUZZLE).save("board.png"), "SVG, not PNG"),
        (lambda: qcage.generate("kenkem", 3), "kenken"),
        (lambda: qcage.generate("kenken"), "size"),
    ],
    ids=range(9),
)
def test_mistakes_are_told_in_pythons_terms(call, words):
    with pytest.raises(qcage.InputError, match=words) as refusal:
        call()
    assert " --" not in str(refusal.value).replace(" -->", "")


def test_qiskits_circuits_are_simulated_exactly():
    circuit = qiskit.QuantumCircuit(3)
    circuit.ry(numpy.pi / 3, 0)
    circuit.cx(0, 2)
    exact = pytest.approx({"000": 0.75, "101": 0.25})
    assert qcage.simulate(circuit).probabilities == exact
    assert qcage.simulate(circuit, probabilities=True) == exact
    assert sum(qcage.simulate(circuit, 10).values()) == 10
    assert "75.0%" in qcage.simulate(circuit, probabilities=True)._repr_svg_()

    circuit.rx(qiskit.circuit.Parameter("unbound"), 0)
    with pytest.raises(qcage.InputError, match="cannot write the circuit"):
        qcage.simulate(circuit)


def test_a_circuit_keeps_its_puzzle_on_the_way_through_qiskit():
    search = qcage.compile(PUZZLE)
    circuit = search.to_qiskit()
    assert qcage.verify(circuit)
    assert qcage.verify(search.oracle(), PUZZLE)
    assert qcage.decode(circuit, qcage.simulate(circuit, top=1))[0].board == ANSWER


def test_counts_are_decoded_in_all_their_forms():
    forms = [
        {numpy.str_("1000100"): numpy.int64(90), numpy.str_("0000100"): numpy.int64(10)},
        {68: 90, 4: 10},
        {"0b1000100": 0.9, "0b100": 0.1},
        [{(0, 0, 1, 0, 0, 0, 1): 90, (0, 0, 1, 0, 0, 0, 0): 10}],
        qiskit.result.QuasiDistribution({68: 0.9, 4: 0.1}),
    ]
    for counts in [*forms, *map(str, forms)]:
        best, other = outcomes = qcage.decode(SEARCH, counts)
        assert (best.board, other.bits) == (ANSWER, "0000100")
        assert best.count == pytest.approx(9 * other.count)
        assert "90.0%" in outcomes._repr_svg_()
    assert pickle.loads(pickle.dumps(outcomes)) == outcomes


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_results_are_decoded_whole():
    search = qcage.compile(PUZZLE)
    circuit = qiskit.transpile(search.to_qiskit(), basis_gates=["u", "cx"], optimization_level=0)
    results = [AerSimulator().run(circuit, shots=8).result()]
    if qiskit.__version__.startswith("0."):
        from qiskit.primitives import Sampler

        results.append(Sampler().run(circuit, shots=8).result())
    else:
        from qiskit_aer.primitives import SamplerV2

        result = SamplerV2().run([circuit], shots=8).result()
        results += [result, result[0], result[0].data, result[0].data.result]
    for result in results:
        assert [it.board for it in search.decode(result)] == [ANSWER]


def test_reversed_keys_get_a_warning():
    with pytest.warns(UserWarning, match="all shots would be solutions.*`reversed="):
        assert not qcage.decode(SEARCH, {"0010001": 100})[0].valid
    assert qcage.decode(SEARCH, {"0010001": 100}, reversed=True)[0].valid
