"""Chooses the circuit that does best on a backend, and refuses one that has no chance."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import puzzles
from .compiled import Compiled, build
from .devices import Device
from .errors import LimitError
from .options import DEFAULT_SHOTS, Options, whole

if TYPE_CHECKING:
    from qiskit import QuantumCircuit

# The lower of the limits that IBM documents for one circuit.
MAX_TWO_QUBIT_GATES = 400_000

# Fewer error-free shots on a solution than this cannot be told from noise.
MIN_HITS = 10


@dataclass(frozen=True)
class Plan:
    """What `run` submits."""

    compiled: Compiled
    circuit: QuantumCircuit
    """The search, transpiled for the backend."""
    fidelity: float
    """The chance that a shot meets no error, by the backend's gate and readout error rates."""

    @property
    def iterations(self) -> int:
        return self.compiled.resources["iterations"]

    @property
    def expected(self) -> float:
        """The share of shots that meet no error and measure a solution."""
        return self.fidelity * (self.compiled.resources["success_probability"] or 0.0)


def plan(
    puzzle: puzzles.Puzzle,
    backend: Any,
    shots: int = DEFAULT_SHOTS,
    *,
    force: bool = False,
    **circuit: Any,
) -> Plan:
    """Does all that `run` does before it submits, and takes the same arguments."""
    device, shots = Device(backend), whole("shots", shots, least=1)
    search = _Search(puzzles.read(puzzle, circuit), circuit, device)

    may_be_noise = device.is_noisy and not force

    def fit(iterations: int) -> Plan:
        compiled = search.compiled(iterations)
        if not force:
            _require_length(compiled)
        fitted = device.fit(compiled.to_qiskit())
        return Plan(compiled, fitted, device.fidelity(fitted))

    if may_be_noise:
        # No routing can beat the device's best gate, so this refuses the hopeless without a wait.
        flawless = (1 - device.least_two_qubit_error) ** search.iteration_cx
        at_best = max(search.expected(count, flawless) for count in search.promising(flawless))
        _require_signal(at_best, search, shots)

    plans = {}
    if device.is_noisy and search.has_choice:
        plans[1] = fit(1)
    counts = search.promising(plans[1].fidelity if plans else 1.0)
    plans.update({count: fit(count) for count in counts - plans.keys()})
    best = max(plans.values(), key=lambda it: it.expected)
    if may_be_noise:
        _require_signal(best.expected, search, shots)
    return best


class _Search:
    """One puzzle's searches on one device, at each number of iterations."""

    def __init__(self, puzzle: str, options: Options, device: Device) -> None:
        self.device, self._puzzle, self._asked = device, puzzle, options.get("iterations")
        self._options = {**options, "iterations": None}
        self._full = build(puzzle, self._options)
        if self._full.resources["qubits"] > device.width:
            self._narrow()
        resources = self._full.resources
        self._solutions = resources["solution_count"] or 0
        self._most = resources["iterations"]
        self.iteration_cx = resources["iteration"]["cx"]
        self.luck = self._solutions / resources["search_space"]
        self._angle = math.asin(math.sqrt(self.luck))
        self.has_choice = self._asked is None and self._most > 1

    def _narrow(self) -> None:
        device, width = self.device, self._full.resources["qubits"]
        self._options = {**self._options, "max_qubits": device.width}
        try:
            self._full = build(self._puzzle, self._options)
        except LimitError:
            raise LimitError(
                f"the circuit has {width} qubits, and cannot be narrowed to the {device.width} of "
                f"{device.name}; take a smaller puzzle, or use `qcage.solve`"
            ) from None

    def promising(self, fidelity: float) -> set[int]:
        """The counts next to the best one, if each iteration has this fidelity."""
        if self._asked is not None:
            return {self._asked}
        if fidelity == 1 or not self.has_choice:
            return {self._most}
        if fidelity == 0 or self._angle == 0:
            return {1}
        # Where sin²((2k + 1)·angle) · fidelity^k is level.
        peak = (math.atan(4 * self._angle / -math.log(fidelity)) / self._angle - 1) / 2
        return {min(max(count, 1), self._most) for count in (math.floor(peak), math.ceil(peak))}

    def expected(self, iterations: int, fidelity: float) -> float:
        ideal = self.compiled(iterations).resources["success_probability"] or 0.0
        return ideal * math.pow(fidelity, min(iterations, 2**1000))

    def compiled(self, iterations: int) -> Compiled:
        if self._asked is None and iterations == self._most:
            return self._full
        options = {**self._options, "iterations": iterations, "solutions": self._solutions}
        return build(self._puzzle, options)


def _require_signal(expected: float, search: _Search, shots: int) -> None:
    # A few shots of a good circuit are no waste.
    if expected * max(shots, DEFAULT_SHOTS) >= MIN_HITS and expected >= search.luck / 2:
        return
    raise LimitError(
        f"on {search.device.name} the result would be noise: a shot would reach a solution without "
        f"an error with probability {expected:.2g} at best, and a guess does with "
        f"{search.luck:.2g}; take a smaller puzzle, or pass `force=True` to run it anyway"
    )


def _require_length(compiled: Compiled) -> None:
    if (gates := compiled.resources["total"]["cx"]) > MAX_TWO_QUBIT_GATES:
        raise LimitError(
            f"the circuit has {gates:,} CX, which is over {MAX_TWO_QUBIT_GATES:,}; give fewer "
            "`iterations`, use `qcage.solve`, or pass `force=True` to run it anyway"
        )
