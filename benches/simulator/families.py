"""Families of circuits whose states stay small, written as a user of Qiskit would write them."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Sequence

from qiskit import QuantumCircuit
from qiskit.circuit.library import grover_operator


def w_state(width: int) -> QuantumCircuit:
    circuit = QuantumCircuit(width)
    circuit.x(0)
    for qubit in range(1, width):
        angle = math.acos(math.sqrt(1 / (width - qubit + 1)))
        circuit.ry(-angle, qubit)
        circuit.cz(qubit - 1, qubit)
        circuit.ry(angle, qubit)
    for qubit in range(1, width):
        circuit.cx(qubit, qubit - 1)
    return circuit


def bernstein_vazirani(width: int) -> QuantumCircuit:
    circuit = QuantumCircuit(width)
    circuit.x(-1)
    circuit.h(range(width))
    circuit.cx(sorted(random.Random(width).sample(range(width - 1), width // 2)), -1)
    circuit.h(range(width - 1))
    return circuit


def ghz_with_parity_checks(width: int) -> QuantumCircuit:
    """Each check is measured in mid-circuit on one ancilla, which is then reset."""
    circuit = QuantumCircuit(width + 1, width - 1)
    circuit.h(0)
    circuit.cx(range(width - 1), range(1, width))
    for qubit in range(width - 1):
        circuit.cx([qubit, qubit + 1], width)
        circuit.measure(width, qubit)
        circuit.reset(width)
    return circuit


def add(circuit: QuantumCircuit, a: Sequence[int], b: Sequence[int], carry: int) -> None:
    """Adds `a` to `b`, by Cuccaro's ripple of majorities (quant-ph/0410184)."""
    columns = list(zip([carry, *a], b, a))
    for below, own, addend in columns:
        circuit.cx(addend, [own, below])
        circuit.ccx(below, own, addend)
    for below, own, addend in reversed(columns):
        circuit.ccx(below, own, addend)
        circuit.cx(addend, below)
        circuit.cx(below, own)


