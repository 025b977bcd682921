"""The plainest `tree` circuit for a KenKen, as a figure to beat.

It lists every cage, shares nothing between options, and uncomputes all that it can. Only its gates
are counted: 3 CX for a Toffoli, and 1 for a controlled Hadamard. The solution is used for one
thing: its weight, which sets the number of iterations.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Union

# True, False, or a qubit and whether it is negated.
Literal = Union[bool, tuple[int, bool]]

BEAM_WIDTH = 30


@dataclass
class Cage:
    cells: list[tuple[int, int]]
    digits: list[tuple[int, ...]]
    # For each filling, a bit for each digit of each line that it takes.
    claims: list[int]


@dataclass
class Size:
    qubits: int
    iterations: int
    cx: int


def holds(target: int, op: str, digits: Sequence[int]) -> bool:
    if op == "?":
        return any(holds(target, one, digits) for one in ("+*-/" if len(digits) == 2 else "+*"))
    if op == "-":
        return 2 * max(digits) - sum(digits) == target
    if op == "/":
        return max(digits) ** 2 == target * math.prod(digits)
    return (math.prod(digits) if op == "*" else sum(digits)) == target


def listed(size: int, cage: dict[str, Any]) -> Cage:
    result = Cage([(row, column) for row, column in cage["cells"]], [], [])
    for digits in itertools.product(range(1, size + 1), repeat=len(result.cells)):
        if holds(cage["target"], cage["op"], digits):
            claims = {
                line * size + digit - 1
                for (row, column), digit in zip(result.cells, digits)
                for line in (row, size + column)
            }
            if len(claims) == 2 * len(digits):
                result.digits.append(digits)
                result.claims.append(sum(1 << claim for claim in claims))
    return result


def ordered(cages: list[Cage]) -> list[Cage]:
    """A beam search for the order that branches least, judged from pairs of cages alone."""
    every = range(len(cages))
    fits = [[1.0] * len(cages) for _ in cages]
    for i, j in itertools.combinations(every, 2):
        a, b = cages[i].claims, cages[j].claims
        share = sum(not x & y for x in a for y in b) / len(a) / len(b)
        fits[i][j] = fits[j][i] = max(1e-3, share)
    start = tuple(float(len(cage.claims)) for cage in cages)
    beam: list[tuple[float, tuple[int, ...], tuple[float, ...]]] = [(0.0, (), start)]
    for _ in cages:
        best: dict[frozenset[int], tuple[float, float, tuple[int, ...], tuple[float, ...]]] = {}
        for (score, order, left), j in itertools.product(beam, every):
            if j in order:
                continue
            after = tuple(left[k] * fits[j][k] for k in every)
            cost = score + math.log(1 + left[j] * (1 - 1 / len(cages[j].claims)))
            placed = frozenset((*order, j))
            outlook = cost + 0.5 * sum(math.log(1 + after[k]) for k in every if k not in placed)
            if placed not in best or best[placed][0] > outlook:
                best[placed] = (outlook, cost, (*order, j), after)
        beam = [entry[1:] for entry in sorted(best.values())[:BEAM_WIDTH]]
    return [cages[j] for j in beam[0][1]]


def negated(literal: Literal) -> Literal:
    return not literal if isinstance(literal, bool) else (literal[0], not literal[1])


class Preparation:
    """Counts the CX and the qubits of the cages' registers, prepared one after another."""

    def __init__(self, cages: list[Cage]) -> None:
        widths = [(len(cage.claims) - 1).bit_length() for cage in cages]
        self.search = self.width = sum(widths)
        self.cx = 0
        self.free: list[int] = []
        self.used: dict[int, int] = {}
        self.alive: Literal = True
        for place, (cage, end) in enumerate(zip(cages, itertools.accumulate(widths))):
            register = range(end - widths[place], end)
            later = 0
            for other in cages[place + 1 :]:
                for claims in other.claims:
                    later |= claims
            self.choose(register, cage.claims)
            self.record(register, [claims & later for claims in cage.claims])

    def take(self) -> int:
        if self.free:
            return self.free.pop()
        self.width += 1
        return self.width - 1

    def both(self, a: Literal, b: Literal, ands: dict[frozenset[Literal], int]) -> Literal:
        if a is False or b is False or a == negated(b):
            return False
        if a is True or b is True or a == b:
            return b if a is True else a
        key = frozenset((a, b))
        if key not in ands:
            ands[key] = self.take()
            self.cx += 3
        return (ands[key], False)

    def undo(self, ands: dict[frozenset[Literal], int]) -> None:
        self.cx += 3 * len(ands)
        self.free += ands.values()

    def control(self, literals: list[Literal], most: int) -> None:
        """A gate that takes up to `most` controls, under all the literals."""
        if False in literals or any(negated(literal) in literals for literal in literals):
            return
        literals = list(dict.fromkeys(literal for literal in literals if literal is not True))
        ands: dict[frozenset[Literal], int] = {}
        while len(literals) > most:
            literals[:2] = [self.both(literals[0], literals[1], ands)]
        self.cx += (0, 1, 3)[len(literals)]
        self.undo(ands)

    def walk(
        self,
        bits: Sequence[int],
        wanted: Callable[[int], bool],
        visit: Callable[[int, Literal], None],
        at: Literal,
        node: int = 0,
    ) -> None:
        """Visits each wanted value of `bits`, under a literal that says whether they have it."""
        if not bits:
            return visit(node, at)
        for bit in (0, 1):
            if wanted((2 * node + bit) << len(bits) - 1):
                ands: dict[frozenset[Literal], int] = {}
                here = self.both(at, (bits[-1], not bit), ands)
                self.walk(bits[:-1], wanted, visit, here, 2 * node + bit)
                self.undo(ands)
        return None

    def choose(self, register: range, options: list[int]) -> None:
        """Each bit is a coin where both halves have an open option, and is forced where one has."""
        ands: dict[frozenset[Literal], int] = {}
        leaves: list[Literal] = [False] * (1 << len(register))
        for option, claims in enumerate(options):
            leaves[option] = True
            for resource in sorted(self.used):
                if claims >> resource & 1:
                    leaves[option] = self.both(leaves[option], (self.used[resource], True), ands)
        levels = [leaves]
        while len(levels[0]) > 1:
            pairs = zip(levels[0][::2], levels[0][1::2])
            levels.insert(0, [negated(self.both(negated(a), negated(b), ands)) for a, b in pairs])
        if levels[0][0] is not True:
            flag = self.take()
            self.control([self.alive, levels[0][0]], 2)
            self.alive = (flag, False)
        for depth in range(len(register)):
            self.decide(register, depth, levels[depth + 1], len(options))
        self.undo(ands)

    def decide(self, register: range, depth: int, halves: list[Literal], options: int) -> None:
        def visit(node: int, at: Literal) -> None:
            low, high = halves[2 * node : 2 * node + 2]
            self.control([at, low, high], 1)
            self.control([at, negated(low), high], 2)

        def has_high_half(node: int) -> bool:
            return (2 * node + 1) << len(register) - depth - 1 < options

        self.walk(register[len(register) - depth :], has_high_half, visit, self.alive)

    def record(self, register: range, options: list[int]) -> None:
        claimed = {r for claims in options for r in range(claims.bit_length()) if claims >> r & 1}
        self.used.update({r: self.take() for r in sorted(claimed) if r not in self.used})

        def visit(option: int, at: Literal) -> None:
            for _ in range(bin(options[option]).count("1")):
                self.control([at], 2)

        if claimed:
            self.walk(register, lambda option: option < len(options), visit, True)


def size(puzzle: dict[str, Any], solution: list[list[int]]) -> Size:
    """The whole search, for a puzzle as `qcage convert --json` writes it."""
    cages = ordered([listed(puzzle["size"], cage) for cage in puzzle["cages"]])
    taken = coins = 0
    for cage in cages:
        chosen = cage.digits.index(tuple(solution[row][column] for row, column in cage.cells))
        is_open = [not claims & taken for claims in cage.claims]
        for bit in range((len(is_open) - 1).bit_length()):
            coins += any(is_open[(chosen >> bit ^ 1) << bit :][: 1 << bit])
        taken |= cage.claims[chosen]
    iterations = math.ceil(math.pi / 4 / math.asin(2 ** (-coins / 2)) - 0.5 - 1e-9)
    made = Preparation(cages)
    each = 2 * made.cx + 6 * made.search - 11
    return Size(max(made.width, 2 * made.search), iterations, made.cx + iterations * each)
