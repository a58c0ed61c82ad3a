"""The plain call of an operation, and the short subcommands."""

import os
import sys

from jupyter_pty.cli import statuses
from jupyter_pty.cli.invocation import Invocation, has_keyboard, write, write_json
from jupyter_pty.cli.render.records import trouble
from jupyter_pty.ops.operation import Operation
from jupyter_pty.version import __version__

_ERASE_PROMPT = "The text to erase (not shown): "


def call(operation: Operation, invocation: Invocation) -> int:
    result = invocation.client.call(operation.name, invocation.arguments)
    (invocation.show if operation.effect == "read" else invocation.show_receipt)(result)
    return 0


def broadcast(invocation: Invocation) -> int:
    results = invocation.client.call("broadcast", invocation.arguments)
    invocation.show(results)
    return statuses.FAILED if any(map(trouble, results)) else 0


def test_sandbox(invocation: Invocation) -> int:
    trial = invocation.client.test_sandbox(**invocation.arguments)
    invocation.show(trial)
    return statuses.FAILED if trial.problem else 0


def redact(invocation: Invocation) -> int:
    arguments = invocation.arguments
    if "text" not in arguments:
        if "variable" not in arguments:
            arguments["text"] = _text_to_erase()
        elif invocation.url and (value := os.environ.get(arguments["variable"])):
            arguments |= {"text": value, "variable": None}  # A server sees no variable of ours.
    invocation.show(invocation.client.redact_output(**arguments))
    return 0


def _text_to_erase() -> str:
    if not has_keyboard():
        return sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape")
    if os.name != "posix":
        import getpass

        return getpass.getpass(_ERASE_PROMPT)
    from jupyter_pty.cli.interactive.prompts import read_unseen

    return read_unseen(_ERASE_PROMPT)


def version(invocation: Invocation) -> int:
    """Print the version of this client."""
    if invocation.json:
        write_json({"version": __version__})
    else:
        write(f"{__version__}\n")
    return 0
