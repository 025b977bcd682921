"""`qcage.plan` on made-up backends, which report more or less about themselves."""

import re
from types import SimpleNamespace

import pytest
from qiskit.circuit import Measure, Parameter
from qiskit.circuit.library import CZGate, RZGate, SXGate, XGate
from qiskit.providers import BackendV2, Options, QubitProperties
from qiskit.transpiler import InstructionProperties, Target

import qcage

BOXES = [(3, "+", [0, 1]), (1, "", [3]), (2, "", [2])]
ERRORS = {"cz": 0.003, "sx": 0.0002, "x": 0.0002, "measure": 0.01}


class Mock(BackendV2):
    """Qubits in a line, or with rates under the key `None` and no coupling map."""

    max_circuits = None

    def __init__(self, width=6, errors=ERRORS, t2=None, is_line=True, faulty=()):
        super().__init__(name="mock")
        lives = t2 and [QubitProperties(t1=300e-6, t2=t2(qubit)) for qubit in range(width)]
        self._target = Target(num_qubits=width, qubit_properties=lives)
        pairs = [(a, b) for a in range(width) for b in (a - 1, a + 1) if 0 <= b < width]
        for gate in [CZGate(), SXGate(), XGate(), RZGate(Parameter("t")), Measure()]:
            places = pairs if gate.num_qubits == 2 else [(qubit,) for qubit in range(width)]
            duration = {"rz": 0, "cz": 70e-9}.get(gate.name, 30e-9)
            rates = InstructionProperties(duration, errors.get(gate.name))
            self._target.add_instruction(gate, dict.fromkeys(places if is_line else [None], rates))
        self.properties = lambda: SimpleNamespace(faulty_qubits=lambda: faulty, faulty_gates=list)

    @property
    def target(self):
        return self._target

    @classmethod
    def _default_options(cls):
        return Options()

    def run(self, *_, **__):
        raise AssertionError("nothing is to be submitted")


def plan(backend, **keywords):
    return qcage.plan(BOXES, backend, encoding="cells", **keywords)


def qubits_of(circuit):
    return {circuit.find_bit(qubit).index for step in circuit.data for qubit in step.qubits}


def test_errors_under_the_key_none_count_for_every_qubit():
    chosen = plan(Mock(is_line=False), iterations=1)
    gates = chosen.circuit.count_ops()
    pulses = gates["sx"] + gates.get("x", 0)
    product = (1 - 0.003 * 5 / 4) ** gates["cz"] * (1 - 0.0002 * 3 / 2) ** pulses * 0.99**4
    assert chosen.fidelity == pytest.approx(product)
    assert chosen.unknown == ("coherence times",)
    assert "leaves out decay" in repr(chosen)


@pytest.mark.parametrize(
    ("missing", "named"),
    [(["cz"], "errors of cz"), (["measure"], "readout errors"), (ERRORS, "errors of sx")],
)
def test_an_unknown_error_is_not_zero(missing, named):
    chosen = plan(Mock(errors={name: it for name, it in ERRORS.items() if name not in missing}))
    assert (chosen.fidelity, chosen.expected, chosen.shots_needed) == (None, None, None)
    assert named in chosen.unknown
    assert chosen.verification.ok


def test_decay_lowers_the_forecast_and_steers_the_placement():
    long, short = (plan(Mock(t2=lambda _, t2=t2: t2), iterations=2) for t2 in (400e-6, 40e-6))
    assert short.expected < 0.9 * long.expected
    mixed = plan(Mock(12, t2=lambda qubit: 20e-6 if qubit < 5 else 400e-6), iterations=2)
    assert min(qubits_of(mixed.circuit)) >= 5


def test_a_coherence_time_that_is_missing_is_the_worst_and_is_not_called_left_out():
    known, partly = (
        plan(Mock(t2=t2), iterations=2) for t2 in (lambda _: 40e-6, lambda it: it % 2 * 40e-6)
    )
    assert partly.fidelity == pytest.approx(known.fidelity)
    assert "decay as the worst one does, for lack of: coherence times" in repr(partly)


@pytest.mark.parametrize("errors", [ERRORS, {}])
def test_faulty_qubits_are_left_alone(errors):
    assert min(qubits_of(plan(Mock(10, errors, faulty=[0, 3])).circuit)) > 3


def test_a_refusal_names_the_shots_that_would_do():
    backend = Mock(errors={**ERRORS, "cz": 0.07})
    with pytest.raises(qcage.LimitError, match="300 shots are too few") as refusal:
        plan(backend, shots=300)
    needed = int(re.search(r"needs about ([\d,]+) shots", str(refusal.value))[1].replace(",", ""))
    assert 0.9 * needed < plan(backend, shots=needed).shots_needed <= needed


def test_a_search_that_overshoots_is_refused_for_that():
    with pytest.raises(qcage.LimitError, match="iterations overshoot"):
        plan(Mock(errors=dict.fromkeys(ERRORS, 1e-6)), iterations=6)


def test_a_device_is_as_wide_as_its_largest_working_part():
    with pytest.raises(qcage.LimitError, match="3 in the largest working part"):
        plan(Mock(7, faulty=[3]))


def test_a_given_number_of_solutions_does_not_set_the_guess():
    two = "kenken 2\nfree r1c1 r1c2 r2c1 r2c2"
    chosen = qcage.plan(two, Mock(), encoding="cells", solutions=1, iterations=0, force=True)
    assert chosen.guess == 2 / 16
