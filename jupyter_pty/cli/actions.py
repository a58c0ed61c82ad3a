"""What most words do. Each gives its exit status, and imports only what it needs."""

import dataclasses
import os
import sys
from collections.abc import Iterable

from jupyter_pty.cli import statuses
from jupyter_pty.cli.invocation import Invocation, has_keyboard, write, write_json
from jupyter_pty.cli.parsing import option_name
from jupyter_pty.cli.records import trouble
from jupyter_pty.cli.waiting import wait_past_guesses
from jupyter_pty.client.follow import follow_terminal, follow_text
from jupyter_pty.errors import PtyError
from jupyter_pty.ops.operation import Operation
from jupyter_pty.version import __version__

DETACH_KEY = "C-\\"

_RANGES = frozenset({"since", "head", "tail", "command_id", "checkpoint"})
_LARGEST_PAGE = 10_000_000
_EVENT_WAIT = 30
_ERASE_PROMPT = "The text to erase (not shown): "


def call(operation: Operation, invocation: Invocation) -> int:
    result = invocation.client.call(operation.name, invocation.arguments)
    (invocation.show if operation.effect == "read" else invocation.show_receipt)(result)
    return 0


def ask(invocation: Invocation) -> int:
    if invocation.json:
        invocation.show(invocation.client.ask_inspector(**invocation.arguments))
    else:
        from jupyter_pty.cli.asking import print_answer

        print_answer(invocation)
    return 0


def broadcast(invocation: Invocation) -> int:
    results = invocation.client.call("broadcast", invocation.arguments)
    invocation.show(results)
    return statuses.FAILED if any(map(trouble, results)) else 0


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
    from jupyter_pty.cli.prompting import read_unseen

    return read_unseen(_ERASE_PROMPT)


def events(invocation: Invocation) -> int:
    arguments = invocation.arguments
    follows = arguments.pop("follow", False)
    while True:
        page = invocation.client.list_events(**arguments)
        if page.events or not follows:
            invocation.show(page)
        if not follows:
            return 0
        arguments |= {"after_id": page.last_id, "timeout": _EVENT_WAIT}


def wait(invocation: Invocation) -> int:
    outcome = wait_past_guesses(invocation.client, **invocation.arguments)
    invocation.show(outcome)
    until = invocation.arguments.get("until")
    if outcome.reason == "timeout":
        return statuses.STILL_RUNNING
    if "pattern" in invocation.arguments:
        return 0 if outcome.reason == "matched" else statuses.FAILED
    if until in (None, "finished"):
        return statuses.of_command(outcome)
    return 0 if outcome.reason == until else statuses.FAILED


def read(invocation: Invocation) -> int:
    arguments = invocation.arguments
    follows = arguments.pop("follow", False)
    is_whole = not (invocation.json or _RANGES.isdisjoint(arguments) or "max_chars" in arguments)
    if is_whole:
        arguments["max_chars"] = _LARGEST_PAGE
    if not follows:
        if is_whole and not {"head", "tail"} & set(arguments):
            _print_pages(invocation)
        else:
            invocation.show(invocation.client.read_output(**arguments))
        return 0
    for text in _followed(invocation):
        if invocation.json:
            write_json({"text": text})
        else:
            write(text)
    return 0


def _print_pages(invocation: Invocation) -> None:
    """A job may print faster than we read, so this stops at about where the output ends now."""
    arguments = invocation.arguments
    if "checkpoint" not in arguments:
        arguments.setdefault("since", 0)  # With no start, a command's middle would be left out.
    page = invocation.client.read_output(**arguments)
    last_line = page.total_lines
    while page.more and page.cursor < last_line:
        invocation.show(dataclasses.replace(page, more=False))
        arguments.update(checkpoint=None, since=page.cursor, offset=page.next_offset or 0)
        page = invocation.client.read_output(**arguments)
    invocation.show(page)


def _followed(invocation: Invocation) -> Iterable[str]:
    client, arguments = invocation.client, invocation.arguments
    terminal, command_id = arguments.get("terminal"), arguments.get("command_id")
    unfit = {"head", "raw", "offset"} if command_id is None else {"raw", "offset", *_RANGES}
    if clash := sorted(unfit.intersection(arguments) - {"command_id"}):
        both = "--follow" if command_id is None else "--follow --command-id"
        raise PtyError("invalid", f"{option_name(clash[0])} does not go with {both}.")
    if command_id is not None:
        now = client.wait_for_output(terminal=terminal, command_id=command_id, timeout=0)
        invocation.refuse_own_terminal(client.terminal_status(now.terminal))
        return (item for item in follow_text(client, now) if isinstance(item, str))
    invocation.refuse_own_terminal(client.terminal_status(terminal))
    first_line = client.read_output(**arguments).first_line
    return follow_terminal(client, terminal, since=max(0, first_line - 1))


def attach(invocation: Invocation) -> int:
    """Use a terminal from this one. `Ctrl-\\` detaches, and leaves it running."""
    if os.name != "posix":
        invocation.client.health_report()  # The launcher says best why there is no local host.
    if invocation.json or not (has_keyboard() and sys.stdout.isatty()):
        raise PtyError(
            "invalid", "attach needs a POSIX tty and has no JSON. `read --follow` suits a pipe."
        )
    from jupyter_pty.cli.attaching import attach_to

    return attach_to(invocation, **{"detach_key": DETACH_KEY, **invocation.arguments})


def replay(invocation: Invocation) -> int:
    """Play a terminal or one command back here.

    Space pauses, `+` and `-` change the speed, `]` skips to the next checkpoint and `q` leaves.
    """
    if invocation.json or os.name != "posix" or not (has_keyboard() and sys.stdout.isatty()):
        raise PtyError(
            "invalid", "replay needs a POSIX tty. read_recording gives its frames as data."
        )
    if invocation.arguments.get("speed", 1) < 0.001:
        raise PtyError("invalid", "--speed takes a number of 0.001 or more.")
    from jupyter_pty.cli.replaying import play

    play(invocation.client, **invocation.arguments)
    return 0


def completion(invocation: Invocation) -> int:
    """Print a script that teaches a shell to complete words, options and terminals' names."""
    from jupyter_pty.cli.completion import script

    write(script(invocation.arguments["shell"]))
    return 0


def version(invocation: Invocation) -> int:
    """Print the version of this client."""
    if invocation.json:
        write_json({"version": __version__})
    else:
        write(f"{__version__}\n")
    return 0
