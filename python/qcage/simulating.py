"""Any circuit to its outcomes, in qcage's own simulator."""

from __future__ import annotations

import json
from functools import cached_property
from typing import Any, Literal

from . import _core, circuits, files
from .options import Options, lists_options


class Counts(dict[str, float]):
    """How often each bit string was measured, most frequent first, keyed as Qiskit keys them.

    It holds counts of shots, or exact probabilities if only those were asked for. It has the
    fields of `qcage simulate --json`, and a notebook draws it as a histogram.
    """

    method: Literal["gates", "folded"]
    """How the circuit was really simulated."""
    qubits: int
    counts: dict[str, int] | None = None
    _run: tuple[files.File, Options]

    @property
    def probabilities(self) -> dict[str, float]:
        """Exact, for the likeliest outcomes. They are worked out when they are first needed."""
        return self._exact[0]

    @property
    def remainder(self) -> float:
        """The probability of the outcomes that are not among the `probabilities`."""
        return self._exact[1]

    @cached_property
    def _exact(self) -> tuple[dict[str, float], float]:
        file, options = self._run
        return _run(file, {**options, "shots": None, "probabilities": True})._exact

    def _repr_svg_(self) -> str:
        return _core.HistogramPicture(list(self.items()), self.counts is not None).svg()


@lists_options
def simulate(
    circuit: circuits.Circuit, shots: int | None = None, seed: int | None = None, **options: Any
) -> Counts:
    """Runs OpenQASM text, the `Path` of a file, or a `QuantumCircuit`.

    A circuit that measures nothing has all its qubits measured at its end.

    Raises:
        InputError: The circuit or an option has a mistake.
        LimitError: The run cannot fit in memory, or end in minutes.
    """
    with files.noticing_names(circuit):
        return _run(circuits.read(circuit), {"shots": shots, "seed": seed, **options})


def _run(file: files.File, options: Options) -> Counts:
    report = json.loads(_core.simulate(file, options))
    run = Counts(report["counts" if "counts" in report else "probabilities"])
    run.method, run.qubits, run.counts = report["method"], report["qubits"], report.get("counts")
    run._run = (file, options)
    if "probabilities" in report:
        run._exact = (report["probabilities"], report["remainder"])
    return run
