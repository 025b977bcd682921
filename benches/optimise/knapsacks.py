"""Counts the oracle calls that a rising bound needs to reach a knapsack's optimum, without gates.

Each leaf's weight is exact, and each shot is drawn by Grover's formula. Items are decided in order
of value for weight. The tree and its leaning coins are those of Wilkening et al., arXiv 2310.06623.
"""

from __future__ import annotations

import math
import random
from dataclasses import dataclass

Packing = tuple[int, ...]


@dataclass(frozen=True)
class Knapsack:
    weights: list[int]
    values: list[int]
    capacity: int

    @classmethod
    def random(cls, size: int, seed: int) -> Knapsack:
        """Weights and values from 1 to 50, and room for half the weight."""
        draw = random.Random(seed)
        items = [(draw.randint(1, 50), draw.randint(1, 50)) for _ in range(size)]
        weights, values = [it[0] for it in items], [it[1] for it in items]
        return cls(weights, values, sum(weights) // 2)

    def text(self) -> str:
        def total(factors: list[int]) -> str:
            return " + ".join(f"{factor}*x{at}" for at, factor in enumerate(factors))

        names = " ".join(f"x{at}" for at in range(len(self.weights)))
        return (
            f"problem\nvar {names} in 0..1\n"
            f"{total(self.weights)} <= {self.capacity}\nmaximize {total(self.values)}\n"
        )


def _solutions(
    knapsack: Knapsack, bound: int, best: Packing, draw: random.Random
) -> dict[tuple[int, int], tuple[float, Packing]]:
    """For each weight and value that passes: its probability, and one of its packings."""
    items = sorted(zip(knapsack.weights, knapsack.values), key=lambda it: it[0] / it[1])
    bias = len(items) / 4 if best else 0
    repeat = (bias + 1) / (bias + 2)
    layer: dict[tuple[int, int], tuple[float, Packing]] = {(0, 0): (1.0, ())}
    for at, (own_weight, own_value) in enumerate(items):
        rest = sum(value for _, value in items[at + 1 :])
        following: dict[tuple[int, int], tuple[float, Packing]] = {}
        for (weight, value), (probability, packing) in layer.items():
            fits = weight + own_weight <= knapsack.capacity
            is_open = value + rest >= bound, fits and value + own_value + rest >= bound
            for bit in (bit for bit in (0, 1) if is_open[bit]):
                share = probability
                if is_open[1 - bit]:
                    share *= repeat if best and best[at] == bit else 1 - repeat
                key = weight + bit * own_weight, value + bit * own_value
                total, kept = following.get(key, (0.0, ()))
                is_taken = draw.random() * (total + share) < share
                following[key] = total + share, (*packing, bit) if is_taken else kept
        layer = following
    return layer


def climb(knapsack: Knapsack, seed: int) -> tuple[int, int, int]:
    """The optimum, the oracle calls and the shots."""
    draw, bound, calls, shots = random.Random(seed), 0, 0, 0
    best: Packing = ()
    while found := _solutions(knapsack, bound, best, draw):
        shares = [share for share, _ in found.values()]
        angle, ceiling = math.asin(math.sqrt(min(1, sum(shares)))), 1.0
        while True:
            iterations = draw.randrange(math.ceil(ceiling))
            calls, shots = calls + iterations, shots + 1
            if draw.random() < math.sin((2 * iterations + 1) * angle) ** 2:
                break
            ceiling *= 1.2
        key = draw.choices(list(found), shares)[0]
        bound, best = key[1] + 1, found[key][1]
    return bound - 1, calls, shots
