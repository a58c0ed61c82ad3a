"""The keeper of Linux and macOS."""

import contextlib
import functools
import os
import selectors
import signal
import socket
import sys
from collections.abc import Callable

assert sys.platform != "win32"

from jupyter_pty.keeper.children import Child
from jupyter_pty.keeper.keeper import Keeper, Kept
from jupyter_pty.keeper.messages import Message
from jupyter_pty.keeper.portable.processes import read_proc
from jupyter_pty.keeper.portable.relay import Relay
from jupyter_pty.keeper.released import ReleasedKeeper
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.system import daemons


class PosixKeeper(Keeper):
    def __init__(self, listener: socket.socket, folder: StateFolder) -> None:
        super().__init__(listener, folder, selectors.DefaultSelector())
        # terminado builds on our environment, and a terminal must have only its creator's.
        os.environ.clear()
        daemons.allow_many_files()
        self._children: dict[int, Child] = {}
        self._released: ReleasedKeeper | None = None
        self._signals, self._wakeup = socket.socketpair()
        self._wakeup.setblocking(False)
        signal.set_wakeup_fd(self._wakeup.fileno(), warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        self._selector.register(self._signals, selectors.EVENT_READ, self._reap)

    def _start_host(self, argv: list[str], env: dict[str, str], lock: int) -> None:
        os.posix_spawn(argv[0], argv, env, file_actions=[(os.POSIX_SPAWN_DUP2, lock, 0)])

    def _spawn(self, launch: Message, label: object) -> Kept:
        def release() -> None:
            self._children.pop(child.ptyproc.pid, None)
            child.release()

        del launch["is_login"]  # A PTY passes a login's bytes on as they are.
        child = Child(**launch)
        self._children[child.ptyproc.pid] = child
        kept = self._keep(child.ptyproc.pid, child.ptyproc.fd, label, release)
        kept.about["shortfalls"] = child.shortfalls
        return kept

    def _keep(self, pid: int, pty: int, label: object, release: Callable[[], None]) -> Kept:
        os.set_blocking(pty, False)
        return Kept(pid, Relay(pty, self._selector), label, release, {}, [pty])

    def _answer(self, request: Message, connection: socket.socket) -> Message:
        match request:
            case {"do": "attach", "respawn": respawn} if not self._respawn:
                with contextlib.suppress(OSError):
                    self._take_over(ReleasedKeeper(self._folder, respawn["env"]))
            case {"do": "peek", "path": path, "offset": offset, "size": size}:
                # Where Yama is on, only an ancestor may see what a process is waiting for.
                try:
                    return {"hex": read_proc(path, offset, size).hex()}
                except PermissionError:
                    if self._released is None:
                        raise
                    return self._released.peek(request)
        return super()._answer(request, connection)

    def _take_over(self, released: ReleasedKeeper) -> None:
        def release(terminal: str, pty: int) -> None:
            os.close(pty)
            released.release(terminal)

        def hear(_: int) -> None:
            if ended := released.next_exit():
                self._ended(*ended)
                return
            self._selector.unregister(released.connection)
            for each in released.lent.values():
                self._ended(each.pid, -signal.SIGHUP)

        self._released = released
        self._deposits = {0: released.private_history} if released.private_history else {}
        for each in released.lent.values():
            closing = functools.partial(release, each.terminal, each.pty)
            self._kept[each.terminal] = kept = self._keep(each.pid, each.pty, each.label, closing)
            kept.relay.type(each.unsent)
            if each.exit_code is not None:
                self._ended(each.pid, each.exit_code)
        self._selector.register(released.connection, selectors.EVENT_READ, hear)
        released.stop_if_empty()

    def _reap(self, _: int) -> None:
        self._signals.recv(4096)
        with contextlib.suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                self._ended(ended[0], os.waitstatus_to_exitcode(ended[1]))

    def _ended(self, pid: int, exit_code: int) -> None:
        for kept in self._kept.values():
            if kept.pid == pid and not kept.relay.has_ended:
                kept.relay.end(exit_code)
        if child := self._children.pop(pid, None):
            child.reaped()
