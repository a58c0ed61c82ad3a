"""One use of the CLI: what was asked, of which host, and how to answer."""

import dataclasses
import errno
import os
import re
import shlex
import sys
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.cli.render import footnote, plain, renderable, steps_of
from jupyter_pty.cli.render.wording import one_line
from jupyter_pty.client import Client
from jupyter_pty.client.bodies import to_json
from jupyter_pty.errors import PtyError
from jupyter_pty.ops.spelling import as_subcommand
from jupyter_pty.steps import Step, advice
from jupyter_pty.system import console

_LINES_OF_TEXT = (
    models.Outcome,
    models.Output,
    models.Screen,
    models.Matches,
    models.Broadcast,
    models.Answer,
    models.Question,
    models.NewToken,
    models.Exported,
)

_AS_LISTING: dict[type, Callable[[Any], object]] = {
    models.Terminal: lambda one: models.Terminals(terminals=[one]),
    models.Watch: lambda one: models.Watches(watches=[one]),
    models.Sandbox: lambda one: models.Sandboxes(sandboxes=[one]),
}


@dataclasses.dataclass
class Invocation:
    arguments: dict[str, Any]
    """The subcommand's own. Those that were not given are left out."""
    json: bool
    url: str | None
    token: str | None = dataclasses.field(repr=False)

    @cached_property
    def client(self) -> Client:
        caller = Caller.here("person" if console.is_tty(0) else "script")
        return Client(self.url, self.token, caller=caller)

    def show(self, result: Any) -> None:
        if self.json:
            write_json(dataclasses.asdict(result))
            return
        if sys.stdout.isatty():
            from rich.console import Console

            # Lines that the terminal wraps by itself can still be copied whole.
            Console().print(renderable(result), soft_wrap=isinstance(result, _LINES_OF_TEXT))
        else:
            write(plain(result))
            if not _is_plain_success(result) and (note := footnote(result)):
                tell(note)
        tell_steps(steps_of(result), self.url)

    def show_receipt(self, result: Any) -> None:
        """Of something that was just made or changed, a person needs only its row."""
        listing = _AS_LISTING.get(type(result))
        is_for_person = sys.stdout.isatty() and not self.json
        self.show(listing(result) if listing and is_for_person else result)

    def leave(self, outcome: models.Outcome, sentence: str) -> None:
        """Say how to get back to a command that goes on."""
        tell(sentence)
        there = {"terminal": outcome.terminal}
        attach = shlex.join(
            ["jupyter", "pty", "attach", *_server(self.url), "-t", outcome.terminal]
        )
        print(f"  Watch it: {one_line(attach)}", file=sys.stderr)
        if outcome.state == "waiting_input":
            tell_steps([Step("Answer it", "send_input", there, needs="text")], self.url)
        else:
            tell_steps([Step("Wait for it", "wait_for_output", there)], self.url)

    def refuse_own_terminal(self, terminal: models.Terminal) -> None:
        if terminal.id == os.environ.get("JUPYTER_PTY_TERMINAL"):
            raise PtyError(
                "conflict",
                f"This is {terminal.name!r} itself, which would repeat its own output for ever. "
                "Do that from another terminal.",
            )


has_keyboard = console.has_keyboard


def has_own_tty() -> bool:
    """Whether a person both types to us and sees our output."""
    return has_keyboard() and console.is_tty(1)


def write(text: str) -> None:
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        if error.errno == errno.EINVAL:  # What Windows says once the reader has gone.
            raise BrokenPipeError from error
        raise


def write_json(value: object) -> None:
    write(to_json(value) + "\n")


def tell(message: str) -> None:
    """Our own messages go to stderr, apart from a terminal's output."""
    print(f"jupyter pty: {one_line(message)}", file=sys.stderr, flush=True)


def tell_steps(steps: Iterable[Step], url: str | None) -> None:
    """Each as a line to paste, which reaches the same server."""
    for line in advice(steps, lambda step: as_subcommand(step, _server(url))):
        print(f"  {one_line(line)}", file=sys.stderr, flush=True)


def _server(url: str | None) -> tuple[str, ...]:
    """The option, unless the environment has it. A token in the address stays out."""
    if url == (os.environ.get("JUPYTER_PTY_URL") or None):
        return ()
    return "--url", re.sub(r"\?.*|(?<=//)[^/]*@", "", url or "")


def tell_notice(outcome: models.Outcome, earlier: models.Outcome | None = None) -> None:
    if outcome.notice and outcome.notice != (earlier and earlier.notice):
        tell(outcome.notice)


def _is_plain_success(result: object) -> bool:
    return (
        isinstance(result, models.Outcome)
        and not (result.notice or result.condition)
        and (result.exit_code == 0 or result.reason == "matched")
        and not result.omitted_lines
    )
