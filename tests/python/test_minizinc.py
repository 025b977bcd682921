"""The wheel as a MiniZinc solver."""

import json
import subprocess
import sys
from pathlib import Path


def test_the_registered_command_solves_flatzinc(tmp_path):
    register = [sys.executable, "-m", "qcage", "minizinc", "register", "--folder", str(tmp_path)]
    subprocess.run(register, check=True, capture_output=True)
    configuration = json.loads((tmp_path / "qcage.msc").read_text())
    assert (tmp_path / configuration["mznlib"] / "fzn_all_different_int.mzn").is_file()

    model = "var 1..3: x :: output_var; constraint int_lt(2, x); solve satisfy;"
    # MiniZinc follows the program's links.
    program, *words = configuration["executable"]
    command = [Path(program).resolve(), *words, "-"]
    solved = subprocess.run(command, input=model, text=True, check=True, capture_output=True)
    assert solved.stdout == "x = 3;\n----------\n"
