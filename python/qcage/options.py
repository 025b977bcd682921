"""Keyword arguments, checked and gathered for the native module."""

from __future__ import annotations

import operator
from dataclasses import dataclass
from typing import Literal, SupportsIndex

from .errors import InputError

DEFAULT_SHOTS = 1024

Encoding = Literal["choices", "cells"]
Toffoli = Literal["relative", "exact"]
Letters = Literal["rows", "columns"]


def whole(name: str, number: SupportsIndex, least: int = 0, bits: int | None = 64) -> int:
    """A plain `int` in range, from one of Python's or NumPy's."""
    value = operator.index(number)
    if value < least:
        raise InputError(f"`{name}` must be {least} or more")
    if bits is not None and value >> bits:
        raise InputError(f"`{name}` must be below 2^{bits}")
    return value


@dataclass
class Circuit:
    """Which circuit to build. `qcage.compile` explains each field."""

    encoding: Encoding = "choices"
    level: int = 1
    iterations: int | None = None
    solutions: int | None = None
    max_qubits: int | None = None
    toffoli: Toffoli | None = None
    oracle_only: bool = False

    def __post_init__(self) -> None:
        self.level = whole("level", self.level)
        if self.iterations is not None:
            self.iterations = whole("iterations", self.iterations, bits=None)
        if self.solutions is not None:
            self.solutions = whole("solutions", self.solutions, least=1, bits=None)
        if self.max_qubits is not None:
            self.max_qubits = whole("max_qubits", self.max_qubits)


@dataclass
class Sampling:
    shots: int
    seed: int | None

    def __post_init__(self) -> None:
        self.shots = whole("shots", self.shots, least=1)
        if self.seed is not None:
            self.seed = whole("seed", self.seed, bits=63)  # Aer takes no more.
