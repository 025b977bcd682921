"""Keyword arguments. The native module declares and checks those that are also flags."""

from __future__ import annotations

import inspect
import operator
from collections.abc import Callable
from typing import Any, SupportsIndex, TypeVar

from . import _core
from .errors import InputError

DEFAULT_SHOTS = 1024

Options = dict[str, Any]
_Function = TypeVar("_Function", bound=Callable[..., Any])
_DECLARED = _core.options()


def lists_options(function: _Function) -> _Function:
    """Adds what `**options` can be to a function's help, and to a notebook's completions."""
    signature, declared = inspect.signature(function), _DECLARED[function.__name__]
    *named, rest = signature.parameters.values()
    added = [
        rest.replace(name=name, kind=rest.KEYWORD_ONLY, default=None)
        for name, _ in declared
        if name not in signature.parameters
    ]
    function.__dict__["__signature__"] = signature.replace(parameters=[*named, *added])
    lines = "".join(f"\n    {name}: {text}" for name, text in declared)
    function.__doc__ = f"{inspect.getdoc(function)}\n\nOptions:{lines}"
    return function


def whole(name: str, number: SupportsIndex, least: int = 0, bits: int | None = 64) -> int:
    """A plain `int` in range, from one of Python's or NumPy's."""
    value = operator.index(number)
    if value < least:
        raise InputError(f"`{name}` must be {least} or more")
    if bits is not None and value >> bits:
        raise InputError(f"`{name}` must be below 2^{bits}")
    return value
