"""What can be seen of a terminal's processes when only a tty leads to them."""

import time
from dataclasses import dataclass

from jupyter_pty.errors import PtyError
from jupyter_pty.host.link.asking import PASSWORD, Waiting, judge
from jupyter_pty.host.link.link import KEYS, Link
from jupyter_pty.keeper.portable.sights import UNKNOWN_MODES, Modes, ShellProcess
from jupyter_pty.system.signals import Signal
from jupyter_pty.term.shell.dialects import DIALECTS, dialect_of

_REPORT_DUE = 5.0
"""Seconds after which no new report means that nothing has changed."""


@dataclass(frozen=True)
class _Report:
    doing: set[str]
    modes: Modes
    shell: ShellProcess | None
    argv: list[str] | None
    """Of whatever has the tty."""
    seen_at: float
    """When the first of the two reports that said so arrived."""

    def otherwise(self) -> str | None:
        """None if nothing listens. `watch.sh` explains the words."""
        doing = self.doing
        if "reads" in doing:
            return "work" if "sleeps" in doing else "nothing"
        if "relays" in doing and self.modes.raw_output:
            return "relay"
        if doing.isdisjoint({"polls", "relays"}):
            return None
        if not doing.isdisjoint({"sleeps", "parent"}) or ("relays" in doing and self.modes.lines):
            return "work"
        if "ticks" in doing:
            return "timer"
        # BusyBox's own `read` polls.
        is_sh = self.shell is not None and dialect_of(self.shell.argv) is DIALECTS["sh"]
        return "nothing" if is_sh or ("stays" in doing and "relays" not in doing) else "unclear"


class RelayLink(Link):
    """The local tty is a relay's, so all is told by `watch.sh`. Before that runs, the relay
    itself may ask for a password, and is looked at as any local program."""

    is_inside = False

    def __init__(self, near: Link, nonce: str = "") -> None:
        super().__init__(near.child, near.watch)
        self._nonce = nonce
        self._report: _Report | None = None
        self._first_at = self._woken_at = 0.0
        self._last: _Report | None = None
        """It stays while the next is awaited."""

    def take(self, text: bytes) -> None:
        """`ROUND;DOING;TTY FLAGS;` and the shell's `HOOKED;CHECKSUM;ARGV`, or `job;;ARGV`."""
        number, doing, flags, *about = text.decode(errors="replace").split(";", 5)
        self._report = None
        if number == "1":
            self._first_at = time.monotonic()
            return
        on, shell = flags.split(), None
        argv = about[2].split() if len(about) == 3 else None
        if argv is not None and about[0] != "job":
            shell = ShellProcess(about[1] + about[2], argv, self._nonce * (about[0] == "1"))
        modes = Modes(lines="icanon" in on, echo="echo" in on, raw_output="opost" not in on)
        self._report = self._last = _Report(set(doing.split()), modes, shell, argv, self._first_at)

    def modes(self) -> Modes:
        if not self.is_inside:
            return super().modes()
        return report.modes if (report := self._current()) else UNKNOWN_MODES

    def shell_has_tty(self) -> bool:
        return self.shell_process() is not None

    def job_has_tty(self) -> bool:
        report = self._current(self.watch.last_mark)
        return report is not None and report.shell is None and "unknown" not in report.doing

    def shell_process(self) -> ShellProcess | None:
        return report.shell if (report := self._current()) else None

    async def has_jobs(self, nested: int | None, ready_at: float) -> bool | None:
        since = self.watch.last_mark
        if (self._last and self._last.seen_at >= since) or time.monotonic() > since + _REPORT_DUE:
            return self._last is not None and "jobs" in self._last.doing
        return None

    def foreground_argv(self) -> list[str] | None:
        return report.argv if (report := self._current(self.watch.last_mark)) else None

    async def waiting(self) -> Waiting | None:
        if not self.is_inside:
            return await super().waiting()
        report = self._current(self.watch.last_mark)
        if report is None or "works" in report.doing or self.stream.unsent:
            return None
        if "pinentry" in report.doing or (report.modes.password and "unknown" in report.doing):
            return PASSWORD
        otherwise = report.otherwise()
        return judge(otherwise, report.modes, self.watch.display()) if otherwise else None

    def hides_input(self) -> bool:
        report = self._current()
        return self.modes().password or (report is not None and "pinentry" in report.doing)

    def note_input(self, data: bytes) -> None:
        if not (self.modes().lines and data.decode(errors="replace").isprintable()):
            self._woken_at = time.monotonic()
        super().note_input(data)

    async def signal(self, number: Signal, since: float) -> str | None:
        if not self.is_inside:
            return await super().signal(number, since)
        if number not in KEYS:
            raise PtyError(
                "invalid",
                f"{number.name} cannot cross the connection to the sandbox: only INT, QUIT and "
                "TSTP can. Run `kill` in another of its terminals, or restart this one.",
            )
        self._press(KEYS[number])
        return None

    def _current(self, since: float = 0) -> _Report | None:
        report = self._report
        return report if report and report.seen_at >= max(since, self._woken_at) else None
