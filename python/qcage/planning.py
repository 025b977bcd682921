"""Chooses the circuit that does best on a backend, and refuses one that has no chance."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from . import puzzles, refusals
from .compiled import Compiled
from .devices import Device
from .errors import Error, LimitError
from .forecasts import SURVIVAL_EXPONENT, Forecast
from .options import DEFAULT_SHOTS, whole
from .sampler_options import Settings
from .searches import Searches, Trial
from .significance import shots_needed
from .verifying import Verification, verify_transpiled

if TYPE_CHECKING:
    from qiskit import QuantumCircuit

# IBM's estimate of the seconds that it takes to load a job.
_JOB_OVERHEAD = 2.0

# Another count of iterations is tried if it promises this share of the best so far.
_PROMISING = 0.8

# A fidelity that is not worth routing for.
_NEGLIGIBLE = 1e-6


@dataclass(frozen=True, repr=False)
class Plan:
    """What `run` submits, and how it is expected to do. What is unknown is `None`."""

    compiled: Compiled
    circuit: QuantumCircuit
    """The search, in the backend's gates and on its qubits."""
    verification: Verification
    """The verdict on `circuit`, or for a simulator without noise on `compiled`."""
    shots: int
    guess: float
    """The share of shots that the preparation alone would make solutions."""
    options: Any
    """For the Sampler."""
    _settings: Settings = field(compare=False)
    _device: Device = field(compare=False)
    _forecast: Forecast = field(compare=False)
    _shares: refusals.Shares = field(compare=False)
    _is_forced: bool = field(compare=False)

    @property
    def backend(self) -> Any:
        return self._device.backend

    @property
    def iterations(self) -> int:
        return self.compiled.resources["iterations"]

    @property
    def fidelity(self) -> float | None:
        """The chance that a shot meets no fault: in a gate, in readout, or by decay."""
        return self._forecast.fidelity

    @property
    def expected(self) -> float | None:
        """The forecast share of shots that are solutions."""
        return self._forecast.expected

    @property
    def method(self) -> Literal["ideal", "simulated", "estimated"] | None:
        """How `expected` was found."""
        return self._forecast.method

    @property
    def unknown(self) -> tuple[str, ...]:
        """What the forecast needs and the backend does not report."""
        return self._forecast.unknown

    @property
    def shots_needed(self) -> int | None:
        """About how many shots make the result stand out: without an iteration, from random bits.

        It is `None` also if no number would.
        """
        return None if self.expected is None else shots_needed(self.expected, self._shares.baseline)

    @property
    def seconds(self) -> float | None:
        """The processor time of the job, by IBM's formula for its quota."""
        if self._forecast.duration is None:
            return None
        pause = self._settings.get("execution.rep_delay")
        pause = self._device.repetition_delay if pause is None else pause
        return _JOB_OVERHEAD + self.shots * (pause + self._forecast.duration)

    def __repr__(self) -> str:
        lines = [
            f"Plan for {self._device.name}: {self.iterations} iteration"
            f"{'' if self.iterations == 1 else 's'} of `{self.compiled.resources['encoding']}`, "
            f"{self.circuit.num_nonlocal_gates():,} gates on two or more qubits, "
            f"{self.verification.verdict}."
        ]
        if self.expected is not None:
            lines.append(
                f"Forecast ({self.method}): a shot is a solution with probability "
                f"{self.expected:.2g}. The preparation alone gives {self.guess:.2g}."
            )
        if self.unknown:
            if self.expected is None:
                effect = "There is no forecast"
            elif self._forecast.counts_decay:
                effect = "It takes some qubits to decay as the worst one does"
            else:
                effect = "It leaves out decay"
            lines.append(f"{effect}, for lack of: {', '.join(self.unknown)}.")
        if self.seconds is not None:
            lines.append(f"{self.shots:,} shots take about {self.seconds:.1f} s of processor time.")
        return "\n".join(lines)


def plan(
    puzzle: puzzles.Puzzle,
    backend: Any,
    shots: int | None = None,
    *,
    force: bool = False,
    options: Any = None,
    **circuit: Any,
) -> Plan:
    """Does all that `run` does before it submits, and takes the same arguments but for `seed`."""
    device = Device(backend)
    settings = Settings.read(options, device)
    shots = _shots(shots, settings, settings.twirled_shots or DEFAULT_SHOTS)
    searches = Searches(puzzles.read(puzzle, circuit), circuit, device)
    if not force:
        refusals.require_job_size(shots, None, device)
        _require_reach(searches)

    trial = _best_trial(searches, force)
    chosen = Plan(
        trial.compiled,
        trial.circuit,
        Verification(False, "undecided", None, None),
        shots,
        searches.guess,
        options,
        settings,
        device,
        trial.forecast,
        _shares(searches, trial.compiled.resources["iterations"]),
        force,
    )
    return _verified(_checked(chosen))


