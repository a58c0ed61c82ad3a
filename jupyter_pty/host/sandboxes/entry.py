"""The way into a sandbox: it answers the stub, and takes the setup script's marks from the output.

X;BASH;SHELL  the stub waits for the script     F;TEXT    it cannot start the shell
W;CWD         it has reached its folder         K;FOLDER  the hooks are there; the shell starts
I;REPORT      what `watch.sh` sees              E;STATUS  the shell has exited
O;NAME=VALUE  PWD, PATH or HOME on arrival, before the profile
"""

import os
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jupyter_pty.host.asking import Waiting
from jupyter_pty.host.launch import Inside
from jupyter_pty.host.sandboxes import setup
from jupyter_pty.host.sandboxes.probes import BubblewrapProbe, FarProbe
from jupyter_pty.host.shell.dialects import dialect_of
from jupyter_pty.term.marks import Mark, MarkScanner

if TYPE_CHECKING:
    from jupyter_pty.host.live import Live
    from jupyter_pty.host.terminal import HostedTerminal

_MOST_SAID = 600


def first_state(inside: Inside) -> dict[str, Any]:
    return {"key": inside.greeting, "is_far": inside.is_far}


class Entry:
    def __init__(
        self,
        terminal: "HostedTerminal",
        live: "Live",
        state: dict[str, Any],
        inside: Inside | None,
        on_inside: Callable[[], None],
    ) -> None:
        """`inside` holds secrets and is not stored, so a host that takes over has none."""
        self._terminal, self._live = terminal, live
        self._inside, self._on_inside = inside, on_inside
        self.is_far: bool = state["is_far"]
        self._key: str = state["key"]
        self._scanner = MarkScanner(self._key, bytes.fromhex(state.get("held", "")))
        kind = FarProbe if self.is_far else BubblewrapProbe
        self.probe: FarProbe | BubblewrapProbe = kind(live.pid, live.pty, live.watch)
        self.hooks: str | None = state.get("hooks")
        self.probe.is_inside = self.hooks is not None
        self.has_exited: bool = state.get("has_exited", False)
        self.failure: str | None = None
        self.said = b""
        """The end of what was printed on the way in."""
        if isinstance(self.probe, FarProbe) and state.get("report"):
            self.probe.take(bytes.fromhex(state["report"]))

    def state(self) -> dict[str, Any]:
        return {
            "key": self._key,
            "is_far": self.is_far,
            "held": self._scanner.held.hex(),
            "hooks": self.hooks,
            "has_exited": self.has_exited,
            "report": self.probe.last_report.hex() if isinstance(self.probe, FarProbe) else "",
        }

    @property
    def is_under_way(self) -> bool:
        return self.hooks is None

    @property
    def is_cut_off(self) -> bool:
        """Asked once the relay has ended: whether the shell was still running."""
        return self.is_far and not self.is_under_way and not self.has_exited

    async def question(self) -> Waiting | None:
        """Whether the relay asks something. The stub's wait for its script is no question."""
        waiting = await self.probe.waiting()
        is_relay = self.is_far and self._live.pty.modes().lines
        return waiting if waiting and waiting.asks and is_relay and self.is_under_way else None

    def hooks_folder(self) -> Path:
        return Path(self.hooks or "")

    def feed(self, data: bytes, on_output: Callable[[bytes], None]) -> None:
        for part in self._scanner.feed(data):
            if isinstance(part, Mark):
                self._on_mark(part)
                self._terminal.recorder.changes.notify()
            elif not self.has_exited:  # What follows is the relay's farewell.
                if self.is_under_way:
                    self.said = (self.said + part)[-_MOST_SAID:]
                on_output(part)

    def _on_mark(self, mark: Mark) -> None:
        match mark.kind:
            case "X":
                self._answer(mark.text)
            case "F":
                self._fail(mark.text.decode(errors="replace"))
            case "O":
                name, _, value = os.fsdecode(mark.text).partition("=")
                self._terminal.record.resume.setdefault("arrival", {})[name] = value
            case "W":
                self._terminal.record.cwd = os.fsdecode(mark.text)
            case "K":
                self.hooks, self.probe.is_inside = os.fsdecode(mark.text), True
                self._on_inside()
            case "I" if isinstance(self.probe, FarProbe):
                self.probe.take(mark.text)
            case "E":
                self.has_exited = True
                self._terminal.save()

    def _answer(self, greeting: bytes) -> None:
        inside, self._inside = self._inside, None
        if inside is None:
            self._fail("The host was restarted before the shell had started")
            self._live.pty.write(f"{self._key}exit 127\n".encode())
            return
        argv, shell = setup.choose_shell(inside, greeting), self._live.shell
        if not inside.shell:
            self._terminal.record.shell = shlex.join(argv)
        if shell is not None:
            shell.dialect = dialect_of(argv) or shell.dialect
        # The greeting is in a command line, which other users of the far machine can read.
        self._key = os.urandom(8).hex()
        self._scanner = MarkScanner(self._key)
        self._terminal.save()
        dialect, nonce = (shell.dialect, shell.nonce) if shell else (None, "")
        hooks = self._terminal.services.hooks
        self._live.pty.write(setup.answer(inside, argv, dialect, nonce, self._key, hooks))

    def _fail(self, text: str) -> None:
        self.failure = f"{text} in the sandbox {self._terminal.record.sandbox!r}."
        self._terminal.recorder.write(f"{self.failure}\r\n".encode())