def inputs(width: int, used: int, superposed: int) -> QuantumCircuit:
    """Random values on the first qubits, of which some are in superposition."""
    chance, circuit = random.Random(width), QuantumCircuit(width)
    circuit.x(chance.sample(range(used), used // 2))
    for qubit in chance.sample(range(used), superposed):
        circuit.h(qubit)
    return circuit


def adder(bits: int, superposed: int) -> QuantumCircuit:
    circuit = inputs(2 * bits + 1, 2 * bits, superposed)
    add(circuit, range(bits), range(bits, 2 * bits), 2 * bits)
    return circuit


def multiplier(bits: int, superposed: int) -> QuantumCircuit:
    """Long multiplication, modulo 2 to the `bits`."""
    circuit = inputs(4 * bits + 1, 2 * bits, superposed)
    a, b, total, row = (range(start, start + bits) for start in range(0, 4 * bits, bits))
    for shift in range(bits):
        kept = bits - shift
        circuit.ccx([a[shift]] * kept, b[:kept], row[:kept])
        add(circuit, row[:kept], total[shift:], 4 * bits)
        circuit.ccx([a[shift]] * kept, b[:kept], row[:kept])
    return circuit


def fourier(circuit: QuantumCircuit, qubits: Sequence[int], sign: int = 1) -> None:
    """The transform without its swaps or, with a sign of -1, its inverse."""
    steps = [(low, high) for high in range(len(qubits)) for low in range(high + 1)]
    for low, high in steps[::-sign]:
        if low == high:
            circuit.h(qubits[high])
        else:
            circuit.cp(sign * math.pi / 2 ** (high - low), qubits[low], qubits[high])


def fourier_adder(bits: int, superposed: int) -> QuantumCircuit:
    """Draper's adder (quant-ph/0008033)."""
    circuit, total = inputs(2 * bits, bits, superposed), range(bits, 2 * bits)
    fourier(circuit, total)
    for high in range(bits):
        for low in range(high + 1):
            circuit.cp(math.pi / 2 ** (high - low), low, total[high])
    fourier(circuit, total, -1)
    return circuit


def modular_exponentiation(bits: int, counting: int) -> QuantumCircuit:
    """Finds the order of 2 modulo 2 to the `bits`, less 1, where doubling is a rotation."""
    circuit = QuantumCircuit(counting + bits)
    circuit.h(range(counting))
    circuit.x(counting)
    for control in range(counting):
        step = pow(2, counting - 1 - control, bits)
        for place in reversed(range(bits - 1)):
            pair = (counting + (place + offset) * step % bits for offset in (0, 1))
            circuit.cswap(control, *pair)
    fourier(circuit, range(counting), -1)
    return circuit


def dicke_state(width: int, weight: int) -> QuantumCircuit:
    """All strings of one weight, by controlled rotations (Bärtschi and Eidenbenz, 1904.07358)."""
    circuit = QuantumCircuit(width)
    circuit.x(range(width - weight, width))
    for last in reversed(range(1, width)):
        for ones in range(1, min(weight, last) + 1):
            target, angle = last - ones, 2 * math.acos(math.sqrt(ones / (last + 1)))
            circuit.cx(target, last)
            if ones == 1:
                circuit.cry(angle, last, target)
            else:
                circuit.mcry(angle, [last, target + 1], target)
            circuit.cx(target, last)
    return circuit


def quantum_walk(bits: int, steps: int) -> QuantumCircuit:
    """A coined walk on a cycle, whose increment carries along a ladder of ancillas."""
    circuit, position = QuantumCircuit(2 * bits), range(1, bits + 1)
    carries = [0, *range(bits + 1, 2 * bits)]
    for _ in range(steps):
        circuit.h(0)
        for is_backwards in (False, True):
            circuit.x(0)
            if is_backwards:
                circuit.x(position)
            for place in range(bits - 1):
                circuit.ccx(carries[place], position[place], carries[place + 1])
            for place in reversed(range(bits)):
                circuit.cx(carries[place], position[place])
                if place > 0:
                    circuit.ccx(carries[place - 1], position[place - 1], carries[place])
            if is_backwards:
                circuit.x(position)
    return circuit


def qiskit_grover(width: int) -> QuantumCircuit:
    oracle, zeros = QuantumCircuit(width), random.Random(width).sample(range(width), width // 2)
    oracle.x(zeros)
    oracle.h(-1)
    oracle.mcx(list(range(width - 1)), width - 1)
    oracle.h(-1)
    oracle.x(zeros)
    circuit, iteration = QuantumCircuit(width), grover_operator(oracle)
    circuit.h(range(width))
    for _ in range(int(math.pi / 4 * 2 ** (width / 2))):
        circuit.compose(iteration, inplace=True)
    return circuit


def simon(bits: int) -> QuantumCircuit:
    circuit, secret = QuantumCircuit(2 * bits), random.Random(bits).sample(range(bits), bits // 2)
    circuit.h(range(bits))
    circuit.cx(range(bits), range(bits, 2 * bits))
    circuit.cx(secret[0], [bits + place for place in secret])
    circuit.h(range(bits))
    return circuit


def phase_estimation(bits: int) -> QuantumCircuit:
    circuit = QuantumCircuit(bits + 1)
    circuit.x(bits)
    circuit.h(range(bits))
    for qubit in range(bits):
        circuit.cp(math.tau * pow(2, bits - 1 - qubit, 7) / 7, qubit, bits)
    fourier(circuit, range(bits)[::-1], -1)
    return circuit


def excitations(orbitals: int, count: int) -> QuantumCircuit:
    """Unitary coupled cluster: single excitations, each as two exponentials of Pauli strings."""
    circuit = QuantumCircuit(orbitals)
    circuit.x(range(4))
    for step in range(count):
        low, high = step % 4, 4 + step * 7 % (orbitals - 4)
        ladder = [(qubit, qubit + 1) for qubit in range(low, high)]
        for in_x, in_y, sign in [(low, high, 1), (high, low, -1)]:
            turned = QuantumCircuit(orbitals)
            turned.h(in_x)
            turned.rx(math.pi / 2, in_y)
            for control, target in ladder:
                turned.cx(control, target)
            circuit.compose(turned, inplace=True)
            circuit.rz(sign * (0.3 + step / count), high)
            circuit.compose(turned.inverse(), inplace=True)
    return circuit


def givens_rotations(orbitals: int, layers: int) -> QuantumCircuit:
    """Three particles hop along a line."""
    circuit = QuantumCircuit(orbitals)
    circuit.x([0, orbitals // 2, orbitals - 1])
    for layer in range(layers):
        for low in range(layer % 2, orbitals - 1, 2):
            circuit.h(low)
            circuit.cx(low, low + 1)
            circuit.ry(0.3 + low / orbitals, [low, low + 1])
            circuit.cx(low, low + 1)
            circuit.h(low)
    return circuit


def phase_polynomial(width: int, ancillas: int) -> QuantumCircuit:
    """A full register, phases that are computed on ancillas, and then a layer of Hadamards."""
    circuit, compute = QuantumCircuit(width + ancillas), QuantumCircuit(width + ancillas)
    circuit.ry(1, range(width))
    circuit.cx(range(width - 1), range(1, width))
    for place in range(ancillas):
        compute.ccx(place % width, (place + 3) % width, width + place)
    circuit.compose(compute, inplace=True)
    for place in range(ancillas):
        circuit.cp(0.5, width + place, (place + 1) % width)
    circuit.compose(compute.inverse(), inplace=True)
    circuit.h(range(width))
    return circuit


#: Each family, and the arguments of a small and a large circuit.
FAMILIES: dict[str, tuple[Callable[..., QuantumCircuit], tuple[int, ...], tuple[int, ...]]] = {
    "W state": (w_state, (30,), (380,)),
    "Bernstein-Vazirani": (bernstein_vazirani, (30,), (280,)),
    "GHZ with checks": (ghz_with_parity_checks, (20,), (400,)),
    "Ripple adder": (adder, (10, 4), (200, 16)),
    "Multiplier": (multiplier, (5, 4), (32, 16)),
    "Fourier adder": (fourier_adder, (6, 2), (14, 5)),
    "Modular exponentiation": (modular_exponentiation, (5, 6), (23, 15)),
    "Dicke state": (dicke_state, (10, 3), (40, 4)),
    "Quantum walk": (quantum_walk, (5, 10), (12, 300)),
    "Qiskit's Grover": (qiskit_grover, (5,), (12,)),
    "Simon": (simon, (5,), (10,)),
    "Phase estimation": (phase_estimation, (6,), (20,)),
    "Excitations": (excitations, (12, 8), (32, 56)),
    "Givens rotations": (givens_rotations, (10, 6), (32, 12)),
    "Phase polynomial": (phase_polynomial, (8, 4), (20, 30)),
}
