"""Submits a search to a backend, and reads the job's result.

Credentials stay with Qiskit: a backend or a service arrives here already logged in.
"""

from __future__ import annotations

from typing import Any

from . import puzzles
from .errors import InputError
from .options import DEFAULT_SHOTS, Sampling
from .outcomes import Outcome, decode
from .planning import Plan, plan

# The job carries its own header in the circuit's metadata, so that its ID is enough to decode it.
_HEADER_KEY = "qcage_header"


class Run(list[Outcome]):
    """The outcomes of a job, most frequent first."""

    job_id: str
    plan: Plan | None = None
    """What was submitted. `None` for a job that was fetched."""


def run(
    puzzle: puzzles.Puzzle,
    backend: Any,
    shots: int = DEFAULT_SHOTS,
    *,
    seed: int | None = None,
    force: bool = False,
    **circuit: Any,
) -> Run:
    """Runs the search on Aer, a fake backend or IBM's hardware, and checks each measured board.

    Unless `iterations` is given, it takes as many as are best under the backend's error rates.

    Args:
        backend: IBM's backends and their fakes go through the runtime's Sampler, and any other
            through its own `run`.
        seed: For a simulated backend.
        force: Go ahead with a circuit that is too long, or whose result is expected to be noise.
        circuit: Keywords that choose the circuit, as in `compile`.

    Raises:
        LimitError: The circuit is too wide, too long or too noisy. Nothing has been submitted.
    """
    sampling = Sampling(shots, seed)
    chosen = plan(puzzle, backend, shots, force=force, **circuit)
    submit = _through_sampler if _belongs_to_the_runtime(backend) else _directly
    outcomes = submit(chosen, backend, sampling)
    outcomes.plan = chosen
    return outcomes


def fetch(job_id: str, service: Any = None) -> Run:
    """Waits for a job that `run` submitted to IBM, and decodes it.

    `service` is a `QiskitRuntimeService`: by default, that of Qiskit's saved account.
    """
    if service is None:
        from qiskit_ibm_runtime import QiskitRuntimeService

        service = QiskitRuntimeService()
    return _read(service.job(job_id))


def _belongs_to_the_runtime(backend: Any) -> bool:
    """Given any other backend, the runtime's Sampler would run a model of it in Aer."""
    return any(it.__module__.startswith("qiskit_ibm_runtime.") for it in type(backend).__mro__)


def _through_sampler(chosen: Plan, backend: Any, sampling: Sampling) -> Run:
    from qiskit_ibm_runtime import IBMBackend, Sampler

    is_remote = isinstance(backend, IBMBackend)
    sampler = Sampler(mode=backend)
    if sampling.seed is not None and not is_remote:
        sampler.options.simulator.seed_simulator = sampling.seed
    chosen.circuit.metadata = {_HEADER_KEY: chosen.compiled.qasm.partition("OPENQASM")[0]}
    job = sampler.run([chosen.circuit], shots=sampling.shots)
    if is_remote:
        later = f"qcage.fetch({job.job_id()!r})"
        print(f"Submitted to {backend.name}. To pick the job up later: {later}", flush=True)
    return _read(job)


def _directly(chosen: Plan, backend: Any, sampling: Sampling) -> Run:
    seed = {} if sampling.seed is None else {"seed_simulator": sampling.seed}
    job = backend.run(chosen.circuit, shots=sampling.shots, **seed)
    return _run_of(job, chosen.compiled.decode(job.result().get_counts()))


def _read(job: Any) -> Run:
    result = job.result()[0]
    header = result.metadata.get("circuit_metadata", {}).get(_HEADER_KEY)
    if header is None:
        raise InputError(f"the job {job.job_id()} was not submitted by `qcage.run`")
    return _run_of(job, decode(header, result.data.result.get_counts()))


def _run_of(job: Any, outcomes: list[Outcome]) -> Run:
    finished = Run(outcomes)
    finished.job_id = job.job_id()
    return finished
