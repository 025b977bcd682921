"""The ways in which a call can fail. Each has an exit code of its own on the command line."""


class Error(Exception):
    """Any refusal by qcage."""


class InputError(Error, ValueError):
    """The puzzle, the counts or an option has a mistake."""


class OptionError(InputError, TypeError):
    """A keyword is unknown, or cannot have the value that it was given."""


class NoSolutionError(Error):
    """The puzzle is well formed and has no solution. The message names the clues that conflict."""


class LimitError(Error):
    """The work is past a limit. The message names the way forward."""


class JobError(Error):
    """A job that was submitted failed, was cancelled, or has no result."""


class MiscompiledError(Error):
    """The compiler's own circuit was shown to be wrong, which is a fault in qcage."""
