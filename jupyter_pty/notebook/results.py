"""What `%pty run` gives, and what it raises."""

import contextlib
from collections.abc import Iterator

from IPython.utils.text import SList

from jupyter_pty.errors import PtyError
from jupyter_pty.models import Outcome
from jupyter_pty.notebook.kernel import KernelClient
from jupyter_pty.ops.spelling import as_magic, with_option_named
from jupyter_pty.term import CUT_MARK

_PAGE = 4_000_000


class RunOutcome(Outcome):
    """An `Outcome` that can go back to its command, on the host that ran it."""

    # An address and not a connection, so that pickling the outcome stores no token.
    __slots__ = ("_server",)

    def __init__(self, outcome: Outcome, server: str | None) -> None:
        super().__init__(**vars(outcome))
        self._server = server

    @property
    def lines(self) -> SList:
        """The output with nothing left out, as the list that IPython gives for `!command`."""
        is_whole = self.state == "finished" and not self.omitted_lines
        return SList((self.output if is_whole else self.full_output()).splitlines())

    def full_output(self) -> str:
        """All that the command has printed so far, with nothing left out."""
        client, pages, since, offset = KernelClient.of(self._server), [], 0, 0
        while self.command_id is not None:
            page = client.read_output(
                command_id=self.command_id, since=since, offset=offset, max_chars=_PAGE
            )
            pages.append(page.text)
            if not page.more:
                break
            since, offset = page.cursor, page.next_offset or 0
        # History cuts a line of several MiB, such as a JSON reply, in two.
        return "".join(pages).replace(f"{CUT_MARK}\n", "")

    def wait(self, pattern: str | None = None, *, timeout: float | None = None) -> "RunOutcome":
        """How things stand once the command ends, asks for input or prints `pattern`."""
        terminal = self.terminal if self.command_id is None else None
        outcome = KernelClient.of(self._server).wait_for_output(
            pattern, terminal, command_id=self.command_id, timeout=timeout
        )
        return RunOutcome(outcome, self._server)


class CommandFailed(Exception):
    """A command ended with a code other than 0, or could not be seen to its end."""

    def __init__(self, message: str, outcome: RunOutcome) -> None:
        super().__init__(message)
        self.outcome = outcome
        self.exit_code = outcome.exit_code


def quote(command: str) -> str:
    """The start of a command, for a message."""
    first, _, more = command.strip().partition("\n")
    return f"`{first[:80]}{'…' * bool(more or first[80:])}`"


@contextlib.contextmanager
def short_errors() -> Iterator[None]:
    """IPython then shows the message and the magics to type next, and none of our frames."""
    try:
        yield
    except (PtyError, CommandFailed, KeyboardInterrupt) as error:
        if isinstance(error, PtyError):
            error.message, error.spell = with_option_named(error), as_magic
        lines = [f"\x1b[31m{type(error).__name__}\x1b[0m: {error}".removesuffix(": ")]
        vars(error)["_render_traceback_"] = lambda: lines
        raise
