"""The peer: one KenKen phase oracle over binary cells, from Qiskit's library and transpiler.

Each cage is a table, with one multi-controlled X for each of its fillings, and each pair of cells
in a line is compared. The computing half is mirrored, so its Toffolis may have relative phases.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from typing import Any

from qiskit import QuantumCircuit, transpile
from qiskit.circuit import Qubit
from qiskit.synthesis import synth_mcx_2_clean_kg24

Json = dict[str, Any]
Pair = tuple[int, int]


def meets_clue(target: int, operator: str, digits: tuple[int, ...]) -> bool:
    *rest, largest = sorted(digits)
    if operator == "*":
        return math.prod(digits) == target
    if operator == "-":
        return largest - sum(rest) == target
    return largest == target * math.prod(rest) if operator == "/" else sum(digits) == target


class Oracle:
    """With `lean`, each line is reduced to one flag, which saves qubits and costs gates."""

    def __init__(self, puzzle: Json, lean: bool) -> None:
        self.size: int = puzzle["size"]
        self.bits = max(1, (self.size - 1).bit_length())
        self.circuit = QuantumCircuit(self.size**2 * self.bits)
        self.free: list[Qubit] = []
        if not lean:
            # The pairs' flags serve as scratch first, so that the cages can run side by side.
            self.free = self.take(self.size**2 * (self.size - 2))
        self.compared: set[Pair] = set()

        flags = [self.cage(cage) for cage in puzzle["cages"]]
        for line in self.lines():
            flags += self.line(line, lean)
        computed = len(self.circuit.data)
        self.circuit.h(flags[-1])
        self.wide_and(flags[:-1], flags[-1])
        self.circuit.h(flags[-1])
        self.undo(0, computed)

    def transpiled(self) -> QuantumCircuit:
        # Otherwise Qiskit would borrow cells that are not yet in use as clean ancillas.
        options = {"qubits_initially_zero": False, "seed_transpiler": 1}
        return transpile(self.circuit, basis_gates=["u", "cx"], optimization_level=2, **options)

    def cell(self, index: int) -> list[Qubit]:
        return list(self.circuit.qubits[index * self.bits : (index + 1) * self.bits])

    def lines(self) -> Iterator[range]:
        size = self.size
        yield from (range(row * size, (row + 1) * size) for row in range(size))
        yield from (range(column, size * size, size) for column in range(size))

    def take(self, count: int) -> list[Qubit]:
        while len(self.free) < count:
            self.free.append(Qubit())
            self.circuit.add_bits(self.free[-1:])
        return [self.free.pop(0) for _ in range(count)]

    def undo(self, start: int, end: int) -> None:
        for step in reversed(self.circuit.data[start:end]):
            self.circuit.append(step.operation.inverse(), step.qubits, copy=False)

    def flip_if_equal(self, qubits: list[Qubit], value: int, flag: Qubit) -> None:
        circuit = self.circuit
        zeros = [qubit for place, qubit in enumerate(qubits) if not value >> place & 1]
        for qubit in zeros:
            circuit.x(qubit)
        if len(qubits) <= 3:
            (circuit.cx, circuit.rccx, circuit.rcccx)[len(qubits) - 1](*qubits, flag)
        else:
            # Maslov's ladder, of 6k - 12 CX.
            count, [rung], start = min(3, len(qubits) - 2), self.take(1), len(circuit.data)
            (circuit.rccx if count == 2 else circuit.rcccx)(*qubits[:count], rung)
            self.flip_if_equal([*qubits[count:], rung], -1, flag)
            self.undo(start, start + 1)
            self.free.append(rung)
        for qubit in zeros:
            circuit.x(qubit)

    def wide_and(self, controls: list[Qubit], flag: Qubit) -> None:
        gates = synth_mcx_2_clean_kg24(len(controls))
        scratch = self.take(gates.num_qubits - len(controls) - 1)
        self.circuit.compose(gates, [*controls, flag, *scratch], inplace=True)
        self.free += scratch

    def cage(self, cage: Json) -> Qubit:
        places = cage["cells"]
        cells = [row * self.size + column for row, column in places]
        pairs = itertools.combinations(range(len(cells)), 2)
        rivals = [(a, b) for a, b in pairs if any(i == j for i, j in zip(places[a], places[b]))]
        self.compared |= {(cells[a], cells[b]) for a, b in rivals}
        [flag], qubits = self.take(1), [qubit for cell in cells for qubit in self.cell(cell)]
        for digits in itertools.product(range(1, self.size + 1), repeat=len(cells)):
            is_apart = all(digits[a] != digits[b] for a, b in rivals)
            if is_apart and meets_clue(cage["target"], cage["op"], digits):
                code = sum(digit - 1 << self.bits * at for at, digit in enumerate(digits))
                self.flip_if_equal(qubits, code, flag)
        return flag

    def line(self, line: range, lean: bool) -> list[Qubit]:
        # In this order, pairs that share no cell come together.
        places = itertools.combinations(range(self.size), 2)
        pairs = [(line[a], line[b]) for a, b in sorted(places, key=lambda it: sum(it) % self.size)]
        pairs = [pair for pair in pairs if pair not in self.compared]
        flags, start = self.take(len(pairs)), len(self.circuit.data)
        for (a, b), flag in zip(pairs, flags):
            self.circuit.cx(self.cell(a), self.cell(b))
            self.flip_if_equal(self.cell(b), 0, flag)
            self.circuit.x(flag)
            self.circuit.cx(self.cell(a), self.cell(b))
        if not lean or len(flags) <= 1:
            return flags
        end, [whole] = len(self.circuit.data), self.take(1)
        if len(flags) <= 3:
            self.flip_if_equal(flags, -1, whole)
        else:
            self.wide_and(flags, whole)
        self.undo(start, end)
        self.free += flags
        return [whole]
