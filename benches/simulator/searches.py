"""Grover searches in the manner of `grover-4x4.qasm`, but of other shapes.

The simulator's speed on that file depends on its registers, so one file alone would flatter it.
"""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Sequence

from qiskit import QuantumCircuit


def prepare(circuit: QuantumCircuit, qubits: Sequence[int], options: int) -> None:
    """An even superposition of 2ⁿ or 3·2ⁿ values."""
    if options % 3 == 0:
        *qubits, low, high = qubits
        circuit.x(high)
        circuit.ry(-2 * math.acos(math.sqrt(1 / 3)), high)
        circuit.x(high)
        circuit.ry(math.pi / 4, low)
        circuit.cx(high, low)
        circuit.ry(-math.pi / 4, low)
        circuit.x(high)
    for qubit in qubits:
        circuit.h(qubit)


def phase_on_ones(circuit: QuantumCircuit, qubits: range, first_ancilla: int) -> None:
    """Negates the states where all the qubits are 1, by a tree of Toffolis."""
    tree, left = circuit.copy_empty_like(), list(qubits)
    for ancilla in range(first_ancilla, first_ancilla + len(qubits) - 2):
        tree.ccx(left.pop(0), left.pop(0), ancilla)
        left.append(ancilla)
    circuit.compose(tree, inplace=True)
    circuit.cz(*left)
    circuit.compose(tree.inverse(), inplace=True)


def search(options: Sequence[int], checks: int) -> QuantumCircuit:
    """A register for each number of options, and an oracle that wants parities of lookups on them.

    The lookups are random, and all the parities are 1 where every register is 0.
    """
    chance = random.Random(sum(options))
    ends = [0, *itertools.accumulate((count - 1).bit_length() for count in options)]
    registers = [range(start, end) for start, end in itertools.pairwise(ends)]
    searched, flags = range(ends[-1]), range(ends[-1], ends[-1] + checks)
    preparation, lookups, step = (QuantumCircuit(flags.stop + checks - 2) for _ in range(3))

    lookups.x(flags)
    for register, count in zip(registers, options):
        prepare(preparation, register, count)
        for qubit in register:
            lookups.cx(qubit, chance.sample(flags, 5))
        for other in register[1:]:
            lookups.ccx(register[0], other, flags.stop)
            lookups.cx(flags.stop, chance.sample(flags, 5))
            lookups.ccx(register[0], other, flags.stop)

    step.compose(lookups, inplace=True)
    phase_on_ones(step, flags, flags.stop)
    step.compose(lookups.inverse(), inplace=True)
    step.compose(preparation.inverse(), inplace=True)
    step.x(searched)
    phase_on_ones(step, searched, searched.stop)
    step.x(searched)
    step.compose(preparation, inplace=True)

    circuit, iteration = QuantumCircuit(step.num_qubits, len(searched)), step.to_gate()
    iteration.name = "step"
    circuit.compose(preparation, inplace=True)
    for _ in range(int(math.pi / 4 * math.sqrt(math.prod(options)))):
        circuit.append(iteration, circuit.qubits)
    circuit.measure(searched, searched)
    return circuit


#: The options of each register, and the number of checks.
SHAPES: dict[str, tuple[list[int], int]] = {
    "15 search qubits": ([4, 6, 2, 4, 4, 2, 4, 4], 20),
    "17 search qubits": ([4, 6, 6, 2, 4, 6, 2, 4], 21),
    "18 search qubits": ([3, 6, 4, 6, 4, 3, 4, 4], 22),
}
