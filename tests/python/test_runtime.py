"""`qcage.run` through IBM's runtime, which Qiskit 0.43 lacks. Nothing here leaves the machine."""

import itertools
from pathlib import Path
from types import SimpleNamespace

import pytest
import qiskit_ibm_runtime
from qiskit import QuantumCircuit
from qiskit_ibm_runtime import Sampler, SamplerOptions
from qiskit_ibm_runtime.exceptions import RuntimeJobFailureError, RuntimeJobNotFound
from qiskit_ibm_runtime.fake_provider import FakeKingston, FakeManilaV2

import qcage

ROOT = Path(__file__).parents[2]
BOXES = [(3, "+", [0, 1]), (1, "", [3]), (2, "", [2])]


@pytest.fixture
def submissions(monkeypatch):
    """The circuit, the options and the job of each call of the Sampler."""
    seen, submit = [], Sampler.run

    def spy(sampler, circuits, **options):
        job = submit(sampler, circuits, **options)
        seen.extend(
            SimpleNamespace(circuit=circuit, job=job, options=sampler.options)
            for circuit in circuits
        )
        return job

    monkeypatch.setattr(Sampler, "run", spy)
    return seen


@pytest.fixture
def service(monkeypatch, submissions):
    """Passes a fake backend off as a real one, in an account that holds the submitted jobs."""
    service = SimpleNamespace(
        least_busy=lambda **_: FakeManilaV2(),
        job=lambda job_id: next(it.job for it in submissions if it.job.job_id() == job_id),
    )
    monkeypatch.setattr(qiskit_ibm_runtime, "IBMBackend", FakeManilaV2)
    monkeypatch.setattr(qiskit_ibm_runtime, "QiskitRuntimeService", lambda: service)
    return service


def test_what_is_submitted_fits_the_backend_and_finds_the_answer(submissions):
    backend = FakeKingston()
    outcomes = qcage.run(BOXES, backend, shots=500, seed=1, encoding="cells")
    assert outcomes[0].board == [[1, 2], [2, 1]]
    assert outcomes.plan.expected >= 0.72
    assert outcomes.plan.verification.ok
    assert outcomes[0].count / 500 == pytest.approx(outcomes.plan.expected, abs=0.06)

    # A fake backend runs whatever it is given.
    [circuit] = [it.circuit for it in submissions]
    assert circuit.count_ops()["delay"] > 0
    couplings = set(backend.coupling_map.get_edges())
    assert circuit.count_ops().keys() <= set(backend.operation_names)
    places = [tuple(circuit.find_bit(it).index for it in step.qubits) for step in circuit.data]
    assert set() < {qubits for qubits in places if len(qubits) > 1} <= couplings


def test_a_refusal_submits_nothing(submissions):
    with pytest.raises(qcage.LimitError, match="noise"):
        qcage.run(ROOT / "examples/6x6.puzzle", FakeKingston())
    assert submissions == []


def test_the_job_id_is_printed_before_the_wait_and_is_enough_to_decode(
    service, submissions, capsys, monkeypatch
):
    def interrupt(_job):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("qcage.jobs._read", interrupt)
        with pytest.raises(KeyboardInterrupt):
            qcage.run(BOXES, service.least_busy(), encoding="cells")
    job_id = submissions[0].job.job_id()
    assert f"qcage.fetch('{job_id}')" in capsys.readouterr().out
    outcomes = qcage.fetch(job_id)
    assert (outcomes.job_id, outcomes[0].board) == (job_id, [[1, 2], [2, 1]])
    assert outcomes.stands_out


@pytest.mark.parametrize(
    ("options", "decouples", "pause"),
    [
        (None, True, None),
        ({"execution": {"rep_delay": 1e-4}}, True, 1e-4),
        ({"dynamical_decoupling": {"sequence_type": "XY4"}}, True, None),
        ({"dynamical_decoupling": {"enable": False}}, False, None),
        (SamplerOptions(), True, None),
        (SamplerOptions(dynamical_decoupling={"enable": False}), False, None),
    ],
)
def test_hardware_is_decoupled_unless_the_options_say_not(
    service, submissions, options, decouples, pause
):
    before = repr(options)
    qcage.run(BOXES, service.least_busy(), 10, options=options)
    assert submissions[0].options.dynamical_decoupling.enable == decouples
    assert submissions[0].options.execution.rep_delay == pause
    assert "delay" not in submissions[0].circuit.count_ops()
    assert repr(options) == before


def test_an_unknown_option_submits_nothing(service, submissions):
    with pytest.raises(qcage.OptionError, match="decoupling_please"):
        qcage.run(BOXES, service.least_busy(), options={"decoupling_please": True})
    assert submissions == []


