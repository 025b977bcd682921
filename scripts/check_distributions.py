"""Checks `qcage simulate` against a folder of OpenQASM files and their known distributions.

    python3 scripts/check_distributions.py FOLDER [QCAGE]

The folder's `expected.json` gives each file a `distribution`, with `shots` if that was sampled, or
one `outcome` and its `probability`.
"""

from __future__ import annotations

import json
import math
import subprocess
import sys
import time
from pathlib import Path
from typing import Any


def mismatches(found: dict[str, float], entry: dict[str, Any]) -> list[str]:
    if "outcome" in entry:
        expected = {entry["outcome"]: entry["probability"]}
        keys = set(expected)
    else:
        expected = entry["distribution"]
        keys = found.keys() | expected.keys()

    def tolerance(probability: float) -> float:
        """Five standard deviations of a sample, and otherwise rounding."""
        shots = entry.get("shots")
        return 5 * math.sqrt(probability / shots) + 1 / shots if shots else 1e-10

    pairs = ((key, found.get(key, 0.0), expected.get(key, 0.0)) for key in sorted(keys))
    return [f"{key}: {a}, not {b}" for key, a, b in pairs if abs(a - b) > tolerance(a)]


def main(folder: str, qcage: str = "target/release/qcage") -> int:
    entries = json.loads(Path(folder, "expected.json").read_text())
    failures = 0
    for name, entry in entries.items():
        start = time.perf_counter()
        command = [qcage, "simulate", str(Path(folder, name)), "--probabilities", "--json"]
        result = json.loads(subprocess.check_output(command))
        wrong = mismatches(result["probabilities"], entry)
        verdict = "; ".join(wrong[:3]) or "ok"
        print(f"{name}: {verdict} ({result['method']}, {time.perf_counter() - start:.3f} s)")
        failures += bool(wrong)
    print(f"{len(entries) - failures} of {len(entries)} files agree")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
