"""`options` in every form, as they arrive at IBM's service, which is a mock."""

from types import MappingProxyType

import numpy as np
import pytest
from mock_ibm import Service
from qiskit_ibm_runtime import SamplerOptions
from qiskit_ibm_runtime.fake_provider import FakeManilaV2
from qiskit_ibm_runtime.options import SamplerOptions as OlderSamplerOptions

import qcage

BOXES = [(3, "+", [0, 1]), (1, "", [3]), (2, "", [2])]


def changed_in_place(options):
    changed = SamplerOptions()
    changed.update(**options)
    return changed


FORMS = {
    "dictionary": dict,
    "mapping": MappingProxyType,
    "object": lambda options: SamplerOptions(**options),
    "object changed in place": changed_in_place,
    "older object": lambda options: OlderSamplerOptions(**options),
}


@pytest.fixture(params=FORMS)
def form(request):
    return FORMS[request.param]


@pytest.fixture(scope="module")
def service():
    return Service(FakeManilaV2())


@pytest.fixture
def jobs(service):
    service.jobs.clear()
    return service.jobs


def plan_for(backend, shots=100, **keywords):
    return qcage.plan(BOXES, backend, shots, encoding="cells", iterations=1, **keywords)


@pytest.fixture(scope="module")
def plan(service):
    return plan_for(service.backend)


def test_options_arrive_and_leave_the_plans_shots_alone(plan, jobs, form):
    chosen = {"max_execution_time": 60, "execution": {"rep_delay": 1e-4}}
    options = form({**chosen, "environment": {"job_tags": ["lab"]}})
    before = repr(options)
    run = qcage.run(plan, options=options)
    [job] = jobs
    assert (job.shots, run.shots, run.plan.shots) == (100, 100, 100)
    assert (job.options["max_execution_time"], job.options["job_tags"]) == (60, ["lab"])
    assert job.execution.rep_delay == 1e-4
    assert plan.seconds - run.plan.seconds == pytest.approx(100 * 150e-6)
    assert repr(options) == before


@pytest.mark.parametrize("shots", [4096, np.int64(30)])
def test_default_shots_count_if_they_were_set_and_no_shots_are_given(plan, jobs, form, shots):
    options = form({"default_shots": shots})
    qcage.run(plan, options=options)
    qcage.run(plan, shots=7, options=options)
    assert [job.shots for job in jobs] == [shots, 7]


def test_a_runs_options_go_on_top_of_its_plans(service, jobs):
    first = {"default_shots": 50, "max_execution_time": 60, "execution": {"rep_delay": 1e-4}}
    plan = plan_for(service.backend, 20, options=first)
    qcage.run(plan, options=SamplerOptions(max_execution_time=30, execution={"init_qubits": False}))
    [job] = jobs
    assert (job.shots, job.options["max_execution_time"]) == (20, 30)
    assert (job.execution.rep_delay, job.execution.init_qubits) == (1e-4, False)


def test_a_job_that_ibm_would_cancel_is_refused(plan, jobs, form):
    options = form({"max_execution_time": 3})
    with pytest.raises(qcage.LimitError, match="`max_execution_time` of 3 s"):
        qcage.run(plan, shots=5000, options=options)
    assert jobs == []
    assert qcage.run(plan, shots=5000, options=options, force=True).plan.seconds > 3


@pytest.mark.parametrize(
    ("decoupling", "decouples"),
    [({}, True), ({"sequence_type": "XY4"}, True), ({"enable": False}, False)],
)
def test_hardware_is_decoupled_unless_the_options_say_not(plan, jobs, form, decoupling, decouples):
    qcage.run(plan, options=form({"dynamical_decoupling": decoupling}))
    planned, submitted = (it.count_ops().get("x", 0) for it in (plan.circuit, jobs[0].circuit))
    assert (submitted > planned) == decouples


@pytest.mark.parametrize(
    ("shots", "split"),
    [(100, {}), (200, {}), (100, {"num_randomizations": 4}), (90, {"shots_per_randomization": 30})],
)
def test_twirling_runs_exactly_the_plans_shots(plan, jobs, shots, split):
    twirling = {"enable_gates": True, "enable_measure": True, **split}
    run = qcage.run(plan, shots=shots, options={"twirling": twirling})
    assert (jobs[0].shots, run.shots, run[0].board) == (shots, shots, [[1, 2], [2, 1]])


def test_a_whole_split_into_randomizations_gives_the_default_shots(service):
    twirling = {"enable_gates": True, "num_randomizations": 5, "shots_per_randomization": 30}
    assert plan_for(service.backend, None, options={"twirling": twirling}).shots == 150


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"decoupling_please": True}, "decoupling_please"),
        ({"execution": {"rep_delay": "soon"}}, "rep_delay"),
        ({"execution": {"meas_type": "kerneled"}}, "read from bits"),
        ({"twirling": {"enable_gates": True, "num_randomizations": 32}}, "shots=128"),
        ({"twirling": {"enable_measure": True, "shots_per_randomization": 4096}}, "shots=4096"),
        ([("default_shots", 5)], "not list"),
        (SamplerOptions, "a dictionary or"),
    ],
)
def test_options_that_cannot_be_kept_submit_nothing(plan, jobs, options, words):
    with pytest.raises(qcage.OptionError, match=words):
        qcage.run(plan, options=options, force=True)
    assert jobs == []


def test_options_without_effect_are_named(plan):
    options = {
        "simulator": {"seed_simulator": 1},
        "twirling": {"num_randomizations": 4},
        "dynamical_decoupling": {"sequence_type": "XY4"},
    }
    with pytest.warns(
        UserWarning, match=": twirling.num_randomizations, simulator.seed_simulator$"
    ):
        qcage.run(plan, options=options)
    local = plan_for(FakeManilaV2(), options=options)
    with pytest.warns(UserWarning, match=": dynamical_decoupling.sequence_type, twirling.num_r"):
        qcage.run(local)
    with pytest.raises(qcage.OptionError, match="give one of them"):
        qcage.run(local, seed=2)
