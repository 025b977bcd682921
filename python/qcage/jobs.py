"""Submits a search to a backend, and reads the job's result.

Credentials stay with Qiskit: a backend or a service arrives here already logged in.
"""

from __future__ import annotations

import sys
import time
import warnings
from collections.abc import Mapping
from typing import Any

from . import planning, puzzles
from .circuits import HEADER_KEY
from .devices import DENSE_QUBITS, MATRIX_PRODUCT_STATE
from .errors import InputError, JobError, OptionError
from .options import whole
from .outcomes import decode
from .planning import Plan
from .runs import Run

# A job carries these and its header in the circuit's metadata, so that its ID is enough to read it.
_GUESS_KEY = "qcage_guess"
_FLOOR_KEY = "qcage_floor"

# Seconds until the first word on a job's progress, between later ones, and between looks at it.
_QUIET = 10.0
_REMINDER = 60.0
_LONGEST_PAUSE = 5.0

# Seconds before each attempt to read a status.
_RETRY_PAUSES = (0.0, 1.0, 4.0)


def run(
    puzzle: puzzles.Puzzle | Plan,
    backend: Any = None,
    shots: int | None = None,
    *,
    seed: int | None = None,
    force: bool = False,
    options: Any = None,
    **circuit: Any,
) -> Run:
    """Runs the search on Aer, a fake backend or IBM's hardware, and checks each measured board.

    Unless `iterations` is given, it takes as many as are best under the backend's noise.

    Args:
        puzzle: A puzzle, or a `Plan`, which is submitted as it is.
        backend: IBM's backends and their fakes go through the runtime's Sampler, and any other
            through its own `run`.
        shots: By default a `default_shots` that was set in the options, the plan's, or 1,024.
        seed: For a simulated backend.
        force: Go ahead with a job that is too large, or whose result is expected to be noise.
        options: For the Sampler, as a dictionary or `SamplerOptions`, on top of the plan's. On
            hardware, dynamical decoupling is on unless they turn it off.
        circuit: Keywords that choose the circuit, as in `compile`.

    Raises:
        LimitError: The circuit is too wide, too long or too noisy. Nothing has been submitted.
        JobError: The job failed or was cancelled.
    """
    if seed is not None:
        seed = whole("seed", seed, bits=63)  # Aer takes no more.
    if isinstance(puzzle, Plan):
        if circuit or (backend is not None and backend is not puzzle.backend):
            raise OptionError(
                "a plan has its circuit and its backend; name `shots=`, or make a new plan"
            )
        chosen = planning.adjusted(puzzle, shots, options, force)
    else:
        chosen = planning.plan(puzzle, backend, shots, force=force, options=options, **circuit)
    outcomes = (_through_sampler if chosen._device.uses_sampler else _directly)(chosen, seed)
    outcomes.plan = puzzle if isinstance(puzzle, Plan) and puzzle == chosen else chosen
    return outcomes


def fetch(job_id: str, service: Any = None) -> Run:
    """Waits for a job that `run` submitted to IBM, and decodes it.

    `service` is a `QiskitRuntimeService`: by default, that of Qiskit's saved account.

    Raises:
        InputError: The account has no such job, or `run` did not submit it.
        JobError: The job failed, was cancelled, or has no result.
    """
    from qiskit_ibm_runtime import QiskitRuntimeService
    from qiskit_ibm_runtime.exceptions import RuntimeJobNotFound

    try:
        job = (QiskitRuntimeService() if service is None else service).job(job_id)
    except RuntimeJobNotFound as error:
        raise InputError(f"this account has no job {job_id}") from error
    return _read(job)


def _through_sampler(chosen: Plan, seed: int | None) -> Run:
    from qiskit.transpiler import TranspilerError
    from qiskit_ibm_runtime import Sampler

    device = chosen._device
    if device.is_remote:
        mode, circuit = device.backend, chosen.circuit.copy()
    else:
        mode, circuit = (
            device.model_for(chosen.circuit),
            device.with_idle_time(chosen.circuit).copy(),
        )
    circuit.metadata = _metadata(chosen)
    options = chosen._settings.for_job(device, chosen.shots, seed)
    if unused := chosen._settings.without_effect(device):
        names = ", ".join(unused)
        warnings.warn(f"these `options` have no effect on {device.name}: {names}", stacklevel=3)

    try:
        job = Sampler(mode=mode, options=options).run([circuit], shots=chosen.shots)
    except TranspilerError as error:
        raise OptionError(
            f"the Sampler cannot decouple or twirl this circuit on {device.name}: {error.message}. "
            "Turn that off in `options`"
        ) from error
    if device.is_remote:
        print(
            f"Submitted {chosen.shots:,} shots to {device.name}. To pick the job up later: "
            f"qcage.fetch({job.job_id()!r})",
            flush=True,
        )
    return _read(job)


