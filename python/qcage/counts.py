"""The forms in which a caller can give what a run measured."""

from __future__ import annotations

import json
import numbers
import operator
import os
from collections.abc import Mapping
from typing import Any

from . import _core, files
from .errors import InputError
from .simulating import Counts

_FORMS = "a dictionary of counts or probabilities, a BitArray, or the result of one circuit"


def read(counts: Any) -> files.File:
    """The counts as a file, so that they are read as the command line reads them."""
    if isinstance(counts, os.PathLike):
        return files.of_path(counts, _core.MAX_QASM_BYTES)
    if isinstance(counts, str):
        return files.of_text("<counts>", counts)
    table = _table(counts)
    if isinstance(table, Counts) and table.counts is None:
        # The likeliest outcomes alone need not add up to 1.
        table = {"probabilities": table}
    try:
        return files.of_text("<counts>", _text(table))
    except (TypeError, ValueError) as error:
        raise InputError(f"`counts` must be {_FORMS}") from error


def _table(counts: Any) -> Mapping[Any, Any]:
    """Looks through the layers of Qiskit's results."""
    if isinstance(counts, Mapping):
        return counts
    if hasattr(counts, "quasi_dists"):
        return _table(counts.quasi_dists)
    if hasattr(counts, "get_counts"):
        return _table(counts.get_counts())
    if hasattr(counts, "join_data"):
        return _table(counts.data)
    if hasattr(counts, "keys"):
        # A Sampler has a BitArray for each register, and a compiled search measures into `result`.
        registers = list(counts.keys())
        return _table(
            counts["result"] if "result" in registers else [counts[it] for it in registers]
        )
    if hasattr(counts, "__len__") and hasattr(counts, "__getitem__") and len(counts) == 1:
        only = counts[0]
        if not isinstance(only, str):
            return _table(only)
    raise InputError(f"`counts` must be {_FORMS}, not this {type(counts).__name__}")


def _text(table: Mapping[Any, Any]) -> str:
    """An entry to a line, so that a message can point at one."""
    entries = "".join(f"{_key(key)}: {_value(value)},\n" for key, value in table.items())
    return f"{{\n{entries}}}"


def _key(key: Any) -> str:
    if isinstance(key, str):
        return json.dumps(key)
    if isinstance(key, tuple):
        return str(tuple(map(operator.index, key)))
    return hex(key)


def _value(value: Any) -> str:
    if isinstance(value, Mapping):
        return _text(value)
    if isinstance(value, str):
        return json.dumps(value)
    return str(int(value) if isinstance(value, numbers.Integral) else float(value))
