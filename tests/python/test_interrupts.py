"""Ctrl-C stops every long call, and the work behind it."""

import _thread
import itertools
import signal
import threading
import time

import pytest

import qcage

# Once the signal has come, the work may use no more of the processor than this.
GRACE_SECONDS = 1.0


def empty_grid(size):
    cells = (f"r{row + 1}c{column + 1}" for row in range(size) for column in range(size))
    return f"kenken {size}\nfree {' '.join(cells)}"


def dense_circuit(width=22, layers=400):
    layer = "".join(f"ry(0.3) q[{it}]; cx q[{it}], q[{(it + 1) % width}];" for it in range(width))
    return f'OPENQASM 2.0; include "qelib1.inc"; qreg q[{width}]; {layer * layers}'


def pigeonhole(holes):
    """One pigeon too many, as clauses, which no search refutes quickly."""
    pigeons = [range(1 + it * holes, 1 + (it + 1) * holes) for it in range(holes + 1)]
    clashes = [(-a, -b) for hole in zip(*pigeons) for a, b in itertools.combinations(hole, 2)]
    lines = [" ".join(map(str, [*clause, 0])) for clause in [*pigeons, *clashes]]
    return "\n".join([f"p cnf {holes * (holes + 1)} {len(lines)}", *lines])


# Each takes many times as long as the timer waits.
CALLS = {
    "count": lambda: qcage.compile(empty_grid(9)),
    "compile": lambda: qcage.compile(empty_grid(32), solutions=1, level=0, max_qubits=5200),
    "estimate": lambda: qcage.estimate(empty_grid(9)),
    "solve": lambda: qcage.solve(pigeonhole(14), backend="native"),
    "simulate": lambda: qcage.simulate(dense_circuit()),
    "generate": lambda: qcage.generate("sudoku", 30, seed=1),
    "draw": lambda: qcage.draw(empty_grid(3), amplitudes=True, encoding="cells", iterations=32),
}


@pytest.fixture(autouse=True)
def _sigint_raises():
    """A shell starts a background job with SIGINT ignored, and Python then leaves it so."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


def seconds_until_idle():
    start = time.process_time()
    while True:
        before = time.process_time()
        time.sleep(0.1)
        if time.process_time() - before < 0.001:
            return before - start


@pytest.mark.parametrize("name", CALLS)
def test_a_long_call_stops_on_ctrl_c(name):
    # The timer's thread can only fire if the call has let go of the GIL.
    timer = threading.Timer(0.1, _thread.interrupt_main)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            CALLS[name]()
    finally:
        timer.cancel()
    assert seconds_until_idle() < GRACE_SECONDS
