"""The terminals that were made through this server's `/api/terminals`, by their names there.

The host holds them, each under a key made of that name and of which server this is. So nothing
is lost with the server, and a terminal's own name is free to change.
"""

import asyncio
import contextlib
import hashlib
import itertools
import os
import re
import time
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import TYPE_CHECKING, cast

from jupyter_pty.caller import Caller
from jupyter_pty.client import AsyncClient
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Terminal
from jupyter_pty.server.passive import NothingRuns, passive_client
from jupyter_pty.server.stock.launch import Launch

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp
    from jupyter_server_terminals.terminalmanager import TerminalManager

_LISTING_TIME = 5.0
"""Seconds for which JupyterLab's start may wait for a host that is slow or restarting."""


class StockTerminals:
    def __init__(self, server: "ServerApp") -> None:
        self.server = server
        self.client = passive_client()
        self.last_seen: dict[str, Terminal] | None = None
        """The live ones, when the host was last asked."""
        self._starter = AsyncClient()
        self._naming = asyncio.Lock()
        self._used: dict[str, float] = {}
        # The port is left out, since a restarted server may get another.
        identity = f"{os.path.realpath(server.root_dir)}\0{server.base_url}"
        self._suffix = f"@{hashlib.sha256(os.fsencode(identity)).hexdigest()[:12]}"

    @property
    def manager(self) -> "TerminalManager":
        """Jupyter's own. It has the settings, and the plain terminals, which are not recorded."""
        return cast("TerminalManager", self.server.web_app.settings["terminal_manager"])

    def keep_names_apart(self) -> None:
        """Another extension may ask the manager for a terminal, and it knows none of our names."""
        self.manager.name_template = "plain%d"

    async def ask_host(self) -> dict[str, Terminal]:
        try:
            self.last_seen = self._by_name(await self.client.list_terminals(state="running"))
        except NothingRuns:
            self.last_seen = {}
        return self.last_seen

    async def live(self) -> dict[str, Terminal]:
        """JupyterLab closes the tab of a terminal that is missing here, so in doubt all stay."""
        try:
            return await asyncio.wait_for(self.ask_host(), _LISTING_TIME)
        except (PtyError, TimeoutError) as error:
            cause = str(error) or "The host does not answer."
            self.server.log.warning("jupyter-pty lists the terminals that it last saw: %s", cause)
            return self.last_seen or {}

    async def create(self, name: str | None, launch: Launch) -> tuple[str, Terminal]:
        """A name that is in use gives the terminal that has it."""
        async with self._naming:
            existing = await self._starter.list_terminals()
            live = self._by_name(existing)
            if name is None:
                numbers = map(str, itertools.count(1))
                name = next(n for n in numbers if n not in live and n not in self.manager.terminals)
            if name not in live:
                live[name] = await self._start(name, launch, {each.name for each in existing})
            self.last_seen = live
            return name, live[name]

    async def end(self, terminal: Terminal) -> None:
        with contextlib.suppress(NothingRuns):
            await self.client.kill_terminal(terminal.id)
        self._used.pop(terminal.id, None)

    def touch(self, terminal: Terminal) -> None:
        self._used[terminal.id] = time.time()
        self.server.web_app.settings["terminal_last_activity"] = datetime.now(UTC)

    def last_activity(self, terminal: Terminal) -> float:
        """The host knows when it last printed, but not of keys that had no echo."""
        return max(terminal.last_activity, self._used.get(terminal.id, 0))

    def model(self, name: str, terminal: Terminal) -> dict[str, str]:
        moment = datetime.fromtimestamp(self.last_activity(terminal), UTC)
        return {"name": name, "last_activity": moment.strftime("%Y-%m-%dT%H:%M:%S.%fZ")}

    def _by_name(self, terminals: Iterable[Terminal]) -> dict[str, Terminal]:
        """An ended terminal may be restarted after its name was given away. The newer keeps it."""
        return {
            each.stock.removesuffix(self._suffix): each
            for each in terminals
            if each.state == "running" and each.stock and each.stock.endswith(self._suffix)
        }

    async def _start(self, name: str, launch: Launch, taken: set[str]) -> Terminal:
        caller = Caller(
            source="person", terminal="", cwd=launch.cwd, env=launch.env, stock=name + self._suffix
        )
        # An ended terminal keeps its own name, while "1" is given out again and again.
        stem = "terminal-" + re.sub(r"\W+", "-", name)[:40]
        own_name, repeats = stem, itertools.count(2)
        while True:
            while own_name in taken:
                own_name = f"{stem}-{next(repeats)}"
            arguments = {"name": own_name, "shell": launch.shell, "cols": 80, "rows": 24}
            try:
                created = await self._starter.call("create_terminal", arguments, caller=caller)
            except PtyError as error:
                if error.code != "conflict":
                    raise
                taken.add(own_name)  # Another server was quicker.
            else:
                return cast(Terminal, created)
