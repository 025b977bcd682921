"""`qcage.run` through IBM's runtime, which Qiskit 0.43 lacks. Nothing here leaves the machine."""

from pathlib import Path
from types import SimpleNamespace

import pytest
import qiskit_ibm_runtime
from qiskit import QuantumCircuit
from qiskit_ibm_runtime import Sampler
from qiskit_ibm_runtime.fake_provider import FakeKingston, FakeManilaV2

import qcage

ROOT = Path(__file__).parents[2]
BOXES = [(3, "+", [0, 1]), (1, "", [3]), (2, "", [2])]


@pytest.fixture
def submissions(monkeypatch):
    """The circuit and the job of each call of the Sampler."""
    seen, submit = [], Sampler.run

    def spy(sampler, circuits, **options):
        job = submit(sampler, circuits, **options)
        seen.extend(SimpleNamespace(circuit=circuit, job=job) for circuit in circuits)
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
    assert outcomes[0].count / 500 >= 0.65
    assert outcomes[0].count / 500 == pytest.approx(outcomes.plan.expected, abs=0.1)

    # A fake backend runs whatever it is given.
    [circuit] = [it.circuit for it in submissions]
    couplings = set(backend.coupling_map.get_edges())
    assert circuit.count_ops().keys() <= set(backend.operation_names)
    places = [tuple(circuit.find_bit(it).index for it in step.qubits) for step in circuit.data]
    assert set() < {qubits for qubits in places if len(qubits) > 1} <= couplings


def test_a_refusal_submits_nothing(submissions):
    with pytest.raises(qcage.LimitError, match="noise"):
        qcage.run(ROOT / "examples/5x5.puzzle", FakeKingston())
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


def test_somebody_elses_job_is_not_decoded(service):
    circuit = QuantumCircuit(1)
    circuit.measure_all()
    job = Sampler(mode=service.least_busy()).run([circuit], shots=1)
    with pytest.raises(qcage.InputError, match="not submitted by"):
        qcage.fetch(job.job_id(), service)


@pytest.mark.usefixtures("service")
def test_the_manuals_five_lines_run(capsys):
    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    exec(manual.split("```python")[1].split("```")[0], {})
    assert "│  1     2  │" in capsys.readouterr().out
