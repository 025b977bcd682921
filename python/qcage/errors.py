"""The ways in which a call can fail. Each has an exit code of its own on the command line."""

import re

_FLAG = re.compile(
    r"`--(all|backend|encoding|flat|iterations|letters|max-qubits|method|shots|solutions)"
    r"(?: (\w+))?`"
)


def _as_keyword(flag: "re.Match[str]") -> str:
    name, value = flag[1].replace("-", "_"), flag[2]
    if value is None:
        return f"`{name}`"
    return f"`{name}={value}`" if value.isdigit() else f'`{name}="{value}"`'


class Error(Exception):
    """Any refusal by qcage."""

    def __init__(self, message: str) -> None:
        # The library words its advice for the command line.
        super().__init__(_FLAG.sub(_as_keyword, message))


class InputError(Error, ValueError):
    """The puzzle, the counts or an option has a mistake."""


class NoSolutionError(Error):
    """The puzzle is well formed and has no solution. The message names the clues that conflict."""


class LimitError(Error):
    """The work is past a limit. The message names the way forward."""
