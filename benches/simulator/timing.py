"""What the simulator's benchmarks share: a clock, the command, and Markdown tables."""

from __future__ import annotations

import json
import os
import resource
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
QCAGE = os.environ.get("QCAGE", ROOT / "target/release/qcage")

clock: Callable[[], float] = time.perf_counter

#: How many times longer to wait for a peer.
patience = 1


def cpu_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def prepare(is_busy: bool, only_avx2: bool = False) -> None:
    """Builds the command and, on a busy machine, changes to CPU time."""
    global QCAGE, clock, patience
    if is_busy:
        clock, patience = cpu_time, 4
    build = ["cargo", "build", "--release", "--quiet"]
    if only_avx2:
        # The flag is that of `fearless_simd`, through which all the vector loops are chosen.
        flags = {"RUSTFLAGS": "--cfg disable_dispatch_avx512", "CARGO_TARGET_DIR": "target/avx2"}
        subprocess.check_call(build, cwd=ROOT, env=os.environ | flags)
        QCAGE = ROOT / "target/avx2/release/qcage"
    elif "QCAGE" not in os.environ:
        subprocess.check_call(build, cwd=ROOT)


def best_time(work: Callable[[], object]) -> float:
    """The best of a few runs, or one that is long."""
    times: list[float] = []
    while len(times) < 7 and sum(times) < 0.3:
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def time_qcage(path: Path, *flags: str, method: str | None = None) -> float:
    """Fails if a `method` is named and another runs."""

    def simulate() -> None:
        output = subprocess.check_output([QCAGE, "simulate", path, "--json", *flags])
        assert method is None or json.loads(output)["method"] == method

    return best_time(simulate)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.{0 if seconds >= 0.1 else 1 if seconds >= 0.001 else 2}f} ms"


def table(*headings: str) -> None:
    print()
    row(*headings)
    row("---", *("--:" for _ in headings[1:]))


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)