def test_the_processor_time_follows_ibms_formula():
    chosen = qcage.plan(BOXES, FakeManilaV2(), shots=100_000, encoding="cells", iterations=1)
    length = chosen.circuit.estimate_duration(chosen.backend.target)
    assert chosen.seconds == pytest.approx(2 + 100_000 * (250e-6 + length), rel=0.002)
    quick = qcage.plan(
        BOXES,
        FakeManilaV2(),
        shots=100_000,
        options={"execution": {"rep_delay": 50e-6}},
        encoding="cells",
        iterations=1,
    )
    assert chosen.seconds - quick.seconds == pytest.approx(20)


def test_ibms_limits_count_routed_gates_and_spare_local_runs(service, submissions, monkeypatch):
    backend, circuit = service.least_busy(), {"encoding": "cells", "iterations": 1}
    chosen = qcage.plan(BOXES, backend, **circuit)
    with pytest.raises(qcage.LimitError, match="10,000,000 executions"):
        qcage.run(chosen, shots=10_000_001)
    with pytest.raises(qcage.LimitError, match="three hours"):
        qcage.run(chosen, shots=10_000_000, options={"execution": {"rep_delay": 2e-3}})

    before, after = chosen.compiled.resources["total"]["cx"], chosen.circuit.count_ops()["cx"]
    assert before < after
    monkeypatch.setattr("qcage.refusals.MAX_TWO_QUBIT_GATES", before)
    with pytest.raises(qcage.LimitError, match=f"has {after} two-qubit gates.*IBM's limit"):
        qcage.run(BOXES, backend, **circuit)
    assert submissions == []
    monkeypatch.setattr(qiskit_ibm_runtime, "IBMBackend", FakeKingston)
    assert qcage.run(BOXES, backend, 10, **circuit).shots == 10


def job(statuses, result=None):
    """A service with one job, which goes through these statuses."""

    def finish():
        if isinstance(result, Exception):
            raise result
        return result

    job = SimpleNamespace(job_id=lambda: "j1", status=iter(statuses).__next__, result=finish)
    return SimpleNamespace(job=lambda _: job)


@pytest.mark.parametrize(
    ("status", "result", "error", "words"),
    [
        ("ERROR", RuntimeJobFailureError("too hot"), qcage.JobError, "j1 failed: too hot"),
        ("CANCELLED", None, qcage.JobError, "j1 was cancelled"),
        ("DONE", None, qcage.JobError, "has no result"),
        ("DONE", [], qcage.JobError, "has no result"),
        ("DONE", {"energy": 1}, qcage.InputError, "not submitted by"),
        ("DONE", "text", qcage.InputError, "not submitted by"),
        ("DONE", [SimpleNamespace(metadata=None)], qcage.InputError, "not submitted by"),
    ],
)
def test_a_job_that_cannot_be_read_says_why(status, result, error, words):
    with pytest.raises(error, match=words):
        qcage.fetch("j1", job([status], result))


def test_a_job_that_does_not_exist_is_named():
    def missing(job_id):
        raise RuntimeJobNotFound(job_id)

    with pytest.raises(qcage.InputError, match="no job j2"):
        qcage.fetch("j2", SimpleNamespace(job=missing))


def test_a_job_of_the_first_release_is_decoded():
    header = qcage.compile(BOXES, "cells").qasm.partition("OPENQASM")[0]
    bits = SimpleNamespace(get_counts=lambda: {"0110": 9, "0000": 1})
    metadata = {"circuit_metadata": {"qcage_header": header}}
    result = [SimpleNamespace(metadata=metadata, data=SimpleNamespace(result=bits))]
    outcomes = qcage.fetch("j1", job(["DONE"], result))
    assert (outcomes.hits, outcomes.stands_out) == (9, None)


def test_a_long_wait_shows_its_progress(monkeypatch, capsys):
    clock = SimpleNamespace(monotonic=itertools.count(0, 25).__next__, sleep=lambda _: None)
    monkeypatch.setattr("qcage.jobs.time", clock)
    with pytest.raises(qcage.JobError):
        qcage.fetch("j1", job(["QUEUED"] * 4 + ["RUNNING", "CANCELLED"]))
    assert capsys.readouterr().err.splitlines() == [
        "Job j1 is queued, after 0:25.",
        "Job j1 is queued, after 1:40.",
        "Job j1 is running, after 2:05.",
    ]


def test_somebody_elses_job_is_not_decoded(service):
    circuit = QuantumCircuit(1)
    circuit.measure_all()
    job = Sampler(mode=service.least_busy()).run([circuit], shots=1)
    with pytest.raises(qcage.InputError, match="not submitted by"):
        qcage.fetch(job.job_id(), service)


@pytest.mark.usefixtures("service")
def test_the_manuals_five_lines_run(capsys):
    manual = (ROOT / "docs/hardware.md").read_text(encoding="utf-8")
    exec(manual.split("```python")[1].split("```")[0], {})
    assert "│  1     2  │" in capsys.readouterr().out
