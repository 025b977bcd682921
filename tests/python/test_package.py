"""The Python package, as it is installed from its wheel."""

import doctest
import json
import pickle
import subprocess
import sys
import sysconfig
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy
import pytest
import qiskit
from qiskit.quantum_info import Statevector

import qcage

ROOT = Path(__file__).parents[2]
BOXES = [(3, "+", [0, 1]), (1, "", [3]), (2, "", [2])]
ANSWER = [[2, 1, 3], [3, 2, 1], [1, 3, 2]]


def example(name):
    return ROOT / "examples" / f"{name}.puzzle"


def test_text_paths_and_boxes_give_the_file_that_the_command_writes(cli, tmp_path):
    text = example("3x3").read_text(encoding="utf-8")
    saved_by_powershell = tmp_path / "3x3.txt"
    saved_by_powershell.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    boxes = [(3, "+", range(2)), [6, "×", {2, 4, 5}], (numpy.int64(3), "*", numpy.array([3, 6]))]
    expected = cli("compile", example("3x3"))
    for puzzle in [text, example("3x3"), saved_by_powershell, [*boxes, (1, "-", (7, 8))]]:
        assert qcage.compile(puzzle).qasm == expected


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({"encoding": "cells", "level": 0}, "--encoding cells -O0"),
        ({"iterations": 2**70, "solutions": 2}, f"--iterations {2**70} --solutions 2"),
        ({"max_qubits": 21, "toffoli": "exact"}, "--max-qubits 21 --toffoli exact"),
        ({"flat": True, "iterations": numpy.int8(1)}, "--flat --iterations 1"),
    ],
)
def test_keywords_mean_what_flags_do(cli, keywords, flags):
    compiled = qcage.compile(example("4x4"), **keywords)
    assert compiled.qasm == cli("compile", example("4x4"), *flags.split())


def test_resources_are_numbers_at_any_size(cli):
    resources = qcage.compile(example("9x9"), "choices").resources
    estimate = cli.json("estimate", example("9x9"), "--encoding=choices")
    assert resources.keys() == estimate.keys()
    assert resources["search_space"] == int(estimate["search_space"]) > 2**64
    assert resources["total"]["cx"] > resources["iterations"] * resources["iteration"]["cx"]


def test_a_simulation_is_seeded_and_names_its_method():
    search = qcage.compile(example("3x3"), iterations=3)
    counts = search.simulate(300, 5, method="gates")
    assert (counts.method, sum(counts.values())) == ("gates", 300)
    assert counts == search.simulate(300, 5, method="gates") != search.simulate(300, 6)
    assert [it.board for it in search.decode(counts) if it.valid] == [ANSWER]


def test_decode_takes_qiskits_other_keys_and_bits_that_name_no_board():
    search = qcage.compile(example("3x3"))
    best, stray = search.decode({0b1000100: numpy.int64(7), "0x44": 1, "1111111": 2})
    assert (best.board, best.count, best.valid) == (ANSWER, 8, True)
    assert (stray.board, stray.count, stray.valid) == (None, 2, False)


def test_the_oracle_marks_the_bits_that_decode_to_the_solution():
    search = qcage.compile(example("3x3"))
    oracle, width = search.oracle(), search.resources["search_qubits"]
    circuit = qiskit.QuantumCircuit(oracle.num_qubits)
    circuit.h(range(width))
    signs = Statevector(circuit.compose(oracle)).data[: 2**width] * 2 ** (width / 2)
    assert abs(signs) == pytest.approx(1)
    marked = {int(bits): 1 for bits in numpy.flatnonzero(signs.real < 0)}
    assert [it.board for it in search.decode(marked)] == [ANSWER]


def test_verify_reads_the_gates():
    search = qcage.compile(BOXES, encoding="cells")
    assert search.verify()
    verdict = replace(search, qasm=search.qasm.replace("2  r2c1", "1  r2c1")).verify()
    assert not verdict
    assert (verdict.condition, verdict.counterexample) == ("oracle", [[1, 2], [2, 1]])


