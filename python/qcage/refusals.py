"""The reasons not to submit a job, which `force=True` overrides."""

from __future__ import annotations

import math
from dataclasses import dataclass

from .devices import Device
from .errors import LimitError
from .options import DEFAULT_SHOTS
from .significance import shots_needed

# What IBM documents for one job.
MAX_TWO_QUBIT_GATES = 5_000_000
MAX_EXECUTIONS = 10_000_000
MAX_SECONDS = 3 * 3600

# Qiskit unrolls a circuit before it runs it, into about a kilobyte for each CX.
MAX_LOCAL_CX = 20_000_000

_OR_FORCE = "or pass `force=True` to run it anyway"


@dataclass(frozen=True)
class Shares:
    """The shares of solutions that a forecast is judged by."""

    ideal: float
    """Of the same circuit, without noise."""
    baseline: float
    """What the result has to beat."""
    source: str
    """What gives the baseline, with its verb."""
    encoding: str

    @property
    def gains_nothing(self) -> bool:
        return self.baseline > 0 and math.isclose(self.ideal, self.baseline)

    @property
    def other_encoding(self) -> str:
        return "" if self.encoding == "tree" else ', try `encoding="tree"`'

    def __str__(self) -> str:
        return f"{self.source} {self.baseline:.2g}"


def require_length(gates: int, device: Device) -> None:
    if device.is_remote and gates > MAX_TWO_QUBIT_GATES:
        limit = f"IBM's limit of {MAX_TWO_QUBIT_GATES:,}"
    elif gates > MAX_LOCAL_CX:
        limit = f"the {MAX_LOCAL_CX:,} that Qiskit can be asked to hold in memory"
    else:
        return
    raise LimitError(
        f"the circuit has {_count(gates)} two-qubit gates, which is over {limit}; give fewer "
        f"`iterations`, use `qcage.solve`, {_OR_FORCE}"
    )


def require_job_size(shots: int, seconds: float | None, device: Device) -> None:
    if device.uses_sampler and shots > MAX_EXECUTIONS:
        raise LimitError(
            f"{shots:,} shots are over IBM's limit of {MAX_EXECUTIONS:,} executions in a job; "
            f"share them among several runs of one plan, {_OR_FORCE}"
        )
    if device.is_remote and seconds is not None and seconds > MAX_SECONDS:
        raise LimitError(
            f"the job would take {seconds:,.0f} s, which is over IBM's limit of three hours; "
            f"give fewer `shots`, {_OR_FORCE}"
        )


def require_time(seconds: float | None, limit: int | None) -> None:
    if seconds is not None and limit is not None and seconds > limit:
        raise LimitError(
            f"the job would take {seconds:,.1f} s, and IBM would cancel it after the "
            f"`max_execution_time` of {limit:,} s; raise that, give fewer `shots`, {_OR_FORCE}"
        )


def require_signal(expected: float, shares: Shares, shots: int, device: Device) -> None:
    needed = shots_needed(expected, shares.baseline)
    # A few shots of a good circuit are no waste, and nor is a measurement of the baseline itself.
    if (needed is not None and needed <= max(shots, DEFAULT_SHOTS)) or shares.gains_nothing:
        return
    if needed is not None:
        reason = f"{shots:,} shots are too few to tell the result from noise"
        more = "Give as many" if needed <= MAX_EXECUTIONS else "Take a smaller puzzle"
        remedy = f"That needs about {_rounded(needed)} shots. {more}"
    elif (noiseless := shots_needed(shares.ideal, shares.baseline)) is None:
        reason = "the result would be no better than noise, since the iterations overshoot"
        remedy = "No number of shots would be enough. Leave out `iterations`"
    else:
        reason = "the result would be noise, since faults undo all that the search gains"
        remedy = (
            f"No number of shots would be enough, though {_rounded(noiseless)} shots would be "
            "without faults. Take a smaller puzzle"
        )
    raise LimitError(
        f"on {device.name} {reason}: {expected:.2g} of the shots are expected to be solutions, "
        f"and {shares}. {remedy}{shares.other_encoding}, {_OR_FORCE}"
    )


def require_reach(at_best: float, cx: int, shares: Shares, device: Device) -> None:
    """Refuses what no job could show, by a bound that needs no routing."""
    needed = shots_needed(at_best, shares.baseline)
    if (needed is not None and needed <= MAX_EXECUTIONS) or shares.gains_nothing:
        return
    raise LimitError(
        f"on {device.name} the result would be noise, since the circuit is too long: it has "
        f"{_count(cx)} CX before routing. Even on the best couplers, more than the "
        f"{MAX_EXECUTIONS:,} shots of a job would be needed to beat the {shares.baseline:.2g} that "
        f"{shares.source}. Take a smaller puzzle{shares.other_encoding}, {_OR_FORCE}"
    )


def _count(gates: int) -> str:
    return f"{gates:,}" if gates < 10**15 else "more than 10^15"


def _rounded(count: int) -> str:
    """Up, to two figures."""
    unit = 10 ** max(len(str(count)) - 2, 0)
    return f"{-(-count // unit) * unit:,}" if count < 10**12 else f"{count:.1e}"
