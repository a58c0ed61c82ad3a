"""Saying on stderr, during a long wait, that the terminal is cut off or queued, and back."""

import contextlib
import threading
from collections.abc import Iterator

from jupyter_pty.cli.invocation import Invocation, tell
from jupyter_pty.client.conditions import ConditionNews
from jupyter_pty.errors import PtyError
from jupyter_pty.ops.spelling import as_subcommand

_POLL = 0.5


@contextlib.contextmanager
def telling_condition(
    invocation: Invocation, terminal: str | None, command_id: int | None = None
) -> Iterator[None]:
    """A short wait costs no call, and one outside a sandbox hardly any."""
    client, news = invocation.client, ConditionNews(as_subcommand)
    over, telling = threading.Event(), threading.Lock()

    def look(name: str | None) -> str | None:
        status = client.terminal_status(name)
        with telling:
            if not over.is_set() and (text := news.of(status)):
                tell(text)
        return status.id if status.sandbox else None

    def watch() -> None:
        if over.wait(_POLL):
            return
        name = terminal
        with contextlib.suppress(PtyError):  # The wait itself reports what is wrong.
            if command_id is not None:
                name = client.read_output(name, command_id=command_id, max_chars=1).terminal
            while (name := look(name)) and not over.wait(_POLL):
                pass

    if not invocation.json:
        threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        with telling:
            over.set()
