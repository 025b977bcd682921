"""The runtime's own `IBMBackend` and jobs, on a service that stays in this process."""

import copy
import json
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
from ibm_quantum_schemas.common import CompressedTensorModel
from qiskit import QuantumCircuit
from qiskit_aer import AerSimulator
from qiskit_ibm_runtime import IBMBackend, RuntimeJobV2
from qiskit_ibm_runtime.exceptions import RuntimeJobNotFound
from qiskit_ibm_runtime.fake_provider.executor.broadcast_sample import broadcast_sample
from qiskit_ibm_runtime.quantum_program.params_converters import QUANTUM_PROGRAM_PARAMS_CONVERTERS
from qiskit_ibm_runtime.utils import validate_isa_circuits
from qiskit_ibm_runtime.utils.backend_decoder import configuration_from_server_data


@dataclass
class Job:
    """A submission, as the service decodes it."""

    circuit: QuantumCircuit
    shots: int
    """Of all its randomizations together."""
    execution: object
    options: dict
    result: str


class Service:
    """An account with one processor, which is described as a fake backend is and has no noise.

    Like IBM's, it rejects a circuit that is not in the processor's instruction set.
    """

    is_local = False

    def __init__(self, fake, fractional=False):
        self.jobs = []
        configuration = fake._load_json(fake.conf_filename)
        self.properties = fake._load_json(fake.props_filename)
        if fractional:
            _add_fractional_gates(configuration, self.properties)
        client = SimpleNamespace(backend_properties=lambda *_, **__: copy.deepcopy(self.properties))
        configuration = configuration_from_server_data(
            configuration, use_fractional_gates=fractional
        )
        self.backend = IBMBackend(configuration, self, client)
        self.backend.options.use_fractional_gates = fractional

    def least_busy(self, **_):
        return self.backend

    def job(self, job_id):
        if int(job_id) >= len(self.jobs):
            raise RuntimeJobNotFound(job_id)
        return RuntimeJobV2(self.backend, self, job_id, "executor", self)

    def job_get(self, job_id, **_):
        return {"state": {"status": "Completed"}}

    def job_results(self, job_id):
        return self.jobs[int(job_id)].result

    def _run(self, program_id, inputs, options, **_):
        inputs = json.loads(json.dumps(inputs))
        converter = QUANTUM_PROGRAM_PARAMS_CONVERTERS[inputs["schema_version"]]
        program, settings = converter.decoder(converter.model.model_validate(inputs))
        [item] = program.items
        validate_isa_circuits([item.circuit], self.backend.target)
        tensors = {
            name: CompressedTensorModel.from_numpy(bits).model_dump(mode="json")
            for name, bits in _results(item, program.shots).items()
        }
        result = {
            "schema_version": inputs["schema_version"],
            "semantic_role": inputs["quantum_program"]["semantic_role"],
            "passthrough_data": inputs["quantum_program"]["passthrough_data"],
            "metadata": {"chunk_timing": []},
            "data": [{"results": tensors, "metadata": {}}],
        }
        shots = program.shots * item.size()
        self.jobs.append(Job(item.circuit, shots, settings.execution, options, json.dumps(result)))
        return self.job(str(len(self.jobs) - 1))


def _add_fractional_gates(configuration, properties):
    """As IBM describes a Heron under `use_fractional_gates=True`."""
    for new, like in ("rzz", "cz"), ("rx", "sx"):
        configuration["basis_gates"].append(new)
        configuration["supported_instructions"].append(new)
        configuration["gates"] += [
            {**gate, "name": new, "parameters": ["theta"]}
            for gate in configuration["gates"]
            if gate["name"] == like
        ]
        properties["gates"] += [
            {**copy.deepcopy(gate), "gate": new, "name": gate["name"].replace(like, new)}
            for gate in properties["gates"]
            if gate["gate"] == like
        ]


def _results(item, shots):
    [register] = item.circuit.cregs
    if not hasattr(item, "samplex"):
        return {register.name: _measure(item.circuit, shots)}
    item.samplex.finalize()
    random = np.random.default_rng(0)
    drawn = broadcast_sample(item.samplex, item.samplex_arguments, item.shape, random)
    twirled = map(item.circuit.assign_parameters, drawn.pop("parameter_values"))
    return {**drawn, register.name: np.array([_measure(it, shots) for it in twirled])}


def _measure(circuit, shots):
    """A row of bits for each shot. Only the qubits that can affect them are simulated."""
    gates = [it for it in circuit.data if it.name not in ("delay", "barrier")]
    used = {qubit for it in gates if len(it.qubits) > 1 or it.clbits for qubit in it.qubits}
    narrow = QuantumCircuit([it for it in circuit.qubits if it in used], *circuit.cregs)
    for gate in gates:
        if used.issuperset(gate.qubits):
            narrow.append(gate)
    result = AerSimulator().run(narrow, shots=shots, memory=True, seed_simulator=0).result()
    return np.array([[bit == "1" for bit in reversed(key)] for key in result.get_memory()])
