"""Whether solutions are measured more often than the preparation alone would give them."""

from __future__ import annotations

import math
from statistics import NormalDist

# The chance that a search which does nothing is said to stand out.
FALSE_ALARM = 0.001

# The chance that a search stands out, if it is given the shots that it is said to need.
POWER = 0.9


def stands_out(hits: int, shots: int, guess: float) -> bool:
    """An exact, one-sided binomial test of `hits` against a chance of `guess` in each shot."""
    if hits <= shots * guess:
        return False
    if guess == 0:
        return True
    ways = math.lgamma(shots + 1) - math.lgamma(hits + 1) - math.lgamma(shots - hits + 1)
    term = math.exp(ways + hits * math.log(guess) + (shots - hits) * math.log1p(-guess))
    tail = 0.0
    # Above the mean the terms only fall.
    while term > tail * 1e-12:
        tail += term
        term *= (shots - hits) / (hits + 1) * guess / (1 - guess)
        hits += 1
    return tail < FALSE_ALARM


def shots_needed(expected: float, guess: float) -> int | None:
    """About how many shots tell a share of `expected` from `guess`. `None` if it is no more."""
    # The arcsine of a share's root has a deviation of 1/(2√shots), whatever the share.
    gap = math.asin(math.sqrt(min(expected, 1))) - math.asin(math.sqrt(guess))
    if gap <= 1e-100:
        return None
    normal = NormalDist()
    return math.ceil(((normal.inv_cdf(1 - FALSE_ALARM) + normal.inv_cdf(POWER)) / (2 * gap)) ** 2)
