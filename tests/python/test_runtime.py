"""`qcage.run` through IBM's runtime, which Qiskit 0.43 lacks. Nothing here leaves the machine."""

import itertools
import math
from pathlib import Path
from types import SimpleNamespace

import pytest
import qiskit_ibm_runtime
from mock_ibm import Service
from qiskit import QuantumCircuit
from qiskit.circuit.library import CZGate, HGate, RZZGate
from qiskit_ibm_runtime import Sampler
from qiskit_ibm_runtime.exceptions import RuntimeJobFailureError
from qiskit_ibm_runtime.fake_provider import FakeAlmadenV2, FakeKingston, FakeManilaV2

import qcage
from qcage.devices import instructions

ROOT = Path(__file__).parents[2]
BOXES = [(3, "+", [0, 1]), (1, "", [3]), (2, "", [2])]


@pytest.fixture
def submissions(monkeypatch):
    """The circuits that the Sampler is given."""
    seen, submit = [], Sampler.run

    def spy(sampler, circuits, **options):
        seen.extend(circuits)
        return submit(sampler, circuits, **options)

    monkeypatch.setattr(Sampler, "run", spy)
    return seen


@pytest.fixture
def service(monkeypatch):
    """A mock, in the place of the saved account."""
    service = Service(FakeManilaV2())
    monkeypatch.setattr(qiskit_ibm_runtime, "QiskitRuntimeService", lambda: service)
    return service


@pytest.fixture(scope="module")
def heron():
    return Service(FakeKingston(), fractional=True)


def qubits_of(circuit):
    return {on for step, qubits in instructions(circuit) if step.name != "delay" for on in qubits}


def test_what_is_submitted_fits_the_backend_and_finds_the_answer(submissions):
    backend = FakeKingston()
    outcomes = qcage.run(BOXES, backend, shots=500, seed=1, encoding="cells")
    assert outcomes[0].board == [[1, 2], [2, 1]]
    assert outcomes.plan.expected >= 0.72
    assert outcomes.plan.verification.ok
    assert outcomes[0].count / 500 == pytest.approx(outcomes.plan.expected, abs=0.06)

    # A fake backend runs whatever it is given.
    [circuit] = submissions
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
    service, capsys, monkeypatch
):
    def interrupt(_job):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("qcage.jobs._read", interrupt)
        with pytest.raises(KeyboardInterrupt):
            qcage.run(BOXES, service.least_busy(), encoding="cells")
    printed = capsys.readouterr().out
    assert "1,024 shots" in printed
    assert "qcage.fetch('0')" in printed
    outcomes = qcage.fetch("0")
    assert (outcomes.job_id, outcomes[0].board) == ("0", [[1, 2], [2, 1]])
    assert outcomes.stands_out


def test_decoupling_leaves_the_unused_qubits_alone(heron):
    run = qcage.run(BOXES, heron.backend, 100, encoding="cells")
    planned, submitted = run.plan.circuit, heron.jobs[-1].circuit
    assert submitted.count_ops()["x"] > planned.count_ops().get("x", 0)
    assert qubits_of(submitted) == qubits_of(planned)
    assert run[0].board == [[1, 2], [2, 1]]


def test_qiskits_routing_round_broken_couplers_keeps_the_bounds_on_angles(heron, monkeypatch):
    assert any(it.error == 1 for it in heron.backend.target["cz"].values())
    monkeypatch.setattr("qcage.searches.Searches._routing", None)
    run = qcage.run(BOXES, heron.backend, 100, encoding="cells", iterations=2)
    angles = [it.params[0] for it in heron.jobs[-1].circuit.data if it.name == "rzz"]
    assert 0 <= min(angles) <= max(angles) <= math.pi / 2
    assert run.plan.verification.ok
    assert run.plan.circuit.layout is not None
    assert run[0].board == [[1, 2], [2, 1]]


@pytest.mark.parametrize(
    ("gate", "qubits"), [(RZZGate(-0.5), [0, 1]), (CZGate(), [0, 9]), (HGate(), [0])]
)
def test_a_gate_outside_the_instruction_set_is_never_submitted(heron, submissions, gate, qubits):
    plan = qcage.plan(BOXES, heron.backend, encoding="cells", iterations=0)
    plan.circuit.append(gate, qubits)
    with pytest.raises(qcage.Error, match=f"cannot do `{gate.name}"):
        qcage.run(plan, force=True)
    assert submissions == []


def test_a_plan_is_not_submitted_to_a_qubit_that_has_failed_since(service):
    plan = qcage.plan(BOXES, service.backend, encoding="cells", iterations=1)
    failure = {"name": "operational", "value": 0, "unit": "", "date": "2026-01-01T00:00:00Z"}
    service.properties["qubits"][min(qubits_of(plan.circuit))].append(failure)
    service.backend.properties(refresh=True)
    with pytest.raises(qcage.Error, match="make a new plan"):
        qcage.run(plan)
    assert service.jobs == []


def test_without_a_duration_the_forecast_and_the_model_both_leave_out_decay():
    run = qcage.run(BOXES, FakeAlmadenV2(), 4000, seed=1, encoding="cells")
    assert run.plan.unknown == ("durations",)
    assert "leaves out decay" in repr(run.plan)
    assert run.hits / run.shots == pytest.approx(run.plan.expected, abs=0.03)
    with pytest.raises(qcage.OptionError, match="cannot decouple"):
        qcage.run(run.plan, options={"dynamical_decoupling": {"enable": True}})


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
    assert qcage.run(BOXES, FakeManilaV2(), 10, **circuit).shots == 10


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


def test_a_job_that_does_not_exist_is_named(service):
    with pytest.raises(qcage.InputError, match="no job 2"):
        qcage.fetch("2", service)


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