def test_solve_says_what_found_the_board(cli):
    assert qcage.solve(example("3x3")).board == ANSWER
    assert qcage.solve(example("9x9"), encoding="choices").method == "proof"
    digits = qcage.solve(example("iq-digits-120"))
    assert digits.backend == "native"
    assert digits.solutions == cli.json("solve", example("iq-digits-120"))["solutions"]
    assert len(qcage.solve("kenken 2\nfree r1c1 r1c2 r2c1 r2c2", all=True).solutions) == 2


@pytest.mark.parametrize("name", ["3x3", "iq-digits-001"])
def test_a_board_draws_itself_and_is_plain_data(cli, name):
    board = qcage.solve(example(name)).board
    assert board._repr_svg_() == cli("draw", example(name), "--solved")
    assert ElementTree.fromstring(board._repr_svg_()).tag.endswith("svg")
    assert cli("solve", example(name)).startswith(str(board))
    assert json.loads(json.dumps(board)) == pickle.loads(pickle.dumps(board)) == board


@pytest.mark.parametrize(
    ("puzzle", "keywords", "error", "words"),
    [
        ("kenken 2\n3+ r1c1 r1c3", {}, qcage.InputError, r"<text>:2:9(.|\n)*\^\^\^\^"),
        ([*BOXES, (1, "", [3])], {}, qcage.InputError, "<boxes>:5:"),
        (str(example("2x2")), {}, qcage.InputError, r"pass `Path\("),
        ([(4, "+", [0, 1]), *BOXES[1:]], {}, qcage.NoSolutionError, "4\\+ r1c1 r1c2"),
        (example("4x4"), {"max_qubits": 1}, qcage.LimitError, r"`max_qubits=\d+`"),
        ("#" * 2**21, {}, qcage.LimitError, "1 MiB"),
        (BOXES, {"encoding": "bits"}, qcage.InputError, "`encoding='bits'`: .*choices.* or "),
        (BOXES, {"max_qbits": 9}, TypeError, "`max_qbits`; did you mean `max_qubits`"),
        ("kenken 2\n3+ A1 B1\n3+ A2 B2", {}, qcage.InputError, '`letters="rows"`'),
        (BOXES, {"iterations": -1}, qcage.InputError, "0 or more"),
        (BOXES, {"iterations": 1.5}, TypeError, "`iterations=1.5`: .*whole number"),
        (example("missing"), {}, FileNotFoundError, "missing"),
        (None, {}, TypeError, "NoneType"),
    ],
    ids=range(13),
)
def test_a_mistake_is_an_exception_with_its_cause(puzzle, keywords, error, words):
    with pytest.raises(error, match=words):
        qcage.compile(puzzle, **keywords)


@pytest.mark.parametrize("counts", [{"0110": 0.5}, {"01": 1}, {"0110": -1}, ["0110"]])
def test_bad_counts_are_refused(counts):
    with pytest.raises(qcage.InputError):
        qcage.compile(BOXES, encoding="cells").decode(counts)


def test_the_package_needs_no_qiskit():
    script = f"import qcage, sys; qcage.solve({BOXES}); sys.exit('qiskit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_command_is_installed(cli):
    command = Path(sysconfig.get_path("scripts")) / "qcage"
    solved = subprocess.run([command, "solve", example("3x3"), "--json"], capture_output=True)
    assert json.loads(solved.stdout)["solutions"] == [ANSWER]
    assert subprocess.run([command, "solve", "missing"], capture_output=True).returncode == 2
    assert cli("--version").split() == ["qcage", qcage.__version__]


@pytest.mark.parametrize("page", ["docs/python.md", "docs/tutorial.md", None])
def test_the_examples_in_the_docs_run(page, monkeypatch):
    text = (ROOT / page).read_text(encoding="utf-8") if page else qcage.__doc__
    if qiskit.__version__.startswith("0."):
        text = text.partition("This part needs the current Qiskit.")[0]
    monkeypatch.chdir(ROOT)
    examples = doctest.DocTestParser().get_doctest(text, {}, str(page), page, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 0 == failed
