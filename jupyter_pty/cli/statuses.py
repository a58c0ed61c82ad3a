"""Exit statuses. Those of `run` lie where `timeout` and `env` put theirs, clear of a command's."""

import sys

from jupyter_pty.models import Outcome

FAILED = 1
BAD_USAGE = 2
WAITS_FOR_INPUT = 123
STILL_RUNNING = 124
NO_RESULT = 125
"""The command could not be run or followed, or its exit code was lost."""
INTERRUPTED = 130
BROKEN_PIPE = 141


def of_process(exit_code: int | None) -> int:
    """As a shell would report it."""
    if exit_code is None:
        return NO_RESULT
    if exit_code > 255:  # Windows has 32 bits, of which `sys.exit` takes only the signed form.
        signed = (exit_code + 2**31) % 2**32 - 2**31
        return signed if sys.platform == "win32" else exit_code % 256 or 255
    return exit_code if exit_code >= 0 else 128 - exit_code


def is_stuck(outcome: Outcome) -> bool:
    """Whether the command will get no further without input."""
    return outcome.state == "waiting_input" and not outcome.listening


def of_command(outcome: Outcome) -> int:
    if is_stuck(outcome):
        return WAITS_FOR_INPUT
    if outcome.is_under_way:
        return STILL_RUNNING
    return 0 if outcome.state == "idle" else of_process(outcome.exit_code)
