"""Compiles puzzles and constraint problems to Grover circuits, and simulates, proves and runs them.

>>> import qcage
>>> search = qcage.compile([(3, "+", [0, 1]), (1, "", [3]), (2, "", [2])], encoding="cells")
>>> search.verify().ok
True
>>> search.decode(search.simulate(shots=100, seed=1))[0].board
[[1, 2], [2, 1]]

Qiskit is imported only by the calls that need it.
"""

from ._core import VERSION as __version__
from .boards import Board, DigitsBoard, KenKenBoard, ProblemBoard
from .compiled import Compiled, compile
from .drawing import Picture, draw
from .errors import (
    Error,
    InputError,
    JobError,
    LimitError,
    MiscompiledError,
    NoSolutionError,
    OptionError,
)
from .estimating import Comparison, Resources, estimate
from .explaining import Branch, BranchStep, Check, Explanation, PhaseMatching, explain
from .generating import PuzzleText, convert, generate
from .jobs import fetch, run
from .outcomes import Outcome, Outcomes, decode
from .planning import Plan, plan
from .runs import Run
from .simulating import Counts, simulate
from .solving import Solved, solve
from .verifying import Verification, verify

__all__ = [
    "Board",
    "Branch",
    "BranchStep",
    "Check",
    "Comparison",
    "Compiled",
    "Counts",
    "DigitsBoard",
    "Error",
    "Explanation",
    "InputError",
    "JobError",
    "KenKenBoard",
    "LimitError",
    "MiscompiledError",
    "NoSolutionError",
    "OptionError",
    "Outcome",
    "Outcomes",
    "Picture",
    "PhaseMatching",
    "Plan",
    "ProblemBoard",
    "PuzzleText",
    "Resources",
    "Run",
    "Solved",
    "Verification",
    "__version__",
    "compile",
    "convert",
    "decode",
    "draw",
    "estimate",
    "explain",
    "fetch",
    "generate",
    "plan",
    "run",
    "simulate",
    "solve",
    "verify",
]
