# /// script
# requires-python = ">=3.10"
# dependencies = ["qblaze", "qiskit", "qiskit-aer"]
# ///
"""Times `qcage simulate` beside qblaze, Aer and a bare C loop, and prints Markdown tables.

    scripts/uv run benches/simulator/compare_simulators.py [--cpu] [--avx2] [PART ...]

The parts are sparse, shapes, tree, dense and planes.

qcage is timed as a whole process, with reading and 1,024 shots. The peers are timed on circuits
that are loaded already. Each time is the best of a few runs, or of one that takes seconds. It needs
cargo and a C compiler; QCAGE=path skips the build.
"""

from __future__ import annotations

import argparse
import math
import random
import subprocess
import tempfile
from pathlib import Path

from qblaze_calls import calls_for, replay
from qiskit import QuantumCircuit, qasm2, transpile
from qiskit_aer import AerSimulator
from searches import SHAPES, search
from timing import best_time, milliseconds, prepare, row, table, time_qcage

HERE = Path(__file__).resolve().parent
TOFFOLIS = ["x", "h", "ry", "cx", "cz", "ccx"]


def time_qblaze(circuit: QuantumCircuit) -> float:
    """It measures nothing."""
    calls = calls_for(circuit.remove_final_measurements(inplace=False))
    return best_time(lambda: replay(calls))


def time_aer(circuit: QuantumCircuit) -> float:
    simulator = AerSimulator(method="statevector")
    return best_time(lambda: simulator.run(circuit, shots=1024).result().get_counts())


def save(circuit: QuantumCircuit, path: Path) -> Path:
    path.write_text(qasm2.dumps(circuit))
    return path


def compare(name: str, peer: float, ours: float) -> None:
    row(name, milliseconds(peer), milliseconds(ours), f"{peer / ours:,.1f}×")


def flattened(circuit: QuantumCircuit, basis: list[str]) -> QuantumCircuit:
    """Each gate replaced by its definition, in place. Qiskit's transpiler also reorders them."""
    flat = circuit.copy_empty_like()
    for step in circuit.data:
        if step.name in [*basis, "measure"]:
            flat.append(step)
        else:
            flat.compose(flattened(step.operation.definition, basis), step.qubits, inplace=True)
    return flat


def sparse(scratch: Path) -> None:
    t_gates = ["x", "h", "ry", "t", "tdg", "cx"]
    table("Circuit and method", "qblaze", "qcage", "Speed-up")
    path = HERE / "grover-4x4.qasm"
    circuit = qasm2.load(path)
    # qblaze runs out of memory on T gates, so its time is always that for whole Toffolis.
    peer = time_qblaze(flattened(circuit, TOFFOLIS))
    compare("grover-4x4, default", peer, time_qcage(path, method="folded"))
    compare("grover-4x4, `gates`", peer, time_qcage(path, "--method=gates"))
    for name, flat in {
        "flattened to Toffolis": flattened(circuit, TOFFOLIS),
        "flattened to H, T and CX": flattened(circuit, t_gates),
        "transpiled to H, T and CX": transpile(circuit, basis_gates=t_gates, optimization_level=0),
    }.items():
        ours = time_qcage(save(flat, scratch / "flat.qasm"), "--method=gates")
        compare(f"The same, {name}", peer, ours)
    compare("The same, transpiled, default", peer, time_qcage(scratch / "flat.qasm"))
    path = HERE / "grover-5x5-once.qasm"
    peer = time_qblaze(flattened(qasm2.load(path), TOFFOLIS))
    ours = time_qcage(path, "--method=gates", "--max-memory=1GiB")
    compare("grover-5x5-once, `gates`", peer, ours)


def shapes(scratch: Path) -> None:
    table("Search, by `gates`", "qblaze", "qcage", "Speed-up")
    searches = {name: search(*shape) for name, shape in SHAPES.items()}
    for name, circuit in {"grover-4x4": qasm2.load(HERE / "grover-4x4.qasm"), **searches}.items():
        flat = flattened(circuit, TOFFOLIS)
        peer = time_qblaze(flat)
        for form, written in {
            name: circuit,
            "The same, flattened to Toffolis": flat,
            "The same, transpiled to Toffolis": transpile(
                circuit, basis_gates=TOFFOLIS, optimization_level=0
            ),
        }.items():
            path = save(written, scratch / "search.qasm")
            compare(form, peer, time_qcage(path, "--method=gates"))


