"""Following plain output as it comes, for readers that cannot take a line back once it is shown."""

import contextlib
import dataclasses
import time
from collections.abc import Generator, Iterator
from typing import Any

from jupyter_pty.client.clients import Client
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Outcome, Output, Reason

_PAGE = 2**20
_LOOK_PAST_GUESS = 1.0
_LOOK_FOR_PROMPT = 0.5
"""Seconds of silence after which the host says whether the command waits for input."""


def follow_text(
    client: Client, outcome: Outcome, *, timeout: float | None = None
) -> Generator[str | Outcome, None, None]:
    """All the output of a command that has been started, and then its `Outcome`.

    Text comes once, from the command's first line, and only when it has settled. While the command
    waits for input, an `Outcome` whose `reason` is `waiting_input` comes twice a second: answer or
    not, and go on iterating. Any other `Outcome` is the last item, with the reason `finished` or
    `timeout`. The `output` of each holds what has not settled, such as the prompt.
    """
    deadline = None if timeout is None else time.monotonic() + timeout
    # Its id, unlike its name, cannot change under us.
    terminal = client.terminal_status(outcome.terminal).id
    lines = _Lines(client, terminal, outcome.command_id, since=0)
    while True:
        left = _LOOK_FOR_PROMPT if deadline is None else max(0, deadline - time.monotonic())
        now = lines.wait(min(left, _LOOK_FOR_PROMPT))
        yield from lines.up_to(now.cursor)
        if not now.is_under_way:
            yield _with_output(now, "", reason="finished")
            return
        if deadline is not None and time.monotonic() >= deadline:
            yield _with_output(now, lines.unsettled(), reason="timeout")
            return
        if now.state == "waiting_input" and now.reason == "timeout":
            yield _with_output(now, lines.unsettled(), reason="waiting_input")


def follow_terminal(client: Client, terminal: str | None, *, since: int) -> Iterator[str]:
    """A terminal's lines after the cursor `since`, each once it has settled, until it ends."""
    terminal = client.terminal_status(terminal).id
    lines = _Lines(client, terminal, None, since)
    while (now := lines.wait(None)).reason != "exited":
        yield from lines.up_to(now.cursor)
    yield from lines.up_to(client.terminal_status(terminal).lines)


def entered_shell(client: Client, outcome: Outcome) -> bool:
    """End a command such as `ssh host` at its prompt, so that the next one runs inside it."""
    if outcome.at_shell_prompt:
        with contextlib.suppress(PtyError):  # Then it is a program that waits, like any other.
            client.enter_shell(outcome.terminal)
            return True
    return False


def _with_output(outcome: Outcome, output: str, *, reason: Reason) -> Outcome:
    return dataclasses.replace(
        outcome, output=output, omitted_lines=0, omitted_since=None, reason=reason
    )


@dataclasses.dataclass
class _Lines:
    client: Client
    terminal: str
    command_id: int | None
    since: int
    """The last line that has been given."""

    def wait(self, timeout: float | None) -> Outcome:
        return self.client.wait_for_output(
            terminal=self.terminal,
            until="output",
            since=self.since,
            command_id=self.command_id,
            timeout=timeout,
            max_chars=1,
        )

    def up_to(self, last: int) -> Iterator[str]:
        offset = 0
        while self.since < last:
            page = self._read(offset)
            wanted = last - page.first_line + 1
            if wanted <= 0 or not page.text:
                return
            text, offset = page.text, page.next_offset or 0
            if not offset:
                *whole, beyond = text.split("\n", wanted)
                if len(whole) == wanted:
                    text = text[: len(text) - len(beyond)]
                self.since = page.first_line - 1 + min(wanted, len(whole) + bool(beyond))
            yield text

    def unsettled(self) -> str:
        return self._read(0).text

    def _read(self, offset: int) -> Output:
        return self.client.read_output(
            self.terminal,
            since=self.since,
            command_id=self.command_id,
            offset=offset,
            max_chars=_PAGE,
        )


def wait_past_guesses(client: Client, timeout: float | None = None, **arguments: Any) -> Outcome:
    """`wait_for_output` for scripts: it goes on while the program only seems to ask something."""
    began = time.monotonic()
    outcome = client.wait_for_output(timeout=timeout, **arguments)
    while outcome.reason == "waiting_input" and outcome.listening and "until" not in arguments:
        left = None if timeout is None else began + timeout - time.monotonic()
        if left is not None and left <= 0:
            return dataclasses.replace(outcome, reason="timeout")
        arguments["command_id"] = outcome.command_id
        pause = _LOOK_PAST_GUESS if left is None else min(left, _LOOK_PAST_GUESS)
        client.wait_for_output(until="finished", timeout=pause, **arguments)
        outcome = client.wait_for_output(timeout=left and left - pause, **arguments)
    return outcome
