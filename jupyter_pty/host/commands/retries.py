"""A repeated `run_command` goes to the terminal that had it first, whatever its name is now.

A job may run for days before its client's connection drops. If its terminal was renamed or deleted
meanwhile, the repeat would otherwise create one of the old name, and run the command again.
"""

from collections import deque
from typing import Any

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.output import bookmarks
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.models.names import is_unique

_MOST_REMEMBERED = 10_000


class Retries:
    def __init__(self, terminals: Terminals) -> None:
        self._terminals = terminals
        self._deleted: deque[str] = deque(maxlen=_MOST_REMEMBERED)
        terminals.on_delete.append(self._remember)

    def redirect(self, arguments: dict[str, Any]) -> None:
        if not is_unique(request_id := arguments.get("request_id")):
            return
        if request_id in self._deleted:
            raise PtyError("not_found", "The command was started, and its terminal then deleted.")
        for terminal in self._terminals.having(("request_id", request_id)):
            arguments["terminal"] = terminal.id

    def _remember(self, terminal: HostedTerminal) -> None:
        if (latest := terminal.commands.latest) and latest.request_id:
            self._deleted.append(latest.request_id)


async def retried(
    terminal: HostedTerminal, caller: Caller, request_id: str | None, text: str
) -> CommandRecord | None:
    """An id that a caller has chosen is that caller's alone."""
    if request_id is None or caller.is_new_request:
        return None

    def is_it(command: CommandRecord) -> bool:
        is_callers = is_unique(request_id) or bookmarks.is_by(command, caller)
        return command.request_id == request_id and is_callers

    earlier = terminal.commands.latest
    if earlier is not None and not is_it(earlier):
        alike = await terminal.services.history.find_requests(terminal.record.id, request_id)
        earlier = next(filter(is_it, alike), None)
    if earlier is not None and earlier.command != text:
        raise PtyError(
            "conflict",
            f"The request id {request_id[:80]!r} belongs to another command. Use a new one.",
        )
    return earlier
