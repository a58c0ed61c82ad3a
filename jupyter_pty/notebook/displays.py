"""Showing a command in a cell: as a live display, or as text where no one is at a page."""

import os
import sys
import time
from typing import Any, Protocol

from IPython.display import publish_display_data

from jupyter_pty.client.saved import Bundle, as_bundle, ending_note, saved_output
from jupyter_pty.models import Outcome, Terminal
from jupyter_pty.notebook.kernel import KernelClient, in_kernel, may_have_extension

MIME_TYPE = "application/vnd.jupyter-pty+json"

_REFRESH = 1.0
_MOST_STREAMED = 60_000
"""Roughly, in bytes of the saved notebook."""
_LINE_OVERHEAD = 12
_TAIL_LINES, _TAIL_CHARS = 500, 16_000


class Display(Protocol):
    def progress(self, outcome: Outcome, *, is_watched: bool) -> None:
        """The command is still running."""

    def prompt(self, outcome: Outcome) -> str:
        """Catch up, and give the question that the command waits on."""

    def finish(self, outcome: Outcome) -> None:
        """The command has ended, or the cell has stopped waiting for it."""


def publish(bundle: Bundle, **options: Any) -> None:
    publish_display_data(bundle, **options)  # type: ignore[no-untyped-call]


def live_payload(
    terminal: Terminal, command_id: int | None, command: str | None, server: str | None = None
) -> Bundle:
    """What the lab extension needs to attach. Without a command, it shows the whole terminal."""
    return {
        MIME_TYPE: {
            "version": 1,
            "terminal": terminal.id,
            "name": terminal.name,
            "command_id": command_id,
            "command": command,
            "state": "running",
            "exit_code": None,
            **({"server": server} if server else {}),
        }
    }


def as_shown(client: KernelClient, outcome: Outcome) -> Outcome:
    """The outcome with its secrets hidden. The one that Python gets stays exact."""
    return client.for_display().wait_for_output(command_id=outcome.command_id, timeout=0)


def _unfinished_line(outcome: Outcome) -> str:
    return "" if outcome.screen is not None else outcome.output.rpartition("\n")[2]


class LiveDisplay:
    """One output: the live view with its fallbacks, and in the end the fallbacks alone."""

    def __init__(self, client: KernelClient, terminal: Terminal, command: str) -> None:
        self._client, self._terminal, self._command = client.for_display(), terminal, command
        self._id = os.urandom(8).hex()
        self._shown: tuple[object, ...] | None = None
        self._due = 0.0

    def progress(self, outcome: Outcome, *, is_watched: bool) -> None:
        # A page that shows the stream keeps the fallbacks current by itself.
        is_left_to_page = is_watched and may_have_extension()
        if self._shown is None or (not is_left_to_page and time.monotonic() >= self._due):
            self._show_running(outcome)

    def prompt(self, outcome: Outcome) -> str:
        self._show_running(outcome)
        return _unfinished_line(as_shown(self._client, outcome))

    def finish(self, outcome: Outcome) -> None:
        if outcome.state not in ("finished", "lost"):
            self._show_running(outcome)
            return
        bundle = saved_output(self._client, outcome)
        if self._shown is not None or bundle["text/plain"]:
            self._publish(bundle)

    def clear(self) -> None:
        if self._shown is not None:
            self._publish({"text/plain": ""})

    def _show_running(self, outcome: Outcome) -> None:
        state = outcome.cursor, outcome.output, outcome.screen
        if state != self._shown:
            shown = as_shown(self._client, outcome)
            text = shown.output if shown.screen is None else shown.screen
            payload = live_payload(
                self._terminal, outcome.command_id, self._command, self._client.server
            )
            self._publish(as_bundle(text, ending_note(outcome)) | payload)
            self._shown, self._due = state, time.monotonic() + _REFRESH

    def _publish(self, bundle: Bundle) -> None:
        publish(bundle, transient={"display_id": self._id}, update=self._shown is not None)


class QuietDisplay:
    """Shows nothing unless the command asks, and nothing once it has ended."""

    def __init__(self, client: KernelClient, live: LiveDisplay | None) -> None:
        self._client, self._live = client, live

    def progress(self, outcome: Outcome, *, is_watched: bool) -> None:
        if self._live and outcome.state == "waiting_input":
            self._live.progress(outcome, is_watched=is_watched)

    def prompt(self, outcome: Outcome) -> str:
        return _unfinished_line(as_shown(self._client, outcome))

    def finish(self, outcome: Outcome) -> None:
        if self._live:
            self._live.clear()


class TextDisplay:
    """Lines on stdout as they settle. A notebook keeps them all, so there they are bounded."""

    def __init__(self, client: KernelClient) -> None:
        self._client = client.for_display()
        self._cursor = 0
        self._room = _MOST_STREAMED if in_kernel() else sys.maxsize
        self._asked = ""
        """The start of the next line, which `input()` has shown already."""

    def progress(self, outcome: Outcome, *, is_watched: bool = False) -> None:
        while self._room > 0 and self._cursor < outcome.cursor:
            page = self._client.read_output(
                command_id=outcome.command_id, since=self._cursor, max_chars=2**20
            )
            lines = page.text.split("\n")[: max(0, page.cursor - page.first_line + 1)]
            if page.next_offset is not None:
                lines, page.cursor = [f"{page.text}…"], page.first_line
            if not lines:
                return
            if self._asked and lines[0].startswith(self._asked):
                del lines[0]
            self._asked = ""
            fitting = self._fitting(lines)
            self._write("".join(f"{line}\n" for line in fitting))
            self._cursor = page.cursor - len(lines) + len(fitting)

    def prompt(self, outcome: Outcome) -> str:
        self.progress(outcome)
        outcome = as_shown(self._client, outcome)
        if outcome.screen is not None:
            self._write(f"{outcome.screen}\n")
        self._asked = _unfinished_line(outcome)
        return self._asked

    def finish(self, outcome: Outcome) -> None:
        self.progress(outcome)
        rest = self._client.read_output(
            command_id=outcome.command_id,
            since=self._cursor,
            tail=_TAIL_LINES,
            max_chars=_TAIL_CHARS,
        )
        if omitted := rest.omitted_lines:
            self._write(f"[… {omitted} line{'s' * (omitted != 1)} omitted …]\n")
        if rest.text:
            self._write(rest.text.removesuffix("\n") + "\n")
        if note := ending_note(outcome):
            self._write(f"[{note}]\n")

    def _fitting(self, lines: list[str]) -> list[str]:
        for count, line in enumerate(lines):
            self._room -= len(line.encode()) + _LINE_OVERHEAD
            if self._room < 0:
                return lines[:count]
        return lines

    def _write(self, text: str) -> None:
        sys.stdout.write(text)
        sys.stdout.flush()
