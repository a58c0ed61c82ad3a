"""A far keeper's terminal. The host cannot look at it, so it tells what it sees, and is asked."""

import contextlib
import fcntl
import json
import os
import selectors
import socket
import subprocess
import sys
import termios
import time
from typing import Any, Dict, Iterable, Iterator, List, Optional

assert sys.platform != "win32"

from jupyter_pty.keeper.portable.frames import Frame, Kind
from jupyter_pty.keeper.portable.packets import as_json
from jupyter_pty.keeper.portable.probe import Probe
from jupyter_pty.keeper.portable.processes import Processes
from jupyter_pty.keeper.portable.relay import Relay
from jupyter_pty.keeper.portable.tty import Tty, prepare_for_exec

_GLANCE = ("modes", "foreground", "has_jobs", "folder")
"""Seen before any output is sent, so that the host never has a prompt and the job's old modes."""
_LOOK = (*_GLANCE, "shell_pid", "hides_input", "shell_process", "job_variables", "newest_program")
_FIRST_WAIT, _LONGEST_WAIT = 0.005, 2.0
_BETWEEN_LOOKS = 0.05
_ENDING_POLL = 0.01


class FarTerminal(Relay):
    def __init__(
        self, launch: Dict[str, Any], env: Dict[str, str], selector: selectors.BaseSelector
    ) -> None:
        self.label = launch["label"]
        self.active_at = time.monotonic()
        self.cause = ""
        """Why the keeper has ended it."""
        self._told: Dict[str, object] = {}
        self._notes = bytearray()
        self._looked_at = self._ticked_at = 0.0
        self._wait = _FIRST_WAIT
        self._looks_at: Optional[float] = None
        self._ending: Optional[Iterator[bool]] = None
        master, slave = os.openpty()
        tty = Tty(master)
        try:
            tty.resize(*launch["size"])
            self._process = _start(launch["argv"], env, slave)
        except OSError:
            tty.close()
            raise
        finally:
            os.close(slave)
        self.probe = Probe(self._process.pid, tty, Processes())
        os.set_blocking(master, False)
        super().__init__(master, selector)

    @property
    def due(self) -> Optional[float]:
        ending_at = self._ticked_at + _ENDING_POLL if self._ending else None
        return min(filter(None, (self.wakes_at, self._looks_at, ending_at)), default=None)

    def connect(self, host: socket.socket, offset: int) -> None:
        self._told, self._notes = {}, bytearray()
        self._tell(_LOOK)
        super().connect(host, offset)

    def begin_to_end(self, signal: str) -> None:
        self._ending = self._ending or self.probe.end(signal)

    def tick(self) -> None:
        """Do what is due. The exit is told only once all that it started has ended too."""
        if self._ending is not None and not next(self._ending, False):
            self._ending = None
        exit_code = self._process.poll()
        self._ticked_at = now = time.monotonic()
        if exit_code is not None and self._ending is None and not self.has_ended:
            self.end(exit_code, self.cause)
        if self._looks_at is not None and now >= self._looks_at:
            self._tell(_LOOK if now >= self._looked_at + _BETWEEN_LOOKS else _GLANCE)
            self._wait = min(2 * self._wait, _LONGEST_WAIT)
            may_change = self._wait < _LONGEST_WAIT or self._told["has_jobs"]
            self._looks_at = now + self._wait if may_change and self._host else None
        self.step()

    def all_frames(self) -> Iterator[bytes]:
        """What a host would be sent."""
        while self.spool.unsent:
            printed_at, data = self.spool.take()
            yield Frame(Kind.OUTPUT, 0, data, printed_at).encode()
        if self._exit is not None:
            yield self._exit.encode()

    def close(self) -> None:
        super().close()
        self.probe.tty.close()

    def _stir(self) -> None:
        self.active_at, self._wait = time.monotonic(), _FIRST_WAIT
        soon = self.active_at + _FIRST_WAIT
        self._looks_at = min(soon, self._looks_at or soon)

    def _tell(self, names: Iterable[str]) -> None:
        seen = {name: getattr(self.probe, name) for name in names}
        if names is _LOOK:
            seen["delivered"], self._looked_at = [*self.delivered.items()], time.monotonic()
        news = {name: value for name, value in seen.items() if self._told.get(name, ...) != value}
        if news:
            self._told.update(news)
            self._notes += Frame(Kind.SIGHT, 0, as_json(news)).encode()

    def _read_pty(self) -> bool:
        has_read = super()._read_pty()
        if has_read:
            self._stir()
        return has_read

    def _obey(self, frame: Frame) -> None:
        if frame.kind == Kind.ASK:
            self._notes += Frame(Kind.REPLY, frame.number, self._answer(frame.data)).encode()
            return
        super()._obey(frame)
        if frame.kind == Kind.SYNC:
            self._tell(_LOOK)
        elif frame.kind != Kind.ACK:
            self._stir()

    def _answer(self, question: bytes) -> bytes:
        method, *arguments = json.loads(question)
        with contextlib.suppress(Exception):  # A later host may ask what we do not know.
            call = self.begin_to_end if method == "end" else getattr(self.probe, method)
            return as_json(call(*arguments))
        return as_json(None)

    def _gather(self, out: bytearray) -> None:
        if self.spool.unsent:
            self._tell(_GLANCE)
        out += self._notes
        self._notes.clear()
        super()._gather(out)


def _start(argv: List[str], env: Dict[str, str], tty: int) -> "subprocess.Popen[bytes]":
    def take_tty() -> None:
        os.setsid()
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
        prepare_for_exec()

    return subprocess.Popen(argv, stdin=tty, stdout=tty, stderr=tty, env=env, preexec_fn=take_tty)
