import json
import os
import subprocess
from pathlib import Path

import pytest
import qiskit
import qiskit_aer

ROOT = Path(__file__).parents[2]

# QDK reads this when it is imported, and otherwise reports its use to Microsoft.
os.environ["QDK_PYTHON_TELEMETRY"] = "none"

# IBM's runtime and OpenQASM 3 need the current Qiskit, and there a missing one fails the run.
NEED_RUNTIME = ["test_notebook.py", "test_runtime.py", "test_sampler_options.py"]
collect_ignore = [*NEED_RUNTIME, "test_qasm3.py"] if qiskit.__version__.startswith("0.") else []


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(f"qiskit {qiskit.__version__}, Aer {qiskit_aer.__version__}")


class Command:
    """The `qcage` program, run from the top of the repository. A failure fails the test."""

    def __init__(self, path):
        self.path = path

    def __call__(self, *arguments, stdin=""):
        command = [self.path, *map(str, arguments)]
        run = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", cwd=ROOT)
        assert run.returncode == 0, run.stderr
        return run.stdout

    def json(self, *arguments, stdin=""):
        return json.loads(self(*arguments, "--json", stdin=stdin))


@pytest.fixture(scope="session")
def cli():
    return Command(ROOT / os.environ.get("QCAGE", "target/debug/qcage"))
