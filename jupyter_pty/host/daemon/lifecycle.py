"""The host's life: it listens, looks after itself, and exits in order."""

import asyncio
import contextlib
import json
import logging
import os
import signal
import socket
import sys
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NoReturn

from jupyter_pty.errors import PtyError
from jupyter_pty.host.daemon import calls, reclaiming
from jupyter_pty.host.daemon.feed_socket import serve_feed
from jupyter_pty.host.daemon.inspector_socket import serve_answer
from jupyter_pty.host.daemon.requests import Operations, Traffic
from jupyter_pty.host.daemon.terminal_socket import serve_terminal
from jupyter_pty.host.daemon.transfer_socket import serve_transfer
from jupyter_pty.host.host import Host
from jupyter_pty.host.shared.changes import in_background, uninterrupted
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.index import PRIVATE
from jupyter_pty.state import paths
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.system import daemons
from jupyter_pty.system.loading import loading

log = logging.getLogger(__name__)

_ROUND = 1.0
"""Seconds between two rounds of housekeeping."""
_FIRST_CALL = 0.5
"""Seconds left to whoever started the host, before the screen engine is loaded unasked."""


def serve(folder: StateFolder, on_ready: Callable[[], None]) -> None:
    daemons.allow_many_files()
    # Windows' own kind of loop cannot watch a socket for us.
    with asyncio.Runner(loop_factory=lambda: asyncio.SelectorEventLoop(daemons.Selector())) as loop:
        loop.run(Daemon(folder).run(on_ready))


