"""One puzzle's searches on one device, at each number of iterations."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from . import _core, circuits
from .compiled import Compiled, build
from .devices import Device, is_quick_to_optimise
from .errors import InputError, LimitError
from .forecasts import Forecast, forecast
from .options import Options

if TYPE_CHECKING:
    from qiskit import QuantumCircuit

# Qiskit's placement and routing are random. This many CX are shared among the tries.
_TRANSPILED_CX = 4000
_MOST_SEEDS = 8


@dataclass(frozen=True)
class Trial:
    """A search in the device's gates."""

    compiled: Compiled
    circuit: QuantumCircuit
    forecast: Forecast


class Searches:
    def __init__(self, puzzle: str, options: Options, device: Device) -> None:
        if options.get("part") not in (None, "search"):
            raise InputError("only a whole search can be run; leave out `part`")
        if options.get("qasm") not in (None, 2, "2"):
            raise InputError("a backend is given a circuit, and no file; leave out `qasm`")
        self.device, self._puzzle, self._flat = device, puzzle, options.get("flat")
        self._options = {**options, "flat": None, "verify": False}
        self.asked: int | None = None
        if options.get("iterations") is not None:
            asked = build(puzzle, self._options).resources
            self.asked = asked["iterations"]
            self._options.update(iterations=None, encoding=asked["encoding"])

        self._full = build(puzzle, self._options)
        if self._full.resources["iteration"]["measurements"]:
            raise InputError(
                "measured ANDs are for fault-tolerant machines, and take more two-qubit gates; "
                "leave out `toffoli` and `shallow`, or run the circuit of `compile` yourself"
            )
        encoding = self._full.resources["encoding"]
        self._options.update(encoding=encoding, bound=self._full.resources["bound"])
        if self._full.resources["qubits"] > device.width and not device.holds_any_width(encoding):
            self._narrow()

        resources = self._full.resources
        self.encoding, self.most = encoding, resources["iterations"]
        self.iteration_cx = resources["iteration"]["cx"]
        self.preparation_cx = resources["total"]["cx"] - self.most * self.iteration_cx
        self.width = resources["qubits"]
        count, self._success = resources["solution_count"], resources["success_probability"]
        self.guess: float = resources["start_probability"] or 0.0
        """The share of solutions in the prepared state."""
        # What was only assumed sets the schedule, and need not be true.
        is_assumed = resources["start_probability_basis"] == "assumed"
        proof = self._full.verify() if is_assumed else None
        if proof and proof.solution_count is not None:
            count, self._success = proof.solution_count, proof.success_probability
            unassumed = {**self._options, "solutions": None, "start_probability": None}
            self.guess = (
                build(puzzle, unassumed).resources["start_probability"] or 0.0
                if encoding == "tree"
                else count / resources["search_space"]
            )
        self.floor = (count or 0) / 2 ** resources["search_qubits"]
        """The share of solutions among random bits."""
        self._angle = math.asin(math.sqrt(self.guess))

    def ideal(self, iterations: int) -> float:
        """The share of solutions without noise."""
        if self._is_full(iterations):
            return self._success or 0.0
        return math.sin((2 * min(iterations, 2**1000) + 1) * self._angle) ** 2

    def rough(self, iterations: int, survival: float) -> float:
        """The share of solutions, if each iteration leaves this much of an ideal search's gain."""
        left = math.pow(survival, min(iterations, 2**1000))
        return left * self.ideal(iterations) + (1 - left) * self.guess

    def best_count(self, survival: float) -> int:
        """The iterations at which `rough` is highest."""
        if self.asked is not None:
            return self.asked
        if survival >= 1 or self.most <= 1:
            return self.most
        if survival <= 0 or self._angle == 0:
            return 1
        # Where sin²((2k + 1)·angle) · survival^k is level.
        peak = (math.atan(4 * self._angle / -math.log(survival)) / self._angle - 1) / 2
        counts = {min(max(it, 1), self.most) for it in (math.floor(peak), math.ceil(peak))}
        return max(sorted(counts), key=lambda count: self.rough(count, survival))

    def trial(self, iterations: int) -> Trial:
        device, routing = self.device, self._routing
        options = {**self._options, "variant": routing.variant if routing else None}
        if not self._is_full(iterations):
            options["iterations"] = iterations
            if self.encoding != "tree":
                options["solutions"] = self._full.resources["solution_count"]
        compiled = build(self._puzzle, {**options, "flat": self._flat})
        if routing:
            qasm, qubits = routing.qasm(options)
            source = circuits.to_qiskit(qasm)
            circuit = device.translate(source, qubits)
        else:
            source, cx = compiled.to_qiskit(), compiled.resources["total"]["cx"]
            is_worthwhile = device.is_noisy and is_quick_to_optimise(source)
            seeds = min(_TRANSPILED_CX // (cx + 1) + 1, _MOST_SEEDS) if is_worthwhile else 1
            tries = [device.transpile(source, seed) for seed in range(seeds)]
            circuit = min(tries, key=device.gate_errors) if seeds > 1 else tries[0]
        circuit.metadata = source.metadata

        ideal = self.ideal(iterations)
        if device.is_ideal:
            return Trial(compiled, circuit, Forecast(1.0, ideal, "ideal"))
        return Trial(compiled, circuit, forecast(circuit, device.calibration, ideal, self.floor))

    @cached_property
    def _routing(self) -> _core.Routing | None:
        device = self.device.calibration.for_routing() if self.device.is_noisy else None
        return _core.route(self._puzzle, self._options, device) if device else None

    def _is_full(self, iterations: int) -> bool:
        return self.asked is None and iterations == self.most

    def _narrow(self) -> None:
        device, width = self.device, self._full.resources["qubits"]
        self._options["max_qubits"] = device.width
        try:
            self._full = build(self._puzzle, self._options)
        except LimitError:
            which = "" if device.is_whole else " in the largest working part"
            other = "" if self._options["encoding"] == "tree" else ', try `encoding="tree"`'
            raise LimitError(
                f"the circuit has {width} qubits, and cannot be narrowed to the {device.width}"
                f"{which} of {device.name}; take a smaller puzzle{other}, or use `qcage.solve`"
            ) from None
