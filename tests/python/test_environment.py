from qiskit import QuantumCircuit
from qiskit_aer import AerSimulator


def test_aer_puts_bit_zero_on_the_right():
    circuit = QuantumCircuit(2)
    circuit.x(0)
    circuit.measure_all()
    assert AerSimulator().run(circuit, shots=4).result().get_counts() == {"01": 4}