class Daemon:
    def __init__(self, folder: StateFolder) -> None:
        self._folder = folder
        self._traffic = Traffic()
        self._listener: socket.socket | None = None

    async def run(self, on_ready: Callable[[], None]) -> None:
        self._host = host = Host(self._folder)
        await host.load()
        self._operations = Operations(host, self._traffic)
        self._streams = {
            "/stream": partial(serve_terminal, host),
            "/events": partial(serve_feed, host, self._traffic),
            "/inspector": partial(serve_answer, host.inspector),
            "/transfer": partial(serve_transfer, self._operations),
        }
        self._listen()
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_SETMASK, ())
            asyncio.get_running_loop().add_signal_handler(
                signal.SIGTERM, lambda: in_background(self._on_terminate())
            )
        on_ready()
        await asyncio.sleep(_FIRST_CALL)
        await self._do(self._load_engine)
        while True:
            await asyncio.sleep(min(_ROUND, host.services.settings.idle_exit))
            for chore in (
                self._check_files,
                host.idling.rest_screens,
                self._close_terminals,
                host.storage.keep_house,
                self._exit_if_idle,
            ):
                await self._do(chore)

    def _listen(self) -> None:
        listener = paths.listen(self._folder.host_socket)
        self._close_listener()
        self._listener, self._listening_on = listener, paths.identity(self._folder.host_socket)
        self._await_clients()

    def _await_clients(self) -> None:
        if self._listener is not None:
            asyncio.get_running_loop().add_reader(self._listener, self._accept, self._listener)

    def _accept(self, listener: socket.socket) -> None:
        try:
            calls.accept(listener, self._answer, self._streams)
        except OSError as error:  # As with no descriptor left. Trying again at once would spin.
            log.warning("The host cannot accept a connection: %s", error)
            asyncio.get_running_loop().remove_reader(listener)
            asyncio.get_running_loop().call_later(_ROUND, self._await_clients)

    def _close_listener(self) -> None:
        if self._listener is not None:
            asyncio.get_running_loop().remove_reader(self._listener)
            self._listener.close()
            self._listener = None

    async def _answer(self, path: str, body: bytes, reply: calls.Reply) -> None:
        if path == "/restart":
            await self._exit_after(self._hand_over(), reply)
        elif path == "/stop":
            await self._exit_after(self._stop(force=json.loads(body)["force"]), reply)
        else:
            reply(*await self._operations.answer(path.removeprefix("/operations/"), body))

    @uninterrupted
    async def _exit_after(self, preparing: Awaitable[None], reply: calls.Reply) -> None:
        try:
            await preparing
        except PtyError as error:
            reply(error.status, error.to_json())
        else:
            reply(200, {})
            self._exit()

    async def _do(self, chore: Callable[[], Awaitable[None]]) -> None:
        """A chore that fails is reported once, and ends neither the host nor the other chores."""
        try:
            if not self._traffic.closed:
                await chore()
        except Exception as error:
            problem = (
                f"The host's housekeeping ({chore.__name__.strip('_')}) failed with "
                f"{type(error).__name__}. Jobs run on. The details are in {self._folder.log}."
            )
            if problem not in self._host.mishaps:
                self._host.mishaps.append(problem)
                log.exception("Housekeeping failed")

    async def _load_engine(self) -> None:
        with loading():  # It takes half a second, for which keys should not wait.
            engine = await asyncio.to_thread(lambda: self._host.services.screens.engine)
        log.debug("The screen engine is %s", engine.name)

    async def _close_terminals(self) -> None:
        self._host.idling.close_unneeded()
        self._host.terminals.unload_unused()

    @property
    def _is_in_use(self) -> bool:
        return bool(self._traffic.calls) or any(
            t.live or t.viewers for t in self._host.terminals.loaded
        )

    async def _exit_if_idle(self) -> None:
        if self._is_in_use or self._host.notifiers.has_unsent:
            self._traffic.last_call = time.monotonic()
        elif time.monotonic() > self._traffic.last_call + self._host.services.settings.idle_exit:
            try:
                await self._stop(force=True)
            finally:
                self._exit()

    async def _check_files(self) -> None:
        """If the history or the folder is removed, an exit puts it back for the next host."""
        services = self._host.services
        if daemons.holds_lock(self._folder.host_lock) and not services.history.is_removed:
            if paths.identity(self._folder.host_socket) != self._listening_on:
                with contextlib.suppress(OSError):
                    self._listen()
        elif not self._is_in_use:
            await services.keeper.stop()
            os._exit(0)  # No job needs what was removed, so it stays so.
        elif reclaiming.reclaim(self._folder, services.keeper.pid):
            self._stop_listening()
            try:
                await services.keeper.tell("version")  # A request makes it bind its socket again.
                await asyncio.gather(
                    *(each.finish_exchanges() for each in self._host.terminals.loaded)
                )
                services.hooks.install()  # Running shells go on reading them.
            finally:
                self._exit()

    async def _hand_over(self) -> None:
        """Leave every job running, and everything stored, for the next host."""
        self._stop_listening()
        keeper = self._host.services.keeper
        if self._host.terminals.having(PRIVATE):
            with contextlib.suppress(PtyError):  # Their history can only go by way of a keeper.
                await self._host.services.keeper.revive()
        await keeper.tell("restarting")
        await asyncio.gather(*(each.finish_exchanges() for each in self._host.terminals.loaded))

    async def _on_terminate(self) -> None:
        """While there are jobs, the keeper starts another host at once."""
        self._stop_listening()
        self._exit()

    async def _stop(self, *, force: bool) -> None:
        terminals = self._host.terminals
        looked_at = [] if force else terminals.loaded
        if busy := [f"{t.name} (`{job[:60]}`)" for t in looked_at if (job := await _job_of(t))]:
            raise PtyError(
                "busy",
                f"Jobs are running in {', '.join(busy)}. --force ends them; "
                "`jupyter pty host restart` leaves them running.",
            )
        self._stop_listening()
        await asyncio.gather(*map(terminals.kill, terminals.loaded), return_exceptions=True)
        await self._host.services.keeper.stop()

    def _stop_listening(self) -> None:
        self._traffic.closed = True
        self._close_listener()
        if paths.identity(self._folder.host_socket) == self._listening_on:
            self._folder.host_socket.unlink(missing_ok=True)

    def _exit(self) -> NoReturn:
        """The loop does not turn again, so nothing can be read after it was stored."""
        try:
            self._store_everything()
        except Exception:
            log.exception("The host could not store everything before its exit")
        os._exit(0)

    def _store_everything(self) -> None:
        services = self._host.services
        if not reclaiming.reclaim(self._folder, services.keeper.pid):
            return
        if services.history.is_removed:
            self._host.leave_notice(
                f"{self._folder.history} was removed or replaced while in use. The host has put it "
                "back, with all its output. Stop the host before you remove or replace it."
            )
        for terminal in self._host.terminals.loaded:
            try:
                terminal.hand_over()
            except Exception:  # The other terminals must still be stored.
                log.exception("The screen of %s cannot be handed over", terminal.record.id)
        services.history.hand_over()


async def _job_of(terminal: HostedTerminal) -> str | None:
    """The command that runs there, or else a job in the background."""
    if command := terminal.commands.current:
        return command.command
    if terminal.live and terminal.live.child.reach.cut_at is not None:
        return "unknown, since it is cut off"
    return await terminal.live.link.first_job() if terminal.live else None
