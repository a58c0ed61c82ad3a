"""Keeping widgets told of their terminals' state, whether or not a page shows them.

It polls, because a stream would count as a viewer and carry all the output.
"""

import contextlib
import logging
import threading
import time
from collections.abc import Callable

from jupyter_pty.errors import PtyError
from jupyter_pty.models import Terminal
from jupyter_pty.notebook.kernel import KernelClient

Listener = Callable[[str, Terminal | None], None]
"""Is given a terminal's id, and its status or None once it has been deleted."""

_INTERVAL, _REMOTE_INTERVAL = 0.2, 1.0


class StatusWatch:
    """One thread for all listeners to one host, which lasts for as long as there are any."""

    def __init__(self, client: KernelClient) -> None:
        self._client = client
        self._listeners: dict[Listener, str] = {}
        self._lock = threading.Lock()
        self._is_running = False

    def add(self, listener: Listener, terminal_id: str) -> None:
        with self._lock:
            self._listeners[listener] = terminal_id
            if not self._is_running:
                self._is_running = True
                threading.Thread(target=self._run, name="pty-status", daemon=True).start()

    def remove(self, listener: Listener) -> None:
        with self._lock:
            self._listeners.pop(listener, None)

    def _run(self) -> None:
        while True:
            time.sleep(_INTERVAL if self._client.server is None else _REMOTE_INTERVAL)
            with self._lock:
                listeners = dict(self._listeners)
                self._is_running = bool(listeners)
            if not listeners:
                return
            with contextlib.suppress(PtyError):
                if self._client.may_poll():
                    self._tell(listeners)

    def _tell(self, listeners: dict[Listener, str]) -> None:
        statuses = {each: self._client.find(each) for each in set(listeners.values())}
        for listener, terminal_id in listeners.items():
            try:
                listener(terminal_id, statuses[terminal_id])
            except Exception:  # One observer's mistake must not stop every widget.
                logging.getLogger(__name__).exception("An observer of a TerminalWidget failed")


_watches: dict[object, StatusWatch] = {}


def watch_for(client: KernelClient) -> StatusWatch:
    return _watches.setdefault(client.server and client.host, StatusWatch(client))