def _status(job: Any) -> str:
    """A wait can last hours, so one request that fails does not end it."""
    from qiskit.exceptions import QiskitError

    for pause in _RETRY_PAUSES:
        time.sleep(pause)
        try:
            status = job.status()
        except (QiskitError, OSError) as error:
            failure = error
        else:
            return str(getattr(status, "name", status))
    raise JobError(
        f"the status of the job cannot be read: {failure}. It may still run, and "
        f"`qcage.fetch({job.job_id()!r})` picks it up"
    ) from failure


def _metadata(chosen: Plan) -> dict[str, Any]:
    floor = {_FLOOR_KEY: chosen._shares.baseline} if chosen.iterations == 0 else {}
    return {**chosen.circuit.metadata, _GUESS_KEY: chosen.guess, **floor}


def _directly(chosen: Plan, seed: int | None) -> Run:
    device, circuit = chosen._device, chosen.circuit
    settings: dict[str, Any] = {} if seed is None else {"seed_simulator": seed}
    encoding = chosen.compiled.resources["encoding"]
    if circuit.num_qubits > DENSE_QUBITS and device.holds_any_width(encoding):
        settings["method"] = MATRIX_PRODUCT_STATE
    job = device.backend.run(device.with_idle_time(circuit), shots=chosen.shots, **settings)
    result = _result(job)
    if not result.success:
        raise JobError(f"the job {job.job_id()} failed: {result.status}")
    return _run_of(job, _metadata(chosen), result.get_counts())


def _read(job: Any) -> Run:
    result = _result(job)
    if result is None or (hasattr(result, "__len__") and len(result) == 0):
        raise JobError(f"the job {job.job_id()} has no result, or IBM no longer keeps it")
    try:
        metadata = result[0].metadata["circuit_metadata"]
        _, bits = metadata[HEADER_KEY], result[0].data.result
    except (AttributeError, LookupError, TypeError):
        raise InputError(f"the job {job.job_id()} was not submitted by `qcage.run`") from None
    if not hasattr(bits, "get_counts"):
        raise JobError(f"the job {job.job_id()} has measured signals, and not bits")
    return _run_of(job, metadata, bits.get_counts())


def _result(job: Any) -> Any:
    from qiskit.exceptions import QiskitError

    status = _wait(job)
    if status == "CANCELLED":
        raise JobError(f"the job {job.job_id()} was cancelled")
    try:
        return job.result()
    except QiskitError as error:
        what = "failed" if status == "ERROR" else "cannot be read"
        raise JobError(f"the job {job.job_id()} {what}: {error.message}") from error


def _wait(job: Any) -> str:
    """Says on standard error how a long wait is going, and returns the job's last status."""
    start, pause = time.monotonic(), 0.01
    told, next_word = None, 0.0
    while True:
        status = _status(job)
        if status in ("DONE", "CANCELLED", "ERROR"):
            return status
        waited = time.monotonic() - start
        if waited >= _QUIET and (status != told or waited >= next_word):
            minutes, seconds = divmod(round(waited), 60)
            progress = f"Job {job.job_id()} is {status.lower()}, after {minutes}:{seconds:02}."
            print(progress, file=sys.stderr, flush=True)
            told, next_word = status, waited + _REMINDER
        time.sleep(pause)
        pause = min(max(pause, waited / 20), _LONGEST_PAUSE)


def _run_of(job: Any, metadata: Mapping[str, Any], counts: Mapping[str, int]) -> Run:
    if not counts:
        raise JobError(f"the job {job.job_id()} has no shots")
    finished = Run(decode(metadata[HEADER_KEY], counts))
    finished.job_id, finished.guess = job.job_id(), metadata.get(_GUESS_KEY)
    finished._floor = metadata.get(_FLOOR_KEY)
    return finished