def tree(_: Path) -> None:
    table("Circuit and method", "qblaze", "qcage", "Speed-up")
    for path in sorted(HERE.glob("tree-*.qasm")):
        peer = time_qblaze(qasm2.load(path))
        compare(f"{path.stem}, `gates`", peer, time_qcage(path, "--method=gates"))
        compare(f"{path.stem}, default", peer, time_qcage(path))


def entangled(width: int, layers: int) -> QuantumCircuit:
    """Layers of random one-qubit gates, each followed by CX on random pairs."""
    chance, circuit = random.Random(width), QuantumCircuit(width)
    for _ in range(layers):
        for qubit in range(width):
            circuit.u(*(chance.uniform(0, math.tau) for _ in range(3)), qubit)
        order = chance.sample(range(width), width)
        circuit.cx(order[::2], order[1::2])
    return circuit


def fourier(width: int) -> QuantumCircuit:
    """The transform of a random state, since that of a basis state is never entangled."""
    circuit = entangled(width, layers=1)
    for target in reversed(range(width)):
        circuit.h(target)
        for control in range(target):
            circuit.cp(math.pi / 2 ** (target - control), control, target)
    for qubit in range(width // 2):
        circuit.swap(qubit, width - 1 - qubit)
    return circuit


def dense(scratch: Path) -> None:
    table("Circuit", "Aer", "qcage", "Speed-up")
    for width in (20, 24):
        for name, circuit in [("QFT", fourier(width)), ("20 random layers", entangled(width, 20))]:
            circuit.measure_all()
            ours = time_qcage(save(circuit, scratch / "dense.qasm"), method="gates")
            compare(f"{name}, {width} qubits", time_aer(circuit), ours)


def random_search(width: int, toffolis: int) -> QuantumCircuit:
    """One iteration, whose oracle scrambles the qubits and then needs every one of them."""
    chance, scramble, ladder = (
        random.Random(0),
        QuantumCircuit(2 * width),
        QuantumCircuit(2 * width),
    )
    for _ in range(toffolis - (width - 1)):
        scramble.ccx(*chance.sample(range(width), 3))
    for qubit in range(1, width):
        ladder.ccx(width + qubit - 1 if qubit > 1 else 0, qubit, width + qubit)
    all_ones = ladder.copy()
    all_ones.z(-1)
    all_ones.compose(ladder.inverse(), inplace=True)

    circuit, searched = QuantumCircuit(2 * width), range(width)
    circuit.h(searched)
    circuit.compose(scramble.compose(all_ones).compose(scramble.inverse()), inplace=True)
    circuit.h(searched)
    circuit.x(searched)
    circuit.compose(all_ones, inplace=True)
    circuit.x(searched)
    circuit.h(searched)
    circuit.measure_all()
    return circuit


def bare_loop_rate(words: int, scratch: Path) -> float:
    program = scratch / "loop"
    flags = ["-O3", "-march=native", "-funroll-loops", f"-DWORDS={words}"]
    subprocess.check_call(["cc", *flags, HERE / "toffoli_loop.c", "-o", program])
    return float(subprocess.check_output(program))


def planes(scratch: Path) -> None:
    """Only the oracle's first half is counted, since qcage proves that the second undoes it."""
    width, toffolis = 28, 1000
    path = save(random_search(width, toffolis), scratch / "search.qasm")
    bare = max(bare_loop_rate(words, scratch) for words in (16, 32, 64))
    one, two = (
        2**width * toffolis / time_qcage(path, f"--threads={threads}", method="folded")
        for threads in (1, 2)
    )
    table("Toffolis on bit planes", "Billion gate-states a second", "Ratio")
    row("A bare C loop, at its best plane size", f"{bare / 1e9:.0f}", "")
    row("`folded`, one thread", f"{one / 1e9:.0f}", f"{one / bare:.2f} of the loop")
    row("`folded`, two threads", f"{two / 1e9:.0f}", f"{two / one:.2f}× one thread")


def main() -> None:
    parts = {"sparse": sparse, "shapes": shapes, "tree": tree, "dense": dense, "planes": planes}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="all by default")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, on a busy machine")
    parser.add_argument("--avx2", action="store_true", help="build qcage without AVX-512")
    arguments = parser.parse_args()
    prepare(arguments.cpu, arguments.avx2)
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.parts or parts:
            parts[name](Path(scratch))


if __name__ == "__main__":
    main()
