"""What `%pty run` gives, and what it raises."""

from typing import TypeVar

from jupyter_pty.models import Outcome
from jupyter_pty.notebook.kernel import KernelClient

Error = TypeVar("Error", bound=BaseException)

_PAGE = 4_000_000


class RunOutcome(Outcome):
    """An `Outcome` that can go back to its command, on the host that ran it."""

    # An address and not a connection, so that pickling the outcome stores no token.
    __slots__ = ("_server",)

    def __init__(self, outcome: Outcome, server: str | None) -> None:
        super().__init__(**vars(outcome))
        self._server = server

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
        return "".join(pages)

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


def without_traceback(error: Error) -> Error:
    """Make IPython show only the message: our own frames would tell the user nothing."""
    line = f"\x1b[31m{type(error).__name__}\x1b[0m: {error}".removesuffix(": ")
    vars(error)["_render_traceback_"] = lambda: [line]
    return error
