"""`read`, `search`, `metrics`, `wait` and `events`."""

import dataclasses
import sys
from collections.abc import Iterable

from jupyter_pty.cli import statuses
from jupyter_pty.cli.conditions import telling_condition
from jupyter_pty.cli.invocation import Invocation, tell, write, write_json
from jupyter_pty.cli.render import footnote
from jupyter_pty.cli.render.plain_text import like_grep
from jupyter_pty.client.follow import follow_terminal, follow_text, wait_past_guesses
from jupyter_pty.errors import PtyError
from jupyter_pty.ops.spelling import option_name

_RANGES = frozenset({"since", "head", "tail", "command_id", "checkpoint", "since_time"})
_LARGEST_PAGE = 10_000_000
_EVENT_WAIT = 30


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


def metrics(invocation: Invocation) -> int:
    as_csv = invocation.arguments.pop("csv", False)
    found = invocation.client.read_metrics(**invocation.arguments)
    if as_csv and not invocation.json:
        write(found.to_csv())
        if note := footnote(found):
            tell(note)
    else:
        invocation.show(found)
    return 0


def search(invocation: Invocation) -> int:
    with_times = invocation.arguments.pop("times", False)
    found = invocation.client.search_output(**invocation.arguments)
    if with_times and not (invocation.json or sys.stdout.isatty()):
        write("".join(like_grep(found, with_times=True)))
        if note := footnote(found):
            tell(note)
    else:
        invocation.show(found)
    return 0


def wait(invocation: Invocation) -> int:
    with telling_condition(invocation, *_target(invocation)):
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
            output = invocation.client.read_output(**arguments)
            lines = output.text.removesuffix("\n").count("\n") + 1
            if is_whole and "head" not in arguments and lines == arguments.get("tail"):
                output.omitted_lines = 0  # That earlier lines are left out is no news.
            invocation.show(output)
        return 0
    with telling_condition(invocation, *_target(invocation)):
        for text in _followed(invocation):
            if invocation.json:
                write_json({"text": text})
            else:
                write(text)
    return 0


def _target(invocation: Invocation) -> tuple[str | None, int | None]:
    return invocation.arguments.get("terminal"), invocation.arguments.get("command_id")


def _print_pages(invocation: Invocation) -> None:
    """A job may print faster than we read, so this stops at about where the output ends now."""
    arguments = invocation.arguments
    if not {"checkpoint", "since_time"} & set(arguments):
        arguments.setdefault("since", 0)  # With no start, a command's middle would be left out.
    page = invocation.client.read_output(**arguments)
    last_line = page.total_lines
    while page.more and page.cursor < last_line:
        invocation.show(dataclasses.replace(page, more=False, condition=None))
        arguments.update(checkpoint=None, since_time=None)
        arguments.update(since=page.cursor, offset=page.next_offset or 0)
        page = invocation.client.read_output(**arguments)
    invocation.show(page)


def _followed(invocation: Invocation) -> Iterable[str]:
    client, arguments = invocation.client, invocation.arguments
    terminal, command_id = arguments.get("terminal"), arguments.get("command_id")
    unfit = {"head", "raw", "offset"} if command_id is None else {"raw", "offset", *_RANGES}
    if clash := sorted((unfit | {"times"}).intersection(arguments) - {"command_id"}):
        both = "--follow" if command_id is None else "--follow --command-id"
        raise PtyError("invalid", f"{option_name(clash[0])} does not go with {both}.")
    if command_id is not None:
        now = client.wait_for_output(terminal=terminal, command_id=command_id, timeout=0)
        invocation.refuse_own_terminal(client.terminal_status(now.terminal))
        return (item for item in follow_text(client, now) if isinstance(item, str))
    invocation.refuse_own_terminal(client.terminal_status(terminal))
    start = client.read_output(**arguments)
    if start.omitted_lines:
        tell(f"This begins at line {start.first_line}. For all before it too, add --since 0")
    return follow_terminal(client, terminal, since=max(0, start.first_line - 1))