def adjusted(chosen: Plan, shots: int | None, options: Any, force: bool) -> Plan:
    """The plan with other shots or further options, if it is still worth submitting."""
    added = Settings.read(options, chosen._device)
    settings = added.over(Settings.read(chosen.options, chosen._device))
    if options is not None:
        chosen = replace(chosen, options=options if chosen.options is None else settings.chosen)
    shots, force = _shots(shots, added, chosen.shots), force or chosen._is_forced
    return _checked(replace(chosen, shots=shots, _settings=settings, _is_forced=force))


def _checked(chosen: Plan) -> Plan:
    device = chosen._device
    chosen._settings.twirling_for(chosen.shots)
    device.require_instruction_set(chosen.circuit)
    if chosen._is_forced:
        return chosen
    refusals.require_length(chosen.circuit.num_nonlocal_gates(), device)
    refusals.require_job_size(chosen.shots, chosen.seconds, device)
    refusals.require_time(chosen.seconds, chosen._settings.time_limit)
    if device.is_noisy and chosen.expected is not None:
        refusals.require_signal(chosen.expected, chosen._shares, chosen.shots, device)
    return chosen


def _shots(given: int | None, settings: Settings, otherwise: int) -> int:
    choices = given, settings.get("default_shots"), otherwise
    return whole("shots", next(it for it in choices if it is not None), least=1)


def _shares(searches: Searches, iterations: int) -> refusals.Shares:
    ideal, encoding = searches.ideal(iterations), searches.encoding
    if iterations == 0:
        return refusals.Shares(ideal, searches.floor, "random bits give", encoding)
    return refusals.Shares(ideal, searches.guess, "the preparation alone gives", encoding)


def _require_reach(searches: Searches) -> None:
    device = searches.device
    if not device.is_noisy:
        return
    each_cx = (1 - device.calibration.least_coupler_error(searches.width)) ** SURVIVAL_EXPONENT
    survival = each_cx**searches.iteration_cx
    count = searches.best_count(survival)
    if count == 0:
        at_best = searches.floor + each_cx**searches.preparation_cx * (
            searches.guess - searches.floor
        )
    else:
        at_best = searches.rough(count, survival)
    # Whoever asks for a number of iterations learns from the forecast what is wrong with it.
    if searches.asked is None or survival ** min(count, 2**1000) < _NEGLIGIBLE:
        cx = searches.preparation_cx + count * searches.iteration_cx
        refusals.require_reach(at_best, cx, _shares(searches, count), device)


def _best_trial(searches: Searches, force: bool) -> Trial:
    """Starts from the count that the first iteration's fidelity suggests, and climbs."""

    @cache
    def trial(count: int) -> Trial:
        if not force:
            refusals.require_length(count * searches.iteration_cx, searches.device)
        return searches.trial(count)

    if not searches.device.is_noisy or searches.asked is not None or searches.most <= 1:
        return trial(searches.best_count(1.0))
    survival = trial(1).forecast.survival
    best = searches.best_count(survival)
    for step in (1, -1):
        while (
            1 <= (other := best + step) <= searches.most
            and trial(best).forecast.method != "estimated"
            and searches.rough(other, survival) >= _PROMISING * searches.rough(best, survival)
            and trial(other).forecast.cautious_expected > trial(best).forecast.cautious_expected
        ):
            best = other
    return trial(best)


def _verified(chosen: Plan) -> Plan:
    device = chosen._device
    source = chosen.compiled
    verification = source.verify() if device.is_ideal else verify_transpiled(chosen.circuit, source)
    if verification.verdict == "wrong":
        raise Error(
            f"the circuit for {device.name} is not the search that was compiled, which is a fault "
            f"in qcage or in the transpiler: {verification.reason or verification.condition}"
        )
    if device.is_remote and not (verification or chosen._is_forced):
        raise LimitError(
            f"the circuit for {device.name} could not be verified: {verification.reason}. Take a "
            "smaller puzzle, or pass `force=True` to run it anyway"
        )
    return replace(chosen, verification=verification)
