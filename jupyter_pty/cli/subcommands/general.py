"""The plain call of an operation, and the short subcommands."""

import os
import shlex
import sys

from jupyter_pty.cli import statuses
from jupyter_pty.cli.invocation import Invocation, has_keyboard, tell, write, write_json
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
            arguments["text"] = _read_secret(_ERASE_PROMPT)
        elif invocation.url and (value := os.environ.get(arguments["variable"])):
            arguments |= {"text": value, "variable": None}  # A server sees no variable of ours.
    invocation.show(invocation.client.redact_output(**arguments))
    return 0


def add_notifier(invocation: Invocation) -> int:
    arguments = invocation.arguments
    url = arguments.pop("address", None) or _read_secret("The notifier's address (not shown): ")
    added = invocation.client.add_notifier(url, **arguments)
    invocation.show_receipt(added)
    if not invocation.json:
        tell(f"To try it: jupyter pty test-notifier {shlex.quote(added.name)}")
    return 0


def _read_secret(prompt: str) -> str:
    if not has_keyboard():
        return sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape")
    from jupyter_pty.cli.interactive.prompts import read_unseen

    return read_unseen(prompt)


def version(invocation: Invocation) -> int:
    """Print the version of this client."""
    if invocation.json:
        write_json({"version": __version__})
    else:
        write(f"{__version__}\n")
    return 0
